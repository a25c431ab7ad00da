package provider

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
)

func (r *recordSetResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var config recordSetModel
	if failed(&resp.Diagnostics, req.Config.Get(ctx, &config)) {
		return
	}
	mistakes := recordMistakes(config.domain(), config.valueSet().spelled(), nil)
	if isSet(config.Values) && len(config.Values.Elements()) == 0 {
		mistakes = []string{"A record set needs at least one value. To have none, remove the resource, as with count = 0."}
	}
	reportMistakes(path.Root("values"), mistakes, &resp.Diagnostics)
}

func (r *recordSetResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	prior, planned, ok := change[recordSetModel](ctx, req, &resp.Diagnostics)
	if ok && prior != nil && planned != nil {
		resp.RequiresReplace = planned.follow(*prior)
	}
	switch {
	case !ok || (prior == nil && planned == nil):
		return
	case prior == nil:
		r.reviewCreate(ctx, planned, resp)
	case planned == nil:
		r.provider.reviewScopeDestroy(ctx, prior.scope(), tfrun.Destroyed, resp)
	case len(resp.RequiresReplace) > 0:
		r.provider.reviewScopeDestroy(ctx, prior.scope(), tfrun.Continues, resp)
		r.reviewCreate(ctx, new(*planned), resp)
	default:
		r.reviewChange(ctx, *prior, planned, resp)
	}
	if planned != nil {
		resp.Diagnostics.Append(resp.Plan.Set(ctx, planned)...)
	}
}

// follow takes the prior spelling of the domain, name and type, and gives those that force a replacement.
func (m *recordSetModel) follow(prior recordSetModel) (replacedBy path.Paths) {
	set, sameDomain := prior.valueSet().setKey(prior.domain()), m.domain() == prior.domain()
	same := spelledRecord{Name: m.Name, Type: m.Type}.agreement(prior.domain(), record.Record{Name: set.Name, Type: set.Type})
	m.Domain, m.Name, m.Type = choose(sameDomain, prior.Domain, m.Domain), choose(same.name, prior.Name, m.Name), choose(same.kind, prior.Type, m.Type)
	return replacements(sameDomain, same)
}

func (r *recordSetResource) reviewChange(ctx context.Context, prior recordSetModel, planned *recordSetModel, resp *resource.ModifyPlanResponse) {
	planned.ID, planned.FQDN, planned.PreviousValues = guardedID(ctx, prior.ID, resp), prior.FQDN, prior.PreviousValues
	planned.Values = followValues(prior.domain(), planned.valueSet(), prior.valueSet())
	state, wanted := prior.scope(), planned.scope()
	sameSettings := planned.ID.Equal(prior.ID) && planned.AllowOverwrite.Equal(prior.AllowOverwrite) && planned.WaitForDNS.Equal(prior.WaitForDNS)
	if sameSettings && r.provider.isOnlyRespelled(ctx, state, wanted, resp.Private) {
		planned.Values = prior.Values
	}
	r.provider.reviewScope(ctx, &state, wanted, resp, nil)
}

// reviewCreate plans previous_values as what the create may delete. Nothing of a create's plan reaches
// the apply, but Terraform refuses an apply that plans another value, so no unseen value is deleted.
func (r *recordSetResource) reviewCreate(ctx context.Context, planned *recordSetModel, resp *resource.ModifyPlanResponse) {
	planned.computeNames()
	wanted := planned.scope()
	planned.PreviousValues = choose(wanted.MayOverwrite != nil, types.SetUnknown(types.StringType), types.SetNull(types.StringType))
	if !planned.isNamed() {
		r.provider.registration(ctx, wanted.Domain, &resp.Diagnostics)
		reviewUnread(tfrun.ScopeChange{Kind: wanted.kind, Wanted: wanted.Declared}, wanted.unknowns, &resp.Diagnostics)
		return
	}
	r.provider.reviewScope(ctx, nil, wanted, resp, nil)
	if c := r.provider.connection.Load(); c != nil && planned.AllowOverwrite.ValueBool() && !resp.Diagnostics.HasError() {
		live, err := c.Read(ctx, wanted.Domain, account.ExpectAnything)
		if !reported(&resp.Diagnostics, readFailure, err) {
			planned.PreviousValues = stringSet(slices.Sorted(maps.Keys(c.AtStart(live, wanted.set))))
		}
	}
}
