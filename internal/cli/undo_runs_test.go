package cli_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/domainlock"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox/sandboxtest"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// These tests are about which runs undo takes, and when it calls them undone.

func TestUndoByLabel(t *testing.T) {
	const label = "merge \"12\" $(x)\x1b[2J é"
	h := sandboxtest.Start(t)
	h.AddDomain("example.org")
	startApply(t, h).declares("www A 192.0.2.1")
	h.Vars["HOVER_RUN_LABEL"], h.Vars[workingFolder] = label, "/one"
	startApply(t, h).declares("www A 192.0.2.2")
	run(t, h, "", "ddns", "home.example.com", "192.0.2.9").ends(t, 0, "")
	h.Vars[workingFolder] = "/two"
	require.NoError(t, startApply(t, h).try("example.org"))

	require.Equal(t, 3, strings.Count(run(t, h, "", "history").stdout, `(label "merge \"12\" $(x)\x1b[2J é")`))
	var listed []struct{ Label string }
	require.NoError(t, json.Unmarshal([]byte(run(t, h, "", "history", "--json").stdout), &listed))
	require.Equal(t, []struct{ Label string }{{label}, {label}, {label}, {""}}, listed)

	undo(t, h, "--label", "merge").ends(t, 1, `no apply or restore has the label "merge"`)
	for _, says := range []string{"Undone", "already undone"} {
		undo(t, h, "--label", label).ends(t, 0, says)
		h.Holds("www A 192.0.2.1", "home 300 A 192.0.2.9")
		require.Equal(t, sandboxtest.Defaults, h.Lines("example.org"))
	}

	h.Clock.Advance(48 * time.Hour)
	late := startApply(t, h).declares("www A 192.0.2.3")
	for _, says := range []string{"span more than a day", late.RunID()} {
		undo(t, h, "--label", label).ends(t, 1, says)
	}
	h.Holds("www A 192.0.2.3")

	h.Vars["HOVER_RUN_LABEL"] = strings.Repeat("é", 200)
	run(t, h, "", "ddns", "home.example.com", "192.0.2.8").ends(t, 0, "")
	h.Vars["HOVER_RUN_LABEL"] += "x"
	run(t, h, "", "ddns", "home.example.com", "192.0.2.7").ends(t, 1, "201 characters, over the limit of 200")
}

func TestBareUndoKeepsAGoodApplyBehindRefusedOnes(t *testing.T) {
	h := sandboxtest.Start(t)
	good := startApply(t, h).declares("www A 192.0.2.1")
	refuseWrites(h, "192.0.2.2")
	for range 2 {
		refused := startApply(t, h)
		require.Error(t, refused.try(example, "www A 192.0.2.2"))
		got := undo(t, h)
		for _, says := range []string{"the newest run wrote nothing", good.RunID(), refused.RunID()} {
			got.ends(t, 2, says)
		}
		undo(t, h, refused.RunID()).ends(t, 0, "wrote nothing")
		h.Holds("www A 192.0.2.1")
	}
}

func TestKilledRunDoesNotClaimWhatALaterRunWrote(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set()
	const www = "www A 192.0.2.1"
	killed := noteRun(t, h, journal.Line{Found: &journal.Found{Domain: example, Name: "www", Type: "A"}},
		journal.Line{Write: &journal.Write{Domain: example, Subject: journal.Record, New: valueOf(www)}})
	startApply(t, h).declares(www)
	undo(t, h, killed).ends(t, 0, "wrote nothing")
	h.Holds(www)
}

func TestUndoIsNotDoneWhileAnotherAccountHasTheChangeAgain(t *testing.T) {
	h := sandboxtest.Start(t)
	const old, changed = "www A 192.0.2.1", "www A 192.0.2.2"
	h.Set(old)
	h.AddDomain("example.org")
	second := startApply(t, h).declares(changed)
	require.NoError(t, second.try("example.org"))
	third := startApply(t, h).declares(old)

	h.RemoveDomain("example.org")
	undo(t, h, second.RunID()).ends(t, 1, "alone in example.org")
	undo(t, h, third.RunID()).ends(t, 0, "Undone")
	h.Holds(changed)

	h.RemoveDomain(example)
	h.AddDomain("example.org")
	h.Edit("example.org", func(d *sandbox.Domain) { d.Records = nil })
	undo(t, h, second.RunID()).ends(t, 1, "alone in example.com")

	h.RemoveDomain("example.org")
	h.AddDomain(example)
	h.Set(changed)
	undo(t, h, second.RunID()).ends(t, 0, "Undone")
	h.Holds(old)
}

func TestUndoWaitsForAProcessThatIsWritingNameservers(t *testing.T) {
	h := sandboxtest.Start(t)
	a := startApply(t, h).delegates(otherHost)
	h.Edit(example, func(d *sandbox.Domain) { d.Nameservers = hoverPair })
	key, err := hover.Settings{}.WithEnv(h.Getenv).EndpointKey()
	require.NoError(t, err)
	lock, err := domainlock.New(h.Vars["HOVER_SESSION_DIR"], key, h.Clock, nil, nil).Acquire(t.Context(), example)
	require.NoError(t, err)
	// The write lands, and the lock is freed, just after the undo has listed the domains.
	h.Times(1, "GET /api/domains", func(w http.ResponseWriter, handle func() *httptest.ResponseRecorder) {
		listed := handle().Body.Bytes()
		h.Edit(example, func(d *sandbox.Domain) { d.Nameservers = otherHost })
		lock.Advance()
		lock.Release()
		_, _ = w.Write(listed)
	})
	undo(t, h, a.RunID()).ends(t, 0, "Undone")
	require.Equal(t, hoverPair, delegation(h))
}

