package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/recordtable"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/zonefile"
)

// parseFunction reads a domain's records from a text.
type parseFunction struct {
	name, summary, description string
	// text and domain describe the arguments.
	text, domain string
	parse        func(text, domain string) ([]record.Record, error)
}

var _ function.Function = parseFunction{}

var parseZoneFile = parseFunction{
	name: "parse_zone_file", summary: "Reads a BIND zone file into records", parse: zonefile.Parse,
	description: "Returns the records of a zone file, in the form that `hover_dns_zone` takes as `records`. It leaves out the SOA and " +
		"the domain's own NS records, which Hover sets. It returns every other record, even of a type that Hover lacks, so " +
		"filter those as in the example. [Zone files](../guides/zone-files.md) lists what it reads and what it refuses.",
	text:   "The zone file's text.",
	domain: "The domain that the file describes, which is its origin until `$ORIGIN` says otherwise.",
}

var parseRecordTable = parseFunction{
	name: "parse_record_table", summary: "Reads a table of DNS records", parse: recordtable.Parse,
	description: "Returns the records of a CSV file, or of a table that you pasted from a web page. " +
		"The result is like that of [`parse_zone_file`](parse_zone_file.md), so it may have types that Hover lacks.",
	text: "The table's text.", domain: "The domain whose records to return.",
}

func (f parseFunction) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = f.name
}

func (f parseFunction) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Summary: f.summary, MarkdownDescription: f.description, Return: function.ListReturn{ElementType: recordObject},
		Parameters: []function.Parameter{
			function.StringParameter{Name: "text", MarkdownDescription: f.text},
			function.StringParameter{Name: "domain", MarkdownDescription: f.domain},
		},
	}
}

func (f parseFunction) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var text, spelledDomain string
	resp.Error = req.Arguments.Get(ctx, &text, &spelledDomain)
	if resp.Error != nil {
		return
	}
	domain, err := record.ParseDomain(spelledDomain)
	if err != nil {
		resp.Error = function.NewArgumentFuncError(1, err.Error())
		return
	}
	records, err := f.parse(text, domain)
	if err != nil {
		resp.Error = function.NewArgumentFuncError(0, err.Error())
		return
	}
	resp.Error = resp.Result.Set(ctx, recordList(domain, records))
}
