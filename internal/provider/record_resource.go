package provider

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64default"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
)

const (
	nameDescription    = "The name within the domain: `www`, `*`, or `@` for the apex. A full name such as `www.example.com` means the same."
	typeDescription    = "`A`, `AAAA`, `CNAME`, `MX`, `SRV` or `TXT`."
	contentDescription = "An address, a host, `priority host` for MX, `priority weight port host` for SRV, or text for TXT (bare or quoted)."
	ttlDescription     = "Seconds that resolvers may keep the record. Defaults to 900."
	valuesDescription  = "One or more values: addresses, a host, `priority host` for MX, `priority weight port host` for SRV, " +
		"or text for TXT (bare or quoted)."
	setTTLDescription = "Seconds that resolvers may keep the set. Defaults to 900."
	fqdnDescription   = "The full name, in lower case and punycode, without a final dot."
)

var (
	_ resource.ResourceWithValidateConfig = (*recordResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*recordResource)(nil)
	_ resource.ResourceWithImportState    = (*recordResource)(nil)
	_ resource.ResourceWithIdentity       = (*recordResource)(nil)
)

const recordTypeName = "hover_dns_record"

type recordResource struct{ provider *hoverProvider }

type recordModel struct {
	spelledRecord
	ID         types.String `tfsdk:"id"`
	Domain     types.String `tfsdk:"domain"`
	FQDN       types.String `tfsdk:"fqdn"`
	WaitForDNS types.String `tfsdk:"wait_for_dns"`
}

func newRecordModel(domain string, entry record.Entry) recordModel {
	model := recordModel{Domain: types.StringValue(domain)}
	model.setFromLive(entry)
	return model
}

func (m recordModel) domain() string { return normalDomain(m.Domain) }

func (m recordModel) entry() record.Entry {
	_, id, _ := strings.Cut(m.ID.ValueString(), "/")
	return record.Entry{Record: m.meaning(m.domain()), ID: id}
}

// setFromLive makes the model describe a live entry.
func (m *recordModel) setFromLive(entry record.Entry) {
	domain := m.domain()
	m.spelledRecord = m.refreshed(domain, entry.Record)
	m.TTL = types.Int64Value(entry.TTL)
	m.ID, m.FQDN = types.StringValue(recordID(domain, entry)), types.StringValue(entry.FQDN(domain))
}

func (m recordModel) declaration() declaration {
	d, own := declaration{wait: m.WaitForDNS}, m.entry()
	d.Kind, d.Domain, d.ID, d.UnknownContent, d.UnknownTTL = tfrun.Record, m.domain(), own.ID, m.Content.IsUnknown(), m.TTL.IsUnknown()
	if isSet(m.Name) && isSet(m.Type) {
		d.Set, d.Records = own.SetKey(), []record.Record{own.Record}
	}
	return d
}

func recordID(domain string, entry record.Entry) string { return domain + "/" + entry.ID }

func (r *recordResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = recordTypeName
	// An update may end in another of Hover's records.
	resp.ResourceBehavior.MutableIdentity = true
}

func (r *recordResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "One DNS record. The domain's other records are left alone.",
		Attributes: map[string]schema.Attribute{
			"domain":  domainAttribute(),
			"name":    schema.StringAttribute{Required: true, MarkdownDescription: nameDescription + " Changing the name replaces the record."},
			"type":    schema.StringAttribute{Required: true, MarkdownDescription: typeDescription + " Changing the type replaces the record."},
			"content": schema.StringAttribute{Required: true, MarkdownDescription: contentDescription},
			"ttl": schema.Int64Attribute{
				Optional: true, Computed: true, Default: int64default.StaticInt64(record.DefaultTTL), MarkdownDescription: ttlDescription,
			},
			"wait_for_dns": waitAttribute(),
			"id": schema.StringAttribute{
				Computed:            true,
				MarkdownDescription: "The domain and Hover's id, such as `example.com/dns1234567`. It may change with `content` or `ttl`.",
			},
			"fqdn": schema.StringAttribute{Computed: true, MarkdownDescription: fqdnDescription},
		},
	}
}

func (r *recordResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var state recordModel
	c := r.provider.connect(&resp.Diagnostics)
	if failed(&resp.Diagnostics, req.State.Get(ctx, &state)) {
		return
	}
	// The framework wants an identity even of a resource that is gone.
	resp.Diagnostics.Append(resp.Identity.Set(ctx, state.identity())...)
	if entries, ok := c.refresh(ctx, state.declaration(), state.FQDN.IsNull(), resp); ok {
		state.setFromLive(entries[0])
		save(ctx, &resp.Diagnostics, &resp.State, resp.Identity, state, state.identity())
	}
}

// Create saves no state after a failure: a tainted record would be deleted
// first, where a rerun without state adopts it.
func (r *recordResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan recordModel
	c := r.provider.connect(&resp.Diagnostics)
	if failed(&resp.Diagnostics, req.Plan.Get(ctx, &plan)) {
		return
	}
	outcome, ok := c.writeRecords(ctx, nil, plan.declaration(), resp.Private, &resp.Diagnostics)
	if !ok {
		return
	}
	plan.setFromLive(outcome.Holds[0])
	if outcome.Adopted {
		resp.Diagnostics.AddWarning("Adopted a record that "+plan.domain()+" already had",
			fmt.Sprintf("The %s record of %s already existed, so this resource now manages it. Destroying this resource will delete it.",
				plan.entry().Type,
				plan.FQDN.ValueString()))
	}
	save(ctx, &resp.Diagnostics, &resp.State, resp.Identity, plan, plan.identity())
}

// Update keeps the old state after a failure, so that the rerun still knows the old record.
func (r *recordResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var state, plan recordModel
	c := r.provider.connect(&resp.Diagnostics)
	if failed(&resp.Diagnostics, req.State.Get(ctx, &state)) || failed(&resp.Diagnostics, req.Plan.Get(ctx, &plan)) {
		return
	}
	if outcome, ok := c.writeRecords(ctx, new(state.declaration()), plan.declaration(), resp.Private, &resp.Diagnostics); ok {
		plan.setFromLive(outcome.Holds[0])
		save(ctx, &resp.Diagnostics, &resp.State, resp.Identity, plan, plan.identity())
	}
}

func (r *recordResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	destroy(ctx, r.provider, recordModel.declaration, "delete records", req, resp)
}
