package reconcile

import (
	"cmp"
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// DeclaredPlan is what bringing a scope to its declared records takes.
type DeclaredPlan struct {
	Plan
	// Released are prior records that the scope no longer owns. They stay at Hover.
	Released []record.Record
	// Uncovered are records that it did not own until now. They wait for the next plan.
	Uncovered []record.Record
	// SincePlan is what others have changed since Terraform's plan, and this leaves alone.
	SincePlan []Change
}

// ForDeclared plans a zone or a record set. With a prior it makes only the changes
// between that and wanted, since no plan showed any other. Without one it adopts what
// matches and removes Hover's defaults. The plan is whole even beside an error.
func ForDeclared(s Situation, prior *Prior, wanted Declared) (DeclaredPlan, error) {
	s = s.completed(prior)
	declared := record.Keys(wanted.Records)
	isSurplus := func(e record.Entry) bool {
		return !declared[e.Key()] && e.IsIdentified() && wanted.Owns(e.Record) && !s.Claims(e.Key())
	}
	var plan DeclaredPlan
	var err error
	if prior == nil {
		plan.Plan, err = s.planNew(wanted, isSurplus)
	} else {
		plan, err = s.planUpdate(*prior, wanted, isSurplus)
	}
	if err == nil && len(plan.Conflicts) > 0 {
		err = &ConflictError{Domain: wanted.Domain, Conflicts: plan.Conflicts}
	}
	return plan, cmp.Or(err, wanted.CheckDeletions(plan.Deleted))
}

func (s Situation) planNew(wanted Declared, isSurplus func(record.Entry) bool) (Plan, error) {
	isSpare := s.spareDefaults()
	plan := ForScope(s.Live, wanted.Records, func(e record.Entry) bool {
		if isSurplus(e) {
			return isSpare[e.Key()] || (wanted.MayOverwrite != nil && wanted.MayOverwrite(e.Record))
		}
		return isSpare[e.Key()] && wanted.InTheWay != nil && wanted.InTheWay(e.Record)
	})
	removed := record.Keys(plan.Removed)
	if undeclared := record.Filter(s.Live, func(e record.Entry) bool { return isSurplus(e) && !removed[e.Key()] }); len(undeclared) > 0 {
		return plan, &UndeclaredError{Domain: wanted.Domain, Records: record.Distinct(undeclared)}
	}
	return plan, nil
}

func (s Situation) planUpdate(prior Prior, wanted Declared, isSurplus func(record.Entry) bool) (DeclaredPlan, error) {
	prior.Records, wanted.Records = s.withLiveTTLs(prior.Records, wanted.NoTTL), s.withLiveTTLs(wanted.Records, wanted.NoTTL)
	before, after := record.ByKey(prior.Records), record.ByKey(wanted.Records)
	isUnchanged := func(want record.Record) bool {
		return before[want.Key()] == want && prior.NoTTL[want.SetKey()] == wanted.NoTTL[want.SetKey()]
	}
	// A record that a neighbour has just removed is written again: the plan showed this scope keeping it.
	writes := record.Filter(wanted.Records, func(want record.Record) bool { return !isUnchanged(want) || s.Removed(want.Key()) })
	targets := record.Filter(prior.Records, func(old record.Record) bool {
		if want, stays := after[old.Key()]; stays {
			return !isUnchanged(want)
		}
		return wanted.Owns(old) && !s.Claims(old.Key())
	})
	wasShown := func(e record.Entry) bool { _, shown := before[e.Key()]; return shown }

	plan := DeclaredPlan{
		Plan:     ForScope(s.Live, writes, func(e record.Entry) bool { return isSurplus(e) && wasShown(e) }),
		Released: record.Filter(prior.Records, func(r record.Record) bool { return !wanted.Owns(r) }),
	}
	unseen := record.Distinct(record.Filter(s.Live, func(e record.Entry) bool { return isSurplus(e) && !wasShown(e) }))
	plan.Uncovered = record.Filter(unseen, func(r record.Record) bool { return !prior.Owns(r) })

	untouched := record.Filter(wanted.Records, func(want record.Record) bool { return isUnchanged(want) && !s.Removed(want.Key()) })
	untouchedKeys := record.Keys(untouched)
	liveNow := record.Distinct(record.Filter(s.Live, func(e record.Entry) bool { return untouchedKeys[e.Key()] }))
	plan.SincePlan = Diff(untouched, append(liveNow, record.Filter(unseen, prior.Owns)...))

	if changed := plan.changedWhileUnowned(prior); len(changed) > 0 {
		return plan, &UncoveredError{Domain: wanted.Domain, Records: changed}
	}
	return plan, s.checkEdits(prior, targets, wanted.Records)
}

// changedWhileUnowned finds the records that the scope did not own until now, and that the same step gives another value or TTL.
func (p DeclaredPlan) changedWhileUnowned(prior Prior) (records []record.Record) {
	uncovered := map[string][]record.Record{}
	for _, r := range p.Uncovered {
		uncovered[r.Name] = append(uncovered[r.Name], r)
	}
	for _, write := range p.Writes {
		if write.Old != nil && write.Old.Key() == write.New.Key() {
			if !prior.Owns(write.New) {
				records = append(records, write.Old.Record)
			}
			continue
		}
		records = append(records, record.Filter(uncovered[write.New.Name], func(r record.Record) bool {
			return write.New.Type == r.Type || write.New.ConflictsWith(r)
		})...)
	}
	slices.SortFunc(records, record.Compare)
	return slices.Compact(records)
}
