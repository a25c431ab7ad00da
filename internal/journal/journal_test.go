package journal_test

import (
	"bytes"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record/recordtest"
)

// The fixture is what a release stored. Never edit it.
func fixture(t *testing.T) []byte {
	text, err := os.ReadFile("testdata/format-1.jsonl")
	require.NoError(t, err)
	return text
}

func TestJournalFormatOneOpens(t *testing.T) {
	run, err := journal.Read(fixture(t))
	require.NoError(t, err)
	noon := time.Date(2026, time.March, 1, 12, 0, 0, 0, time.UTC)
	require.Equal(t, journal.Start{
		Format: 1, ID: "k3xq7d2a", Time: noon, Origin: "undo", Folder: "/srv/dns", Undoes: []string{"m5nw4b6c"},
	}, run.Start)
	require.True(t, run.Finished)
	require.False(t, run.Incomplete)
	require.Equal(t, noon.Add(5*time.Second), run.End())
	require.Equal(t, []string{"example.com", "example.org"}, journal.Domains(run))
	held := record.Entry{Record: recordtest.Record("key TXT onetwo"), Missing: record.Missing{TTL: true}, AsStored: `"one" "two"`}
	require.Equal(t, held, run.Lines[0].Found.Values[0].Entry())

	var lines []string
	for _, write := range run.Writes() {
		lines = append(lines, write.String())
		require.Equal(t, write.Subject == journal.Forward, write.Unconfirmed)
	}
	require.Equal(t, []string{
		"~ key TXT onetwo (ttl 900) -> key TXT three (ttl 300)",
		"~ nameservers ns1.hover.com, ns2.hover.com -> a.example.net, b.example.net",
		"~ locked true -> false",
		"~ forward (none) -> https://example.net (stealth)",
	}, lines)
}

// This fixture has what release 0.4.0 added. Never edit it.
func TestJournalWithALabelAndCountsOpens(t *testing.T) {
	text, err := os.ReadFile("testdata/format-1-covered.jsonl")
	require.NoError(t, err)
	run, err := journal.Read(text)
	require.NoError(t, err)
	require.Equal(t, "merge 12", run.Label)
	require.Equal(t, []journal.Covered{{Run: "m5nw4b6c", Domain: "example.com", Writes: 4}}, run.Covered)
}

// This fixture has what release 0.5.0 added. Never edit it.
func TestJournalOfARestoreOpens(t *testing.T) {
	text, err := os.ReadFile("testdata/format-1-restore.jsonl")
	require.NoError(t, err)
	run, err := journal.Read(text)
	require.NoError(t, err)
	require.Equal(t, &journal.Restore{File: "/srv/dns/good.zone", Prune: true}, run.Restores)
	require.True(t, run.Finished)
}

func TestAJournalCutAnywhereOpens(t *testing.T) {
	text := fixture(t)
	for end := bytes.IndexByte(text, '\n'); end < len(text); end++ {
		run, err := journal.Read(text[:end])
		require.NoError(t, err)
		require.Equal(t, "k3xq7d2a", run.ID)
	}
}

func TestJournalsThatAreRefused(t *testing.T) {
	text := string(fixture(t))
	for file, says := range map[string]string{
		"":                       "lacks the line that starts",
		`{"start":{"format":2}}`: "use a newer release",
		text + "cut\n":           "line 13 is damaged",
		text + `{"write":{"subject":"locked","new":{}}}`: "line 13 lacks a value",
	} {
		_, err := journal.Read([]byte(file))
		require.ErrorContains(t, err, says)
	}
	_, err := journal.Read([]byte(text + "\r\n" + `{"later":{"key":1}}` + "\n"))
	require.NoError(t, err)
}
