package provider

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/dnsclient"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
)

// This is how the resources pass their Read, Create, Update and Delete on to tfrun.

// refresh gives the records that a state holds now. It reports false where there is nothing more to do.
func (c *connection) refresh(ctx context.Context, state declaration, imported bool, resp *resource.ReadResponse) ([]record.Entry, bool) {
	now, err := c.Refresh(ctx, state.Resource, loadNotes(ctx, resp.Private), imported)
	if c.unreadable(ctx, state.Domain, err, resp) {
		return nil, false
	}
	// Terraform hands the notes of a resource that is gone to the plan that creates it again.
	storeNotes(ctx, resp.Private, now.Notes)
	if len(now.Entries) == 0 && (state.Kind == tfrun.Record || state.Kind == tfrun.RecordSet) {
		resp.State.RemoveResource(ctx)
		return nil, false
	}
	reportFindings(now.Findings, c.onDrift, &resp.Diagnostics)
	return now.Entries, true
}

// refreshRegistrar notes how nameservers, settings or a forward differ from the state.
func (c *connection) refreshRegistrar(ctx context.Context, state declaration, now tfrun.RegistrarValues, resp *resource.ReadResponse) {
	storeNotes(ctx, resp.Private, c.RefreshRegistrar(state.Resource, now, loadNotes(ctx, resp.Private)))
}

// noteApplied is for settings and a forward, which are written without tfrun.
func (c *connection) noteApplied(ctx context.Context, private privateState) {
	storeNotes(ctx, private, c.Applied(loadNotes(ctx, private)))
}

// writeRecords creates a resource, or with a state updates it, and then waits for DNS if that is asked for.
func (c *connection) writeRecords(
	ctx context.Context, state *declaration, wanted declaration, private privateState, diags *diag.Diagnostics,
) (outcome tfrun.Outcome, ok bool) {
	change := tfrun.PlannedChange{Planned: &wanted.Resource, Notes: loadNotes(ctx, private)}
	if state != nil {
		change.Prior = &state.Resource
	}
	outcome, err := c.Apply(ctx, change)
	warnOfLateCreates(wanted.Domain, outcome.Late, diags)
	summary := "Could not change the records of " + wanted.Domain
	if wanted.Kind == tfrun.Record {
		summary = "Could not write " + wanted.Records[0].FQDN(wanted.Domain) + " " + wanted.Set.Type
	}
	ok = !c.reportedWrite(diags, summary, wanted.worded(err))
	if ok || state != nil {
		storeNotes(ctx, private, outcome.Notes)
	}
	if ok {
		warnOfRecordsChangedSincePlan(wanted.Domain, outcome.SincePlan, diags)
		c.waitForDNS(ctx, wanted.wait, awaited(state, wanted, outcome), diags)
	}
	return outcome, ok
}

// awaited is the change to the answers of the sets that were written or lost a record.
// A create, a new wait_for_dns and a record resource wait for all that they declare.
func awaited(state *declaration, wanted declaration, outcome tfrun.Outcome) dnsclient.Change {
	touched := map[record.SetKey]bool{}
	for _, r := range slices.Concat(outcome.Written, outcome.Removed) {
		touched[r.SetKey()] = true
	}
	everySet, declared := state == nil || wanted.Kind == tfrun.Record || !wanted.wait.Equal(state.wait), record.Keys(wanted.Records)
	written := record.Filter(record.Records(outcome.Holds), func(r record.Record) bool {
		return declared[r.Key()] && (everySet || touched[r.SetKey()])
	})
	return dnsclient.Change{Domain: wanted.Domain, Written: written, Removed: outcome.Removed}
}

// destroy is the Delete of a resource. Action names the work in an error, as in "Could not delete records of example.com".
func destroy[M any](
	ctx context.Context, p *hoverProvider, declare func(M) declaration, action string,
	req resource.DeleteRequest, resp *resource.DeleteResponse,
) {
	var model M
	c := p.connect(&resp.Diagnostics)
	if failed(&resp.Diagnostics, req.State.Get(ctx, &model)) {
		return
	}
	state := declare(model)
	late, err := c.Destroy(ctx, state.Resource, loadNotes(ctx, req.Private))
	warnOfLateCreates(state.Domain, late, &resp.Diagnostics)
	c.reportedWrite(&resp.Diagnostics, "Could not "+action+" of "+state.Domain, err)
}
