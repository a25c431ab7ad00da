package tfrun

import (
	"maps"
	"slices"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/drift"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// This file gives the drift package a resource's state, its writes and what Hover has. review_drift.go gives it the plan.

// DriftNote carries what a refresh found to the second pass of terraform destroy, which runs in a new process.
type DriftNote struct {
	// Run is the id of the run that refreshed. To any other run the changes are part of the state.
	Run     string         `json:"run"`
	Domain  string         `json:"domain"`
	Outside []drift.Change `json:"outside"`
	// SeenAt is the Notes.SeenAt that the refresh replaced. A plan that still has to read the journal starts there.
	SeenAt int64 `json:"seen_at,omitempty"`
}

// comparison is a resource's state, and what Hover has of it now.
type comparison struct {
	state Resource
	notes Notes
	// saved is the state's records. Hover's stand in for what the state cannot know:
	// records that a zone has just stopped ignoring, and the TTLs of a set that had several.
	saved []record.Record
	// live is what the resource holds at Hover now.
	live []record.Entry
	// listing is all of the domain's records.
	listing []record.Entry
	// planned is a record resource's new value, once its plan is known. A killed apply may have created it already.
	planned []record.Record
}

func compareRecords(state Resource, notes Notes, holding reconcile.Holding, listing []record.Entry) comparison {
	saved, wasIgnored := record.ByKey(state.Records), digestTest(notes.NoLongerIgnored)
	for _, live := range record.Records(holding.Entries) {
		if _, isHeld := saved[live.Key()]; wasIgnored(live) || (isHeld && state.NoTTL[live.SetKey()]) {
			saved[live.Key()] = live
		}
	}
	records := slices.SortedFunc(maps.Values(saved), record.Compare)
	return comparison{state: state, notes: notes, saved: records, live: holding.Entries, listing: listing}
}

func compareRegistrar(state Resource, notes Notes, now RegistrarValues) comparison {
	saved := maps.Clone(now)
	for subject := range now {
		if state.Registrar[subject] != nil {
			saved[subject] = state.Registrar[subject]
		}
	}
	return comparison{state: state, notes: notes, saved: saved.records(), live: record.Entries(now.records())}
}

func (c comparison) stateDiffers() bool { return !slices.Equal(c.saved, record.Distinct(c.live)) }

func (c comparison) savedAt() time.Time { return time.Unix(0, c.notes.SeenAt) }

// hasLaterApply goes by the names of the journals, and opens none.
func (r *Run) hasLaterApply(c comparison) bool { return r.history.lastApply().After(c.savedAt()) }

// outsideChanges needs the journal even where Hover matches the state: someone may have reversed the write of a killed apply.
func (r *Run) outsideChanges(c comparison) []drift.Change {
	var writes []drift.Write
	switch {
	case c.notes.SeenAt == 0:
		// If the provider dies during an apply, Terraform saves the old state without its notes. Assume that this was
		// the folder's newest apply. A state from before 0.4.0 comes here too, and has that apply's writes already.
		history := r.wholeHistory()
		writes = history.Writes(c.state.Domain, c.state.Set, history.NewestApply.Add(-time.Nanosecond))
	case c.stateDiffers() || len(c.notes.NoLongerIgnored) > 0:
		// A record that a zone has just stopped ignoring is not in its state. Only the journal shows if that apply went on to delete it.
		writes = r.wholeHistory().Writes(c.state.Domain, c.state.Set, c.savedAt())
	case r.hasLaterApply(c):
		writes = r.historySince(c.savedAt()).Writes(c.state.Domain, c.state.Set, c.savedAt())
	}
	if c.state.Kind == Record {
		return c.outsideOfRecord(writes)
	}
	owns := func(r record.Record) bool { return !c.state.leavesAlone(r) }
	return drift.Outside(drift.Expected(c.saved, writes, record.Records(c.live), owns), c.live, c.notes.Seen)
}

// noteRegistrarDestroy remembers the nameservers or the forward that a destroy leaves at Hover.
// In a replacement, the create that follows looks like a new resource, and must not report them as someone else's.
func (r *Run) noteRegistrarDestroy(state Resource) {
	left := state.Registrar
	if after, writes := (PlannedChange{Prior: &state}).result(); writes {
		left = after.Registrar
	}
	d := r.domain(state.Domain)
	d.mu.Lock()
	defer d.mu.Unlock()
	d.leftByDestroy = append(d.leftByDestroy, left.records()...)
}

// outsideOfNew is for the nameservers or the forward that a new resource finds.
// With no state, it expects only what this folder's applies have written, or what this apply's destroy has left.
func (r *Run) outsideOfNew(domain string, found []record.Record) []drift.Change {
	d := r.domain(domain)
	d.mu.Lock()
	wasLeft := slices.Contains(d.leftByDestroy, found[0])
	d.mu.Unlock()
	if wasLeft {
		return nil
	}
	writes := r.wholeHistory().Writes(domain, found[0].SetKey(), time.Time{})
	expected := drift.Expected(nil, writes, found, func(record.Record) bool { return true })
	return drift.Outside(expected, record.Entries(found), reconcile.Seen{})
}

// outsideOfRecord is for a record resource, which owns only part of its name and type.
func (c comparison) outsideOfRecord(writes []drift.Write) []drift.Change {
	set, _ := record.Collapse(record.Filter(c.listing, func(e record.Entry) bool { return e.SetKey() == c.state.Set && e.IsIdentified() }))
	held := record.Records(c.live)
	owns := drift.OwnedThroughEdits(slices.Concat(held, c.saved, c.planned), writes)
	expected := drift.Expected(c.saved, writes, slices.Concat(record.Records(set), held), owns)
	// The refresh gives one copy of one value. It misses what a killed apply wrote under a new id, and a copy that still serves the TTL.
	byKey, isHeld := record.ByKey(expected), record.Keys(held)
	live := record.Filter(set, func(e record.Entry) bool {
		was, isExpected := byKey[e.Key()]
		return isExpected && (!isHeld[e.Key()] || was == e.Record)
	})
	isListed := record.Keys(record.Records(live))
	live = append(live, record.Filter(c.live, func(e record.Entry) bool { return !isListed[e.Key()] })...)

	// A record that is deleted and typed again has a new id. So if the record is gone, new values of its kind stand for it.
	retyped := record.Filter(set, func(e record.Entry) bool {
		isOurs := slices.ContainsFunc(writes, func(w drift.Write) bool { return w.New != nil && w.New.Key() == e.Key() })
		return c.notes.Seen.IsNew(e.Key()) && e.Group() == c.saved[0].Group() && !isOurs
	})
	if len(live) == 0 && len(expected) > 0 {
		live = retyped
	}
	changes := drift.Outside(expected, live, c.state.asPrior(c.notes).Seen)
	for i := range changes {
		changes[i].Emptied = len(set) == 0
	}
	return changes
}

// noteDrift ends a refresh, and gives the notes to store.
func (r *Run) noteDrift(self *object, c comparison) Notes {
	notes, stateDiffers := c.notes, c.stateDiffers()
	notes.NoLongerIgnored, notes.Drift.Outside = nil, nil
	// The notes change only if they have to, so that a second apply with nothing to do leaves the state file as it is.
	if notes.SeenAt == 0 || stateDiffers || r.hasLaterApply(c) {
		notes.Drift = DriftNote{Run: r.RunID(), Domain: c.state.Domain, SeenAt: notes.SeenAt}
		notes.SeenAt = r.clock.Now().UnixNano()
	}
	if stateDiffers {
		notes.Drift.Outside = r.outsideChanges(c)
	}
	self.outsideChanges = func(planned []record.Record) []drift.Change {
		c.planned = planned
		return r.outsideChanges(c)
	}
	return notes
}

// noteImport is noteDrift for an import. Terraform has seen none of its values, so it expects only Hover's default records.
func (r *Run) noteImport(self *object, notes Notes, held []record.Entry, in account.Live) Notes {
	self.imported, notes.SeenAt = true, r.clock.Now().UnixNano()
	self.outsideChanges = func([]record.Record) []drift.Change {
		return drift.Outside(record.Records(record.Filter(held, in.IsSpareDefault)), held, reconcile.Seen{})
	}
	return notes
}

// RefreshRegistrar takes the state of nameservers, settings or a forward, and what Hover has now. It gives the notes to store.
func (r *Run) RefreshRegistrar(state Resource, now RegistrarValues, notes Notes) Notes {
	self := r.object(&notes)
	self.refreshed = true
	if isImport := len(state.Registrar.records()) == 0; isImport {
		return r.noteImport(self, notes, record.Entries(now.records()), account.Live{})
	}
	return r.noteDrift(self, compareRegistrar(state, notes, now))
}

// Applied gives the notes of settings or a forward after a successful apply.
func (r *Run) Applied(notes Notes) Notes {
	notes.SeenAt = r.clock.Now().UnixNano()
	return notes.withoutPlan()
}
