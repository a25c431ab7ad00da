package export

import (
	"regexp"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

var notInGlob = regexp.MustCompile(`[^a-z0-9._-]`)

// ChallengesImportSuffix ends a zone's import id, for a state whose ignore holds ChallengeRule.
// An import cannot see the configuration, so without it the first plan would show the rule as a change.
const ChallengesImportSuffix = "/ignore_acme"

// ChallengeRule covers the ACME challenges, which come and go with each certificate renewal.
func ChallengeRule() record.RuleSpec {
	return record.RuleSpec{NameGlob: new("_acme-challenge*"), Type: new(record.TXT)}
}

var challengeRule, _ = record.ParseRule("", ChallengeRule()) // it is valid in any domain

// IsChallenge reports whether ChallengeRule covers the record.
func IsChallenge(r record.Record) bool { return record.Ignore{challengeRule}.Covers(r) }

// ignoreUndeclarable covers the records that Hover holds and a zone would refuse.
// Leaving them out of records instead would have the first apply delete them.
func ignoreUndeclarable(domain string, records []record.Record) (specs []record.RuleSpec, rules record.Ignore) {
	atName := map[string]int{}
	for _, r := range records {
		if record.Writable(r.Type) {
			atName[r.Name]++
		}
	}
	for _, r := range records {
		parsed, err := record.Parse(domain, r.Spec(domain))
		declarable := err == nil && parsed == r && (r.Type != record.CNAME || atName[r.Name] == 1)
		if !declarable && rules.Owns(r) {
			spec, rule := narrowestRule(domain, r)
			specs, rules = append(specs, spec), append(rules, rule)
		}
	}
	return specs, rules
}

func narrowestRule(domain string, r record.Record) (spec record.RuleSpec, rule record.Rule) {
	name := r.Spec(domain).Name
	glob := notInGlob.ReplaceAllString(name, "?")
	// The last one covers every record of a writable type.
	for _, spec = range []record.RuleSpec{{Name: &name, Type: &r.Type}, {NameGlob: &glob, Type: &r.Type}, {Type: &r.Type}} {
		var err error
		rule, err = record.ParseRule(domain, spec)
		if err == nil && (record.Ignore{rule}).Covers(r) {
			break
		}
	}
	return spec, rule
}
