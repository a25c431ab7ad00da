package provider

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

func isSet(value attr.Value) bool { return !value.IsNull() && !value.IsUnknown() }

// normalDomain is empty for a domain that is not known yet.
func normalDomain(value types.String) string {
	domain, _ := record.ParseDomain(value.ValueString())
	return domain
}

// spelledRecord is a record as a configuration or a state has it. Any field may be unknown.
type spelledRecord struct {
	Name    types.String `tfsdk:"name"`
	Type    types.String `tfsdk:"type"`
	Content types.String `tfsdk:"content"`
	TTL     types.Int64  `tfsdk:"ttl"`
}

func spell(domain string, r record.Record) spelledRecord {
	spec := r.Spec(domain)
	return spelledRecord{
		types.StringValue(spec.Name), types.StringValue(spec.Type), types.StringValue(spec.Content), types.Int64Value(spec.TTL),
	}
}

func (s spelledRecord) known() bool {
	return !s.Name.IsUnknown() && !s.Type.IsUnknown() && !s.Content.IsUnknown() && !s.TTL.IsUnknown()
}

func (s spelledRecord) spec() record.Spec {
	spec := record.Spec{Name: s.Name.ValueString(), Type: s.Type.ValueString(), Content: s.Content.ValueString(), TTL: record.DefaultTTL}
	if isSet(s.TTL) {
		spec.TTL = s.TTL.ValueInt64()
	}
	return spec
}

// meaning refuses nothing, because state holds whatever Hover does.
func (s spelledRecord) meaning(domain string) record.Record {
	r, _ := record.Parse(domain, s.spec())
	return r
}

// check validates the fields that are known.
func (s spelledRecord) check(domain string) error {
	if s.Name.IsNull() || s.Type.IsNull() || s.Content.IsNull() {
		return errors.New("a record needs name, type and content, and one of them is null; the apex is \"@\"")
	}
	spec := s.spec()
	if s.known() {
		_, err := record.Parse(domain, spec)
		return err
	}
	_, nameErr := record.ParseName(domain, spec.Name)
	var typeErr, contentErr error
	if !s.Type.IsUnknown() {
		spec.Type, typeErr = record.ParseType(spec.Type)
		if !s.Content.IsUnknown() {
			_, contentErr = record.ParseContent(spec.Type, spec.Content)
		}
	}
	return cmp.Or(nameErr, typeErr, contentErr, record.CheckTTL(spec.TTL))
}

// String quotes the record for an error.
func (s spelledRecord) String() string {
	shown := func(value types.String) string {
		if value.IsUnknown() {
			return "(known after apply)"
		}
		return value.ValueString()
	}
	if s.Content.IsUnknown() {
		return fmt.Sprintf("{ name = %q, type = %q, content = (known after apply) }", shown(s.Name), shown(s.Type))
	}
	return record.Spec{Name: shown(s.Name), Type: shown(s.Type), Content: s.Content.ValueString()}.String()
}

// agreement says which fields are known to mean what a record has.
type agreement struct{ name, kind, content, ttl bool }

func (s spelledRecord) agreement(domain string, r record.Record) agreement {
	spec := s.spec()
	name, _ := record.ParseName(domain, spec.Name)
	kind, _ := record.ParseType(spec.Type)
	content, _ := record.ParseContent(r.Type, spec.Content)
	return agreement{
		name:    isSet(s.Name) && name == r.Name,
		kind:    isSet(s.Type) && kind == r.Type,
		content: isSet(s.Content) && content == r.Content,
		ttl:     !s.TTL.IsUnknown() && spec.TTL == r.TTL,
	}
}

// over takes its own spelling for the fields that agree, and the other's for the rest.
func (s spelledRecord) over(other spelledRecord, same agreement) spelledRecord {
	return spelledRecord{
		Name:    choose(same.name, s.Name, other.Name),
		Type:    choose(same.kind, s.Type, other.Type),
		Content: choose(same.content, s.Content, other.Content),
		TTL:     choose(same.ttl, s.TTL, other.TTL),
	}
}

// refreshed is the live record, in this spelling wherever that still means it.
func (s spelledRecord) refreshed(domain string, live record.Record) spelledRecord {
	return s.over(spell(domain, live), s.agreement(domain, live))
}

func choose[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

func stringSet(texts []string) types.Set {
	elements := make([]attr.Value, len(texts))
	for i, text := range texts {
		elements[i] = types.StringValue(text)
	}
	return types.SetValueMust(types.StringType, elements)
}
