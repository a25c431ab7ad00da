package undo

import (
	"maps"
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// stretch is a series of our writes to one group, with no change by anyone else between them.
type stretch struct {
	// found are the values before the first write.
	found []record.Entry
	// ttls has every value that the group had on the way, with its TTLs. Nil stands for any, where Hover listed none.
	ttls map[record.Key]map[int64]bool
	// untouched are the values that were there all the way.
	untouched map[record.Key]bool
	// copies counts the entries of each value after the writes so far.
	copies map[record.Key]int
	// fewest and most bound the number of values on the way.
	fewest, most int
	hasLongTXT   bool
}

func newStretch(found []record.Entry) *stretch {
	s := &stretch{found: found, ttls: map[record.Key]map[int64]bool{}, untouched: record.Keys(record.Records(found))}
	s.fewest = len(s.untouched)
	s.resume(found)
	return s
}

// resume goes on from values that the stretch admits.
func (s *stretch) resume(values []record.Entry) {
	s.copies = map[record.Key]int{}
	for _, e := range values {
		s.add(e)
	}
	s.endStep()
}

func (s *stretch) add(e record.Entry) {
	s.copies[e.Key()]++
	s.hasLongTXT = s.hasLongTXT || e.IsLongTXT()
	switch ttls, known := s.ttls[e.Key()]; {
	case e.Missing.TTL:
		s.ttls[e.Key()] = nil
	case !known:
		s.ttls[e.Key()] = map[int64]bool{e.TTL: true}
	case ttls != nil:
		ttls[e.TTL] = true
	}
}

func (s *stretch) remove(e record.Entry) {
	delete(s.untouched, e.Key())
	if s.copies[e.Key()]--; s.copies[e.Key()] <= 0 {
		delete(s.copies, e.Key())
	}
}

func (s *stretch) endStep() {
	s.fewest, s.most = min(s.fewest, len(s.copies)), max(s.most, len(s.copies))
}

// admits reports whether values are what the writes found, what they left, or a step between the two in
// either direction. Steps may come in any order, since a write may have failed or an undo may have stopped.
func (s *stretch) admits(values []record.Entry) bool {
	present, most := record.Keys(record.Records(values)), s.most
	if s.hasLongTXT {
		most++ // it is changed by a create and then a delete
	}
	isOurs := func(e record.Entry) bool {
		ttls, known := s.ttls[e.Key()]
		return known && (ttls == nil || ttls[e.TTL] || e.Missing.TTL)
	}
	lacksUntouched := slices.ContainsFunc(slices.Collect(maps.Keys(s.untouched)), func(key record.Key) bool { return !present[key] })
	return len(record.Filter(values, isOurs)) == len(values) && !lacksUntouched && len(present) >= s.fewest && len(present) <= most
}
