package record

import (
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
)

const (
	longestShownValue = 600
	mostShownRows     = 100
)

func (r Record) String() string {
	return fmt.Sprintf("%s %s %s", Printable(r.Name), Printable(r.Type), Printable(r.Content))
}

// Redacted gives a TXT record with its length in place of its value, for a message
// about a value that Hover does not serve yet, which may be a secret.
func (r Record) Redacted() Record {
	if r.Type == TXT {
		r.Content = lengthOf(r.Content)
	}
	return r
}

func lengthOf(value string) string { return "(" + CountOf(len(value), "byte") + ")" }

// Redacted gives each record as Record.Redacted does.
func Redacted(records []Record) []Record {
	redacted := make([]Record, len(records))
	for i, r := range records {
		redacted[i] = r.Redacted()
	}
	return redacted
}

// Table lists up to 100 records for a message: sorted, aligned and indented,
// which also keeps Terraform from wrapping the rows.
func Table(domain string, records []Record) string { return table(domain, records, mostShownRows) }

// FullTable is Table with every record.
func FullTable(domain string, records []Record) string { return table(domain, records, len(records)) }

func table(domain string, records []Record, rows int) string {
	sorted := Sorted(records)
	var out strings.Builder
	columns := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, r := range sorted[:min(len(sorted), rows)] {
		ttl := ""
		if r.TTL != DefaultTTL {
			ttl = fmt.Sprintf("  (ttl %d)", r.TTL)
		}
		_, _ = fmt.Fprintf(columns, "  %s\t%s\t%s%s\n", Printable(r.Spec(domain).Name), Printable(r.Type), Printable(r.Content), ttl)
	}
	_ = columns.Flush() // a strings.Builder cannot fail
	if more := len(sorted) - rows; more > 0 {
		fmt.Fprintf(&out, "  and %d more\n", more)
	}
	return strings.TrimSuffix(out.String(), "\n")
}

// Count spells a number of records.
func Count(n int) string { return CountOf(n, "record") }

// CountOf spells a number of anything whose plural ends in s.
func CountOf(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Printable is Escaped for a message, in which a long value is cut.
func Printable(text string) string { return Escaped(Shorten(text)) }

// Escaped keeps control characters from acting on the user's terminal.
func Escaped(text string) string {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return strconv.Quote(text)
	}
	return text
}

// Shorten cuts a value that is too long for a message.
func Shorten(text string) string {
	if len(text) <= longestShownValue {
		return text
	}
	return strings.ToValidUTF8(text[:longestShownValue], "") + "…"
}
