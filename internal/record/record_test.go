package record_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record/recordtest"
	"github.com/stretchr/testify/require"
)

const domain = "example.com"

func spec(name, recordType, content string) record.Spec {
	return record.Spec{Name: name, Type: recordType, Content: content, TTL: record.DefaultTTL}
}

func TestSpellingsNormalise(t *testing.T) {
	for _, tc := range []struct{ name, recordType, content, want string }{
		{"@", "A", "192.0.2.1", "@ A 192.0.2.1"},
		{"", "a", " 192.0.2.1\n", "@ A 192.0.2.1"},
		{"Example.COM", "A", "192.0.2.1", "@ A 192.0.2.1"},
		{"example.com.", " A ", "192.0.2.1", "@ A 192.0.2.1"},
		{"WWW.example.com", "A", "192.0.2.1", "www A 192.0.2.1"},
		{" www.example.com. ", "A", "\ufeff192.0.2.1\u00a0", "www A 192.0.2.1"},
		{"www.example.com.example.com.", "A", "192.0.2.1", "www.example.com A 192.0.2.1"},
		{"notexample.com", "A", "192.0.2.1", "notexample.com A 192.0.2.1"},
		{"*.Dev", "AAAA", "2001:0DB8:0:0::0001", "*.dev AAAA 2001:db8::1"},
		{"_x.Bücher", "cname", "München.example.", "_x.xn--bcher-kva CNAME xn--mnchen-3ya.example"},
		{"r3---sn", "CNAME", "_a._b.Example.net", "r3---sn CNAME _a._b.example.net"},
		{"@", "MX", " 010 \t Mail.example.net. ", "@ MX 10 mail.example.net"},
		{"@", "MX", "0 .", "@ MX 0 ."},
		{"_sip+d2u._udp", "SRV", "0  0 0 .", "_sip+d2u._udp SRV 0 0 0 ."},
		{"@", "TXT", " Two  Spaces ", "@ TXT  Two  Spaces "},
		{"@", "TXT", `"v=spf1 -all"`, "@ TXT v=spf1 -all"},
		{"@", "TXT", `"ab" "cd""ef"`, "@ TXT abcdef"},
		{"@", "TXT", "( \"ab\"\n\t\"cd\" )\n", "@ TXT abcd"},
		{"@", "TXT", `"a\"b\\c\;\195\188"`, `@ TXT a"b\c;ü`},
		{"@", "TXT", `say "hi" \o/`, `@ TXT say "hi" \o/`},
		{"@", "TXT", `"open`, `@ TXT "open`},
		{"@", "TXT", `"\"quoted\""`, `@ TXT "\"quoted\""`},
		{"@", "TXT", "\ufefftoken\r\n", "@ TXT token"},
		{"@", "TXT", "u\u0308", "@ TXT ü"},
	} {
		got, err := record.Parse(domain, spec(tc.name, tc.recordType, tc.content))
		require.NoError(t, err, tc)
		require.Equal(t, tc.want, recordtest.Line(got))
	}
}

