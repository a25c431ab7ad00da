package provider

import (
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

var recordObject = types.ObjectType{AttrTypes: map[string]attr.Type{
	"name": types.StringType, "type": types.StringType, "content": types.StringType, "ttl": types.Int64Type,
}}

type zoneModel struct {
	domainKey
	Records         types.List   `tfsdk:"records"`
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

// recordList spells records as the earlier list does, as far as it has them.
func recordList(domain string, records []record.Record, earlier []spelledRecord) types.List {
	spellings := make(map[record.Key]spelledRecord, len(earlier))
	for _, spelled := range earlier {
		spellings[spelled.meaning(domain).Key()] = spelled
	}
	elements := make([]attr.Value, len(records))
	for i, r := range records {
		if spelled, found := spellings[r.Key()]; found {
			elements[i] = spelled.refreshed(domain, r).object()
		} else {
			elements[i] = spell(domain, r).object()
		}
	}
	return types.ListValueMust(recordObject, elements)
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

// zone holds what is known of the model.
func (m zoneModel) zone() account.Zone {
	zone := account.Zone{Domain: m.domain()}
	zone.Ignore, _ = m.rules()
	if isSet(m.MaxDeletions) {
		zone.MaxDeletions = m.MaxDeletions.ValueInt64Pointer()
	}
	for _, spelled := range spelledRecords(m.Records) {
		if spelled.known() {
			zone.Records = append(zone.Records, spelled.meaning(zone.Domain))
		}
	}
	return zone
}

// followSpelling gives planned records and rules their prior spelling, so that spelling is no change.
func (m *zoneModel) followSpelling(prior zoneModel) {
	if rules, priorRules := m.Ignore.Elements(), prior.Ignore.Elements(); len(rules) > 0 {
		for i := range min(len(rules), len(priorRules)) {
			rules[i] = followRule(m.domain(), rules[i].(types.Object), priorRules[i].(types.Object))
		}
		m.Ignore = types.ListValueMust(ruleAttributes.Type(), rules)
	}
	if !isSet(m.Records) {
		return
	}
	domain := m.domain()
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
	open, mayShareSet := s, s.mayShareSet(domain)
	for meaning, spelled := range earlier {
		if !mayShareSet(meaning) {
			continue
		}
		if same := s.agreement(domain, meaning); (same.content || s.Content.IsUnknown()) && (same.ttl || s.TTL.IsUnknown()) {
			open = open.over(unknown, agreement{s.Name.Equal(spelled.Name), s.Type.Equal(spelled.Type), s.Content.Equal(spelled.Content), s.TTL.Equal(spelled.TTL)})
		}
	}
	return open
}

// mayShareSet tells which records may have this one's name and type, once those are known.
func (s spelledRecord) mayShareSet(domain string) func(record.Record) bool {
	own := s.meaning(domain)
	return func(r record.Record) bool {
		return (s.Name.IsUnknown() || own.Name == r.Name) && (s.Type.IsUnknown() || own.Type == r.Type)
	}
}

// undecided tells which records an unknown value may yet declare, replace or ignore.
// It is nil for a zone that is wholly known.
func (m zoneModel) undecided() func(record.Record) bool {
	if _, complete := m.rules(); !complete || m.Records.IsUnknown() {
		return func(record.Record) bool { return true }
	}
	var open []func(record.Record) bool
	for _, spelled := range spelledRecords(m.Records) {
		if !spelled.known() {
			open = append(open, spelled.mayShareSet(m.domain()))
		}
	}
	if open == nil {
		return nil
	}
	return func(r record.Record) bool {
		return slices.ContainsFunc(open, func(mayShareSet func(record.Record) bool) bool { return mayShareSet(r) })
	}
}
