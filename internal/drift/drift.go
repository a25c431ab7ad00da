// Package drift defines a change made outside Terraform, and when a plan overwrites one. It does no I/O.
//
//   - Expected is the state, plus what applies in this folder have written since it was saved.
//   - An outside change is a difference between that and what Hover has now. A value and its TTL are judged separately.
//   - A plan overwrites one if it would leave that value or TTL unlike Hover's, or would fill a name and type that was emptied.
package drift

import (
	"maps"
	"slices"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// Write is one write of an apply.
type Write struct {
	reconcile.Change
	// Left is what remains of the old value, where Hover held it more than once.
	Left *record.Record
	Time time.Time
	// Unconfirmed means that nothing in the journal says whether it was made.
	Unconfirmed bool
}

// AsRecord stands for nameservers, a setting or a forward, so that the same rules judge them. It has no name and no TTL.
// A nil value gives nil.
func AsRecord(subject journal.Subject, value *journal.Value) *record.Record {
	if value == nil {
		return nil
	}
	normal := *value
	if normal.URL != "" {
		normal.URL = record.NormalURL(normal.URL)
	}
	return &record.Record{Type: string(subject), Content: normal.String()}
}

// IsStandIn reports whether the record came from AsRecord.
func IsStandIn(r record.Record) bool { return r.Name == "" }

// Expected gives what Hover would have if only these writes, oldest first, had been made since the state.
// Owns tells the records that belong to the state's resource. An unconfirmed write counts if live shows its result.
func Expected(state []record.Record, writes []Write, live []record.Record, owns func(record.Record) bool) []record.Record {
	expected, now := record.ByKey(state), record.ByKey(live)
	for _, w := range writes {
		if w.Unconfirmed && !w.showsIn(now) {
			continue
		}
		if w.Old != nil {
			delete(expected, w.Old.Key())
		}
		if w.New != nil && owns(*w.New) {
			if IsStandIn(*w.New) { // nameservers, a setting or a forward have one value, so the new one replaces any other
				maps.DeleteFunc(expected, func(_ record.Key, r record.Record) bool { return r.Type == w.New.Type })
			}
			expected[w.New.Key()] = *w.New
		}
		if w.Left != nil && owns(*w.Left) {
			expected[w.Left.Key()] = *w.Left
		}
	}
	return slices.SortedFunc(maps.Values(expected), record.Compare)
}

// showsIn compares the TTL only if the write changed nothing else.
func (w Write) showsIn(live map[record.Key]record.Record) bool {
	now, isThere := live[w.Record().Key()]
	if w.New != nil && w.Old != nil && w.New.Key() == w.Old.Key() {
		return now == *w.New
	}
	return isThere == (w.New != nil)
}

// OwnedThroughEdits gives Expected's test for a record resource: its own records, and what the writes have edited those into.
func OwnedThroughEdits(records []record.Record, writes []Write) func(record.Record) bool {
	own := record.Keys(records)
	for _, w := range writes {
		if w.Old != nil && w.New != nil && own[w.Old.Key()] {
			own[w.New.Key()] = true
		}
	}
	return func(r record.Record) bool { return own[r.Key()] }
}

// Change is an outside change. Old is what was expected, and New is what Hover has now.
type Change struct {
	reconcile.Change
	// Emptied means that Hover has nothing left of that name and type.
	Emptied bool
}

// Outside gives the changes from expected to live. Seen has the ids that tell an edit from a deletion.
func Outside(expected []record.Record, live []record.Entry, seen reconcile.Seen) (changes []Change) {
	filled := map[record.SetKey]bool{}
	for _, e := range live {
		filled[e.SetKey()] = true
	}
	for _, change := range seen.Diff(expected, live) {
		changes = append(changes, Change{change, !filled[change.Record().SetKey()]})
	}
	return changes
}
