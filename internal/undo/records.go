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

// group is the records that are reversed together or not at all.
type group = record.Group

func byGroup(entries []record.Entry) map[group][]record.Entry {
	groups := map[group][]record.Entry{}
	for _, e := range entries {
		groups[e.Group()] = append(groups[e.Group()], e)
	}
	return groups
}

// Reason says why something is not reversed.
type Reason int

const (
	// ChangedSince means that someone else has changed it since the runs.
	ChangedSince Reason = iota + 1
	// ChangedBetween means that someone else changed it between two of the runs' writes. Only the later writes are reversed.
	ChangedBetween
	// BlockedByCNAME means that a CNAME would have to share its name with a record that stays.
	BlockedByCNAME
	// NoEarlierValue means that there was no value before, or that Hover did not report it.
	NoEarlierValue
	// JournalLacksLines means that the journal does not say what was there before.
	JournalLacksLines
)

// Conflict is records that do not go back to what the runs found.
type Conflict struct {
	Name, Type string
	// Before is what the runs found there, and Now what is there.
	Before, Now []record.Record
	Reason      Reason
}

// RecordPlan is the way back for one domain's records.
type RecordPlan struct {
	reconcile.Plan
	Skipped []Conflict
}

// Records plans the reversal of what runs, oldest first, did to a domain's records.
func Records(runs []journal.Run, domain string, live []record.Entry) RecordPlan {
	all, now, ids := histories(runs, domain), byGroup(live), earlierIDs(runs, domain, live)
	targets, copies, conflicts := map[group][]record.Entry{}, map[group][]record.Entry{}, map[group]Conflict{}
	conflict := func(g group, reason Reason) {
		conflicts[g] = Conflict{g.Name, g.Type, record.Distinct(all[g].original), record.Distinct(now[g]), reason}
	}
	incomplete := record.Filter(live, func(e record.Entry) bool { return !e.IsIdentified() })
	for g, h := range all {
		// What Hover does not list cannot be judged.
		isUnclear := slices.ContainsFunc(incomplete, func(e record.Entry) bool {
			return e.Type == g.Type && (e.Missing.Name || e.Name == g.Name)
		})
		isOurWork := !isUnclear && h.latest.couldBeOurWork(now[g])
		if isOurWork {
			copies[g] = h.latest.duplicatesAdded(now[g])
		}
		switch {
		case h.lacksLines:
			conflict(g, JournalLacksLines)
			continue
		case !isUnclear && isSame(now[g], h.original) && len(copies[g]) == 0:
			continue
		case !isOurWork:
			conflict(g, ChangedSince)
			continue
		case !isSame(h.latest.found, h.original):
			conflict(g, ChangedBetween)
		}
		if !isSame(h.latest.found, now[g]) || len(copies[g]) > 0 {
			targets[g] = slices.Clone(h.latest.found)
			for i, e := range targets[g] {
				targets[g][i].ID = ids[e.Key()]
			}
		}
	}

	// A swap to or from a CNAME is reversed whole or not at all.
	blocked := map[string]bool{}
	for g := range conflicts {
		blocked[g.Name] = all[group{SetKey: record.SetKey{Name: g.Name, Type: record.CNAME}}] != nil
	}
	for _, c := range planFor(targets, copies, live).Conflicts {
		blocked[c.Wanted.Name] = true
	}
	for g := range targets {
		if blocked[g.Name] {
			delete(targets, g)
			conflict(g, BlockedByCNAME)
		}
	}

	plan := RecordPlan{Plan: planFor(targets, copies, live)}
	for _, g := range slices.SortedFunc(maps.Keys(conflicts), compareGroups) {
		plan.Skipped = append(plan.Skipped, conflicts[g])
	}
	return plan
}

func compareGroups(a, b group) int {
	return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Type, b.Type), cmp.Compare(a.Kind, b.Kind))
}

// planFor brings each group to its target, and deletes its copies.
func planFor(targets, copies map[group][]record.Entry, live []record.Entry) reconcile.Plan {
	var extra []record.Entry
	for _, g := range slices.SortedFunc(maps.Keys(targets), compareGroups) {
		extra = append(extra, copies[g]...)
	}
	live = record.Filter(live, func(e record.Entry) bool { return !slices.Contains(extra, e) })
	wanted, _ := record.Collapse(slices.Concat(slices.Collect(maps.Values(targets))...))
	plan := reconcile.ForStored(live, wanted, func(e record.Entry) bool {
		_, isReversed := targets[e.Group()]
		return isReversed
	})
	plan.Deletes, plan.Removed = append(plan.Deletes, extra...), append(plan.Removed, record.Records(extra)...)
	return plan
}

// isSame compares values, and TTLs where both are known.
func isSame(a, b []record.Entry) bool {
	a, _ = record.Collapse(a)
	b, _ = record.Collapse(b)
	return slices.EqualFunc(a, b, func(x, y record.Entry) bool {
		return x.Key() == y.Key() && (x.TTL == y.TTL || x.Missing.TTL || y.Missing.TTL)
	})
}
