package zonefile

import (
	"regexp"
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// dnsimpleRecord is how DNSimple writes the types that DNS lacks: as a comment, "; example.com. 60 IN ALIAS host.example.net."
var dnsimpleRecord = regexp.MustCompile(`(?i)^;\s*([^\s;]+)\s+(\d+)\s+IN\s+(ALIAS|URL)\s+(\S.*)`)

func isDNSimpleExport(text string) bool {
	for s, err := range statements(text) {
		if err == nil && isSOAOf(s, ".dnsimple.com") {
			return true
		}
	}
	return false
}

// readDNSimpleComment adds the record that a line of comment stands for, if any. It is often the site's only address.
func (z *reader) readDNSimpleComment(comment string) error {
	match := dnsimpleRecord.FindStringSubmatch(strings.ReplaceAll(comment, noBreakSpace, " "))
	if match == nil || !z.fromDNSimple() {
		return nil
	}
	// To other readers the line is a comment, so the lines below inherit neither its name nor its TTL.
	rr, err := z.parseRecord(recordLine{owner: match[1], options: []string{match[2]}, opaque: true})
	var r record.Record
	if err == nil {
		r, err = FromRR(z.domain, rr)
	}
	if err != nil {
		return nil //nolint:nilerr // it names no record of the domain, so it stays a comment
	}
	r.Type, r.Content = strings.ToUpper(match[3]), strings.TrimFunc(match[4], record.IsBlank)
	z.records = append(z.records, r)
	return z.countRecord()
}
