//go:build unix

package acceptance

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestGuideToMovingDNSToHover(t *testing.T) {
	p := startBuilt(t)
	p.delegate(elsewhere)
	p.use("guides/move-in/*")
	require.Zero(t, p.writes(func() { p.script("check.sh").says(`@ CAA 0 issue \"ca.example.net\"`, "0 findings") }))

	p.Env["TF_CLI_ARGS_apply"] = "-auto-approve"
	p.script("switch.sh")
	p.Holds("@ 300 A 192.0.2.10", "www 300 CNAME example.com", "@ 3600 MX 10 mx1.example.net",
		"@ 3600 TXT v=spf1 include:spf.example.net -all", "_dmarc 3600 TXT v=DMARC1; p=reject")
	p.isDelegatedTo(hoverPair)
	p.settled().omits("Warning")

	p.apply("-var=switch=false")
	p.isDelegatedTo(elsewhere)
}

func TestGuideToMovingInFromRoute53(t *testing.T) {
	p := start(t)
	p.use("guides/move-in-route53/*").apply()
	p.Holds("@ 600 MX 10 mx1.example.net", "@ 600 MX 20 mx2.example.net", "@ 600 TXT v=spf1 mx -all", "*.dev 60 A 192.0.2.20")
	require.JSONEq(t, `["example.com. A: an alias of site.example.net.", "api.example.com. A: a routing policy",
		"lab.example.com. NS: a type that Hover lacks", "note.example.com. TXT: an escaped character"]`, p.output("left_out"))
}

func TestGuideToMovingInFromATable(t *testing.T) {
	p := start(t)
	p.use("functions/parse_record_table/*").apply()
	p.Holds("@ 300 A 192.0.2.10", "@ MX 10 mx1.example.net",
		"_dmarc 3600 TXT v=DMARC1; p=reject; rua=mailto:a@example.com,mailto:b@example.com")

	require.NoError(t, os.Remove(filepath.Join(p.Dir, "function.tf")))
	blocks := fencedBlocks(t, "moving-dns-to-hover")
	p.declare(regexp.MustCompile(`parsed += .*`).ReplaceAllLiteralString(p.use("guides/move-in/main.tf").read("main.tf"), blocks[0][1]))
	require.NoError(t, p.Write("records.csv", "Host\tType\tValue\r\nwww\tA Record\t192.0.2.1\r\nshop\tALIAS\tshop.example.net\r\n"))
	p.apply()
	p.Holds("www A 192.0.2.1")
	require.JSONEq(t, `["shop ALIAS shop.example.net"]`, p.output("left_out"))

	require.NoError(t, p.Write("records.csv", "Type,Name,Value,Enabled\nA,www,192.0.2.2,no\n"))
	p.refused().says(`line 2: the column "Enabled"`)
}

func TestUnfilteredAliasShowsTheFilter(t *testing.T) {
	p := start(t)
	const file = `"@ SOA ns1.dnsimple.com. admin.dnsimple.com. 1 2 3 4 5\n; @ 60 IN ALIAS a.example.net.\nwww 60 A 192.0.2.1"`
	parsed := `locals { parsed = provider::hover::parse_zone_file(` + file + `, "example.com") }`
	refusal := p.declare(parsed, zone("records = local.parsed")).refused().says(`"ALIAS" is not one that Hover has`)
	p.declare(parsed, zone(regexp.MustCompile(`records = \[for .*`).FindString(refusal.text))).apply()
	p.Holds("www 60 A 192.0.2.1")
}
