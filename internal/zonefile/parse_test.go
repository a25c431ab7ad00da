package zonefile_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record/recordtest"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/zonefile"
	"github.com/stretchr/testify/require"
)

const domain = "example.com"

func TestMain(m *testing.M) { recordtest.RunSeeded(m) }

const sampleZone = `$TTL 1h
@ IN SOA ns.example.net. admin.example.net. ( 1 2h 1h
   1w 5m ) ; spans two lines
  IN NS ns.example.net.
  5m IN MX 10 Mail
lab IN NS NS.example.net.
Bücher IN CNAME münchen.example.
b\195\188ro IN A 192.0.2.9
key IN TXT ( "v=DKIM1; "
   "p=\"a\\b\"" )
@ IN CAA 0 issue "ca.example"
$GENERATE 1-2 host$ A 192.0.2.$
$GENERATE 3-3 host$ IN 60 A 192.0.2.$
$ORIGIN sub.example.com.
www.example.com 1d IN AAAA 2001:DB8:0::1
`

// everydayVariants saves a zone file again as editors and people do.
func everydayVariants(text string) map[string]string {
	return map[string]string{
		"BOM":              "\ufeff" + text,
		"CRLF":             strings.ReplaceAll(text, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(text, "\n", "\r"),
		"tabs":             regexp.MustCompile(` +IN +`).ReplaceAllString(text, "\tIN\t"),
		"no-break spaces":  regexp.MustCompile(` IN `).ReplaceAllString(text, "\u00a0IN\u00a0"),
		"no final newline": strings.TrimRight(text, "\n"),
		"trailing spaces":  strings.ReplaceAll(text, "\n", " \t\n"),
		"blank lines":      "\n" + strings.ReplaceAll(text, "\n", "\n\n"),
	}
}

func requireVariantsAgree(t *testing.T, text, domain string, want []record.Record) {
	t.Helper()
	for name, variant := range everydayVariants(text) {
		got, err := zonefile.Parse(variant, domain)
		require.NoError(t, err, name)
		require.Equal(t, want, got, name)
	}
}

func TestParse(t *testing.T) {
	requireVariantsAgree(t, sampleZone, domain, recordtest.Records(
		"@ 300 MX 10 mail.example.com",
		"lab 3600 NS ns.example.net",
		"xn--bcher-kva 3600 CNAME xn--mnchen-3ya.example",
		"xn--bro-hoa 3600 A 192.0.2.9",
		`key 3600 TXT v=DKIM1; p="a\b"`,
		`@ 3600 CAA 0 issue "ca.example"`,
		"host1 3600 A 192.0.2.1",
		"host2 3600 A 192.0.2.2",
		"host3 60 A 192.0.2.3",
		"www.example.com.sub 86400 AAAA 2001:db8::1",
	))
	requireVariantsAgree(t, "www A 192.0.2.1\n", domain, recordtest.Records("www A 192.0.2.1"))
}

func TestZoneFileErrorsGiveTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"b A 192.0.2":                     `line 2: bad A`,
		"b A":                             "line 2: ",
		"b MX":                            "line 2: ",
		"b MX 10":                         "line 2: ",
		"b TXT":                           "line 2: ",
		"b TXT ":                          "line 2: ",
		"b CAA ":                          "line 2: ",
		"b TXT ; to do":                   "line 2: ",
		"b 300 IN":                        "line 2: ",
		"b":                               "line 2: ",
		`b TXT "open`:                     "line 2: ",
		`b TXT ( "a"`:                     "line 2: ",
		"b A ( 192.0.2.1\nc A 192.0.2.2":  "line 3: ",
		"b A 192.0.2.1 )\nc A 192.0.2.2":  "line 2: ",
		"b ALIAS":                         "line 2: ",
		"b CH TXT x":                      "line 2: the record is of class CH",
		"$include /etc/hosts":             "line 2: $INCLUDE is refused",
		"$GENERATE 1-60000 h$ TXT x":      "line 2: the file makes more than 10000 records",
		"\nb.example.net. A 192.0.2.1\n;": "line 3: b.example.net. lies outside the domain example.com",
	} {
		_, err := zonefile.Parse("a A 192.0.2.1\n"+text, domain)
		require.ErrorContains(t, err, want, text)
	}
	_, err := zonefile.Parse("  IN A 192.0.2.1", domain)
	require.ErrorContains(t, err, "line 1: the record has no name")
	for _, blank := range []string{"", "\ufeff \r\n"} {
		_, err = zonefile.Parse(blank, domain)
		require.ErrorContains(t, err, "the zone file is empty")
	}
}

func TestStoredValuesStayTextInAZoneFile(t *testing.T) {
	plain := recordtest.Records(`@ CAA 0 issue "ca.example"`, "a TXT x\" ; (\n$INCLUDE y")
	odd := recordtest.Records("b A nonsense", "c CAA 0 issue x\nd A 192.0.2.1", "$ttl A 192.0.2.1", "e f A 192.0.2.1", "g ALIAS example.net")
	text := zonefile.Format(domain, append(odd, plain...))
	parsed, err := zonefile.Parse(text, domain)
	require.NoError(t, err)
	require.Equal(t, plain, parsed)
	require.Equal(t, len(odd), strings.Count(text, "; Hover also holds"))
}

func TestPublicZoneFiles(t *testing.T) {
	paths, _ := filepath.Glob("../../../shared/zones/*.zone")
	if len(paths) == 0 {
		t.Skip("the public zone files are not in ../shared/zones")
	}
	sources, err := os.ReadFile("../../../shared/zones/SOURCES.txt")
	require.NoError(t, err)
	parsed := map[string][]record.Record{}
	for _, path := range paths {
		name := filepath.Base(path)
		origin := regexp.MustCompile(`(?sm)^` + regexp.QuoteMeta(name) + `$.*?origin: +(\S+)\.\s`).FindSubmatch(sources)[1]
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		parsed[name], err = zonefile.Parse(string(text), string(origin))
		require.NoError(t, err, name)
		require.NotEmpty(t, parsed[name], name)
		requireVariantsAgree(t, string(text), string(origin), parsed[name])
	}

	// One file is another program's rendering of the other.
	writable := func(name string) []record.Record {
		return record.Distinct(record.Filter(recordtest.Entries(parsed[name]), func(e record.Entry) bool { return record.Writable(e.Type) }))
	}
	require.Equal(t, writable("dnscontrol-example.org.canonical.zone"), writable("dnscontrol-example.org.zone"))
}
