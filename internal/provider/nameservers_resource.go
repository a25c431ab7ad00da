package provider

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/delegation"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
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
	Verify           types.Bool `tfsdk:"verify"`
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

// delegation gives the record that stands for the hosts in the ledger, once all of them are known.
func (m nameserversModel) delegation() []record.Record {
	hosts := normalHosts(m.Nameservers)
	if len(hosts) == 0 || len(hosts) != len(m.Nameservers.Elements()) {
		return nil
	}
	return []record.Record{{Name: record.Apex, Type: tfrun.Delegation, Content: strings.Join(hosts, ", "), TTL: record.DefaultTTL}}
}

func (m nameserversModel) intent(role tfrun.Role) *tfrun.Intent {
	intent := &tfrun.Intent{Domain: m.domain(), Kind: tfrun.Nameservers}
	intent.Add(role, m.delegation()...)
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
			"verify": schema.BoolAttribute{
				Optional: true, Computed: true, Default: booldefault.StaticBool(false),
				MarkdownDescription: "Whether the apply first asks each new nameserver, and writes nothing unless it answers with authority for the domain, " +
					"serves an MX wherever Hover's zone has one that carries mail, and serves a key that matches the parent's DS record, if there is one. " +
					"A new zone has " + delegation.GracePeriod.String() + " to appear. Other answers that differ from Hover's records are a warning. " +
					"The provider's `dns_servers`, if set, gets every question. A restore is not verified. Defaults to `false`.",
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
		state.Nameservers = stringSet(info.Nameservers)
	}
	if state.Previous.IsNull() { // after an import
		state.Previous, state.Verify, state.RestoreOnDestroy = stringSet(hover.DefaultNameservers()), types.BoolValue(false), types.BoolValue(false)
	}
	c.noteRefresh(ctx, resp.Private, state.domain(), tfrun.Nameservers, state.delegation())
	resp.Diagnostics.Append(resp.State.Set(ctx, state)...)
}

func (r *nameserversResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan nameserversModel
	c := r.provider.connect(&resp.Diagnostics)
	if failed(&resp.Diagnostics, req.Plan.Get(ctx, &plan)) || !c.verifyDelegation(ctx, plan, &resp.Diagnostics) {
		return
	}
	previous, err := c.SetNameservers(ctx, plan.domain(), nil, normalHosts(plan.Nameservers))
	if err != nil && len(previous) > 0 {
		// Should the write have landed after all, the rerun can no longer learn these.
		worded := word("Could not change the nameservers of "+plan.domain(), err)
		worded.detail += "\n\nBefore this apply the nameservers were " + account.HostList(previous) + "."
		err = wordedError{worded}
	}
	if c.reportedWrite(&resp.Diagnostics, "Could not change the nameservers of "+plan.domain(), err) {
		return
	}
	if plan.RestoreOnDestroy.ValueBool() && slices.Equal(previous, normalHosts(plan.Nameservers)) {
		resp.Diagnostics.AddWarning("restore_on_destroy has nothing to restore for "+plan.domain(),
			"The domain had these nameservers already, so a destroy will leave them. To have Hover's pair put back instead, remove the resource from the state and import it.")
	}
	c.noteCreate(ctx, resp.Private, slices.Equal(previous, normalHosts(plan.Nameservers)))
	if len(previous) == 0 {
		previous = hover.DefaultNameservers()
	}
	plan.Previous = stringSet(previous)
	save(ctx, &resp.Diagnostics, &resp.State, resp.Identity, plan, plan.identity())
}

// Update writes only a change that the plan showed.
func (r *nameserversResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var state, plan nameserversModel
	c := r.provider.connect(&resp.Diagnostics)
	if failed(&resp.Diagnostics, req.State.Get(ctx, &state)) || failed(&resp.Diagnostics, req.Plan.Get(ctx, &plan)) {
		return
	}
	domain, from, to := plan.domain(), normalHosts(state.Nameservers), normalHosts(plan.Nameservers)
	if !slices.Equal(from, to) || sharingKey.get(ctx, req.Private).Guards {
		if !c.verifyDelegation(ctx, plan, &resp.Diagnostics) {
			return
		}
		if _, err := c.SetNameservers(ctx, domain, from, to); c.reportedWrite(&resp.Diagnostics, "Could not change the nameservers of "+domain, err) {
			return
		}
	} else if info, err := c.Domain(ctx, domain); err == nil && len(info.Nameservers) > 0 && !slices.Equal(info.Nameservers, to) {
		warnOfOtherChanges(domain, []string{"nameservers: " + account.HostList(info.Nameservers)}, &resp.Diagnostics)
	}
	plan.ID = state.ID
	noteUpdate(ctx, resp.Private)
	save(ctx, &resp.Diagnostics, &resp.State, resp.Identity, plan, plan.identity())
}

func (r *nameserversResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var state nameserversModel
	c := r.provider.connect(&resp.Diagnostics)
	if failed(&resp.Diagnostics, req.State.Get(ctx, &state)) || !state.RestoreOnDestroy.ValueBool() || leftKey.get(ctx, req.Private) != nil {
		return
	}
	err := c.RestoreNameservers(ctx, state.domain(), normalHosts(state.Nameservers), normalHosts(state.Previous))
	c.reportedWrite(&resp.Diagnostics, "Could not restore the nameservers of "+state.domain(), err)
	// The state takes the edit, or Terraform 1.11, which plans this destroy before it refreshes, would meet it at every run.
	if info, readErr := c.Domain(ctx, state.domain()); readErr == nil && errors.As(err, new(*account.RegistrarEditedError)) {
		state.Nameservers = stringSet(info.Nameservers)
		resp.Diagnostics.Append(resp.State.Set(ctx, state)...)
	}
}
