package provider

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

const (
	nameFilterDescription = "Only records of this name, in any spelling."
	typeFilterDescription = "Only records of this type."
)

var _ datasource.DataSource = (*recordsDataSource)(nil)

type recordsDataSource struct{ provider *hoverProvider }

// recordFilter selects records, for the data source and for terraform query.
type recordFilter struct {
	Domain types.String `tfsdk:"domain"`
	Name   types.String `tfsdk:"name"`
	Type   types.String `tfsdk:"type"`
}

type recordsData struct {
	recordFilter
	Records []recordDetails `tfsdk:"records"`
}

type recordDetails struct {
	spelledRecord
	ID        string  `tfsdk:"id"`
	FQDN      string  `tfsdk:"fqdn"`
	IsDefault bool    `tfsdk:"is_default"`
	Priority  *int64  `tfsdk:"priority"`
	Weight    *int64  `tfsdk:"weight"`
	Port      *int64  `tfsdk:"port"`
	Target    *string `tfsdk:"target"`
}

// apply takes any name within the domain, since Hover may hold one that we would not write.
func (f recordFilter) apply(domain string, entries []record.Entry) ([]record.Entry, error) {
	name, err := record.ParseName(domain, f.Name.ValueString())
	if errors.Is(err, record.ErrOutsideDomain) {
		return nil, err
	}
	kind, _ := record.ParseAnyType(f.Type.ValueString()) // checked by its validator
	return record.Filter(entries, func(e record.Entry) bool {
		return (f.Name.IsNull() || e.Name == name) && (f.Type.IsNull() || e.Type == kind)
	}), nil
}

func (d *recordsDataSource) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = "hover_dns_records"
}

func (d *recordsDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	details := recordResults()
	details["id"] = computedString("The id that `hover_dns_record` imports, such as `example.com/dns1234567`.")
	details["fqdn"] = computedString(fqdnDescription)
	details["is_default"] = schema.BoolAttribute{
		Computed: true, MarkdownDescription: "Whether Hover put the record there when the domain was registered.",
	}
	details["priority"] = schema.Int64Attribute{Computed: true, MarkdownDescription: "For MX and SRV."}
	details["weight"] = schema.Int64Attribute{Computed: true, MarkdownDescription: "For SRV."}
	details["port"] = schema.Int64Attribute{Computed: true, MarkdownDescription: "For SRV."}
	details["target"] = computedString("The host, for CNAME, MX and SRV.")
	resp.Schema = schema.Schema{
		MarkdownDescription: "A domain's records with their ids and fields, filtered by name and type.",
		Attributes: map[string]schema.Attribute{
			"domain": domainArgument(),
			"name":   schema.StringAttribute{Optional: true, MarkdownDescription: nameFilterDescription},
			"type": schema.StringAttribute{
				Optional: true, Validators: parseValidator("type", record.ParseAnyType), MarkdownDescription: typeFilterDescription,
			},
			"records": schema.ListNestedAttribute{
				Computed: true, NestedObject: schema.NestedAttributeObject{Attributes: details},
				MarkdownDescription: "The matches, sorted by name, type and content. Empty where there are none.",
			},
		},
	}
}

func (d *recordsDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	var data recordsData
	c := d.provider.connect(&resp.Diagnostics)
	if failed(&resp.Diagnostics, req.Config.Get(ctx, &data)) {
		return
	}
	domain := normalDomain(data.Domain)
	live, err := c.Read(ctx, domain, account.IfEmpty)
	if reported(&resp.Diagnostics, readFailure, err) {
		return
	}
	entries, err := data.apply(domain, live.Entries)
	if reported(&resp.Diagnostics, "Invalid name", err) {
		return
	}
	distinct, copied := record.Collapse(entries)
	warnOfCopies(domain, copied, &resp.Diagnostics)
	data.Records = make([]recordDetails, len(distinct))
	for i, entry := range distinct {
		fields := entry.Fields()
		data.Records[i] = recordDetails{
			spelledRecord: spell(domain, entry.Record), ID: recordID(domain, entry), FQDN: entry.FQDN(domain), IsDefault: entry.Default,
			Priority: fields.Priority, Weight: fields.Weight, Port: fields.Port, Target: fields.Target,
		}
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, data)...)
}
