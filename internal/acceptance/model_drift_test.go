//go:build unix

package acceptance

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This file judges what the plans of TestModel report as drift. It shares no code with the provider, and reads no journal.
// It keeps the listing that Hover would have without the edits by hand and by undo, so what differs from that is such an edit.

// modelExpected is what Terraform has reason to expect of Hover.
type modelExpected struct {
	// saved is the listing at the last plan whose apply saved the state, and writes are those of that apply and of later ones.
	saved  modelListing
	writes []modelWrite
	// wroteFor has the values that an unfinished update of a record resource has written, by its address.
	wroteFor map[string][]modelValue
	// metByApply is all that Hover had at some moment of the apply that saved the state.
	metByApply modelListing
}

func newModelExpected(saved modelListing) modelExpected {
	return modelExpected{saved: saved, wroteFor: map[string][]modelValue{}}
}

// modelWrite is the listings around one write.
type modelWrite struct {
	before, after modelListing
	// hasNoOutcome marks the write at which an apply was killed, until a later run has looked.
	hasNoOutcome bool
	// onlyFor is set where nothing was written, and the resource at that address took a change into its state.
	onlyFor string
}

func (w modelWrite) changed() modelListing {
	return slices.Concat(w.before.without(w.after), w.after.without(w.before))
}

// byValue splits a request that deletes several values, since each of them counts as a write.
func (w modelWrite) byValue() (writes []modelWrite) {
	if len(w.after.without(w.before)) > 0 {
		return []modelWrite{w}
	}
	for _, gone := range w.changed() {
		after := w.before.taking(w.after, func(e modelEntry) bool { return e.modelValue == gone.modelValue })
		writes = append(writes, modelWrite{before: w.before, after: after, hasNoOutcome: w.hasNoOutcome})
	}
	return writes
}

func modelWrote(writes []modelWrite, v modelValue) bool {
	return slices.ContainsFunc(writes, func(w modelWrite) bool { return w.onlyFor == "" && w.after.without(w.before).has(v) })
}

// showsIn reports whether a listing has the new value, or the new TTL if that is all, or lacks what was deleted.
func (w modelWrite) showsIn(live modelListing) bool {
	came, went := w.after.without(w.before), w.before.without(w.after)
	switch {
	case len(came) == 0:
		return len(went) > 0 && !live.has(went[0].modelValue)
	case went.has(came[0].modelValue):
		return live.hasExactly(came[0].modelRecord)
	default:
		return live.has(came[0].modelValue)
	}
}

// listing gives the records that the resource at an address expects. A write with no outcome counts if Hover has its value now.
func (x *modelExpected) listing(address string, live modelListing) modelListing {
	expected := x.saved
	for _, w := range x.writes {
		if (w.onlyFor == "" || w.onlyFor == address) && (!w.hasNoOutcome || w.showsIn(live)) {
			changed := w.changed()
			expected = expected.taking(w.after, func(e modelEntry) bool { return changed.has(e.modelValue) })
		}
	}
	return expected
}

// taking gives the listing with the other's entries in place of its own, for those that are chosen.
func (l modelListing) taking(other modelListing, isChosen func(modelEntry) bool) modelListing {
	return append(l.where(func(e modelEntry) bool { return !isChosen(e) }), other.where(isChosen)...)
}

// laterRunWrote settles the writes with no outcome in the sets that a run has written, by what it found there.
func (x *modelExpected) laterRunWrote(found, left modelListing) {
	written := modelWrite{before: found, after: left}.changed()
	for i, w := range x.writes {
		if w.hasNoOutcome && slices.ContainsFunc(w.changed(), func(e modelEntry) bool { return len(written.inSet(e.modelSet)) > 0 }) {
			x.writes[i].hasNoOutcome = false
			if !w.showsIn(found) {
				x.writes[i].after = w.before
			}
		}
	}
}

// modelApply is what one apply did.
type modelApply struct {
	// moments are the listings before the first write and after each.
	moments []modelListing
	// killedAt is the write whose outcome a killed apply never learned, whether or not it was made.
	killedAt *modelWrite
	output   string
	// struck means that the mishap came about.
	struck bool
	// savedState is false only if the apply was killed before it wrote the state file. State is what that file has afterwards.
	savedState bool
	state      []modelObject
}

