package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
)

// valueSet is the records of one name and type, as a record set or an entry of record_sets spells them.
// In state, its TTL is null where the live values differ in TTL, so that any declared one is a change.
type valueSet struct {
	Name, Type types.String
	Values     types.Set
	TTL        types.Int64
}

// spelled gives a record for each value. Values that are unknown as a whole give one unknown record.
func (v valueSet) spelled() []spelledRecord {
	if v.Values.IsUnknown() {
		return []spelledRecord{{v.Name, v.Type, types.StringUnknown(), v.TTL}}
	}
	values := v.Values.Elements()
	records := make([]spelledRecord, len(values))
	for i, value := range values {
		records[i] = spelledRecord{v.Name, v.Type, value.(types.String), v.TTL}
	}
	return records
}

func (v valueSet) setKey(domain string) record.SetKey {
	return spelledRecord{Name: v.Name, Type: v.Type}.meaning(domain).SetKey()
}

// spellings are the ways in which earlier records were written, by meaning.
type spellings map[record.Key]spelledRecord

func spellingsOf(domain string, earlier []spelledRecord) spellings {
	indexed := make(spellings, len(earlier))
	for _, spelled := range earlier {
		indexed[spelled.meaning(domain).Key()] = spelled
	}
	return indexed
}

// values gives the contents and the TTL of records that share a name and type.
func (s spellings) values(records []record.Record) (types.Set, types.Int64) {
	values, ttl := make([]attr.Value, len(records)), types.Int64Null()
	for i, r := range records {
		values[i] = types.StringValue(r.Content)
		if spelled, found := s[r.Key()]; found {
			values[i] = spelled.Content
		}
	}
	if len(records) > 0 && len(record.MixedTTLs(records)) == 0 {
		ttl = types.Int64Value(records[0].TTL)
	}
	return types.SetValueMust(types.StringType, values), ttl
}

// followValues gives a lone value its prior spelling. Several keep their own: one of them may have been
// unknown at plan, and Terraform then refuses an apply that respells another. See tfrun.Review.OnlyRespelled.
func followValues(domain string, planned, prior valueSet) types.Set {
	now, before := planned.spelled(), prior.spelled()
	if len(now) == 1 && len(before) == 1 && isSet(now[0].Content) && now[0].meaning(domain).Content == before[0].meaning(domain).Content {
		return prior.Values
	}
	return planned.Values
}

// plannedTTL gives a set without a TTL the default, unless ignore_changes covers it.
func (v valueSet) plannedTTL(domain string, review tfrun.Review) types.Int64 {
	return choose(v.TTL.IsNull() && !review.IgnoredTTLs[v.setKey(domain)], types.Int64Value(record.DefaultTTL), v.TTL)
}

// noteOmittedTTLs is for ValidateConfig, which alone sees a configuration as it was written.
func (p *hoverProvider) noteOmittedTTLs(domain string, sets ...valueSet) {
	if c := p.connection.Load(); c != nil {
		for _, set := range sets {
			if set.TTL.IsNull() {
				c.NoteOmittedTTL(domain, set.setKey(domain))
			}
		}
	}
}
