package undo

import (
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// history is what the runs did to one group.
type history struct {
	// original are the values before the first write.
	original []record.Entry
	// latest is the writes since someone else last changed the group. Nothing before them can be reversed.
	latest *writeSeries
	// lacksLines means that the journal does not say what a write found, so the original values are not known.
	lacksLines bool
}

// snapshot is a set as the journal last found it.
type snapshot struct {
	values map[group][]record.Entry
	// writtenSince has the groups whose values a later write has outdated.
	writtenSince map[group]bool
}

// replay follows the lines of a journal.
type replay struct {
	histories map[group]*history
	snapshots map[record.SetKey]snapshot
	// foundInRun has the sets for which the current run has a found line.
	foundInRun map[record.SetKey]bool
}

// histories gives the history of each group that the runs wrote to.
func histories(runs []journal.Run, domain string) map[group]*history {
	r := replay{map[group]*history{}, map[record.SetKey]snapshot{}, map[record.SetKey]bool{}}
	for _, run := range runs {
		clear(r.foundInRun)
		for _, line := range run.Lines {
			if f := line.Found; f != nil && f.Domain == domain {
				set := record.SetKey{Name: f.Name, Type: f.Type}
				r.snapshots[set], r.foundInRun[set] = snapshot{byGroup(entriesOf(f.Values)), map[group]bool{}}, true
			}
			if w := line.Write; w != nil && w.Domain == domain && w.Subject == journal.Record {
				// doctor notes no found lines, since it writes only to names that it makes up.
				r.write(*w, run.Origin != journal.OriginDoctor)
			}
		}
	}
	return r.histories
}

// write may touch two groups, since an edit can change a TXT value's kind.
func (r replay) write(w journal.Write, needsFound bool) {
	seriesOf := func(e record.Entry, mustBeKnown bool) *writeSeries {
		series := r.seriesFor(e.Group())
		if needsFound && (!r.foundInRun[e.SetKey()] || (mustBeKnown && !series.hasHad(e.Key()))) {
			r.histories[e.Group()].lacksLines = true
		}
		return series
	}
	if w.Old != nil {
		series := seriesOf(w.Old.Entry(), true)
		series.remove(w.Old.Entry())
		defer series.endStep()
	}
	if w.New != nil {
		series := seriesOf(w.New.Entry(), false)
		series.add(w.New.Entry())
		if w.Unconfirmed {
			series.unconfirmed = append(series.unconfirmed, w.New.Entry().Record)
		}
		defer series.endStep()
	}
}

// seriesFor gives the series that a group's next write belongs to. It starts a new one where someone else has been at work.
func (r replay) seriesFor(g group) *writeSeries {
	found, isKnown := r.snapshots[g.SetKey]
	values, h := found.values[g], r.histories[g]
	switch {
	case h == nil:
		h = &history{original: values, latest: newWriteSeries(values)}
		r.histories[g] = h
	case !isKnown || found.writtenSince[g]:
	case h.latest.couldBeOurWork(values):
		h.latest.continueFrom(values)
	default:
		h.latest = newWriteSeries(values)
	}
	if isKnown {
		found.writtenSince[g] = true
	}
	return h.latest
}

// earlierIDs gives, for each value that the runs edited, the id of the live entry that it became.
// A record resource follows its id, so the undo must edit that entry back and not a neighbour.
func earlierIDs(runs []journal.Run, domain string, live []record.Entry) map[record.Key]string {
	ids := make(map[record.Key]string, len(live))
	for _, e := range live {
		ids[e.Key()] = e.ID
	}
	for _, run := range slices.Backward(runs) {
		for _, w := range slices.Backward(run.Writes()) {
			if w.Domain == domain && w.Subject == journal.Record && w.Old != nil && w.New != nil {
				ids[w.Old.Entry().Key()] = ids[w.New.Entry().Key()]
			}
		}
	}
	return ids
}

func entriesOf(values []journal.Value) []record.Entry {
	entries := make([]record.Entry, len(values))
	for i, value := range values {
		entries[i] = value.Entry()
	}
	return entries
}
