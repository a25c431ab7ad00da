package zonefile

import (
	"fmt"
	"strings"
)

// hasAnyRecord reports whether some line of a text is a valid record or directive, of whatever domain.
func hasAnyRecord(text string) bool {
	for line := range Lines(text) {
		for s, err := range statements(line) {
			if err == nil && len(s.words) > 0 && isValidAlone(s) {
				return true
			}
		}
	}
	return false
}

func isValidAlone(s statement) bool {
	z := &reader{origin: ".", owner: ".", ttl: 1, fromCloudflare: func() bool { return false }}
	if keyword := s.keyword(); strings.HasPrefix(keyword, "$") {
		return keyword == "$ORIGIN" || keyword == "$TTL" || keyword == "$GENERATE" || keyword == "$INCLUDE"
	}
	l := splitRecord(s)
	if strings.HasPrefix(s.words[0].text, "#") { // a comment in YAML, such as "# TXT records"
		return false
	}
	for _, habit := range hostHabits {
		_ = habit(z, &l) // a line that one of them refuses may be valid all the same
	}
	_, err := z.parseRecord(l)
	return err == nil
}

// isTypeHeading tells a table even where one of its rows, such as a TXT, passes for a record.
func (w word) isTypeHeading() bool { return strings.EqualFold(w.text, "type") }

// notAZoneFile quotes nothing, since the file may be one of passwords that was given by mistake.
func notAZoneFile(line int) error {
	return fmt.Errorf("line %d: this is not a zone file, since no line of it is a record such as \"www 900 IN A 192.0.2.1\". "+
		"Check that it is the right file. %s", line, otherFormatsAdvice)
}

const otherFormatsAdvice = `For CSV or a table, use the function parse_record_table. ` +
	`For JSON, see the guide "Moving DNS to Hover" (docs/guides/moving-dns-to-hover.md)`
