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

// Plan is one resource's plan.
type Plan struct {
	// Held are the records at Hover that the apply may change, and Planned are all that the resource has afterwards.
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
		broughtBack, declared := p.bringsBack(c), p.declared(c.New)
		refills := c.Emptied && len(p.planned) > 0
		if broughtBack == nil && !refills && !p.dropsValue(c) && !p.dropsTTL(c) {
			continue
		}
		// The rest is for the report. A value that is brought back is no successor, since it has a row of its own.
		successor := first(p.arriving(), func(r record.Record) bool { return !wasExpected[r.Key()] || refills })
		stays := c.New != nil && (declared != nil || !held[c.New.Key()])
		overwrite := Overwrite{Change: c, Planned: cmp.Or(broughtBack, declared, successor)}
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

// touches reports whether the plan decides on a value of Hover's: it holds the value, or adds another that will answer beside it.
func (p setPlan) touches(now *record.Record) bool {
	return now != nil && (p.held[now.Key()] || len(p.arriving()) > 0)
}

// dropsValue reports whether a value that came from outside is missing from the plan.
func (p setPlan) dropsValue(c Change) bool {
	return p.touches(c.New) && c.changesValue() && p.declared(c.New) == nil
}

// dropsTTL reports whether the plan loses a TTL that came from outside. Where the value goes,
// the TTL is kept if a value that takes its place has it, or with no such value, if one that stays has it.
func (p setPlan) dropsTTL(c Change) bool {
	if !p.touches(c.New) || (c.Old != nil && c.Old.TTL == c.New.TTL) {
		return false
	}
	keepers := p.planned
	if declared := p.declared(c.New); declared != nil {
		keepers = []record.Record{*declared}
	} else if arriving := p.arriving(); len(arriving) > 0 {
		keepers = arriving
	}
	return first(keepers, func(r record.Record) bool { return p.keepsTTL || r.TTL == c.New.TTL }) == nil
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
