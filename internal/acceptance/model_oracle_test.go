//go:build unix

package acceptance

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
)

// This file judges an apply of TestModel. It goes by the CLI's JSON and the sandbox alone, and shares no code with the provider.

// modelEntry is a record that the sandbox holds.
type modelEntry struct {
	modelRecord
	id string
}

// modelListing is what the sandbox holds at one moment.
type modelListing []modelEntry

func modelListingOf(d sandbox.Domain) (listing modelListing) {
	for _, r := range d.Records {
		listing = append(listing, modelEntry{modelMeaning(r.Name, r.Type, r.Content, r.TTL), r.ID})
	}
	return listing
}

func (l modelListing) where(keep func(modelEntry) bool) modelListing {
	return slices.DeleteFunc(slices.Clone(l), func(e modelEntry) bool { return !keep(e) })
}

func (l modelListing) copies(v modelValue) modelListing {
	return l.where(func(e modelEntry) bool { return e.modelValue == v })
}

func (l modelListing) has(v modelValue) bool { return len(l.copies(v)) > 0 }

func (l modelListing) hasExactly(r modelRecord) bool {
	return slices.ContainsFunc(l, func(e modelEntry) bool { return e.modelRecord == r })
}

func (l modelListing) named(name string) modelListing {
	return l.where(func(e modelEntry) bool { return e.name == name })
}

func (l modelListing) inSet(set modelSet) modelListing {
	return l.where(func(e modelEntry) bool { return e.modelSet == set })
}

func (l modelListing) without(other modelListing) modelListing {
	return l.where(func(e modelEntry) bool { return !slices.Contains(other, e) })
}

// served gives each value with its TTL, which among copies is the lowest.
func (l modelListing) served() map[modelValue]int64 {
	ttls := map[modelValue]int64{}
	for _, e := range l {
		ttls[e.modelValue] = min(e.ttl, cmp.Or(ttls[e.modelValue], e.ttl))
	}
	return ttls
}

func (l modelListing) String() string {
	var lines []string
	for _, e := range l {
		lines = append(lines, e.id+" "+e.String())
	}
	return "[" + strings.Join(lines, "; ") + "]"
}

// modelDiagnostic has the address of its resource, unless that has left the configuration.
type modelDiagnostic struct {
	tfjson.Diagnostic
	Address string
}

// modelDiagnostics are the warnings and errors of one command.
type modelDiagnostics []modelDiagnostic

func modelDiagnosticsIn(output string) (diagnostics modelDiagnostics) {
	for line := range strings.Lines(output) {
		var message struct{ Diagnostic *modelDiagnostic }
		if json.Unmarshal([]byte(line), &message) == nil && message.Diagnostic != nil &&
			!strings.Contains(message.Diagnostic.Summary, "development overrides") {
			diagnostics = append(diagnostics, *message.Diagnostic)
		}
	}
	return diagnostics
}

func (ds modelDiagnostics) errors() modelDiagnostics {
	return slices.DeleteFunc(slices.Clone(ds), func(d modelDiagnostic) bool { return d.Severity != tfjson.DiagnosticSeverityError })
}

var modelRowLabel = regexp.MustCompile(`^(now|Hover has now|Terraform last saw): `)

// list reports whether a diagnostic with the phrase has the value as a row, where a TXT may be redacted.
func (ds modelDiagnostics) list(phrase string, v modelValue) bool {
	for _, d := range ds {
		for row := range strings.Lines(d.Detail) {
			row = modelRowLabel.ReplaceAllString(unwrapped(row), "")
			named := strings.HasPrefix(row, v.name+" ") && strings.Contains(row, " "+v.kind+" ")
			if named && (strings.Contains(row, v.content) || strings.Contains(row, "bytes")) && strings.Contains(d.Summary+d.Detail, phrase) {
				return true
			}
		}
	}
	return false
}

// modelState is the attributes of any of the three resources.
type modelState struct {
	Name, Type, Content string
	TTL                 *int64
	Values              []string
	Records, Ignore     []modelState
	RecordSets          map[string]modelState `json:"record_sets"`
	DeleteOnDestroy     *bool                 `json:"delete_on_destroy"`
}

func (s modelState) records() (records []modelRecord) {
	if s.Content != "" {
		records = append(records, modelMeaning(s.Name, s.Type, s.Content, *cmp.Or(s.TTL, &modelTTLs[0])))
	}
	for _, value := range s.Values {
		records = append(records, modelMeaning(s.Name, s.Type, value, *cmp.Or(s.TTL, new(int64))))
	}
	for key, set := range s.RecordSets {
		set.Name, set.Type, _ = strings.Cut(key, " ")
		records = append(records, set.records()...)
	}
	for _, one := range s.Records {
		records = append(records, one.records()...)
	}
	return records
}

// modelChange is one resource in a saved plan.
type modelChange struct {
	Address, Type, Deposed string
	Change                 struct {
		Actions tfjson.Actions
		Before  modelState
	}
}

