package acceptance

import (
	"fmt"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestGuideToModules(t *testing.T) {
	p := start(t)
	p.AddDomain("example.net")
	p.AddDomain("example.org")
	p.Vars["HOVER_LINT"] = "strict"
	require.NoError(t, os.CopyFS(p.Dir, os.DirFS("../../examples/guides/modules")))
	p.run("get")
	p.apply().says("3 added")
	p.settled().omits("Warning")
	p.Holds("@ A 192.0.2.10", "www CNAME sites.hosting.example", "@ MX 10 mx1.mail.example", "@ MX 20 mx2.mail.example",
		"@ TXT v=spf1 include:spf.mail.example include:spf.newsletter.example ~all", "_dmarc TXT v=DMARC1; p=quarantine",
		"s1._domainkey CNAME s1.dkim.mail.example", "news._domainkey CNAME dkim.newsletter.example")

	p.use("guides/modules/lower-ttls/*").settled()
	p.apply("-var", "max_ttl=300")
	require.Equal(t, []string{"*._domainkey 300 TXT v=DKIM1; p=", "@ 300 MX 0 .", "@ 300 TXT v=spf1 -all",
		"_dmarc 300 TXT v=DMARC1; p=reject"},
		p.Lines("example.org"))

	require.NoError(t, p.Write("domains.tf", `locals { domains = { "example.com" = ["parked", "mail"] } }`))
	p.refused().says(`"@ MX" cannot be merged: there are different values in arguments 1 and 2`)
}

func TestMergeRecordSets(t *testing.T) {
	p := start(t)
	p.use("functions/merge_record_sets/*").apply()
	p.Holds("@ MX 10 mx.mail.example", "@ 300 TXT newsletter-token=1234",
		"@ 300 TXT v=spf1 include:spf.mail.example include:spf.newsletter.example ~all")
}

func merged(arguments string) string {
	return zone("record_sets = provider::hover::merge_record_sets(" + arguments + ")")
}

func TestMergeKeepsTheRestKnownBesideAnUnknown(t *testing.T) {
	p := start(t)
	p.Set()
	p.declare(later(`{ spf = "v=spf1 a -all", ttl = 60, entry = { values = ["192.0.2.2"] } }`), merged(`false ? {} : null, {},
		{ "@ TXT" = { values = ["v=spf1 mx -all"], ttl = null }, "_dmarc TXT" = { values = toset(["v=DMARC1; p=rejct"]), ttl = "300" } },
		{ "@ txt" = { values = [terraform_data.later.output.spf, 12] }, "b A" = terraform_data.later.output.entry },
		tomap({ "www A" = { values = ["192.0.2.1"], ttl = terraform_data.later.output.ttl } })`))
	p.run("plan").says("dmarc-syntax", `"192.0.2.1"`, `"@ TXT" = { + ttl = 900 + values = (known after apply)`)
	p.apply()
	p.Holds("@ TXT v=spf1 mx a -all", "@ TXT 12", "_dmarc 300 TXT v=DMARC1; p=rejct", "b A 192.0.2.2", "www 60 A 192.0.2.1")
	p.settled()

	p.declare(later(`{ "c A" = { values = ["192.0.2.3"] } }`), merged("terraform_data.later.output, {}")).apply()
	p.Holds("c A 192.0.2.3")
	p.declare(merged("")).apply()
	p.Holds()
}

func TestMergeRefusesWhatIsNoRecordSets(t *testing.T) {
	p := start(t)
	var outputs, phrases []string
	for argument, says := range map[string]string{
		`{ "a A" = { values = ["x"], tll = 5 } }`:   `"a A" in argument 2 has the attribute "tll"`,
		`{ "b A" = { values = "x" } }`:              `"b A" in argument 2 has no list of values`,
		`{ "c A" = { ttl = 5 } }`:                   `"c A" in argument 2 has no list of values`,
		`{ "d A" = null }`:                          `"d A" in argument 2 has no list of values`,
		`{ "e A" = ["x"] }`:                         `"e A" in argument 2 is not an object`,
		`{ "f A" = { values = [null] } }`:           `"f A" in argument 2 has a value that is null`,
		`{ "g A" = { values = ["x"], ttl = 1.5 } }`: `"g A" in argument 2 has a ttl that is not valid`,
		`{ www = { values = ["x"] } }`:              `"www" in argument 2 lacks a name or a type`,
		`[{}]`:                                      "argument 2 is not a map",
	} {
		outputs = append(outputs, fmt.Sprintf("output \"o%d\" { value = provider::hover::merge_record_sets({}, %s) }", len(outputs), argument))
		phrases = append(phrases, says)
	}
	p.declare(outputs...).refused().says(phrases...)
}

func TestMovedBetweenTypesShowsTheBlocksToUse(t *testing.T) {
	p := start(t)
	p.Set()
	steps := []struct{ address, config string }{
		{"hover_dns_record.old", single("old", "www A 192.0.2.1")},
		{"hover_dns_record_set.set", inDomain("hover_dns_record_set", "set", `name = "www"`, `type = "A"`, `values = ["192.0.2.1"]`)},
		{"hover_dns_zone.main", zone(`record_sets = { "www A" = { values = ["192.0.2.1"] } }`)},
		{"hover_dns_record.new", single("new", "www A 192.0.2.1")},
	}
	p.declare(steps[0].config).apply()
	for i, to := range steps[1:] {
		from := steps[i].address
		refusal := p.declare(to.config, fmt.Sprintf("moved {\nfrom = %s\nto = %s\n}", from, to.address)).refused().says("cannot be moved to")
		blocks := strings.NewReplacer("<old name>", path.Ext(from)[1:], "<new name>", path.Ext(to.address)[1:],
			"<name>/<type>/<value>", "www/A/192.0.2.1").Replace(regexp.MustCompile(`(?s)removed \{.*id = .*?\}`).FindString(refusal.text))
		require.Zero(t, p.writes(func() { p.declare(to.config, blocks).apply().says("1 imported, 0 added, 0 changed") }))
	}
	p.Holds("www A 192.0.2.1")
}
