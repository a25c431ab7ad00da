package provider

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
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

func (m nameserversModel) declaration() (d declaration) {
	d.Kind, d.Domain, d.PreviousHosts = tfrun.Nameservers, m.domain(), normalHosts(m.Previous)
	d.OnlyForgotten, d.Verifies = !m.RestoreOnDestroy.ValueBool(), m.Verify.ValueBool()
	if hosts := normalHosts(m.Nameservers); len(hosts) == len(m.Nameservers.Elements()) {
		d.Hosts = hosts
	}
	d.Registrar = tfrun.RegistrarValues{journal.Nameservers: journal.NameserversValue(d.Hosts)}
	return d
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
				MarkdownDescription: "Whether the apply tests the new nameservers first, and changes nothing if one is not ready. " +
					"See [Checking the new " +
					"nameservers](#checking-the-new-nameservers). Defaults to `false`.",
			},
			"restore_on_destroy": schema.BoolAttribute{
				Optional: true, Computed: true, Default: booldefault.StaticBool(false),
				MarkdownDescription: "Whether destroying the resource puts `previous_nameservers` back. " +
					"Defaults to `false`, which leaves the delegation.",
			},
			"previous_nameservers": schema.SetAttribute{
				Computed: true, ElementType: types.StringType,
				MarkdownDescription: "The nameservers from before the resource was created, or Hover's own after an import.",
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
	c.refreshRegistrar(ctx, state.declaration(), tfrun.RegistrarValues{journal.Nameservers: journal.NameserversValue(info.Nameservers)}, resp)
	if state.Nameservers.IsNull() || !slices.Equal(normalHosts(state.Nameservers), info.Nameservers) {
		state.Nameservers = stringSet(info.Nameservers)
	}
	imported := state.Previous.IsNull()
	if imported {
		state.Previous = stringSet(hover.DefaultNameservers())
		state.Verify, state.RestoreOnDestroy = types.BoolValue(false), types.BoolValue(false)
	}
	c.refresh(ctx, state.declaration(), imported, resp)
	resp.Diagnostics.Append(resp.State.Set(ctx, state)...)
}

func (r *nameserversResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan nameserversModel
	c := r.provider.connect(&resp.Diagnostics)
	if failed(&resp.Diagnostics, req.Plan.Get(ctx, &plan)) || !c.verifyDelegation(ctx, plan, &resp.Diagnostics) {
		return
	}
	outcome, err := c.Apply(ctx, tfrun.PlannedChange{Planned: new(plan.declaration().Resource)})
	previous := outcome.PreviousHosts
	if err != nil && len(previous) > 0 {
		// Should the write have landed after all, the rerun can no longer learn these.
		worded := word("Could not change the nameservers of "+plan.domain(), err)
		worded.detail += "\n\nBefore this apply the nameservers were " + account.HostList(previous) + "."
		err = wordedError{worded}
	}
	if c.reportedWrite(&resp.Diagnostics, "Could not change the nameservers of "+plan.domain(), err) {
		return
	}
	if plan.RestoreOnDestroy.ValueBool() && outcome.Adopted {
		resp.Diagnostics.AddWarning("restore_on_destroy has nothing to restore for "+plan.domain(),
			"The domain had these nameservers already, so a destroy will leave them. "+
				"To restore Hover's nameservers instead, remove the resource from the state and import it.")
	}
	storeNotes(ctx, resp.Private, outcome.Notes)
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
	domain, from, to := plan.domain(), state.declaration(), plan.declaration()
	change := tfrun.PlannedChange{Prior: &from.Resource, Planned: &to.Resource, Notes: loadNotes(ctx, req.Private)}
	if change.NeedsWrite() && !c.verifyDelegation(ctx, plan, &resp.Diagnostics) {
		return
	}
	outcome, err := c.Apply(ctx, change)
	if c.reportedWrite(&resp.Diagnostics, "Could not change the nameservers of "+domain, err) {
		return
	}
	if info, err := c.Domain(ctx, domain); err == nil && len(info.Nameservers) > 0 && !slices.Equal(info.Nameservers, to.Hosts) {
		warnOfChangesSincePlan(domain, []string{"nameservers: " + account.HostList(info.Nameservers)}, &resp.Diagnostics)
	}
	plan.ID = state.ID
	storeNotes(ctx, resp.Private, outcome.Notes)
	save(ctx, &resp.Diagnostics, &resp.State, resp.Identity, plan, plan.identity())
}

func (r *nameserversResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	destroy(ctx, r.provider, nameserversModel.declaration, "restore the nameservers", req, resp)
}

func (r *nameserversResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	r.provider.importDomain(ctx, req, resp)
}
