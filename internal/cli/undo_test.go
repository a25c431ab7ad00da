package cli_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/backup"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record/recordtest"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox/sandboxtest"
)

const example = sandboxtest.Domain

var (
	hoverPair = []string{"ns1.hover.com", "ns2.hover.com"}
	otherHost = []string{"a.example.net", "b.example.net"}
	refusal   = sandbox.Respond(http.StatusUnprocessableEntity, `{"succeeded":false,"errors":[]}`)
)

// apply stands for one run of Terraform.
type apply struct {
	*account.Account
	t *testing.T
}

// startApply lets a minute pass first.
func startApply(t *testing.T, h *sandboxtest.Hover) apply {
	t.Helper()
	h.Clock.Advance(time.Minute)
	client, err := hover.New(hover.Settings{}.WithEnv(h.Getenv), hover.Options{Clock: h.Clock})
	require.NoError(t, err)
	store, err := backup.Open("", client.EndpointKey(), h.Getenv, h.Clock)
	require.NoError(t, err)
	start := journal.Start{Origin: journal.OriginTerraform, Folder: h.Vars[workingFolder], Label: h.Vars["HOVER_RUN_LABEL"]}
	return apply{account.New(client, account.Options{Clock: h.Clock, Backups: store, Run: start}), t}
}

func (a apply) try(domain string, lines ...string) error {
	_, err := a.Change(a.t.Context(), account.Request{Domain: domain}, func(live account.Live) (reconcile.Plan, error) {
		return reconcile.ForScope(live.Entries, recordtest.Records(lines...), func(record.Entry) bool { return true }), nil
	})
	return err
}

// declares makes the lines all that example.com has.
func (a apply) declares(lines ...string) apply {
	a.t.Helper()
	require.NoError(a.t, a.try(example, lines...))
	return a
}

func (a apply) delegates(hosts []string) apply {
	a.t.Helper()
	_, err := a.SetNameservers(a.t.Context(), account.NameserverChange{Domain: example, To: hosts})
	require.NoError(a.t, err)
	return a
}

func undo(t *testing.T, h *sandboxtest.Hover, args ...string) outcome {
	return agreeing(t, h, append([]string{"undo", "--yes"}, args...))
}

// agreeing runs a command. Where that refuses to guess and prints what it would have chosen, it runs that.
func agreeing(t *testing.T, h *sandboxtest.Hover, args []string) outcome {
	got := run(t, h, "", args...)
	if got.status == 2 && strings.Contains(got.stderr, "since --yes needs") {
		return run(t, h, "", got.printedCommand(t)...)
	}
	return got
}

func delegation(h *sandboxtest.Hover) []string {
	return slices.Sorted(slices.Values(h.Domain(example).Nameservers))
}

// refuseWrites has Hover refuse every write whose body has the text.
func refuseWrites(h *sandboxtest.Hover, text string) {
	h.Inject(func(r sandbox.Request) sandbox.Fault {
		if r.IsWrite() && strings.Contains(r.Body, text) {
			return refusal
		}
		return nil
	})
}

// printedCommand gives the arguments of the last command that an outcome suggests.
func (o outcome) printedCommand(t *testing.T) []string {
	t.Helper()
	lines := regexp.MustCompile(`(?m)^  terraform-provider-hover (.*)`).FindAllStringSubmatch(o.stderr, -1)
	require.NotEmpty(t, lines, o.stderr)
	return strings.Fields(lines[len(lines)-1][1])
}

