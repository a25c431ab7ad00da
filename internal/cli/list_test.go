package cli_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox/sandboxtest"
	"github.com/stretchr/testify/require"
)

func TestList(t *testing.T) {
	h := sandboxtest.Start(t)
	long := strings.Repeat("k", 700)
	h.Set("@ MX 10 MX.example.net.", "www 60 A 192.0.2.1", "www 60 A 192.0.2.1", "a.www TXT \x1b[2J", "xwww TXT "+long)
	h.AddDomain("example.org")
	h.Edit("example.org", func(d *sandbox.Domain) { d.Records = d.Records[:1] })
	require.Equal(t, outcome{stdout: `example.com        900  MX   10 mx.example.net
a.www.example.com  900  TXT  "\x1b[2J"
www.example.com    60   A    192.0.2.1
xwww.example.com   900  TXT  ` + long + `
example.org        900  A    216.40.34.41
`}, run(t, h, "", "list"))
	require.Equal(t, sandboxtest.Traffic{Reads: 2, SignIns: 1}, h.Traffic())

	require.JSONEq(t, `[
		{"domain": "example.com", "name": "a.www", "fqdn": "a.www.example.com", "type": "TXT", "content": "\u001b[2J", "ttl": 900},
		{"domain": "example.com", "name": "www", "fqdn": "www.example.com", "type": "A", "content": "192.0.2.1", "ttl": 60}
	]`, run(t, h, "", "list", "WWW.example.com.", "a.www.example.com", "--json").stdout)
	require.Equal(t, sandboxtest.Traffic{Reads: 2}, h.Traffic())

	h.Set()
	require.Equal(t, outcome{stdout: "[]\n"}, run(t, h, "", "list", example, "--json"))
	require.Equal(t, sandboxtest.Traffic{Reads: 3}, h.Traffic())
	run(t, h, "", "list", example, "www.notexample.com").ends(t, 1, "www.notexample.com is not in this Hover account")
	run(t, h, "", "list", "www").ends(t, 2, "not a full name")
}

func TestListSaysWhatHoverLeftOut(t *testing.T) {
	h := sandboxtest.Start(t, sandboxtest.With(sandbox.Quirks{NullFields: sandbox.NullFields{TTL: true, Everywhere: true}}))
	require.Contains(t, run(t, h, "", "list", "--json").stdout, `"ttl": null`)
	h.SetQuirks(sandbox.Quirks{NullFields: sandbox.NullFields{Content: true, Everywhere: true}})
	run(t, h, "", "list").ends(t, 1, "without a name or value")
}

func TestDomains(t *testing.T) {
	h := sandboxtest.Start(t)
	for name, date := range map[string]string{"a.example": "", "b.example": "2027-03-01", "z.example": "2026-04-01"} {
		h.AddDomain(name)
		h.Edit(name, func(d *sandbox.Domain) { d.RenewalDate = date })
	}
	h.Edit("z.example", func(d *sandbox.Domain) {
		d.AutoRenew, d.Locked, d.Nameservers = sandbox.Off, sandbox.Missing, otherHost
	})
	require.Equal(t, outcome{stdout: `z.example    2026-04-01  auto_renew=off  locked=unknown  whois_privacy=on  a.example.net b.example.net
b.example    2027-03-01  auto_renew=on   locked=on       whois_privacy=on  ns1.hover.com ns2.hover.com
example.com  2027-03-01  auto_renew=on   locked=on       whois_privacy=on  ns1.hover.com ns2.hover.com
a.example    unknown     auto_renew=on   locked=on       whois_privacy=on  ns1.hover.com ns2.hover.com
`}, run(t, h, "", "domains"))
	require.Equal(t, sandboxtest.Traffic{Reads: 1, SignIns: 1}, h.Traffic())
}
