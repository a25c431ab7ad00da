package reconcile

import (
	"fmt"
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// Change is one record that came, went or changed. Old is nil for one that came, and New for one that went.
type Change struct{ Old, New *record.Record }

// Diff gives the changes from before to after, in display order.
func Diff(before, after []record.Record) []Change {
	wanted := record.Distinct(record.Entries(after))
	return ForScope(record.Entries(before), wanted, func(record.Entry) bool { return true }).Changes()
}

// Changes gives what the plan does to records, in display order. Copies of a record count as one.
func (p Plan) Changes() []Change {
	var changes []Change
	overwritten, written := map[record.Key]bool{}, map[record.Key]bool{}
	for _, write := range p.Writes {
		if written[write.New.Key()] {
			continue
		}
		written[write.New.Key()] = true
		changes = append(changes, write.Change())
		if write.Old != nil {
			overwritten[write.Old.Key()] = true
		}
	}
	for _, gone := range p.Removed {
		if !overwritten[gone.Key()] {
			changes = append(changes, Change{Old: &gone})
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return record.Compare(a.Record(), b.Record()) })
	return changes
}

// Change gives what the write does to its own record.
func (w Write) Change() Change {
	if w.Old == nil {
		return Change{New: &w.New}
	}
	return Change{Old: &w.Old.Record, New: &w.New}
}

// Record is the record after the change, or the one that went.
func (c Change) Record() record.Record {
	if c.New != nil {
		return *c.New
	}
	return *c.Old
}

// String is one line that starts with +, - or ~, and is safe to print.
func (c Change) String() string {
	withTTL := func(r *record.Record) string {
		if r.TTL == record.DefaultTTL && (c.Old == nil || c.New == nil || c.Old.TTL == c.New.TTL) {
			return r.String()
		}
		return fmt.Sprintf("%s (ttl %d)", r, r.TTL)
	}
	switch {
	case c.Old == nil:
		return "+ " + withTTL(c.New)
	case c.New == nil:
		return "- " + withTTL(c.Old)
	default:
		return "~ " + withTTL(c.Old) + " -> " + withTTL(c.New)
	}
}
