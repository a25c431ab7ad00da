package tfrun

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

const (
	// gatherPause lets the deletes that Terraform starts together share a request.
	gatherPause     = 25 * time.Millisecond
	maxGatherPauses = 10
)

// deleteBatch is the deletes that queued up for one request. It runs on a context
// of its own, which ends only once the contexts of all its members have.
type deleteBatch struct {
	members []*deletion
	waiting int
	sealed  bool
	cancel  context.CancelFunc
	done    chan struct{}
}

// deletion is one resource's part in a batch.
type deletion struct {
	prior reconcile.Prior
	// isDone means that it has nothing in the request, so a failure of that is not its own.
	isDone bool
	late   []LateCreate
	err    error
}

// Destroy removes every copy of a resource's records, or puts its nameservers back, as its plan showed.
// It leaves what another resource claims. A domain that has left the account is no failure.
func (r *Run) Destroy(ctx context.Context, state Resource, notes Notes) (late []LateCreate, err error) {
	r.applying.Store(true)
	r.noteRegistrarDestroy(state)
	note := notes.ForApply
	// Only the old object of a create_before_destroy is planned again at apply. What its plan noted is lost, and its refresh counts.
	self := r.object(&notes)
	if self.stateNote != nil {
		note = *self.stateNote
	}
	self.givesUp.Store(!state.OnlyForgotten)
	isKept := r.keptAtApply(notes, note)
	goes := func(held record.Record) bool { return !isKept(held) }
	if state.OnlyForgotten || !slices.ContainsFunc(state.holds(), goes) {
		return nil, nil
	}
	d, prior := r.domain(state.Domain), state.asPrior(notes).After(note.Edits)
	prior.Records = record.Filter(prior.Records, goes)
	_, err = r.Domain(ctx, state.Domain)
	switch {
	case errors.As(err, new(*account.GoneError)):
		return nil, nil
	case err != nil:
		return nil, err
	case state.Kind == Nameservers:
		if note.EditedHosts != nil {
			state.Hosts = note.EditedHosts
		}
		return nil, d.restoreNameservers(ctx, state)
	case state.Kind == Zone:
		own := &deletion{prior: prior}
		d.send(ctx, Zone, &deleteBatch{members: []*deletion{own}})
		return own.late, own.err
	default:
		return d.deleteInBatch(ctx, &deletion{prior: prior})
	}
}

func (d *domainRun) deleteInBatch(ctx context.Context, own *deletion) ([]LateCreate, error) {
	batch := d.join(ctx, own)
	select {
	case <-batch.done:
	case <-ctx.Done():
		if d.leave(batch, own) {
			return nil, ctx.Err()
		}
		<-batch.done // the request may be under way, and its outcome is the one to record
	}
	return own.late, own.err
}

func (d *domainRun) join(ctx context.Context, member *deletion) *deleteBatch {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.gathering == nil {
		batchCtx, cancel := context.WithCancel(context.WithoutCancel(ctx))
		batch := &deleteBatch{cancel: cancel, done: make(chan struct{})}
		d.gathering = batch
		go func() {
			defer close(batch.done)
			defer cancel()
			d.gather(batchCtx, batch)
			d.send(batchCtx, Record, batch)
		}()
	}
	d.gathering.members = append(d.gathering.members, member)
	d.gathering.waiting++
	return d.gathering
}

// leave reports whether the member got out before the batch was sealed.
func (d *domainRun) leave(batch *deleteBatch, member *deletion) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	batch.waiting--
	if batch.waiting == 0 {
		batch.cancel()
		if d.gathering == batch {
			d.gathering = nil
		}
	}
	if !batch.sealed {
		batch.members = slices.DeleteFunc(batch.members, func(other *deletion) bool { return other == member })
	}
	return !batch.sealed
}

// seal gives the members, after which none joins or leaves.
func (d *domainRun) seal(batch *deleteBatch) []*deletion {
	d.mu.Lock()
	defer d.mu.Unlock()
	batch.sealed = true
	if d.gathering == batch {
		d.gathering = nil
	}
	return batch.members
}

// gather waits until deletes stop arriving.
func (d *domainRun) gather(ctx context.Context, batch *deleteBatch) {
	size := 1
	for range maxGatherPauses {
		err := d.run.clock.Sleep(ctx, gatherPause)
		d.mu.Lock()
		grown := len(batch.members) > size
		size = len(batch.members)
		d.mu.Unlock()
		if err != nil || !grown {
			break
		}
	}
}

// send deletes for all members at once. A guard that stops one member does not stop the others.
func (d *domainRun) send(ctx context.Context, kind Kind, batch *deleteBatch) {
	result, err := d.change(ctx, kind, func(live account.Live) (all reconcile.Plan, _ error) {
		doomed := map[record.Key]bool{}
		for _, member := range d.seal(batch) {
			var plan reconcile.Plan
			plan, member.err = reconcile.ForRemoval(situation(live, neighbours{domainRun: d}), member.prior)
			if member.err == nil {
				member.isDone = plan.IsEmpty()
				all.Deletes = append(all.Deletes, record.Filter(plan.Deletes, func(e record.Entry) bool { return !doomed[e.Key()] })...)
				for _, gone := range plan.Removed {
					doomed[gone.Key()] = true
				}
			}
		}
		all.Removed = record.Distinct(all.Deletes)
		return all, nil
	})
	members := d.seal(batch)
	for _, member := range members {
		if member.err == nil && !member.isDone {
			member.err = err
		}
	}
	if len(result.Removed) > 0 {
		members[0].late = d.completeBlockedCreates(ctx)
	}
}
