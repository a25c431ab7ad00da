package lint

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// quotingPattern is the marks that txt-quoting says to remove, apart from the backslash before a semicolon.
var quotingPattern = regexp.MustCompile(`"\s*"|\\?"`)

// mailVersionPattern starts a value that receivers know by its first characters.
var mailVersionPattern = regexp.MustCompile(`(?i)^v\s*=\s*(spf1|dmarc1|dkim1|stsv1|tlsrptv1)`)

// checkTXT judges a value with stray quoting twice: as it is, and without the quoting.
// That tells the faults that the quoting causes from those that will remain.
func (c *checker) checkTXT(r record.Record) {
	found := c.txtFindings(r)
	if first, inner := pastedWrapping(r); inner != "" {
		c.report(RuleTXTQuoting, r, "The value starts with %#U, so receivers ignore the record. "+
			"Remove the quotes and invisible characters at both ends, or type the value again.", first)
		markQuotingEffects(found, c.txtFindings(withUnquoted(r, inner)))
	} else if fault := quotingFault(r.Content); fault != "" {
		c.warn(RuleTXTQuoting, r, "%s", fault)
		markQuotingEffects(found, c.txtFindings(withUnquoted(r, r.Content)))
	}
	c.findings = append(c.findings, found...)
}

// withUnquoted gives the record with this content, less the marks that txt-quoting says to remove.
func withUnquoted(r record.Record, content string) record.Record {
	r.Content = quotingPattern.ReplaceAllString(strings.ReplaceAll(content, `\;`, ";"), "")
	return r
}

// markQuotingEffects marks each finding that does not remain once the quoting is removed.
// A finding that remains gets the message and level that it has without the quoting.
func markQuotingEffects(found, remaining []Finding) {
	for i, f := range found {
		if j := slices.IndexFunc(remaining, func(other Finding) bool { return other.Rule == f.Rule }); j >= 0 {
			found[i].Message, found[i].Level = remaining[j].Message, remaining[j].Level
			remaining = slices.Delete(remaining, j, j+1)
		} else {
			found[i].CausedByQuoting = true
		}
	}
}

// txtFindings gives what the rules for each kind of TXT value find, without reporting it.
func (c *checker) txtFindings(r record.Record) []Finding {
	reported := c.findings
	c.findings = nil
	c.checkSPF(r)
	c.checkDMARC(r)
	c.checkDKIM(r)
	c.checkMailTLS(r)
	found := c.findings
	c.findings = reported
	return found
}

// pastedWrapping finds a mail record behind a quote of any kind, or an invisible character.
// It gives that character and the record without its wrapping, or "" for any other value.
func pastedWrapping(r record.Record) (first rune, inner string) {
	isWrapping := func(c rune) bool {
		return c == '`' ||
			unicode.In(c, unicode.Quotation_Mark, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
	}
	first, _ = utf8.DecodeRuneInString(strings.TrimSpace(r.Content))
	if !isWrapping(first) {
		return 0, ""
	}
	inner = strings.TrimFunc(r.Content, func(c rune) bool { return isWrapping(c) || unicode.IsSpace(c) })
	if mailVersionPattern.MatchString(inner) || (isSelector(r.Name) && meantAsKeyPattern.MatchString(inner)) {
		return first, inner
	}
	return 0, ""
}

// quotingFault gives the message for the first mark of another tool's quoting, or "".
func quotingFault(value string) string {
	switch {
	case !strings.ContainsAny(value, `"\`) || (strings.ContainsAny(value[:1], "{[") && json.Valid([]byte(value))):
		return ""
	case strings.Contains(value, `\;`):
		return `The value holds \;, which is another tool's way to write a semicolon. Receivers get the backslash too. Remove it.`
	case hasSplitMark(value):
		return `The value holds "" or " ", which is another tool's way to split a long value. ` +
			`Receivers get the quotes too. Remove them, and write the value in one piece.`
	case (strings.Count(value, `"`)-strings.Count(value, `\"`))%2 == 1:
		return "The value has a quote that is never closed, which receivers get as part of it. " +
			"Remove the quote, and check that the value was copied whole."
	default:
		return ""
	}
}

// withoutQuotingEffects lets each txt-quoting finding stand for those that it causes, in place.
// It becomes an error if one of them is, so that a broken record still fails a plan.
func withoutQuotingEffects(findings []Finding) []Finding {
	causes := map[record.Record]*Finding{}
	for i, f := range findings {
		if f.Rule == RuleTXTQuoting {
			causes[f.Record] = &findings[i]
		}
	}
	isExplained := func(f Finding) bool { return f.CausedByQuoting && causes[f.Record] != nil }
	for _, f := range findings {
		if isExplained(f) && f.Level == Error {
			causes[f.Record].Level = Error
		}
	}
	return slices.DeleteFunc(findings, isExplained)
}

// hasSplitMark finds a pair of quotes around nothing but spaces, unless it is an empty value as in name="".
func hasSplitMark(value string) bool {
	parts := strings.Split(value, `"`)
	for i := 1; i+1 < len(parts); i += 2 {
		before, after := parts[i-1], parts[i+1]
		startsValue := before != "" && strings.ContainsAny(before[len(before)-1:], "=:,([ ")
		endsValue := after == "" || strings.ContainsAny(after[:1], ",;)]} ")
		if strings.TrimSpace(parts[i]) == "" && (!startsValue || !endsValue) {
			return true
		}
	}
	return false
}
