package cli_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/backup"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record/recordtest"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox/sandboxtest"
)

// savePoint saves the records as a run of that origin would have, and lets a minute pass.
func savePoint(t *testing.T, h *sandboxtest.Hover, origin string, lines ...string) string {
	t.Helper()
	key, err := hover.Settings{}.WithEnv(h.Getenv).EndpointKey()
	require.NoError(t, err)
	store, err := backup.Open("", key, h.Getenv, h.Clock)
	require.NoError(t, err)
	path, err := store.Save(backup.Point{
		Domain: sandboxtest.Domain, Origin: origin, Nameservers: h.Domain(sandboxtest.Domain).Nameservers, Records: recordtest.Records(lines...),
	})
	require.NoError(t, err)
	h.Clock.Advance(time.Minute)
	return path
}

func savedZone(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "saved.zone")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func restore(t *testing.T, h *sandboxtest.Hover, args ...string) outcome {
	return agreeing(t, h, append([]string{"restore", sandboxtest.Domain}, args...))
}

const caa = `@ CAA 0 issue "ca.example.net"`

func TestRestoreAndItsUndo(t *testing.T) {
	h := sandboxtest.Start(t)
	good := []string{"@ 3600 MX 10 mx.example.net", `@ TXT a "quoted"; é\`, "blog A 192.0.2.7", "odd TXT two\nlines", "www 300 A 192.0.2.1"}
	point := savePoint(t, h, journal.OriginTerraform, append(good, `gone CAA 0 issue ";"`)...)
	savePoint(t, h, journal.OriginDDNS, "home A 192.0.2.8")
	savePoint(t, h, journal.OriginPresent)
	bad := []string{caa, "@ TXT other", "blog CNAME pages.example.net", "home A 192.0.2.9", "www A 192.0.2.1", "www A 192.0.2.2"}
	h.Set(bad...)
	h.Edit(sandboxtest.Domain, func(d *sandbox.Domain) { d.Nameservers = []string{"a.example.net", "b.example.net"} })

	preview := run(t, h, "", "restore", "--dry-run", "Example.com.")
	preview.ends(t, 0, "Restoring example.com from "+point+", saved at 2026-03-01 12:00:00 UTC by terraform.")
	require.Equal(t, `Changes to example.com:
  + @ MX 10 mx.example.net (ttl 3600)
  ~ @ TXT other -> @ TXT a "quoted"; é\
  + blog A 192.0.2.7
  - blog CNAME pages.example.net
  + odd TXT "two\nlines"
  ~ www A 192.0.2.1 (ttl 900) -> www A 192.0.2.1 (ttl 300)
  - www A 192.0.2.2

Kept, though not in the file (--prune removes them):
  home  A  192.0.2.9

Kept, though not in the file (restore never removes these):
  @  CAA  0 issue "ca.example.net"

Not restored, since Hover lacks the type or the record is not valid:
  gone  CAA  0 issue ";"
`, preview.stdout)
	preview.ends(t, 0, "ns1.hover.com, ns2.hover.com -> a.example.net, b.example.net")
	run(t, h, "yes\n", "restore", "example.com").ends(t, 1, "no terminal")
	require.Zero(t, h.Traffic().Writes)

	done := restore(t, h, "--yes")
	done.ends(t, 0, "unless you revert the configuration")
	changes, _, _ := strings.Cut(preview.stdout, "Kept")
	require.True(t, strings.HasPrefix(done.stdout, changes+"Kept, though not in the file: 2 records."), done.stdout)
	require.NotContains(t, done.stdout, "192.0.2.9")
	require.Regexp(t, `\[1/\d\] `, done.stderr)
	h.Holds(append(good, caa, "home A 192.0.2.9")...)

	h.Add("later TXT by hand")
	restore(t, h, "--yes").ends(t, 0, "by restore")
	h.Holds(append(bad, "later TXT by hand")...)
	restore(t, h, "--yes").ends(t, 0, "by restore")
	h.Holds(append(good, caa, "home A 192.0.2.9", "later TXT by hand")...)

	h.TakeHistory()
	require.Contains(t, restore(t, h, point).stdout, "Nothing to change")
	require.Zero(t, h.Traffic().Writes)
}

func TestPruneSparesWhatCouldNotComeBack(t *testing.T) {
	h := sandboxtest.Start(t)
	spared := []string{caa, "www A not an address", "a;b TXT odd name", "unlisted TXT its content was null"}
	h.Set(append(spared, "extra A 192.0.2.9", "www A 192.0.2.2")...)
	savePoint(t, h, journal.OriginTerraform, "www A 192.0.2.1", "unlisted TXT ")
	restore(t, h, "--prune", "--yes").ends(t, 0, "Restored")
	h.Holds(append(spared, "www A 192.0.2.1")...)
}

func TestANameThatCannotBeRestoredHoldsUpNoOther(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set(`www CAA 0 issue ";"`, "www A 192.0.2.2")
	got := restore(t, h, savedZone(t, "@ MX 10 mx.example.net.\nwww CNAME pages.example.net.\n"), "--yes", "--prune")
	got.ends(t, 1, "a CNAME conflict kept 1 record")
	require.Contains(t, got.stdout, "www  CNAME  pages.example.net")
	h.Holds(`www CAA 0 issue ";"`, "www A 192.0.2.2", "@ MX 10 mx.example.net")
}

func TestRestoreOfOtherZoneFiles(t *testing.T) {
	h := sandboxtest.Start(t)
	text := "$TTL 1h\r\n@ IN SOA ns1.example.net. root.example.net. 1 2 3 4 5\r\n  NS ns1.example.net.\r\n" +
		"  CAA 0 issue \";\"\r\nWWW A 192.0.2.1\r\nwww A 192.0.2.1\r\n@ TXT \"é\"\r\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	require.NoError(t, err)
	for _, saved := range []string{text, "\ufeff" + text, wide} {
		h.Set()
		require.Contains(t, restore(t, h, "--yes", savedZone(t, saved)).stdout, `CAA  0 issue ";"`)
		h.Holds("@ 3600 TXT é", "www 3600 A 192.0.2.1")
	}

	require.Contains(t, restore(t, h, "--dry-run", savedZone(t, "@ TXT \"v=spf1\u00a0-all\"")).stdout, "no-break spaces")

	h.AddDomain("example.org")
	h.Set("@ CNAME held.example.net", "@ MX 10 mx.example.net", "www A 192.0.2.1")
	account := savedZone(t, run(t, h, "", "export", "--format", "zone").stdout)
	h.Set("@ CNAME held.example.net", "@ MX 10 mx.example.net")
	restore(t, h, account, "--yes").ends(t, 0, "Restored")
	h.Holds("@ CNAME held.example.net", "@ MX 10 mx.example.net", "www A 192.0.2.1")
}

func TestABadFileChangesNothing(t *testing.T) {
	h := sandboxtest.Start(t)
	const sound = "new A 192.0.2.1\n"
	point, err := os.ReadFile(savePoint(t, h, journal.OriginCleanup, "www A 192.0.2.1"))
	require.NoError(t, err)
	for text, says := range map[string]string{
		"":                                        "empty",
		"; nothing\n$ORIGIN example.com.\n":       "no record",
		"@ CAA 0 issue \";\"\n":                   "no record",
		"<html>Not found</html>":                  "line 1",
		sound + "www A 192.0.2\n":                 "line 2",
		sound + "@ CNAME example.net.\n":          "apex",
		sound + "\x1b[32m@ TXT pasted\n":          "not a record that can be written",
		sound + "www 0 A 192.0.2.1\n":             "ttl 0",
		sound + "www MX 10 192.0.2.1.\n":          "is an address",
		sound + "new CNAME example.net.\n":        "conflicts with",
		"$ORIGIN example.org.\nwww A 192.0.2.1\n": "example.org",
		strings.ReplaceAll(string(point), "example.com", "example.org"): `restore point of "example.org"`,
	} {
		got := restore(t, h, savedZone(t, text), "--yes", "--prune")
		got.ends(t, 1, says)
		require.Contains(t, got.stderr, "nothing was changed")
	}
	restore(t, h, filepath.Join(t.TempDir(), "missing.zone"), "--yes").ends(t, 1, "missing.zone")
	restore(t, h, "", "--yes").ends(t, 2, "name is empty")
	restore(t, h, "--yes").ends(t, 2, "terraform-provider-hover history example.com")
	run(t, h, "", "restore").ends(t, 2, "give a domain")
	run(t, h, "", "restore", "example.org").ends(t, 1, "example.org has no restore point in "+h.Vars["HOVER_BACKUP_DIR"])

	savePoint(t, h, journal.OriginTerraform, "older A 192.0.2.1")
	require.NoError(t, os.Truncate(savePoint(t, h, journal.OriginTerraform), 0))
	restore(t, h, "--yes").ends(t, 2, "nothing was changed")

	rehearsal := sandboxtest.Start(t)
	rehearsal.Vars["HOVER_BACKUP_DIR"] = h.Vars["HOVER_BACKUP_DIR"]
	restore(t, rehearsal, "--yes").ends(t, 2, "has no restore point")
	h.Vars["HOVER_BACKUP_DIR"] = "off"
	restore(t, h, "--yes").ends(t, 2, `HOVER_BACKUP_DIR is "off"`)
	require.Zero(t, h.Traffic().Writes)
}

func TestRestoreWritesOnlyWhatItShowed(t *testing.T) {
	const ownListing = "GET /api/control_panel/dns/"
	for name, test := range map[string]struct {
		meanwhile []string
		status    int
		after     []string
	}{
		"an edit":     {meanwhile: []string{"www A 192.0.2.3"}, status: 1},
		"a new value": {meanwhile: []string{"www A 192.0.2.2", "www A 192.0.2.3"}, status: 1},
		"another name": {
			meanwhile: []string{"www A 192.0.2.2", "x A 192.0.2.3"}, after: []string{"www A 192.0.2.1", "mail A 192.0.2.5", "x A 192.0.2.3"},
		},
		"a part done": {meanwhile: []string{"www A 192.0.2.1"}, after: []string{"www A 192.0.2.1", "mail A 192.0.2.5"}},
	} {
		t.Run(name, func(t *testing.T) {
			h := sandboxtest.Start(t)
			h.Set("www A 192.0.2.2")
			savePoint(t, h, journal.OriginTerraform, "www A 192.0.2.1", "mail A 192.0.2.5")
			// The first of the domain's own listings is the one that is shown.
			h.Times(1, ownListing, func(w http.ResponseWriter, handle func() *httptest.ResponseRecorder) {
				shown := handle().Body.Bytes()
				h.Set(test.meanwhile...)
				_, _ = w.Write(shown)
			})
			got := restore(t, h, "--yes")
			if test.status != 0 {
				got.ends(t, test.status, "changed after these changes were shown")
				h.Holds(test.meanwhile...)
				return
			}
			got.ends(t, 0, "Restored")
			h.Holds(test.after...)
		})
	}
}

func TestAFailedRestorePrintsTheCommandThatFinishesIt(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set("extra A 192.0.2.9", "www A 192.0.2.2")
	good := []string{"@ MX 10 mx.example.net", "www A 192.0.2.1"}
	savePoint(t, h, journal.OriginTerraform, good...)
	h.Always("POST /api/control_panel/dns", sandbox.Respond(http.StatusUnprocessableEntity, `{"succeeded":false,"errors":[]}`))
	got := restore(t, h, "--yes", "--prune")
	got.ends(t, 1, "did not finish")
	h.Holds("www A 192.0.2.1")

	h.Inject(nil)
	offer := restore(t, h, "--dry-run")
	offer.ends(t, 0, "stopped halfway")
	require.Equal(t, "Changes to example.com:\n  + @ MX 10 mx.example.net\n", offer.stdout)
	require.Equal(t, got.printedCommand(t), run(t, h, "", "restore", example, "--yes").printedCommand(t))
	line := regexp.MustCompile(`To finish it, run:\s+terraform-provider-hover (.*)`).FindStringSubmatch(got.stderr)
	require.NotNil(t, line, got.stderr)
	for range 2 {
		run(t, h, "", strings.Fields(strings.ReplaceAll(line[1], `"`, ""))...).ends(t, 0, "by terraform")
		h.Holds(good...)
	}
	require.Contains(t, restore(t, h, "--dry-run").stdout, "- @ MX 10 mx.example.net")
	undo(t, h).ends(t, 0, "Undone")
	h.Holds("extra A 192.0.2.9", "www A 192.0.2.2")
}

