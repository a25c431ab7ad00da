package account

import (
	"context"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

const (
	// maxCacheAge keeps a long apply from deciding on an old listing.
	maxCacheAge = 2 * time.Minute
	// failureMemory lets resources that queue behind a failed read fail with it.
	failureMemory = 10 * time.Second
)

// cache holds a domain's records. Its slice is never changed in place, so readers share it.
type cache struct {
	entries []record.Entry
	readAt  time.Time
	// doubted is set while a write of unknown outcome may have outdated the entries.
	doubted  bool
	failure  error
	failedAt time.Time
}

// Records gives what Hover holds for a domain. The caller must not change the slice.
func (a *Account) Records(ctx context.Context, name string) ([]record.Entry, error) {
	d, err := a.readable(ctx, name)
	if err != nil {
		return nil, err
	}
	return d.entries(), nil
}

func (d *domain) entries() []record.Entry { return d.cached().entries }

func (d *domain) cached() cache {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.cache
}

func (d *domain) editCache(edit func(*cache)) {
	d.mu.Lock()
	defer d.mu.Unlock()
	edit(&d.cache)
}

// readable gives a domain whose cache is good for reading. It needs the queue only where it has to read.
func (a *Account) readable(ctx context.Context, name string) (*domain, error) {
	d, err := a.domain(ctx, name)
	if err != nil {
		return nil, err
	}
	if c := d.cached(); !c.readAt.IsZero() && !c.doubted {
		return d, nil
	}
	return d, d.queue.do(ctx, func() error { return d.load(ctx) })
}

// load makes the cache good for a write, by the cheapest read. The caller holds the queue.
func (d *domain) load(ctx context.Context) error {
	if d.cached().readAt.IsZero() {
		all, err := d.account.listing.get(ctx)
		if entries, listed := all.zones[d.name]; listed {
			d.editCache(func(c *cache) { c.entries, c.readAt = entries, all.readAt })
		} else {
			tflog.Info(ctx, "Reading a domain alone, since the listing of all records failed or lacks it", map[string]any{"domain": d.name, "failed": err != nil})
		}
	}
	c, now := d.cached(), d.account.clock.Now()
	switch {
	case !c.readAt.IsZero() && !c.doubted && now.Sub(c.readAt) < maxCacheAge:
		return nil
	case c.failure != nil && now.Sub(c.failedAt) < failureMemory:
		return c.failure
	default:
		return d.refresh(ctx)
	}
}

// refresh reads the domain alone. The caller holds the queue.
func (d *domain) refresh(ctx context.Context) error {
	entries, err := d.account.client.Records(ctx, d.listed)
	now := d.account.clock.Now()
	d.editCache(func(c *cache) {
		if err == nil {
			*c = cache{entries: entries, readAt: now}
		} else if ctx.Err() == nil {
			c.failure, c.failedAt = err, now
		}
	})
	return err
}

// replace applies a write's reply to the cache.
func (d *domain) replace(goneIDs []string, added ...record.Entry) {
	gone := map[string]bool{}
	for _, id := range slices.Concat(goneIDs, ids(added)) {
		gone[id] = true
	}
	d.editCache(func(c *cache) {
		c.entries = append(record.Filter(c.entries, func(e record.Entry) bool { return !gone[e.ID] }), added...)
	})
}

func ids(entries []record.Entry) []string {
	list := make([]string, len(entries))
	for i, entry := range entries {
		list[i] = entry.ID
	}
	return list
}