func TestUndoReversesAWholeRunAndNothingElse(t *testing.T) {
	h := sandboxtest.Start(t)
	good := []string{"@ 3600 MX 10 mx.example.net", "@ TXT v=spf1 -all", "blog CNAME pages.example.net", "www 300 A 192.0.2.1"}
	h.Set(append(good, "home A 192.0.2.8")...)
	h.AddDomain("example.org")
	h.Edit(example, func(d *sandbox.Domain) { d.Forward, d.Locked = "https://example.org", sandbox.False })
	bad := []string{"@ TXT site=1", "blog A 192.0.2.7", "blog AAAA 2001:db8::7", "www A 192.0.2.2", "new TXT x"}
	a := startApply(t, h).declares(append(bad, "home A 192.0.2.8")...).delegates(otherHost)
	require.NoError(t, a.try("example.org"))
	_, err := a.SetSwitch(t.Context(), example, hover.Locked, true)
	require.NoError(t, err)
	require.NoError(t, a.SetForward(t.Context(), example, nil, hover.Forward{URL: "https://example.net"}))
	h.Clock.Advance(5 * time.Minute)
	run(t, h, "", "ddns", "home.example.com", "192.0.2.9").ends(t, 0, "")
	h.Add("@ TXT by hand")
	others := []string{"home A 192.0.2.9", "@ TXT by hand"}

	h.TakeHistory()
	folder, err := os.Getwd()
	require.NoError(t, err)
	preview := run(t, h, "", "undo", "--dry-run")
	preview.ends(t, 0, "Undoing run "+a.RunID()+" (terraform, 5 minutes ago, in "+folder+").")
	preview.ends(t, 0, "This unlocks example.com")
	require.Equal(t, `Changes to example.com:
  + @ MX 10 mx.example.net (ttl 3600)
  ~ @ TXT site=1 -> @ TXT v=spf1 -all
  - blog A 192.0.2.7
  - blog AAAA 2001:db8::7
  + blog CNAME pages.example.net
  - new TXT x
  ~ www A 192.0.2.2 (ttl 900) -> www A 192.0.2.1 (ttl 300)
  ~ nameservers a.example.net, b.example.net -> ns1.hover.com, ns2.hover.com
  ~ forward https://example.net -> https://example.org
  ~ locked true -> false
Changes to example.org:
  + @ A 216.40.34.41
  + @ MX 10 mx.hover.com.cust.hostedemail.com
  + * A 216.40.34.41
`, preview.stdout)
	run(t, h, "yes\n", "undo").ends(t, 1, "undo "+a.RunID()+" --yes")
	require.Zero(t, h.Traffic().Writes)

	done := undo(t, h)
	done.ends(t, 0, "unless you revert the configuration")
	require.Less(t, strings.Index(done.stderr, "example.com [5/5]"), strings.Index(done.stderr, "example.com ~ nameservers"))
	isUndone := func() {
		t.Helper()
		h.Holds(slices.Concat(good, others)...)
		require.Equal(t, sandboxtest.Defaults, h.Lines("example.org"))
		require.Equal(t, hoverPair, delegation(h))
		require.Equal(t, "https://example.org", h.Domain(example).Forward)
		require.Equal(t, sandbox.False, h.Domain(example).Locked)
	}
	isUndone()

	h.TakeHistory()
	undo(t, h).ends(t, 0, "already undone")
	undo(t, h, strings.ToUpper(a.RunID())).ends(t, 0, "already undone")
	require.Empty(t, h.TakeHistory())

	// The redo points the nameservers away from Hover, so it keeps the records there.
	redo := run(t, h, "", append(done.printedCommand(t), "--yes")...)
	redo.ends(t, 0, "Undone")
	require.Contains(t, redo.stdout, "resolvers go on asking Hover for up to two days")
	require.Equal(t, otherHost, delegation(h))
	require.Empty(t, h.Lines("example.org"))
	h.Holds(slices.Concat(good, others)...)
	undo(t, h).ends(t, 0, "Undone")
	isUndone()
}

