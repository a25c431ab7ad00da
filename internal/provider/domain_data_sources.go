package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
)

var (
	_ datasource.DataSource = (*domainDataSource)(nil)
	_ datasource.DataSource = (*domainsDataSource)(nil)
)

type (
	domainDataSource  struct{ provider *hoverProvider }
	domainsDataSource struct{ provider *hoverProvider }
)

type domainData struct {
	Domain         types.String `tfsdk:"domain"`
	Status         types.String `tfsdk:"status"`
	RegisteredDate types.String `tfsdk:"registered_date"`
	RenewalDate    types.String `tfsdk:"renewal_date"`
	AutoRenew      types.Bool   `tfsdk:"auto_renew"`
	Locked         types.Bool   `tfsdk:"locked"`
	WhoisPrivacy   types.Bool   `tfsdk:"whois_privacy"`
	Nameservers    []string     `tfsdk:"nameservers"`
	UsesHoverDNS   types.Bool   `tfsdk:"uses_hover_dns"`
}

type domainsData struct {
	Domains []domainData `tfsdk:"domains"`
}

func describeDomain(info hover.Domain) domainData {
	text := func(value string) types.String {
		return choose(value == "", types.StringNull(), types.StringValue(value))
	}
	flag := func(setting hover.Setting) types.Bool {
		return switchValue(info.Switches[setting])
	}
	return domainData{
		Domain: text(info.Name), Status: text(info.Status), RegisteredDate: text(info.RegisteredDate), RenewalDate: text(info.RenewalDate),
		AutoRenew: flag(hover.AutoRenew), Locked: flag(hover.Locked), WhoisPrivacy: flag(hover.WhoisPrivacy),
		Nameservers: append([]string{}, info.Nameservers...), UsesHoverDNS: types.BoolValue(info.UsesHoverDNS()),
	}
}

func domainResults(domain schema.Attribute) map[string]schema.Attribute {
	attributes := map[string]schema.Attribute{
		"domain":          domain,
		"status":          computedString("Hover's word for the domain's state, such as `active`."),
		"registered_date": computedString("When the domain was registered, as `YYYY-MM-DD`."),
		"renewal_date":    computedString("When the domain is due for renewal, as `YYYY-MM-DD`."),
		"nameservers": schema.ListAttribute{
			Computed: true, ElementType: types.StringType, MarkdownDescription: "The hosts that the domain is delegated to, sorted.",
		},
		"uses_hover_dns": schema.BoolAttribute{Computed: true, MarkdownDescription: "Whether every nameserver is one of Hover's."},
	}
	for _, s := range switches {
		attributes[s.argument] = schema.BoolAttribute{Computed: true, MarkdownDescription: s.meaning + " Null where Hover gives no value."}
	}
	return attributes
}

func (d *domainDataSource) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = "hover_domain"
}

func (d *domainDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A domain's registration, without contact or billing data.",
		Attributes:          domainResults(domainArgument()),
	}
}

func (d *domainDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	var config domainData
	c := d.provider.connect(&resp.Diagnostics)
	if failed(&resp.Diagnostics, req.Config.Get(ctx, &config)) {
		return
	}
	info, err := c.Domain(ctx, normalDomain(config.Domain))
	if reported(&resp.Diagnostics, readFailure, err) {
		return
	}
	data := describeDomain(info)
	data.Domain = config.Domain
	resp.Diagnostics.Append(resp.State.Set(ctx, data)...)
}

func (d *domainsDataSource) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = "hover_domains"
}

func (d *domainsDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Every domain in the account, without contact or billing data.",
		Attributes: map[string]schema.Attribute{
			"domains": schema.ListNestedAttribute{
				Computed: true, MarkdownDescription: "The domains, sorted by name.",
				NestedObject: schema.NestedAttributeObject{Attributes: domainResults(computedString("The domain, in lower case and punycode."))},
			},
		},
	}
}

func (d *domainsDataSource) Read(ctx context.Context, _ datasource.ReadRequest, resp *datasource.ReadResponse) {
	c := d.provider.connect(&resp.Diagnostics)
	if c == nil {
		return
	}
	domains, err := c.Domains(ctx)
	if reported(&resp.Diagnostics, readFailure, err) {
		return
	}
	data := domainsData{Domains: make([]domainData, len(domains))}
	for i, info := range domains {
		data.Domains[i] = describeDomain(info)
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, data)...)
}
