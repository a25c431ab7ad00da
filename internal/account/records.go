package account

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/domainlock"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// Live is a domain with all its records. The caller must not change the slice.
type Live struct {
	hover.Domain
	Entries []record.Entry
	// Refusal is set by Snapshot where Hover lists the domain and will not give its
	// records, as it may for one that was transferred away.
	Refusal error
}

// listing is one domain's records, with the write count that they are good for.
type listing struct {
	entries []record.Entry
	count   domainlock.Count
	readAt  time.Time
	// confirmed is set where the domain's own call gave them, and not the listing of all domains.
	confirmed bool
	// lacksTTLs is set where the listing of all domains left one null. A restore point would store the stand-in as fact.
	lacksTTLs bool
	// doubted is set while a write of unknown outcome may have outdated them.
	doubted bool
}

// allRecords is every domain's records at one time.
type allRecords struct {
	zones  map[string][]record.Entry
	counts map[string]domainlock.Count
	readAt time.Time
}

// Expectation is what a caller expects of a domain. It decides how far the listing of
// all domains is believed, since that may show no records for a domain that has some.
type Expectation int

const (
	// ExpectRecords has an empty listing confirmed by the domain's own.
	ExpectRecords Expectation = iota
	// ExpectAnything is the same, but goes straight to the domain's own listing where it is the account's only one.
	ExpectAnything
	// ExpectNone believes an empty listing. It is for a caller that will not write on it.
	ExpectNone
	// expectOwnListing is for a caller that found the listing of all domains lacking.
	expectOwnListing
)

// freshness is what a caller asks of a listing.
type freshness struct {
	maxAge time.Duration
	expect Expectation
	// count is the domain's write count, for a caller that holds its lock.
	count *domainlock.Count
}

// Records gives what Hover holds for a domain. The caller must not change the slice.
func (a *Account) Records(ctx context.Context, name string) ([]record.Entry, error) {
	live, err := a.Read(ctx, name, ExpectRecords)
	return live.Entries, err
}

// Read gives a domain with its records.
func (a *Account) Read(ctx context.Context, name string, expect Expectation) (Live, error) {
	d, err := a.domain(ctx, name)
	if err != nil {
		return Live{}, err
	}
	need := freshness{maxAge: readAge, expect: expect}
	if !d.satisfies(d.records.peek(), need) {
		err = d.inTurn(ctx, func() error { return d.load(ctx, need) })
	}
	if err != nil {
		return Live{}, err
	}
	return d.live(), nil
}

// ReadHolding is Read for a caller that holds records. Where one of them is not listed, it asks the domain's
// own listing before it believes that: the first listing after another process's write may lag behind it.
func (a *Account) ReadHolding(ctx context.Context, name string, held []record.Record) (Live, error) {
	if len(held) == 0 {
		return a.Read(ctx, name, ExpectNone)
	}
	live, err := a.Read(ctx, name, ExpectRecords)
	unlisted := record.Keys(held)
	for _, entry := range live.Entries {
		delete(unlisted, entry.Key())
	}
	if err != nil || len(unlisted) == 0 {
		return live, err
	}
	return a.Read(ctx, name, expectOwnListing)
}

// ReadConfirmed is Read with the domain's own listing after that of all domains. It is for a caller that shows
// what it then acts on: the first listing may lag behind another process's write, or lack TTLs.
func (a *Account) ReadConfirmed(ctx context.Context, name string) (Live, error) {
	if _, err := a.Read(ctx, name, ExpectRecords); err != nil {
		return Live{}, err
	}
	return a.Read(ctx, name, expectOwnListing)
}

// Snapshot reads the named domains, or with no names the whole account, sorted by name.
// One refused domain does not bar the whole account; any other failure gives nothing.
func (a *Account) Snapshot(ctx context.Context, names []string) ([]Live, error) {
	all, err := a.listRegistrations(ctx)
	if err != nil {
		return nil, err
	}
	whole := len(names) == 0
	if whole {
		names = slices.Collect(maps.Keys(all))
	}
	var domains []Live
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		entries, err := a.Records(ctx, name)
		if err != nil && (!whole || !hover.IsRefusal(err)) {
			return nil, err
		}
		domains = append(domains, Live{Domain: all[name].Domain, Entries: entries, Refusal: err})
	}
	return domains, nil
}