// stopRestoreHalfway restores a file of two records into an empty zone, and has Hover refuse the second. It gives the file.
func stopRestoreHalfway(t *testing.T, h *sandboxtest.Hover) string {
	t.Helper()
	h.Set()
	file := savedZone(t, "a TXT x\nb TXT refused\n")
	refuseWrites(h, "refused")
	restore(t, h, file, "--yes").ends(t, 1, "did not finish")
	return file
}

func TestRestoreWithNothingLeftToDoIsFinished(t *testing.T) {
	h := sandboxtest.Start(t)
	file := stopRestoreHalfway(t, h)
	require.NoError(t, os.WriteFile(file, []byte("a TXT x\n"), 0o600))
	restore(t, h, file, "--yes").ends(t, 0, "")
	require.NotContains(t, restore(t, h, "--dry-run").stderr, "halfway")
}

func TestAStoppedRestoreIsNotFinishedFromAFileThatHasChanged(t *testing.T) {
	h := sandboxtest.Start(t)
	file := stopRestoreHalfway(t, h)
	require.NoError(t, os.WriteFile(file, []byte("; another order\nb TXT refused\na TXT x\n"), 0o600))
	restore(t, h, "--dry-run").ends(t, 0, "To finish it")
	require.NoError(t, os.WriteFile(file, []byte("a TXT x\n"), 0o600))
	restore(t, h, "--dry-run").ends(t, 1, "has changed since")
	restore(t, h, file, "--dry-run").ends(t, 0, "Warning: "+file+" has changed since")
}

