package provider

import (
	"cmp"
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
)

var (
	_ resource.ResourceWithModifyPlan  = (*forwardResource)(nil)
	_ resource.ResourceWithImportState = (*forwardResource)(nil)
	_ resource.ResourceWithIdentity    = (*forwardResource)(nil)
)

type forwardResource struct {
	keyedByDomain
	provider *hoverProvider
}

type forwardModel struct {
	domainKey
	URL     types.String `tfsdk:"url"`
	Stealth types.Bool   `tfsdk:"stealth"`
}

func (r *forwardResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "hover_forward"
}

func (r *forwardResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Redirects visitors of a domain to another URL. Hover does this for `http://` only, not for `https://`. " +
			"**Experimental:** little is known of how Hover handles these requests.",
		Attributes: map[string]schema.Attribute{
			"id":     domainIDAttribute(),
			"domain": domainAttribute(),
			"url": schema.StringAttribute{
				Required: true, Validators: parseValidator("URL", account.ParseForwardURL),
				MarkdownDescription: "The http or https URL that visitors are sent to.",
			},
			"stealth": schema.BoolAttribute{
				Optional: true, Computed: true, Default: booldefault.StaticBool(false),
				MarkdownDescription: "Whether the browser goes on showing the domain rather than the URL. Defaults to `false`.",
			},
		},
	}
}

func (r *forwardResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	modifyPlan(ctx, r.provider, forwardModel.declaration, req, resp)
}

func (m forwardModel) declaration() (d declaration) {
	d.Kind, d.Domain, d.OnlyForgotten = tfrun.Forward, m.domain(), true
	d.Registrar = tfrun.RegistrarValues{journal.Forward: nil}
	if !m.Stealth.IsUnknown() {
		d.Registrar[journal.Forward] = journal.ForwardValue(m.forward().URL, m.forward().Stealth)
	}
	return d
}

func (m *forwardModel) fillFromPrior(prior *forwardModel) path.Paths {
	m.Stealth = orDefault(m.Stealth)
	return m.followDomain(cmp.Or(prior, &forwardModel{}).domainKey)
}

func (m *forwardModel) applyReview(prior *forwardModel, _ tfrun.Review) {
	if prior != nil && isSet(m.URL) && record.SameURL(m.URL.ValueString(), prior.URL.ValueString()) {
		m.URL = prior.URL
	}
}

func (r *forwardResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var state forwardModel
	c := r.provider.connect(&resp.Diagnostics)
	if failed(&resp.Diagnostics, req.State.Get(ctx, &state)) {
		return
	}
	resp.Diagnostics.Append(resp.Identity.Set(ctx, state.identity())...)
	live, err := c.Forward(ctx, state.domain())
	if c.unreadable(ctx, state.domain(), err, resp) {
		return
	}
	stealth := live.Stealth || (live.StealthUnknown && state.Stealth.ValueBool())
	c.refreshRegistrar(ctx, state.declaration(), tfrun.RegistrarValues{journal.Forward: journal.ForwardValue(live.URL, stealth)}, resp)
	if live.URL == "" {
		resp.State.RemoveResource(ctx)
		return
	}
	state.URL = choose(record.SameURL(state.URL.ValueString(), live.URL), state.URL, types.StringValue(live.URL))
	state.Stealth = types.BoolValue(stealth)
	resp.Diagnostics.Append(resp.State.Set(ctx, state)...)
}

func (r *forwardResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	if model, ok := r.write(ctx, nil, req.Plan, resp.Private, &resp.Diagnostics); ok {
		save(ctx, &resp.Diagnostics, &resp.State, resp.Identity, model, model.identity())
	}
}

func (r *forwardResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var state forwardModel
	if failed(&resp.Diagnostics, req.State.Get(ctx, &state)) {
		return
	}
	if model, ok := r.write(ctx, new(state.forward()), req.Plan, resp.Private, &resp.Diagnostics); ok {
		save(ctx, &resp.Diagnostics, &resp.State, resp.Identity, model, model.identity())
	}
}

func (m forwardModel) forward() hover.Forward {
	return hover.Forward{URL: strings.TrimSpace(m.URL.ValueString()), Stealth: m.Stealth.ValueBool()}
}

func (r *forwardResource) write(
	ctx context.Context, from *hover.Forward, plan tfsdk.Plan, private privateState, diags *diag.Diagnostics,
) (model forwardModel, ok bool) {
	c := r.provider.connect(diags)
	if failed(diags, plan.Get(ctx, &model)) {
		return model, false
	}
	// An unknown URL may turn out to be the old one, and then the plan showed no change.
	want := model.forward()
	unchanged := from != nil && record.SameURL(from.URL, want.URL) && from.Stealth == want.Stealth
	if !unchanged && c.reportedWrite(diags, "Could not change the forward of "+model.domain(), c.SetForward(ctx, model.domain(), from, want)) {
		return model, false
	}
	c.noteApplied(ctx, private)
	return model, true
}

// Delete leaves the forward at Hover, since no call to remove a forward is known. The plan says where to do it by hand.
func (r *forwardResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	destroy(ctx, r.provider, forwardModel.declaration, "forget the forward", req, resp)
}

func (r *forwardResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	r.provider.importDomain(ctx, req, resp)
}
