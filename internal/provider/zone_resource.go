package provider

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/propagation"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

const zoneTypeName = "hover_dns_zone"

var (
	_ resource.ResourceWithValidateConfig = (*zoneResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*zoneResource)(nil)
	_ resource.ResourceWithImportState    = (*zoneResource)(nil)
	_ resource.ResourceWithIdentity       = (*zoneResource)(nil)
)

type zoneResource struct {
	keyedByDomain
	provider *hoverProvider
}

// ruleAttributes must hold no Default and no Computed, like those of a record.
var ruleAttributes = schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
	"name":      schema.StringAttribute{Optional: true, MarkdownDescription: "Exactly this name. `*` is the wildcard record, not a pattern."},
	"name_glob": schema.StringAttribute{Optional: true, MarkdownDescription: "A pattern for the name within the domain, with `*` (which spans dots), `?` and `[a-z]`."},
	"type":      schema.StringAttribute{Optional: true, MarkdownDescription: "A record type."},
}}

func (r *zoneResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = zoneTypeName
}

func (r *zoneResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "All the DNS records of a domain, except ignored ones and types that Hover does not let us write. It deletes only what a plan has shown.",
		Attributes: map[string]schema.Attribute{
			"id":     domainIDAttribute(),
			"domain": domainAttribute(),
			// Terraform sees a set with three required fields: see setServer.
			// With a Default or Computed in a set's element, apply mixes the elements up.
			"records": schema.ListNestedAttribute{
				Required: true, MarkdownDescription: "The records that the domain should have. `[]` is allowed.",
				NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
					"name":    schema.StringAttribute{Optional: true, MarkdownDescription: nameDescription},
					"type":    schema.StringAttribute{Optional: true, MarkdownDescription: typeDescription},
					"content": schema.StringAttribute{Optional: true, MarkdownDescription: contentDescription},
					"ttl":     schema.Int64Attribute{Optional: true, MarkdownDescription: ttlDescription},
				}},
			},
			"ignore": schema.ListNestedAttribute{
				Optional: true, NestedObject: ruleAttributes,
				MarkdownDescription: "Rules for records to leave alone. A rule covers the records that match all of its fields, and needs at least one.",
			},
			"delete_on_destroy": schema.BoolAttribute{
				Optional: true, Computed: true, Default: booldefault.StaticBool(false),
				MarkdownDescription: "Whether destroying the resource deletes the records in its state. Defaults to `false`, which leaves them at Hover.",
			},
			"max_deletions": schema.Int64Attribute{
				Optional: true, Validators: []validator.Int64{int64validator.AtLeast(0)},
				MarkdownDescription: "A plan that deletes more records than this fails, a destroy too. A record that is changed in place does not count. No limit by default.",
			},
			"wait_for_dns": waitAttribute(),
		},
	}
}

func (r *zoneResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var state zoneModel
	c := r.provider.connect(&resp.Diagnostics)
	if failed(&resp.Diagnostics, req.State.Get(ctx, &state)) {
		return
	}
	resp.Diagnostics.Append(resp.Identity.Set(ctx, state.identity())...)
	entries, err := c.Records(ctx, state.domain())
	if c.unreadable(ctx, state.domain(), err, resp) {
		return
	}
	warnOfCopies(state.domain(), state.hold(entries), &resp.Diagnostics)
	resp.Diagnostics.Append(resp.State.Set(ctx, state)...)
}

// hold makes the model describe the live entries that it owns, and gives those with copies.
func (m *zoneModel) hold(entries []record.Entry) (copied []record.Record) {
	rules, _ := m.rules()
	owned, copied := record.Collapse(record.Filter(entries, func(e record.Entry) bool { return rules.Owns(e.Record) }))
	m.Records = recordList(m.domain(), record.Records(owned), spelledRecords(m.Records))
	m.DeleteOnDestroy = types.BoolValue(m.DeleteOnDestroy.ValueBool()) // null after an import
	return copied
}

// Create saves no state after a failure: a tainted zone would be destroyed
// first, where a rerun without state adopts what was written.
func (r *zoneResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan zoneModel
	c := r.provider.connect(&resp.Diagnostics)
	if failed(&resp.Diagnostics, req.Plan.Get(ctx, &plan)) {
		return
	}
	wanted := plan.zone()
	done, _, err := c.ApplyZone(ctx, nil, wanted)
	if reported(&resp.Diagnostics, "Could not create the zone "+wanted.Domain, err) {
		return
	}
	save(ctx, &resp.Diagnostics, &resp.State, resp.Identity, plan, plan.identity())
	c.waitForDNS(ctx, plan.WaitForDNS, propagation.Change{Domain: wanted.Domain, Written: wanted.Records, Removed: done.Removed}, &resp.Diagnostics)
}

func (r *zoneResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var state, plan zoneModel
	c := r.provider.connect(&resp.Diagnostics)
	if failed(&resp.Diagnostics, req.State.Get(ctx, &state)) || failed(&resp.Diagnostics, req.Plan.Get(ctx, &plan)) {
		return
	}
	prior, wanted := state.zone(), plan.zone()
	done, now, err := c.ApplyZone(ctx, &prior, wanted)
	if reported(&resp.Diagnostics, "Could not change the zone "+wanted.Domain, err) {
		if now != nil {
			plan.Records = recordList(wanted.Domain, now, slices.Concat(spelledRecords(state.Records), spelledRecords(plan.Records)))
			save(ctx, &resp.Diagnostics, &resp.State, resp.Identity, plan, plan.identity())
		}
		return
	}
	save(ctx, &resp.Diagnostics, &resp.State, resp.Identity, plan, plan.identity())
	awaited := touchedSets(wanted, done)
	if !plan.WaitForDNS.Equal(state.WaitForDNS) {
		awaited.Written = wanted.Records
	}
	c.waitForDNS(ctx, plan.WaitForDNS, awaited, &resp.Diagnostics)
}

// touchedSets is the change to the answers of the names and types that were written or lost a record.
func touchedSets(wanted account.Zone, done account.ZonePlan) propagation.Change {
	touched := map[record.SetKey]bool{}
	for _, r := range slices.Concat(done.Written(), done.Removed) {
		touched[r.SetKey()] = true
	}
	written := record.Filter(wanted.Records, func(r record.Record) bool { return touched[r.SetKey()] })
	return propagation.Change{Domain: wanted.Domain, Written: written, Removed: done.Removed}
}

func (r *zoneResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var state zoneModel
	c := r.provider.connect(&resp.Diagnostics)
	if !failed(&resp.Diagnostics, req.State.Get(ctx, &state)) && state.DeleteOnDestroy.ValueBool() {
		reported(&resp.Diagnostics, "Could not empty the zone "+state.domain(), c.EmptyZone(ctx, state.zone()))
	}
}