func TestTheSecondHalfOfARestoreKeepsItsOwnLabel(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Vars["HOVER_RUN_LABEL"] = "first"
	file := stopRestoreHalfway(t, h)
	h.Inject(nil)
	h.Vars["HOVER_RUN_LABEL"] = "second"
	restore(t, h, file, "--yes").ends(t, 0, "")
	run(t, h, "", "undo", "--label", "second", "--yes").ends(t, 0, "Undone")
	h.Holds("a TXT x")
}

func TestHistory(t *testing.T) {
	h := sandboxtest.Start(t)
	require.Equal(t, "[]\n", run(t, h, "", "history", "example.com", "--json").stdout)
	run(t, h, "", "history", "example.com").ends(t, 0, "has no restore point")
	require.Empty(t, h.TakeHistory())

	first := savePoint(t, h, journal.OriginTerraform, caa, "@ MX 10 mx.example.net", "www A 192.0.2.1")
	second := savePoint(t, h, journal.OriginDDNS, caa, "www A 192.0.2.2")
	third := savePoint(t, h, journal.OriginDoctor, caa, "www A 192.0.2.2")
	h.Set(caa, "www A 192.0.2.2", "x 300 TXT \x1b[2J")
	h.Edit(sandboxtest.Domain, func(d *sandbox.Domain) { d.Nameservers = []string{"a.example.net", "b.example.net"} })
	require.Equal(t, outcome{stdout: "2026-03-01 12:02:00 UTC  doctor\n" + third + `
  + x TXT "\x1b[2J" (ttl 300)
  ~ nameservers ns1.hover.com, ns2.hover.com -> a.example.net, b.example.net

2026-03-01 12:01:00 UTC  ddns
` + second + `
  (no record changed)

2026-03-01 12:00:00 UTC  terraform
` + first + `
  - @ MX 10 mx.example.net
  ~ www A 192.0.2.1 -> www A 192.0.2.2
`}, run(t, h, "", "history", "example.com"))
	require.Equal(t, sandboxtest.Traffic{Reads: 3, SignIns: 1}, h.Traffic())

	require.NoError(t, os.Truncate(second, 0))
	h.Always("GET /api/", sandbox.Respond(http.StatusServiceUnavailable, ""))
	got := run(t, h, "", "history", "--json", "example.com")
	got.ends(t, 1, "503")
	quoted := func(path string) string {
		text, err := json.Marshal(path)
		require.NoError(t, err)
		return string(text)
	}
	require.JSONEq(t, `[
		{"file": `+quoted(third)+`, "time": "2026-03-01T12:02:00Z", "origin": "doctor", "nameservers": ["ns2.hover.com", "ns1.hover.com"],
			"changes": null, "error": "Hover could not be read"},
		{"file": `+quoted(second)+`, "origin": "ddns", "nameservers": null,
			"changes": null, "error": "the point cannot be read: the file lacks the comments that start a restore point of example.com"},
		{"file": `+quoted(first)+
		`, "time": "2026-03-01T12:00:00Z", "origin": "terraform", "nameservers": ["ns2.hover.com", "ns1.hover.com"], "changes": [
			{"action": "removed", "before": {"name": "@", "type": "MX", "content": "10 mx.example.net", "ttl": 900}, "after": null},
			{"action": "changed", "before": {"name": "www", "type": "A", "content": "192.0.2.1", "ttl": 900},
				"after": {"name": "www", "type": "A", "content": "192.0.2.2", "ttl": 900}}]}]`, got.stdout)
}