func TestUndoLeavesWhatSomeoneElseHasChanged(t *testing.T) {
	const spf, newer, alias = "@ TXT v=spf1 -all", "@ TXT v=spf1 a -all", "www CNAME host.example.net"
	for name, test := range map[string]struct{ before, applied, byHand, after string }{
		"a newer SPF record":       {spf, "", newer, newer},
		"another kind of TXT":      {spf, "", "@ TXT site=1", spf + "|@ TXT site=1"},
		"an edit":                  {"www A 192.0.2.1", "www A 192.0.2.2", "www A 192.0.2.3", "www A 192.0.2.3"},
		"another TTL":              {"www A 192.0.2.1", "www A 192.0.2.2", "www 60 A 192.0.2.2", "www 60 A 192.0.2.2"},
		"a delete":                 {"www A 192.0.2.1", "www A 192.0.2.2", "", ""},
		"both values":              {"w A 192.0.2.1", "w A 192.0.2.2", "w A 192.0.2.1|w A 192.0.2.2", "w A 192.0.2.1|w A 192.0.2.2"},
		"a neighbour deleted":      {"w A 192.0.2.1", "w A 192.0.2.1|w A 192.0.2.2", "w A 192.0.2.2", "w A 192.0.2.2"},
		"put back by hand":         {"www A 192.0.2.1", "www A 192.0.2.2", "www A 192.0.2.1", "www A 192.0.2.1"},
		"half put back":            {"w A 192.0.2.1|w A 192.0.2.2", "", "w A 192.0.2.2", "w A 192.0.2.1|w A 192.0.2.2"},
		"a swap's CNAME edited":    {"www A 192.0.2.1", alias, "www CNAME b.example.net", "www CNAME b.example.net"},
		"half of a swap edited":    {alias, "www A 192.0.2.1|www TXT x", "www A 192.0.2.1|www TXT y", "www A 192.0.2.1|www TXT y"},
		"a record in a swap's way": {alias, "www A 192.0.2.1", "www A 192.0.2.1|www TXT x", "www A 192.0.2.1|www TXT x"},
	} {
		t.Run(name, func(t *testing.T) {
			lines := func(text, more string) []string {
				return append(strings.FieldsFunc(text, func(r rune) bool { return r == '|' }), more)
			}
			h := sandboxtest.Start(t)
			h.Set(lines(test.before, "other TXT old")...)
			startApply(t, h).declares(lines(test.applied, "other TXT new")...)
			h.Set(lines(test.byHand, "other TXT new")...)
			for range 2 {
				got := undo(t, h)
				h.Holds(lines(test.after, "other TXT old")...)
				if strings.Contains(test.after, test.before) && name != "both values" {
					got.ends(t, 0, "ndone")
					continue
				}
				got.ends(t, 1, "alone")
				require.Contains(t, got.stdout, "before the run:")
			}
		})
	}
}

func TestUndoReportsWhatItCannotReverse(t *testing.T) {
	h := sandboxtest.Start(t)
	h.AddDomain("example.org")
	a := startApply(t, h).declares("www A 192.0.2.1").delegates(otherHost)
	require.NoError(t, a.try("example.org"))
	require.NoError(t, a.SetForward(t.Context(), example, nil, hover.Forward{URL: "https://example.net"}))
	third := []string{"c.example.net", "d.example.net"}
	h.Edit(example, func(d *sandbox.Domain) { d.Nameservers = third })
	h.RemoveDomain("example.org")
	got := undo(t, h)
	got.ends(t, 1, "left 3 changes alone")
	for _, says := range []string{"Skipping example.org", "Leaving forward of example.com alone", "Leaving nameservers of example.com alone"} {
		require.Contains(t, got.stdout, says)
	}
	h.Holds(sandboxtest.Defaults...)
	require.Equal(t, third, delegation(h))
}

func TestUndoOfAFailedApplyAndItsRetry(t *testing.T) {
	h := sandboxtest.Start(t)
	good, bad := []string{"a TXT old", "b TXT old"}, []string{"a TXT new", "b TXT newer"}
	h.Set("a TXT oldest")
	startApply(t, h).declares(good...)
	h.Clock.Advance(2 * time.Hour)
	refuseWrites(h, "newer")
	failed := startApply(t, h)
	require.Error(t, failed.try(example, bad...))
	require.Error(t, startApply(t, h).try(example, bad...), "this one changes nothing")
	h.Inject(nil)
	retry := startApply(t, h).declares("a TXT newest", "b TXT newer")

	preview := run(t, h, "", "undo", "--dry-run")
	preview.ends(t, 0, "also wrote in the hour before:\n  run "+failed.RunID())
	require.NotContains(t, preview.stderr, "terraform-provider-hover undo")
	both := []string{"undo", retry.RunID(), failed.RunID()}

	// A refused record holds up no other, and the printed command finishes the job.
	h.Times(1, "PUT /api/control_panel/dns", refusal)
	h.SetQuirks(sandbox.Quirks{})
	stopped := run(t, h, "", append(both, "--yes")...)
	stopped.ends(t, 1, "did not finish")
	h.Holds("a TXT newest", "b TXT old")
	finished := run(t, h, "", stopped.printedCommand(t)...)
	finished.ends(t, 0, "Undone")
	h.Holds(good...)
	undo(t, h).ends(t, 0, "already undone")
	h.Holds(good...)

	// The redo reverses both parts of the undo.
	run(t, h, "", append(finished.printedCommand(t), "--yes")...).ends(t, 0, "Undone")
	h.Holds("a TXT newest", "b TXT newer")
}

