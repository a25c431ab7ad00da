package lint

// The rules in this file are for the check command. A plan refuses what they find, or never sends it.

import (
	"slices"
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// InvalidRecords finds what a plan would refuse, among distinct records. It skips types that Hover lacks.
func InvalidRecords(domain string, records []record.Record) (findings []Finding) {
	records = record.Filter(records, func(r record.Record) bool { return record.Writable(r.Type) })
	atName := map[string]int{}
	for _, r := range records {
		atName[r.Name]++
	}
	for _, r := range record.Sorted(records) {
		if _, err := record.Parse(domain, r.Spec(domain)); err != nil {
			findings = append(findings, NewFinding(RuleInvalidRecord, r, "A plan would refuse this record: %s.", record.Printable(err.Error())))
		} else if r.Type == record.CNAME && atName[r.Name] > 1 {
			findings = append(findings, NewFinding(RuleInvalidRecord, r,
				"A CNAME must be the only record of its name, and this name has %d records. Remove or rename the CNAME or the others.",
				atName[r.Name]))
			atName[r.Name] = 1 // one finding for two CNAMEs
		}
	}
	return findings
}

// FinalDots finds the CNAMEs that Hover stores with a final dot.
func FinalDots(entries []record.Entry) (findings []Finding) {
	for _, r := range record.Distinct(record.Filter(entries, func(e record.Entry) bool {
		return e.Type == record.CNAME && e.IsIdentified() && strings.HasSuffix(strings.TrimSpace(e.AsStored), ".")
	})) {
		findings = append(findings, NewFinding(RuleFinalDot, r,
			"Hover stores the target with a final dot. One user has reported that Hover's nameservers then answer SERVFAIL for the name; "+
				"this is not confirmed. Remove the dot in the control panel. To see whether the name is served, run check --live."))
	}
	return findings
}

// HasSPF reports whether the domain itself has an SPF record.
func HasSPF(zone Zone) bool {
	return slices.ContainsFunc(newIndex(zone).set(record.Apex, record.TXT), IsSPF)
}

// HasDMARC reports whether receivers find a policy for the domain. Handing _dmarc to another zone counts,
// since that is how DMARC services work. A wildcard that happens to lead there does not.
func HasDMARC(zone Zone) bool {
	x := newIndex(zone)
	name, inZone := x.relative(x.endOfAliases("_dmarc." + zone.Domain))
	if !inZone {
		return x.exists("_dmarc")
	}
	source, _ := x.source(name)
	return slices.ContainsFunc(x.set(source, record.TXT), hasDMARCVersion)
}