// modelPlan is what a plan showed. New values are taken from the configuration, since some are unknown in the plan.
type modelPlan struct {
	config      modelConfig
	live        modelListing
	changes     []modelChange
	diagnostics modelDiagnostics

	puts map[modelRecord]bool
	// removes may go, and of those, destroys go by a destroy that Terraform does not order after the creates.
	removes, destroys map[modelValue]bool
	// keeps are held by one resource both before and after, and adopts are met by one that is new to them.
	keeps, adopts map[modelValue]bool
	// showsTTL are those that have a TTL in some resource's state.
	showsTTL map[modelValue]bool
	// shown are the records of the states, as the plan printed them.
	shown map[modelRecord]bool
	// keepsIDs means that an edit leaves a record its id, as it is reported to at Hover.
	keepsIDs bool
}

func newModelPlan(config modelConfig, live modelListing, changes []modelChange, diagnostics modelDiagnostics) modelPlan {
	p := modelPlan{config: config, live: live, changes: changes, diagnostics: diagnostics, puts: map[modelRecord]bool{}}
	p.shown = map[modelRecord]bool{}
	for _, values := range []*map[modelValue]bool{&p.removes, &p.destroys, &p.keeps, &p.adopts, &p.showsTTL} {
		*values = map[modelValue]bool{}
	}
	for _, c := range changes {
		p.enter(c)
	}
	// The plan of a create has no old values, so it must list in a warning what makes way.
	for _, e := range live {
		if diagnostics.list("Hover's default records in", e.modelValue) || p.isOverwritten(e.modelValue) {
			p.removes[e.modelValue], p.adopts[e.modelValue] = true, true
		}
		// Some CLIs plan a destroy from the state before the refresh, so a warning must give what is there now.
		if diagnostics.list("have Terraform forget the resource with", e.modelValue) || p.isDestroyedAfterAKill(e.modelValue) {
			p.removes[e.modelValue], p.destroys[e.modelValue] = true, true
		}
	}
	return p
}

func (p modelPlan) enter(c modelChange) {
	actions, before := c.Change.Actions, c.Change.Before.records()
	var after []modelRecord
	if !actions.Delete() {
		after = p.config.instances()[c.Address]
	}
	for _, r := range after {
		if !actions.NoOp() && (!actions.Update() || c.Type == modelRecordType || !slices.Contains(before, r)) {
			p.puts[r] = true
		}
		if actions.Replace() || !slices.ContainsFunc(before, func(old modelRecord) bool { return old.modelValue == r.modelValue }) {
			p.adopts[r.modelValue] = true
		}
	}
	leavesRecords := c.Type == modelZoneType && !*cmp.Or(c.Change.Before.DeleteOnDestroy, new(false))
	for _, old := range before {
		p.shown[old] = true
		p.showsTTL[old.modelValue] = p.showsTTL[old.modelValue] || old.ttl != 0
		stays := slices.ContainsFunc(after, func(r modelRecord) bool { return r.modelValue == old.modelValue })
		switch {
		case (actions.Delete() || actions.DestroyBeforeCreate()) && !leavesRecords:
			p.removes[old.modelValue], p.destroys[old.modelValue] = true, true
		case stays:
			p.keeps[old.modelValue] = true
		case actions.Update() && (c.Type != modelZoneType || !p.config.zoneIgnores(old.modelSet)):
			p.removes[old.modelValue] = true
		case actions.CreateBeforeDestroy() && !leavesRecords:
			p.removes[old.modelValue], p.destroys[old.modelValue] = true, true
		}
	}
}

func (p modelPlan) creates(address string) bool {
	return slices.ContainsFunc(p.changes, func(c modelChange) bool {
		return c.Address == address && (c.Change.Actions.Create() || c.Change.Actions.Replace())
	})
}

// isDestroyedAfterAKill reports whether a warning lists the value for a record resource, whose state a kill left out of date.
func (p modelPlan) isDestroyedAfterAKill(v modelValue) bool {
	return p.diagnostics.list("This plan deletes", v) && slices.ContainsFunc(p.changes, func(c modelChange) bool {
		return c.Type == modelRecordType && c.Change.Actions.Delete() && c.Change.Before.records()[0].modelSet == v.modelSet
	})
}

func (p modelPlan) isOverwritten(v modelValue) bool {
	return p.creates(p.config.owner(v.modelSet)) &&
		(p.diagnostics.list("This plan deletes", v) || p.diagnostics.list("This plan may delete", v))
}

// touches reports whether the plan removes the entry, gives it another TTL, or updates its zone or set.
func (p modelPlan) touches(e modelEntry) bool {
	return p.removes[e.modelValue] || p.mayWrite(e.modelValue)
}

// mayWrite reports whether the plan puts the value in place, or updates its zone or set.
func (p modelPlan) mayWrite(v modelValue) bool {
	return p.puts[p.config.record(v)] || slices.ContainsFunc(p.changes, func(c modelChange) bool {
		return c.Change.Actions.Update() && c.Address == p.config.owner(v.modelSet)
	})
}

func (p modelPlan) isEmpty() bool {
	return !slices.ContainsFunc(p.changes, func(c modelChange) bool { return !c.Change.Actions.NoOp() })
}

