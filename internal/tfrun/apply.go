package tfrun

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// Outcome is what one resource's create or update did.
type Outcome struct {
	account.Result
	// Holds are the records that the resource has now. They are known where the result is Decided.
	Holds []record.Entry
	// PreviousHosts are the nameservers that the domain had.
	PreviousHosts []string
	// Adopted means that some of what was wanted was there before the run, and no other resource had claimed it.
	Adopted bool
	// SincePlan is what others changed in a zone or a set since its plan. It was left alone.
	SincePlan []reconcile.Change
	// Late are creates of other resources that had given up, and that this write made room for.
	Late []LateCreate
	// Notes are to be stored, even after an error.
	Notes Notes
}

// Apply creates or updates a record, a set, a zone or nameservers. What is there already is
// adopted, and what another resource claims is never changed. The outcome is valid even with an error.
func (r *Run) Apply(ctx context.Context, change PlannedChange) (o Outcome, err error) {
	r.applying.Store(true)
	switch d := r.domain(change.Planned.Domain); change.Planned.Kind {
	case Record:
		o, err = d.applyRecord(ctx, change)
	case Nameservers:
		o, err = d.applyNameservers(ctx, change)
	default:
		o, err = d.applyScope(ctx, change)
	}
	if err != nil {
		return o, err
	}
	o.Notes = o.Notes.withoutPlan()
	// Drift reads the journal from SeenAt on. The present time would skip what other resources have written since EndedAt.
	// An update that never looked at Hover has no EndedAt, and keeps the time that it had.
	if !o.EndedAt.IsZero() {
		o.Notes.SeenAt = o.EndedAt.UnixNano()
	}
	if change.Prior == nil {
		o.Notes.Ticket = rand.Text()
		if o.Adopted {
			o.Notes.AdoptedAt = time.Now().UnixNano() // the real clock, since an injected one may give two objects the same time
		}
	}
	return o, nil
}

// NeedsWrite is false for the update of a record or nameservers in which only another argument changes.
func (c PlannedChange) NeedsWrite() bool {
	return c.Prior == nil || c.Notes.ForApply.Rewrite || !slices.Equal(c.Prior.holds(), c.Planned.holds())
}

var errChangedMeanwhile = errors.New("someone else changed it at the same moment; plan again")

func (d *domainRun) applyRecord(ctx context.Context, change PlannedChange) (Outcome, error) {
	held, want := record.Entry{}, change.Planned.Records[0]
	if change.Prior != nil {
		held = record.Entry{Record: change.Prior.Records[0], ID: change.Prior.ID}
	}
	if !change.NeedsWrite() {
		return Outcome{Holds: []record.Entry{held}, Notes: change.Notes}, nil
	}
	changesValue, others := change.Prior != nil && held.Key() != want.Key(), neighbours{domainRun: d}
	if changesValue {
		d.run.object(&change.Notes).givesUp.Store(true)
		if d.run.keptAtApply(change.Notes, change.Notes.ForApply)(held.Record) {
			others.keptByAnother = held.Key()
		}
	}
	o, err := d.put(ctx, change, func(live account.Live) (reconcile.Plan, error) {
		return reconcile.ForRecord(situation(live, others), change.Prior.asPrior(change.Notes), want)
	})
	entry, found := record.Locate(record.Filter(o.Entries, func(e record.Entry) bool {
		return (e.IsIdentified() || e.ID == held.ID) && e.FilledFrom(want).Record == want
	}), record.Entry{Record: want, ID: held.ID})
	if err == nil && !found {
		err = &account.WriteError{Domain: d.name, Record: want, Err: errChangedMeanwhile}
	}
	o.Notes.Yielded = err != nil && changesValue && d.Claims(held.Key())
	if err != nil {
		return o, err
	}
	o.Holds = []record.Entry{entry.FilledFrom(want)}
	o.Notes.Seen = reconcile.SeeAround(o.Entries, o.Holds[0])
	if changesValue {
		o.Notes.AdoptedAt = 0 // what it adopted is no longer its record
	}
	return o, nil
}

