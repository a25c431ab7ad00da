package record

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
)

// FormatZoneFile writes records as a BIND zone file. A record that such a file
// cannot carry becomes a comment, so it neither vanishes nor breaks the file.
func FormatZoneFile(domain string, records []Record) string {
	var out strings.Builder
	fmt.Fprintf(&out, "; Hover does not list SOA and apex NS records. A name server needs them added.\n$ORIGIN %s.\n$TTL %d\n", domain, DefaultTTL)
	columns := tabwriter.NewWriter(&out, 0, 0, 1, ' ', 0)
	var unwritten []Record
	for _, r := range slices.SortedFunc(slices.Values(records), Compare) {
		line := fmt.Sprintf("%s\t%d\tIN\t%s\t%s\n", r.Name, r.TTL, r.Type, r.zoneFileData())
		if !readsBackAs(domain, line, r) {
			unwritten = append(unwritten, r)
			continue
		}
		_, _ = columns.Write([]byte(line))
	}
	_ = columns.Flush() // a strings.Builder cannot fail
	for _, r := range unwritten {
		fmt.Fprintf(&out, "; Hover also holds this, which a zone file cannot express: %+q %d %+q %+q\n", r.Name, r.TTL, r.Type, r.Content)
	}
	return out.String()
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

// readsBackAs is what keeps a stored value from turning into syntax.
func readsBackAs(domain, line string, want Record) bool {
	if strings.Count(line, "\n") != 1 || strings.HasPrefix(line, "$") {
		return false
	}
	parsed, err := ParseZoneFile(line, domain)
	if err != nil || len(parsed) != 1 {
		return false
	}
	if Writable(want.Type) {
		return parsed[0] == want
	}
	return parsed[0].SetKey() == want.SetKey()
}