func TestUndoGoesBackOnlyAsFarAsSomeoneElsesChange(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set("www A 192.0.2.1")
	first := startApply(t, h).declares("www A 192.0.2.2")
	h.Set("www A 192.0.2.3")
	second := startApply(t, h).declares("www A 192.0.2.4")
	for range 2 {
		got := undo(t, h, first.RunID(), second.RunID())
		got.ends(t, 1, "left 1 change alone")
		require.Contains(t, got.stdout, "goes back only as far as their change")
		h.Holds("www A 192.0.2.3")
	}
}

func TestUndoPointsAtHoverOnlyOnceTheRecordsAreBack(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set("@ MX 10 mx.example.net")
	startApply(t, h).declares().delegates(otherHost)
	refuseWrites(h, "mx.example.net")
	undo(t, h).ends(t, 1, "were not pointed at Hover")
	require.Equal(t, otherHost, delegation(h))
}

func TestYesNeverGoesWithAGuess(t *testing.T) {
	h := sandboxtest.Start(t)
	named := h.Vars["HOVER_BACKUP_DIR"]
	h.Vars["HOVER_BACKUP_DIR"], h.Vars["XDG_STATE_HOME"] = "", t.TempDir()
	bare := func() outcome { return run(t, h, "", "undo", "--yes") }
	bare().ends(t, 2, "there is no run in")
	run(t, h, "", "ddns", "home.example.com", "192.0.2.9").ends(t, 0, "")
	bare().ends(t, 2, "no apply or restore")

	first := startApply(t, h).declares("www A 192.0.2.1")
	h.TakeHistory()
	for _, says := range []string{"+ www A 192.0.2.1", "terraform-provider-hover undo " + first.RunID() + " --yes"} {
		bare().ends(t, 2, says)
	}
	restored := run(t, h, "", "restore", example, "--yes", "--prune")
	restored.ends(t, 2, "by terraform")
	require.Equal(t, []string{"--prune", "--yes"}, restored.printedCommand(t)[3:])
	require.FileExists(t, restored.printedCommand(t)[2])
	require.Empty(t, h.TakeHistory())
	for _, command := range [][]string{{"undo"}, {"restore", example}} {
		run(t, h, "", append(command, "--yes", "--dry-run")...).ends(t, 0, "dry run")
	}

	// A history that the user names leaves no choice while it has one apply.
	h.Vars["HOVER_BACKUP_DIR"] = named
	startApply(t, h).declares("www A 192.0.2.2")
	bare().ends(t, 0, "Undone")
	bare().ends(t, 0, "already undone")
	h.Holds("www A 192.0.2.1")
	startApply(t, h).declares("www A 192.0.2.3")
	bare().ends(t, 2, "since --yes needs")
	undo(t, h, "nonsense").ends(t, 1, `there is no run "nonsense"`)
	h.Holds("www A 192.0.2.3")

	h.Vars["HOVER_BACKUP_DIR"] = "off"
	bare().ends(t, 2, `HOVER_BACKUP_DIR is "off"`)
}

func journals(t *testing.T, h *sandboxtest.Hover) []string {
	paths, err := filepath.Glob(filepath.Join(h.Vars["HOVER_BACKUP_DIR"], "*", "runs", "*"))
	require.NoError(t, err)
	return paths
}

