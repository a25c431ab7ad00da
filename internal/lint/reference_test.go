package lint_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/lint"
	"github.com/stretchr/testify/require"
)

const referencePage = "../../templates/guides/lint-rules.md.tmpl"

var update = flag.Bool("update", false, "write the table of rules into "+referencePage)

// TestReferencePageIsCurrent holds the page's last section to the rules. The text above it is edited in place.
func TestReferencePageIsCurrent(t *testing.T) {
	const heading = "\n## Rules\n\n"
	page, err := os.ReadFile(referencePage)
	require.NoError(t, err)
	introduction, _, _ := strings.Cut(string(page), heading)

	var want strings.Builder
	want.WriteString(introduction + heading + "| Id | Level | Runs in | Finds |\n|---|---|---|---|\n")
	runsIn := map[lint.Scope]string{
		lint.PlanAndCheck: "plan, `check`", lint.PlanOnly: "plan", lint.CheckOnly: "`check`", lint.LiveOnly: "`check --live`",
	}
	for _, rule := range lint.Rules() {
		fmt.Fprintf(&want, "| `%s` | %s | %s | %s |\n", rule.ID, rule.Level, runsIn[rule.Scope], rule.Description)
	}
	if *update {
		require.NoError(t, os.WriteFile(referencePage, []byte(want.String()), 0o600))
		return
	}
	require.Equal(t, want.String(), string(page), "the page is stale; run: go test ./internal/lint -update && make docs")
}
