package provider

import (
	"testing"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
	"github.com/stretchr/testify/require"
)

func TestEveryFindingHasWords(t *testing.T) {
	for kind := tfrun.SameSet; kind < tfrun.FindingKinds; kind++ {
		worded := wordFinding(tfrun.Finding{Kind: kind, Domain: "example.com"})
		require.Equal(t, kind == tfrun.LintErrors || kind == tfrun.LintWarnings, worded.summary == "", "kind %d", kind)
		require.NotRegexp(t, `\{[a-z ]+\}`, worded.summary+worded.detail)
	}
}
