//go:build unix

package acceptance

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// This file draws the configurations of TestModel. They use few names and values, so that resources often meet.

// modelSet is a name and a type.
type modelSet struct{ name, kind string }

// modelValue is what a record means, in the one spelling that the model compares.
type modelValue struct {
	modelSet
	content string
}

// modelRecord has a ttl of 0 where a plan shows none, since the values of its set differ in TTL.
type modelRecord struct {
	modelValue
	ttl int64
}

func (v modelValue) String() string  { return v.name + " " + v.kind + " " + v.content }
func (r modelRecord) String() string { return fmt.Sprintf("%s (ttl %d)", r.modelValue, r.ttl) }

// excludes is the CNAME rule.
func (v modelValue) excludes(other modelValue) bool {
	return v != other && v.name == other.name && (v.kind == "CNAME" || other.kind == "CNAME")
}

// modelAlias is the one name that may be a CNAME.
const modelAlias = "www"

var (
	// modelKeySet mostly holds one long value, which is replaced often.
	modelKeySet = modelSet{"key", "TXT"}

	modelSets = []modelSet{
		{"@", "A"}, {"@", "MX"}, {"@", "TXT"}, {"*", "A"}, {"api", "A"}, {"api", "AAAA"}, {modelAlias, "A"}, {modelAlias, "CNAME"},
		modelKeySet,
	}

	modelContents = map[string][]string{
		"A":     {"192.0.2.1", "192.0.2.2", "192.0.2.3"},
		"AAAA":  {"2001:db8::a", "2001:db8::b"},
		"CNAME": {"one.example.net", "two.example.net"},
		"MX":    {"10 mx1.example.net", "20 mx1.example.net", "20 mx2.example.net"},
		"TXT": {
			"v=spf1 include:example.net -all", "site-proof=first", "site-proof=second", "bare-token",
			modelLongTXT(0), modelLongTXT(1), modelLongTXT(2),
		},
	}
	modelTTLs = []int64{900, 300, 3600}
)

// modelLongTXT is as long as a 2048-bit DKIM key.
func modelLongTXT(n int) string { return "key=" + strconv.Itoa(n) + strings.Repeat("k", 395) }

// modelMeaning reads any spelling that spelledAs gives.
func modelMeaning(name, kind, content string, ttl int64) modelRecord {
	set := modelSet{strings.TrimSuffix(strings.ToLower(name), "."+domain+"."), strings.ToUpper(kind)}
	if set.name == domain+"." {
		set.name = "@"
	}
	if set.kind != "TXT" {
		content = strings.TrimSuffix(strings.ToLower(content), ".")
	}
	return modelRecord{modelValue{set, strings.Trim(content, `"`)}, ttl}
}

// spelledAs gives the value in its other spelling, if that is asked for.
func (v modelValue) spelledAs(other bool) modelValue {
	if !other {
		return v
	}
	spelled := modelValue{
		modelSet{strings.TrimPrefix(strings.ToUpper(v.name)+"."+domain+".", "@."), strings.ToLower(v.kind)}, strings.ToUpper(v.content),
	}
	switch v.kind {
	case "TXT":
		spelled.content = `"` + v.content + `"`
	case "CNAME", "MX":
		spelled.content += "."
	}
	return spelled
}

const (
	modelRecordType = "hover_dns_record"
	modelSetType    = "hover_dns_record_set"
	modelZoneType   = "hover_dns_zone"
)

// modelResource is one block. A record resource with count has an instance for each value.
type modelResource struct {
	kind, label string
	values      []modelValue

	counted, createFirst, overwrite, asSets, emptying bool
	// respelled takes the other spelling. The late ones are unknown until apply.
	respelled, lateContent, lateTTL bool
	// secret marks its first value as sensitive.
	secret bool
}

// modelConfig is a configuration. Its zone ignores the sets of all other resources, and those in ignored.
type modelConfig struct {
	resources []modelResource
	ttls      map[modelSet]int64
	ignored   map[modelSet]bool
	labels    int
	// kinds are the resource types that its authors choose from.
	kinds []string
}

func newModelConfig(d modelDice) modelConfig {
	kinds := modelPick(d, [][]string{
		{modelRecordType}, {modelRecordType, modelSetType}, {modelSetType, modelZoneType}, {
			modelRecordType, modelSetType, modelZoneType, modelZoneType,
		},
	})
	c := modelConfig{ttls: map[modelSet]int64{}, ignored: map[modelSet]bool{}, kinds: kinds}
	if d.oneIn(2) {
		c.add(d, modelRecordType, d.valueIn(modelKeySet))
	}
	return c.edited(d, 3)
}

