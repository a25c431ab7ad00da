package zonefile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
	"unicode/utf8"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// Format writes records as a BIND zone file with no control character in it. A record
// that such a file cannot carry becomes a comment, so it neither vanishes nor breaks the file.
func Format(domain string, records []record.Record) string {
	var out strings.Builder
	out.WriteString(formatHead(domain))
	columns := tabwriter.NewWriter(&out, 0, 0, 1, ' ', 0)
	var unwritten []record.Record
	for _, r := range record.Sorted(records) {
		if !Fits(domain, r) {
			unwritten = append(unwritten, r)
			continue
		}
		_, _ = fmt.Fprintln(columns, formatLine(r, "\t"))
	}
	_ = columns.Flush() // a strings.Builder cannot fail
	for _, r := range unwritten {
		fmt.Fprintln(&out, exportNote+FormatNote(r))
	}
	return out.String()
}

// Fits reports whether Format writes the record as one that Parse gives
// back: unchanged where its type is writable, and otherwise under the same name and type.
// Reading the line back is what keeps a stored value from turning into syntax.
func Fits(domain string, r record.Record) bool {
	if slices.Contains(aliasTypes, r.Type) { // we could read such a line, but a name server could not
		return false
	}
	line := formatLine(r, " ")
	unprintable := func(c rune) bool { return !unicode.IsPrint(c) }
	if strings.HasPrefix(line, "$") || !utf8.ValidString(line) || strings.ContainsFunc(line, unprintable) {
		return false
	}
	parsed, err := Parse(formatHead(domain)+line, domain)
	if err != nil || len(parsed) != 1 {
		return false
	}
	if record.Writable(r.Type) {
		return parsed[0] == r
	}
	return parsed[0].SetKey() == r.SetKey()
}

// Restorable reports whether a record can be written to Hover again from a zone file.
func Restorable(domain string, r record.Record) bool {
	return record.Writable(r.Type) && r.Content != "" && Fits(domain, r)
}

func formatHead(domain string) string {
	var origin strings.Builder
	for _, b := range []byte(domain) {
		if b <= ' ' || b > '~' || strings.IndexByte(`"();\`, b) >= 0 {
			fmt.Fprintf(&origin, `\%03d`, b)
		} else {
			origin.WriteByte(b)
		}
	}
	return fmt.Sprintf("%s\n$ORIGIN %s.\n$TTL %d\n", exportHeader, &origin, record.DefaultTTL)
}

func formatLine(r record.Record, separator string) string {
	return strings.Join([]string{r.Name, strconv.FormatInt(r.TTL, 10), "IN", r.Type, r.RData()}, separator)
}