// finished reports whether the apply has created or updated the resource.
func (a modelApply) finished(address string) bool {
	for line := range strings.Lines(a.output) {
		var event struct {
			Type string
			Hook struct {
				Action   string
				Resource struct{ Addr string }
			}
		}
		if json.Unmarshal([]byte(line), &event) == nil && event.Type == "apply_complete" &&
			event.Hook.Resource.Addr == address && event.Hook.Action != "delete" {
			return true
		}
	}
	return false
}

// applied takes in an apply. An edit that was made after its plan stays an outside change.
func (x *modelExpected) applied(plan modelPlan, a modelApply) {
	first, last := a.moments[0], a.moments[len(a.moments)-1]
	x.laterRunWrote(first, last)
	if a.savedState {
		*x = newModelExpected(plan.live.taking(x.listing("", plan.live), func(e modelEntry) bool {
			return slices.ContainsFunc(a.state, func(o modelObject) bool { return o.missedRefresh(plan, e.modelSet) })
		}))
		x.metByApply = slices.Concat(a.moments...)
	}
	start := len(x.writes)
	for i, now := range a.moments[1:] {
		if a.killedAt == nil || !slices.Equal(a.killedAt.after, now) {
			x.writes = append(x.writes, modelWrite{before: a.moments[i], after: now})
		}
	}
	if a.killedAt != nil {
		x.writes = append(x.writes, a.killedAt.byValue()...)
	}
	for _, o := range a.state {
		x.uncover(o, plan, last)
		wanted := plan.config.instances()[o.address]
		switch {
		case o.Deposed != "" || len(wanted) == 0 && o.kind != modelZoneType:
		case a.finished(o.address):
			x.adopt(o, wanted, last)
		case o.kind == modelRecordType && modelWrote(x.writes[start:], wanted[0].modelValue):
			x.wroteFor[o.address] = append(x.wroteFor[o.address], wanted[0].modelValue)
		}
	}
}

// missedRefresh reports whether an object that an apply failed to remove has an older set than the plan saw, as in Terraform 1.11.
func (o modelObject) missedRefresh(plan modelPlan, set modelSet) bool {
	_, isDeclared := plan.config.instances()[o.address]
	held := o.Attributes.records()
	isStale := func(r modelRecord) bool { return r.modelSet == set && r.ttl != 0 && !plan.live.hasExactly(r) }
	isLacking := func(e modelEntry) bool { return o.ownsAllOf(set) && !modelHas(held, e.modelValue) }
	return !isDeclared && (slices.ContainsFunc(held, isStale) || slices.ContainsFunc(plan.live.inSet(set), isLacking))
}

// uncover is for a zone that has stopped ignoring a set. It expects what the plan saw there, and the apply still found.
func (x *modelExpected) uncover(o modelObject, plan modelPlan, live modelListing) {
	for _, c := range plan.changes {
		if old := c.Change.Before; c.Address == o.address && o.kind == modelZoneType && c.Change.Actions.Update() {
			expected := x.listing(o.address, live)
			seen := live.where(func(e modelEntry) bool { return plan.live.has(e.modelValue) })
			x.writes = append(x.writes, modelWrite{onlyFor: o.address, before: expected, after: expected.taking(seen, func(e modelEntry) bool {
				return old.ignores(e.modelSet) && !o.Attributes.ignores(e.modelSet)
			})})
		}
	}
}

// adopt is for a resource that an apply has finished. It expects what it declares, whether it wrote that or found it.
func (x *modelExpected) adopt(o modelObject, wanted []modelRecord, live modelListing) {
	expected := x.listing(o.address, live)
	adopted := expected
	for _, r := range wanted {
		own := modelListing{{r, o.hoverID()}}
		if o.kind == modelRecordType {
			adopted = adopted.taking(own, func(e modelEntry) bool { return e.modelValue == r.modelValue && e.id == o.hoverID() })
		} else if adopted.served()[r.modelValue] != r.ttl {
			adopted = adopted.taking(own, func(e modelEntry) bool { return e.modelValue == r.modelValue })
		}
	}
	adopted = adopted.where(func(e modelEntry) bool {
		return !o.ownsAllOf(e.modelSet) || modelHas(wanted, e.modelValue) || live.has(e.modelValue)
	})
	x.writes = append(x.writes, modelWrite{onlyFor: o.address, before: expected, after: adopted})
}

func (o modelObject) hoverID() string { return strings.TrimPrefix(o.Attributes.ID, domain+"/") }