func (c modelConfig) record(v modelValue) modelRecord {
	if ttl, set := c.ttls[v.modelSet]; set {
		return modelRecord{v, ttl}
	}
	return modelRecord{v, modelTTLs[0]}
}

// instances gives each address with its records.
func (c modelConfig) instances() map[string][]modelRecord {
	instances := map[string][]modelRecord{}
	for _, r := range c.resources {
		address := r.kind + "." + r.label
		if !r.counted {
			instances[address] = nil
		}
		for i, v := range r.values {
			if r.counted {
				address = fmt.Sprintf("%s.%s[%d]", r.kind, r.label, i)
			}
			instances[address] = append(instances[address], c.record(v))
		}
	}
	return instances
}

func (c modelConfig) values() (values []modelValue) {
	for _, r := range c.resources {
		values = append(values, r.values...)
	}
	return values
}

func (c modelConfig) declares(v modelValue) bool { return slices.Contains(c.values(), v) }

// hasLateScope reports whether a zone or a record set has a value that only the apply can check.
func (c modelConfig) hasLateScope() bool {
	return slices.ContainsFunc(c.resources, func(r modelResource) bool { return r.kind != modelRecordType && (r.lateContent || r.lateTTL) })
}

func (r modelResource) has(set modelSet) bool {
	return slices.ContainsFunc(r.values, func(v modelValue) bool { return v.modelSet == set })
}

// zoneIgnores gives the sets that a zone has a rule for.
func (c modelConfig) zoneIgnores(set modelSet) bool {
	if i := slices.IndexFunc(c.resources, func(r modelResource) bool { return r.has(set) }); i >= 0 {
		return c.resources[i].kind != modelZoneType
	}
	return c.ignored[set]
}

// owner gives the address of the zone or record set that answers for all of a set, or "".
func (c modelConfig) owner(set modelSet) string {
	for _, r := range c.resources {
		if (r.kind == modelSetType && r.has(set)) || (r.kind == modelZoneType && !c.zoneIgnores(set)) {
			return r.kind + "." + r.label
		}
	}
	return ""
}

// isSound reports whether a careful user could have written the configuration.
func (c modelConfig) isSound() bool {
	for i, r := range c.resources {
		if !r.isSound() {
			return false
		}
		for _, other := range c.resources[:i] {
			meets := slices.ContainsFunc(r.values, func(v modelValue) bool { return other.has(v.modelSet) })
			if (meets && (r.kind != modelRecordType || other.kind != modelRecordType)) || (r.kind == modelZoneType && other.kind == modelZoneType) {
				return false
			}
		}
	}
	values := c.values()
	return len(c.resources) <= 6 && !slices.ContainsFunc(values, func(v modelValue) bool { return slices.ContainsFunc(values, v.excludes) })
}

func (r modelResource) isSound() bool {
	for i, v := range r.values {
		// Where a CNAME may be in the way, create_before_destroy holds back the delete that the create waits for.
		if (r.createFirst && r.kind != modelZoneType && v.name == modelAlias) ||
			(r.kind != modelRecordType && slices.Contains(r.values[:i], v)) || (r.kind == modelSetType && v.modelSet != r.values[0].modelSet) {
			return false
		}
	}
	return r.kind == modelZoneType || r.counted || len(r.values) == 1 || (r.kind == modelSetType && len(r.values) > 1)
}

// modelDice makes the choices of one seed.
type modelDice struct{ *rand.Rand }

func (d modelDice) oneIn(n int) bool { return d.IntN(n) == 0 }

func modelPick[T any](d modelDice, from []T) T { return from[d.IntN(len(from))] }

func (d modelDice) valueIn(set modelSet) modelValue {
	if set == modelKeySet && !d.oneIn(6) {
		return modelValue{set, modelLongTXT(d.IntN(3))}
	}
	return modelValue{set, modelPick(d, modelContents[set.kind])}
}

// valueNear mostly stays in the set of one of the others.
func (d modelDice) valueNear(others []modelValue) modelValue {
	if len(others) == 0 || d.oneIn(3) {
		return d.valueIn(modelPick(d, modelSets))
	}
	return d.valueIn(modelPick(d, others).modelSet)
}

