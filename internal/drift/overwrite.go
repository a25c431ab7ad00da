package drift

import (
	"cmp"
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// These stand for what a plan does not know.
const (
	UnknownContent = "(known after apply)"
	UnknownTTL     = -1
)

// Plan is what one resource has at Hover, and what it would have after the apply.
type Plan struct {
	Held, Planned []record.Record
	// KeepsTTL has the sets whose TTLs the apply leaves as they are.
	KeepsTTL map[record.SetKey]bool
}

// Overwrite is an outside change that a plan does not keep.
type Overwrite struct {
	Change
	// Planned is what the plan puts in its place, and nil where it leaves nothing.
	Planned *record.Record
	// Beside means that Hover's new value stays as well.
	Beside bool
}

// Overwritten gives the outside changes that the plan does not keep.
func Overwritten(outside []Change, plan Plan) (overwrites []Overwrite) {
	held, wasExpected, sets := record.Keys(plan.Held), map[record.Key]bool{}, map[record.SetKey][]record.Record{}
	for _, r := range plan.Planned {
		sets[r.SetKey()] = append(sets[r.SetKey()], r)
	}
	for _, c := range outside {
		if c.Old != nil {
			wasExpected[c.Old.Key()] = true
		}
	}
	for _, c := range outside {
		set := c.Record().SetKey()
		p := setPlan{planned: sets[set], held: held, keepsTTL: plan.KeepsTTL[set]}
		again, declared := p.bringsBack(c), p.declared(c.New)
		refills := c.Emptied && len(p.planned) > 0
		if again == nil && !refills && !p.dropsValue(c) && !p.dropsTTL(c) {
			continue
		}
		// An expected value that comes back is shown with its own change.
		successor := first(p.arriving(), func(r record.Record) bool { return !wasExpected[r.Key()] || refills })
		stays := c.New != nil && (declared != nil || !held[c.New.Key()])
		overwrite := Overwrite{Change: c, Planned: cmp.Or(again, declared, successor)}
		overwrite.Beside = stays && overwrite.Planned != declared
		overwrites = append(overwrites, overwrite)
	}
	return overwrites
}

// setPlan is a plan for one name and type.
type setPlan struct {
	planned  []record.Record
	held     map[record.Key]bool
	keepsTTL bool
}

// arriving gives the planned values that the resource does not hold yet.
func (p setPlan) arriving() []record.Record {
	return record.Filter(p.planned, func(r record.Record) bool { return !p.held[r.Key()] })
}

// declared gives the planned record that has the value, or nil.
func (p setPlan) declared(value *record.Record) *record.Record {
	return first(p.planned, func(r record.Record) bool { return value != nil && r.Key() == value.Key() })
}

// bringsBack gives the planned record that is, or may turn out to be, a value that was removed outside.
func (p setPlan) bringsBack(c Change) *record.Record {
	if c.Old == nil || !c.changesValue() {
		return nil
	}
	return cmp.Or(p.declared(c.Old), first(p.planned, func(r record.Record) bool { return r.Content == UnknownContent }))
}

// touches is false for a value that the resource does not hold, if it plans nothing at that name and type either.
func (p setPlan) touches(now *record.Record) bool {
	return now != nil && (p.held[now.Key()] || len(p.planned) > 0)
}

func (p setPlan) dropsValue(c Change) bool {
	return p.touches(c.New) && c.changesValue() && p.declared(c.New) == nil
}

// dropsTTL goes by the record itself. If the plan ends that, a TTL is kept by a value that takes its place, or else by one that stays.
func (p setPlan) dropsTTL(c Change) bool {
	if !p.touches(c.New) || (c.Old != nil && c.Old.TTL == c.New.TTL) {
		return false
	}
	heirs := p.planned
	if declared := p.declared(c.New); declared != nil {
		heirs = []record.Record{*declared}
	} else if arriving := p.arriving(); len(arriving) > 0 {
		heirs = arriving
	}
	return first(heirs, func(r record.Record) bool { return p.keepsTTL || r.TTL == c.New.TTL }) == nil
}

// changesValue is false for a change of the TTL alone.
func (c Change) changesValue() bool {
	return c.Old == nil || c.New == nil || c.Old.Key() != c.New.Key()
}

func first(records []record.Record, passes func(record.Record) bool) *record.Record {
	if i := slices.IndexFunc(records, passes); i >= 0 {
		return &records[i]
	}
	return nil
}
