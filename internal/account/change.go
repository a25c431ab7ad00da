package account

import (
	"context"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/domainlock"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// EditAge is the oldest listing on which a live record is changed or removed.
// An edit in the control panel that is more recent than this can be overwritten unseen.
const EditAge = 5 * time.Second

// Request says where a change goes, and on how fresh a listing it is decided.
type Request struct {
	Domain string
	// MaxAge is how old a listing may be for a plan that only creates. Zero always reads.
	MaxAge time.Duration
	// Accepted, which may be nil, is called with the plan before any of it is sent.
	Accepted func(reconcile.Plan)
	// KeepGoing has the change go on with other records where Hover refuses one. Its error then joins all the failures.
	KeepGoing bool
	// Progress, which may be nil, is called before each step, with the steps done so far.
	Progress func(done, total int, next []reconcile.Change)
}

// Result is what a change did.
type Result struct {
	// Decided is set where decide accepted a plan, so that the rest of the result holds.
	Decided bool
	// Written and Removed are the parts of the plan that took effect.
	Written, Removed []record.Record
	// Entries are the domain's records afterwards. The caller must not change the slice.
	Entries []record.Entry
	// EndedAt is the time that Entries describe. Change reads the clock while it holds the lock, so no other write falls in between.
	EndedAt time.Time
	// RestorePoint is the file that this change saved, if it saved one.
	RestorePoint string
}

// Change locks the domain, hands decide its current records and carries out the plan that it returns.
// Decide is called again, with newer records, where its plan would touch a live record on a listing older than EditAge.
// The result says what was done, beside an error too. A plan with conflicts is a *reconcile.ConflictError.
func (a *Account) Change(ctx context.Context, r Request, decide func(Live) (reconcile.Plan, error)) (result Result, err error) {
	err = a.locked(ctx, r.Domain, func(d *domain, lock *domainlock.Lock) error {
		decideOn := func(maxAge time.Duration) (reconcile.Plan, error) {
			if err := d.loadForWrite(ctx, lock, maxAge); err != nil {
				return reconcile.Plan{}, err
			}
			return decide(d.live())
		}
		plan, err := decideOn(r.MaxAge)
		if err == nil && plan.TouchesLive() && !a.isYoungerThan(EditAge, d.records.peek().readAt) {
			plan, err = decideOn(0)
		}
		if err != nil {
			return err
		}
		if len(plan.Conflicts) > 0 {
			return &reconcile.ConflictError{Domain: d.name, Conflicts: plan.Conflicts}
		}
		if r.Accepted != nil {
			r.Accepted(plan)
		}
		if !plan.IsEmpty() {
			result.RestorePoint, err = d.saveRestorePoint(ctx)
			if err != nil {
				return err
			}
			d.advance(lock)
			err = d.execute(ctx, plan, r)
		}
		result.describe(plan, d.entries())
		result.EndedAt = a.options.Clock.Now()
		return err
	})
	return result, err
}

func (r *Result) describe(plan reconcile.Plan, after []record.Entry) {
	r.Decided, r.Entries = true, after
	written := plan.Written()
	planned := record.Keys(append(plan.Written(), plan.Removed...))
	left := record.Records(record.Filter(after, func(e record.Entry) bool { return planned[e.Key()] }))
	stored := make(map[record.Record]bool, len(left))
	for _, one := range left {
		stored[one] = true
	}
	stillThere := record.Keys(left)
	r.Written = record.Filter(written, func(want record.Record) bool { return stored[want] })
	r.Removed = record.Filter(plan.Removed, func(old record.Record) bool { return !stillThere[old.Key()] })
}

// WriteDirectly runs work, which writes by a client of its own, with the domain locked and its restore point saved.
// Work must send each write through JournaledWrite.
func (a *Account) WriteDirectly(ctx context.Context, live Live, work func(JournaledWrite) error) error {
	lock, err := a.locks.Acquire(ctx, live.Name)
	if err != nil {
		return err
	}
	defer lock.Release()
	if _, err := a.saveRestorePoint(ctx, live); err != nil {
		return err
	}
	lock.Advance()
	return work(a.journaledWrite(ctx, live.Name))
}

// locked runs work when the domain is this caller's, in this process and among those of the machine.
func (a *Account) locked(ctx context.Context, name string, work func(*domain, *domainlock.Lock) error) error {
	d, err := a.domain(ctx, name)
	if err != nil {
		return err
	}
	return d.withMutex(ctx, func() error {
		lock, err := a.locks.Acquire(ctx, name)
		if err != nil {
			return err
		}
		defer lock.Release()
		return work(d, lock)
	})
}

func (d *domain) withMutex(ctx context.Context, work func() error) error {
	if err := d.mutex.Acquire(ctx, 1); err != nil {
		return err
	}
	defer d.mutex.Release(1)
	return work()
}

// advance tells other processes that a write is about to go. What was current here stays so.
func (d *domain) advance(lock *domainlock.Lock) {
	before, after := lock.Count(), lock.Advance()
	carry := func(count *domainlock.Count) {
		if *count == before {
			*count = after
		}
	}
	d.records.edit(func(l *listing) { carry(&l.count) })
	d.editRegistration(func(r *registration) { carry(&r.count) })
}
