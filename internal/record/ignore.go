package record

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/miekg/dns"
	"golang.org/x/net/idna"
)

var (
	globClass = regexp.MustCompile(`\[[^\]]+\]`)
	// notInName finds an ASCII character that neither a name nor a pattern holds, and an escape such as "\d".
	notInName = regexp.MustCompile(`[^-\w+.@*?\[\]\\[:^ascii:]]|\\[a-z]`)
	// regexpRepeat finds, once each class is emptied, the repeat in "[a-z]+", "dev.+", ".*dev", "dev..*" or "dev-.*".
	regexpRepeat = regexp.MustCompile(`\]\+|\.\+|^\.\*|[-.]\.\*`)
)

// RuleSpec is an ignore rule as a person spells it. A nil field matches everything.
type RuleSpec struct{ Name, NameGlob, Type *string }

// Rule covers the records that match every field it has.
type Rule struct{ name, glob, recordType string }

// Ignore is the part of a domain that a zone leaves alone.
type Ignore []Rule

// ParseRule is strict, because a rule that covers nothing protects nothing. If only a character is wrong, it returns
// the rule with the error, so that an older state goes on protecting its records. Any other error comes with the zero Rule.
func ParseRule(domain string, spec RuleSpec) (rule Rule, err error) {
	if spec == (RuleSpec{}) {
		return Rule{}, errors.New("an empty rule would cover every record; give it name, name_glob or type")
	}
	var characterErr error
	if spec.Name != nil {
		characterErr = CheckPunctuation(*spec.Name)
		rule.name, err = ParseName(domain, fold(*spec.Name))
		if err != nil {
			return Rule{}, fmt.Errorf("%w (for a pattern, use name_glob)", err)
		}
	}
	if spec.NameGlob != nil {
		rule.glob, err = parseGlob(domain, *spec.NameGlob)
		if err != nil {
			return Rule{}, err
		}
		characterErr = cmp.Or(characterErr, checkGlobCharacters(*spec.NameGlob))
	}
	if spec.Type != nil {
		rule.recordType, err = ParseAnyType(*spec.Type)
		if err != nil {
			return Rule{}, err
		}
	}
	if characterErr != nil {
		return rule, fmt.Errorf("the rule would not match what is meant: %w", characterErr)
	}
	return rule, nil
}

func checkGlobCharacters(glob string) error {
	glob = strings.TrimFunc(glob, IsBlank)
	mark := cmp.Or(notInName.FindString(strings.ReplaceAll(glob, "[^", "[")), regexpRepeat.FindString(globClass.ReplaceAllString(glob, "[]")))
	if mark != "" {
		return fmt.Errorf("name_glob %q holds %q; it is not a regular expression, and has only * for any text, "+
			"? for one character, and [a-z] or [^a-z] for one of a set. For alternatives, write one rule each", Shorten(glob), mark)
	}
	return CheckPunctuation(glob)
}

// ParseAnyType normalises a type for a filter, where types that Hover lacks make sense too.
func ParseAnyType(text string) (string, error) {
	recordType, _ := ParseType(text)
	if _, known := dns.StringToType[recordType]; !known && recordType != "ALIAS" {
		return recordType, fmt.Errorf("type %q is not a DNS record type; give one, such as \"TXT\"", Shorten(text))
	}
	return recordType, nil
}

func parseGlob(domain, text string) (string, error) {
	labels := strings.Split(strings.ToLower(strings.TrimFunc(text, IsBlank)), ".")
	for i, label := range labels {
		if !strings.ContainsAny(label, `*?[\`) {
			labels[i] = fold(label)
		}
	}
	full, absolute := strings.CutSuffix(strings.Join(labels, "."), ".")
	glob, inDomain := CutDomain(full, domain)
	if absolute && !inDomain && domain != "" {
		return "", fmt.Errorf("name_glob %q ends in a dot and lies %w %s; drop the dot", Shorten(text), ErrOutsideDomain, domain)
	}
	if _, err := path.Match(glob, ""); err != nil || glob == "" {
		return "", fmt.Errorf("name_glob %q is not a pattern; write one such as \"_acme-challenge*\", with *, ? and [a-z]", Shorten(text))
	}
	return glob, nil
}

func (rule Rule) covers(r Record) bool {
	return (rule.name == "" || rule.name == r.Name) &&
		(rule.recordType == "" || rule.recordType == r.Type) &&
		(rule.glob == "" || globMatches(rule.glob, r.Name))
}

// globMatches tries both spellings of each label: half a Unicode label has no punycode.
func globMatches(glob, name string) bool {
	matches := func(glob, name string) bool {
		// path.Match stops a * at a slash, which is nothing special in a name.
		matched, _ := path.Match(strings.ReplaceAll(glob, "/", "\x00"), strings.ReplaceAll(name, "/", "\x00"))
		return matched
	}
	if matches(glob, name) {
		return true
	}
	unicodeGlob, _ := idna.Punycode.ToUnicode(glob)
	unicodeName, _ := idna.Punycode.ToUnicode(name)
	return matches(unicodeGlob, unicodeName)
}

// Covers reports whether any rule matches the record.
func (rules Ignore) Covers(r Record) bool {
	return slices.ContainsFunc(rules, func(rule Rule) bool { return rule.covers(r) })
}

// Owns reports whether a zone with these rules is responsible for the record.
func (rules Ignore) Owns(r Record) bool { return Writable(r.Type) && !rules.Covers(r) }
