package reconcile_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record/recordtest"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

const parking = "@ A 216.40.34.41"

// neighbours are the other resources of a run, by the records that they claim and wrote.
type neighbours struct{ claimed, wrote, removed []string }

func (n neighbours) Claims(key record.Key) bool {
	return record.Keys(recordtest.Records(n.claimed...))[key]
}
func (n neighbours) Wrote(r record.Record) bool {
	return slices.Contains(recordtest.Records(n.wrote...), r)
}
func (n neighbours) Removed(key record.Key) bool {
	return record.Keys(recordtest.Records(n.removed...))[key]
}

// listed numbers the lines from dns1. An empty line is an id that is gone.
func listed(lines ...string) []record.Entry {
	entries := recordtest.Entries(recordtest.Records(lines...))
	for i := range entries {
		entries[i].Default = lines[i] == parking
	}
	return record.Filter(entries, func(e record.Entry) bool { return e.Type != "" })
}

func situationOf(live []record.Entry, run neighbours) reconcile.Situation {
	return reconcile.Situation{Live: live, IsSpareDefault: func(e record.Entry) bool { return e.Default }, Neighbours: run}
}

// declared owns all names but those that start with "theirs".
func declared(lines ...string) reconcile.Declared {
	owns := func(r record.Record) bool { return !strings.HasPrefix(r.Name, "theirs") }
	return reconcile.Declared{Records: recordtest.Records(lines...), Owns: owns}
}

func refreshed(lines ...string) *reconcile.Prior {
	return &reconcile.Prior{Declared: declared(lines...), Seen: reconcile.See(listed(lines...))}
}

// outcome gives the steps of a plan, or else what stopped it.
func outcome(plan reconcile.Plan, err error) []string {
	if edited, ok := errors.AsType[*reconcile.EditedError](err); ok {
		return []string{"edited to " + recordtest.Line(edited.Edits[0].Now.Record)}
	}
	if err != nil {
		return []string{strings.TrimPrefix(fmt.Sprintf("%T", err), "*reconcile.")}
	}
	return describe(plan)
}

func TestEveryPlannerStopsAtAnEditAndAtNothingElse(t *testing.T) {
	const old, planned = "a TXT old", "a TXT planned"
	for name, test := range map[string]struct {
		live           []string
		run            neighbours
		change, remove []string
	}{
		"untouched": {live: []string{old}, change: []string{"update dns1 " + planned}, remove: []string{"delete dns1"}},
		"edited": {
			live: []string{"a TXT k=theirs"}, change: []string{"edited to a TXT k=theirs"}, remove: []string{"edited to a TXT k=theirs"},
		},
		"another TTL": {
			live: []string{"a 60 TXT old"}, change: []string{"edited to a 60 TXT old"}, remove: []string{"edited to a 60 TXT old"},
		},
		"edited, new id": {
			live: []string{"", "a TXT theirs"}, change: []string{"edited to a TXT theirs"}, remove: []string{"edited to a TXT theirs"},
		},
		"gone":               {live: []string{""}, change: []string{"create " + planned}},
		"gone, another kind": {live: []string{"", "a TXT v=spf1 -all"}, change: []string{"create " + planned}},
		"as planned":         {live: []string{planned}, remove: []string{"edited to " + planned}},
		"one added":          {live: []string{old, "a TXT theirs"}, change: []string{"update dns1 " + planned}, remove: []string{"delete dns1"}},
		"typed again twice": {
			live: []string{"a TXT theirs", old, old}, change: []string{"update dns2 " + planned, "delete dns3"},
			remove: []string{"delete dns2", "delete dns3"},
		},
		"changed by this run": {
			live: []string{"a TXT ours"}, run: neighbours{wrote: []string{"a TXT ours"}}, change: []string{"create " + planned},
		},
		"claimed": {live: []string{old}, run: neighbours{claimed: []string{old}}, change: []string{"create " + planned}},
	} {
		t.Run(name, func(t *testing.T) {
			s, prior := situationOf(listed(test.live...), test.run), refreshed(old)
			require.Equal(t, test.change, outcome(reconcile.ForRecord(s, prior, recordtest.Record(planned))))
			require.Equal(t, test.remove, outcome(reconcile.ForRemoval(s, *prior)))
			for want, wanted := range map[*[]string]reconcile.Declared{&test.change: declared(planned), &test.remove: declared()} {
				plan, err := reconcile.ForDeclared(s, prior, wanted)
				require.Equal(t, *want, outcome(plan.Plan, err))
			}
		})
	}
}

