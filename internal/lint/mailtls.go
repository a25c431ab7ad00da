package lint

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// mailTLSRecord describes one of two records that have the same grammar, and one required tag each.
type mailTLSRecord struct {
	labels, version, tag string
	// effect is what senders do with a bad record.
	effect, example string
	// valueFault says what is wrong with the tag's value, or gives "".
	valueFault func(string) string
}

var (
	policyIDPattern = regexp.MustCompile(`^[A-Za-z0-9]{1,32}$`)

	mtaSTS = mailTLSRecord{
		labels: "_mta-sts", version: "v=STSv1", tag: "id", effect: "senders do not fetch the MTA-STS policy", example: "v=STSv1; id=20260101",
		valueFault: func(id string) string {
			if !policyIDPattern.MatchString(id) {
				return fmt.Sprintf("The id %s is not 1 to 32 letters and digits", quoteTerm(id))
			}
			return ""
		},
	}
	tlsReporting = mailTLSRecord{
		labels: "_smtp._tls", version: "v=TLSRPTv1", tag: "rua",
		effect: "senders send no TLS reports", example: "v=TLSRPTv1; rua=mailto:reports@example.com",
		valueFault: func(list string) string {
			if address, found := badAddress(list, "mailto", "https"); found {
				return fmt.Sprintf("The address %s is not a mailto: or https: URI", quoteTerm(address))
			}
			return ""
		},
	}
)

// is reports whether senders take a TXT record for one of this kind.
func (kind mailTLSRecord) is(r record.Record) bool {
	version, _, _ := strings.Cut(r.Content, ";")
	return startsWithLabels(r.Name, kind.labels) && strings.TrimRight(version, " \t") == kind.version
}

// fault passes over a TXT record that has neither the version nor the tag, since senders do too.
func (kind mailTLSRecord) fault(r record.Record) string {
	required, hasTag := parseTags(r.Content).find(kind.tag)
	switch {
	case kind.is(r) && hasTag:
		return kind.valueFault(required.value)
	case kind.is(r):
		return "The record has no " + kind.tag + " tag"
	case hasTag || strings.Contains(strings.ToLower(r.Content), strings.ToLower(strings.TrimSuffix(kind.version, "v1"))):
		return fmt.Sprintf("The record does not start with exactly %q", kind.version+";")
	}
	return ""
}

func (c *checker) checkMailTLS(r record.Record) {
	for _, kind := range []mailTLSRecord{mtaSTS, tlsReporting} {
		if !startsWithLabels(r.Name, kind.labels) {
			continue
		}
		if fault := kind.fault(r); fault != "" {
			c.report(RuleMTASTS, r, "%s, so %s. Write it as in %q.", fault, kind.effect, kind.example)
		}
	}
}