func (d *domain) live() Live { return Live{Domain: d.registration().Domain, Entries: d.entries()} }

func (d *domain) entries() []record.Entry { return d.records.peek().entries }

func (d *domain) satisfies(l listing, need freshness) bool {
	return !l.doubted && d.account.isYoungerThan(need.maxAge, l.readAt) && (need.count == nil || (*need.count == l.count && !l.lacksTTLs)) &&
		(l.confirmed || need.expect == ExpectNone || (need.expect != expectOwnListing && len(l.entries) > 0))
}

// load makes the cache as fresh as needed, by the cheapest read. The caller holds the turn.
func (d *domain) load(ctx context.Context, need freshness) error {
	usable := func(l listing) bool { return d.satisfies(l, need) }
	_, err := d.records.get(ctx, usable, func(ctx context.Context) (listing, error) {
		isOnlyDomain := len(d.account.registrations.peek().byName) == 1
		if need.maxAge > 0 && (need.expect != ExpectAnything || !isOnlyDomain) && d.records.peek().readAt.IsZero() {
			if shared, found := d.fromAllRecords(ctx, need.maxAge); found && usable(shared) {
				return shared, nil
			}
		}
		if need.count != nil {
			return d.readAfterOthers(ctx, *need.count)
		}
		return d.readAlone(ctx, d.account.locks.SettledCounts([]string{d.name})[d.name])
	})
	return err
}

// reload reads the domain alone, whatever is cached. The caller holds the lock.
func (d *domain) reload(ctx context.Context) error {
	_, err := d.records.reload(ctx, func(ctx context.Context) (listing, error) { return d.readAlone(ctx, d.records.peek().count) })
	return err
}

// fromAllRecords reports false where the listing of all domains failed, or lacks the domain or part of a record.
func (d *domain) fromAllRecords(ctx context.Context, maxAge time.Duration) (listing, bool) {
	a := d.account
	all, err := a.allRecords.get(ctx, func(all allRecords) bool { return a.isYoungerThan(maxAge, all.readAt) }, a.readAllRecords)
	entries, listed := all.zones[d.name]
	if !listed || slices.ContainsFunc(entries, func(e record.Entry) bool { return !e.IsIdentified() }) {
		a.options.Logger.InfoContext(ctx, "Reading a domain alone, since the listing of all records failed or lacks it", "domain", d.name, "failed", err != nil)
		return listing{}, false
	}
	lacksTTLs := slices.ContainsFunc(entries, func(e record.Entry) bool { return e.Missing.TTL })
	return listing{entries: entries, count: all.counts[d.name], readAt: all.readAt, lacksTTLs: lacksTTLs}, true
}

// readAllRecords takes the counts first, so that a write during the listing shows as a moved count.
func (a *Account) readAllRecords(ctx context.Context) (allRecords, error) {
	counts := a.locks.SettledCounts(slices.Collect(maps.Keys(a.registrations.peek().byName)))
	zones, err := a.client.AllRecords(ctx)
	return allRecords{zones: zones, counts: counts, readAt: a.options.Clock.Now()}, err
}

// readAfterOthers reads a second time where another process has written and the listing shows
// no change, since it may lag. Deciding on it could overwrite what that process has just stored.
func (d *domain) readAfterOthers(ctx context.Context, count domainlock.Count) (listing, error) {
	before := d.records.peek()
	now, err := d.readAlone(ctx, count)
	if err == nil && !before.readAt.IsZero() && before.count != count && slices.Equal(record.Distinct(before.entries), record.Distinct(now.entries)) {
		return d.readAlone(ctx, count)
	}
	return now, err
}

func (d *domain) readAlone(ctx context.Context, count domainlock.Count) (listing, error) {
	entries, err := d.account.client.Records(ctx, d.listed)
	if err != nil {
		return listing{}, err
	}
	now := d.account.options.Clock.Now()
	return listing{entries: d.acknowledged.outrank(entries, now), count: count, readAt: now, confirmed: true}, nil
}
