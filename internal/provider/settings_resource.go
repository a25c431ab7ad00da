package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
)

var (
	_ resource.ResourceWithModifyPlan  = (*settingsResource)(nil)
	_ resource.ResourceWithImportState = (*settingsResource)(nil)
	_ resource.ResourceWithIdentity    = (*settingsResource)(nil)
)

type settingsResource struct {
	keyedByDomain
	provider *hoverProvider
}

type settingsModel struct {
	domainKey
	Locked       types.Bool `tfsdk:"locked"`
	AutoRenew    types.Bool `tfsdk:"auto_renew"`
	WhoisPrivacy types.Bool `tfsdk:"whois_privacy"`
}

// switches ties each argument to Hover's name for it. Risk is what turning it off invites.
var switches = []struct {
	argument string
	setting  hover.Setting
	in       func(*settingsModel) *types.Bool
	meaning  string
	risk     string
}{
	{"locked", hover.Locked, func(m *settingsModel) *types.Bool { return &m.Locked }, "Whether transfers to another registrar are barred.",
		"Anyone with its transfer code can then move the domain away. Lock it again once the transfer or change is done."},
	{"auto_renew", hover.AutoRenew, func(m *settingsModel) *types.Bool { return &m.AutoRenew }, "Whether Hover renews the domain by itself.",
		"Unless you renew it by hand, the domain expires, and its sites and mail stop."},
	{"whois_privacy", hover.WhoisPrivacy, func(m *settingsModel) *types.Bool { return &m.WhoisPrivacy }, "Whether the owner's details are kept out of WHOIS. Some TLDs lack it.", ""},
}

// switchValue is null where Hover says neither on nor off.
func switchValue(state hover.Switch) types.Bool {
	on, known := state.Bool()
	return choose(known, types.BoolValue(on), types.BoolNull())
}

func (r *settingsResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "hover_domain_settings"
}

func (r *settingsResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	attributes := map[string]schema.Attribute{"id": domainIDAttribute(), "domain": domainAttribute()}
	for _, s := range switches {
		attributes[s.argument] = schema.BoolAttribute{Optional: true, Computed: true, MarkdownDescription: s.meaning + " Left alone where omitted."}
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: "A domain's transfer lock, renewal and WHOIS privacy. Destroying the resource changes nothing at Hover.",
		Attributes:          attributes,
	}
}

func (r *settingsResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	var config settingsModel
	prior, planned, ok := change[settingsModel](ctx, req, &resp.Diagnostics)
	if !ok || planned == nil || failed(&resp.Diagnostics, req.Config.Get(ctx, &config)) {
		return
	}
	if prior == nil {
		planned.follow(nil, resp)
	} else if planned.follow(&prior.domainKey, resp) {
		prior = nil // reviewed as a create here, since Terraform drops the warnings of its second call
	}
	c, info := r.provider.registration(ctx, planned.domain(), &resp.Diagnostics)
	for _, s := range switches {
		wanted, live := *s.in(&config), info.Switches[s.setting]
		switch {
		case wanted.IsNull() && prior != nil:
			*s.in(planned) = *s.in(prior)
		case c == nil || !isSet(wanted):
		case live == hover.Unsupported:
			resp.Diagnostics.AddAttributeError(path.Root(s.argument), fmt.Sprintf("%s has no %s", info.Name, s.argument),
				"Hover reports that this top-level domain does not support it. Remove the argument, or set it to null for this domain.")
		case live != hover.Off && !wanted.ValueBool() && s.risk != "" && (prior == nil || !wanted.Equal(*s.in(prior))):
			resp.Diagnostics.AddAttributeWarning(path.Root(s.argument), fmt.Sprintf("This turns off %s for %s", s.argument, info.Name), s.risk)
		}
	}
	resp.Diagnostics.Append(resp.Plan.Set(ctx, planned)...)
}

func (r *settingsResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var state settingsModel
	c := r.provider.connect(&resp.Diagnostics)
	if failed(&resp.Diagnostics, req.State.Get(ctx, &state)) {
		return
	}
	resp.Diagnostics.Append(resp.Identity.Set(ctx, state.identity())...)
	info, err := c.Domain(ctx, state.domain())
	if c.unreadable(ctx, state.domain(), err, resp) {
		return
	}
	for _, s := range switches {
		// A switch that Hover gives no value for is unknown, which is no drift.
		if live := info.Switches[s.setting]; live != hover.Unset {
			*s.in(&state) = switchValue(live)
		}
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, state)...)
}

func (r *settingsResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	if model, ok := r.write(ctx, settingsModel{}, req.Plan, &resp.Diagnostics); ok {
		save(ctx, &resp.Diagnostics, &resp.State, resp.Identity, model, model.identity())
	}
}

func (r *settingsResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var state settingsModel
	if failed(&resp.Diagnostics, req.State.Get(ctx, &state)) {
		return
	}
	if model, ok := r.write(ctx, state, req.Plan, &resp.Diagnostics); ok {
		save(ctx, &resp.Diagnostics, &resp.State, resp.Identity, model, model.identity())
	}
}

// write sets the switches that the plan changes from prior, and no other.
func (r *settingsResource) write(ctx context.Context, prior settingsModel, plan tfsdk.Plan, diags *diag.Diagnostics) (model settingsModel, ok bool) {
	c := r.provider.connect(diags)
	if failed(diags, plan.Get(ctx, &model)) {
		return model, false
	}
	info, err := c.Domain(ctx, model.domain())
	if reported(diags, readFailure, err) {
		return model, false
	}
	var drift []string
	for _, s := range switches {
		switch wanted, live := *s.in(&model), switchValue(info.Switches[s.setting]); {
		case !isSet(wanted):
			*s.in(&model) = choose(wanted.IsUnknown(), live, wanted)
		case !wanted.Equal(*s.in(&prior)):
			confirmed, err := c.SetSwitch(ctx, info.Name, s.setting, wanted.ValueBool())
			if reported(diags, fmt.Sprintf("Could not change %s of %s", s.argument, info.Name), err) {
				return model, false
			}
			if !confirmed {
				diags.AddWarning(fmt.Sprintf("Hover does not say whether %s is on for %s", s.argument, info.Name),
					"It accepted the change and gives no value for the setting, so the state holds the declared one. Check it in the control panel.")
			}
		case isSet(live) && !live.Equal(wanted):
			drift = append(drift, fmt.Sprintf("%s: %s", s.argument, live))
		}
	}
	warnOfOtherChanges(info.Name, drift, diags)
	return model, true
}

func (r *settingsResource) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {
	// A domain always has settings, and turning any of them off is a risk.
}
