package provider

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record/recordtest"
	"github.com/stretchr/testify/require"
)

func TestSplitSetKey(t *testing.T) {
	for key, want := range map[string][2]string{
		"www A": {"www", "A"}, " @ \t mx ": {"@", "mx"}, "www\u00a0A": {"www", "A"}, "odd name TXT": {"odd name", "TXT"}, "www": {"", "www"},
		"": {},
	} {
		name, recordType := splitSetKey(key)
		require.Equal(t, want, [2]string{name, recordType}, key)
	}
}

func TestRecordSetsMeanWhatHoverHoldsHoweverOdd(t *testing.T) {
	const domain = "example.com"
	live := record.Distinct(record.Entries(recordtest.Records(
		"@ MX 10 a.example.net", "@ MX 20 b.example.net", "www.example.com 300 A 192.0.2.1", "a/b! TXT x", "bad 0 MX nonsense",
		`q TXT "\"a\""`, "empty TXT ")))
	model := zoneModel{domainKey: keyOf(domain), RecordSets: types.MapValueMust(recordSetObject, nil)}
	model.setFromLive(live)
	require.ElementsMatch(t, live, new(zoneResource).declaration(model).Records)
	require.Len(t, model.RecordSets.Elements(), len(live)-1)
}

func TestAllowedDeletionsOnlyRaise(t *testing.T) {
	allowed, err := parseAllowedDeletions(" Example.com. : 6 ,,example.org:1")
	require.NoError(t, err)
	require.Equal(t, new(int64(6)), allowed.raise("example.com", new(int64(2))))
	require.Equal(t, new(int64(2)), allowed.raise("example.org", new(int64(2))))
	require.Nil(t, allowed.raise("example.com", nil))
	for _, text := range []string{"6", "example.com", "example.com:-1", "example.com:six", "*:6"} {
		_, err := parseAllowedDeletions(text)
		require.ErrorContains(t, err, "such as example.com:6", text)
	}
}
