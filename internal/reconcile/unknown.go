package reconcile

import (
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// Unknowns is the part of a declaration that is known only at apply.
type Unknowns struct {
	// Matches has an entry for each unknown whose name or type is unknown too. It tells the sets that it may be in.
	Matches []func(record.SetKey) bool
	// InSet counts the unknown values whose name and type are known.
	InSet map[record.SetKey]int
}

// Any reports whether anything is unknown.
func (u Unknowns) Any() bool { return len(u.Matches) > 0 || len(u.InSet) > 0 }

// MayAffect reports whether an unknown value may yet declare, replace or ignore a record of the set.
func (u Unknowns) MayAffect(set record.SetKey) bool {
	for _, matches := range u.Matches {
		if matches(set) {
			return true
		}
	}
	return u.InSet[set] > 0
}

// AssumeUnknownsKeep adds to wanted every live record that an unknown value might match, and gives
// those too, so that a plan reports only the errors that are certain. The rest is checked at apply.
func AssumeUnknownsKeep(s Situation, prior *Prior, wanted Declared, unknowns Unknowns) (_ Declared, undecided []record.Record) {
	if !unknowns.Any() {
		return wanted, nil
	}
	// The defaults that a new scope may remove are not assumed kept, so that the plan lists them.
	declared, listed := record.Keys(wanted.Records), map[record.Key]bool{}
	if prior == nil {
		listed = s.spareDefaults()
	}
	undecided = record.Distinct(record.Filter(s.completed(prior).Live, func(e record.Entry) bool {
		return !declared[e.Key()] && e.IsIdentified() && wanted.Owns(e.Record) && unknowns.MayAffect(e.SetKey()) && !listed[e.Key()]
	}))
	wanted.Records = slices.Concat(wanted.Records, undecided)
	if prior == nil {
		wanted.MaxDeletions = nil
	}
	return wanted, undecided
}

// MayDelete gives the undecided records that may end up deleted: all but those of a
// set that has an unknown value to take the place of each.
func (u Unknowns) MayDelete(undecided []record.Record) []record.Record {
	perSet := map[record.SetKey]int{}
	for _, r := range undecided {
		perSet[r.SetKey()]++
	}
	return record.Filter(undecided, func(r record.Record) bool { return perSet[r.SetKey()] > u.InSet[r.SetKey()] })
}