func (o modelObject) ownsAllOf(set modelSet) bool {
	return (o.kind == modelSetType && o.Attributes.set() == set) || (o.kind == modelZoneType && !o.Attributes.ignores(set))
}

func (s modelState) set() modelSet { return modelMeaning(s.Name, s.Type, "", 0).modelSet }

func (s modelState) ignores(set modelSet) bool {
	return slices.ContainsFunc(s.Ignore, func(rule modelState) bool { return rule.set() == set })
}

// modelView is one name and type as one resource has it. Its maps give the TTL of each value.
type modelView struct {
	expected, live map[modelValue]int64
	// planned leaves out a value that is unknown until the apply.
	planned         []modelValue
	hasUnknownValue bool
	// plannedTTL is 0 if nothing is planned, or the TTL is unknown.
	plannedTTL int64
	// isEmpty means that Hover has nothing of this name and type.
	isEmpty bool
	// stays has the values that are not the resource's to remove.
	stays map[modelValue]bool
	// mayIgnore has the values whose edit a record resource can take for its own, or for that of a neighbour or another copy.
	mayIgnore map[modelValue]bool
}

// modelVerdict is whether a plan is to report an edit.
type modelVerdict int

const (
	modelMustNot modelVerdict = iota
	modelMay
	modelMust
)

func modelMustIf(overwrites bool) modelVerdict {
	if overwrites {
		return modelMust
	}
	return modelMustNot
}

// verdict is the definition: whether the plan would leave an edited value or TTL unlike Hover's, or fill a set that was emptied.
func (s modelView) verdict(v modelValue) modelVerdict {
	was, now, isPlanned := s.expected[v], s.live[v], slices.Contains(s.planned, v)
	switch {
	case was == now:
		return modelMustNot
	case now == 0:
		return modelMustIf(isPlanned || s.hasUnknownValue || (s.isEmpty && len(s.planned) > 0))
	case s.stays[v] && !isPlanned:
		return modelMustNot
	case was != 0:
		return modelMustIf(s.plannedTTL != now)
	case !isPlanned:
		return modelMust
	case s.plannedTTL == now:
		return modelMustNot
	}
	// The plan keeps a new value, with another TTL. That TTL is an edit unless it came from the record that the value replaced.
	gone, came := modelOnly(s.expected, s.live), modelOnly(s.live, s.expected)
	switch {
	case !slices.ContainsFunc(gone, func(old modelValue) bool { return s.expected[old] == now }):
		return modelMust
	case len(gone) == 1 && len(came) == 1 && gone[0].isOfAKindWith(v):
		return modelMustNot
	default:
		return modelMay // nothing says which value replaced which
	}
}

func modelOnly(in, notIn map[modelValue]int64) []modelValue {
	return slices.DeleteFunc(slices.Collect(maps.Keys(in)), func(v modelValue) bool { return notIn[v] != 0 })
}

// isOfAKindWith is false for TXT values of different purposes, such as an SPF policy and a key.
func (v modelValue) isOfAKindWith(other modelValue) bool {
	purpose := func(v modelValue) string { return strings.Split(v.content, "=")[0] }
	return v.modelSet == other.modelSet && (v.kind != "TXT" || purpose(v) == purpose(other))
}

// modelEdit is an outside change of a value or its TTL, as one resource meets it. A TTL of 0 means that the value is not there.
type modelEdit struct {
	address string
	modelValue
	was, now int64
	verdict  modelVerdict
	// hadMixedTTLs means that the set was saved with several TTLs, so the state has none for the value.
	hadMixedTTLs bool
}

// modelEdits are all the outside changes that a plan meets.
type modelEdits []modelEdit

// edits judges the plan of each object in the state. Late values are unknown if the revision is new to the state.
func (x *modelExpected) edits(state []modelObject, config modelConfig, live modelListing, isNewRevision bool) (edits modelEdits) {
	for _, o := range state {
		for _, set := range modelSets {
			s := x.view(o, set, config, live, isNewRevision)
			savedTTLs := slices.Compact(slices.Sorted(maps.Values(x.saved.inSet(set).served())))
			for _, v := range slices.Concat(slices.Collect(maps.Keys(s.expected)), modelOnly(s.live, s.expected)) {
				e := modelEdit{o.address, v, s.expected[v], s.live[v], s.verdict(v), o.ownsAllOf(set) && len(savedTTLs) > 1}
				// A set that was saved with several TTLs has none in the state.
				lacksTTL := e.was != 0 && e.now != 0 && slices.Contains(o.Attributes.records(), modelRecord{v, 0}) && !modelWrote(x.writes, v)
				if s.mayIgnore[v] || lacksTTL {
					e.verdict = min(e.verdict, modelMay)
				}
				if e.was != e.now {
					edits = append(edits, e)
				}
			}
		}
	}
	return append(edits, edits.takenUp(state, config)...)
}

