package reconcile

import (
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// ForRecord plans one record. With a prior, every copy of its record gives way, unless
// a neighbour claims it. Without one, a default that stands in the record's place does.
func ForRecord(s Situation, prior *Prior, want record.Record) (Plan, error) {
	wanted := []record.Record{want}
	s.Live = record.Filter(s.completed(prior).Live, func(e record.Entry) bool { return e.Name == want.Name })
	if prior == nil {
		isSpare := s.spareDefaults()
		return ForScope(s.Live, wanted, func(e record.Entry) bool {
			return (e.Type == want.Type || e.ConflictsWith(want)) && isSpare[e.Key()]
		}), nil
	}
	targets := record.Filter(prior.Records, func(r record.Record) bool { return r.Key() == want.Key() || !s.Claims(r.Key()) })
	if err := s.checkEdits(*prior, targets, wanted); err != nil {
		return Plan{}, err
	}
	givesWay := record.Keys(targets)
	return ForScope(s.Live, wanted, func(e record.Entry) bool { return givesWay[e.Key()] }), nil
}

// ForRemoval plans the delete of every copy of a resource's records, but for those that a neighbour claims.
func ForRemoval(s Situation, prior Prior) (Plan, error) {
	s = s.completed(&prior)
	targets := record.Filter(prior.Records, func(r record.Record) bool { return !s.Claims(r.Key()) })
	names := map[string]bool{}
	for _, target := range targets {
		names[target.Name] = true
	}
	s.Live = record.Filter(s.Live, func(e record.Entry) bool { return names[e.Name] })
	if err := s.checkEdits(prior, targets, nil); err != nil {
		return Plan{}, err
	}
	doomed := record.Keys(targets)
	plan := ForScope(s.Live, nil, func(e record.Entry) bool { return doomed[e.Key()] })
	return plan, prior.CheckDeletions(plan.Deleted)
}

// KeepsDefaultMX reports whether Hover's own MX will answer beside an MX that the plan writes.
func (p Plan) KeepsDefaultMX(live []record.Entry, wanted []record.Record) bool {
	accounted := record.Keys(slices.Concat(wanted, p.Removed))
	return slices.ContainsFunc(live, func(e record.Entry) bool {
		return e.Default && e.Type == record.MX && !accounted[e.Key()] &&
			slices.ContainsFunc(p.Writes, func(w Write) bool { return w.New.SetKey() == e.SetKey() })
	})
}
