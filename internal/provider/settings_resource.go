package provider

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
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

// domainSwitch ties an argument to Hover's name for it. Risk is what turning it off invites.
type domainSwitch struct {
	argument      string
	setting       hover.Setting
	in            func(*settingsModel) *types.Bool
	meaning, risk string
}

var switches = []domainSwitch{
	{"locked", hover.Locked, func(m *settingsModel) *types.Bool { return &m.Locked }, "Whether transfers to another registrar are blocked.",
		"Anyone with its transfer code can then move the domain away. Lock it again once the transfer or change is done."},
	{"auto_renew", hover.AutoRenew, func(m *settingsModel) *types.Bool { return &m.AutoRenew }, "Whether Hover renews the domain by itself.",
		"Unless you renew it by hand, the domain expires, and its sites and mail stop."},
	{"whois_privacy", hover.WhoisPrivacy, func(m *settingsModel) *types.Bool { return &m.WhoisPrivacy },
		"Whether the owner's details are kept out of WHOIS. Some TLDs lack it.", ""},
}

func switchOf(setting hover.Setting) domainSwitch {
	if i := slices.IndexFunc(switches, func(s domainSwitch) bool { return s.setting == setting }); i >= 0 {
		return switches[i]
	}
	return domainSwitch{}
}

func (m settingsModel) declaration() (d declaration) {
	d.Kind, d.Domain, d.OnlyForgotten, d.Switches = tfrun.Settings, m.domain(), true, map[hover.Setting]bool{}
	d.Registrar = tfrun.RegistrarValues{}
	for _, s := range switches {
		value := *s.in(&m)
		if isSet(value) {
			d.Switches[s.setting] = value.ValueBool()
		}
		if !value.IsNull() {
			d.Registrar[journal.Subject(s.argument)] = journal.SettingValue(value.ValueBool(), isSet(value))
		}
	}
	return d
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
		attributes[s.argument] = schema.BoolAttribute{
			Optional: true, Computed: true, MarkdownDescription: s.meaning + " Left alone where omitted.",
		}
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: "A domain's transfer lock, renewal and WHOIS privacy. Destroying the resource changes nothing at Hover.",
		Attributes:          attributes,
	}
}

func (r *settingsResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	modifyPlan(ctx, r.provider, settingsModel.declaration, req, resp)
}

func (m *settingsModel) fillFromPrior(prior *settingsModel) path.Paths {
	return m.followDomain(cmp.Or(prior, &settingsModel{}).domainKey)
}

// applyReview leaves an omitted setting as it is.
func (m *settingsModel) applyReview(prior *settingsModel, _ tfrun.Review) {
	prior = cmp.Or(prior, &settingsModel{Locked: types.BoolUnknown(), AutoRenew: types.BoolUnknown(), WhoisPrivacy: types.BoolUnknown()})
	for _, s := range switches {
		*s.in(m) = choose(s.in(m).IsNull(), *s.in(prior), *s.in(m))
	}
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
	before := state.declaration()
	for _, s := range switches {
		// A switch that Hover gives no value for is unknown, which is no drift.
		if live := info.Switches[s.setting]; live != hover.Unset {
			*s.in(&state) = switchValue(live)
		}
	}
	c.refreshRegistrar(ctx, before, state.declaration().Registrar, resp)
	resp.Diagnostics.Append(resp.State.Set(ctx, state)...)
}

func (r *settingsResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	if model, ok := r.write(ctx, settingsModel{}, req.Plan, resp.Private, &resp.Diagnostics); ok {
		save(ctx, &resp.Diagnostics, &resp.State, resp.Identity, model, model.identity())
	}
}

func (r *settingsResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var state settingsModel
	if failed(&resp.Diagnostics, req.State.Get(ctx, &state)) {
		return
	}
	if model, ok := r.write(ctx, state, req.Plan, resp.Private, &resp.Diagnostics); ok {
		save(ctx, &resp.Diagnostics, &resp.State, resp.Identity, model, model.identity())
	}
}

// write sets the switches that the plan changes from prior, and no other.
func (r *settingsResource) write(
	ctx context.Context, prior settingsModel, plan tfsdk.Plan, private privateState, diags *diag.Diagnostics,
) (model settingsModel, ok bool) {
	c := r.provider.connect(diags)
	if failed(diags, plan.Get(ctx, &model)) {
		return model, false
	}
	info, err := c.Domain(ctx, model.domain())
	if reported(diags, readFailure, err) {
		return model, false
	}
	var sincePlan []string
	for _, s := range switches {
		switch wanted, live := *s.in(&model), switchValue(info.Switches[s.setting]); {
		case !isSet(wanted):
			*s.in(&model) = choose(wanted.IsUnknown(), live, wanted)
		case !wanted.Equal(*s.in(&prior)):
			confirmed, err := c.SetSwitch(ctx, info.Name, s.setting, wanted.ValueBool())
			if c.reportedWrite(diags, fmt.Sprintf("Could not change %s of %s", s.argument, info.Name), err) {
				return model, false
			}
			if !confirmed {
				diags.AddWarning(fmt.Sprintf("Hover does not say whether %s is on for %s", s.argument, info.Name),
					"Hover accepted the change, but does not report the setting. The state has the value that you declared. "+
						"Check it in the control panel.")
			}
		case isSet(live) && !live.Equal(wanted):
			sincePlan = append(sincePlan, fmt.Sprintf("%s: %s", s.argument, live))
		}
	}
	warnOfChangesSincePlan(info.Name, sincePlan, diags)
	c.noteApplied(ctx, private)
	return model, true
}

func (r *settingsResource) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {
	// A domain always has settings, and turning any of them off is a risk.
}

func (r *settingsResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	r.provider.importDomain(ctx, req, resp)
}
