package lint_test

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/lint"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/stretchr/testify/require"
)

func addSeeds(f *testing.F, add func(text string)) {
	f.Helper()
	for _, text := range soundZones {
		add(text)
	}
	for _, zones := range mistakes {
		for _, text := range zones {
			add(text)
		}
	}
}

// FuzzTXT gives one value to every parser. A message stays short and printable whatever it holds.
func FuzzTXT(f *testing.F) {
	addSeeds(f, func(text string) { f.Add(records(text)[0].Content) })
	f.Fuzz(func(t *testing.T, value string) {
		for _, name := range []string{"@", "_dmarc", "s._domainkey", "_mta-sts", "_smtp._tls"} {
			for _, finding := range lint.CheckRecord(domain, record.Record{Name: name, Type: record.TXT, Content: value}, nil) {
				require.Less(t, len(finding.Message), 500)
				require.False(t, strings.ContainsFunc(finding.Message, unicode.IsControl), finding.Message)
			}
		}
	})
}

// FuzzZone holds that a record which is an error by itself is one in its zone too, and that doubt silences every rule.
func FuzzZone(f *testing.F) {
	addSeeds(f, func(text string) { f.Add(text) })
	f.Fuzz(func(t *testing.T, text string) {
		z := zone(text)
		findings := lint.Check(z)
		for _, r := range z.Records {
			for _, own := range lint.CheckRecord(domain, r, nil) {
				// Other records can hide the way back to a record, so loops are left out.
				if own.Level == lint.Error && own.Rule != lint.RuleCNAMELoop && own.Rule != lint.RuleSPFLookups {
					isSame := func(f lint.Finding) bool { return f.Rule == own.Rule && f.Record.Key() == r.Key() }
					require.True(t, slices.ContainsFunc(findings, isSame), own)
				}
			}
		}
		z.Uncertain = func(record.SetKey) bool { return true }
		require.Empty(t, lint.Check(z))
	})
}
