package reconcile

import (
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// ForStored is ForScope for records that Hover held earlier. Each is sent as Hover had
// stored it, and one whose TTL Hover did not list takes that of the record that is there.
// One that has an id gets it back where an edit can do that.
func ForStored(live, wanted []record.Entry, owns func(record.Entry) bool) Plan {
	stored := make(map[record.Key]record.Entry, len(wanted))
	for _, e := range wanted {
		stored[e.Key()] = e
	}
	plan := forScope(live, record.Records(wanted), owns, stored)
	plan.Writes = slices.DeleteFunc(plan.Writes, func(w Write) bool {
		return stored[w.New.Key()].Missing.TTL && w.Old != nil && w.Old.Key() == w.New.Key()
	})
	for i, w := range plan.Writes {
		plan.Writes[i].AsStored = stored[w.New.Key()].AsStored
		if stored[w.New.Key()].Missing.TTL && w.Old != nil {
			plan.Writes[i].New.TTL = w.Old.TTL
		}
	}
	return plan
}

// IsWithin reports whether the plan writes, overwrites and deletes only what shown does.
func (p Plan) IsWithin(shown Plan) bool {
	type effect struct {
		record.Record
		comes bool
	}
	effects := func(plan Plan) map[effect]bool {
		all := map[effect]bool{}
		for _, change := range plan.Changes() {
			if change.Old != nil {
				all[effect{*change.Old, false}] = true
			}
			if change.New != nil {
				all[effect{*change.New, true}] = true
			}
		}
		return all
	}
	agreed := effects(shown)
	for one := range effects(p) {
		if !agreed[one] {
			return false
		}
	}
	return true
}