func TestMistakesAreRefusedWithTheFix(t *testing.T) {
	for _, tc := range []struct {
		spec record.Spec
		want string
	}{
		{spec("www", "A", "192.0.2"), "not an IPv4 address"},
		{spec("www", "A", "192.0.2.01"), "not an IPv4 address"},
		{spec("www", "A", "::1"), "use type AAAA"},
		{spec("www", "AAAA", "192.0.2.1"), "use type A"},
		{spec("www", "AAAA", "fe80::1%eth0"), "not an IPv6 address"},
		{spec("www", "CNAME", "host"), "only one label"},
		{spec("www", "CNAME", "@"), "domain's full name"},
		{spec("www", "CNAME", "."), "empty label"},
		{spec("@.example.com", "A", "192.0.2.1"), `write "@" for the domain itself`},
		{spec("@.Example.com.", "A", "192.0.2.1"), `write "@" for the domain itself`},
		{spec("www.@", "A", "192.0.2.1"), `or a name such as "www"`},
		{spec("*.@", "A", "192.0.2.1"), `"@" cannot be part of a longer name`},
		{spec("@example.com", "A", "192.0.2.1"), `"@" cannot be part of a longer name`},
		{spec("www", "CNAME", "@.example.com"), `it holds "@"; write the host's full name`},
		{spec("@", "MX", "10 mail.@"), `it holds "@"; write the host's full name`},
		{spec("www", "CNAME", "https://example.net/"), "leave out the scheme"},
		{spec("www", "CNAME", "192.0.2.1"), "is an address"},
		{spec("@", "CNAME", "example.net"), "apex"},
		{spec("@", "MX", "mail.example.net"), `"priority host"`},
		{spec("@", "MX", "65536 mail.example.net"), "0 to 65535"},
		{spec("_s._tcp", "SRV", "1 2 example.net"), `but this is "1 2 example.net"`},
		{spec("www", "CNAME", "a\u200bb.example.net"), `"a\u200bb.example.net"`},
		{spec("@", "TXT", `""`), "empty"},
		{spec("@", "TXT", "a\nb"), "line break"},
		{spec("@", "TXT", `"\255"`), "not UTF-8"},
		{spec("@", "TXT", strings.Repeat("a", record.MaxTXTBytes+1)), "limit of 16384"},
		{spec("@", "CAA", `0 issue "x"`), "not one that Hover has"},
		{spec("@", "SPF", "v=spf1"), "as TXT"},
		{spec("www.example.net.", "A", "192.0.2.1"), "outside the domain example.com"},
		{spec("a..b", "A", "192.0.2.1"), "empty label"},
		{spec(".example.com", "A", "192.0.2.1"), "empty label"},
		{spec("a b", "A", "192.0.2.1"), "holds ' '"},
		{spec("a.*", "A", "192.0.2.1"), "whole first label"},
		{spec(strings.Repeat("a", 64), "A", "192.0.2.1"), "over 63"},
		{spec(strings.Repeat("a.", 122)+"a", "A", "192.0.2.1"), "over 253"},
		{record.Spec{Name: "www", Type: "A", Content: "192.0.2.1"}, "ttl 0"},
	} {
		_, err := record.Parse(domain, tc.spec)
		require.ErrorContains(t, err, tc.want, tc.spec)
	}
}

func TestStoredNamesAreAlwaysRelative(t *testing.T) {
	for stored, shown := range map[string]string{
		"WWW":              "www",
		"":                 "@",
		"www.example.com":  "www.example.com.example.com.",
		"www.example.com.": "www.example.com.example.com.",
		"example.com":      "example.com.example.com.",
		"odd name":         "odd name",
	} {
		live := record.FromHover(spec(stored, "A", "192.0.2.1"))
		require.Equal(t, shown, live.Spec(domain).Name)
		again, _ := record.Parse(domain, live.Spec(domain))
		require.Equal(t, live, again)
	}
}

func TestTXTKind(t *testing.T) {
	for line, want := range map[string]string{
		"@ TXT v=spf1 mx -all":               "v=spf1",
		"@ TXT V=SPF1":                       "v=spf1",
		"@ TXT v=DMARC1; p=none":             "v=dmarc1",
		"@ TXT google-site-verification=abc": "google-site-verification",
		"@ TXT MS=ms123":                     "ms",
		"@ TXT dG9rZW4=":                     "",
		"@ TXT dG9rZQ==":                     "",
		"@ TXT plain words":                  "",
		"@ SPF v=spf1 -all":                  "",
	} {
		require.Equal(t, want, recordtest.Record(line).TXTKind(), line)
	}
}

func TestParent(t *testing.T) {
	for name, want := range map[string]string{"a.b.c": "b.c", "*.a": "a", "a": "@", "@": "@"} {
		require.Equal(t, want, record.Parent(name), name)
	}
}

func TestCheckTogether(t *testing.T) {
	require.Empty(t, record.CheckTogether(recordtest.Records("a A 192.0.2.1", "a A 192.0.2.2", "a TXT x", "a TXT X", "b CNAME a.example.com")))
	for want, lines := range map[string][]string{
		"declared twice":                {"a A 192.0.2.1", "A 300 A 192.0.2.1"},
		"conflicts with a TXT (1 byte)": {"a TXT x", "a CNAME b.example.com"},
		"with a CNAME b.ex":             {"a CNAME b.example.com", "a CNAME c.example.com"},
	} {
		errs := record.CheckTogether(recordtest.Records(lines...))
		require.Len(t, errs, 1)
		require.ErrorContains(t, errs[0], want)
	}
}