// applyScope repeats the checks of the review, and then writes.
func (d *domainRun) applyScope(ctx context.Context, change PlannedChange) (Outcome, error) {
	var decided reconcile.DeclaredPlan
	o, err := d.put(ctx, change, func(live account.Live) (reconcile.Plan, error) {
		plan, err := reconcile.ForDeclared(situation(live, neighbours{domainRun: d}), change.Prior.asPrior(change.Notes), change.Planned.Declared)
		decided = plan
		return plan.Plan, err
	})
	o.SincePlan = decided.SincePlan
	if !o.Decided {
		return o, err
	}
	for _, r := range decided.Uncovered {
		// A record that appeared after the refresh is left out, so that the next plan reports it before deleting it.
		if !change.Notes.Ignored.IsNew(r.Key()) {
			o.Notes.NoLongerIgnored = append(o.Notes.NoLongerIgnored, reconcile.Digest(r.Key()))
		}
	}
	o.Notes.Ignored = change.Planned.seeIgnored(o.Entries)
	after := change.Planned.asPrior(change.Notes)
	if change.Prior != nil {
		after.Records = slices.Concat(after.Records, change.Prior.Records)
	}
	holding, wasShown := reconcile.RefreshScope(o.Entries, *after), record.Keys(after.Records)
	o.Holds, o.Notes.Seen = record.Filter(holding.Entries, func(e record.Entry) bool { return wasShown[e.Key()] }), holding.Seen
	if err != nil && change.Prior != nil {
		o.Holds = withOwnWritesOnly(change, o)
	}
	return o, err
}

// withOwnWritesOnly gives the records that a failed update saves: the earlier state with its own writes.
// So the next refresh still finds what others have changed meanwhile.
func withOwnWritesOnly(change PlannedChange, o Outcome) []record.Entry {
	saved := record.ByKey(record.Filter(change.Prior.Records, change.Planned.Owns))
	for _, live := range record.Records(o.Holds) {
		// The earlier state says nothing of what it ignored, or of the TTLs in a set that had several.
		if !change.Prior.Owns(live) || (change.Prior.NoTTL[live.SetKey()] && saved[live.Key()] != record.Record{}) {
			saved[live.Key()] = live
		}
	}
	for _, gone := range o.Removed {
		delete(saved, gone.Key())
	}
	maps.Copy(saved, record.ByKey(o.Written))
	return record.Entries(slices.SortedFunc(maps.Values(saved), record.Compare))
}

// put claims first: after a failure too, no other resource may delete what this one relies on.
func (d *domainRun) put(ctx context.Context, change PlannedChange, decide decider) (o Outcome, err error) {
	unclaimed := d.claim(change.Planned.Records...)
	o.Result, err = d.changeWhenThereIsRoom(ctx, write{*change.Planned, decide})
	if len(o.Removed) > 0 {
		o.Late = d.completeBlockedCreates(ctx)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	o.Adopted = slices.ContainsFunc(unclaimed, func(r record.Record) bool { return !d.created[r.Key()] && !d.removed[r.Key()] })
	o.Notes = change.Notes
	return o, err
}

func (d *domainRun) applyNameservers(ctx context.Context, change PlannedChange) (o Outcome, err error) {
	o.Notes = change.Notes
	if !change.NeedsWrite() {
		return o, nil
	}
	request := account.NameserverChange{Domain: d.name, To: change.Planned.Hosts}
	d.mu.Lock()
	if change.Prior != nil && !d.nameserversClaimed && !d.nameserversRestored { // or else this run may have changed them
		request.From = change.Prior.Hosts
	}
	d.nameserversClaimed = true
	d.mu.Unlock()
	o.PreviousHosts, err = d.run.SetNameservers(ctx, request)
	o.EndedAt = d.run.clock.Now()
	o.Adopted = slices.Equal(o.PreviousHosts, request.To)
	return o, err
}

// restoreNameservers puts the previous hosts back, unless a resource sets the delegation in this apply.
func (d *domainRun) restoreNameservers(ctx context.Context, state Resource) error {
	request := account.NameserverChange{Domain: d.name, From: state.Hosts, To: state.PreviousHosts}
	request.Skip = func() bool {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.nameserversRestored = true
		return d.nameserversClaimed
	}
	_, err := d.run.SetNameservers(ctx, request)
	return err
}
