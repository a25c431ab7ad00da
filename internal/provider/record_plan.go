package provider

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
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
		r.reviewDestroy(ctx, *prior, tfrun.Continues, resp)
		r.reviewCreate(ctx, new(*planned), resp)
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

func (r *recordResource) reviewDestroy(ctx context.Context, prior recordModel, fate tfrun.Fate, resp *resource.ModifyPlanResponse) {
	holds := r.provider.catchUp(ctx, tfrun.Record, *prior.asPrior(ctx, resp.Private), resp)
	r.provider.enterDestroy(ctx, &tfrun.Intent{Domain: prior.domain(), Kind: tfrun.Record, Fate: fate, Holds: holds, HeldID: prior.entry().ID}, resp)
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
			forcedOut := &tfrun.Intent{Domain: domain, Kind: tfrun.Record, Fate: tfrun.ForcedOut}
			forcedOut.Add(tfrun.Drops, held.Record)
			c.enter(forcedOut, diags)
		}
	})
	if planned.known() {
		c.lintRecord(ctx, domain, want, false, &resp.Diagnostics)
	}
	if planned.known() && want.Key() != held.Key() {
		c.lintRemoval(ctx, domain, []record.Record{held.Record}, nil, &resp.Diagnostics)
	}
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
	live, err := c.Read(ctx, domain, account.ExpectAnything)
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
	if planned.known() {
		c.lintRecord(ctx, domain, want, true, diags)
		c.lintRemoval(ctx, domain, preview.Removed, nil, diags)
	}
}