// takenUp lets a record resource report that its new value is one which another resource had, and which was deleted outside.
// It does so where the journal shows that value written after its own state.
func (edits modelEdits) takenUp(state []modelObject, config modelConfig) (taken modelEdits) {
	for _, o := range state {
		for _, e := range edits {
			if o.kind == modelRecordType && e.now == 0 && modelHas(config.instances()[o.address], e.modelValue) &&
				!modelHas(o.Attributes.records(), e.modelValue) {
				taken = append(taken, modelEdit{address: o.address, modelValue: e.modelValue, was: e.was, verdict: modelMay})
			}
		}
	}
	return taken
}

// view is empty where the object has no part in the set, or gives it up without a write.
func (x *modelExpected) view(o modelObject, set modelSet, config modelConfig, live modelListing, isNewRevision bool) (s modelView) {
	wanted, isDeclared := config.instances()[o.address+o.Deposed]
	for _, resource := range config.resources {
		for _, r := range wanted {
			if r.modelSet == set && resource.kind+"."+resource.label == modelBlock(o.address) {
				s.plan(r, resource, isNewRevision)
			}
		}
	}
	expected := x.listing(o.address+o.Deposed, live).inSet(set)
	live = live.inSet(set)
	s.isEmpty = len(live) == 0
	switch {
	case o.kind == modelZoneType && isDeclared && config.zoneIgnores(set):
	case o.kind == modelZoneType && !isDeclared && !*o.Attributes.DeleteOnDestroy:
	case o.ownsAllOf(set):
		s.expected, s.live = expected.served(), live.served()
	case o.kind == modelRecordType && o.Attributes.set() == set:
		s.narrowToRecord(o, x, expected, live)
	}
	return s
}

func (s *modelView) plan(r modelRecord, of modelResource, isNewRevision bool) {
	if isNewRevision && of.lateContent && r.modelValue == of.values[0] {
		s.hasUnknownValue = true
	} else {
		s.planned = append(s.planned, r.modelValue)
	}
	if !isNewRevision || !of.lateTTL || r.modelSet != of.values[0].modelSet {
		s.plannedTTL = r.ttl
	}
}

// narrowToRecord takes a set's listings, and keeps what a record resource answers for: its record, and what was written for it.
func (s *modelView) narrowToRecord(o modelObject, x *modelExpected, expected, live modelListing) {
	held, written := o.Attributes.records()[0].modelValue, x.wroteFor[o.address]
	s.stays, s.mayIgnore = map[modelValue]bool{}, map[modelValue]bool{}
	if len(s.planned) > 0 && s.planned[0] != held && !slices.Contains(written, s.planned[0]) && modelWrote(x.writes, s.planned[0]) {
		written, s.mayIgnore[s.planned[0]] = slices.Concat(written, s.planned), true
	}
	find := func(l modelListing) modelListing {
		hasID := func(e modelEntry) bool { return e.id == o.hoverID() }
		found := slices.Concat(l.copies(held).where(hasID), l.copies(held), l.where(hasID))
		return found[:min(1, len(found))]
	}
	own := func(l modelListing) map[modelValue]int64 {
		ttls := l.where(func(e modelEntry) bool { return slices.Contains(written, e.modelValue) }).served()
		maps.Copy(ttls, find(l).served())
		return ttls
	}
	s.expected, s.live = own(expected), own(live)
	for v := range s.expected {
		// Of several copies, DNS serves the lowest TTL. If that is as it was, the edit of one copy need not count.
		served := live.served()[v]
		if served != 0 && (s.live[v] == 0 || served == s.expected[v]) {
			s.live[v] = served
		}
		s.mayIgnore[v] = s.mayIgnore[v] || served == expected.served()[v]
	}
	for v := range s.live {
		s.stays[v] = !find(live).has(v)
		if s.expected[v] == 0 && expected.has(v) {
			s.mayIgnore[v] = true // its record was edited into a copy of another
		}
	}
	if len(s.live) > 0 || len(s.expected) == 0 {
		return
	}
	// If its own record is gone too, the report of that stops the plan. It need not name a second one that a killed apply created.
	for v := range s.expected {
		s.mayIgnore[v] = s.mayIgnore[v] || (v != held && s.expected[held] != 0 && !slices.Contains(s.planned, v))
	}
	// The record was deleted and typed again. The new value stays, but no longer answers alone if the plan adds one.
	adds := s.hasUnknownValue || (len(s.planned) > 0 && !live.has(s.planned[0]))
	for v, ttl := range live.served() {
		if !expected.has(v) && v.isOfAKindWith(held) {
			s.live[v], s.stays[v], s.mayIgnore[v] = ttl, !adds, x.metByApply.has(v)
		}
	}
}