// judgeWrites holds each write against the plan. Moments are the listings before the first write and after each.
func (p modelPlan) judgeWrites(moments []modelListing) error {
	ours := map[modelRecord]bool{} // what this apply has written or removed, and so may take back
	for i, now := range moments[1:] {
		came, went := now.without(moments[i]), moments[i].without(now)
		for _, e := range came {
			if !p.puts[e.modelRecord] && !ours[e.modelRecord] {
				return fmt.Errorf("write %d put %s in place, which the plan did not show", i+1, e.modelRecord)
			}
			if before := len(moments[i].copies(e.modelValue)); before > 0 && len(now.copies(e.modelValue)) > before {
				return fmt.Errorf("write %d made a copy of %s", i+1, e.modelValue)
			}
			ours[e.modelRecord] = true
		}
		for _, e := range went {
			if !p.removes[e.modelValue] && !came.has(e.modelValue) {
				return fmt.Errorf("write %d removed %s, which the plan did not show", i+1, e.modelValue)
			}
			if !ours[e.modelRecord] && p.overridesEdit(moments[0], e) {
				return fmt.Errorf("write %d overrode %s, which was edited by hand since the plan", i+1, e.modelRecord)
			}
			ours[e.modelRecord] = true
		}
	}
	return nil
}

// overridesEdit reports whether a write to the entry meets a TTL that was set by hand since the plan showed another.
// A resource that is new to a value adopts or overwrites it, whatever its TTL.
func (p modelPlan) overridesEdit(live modelListing, e modelEntry) bool {
	isAsPlanned := p.live.hasExactly(e.modelRecord) || p.shown[e.modelRecord] || p.puts[e.modelRecord]
	return len(live.copies(e.modelValue)) == 1 && p.showsTTL[e.modelValue] && !isAsPlanned && !p.adopts[e.modelValue]
}

// judgeAnswers looks for a moment at which a kept record was gone, or a name that stays had no record.
func (p modelPlan) judgeAnswers(moments []modelListing) error {
	for i, now := range moments {
		for _, e := range moments[0] {
			mayBeRewritten := p.mayWrite(e.modelValue) &&
				(p.diagnostics.list("for a moment", e.modelValue) || p.isReplacedByRequest(e.modelValue))
			if p.keeps[e.modelValue] && !now.has(e.modelValue) && !mayBeRewritten {
				return fmt.Errorf("write %d removed %s, which a resource keeps", i, e.modelValue)
			}
			if len(now.named(e.name)) == 0 && p.mustAnswer(e.name, moments[0]) {
				return fmt.Errorf("after write %d, %s had no record", i, e.name)
			}
		}
	}
	return nil
}

// isReplacedByRequest reports whether Terraform destroys the value, and then creates it again for the same address.
func (p modelPlan) isReplacedByRequest(v modelValue) bool {
	return slices.ContainsFunc(p.changes, func(c modelChange) bool {
		return c.Change.Actions.DestroyBeforeCreate() && p.destroys[v] && slices.Contains(p.config.instances()[c.Address], p.config.record(v))
	})
}

// mustAnswer reports whether a name is declared, and has a record that neither a destroy nor the CNAME rule takes first.
func (p modelPlan) mustAnswer(name string, live modelListing) bool {
	declared := slices.DeleteFunc(p.config.values(), func(v modelValue) bool {
		// One that was deleted by hand since the plan stays missing until the next apply.
		return v.name != name || (!live.has(v) && !p.puts[p.config.record(v)])
	})
	return len(declared) > 0 && slices.ContainsFunc(live.named(name), func(e modelEntry) bool {
		return !p.destroys[e.modelValue] && !slices.ContainsFunc(declared, e.excludes) && !p.isRemovedApart(e.modelValue)
	})
}

// isRemovedApart reports whether a zone deletes the value, and leaves what is declared at its name to other resources.
func (p modelPlan) isRemovedApart(v modelValue) bool {
	owner := p.config.owner(v.modelSet)
	return owner != "" && !slices.ContainsFunc(p.config.instances()[owner], func(r modelRecord) bool { return r.name == v.name })
}

// judgeResult holds what a successful apply left against the plan. It excuses the sets that were edited by hand since.
func (p modelPlan) judgeResult(before, after modelListing, edited map[modelSet]bool) error {
	for _, v := range p.config.values() {
		if want := p.config.record(v); !after.hasExactly(want) && !edited[v.modelSet] {
			return fmt.Errorf("the apply succeeded, and %s is not there", want)
		}
		if before.has(v) && !after.has(v) {
			return fmt.Errorf("the apply succeeded, and lost %s", v)
		}
	}
	return nil
}

// judgeSettled is for a plan with no change. Owed are the values that earlier plans showed as going.
func (p modelPlan) judgeSettled(owed map[modelValue]bool) error {
	for _, e := range p.live {
		if !p.config.declares(e.modelValue) && (owed[e.modelValue] || p.config.owner(e.modelSet) != "") {
			return fmt.Errorf("the plan is empty, and %s is still there", e.modelValue)
		}
	}
	for _, v := range p.config.values() {
		if want := p.config.record(v); !p.live.hasExactly(want) {
			return fmt.Errorf("the plan is empty, and %s is not there", want)
		}
	}
	return nil
}
