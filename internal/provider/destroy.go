package provider

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
)

// This is the destroy of any resource that holds records: its plan, and its Delete.

// enterDestroy enters the destroy of a resource that holds records, and gives those that it removes.
// It leaves those that a later object has adopted, and a replacement leaves one that another resource keeps.
func (p *hoverProvider) enterDestroy(ctx context.Context, intent *tfrun.Intent, resp *resource.ModifyPlanResponse) (removed []record.Record) {
	c := p.connection.Load()
	intent.Sharing = sharingKey.get(ctx, resp.Private)
	// With create_before_destroy, the apply plans the old half of a replacement again, as a plain destroy.
	isSecondHalf := c != nil && c.hasCreated.Load() && intent.Fate == tfrun.Destroyed
	switch {
	case intent.Sharing.Leaves && (isSecondHalf || intent.Fate == tfrun.Continues):
		leave(ctx, resp.Private, intent.Holds)
	case intent.Fate == tfrun.Continues:
		leave(ctx, resp.Private, nil)
	}
	if isSecondHalf {
		return nil // the plan has judged it, and claims protect what others want
	}
	removed = withoutLeft(ctx, resp.Private, intent.Holds)
	intent.Add(tfrun.Drops, removed...)
	if c != nil {
		if c.enter(intent, &resp.Diagnostics); !resp.Diagnostics.HasError() {
			c.lintRemoval(ctx, intent.Domain, removed, nil, &resp.Diagnostics)
		}
	}
	return removed
}

// enterForgetting enters a destroy that removes nothing, for a later holder that waits to learn of it.
func (p *hoverProvider) enterForgetting(intent *tfrun.Intent) {
	if c := p.connection.Load(); c != nil {
		c.Ledger.Add(intent)
	}
}

// catchUp gives a destroy's records as they are now, and tells Delete of the edits that this takes in.
// Terraform 1.11 plans the destroy of a resource that left the configuration before it refreshes it.
func (p *hoverProvider) catchUp(ctx context.Context, kind tfrun.Kind, prior reconcile.Prior, resp *resource.ModifyPlanResponse) []record.Record {
	var edits []reconcile.Edit
	if c := p.connection.Load(); c != nil && !c.hasCreated.Load() && len(resp.RequiresReplace) == 0 {
		live, _ := c.Read(ctx, prior.Domain, account.ExpectRecords) // a destroy must plan where the domain cannot be read
		_, err := reconcile.ForRemoval(reconcile.Situation{Live: live.Entries, Neighbours: reconcile.Alone{}}, prior)
		if edited, ok := errors.AsType[*reconcile.EditedError](err); ok {
			edits = edited.Edits
		}
	}
	// To a record resource, a record under another id is someone else's.
	edits = slices.DeleteFunc(edits, func(e reconcile.Edit) bool {
		return kind == tfrun.Record && e.Now.Key() != e.Was.Key() && e.Now.ID != prior.Seen.ID(e.Was.Key())
	})
	shownEditsKey.set(ctx, resp.Private, edits)
	if len(edits) > 0 {
		resp.Diagnostics.AddWarning(fmt.Sprintf("This plan deletes %s of %s that it shows with an older value", record.Count(len(edits)), prior.Domain),
			editRows(edits, "in the state:")+"The apply deletes what is there now.")
	}
	return prior.After(edits).Records
}

// deleteRecords deletes a resource's records as its plan showed them, but for those that it left to another.
func (c *connection) deleteRecords(ctx context.Context, kind tfrun.Kind, prior reconcile.Prior, private privateState, diags *diag.Diagnostics) {
	prior = prior.After(shownEditsKey.get(ctx, private))
	prior.Records = withoutLeft(ctx, private, prior.Records)
	late, err := c.Delete(ctx, kind, prior)
	warnOfLateCreates(prior.Domain, late, diags)
	c.reportedWrite(diags, "Could not delete records of "+prior.Domain, err)
}
