// Package undo plans the way back from what runs wrote. It does no I/O.
package undo

import (
	"cmp"
	"maps"
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// group is the records that are reversed together or not at all: a name and type, and for TXT one kind of value.
type group struct {
	record.SetKey
	kind string
}

func groupOf(r record.Record) group { return group{r.SetKey(), r.TXTKind()} }

func byGroup(entries []record.Entry) map[group][]record.Entry {
	groups := map[group][]record.Entry{}
	for _, e := range entries {
		groups[groupOf(e.Record)] = append(groups[groupOf(e.Record)], e)
	}
	return groups
}

// Conflict is records that someone else has changed since the runs, and that are left as they are.
type Conflict struct {
	Name, Type string
	// Before is what the runs found there, and Now what is there.
	Before, Now []record.Record
	// Blocked means that these are unchanged, but a CNAME cannot share its name with a record that has to stay.
	Blocked bool
}

// RecordPlan is the way back for one domain's records.
type RecordPlan struct {
	reconcile.Plan
	Skipped []Conflict
}

// Records plans the reversal of what runs, oldest first, did to a domain's records.
func Records(runs []journal.Run, domain string, live []record.Entry) RecordPlan {
	all, now := histories(runs, domain), byGroup(live)
	targets, conflicts := map[group][]record.Entry{}, map[group]Conflict{}
	conflict := func(g group, blocked bool) {
		delete(targets, g)
		conflicts[g] = Conflict{g.Name, g.Type, record.Distinct(all[g][0].found), record.Distinct(now[g]), blocked}
	}
	incomplete := record.Filter(live, func(e record.Entry) bool { return !e.IsIdentified() })
	for g, stretches := range all {
		target, whole := rewind(stretches, now[g])
		if slices.ContainsFunc(incomplete, func(e record.Entry) bool { return e.Type == g.Type && (e.Missing.Name || e.Name == g.Name) }) {
			target, whole = now[g], false // what Hover does not list cannot be judged
		}
		if !whole {
			conflict(g, false)
		}
		if !isSame(target, now[g]) {
			targets[g] = target
		}
	}

	// A swap to or from a CNAME is reversed whole or not at all.
	blocked := map[string]bool{}
	for g := range conflicts {
		blocked[g.Name] = len(all[group{SetKey: record.SetKey{Name: g.Name, Type: record.CNAME}}]) > 0
	}
	for _, c := range planFor(targets, live).Conflicts {
		blocked[c.Wanted.Name] = true
	}
	for g := range targets {
		if _, known := conflicts[g]; blocked[g.Name] {
			conflict(g, !known)
		}
	}

	plan := RecordPlan{Plan: planFor(targets, live)}
	for _, g := range slices.SortedFunc(maps.Keys(conflicts), compareGroups) {
		plan.Skipped = append(plan.Skipped, conflicts[g])
	}
	return plan
}

func compareGroups(a, b group) int {
	return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Type, b.Type), cmp.Compare(a.kind, b.kind))
}

func planFor(targets map[group][]record.Entry, live []record.Entry) reconcile.Plan {
	wanted, _ := record.Collapse(slices.Concat(slices.Collect(maps.Values(targets))...))
	return reconcile.ForStored(live, wanted, func(e record.Entry) bool {
		_, isReversed := targets[groupOf(e.Record)]
		return isReversed
	})
}

// isSame compares values, and TTLs where both are known.
func isSame(a, b []record.Entry) bool {
	a, _ = record.Collapse(a)
	b, _ = record.Collapse(b)
	return slices.EqualFunc(a, b, func(x, y record.Entry) bool {
		return x.Key() == y.Key() && (x.TTL == y.TTL || x.Missing.TTL || y.Missing.TTL)
	})
}

// rewind takes values back through the stretches, newest first. It stops, and reports false, where someone else has changed them.
func rewind(stretches []*stretch, values []record.Entry) (_ []record.Entry, whole bool) {
	if isSame(values, stretches[0].found) {
		return values, true
	}
	for _, s := range slices.Backward(stretches) {
		if !s.admits(values) {
			return values, false
		}
		values = s.found
	}
	return values, true
}

// histories gives the stretches, oldest first, of each group that the runs wrote to.
func histories(runs []journal.Run, domain string) map[group][]*stretch {
	all := map[group][]*stretch{}
	// found has each set as it was last found, by group, until a write takes a group from it.
	found, seen := map[record.SetKey]map[group][]record.Entry{}, map[record.SetKey]map[group]bool{}
	current := func(r record.Record) *stretch {
		g := groupOf(r)
		if values := found[g.SetKey][g]; !seen[g.SetKey][g] {
			if last := len(all[g]) - 1; last >= 0 && all[g][last].admits(values) {
				all[g][last].resume(values)
			} else {
				all[g] = append(all[g], newStretch(values))
			}
			if seen[g.SetKey] == nil {
				seen[g.SetKey] = map[group]bool{}
			}
			seen[g.SetKey][g] = true
		}
		return all[g][len(all[g])-1]
	}
	for _, run := range runs {
		for _, line := range run.Lines {
			if f := line.Found; f != nil && f.Domain == domain {
				set := record.SetKey{Name: f.Name, Type: f.Type}
				found[set], seen[set] = byGroup(entriesOf(f.Values)), nil
			}
			if w := line.Write; w != nil && w.Domain == domain && w.Subject == journal.Record {
				var touched []*stretch
				if w.Old != nil {
					touched = append(touched, current(w.Old.Entry().Record))
					touched[0].remove(w.Old.Entry())
				}
				if w.New != nil {
					touched = append(touched, current(w.New.Entry().Record))
					touched[len(touched)-1].add(w.New.Entry())
				}
				for _, s := range touched {
					s.endStep()
				}
			}
		}
	}
	return all
}

func entriesOf(values []journal.Value) []record.Entry {
	entries := make([]record.Entry, len(values))
	for i, value := range values {
		entries[i] = value.Entry()
	}
	return entries
}
