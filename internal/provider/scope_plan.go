package provider

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
)

// reviewScope holds a planned scope against the account and the other resources. State is nil for a create.
// OnReplace, which may be nil, judges the destroy of the old object should this turn out to be a -replace.
func (p *hoverProvider) reviewScope(ctx context.Context, state *scope, wanted scope, resp *resource.ModifyPlanResponse, onReplace func(tfrun.ScopePreview, *diag.Diagnostics)) {
	domain, diags := wanted.Domain, &resp.Diagnostics
	change := tfrun.ScopeChange{Kind: wanted.kind, Wanted: wanted.Declared}
	if state != nil {
		change.Prior = state.asPrior(ctx, resp.Private)
	}
	c, _ := p.registration(ctx, domain, diags)
	if c == nil {
		reviewUnread(change, wanted.unknowns, diags)
		return
	}
	// The old set of a -replace deletes its own values.
	if old := c.predecessorHolds(ctx, resp); state == nil && wanted.kind == tfrun.RecordSet && wanted.MayOverwrite == nil && len(old) > 0 {
		change.Wanted.MayOverwrite = func(r record.Record) bool { return old[r.Key()] }
	}
	live, err := c.Read(ctx, domain, change.Expectation())
	if reported(diags, readFailure, err) {
		return
	}
	c.warnIfDelegated(live.Domain, diags)
	warnOfMixedTTLs(domain, record.Redacted(record.MixedTTLs(wanted.Records)), diags)

	preview, err := c.PreviewScope(live, change, wanted.unknowns)
	// An edit is the apply's to report, on a fresh listing. A set's conflict may be deleted by a resource that is planned later.
	mayPass := errors.As(err, new(*reconcile.EditedError)) || (wanted.kind == tfrun.RecordSet && errors.As(err, new(*reconcile.ConflictError)))
	if !mayPass && reported(diags, readFailure, wanted.worded(err)) {
		return
	}
	preview.Intent.Set = wanted.set
	if state == nil {
		c.enterCreate(ctx, preview.Intent, resp)
	} else {
		preview.Intent.Sharing = sharingKey.get(ctx, resp.Private)
		c.enterReplaceable(ctx, preview.Intent, resp, func(_ *tfrun.Intent, diags *diag.Diagnostics) {
			if onReplace != nil {
				onReplace(preview, diags)
			}
		})
	}
	c.explainScope(live, change, preview, diags)
	c.lintScope(ctx, live, wanted, preview, diags)
}

// reviewUnread is for a plan that cannot read Hover, since the domain or the provider's settings are unknown.
func reviewUnread(change tfrun.ScopeChange, unknowns reconcile.Unknowns, diags *diag.Diagnostics) {
	switch {
	case diags.HasError():
	case change.Prior != nil:
		fromState := reconcile.Situation{Live: record.Entries(change.Prior.Records), Neighbours: reconcile.Alone{}}
		preview, err := change.Preview(fromState, unknowns)
		if !reported(diags, readFailure, err) {
			warnOfDeletions(change.Wanted.Domain, preview.Deleted, preview.MayDelete, diags)
		}
	case change.Kind == tfrun.Zone:
		warnOfUnreadDefaults(change.Wanted.Domain, diags)
	case change.Wanted.MayOverwrite != nil:
		diags.AddWarning("A new record set may delete values that this plan cannot list",
			"Its domain, name or type, or the provider's settings, are known only at apply, and allow_overwrite lets it delete every other value of its name and type.")
	}
}

// reviewScopeDestroy is for a scope whose destroy deletes its records.
func (p *hoverProvider) reviewScopeDestroy(ctx context.Context, state scope, fate tfrun.Fate, resp *resource.ModifyPlanResponse) {
	holds := p.catchUp(ctx, state.kind, *state.asPrior(ctx, resp.Private), resp)
	deleted := p.enterDestroy(ctx, &tfrun.Intent{Domain: state.Domain, Kind: state.kind, Fate: fate, Holds: holds}, resp)
	if !resp.Diagnostics.HasError() && !reported(&resp.Diagnostics, "Too many deletions", state.CheckDeletions(deleted)) {
		warnOfDeletions(state.Domain, deleted, nil, &resp.Diagnostics)
	}
}

// worded gives the errors whose advice depends on the kind of scope their wording, and any other as it is.
func (s scope) worded(err error) error {
	if conflict, ok := errors.AsType[*reconcile.ConflictError](err); ok && s.kind == tfrun.Zone {
		return wordedError{wordConflict(conflict, "This zone may not delete the record in the way: it is ignored, of a type that cannot be written, or not in the plan. "+
			"Delete it first, or choose another name.")}
	}
	undeclared, ok := errors.AsType[*reconcile.UndeclaredError](err)
	if !ok {
		return err
	}
	what, choices, address, id := "zone", "Declare it, cover it with ignore", zoneTypeName, s.importID
	if s.kind == tfrun.RecordSet {
		what, choices, address = "record set", "Add it to values, set allow_overwrite", recordSetTypeName
	}
	return wordedError{message{
		fmt.Sprintf("%s has %s that this %s does not declare", s.Domain, record.Count(len(undeclared.Records)), what),
		fmt.Sprintf("%s\n\nCreating the %s would delete what is listed here. %s, or import the %[2]s so that the plan shows its removal:\n\n"+
			"  import {\n    to = %[4]s.<name>\n    id = %[5]q\n  }", record.Table(s.Domain, undeclared.Records), what, choices, address, id),
	}}
}
