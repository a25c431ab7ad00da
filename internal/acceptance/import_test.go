package acceptance

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/cli"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/stretchr/testify/require"
)

var untidy = []string{
	"WWW CNAME Host.Example.NET.", "@ 3600 MX 20  Backup.Example.net.", "twice A 192.0.2.1", "twice 300 A 192.0.2.1", "v6 AAAA 2001:0DB8:0::1",
	`@ CAA 0 issue "ca.example.net"`, `odd TXT say "hi" \ ${var.x} %{ if } $${y} %%{z}`, `quoted TXT "one" "two"`,
	"key._domainkey TXT " + longKey,
	"Bücher A 192.0.2.2",
}

func (p *project) export() string {
	p.t.Helper()
	var stdout, stderr bytes.Buffer
	status := cli.Run(p.t.Context(), []string{"export"}, cli.Environment{Clock: p.Clock, Getenv: p.Getenv, Stdout: &stdout, Stderr: &stderr})
	require.Zero(p.t, status, stderr.String())
	return stdout.String()
}

func TestUntidyAccountExportsAndImportsWithoutAChange(t *testing.T) {
	p := start(t)
	domains := []string{"1st.example", "bücher.example", "xn--mnchen-3ya.example", "a-b.example", "a.b.example"}
	for i := len(domains); i < 29; i++ {
		domains = append(domains, fmt.Sprintf("site%d.example", i))
	}
	for _, name := range append(domains, domain) {
		p.AddDomain(name)
		p.AddTo(name, and(untidy, "www."+name+" A 192.0.2.3", name+" TXT doubled")...)
	}
	p.delegate([]string{"B.dns.example.net.", "a.dns.example.net"})

	exported := p.export()
	require.Equal(t, exported, p.export())
	require.Zero(t, p.writes(func() {
		p.declare(exported).run("fmt", "-check")
		p.apply().says("31 imported, 0 added, 0 changed, 0 destroyed")
		p.settled()
	}))
}

func TestExportKeepsWhatCannotBeDeclared(t *testing.T) {
	p := start(t)
	p.Add("a/b! TXT x", "bad MX nonsense", "bad MX 10 mail.example.net", "www CNAME host.example.net", "www TXT beside",
		"line TXT one\ntwo", "zero 0 A 192.0.2.1")
	require.Zero(t, p.writes(func() {
		p.declare(p.export()).apply().says("keeps 6 records that ignore now covers")
		p.settled()
	}))
}

func TestGeneratedConfigurationPlansClean(t *testing.T) {
	p := start(t)
	p.Add(untidy...)
	p.AddDomain("example.org")
	p.AddTo("example.org", untidy...)
	p.Edit(domain, func(d *sandbox.Domain) { d.Forward, d.WhoisPrivacy = "https://example.net", sandbox.Unsupported })
	var imports []string
	for address, id := range map[string]string{
		"hover_dns_zone.it": domain, "hover_nameservers.it": domain, "hover_domain_settings.it": domain, "hover_forward.it": domain,
		"hover_dns_record.alias": "example.org/www/cname", "hover_dns_record.odd": "example.org/odd/TXT",
		"hover_dns_record.twice": "example.org/twice/A",
	} {
		// Without a resource block, only this tells the CLI whose provider is meant.
		imports = append(imports, strings.Replace(importing(address, id), "{", "{\nprovider = hover", 1))
	}
	require.Zero(t, p.writes(func() {
		p.declare(imports...).run("plan", "-generate-config-out=generated.tf")
		p.declare(strings.ReplaceAll(strings.Join(imports, ""), "provider = hover", "")).apply().says("7 imported, 0 added, 0 changed")
		p.settled()
	}))
}

func TestImportErrors(t *testing.T) {
	p := start(t)
	p.Set("www A 192.0.2.1", "www A 192.0.2.2", `@ CAA 0 issue "ca.example.net"`)
	held := p.Domain(domain).Records
	p.declare(single("www", "www A 192.0.2.1"))
	for id, says := range map[string]string{
		"example.com/www/A":         fmt.Sprintf("example.com/%s www A 192.0.2.1 example.com/%s www A 192.0.2.2", held[0].ID, held[1].ID),
		"example.com/absent/A":      "There is no such record in example.com",
		"example.com/" + held[2].ID: "is not one that Hover has",
		"example.org/www/A":         "example.org is not in this Hover account",
		"www":                       `write "example.com/dns1234567"`,
	} {
		p.fails("import", "hover_dns_record.www", id).says(says)
	}
}

func TestImportByIdentity(t *testing.T) {
	needsTerraform(t, "1.12")
	p := start(t)
	p.Set("www A 192.0.2.1", "@ A 216.40.34.41")
	p.Edit(domain, func(d *sandbox.Domain) { d.Forward = "https://example.net" })
	config := func(address string) []string {
		return []string{
			single("main", "www A "+address), zone(records("@ A 216.40.34.41"), `ignore = [{ name = "www" }]`),
			nameservers(hoverPair), settings(), forward("https://example.net"),
		}
	}
	byIdentity := func(kind, more string) string {
		return fmt.Sprintf("import {\nto = %s.main\nidentity = { domain = \"Example.com\"%s }\n}\n", kind, more)
	}
	require.Zero(t, p.writes(func() {
		p.declare(and(config("192.0.2.1"), byIdentity("hover_dns_record", fmt.Sprintf(", record_id = %q", p.Domain(domain).Records[0].ID)),
			byIdentity("hover_dns_zone", ""), byIdentity("hover_nameservers", ""), byIdentity("hover_domain_settings", ""),
			byIdentity("hover_forward", ""))...)
		p.apply().says("5 imported")
	}))

	p.Set("www A 192.0.2.2", "@ A 216.40.34.41")
	p.declare(config("192.0.2.2")...).apply()
	for _, resource := range p.resources() {
		require.Equal(t, domain, resource.IdentityValues["domain"])
		if resource.Type == "hover_dns_record" {
			require.Equal(t, p.Domain(domain).Records[0].ID, resource.IdentityValues["record_id"])
		}
	}
}

func TestQuery(t *testing.T) {
	needsTerraform(t, "1.14")
	for kind, test := range map[string]struct{ filter, finds, imports string }{
		"hover_dns_zone":   {"", "example.org", "2 imported"},
		"hover_dns_record": {"config {\ndomain = \"example.com\"\ntype = \"txt\"\n}", "quoted.example.com TXT onetwo", "3 imported"},
	} {
		t.Run(kind, func(t *testing.T) {
			p := start(t)
			p.Add(untidy...)
			p.AddDomain("example.org")
			require.NoError(t, p.Write("main.tfquery.hcl", fmt.Sprintf("list %q \"all\" {\nprovider = hover\n%s\n}\n", kind, test.filter)))
			require.Zero(t, p.writes(func() {
				p.declare(`provider "hover" {}`).run("query", "-generate-config-out=generated.tf").says(test.finds)
				p.apply().says(test.imports + ", 0 added, 0 changed")
			}))
		})
	}
}

func TestQuerySaysWhenItIsCutShort(t *testing.T) {
	needsTerraform(t, "1.14")
	p := start(t)
	require.NoError(t, p.Write("main.tfquery.hcl", "list \"hover_dns_record\" \"all\" {\nprovider = hover\nlimit = 2\n}\n"))
	p.declare(`provider "hover" {}`).run("query").says("The list is cut short")
}
