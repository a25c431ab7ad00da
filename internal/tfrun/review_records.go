package tfrun

import (
	"context"
	"errors"
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/drift"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// records reviews the create or the update of a record, a set or a zone, and gives its writes for checkWrites.
func (v *reviewer) records(ctx context.Context, prior *Resource, planned Resource) (plannedWrites, error) {
	switch {
	case v.run.Account == nil || planned.Domain == "":
		return v.withoutHover(prior, planned)
	case planned.Kind == Record && prior != nil:
		return v.updateRecord(ctx, *prior, planned), nil
	case planned.Kind != Zone && planned.Set == record.SetKey{}:
		return v.withoutHover(prior, planned)
	}
	live, err := v.run.Read(ctx, planned.Domain, v.run.confirmWhenFor(ctx, prior, planned))
	switch {
	case err != nil:
		return plannedWrites{}, err
	case planned.Kind == Record:
		return v.createRecord(ctx, live, planned), nil
	default:
		return v.scope(ctx, live, prior, planned)
	}
}

// confirmWhenFor chooses how to read for a plan. An empty listing needs confirming only if the resource declares or holds records.
func (r *Run) confirmWhenFor(ctx context.Context, prior *Resource, planned Resource) account.ConfirmWhen {
	isNew := prior == nil || len(prior.Records) == 0
	switch domains, _ := r.Domains(ctx); {
	case prior != nil && isNew && len(planned.Records) == 0:
		return account.Never
	case isNew && len(domains) == 1:
		return nil // straight to the domain's own listing, since that of all domains would save nothing
	default:
		return account.IfEmpty
	}
}

func (v *reviewer) createRecord(ctx context.Context, live account.Live, planned Resource) plannedWrites {
	want, isKnown := planned.Records[0], !planned.UnknownContent && !planned.UnknownTTL
	if !isKnown { // also for an unknown TTL, which must not be compared with that of another resource
		want.Content = drift.UnknownContent
	}
	plan, _ := reconcile.ForRecord(situation(live, v.run.domain(live.Name)), nil, want) // only a prior can be out of date
	v.foundByCreate = append(record.Distinct(record.Copies(live.Entries, planned.Records[0].Key())), plan.Removed...)
	own := v.intent(planned, created)
	own.declares = planned.knownRecord()
	own.add(writes, want)
	own.add(takesOver, plan.Removed...)
	v.addToLedger(own)
	v.list(ReplacesDefaults, record.Filter(plan.Removed, func(r record.Record) bool { return v.run.FirstMention(live.Name, r.String()) }))
	v.warnOfLiveRecords(live, []record.Record{want}, plan)
	if own.declares != nil {
		v.lintRecord(ctx, *own.declares, true)
	}
	if !isKnown {
		return writesByState(nil, planned)
	}
	v.lintRemoval(ctx, plan.Removed)
	return plannedWrites{records: plan.Written(), mayWrite: !plan.IsEmpty()}
}

func (v *reviewer) updateRecord(ctx context.Context, prior, planned Resource) plannedWrites {
	held, want, own := prior.Records[0], planned.Records[0], v.intent(prior, continues)
	sameContent := want.Key() == held.Key()
	switch {
	case planned.UnknownContent || (sameContent && planned.UnknownTTL):
		own.add(undecided, held)
	case want == held:
		own.uses = []recordUse{{record.Entry{Record: held, ID: prior.ID}, keeps, own}}
	case sameContent:
		own.add(keeps, want)
	case planned.UnknownTTL:
		own.add(drops, held)
	default:
		own.add(drops, held)
		own.add(writes, want)
	}
	own.declares = planned.knownRecord()
	v.addToLedger(own)
	if planned.UnknownContent {
		return plannedWrites{mayWrite: true}
	}
	v.lintRecord(ctx, want, false)
	if !sameContent && !planned.UnknownTTL {
		v.lintRemoval(ctx, prior.Records)
	}
	if want == held && !planned.UnknownTTL {
		return plannedWrites{}
	}
	return plannedWrites{records: planned.Records, mayWrite: true}
}

// preview is the change of a zone or a set, as far as a plan can foresee it.
type preview struct {
	reconcile.DeclaredPlan
	// undecided are the records that go or stay by a value that is still unknown. Of those, mayDelete could go with nothing in their place.
	undecided, mayDelete []record.Record
}

// previewScope gives a whole preview even with an error.
func previewScope(s reconcile.Situation, prior *reconcile.Prior, planned Resource) (p preview, err error) {
	assumed, unsure := reconcile.AssumeUnknownsKeep(s, prior, planned.Declared, planned.Unknowns)
	p.DeclaredPlan, err = reconcile.ForDeclared(s, prior, assumed)
	if prior != nil {
		held := record.Keys(prior.Records)
		p.undecided = record.Filter(unsure, func(r record.Record) bool { return held[r.Key()] })
		p.mayDelete = planned.Unknowns.MayDelete(p.undecided)
	} else if planned.MayOverwrite != nil {
		// The plan of a create shows no old value, so there an overwritten one counts too.
		p.undecided = record.Filter(unsure, planned.MayOverwrite)
		p.mayDelete = p.undecided
	}
	return p, err
}

// scope reviews a zone or a set.
func (v *reviewer) scope(ctx context.Context, live account.Live, prior *Resource, planned Resource) (plannedWrites, error) {
	if isNewSet := prior == nil && planned.Kind == RecordSet; isNewSet && planned.MayOverwrite != nil {
		v.Overwritable = v.run.domain(live.Name).atStart(live, planned.Set)
	} else if isNewSet && v.self.priorOfFirstCall != nil { // the old set of a -replace deletes its own values
		old := record.Keys(v.self.priorOfFirstCall.Records)
		planned.MayOverwrite = func(r record.Record) bool { return old[r.Key()] }
	}
	v.list(MixedTTLs, record.MixedTTLs(planned.Records))

	p, err := previewScope(situation(live, v.run.domain(live.Name)), prior.asPrior(v.Notes), planned)
	// An edit is the apply's to report, on a fresh listing. A set's conflict may be deleted by a resource that is planned later.
	mayPass := errors.As(err, new(*reconcile.EditedError)) || (planned.Kind == RecordSet && errors.As(err, new(*reconcile.ConflictError)))
	if err != nil && !mayPass {
		return plannedWrites{}, err
	}
	v.self.released = p.Released
	v.addToLedger(v.scopeIntent(prior, planned, p))

	deleted := p.Deleted
	if prior == nil {
		defaults := record.Keys(record.Records(record.Filter(live.Entries, live.IsSpareDefault)))
		v.list(ReplacesDefaults, record.Filter(p.Removed, func(r record.Record) bool { return defaults[r.Key()] }))
		deleted = record.Filter(p.Removed, func(r record.Record) bool { return !defaults[r.Key()] })
	}
	v.listDeletions(deleted, p.mayDelete)
	if switchesSyntax := prior != nil && prior.OneTTLPerSet != planned.OneTTLPerSet; switchesSyntax && !p.IsEmpty() {
		v.add(Finding{Kind: WritesDuringSyntaxSwitch, Changes: p.Changes()})
	}
	v.warnOfLiveRecords(live, planned.Records, p.Plan)
	v.list(NowIgnored, p.Released)
	v.list(NoLongerIgnored, p.Uncovered)
	v.lintScope(ctx, live, planned, p)
	return plannedWrites{records: p.Written(), mayWrite: !p.IsEmpty() || planned.Unknowns.Any()}, nil
}

func (v *reviewer) scopeIntent(prior *Resource, planned Resource, p preview) *intent {
	own, held := v.intent(planned, actionOf(prior)), map[record.Key]bool{}
	own.removes = func(r record.Record) bool { return planned.Owns(r) && !planned.Unknowns.MayAffect(r.SetKey()) }
	if prior != nil {
		held = record.Keys(prior.Records)
	}
	if prior == nil && planned.MayOverwrite == nil {
		own.add(takesOver, p.Removed...)
	} else {
		own.add(drops, p.Removed...)
	}
	own.add(keeps, record.Filter(planned.Records, func(r record.Record) bool { return held[r.Key()] })...)
	own.add(writes, record.Filter(planned.Records, func(r record.Record) bool { return !held[r.Key()] })...)
	own.add(undecided, p.undecided...)
	return own
}

// withoutHover is for a plan that cannot look at Hover, since the provider's settings, the domain, a name or a type is unknown.
func (v *reviewer) withoutHover(prior *Resource, planned Resource) (plannedWrites, error) {
	switch {
	case planned.Kind == Record:
	case prior != nil:
		fromState := reconcile.Situation{Live: record.Entries(prior.Records), Neighbours: reconcile.Alone{}}
		p, err := previewScope(fromState, prior.asPrior(v.Notes), planned)
		if err != nil {
			return plannedWrites{}, err
		}
		v.listDeletions(p.Deleted, p.mayDelete)
	case planned.Kind == Zone:
		v.add(Finding{Kind: ReplacesUnlistedDefaults})
	case planned.MayOverwrite != nil:
		v.add(Finding{Kind: MayDeleteUnlisted})
	}
	return writesByState(prior, planned), nil
}

// listDeletions lists every one, since one sensitive or unknown value can hide the plan's own lines.
func (v *reviewer) listDeletions(deleted, mayDelete []record.Record) {
	if len(deleted) > 0 {
		v.add(Finding{Kind: Deletes, Records: deleted, Others: mayDelete})
	} else {
		v.list(MayDelete, mayDelete)
	}
}

// warnOfLiveRecords tells of the live records that stay beside the wanted ones, or in their way.
func (v *reviewer) warnOfLiveRecords(live account.Live, wanted []record.Record, plan reconcile.Plan) {
	if plan.KeepsDefaultMX(live.Entries, wanted) && v.run.FirstMention(live.Name, defaultMXTopic) {
		v.add(Finding{Kind: DefaultMXStays})
	}
	var inTheWay []record.Record
	var want record.Record
	for _, conflict := range plan.Conflicts {
		mayBeAdopted := conflict.Wanted.Content == drift.UnknownContent && conflict.Blocker.Type == conflict.Wanted.Type
		isDropped := v.run.ledger.has(live.Name, conflict.Blocker.Key(), func(use recordUse) bool { return use.role == drops })
		if !mayBeAdopted && !isDropped && !slices.Contains(inTheWay, conflict.Blocker) {
			inTheWay, want = append(inTheWay, conflict.Blocker), conflict.Wanted
		}
	}
	// This cannot fail the plan: the resource that deletes the other record may be planned later.
	if len(inTheWay) > 0 {
		v.add(Finding{Kind: InTheWay, Records: inTheWay, Name: want.FQDN(live.Name) + " " + want.Type})
	}
}
