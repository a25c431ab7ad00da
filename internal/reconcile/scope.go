package reconcile

import (
	"cmp"
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// ForScope plans the way from live to wanted. An entry that is not wanted goes only
// if owns accepts it and Hover listed it whole. Wanted must pass record.CheckTogether.
func ForScope(live []record.Entry, wanted []record.Record, owns func(record.Entry) bool) Plan {
	return forScope(live, wanted, owns, nil)
}

// forScope is ForScope with the entry that each wanted record was earlier.
// If that entry is still there and no longer wanted, it is the one that is edited, so the record gets its id back.
func forScope(live []record.Entry, wanted []record.Record, owns func(record.Entry) bool, earlier map[record.Key]record.Entry) Plan {
	wantedKeys := record.Keys(wanted)
	copies := map[record.Key][]record.Entry{}
	stale := staleEntries{}
	staying := map[string][]record.Entry{}
	for _, entry := range live {
		switch {
		case wantedKeys[entry.Key()] && entry.IsIdentified():
			copies[entry.Key()] = append(copies[entry.Key()], entry)
		case entry.IsIdentified() && owns(entry):
			stale[entry.Name] = append(stale[entry.Name], entry)
		default:
			staying[entry.Name] = append(staying[entry.Name], entry)
		}
	}
	plan := Plan{Removed: record.Distinct(stale.all())}

	var missing []record.Record
	for _, want := range record.Sorted(wanted) {
		if len(copies[want.Key()]) > 0 {
			plan.Writes = append(plan.Writes, correctTTL(copies[want.Key()], want)...)
			continue
		}
		missing = append(missing, want)
		for _, entry := range staying[want.Name] {
			if want.ConflictsWith(entry.Record) {
				plan.Conflicts = append(plan.Conflicts, Conflict{Wanted: want, Blocker: entry.Record})
			}
		}
	}

	updates, missing := stale.pair(missing, earlier)
	plan.Writes = append(plan.Writes, updates...)
	plan.Writes = append(plan.Writes, stale.create(missing)...)
	plan.Deletes = stale.all()

	plan.Deleted = deletions(plan.Removed, updates, plan.Writes)
	return plan
}

// correctTTL leaves copies alone while the TTL that they read as is known to be the wanted one.
func correctTTL(copies []record.Entry, want record.Record) []Write {
	if record.Distinct(copies)[0].TTL == want.TTL && !copies[0].Missing.TTL {
		return nil
	}
	var writes []Write
	for _, entry := range copies {
		if entry.TTL != want.TTL || entry.Missing.TTL {
			writes = append(writes, Write{Old: &entry, New: want})
		}
	}
	return writes
}

// staleEntries holds, by name, the entries that have to go and are not yet paired or deleted.
type staleEntries map[string][]record.Entry

// pair turns missing records into updates of stale ones of the same name and type.
// A record gets its earlier id first. Then like pairs with like, so that a domain never has two SPF policies or none.
func (stale staleEntries) pair(missing []record.Record, earlier map[record.Key]record.Entry) (updates []Write, unpaired []record.Record) {
	for _, fits := range []func(e record.Entry, want record.Record) bool{
		func(e record.Entry, want record.Record) bool { return e.ID != "" && e.ID == earlier[want.Key()].ID },
		func(e record.Entry, want record.Record) bool { return purpose(e.Record) == purpose(want) },
		func(record.Entry, record.Record) bool { return true },
	} {
		unpaired = nil
		for _, want := range missing {
			i := slices.IndexFunc(stale[want.Name], func(e record.Entry) bool { return e.Type == want.Type && fits(e, want) })
			if i < 0 {
				unpaired = append(unpaired, want)
				continue
			}
			old := stale[want.Name][i]
			stale[want.Name] = slices.Delete(stale[want.Name], i, i+1)
			updates = append(updates, Write{Clear: stale.takeConflicts(want), Old: &old, New: want})
		}
		missing = unpaired
	}
	return updates, unpaired
}

// purpose is the part of the content that tends to outlast an edit.
func purpose(r record.Record) string { return cmp.Or(r.Target(), r.TXTKind()) }

// create orders the creates. Names in a swap come last, once any record that a
// new CNAME points at is there. Within a name addresses come first, since any
// record there hides the wildcard's answer.
func (stale staleEntries) create(missing []record.Record) []Write {
	typeOrder := []string{record.A, record.AAAA, record.CNAME, record.MX, record.SRV, record.TXT}
	slices.SortStableFunc(missing, func(a, b record.Record) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(slices.Index(typeOrder, a.Type), slices.Index(typeOrder, b.Type)))
	})
	var plain, swaps []Write
	swapping := map[string]bool{}
	for _, want := range missing {
		write := Write{Clear: stale.takeConflicts(want), New: want}
		if len(write.Clear) > 0 || swapping[want.Name] {
			swapping[want.Name] = true
			swaps = append(swaps, write)
		} else {
			plain = append(plain, write)
		}
	}
	return append(plain, swaps...)
}

func (stale staleEntries) takeConflicts(want record.Record) []record.Entry {
	conflicts := func(e record.Entry) bool { return want.ConflictsWith(e.Record) }
	taken := record.Filter(stale[want.Name], conflicts)
	stale[want.Name] = slices.DeleteFunc(stale[want.Name], conflicts)
	return taken
}

func (stale staleEntries) all() []record.Entry {
	var entries []record.Entry
	for _, atName := range stale {
		entries = append(entries, atName...)
	}
	slices.SortFunc(entries, func(a, b record.Entry) int {
		return cmp.Or(record.Compare(a.Record, b.Record), cmp.Compare(a.ID, b.ID))
	})
	return entries
}
