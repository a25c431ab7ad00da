package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
)

func (r *nameserversResource) ValidateConfig(
	ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse,
) {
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
		return fmt.Errorf("a domain takes %d to %d distinct nameservers, and this has %d; give those that your DNS host names",
			hover.MinNameservers, hover.MaxNameservers, count)
	}
	return nil
}

func (r *nameserversResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	modifyPlan(ctx, r.provider, nameserversModel.declaration, req, resp)
}

func (m *nameserversModel) fillFromPrior(prior *nameserversModel) path.Paths {
	m.RestoreOnDestroy = orDefault(m.RestoreOnDestroy)
	return m.followDomain(cmp.Or(prior, &nameserversModel{}).domainKey)
}

func (m *nameserversModel) applyReview(prior *nameserversModel, review tfrun.Review) {
	if prior == nil {
		m.Verify, m.Previous = orDefault(m.Verify), types.SetUnknown(types.StringType)
		return
	}
	// A state from before verify existed keeps its null.
	m.ID, m.Verify, m.Previous = forcedID(m.ID, review), choose(prior.Verify.IsNull(), m.Verify, orDefault(m.Verify)), prior.Previous
	if review.OnlyRespelled && m.Verify.Equal(prior.Verify) && m.RestoreOnDestroy.Equal(prior.RestoreOnDestroy) {
		m.Nameservers = prior.Nameservers
	}
}
