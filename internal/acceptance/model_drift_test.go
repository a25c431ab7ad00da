//go:build unix

package acceptance

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
)

// This file judges what the plans of TestModel say of edits by hand.

// modelHand has the values that were edited by hand, and that the state may not know of yet. A value
// maps to false where a plan need not name it: DNS serves what it did before, or an apply has written it since.
type modelHand struct {
	// beforePlan were edited before the latest plan, and sincePlan after it.
	beforePlan, sincePlan map[modelValue]bool
	// cutShort are the values that a killed apply may have been about to change. Until another apply
	// has written, nothing tells an edit of one by hand from that write.
	cutShort map[modelValue]bool
}

func newModelHand() modelHand {
	return modelHand{map[modelValue]bool{}, map[modelValue]bool{}, map[modelValue]bool{}}
}

func (h modelHand) edited(before, after modelListing) {
	for _, e := range slices.Concat(before.without(after), after.without(before)) {
		v := e.modelValue
		h.sincePlan[v] = h.sincePlan[v] || (before.served()[v] != after.served()[v] && !h.cutShort[v])
	}
}

// undone notes the values that an undo changed. A plan may name them.
func (h modelHand) undone(before, after modelListing) {
	for _, e := range slices.Concat(before.without(after), after.without(before)) {
		h.sincePlan[e.modelValue] = false
	}
}

func (h modelHand) planned() {
	for v, mustName := range h.sincePlan {
		h.beforePlan[v] = h.beforePlan[v] || mustName
	}
	clear(h.sincePlan)
}

// applied forgets what the plan's refresh saw, which every apply saves unless it is killed.
func (h modelHand) applied(plan modelPlan, moments []modelListing, wasKilled bool) {
	if wasKilled {
		for _, e := range moments[len(moments)-1].where(plan.touches) {
			h.cutShort[e.modelValue] = true
		}
	} else {
		clear(h.beforePlan)
		if len(moments) > 1 {
			clear(h.cutShort)
		}
	}
	for _, edits := range []map[modelValue]bool{h.beforePlan, h.sincePlan} {
		for v := range edits {
			edits[v] = edits[v] && !slices.ContainsFunc(moments, func(now modelListing) bool { return now.served()[v] != moments[0].served()[v] })
		}
	}
}

func (h modelHand) values() []modelValue {
	return slices.AppendSeq(slices.Collect(maps.Keys(h.beforePlan)), maps.Keys(h.sincePlan))
}

// onDrift has a plan fail on any finding where there is no edit to find.
func (h modelHand) onDrift() string {
	if len(h.values()) == 0 {
		return "error"
	}
	return "warn"
}

var modelDriftRow = regexp.MustCompile(`(?m)^ +(?:Terraform last saw|Hover has now): +([^( ]+) (\S+)`)

// judgeFindings fails on a finding in a set that nobody has edited.
func (h modelHand) judgeFindings(diagnostics modelDiagnostics) error {
	for _, d := range diagnostics {
		for _, row := range modelDriftRow.FindAllStringSubmatch(d.Detail, -1) {
			if !slices.ContainsFunc(h.values(), func(v modelValue) bool { return v.modelSet == modelSet{row[1], row[2]} }) {
				return fmt.Errorf("the plan reports an outside change, and nobody made it:\n%s", d.Detail)
			}
		}
	}
	return nil
}

// unseenBy gives the edited values in which Hover differs from the state of a resource that the plan changes.
// Held is what the state file has at each address.
func (h modelHand) unseenBy(held map[string][]modelRecord, plan modelPlan) map[modelValue]bool {
	unseen := map[modelValue]bool{}
	for _, c := range plan.changes {
		state, inState := held[c.Address+c.Deposed]
		for _, v := range h.values() {
			isValue := func(r modelRecord) bool { return r.modelValue == v }
			i, wanted := slices.IndexFunc(state, isValue), plan.config.instances()[c.Address]
			switch {
			case !inState || c.Change.Actions.NoOp() || (!h.beforePlan[v] && !h.sincePlan[v]):
			case c.Type == modelZoneType && (plan.config.zoneIgnores(v.modelSet) || c.Change.Actions.Delete()) && !plan.destroys[v]:
				// The zone leaves the record alone. To a resource that is new to it, it is no edit.
			case i < 0:
				unseen[v] = unseen[v] || slices.ContainsFunc(c.Change.Before.records(), isValue)
			case !plan.live.has(v):
				unseen[v] = unseen[v] || (!c.Change.Actions.Delete() && slices.ContainsFunc(wanted, isValue))
			default:
				unseen[v] = unseen[v] || (state[i].ttl != 0 && !plan.live.hasExactly(state[i]))
			}
		}
	}
	return unseen
}

// judgeOverwrites fails on a write over an edit that was made before the plan, and that the plan did not name.
func (p modelPlan) judgeOverwrites(moments []modelListing) error {
	before, after := moments[0].served(), moments[len(moments)-1].served()
	for v, mustName := range p.mustName {
		if mustName && before[v] != after[v] && before[v] == p.live.served()[v] && !p.diagnostics.list(overwrites, v) {
			return fmt.Errorf("the apply wrote over an edit of %s, which its plan did not name", v)
		}
	}
	return nil
}

// heldByAddress gives the records in the state file. The key of a deposed object follows its address.
func (m *modelRun) heldByAddress() map[string][]modelRecord {
	held := map[string][]modelRecord{}
	for _, object := range m.stateObjects() {
		held[object.address+object.Deposed] = object.Attributes.records()
	}
	return held
}