func TestRestoreWarnsOfAnotherHostsHabitsAndListsAllThatStays(t *testing.T) {
	h := sandboxtest.Start(t)
	for i := range 120 {
		h.Add(fmt.Sprintf("host%03d A 192.0.2.1", i))
	}
	got := restore(t, h, savedZone(t, "@ MX 10 mx.example.net\napp CNAME x.cfargotunnel.com.\nwww A 192.0.2.1"), "--dry-run")
	got.ends(t, 0, "Warning (missing-dot): @ MX 10 mx.example.net.example.com")
	got.ends(t, 0, "Warning (other-host): app CNAME")
	require.Equal(t, 2, strings.Count(got.stderr, "Warning"))
	require.Contains(t, got.stdout, "host119")
}

func TestAnExportWithOddRecordsRestores(t *testing.T) {
	h := sandboxtest.Start(t)
	held := []string{"@ MX 10 mx.example.net", "odd TXT two\nlines", "www A 192.0.2.1"}
	h.Set(append(held, "bad A not an address", "zero 0 A 192.0.2.1")...)
	exported := savedZone(t, run(t, h, "", "export", "--format", "zone").stdout)
	h.Set()
	got := restore(t, h, exported, "--yes")
	require.Contains(t, got.stderr, "Warning: check these")
	require.Contains(t, got.stdout, "not an address")
	require.Subset(t, h.Lines(example), held)
}

