package drift_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/drift"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// values reads those of one name and type, such as "a b/300". A "?" is unknown until the apply.
func values(text string) (records []record.Record) {
	for word := range strings.FieldsSeq(text) {
		content, ttl, hasTTL := strings.Cut(word, "/")
		r := record.Record{Name: "www", Type: record.TXT, Content: strings.ReplaceAll(content, "?", drift.UnknownContent), TTL: 900}
		if ttl == "?" {
			r.TTL = drift.UnknownTTL
		} else if hasTTL {
			r.TTL, _ = strconv.ParseInt(ttl, 10, 64)
		}
		records = append(records, r)
	}
	return records
}

// apply reads the writes of one apply, such as "a>b >c d>". A write that ends in "!" has no outcome.
func apply(state, writes string) journal.Run {
	value := func(text string) *journal.Value {
		if text == "" {
			return nil
		}
		return journal.ValueOf(record.Entries(values(text))[0])
	}
	found := &journal.Found{}
	for word := range strings.FieldsSeq(state) {
		found.Values = append(found.Values, *value(word))
	}
	run := journal.Run{Start: journal.Start{Origin: journal.OriginTerraform}, Lines: []journal.Line{{Found: found}}}
	for word := range strings.FieldsSeq(writes) {
		word, unconfirmed := strings.CutSuffix(word, "!")
		from, to, _ := strings.Cut(word, ">")
		w := journal.Write{Time: time.Unix(2, 0), Subject: journal.Record, Old: value(from), New: value(to), Unconfirmed: unconfirmed}
		run.Lines = append(run.Lines, journal.Line{Write: &w})
	}
	return run
}

func TestWhatAPlanOverwrites(t *testing.T) {
	const passes, fails = false, true
	for _, test := range []struct {
		story                        string
		state, wrote, hover, planned string
		overwrites                   bool
	}{
		{"an ordinary change", "a", "", "a", "b", passes},
		{"an edit is put back", "a", "", "b", "a", fails},
		{"an edit gives way to a third value", "a", "", "b", "c", fails},
		{"an edit is copied into the configuration", "a", "", "b", "b", passes},
		{"an edit is copied, and the old value is kept too", "a", "", "b", "a b", fails},
		{"an edit is copied, with a TTL of our own", "a", "", "b", "b/300", passes},
		{"an edit is copied without its TTL", "a", "", "b/300", "b", fails},
		{"an edited value may be kept", "a", "", "b", "?", fails},
		{"an addition is deleted", "a", "", "a b", "a", fails},
		{"an addition is copied", "a", "", "a b", "a b", passes},
		{"a deletion is reversed", "a b", "", "a", "a b", fails},
		{"a deletion is copied, beside a new value", "a b", "", "a", "a c", passes},
		{"a name that was emptied is filled", "a", "", "", "b", fails},
		{"a name that was emptied stays so", "a", "", "", "", passes},

		{"a TTL is put back", "a", "", "a/300", "a", fails},
		{"a TTL is copied", "a", "", "a/300", "a/300", passes},
		{"a TTL is copied, and the value changes", "a", "", "a/300", "b/300", passes},
		{"a TTL is copied, and the value is unknown", "a", "", "a/300", "?/300", passes},
		{"a TTL is copied, and one value goes", "a b", "", "a/300 b/300", "a/300", passes},
		{"a TTL is not copied to the new value", "a", "", "a/300", "b", fails},
		{"a TTL may be kept", "a", "", "a/300", "a/?", fails},
		{"a record with an edited TTL goes", "a", "", "a/300", "", fails},

		{"a killed apply is reverted", "a", "a>b", "b", "a", passes},
		{"a killed apply is undone, and applied again", "a", "a>b", "a", "b", fails},
		{"a killed apply is undone, and reverted", "a", "a>b", "a", "a", passes},
		{"a killed delete is undone, and applied again", "a b", "b>", "a b", "a", fails},
		{"a write with no outcome was made", "a", "a>b!", "b", "c", passes},
		{"a write with no outcome was not made", "a", "a>b!", "a", "b", passes},
		{"it was not made, and the record is deleted", "a", "a>b!", "", "a", fails},
		{"a killed apply edited one of two copies", "a a", "a>b", "a b", "b", passes},
		{"a killed apply raised the TTL of one of two copies", "a a", "a>a/3600", "a", "a/3600", passes},
		{"it was about to lower the TTL of one of two copies", "a a", "a>a/300!", "a", "a/300", passes},
	} {
		history := drift.NewHistory([]journal.Run{apply(test.state, test.wrote)}, "")
		writes, live := history.Writes("", record.SetKey{}, time.Unix(1, 0)), values(test.hover)
		expected := drift.Expected(values(test.state), writes, live, func(record.Record) bool { return true })
		outside := drift.Outside(expected, record.Entries(live), reconcile.Seen{})
		got := drift.Overwritten(outside, drift.Plan{Held: live, Planned: values(test.planned)})
		require.Equal(t, test.overwrites, len(got) > 0, "%s: %v", test.story, got)
	}
}

func TestAWriteReplacesASettingWhateverItFound(t *testing.T) {
	hosts := func(host string) *record.Record {
		return drift.AsRecord(journal.Nameservers, journal.NameserversValue([]string{host}))
	}
	write := drift.Write{Change: reconcile.Change{Old: hosts("edited.example"), New: hosts("written.example")}}
	expected := drift.Expected([]record.Record{*hosts("saved.example")}, []drift.Write{write}, nil, drift.IsStandIn)
	require.Equal(t, []record.Record{*write.New}, expected)
}

func TestOnlyLaterAppliesOfThisFolderAreExpected(t *testing.T) {
	var runs []journal.Run
	for i, start := range []journal.Start{
		{Origin: journal.OriginTerraform, Folder: "here"}, {Origin: journal.OriginTerraform, Folder: "there"},
		{Origin: journal.OriginUndo, Folder: "here"}, {Origin: journal.OriginRestore, Folder: "here"},
		{Origin: journal.OriginDDNS, Folder: "here"},
	} {
		runs = append(runs, apply("", fmt.Sprint(">", i)))
		runs[i].Start = start
	}
	history := drift.NewHistory(runs, "here")
	writes := history.Writes("", values("0")[0].SetKey(), time.Unix(1, 0))
	require.Len(t, writes, 1)
	require.Equal(t, values("0")[0], *writes[0].New)
	require.Empty(t, history.Writes("", record.SetKey{}, time.Unix(2, 0)))
	require.True(t, history.IsByHook("", values("4")[0]))
	require.False(t, history.IsByHook("", values("0")[0]))
}
