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
	if !ok {
		return
	}
	if prior != nil && planned != nil {
		resp.RequiresReplace = planned.follow(*prior)
	}
	if planned != nil && prior == nil && isSet(planned.Domain) && isSet(planned.Name) {
		planned.FQDN = types.StringValue(planned.held().FQDN(planned.domain()))
	}
	if planned != nil {
		resp.Diagnostics.Append(resp.Plan.Set(ctx, planned)...)
	}
	// For a replacement, Terraform plans the new record in a second call.
	if prior != nil && (planned == nil || len(resp.RequiresReplace) > 0) {
		r.provider.enter(account.Intent{Domain: prior.domain(), Stakes: []account.Stake{{Entry: prior.held(), Role: account.Drops}}}, &resp.Diagnostics)
	} else if planned != nil {
		r.review(ctx, prior, *planned, &resp.Diagnostics)
	}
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

// review holds a planned record against the account and the other resources.
func (r *recordResource) review(ctx context.Context, prior *recordModel, planned recordModel, diags *diag.Diagnostics) {
	domain := planned.domain()
	c, info := r.provider.registration(ctx, domain, diags)
	if c == nil {
		return
	}
	c.warnIfDelegated(info, diags)

	var held record.Entry
	if prior != nil {
		held = prior.held()
	}
	intent := account.Intent{Domain: domain, IsRecord: true}
	switch want := planned.meaning(domain); {
	case !planned.known() && prior == nil:
	case !planned.known() && (planned.Content.IsUnknown() || want.Key() == held.Key()):
		intent.Stakes = []account.Stake{{Entry: held, Role: account.Undecided}}
	case !planned.known():
		intent.Stakes = []account.Stake{{Entry: held, Role: account.Drops}}
	case want.Key() == held.Key():
		intent.Stakes = []account.Stake{{Entry: record.Entry{Record: want, ID: held.ID}, Role: account.Keeps}}
	case prior != nil:
		intent.Stakes = []account.Stake{{Entry: held, Role: account.Drops}}
		intent.Add(account.Writes, want)
		warnOfLongTXT(domain, []record.Record{want}, diags)
	default:
		intent.Add(account.Writes, want)
		intent.Add(account.TakesOver, c.reviewCreate(ctx, domain, want, diags)...)
	}
	r.provider.enter(intent, diags)
}

func (c *connection) reviewCreate(ctx context.Context, domain string, want record.Record, diags *diag.Diagnostics) (takesOver []record.Record) {
	preview, err := c.PreviewRecord(ctx, domain, want)
	if reported(diags, readFailure, err) {
		return nil
	}
	warnOfLongTXT(domain, []record.Record{want}, diags)
	warnOfDefaults(domain, slices.DeleteFunc(slices.Clone(preview.TakesOver), func(r record.Record) bool {
		return !c.Ledger.FirstMention(domain, r.String())
	}), diags)
	if preview.DefaultMXStays {
		c.warnOfDefaultMX(domain, diags)
	}
	// This cannot be an error: the resource that deletes the other record may be planned later.
	if inTheWay := slices.DeleteFunc(preview.InTheWay, func(r record.Record) bool { return c.Ledger.IsDropped(domain, r) }); len(inTheWay) > 0 {
		diags.AddWarning(fmt.Sprintf("Another record is in the way of %s %s", want.FQDN(domain), want.Type), record.Table(domain, inTheWay)+
			"\n\nA CNAME must be the only record of its name. Unless this run deletes what is listed here, the create fails and writes nothing.")
	}
	return preview.TakesOver
}
