package undo_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record/recordtest"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/undo"
)

const domain = "example.com"

func TestMain(m *testing.M) { recordtest.RunSeeded(m) }

// carryOut makes the first writes of a plan, and gives the records afterwards and the run that the journal would have.
func carryOut(plan reconcile.Plan, live []record.Record, most int) (_ []record.Record, run journal.Run) {
	live = slices.Clone(live)
	write := func(old *record.Entry, want *record.Record) {
		most--
		if most < 0 {
			return
		}
		w, set := &journal.Write{Domain: domain, Subject: journal.Record}, record.SetKey{}
		if old != nil {
			w.Old, set = journal.ValueOf(*old), old.SetKey()
		}
		if want != nil {
			w.New, set = journal.ValueOf(record.Entry{Record: *want}), want.SetKey()
		}
		found := &journal.Found{Domain: domain, Name: set.Name, Type: set.Type}
		for _, r := range record.Filter(live, func(r record.Record) bool { return r.SetKey() == set }) {
			found.Values = append(found.Values, *journal.ValueOf(record.Entry{Record: r}))
		}
		run.Lines = append(run.Lines, journal.Line{Found: found}, journal.Line{Write: w})
		if old != nil {
			live = record.Filter(live, func(r record.Record) bool { return r != old.Record })
		}
		if want != nil {
			live = append(live, *want)
		}
	}
	for _, w := range plan.Writes {
		for _, cleared := range w.Clear {
			write(&cleared, nil)
		}
		write(w.Old, &w.New)
	}
	for _, deleted := range plan.Deletes {
		write(&deleted, nil)
	}
	return live, run
}

// Runs and undos may each stop after any write.
func TestUndoGivesBackTheEarlierRecords(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := recordtest.Valid().Draw(t, "before")
		live, runs := before, make([]journal.Run, rapid.IntRange(1, 3).Draw(t, "runs"))
		for i := range runs {
			plan := reconcile.ForScope(recordtest.Entries(live), recordtest.Valid().Draw(t, "wanted"), func(record.Entry) bool { return true })
			live, runs[i] = carryOut(plan, live, rapid.IntRange(0, 30).Draw(t, "writes"))
		}
		for _, most := range []int{rapid.IntRange(0, 6).Draw(t, "writes of the first undo"), 100} {
			plan := undo.Records(runs, domain, recordtest.Entries(live))
			require.Empty(t, plan.Skipped)
			require.Empty(t, plan.Conflicts)
			live, _ = carryOut(plan.Plan, live, most)
		}
		require.ElementsMatch(t, before, live)
		require.True(t, undo.Records(runs, domain, recordtest.Entries(live)).IsEmpty())
	})
}

func TestUndoNeverTouchesSomeoneElsesValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := recordtest.Valid().Draw(t, "before")
		plan := reconcile.ForScope(recordtest.Entries(before), recordtest.Valid().Draw(t, "wanted"), func(record.Entry) bool { return true })
		live, run := carryOut(plan, before, 100)
		theirs := recordtest.Record(rapid.SampledFrom([]string{
			"www A 192.0.2.9", "@ TXT v=spf1 a -all", "mail CNAME c.example.net",
		}).Draw(t, "theirs"))
		live = append(record.Filter(live, func(r record.Record) bool { return !r.ConflictsWith(theirs) }), theirs)

		after, _ := carryOut(undo.Records([]journal.Run{run}, domain, recordtest.Entries(live)).Plan, live, 100)
		isBeside := func(r record.Record) bool { return r.SetKey() == theirs.SetKey() && r.TXTKind() == theirs.TXTKind() }
		require.ElementsMatch(t, record.Filter(live, isBeside), record.Filter(after, isBeside))
		require.Empty(t, record.CheckTogether(after))
	})
}

func TestUndoTakesACutValueForItsOwnOnlyIfTheWriteWasNotReadBack(t *testing.T) {
	old, long := recordtest.Record("key TXT old"), recordtest.Record("key TXT "+strings.Repeat("n", 400))
	cut := record.Entries(recordtest.Records("key TXT " + long.Content[:255]))
	for _, unconfirmed := range []bool{true, false} {
		edit := reconcile.Plan{Writes: []reconcile.Write{{Old: &record.Entry{Record: old}, New: long}}}
		_, run := carryOut(edit, []record.Record{old}, 1)
		run.Lines[1].Write.Unconfirmed = unconfirmed
		plan := undo.Records([]journal.Run{run}, domain, cut)
		require.Equal(t, unconfirmed, slices.Equal(plan.Written(), []record.Record{old}))
		require.Equal(t, unconfirmed, len(plan.Skipped) == 0)
	}
}

func TestUndoEditsBackTheRecordThatWasEdited(t *testing.T) {
	before := recordtest.Entries(recordtest.Records("www A 192.0.2.1", "www A 192.0.2.2"))
	for kept, gone := range []int{1, 0} {
		edit := reconcile.Write{Old: &before[kept], New: recordtest.Record("www A 192.0.2.3")}
		live, run := carryOut(reconcile.Plan{Writes: []reconcile.Write{edit}, Deletes: before[gone : gone+1]}, record.Records(before), 2)
		writes := undo.Records([]journal.Run{run}, domain, recordtest.Entries(live)).Writes
		require.Len(t, writes, 2)
		for _, w := range writes {
			require.Equal(t, w.New == before[kept].Record, w.Old != nil, "only the edited value comes back by an edit")
		}
	}
}

func TestRegistrar(t *testing.T) {
	on, off := journal.SettingValue(true, true), journal.SettingValue(false, true)
	at := func(host string) *journal.Value { return journal.NameserversValue([]string{host}) }
	to := func(url string) *journal.Value { return journal.ForwardValue(url, false) }
	for name, test := range map[string]struct {
		// values are the old and the new one of each write.
		values      []*journal.Value
		now, target *journal.Value
		reason      undo.Reason
	}{
		"one write":      {[]*journal.Value{on, off}, off, on, 0},
		"back already":   {[]*journal.Value{on, off}, on, on, 0},
		"never reported": {[]*journal.Value{nil, off}, nil, nil, undo.NoEarlierValue},
		"two writes":     {[]*journal.Value{at("a"), at("b"), at("b"), at("c")}, at("c"), at("a"), 0},
		"a forward respelled": {
			[]*journal.Value{to("https://a.example"), to("https://b.example")}, to("https://B.example/"), to("https://a.example"), 0,
		},
		"changed since":   {[]*journal.Value{at("a"), at("b")}, at("x"), at("x"), undo.ChangedSince},
		"changed between": {[]*journal.Value{at("a"), at("b"), at("x"), at("c")}, at("c"), at("x"), undo.ChangedBetween},
	} {
		var writes []journal.Write
		for pair := range slices.Chunk(test.values, 2) {
			writes = append(writes, journal.Write{Old: pair[0], New: pair[1]})
		}
		got := undo.Registrar(writes, test.now)
		require.Equal(t, test.target, got.Target, name)
		require.Equal(t, test.reason, got.Reason, name)
	}
}
