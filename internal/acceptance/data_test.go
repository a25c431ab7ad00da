package acceptance

import (
	"fmt"
	"testing"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/stretchr/testify/require"
)

func TestRecordsDataSource(t *testing.T) {
	p := start(t)
	p.Add("_SIP._tcp 300 SRV 1 2 5060 Sip.Example.net.", "www A 192.0.2.1", "www TXT x")
	p.declare(`
		data "hover_dns_records" "all" { domain = "Example.com" }
		data "hover_dns_records" "srv" {
			domain = "example.com"
			type   = "srv"
		}
		data "hover_dns_records" "www" {
			domain = "example.com"
			name   = "WWW.example.com."
		}
		data "hover_dns_records" "none" {
			domain = "example.com"
			name   = "absent"
		}
		output "srv" { value = data.hover_dns_records.srv.records }
		output "seen" {
			value = [[for r in data.hover_dns_records.all.records : r.is_default],
				data.hover_dns_records.www.records[*].content, data.hover_dns_records.none.records]
		}`).apply()
	require.JSONEq(t, fmt.Sprintf(`[{"id": "example.com/%s", "name": "_sip._tcp", "fqdn": "_sip._tcp.example.com", "type": "SRV",
		"ttl": 300, "is_default": false,
		"content": "1 2 5060 sip.example.net", "priority": 1, "weight": 2, "port": 5060, "target": "sip.example.net"}]`,
		p.Domain(domain).Records[3].ID), p.output("srv"))
	require.JSONEq(t, `[[true, true, true, false, false, false], ["192.0.2.1", "x"], []]`, p.output("seen"))
}

func TestZoneDataSourceFeedsAZone(t *testing.T) {
	for name, expression := range map[string]string{
		"records":   "data.hover_dns_zone.source.records",
		"zone file": `provider::hover::parse_zone_file(replace(data.hover_dns_zone.source.zone_file, "$ORIGIN example.org.", ""), "example.com")`,
	} {
		t.Run(name, func(t *testing.T) {
			p := start(t)
			lines := and(site, "key TXT "+longKey, `odd TXT a "b" \c ${d} é;`)
			p.AddDomain("example.org")
			p.Edit("example.org", func(d *sandbox.Domain) { d.Records = nil })
			p.AddTo("example.org", lines...)
			p.declare(`data "hover_dns_zone" "source" { domain = "example.org" }`, zone("records = "+expression)).apply()
			p.Holds(lines...)
			p.settled()
		})
	}
}

func TestParseZoneFileFunction(t *testing.T) {
	p := start(t)
	require.NoError(t, p.Write("db",
		"\ufeff@ IN SOA a. b. 1 2 3 4 5\r\n@ NS ns1.example.net.\r\nWWW\t1h\tCNAME\t@\r\n@ 300 CAA 0 issue \"ca.example.net\""))
	p.declare(`output "parsed" { value = provider::hover::parse_zone_file(file("db"), "Example.com.") }`).apply()
	require.JSONEq(t, `[{"name": "www", "type": "CNAME", "content": "example.com", "ttl": 3600},
		{"name": "@", "type": "CAA", "content": "0 issue \"ca.example.net\"", "ttl": 300}]`, p.output("parsed"))
	require.Empty(t, p.TakeHistory())

	require.NoError(t, p.Write("db", "@ A 192.0.2.1\nwww A nonsense\n"))
	p.refused().says("line 2", "www A nonsense")
}

func TestDomainDataSources(t *testing.T) {
	p := start(t)
	p.AddDomain("a.example")
	p.Edit("a.example", func(d *sandbox.Domain) {
		d.Nameservers, d.Locked = []string{"B.dns.example.net.", "a.dns.example.net"}, sandbox.Off
	})
	p.declare(`data "hover_domain" "one" { domain = "A.example" }
		data "hover_domains" "all" {}
		output "one" { value = data.hover_domain.one }
		output "all" { value = [for d in data.hover_domains.all.domains : [d.domain, d.uses_hover_dns]] }`).apply()
	require.JSONEq(t, `{"domain": "A.example", "status": "active", "registered_date": "2026-03-01", "renewal_date": "2027-03-01",
		"auto_renew": true,
		"locked": false, "whois_privacy": true, "nameservers": ["a.dns.example.net", "b.dns.example.net"], "uses_hover_dns": false}`,
		p.output("one"))
	require.JSONEq(t, `[["a.example", false], ["example.com", true]]`, p.output("all"))
	p.declare(`data "hover_domain" "one" { domain = "example.org" }`).refused().says("example.org is not in this Hover account")
}
