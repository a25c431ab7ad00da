package reconcile_test

import (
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

func TestMain(m *testing.M) { recordtest.RunSeeded(m) }

func describe(plan reconcile.Plan) []string {
	var steps []string
	remove := func(verb string, entries []record.Entry) {
		for _, entry := range entries {
			steps = append(steps, verb+" "+entry.ID)
		}
	}
	for _, write := range plan.Writes {
		remove("clear", write.Clear)
		if write.Old == nil {
			steps = append(steps, "create "+recordtest.Line(write.New))
		} else {
			steps = append(steps, "update "+write.Old.ID+" "+recordtest.Line(write.New))
		}
	}
	remove("delete", plan.Deletes)
	for _, conflict := range plan.Conflicts {
		steps = append(steps, "blocked by "+conflict.Blocker.String())
	}
	return steps
}

func TestForScope(t *testing.T) {
	for name, tc := range map[string]struct {
		live, wanted, steps []string
		deleted             int
	}{
		"exact matches are left": {
			live: []string{"a A 192.0.2.1", "a A 192.0.2.2"}, wanted: []string{"a A 192.0.2.2", "a A 192.0.2.3"},
			steps: []string{"update dns1 a A 192.0.2.3"},
		},
		"update, create, then delete": {
			live: []string{"old TXT x", "z TXT x"}, wanted: []string{"new TXT x", "z 60 TXT x"},
			steps: []string{"update dns2 z 60 TXT x", "create new TXT x", "delete dns1"}, deleted: 1,
		},
		"a policy replaces the policy": {
			live: []string{"@ TXT key=1", "@ TXT v=spf1 a -all"}, wanted: []string{"@ TXT other=2", "@ TXT v=spf1 mx -all"},
			steps: []string{"update dns2 @ TXT v=spf1 mx -all", "update dns1 @ TXT other=2"}, deleted: 1,
		},
		"a token replaces the token of its kind": {
			live: []string{"@ TXT a=1", "@ TXT b=1", "@ TXT bare"}, wanted: []string{"@ TXT b=2", "@ TXT other"},
			steps: []string{"update dns2 @ TXT b=2", "update dns3 @ TXT other", "delete dns1"}, deleted: 1,
		},
		"a policy replaces the policy of its version": {
			live: []string{"a TXT v=DKIM1; p=x", "a TXT v=spf1 -all"}, wanted: []string{"a TXT v=spf1 ~all"},
			steps: []string{"update dns2 a TXT v=spf1 ~all", "delete dns1"}, deleted: 1,
		},
		"an MX replaces the MX of its host": {
			live: []string{"@ MX 10 a.example.net", "@ MX 20 b.example.net"}, wanted: []string{"@ MX 5 b.example.net"},
			steps: []string{"update dns2 @ MX 5 b.example.net", "delete dns1"}, deleted: 1,
		},
		"a swap to a CNAME follows its target": {
			live: []string{"a A 192.0.2.1", "a TXT x"}, wanted: []string{"a CNAME z.example.com", "z A 192.0.2.1"},
			steps: []string{"create z A 192.0.2.1", "clear dns1", "clear dns2", "create a CNAME z.example.com"}, deleted: 2,
		},
		"a swap from a CNAME starts with the address": {
			live: []string{"a CNAME b.example.com"}, wanted: []string{"a TXT x", "a A 192.0.2.1"},
			steps: []string{"clear dns1", "create a A 192.0.2.1", "create a TXT x"}, deleted: 1,
		},
		"every copy gets the TTL": {
			live: []string{"a TXT x", "a 300 TXT x"}, wanted: []string{"a 60 TXT x"},
			steps: []string{"update dns1 a 60 TXT x", "update dns2 a 60 TXT x"},
		},
		"no copy keeps the old content": {
			live: []string{"a TXT x", "a TXT x"}, wanted: []string{"a TXT y"},
			steps: []string{"update dns1 a TXT y", "delete dns2"},
		},
		"what may not go blocks a CNAME": {
			live: []string{"kept TXT x"}, wanted: []string{"kept CNAME b.example.com"},
			steps: []string{"create kept CNAME b.example.com", "blocked by kept TXT x"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			plan := reconcile.ForScope(recordtest.Entries(recordtest.Records(tc.live...)), recordtest.Records(tc.wanted...),
				func(e record.Entry) bool { return !strings.HasPrefix(e.Name, "kept") })
			require.Equal(t, tc.steps, describe(plan))
			require.Len(t, plan.Deleted, tc.deleted)
		})
	}
}

func TestAnyTwoZonesConverge(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ignoredType := rapid.SampledFrom([]string{"none", "TXT", "MX"}).Draw(t, "ignored")
		owned := func(e record.Entry) bool { return e.Type != ignoredType }
		ignored := func(e record.Entry) bool { return !owned(e) }
		before := recordtest.Entries(recordtest.Untidy().Draw(t, "live"))
		wanted := record.Distinct(record.Filter(recordtest.Entries(recordtest.Valid().Draw(t, "wanted")), owned))

		plan := reconcile.ForScope(before, wanted, owned)
		for _, conflict := range plan.Conflicts {
			require.Equal(t, ignoredType, conflict.Blocker.Type)
		}
		if len(plan.Conflicts) > 0 {
			return
		}

		live := slices.Clone(before)
		answers := func(entries []record.Entry, set record.SetKey) bool {
			return slices.ContainsFunc(entries, func(e record.Entry) bool { return e.SetKey() == set })
		}
		remove := func(entries []record.Entry) {
			for _, gone := range entries {
				require.Contains(t, live, gone)
				live = slices.DeleteFunc(live, func(e record.Entry) bool { return e == gone })
			}
			for _, want := range wanted {
				require.True(t, !answers(before, want.SetKey()) || answers(live, want.SetKey()), "%s stopped answering", want)
			}
		}
		for i, write := range plan.Writes {
			for _, cleared := range write.Clear {
				require.True(t, write.New.ConflictsWith(cleared.Record))
			}
			remove(write.Clear)
			if write.Old != nil {
				require.Equal(t, write.Old.SetKey(), write.New.SetKey())
				live[slices.Index(live, *write.Old)].Record = write.New
				continue
			}
			require.False(t, slices.ContainsFunc(live, func(e record.Entry) bool {
				return e.Key() == write.New.Key() || e.ConflictsWith(write.New)
			}), "%s is a duplicate or breaks the CNAME rule", write.New)
			live = append(live, record.Entry{Record: write.New, ID: fmt.Sprint("new", i)})
		}
		remove(plan.Deletes)

		require.Equal(t, wanted, record.Distinct(record.Filter(live, owned)))
		require.Equal(t, record.Filter(before, ignored), record.Filter(live, ignored))
		require.Empty(t, describe(reconcile.ForScope(live, wanted, owned)))
	})
}
