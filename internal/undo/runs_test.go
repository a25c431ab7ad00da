package undo_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/undo"
	"github.com/stretchr/testify/require"
)

var noon = time.Date(2026, time.March, 1, 12, 0, 0, 0, time.UTC)

// testRun builds a run. Each word of a spec is a write to the domain of that name, and one that starts with ! was refused.
type testRun struct{ journal.Run }

func applied(id, writes string) testRun {
	run := journal.Run{Start: journal.Start{Format: journal.Format, ID: id, Origin: journal.OriginTerraform, Folder: "here", Time: noon}}
	for i, word := range strings.Fields(writes) {
		domain, isRefused := strings.CutPrefix(word, "!")
		w := journal.Write{Domain: domain, Subject: journal.Record, Time: noon, New: &journal.Value{Content: fmt.Sprint(i)}}
		if isRefused {
			run.Refused = append(run.Refused, w)
		} else {
			run.Lines = append(run.Lines, journal.Line{Write: &w})
		}
	}
	return testRun{run}
}

func undid(id, target, writes string) testRun {
	r := applied(id, writes).by(journal.OriginUndo)
	r.Undoes = []string{target}
	return r
}

func (r testRun) covering(domain string, writes int) testRun {
	r.Covered = append(r.Covered, journal.Covered{Run: r.Undoes[0], Domain: domain, Writes: writes})
	return r
}

func (r testRun) finished() testRun         { r.Finished = true; return r }
func (r testRun) incomplete() testRun       { r.Incomplete = true; return r }
func (r testRun) by(origin string) testRun  { r.Origin = origin; return r }
func (r testRun) in(folder string) testRun  { r.Folder = folder; return r }
func (r testRun) labelled(l string) testRun { r.Label = l; return r }

func (r testRun) hoursAgo(hours int) testRun {
	r.Time = noon.Add(-time.Duration(hours) * time.Hour)
	for _, line := range r.Lines {
		line.Write.Time = r.Time
	}
	return r
}

// logOf takes the runs oldest first.
func logOf(runs []testRun) undo.Log {
	var newestFirst []journal.Run
	for _, r := range slices.Backward(runs) {
		newestFirst = append(newestFirst, r.Run)
	}
	return undo.NewLog(newestFirst)
}

func TestWhenARunIsUndone(t *testing.T) {
	one, both := applied("apply", "a"), applied("apply", "a b")
	whole := undid("undo", "apply", "a").covering("a", 1)
	redo := undid("redo", "undo", "a")
	for name, test := range map[string]struct {
		runs []testRun
		by   string
	}{
		"no undo":                         {[]testRun{one}, ""},
		"an undo that stopped":            {[]testRun{one, undid("undo", "apply", "a")}, ""},
		"a whole undo":                    {[]testRun{one, whole}, "undo"},
		"finished by release 0.3.0":       {[]testRun{both, undid("undo", "apply", "a b").finished()}, "undo"},
		"finished with nothing to write":  {[]testRun{one, undid("undo", "apply", "a"), undid("idle", "apply", "").covering("a", 1)}, "undo"},
		"there was nothing to write":      {[]testRun{one, undid("idle", "apply", "").covering("a", 1)}, ""},
		"then an undo that stopped":       {[]testRun{one, undid("idle", "apply", "").covering("a", 1), undid("undo", "apply", "a")}, ""},
		"the run wrote more":              {[]testRun{applied("apply", "a a"), whole}, ""},
		"and a second undo covered that":  {[]testRun{applied("apply", "a a"), whole, undid("more", "apply", "a").covering("a", 2)}, "more"},
		"the run wrote to another domain": {[]testRun{both, whole}, ""},
		"only refusals in another domain": {[]testRun{applied("apply", "a !b"), whole}, "undo"},
		"one undo in each account":        {[]testRun{both, whole, undid("other", "apply", "b").covering("b", 1)}, "other"},
		"an incomplete journal":           {[]testRun{one.incomplete(), whole}, ""},
		"a redo has begun":                {[]testRun{one, whole, redo}, ""},
		"a redo that was refused":         {[]testRun{one, whole, undid("redo", "undo", "!a")}, "undo"},
		"a redo of release 0.3.0":         {[]testRun{one, undid("undo", "apply", "a").finished(), redo.finished()}, ""},
		"a redo of the undo's first part": {[]testRun{one, undid("half", "apply", "a"), whole, undid("redo", "half", "a")}, ""},
		"the redo is undone":              {[]testRun{one, whole, redo, undid("again", "redo", "a").covering("a", 1)}, "undo"},
		"undone again after a redo":       {[]testRun{one, whole, redo, undid("again", "apply", "a").covering("a", 1)}, "again"},
		"a run between is undone":         {[]testRun{one, applied("next", "a"), whole, undid("back", "next", "a")}, ""},
		"in another domain":               {[]testRun{one, applied("next", "b"), whole, undid("back", "next", "b")}, "undo"},
		"a later run is undone":           {[]testRun{one, whole, applied("next", "a"), undid("back", "next", "a")}, "undo"},
		"an undo that names itself":       {[]testRun{undid("apply", "apply", "a").finished()}, ""},
	} {
		require.Equal(t, test.by, logOf(test.runs).UndoneBy(test.runs[0].Run), name)
	}
}

