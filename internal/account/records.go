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
	// outdated is set while a write of unknown outcome may have changed them.
	outdated bool
}

// allRecords is every domain's records at one time.
type allRecords struct {
	zones  map[string][]record.Entry
	counts map[string]domainlock.Count
	readAt time.Time
}

// ConfirmWhen reports whether a domain's part of the listing of all domains needs to be confirmed.
// That listing may be wrongly empty, leave TTLs null, or lag behind another process's write.
type ConfirmWhen func([]record.Entry) bool

// IfEmpty is the ConfirmWhen of a caller that knows nothing of the domain.
func IfEmpty(entries []record.Entry) bool { return len(entries) == 0 }

// Always is the ConfirmWhen of a caller that shows the records and then acts on them.
func Always([]record.Entry) bool { return true }

// Never is the ConfirmWhen of a caller that will not act on the records.
func Never([]record.Entry) bool { return false }

// IfLacking is the ConfirmWhen of a caller that expects these records to be there.
// An empty listing is always confirmed, even if the caller expects no records.
func IfLacking(expected []record.Record) ConfirmWhen {
	return func(entries []record.Entry) bool {
		unlisted := record.Keys(expected)
		for _, entry := range entries {
			delete(unlisted, entry.Key())
		}
		return len(unlisted) > 0 || IfEmpty(entries)
	}
}

// Read gives a domain with its records. One listing serves all domains, and the domain's own confirms it where
// confirmWhen holds. A nil confirmWhen goes straight to the domain's own listing.
func (a *Account) Read(ctx context.Context, name string, confirmWhen ConfirmWhen) (Live, error) {
	d, err := a.domain(ctx, name)
	if err == nil && !d.serves(readAge, confirmWhen) {
		err = d.withMutex(ctx, func() error { return d.load(ctx, readAge, confirmWhen) })
	}
	if err != nil {
		return Live{}, err
	}
	return d.live(), nil
}

// Snapshot reads the named domains, or with no names the whole account, sorted by name.
// One refused domain does not fail the whole account; any other failure gives nothing.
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
		live, err := a.Read(ctx, name, IfEmpty)
		if err != nil && (!whole || !hover.IsRefusal(err)) {
			return nil, err
		}
		domains = append(domains, Live{Domain: all[name].Domain, Entries: live.Entries, Refusal: err})
	}
	return domains, nil
}

func (d *domain) live() Live { return Live{Domain: d.registration().Domain, Entries: d.entries()} }

func (d *domain) entries() []record.Entry { return d.records.peek().entries }

// serves reports whether the cached listing is younger than maxAge, and needs no confirming.
func (d *domain) serves(maxAge time.Duration, confirmWhen ConfirmWhen) bool {
	cached := d.records.peek()
	isFresh := !cached.outdated && d.account.isYoungerThan(maxAge, cached.readAt)
	return isFresh && (cached.confirmed || (confirmWhen != nil && !confirmWhen(cached.entries)))
}

// load makes the cached listing serve, by the cheapest read. The caller holds the mutex.
func (d *domain) load(ctx context.Context, maxAge time.Duration, confirmWhen ConfirmWhen) error {
	if maxAge > 0 && confirmWhen != nil && d.records.peek().readAt.IsZero() {
		d.takeFromAllRecords(ctx, maxAge)
	}
	_, err := d.records.get(ctx, func(listing) bool { return d.serves(maxAge, confirmWhen) }, d.readAfterOthers)
	return err
}

// loadForWrite is load for a caller that holds the lock. A write by another process outdates any listing.
func (d *domain) loadForWrite(ctx context.Context, lock *domainlock.Lock, maxAge time.Duration) error {
	// A restore point would store the stand-in for a null TTL as fact.
	err := d.load(ctx, maxAge, func(entries []record.Entry) bool {
		return IfEmpty(entries) || slices.ContainsFunc(entries, func(e record.Entry) bool { return e.Missing.TTL })
	})
	if err != nil || d.records.peek().count == lock.Count() {
		return err
	}
	return d.load(ctx, 0, nil)
}

// readAfterOthers reads the domain alone, and a second time where another process has written and the listing
// shows no change, since it may lag. Deciding on it could overwrite what that process has just stored.
func (d *domain) readAfterOthers(ctx context.Context) (listing, error) {
	before, count := d.records.peek(), d.account.locks.SettledCounts([]string{d.name})[d.name]
	now, err := d.readAlone(ctx, count)
	othersWrote := !before.readAt.IsZero() && before.count != count
	if err == nil && othersWrote && slices.Equal(record.Distinct(before.entries), record.Distinct(now.entries)) {
		return d.readAlone(ctx, count)
	}
	return now, err
}

// reload reads the domain alone, whatever is cached. The caller holds the lock.
func (d *domain) reload(ctx context.Context) error {
	_, err := d.records.reload(ctx, func(ctx context.Context) (listing, error) { return d.readAlone(ctx, d.records.peek().count) })
	return err
}

// takeFromAllRecords fills the cache, unless the listing of all domains fails, or lacks the domain or part of a record.
func (d *domain) takeFromAllRecords(ctx context.Context, maxAge time.Duration) {
	a := d.account
	all, err := a.allRecords.get(ctx, func(all allRecords) bool { return a.isYoungerThan(maxAge, all.readAt) }, a.readAllRecords)
	entries, listed := all.zones[d.name]
	if !listed || record.AnyUnidentified(entries) {
		a.options.Logger.InfoContext(ctx, "Reading a domain alone, since the listing of all records failed or lacks it",
			"domain", d.name, "failed", err != nil)
		return
	}
	d.records.edit(func(l *listing) { *l = listing{entries: entries, count: all.counts[d.name], readAt: all.readAt} })
}

// readAllRecords takes the counts first, so that a write during the listing shows as a moved count.
func (a *Account) readAllRecords(ctx context.Context) (allRecords, error) {
	counts := a.locks.SettledCounts(slices.Collect(maps.Keys(a.registrations.peek().byName)))
	zones, err := a.client.AllRecords(ctx)
	return allRecords{zones: zones, counts: counts, readAt: a.options.Clock.Now()}, err
}

func (d *domain) readAlone(ctx context.Context, count domainlock.Count) (listing, error) {
	entries, err := d.account.client.Records(ctx, d.listed)
	if err != nil {
		return listing{}, err
	}
	now := d.account.options.Clock.Now()
	return listing{entries: d.acknowledged.outrank(entries, now), count: count, readAt: now, confirmed: true}, nil
}