func TestAliasesAreListedAndNeverWritten(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set()
	file := savedZone(t, "@ 900 SOA ns1.dnsimple.com. admin.dnsimple.com. 1 2 3 4 5\n; go 900 IN URL https://example.net/\n"+
		"@ ANAME a.example.net.\nwww A 192.0.2.1\n@ MX 10 example.com.\n")
	const listed = "  @   ANAME  a.example.net.\n  go  URL    https://example.net/"
	run(t, h, "", "check", example, "--file", file).ends(t, 0, listed)
	require.Contains(t, restore(t, h, file, "--yes").stdout, listed)
	h.Holds("@ MX 10 example.com", "www A 192.0.2.1")

	h.Add("@ A 192.0.2.2", "old A 192.0.2.3")
	restore(t, h, file, "--yes", "--prune").ends(t, 0, "")
	h.Holds("@ MX 10 example.com", "www A 192.0.2.1", "@ A 192.0.2.2")
}

func TestAnEditedExportMakesNoCNAMEConflict(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set("www A 192.0.2.1", "lost TXT x")
	exported := run(t, h, "", "export", "--format", "zone").stdout
	h.Set("www A 192.0.2.1", "@ MX 10 mx.example.net")
	restore(t, h, savedZone(t, exported+"www CNAME a.example.net.\n@ CNAME a.example.net.\n"), "--yes").ends(t, 1, "CNAME")
	h.Holds("www A 192.0.2.1", "@ MX 10 mx.example.net", "lost TXT x")
}