func TestJournalNotesAWriteBeforeItIsSent(t *testing.T) {
	h := sandboxtest.Start(t, sandboxtest.With(sandbox.Quirks{}))
	h.Set("www A 192.0.2.1")
	var atKill []byte
	h.Times(1, "PUT", func(w http.ResponseWriter, handle func() *httptest.ResponseRecorder) {
		atKill, _ = os.ReadFile(journals(t, h)[0])
		_, _ = w.Write(handle().Body.Bytes())
	})
	startApply(t, h).declares("www A 192.0.2.2")
	path := journals(t, h)[0]
	info, err := os.Stat(path)
	require.NoError(t, err)
	require.Equal(t, os.FileMode(0o600), info.Mode().Perm())

	require.NoError(t, os.WriteFile(path, append(atKill, "damage\n"...), 0o600))
	undo(t, h).ends(t, 1, "line 4 is damaged. Nothing was changed. To go back to the records from before the run")
	run(t, h, "", "history").ends(t, 1, path)

	require.NoError(t, os.WriteFile(path, append(atKill, `{"outcome":{"wri`...), 0o600))
	require.Contains(t, run(t, h, "", "history").stdout, "(may not have taken effect)")
	undo(t, h).ends(t, 0, "Undone")
	h.Holds("www A 192.0.2.1")
}

func TestHistoryOfRuns(t *testing.T) {
	h := sandboxtest.Start(t)
	require.Equal(t, "[]\n", run(t, h, "", "history", "--json").stdout)
	h.Set("www A 192.0.2.1", "old TXT x")
	a := startApply(t, h).declares("www A 192.0.2.2", "x TXT \x1b[2J").delegates(otherHost)
	startApply(t, h).declares("www A 192.0.2.2", "x TXT \x1b[2J")
	h.Add("hand TXT made")
	folder, err := os.Getwd()
	require.NoError(t, err)

	own := `
  - old TXT x
  ~ www A 192.0.2.1 -> www A 192.0.2.2
  + x TXT "\x1b[2J"
  ~ nameservers ns1.hover.com, ns2.hover.com -> a.example.net, b.example.net
Changed elsewhere, between 2026-03-01 12:01:00 UTC and now:
  + hand TXT made
`
	require.Contains(t, run(t, h, "", "history", example).stdout, own)

	h.TakeHistory()
	require.Equal(t, outcome{stdout: a.RunID() + "  2026-03-01 12:01:00 UTC  terraform  " + folder + `
  example.com
    ~ www A 192.0.2.1 -> www A 192.0.2.2
    + x TXT "\x1b[2J"
    - old TXT x
    ~ nameservers ns1.hover.com, ns2.hover.com -> a.example.net, b.example.net
`}, run(t, withoutCredentials(h), "", "history"))
	var listed []struct {
		ID, Time, Origin, Folder string
		Changes                  []json.RawMessage
	}
	require.NoError(t, json.Unmarshal([]byte(run(t, h, "", "history", "--json").stdout), &listed))
	require.Len(t, listed, 1)
	require.Equal(t, []string{a.RunID(), "2026-03-01T12:01:00Z", "terraform", folder},
		[]string{listed[0].ID, listed[0].Time, listed[0].Origin, listed[0].Folder})
	require.JSONEq(t, `{"domain": "example.com", "subject": "record", "action": "removed", "confirmed": true,
		"before": {"name": "old", "type": "TXT", "content": "x", "ttl": 900}, "after": null}`, string(listed[0].Changes[2]))
	require.Empty(t, h.TakeHistory())
}

// waysBack reverse an apply.
var waysBack = map[string]func(a apply, point string) []string{
	"undo":    func(a apply, _ string) []string { return []string{"undo", a.RunID(), "--yes"} },
	"restore": func(_ apply, point string) []string { return []string{"restore", example, point, "--yes", "--prune"} },
}

func oldestPoint(t *testing.T, h *sandboxtest.Hover) string {
	paths, err := filepath.Glob(filepath.Join(h.Vars["HOVER_BACKUP_DIR"], "*", example, "*"))
	require.NoError(t, err)
	return paths[0]
}

