package zonefile_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record/recordtest"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/zonefile"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestEachDomainTakesItsPartOfAnExport(t *testing.T) {
	domains := []string{"empty.example", "example.com", "sub.example.com", "xn--bcher-kva.example"}
	zones := map[string][]record.Record{
		"empty.example":         {},
		"example.com":           recordtest.Records("@ 1 A 192.0.2.1", "www.sub TXT v=DMARC1; p=none"),
		"sub.example.com":       recordtest.Records("@ MX 10 mx.example.net", "www 60 A 192.0.2.2"),
		"xn--bcher-kva.example": recordtest.Records("* CNAME example.com"),
	}
	var parts []string
	for _, name := range domains {
		parts = append(parts, zonefile.Format(name, zones[name]))
	}
	// The first release wrote this file. Never edit it.
	released, err := os.ReadFile("testdata/released-account.zone")
	require.NoError(t, err)

	for _, text := range []string{strings.Join(parts, "\n"), string(released)} {
		for name, want := range zones {
			requireVariantsAgree(t, text, name, want)
		}
		for _, absent := range []string{"example.org", "www.example.com"} {
			_, err := zonefile.Parse(text, absent)
			require.ErrorContains(t, err, "no part for "+absent+", only for "+strings.Join(domains, ", "))
		}
		_, err := zonefile.Parse(text+"new.example.com. A 192.0.2.3\n", domain)
		require.ErrorContains(t, err, "new.example.com. stands in the part for xn--bcher-kva.example")

		added, err := zonefile.Parse(text+"$ORIGIN empty.example.\nnew A 192.0.2.3\n", "empty.example")
		require.NoError(t, err)
		require.Equal(t, recordtest.Records("new A 192.0.2.3"), added)
	}
}

func TestAFileThatSaysNothingOfTheDomainIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		zonefile.Format("example.org", nil):                                     "no part for example.com",
		zonefile.Format("sub.example.com", recordtest.Records("@ A 192.0.2.1")): "no part for example.com",
		"$ORIGIN example.org.\n$TTL 60":                                         "no part for example.com",
		"$ORIGIN .\n@" + soaData:                                                "no part for example.com",
		"; Transfer failed.":                                                    "the zone file is empty",
		"$TTL 60":                                                               "the zone file is empty",
	} {
		_, err := zonefile.Parse(text, domain)
		require.ErrorContains(t, err, want, text)
	}
}

// oddText draws what could pass for syntax, or for another host's habit.
func oddText() *rapid.Generator[string] {
	pieces := rapid.OneOf(rapid.StringN(0, 3, -1), rapid.SampledFrom([]string{
		"a", ".", " ", "\t", "\n", "\r", "\x00", "\x1a", "\x1b[2J", "\u009b",
		"\xff", "\u00a0", "\ufeff", "e\u0301", `"`, `\`, "(", ")", ";", "; p=none",
		"$", "$ORIGIN ", ".@", `\052`, `\# 0`, "[AGE:1]", "Parked", ";; Domain: ", " ; cf_tags=x", ` ; AWS routing="X"`, strings.Repeat("k", 254),
	}))
	return rapid.Map(rapid.SliceOfN(pieces, 0, 6), func(parts []string) string { return strings.Join(parts, "") })
}

// requireSurvival holds for any records: those that fit come back, and the rest are comments.
func requireSurvival(t require.TestingT, before string, records []record.Record) {
	text := zonefile.Format(domain, records)
	require.False(t, strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' }), text)
	parsed, err := zonefile.Parse(before+text, domain)
	require.NoError(t, err)

	fitting := record.Filter(records, func(r record.Record) bool { return zonefile.Fits(domain, r) })
	slices.SortFunc(fitting, record.Compare)
	writable := func(r record.Record) bool { return record.Writable(r.Type) }
	require.Equal(t, record.Filter(fitting, writable), record.Filter(parsed, writable))
	require.Len(t, parsed, len(fitting))
	require.Equal(t, len(records)-len(fitting), strings.Count(text, "\n; Hover also holds"))
}

func TestWhateverHoverHoldsSurvivesAZoneFile(t *testing.T) {
	ttl := rapid.SampledFrom([]int64{0, 1, 300, record.DefaultTTL, record.MaxTTL})
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.SampledFrom([]string{"@", "*", "*.a", "in", "txt", "type1", "1", "aws", "example.com"}).Draw(t, "name")
		text := record.FromHover(record.Spec{Name: name, Type: "TXT", Content: oddText().Draw(t, "text"), TTL: ttl.Draw(t, "ttl")})
		require.True(t, zonefile.Fits(domain, text), "%+q", text.Content)

		odd := record.FromHover(record.Spec{
			Name:    rapid.OneOf(rapid.Just("www"), oddText()).Draw(t, "odd name"),
			Type:    rapid.OneOf(rapid.SampledFrom([]string{"A", "CNAME", "MX", "TXT", "CAA", "SPF", "TSIG"}), oddText()).Draw(t, "type"),
			Content: rapid.SampledFrom([]string{"", "192.0.2.1", "10 a.example", "0 issue "}).Draw(t, "data") + oddText().Draw(t, "odd data"),
			TTL:     ttl.Draw(t, "odd ttl"),
		})
		requireSurvival(t, ";; Domain: example.com.\n; cf_tags=x\n", []record.Record{text, odd})
	})
}

func TestControlCharactersAreEscapedInAZoneFile(t *testing.T) {
	text := zonefile.Format("a\x1b\n.example", recordtest.Records("b\x1bc A 192.0.2.1"))
	require.Contains(t, text, `$ORIGIN a\027\010.example.`)
	require.Contains(t, text, `cannot express: "b\x1bc" 900 "A" "192.0.2.1"`)
}

func FuzzZoneFile(f *testing.F) {
	f.Add(sampleZone)
	f.Add(zonefile.Format("example.org", nil) + zonefile.Format(domain, recordtest.Records("@ 1 TXT a; b=c")))
	for _, readings := range []map[string]reading{hostReadings, bindReadings} {
		for _, r := range readings {
			f.Add(r.text)
		}
	}
	for text := range refusals {
		f.Add(text[:min(len(text), 100)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		records, err := zonefile.Parse(text, domain)
		if err != nil {
			require.Regexp(t, `^line \d+: `, err.Error())
			require.False(t, strings.ContainsFunc(err.Error(), unicode.IsControl), "%q", err)
			return
		}
		requireSurvival(t, "", records)
		for _, r := range records {
			if _, err := record.Parse(domain, r.Spec(domain)); err == nil {
				require.True(t, zonefile.Fits(domain, r), r)
			}
		}
	})
}
