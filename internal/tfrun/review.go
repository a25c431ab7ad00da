package tfrun

import (
	"context"
	"errors"
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// Review is what to tell the user of a planned change, how to show it, and what its apply must remember.
type Review struct {
	Findings []Finding
	Notes    Notes
	// ForceUpdate means that the plan must show an update, even if nothing changes.
	ForceUpdate bool
	// OnlyRespelled means that the plan may keep the state's spelling of the records or hosts, since they mean the same.
	OnlyRespelled bool
	// IgnoredTTLs are the sets that have no TTL in the configuration and must not get the default.
	IgnoredTTLs map[record.SetKey]bool
	// Overwritable are the values that a new record set with allow_overwrite finds, or nil where they cannot be read yet.
	Overwritable []string
}

// reviewer is one call of Review.
type reviewer struct {
	Review
	findings
	run  *Run
	self *object
	// mayWrite is set once the review finds that the apply writes records, or cannot rule that out.
	mayWrite bool
	// beforeDestroy is what a destroy without a refresh has found for itself, and heldAtDestroy is what it would remove.
	beforeDestroy *comparison
	heldAtDestroy []record.Record
	// foundByCreate is what a create would replace or adopt: records, a forward, or nameservers that are not Hover's own.
	foundByCreate []record.Record
}

// Review judges one resource's planned change against the live records and the resources planned before it.
// The plan fails on an error, and on a finding whose kind fails. The findings are valid even with an error.
func (r *Run) Review(ctx context.Context, change PlannedChange) (_ Review, err error) {
	v := &reviewer{Review: Review{Notes: change.Notes}, run: r}
	v.self = r.object(&v.Notes)
	defer v.self.endWaits()
	r.hasPlanned.Store(true)

	if change.Prior != nil {
		v.self.stateNote = new(v.Notes.ForApply)
	}
	if change.Prior != nil && !v.self.refreshed {
		r.takeKeptNote(v.Notes) // if this is a plan, its apply must not find an earlier plan's note
	}
	isUpdate := change.Prior != nil && change.Planned != nil && !change.Replaces
	if !isUpdate && !v.self.refreshed {
		// The note may be from an earlier plan. Only an update has to trust it: at apply it has nothing else.
		v.Notes.ForApply = ApplyNote{}
	}
	switch {
	case isUpdate:
		err = v.createOrUpdate(ctx, change.Prior, *change.Planned)
	case change.Prior == nil:
		err = v.createOrUpdate(ctx, nil, *change.Planned)
	case change.Planned == nil:
		err = v.destroy(ctx, *change.Prior, destroyed)
	default:
		// Terraform plans the create in a second call, and drops that call's warnings. So it is reviewed here too.
		err = v.destroy(ctx, *change.Prior, continues)
		if err == nil {
			err = v.createOrUpdate(ctx, nil, *change.Planned)
		}
	}
	v.checkDrift(change)
	v.Findings = v.withoutSecrets(ctx, change.Prior, v.all)
	return v.Review, err
}

// createOrUpdate reviews a resource that will be there after the apply. Prior is nil for a create.
func (v *reviewer) createOrUpdate(ctx context.Context, prior *Resource, planned Resource) (err error) {
	v.domain = planned.Domain
	if prior != nil {
		planned.NoTTL = v.run.ignoredTTLs(*prior, planned)
		v.self.priorOfFirstCall, v.IgnoredTTLs = prior, planned.NoTTL
		v.ForceUpdate, v.OnlyRespelled = v.Notes.ForApply.Rewrite, v.isOnlyRespelled(*prior, planned)
	} else if old := v.self.priorOfFirstCall; old != nil {
		if err := v.destroyForReplace(*old, planned); err != nil {
			return err
		}
	}
	var info hover.Domain
	canLook := v.run.Account != nil && planned.Domain != ""
	if canLook {
		info, err = v.run.Domain(ctx, planned.Domain)
		if err != nil {
			return err
		}
	}
	switch {
	case planned.Kind == Record || planned.Kind == RecordSet || planned.Kind == Zone:
		writes, err := v.records(ctx, prior, planned)
		v.mayWrite = writes.mayWrite
		v.checkWrites(info, writes)
		return err
	case !canLook: // the other kinds can be judged only against what Hover has
	case planned.Kind == Nameservers:
		v.nameservers(info, prior, planned)
	case planned.Kind == Settings:
		v.settings(info, prior, planned)
	case planned.Kind == Forward:
		return v.forward(ctx, info, prior, planned)
	}
	return nil
}

// isOnlyRespelled is true only after a refresh. At apply, Terraform plans again and requires the same result. If the first
// plan had unknown values, it used the configuration's spelling, so the second must too. An import is the exception:
// importing a zone whose values are sensitive plans an update in the state's spelling, and the apply must repeat that.
func (v *reviewer) isOnlyRespelled(prior, planned Resource) bool {
	sorted := func(r Resource) []record.Record { return slices.SortedFunc(slices.Values(r.holds()), record.Compare) }
	return (v.self.refreshed || v.Notes.ForApply.Imported) && !v.ForceUpdate && !planned.Unknowns.Any() &&
		// A set whose values differ in TTL is a change, unless its TTL is ignored.
		len(prior.NoTTL) == len(planned.NoTTL) && slices.Equal(sorted(prior), sorted(planned))
}

// destroyForReplace reviews the old object of a -replace. Terraform first plans the resource as if it stayed, and then its create.
func (v *reviewer) destroyForReplace(old, planned Resource) error {
	switch {
	case old.Kind == Record && (planned.UnknownContent || !record.Keys(planned.Records)[old.Records[0].Key()]):
		own := v.intent(old, forcedReplacement)
		own.add(drops, old.Records...)
		v.addToLedger(own)
	case old.Kind == Zone && !old.OnlyForgotten: // it empties itself by its old rules
		v.list(ReplacementDeletesIgnored, v.self.released)
		if !v.failed {
			return old.CheckDeletions(old.Records)
		}
	}
	return nil
}

// destroy reviews the end of an object, whose resource continues if an argument forces a replacement.
// It must work where the domain cannot be read.
func (v *reviewer) destroy(ctx context.Context, prior Resource, action action) error {
	v.domain = prior.Domain
	switch {
	case prior.OnlyForgotten:
		kind := map[Kind]FindingKind{Zone: ZoneStays, Nameservers: NameserversStay, Forward: ForwardStays}[prior.Kind]
		if kind != 0 {
			v.add(Finding{Kind: kind, Records: prior.Records, Hosts: prior.Hosts, PreviousHosts: prior.PreviousHosts})
		}
		return nil
	case prior.Kind == Nameservers && slices.Equal(prior.Hosts, prior.PreviousHosts):
		return nil
	case action == destroyed && v.run.applying.Load():
		// The apply plans the old object of a create_before_destroy again. The plan has judged it already.
		return nil
	}
	if action == destroyed && prior.Kind == Nameservers {
		v.refreshHostsForDestroy(ctx, prior)
	} else if action == destroyed {
		prior.Records = v.refreshForDestroy(ctx, prior)
	}
	own := v.intent(prior, action)
	own.add(drops, prior.holds()...)
	v.addToLedger(own)
	if v.failed {
		return nil
	}
	// Without a refresh, a plan cannot be told from an apply. A plan ignores the state's note and an
	// apply follows it, so the records that it lists are reported as ones that may be deleted.
	deleted := v.self.stateNote.toRemove(prior.Records)
	mayDelete := record.Filter(v.Notes.ForApply.toRemove(prior.Records), v.self.stateNote.keptByAnother())
	v.lintRemoval(ctx, deleted)
	if prior.Kind == Record {
		if action == continues { // with create_before_destroy, the apply will follow the state's note
			v.list(MayDelete, mayDelete)
		}
		return nil
	}
	// Records that are left count too, since which are left depends on the order of calls.
	if err := prior.CheckDeletions(prior.Records); err != nil {
		return err
	}
	v.listDeletions(deleted, mayDelete)
	return nil
}

// refreshForDestroy gives a destroy's records as they are now, and notes the edits for the apply.
// Terraform 1.11 plans the destroy of a resource that left the configuration before it refreshes it.
func (v *reviewer) refreshForDestroy(ctx context.Context, state Resource) []record.Record {
	if v.run.Account == nil {
		return state.Records
	}
	prior := *state.asPrior(v.Notes)
	live, err := v.run.Read(ctx, state.Domain, account.IfEmpty)
	if err != nil {
		return state.Records
	}
	_, err = reconcile.ForRemoval(situation(live, reconcile.Alone{}), prior)
	if edited, ok := errors.AsType[*reconcile.EditedError](err); ok {
		// To a record resource, a record under another id is someone else's.
		v.Notes.ForApply.Edits = slices.DeleteFunc(edited.Edits, func(e reconcile.Edit) bool {
			return state.Kind == Record && e.Now.Key() != e.Was.Key() && e.Now.ID != state.ID
		})
	}
	now := prior.After(v.Notes.ForApply.Edits).Records
	if v.self.refreshed {
		return now
	}
	v.beforeDestroy, v.heldAtDestroy = new(compareRecords(state, v.Notes, holdingOf(state, v.Notes, live.Entries), live.Entries)), now
	if state.Kind == Record && len(v.Notes.ForApply.Edits) > 0 && len(v.run.outsideChanges(*v.beforeDestroy)) == 0 {
		v.list(Deletes, now) // an apply that was killed made the edit, and Terraform's plan shows the older value
	}
	return now
}

// refreshHostsForDestroy is refreshForDestroy for nameservers.
func (v *reviewer) refreshHostsForDestroy(ctx context.Context, state Resource) {
	if v.run.Account == nil {
		return
	}
	info, _ := v.run.Domain(ctx, state.Domain)
	if len(info.Nameservers) == 0 {
		return
	}
	if !slices.Equal(info.Nameservers, state.Hosts) {
		v.Notes.ForApply.EditedHosts = info.Nameservers
	}
	if now := (RegistrarValues{journal.Nameservers: journal.NameserversValue(info.Nameservers)}); !v.self.refreshed {
		v.beforeDestroy, v.heldAtDestroy = new(compareRegistrar(state, v.Notes, now)), now.records()
	}
}

func (v *reviewer) intent(of Resource, action action) *intent {
	own := &intent{facts: v.self.facts, object: v.self, domain: of.Domain, kind: of.Kind, action: action, set: of.Set}
	own.rewrites, own.keptByAnother = v.Notes.ForApply.Rewrite, v.Notes.ForApply.keptByAnother()
	own.atApply = v.run.applying.Load()
	if len(own.ids) == 0 && of.ID != "" {
		own.ids = []string{of.ID}
	}
	return own
}

// addToLedger checks the resource's plan against those of the resources before it.
func (v *reviewer) addToLedger(own *intent) {
	v.add(v.run.ledger.add(own)...)
	if sharesARecord := own.rewrites || len(v.Notes.ForApply.KeptByAnother) > 0; sharesARecord && own.refreshed {
		v.run.noteKeepers(own)
	}
	var left []record.Record
	for _, use := range own.uses {
		if use.role == drops && use.isKeptByAnother() {
			left = append(left, use.Record)
		}
	}
	v.list(KeptByAnother, left)
}

// actionOf tells whether a resource that will be there after the apply is created or continues.
func actionOf(prior *Resource) action {
	if prior == nil {
		return created
	}
	return continues
}
