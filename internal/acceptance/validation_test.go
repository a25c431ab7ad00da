package acceptance

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var mistakes = map[string]string{
	"a A 192.0.2.256":           "is not an IPv4 address",
	"b AAAA 192.0.2.1":          "is an IPv4 address; use type A",
	"c CNAME https://x.example": "leave out the scheme",
	"d MX mail.example.net":     `MX content is "priority host"`,
	"e SRV 1 2 sip.example.net": `but this is "1 2 sip.example.net"`,
	"f 0 A 192.0.2.1":           "ttl 0 is out of range",
	"g.example.net. TXT x":      "outside the domain example.com",
	"h CNAME localhost":         "has only one label",
	"i CAA 0 issue x":           `"CAA" is not one that Hover has`,
	"@ CNAME host.example.net":  "is not allowed at the apex",
	"j TXT ":                    "TXT value is empty",
}

func TestMistakesFailAtPlanAndNameTheRecord(t *testing.T) {
	var lines []string
	for line := range mistakes {
		lines = append(lines, line)
	}
	for kind, config := range map[string]string{"records": singles(lines...), "zone": zone(records(lines...))} {
		t.Run(kind, func(t *testing.T) {
			p := start(t)
			output := p.declare(config).fails("plan")
			for line, cause := range mistakes {
				name, _, _ := strings.Cut(line, " ")
				output.says(`{ name = "`+name+`", type`, cause)
			}
			require.Empty(t, p.TakeHistory())
		})
	}
}

func TestConfigurationsThatAreRefused(t *testing.T) {
	www := records("www A 192.0.2.1")
	for name, test := range map[string]struct{ config, says string }{
		"CNAME beside another": {
			zone(records("www A 192.0.2.1", "WWW CNAME host.example.net")), "a CNAME must be the only record of its name",
		},
		"CNAME across resources": {singles("www A 192.0.2.1", "WWW CNAME host.example.net"), "www CNAME host.example.net"},
		"CNAME of unknown content": {
			later(`"x.example.net"`) + singles("www A 192.0.2.1", "www CNAME =terraform_data.later.output"), "www CNAME (known after apply)",
		},
		"declared twice":       {zone(records("www A 192.0.2.1", "WWW 300 A 192.0.2.1")), "www A 192.0.2.1 is declared twice"},
		"two TTLs across":      {singles("www A 192.0.2.1", "www 300 A 192.0.2.1"), "with different TTLs"},
		"declared and ignored": {zone(www, `ignore = [{ name_glob = "w*" }]`), "both declared and ignored"},
		"empty rule":           {zone(www, `ignore = [{}]`), "would cover every record"},
		"null rule":            {zone(www, `ignore = [null]`), "would cover every record"},
		"pattern as a name":    {zone(www, `ignore = [{ name = "_acme*" }]`), "for a pattern, use name_glob"},
		"null record":          {zone("records = [null]"), "One of the records is null"},
		"null content":         {zone(records("www TXT =null")), "one of them is null"},
		"no name":              {zone(`records = [{ type = "A", content = "192.0.2.1" }]`), `"name" is required`},
		"too many records": {
			zone(`records = [for n in setproduct(range(101), range(100)) : { name = "h${n[0]}-${n[1]}", type = "TXT", content = "x" }]`),
			"10100 records, over the limit of 10000",
		},
		"negative limit":           {zone(www, "max_deletions = -1"), "must be at least 0"},
		"wait without a unit":      {zone(www, `wait_for_dns = "300"`), "give a duration with its unit"},
		"beside an unknown":        {later(`"x"`) + zone(records("a..b TXT =terraform_data.later.output")), "empty label"},
		"a URL for a domain":       {block("hover_dns_zone", "main", `domain = "https://example.com"`, www), "is not a domain"},
		"a domain of someone else": {block("hover_dns_zone", "main", `domain = "example.org"`, www), "example.org is not in this Hover account"},
		"plain http":               {`provider "hover" { endpoint = "http://hover.invalid" }` + "\n" + zone(www), "uses plain http"},
		"a code for a secret":      {`provider "hover" { totp_secret = "123456" }` + "\n" + zone(www), "not a six-digit code"},
		"a bad DNS server":         {`provider "hover" { dns_servers = ["no where"] }` + "\n" + zone(www), "is not a DNS server"},
		"a negative rate":          {`provider "hover" { requests_per_second = -1 }` + "\n" + zone(www), "or 0 for no limit"},
	} {
		t.Run(name, func(t *testing.T) {
			p := start(t)
			p.declare(test.config).refused().says(test.says)
		})
	}
}