func (c modelConfig) clone() modelConfig {
	next := modelConfig{slices.Clone(c.resources), maps.Clone(c.ttls), maps.Clone(c.ignored), c.labels, c.kinds}
	for i := range next.resources {
		next.resources[i].values = slices.Clone(next.resources[i].values)
	}
	return next
}

// withThirdValues draws each value again that the earlier configuration lacks, as far as the result is sound.
func (c modelConfig) withThirdValues(d modelDice, earlier modelConfig) modelConfig {
	for i, r := range c.resources {
		for j, v := range r.values {
			next := c.clone()
			next.resources[i].values[j] = d.valueIn(v.modelSet)
			if !earlier.declares(v) && next.isSound() {
				c = next
			}
		}
	}
	return c
}

// edited gives the configuration after so many random edits, each of which leaves it sound.
func (c modelConfig) edited(d modelDice, edits int) modelConfig {
	for edits > 0 {
		next := c.clone()
		next.edit(d)
		if next.isSound() && next.hcl(0) != c.hcl(0) {
			c, edits = next, edits-1
		}
	}
	return c
}

func (c *modelConfig) add(d modelDice, kind string, values ...modelValue) {
	c.labels++
	c.resources = append(c.resources, modelResource{
		kind: kind, label: fmt.Sprint("r", c.labels), values: values,
		counted: kind == modelRecordType && len(values) > 1, createFirst: d.oneIn(3), overwrite: d.oneIn(2), asSets: d.oneIn(2),
		emptying:  d.oneIn(2),
		respelled: d.oneIn(4), lateContent: d.oneIn(5), lateTTL: d.oneIn(10), secret: d.oneIn(8),
	})
}

func (c *modelConfig) edit(d modelDice) {
	kind := modelPick(d, c.kinds)
	if len(c.resources) < 3 || d.oneIn(8) {
		values := []modelValue{d.valueNear(nil)}
		if kind == modelRecordType && d.oneIn(2) {
			values[0] = d.valueNear(c.values())
		}
		for range d.IntN(5) {
			next := d.valueNear(values)
			if kind == modelRecordType || (!slices.Contains(values, next) && (kind == modelZoneType || next.modelSet == values[0].modelSet)) {
				values = append(values, next)
			}
		}
		c.add(d, kind, values...)
		return
	}
	if first := c.resources[0].values; len(first) > 0 && first[0].modelSet == modelKeySet && d.oneIn(2) {
		first[0] = d.valueIn(modelKeySet)
		return
	}
	i := d.IntN(len(c.resources))
	r, other := &c.resources[i], &c.resources[d.IntN(len(c.resources))]
	if len(r.values) == 0 || len(other.values) == 0 {
		r.values = append(r.values, d.valueNear(c.values()))
		return
	}
	at := d.IntN(len(r.values))
	value, otherValue := &r.values[at], &other.values[d.IntN(len(other.values))]
	remove := func() { c.resources = slices.Delete(c.resources, i, i+1) }
	modelPick(d, []func(){
		func() { *value = d.valueIn(value.modelSet) },
		func() { *value = d.valueNear(r.values) },
		func() {
			r.values = slices.DeleteFunc(r.values, func(v modelValue) bool { return v.name == modelAlias })
			r.values = append(r.values, d.valueIn(modelSet{modelAlias, modelPick(d, []string{"A", "CNAME"})}))
		},
		func() { *value = *otherValue },
		func() { *value, *otherValue = *otherValue, *value },
		func() { r.values = slices.Insert(r.values, at, d.valueNear(r.values)) },
		func() { r.values = slices.Delete(r.values, at, at+1) },
		func() { other.values = append(other.values, *value); r.values = slices.Delete(r.values, at, at+1) },
		func() { c.ttls[value.modelSet] = modelPick(d, modelTTLs) },
		func() { set := modelPick(d, modelSets); c.ignored[set] = !c.ignored[set] },
		func() { c.add(d, modelRecordType, *value) },
		func() { values := r.values; remove(); c.add(d, kind, values...) },
		remove,
		func() {
			option := modelPick(d, []*bool{
				&r.createFirst, &r.asSets, &r.emptying, &r.respelled, &r.respelled, &r.lateContent, &r.lateTTL, &r.secret,
			})
			// A known limit: sets cannot change their sensitivity marks while they are spelled unlike the state.
			spellsSets := r.kind != modelRecordType
			if !spellsSets || (option != &r.secret && (option != &r.respelled || !r.secret)) {
				*option = !*option
			}
		},
	})()
}

