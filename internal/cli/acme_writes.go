package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/dnsclient"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

const challengeWait = 5 * time.Minute

func present(ctx context.Context, env Environment, a *account.Account, at location, c challenge) error {
	client, err := env.dnsClient(a)
	if err != nil {
		return err
	}
	want := record.Record{Name: at.name, Type: record.TXT, Content: c.value}
	request := account.Request{Domain: at.Name}
	result, err := a.Change(ctx, request, func(live account.Live) (reconcile.Plan, error) {
		if len(record.Copies(live.Entries, want.Key())) > 0 {
			return reconcile.Plan{}, nil
		}
		want.TTL = ttlToKeep(live.Entries, want.SetKey(), newHookTTL)
		return reconcile.ForScope(live.Entries, []record.Record{want}, func(record.Entry) bool { return false }), nil
	})
	if err != nil {
		return err
	}
	if len(result.Written) > 0 {
		env.print("Added the challenge at " + at.fqdn() + ".\n")
		at.warnOfHiddenWildcard(env, record.Parent(at.name), nil)
		warnIfReachedByWildcard(env, at)
	}
	if c.moreFollow {
		return nil
	}
	domains, awaited := map[string]hover.Domain{at.Name: at.Domain}, map[string][]record.Record{at.Name: {want}}
	for _, place := range earlierPlaces(ctx, env, a, c) {
		domains[place.Name] = place.Domain
		// certbot does not repeat the earlier values, so every TXT value at the name is awaited.
		for _, e := range place.Entries {
			if e.IsIdentified() && e.Name == place.name && e.Type == record.TXT {
				awaited[place.Name] = append(awaited[place.Name], e.Record)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(awaited)) {
		if err := waitForChallenges(ctx, env, client, domains[name], awaited[name]); err != nil {
			return err
		}
	}
	return nil
}

// earlierPlaces finds where certbot's earlier calls put their challenges. A name that it cannot find may be another hook's.
func earlierPlaces(ctx context.Context, env Environment, a *account.Account, c challenge) (places []location) {
	if len(c.allNames) < 2 {
		return nil
	}
	for _, name := range c.allNames {
		place, err := followCNAMEs(ctx, env, a, challengePrefix+record.BareHost(strings.TrimPrefix(name, "*.")))
		if err != nil {
			env.say("Warning: not waiting for the challenge of %s: %v", record.Printable(name), err)
			continue
		}
		places = append(places, place)
	}
	return places
}

// warnIfReachedByWildcard warns where the challenge's name is the target of a wildcard CNAME. A zone is unlikely to ignore it there.
func warnIfReachedByWildcard(env Environment, at location) {
	if slices.ContainsFunc(at.Entries, func(e record.Entry) bool {
		return e.Type == record.CNAME && strings.HasPrefix(e.Name, "*") && e.Content == at.fqdn()
	}) {
		env.say("Warning: a wildcard CNAME leads to %s, and lego has probably followed it. %s", at.fqdn(), legoCNAMEAdvice)
	}
}

// waitForChallenges fails where a server still lacks the record, which spares a failed validation.
// Servers that this machine cannot reach prove nothing, and the authority may well reach them.
func waitForChallenges(ctx context.Context, env Environment, client dnsclient.Client, domain hover.Domain, awaited []record.Record) error {
	change := dnsclient.Change{Domain: domain.Name, Written: awaited}
	err := client.Wait(ctx, client.Selector.HoverServers(domain), change, challengeWait)
	late, timedOut := errors.AsType[*dnsclient.TimeoutError](err)
	if !timedOut {
		return err
	}
	if slices.ContainsFunc(late.Misses, dnsclient.Miss.IsFromNameserver) {
		return fmt.Errorf("Hover holds the challenge, but DNS does not show it %w\n\nTry again later, or remove it with cleanup", err)
	}
	env.say("Warning: Hover holds the challenge, but DNS could not be checked %v\n\n"+
		"To avoid the wait, use a network that neither blocks nor intercepts DNS.", err)
	return nil
}

func cleanUp(ctx context.Context, env Environment, a *account.Account, at location, c challenge) error {
	unwanted := record.Record{Name: at.name, Type: record.TXT, Content: c.value}
	request := account.Request{Domain: at.Name}
	result, err := a.Change(ctx, request, func(live account.Live) (reconcile.Plan, error) {
		return reconcile.ForScope(live.Entries, nil, func(e record.Entry) bool { return e.Key() == unwanted.Key() }), nil
	})
	switch {
	case err != nil:
		return err
	case len(result.Removed) > 0:
		env.print("Removed the challenge at " + at.fqdn() + ".\n")
	case slices.ContainsFunc(result.Entries, func(e record.Entry) bool { return e.MayBe(unwanted) }):
		env.say("Warning: Hover lists a TXT record without its name or value, so the challenge at %s may be left. Look in the control panel.",
			at.fqdn())
	}
	return nil
}

// followCNAMEs returns where a resolver would end up looking for the name's TXT records.
// A wildcard CNAME is not followed, since a record at the name itself outranks it.
func followCNAMEs(ctx context.Context, env Environment, a *account.Account, fqdn string) (location, error) {
	at, err := locate(ctx, a, fqdn)
	visited, warned := map[string]bool{}, map[string]bool{}
	for err == nil {
		if !warned[at.Name] {
			at.warnIfDelegated(env)
		}
		visited[at.fqdn()], warned[at.Name] = true, true
		i := slices.IndexFunc(at.Entries, func(e record.Entry) bool { return e.Name == at.name && e.Type == record.CNAME })
		if i < 0 {
			return at, nil
		}
		alias, target := at.fqdn(), at.Entries[i].Content
		if _, err := record.ParseHost(target); err != nil {
			return location{}, fmt.Errorf("the CNAME at %s cannot be followed, since %w; correct it in the control panel", alias, err)
		}
		if visited[target] {
			return location{}, fmt.Errorf("the CNAME at %s leads back to %s; fix that loop", alias, target)
		}
		at, err = locate(ctx, a, target)
		if errors.As(err, new(*account.GoneError)) {
			return location{}, fmt.Errorf("%s is a CNAME to %q, which is outside this Hover account; "+
				"use the hook of that name's DNS host, or delete the CNAME", alias, target)
		}
	}
	return location{}, err
}
