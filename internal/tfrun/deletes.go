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
	kind  Kind
	prior reconcile.Prior
	late  []LateCreate
	err   error
}

// Delete removes every copy of a resource's records, but none that another resource claims.
// A domain that has left the account is no failure.
func (r *Run) Delete(ctx context.Context, kind Kind, prior reconcile.Prior) ([]LateCreate, error) {
	if _, err := r.Domain(ctx, prior.Domain); err != nil || len(prior.Records) == 0 {
		return nil, ignoreGone(err)
	}
	d, own := r.domain(prior.Domain), &deletion{kind: kind, prior: prior}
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

func ignoreGone(err error) error {
	if errors.As(err, new(*account.GoneError)) {
		return nil
	}
	return err
}

func (d *domainRun) join(ctx context.Context, member *deletion) *deleteBatch {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.gathering == nil {
		batchCtx, cancel := context.WithCancel(context.WithoutCancel(ctx))
		d.gathering = &deleteBatch{cancel: cancel, done: make(chan struct{})}
		go d.send(batchCtx, d.gathering)
	}
	d.gathering.members = append(d.gathering.members, member)
	d.gathering.waiting++
	return d.gathering
}

// leave reports whether the member got out before the batch was sealed.
func (d *domainRun) leave(batch *deleteBatch, member *deletion) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if batch.waiting--; batch.waiting == 0 {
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
	if batch.sealed = true; d.gathering == batch {
		d.gathering = nil
	}
	return batch.members
}

// gather waits until deletes stop arriving, and gives the oldest listing that suits them all.
func (d *domainRun) gather(ctx context.Context, batch *deleteBatch) time.Duration {
	maxAge, size := listingAge, 1
	for range maxGatherPauses {
		err := d.run.clock.Sleep(ctx, gatherPause)
		d.mu.Lock()
		grown := len(batch.members) > size
		size = len(batch.members)
		for _, member := range batch.members {
			maxAge = min(maxAge, member.kind.listingAge())
		}
		d.mu.Unlock()
		if err != nil || !grown {
			break
		}
	}
	return maxAge
}

// send deletes for all members at once. A guard that stops one member does not stop the others.
func (d *domainRun) send(ctx context.Context, batch *deleteBatch) {
	defer close(batch.done)
	defer batch.cancel()
	result, err := d.change(ctx, account.Request{MaxAge: d.gather(ctx, batch)}, func(live account.Live) (all reconcile.Plan, _ error) {
		doomed := map[record.Key]bool{}
		for _, member := range d.seal(batch) {
			var plan reconcile.Plan
			if plan, member.err = reconcile.ForRemoval(situation(live, applying{domainRun: d}), member.prior); member.err == nil {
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
		if member.err == nil {
			member.err = err
		}
	}
	if len(result.Removed) > 0 {
		members[0].late = d.completeBlockedCreates(ctx)
	}
}