func TestWhatHoverStoredGoesBackAsItWas(t *testing.T) {
	for way, command := range waysBack {
		t.Run(way, func(t *testing.T) {
			nullTTLs := sandbox.NullFields{TTL: true, Everywhere: true}
			h := sandboxtest.Start(t, sandboxtest.With(sandbox.Quirks{NullFields: nullTTLs}))
			key := fmt.Sprintf("key TXT %q %q", strings.Repeat("k", 255), strings.Repeat("e", 148))
			h.Set(key, "keep 300 A 192.0.2.1")
			a := startApply(t, h)
			_, err := a.Change(t.Context(), account.Request{Domain: example}, func(live account.Live) (reconcile.Plan, error) {
				return reconcile.ForScope(live.Entries, nil, func(e record.Entry) bool { return e.Name == "key" }), nil
			})
			require.NoError(t, err)
			h.SetQuirks(sandbox.Quirks{})
			run(t, h, "", command(a, oldestPoint(t, h))...).ends(t, 0, "")
			h.Holds(key, "keep 300 A 192.0.2.1")
		})
	}
}

func TestOneRefusalHoldsUpNoOtherRecord(t *testing.T) {
	for way, command := range waysBack {
		t.Run(way, func(t *testing.T) {
			h := sandboxtest.Start(t)
			h.Set("@ A 192.0.2.66", "@ MX 10 mx.example.net", "swap A 192.0.2.66", "swap TXT x", "www A 192.0.2.1")
			a := startApply(t, h).declares("extra TXT x", "stuck TXT x", "swap CNAME host.example.net")
			stuck := h.Domain(example).Records[slices.IndexFunc(h.Domain(example).Records, func(r sandbox.Record) bool { return r.Name == "stuck" })]
			h.Inject(func(r sandbox.Request) sandbox.Fault {
				if r.IsWrite() && (strings.Contains(r.Body, "192.0.2.66") || strings.Contains(r.Body, stuck.ID)) {
					return refusal
				}
				return nil
			})
			got := run(t, h, "", command(a, oldestPoint(t, h))...)
			for _, says := range []string{"could not write @ A", "could not write swap A", "could not delete 1 record"} {
				got.ends(t, 1, says)
			}
			h.Holds("@ MX 10 mx.example.net", "stuck TXT x", "swap CNAME host.example.net", "www A 192.0.2.1")
		})
	}
}

func TestGoingBackToTheOldestKeptRunCanBeFinished(t *testing.T) {
	for way, command := range waysBack {
		t.Run(way, func(t *testing.T) {
			h := sandboxtest.Start(t)
			h.Set("a TXT x", "b TXT x")
			oldest := startApply(t, h).declares()
			for i := range 49 {
				startApply(t, h).declares(fmt.Sprint("count TXT ", i))
			}
			h.Clock.Advance(100 * 24 * time.Hour)
			refuseWrites(h, `"name":"b"`)
			stopped := run(t, h, "", command(oldest, oldestPoint(t, h))...)
			stopped.ends(t, 1, "did not finish")
			h.Inject(nil)
			run(t, h, "", stopped.printedCommand(t)...).ends(t, 0, "")
			require.Subset(t, h.Lines(example), []string{"a TXT x", "b TXT x"})

			kept, err := startApply(t, h).declares().History().Runs()
			require.NoError(t, err)
			require.Len(t, kept, 50)
		})
	}
}

func TestRestoreEndsWithNameserversThatDiffer(t *testing.T) {
	h := sandboxtest.Start(t)
	startApply(t, h).declares().delegates(otherHost)
	got := restore(t, h, "--yes")
	got.ends(t, 0, "ns1.hover.com, ns2.hover.com -> a.example.net, b.example.net")
	command := got.printedCommand(t)
	require.True(t, strings.HasSuffix(got.stderr, strings.Join(command, " ")+"\n"), got.stderr)
	run(t, h, "", append(command, "--yes")...).ends(t, 0, "Undone")
	require.Equal(t, hoverPair, delegation(h))
}

