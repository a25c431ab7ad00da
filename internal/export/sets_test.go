package export_test

import (
	"strings"
	"testing"
	"unicode"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/export"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record/recordtest"
	"github.com/stretchr/testify/require"
)

func holding(lines ...string) account.Live {
	return account.Live{Domain: hover.Domain{Name: "example.com"}, Entries: recordtest.Entries(recordtest.Records(lines...))}
}

func TestSets(t *testing.T) {
	require.Equal(t, `import {
  to = hover_dns_zone.example_com
  id = "example.com/record_sets/ignore_acme"
}

resource "hover_dns_zone" "example_com" {
  domain = "example.com"

  record_sets = {
    "@ MX" = { values = ["10 a.example.net", "20 b.example.net"] }
    "@ TXT" = {
      values = [
        "$${not} a \"template\"",
        "v=spf1 include:one.example.net include:two.example.net -all",
      ]
      ttl = 60
    }
    "example.com.example.com. A" = { values = ["192.0.2.2"] }
    "www A"                      = { values = ["192.0.2.1"], ttl = 300 }
  }

  # Hover holds records that cannot be declared as they are. The zone leaves these alone:
  #   bad MX 10 a.example.net
  #   bad MX nonsense

  # Certificate challenges come and go with each renewal, so the zone leaves them alone.
  ignore = [
    { name_glob = "_acme-challenge*", type = "TXT" },
    { name = "bad", type = "MX" },
  ]
}
`, export.Sets(holding(
		"www 300 A 192.0.2.1", "@ MX 20 b.example.net", "@ MX 10 a.example.net",
		"example.com A 192.0.2.2", "bad 60 MX nonsense", "bad MX 10 a.example.net",
		`@ 60 TXT ${not} a "template"`, "@ 60 TXT v=spf1 include:one.example.net include:two.example.net -all",
	)))
	require.Contains(t, export.Sets(holding()), "record_sets = {}")
}

func TestSetsGivesRecordsWhereASetHasTwoTTLs(t *testing.T) {
	mixed := holding("www 300 A 192.0.2.1", "www A 192.0.2.2", "@ TXT x")
	why := `  # This zone has records, since record_sets gives a name and type one TTL, and these differ:
  #   www A 192.0.2.1 (ttl 300)
  #   www A 192.0.2.2 (ttl 900)
`
	require.Equal(t, strings.Replace(export.HCL(mixed), "  records = [", why+"  records = [", 1), export.Sets(mixed))
}

func TestLiveChallengesDoNotChangeTheExport(t *testing.T) {
	lasting := []string{"_acme-challenge.shop CNAME proof.example.net", "not_acme-challenge TXT kept"}
	challenges := []string{"_acme-challenge 60 TXT a", "_acme-challenge TXT b", "_acme-challenge.www TXT c\nd", "_acme-challenge.shop TXT e"}
	for _, render := range []func(account.Live) string{export.HCL, export.Sets} {
		exported := render(holding(append(challenges, lasting...)...))
		require.Equal(t, render(holding(lasting...)), exported)
		require.Contains(t, exported, `"proof.example.net"`)
		require.Contains(t, exported, `"kept"`)
	}
}

func TestControlCharactersAreEscaped(t *testing.T) {
	const odd = "a\x1b[2J\r\u009bb"
	live := holding(odd+" A 192.0.2.1", "@ TXT "+odd, "@ "+odd+" "+odd)
	live.Name, live.Nameservers = odd, []string{odd, "ns.example.net"}
	for _, text := range []string{
		export.HCL(live), export.Sets(live), export.Settings(live.Domain, hover.Forward{URL: "https://example.org/\u009b"}),
	} {
		require.False(t, strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' }), "%q", text)
	}
}