// hcl gives the configuration. A new revision makes the late values unknown again.
func (c modelConfig) hcl(revision int) string {
	blocks := []string{block("terraform_data", "revision", fmt.Sprint("input = ", revision))}
	for _, r := range c.resources {
		arguments := c.arguments(r)
		if r.createFirst {
			arguments = append(arguments, createFirst)
		}
		blocks = append(blocks, inDomain(r.kind, r.label, arguments...))
	}
	return strings.Join(blocks, "")
}

func (c modelConfig) arguments(r modelResource) []string {
	late := func(isLate bool, expression, never string) string {
		if isLate {
			return fmt.Sprintf("(terraform_data.revision.output < 0 ? %s : %s)", never, expression)
		}
		return expression
	}
	// Only the first value is late, so that known and unknown ones stand side by side.
	content := func(v modelValue) string {
		expression := late(r.lateContent && v == r.values[0], strconv.Quote(v.spelledAs(r.respelled).content), `""`)
		if r.secret && v == r.values[0] {
			return "sensitive(" + expression + ")"
		}
		return expression
	}
	ttl := func(v modelValue) string {
		isLate := r.lateTTL && v.modelSet == r.values[0].modelSet
		if seconds := c.record(v).ttl; seconds != modelTTLs[0] || r.respelled || isLate {
			return late(isLate, fmt.Sprint(seconds), "1")
		}
		return "null"
	}
	naming := func(v modelValue) []string {
		spelled := v.spelledAs(r.respelled)
		return []string{fmt.Sprintf("name = %q", spelled.name), fmt.Sprintf("type = %q", spelled.kind), "ttl = " + ttl(v)}
	}
	var objects []string
	var firsts []modelValue
	contents := map[modelSet][]string{}
	for _, v := range r.values {
		objects = append(objects, fmt.Sprintf("  { %s, content = %s },\n", strings.Join(naming(v), ", "), content(v)))
		contents[v.modelSet] = append(contents[v.modelSet], content(v))
		if len(contents[v.modelSet]) == 1 {
			firsts = append(firsts, v)
		}
	}
	values := func(v modelValue) string { return "values = [" + strings.Join(contents[v.modelSet], ", ") + "]" }

	switch {
	case r.counted:
		return []string{fmt.Sprint("count = ", len(r.values)), modelCounted(r.values, naming, content)}
	case r.kind == modelRecordType:
		return append(naming(r.values[0]), "content = "+content(r.values[0]))
	case r.kind == modelSetType:
		return append(naming(r.values[0]), values(r.values[0]), fmt.Sprint("allow_overwrite = ", r.overwrite))
	}
	declared := "records = [\n" + strings.Join(objects, "") + "]"
	if r.asSets {
		declared = "record_sets = {\n"
		for _, v := range firsts {
			spelled := v.spelledAs(r.respelled)
			declared += fmt.Sprintf("  \"%s %s\" = { %s, ttl = %s }\n", spelled.name, spelled.kind, values(v), ttl(v))
		}
		declared += "}"
	}
	var rules []string
	for _, set := range modelSets {
		if c.zoneIgnores(set) {
			rules = append(rules, fmt.Sprintf("{ name = %q, type = %q }", set.name, set.kind))
		}
	}
	return []string{declared, "ignore = [" + strings.Join(rules, ", ") + "]", fmt.Sprint("delete_on_destroy = ", r.emptying)}
}

// modelCounted gives each argument as a list that count.index chooses from.
func modelCounted(values []modelValue, naming func(modelValue) []string, content func(modelValue) string) string {
	columns := map[string][]string{}
	for _, v := range values {
		for _, argument := range append(naming(v), "content = "+content(v)) {
			name, expression, _ := strings.Cut(argument, " = ")
			columns[name] = append(columns[name], expression)
		}
	}
	var arguments []string
	for _, name := range []string{"name", "type", "content", "ttl"} {
		arguments = append(arguments, fmt.Sprintf("%s = [%s][count.index]", name, strings.Join(append(columns[name], "null"), ", ")))
	}
	return strings.Join(arguments, "\n")
}
