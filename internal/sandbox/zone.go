package sandbox

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/miekg/dns"
	"golang.org/x/net/idna"
)

// zone is a domain as the name servers hold it. Its keys are full names in lower case.
type zone struct {
	loadedFrom *Domain
	soa        dns.RR
	// byName has every name that exists, also one that only has records below it.
	byName map[string][]dns.RR
	// hasFinalDot has the names of the CNAMEs whose target was saved with one.
	hasFinalDot map[string]bool
}

// zoneOf loads a domain again only where it has changed. The caller holds the lock.
func (s *Server) zoneOf(domain *Domain) *zone {
	z := s.zones[domain.Name]
	if z == nil || !slices.Equal(z.loadedFrom.Records, domain.Records) || !slices.Equal(z.loadedFrom.Nameservers, domain.Nameservers) {
		z = loadZone(domain)
		s.zones[domain.Name] = z
	}
	return z
}

// loadZone leaves out what no name server could load.
func loadZone(domain *Domain) *zone {
	records := []Record{{Name: "@", Type: "SOA", Content: "ns1.hover.com. hostmaster.hover.com. 1 10800 3600 604800 300", TTL: defaultTTL}}
	for _, host := range domain.Nameservers {
		records = append(records, Record{Name: "@", Type: "NS", Content: host, TTL: defaultTTL})
	}
	z := &zone{loadedFrom: domain.clone(), byName: map[string][]dns.RR{}, hasFinalDot: map[string]bool{}}
	for _, record := range append(records, domain.Records...) {
		owner := origin(domain)
		if record.Name != "@" {
			owner = record.Name + "." + owner
		}
		data := record.Content
		if record.Type == "TXT" {
			data = txtStrings(data)
		}
		rr, err := dns.NewRR(fmt.Sprintf("%s %d IN %s %s", owner, record.TTL, record.Type, data))
		if err != nil || rr == nil {
			continue
		}
		owner, z.soa = strings.ToLower(owner), cmp.Or(z.soa, rr)
		z.byName[owner] = append(z.byName[owner], rr)
		z.hasFinalDot[owner] = z.hasFinalDot[owner] || (record.Type == "CNAME" && strings.HasSuffix(data, "."))
		for _, start := range dns.Split(owner) {
			if _, exists := z.byName[owner[start:]]; !exists {
				z.byName[owner[start:]] = nil
			}
		}
	}
	return z
}

// lookUp follows RFC 4592: a wildcard answers only below the nearest name that exists. Source is the name that answers.
func (z *zone) lookUp(name string) (atName []dns.RR, source string, exists bool) {
	source = strings.ToLower(name)
	for ancestor := source; ancestor != ""; {
		if _, exists := z.byName[ancestor]; exists {
			break
		}
		next, _ := dns.NextLabel(ancestor, 0)
		ancestor = ancestor[next:]
		source = "*." + ancestor
	}
	stored, exists := z.byName[source]
	for _, rr := range stored {
		answer := dns.Copy(rr)
		answer.Header().Name = name
		atName = append(atName, answer)
	}
	return atName, source, exists
}

func origin(domain *Domain) string {
	name, _ := idna.Punycode.ToASCII(domain.Name)
	return dns.Fqdn(name)
}

// quotedStrings is a TXT value that was entered as a zone file has it.
var quotedStrings = regexp.MustCompile(`^(?:"(?:[^"\\\n]|\\.)*" *)+$`)

func txtStrings(content string) string {
	if quotedStrings.MatchString(content) {
		return content
	}
	var out strings.Builder
	for chunk := range slices.Chunk([]byte(content), txtStringBytes) {
		out.WriteString(` "`)
		for _, b := range chunk {
			fmt.Fprintf(&out, `\%03d`, b)
		}
		out.WriteString(`"`)
	}
	return out.String()
}
