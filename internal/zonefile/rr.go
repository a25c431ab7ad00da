package zonefile

import (
	"fmt"
	"strings"

	"github.com/miekg/dns"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// FromRR gives a DNS resource record of the domain in normal spelling.
func FromRR(domain string, rr dns.RR) (record.Record, error) {
	header := rr.Header()
	name, inDomain := record.CutDomain(record.BareHost(unescapeName(header.Name)), domain)
	if !inDomain {
		return record.Record{}, fmt.Errorf("%s lies %w %s; check the domain and $ORIGIN, or remove the record",
			record.Printable(header.Name), record.ErrOutsideDomain, domain)
	}
	if header.Class != dns.ClassINET {
		return record.Record{}, fmt.Errorf("the record is of class %s; only IN can be served, so remove it", dns.Class(header.Class))
	}
	recordType := dns.Type(header.Rrtype).String()
	data := rdata(rr)
	if data == "" {
		return record.Record{}, fmt.Errorf("the %s record has no data; complete or remove it", recordType)
	}
	content, _ := record.ParseContent(recordType, data)
	r := record.Record{Name: name, Type: recordType, Content: content, TTL: int64(header.Ttl)}
	written := unescapeName(header.Name) + " " + record.Record{Type: recordType, Content: data}.Target()
	// What punycode hides cannot be refused later, when the record is validated.
	if err := record.CheckPunctuation(written); err != nil && record.CheckPunctuation(r.Name+" "+r.Target()) == nil {
		return record.Record{}, fmt.Errorf("the record's name or target is not valid: %w", err)
	}
	return r, nil
}

func rdata(rr dns.RR) string {
	switch rr := rr.(type) {
	case *dns.TXT:
		if len(rr.Txt) == 0 {
			return ""
		}
		return `"` + strings.Join(rr.Txt, `" "`) + `"`
	case *dns.CNAME:
		return unescapeName(rr.Target)
	case *dns.MX:
		return fmt.Sprintf("%d %s", rr.Preference, unescapeName(rr.Mx))
	case *dns.SRV:
		return fmt.Sprintf("%d %d %d %s", rr.Priority, rr.Weight, rr.Port, unescapeName(rr.Target))
	case *dns.NS:
		return record.BareHost(unescapeName(rr.Ns))
	default:
		// The data follows name, TTL, class and type.
		columns := strings.SplitN(rr.String(), "\t", 5)
		return columns[len(columns)-1]
	}
}

// unescapeName leaves a name whose label holds a dot escaped, so that it fails
// validation rather than turn into another name.
func unescapeName(name string) string {
	if strings.Contains(name, `\.`) || strings.Contains(name, `\046`) {
		return name
	}
	return record.Unescape(name)
}
