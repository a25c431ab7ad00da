package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

var _ function.Function = parseZoneFileFunction{}

type parseZoneFileFunction struct{}

func (parseZoneFileFunction) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = "parse_zone_file"
}

func (parseZoneFileFunction) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Summary: "Reads a BIND zone file into records",
		MarkdownDescription: "Gives a zone file's records in normal spelling and in the shape that `hover_dns_zone` takes. " +
			"It drops SOA and apex NS, which are Hover's to set, and returns all else, types that Hover lacks too. " +
			"Without `$TTL` a record has 900. An empty text and `$INCLUDE` are refused, and a file may make at most 10,000 records.",
		Parameters: []function.Parameter{
			function.StringParameter{Name: "text", MarkdownDescription: "The zone file's text."},
			function.StringParameter{Name: "domain", MarkdownDescription: "The domain that the file describes, which is its origin until `$ORIGIN` says otherwise."},
		},
		Return: function.ListReturn{ElementType: recordObject},
	}
}

func (parseZoneFileFunction) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var text, spelledDomain string
	if resp.Error = req.Arguments.Get(ctx, &text, &spelledDomain); resp.Error != nil {
		return
	}
	domain, err := record.ParseDomain(spelledDomain)
	if err != nil {
		resp.Error = function.NewArgumentFuncError(1, err.Error())
		return
	}
	records, err := record.ParseZoneFile(text, domain)
	if err != nil {
		resp.Error = function.NewArgumentFuncError(0, err.Error())
		return
	}
	resp.Error = resp.Result.Set(ctx, recordList(domain, records, nil))
}
