package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
)

var recordObject = types.ObjectType{AttrTypes: map[string]attr.Type{
	"name": types.StringType, "type": types.StringType, "content": types.StringType, "ttl": types.Int64Type,
}}

type zoneModel struct {
	domainKey
	Records         types.List   `tfsdk:"records"`
	RecordSets      types.Map    `tfsdk:"record_sets"`
	Ignore          types.List   `tfsdk:"ignore"`
	DeleteOnDestroy types.Bool   `tfsdk:"delete_on_destroy"`
	MaxDeletions    types.Int64  `tfsdk:"max_deletions"`
	WaitForDNS      types.String `tfsdk:"wait_for_dns"`
}

// field reads one of an element's attributes. An unknown element has none, and all of it is unknown.
func field[T attr.Value](attributes map[string]attr.Value, name string, unknown T) T {
	if value, ok := attributes[name].(T); ok {
		return value
	}
	return unknown
}

// spelledRecords reads the list by hand, which is many times quicker than by reflection.
func spelledRecords(list types.List) []spelledRecord {
	elements := list.Elements()
	records := make([]spelledRecord, len(elements))
	for i, element := range elements {
		attributes := element.(types.Object).Attributes() // a copy at each call
		text := func(name string) types.String { return field(attributes, name, types.StringUnknown()) }
		records[i] = spelledRecord{text("name"), text("type"), text("content"), field(attributes, "ttl", types.Int64Unknown())}
	}
	return records
}

func (s spelledRecord) object() attr.Value {
	return types.ObjectValueMust(recordObject.AttrTypes, map[string]attr.Value{
		"name": s.Name, "type": s.Type, "content": s.Content, "ttl": s.TTL,
	})
}

// recordList gives records in normal spelling, each with its TTL.
func recordList(domain string, records []record.Record) types.List {
	elements := make([]attr.Value, len(records))
	for i, r := range records {
		elements[i] = spell(domain, r).object()
	}
	return types.ListValueMust(recordObject, elements)
}

// list spells records as the earlier ones do, as far as it has them. Any other omits the default
// TTL, as an export does: the CLI is three times slower with a set that is spelled unlike its configuration.
func (s spellings) list(domain string, records []record.Record) types.List {
	elements := make([]attr.Value, len(records))
	for i, r := range records {
		elements[i] = s[r.Key()].refreshed(domain, r).object()
	}
	return types.ListValueMust(recordObject, elements)
}

// setFromLive makes the model describe records that are in display order. It keeps its form, and the
// spelling that it or an earlier model has.
func (m *zoneModel) setFromLive(records []record.Record, earlier ...zoneModel) {
	var spelled []spelledRecord
	var sets []types.Map
	for _, model := range append(earlier, *m) {
		spelled, sets = append(spelled, spelledRecords(model.Records)...), append(sets, model.RecordSets)
	}
	if m.RecordSets.IsNull() {
		m.Records = spellingsOf(m.domain(), spelled).list(m.domain(), records)
	} else {
		m.RecordSets = recordSetMap(m.domain(), records, sets...)
	}
}

// spelled gives the records of either form.
func (m zoneModel) spelled() []spelledRecord {
	spelled := spelledRecords(m.Records)
	_, sets := valueSets(m.RecordSets)
	for _, set := range sets {
		spelled = append(spelled, set.spelled()...)
	}
	return spelled
}

// ruleSpec reports false for a rule that is not wholly known.
func ruleSpec(element attr.Value) (record.RuleSpec, bool) {
	if element.IsNull() {
		return record.RuleSpec{}, true
	}
	attributes, known := element.(types.Object).Attributes(), true
	text := func(name string) *string {
		value := field(attributes, name, types.StringUnknown())
		known = known && !value.IsUnknown()
		return value.ValueStringPointer()
	}
	spec := record.RuleSpec{Name: text("name"), NameGlob: text("name_glob"), Type: text("type")}
	return spec, known
}

// rules gives those that are known and valid, and reports whether that is all of them.
func (m zoneModel) rules() (rules record.Ignore, complete bool) {
	complete = !m.Ignore.IsUnknown()
	for _, element := range m.Ignore.Elements() {
		spec, known := ruleSpec(element)
		if rule, _ := record.ParseRule(m.domain(), spec); known && rule != (record.Rule{}) {
			rules = append(rules, rule)
		} else {
			complete = false
		}
	}
	return rules, complete
}

// declaration holds what is known of a state or a plan.
func (r *zoneResource) declaration(m zoneModel) declaration {
	rules, complete := m.rules()
	d := declaration{wait: m.WaitForDNS, importID: m.domain()}
	d.Kind, d.Domain, d.Owns, d.OnlyForgotten = tfrun.Zone, m.domain(), rules.Owns, !m.DeleteOnDestroy.ValueBool()
	d.OneTTLPerSet, d.NoTTL = !m.RecordSets.IsNull(), map[record.SetKey]bool{}
	if isSet(m.MaxDeletions) {
		d.MaxDeletions = r.provider.maxDeletions(d.Domain, m.MaxDeletions.ValueInt64Pointer())
	}
	if !complete || m.Records.IsUnknown() || m.RecordSets.IsUnknown() {
		d.addAnything()
	}
	if isSet(m.RecordSets) {
		d.importID += recordSetsImportSuffix
	}
	for _, spelled := range spelledRecords(m.Records) {
		d.add(spelled)
	}
	_, sets := valueSets(m.RecordSets)
	for _, set := range sets {
		d.addSet(set)
	}
	return d
}

// mayBeIn tells which sets the record may be in, once its name and type are known.
func (s spelledRecord) mayBeIn(domain string) func(record.SetKey) bool {
	own := s.meaning(domain)
	return func(set record.SetKey) bool {
		return (s.Name.IsUnknown() || own.Name == set.Name) && (s.Type.IsUnknown() || own.Type == set.Type)
	}
}
