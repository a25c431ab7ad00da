package reconcile

import (
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// Holding is what a refresh finds of a resource.
type Holding struct {
	// Entries are its records, copies read as one, in display order.
	Entries []record.Entry
	// Copied are those that Hover holds more than once.
	Copied []record.Record
	// Incomplete are entries that Hover listed without a name or content, and that may be the resource's.
	Incomplete []record.Entry
	Seen       Seen
}

// RefreshScope gives what a zone or a set holds now. A prior record that an incomplete entry may be is taken to be there.
func RefreshScope(live []record.Entry, prior Prior) Holding {
	live = record.Complete(live, prior.Records, prior.Seen.ID)
	owned := record.Filter(live, func(e record.Entry) bool { return e.IsIdentified() && prior.Owns(e.Record) })
	holding := Holding{Seen: See(owned)}
	incomplete := record.Filter(live, func(e record.Entry) bool { return !e.IsIdentified() })
	assumed := record.Filter(prior.Records, func(r record.Record) bool {
		return slices.ContainsFunc(incomplete, func(e record.Entry) bool { return e.MayBe(r) }) && holding.Seen.ID(r.Key()) == ""
	})
	mayBeOwned := func(e record.Entry) bool { return prior.Owns(e.Record) || slices.ContainsFunc(assumed, e.MayBe) }
	holding.Incomplete = record.Filter(incomplete, mayBeOwned)
	owned = append(owned, record.Entries(assumed)...)
	holding.Entries, holding.Copied = record.Collapse(owned)
	return holding
}

// RefreshRecord gives what has become of a record resource's entry. Entries is empty where it is gone.
func RefreshRecord(live []record.Entry, held record.Entry) Holding {
	set := record.Filter(live, func(e record.Entry) bool { return e.Type == held.Type && (e.Name == held.Name || e.Missing.Name) })
	set = record.Complete(set, []record.Record{held.Record}, func(record.Key) string { return held.ID })
	now, found := record.Locate(record.Filter(set, record.Entry.IsIdentified), held)
	if !found {
		holding := Holding{Incomplete: record.Filter(set, func(e record.Entry) bool { return e.MayBe(held.Record) })}
		if len(holding.Incomplete) > 0 {
			holding.Entries = []record.Entry{held}
		}
		return holding
	}
	_, copied := record.Collapse(record.Copies(set, now.Key()))
	return Holding{Entries: []record.Entry{now.FilledFrom(held.Record)}, Copied: copied, Seen: SeeAround(set, now)}
}

// mostSeenAround keeps the state of n record resources in one set from growing as n squared.
const mostSeenAround = 16

// SeeAround remembers an entry, and the rest of its set where that is small.
func SeeAround(live []record.Entry, own record.Entry) Seen {
	set := record.Filter(live, func(e record.Entry) bool { return e.SetKey() == own.SetKey() && e.Key() != own.Key() })
	if len(set) < mostSeenAround {
		return See(append(set, own))
	}
	seen := See([]record.Entry{own})
	seen.Whole = false
	return seen
}
