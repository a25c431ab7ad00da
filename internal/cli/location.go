package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// newHookTTL is for a record that a hook creates. It is the lowest that Hover is known to take.
const newHookTTL = 300

// location is a full name, found in one of the account's domains.
type location struct {
	account.Live
	// name is relative to the domain.
	name string
}

// locate finds the longest domain that the name ends in, or returns an *account.GoneError.
// The change that follows lists the domain again, which also gets past a listing
// that lags behind the write of the hook that ran just before.
func locate(ctx context.Context, a *account.Account, fqdn string) (location, error) {
	for domain := fqdn; domain != record.Apex; domain = record.Parent(domain) {
		live, err := a.Read(ctx, domain, account.IfEmpty)
		if errors.As(err, new(*account.GoneError)) {
			continue
		}
		name, _ := record.CutDomain(fqdn, domain)
		return location{live, name}, err
	}
	return location{}, &account.GoneError{Domain: fqdn}
}

func (l location) fqdn() string { return record.Record{Name: l.name}.FQDN(l.Name) }

func (l location) warnIfDelegated(env Environment) {
	if l.DelegatedElsewhere() {
		env.say("Warning: %s does not use Hover's nameservers, so its records at Hover have no effect. It uses %s.",
			l.Name, strings.Join(l.Nameservers, ", "))
	}
}

// warnOfHiddenWildcard is for a name that has just been given its first record, at or below it.
// From then on no wildcard answers for it (RFC 4592), which loses the types that were not written.
func (l location) warnOfHiddenWildcard(env Environment, name string, writtenTypes []string) {
	exists := func(name string) bool {
		return name == record.Apex || slices.ContainsFunc(l.Entries, func(e record.Entry) bool { return isAtOrBelow(e.Name, name) })
	}
	if exists(name) {
		return
	}
	encloser := name
	for !exists(encloser) {
		encloser = record.Parent(encloser)
	}
	wildcard := strings.TrimSuffix("*."+encloser, "."+record.Apex)
	lost := record.Filter(l.Entries, func(e record.Entry) bool {
		return e.Name == wildcard && e.Content != hover.ParkingAddress && !slices.Contains(writtenTypes, e.Type)
	})
	if len(lost) > 0 {
		env.say("Warning: while that record is there, a wildcard no longer answers for %s. "+
			"To keep these answers, give the name records of its own:\n%s",
			record.Record{Name: name}.FQDN(l.Name), record.Table(l.Name, record.Distinct(lost)))
	}
}

// ttlToKeep is the TTL that a set has now, the lowest where they differ, or else the fallback.
func ttlToKeep(live []record.Entry, set record.SetKey, fallback int64) int64 {
	var ttls []int64
	for _, entry := range live {
		if entry.SetKey() == set && !entry.Missing.TTL {
			ttls = append(ttls, entry.TTL)
		}
	}
	if len(ttls) == 0 {
		return fallback
	}
	return slices.Min(ttls)
}
