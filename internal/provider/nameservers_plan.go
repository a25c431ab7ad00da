package provider

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
)

func (r *nameserversResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var config nameserversModel
	if failed(&resp.Diagnostics, req.Config.Get(ctx, &config)) || !isSet(config.Nameservers) {
		return
	}
	if err := checkNameservers(config.Nameservers); err != nil {
		resp.Diagnostics.AddAttributeError(path.Root("nameservers"), "Invalid nameservers", sentence(err))
	}
}

func checkNameservers(set types.Set) error {
	for _, element := range set.Elements() {
		if element.IsNull() {
			return errors.New("one of the hosts is null; remove it, as with compact()")
		}
		if _, err := record.ParseHost(element.(types.String).ValueString()); err != nil && !element.IsUnknown() {
			return err
		}
	}
	hosts := normalHosts(set)
	for i := 1; i < len(hosts); i++ {
		if hosts[i] == hosts[i-1] {
			return fmt.Errorf("%q is given twice, in two spellings; remove one", hosts[i])
		}
	}
	// Unknown hosts may yet turn out alike, so only known ones can be too many.
	if count := len(set.Elements()); count < hover.MinNameservers || len(hosts) > hover.MaxNameservers {
		return fmt.Errorf("a domain takes %d to %d distinct nameservers, and this has %d; give those that your DNS host names", hover.MinNameservers, hover.MaxNameservers, count)
	}
	return nil
}

func (r *nameserversResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	prior, planned, ok := change[nameserversModel](ctx, req, &resp.Diagnostics)
	switch {
	case !ok || (prior == nil && planned == nil):
		return
	case prior == nil:
		planned.follow(nil, resp)
		r.reviewCreate(ctx, *planned, resp)
	case planned == nil:
		r.reviewDestroy(ctx, *prior, tfrun.Destroyed, resp)
	case planned.follow(&prior.domainKey, resp):
		r.reviewDestroy(ctx, *prior, tfrun.Continues, resp)
		r.reviewCreate(ctx, *planned, resp)
	default:
		planned.Previous = prior.Previous
		var configured types.Bool
		resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("verify"), &configured)...)
		if configured.IsNull() && prior.Verify.IsNull() { // a state from before the argument existed
			planned.Verify = prior.Verify
		}
		if c, _ := r.provider.registration(ctx, planned.domain(), &resp.Diagnostics); c != nil {
			intent := planned.intent(tfrun.Keeps)
			intent.Holds = prior.delegation()
			intent.Sharing, planned.ID = sharingKey.get(ctx, resp.Private), guardedID(ctx, planned.ID, resp)
			c.enterReplaceable(ctx, intent, resp, nil)
			// Only a process that has refreshed may take the prior spelling. At apply the same call
			// ends a plan that had an unknown host, and that plan has promised the others as they are written.
			if c.hasRefreshed.Load() && planned.isRespellingOf(*prior) {
				planned.Nameservers = prior.Nameservers
			}
		}
	}
	if planned != nil {
		resp.Diagnostics.Append(resp.Plan.Set(ctx, planned)...)
	}
}

func (r *nameserversResource) reviewCreate(ctx context.Context, planned nameserversModel, resp *resource.ModifyPlanResponse) {
	if c, info := r.provider.registration(ctx, planned.domain(), &resp.Diagnostics); c != nil {
		c.enterCreate(ctx, planned.intent(tfrun.Writes), resp)
		warnOfReplacedNameservers(info, planned.Nameservers, &resp.Diagnostics)
	}
}

// isRespellingOf reports whether nothing differs but how the hosts are spelled.
func (m nameserversModel) isRespellingOf(prior nameserversModel) bool {
	return hasHosts(m.Nameservers, normalHosts(prior.Nameservers)) &&
		m.ID.Equal(prior.ID) && m.Verify.Equal(prior.Verify) && m.RestoreOnDestroy.Equal(prior.RestoreOnDestroy)
}

// hasHosts reports whether a set is known to be these hosts, which are sorted and in normal spelling.
func hasHosts(set types.Set, hosts []string) bool {
	return isSet(set) && len(set.Elements()) == len(hosts) && slices.Equal(normalHosts(set), hosts)
}

// warnOfReplacedNameservers makes up for the plan of a create, which shows no old value.
func warnOfReplacedNameservers(info hover.Domain, planned types.Set, diags *diag.Diagnostics) {
	if len(info.Nameservers) > 0 && !hasHosts(planned, info.Nameservers) {
		diags.AddWarning("This replaces the nameservers of "+info.Name, fmt.Sprintf(
			"It is delegated to %s now. After the apply, its web sites and its mail depend on what the new ones serve.", account.HostList(info.Nameservers)))
	}
}

func (r *nameserversResource) reviewDestroy(ctx context.Context, state nameserversModel, fate tfrun.Fate, resp *resource.ModifyPlanResponse) {
	current, previous := normalHosts(state.Nameservers), normalHosts(state.Previous)
	intent := &tfrun.Intent{Domain: state.domain(), Kind: tfrun.Nameservers, Fate: fate, Holds: state.delegation()}
	if state.RestoreOnDestroy.ValueBool() && !slices.Equal(current, previous) {
		r.provider.enterDestroy(ctx, intent, resp)
		return
	}
	r.provider.enterForgetting(intent)
	if !state.RestoreOnDestroy.ValueBool() {
		resp.Diagnostics.AddWarning(state.domain()+" keeps its nameservers", fmt.Sprintf(
			"It stays delegated to %s. To have %s put back, apply restore_on_destroy = true first.", account.HostList(current), account.HostList(previous)))
	}
}
