package account

import (
	"maps"
	"slices"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// lagAllowance is how long a listing may take to show a write that Hover acknowledged.
const lagAllowance = time.Minute

// acknowledgedWrites are our recent writes that no listing has shown yet, by id.
type acknowledgedWrites map[string]acknowledgedWrite

type acknowledgedWrite struct {
	// stored is the entry after the writes, or zero for a deleted one.
	stored record.Entry
	// earlier are the values that a listing which lags could show, and created is set where it could show none.
	earlier []record.Record
	created bool
	at      time.Time
}

// acknowledge enters a write's reply in the cache. Old is zero for a create, and stored for a delete.
func (d *domain) acknowledge(stored record.Entry, old ...record.Entry) {
	now, replaced := d.account.options.Clock.Now(), map[string]bool{stored.ID: true}
	write := d.acknowledged[stored.ID]
	write.stored, write.at = stored, now
	for _, entry := range old {
		replaced[entry.ID] = true
		if entry.ID == stored.ID {
			write.earlier = append(write.earlier, entry.Record)
		} else {
			d.acknowledged[entry.ID] = acknowledgedWrite{at: now}
		}
	}
	write.created = write.created || len(write.earlier) == 0
	d.records.edit(func(l *listing) {
		l.entries = record.Filter(l.entries, func(e record.Entry) bool { return !replaced[e.ID] })
		if stored.ID != "" {
			l.entries, d.acknowledged[stored.ID] = append(l.entries, stored), write
		}
	})
}

// outrank corrects a listing that still shows what was there before our writes.
// Any other value is someone else's, and stands.
func (w acknowledgedWrites) outrank(listed []record.Entry, now time.Time) []record.Entry {
	maps.DeleteFunc(w, func(_ string, write acknowledgedWrite) bool { return now.Sub(write.at) >= lagAllowance })
	corrected, isListed := make([]record.Entry, 0, len(listed)), map[string]bool{}
	for _, entry := range listed {
		write, isOurs := w[entry.ID]
		isListed[entry.ID] = true
		switch {
		case !isOurs:
			corrected = append(corrected, entry)
		case write.stored.ID == "":
		case entry.FilledFrom(write.stored.Record).Record == write.stored.Record:
			corrected = append(corrected, entry.FilledFrom(write.stored.Record))
			delete(w, entry.ID)
		case slices.ContainsFunc(write.earlier, func(r record.Record) bool { return entry.FilledFrom(r).Record == r }):
			corrected = append(corrected, write.stored)
		default:
			corrected = append(corrected, entry)
			delete(w, entry.ID)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(w)) {
		if w[id].created && !isListed[id] {
			corrected = append(corrected, w[id].stored)
		}
	}
	return corrected
}
