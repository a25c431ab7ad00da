package tfrun_test

import (
	"testing"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record/recordtest"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
	"github.com/stretchr/testify/require"
)

func single(role tfrun.Role, line, id string) tfrun.Intent {
	own := record.Entry{Record: recordtest.Record(line), ID: id}
	intent := tfrun.Intent{Domain: domain, Kind: tfrun.Record, Records: []tfrun.RecordIntent{{Entry: own, Role: role}}}
	if id != "" {
		intent.Holds = []record.Record{own.Record}
	}
	return intent
}

// scope declares lines, and owns the records of one type, or with "" all of them.
func scope(kind tfrun.Kind, ownedType string, lines ...string) tfrun.Intent {
	intent := tfrun.Intent{Domain: domain, Kind: kind, Removes: func(r record.Record) bool { return ownedType == "" || r.Type == ownedType }}
	intent.Add(tfrun.Writes, recordtest.Records(lines...)...)
	if kind == tfrun.RecordSet {
		intent.Set = intent.Records[0].SetKey()
	}
	return intent
}

func with(intent tfrun.Intent, fate tfrun.Fate, sharing tfrun.Sharing) tfrun.Intent {
	intent.Fate, intent.Sharing = fate, sharing
	return intent
}

func TestLedgerFindsTheSameOverlapInEitherOrder(t *testing.T) {
	const www, alias = "www A 192.0.2.1", "www CNAME host.example.net"
	unknownAlias := single(tfrun.Writes, "www CNAME "+tfrun.UnknownContent, "")
	emptyZone, guard := scope(tfrun.Zone, ""), with(single(tfrun.Keeps, www, "dns1"), tfrun.Continues, tfrun.Sharing{Guards: true})
	successor := with(guard, tfrun.Continues, tfrun.Sharing{Guards: true, AdoptedAt: 2})
	dropper := single(tfrun.Drops, www, "")
	for name, test := range map[string]struct {
		a, b tfrun.Intent
		want []tfrun.OverlapKind
	}{
		"kept and dropped":       {single(tfrun.Keeps, www, "dns1"), single(tfrun.Drops, www, "dns1"), []tfrun.OverlapKind{tfrun.Lost}},
		"dropped by a zone":      {single(tfrun.Keeps, www, "dns1"), single(tfrun.Drops, www, ""), []tfrun.OverlapKind{tfrun.Lost}},
		"perhaps kept":           {single(tfrun.Undecided, www, "dns1"), single(tfrun.Drops, www, "dns1"), []tfrun.OverlapKind{tfrun.Lost}},
		"perhaps adopted":        {single(tfrun.Undecided, www, ""), dropper, nil},
		"perhaps dropped":        {single(tfrun.Undecided, www, "dns1"), single(tfrun.Keeps, www, "dns1"), []tfrun.OverlapKind{tfrun.Lost}},
		"another copy dropped":   {single(tfrun.Keeps, www, "dns1"), single(tfrun.Drops, www, "dns2"), []tfrun.OverlapKind{tfrun.Lost}},
		"dropped by both":        {single(tfrun.Drops, www, "dns1"), single(tfrun.Drops, www, "dns1"), nil},
		"shared":                 {single(tfrun.Keeps, www, "dns1"), single(tfrun.Writes, www, ""), nil},
		"renamed":                {single(tfrun.Drops, www, "dns1"), single(tfrun.Writes, www, ""), []tfrun.OverlapKind{tfrun.HandedOver}},
		"swapped":                {single(tfrun.Drops, www, "dns1"), single(tfrun.Writes, alias, ""), nil},
		"clashing":               {single(tfrun.Keeps, www, "dns1"), single(tfrun.Writes, alias, ""), []tfrun.OverlapKind{tfrun.Clashing}},
		"clashing since before":  {single(tfrun.Keeps, www, "dns1"), single(tfrun.Keeps, alias, "dns2"), nil},
		"two TTLs for one":       {single(tfrun.Writes, www, ""), single(tfrun.Writes, "www 60 A 192.0.2.1", ""), []tfrun.OverlapKind{tfrun.Disputed}},
		"two TTLs in a set":      {single(tfrun.Writes, www, ""), single(tfrun.Writes, "www 60 A 192.0.2.2", ""), []tfrun.OverlapKind{tfrun.MixedTTLs}},
		"CNAME of any content":   {single(tfrun.Keeps, alias, "dns1"), unknownAlias, nil},
		"any CNAME and an A":     {single(tfrun.Keeps, www, "dns1"), unknownAlias, []tfrun.OverlapKind{tfrun.Clashing}},
		"changed beside a guard": {guard, dropper, []tfrun.OverlapKind{tfrun.Rewritten}},
		"removed beside a guard": {guard, with(dropper, tfrun.Destroyed, tfrun.Sharing{}), []tfrun.OverlapKind{tfrun.Lost}},
		"deposed":                {successor, with(dropper, tfrun.Destroyed, tfrun.Sharing{AdoptedAt: 1}), []tfrun.OverlapKind{tfrun.Rewritten}},
		"the later one removed":  {successor, with(dropper, tfrun.Destroyed, tfrun.Sharing{AdoptedAt: 3}), []tfrun.OverlapKind{tfrun.Lost}},
		"forced out":             {successor, with(dropper, tfrun.ForcedOut, tfrun.Sharing{}), []tfrun.OverlapKind{tfrun.Lost}},
		"two sets":               {scope(tfrun.RecordSet, "A", www), scope(tfrun.RecordSet, "A", www), []tfrun.OverlapKind{tfrun.SameSet}},
		"two zones at odds":      {scope(tfrun.Zone, "", www), emptyZone, []tfrun.OverlapKind{tfrun.Contested}},
		"two zones that agree":   {scope(tfrun.Zone, "", www), scope(tfrun.Zone, "", www), nil},
		"two zones that share":   {scope(tfrun.Zone, "A", www), scope(tfrun.Zone, "TXT", "www TXT x"), nil},
		"a set inside a zone":    {scope(tfrun.RecordSet, "A", www), emptyZone, []tfrun.OverlapKind{tfrun.Contested}},
		"inside a set":           {scope(tfrun.RecordSet, "A", "www A 192.0.2.2"), single(tfrun.Writes, www, ""), []tfrun.OverlapKind{tfrun.Exposed}},
		"inside a zone":          {single(tfrun.Writes, www, ""), emptyZone, []tfrun.OverlapKind{tfrun.Exposed}},
	} {
		for _, order := range [][2]tfrun.Intent{{test.a, test.b}, {test.b, test.a}} {
			var ledger tfrun.Ledger
			add := func(intent *tfrun.Intent) (found []tfrun.OverlapKind) {
				overlaps := ledger.Add(intent)
				for _, overlap := range overlaps {
					found = append(found, overlap.Kind)
				}
				return found
			}
			require.Zero(t, add(&order[0]), name)
			require.Equal(t, test.want, add(&order[1]), name)

			ledger.Withdraw(&order[0])
			ledger.Withdraw(&order[1])
			require.Zero(t, add(&order[1]), name)
		}
	}
}

