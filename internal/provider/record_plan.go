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
	case planned == nil || len(resp.RequiresReplace) > 0:
		// For a replacement, Terraform plans the new record in a second call.
		r.provider.enterDestroy(prior.dropping(), &resp.Diagnostics)
	default:
		r.reviewChange(ctx, *prior, planned, resp)
	}
	if planned != nil {
		resp.Diagnostics.Append(resp.Plan.Set(ctx, planned)...)
	}
}

func (m recordModel) dropping() account.Intent {
	return account.Intent{Domain: m.domain(), IsRecord: true, Stakes: []account.Stake{{Entry: m.held(), Role: account.Drops}}}
}

// follow takes the prior spelling of all that means the same, and gives what forces a replacement.
func (m *recordModel) follow(prior recordModel) (replacedBy path.Paths) {
	sameDomain := m.domain() == prior.domain()
	same := m.agreement(prior.domain(), prior.held().Record)
	m.Domain, m.spelledRecord = choose(sameDomain, prior.Domain, m.Domain), prior.over(m.spelledRecord, same)
	for name, stays := range map[string]bool{"domain": sameDomain, "name": same.name, "type": same.kind} {
		if !stays {
			replacedBy.Append(path.Root(name))
		}
	}
	if len(replacedBy) == 0 {
		m.FQDN, m.ID = prior.FQDN, choose(same.content && same.ttl, prior.ID, types.StringUnknown())
	}
	return replacedBy
}

func (r *recordResource) reviewChange(ctx context.Context, prior recordModel, planned *recordModel, resp *resource.ModifyPlanResponse) {
	domain, held := prior.domain(), prior.held()
	c, info := r.provider.registration(ctx, domain, &resp.Diagnostics)
	if c == nil {
		return
	}
	c.warnIfDelegated(info, &resp.Diagnostics)

	intent := prior.dropping()
	switch want := planned.meaning(domain); {
	case planned.Content.IsUnknown() || (planned.TTL.IsUnknown() && want.Key() == held.Key()):
		intent.Stakes[0].Role = account.Undecided
	case want.Key() == held.Key() && c.isOverwritten(ctx, domain, want):
		planned.ID, intent.Stakes = types.StringUnknown(), nil
	case want.Key() == held.Key():
		intent.Stakes[0].Record, intent.Stakes[0].Role = want, account.Keeps
	case planned.known():
		intent.Add(account.Writes, want)
		warnOfDoubtfulTXT(domain, []record.Record{want}, &resp.Diagnostics)
	}
	c.enterReplaceable(ctx, intent, resp, func(successor account.Intent, diags *diag.Diagnostics) {
		if !slices.ContainsFunc(successor.Stakes, func(s account.Stake) bool { return s.Key() == held.Key() }) {
			c.enter(prior.dropping(), diags)
		}
	})
}

// isOverwritten matters at apply, to two resources that share a record and were
// both unknown at plan: if one has changed it already, the other must write it again.
func (c *connection) isOverwritten(ctx context.Context, domain string, kept record.Record) bool {
	if !c.Ledger.IsDropped(domain, kept) {
		return false
	}
	stillThere, err := c.Defend(ctx, domain, kept)
	return err == nil && !stillThere
}

func (r *recordResource) reviewCreate(ctx context.Context, planned *recordModel, resp *resource.ModifyPlanResponse) {
	domain := planned.domain()
	want := planned.meaning(domain)
	if isSet(planned.Domain) && isSet(planned.Name) {
		planned.FQDN = types.StringValue(want.FQDN(domain))
	}
	c, info := r.provider.registration(ctx, domain, &resp.Diagnostics)
	if c == nil {
		return
	}
	c.warnIfDelegated(info, &resp.Diagnostics)
	if !isSet(planned.Name) || !isSet(planned.Type) {
		return
	}
	if !planned.known() {
		want.Content = account.UnknownContent
	}
	preview, err := c.PreviewRecord(ctx, domain, want)
	if reported(&resp.Diagnostics, readFailure, err) {
		return
	}
	intent := account.Intent{Domain: domain, IsRecord: true}
	intent.Add(account.Writes, want)
	intent.Add(account.TakesOver, preview.TakesOver...)
	c.enterCreate(ctx, intent, resp)
	c.explainCreate(domain, want, preview, &resp.Diagnostics)
}

func (c *connection) explainCreate(domain string, want record.Record, preview account.RecordPreview, diags *diag.Diagnostics) {
	warnOfDoubtfulTXT(domain, []record.Record{want}, diags)
	warnOfDefaults(domain, slices.DeleteFunc(preview.TakesOver, func(r record.Record) bool { return !c.Ledger.FirstMention(domain, r.String()) }), diags)
	if preview.DefaultMXStays {
		c.warnOfDefaultMX(domain, diags)
	}
	inTheWay := slices.DeleteFunc(preview.InTheWay, func(r record.Record) bool {
		mayBeAdopted := want.Content == account.UnknownContent && r.Type == want.Type
		return mayBeAdopted || c.Ledger.IsDropped(domain, r)
	})
	// This cannot be an error: the resource that deletes the other record may be planned later.
	if len(inTheWay) > 0 {
		diags.AddWarning(fmt.Sprintf("Another record is in the way of %s %s", want.FQDN(domain), want.Type), record.Table(domain, inTheWay)+
			"\n\nA CNAME must be the only record of its name. Unless this run deletes what is listed here, the create fails and writes nothing.")
	}
}
