package provider

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
)

func (r *recordResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var config recordModel
	if failed(&resp.Diagnostics, req.Config.Get(ctx, &config)) {
		return
	}
	if err := config.check(config.domain()); err != nil {
		resp.Diagnostics.AddError("Invalid record", fmt.Sprintf("  %s\n\n%s", config.spelledRecord, sentence(err)))
	}
}

func (r *recordResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	prior, planned, ok := change[recordModel](ctx, req, &resp.Diagnostics)
	if ok && prior != nil && planned != nil {
		resp.RequiresReplace = planned.follow(*prior)
	}
	switch {
	case !ok || (prior == nil && planned == nil):
		return
	case prior == nil:
		r.reviewCreate(ctx, planned, resp)
	case planned == nil:
		r.reviewDestroy(ctx, *prior, tfrun.Destroyed, resp)
	case len(resp.RequiresReplace) > 0:
		// Terraform plans the new record in a second call.
		r.reviewDestroy(ctx, *prior, tfrun.Continues, resp)
	default:
		r.reviewChange(ctx, *prior, planned, resp)
	}
	if planned != nil {
		resp.Diagnostics.Append(resp.Plan.Set(ctx, planned)...)
	}
}

// follow takes the prior spelling of all that means the same, and gives what forces a replacement.
func (m *recordModel) follow(prior recordModel) (replacedBy path.Paths) {
	same := m.agreement(prior.domain(), prior.entry().Record)
	replacedBy = replacements(m.domain() == prior.domain(), same)
	m.Domain, m.spelledRecord = choose(m.domain() == prior.domain(), prior.Domain, m.Domain), prior.over(m.spelledRecord, same)
	if len(replacedBy) == 0 {
		m.FQDN, m.ID = prior.FQDN, choose(same.content && same.ttl, prior.ID, types.StringUnknown())
	}
	return replacedBy
}

// replacements gives those of domain, name and type that differ.
func replacements(sameDomain bool, same agreement) (replacedBy path.Paths) {
	for name, stays := range map[string]bool{"domain": sameDomain, "name": same.name, "type": same.kind} {
		if !stays {
			replacedBy.Append(path.Root(name))
		}
	}
	return replacedBy
}

func (m recordModel) dropping(fate tfrun.Fate) *tfrun.Intent {
	intent := &tfrun.Intent{Domain: m.domain(), Kind: tfrun.Record, Fate: fate}
	intent.Add(tfrun.Drops, m.entry().Record)
	return intent
}

func (r *recordResource) reviewDestroy(ctx context.Context, prior recordModel, fate tfrun.Fate, resp *resource.ModifyPlanResponse) {
	intent, held := prior.dropping(fate), prior.entry().Record
	intent.Holds = new(held.Key())
	// A replacement is a change of value too, so it leaves a record that another holder keeps.
	leaves := fate == tfrun.Continues && sharingKey.get(ctx, resp.Private).Leaves
	if leaves {
		intent.Records = nil
	}
	r.provider.enterDestroy(ctx, intent, resp)
	if leaves {
		leave(ctx, resp.Private, []record.Record{held})
	}
}

func (r *recordResource) reviewChange(ctx context.Context, prior recordModel, planned *recordModel, resp *resource.ModifyPlanResponse) {
	domain, held := prior.domain(), prior.entry()
	c, info := r.provider.registration(ctx, domain, &resp.Diagnostics)
	if c == nil {
		return
	}
	c.warnIfDelegated(info, &resp.Diagnostics)

	want := planned.meaning(domain)
	intent := tfrun.RecordPlan{
		Domain: domain, Held: held, Sharing: sharingKey.get(ctx, resp.Private),
		Want: want, UnknownContent: planned.Content.IsUnknown(), UnknownTTL: planned.TTL.IsUnknown(),
	}.Intent()
	planned.ID = guardedID(ctx, planned.ID, resp)
	switch {
	case !planned.known():
	case want.Key() != held.Key():
		warnOfDoubtfulTXT(domain, []record.Record{want}, &resp.Diagnostics)
	case !intent.Sharing.Guards && c.isOverwritten(ctx, domain, want):
		planned.ID, intent.Records = types.StringUnknown(), nil
	}
	c.enterReplaceable(ctx, intent, resp, func(successor *tfrun.Intent, diags *diag.Diagnostics) {
		if !slices.ContainsFunc(successor.Records, func(own tfrun.RecordIntent) bool { return own.Key() == held.Key() }) {
			c.enter(prior.dropping(tfrun.ForcedOut), diags)
		}
	})
}

// isOverwritten matters at apply, to two resources that share a record and were
// both unknown at plan: if one has changed it already, the other must write it again.
func (c *connection) isOverwritten(ctx context.Context, domain string, kept record.Record) bool {
	if c.hasRefreshed.Load() || !c.Ledger.IsDropped(domain, kept.Key()) {
		return false
	}
	present, err := c.ClaimIfPresent(ctx, domain, kept)
	return err == nil && !present
}

func (r *recordResource) reviewCreate(ctx context.Context, planned *recordModel, resp *resource.ModifyPlanResponse) {
	domain, diags := planned.domain(), &resp.Diagnostics
	want := planned.meaning(domain)
	if isSet(planned.Domain) && isSet(planned.Name) {
		planned.FQDN = types.StringValue(want.FQDN(domain))
	}
	c, info := r.provider.registration(ctx, domain, diags)
	if c == nil {
		return
	}
	c.warnIfDelegated(info, diags)
	if !isSet(planned.Name) || !isSet(planned.Type) {
		return
	}
	if !planned.known() {
		want.Content = tfrun.UnknownContent
	}
	live, err := c.Read(ctx, domain, true)
	if reported(diags, readFailure, err) {
		return
	}
	preview := c.PreviewRecord(live, want)
	intent := &tfrun.Intent{Domain: domain, Kind: tfrun.Record}
	intent.Add(tfrun.Writes, want)
	intent.Add(tfrun.TakesOver, preview.Removed...)
	c.enterCreate(ctx, intent, resp)
	warnOfDefaults(domain, record.Filter(preview.Removed, func(r record.Record) bool { return c.Ledger.FirstMention(domain, r.String()) }), diags)
	c.explainWrites(live, []record.Record{want}, preview, diags)
}
