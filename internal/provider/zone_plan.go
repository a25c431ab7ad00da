package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
)

func (r *zoneResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	// The configuration stands in for the proposed plan, in which an omitted ttl has its prior value.
	var prior, planned *zoneModel
	if failed(&resp.Diagnostics, req.State.Get(ctx, &prior)) || failed(&resp.Diagnostics, req.Config.Get(ctx, &planned)) {
		return
	}
	if planned != nil {
		planned.fillDefaults()
	}
	switch {
	case prior == nil && planned == nil:
		return
	case prior == nil:
		planned.follow(nil, resp)
		r.provider.reviewScope(ctx, nil, r.scope(*planned), resp, nil)
	case planned == nil:
		r.reviewDestroy(ctx, *prior, tfrun.Destroyed, resp)
	case planned.follow(&prior.domainKey, resp):
		r.reviewDestroy(ctx, *prior, tfrun.Continues, resp)
		r.provider.reviewScope(ctx, nil, r.scope(*planned), resp, nil)
	default:
		r.reviewChange(ctx, *prior, planned, resp)
	}
	if planned != nil {
		resp.Diagnostics.Append(resp.Plan.Set(ctx, planned)...)
	}
}

func (m *zoneModel) fillDefaults() {
	m.DeleteOnDestroy = choose(m.DeleteOnDestroy.IsNull(), types.BoolValue(false), m.DeleteOnDestroy)
	m.RecordSets = withDefaultTTLs(m.RecordSets)
}

func (r *zoneResource) reviewDestroy(ctx context.Context, state zoneModel, fate tfrun.Fate, resp *resource.ModifyPlanResponse) {
	zone := r.scope(state)
	if state.DeleteOnDestroy.ValueBool() {
		r.provider.reviewScopeDestroy(ctx, zone, fate, resp)
		return
	}
	r.provider.enterForgetting(&tfrun.Intent{Domain: zone.Domain, Kind: tfrun.Zone, Fate: fate, Holds: zone.Records})
	resp.Diagnostics.AddWarning("The records of "+zone.Domain+" stay at Hover", fmt.Sprintf(
		"Terraform forgets the zone and leaves its %s as they are. To have them deleted, apply delete_on_destroy = true first.", record.Count(len(zone.Records))))
}

func (r *zoneResource) reviewChange(ctx context.Context, prior zoneModel, planned *zoneModel, resp *resource.ModifyPlanResponse) {
	planned.followSpelling(prior)
	state, wanted := r.scope(prior), r.scope(*planned)
	planned.ID = guardedID(ctx, planned.ID, resp)
	if isSet(planned.RecordSets) && isSet(prior.RecordSets) && planned.sameSettings(prior) && r.provider.isOnlyRespelled(ctx, state, wanted, resp.Private) {
		planned.RecordSets = prior.RecordSets
	}
	emptiesItself := prior.DeleteOnDestroy.ValueBool()
	r.provider.reviewScope(ctx, &state, wanted, resp, func(preview tfrun.ScopePreview, diags *diag.Diagnostics) {
		if emptiesItself {
			checkReplacement(state, preview.Released, diags)
		}
	})
}

func (m zoneModel) sameSettings(other zoneModel) bool {
	return m.ID.Equal(other.ID) && m.Ignore.Equal(other.Ignore) && m.DeleteOnDestroy.Equal(other.DeleteOnDestroy) &&
		m.MaxDeletions.Equal(other.MaxDeletions) && m.WaitForDNS.Equal(other.WaitForDNS)
}

// checkReplacement is for a zone that empties itself, which goes by its old rules.
func checkReplacement(old scope, released []record.Record, diags *diag.Diagnostics) {
	if len(released) > 0 {
		diags.AddError(fmt.Sprintf("Replacing the zone %s would delete what ignore now covers", old.Domain), record.Table(old.Domain, released)+
			"\n\nThe old zone has delete_on_destroy and knows nothing of the new rule. Apply the change of ignore first, and then replace the zone.")
		return
	}
	reported(diags, "Too many deletions", old.CheckDeletions(old.Records))
}
