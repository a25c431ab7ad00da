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
	return types.ObjectValueMust(recordObject.AttrTypes, map[string]attr.Value{"name": s.Name, "type": s.Type, "content": s.Content, "ttl": s.TTL})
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
		if rule, err := record.ParseRule(m.domain(), spec); known && err == nil {
			rules = append(rules, rule)
		} else {
			complete = false
		}
	}
	return rules, complete
}

// scope holds what is known of a state or a plan.
func (r *zoneResource) scope(m zoneModel) scope {
	rules, complete := m.rules()
	s := scope{kind: tfrun.Zone, wait: m.WaitForDNS, importID: m.domain()}
	s.Domain, s.Owns = m.domain(), rules.Owns
	if isSet(m.MaxDeletions) {
		s.MaxDeletions = r.provider.maxDeletions(s.Domain, m.MaxDeletions.ValueInt64Pointer())
	}
	if !complete || m.Records.IsUnknown() || m.RecordSets.IsUnknown() {
		s.addAnything()
	}
	if isSet(m.RecordSets) {
		s.importID += recordSetsImportSuffix
	}
	for _, spelled := range spelledRecords(m.Records) {
		s.add(spelled)
	}
	_, sets := valueSets(m.RecordSets)
	for _, set := range sets {
		s.addSet(set)
	}
	return s
}

// followSpelling gives planned records and rules their prior spelling, so that spelling is no change.
func (m *zoneModel) followSpelling(prior zoneModel) {
	if rules, priorRules := m.Ignore.Elements(), prior.Ignore.Elements(); len(rules) > 0 {
		for i := range min(len(rules), len(priorRules)) {
			rules[i] = followRule(m.domain(), rules[i].(types.Object), priorRules[i].(types.Object))
		}
		m.Ignore = types.ListValueMust(ruleAttributes.Type(), rules)
	}
	domain := m.domain()
	if m.RecordSets = followSets(domain, m.RecordSets, prior.RecordSets); !isSet(m.Records) {
		return
	}
	earlier := map[record.Record]spelledRecord{}
	for _, spelled := range spelledRecords(prior.Records) {
		earlier[spelled.meaning(domain)] = spelled
	}
	elements := m.Records.Elements()
	for i, planned := range spelledRecords(m.Records) {
		if !planned.known() && !elements[i].IsUnknown() {
			elements[i] = planned.openToRespelling(domain, earlier).object()
		} else if spelled, found := earlier[planned.meaning(domain)]; found && planned.known() {
			elements[i] = spelled.object()
		}
	}
	m.Records = types.ListValueMust(recordObject, elements)
}

// followRule goes field by field, so that a known field is planned alike whether or not the others are known.
func followRule(domain string, planned, prior types.Object) attr.Value {
	if !isSet(planned) {
		return planned
	}
	fieldTypes, fields := ruleAttributes.Type().(types.ObjectType).AttrTypes, planned.Attributes()
	for name, earlier := range prior.Attributes() {
		meaning := func(value attr.Value) record.Rule {
			alone := map[string]*string{name: value.(types.String).ValueStringPointer()}
			rule, _ := record.ParseRule(domain, record.RuleSpec{Name: alone["name"], NameGlob: alone["name_glob"], Type: alone["type"]})
			return rule
		}
		if isSet(fields[name]) && isSet(earlier) && meaning(fields[name]) == meaning(earlier) {
			fields[name] = earlier
		}
	}
	return types.ObjectValueMust(fieldTypes, fields)
}

// openToRespelling makes unknown what may take a prior spelling once the rest
// is known. Terraform refuses an apply that changes a known value.
func (s spelledRecord) openToRespelling(domain string, earlier map[record.Record]spelledRecord) spelledRecord {
	unknown := spelledRecord{types.StringUnknown(), types.StringUnknown(), types.StringUnknown(), types.Int64Unknown()}
	open, mayBeIn := s, s.mayBeIn(domain)
	for meaning, spelled := range earlier {
		if !mayBeIn(meaning.SetKey()) {
			continue
		}
		if same := s.agreement(domain, meaning); (same.content || s.Content.IsUnknown()) && (same.ttl || s.TTL.IsUnknown()) {
			open = open.over(unknown, agreement{s.Name.Equal(spelled.Name), s.Type.Equal(spelled.Type), s.Content.Equal(spelled.Content), s.TTL.Equal(spelled.TTL)})
		}
	}
	return open
}

// mayBeIn tells which sets the record may be in, once its name and type are known.
func (s spelledRecord) mayBeIn(domain string) func(record.SetKey) bool {
	own := s.meaning(domain)
	return func(set record.SetKey) bool {
		return (s.Name.IsUnknown() || own.Name == set.Name) && (s.Type.IsUnknown() || own.Type == set.Type)
	}
}
