// Package reconcile turns the records that a domain has and the records that it
// should have into ordered changes, and holds the guards on them. It does no I/O.
package reconcile

import (
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// Write puts one wanted record in place.
type Write struct {
	// Clear must be deleted just before, by the CNAME rule, and put back if the write fails.
	Clear []record.Entry
	// Old is the entry to update in place, or nil for a create.
	Old *record.Entry
	New record.Record
	// AsStored, if set, is the spelling in which Hover once accepted the content.
	AsStored string
}

// Conflict is a wanted record that the CNAME rule bars, and the record that bars it.
type Conflict struct {
	Wanted  record.Record
	Blocker record.Record
}

// Plan is carried out in order: the writes one by one, then the deletes together.
// So a name that answers before and after never stops answering, outside a Clear.
type Plan struct {
	Writes  []Write
	Deletes []record.Entry
	// Removed is every record that will be gone, whether deleted or overwritten.
	Removed []record.Record
	// Deleted is the part of Removed that nothing of its kind takes the place of.
	Deleted []record.Record
	// Conflicts make the plan unfit to carry out.
	Conflicts []Conflict
}

// IsEmpty reports whether the plan sends nothing.
func (p Plan) IsEmpty() bool { return len(p.Writes) == 0 && len(p.Deletes) == 0 }

// TouchesLive reports whether the plan changes or removes a record, and does not only create.
func (p Plan) TouchesLive() bool {
	return len(p.Removed) > 0 || slices.ContainsFunc(p.Writes, func(w Write) bool { return w.Old != nil })
}

// Written gives the records that the writes put in place.
func (p Plan) Written() []record.Record {
	records := make([]record.Record, len(p.Writes))
	for i, write := range p.Writes {
		records[i] = write.New
	}
	return slices.Compact(records)
}