func TestRestoreReadsAnyFileWithTheSameCare(t *testing.T) {
	h := sandboxtest.Start(t)
	point, err := os.ReadFile(savePoint(t, h, journal.OriginTerraform, "www A 192.0.2.1"))
	require.NoError(t, err)
	got := restore(t, h, savedZone(t, string(point)+"@ MX 10 mx.example.net\nzero 0 A 192.0.2.1\n"), "--dry-run")
	got.ends(t, 0, "Warning (missing-dot)")
	got.ends(t, 0, "ttl 0 is out of range")

	header, _, _ := strings.Cut(string(point), "\n")
	h.Set("note TXT " + header)
	exported := savedZone(t, run(t, h, "", "export", "--format", "zone").stdout)
	h.Set()
	restore(t, h, exported, "--yes").ends(t, 0, "Restored")
	h.Holds("note TXT " + header)

	for _, text := range []string{"HOVER_PASSWORD=hunter2\n", "# mine\npassword: hunter2", "it is a hunter2\n", `{"password": "hunter2"}`} {
		for _, command := range [][]string{{"restore", example}, {"check", example, "--file"}} {
			got := run(t, h, "", append(command, savedZone(t, text))...)
			got.ends(t, 1, "line 1")
			require.NotContains(t, got.stdout+got.stderr, "hunter2")
		}
	}
}

// noteRun puts a run into the history, as another release or a killed process would have left it.
func noteRun(t *testing.T, h *sandboxtest.Hover, lines ...journal.Line) (id string) {
	h.Clock.Advance(time.Minute)
	start := journal.Start{ID: backup.NewID(), Origin: journal.OriginTerraform}
	require.NoError(t, startApply(t, h).History().NewJournal(start).Note(lines...))
	return start.ID
}

func valueOf(line string) *journal.Value {
	return journal.ValueOf(record.Entry{Record: recordtest.Record(line)})
}

// Release 0.4.0 edited a long TXT value by a create and then a delete.
func TestUndoReversesAnEditInTwoSteps(t *testing.T) {
	key := strings.Repeat("k", 400)
	old := "key TXT " + key
	for _, edited := range []string{"key TXT 2" + key, "key 300 TXT " + key, "key 3600 TXT " + key} {
		steps := []journal.Line{
			{Found: &journal.Found{Domain: example, Name: "key", Type: "TXT", Values: []journal.Value{*valueOf(old)}}},
			{Write: &journal.Write{Domain: example, Subject: journal.Record, New: valueOf(edited)}},
			{Outcome: &journal.Outcome{Write: 1, Done: true}},
			{Write: &journal.Write{Domain: example, Subject: journal.Record, Old: valueOf(old)}},
			{Outcome: &journal.Outcome{Write: 2, Done: true}},
		}
		for noted, left := range map[int][]string{2: {old, edited}, 4: {old, edited}, 5: {edited}} {
			h := sandboxtest.Start(t)
			h.Set(left...)
			undo(t, h, noteRun(t, h, steps[:noted]...)).ends(t, 0, "Undone")
			h.Holds(old)
		}
	}
}

func TestUndoLeavesWhatItsJournalNoLongerExplains(t *testing.T) {
	long := " TXT " + strings.Repeat("k", 400)
	h := sandboxtest.Start(t)
	h.Set("www A 192.0.2.1", "key"+long, "other TXT old")
	startApply(t, h).declares("www A 192.0.2.2", "key 300"+long, "other TXT new")
	editJournal(t, h, func(line string) bool { return !strings.Contains(line, `"found"`) || strings.Contains(line, "other") })
	got := undo(t, h)
	got.ends(t, 1, "left 2 changes alone")
	require.Contains(t, got.stdout, "lines are missing from the run's journal")
	h.Holds("www A 192.0.2.2", "key 300"+long, "other TXT old")
}

// editJournal keeps some lines of the only journal.
func editJournal(t *testing.T, h *sandboxtest.Hover, keep func(line string) bool) {
	text, err := os.ReadFile(journals(t, h)[0])
	require.NoError(t, err)
	kept := slices.DeleteFunc(slices.Collect(strings.Lines(string(text))), func(line string) bool { return !keep(line) })
	require.NoError(t, os.WriteFile(journals(t, h)[0], []byte(strings.Join(kept, "")), 0o600))
}

func TestUndoRemovesWhatDoctorLeft(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Always("DELETE", refusal)
	run(t, h, "", "doctor", "--write", example).ends(t, 1, "_hover-doctor-")
	h.Inject(nil)
	id, _, _ := strings.Cut(run(t, h, "", "history").stdout, " ")
	undo(t, h, id).ends(t, 0, "Undone")
	h.Holds(sandboxtest.Defaults...)
}
