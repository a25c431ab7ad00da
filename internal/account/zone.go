package account

import (
	"context"
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

const zoneConflictAdvice = "This zone may not delete the record in the way: it is ignored, of a type that cannot be written, or not in the plan. " +
	"Delete it first, or choose another name."

// Zone is a zone resource's configuration or state.
type Zone struct {
	Domain  string
	Records []record.Record
	Ignore  record.Ignore
	// MaxDeletions is nil for no limit.
	MaxDeletions *int64
}

// ZonePlan is what bringing a domain to a Zone takes.
type ZonePlan struct {
	reconcile.Plan
	// Released leave the state under a new ignore rule, and stay at Hover.
	Released []record.Record
	// Uncovered were ignored until now, and wait for the next plan.
	Uncovered      []record.Record
	DefaultMXStays bool
}

// PreviewZone checks a change against the cache and writes nothing. Prior is nil for a create.
func (a *Account) PreviewZone(ctx context.Context, prior *Zone, wanted Zone) (ZonePlan, error) {
	d, err := a.readable(ctx, wanted.Domain)
	if err != nil {
		return ZonePlan{}, err
	}
	return d.planZone(prior, wanted)
}

// ApplyZone repeats the checks on a fresh listing, and then writes. Beside an
// error it gives the records that the zone has now, or nil if it never got to write.
func (a *Account) ApplyZone(ctx context.Context, prior *Zone, wanted Zone) (plan ZonePlan, now []record.Record, err error) {
	err = a.inQueue(ctx, wanted.Domain, func(d *domain) error {
		if err := d.refresh(ctx); err != nil {
			return err
		}
		if plan, err = d.planZone(prior, wanted); err != nil {
			return err
		}
		// Claimed first: after a failure too, no other resource may delete what this zone relies on.
		d.claim(wanted.Records...)
		err := d.carryOut(ctx, plan.Plan)
		known := record.Keys(slices.Concat(wanted.Records, plan.Removed))
		now = record.Distinct(record.Filter(d.entries(), func(e record.Entry) bool { return known[e.Key()] }))
		return err
	})
	return plan, now, err
}

func (d *domain) planZone(prior *Zone, wanted Zone) (plan ZonePlan, err error) {
	live, declared := d.entries(), record.Keys(wanted.Records)
	// Only what a plan has shown may go: the prior state, or on create Hover's listed defaults.
	shown := d.registration().IsSpareDefault
	if prior != nil {
		inState := record.Keys(prior.Records)
		shown = func(e record.Entry) bool { return inState[e.Key()] }
	}
	surplus := func(e record.Entry) bool {
		return !declared[e.Key()] && wanted.Ignore.Owns(e.Record) && !d.isClaimed(e)
	}
	plan.Plan = reconcile.Compute(live, wanted.Records, func(e record.Entry) bool { return surplus(e) && shown(e) })
	plan.DefaultMXStays = d.defaultMXStays(wanted.Records, plan.Plan)

	unseen := record.Distinct(record.Filter(live, func(e record.Entry) bool { return surplus(e) && !shown(e) }))
	if prior == nil && len(unseen) > 0 {
		return plan, &UndeclaredError{Domain: d.name, Records: unseen}
	}
	if prior != nil {
		plan.Released = slices.DeleteFunc(slices.Clone(prior.Records), wanted.Ignore.Owns)
		plan.Uncovered = slices.DeleteFunc(unseen, prior.Ignore.Owns)
	}
	if contested := contested(prior, plan); len(contested) > 0 {
		return plan, &UncoveredError{Domain: d.name, Records: contested}
	}
	if len(plan.Conflicts) > 0 {
		return plan, &ConflictError{Domain: d.name, Conflicts: plan.Conflicts, Advice: zoneConflictAdvice}
	}
	return plan, wanted.checkDeletions(plan.Deleted)
}

// contested finds the records that were ignored until now, and that the same step gives another value or TTL.
func contested(prior *Zone, plan ZonePlan) (records []record.Record) {
	for _, write := range plan.Writes {
		if write.Old != nil && write.Old.Key() == write.New.Key() {
			if prior != nil && prior.Ignore.Covers(write.New) {
				records = append(records, write.Old.Record)
			}
			continue
		}
		for _, uncovered := range plan.Uncovered {
			if write.New.SetKey() == uncovered.SetKey() || write.New.ConflictsWith(uncovered) {
				records = append(records, uncovered)
			}
		}
	}
	slices.SortFunc(records, record.Compare)
	return slices.Compact(records)
}

func (z Zone) checkDeletions(deleted []record.Record) error {
	if z.MaxDeletions != nil && int64(len(deleted)) > *z.MaxDeletions {
		return &TooManyDeletionsError{Domain: z.Domain, Records: deleted, Limit: *z.MaxDeletions}
	}
	return nil
}

// CheckEmptying applies max_deletions to the destroy of a zone.
func (z Zone) CheckEmptying() error { return z.checkDeletions(z.Records) }

// EmptyZone deletes the records of a zone's state in one request, but none that
// another resource claimed in this apply.
func (a *Account) EmptyZone(ctx context.Context, state Zone) error {
	err := a.inQueue(ctx, state.Domain, func(d *domain) error {
		if err := d.refresh(ctx); err != nil {
			return err
		}
		inState := record.Keys(state.Records)
		doomed := record.Filter(d.entries(), func(e record.Entry) bool { return inState[e.Key()] && !d.isClaimed(e) })
		if err := state.checkDeletions(record.Distinct(doomed)); err != nil {
			return err
		}
		return d.describeDelete(doomed, d.remove(ctx, doomed))
	})
	if hover.Is[*GoneError](err) {
		return nil
	}
	return err
}