func TestCopiesReadAsOneWithTheLowestTTL(t *testing.T) {
	distinct, copied := record.Collapse(recordtest.Entries(recordtest.Records("a TXT x", "A 300 TXT x", `a TXT "x"`, "@ TXT x")))
	require.Len(t, distinct, 2)
	require.Equal(t, []string{"dns4", "dns2"}, []string{distinct[0].ID, distinct[1].ID})
	require.Equal(t, recordtest.Records("a 300 TXT x"), copied)
}

func TestIgnoreRules(t *testing.T) {
	for _, tc := range []struct {
		rule            record.RuleSpec
		covered, spared string
	}{
		{record.RuleSpec{Name: new("Home.example.com.")}, "home A 192.0.2.1", "a.home A 192.0.2.1"},
		{record.RuleSpec{Name: new("")}, "@ TXT x", "www TXT x"},
		{record.RuleSpec{Name: new("*")}, "* TXT x", "www TXT x"},
		{record.RuleSpec{Name: new("@"), Type: new("mx")}, "@ MX 0 .", "@ TXT x"},
		{record.RuleSpec{NameGlob: new("_ACME-challenge*")}, "_acme-challenge.a.b TXT x", "a._acme-challenge TXT x"},
		{record.RuleSpec{NameGlob: new("*.dev.example.com.")}, "a/b.dev TXT x", "dev TXT x"},
		{record.RuleSpec{NameGlob: new("bü*.Köln")}, "bücher.köln TXT x", "bucher.köln TXT x"},
	} {
		rule, err := record.ParseRule(domain, tc.rule)
		require.NoError(t, err)
		require.True(t, record.Ignore{rule}.Covers(recordtest.Record(tc.covered)), tc.covered)
		require.False(t, record.Ignore{rule}.Covers(recordtest.Record(tc.spared)), tc.spared)
	}
	for want, rule := range map[string]record.RuleSpec{
		"empty rule":            {},
		"use name_glob":         {Name: new("_acme*")},
		"not a pattern":         {NameGlob: new("[a")},
		`name_glob "" is not`:   {NameGlob: new("")},
		"outside the domain":    {NameGlob: new("*.example.net.")},
		"not a DNS record type": {Type: new("TXTT")},
	} {
		_, err := record.ParseRule(domain, rule)
		require.ErrorContains(t, err, want)
	}
}

func TestReferences(t *testing.T) {
	entries := recordtest.Entries(recordtest.Records("www A 192.0.2.1", "www A 192.0.2.2", "@ TXT a/b "))
	for text, want := range map[string][]string{
		" Example.com./DNS2\n":                 {"dns2"},
		"example.com/www.example.com./a":       {"dns1", "dns2"},
		"example.com/www/A/192.0.2.2":          {"dns2"},
		"example.com//TXT/a/b ":                {"dns3"},
		`example.com/example.com/txt/"a/" "b"`: nil,
	} {
		reference, err := record.ParseReference(text)
		require.NoError(t, err)
		require.Equal(t, domain, reference.Domain)
		var got []string
		for _, entry := range record.Filter(entries, reference.Matches) {
			got = append(got, entry.ID)
		}
		require.Equal(t, want, got, text)
	}
	for _, text := range []string{
		"", "example.com", "example.com/www", "dns1/example.com", "example.com/www/CAA", "example.com/a.example.net./A",
	} {
		_, err := record.ParseReference(text)
		require.Error(t, err, text)
	}
}

func TestSameURL(t *testing.T) {
	for other, same := range map[string]bool{
		"HTTPS://Bücher.Example": true, "https://xn--bcher-kva.example./\n": true,
		"http://bücher.example/": false, "https://bücher.example/A": false, "https://bücher.example:8443/": false, "": false,
	} {
		require.Equal(t, same, record.SameURL("https://bücher.example/", other), other)
	}
}
