package provider

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// mostShownMistakes keeps one slip in a generated list from filling the terminal.
const mostShownMistakes = 20

func (r *zoneResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var config zoneModel
	if failed(&resp.Diagnostics, req.Config.Get(ctx, &config)) {
		return
	}
	for i, element := range config.Ignore.Elements() {
		spec, known := ruleSpec(element)
		if _, err := record.ParseRule(config.domain(), spec); known && err != nil {
			resp.Diagnostics.AddAttributeError(path.Root("ignore").AtListIndex(i), "Invalid ignore rule", sentence(err))
		}
	}
	mistakes := config.mistakes()
	if more := len(mistakes) - mostShownMistakes; more > 0 {
		mistakes = append(mistakes[:mostShownMistakes], fmt.Sprintf("There are %d more mistakes; correct those shown to see them.", more))
	}
	for _, mistake := range mistakes {
		resp.Diagnostics.AddAttributeError(path.Root("records"), "Invalid record", mistake)
	}
}

func (m zoneModel) mistakes() (mistakes []string) {
	elements := m.Records.Elements()
	if len(elements) > record.MaxPerZone {
		return []string{fmt.Sprintf("The zone declares %d records, over the limit of %d. Check the expression that makes them.", len(elements), record.MaxPerZone)}
	}
	if slices.ContainsFunc(elements, attr.Value.IsNull) {
		return []string{"One of the records is null. Filter it out, as with [for r in local.records : r if r != null]."}
	}
	zone := m.zone()
	for _, spelled := range spelledRecords(m.Records) {
		if err := spelled.check(zone.Domain); err != nil {
			mistakes = append(mistakes, fmt.Sprintf("  %s\n\n%s", spelled, sentence(err)))
		} else if spelled.known() && zone.Ignore.Covers(spelled.meaning(zone.Domain)) {
			mistakes = append(mistakes, fmt.Sprintf("  %s\n\nThis record is both declared and ignored. Remove it from records, or narrow the rule.", spelled))
		}
	}
	if len(mistakes) > 0 {
		return mistakes
	}
	for _, err := range record.CheckTogether(zone.Records) {
		mistakes = append(mistakes, err.Error()+".")
	}
	return mistakes
}
