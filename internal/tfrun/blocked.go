package tfrun

import (
	"context"
	"errors"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// conflictPatience is how long a create waits for another resource's delete to make room.
const conflictPatience = 15 * time.Second

// LateCreate is a blocked create that was tried again once there was room.
type LateCreate struct {
	Records []record.Record
	// Err is nil where the records are there now.
	Err error
}

// write is one resource's create or update.
type write struct {
	Resource
	decide decider
}

// changeWhenThereIsRoom tries a write again after each removal in the domain, for as long as the CNAME
// rule forbids it. One that runs out of patience joins the blocked creates. A zone makes its own room.
func (d *domainRun) changeWhenThereIsRoom(ctx context.Context, w write) (account.Result, error) {
	if w.Kind == Zone {
		return d.change(ctx, Zone, w.decide)
	}
	deadline := d.run.clock.Now().Add(conflictPatience)
	for left := conflictPatience; left > 0; left = deadline.Sub(d.run.clock.Now()) {
		d.mu.Lock()
		removal := d.nextRemoval
		d.mu.Unlock()
		result, err := d.change(ctx, w.Kind, w.decide)
		if !errors.As(err, new(*reconcile.ConflictError)) {
			return result, err
		}
		if err := d.sleepUntil(ctx, removal, left); err != nil {
			return result, err
		}
	}
	return d.changeOrBlock(ctx, w)
}

// sleepUntil returns when the event comes or the limit passes, and fails only where ctx ends.
func (d *domainRun) sleepUntil(ctx context.Context, event <-chan struct{}, limit time.Duration) error {
	sleepCtx, wake := context.WithCancel(ctx)
	defer wake()
	go func() {
		select {
		case <-event:
			wake()
		case <-sleepCtx.Done():
		}
	}()
	_ = d.run.clock.Sleep(sleepCtx, limit) // being woken is no failure
	return ctx.Err()
}

// changeOrBlock keeps a write for later where a record is still in its way.
func (d *domainRun) changeOrBlock(ctx context.Context, w write) (account.Result, error) {
	isBlocked := false
	return d.change(ctx, w.Kind, func(live account.Live) (reconcile.Plan, error) {
		plan, err := w.decide(live)
		// Joining under the domain's lock lets no delete slip in between.
		if len(plan.Conflicts) > 0 && !isBlocked {
			d.mu.Lock()
			defer d.mu.Unlock()
			isBlocked, d.blockedCreates = true, append(d.blockedCreates, w)
		}
		return plan, err
	})
}

// completeBlockedCreates retries the creates that timed out behind a conflicting record, now that one is deleted.
// Waiting creates can use up Terraform's -parallelism, so the delete may start only after they have failed.
// The failed resource adopts its records at the next apply.
func (d *domainRun) completeBlockedCreates(ctx context.Context) (late []LateCreate) {
	d.mu.Lock()
	blocked := d.blockedCreates
	d.blockedCreates = nil
	d.mu.Unlock()
	for _, create := range blocked {
		if _, err := d.changeOrBlock(ctx, create); !errors.As(err, new(*reconcile.ConflictError)) {
			late = append(late, LateCreate{Records: create.Records, Err: err})
		}
	}
	return late
}
