package provider

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/lint"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
)

func parseLintMode(text string) (tfrun.LintMode, error) {
	switch mode := cmp.Or(tfrun.LintMode(strings.ToLower(strings.TrimSpace(text))), tfrun.LintWarn); mode {
	case tfrun.LintWarn, tfrun.LintError, tfrun.LintStrict, tfrun.LintOff:
		return mode, nil
	default:
		return "", fmt.Errorf(`lint (HOVER_LINT) is %q; give "warn", "error", "strict" or "off"`, text)
	}
}

func parseRuleID(id string) (lint.Ignore, error) { return lint.ParseIgnore([]string{id}) }

func (m providerModel) lintSettings(getenv func(string) string) (tfrun.LintSettings, error) {
	mode, err := parseLintMode(cmp.Or(m.Lint.ValueString(), getenv("HOVER_LINT")))
	if err != nil {
		return tfrun.LintSettings{}, err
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
		return tfrun.LintSettings{}, fmt.Errorf("lint_ignore (HOVER_LINT_IGNORE): %w", err)
	}
	return tfrun.LintSettings{Mode: mode, Ignore: ignore}, nil
}
