package provider

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/lint"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// lintMode is the provider's lint argument.
type lintMode string

const (
	lintWarn  lintMode = "warn"
	lintError lintMode = "error"
	lintOff   lintMode = "off"
)

// linter reports findings as the provider's settings ask.
type linter struct {
	mode   lintMode
	ignore lint.Ignore
}

func parseLintMode(text string) (lintMode, error) {
	switch mode := cmp.Or(lintMode(strings.ToLower(strings.TrimSpace(text))), lintWarn); mode {
	case lintWarn, lintError, lintOff:
		return mode, nil
	default:
		return "", fmt.Errorf(`lint (HOVER_LINT) is %q; give "warn", "error" or "off"`, text)
	}
}

func parseRuleID(id string) (lint.Ignore, error) { return lint.ParseIgnore([]string{id}) }

func (m providerModel) linter(getenv func(string) string) (linter, error) {
	mode, err := parseLintMode(cmp.Or(m.Lint.ValueString(), getenv("HOVER_LINT")))
	if err != nil {
		return linter{}, err
	}
	var ids []string
	if m.LintIgnore == nil {
		ids = lint.SplitIgnore(getenv("HOVER_LINT_IGNORE"))
	}
	for _, id := range m.LintIgnore {
		ids = append(ids, types.StringPointerValue(id).ValueString())
	}
	ignore, err := lint.ParseIgnore(ids)
	if err != nil {
		return linter{}, fmt.Errorf("lint_ignore (HOVER_LINT_IGNORE): %w", err)
	}
	return linter{mode: mode, ignore: ignore}, nil
}

func (l linter) wants(rule string) bool { return l.mode != lintOff && !l.ignore[rule] }

// report gives one diagnostic for each rule and set, since Terraform folds those that share a summary.
func (l linter) report(domain string, findings []lint.Finding, diags *diag.Diagnostics) {
	type group struct {
		rule  string
		set   record.SetKey
		fails bool
	}
	var order []group
	details := map[group]string{}
	for _, finding := range l.ignore.Filter(findings) {
		key := group{finding.Rule, finding.Record.SetKey(), l.mode == lintError && finding.Level == lint.Error}
		if details[key] == "" {
			order = append(order, key)
		}
		details[key] += fmt.Sprintf("  %s\n\n%s\n\n", finding.Subject(), finding.Message)
	}
	shown := map[bool]int{}
	for _, key := range order {
		add := diags.AddWarning
		if key.fails {
			add = diags.AddError
		}
		switch shown[key.fails]++; {
		case shown[key.fails] <= mostShownMistakes:
			add(fmt.Sprintf("%s: %s %s", key.rule, record.Printable(record.Record{Name: key.set.Name}.FQDN(domain)), key.set.Type),
				fmt.Sprintf("%sIf this is meant, add %q to the provider's lint_ignore.", details[key], key.rule))
		case shown[key.fails] == mostShownMistakes+1:
			add("The lint has more findings in "+domain, "Correct those shown to see them.")
		}
	}
}
