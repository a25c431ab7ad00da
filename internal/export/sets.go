package export

import (
	"fmt"
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// longestInlineValues is the length from which several values get a line each.
const longestInlineValues = 80

// writeRecordSets takes records in display order, with one TTL in each set.
func writeRecordSets(out *strings.Builder, domain string, records []record.Record) {
	if len(records) == 0 {
		out.WriteString("record_sets = {}\n")
		return
	}
	out.WriteString("record_sets = {\n")
	for _, set := range record.BySet(records) {
		writeRecordSet(out, domain, set)
	}
	out.WriteString("}\n")
}

func writeRecordSet(out *strings.Builder, domain string, set []record.Record) {
	var values []string
	for _, r := range set {
		values = append(values, Quote(r.Content))
	}
	inline := strings.Join(values, ", ")
	layout, list, separator := "%s = { values = [%s]%s }\n", inline, ", "
	if len(values) > 1 && len(inline) > longestInlineValues {
		layout, list, separator = "%s = {\nvalues = [\n%s,\n]%s\n}\n", strings.Join(values, ",\n"), "\n"
	}
	ttlArgument := ""
	if ttl := set[0].TTL; ttl != record.DefaultTTL {
		ttlArgument = fmt.Sprintf("%sttl = %d", separator, ttl)
	}
	fmt.Fprintf(out, layout, Quote(set[0].Spec(domain).Name+" "+set[0].Type), list, ttlArgument)
}
