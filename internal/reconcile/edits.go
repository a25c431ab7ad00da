package reconcile

import (
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// checkEdits gives an *EditedError where someone else has edited one of the targets:
// the prior records that the plan changes or deletes. A target that is simply gone,
// that holds a wanted value, or that this run changed is no such edit.
func (s Situation) checkEdits(prior Prior, targets, wanted []record.Record) error {
	if len(targets) == 0 {
		return nil
	}
	finder := editFinder{
		Situation: s, prior: prior, priorKeys: record.Keys(prior.Records), wanted: record.ByKey(wanted), sets: map[record.SetKey][]record.Entry{},
	}
	for _, entry := range record.Filter(s.Live, record.Entry.IsIdentified) {
		finder.sets[entry.SetKey()] = append(finder.sets[entry.SetKey()], entry)
	}
	var edits []Edit
	for _, target := range targets {
		if now, edited := finder.find(target); edited {
			edits = append(edits, Edit{Was: target, Now: now})
		}
	}
	if len(edits) == 0 {
		return nil
	}
	return &EditedError{Domain: prior.Domain, Edits: edits}
}

type editFinder struct {
	Situation
	prior     Prior
	priorKeys map[record.Key]bool
	wanted    map[record.Key]record.Record
	sets      map[record.SetKey][]record.Entry
}

func (f editFinder) find(target record.Record) (now record.Entry, edited bool) {
	set := f.sets[target.SetKey()]
	if copies := record.Copies(set, target.Key()); len(copies) > 0 {
		return copies[0], !f.prior.NoTTL[target.SetKey()] && !slices.ContainsFunc(copies, func(e record.Entry) bool {
			return e.TTL == target.TTL || e.Record == f.wanted[e.Key()] || f.Wrote(e.Record)
		})
	}
	if f.prior.Seen.wasDefault(target.Key()) || f.Removed(target.Key()) {
		return record.Entry{}, false
	}
	isExpected := func(e record.Entry) bool {
		_, isWanted := f.wanted[e.Key()]
		return (isWanted && !f.priorKeys[e.Key()]) || f.Wrote(e.Record)
	}
	if sameID, found := record.ByID(set, f.prior.Seen.ID(target.Key())); found {
		return sameID, !isExpected(sameID)
	}
	// Hover may give an edited record a new id, and people delete a record to type it again.
	successors := record.Filter(set, func(e record.Entry) bool {
		return !f.priorKeys[e.Key()] && f.prior.Seen.IsNew(e.Key()) && e.TXTKind() == target.TXTKind()
	})
	if len(successors) == 0 || slices.ContainsFunc(successors, isExpected) {
		return record.Entry{}, false
	}
	return successors[0], true
}
