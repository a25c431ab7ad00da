package tfrun

import (
	"context"
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// Outcome is what one resource's write did.
type Outcome struct {
	account.Result
	// Adopted are the wanted records that were there before the run, and that no other resource had claimed.
	Adopted []record.Record
	// Drift is what others changed in a zone or a set since its plan. It was left alone.
	Drift []reconcile.Change
	// Late are creates of other resources that had given up, and that this write made room for.
	Late []LateCreate
}

// RecordChange is the write of a record resource.
type RecordChange struct {
	Domain string
	// Prior is nil for a create.
	Prior *reconcile.Prior
	Want  record.Record
	// LeavePrior keeps the prior record at Hover, for another resource that holds it too.
	LeavePrior bool
}

// PreviewRecord plans the create of a record, and writes nothing.
func (r *Run) PreviewRecord(live account.Live, want record.Record) reconcile.Plan {
	plan, _ := reconcile.ForRecord(situation(live, r.domain(live.Name)), nil, want) // only a prior can be stale
	return plan
}

// PutRecord makes a resource's record what is wanted, and gives its entry. A record that
// is there already is adopted, and one that another resource claims is never changed.
func (r *Run) PutRecord(ctx context.Context, change RecordChange) (record.Entry, Outcome, error) {
	d, wanted := r.domain(change.Domain), []record.Record{change.Want}
	neighbours, priorID := applying{domainRun: d}, ""
	if change.Prior != nil {
		priorID = change.Prior.Seen.ID(change.Prior.Records[0].Key())
		if change.LeavePrior {
			neighbours.spared = record.Keys(change.Prior.Records)
		}
	}
	outcome, err := d.put(ctx, write{
		wanted: wanted, waitsForRoom: true, request: account.Request{MaxAge: listingAge, Expect: expectation(change.Prior)},
		decide: func(live account.Live) (reconcile.Plan, error) {
			return reconcile.ForRecord(situation(live, neighbours), change.Prior, change.Want)
		},
	})
	exact := record.Filter(outcome.Entries, func(e record.Entry) bool {
		return (e.IsIdentified() || e.ID == priorID) && e.FilledFrom(change.Want).Record == change.Want
	})
	entry, _ := record.Locate(exact, record.Entry{Record: change.Want, ID: priorID})
	return entry.FilledFrom(change.Want), outcome, err
}

// ScopeChange is the write of a zone or a record set.
type ScopeChange struct {
	Kind Kind
	// Prior is nil for a create.
	Prior  *reconcile.Prior
	Wanted reconcile.Declared
}

// Expectation is for the plan of the change. A scope that is to stay empty costs no request to confirm that.
func (c ScopeChange) Expectation() account.Expectation {
	if c.Prior != nil && len(c.Prior.Records) == 0 && len(c.Wanted.Records) == 0 {
		return account.ExpectNone
	}
	return expectation(c.Prior)
}

func expectation(prior *reconcile.Prior) account.Expectation {
	if prior == nil || len(prior.Records) == 0 {
		return account.ExpectAnything
	}
	return account.ExpectRecords
}

// ScopePreview is a change as a plan can foresee it.
type ScopePreview struct {
	reconcile.DeclaredPlan
	// MayDelete are records that go or stay by a value that is still unknown.
	MayDelete []record.Record
	Intent    *Intent
}

// PreviewScope plans a change, and writes nothing. The preview is whole even beside an error.
func (r *Run) PreviewScope(live account.Live, change ScopeChange, unknowns reconcile.Unknowns) (ScopePreview, error) {
	return change.Preview(situation(live, r.domain(live.Name)), unknowns)
}

// Preview is PreviewScope for any situation.
func (c ScopeChange) Preview(s reconcile.Situation, unknowns reconcile.Unknowns) (ScopePreview, error) {
	assumed, undecided := reconcile.AssumeUnknownsKeep(s, c.Prior, c.Wanted, unknowns)
	plan, err := reconcile.ForDeclared(s, c.Prior, assumed)
	preview := ScopePreview{DeclaredPlan: plan, Intent: c.intent(unknowns, undecided, plan.Removed)}
	for _, own := range preview.Intent.Records {
		if own.Role == Undecided {
			preview.MayDelete = append(preview.MayDelete, own.Record)
		}
	}
	// The plan of a create shows no old value, so there an overwritten one counts too.
	if c.Prior != nil {
		preview.MayDelete = unknowns.MayDelete(preview.MayDelete)
	}
	return preview, err
}

// ApplyScope repeats the checks of the preview, and then writes. A zone reads its domain
// first. Record sets share a listing and wait for room, as record resources do.
func (r *Run) ApplyScope(ctx context.Context, change ScopeChange) (Outcome, error) {
	d := r.domain(change.Wanted.Domain)
	var drift []reconcile.Change
	outcome, err := d.put(ctx, write{
		wanted: change.Wanted.Records, waitsForRoom: change.Kind == RecordSet,
		request: account.Request{MaxAge: change.Kind.listingAge(), Expect: expectation(change.Prior)},
		decide: func(live account.Live) (reconcile.Plan, error) {
			plan, err := reconcile.ForDeclared(situation(live, applying{domainRun: d}), change.Prior, change.Wanted)
			drift = plan.Drift
			return plan.Plan, err
		},
	})
	outcome.Drift = drift
	return outcome, err
}

// write is one resource's change, which may have to be decided more than once.
type write struct {
	wanted       []record.Record
	waitsForRoom bool
	request      account.Request
	decide       func(account.Live) (reconcile.Plan, error)
}

// put claims first: after a failure too, no other resource may delete what this one relies on.
func (d *domainRun) put(ctx context.Context, w write) (outcome Outcome, err error) {
	unclaimed := d.claim(w.wanted...)
	if outcome.Result, err = d.changeWhenThereIsRoom(ctx, w); len(outcome.Removed) > 0 {
		outcome.Late = d.completeBlockedCreates(ctx)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	outcome.Adopted = slices.DeleteFunc(unclaimed, func(r record.Record) bool { return d.created[r.Key()] || d.removed[r.Key()] })
	return outcome, err
}

// ClaimIfPresent keeps the rest of this apply from removing a record, and reports whether that came in time.
func (r *Run) ClaimIfPresent(ctx context.Context, domain string, kept record.Record) (present bool, err error) {
	d := r.domain(domain)
	_, err = d.change(ctx, account.Request{MaxAge: listingAge}, func(live account.Live) (reconcile.Plan, error) {
		if present = slices.ContainsFunc(live.Entries, func(e record.Entry) bool { return e.MayBe(kept) }); present {
			d.claim(kept)
		}
		return reconcile.Plan{}, nil
	})
	return present, err
}
