package record_test

import (
	"fmt"
	"testing"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record/recordtest"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/zonefile"
	"github.com/stretchr/testify/require"
)

func TestPastedPunctuationIsRefusedAndNamed(t *testing.T) {
	for _, mark := range "\u2010\u2011\u2012\u2013\u2014\u2015\u2212‘’“”«»•·・→©❤" {
		host, code := "mx"+string(mark)+"1.example.net", fmt.Sprintf("%U", mark)
		for _, written := range []record.Spec{spec(host, "A", "192.0.2.1"), spec("www", "CNAME", host+"."), spec("@", "MX", "10 "+host+".")} {
			declared, err := record.Parse(domain, written)
			require.ErrorContains(t, err, code)
			_, err = zonefile.Parse(fmt.Sprintln("$ORIGIN example.com.\n"+written.Name, "900 IN", written.Type, written.Content), domain)
			require.ErrorContains(t, err, code)

			held := record.FromHover(written)
			require.Equal(t, held, declared)
			_, err = record.Parse(domain, held.Spec(domain))
			require.NoError(t, err, "what Hover holds can be declared in punycode")
		}
	}
	require.True(t, record.SameURL("https://a–b.example.net", "https://"+record.BareHost("a–b.example.net")))
}

func TestInternationalNamesPass(t *testing.T) {
	for _, host := range []string{
		"Bücher.example", "col·legi.cat", "例え。テスト", "ジョン・スミス.jp", "हिन्दी.example", "צה״ל.example", "ｍｘ－１．example", "\u200bmx.example\u00a0",
		"نامه\u200cای.example", "二〇.example",
	} {
		_, err := record.ParseHost(host)
		require.NoError(t, err, host)
	}
}

func TestGlobInAnotherSyntaxIsRefused(t *testing.T) {
	for _, glob := range []string{
		"{dev,test}.*", "^dev", "dev$", "dev|test", "dev, test", ".*", `dev\..*`, `dev\d`, "dev[0-9]+", "dev.+", "dev-.*", "[!a]*",
		`pr-[\d]*`, "pr-[[:digit:]]*", "[dev|test]*", "[dev,test].*",
	} {
		_, err := record.ParseRule(domain, record.RuleSpec{NameGlob: &glob})
		require.ErrorContains(t, err, "not a regular expression", glob)
	}
	for _, glob := range []string{"dev.*", "[^a]?", `[a\-]*`, `\*.dev`, "@", "a+b*", " Bü* "} {
		_, err := record.ParseRule(domain, record.RuleSpec{NameGlob: &glob})
		require.NoError(t, err, glob)
	}
}

func TestARefusedRuleInOldStateStillProtects(t *testing.T) {
	for _, old := range []record.RuleSpec{{Name: new("a–b")}, {NameGlob: new("a–*")}} {
		rule, err := record.ParseRule(domain, old)
		require.ErrorContains(t, err, "U+2013")
		require.True(t, record.Ignore{rule}.Covers(recordtest.Record("a–b TXT x")))
		require.False(t, record.Ignore{rule}.Covers(recordtest.Record("a-b TXT x")))
	}
}