// onDrift has a plan fail on any report where none is due.
func (edits modelEdits) onDrift() string {
	if slices.ContainsFunc(edits, func(e modelEdit) bool { return e.verdict != modelMustNot }) {
		return "warn"
	}
	return "error"
}

var (
	modelReportRow    = regexp.MustCompile(`Terraform last saw: +(.*)\n +Hover has now: +(.*)`)
	modelReportRecord = regexp.MustCompile(`^(\S+) (\S+) (.*?)(?: \(ttl (\d+)\))?$`)
)

// modelReported reads one side of a report's row. It gives the zero record for "(nothing)".
func modelReported(text string) modelRecord {
	parts := modelReportRecord.FindStringSubmatch(text)
	if parts == nil {
		return modelRecord{}
	}
	ttl, err := strconv.ParseInt(parts[4], 10, 64)
	if err != nil {
		ttl = modelTTLs[0]
	}
	return modelMeaning(parts[1], parts[2], parts[3], ttl)
}

// modelRow is one change in a report.
type modelRow struct {
	address, text string
	was, now      modelRecord
}

func (ds modelDiagnostics) driftRows() (rows []modelRow) {
	for _, d := range ds {
		for _, row := range modelReportRow.FindAllStringSubmatch(d.Detail, -1) {
			rows = append(rows, modelRow{d.Address, row[0], modelReported(row[1]), modelReported(row[2])})
		}
	}
	return rows
}

// shows goes by the block, since the CLI prints a warning once for all of its instances that word it alike.
func (row modelRow) shows(e modelEdit) bool {
	if e.hadMixedTTLs && e.now == 0 && !strings.Contains(row.text, "(ttl ") {
		row.was.ttl = e.was // the report of a deleted value gives no TTL that the state lacks
	}
	return (row.address == "" || modelBlock(row.address) == modelBlock(e.address)) &&
		(row.was == modelRecord{e.modelValue, e.was} || row.now == modelRecord{e.modelValue, e.now})
}

// judgeReports fails on a row that shows no edit which its resource overwrites.
func (edits modelEdits) judgeReports(diagnostics modelDiagnostics) error {
	for _, row := range diagnostics.driftRows() {
		if !slices.ContainsFunc(edits, func(e modelEdit) bool { return row.shows(e) && e.verdict != modelMustNot }) {
			return fmt.Errorf("%s overwrites no such edit as it reports:\n  %s", row.address, row.text)
		}
	}
	return nil
}

// judgeSilence fails on an edit that the plan overwrites, and that no row shows. It is not for a plan that failed.
func (edits modelEdits) judgeSilence(plan modelPlan) error {
	rows := plan.diagnostics.driftRows()
	for _, e := range edits {
		// Terraform 1.11 plans a removal before its refresh. The removal then leaves a value that was added by hand, and so
		// need not report it. If another resource deletes that value, that one has an edit of its own to report.
		isLeft := e.was == 0 && !plan.destroys[e.modelValue] && slices.ContainsFunc(plan.changes, func(c modelChange) bool {
			return c.Address == e.address && c.Type != modelRecordType && c.Change.Actions.Delete()
		})
		if e.verdict == modelMust && !isLeft && !slices.ContainsFunc(rows, func(row modelRow) bool { return row.shows(e) }) {
			return fmt.Errorf("the plan is silent, and %s", e)
		}
	}
	return nil
}

func modelBlock(address string) string { return strings.Split(address, "[")[0] }

func (e modelEdit) String() string {
	verdict := []string{"must not", "may", "must"}[e.verdict]
	return fmt.Sprintf("%s %s report %s, whose TTL went from %d to %d", e.address, verdict, e.modelValue, e.was, e.now)
}
