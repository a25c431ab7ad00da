package zonefile

import (
	"fmt"
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// exportHeader and the $ORIGIN after it open each domain's part of an export. They are a
// stored format: $ORIGIN alone cannot tell the domain sub.example.com from a name in example.com.
const exportHeader = "; Hover does not list SOA and apex NS records. A name server needs them added."

// IsExport reports whether Format wrote a text, so that its records are ones that Hover held.
func IsExport(text string) bool {
	for line := range Lines(text) {
		if strings.TrimFunc(line, record.IsBlank) == exportHeader {
			return true
		}
	}
	return false
}

// IsExportOf reports whether a text starts as Format starts a domain's file, and has no further part.
// Unlike IsExport, it is false for a restore point, and for another file that an export was appended to.
func IsExportOf(text, domain string) bool {
	rest, hasHead := strings.CutPrefix(lineEnds.Replace(text), exportHeader+"\n$ORIGIN "+domain+".\n")
	return hasHead && !IsExport(rest)
}

// exportParts follows which domain's part of an export a zone file has come to.
type exportParts struct {
	afterHeader bool
	// current is the domain of this part, and empty in a file that is no export.
	current string
	others  []string
}

func (p *exportParts) seen() bool { return p.current != "" }

// follow takes each statement in turn, and reports whether it is to be read for the domain.
func (p *exportParts) follow(s statement, domain string) (belongs bool, err error) {
	if len(s.words) == 0 {
		p.afterHeader = p.afterHeader || strings.TrimRightFunc(s.comment, record.IsBlank) == exportHeader
		return false, nil
	}
	if s.keyword() == "$ORIGIN" && len(s.words) == 2 {
		switch origin := record.BareHost(unescapeName(s.words[1].text)); {
		case origin == domain && (p.afterHeader || p.seen()):
			p.current = domain
		case p.afterHeader:
			p.current, p.others = origin, append(p.others, origin)
		}
	}
	p.afterHeader = false
	if !p.seen() || p.current == domain {
		return true, nil
	}
	// A record that someone added to the end of the file must not vanish.
	if name := s.words[0].text; strings.HasSuffix(name, ".") {
		_, ours := record.CutDomain(record.BareHost(name), domain)
		if _, theirs := record.CutDomain(record.BareHost(name), p.current); ours && !theirs {
			return false, fmt.Errorf("%s stands in the part for %s; move it under \"$ORIGIN %s.\"",
				record.Printable(name), record.Printable(p.current), domain)
		}
	}
	return false, nil
}

// listOthers words the domains that the file has parts for, to end a sentence.
func (p *exportParts) listOthers() string {
	if len(p.others) == 0 {
		return ""
	}
	return ", only for " + record.Printable(strings.Join(p.others, ", "))
}