func TestForDeclared(t *testing.T) {
	for name, test := range map[string]struct {
		prior, live, wanted []string
		adjust              func(*reconcile.Declared)
		run                 neighbours
		steps, sincePlan    []string
	}{
		"a create adopts and takes over": {
			live: []string{parking, "a TXT x", "theirs TXT x", "@ 60 A 216.40.34.41"}, wanted: []string{"@ A 192.0.2.1", "a TXT x"},
			steps: []string{"update dns1 @ A 192.0.2.1", "delete dns4"},
		},
		"a create deletes nothing else": {live: []string{"a TXT x"}, steps: []string{"UndeclaredError"}},
		"unless it may overwrite": {
			live: []string{"a TXT x"}, adjust: func(d *reconcile.Declared) { d.MayOverwrite = d.Owns }, steps: []string{"delete dns1"},
		},
		"a change since the plan is left alone": {
			prior: []string{"a TXT x", "b TXT x", "c TXT x", "d TXT x"}, live: []string{"a TXT x", "b TXT y", "", "d 60 TXT x", "e TXT x"},
			wanted: []string{"a TXT new", "b TXT x", "c TXT x", "d TXT x"}, steps: []string{"update dns1 a TXT new"},
			sincePlan: []string{"~ b TXT x -> b TXT y", "- c TXT x", "~ d TXT x (ttl 900) -> d TXT x (ttl 60)", "+ e TXT x"},
		},
		"what a neighbour removed comes back": {
			prior: []string{"a TXT x"}, wanted: []string{"a TXT x"},
			run: neighbours{removed: []string{"a TXT x"}}, steps: []string{"create a TXT x"},
		},
		"a default that another writer took": {
			prior: []string{parking}, live: []string{"@ A 192.0.2.9"}, wanted: []string{"@ A 192.0.2.1"},
			steps: []string{"create @ A 192.0.2.1"}, sincePlan: []string{"+ @ A 192.0.2.9"},
		},
		"an added record bars a CNAME": {
			prior: []string{"a TXT x"}, live: []string{"a TXT x", "b TXT x"}, wanted: []string{"a TXT x", "b CNAME a.example.com"},
			steps: []string{"ConflictError"}, sincePlan: []string{"+ b TXT x"},
		},
		"over the limit": {
			prior: []string{"a TXT x"}, live: []string{"a TXT x"}, adjust: func(d *reconcile.Declared) { d.MaxDeletions = new(int64(0)) },
			steps: []string{"TooManyDeletionsError"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			var prior *reconcile.Prior
			if test.prior != nil {
				prior = refreshed(test.prior...)
			}
			wanted := declared(test.wanted...)
			if test.adjust != nil {
				test.adjust(&wanted)
			}
			plan, err := reconcile.ForDeclared(situationOf(listed(test.live...), test.run), prior, wanted)
			require.Equal(t, test.steps, outcome(plan.Plan, err))
			require.Equal(t, fmt.Sprint(test.sincePlan), fmt.Sprint(plan.SincePlan))
		})
	}
}

