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
	var values []string
	for i, r := range records {
		values = append(values, quote(r.Content))
		if i+1 == len(records) || records[i+1].SetKey() != r.SetKey() {
			writeRecordSet(out, r.Spec(domain).Name+" "+r.Type, values, r.TTL)
			values = nil
		}
	}
	out.WriteString("}\n")
}

func writeRecordSet(out *strings.Builder, key string, values []string, ttl int64) {
	inline := strings.Join(values, ", ")
	layout, list, separator := "%s = { values = [%s]%s }\n", inline, ", "
	if len(values) > 1 && len(inline) > longestInlineValues {
		layout, list, separator = "%s = {\nvalues = [\n%s,\n]%s\n}\n", strings.Join(values, ",\n"), "\n"
	}
	ttlArgument := ""
	if ttl != record.DefaultTTL {
		ttlArgument = fmt.Sprintf("%sttl = %d", separator, ttl)
	}
	fmt.Fprintf(out, layout, quote(key), list, ttlArgument)
}
