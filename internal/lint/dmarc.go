package lint

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

var dmarcVersionPattern = regexp.MustCompile(`^[vV][ \t]*=[ \t]*DMARC1[ \t]*(;|$)`)

func hasDMARCVersion(r record.Record) bool { return dmarcVersionPattern.MatchString(r.Content) }

// IsDMARCPolicy reports whether a TXT record is a policy.
// It leaves out the records that accept another domain's reports, of which a name may have several.
func IsDMARCPolicy(r record.Record) bool { return hasDMARCVersion(r) && !acceptsReports(r.Name) }

func acceptsReports(name string) bool { return strings.Contains("."+name+".", "._report._dmarc.") }

func isAskedForDMARC(name string) bool {
	return startsWithLabels(name, "_dmarc") || acceptsReports(name)
}

func (c *checker) checkDMARC(r record.Record) {
	if !hasDMARCVersion(r) {
		if isAskedForDMARC(r.Name) && isMeantAsDMARC(r.Content) {
			c.report(RuleDMARCSyntax, r,
				`Receivers ignore the record, since it does not start with exactly "v=DMARC1;". Put that first, in these capitals.`)
		}
		return
	}
	if fault := dmarcFault(r.Content); fault != "" {
		c.report(RuleDMARCSyntax, r, "%s", fault)
	} else if dropped := droppedDMARCTag(r.Content); dropped != "" && !acceptsReports(r.Name) {
		c.report(RuleDMARCTag, r, "%s", dropped)
	}
	if !isAskedForDMARC(r.Name) && !c.mayAnswerForDMARC(r) {
		c.report(RuleDMARCName, r,
			`Receivers ask for a DMARC policy at _dmarc, so none will see this one. Name it "_dmarc", or "_dmarc.sub" for a subdomain.`)
	}
}

func isMeantAsDMARC(value string) bool {
	value = strings.ToLower(value)
	_, hasPolicy := parseTags(value).find("p")
	return hasPolicy || strings.Contains(value, "dmarc1") || strings.Contains(value, "v=dmarc")
}

// mayAnswerForDMARC reports whether a wildcard or a CNAME could lead a receiver to the record.
func (c *checker) mayAnswerForDMARC(r record.Record) bool {
	aliases := c.aliasesOf[r.FQDN(c.Domain)]
	switch {
	case r.Name == record.Apex: // where www and its like point for other reasons
		return slices.ContainsFunc(aliases, isAskedForDMARC)
	case len(aliases) > 0 || startsWithLabels(r.Name, "*") || c.isUncertain("_dmarc", record.CNAME):
		return true
	}
	// A lone record may be the target of a CNAME that we cannot see, but "dmarc" more likely lacks its underscore.
	return c.partial && !startsWithLabels(r.Name, "dmarc")
}

// dmarcFault gives the message for a policy's first fault, or "". A bad value of any
// other tag is left to droppedDMARCTag, since receivers fall back on the tag's default.
func dmarcFault(value string) string {
	tags := parseTags(value)
	for i, t := range tags {
		tags[i].name = strings.ToLower(t.name)
		switch tags[i].name {
		case "":
			return fmt.Sprintf("The term %s is not a tag, so receivers skip it or discard the policy. "+
				"Write name=value, with semicolons between tags and commas between addresses.", quoteTerm(t.written))
		case "p", "sp", "np":
			if !slices.Contains([]string{"none", "quarantine", "reject"}, strings.ToLower(t.value)) {
				return fmt.Sprintf("Receivers do not know the policy %s, so they enforce nothing. "+
					"Give none, quarantine or reject, and a semicolon before the next tag.", quoteTerm(t.written))
			}
		case "rua", "ruf":
			if address, found := badAddress(t.value); found && t.value != "" {
				return fmt.Sprintf("The %s address %s is not a URI, so receivers send it no reports. "+
					"Write it as in mailto:reports@example.com, with commas between addresses.", tags[i].name, quoteTerm(address))
			}
		}
	}
	if name := tags.repeated(); name != "" {
		return fmt.Sprintf("The tag %s appears twice, so receivers may discard the whole policy. Keep one.", quoteTerm(name))
	}
	return ""
}

// dmarcValues are the values that receivers take for each optional tag (RFC 7489, 9989).
var dmarcValues = map[string]struct {
	pattern *regexp.Regexp
	fix     string
}{
	"pct":   {regexp.MustCompile(`^(?:100|0?[0-9]{1,2})$`), "Give a number from 0 to 100."},
	"ri":    {regexp.MustCompile(`^[0-9]+$`), "Give a number of seconds."},
	"adkim": {regexp.MustCompile(`^[rs]$`), "Give r for relaxed or s for strict."},
	"aspf":  {regexp.MustCompile(`^[rs]$`), "Give r for relaxed or s for strict."},
	"fo":    {regexp.MustCompile(`^[01ds](?: *: *[01ds])*$`), "Give any of 0, 1, d and s, with colons between them."},
	"t":     {regexp.MustCompile(`^[yn]$`), "Give y or n."},
	"psd":   {regexp.MustCompile(`^[ynu]$`), "Give y, n or u."},
	"rua":   {reportAddressesPattern, reportAddressesFix},
	"ruf":   {reportAddressesPattern, reportAddressesFix},
}

const reportAddressesFix = "Write each address as in mailto:reports@example.com, or remove the tag."

var (
	reportAddressesPattern = regexp.MustCompile(`^(?:(?:mailto|https?):[^,]*(?:,[ \t]*|$))+$`)
	// missedPolicyPattern is a policy under another name than p, or one that has run into the tag before it.
	missedPolicyPattern = regexp.MustCompile(`(?:^[a-z]+|[ \t,]p)[ \t]*=[ \t]*(?:none|quarantine|reject)(?:$|[ \t,])`)
)

// droppedDMARCTag gives the message for the first tag that receivers drop from a policy that they accept, or "".
func droppedDMARCTag(value string) string {
	tags, lowerCase := parseTags(value), parseTags(strings.ToLower(value))
	_, hasPolicy := lowerCase.find("p")
	for i, t := range lowerCase {
		if !hasPolicy && t.name != "sp" && t.name != "np" && missedPolicyPattern.MatchString(t.written) {
			return fmt.Sprintf("Receivers see no policy in %s, so they enforce nothing. "+
				`Write it as a tag of its own, as in "v=DMARC1; p=reject".`, quoteTerm(tags[i].written))
		}
	}
	for i, t := range lowerCase {
		if allowed, isKnown := dmarcValues[t.name]; isKnown && !allowed.pattern.MatchString(t.value) {
			return fmt.Sprintf("Receivers cannot use the tag %s, so they drop it. %s", quoteTerm(tags[i].written), allowed.fix)
		}
	}
	return ""
}
