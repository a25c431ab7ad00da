package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/zonefile"
)

var _ datasource.DataSource = (*zoneDataSource)(nil)

type zoneDataSource struct{ provider *hoverProvider }

type zoneData struct {
	Domain   types.String `tfsdk:"domain"`
	Records  types.List   `tfsdk:"records"`
	ZoneFile types.String `tfsdk:"zone_file"`
}

func domainArgument() schema.Attribute {
	return schema.StringAttribute{
		Required: true, Validators: parseValidator("domain", record.ParseDomain), MarkdownDescription: domainDescription,
	}
}

func computedString(description string) schema.Attribute {
	return schema.StringAttribute{Computed: true, MarkdownDescription: description}
}

func recordResults() map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"name":    computedString("The name within the domain, or `@` for the apex."),
		"type":    computedString("The record type."),
		"content": computedString("The value. Hosts are in lower case without a final dot, and TXT has no quotes."),
		"ttl":     schema.Int64Attribute{Computed: true, MarkdownDescription: "The TTL in seconds."},
	}
}

func (d *zoneDataSource) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = zoneTypeName
}

func (d *zoneDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Everything that Hover holds for a domain, as records and as a zone file.",
		Attributes: map[string]schema.Attribute{
			"domain": domainArgument(),
			// Terraform sees a set: see nestingServer.
			"records": schema.ListNestedAttribute{
				Computed: true, NestedObject: schema.NestedAttributeObject{Attributes: recordResults()},
				MarkdownDescription: "The records, in the shape that the `hover_dns_zone` resource takes. Types that it cannot write are here too.",
			},
			"zone_file": computedString("The records as a BIND zone file, without SOA and apex NS, which Hover does not list."),
		},
	}
}

func (d *zoneDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	var data zoneData
	c := d.provider.connect(&resp.Diagnostics)
	if failed(&resp.Diagnostics, req.Config.Get(ctx, &data)) {
		return
	}
	domain := normalDomain(data.Domain)
	live, err := c.Read(ctx, domain, account.IfEmpty)
	if reported(&resp.Diagnostics, readFailure, err) {
		return
	}
	distinct, copied := record.Collapse(live.Entries)
	warnOfCopies(domain, copied, &resp.Diagnostics)
	records := record.Records(distinct)
	data.Records, data.ZoneFile = recordList(domain, records), types.StringValue(zonefile.Format(domain, records))
	resp.Diagnostics.Append(resp.State.Set(ctx, data)...)
}
