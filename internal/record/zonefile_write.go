package record

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
	"unicode/utf8"
)

// FormatZoneFile writes records as a BIND zone file with no control character in it. A record
// that such a file cannot carry becomes a comment, so it neither vanishes nor breaks the file.
func FormatZoneFile(domain string, records []Record) string {
	var out strings.Builder
	out.WriteString(zoneFileHead(domain))
	columns := tabwriter.NewWriter(&out, 0, 0, 1, ' ', 0)
	var unwritten []Record
	for _, r := range slices.SortedFunc(slices.Values(records), Compare) {
		if !FitsZoneFile(domain, r) {
			unwritten = append(unwritten, r)
			continue
		}
		_, _ = fmt.Fprintln(columns, r.zoneFileLine("\t"))
	}
	_ = columns.Flush() // a strings.Builder cannot fail
	for _, r := range unwritten {
		fmt.Fprintf(&out, "; Hover also holds this, which a zone file cannot express: %+q %d %+q %+q\n", r.Name, r.TTL, r.Type, r.Content)
	}
	return out.String()
}

// FitsZoneFile reports whether FormatZoneFile writes the record as one that ParseZoneFile gives
// back: unchanged where its type is writable, and otherwise under the same name and type.
// Reading the line back is what keeps a stored value from turning into syntax.
func FitsZoneFile(domain string, r Record) bool {
	line := r.zoneFileLine(" ")
	if strings.HasPrefix(line, "$") || !utf8.ValidString(line) || strings.ContainsFunc(line, func(c rune) bool { return !unicode.IsPrint(c) }) {
		return false
	}
	parsed, err := ParseZoneFile(zoneFileHead(domain)+line, domain)
	if err != nil || len(parsed) != 1 {
		return false
	}
	if Writable(r.Type) {
		return parsed[0] == r
	}
	return parsed[0].SetKey() == r.SetKey()
}

func zoneFileHead(domain string) string {
	var origin strings.Builder
	for _, b := range []byte(domain) {
		if b <= ' ' || b > '~' || strings.IndexByte(`"();\`, b) >= 0 {
			fmt.Fprintf(&origin, `\%03d`, b)
		} else {
			origin.WriteByte(b)
		}
	}
	return fmt.Sprintf("%s\n$ORIGIN %s.\n$TTL %d\n", exportHeader, &origin, DefaultTTL)
}

func (r Record) zoneFileLine(separator string) string {
	return strings.Join([]string{r.Name, strconv.FormatInt(r.TTL, 10), "IN", r.Type, r.zoneFileData()}, separator)
}

func (r Record) zoneFileData() string {
	if r.Type == TXT {
		var chunks []string
		for chunk := range slices.Chunk([]byte(txtValue(r.Content)), TXTChunkBytes) {
			chunks = append(chunks, quote(string(chunk)))
		}
		if chunks == nil {
			return quote("")
		}
		return strings.Join(chunks, " ")
	}
	if target := r.Fields().Target; target != nil && *target != nullTarget {
		return r.Content + "."
	}
	return r.Content
}
