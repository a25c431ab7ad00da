package record_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record/recordtest"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/zonefile"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) { recordtest.RunSeeded(m) }

func spelled() *rapid.Generator[record.Spec] {
	host := `[a-zA-Zü_][a-z0-9-]{0,5}(\.[a-zA-Z]{1,4}){1,2}\.?`
	contents := map[string]*rapid.Generator[string]{
		"A":     rapid.StringMatching(` ?192\.0\.2\.[1-9] ?`),
		"aaaa":  rapid.StringMatching(`(2001:0?[dD]b8:(0:)?:[0-9a-fA-F]{1,4}|::ffff:192\.0\.2\.1)`),
		"CNAME": rapid.StringMatching(host),
		"Mx":    rapid.StringMatching(`[0-9]{1,4} {1,2}(\.|` + host + `)`),
		"SRV":   rapid.StringMatching(`([0-9]{1,4} ){3}(\.|` + host + `)`),
		"TXT": rapid.OneOf(rapid.String(), rapid.StringMatching(`["\\; a1()$%{\t]{1,12}`),
			rapid.StringMatching(`("[a-z ]{0,4}(\\")?" ?){1,3}`), rapid.StringMatching(`[aü"\\]{250,600}`)),
	}
	return rapid.Custom(func(t *rapid.T) record.Spec {
		recordType := rapid.SampledFrom([]string{"A", "aaaa", "CNAME", "Mx", "SRV", "TXT", "TXT"}).Draw(t, "type")
		return record.Spec{
			Name:    rapid.StringMatching(`(@|(\*\.)?(in|mx|[a-zA-ZÜß_0-9]{1,6})(\.example\.com){0,2}(\.Example\.com\.)?)`).Draw(t, "name"),
			Type:    recordType,
			Content: contents[recordType].Draw(t, "content"),
			TTL:     rapid.Int64Range(1, record.MaxTTL).Draw(t, "ttl"),
		}
	})
}

// checkStable holds for valid input: what we send reads back the same, and so does what we show.
func checkStable(t require.TestingT, written record.Spec) {
	if r, err := record.Parse(domain, written); err == nil {
		again, err := record.Parse(domain, r.Spec(domain))
		require.NoError(t, err)
		require.Equal(t, r, again)
		require.Equal(t, r, record.FromHover(record.Spec(r)))
	}
	// Whatever Hover holds has to be recognised again from the state.
	live := record.FromHover(written)
	fromState, _ := record.Parse(domain, live.Spec(domain))
	require.Equal(t, live, fromState)
}

func TestNormalisingIsIdempotent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { checkStable(t, spelled().Draw(t, "spec")) })
}

func TestZoneFileRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		records := []record.Record{}
		for _, written := range rapid.SliceOfN(spelled(), 0, 8).Draw(t, "zone") {
			if r, err := record.Parse(domain, written); err == nil {
				records = append(records, r)
			}
		}
		slices.SortFunc(records, record.Compare)
		parsed, err := zonefile.Parse(zonefile.Format(domain, records), domain)
		require.NoError(t, err)
		require.Equal(t, records, parsed)
	})
}

func FuzzName(f *testing.F) {
	for _, seed := range []string{"@", "WWW.example.com.", "*.bücher", "a。b", "a..", "www.example.com.example.com"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, name string) { checkStable(t, spec(name, "A", "192.0.2.1")) })
}

func FuzzContent(f *testing.F) {
	types := []string{"A", "AAAA", "CNAME", "MX", "SRV", "TXT", "CAA"}
	for i, seed := range []string{"192.0.2.1", "::1", "Ü.example.", "10 a.b.", "0 0 0 .", `"a\"" "\065"`, `0 issue ";"`} {
		f.Add(uint(i), seed)
	}
	f.Fuzz(func(t *testing.T, typeIndex uint, content string) {
		checkStable(t, spec("www", types[typeIndex%uint(len(types))], content))
	})
}

func FuzzReference(f *testing.F) {
	for _, seed := range []string{"example.com/dns1", "example.com/www/A", "bücher.example/@/TXT/a/b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		reference, err := record.ParseReference(text)
		if err != nil {
			return
		}
		again, err := record.ParseDomain(reference.Domain)
		require.NoError(t, err)
		require.Equal(t, reference.Domain, again)
		require.False(t, strings.ContainsAny(reference.Domain+reference.ID, "/?# "))
	})
}
