package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64default"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
)

const recordSetTypeName = "hover_dns_record_set"

var (
	_ resource.ResourceWithValidateConfig = (*recordSetResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*recordSetResource)(nil)
	_ resource.ResourceWithImportState    = (*recordSetResource)(nil)
	_ resource.ResourceWithIdentity       = (*recordSetResource)(nil)
)

type recordSetResource struct{ provider *hoverProvider }

type recordSetModel struct {
	ID             types.String `tfsdk:"id"`
	Domain         types.String `tfsdk:"domain"`
	Name           types.String `tfsdk:"name"`
	Type           types.String `tfsdk:"type"`
	Values         types.Set    `tfsdk:"values"`
	TTL            types.Int64  `tfsdk:"ttl"`
	AllowOverwrite types.Bool   `tfsdk:"allow_overwrite"`
	PreviousValues types.Set    `tfsdk:"previous_values"`
	WaitForDNS     types.String `tfsdk:"wait_for_dns"`
	FQDN           types.String `tfsdk:"fqdn"`
}

func newRecordSetModel(domain string, set record.SetKey) recordSetModel {
	model := recordSetModel{
		Domain: types.StringValue(domain), Name: types.StringValue(record.Record{Name: set.Name}.Spec(domain).Name),
		Type:   types.StringValue(set.Type),
		Values: types.SetNull(types.StringType), AllowOverwrite: types.BoolValue(false), PreviousValues: types.SetNull(types.StringType),
	}
	model.computeNames()
	return model
}

func (m recordSetModel) domain() string { return normalDomain(m.Domain) }

func (m recordSetModel) valueSet() valueSet { return valueSet{m.Name, m.Type, m.Values, m.TTL} }

func (m recordSetModel) isNamed() bool { return isSet(m.Domain) && isSet(m.Name) && isSet(m.Type) }

// computeNames sets id and fqdn, as far as they are known.
func (m *recordSetModel) computeNames() {
	identity := m.identity()
	m.ID = choose(m.isNamed(), types.StringValue(identity.id()), types.StringUnknown())
	fqdn := record.Record{Name: m.valueSet().setKey(identity.Domain).Name}.FQDN(identity.Domain)
	m.FQDN = choose(isSet(m.Domain) && isSet(m.Name), types.StringValue(fqdn), types.StringUnknown())
}

// setFromLive makes the model describe records, spelled as it and the earlier values have them.
func (m *recordSetModel) setFromLive(records []record.Record, earlier ...spelledRecord) {
	m.Values, m.TTL = spellingsOf(m.domain(), append(earlier, m.valueSet().spelled()...)).values(records)
}

func (m recordSetModel) mayOverwrite() bool {
	return m.AllowOverwrite.ValueBool() || m.AllowOverwrite.IsUnknown()
}

func (m recordSetModel) declaration() declaration {
	d, set := declaration{wait: m.WaitForDNS, importID: m.identity().id()}, m.valueSet().setKey(m.domain())
	d.Kind, d.Domain, d.OneTTLPerSet, d.NoTTL = tfrun.RecordSet, m.domain(), true, map[record.SetKey]bool{}
	d.Owns = func(r record.Record) bool { return r.SetKey() == set }
	d.InTheWay = func(r record.Record) bool {
		return r.Name == set.Name && (r.Type == record.CNAME || set.Type == record.CNAME)
	}
	if m.isNamed() {
		d.Set = set
	}
	if m.mayOverwrite() {
		d.MayOverwrite = d.Owns
	}
	d.addSet(m.valueSet())
	return d
}

func (r *recordSetResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = recordSetTypeName
}

func (r *recordSetResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "All the DNS records of one name and type. An apply deletes any value there that you do not declare.",
		Attributes: map[string]schema.Attribute{
			"domain": domainAttribute(),
			"name":   schema.StringAttribute{Required: true, MarkdownDescription: nameDescription + " Changing the name replaces the set."},
			"type":   schema.StringAttribute{Required: true, MarkdownDescription: typeDescription + " Changing the type replaces the set."},
			"values": schema.SetAttribute{Required: true, ElementType: types.StringType, MarkdownDescription: valuesDescription},
			"ttl": schema.Int64Attribute{
				Optional: true, Computed: true, Default: int64default.StaticInt64(record.DefaultTTL), MarkdownDescription: setTTLDescription,
			},
			"allow_overwrite": schema.BoolAttribute{
				Optional: true, Computed: true, Default: booldefault.StaticBool(false),
				MarkdownDescription: "Whether creating the set may delete other values of its name and type, which the plan then lists. " +
					"Defaults to `false`: other values then fail the plan.",
			},
			"previous_values": schema.SetAttribute{
				Computed: true, ElementType: types.StringType,
				MarkdownDescription: "For a set that was created with `allow_overwrite`, the values that were there before. " +
					"The create deletes only those.",
			},
			"wait_for_dns": waitAttribute(),
			"id":           schema.StringAttribute{Computed: true, MarkdownDescription: "The domain, name and type, such as `example.com/@/MX`."},
			"fqdn":         schema.StringAttribute{Computed: true, MarkdownDescription: fqdnDescription},
		},
	}
}

func (r *recordSetResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var state recordSetModel
	c := r.provider.connect(&resp.Diagnostics)
	if failed(&resp.Diagnostics, req.State.Get(ctx, &state)) {
		return
	}
	resp.Diagnostics.Append(resp.Identity.Set(ctx, state.identity())...)
	if entries, ok := c.refresh(ctx, state.declaration(), state.Values.IsNull(), resp); ok {
		state.setFromLive(record.Records(entries))
		resp.Diagnostics.Append(resp.State.Set(ctx, state)...)
	}
}

// Create saves no state after a failure: a tainted set would be deleted first, where a rerun without state adopts it.
func (r *recordSetResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan recordSetModel
	c := r.provider.connect(&resp.Diagnostics)
	if failed(&resp.Diagnostics, req.Plan.Get(ctx, &plan)) {
		return
	}
	wanted := plan.declaration()
	if inSet, shown := wanted.Owns, plan.PreviousValues.Elements(); wanted.MayOverwrite != nil {
		known := record.Keys(wanted.Records)
		for _, value := range shown {
			known[record.Key{Name: wanted.Set.Name, Type: wanted.Set.Type, Content: value.(types.String).ValueString()}] = true
		}
		wanted.Owns = func(r record.Record) bool { return inSet(r) && known[r.Key()] }
	}
	if _, ok := c.writeRecords(ctx, nil, wanted, resp.Private, &resp.Diagnostics); ok {
		save(ctx, &resp.Diagnostics, &resp.State, resp.Identity, plan, plan.identity())
	}
}

// Update saves what is true after a failure.
func (r *recordSetResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var state, plan recordSetModel
	c := r.provider.connect(&resp.Diagnostics)
	if failed(&resp.Diagnostics, req.State.Get(ctx, &state)) || failed(&resp.Diagnostics, req.Plan.Get(ctx, &plan)) {
		return
	}
	outcome, ok := c.writeRecords(ctx, new(state.declaration()), plan.declaration(), resp.Private, &resp.Diagnostics)
	if !ok && len(outcome.Holds) == 0 {
		return
	}
	if !ok {
		plan.setFromLive(record.Records(outcome.Holds), state.valueSet().spelled()...)
	}
	plan.computeNames()
	save(ctx, &resp.Diagnostics, &resp.State, resp.Identity, plan, plan.identity())
}

func (r *recordSetResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	destroy(ctx, r.provider, recordSetModel.declaration, "delete records", req, resp)
}