// TestTwoHoldersOfOneRecord plans the first holder, and then refreshes and plans the second, as Terraform does.
func TestTwoHoldersOfOneRecord(t *testing.T) {
	const same, other, unknown = "list TXT same", "list TXT other", ""
	held := record.Entry{Record: recordtest.Record(same), ID: "dns1"}
	for name, test := range map[string]struct {
		first, second string
		sharing       tfrun.Sharing
	}{
		"both keep":                  {same, same, tfrun.Sharing{Leaves: true}},
		"the second changes":         {same, other, tfrun.Sharing{Leaves: true}},
		"the first changes":          {other, same, tfrun.Sharing{Guards: true}},
		"both change":                {other, other, tfrun.Sharing{Guards: true}},
		"the first is unknown":       {unknown, same, tfrun.Sharing{Leaves: true, Guards: true}},
		"the second is unknown":      {same, unknown, tfrun.Sharing{Leaves: true}},
		"a change beside an unknown": {other, unknown, tfrun.Sharing{Guards: true}},
	} {
		var ledger tfrun.Ledger
		var sharing tfrun.Sharing
		for _, line := range []string{test.first, test.second} {
			sharing, _ = ledger.Refreshed(t.Context(), domain, tfrun.Record, 0, []record.Record{held.Record})
			overlaps := ledger.Add(tfrun.RecordPlan{Domain: domain, Held: held, Sharing: sharing, Want: recordtest.Record(line), UnknownContent: line == unknown}.Intent())
			for _, overlap := range overlaps {
				require.Equal(t, tfrun.Rewritten, overlap.Kind, name)
			}
		}
		require.Equal(t, test.sharing, sharing, name)
	}
}

func TestDeposedObjectAndItsSuccessorInEitherOrder(t *testing.T) {
	www := recordtest.Records("www A 192.0.2.1")
	for adoptedAt, want := range map[int64][]record.Record{0: nil, 5: nil, 6: www} {
		var successorFirst tfrun.Ledger
		successorFirst.Refreshed(t.Context(), domain, tfrun.Zone, adoptedAt, www)
		successorFirst.Add(&tfrun.Intent{Domain: domain, Kind: tfrun.Zone, Holds: www})
		_, superseded := successorFirst.Refreshed(t.Context(), domain, tfrun.Zone, 5, recordtest.Records("www A 192.0.2.1", "old TXT x"))
		require.Equal(t, want, superseded)

		var deposedFirst tfrun.Ledger
		destroy := &tfrun.Intent{Domain: domain, Kind: tfrun.Zone, Fate: tfrun.Destroyed, Holds: www}
		destroy.Sharing, _ = deposedFirst.Refreshed(t.Context(), domain, tfrun.Zone, 5, www)
		destroy.Add(tfrun.Drops, www...)
		deposedFirst.Add(destroy)
		sharing, _ := deposedFirst.Refreshed(t.Context(), domain, tfrun.Zone, adoptedAt, www)
		require.Equal(t, want != nil, sharing.Guards)
	}
}
