package provider

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

type recordIdentity struct {
	Domain   string `tfsdk:"domain"`
	RecordID string `tfsdk:"record_id"`
}

func (m recordModel) identity() recordIdentity { return recordIdentity{m.domain(), m.entry().ID} }

func (r *recordResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema.Attributes = map[string]identityschema.Attribute{
		"domain":    identityschema.StringAttribute{RequiredForImport: true, Description: domainDescription},
		"record_id": identityschema.StringAttribute{RequiredForImport: true, Description: "Hover's id of the record, such as `dns1234567`."},
	}
}

func (r *recordResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	id := req.ID
	if id == "" && req.Identity != nil {
		var identity recordIdentity
		resp.Diagnostics.Append(req.Identity.Get(ctx, &identity)...)
		id = identity.Domain + "/" + identity.RecordID
	}
	c := r.provider.connect(&resp.Diagnostics)
	reference, err := record.ParseReference(id)
	if resp.Diagnostics.HasError() || reported(&resp.Diagnostics, "Invalid import id", err) {
		return
	}
	live, err := c.Read(ctx, reference.Domain, account.IfEmpty)
	if reported(&resp.Diagnostics, readFailure, err) {
		return
	}
	entry, err := soleMatch(reference, live.Entries)
	if reported(&resp.Diagnostics, fmt.Sprintf("Cannot import %q", id), err) {
		return
	}
	model := newRecordModel(reference.Domain, entry)
	model.FQDN = types.StringNull() // which tells Read that this is an import
	save(ctx, &resp.Diagnostics, &resp.State, resp.Identity, model, model.identity())
}

func soleMatch(reference record.Reference, entries []record.Entry) (record.Entry, error) {
	matches, _ := record.Collapse(record.Filter(entries, func(e record.Entry) bool { return e.IsIdentified() && reference.Matches(e) }))
	switch len(matches) {
	case 0:
		return record.Entry{}, fmt.Errorf("there is no such record in %s; the hover_dns_records data source lists those that it has, "+
			"with their ids", reference.Domain)
	case 1:
		_, err := record.ParseType(matches[0].Type)
		return matches[0], err
	}
	var rows strings.Builder
	for _, match := range matches {
		fmt.Fprintf(&rows, "  %s  %s\n", record.Printable(recordID(reference.Domain, match)), match.Record)
	}
	return record.Entry{}, wordedError{
		message{"The import id matches " + record.Count(len(matches)), rows.String() + "\nImport one of them by its id."},
	}
}