func TestWhichUpdatesAreDeletions(t *testing.T) {
	for _, test := range []struct {
		from, to string
		deleted  int
	}{
		{"v=spf1 -all", "V=SPF1 mx -all", 0}, {"v=spf1 -all", "token", 1}, {"v=spf1 -all", "v=spf10", 1}, {"v=DKIM1; p=a", "v=DKIM1;p=b", 0},
		{"site-verification=a", "site-verification=b", 0}, {"site-verification=a", "other=a", 1},
		{"token", "other", 0}, {"token", "v=spf1 -all", 0}, {"dG9rZW4=", "b3RoZXI=", 0}, {"dG9rZQ==", "b3RoZQ==", 0},
	} {
		plan := reconcile.ForScope(listed("@ TXT "+test.from), recordtest.Records("@ TXT "+test.to), func(record.Entry) bool { return true })
		require.Len(t, plan.Deleted, test.deleted, test)
		require.Equal(t, []string{"update dns1 @ TXT " + test.to}, describe(plan), test)
	}
}

func TestUnknownValuesKeepWhatTheyMayMatch(t *testing.T) {
	live := []string{"one A 192.0.2.1", "two A 192.0.2.1", "two A 192.0.2.2", "other A 192.0.2.1"}
	unknowns := reconcile.Unknowns{InSet: map[record.SetKey]int{{Name: "one", Type: "A"}: 1, {Name: "two", Type: "A"}: 1}}
	s, prior := situationOf(listed(live...), neighbours{}), refreshed(live...)
	assumed, undecided := reconcile.AssumeUnknownsKeep(s, prior, declared(), unknowns)
	plan, err := reconcile.ForDeclared(s, prior, assumed)
	require.Equal(t, []string{"delete dns4"}, outcome(plan.Plan, err))
	require.Equal(t, recordtest.Records(live[1:3]...), unknowns.MayDelete(undecided))

	unknowns.InSet[record.SetKey{Name: "@", Type: "A"}] = 1
	_, undecided = reconcile.AssumeUnknownsKeep(situationOf(listed(parking, "@ 60 A 216.40.34.41"), neighbours{}), nil, declared(), unknowns)
	require.Empty(t, undecided, "a new scope lists a default and its copies as going")
}

func TestNullFieldsAreNeitherDriftNorDeleted(t *testing.T) {
	prior := refreshed("a 300 TXT x", "b 300 TXT x")
	live := []record.Entry{
		{ID: "dns1", Record: record.Record{Type: "TXT", TTL: 900}, Missing: record.Missing{Name: true, Content: true, TTL: true}},
		{ID: "dns9", Record: record.Record{Name: "b", Type: "TXT", TTL: 300}, Missing: record.Missing{Content: true}},
	}
	holding := reconcile.RefreshScope(live, *prior)
	require.Equal(t, prior.Records, record.Records(holding.Entries))
	require.Equal(t, live[1:], holding.Incomplete)
	require.Equal(t, []string{"delete dns1"}, outcome(reconcile.ForRemoval(situationOf(live, neighbours{}), *prior)))

	live = []record.Entry{{ID: "dns1", Record: recordtest.Record("a TXT x"), Missing: record.Missing{TTL: true}}}
	require.Equal(t, []string{"update dns1 a TXT x"}, outcome(reconcile.ForRecord(situationOf(live, neighbours{}), nil, live[0].Record)))
}

// Whatever has happened at Hover since, the apply writes and removes only what the plan showed.
func TestApplyStaysWithinThePlan(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		atPlan := recordtest.Entries(recordtest.Untidy().Draw(t, "at plan"))
		prior := &reconcile.Prior{Declared: declared(), Seen: reconcile.See(atPlan)}
		prior.Records = record.Distinct(atPlan)
		wanted := declared()
		wanted.Records = recordtest.Valid().Draw(t, "wanted")
		shown, err := reconcile.ForDeclared(situationOf(atPlan, neighbours{}), prior, wanted)
		require.NoError(t, err)
		require.Empty(t, shown.SincePlan)

		applied, _ := reconcile.ForDeclared(situationOf(recordtest.Entries(recordtest.Untidy().Draw(t, "at apply")), neighbours{}), prior, wanted)
		require.Subset(t, shown.Written(), applied.Written())
		for _, removed := range applied.Removed {
			require.Contains(t, record.Keys(shown.Removed), removed.Key())
		}
	})
}
