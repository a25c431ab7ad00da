package provider

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// This is a zone's record_sets: a map from "name TYPE" to values and a TTL.

var recordSetObject = types.ObjectType{
	AttrTypes: map[string]attr.Type{"values": types.SetType{ElemType: types.StringType}, "ttl": types.Int64Type},
}

// splitSetKey cuts at the last blank, since Hover may hold a name with one. Name is "" where there is none.
func splitSetKey(key string) (name, recordType string) {
	key = strings.TrimSpace(key)
	name = strings.TrimRightFunc(key, func(r rune) bool { return !unicode.IsSpace(r) })
	return strings.TrimSpace(name), key[len(name):]
}

func valueSetOf(key string, element attr.Value) valueSet {
	name, recordType := splitSetKey(key)
	attributes := element.(types.Object).Attributes()
	return valueSet{
		Name: types.StringValue(name), Type: types.StringValue(recordType),
		Values: field(attributes, "values", types.SetUnknown(types.StringType)), TTL: field(attributes, "ttl", types.Int64Unknown()),
	}
}

func setElement(values types.Set, ttl types.Int64) attr.Value {
	return types.ObjectValueMust(recordSetObject.AttrTypes, map[string]attr.Value{"values": values, "ttl": ttl})
}

// valueSets gives the entries in the order of their keys.
func valueSets(sets types.Map) (keys []string, all []valueSet) {
	elements := sets.Elements()
	keys = slices.Sorted(maps.Keys(elements))
	for _, key := range keys {
		all = append(all, valueSetOf(key, elements[key]))
	}
	return keys, all
}

// editSets gives the map with each known entry as edit leaves it.
func editSets(sets types.Map, edit func(key string, set *valueSet)) types.Map {
	if !isSet(sets) {
		return sets
	}
	elements := sets.Elements()
	for key, element := range elements {
		if isSet(element) {
			set := valueSetOf(key, element)
			edit(key, &set)
			elements[key] = setElement(set.Values, set.TTL)
		}
	}
	return types.MapValueMust(recordSetObject, elements)
}

func followSets(domain string, planned, prior types.Map) types.Map {
	earlier := prior.Elements()
	return editSets(planned, func(key string, set *valueSet) {
		if element, found := earlier[key]; found {
			set.Values = followValues(domain, *set, valueSetOf(key, element))
		}
	})
}

// recordSetMap spells records that are in display order as the earlier maps do, as far as they have them.
func recordSetMap(domain string, records []record.Record, earlier ...types.Map) types.Map {
	spelledKeys := map[record.SetKey]string{}
	var spelled []spelledRecord
	for _, sets := range earlier {
		keys, all := valueSets(sets)
		for i, set := range all {
			spelledKeys[set.setKey(domain)], spelled = keys[i], append(spelled, set.spelled()...)
		}
	}
	known, elements := spellingsOf(domain, spelled), map[string]attr.Value{}
	for _, set := range record.BySet(records) {
		key, found := spelledKeys[set[0].SetKey()]
		if !found {
			key = set[0].Spec(domain).Name + " " + set[0].Type
		}
		elements[key] = setElement(known.values(set))
	}
	return types.MapValueMust(recordSetObject, elements)
}

// keyMistakes finds what is wrong with the keys and with entries as a whole.
func keyMistakes(domain string, sets types.Map) (mistakes []string) {
	const form = `A key is a name, a space and a type, such as "www A" or "@ MX".`
	elements, first := sets.Elements(), map[record.SetKey]string{}
	keys, all := valueSets(sets)
	for i, set := range all {
		key, meaning := keys[i], set.setKey(domain)
		_, typeErr := record.ParseAnyType(set.Type.ValueString())
		switch other, taken := first[meaning]; {
		case set.Name.ValueString() == "" || typeErr != nil:
			mistakes = append(mistakes, fmt.Sprintf("The key %q lacks a name or a type. %s", key, form))
		case taken:
			mistakes = append(mistakes, fmt.Sprintf("The keys %q and %q mean the same. Put all the values under one, %q.", other, key,
				meaning.Name+" "+meaning.Type))
		case elements[key].IsNull() || (!set.Values.IsUnknown() && len(set.Values.Elements()) == 0):
			mistakes = append(mistakes, fmt.Sprintf("The key %q has no values. Give it some, as in { values = [\"192.0.2.1\"] }, or remove it.",
				key))
		}
		first[meaning] = key
	}
	return mistakes
}
