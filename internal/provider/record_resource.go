package provider

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64default"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/propagation"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

const (
	nameDescription    = "The name within the domain: `www`, `*`, or `@` for the apex. A full name such as `www.example.com` means the same."
	typeDescription    = "`A`, `AAAA`, `CNAME`, `MX`, `SRV` or `TXT`."
	contentDescription = "An address, a host, `priority host` for MX, `priority weight port host` for SRV, or text for TXT (bare or quoted)."
	ttlDescription     = "Seconds that resolvers may keep the record. Defaults to 900."
	fqdnDescription    = "The full name, in lower case and punycode, without a final dot."
)

// yieldedKey marks, in private state, a resource whose update failed after another
// resource had adopted its record. It has no record now, and is planned again.
const yieldedKey = "yielded"

var (
	_ resource.ResourceWithValidateConfig = (*recordResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*recordResource)(nil)
	_ resource.ResourceWithImportState    = (*recordResource)(nil)
	_ resource.ResourceWithIdentity       = (*recordResource)(nil)
)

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
	model.hold(entry)
	return model
}

func (m recordModel) domain() string { return normalDomain(m.Domain) }

func (m recordModel) held() record.Entry {
	_, id, _ := strings.Cut(m.ID.ValueString(), "/")
	return record.Entry{Record: m.meaning(m.domain()), ID: id}
}

// hold makes the model describe a live entry.
func (m *recordModel) hold(entry record.Entry) {
	domain := m.domain()
	m.spelledRecord = m.refreshed(domain, entry.Record)
	m.TTL = types.Int64Value(entry.TTL)
	m.ID, m.FQDN = types.StringValue(recordID(domain, entry)), types.StringValue(entry.FQDN(domain))
}

func recordID(domain string, entry record.Entry) string { return domain + "/" + entry.ID }

func (r *recordResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "hover_dns_record"
	// An update may end in another of Hover's records.
	resp.ResourceBehavior.MutableIdentity = true
}

func (r *recordResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "One DNS record. The domain's other records are left alone.",
		Attributes: map[string]schema.Attribute{
			"domain":       domainAttribute(),
			"name":         schema.StringAttribute{Required: true, MarkdownDescription: nameDescription + " Another name replaces the record."},
			"type":         schema.StringAttribute{Required: true, MarkdownDescription: typeDescription + " Another type replaces the record."},
			"content":      schema.StringAttribute{Required: true, MarkdownDescription: contentDescription},
			"ttl":          schema.Int64Attribute{Optional: true, Computed: true, Default: int64default.StaticInt64(record.DefaultTTL), MarkdownDescription: ttlDescription},
			"wait_for_dns": waitAttribute(),
			"id":           schema.StringAttribute{Computed: true, MarkdownDescription: "The domain and Hover's id, such as `example.com/dns1234567`. It may change with `content` or `ttl`."},
			"fqdn":         schema.StringAttribute{Computed: true, MarkdownDescription: fqdnDescription},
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
	domain := state.domain()
	entries, err := c.Records(ctx, domain)
	if c.unreadable(ctx, domain, err, resp) {
		return
	}
	live, found := record.Locate(entries, state.held())
	if yielded, _ := req.Private.GetKey(ctx, yieldedKey); !found || yielded != nil {
		resp.State.RemoveResource(ctx)
		return
	}
	_, copied := record.Collapse(record.Copies(entries, live.Key()))
	warnOfCopies(domain, copied, &resp.Diagnostics)
	state.hold(live)
	save(ctx, &resp.Diagnostics, &resp.State, resp.Identity, state, state.identity())
}

// Create saves no state after a failure: a tainted record would be deleted
// first, where a rerun without state adopts it.
func (r *recordResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan recordModel
	c := r.provider.connect(&resp.Diagnostics)
	if failed(&resp.Diagnostics, req.Plan.Get(ctx, &plan)) {
		return
	}
	written, ok := c.putRecord(ctx, record.Entry{}, &plan, &resp.Diagnostics)
	if !ok {
		return
	}
	if written.Adopted {
		resp.Diagnostics.AddWarning("Adopted a record that "+plan.domain()+" already had",
			fmt.Sprintf("The %s record of %s was there, so no copy was made. Destroying this resource will delete it.", written.Type, written.FQDN(plan.domain())))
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
	// With the id known, only wait_for_dns changes.
	if held := state.held(); plan.ID.IsUnknown() {
		if _, ok := c.putRecord(ctx, held, &plan, &resp.Diagnostics); !ok {
			if held.Key() != plan.held().Key() && c.IsClaimed(ctx, state.domain(), held) {
				resp.Diagnostics.Append(resp.Private.SetKey(ctx, yieldedKey, []byte("true"))...)
			}
			return
		}
	} else {
		c.waitForDNS(ctx, plan.WaitForDNS, propagation.Change{Domain: state.domain(), Written: []record.Record{held.Record}}, &resp.Diagnostics)
	}
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, yieldedKey, nil)...)
	save(ctx, &resp.Diagnostics, &resp.State, resp.Identity, plan, plan.identity())
}

func (c *connection) putRecord(ctx context.Context, held record.Entry, plan *recordModel, diags *diag.Diagnostics) (account.Written, bool) {
	domain := plan.domain()
	want := plan.meaning(domain)
	written, err := c.PutRecord(ctx, domain, held, want)
	if reported(diags, fmt.Sprintf("Could not write %s %s", want.FQDN(domain), want.Type), err) {
		return written, false
	}
	plan.hold(written.Entry)
	c.waitForDNS(ctx, plan.WaitForDNS, propagation.Change{Domain: domain, Written: []record.Record{want}, Removed: written.Removed}, diags)
	return written, true
}

func (r *recordResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var state recordModel
	c := r.provider.connect(&resp.Diagnostics)
	if failed(&resp.Diagnostics, req.State.Get(ctx, &state)) {
		return
	}
	created, err := c.DeleteRecord(ctx, state.domain(), state.held())
	reported(&resp.Diagnostics, "Could not delete "+state.FQDN.ValueString(), err)
	if len(created) > 0 {
		resp.Diagnostics.AddWarning("A record that had given up waiting was created after all", record.Table(state.domain(), created)+
			"\n\nThis delete made room for it, and the name would have been left without an answer. Apply again, and its resource adopts it.")
	}
}
