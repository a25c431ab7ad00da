package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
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

// addSet takes in the records of a set.
func (s *scope) addSet(set valueSet) {
	for _, spelled := range set.spelled() {
		s.add(spelled)
	}
	if set.TTL.IsNull() {
		if s.mixedTTLs == nil {
			s.mixedTTLs = map[record.SetKey]bool{}
		}
		s.mixedTTLs[set.setKey(s.Domain)] = true
	}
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
// unknown at plan, and Terraform then refuses an apply that respells another. See isOnlyRespelled.
func followValues(domain string, planned, prior valueSet) types.Set {
	now, before := planned.spelled(), prior.spelled()
	if len(now) == 1 && len(before) == 1 && isSet(now[0].Content) && now[0].meaning(domain).Content == before[0].meaning(domain).Content {
		return prior.Values
	}
	return planned.Values
}

// isOnlyRespelled reports whether a plan may keep the prior value sets whole, and so be empty. That holds
// only in a process that has refreshed: at apply the same call ends a plan whose values were unknown,
// and that plan has promised the configuration's own keys and values. The apply of an import is the
// exception: there it more likely ends a plan that only marked values as sensitive.
func (p *hoverProvider) isOnlyRespelled(ctx context.Context, state, wanted scope, private privateState) bool {
	c := p.connection.Load()
	mayKeepPrior := c != nil && (c.hasRefreshed.Load() || importedKey.get(ctx, private))
	if !mayKeepPrior || wanted.unknowns.Any() || len(state.mixedTTLs) > 0 || len(state.Records) != len(wanted.Records) {
		return false
	}
	held := make(map[record.Record]bool, len(state.Records))
	for _, r := range state.Records {
		held[r] = true
	}
	return len(record.Filter(wanted.Records, func(r record.Record) bool { return !held[r] })) == 0
}
