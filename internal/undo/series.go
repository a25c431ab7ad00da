package undo

import (
	"maps"
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// writeSeries is our writes to one group, with no change by anyone else between them.
type writeSeries struct {
	// found are the values before the first write.
	found []record.Entry
	// ttls has every value that the group had on the way, with its TTLs. Nil stands for any, where Hover listed none.
	ttls map[record.Key]map[int64]bool
	// untouched are the values that were there all the way.
	untouched map[record.Key]bool
	// copies counts the entries of each value after the writes so far.
	copies map[record.Key]int
	// mostCopies is the highest of those counts on the way.
	mostCopies map[record.Key]int
	// unconfirmed are the values that were sent and never read back, so Hover may have cut them.
	unconfirmed []record.Record
	// fewest and most bound the number of values on the way.
	fewest, most int
}

func newWriteSeries(found []record.Entry) *writeSeries {
	s := &writeSeries{found: found, ttls: map[record.Key]map[int64]bool{}, untouched: record.Keys(record.Records(found))}
	s.fewest, s.mostCopies = len(s.untouched), map[record.Key]int{}
	s.continueFrom(found)
	return s
}

// continueFrom sets the values that the next write starts from.
func (s *writeSeries) continueFrom(values []record.Entry) {
	s.copies = map[record.Key]int{}
	for _, e := range values {
		s.add(e)
	}
	s.endStep()
}

func (s *writeSeries) add(e record.Entry) {
	s.copies[e.Key()]++
	s.mostCopies[e.Key()] = max(s.mostCopies[e.Key()], s.copies[e.Key()])
	switch ttls, known := s.ttls[e.Key()]; {
	case e.Missing.TTL:
		s.ttls[e.Key()] = nil
	case !known:
		s.ttls[e.Key()] = map[int64]bool{e.TTL: true}
	case ttls != nil:
		ttls[e.TTL] = true
	}
}

func (s *writeSeries) hasHad(key record.Key) bool { return s.mostCopies[key] > 0 }

// duplicatesAdded gives the entries that the writes added beside a value that they found.
// Journals of release 0.4.0 have those, since it changed a long TXT value's TTL by a create and then a delete.
func (s *writeSeries) duplicatesAdded(values []record.Entry) (own []record.Entry) {
	for _, first := range record.Distinct(s.found) {
		if s.mostCopies[first.Key()] < 2 {
			continue
		}
		found, now := record.Copies(s.found, first.Key()), record.Copies(values, first.Key())
		isAsFound := func(e record.Entry) bool { return slices.Contains(record.Records(found), e.Record) }
		now = append(record.Filter(now, isAsFound), slices.DeleteFunc(slices.Clone(now), isAsFound)...)
		extra := min(len(now), s.mostCopies[first.Key()]) - len(found)
		own = append(own, now[len(now)-max(extra, 0):]...)
	}
	return own
}

func (s *writeSeries) remove(e record.Entry) {
	delete(s.untouched, e.Key())
	s.copies[e.Key()]--
	if s.copies[e.Key()] <= 0 {
		delete(s.copies, e.Key())
	}
}

// endStep follows each whole write, so that an edit does not count as a delete and a create.
func (s *writeSeries) endStep() {
	s.fewest, s.most = min(s.fewest, len(s.copies)), max(s.most, len(s.copies))
}

// couldBeOurWork reports whether values are what the writes found, what they left, or a step between the two.
// Steps may come in any order, since a write may have failed or an undo may have stopped. So where the writes
// took {a, b} to {a, c} by an edit, only those two pass: {a, d} has a stranger, {c} lacks a, and {a, b, c} has too many.
func (s *writeSeries) couldBeOurWork(values []record.Entry) bool {
	present := record.Keys(record.Records(values))
	isOurs := func(e record.Entry) bool {
		ttls, known := s.ttls[e.Key()]
		if !known {
			return slices.ContainsFunc(s.unconfirmed, e.MayBeCutFrom)
		}
		return ttls == nil || ttls[e.TTL] || e.Missing.TTL
	}
	lacksUntouched := slices.ContainsFunc(slices.Collect(maps.Keys(s.untouched)), func(key record.Key) bool { return !present[key] })
	return len(record.Filter(values, isOurs)) == len(values) && !lacksUntouched && len(present) >= s.fewest && len(present) <= s.most
}
