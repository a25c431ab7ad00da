package provider

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/export"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

const (
	zoneTypeName = "hover_dns_zone"
	// recordSetsImportSuffix follows the domain in an import id, for state in the form of record_sets.
	recordSetsImportSuffix = "/record_sets"
)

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

var ruleAttributes = schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
	"name": schema.StringAttribute{Optional: true, MarkdownDescription: "Exactly this name. `*` is the wildcard record, not a pattern."},
	"name_glob": schema.StringAttribute{
		Optional: true, MarkdownDescription: "A pattern for the name within the domain, with `*` (which spans dots), `?` and `[a-z]`.",
	},
	"type": schema.StringAttribute{Optional: true, MarkdownDescription: "A record type."},
}}

func (r *zoneResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = zoneTypeName
}

func (r *zoneResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "All the DNS records of a domain, except ignored ones and types that Hover does not let us write. " +
			"It deletes only what a plan has shown.",
		Attributes: map[string]schema.Attribute{
			"id":     domainIDAttribute(),
			"domain": domainAttribute(),
			// Terraform sees these two as nested attributes: see nestingServer.
			"record_sets": schema.MapAttribute{
				Optional: true, ElementType: recordSetObject,
				MarkdownDescription: "The records that the domain should have, by name and type, such as `\"www A\"` or `\"@ MX\"`. " +
					"`{}` is allowed. Give exactly one of this and `records`.",
			},
			"records": schema.ListAttribute{
				Optional: true, ElementType: recordObject,
				MarkdownDescription: "The records as a list, in place of `record_sets`. Use it for a computed list. `[]` is allowed. " +
					"Large zones plan much more slowly in this form.",
			},
			"ignore": schema.ListNestedAttribute{
				Optional: true, NestedObject: ruleAttributes,
				MarkdownDescription: "Rules for records to leave alone. A rule covers the records that match all of its fields, " +
					"and needs at least one.",
			},
			"delete_on_destroy": schema.BoolAttribute{
				Optional: true, Computed: true, Default: booldefault.StaticBool(false),
				MarkdownDescription: "Whether destroying the resource deletes the records in its state. " +
					"Defaults to `false`, which leaves them at Hover.",
			},
			"max_deletions": schema.Int64Attribute{
				Optional: true, Validators: []validator.Int64{int64validator.AtLeast(0)},
				MarkdownDescription: "A plan or a destroy fails if it would delete more records than this. " +
					"See [Limiting deletions](#limiting-deletions). " +
					"No limit by default.",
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
	if entries, ok := c.refresh(ctx, r.declaration(state), state.DeleteOnDestroy.IsNull(), resp); ok {
		state.setFromLive(record.Records(entries))
		state.DeleteOnDestroy = orDefault(state.DeleteOnDestroy)
		resp.Diagnostics.Append(resp.State.Set(ctx, state)...)
	}
}

// ImportState sets the form and the ignore rule that the id asks for, and leaves the records to Read.
func (r *zoneResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	var asSets, ignoresChallenges bool
	req.ID, ignoresChallenges = strings.CutSuffix(strings.TrimSpace(req.ID), export.ChallengesImportSuffix)
	req.ID, asSets = strings.CutSuffix(req.ID, recordSetsImportSuffix)
	r.provider.importDomain(ctx, req, resp)
	if asSets && !resp.Diagnostics.HasError() {
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("record_sets"), types.MapValueMust(recordSetObject, nil))...)
	}
	if ignoresChallenges && !resp.Diagnostics.HasError() {
		rule, at := export.ChallengeRule(), path.Root("ignore").AtListIndex(0)
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, at.AtName("name_glob"), rule.NameGlob)...)
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, at.AtName("type"), rule.Type)...)
	}
}

// Create saves no state after a failure: a tainted zone would be destroyed
// first, where a rerun without state adopts what was written.
func (r *zoneResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan zoneModel
	c := r.provider.connect(&resp.Diagnostics)
	if failed(&resp.Diagnostics, req.Plan.Get(ctx, &plan)) {
		return
	}
	if _, ok := c.writeRecords(ctx, nil, r.declaration(plan), resp.Private, &resp.Diagnostics); ok {
		save(ctx, &resp.Diagnostics, &resp.State, resp.Identity, plan, plan.identity())
	}
}

// Update saves what is true after a failure.
func (r *zoneResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var state, plan zoneModel
	c := r.provider.connect(&resp.Diagnostics)
	if failed(&resp.Diagnostics, req.State.Get(ctx, &state)) || failed(&resp.Diagnostics, req.Plan.Get(ctx, &plan)) {
		return
	}
	outcome, ok := c.writeRecords(ctx, new(r.declaration(state)), r.declaration(plan), resp.Private, &resp.Diagnostics)
	if !ok && !outcome.Decided {
		return
	}
	if !ok {
		plan.setFromLive(record.Records(outcome.Holds), state)
	}
	plan.ID = state.ID
	save(ctx, &resp.Diagnostics, &resp.State, resp.Identity, plan, plan.identity())
}

func (r *zoneResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	destroy(ctx, r.provider, r.declaration, "delete records", req, resp)
}
