//go:build unix

package acceptance

import (
	"fmt"
	"maps"
	"slices"
)

// This file looks for values that Terraform wrote in TestModel and then lost track of.

// modelWritten has the values that Terraform wrote, and that it must remove once no resource declares them.
type modelWritten map[modelValue]bool

// applied takes the listings around an apply, and what the state holds after it.
// A resource whose create did not finish is in no state, so Terraform cannot know of what it wrote.
func (w modelWritten) applied(plan modelPlan, before, after modelListing, held map[string][]modelRecord) {
	inState := slices.Concat(slices.Collect(maps.Values(held))...)
	for _, e := range after {
		if !before.has(e.modelValue) {
			w[e.modelValue] = plan.changesInPlace(e.modelValue) || modelHas(inState, e.modelValue)
		}
	}
	maps.DeleteFunc(w, func(v modelValue, _ bool) bool { return plan.releases(v) })
}

// undone takes the listings around an undo. What it puts back is the user's, unless a resource had only changed it in place.
func (w modelWritten) undone(plan modelPlan, before, after modelListing) {
	for _, e := range after {
		if !before.has(e.modelValue) {
			w[e.modelValue] = w[e.modelValue] && plan.changesInPlace(e.modelValue)
		}
	}
}

// editedByHand gives up a set, since its values may now be the user's.
func (w modelWritten) editedByHand(set modelSet) {
	maps.DeleteFunc(w, func(v modelValue, _ bool) bool { return v.modelSet == set })
}

// judge is for what a successful apply left.
func (w modelWritten) judge(config modelConfig, after modelListing) error {
	for _, e := range after {
		if w[e.modelValue] && !config.declares(e.modelValue) {
			return fmt.Errorf("the apply succeeded, and left %s, which Terraform wrote and no resource declares", e.modelValue)
		}
	}
	return nil
}

func modelHas(records []modelRecord, v modelValue) bool {
	return slices.ContainsFunc(records, func(r modelRecord) bool { return r.modelValue == v })
}

// releases reports whether a zone that had the value stops managing it, and leaves it at Hover.
func (p modelPlan) releases(v modelValue) bool {
	return slices.ContainsFunc(p.changes, func(c modelChange) bool {
		isForgotten := !c.Change.Actions.Update() && !p.destroys[v]
		return c.Type == modelZoneType && !c.Change.Actions.NoOp() && !c.Change.Actions.Create() &&
			(isForgotten || (p.config.zoneIgnores(v.modelSet) && modelHas(c.Change.Before.records(), v)))
	})
}

// changesInPlace reports whether the value is the old or the new one of a resource that can find it again without a saved state.
// A record set finds it by its name and type. A record resource finds it by Hover's id, if the record is its alone and keeps that id.
func (p modelPlan) changesInPlace(v modelValue) bool {
	holders := func(v modelValue) []modelChange {
		return slices.DeleteFunc(slices.Clone(p.changes), func(c modelChange) bool {
			return !modelHas(c.Change.Before.records(), v) && !modelHas(p.config.instances()[c.Address], v)
		})
	}
	own := holders(v)
	if len(own) != 1 || !own[0].Change.Actions.Update() || own[0].Type != modelRecordType {
		return len(own) == 1 && own[0].Change.Actions.Update() && own[0].Type == modelSetType
	}
	from, to := own[0].Change.Before.records()[0].modelValue, p.config.instances()[own[0].Address][0].modelValue
	return p.keepsIDs && len(holders(from)) == 1 && len(holders(to)) == 1 && len(p.live.copies(from)) == 1 && !p.live.has(to)
}
