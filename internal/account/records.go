package account

import (
	"context"
	"slices"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

const (
	// conflictPatience is how long a create waits for another resource's delete to make room.
	conflictPatience = 15 * time.Second
	conflictPoll     = 50 * time.Millisecond

	recordConflictAdvice = "The record in the way was not deleted in time. If this apply replaces it, create_before_destroy may be holding the delete back: " +
		"turn that off here and on what depends on this record. Otherwise import or delete that record, or choose another name, and apply again."
)

// Written is a record that a resource now holds.
type Written struct {
	record.Entry
	// Adopted means that the record was there already.
	Adopted bool
	// Removed are the records that it took the place of.
	Removed []record.Record
}

// RecordPreview is what creating one record means for those around it.
type RecordPreview struct {
	TakesOver []record.Record
	// InTheWay bar the record by the CNAME rule, unless something deletes them first.
	InTheWay []record.Record
	// DefaultMXStays is set where Hover's own MX will answer beside the record.
	DefaultMXStays bool
}

// PreviewRecord writes nothing.
func (a *Account) PreviewRecord(ctx context.Context, name string, want record.Record) (RecordPreview, error) {
	d, err := a.readable(ctx, name)
	if err != nil {
		return RecordPreview{}, err
	}
	plan, _ := d.planRecord(record.Entry{}, want)
	preview := RecordPreview{TakesOver: plan.Removed, DefaultMXStays: d.defaultMXStays([]record.Record{want}, plan)}
	for _, conflict := range plan.Conflicts {
		preview.InTheWay = append(preview.InTheWay, conflict.Blocker)
	}
	return preview, nil
}

func (d *domain) defaultMXStays(wanted []record.Record, plan reconcile.Plan) bool {
	accounted := record.Keys(slices.Concat(wanted, plan.Removed))
	return slices.ContainsFunc(d.entries(), func(e record.Entry) bool {
		return e.Default && e.Type == record.MX && !accounted[e.Key()] &&
			slices.ContainsFunc(wanted, func(want record.Record) bool { return want.SetKey() == e.SetKey() })
	})
}

// PutRecord makes a resource's record what is wanted. Held is the entry in its
// state, or zero for a create. A record that is there already is adopted, and one
// that another resource claimed in this apply is never changed.
func (a *Account) PutRecord(ctx context.Context, name string, held record.Entry, want record.Record) (written Written, err error) {
	for deadline := a.clock.Now().Add(conflictPatience); ; {
		lastTry := !a.clock.Now().Before(deadline)
		err = a.inQueue(ctx, name, func(d *domain) error {
			if written, err = d.putRecord(ctx, held, want); lastTry && hover.Is[*ConflictError](err) {
				d.strand(want)
			}
			return err
		})
		if lastTry || !hover.Is[*ConflictError](err) {
			return written, err
		}
		if err := a.clock.Sleep(ctx, conflictPoll); err != nil {
			return Written{}, err
		}
	}
}

// Defend keeps the rest of this apply from removing a record, and reports whether that came in time.
func (a *Account) Defend(ctx context.Context, name string, r record.Record) (stillThere bool, err error) {
	err = a.inQueue(ctx, name, func(d *domain) error {
		err := d.load(ctx)
		if stillThere = len(record.Copies(d.entries(), r.Key())) > 0; stillThere {
			d.claim(r)
		}
		return err
	})
	return stillThere, err
}

// IsClaimed reports whether a resource wrote or adopted the record in this apply.
func (a *Account) IsClaimed(ctx context.Context, name string, entry record.Entry) bool {
	d, err := a.domain(context.WithoutCancel(ctx), name)
	return err == nil && d.isClaimed(entry)
}

func (d *domain) putRecord(ctx context.Context, held record.Entry, want record.Record) (Written, error) {
	if err := d.load(ctx); err != nil {
		return Written{}, err
	}
	plan, adopted := d.planRecord(held, want)
	if len(plan.Conflicts) > 0 {
		return Written{}, &ConflictError{Domain: d.name, Conflicts: plan.Conflicts, Advice: recordConflictAdvice}
	}
	err := d.carryOut(ctx, plan)
	copies := record.Copies(d.entries(), want.Key())
	// Even after a failure, whatever copy is there must outlive other resources' deletes.
	if len(copies) > 0 {
		d.claim(want)
	}
	if err != nil {
		return Written{}, err
	}
	exact := record.Filter(copies, func(e record.Entry) bool { return e.TTL == want.TTL })
	entry, _ := record.Locate(exact, record.Entry{Record: want, ID: held.ID})
	return Written{Entry: entry, Adopted: adopted, Removed: plan.Removed}, nil
}

// planRecord reconciles one record. It sees one copy of the wanted record, the
// resource's own if it has one: the others may belong to someone else.
func (d *domain) planRecord(held record.Entry, want record.Record) (plan reconcile.Plan, adopted bool) {
	atName := record.Filter(d.entries(), func(e record.Entry) bool { return e.Name == want.Name })
	own, _ := record.ByID(atName, held.ID)
	twin, exists := record.Locate(record.Copies(atName, want.Key()), record.Entry{Record: want, ID: held.ID})
	live := record.Filter(atName, func(e record.Entry) bool { return e.Key() != want.Key() || e.ID == twin.ID })

	plan = reconcile.Compute(live, []record.Record{want}, func(e record.Entry) bool {
		inTheWay := e.Type == want.Type || e.ConflictsWith(want)
		takenOver := held.ID == "" && inTheWay && d.registration().IsSpareDefault(e)
		// A copy of the resource's own CNAME could not stay beside the new one.
		ownCopy := own.ID != "" && e.Key() == own.Key() && e.ConflictsWith(want)
		return (e == own || ownCopy || takenOver) && !d.isClaimed(e)
	})
	return plan, exists && twin.Key() != held.Key()
}