// chosen spells what a rule gave: ids, or the cause of a refusal.
func chosen(runs []journal.Run, err error) string {
	if unclear, isUnclear := errors.AsType[*undo.ChoiceError](err); isUnclear {
		return refusal(unclear.Cause)
	}
	var ids []string
	for _, run := range runs {
		ids = append(ids, run.ID)
	}
	return strings.Join(ids, " ")
}

func refusal(cause undo.Cause) string { return fmt.Sprint("refused for cause ", cause) }

func TestNewest(t *testing.T) {
	good, refused := applied("good", "a"), applied("refused", "!a")
	for name, test := range map[string]struct {
		runs []testRun
		want string
	}{
		"nothing":                        {nil, refusal(undo.NoRun)},
		"only routine runs":              {[]testRun{good.by(journal.OriginDDNS)}, refusal(undo.NoRun)},
		"the newer of two":               {[]testRun{good, applied("bad", "a")}, "bad"},
		"a restore":                      {[]testRun{good, applied("back", "a").by(journal.OriginRestore)}, "back"},
		"behind a hook and an undo":      {[]testRun{good, applied("hook", "a").by(journal.OriginPresent), undid("undo", "good", "a")}, "good"},
		"behind a run that sent nothing": {[]testRun{good, applied("idle", "")}, "good"},
		"only a refused apply":           {[]testRun{refused}, refusal(undo.NewestWasRefused)},
		"a refused apply":                {[]testRun{good, refused}, refusal(undo.NewestWasRefused)},
		"two refused applies":            {[]testRun{good, refused, applied("again", "!a")}, refusal(undo.NewestWasRefused)},
		"a refusal after a failure":      {[]testRun{good, applied("failed", "a !a"), refused}, refusal(undo.NewestWasRefused)},
		"a lost journal":                 {[]testRun{good, applied("lost", "").in("").incomplete()}, "lost"},
	} {
		run, err := logOf(test.runs).Newest()
		require.Equal(t, test.want, chosen([]journal.Run{run}, err), name)
	}
}

func TestOnly(t *testing.T) {
	good := applied("good", "a")
	only, isOnly := logOf([]testRun{good, applied("hook", "a").by(journal.OriginDDNS), undid("undo", "good", "a")}).Only()
	require.True(t, isOnly)
	require.Equal(t, "good", only.ID)
	for _, other := range []testRun{applied("idle", ""), applied("refused", "!a"), applied("back", "a").by(journal.OriginRestore)} {
		_, isOnly = logOf([]testRun{good, other}).Only()
		require.False(t, isOnly, other.ID)
	}
}

func TestLabelled(t *testing.T) {
	first, last := applied("first", "a").labelled("merge"), applied("last", "b").labelled("merge").in("there")
	between, lost := applied("between", "a"), applied("lost", "").incomplete()
	lost.Format = 0
	for name, test := range map[string]struct {
		runs []testRun
		want string
	}{
		"two workspaces":   {[]testRun{applied("before", "a"), first, last, applied("after", "a")}, "last first"},
		"another spelling": {[]testRun{first.labelled("Merge"), last.labelled("merge ")}, refusal(undo.NoRun)},
		"an undo and routine runs": {[]testRun{
			first, between.by(journal.OriginDDNS).labelled("merge"), undid("undo", "first", "a").labelled("merge"), last,
		}, "last first"},
		"only a hook":                {[]testRun{first.by(journal.OriginCleanup)}, refusal(undo.NoRun)},
		"an apply between":           {[]testRun{first, between, last}, refusal(undo.OtherRunBetween)},
		"a refused apply between":    {[]testRun{first, applied("between", "!a"), last}, "last first"},
		"within a day, long ago":     {[]testRun{applied("a", "a").labelled("merge").hoursAgo(99)}, "a"},
		"a lost journal before them": {[]testRun{lost, first, last}, refusal(undo.LabelUnknown)},
		"a lost journal long before": {[]testRun{lost.hoursAgo(25), first, last}, "last first"},
		"over a day":                 {[]testRun{applied("old", "a").labelled("merge").hoursAgo(25), last}, refusal(undo.LabelSpansOverADay)},
	} {
		require.Equal(t, test.want, chosen(logOf(test.runs).Labelled("merge")), name)
	}
}
