package provider

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

var (
	_ resource.ResourceWithValidateConfig = (*nameserversResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*nameserversResource)(nil)
	_ resource.ResourceWithImportState    = (*nameserversResource)(nil)
	_ resource.ResourceWithIdentity       = (*nameserversResource)(nil)
)

type nameserversResource struct {
	keyedByDomain
	provider *hoverProvider
}

type nameserversModel struct {
	domainKey
	Nameservers      types.Set  `tfsdk:"nameservers"`
	RestoreOnDestroy types.Bool `tfsdk:"restore_on_destroy"`
	Previous         types.Set  `tfsdk:"previous_nameservers"`
}

// normalHosts gives the known hosts of a set, sorted and in normal spelling.
func normalHosts(set types.Set) []string {
	var hosts []string
	for _, element := range set.Elements() {
		if isSet(element) {
			host, _ := record.ParseHost(element.(types.String).ValueString())
			hosts = append(hosts, host)
		}
	}
	slices.Sort(hosts)
	return hosts
}

func hostSet(hosts []string) types.Set {
	elements := make([]attr.Value, len(hosts))
	for i, host := range hosts {
		elements[i] = types.StringValue(host)
	}
	return types.SetValueMust(types.StringType, elements)
}

// intent gives the resource a role in the domain's delegation, once all of its hosts are known.
func (m nameserversModel) intent(role account.Role) account.Intent {
	intent := account.Intent{Domain: m.domain()}
	if hosts := normalHosts(m.Nameservers); len(hosts) > 0 && len(hosts) == len(m.Nameservers.Elements()) {
		intent.Add(role, record.Record{Name: record.Apex, Type: account.Delegation, Content: strings.Join(hosts, ", "), TTL: record.DefaultTTL})
	}
	return intent
}

func (r *nameserversResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "hover_nameservers"
}

func (r *nameserversResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "The nameservers that a domain is delegated to.",
		Attributes: map[string]schema.Attribute{
			"id":     domainIDAttribute(),
			"domain": domainAttribute(),
			"nameservers": schema.SetAttribute{
				Required: true, ElementType: types.StringType,
				MarkdownDescription: "Two to thirteen hosts. Order, case and a trailing dot do not matter.",
			},
			"restore_on_destroy": schema.BoolAttribute{
				Optional: true, Computed: true, Default: booldefault.StaticBool(false),
				MarkdownDescription: "Whether destroying the resource puts `previous_nameservers` back. Defaults to `false`, which leaves the delegation.",
			},
			"previous_nameservers": schema.SetAttribute{
				Computed: true, ElementType: types.StringType,
				MarkdownDescription: "The nameservers from before the resource was created, or Hover's pair after an import.",
			},
		},
	}
}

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
		if c, _ := r.provider.registration(ctx, planned.domain(), &resp.Diagnostics); c != nil {
			c.enterCreate(ctx, planned.intent(account.Writes), resp)
		}
	case planned == nil || planned.follow(&prior.domainKey, resp):
		r.reviewDestroy(*prior, resp)
	default:
		unchanged := slices.Equal(normalHosts(planned.Nameservers), normalHosts(prior.Nameservers)) && !slices.ContainsFunc(planned.Nameservers.Elements(), attr.Value.IsUnknown)
		planned.Nameservers, planned.Previous = choose(unchanged, prior.Nameservers, planned.Nameservers), prior.Previous
		if c, _ := r.provider.registration(ctx, planned.domain(), &resp.Diagnostics); c != nil {
			c.enterReplaceable(ctx, planned.intent(account.Keeps), resp, nil)
		}
	}
	if planned != nil {
		resp.Diagnostics.Append(resp.Plan.Set(ctx, planned)...)
	}
}

func (r *nameserversResource) reviewDestroy(state nameserversModel, resp *resource.ModifyPlanResponse) {
	current, previous := normalHosts(state.Nameservers), normalHosts(state.Previous)
	switch {
	case !state.RestoreOnDestroy.ValueBool():
		resp.Diagnostics.AddWarning(state.domain()+" keeps its nameservers", fmt.Sprintf(
			"It stays delegated to %s. To have %s put back, apply restore_on_destroy = true first.", strings.Join(current, ", "), strings.Join(previous, ", ")))
	case !slices.Equal(current, previous):
		r.provider.enterDestroy(state.intent(account.Drops), &resp.Diagnostics)
	}
}

func (r *nameserversResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var state nameserversModel
	c := r.provider.connect(&resp.Diagnostics)
	if failed(&resp.Diagnostics, req.State.Get(ctx, &state)) {
		return
	}
	resp.Diagnostics.Append(resp.Identity.Set(ctx, state.identity())...)
	info, err := c.Domain(ctx, state.domain())
	if err == nil && info.Nameservers == nil {
		err = &hover.MalformedError{Call: "GET /api/domains", Problem: "gives no nameservers for " + info.Name}
	}
	if c.unreadable(ctx, state.domain(), err, resp) {
		return
	}
	if state.Nameservers.IsNull() || !slices.Equal(normalHosts(state.Nameservers), info.Nameservers) {
		state.Nameservers = hostSet(info.Nameservers)
	}
	if state.Previous.IsNull() { // after an import
		state.Previous, state.RestoreOnDestroy = hostSet(hover.DefaultNameservers()), types.BoolValue(false)
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, state)...)
}

func (r *nameserversResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan nameserversModel
	c := r.provider.connect(&resp.Diagnostics)
	if failed(&resp.Diagnostics, req.Plan.Get(ctx, &plan)) {
		return
	}
	previous, err := c.SetNameservers(ctx, plan.domain(), normalHosts(plan.Nameservers))
	if err != nil && len(previous) > 0 {
		// Should the write have landed after all, the rerun can no longer learn these.
		err = fmt.Errorf("%w\n\nBefore this apply the nameservers were %s.", err, strings.Join(previous, ", "))
	}
	if reported(&resp.Diagnostics, "Could not change the nameservers of "+plan.domain(), err) {
		return
	}
	if plan.RestoreOnDestroy.ValueBool() && slices.Equal(previous, normalHosts(plan.Nameservers)) {
		resp.Diagnostics.AddWarning("restore_on_destroy has nothing to restore for "+plan.domain(),
			"The domain had these nameservers already, so a destroy will leave them. To have Hover's pair put back instead, remove the resource from the state and import it.")
	}
	if len(previous) == 0 {
		previous = hover.DefaultNameservers()
	}
	plan.Previous = hostSet(previous)
	save(ctx, &resp.Diagnostics, &resp.State, resp.Identity, plan, plan.identity())
}

func (r *nameserversResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var plan nameserversModel
	c := r.provider.connect(&resp.Diagnostics)
	if failed(&resp.Diagnostics, req.Plan.Get(ctx, &plan)) {
		return
	}
	if _, err := c.SetNameservers(ctx, plan.domain(), normalHosts(plan.Nameservers)); !reported(&resp.Diagnostics, "Could not change the nameservers of "+plan.domain(), err) {
		save(ctx, &resp.Diagnostics, &resp.State, resp.Identity, plan, plan.identity())
	}
}

func (r *nameserversResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var state nameserversModel
	c := r.provider.connect(&resp.Diagnostics)
	if !failed(&resp.Diagnostics, req.State.Get(ctx, &state)) && state.RestoreOnDestroy.ValueBool() {
		reported(&resp.Diagnostics, "Could not restore the nameservers of "+state.domain(), c.RestoreNameservers(ctx, state.domain(), normalHosts(state.Previous)))
	}
}