func TestUndoBesideARunningApply(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set()
	h.AddDomain("example.org")
	running := startApply(t, h).declares("a TXT x")
	var once sync.Once
	h.Inject(func(r sandbox.Request) sandbox.Fault {
		if r.Method == http.MethodDelete && strings.Contains(r.Body, example) {
			once.Do(func() { assert.NoError(t, running.try("example.org")) })
		}
		return nil
	})
	first := undo(t, h)
	first.ends(t, 1, "has written more since the undo began")
	h.Holds()
	run(t, h, "", first.printedCommand(t)...).ends(t, 0, "Undone")
	require.Equal(t, sandboxtest.Defaults, h.Lines("example.org"))

	running.declares("b TXT x")
	undo(t, h).ends(t, 0, "Undone")
	h.Holds()
	undo(t, h).ends(t, 0, "already undone")
}

func TestUndoOfARunInTwoAccounts(t *testing.T) {
	for _, isBackAlready := range []bool{false, true} {
		h := sandboxtest.Start(t)
		h.AddDomain("example.org")
		require.NoError(t, startApply(t, h).declares().try("example.org"))
		if isBackAlready {
			h.Set(sandboxtest.Defaults...)
		}
		// The sandbox holds one account, so it shows one domain at a time.
		h.RemoveDomain("example.org")
		first := undo(t, h)
		first.ends(t, 1, "left 1 change alone")
		require.Contains(t, first.stdout, "that account's credentials")
		h.Holds(sandboxtest.Defaults...)

		h.RemoveDomain(example)
		h.AddDomain("example.org")
		h.Edit("example.org", func(d *sandbox.Domain) { d.Records = nil })
		undo(t, h).ends(t, 0, "Undone")
		require.Equal(t, sandboxtest.Defaults, h.Lines("example.org"))
		undo(t, h).ends(t, 0, "already undone")
	}
}

func TestRunWhoseJournalStopsIsIncomplete(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Vars["HOVER_BACKUP_DIR"], h.Vars["XDG_STATE_HOME"] = "", t.TempDir()
	h.Set("www A 192.0.2.1")
	a := startApply(t, h).declares("www A 192.0.2.2")
	paths, err := filepath.Glob(filepath.Join(h.Vars["XDG_STATE_HOME"], "*", "*", "*", "runs", "*"))
	require.NoError(t, err)
	require.NoError(t, os.Rename(paths[0], paths[0]+".away"))
	a.declares("www A 192.0.2.2", "unnoted TXT x")
	require.NoError(t, os.Rename(paths[0]+".away", paths[0]))

	listed := run(t, h, "", "history")
	listed.ends(t, 0, "is incomplete")
	require.Contains(t, listed.stdout, "(incomplete: ")
	require.Contains(t, run(t, h, "", "history", "--json").stdout, `"incomplete": true`)
	for range 2 {
		undo(t, h).ends(t, 1, "use its restore point")
		h.Holds("www A 192.0.2.1", "unnoted TXT x")
	}
	run(t, h, "", append(undo(t, h).printedCommand(t), "--yes")...).ends(t, 0, "")
	h.Holds("www A 192.0.2.1")
}

func TestRunWithoutOneOfItsWritesIsIncomplete(t *testing.T) {
	for removed, left := range map[string]string{`"number":1,`: "a TXT x", `"number":2,`: "b TXT x"} {
		h := sandboxtest.Start(t)
		h.Set()
		startApply(t, h).declares("a TXT x", "b TXT x")
		editJournal(t, h, func(line string) bool { return !strings.Contains(line, removed) })
		undo(t, h).ends(t, 1, "is incomplete")
		h.Holds(left)
	}
}

func TestLabelledRunWithADamagedJournalStopsTheUndo(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Vars["HOVER_RUN_LABEL"] = "merge"
	startApply(t, h).declares()
	startApply(t, h).declares("a TXT x")
	text, err := os.ReadFile(journals(t, h)[0])
	require.NoError(t, err)
	for says, damaged := range map[string]string{"is damaged. Nothing": string(text) + "cut\n", "label is not known": "cut\n" + string(text)} {
		require.NoError(t, os.WriteFile(journals(t, h)[0], []byte(damaged), 0o600))
		undo(t, h, "--label", "merge").ends(t, 1, says)
		h.Holds("a TXT x")
	}
}

func TestRunThatALaterOneReversedCanStillBeUndone(t *testing.T) {
	h := sandboxtest.Start(t)
	const mx = "@ MX 10 mx.example.net"
	h.Set(mx)
	deleting, restoring := startApply(t, h).declares(), startApply(t, h).declares(mx)
	undo(t, h, deleting.RunID()).ends(t, 0, "nothing to write")
	undo(t, h, deleting.RunID(), restoring.RunID()).ends(t, 0, "nothing to write")
	h.Holds(mx)
	undo(t, h, restoring.RunID()).ends(t, 0, "Undone")
	undo(t, h, deleting.RunID()).ends(t, 0, "Undone")
	h.Holds(mx)
}

func TestUndoWithAHistoryThatCannotBeWritten(t *testing.T) {
	h := sandboxtest.Start(t)
	startApply(t, h).declares("www A 192.0.2.1")
	// Permissions would not stop root, so a file takes the place of the domain's folder.
	points := filepath.Dir(oldestPoint(t, h))
	require.NoError(t, os.RemoveAll(points))
	require.NoError(t, os.WriteFile(points, nil, 0o600))
	got := undo(t, h)
	got.ends(t, 1, "set HOVER_BACKUP_DIR to the copy")
	require.NotContains(t, got.stderr, `"off"`)
	h.Holds("www A 192.0.2.1")
}
