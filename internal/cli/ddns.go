package cli

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

var ddnsCommand = command{
	name: "ddns", arguments: "NAME ADDRESS... [--ttl N]", takesArguments: true,
	summary: "Point a name at addresses, from cron or a router",
	help: `Makes the A or AAAA records of a full name exactly these addresses, in place, and
prints what changed. If you give only IPv4 addresses, AAAA records are left alone,
and the other way round.

It first asks the domain's nameservers, or those in HOVER_DNS_SERVERS. Where they give
that answer already, it prints nothing and sends Hover no request. For an hour after
this machine has changed the name, it always asks Hover, since DNS may be behind.

It refuses 0.0.0.0, a link-local, multicast or broadcast address, and a loopback
address that would replace one that is not loopback. The exit status is then 2.

  --ttl N  The TTL in seconds (default: as it is, or 300 for a new record)`,
	prepare: func(flags *flag.FlagSet) action {
		var ttl int64
		flags.Func("ttl", "", func(text string) (err error) {
			ttl, err = strconv.ParseInt(strings.TrimSpace(text), 10, 64)
			if err != nil || record.CheckTTL(ttl) != nil {
				return fmt.Errorf("give a whole number of seconds from 1 to %d", record.MaxTTL)
			}
			return nil
		})
		return func(ctx context.Context, env Environment, args []string) error {
			update, err := parseAddressUpdate(args, ttl)
			if err != nil {
				return usageError{err}
			}
			return updateAddresses(ctx, env, update)
		}
	},
}

// addressUpdate is what ddns is asked for, in normal spelling.
type addressUpdate struct {
	fqdn string
	// addresses are sorted and distinct, by record type.
	addresses map[string][]string
	// ttl is 0 where it is to stay.
	ttl int64
}

func parseAddressUpdate(args []string, ttl int64) (addressUpdate, error) {
	if len(args) < 2 {
		return addressUpdate{}, errors.New("give a full name and at least one address; nothing was changed")
	}
	fqdn, err := parseFullName(args[0])
	if err != nil {
		return addressUpdate{}, notAFullName(args[0], "home.example.com, and then the addresses")
	}
	update := addressUpdate{fqdn: fqdn, addresses: map[string][]string{}, ttl: ttl}
	for _, text := range args[1:] {
		address, err := parseAddress(text)
		if err != nil {
			return addressUpdate{}, refusedAddress(err)
		}
		family := record.AAAA
		if address.Is4() {
			family = record.A
		}
		update.addresses[family] = append(update.addresses[family], address.String())
	}
	for family, addresses := range update.addresses {
		update.addresses[family] = slices.Compact(slices.Sorted(slices.Values(addresses)))
	}
	return update, nil
}

func updateAddresses(ctx context.Context, env Environment, update addressUpdate) error {
	a, err := env.accountFor(journal.OriginDDNS)
	if err != nil {
		return err
	}
	client, err := env.dnsClient(a)
	if err != nil {
		return err
	}
	// An earlier call may still be on its way to writing an address that is now out of date.
	// The lock is separate from those of the domains, since the name may also be a domain.
	lock, err := a.Locks().Separate("ddns").Acquire(ctx, update.fqdn)
	if err != nil {
		return err
	}
	defer lock.Release()
	served := askNameservers(ctx, client, update)
	if served.agree && !mayHaveChanged(a, update.fqdn, env.Clock.Now().Add(-maxDNSLag)) {
		if err := a.CheckCredentials(); err != nil {
			env.say("Warning: %s is up to date, but its next change will fail. It cannot sign in: %v.", update.fqdn, err)
		}
		return nil
	}

	at, err := locate(ctx, a, update.fqdn)
	if err != nil {
		return err
	}
	at.warnIfDelegated(env)
	var plan reconcile.Plan
	_, err = a.Change(ctx, account.Request{Domain: at.Name}, func(live account.Live) (_ reconcile.Plan, err error) {
		plan, err = update.plan(live.Entries, at.name, served.ttls)
		return plan, err
	})
	if err != nil || plan.IsEmpty() {
		return err
	}
	for _, change := range plan.Changes() {
		env.print(at.Name + ": " + change.String() + "\n")
	}
	if written, removed, found := findReplacement(plan, isPrivate, isPublic); found {
		env.say("Warning: %s is not a public address, and it replaces %s. Clients on the internet can no longer reach %s. "+
			"If you did not intend this, check the command that looks up your address.", written, removed, update.fqdn)
	}
	// Addresses are meant to take the place of a wildcard's alias, and of its addresses of the same family.
	replaced := []string{record.CNAME}
	for family := range update.addresses {
		replaced = append(replaced, family)
	}
	at.warnOfHiddenWildcard(env, at.name, replaced)
	return nil
}

// plan takes the TTLs that DNS serves, by type, for records that Hover lists without one.
func (u addressUpdate) plan(live []record.Entry, name string, servedTTLs map[string]int64) (reconcile.Plan, error) {
	var wanted []record.Record
	for family, addresses := range u.addresses {
		set := record.SetKey{Name: name, Type: family}
		present := record.Filter(live, func(e record.Entry) bool { return e.SetKey() == set })
		setTTL := int64(newHookTTL)
		if len(present) > 0 {
			setTTL = ttlToKeep(present, set, cmp.Or(servedTTLs[family], record.DefaultTTL))
		}
		for _, address := range addresses {
			want := record.Record{Name: name, Type: family, Content: address, TTL: setTTL}
			if copies := record.Copies(present, want.Key()); len(copies) > 0 {
				want.TTL = record.Distinct(copies)[0].TTL
			}
			want.TTL = cmp.Or(u.ttl, want.TTL)
			wanted = append(wanted, want)
		}
	}
	inScope := func(e record.Entry) bool { return (e.Name == name || e.Missing.Name) && u.addresses[e.Type] != nil }
	plan := reconcile.ForScope(live, wanted, inScope)
	if len(plan.Conflicts) > 0 {
		target := record.Printable(plan.Conflicts[0].Blocker.Content)
		return reconcile.Plan{}, fmt.Errorf("%s is a CNAME to %s, so it has no addresses of its own and nothing was changed; "+
			"update %[2]s instead", u.fqdn, target)
	}
	if written, removed, found := findReplacement(plan, netip.Addr.IsLoopback, isNotLoopback); found {
		return reconcile.Plan{}, usageError{refusedAddress(fmt.Errorf("the loopback address %s would replace %s", written, removed))}
	}
	creates := slices.ContainsFunc(plan.Writes, func(w reconcile.Write) bool { return w.Old == nil })
	if creates && slices.ContainsFunc(live, func(e record.Entry) bool { return inScope(e) && !e.IsIdentified() }) {
		return reconcile.Plan{}, errors.New("Hover lists an address record without its name or value, " +
			"and a new one could stand beside the old, so nothing was changed; " +
			"if this lasts, run \"" + program + " doctor\" and report its output")
	}
	return plan, nil
}
