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

// changeWhenThereIsRoom tries a write again after each removal in the domain, for as long
// as the CNAME rule bars it. One that runs out of patience joins the blocked creates.
func (d *domainRun) changeWhenThereIsRoom(ctx context.Context, w write) (account.Result, error) {
	deadline := d.run.clock.Now().Add(conflictPatience)
	for {
		d.mu.Lock()
		removal := d.nextRemoval
		d.mu.Unlock()
		left := deadline.Sub(d.run.clock.Now())
		result, err := d.change(ctx, w.request, func(live account.Live) (reconcile.Plan, error) {
			plan, err := w.decide(live)
			// Joining under the domain's lock lets no delete slip in between.
			if w.waitsForRoom && left <= 0 && len(plan.Conflicts) > 0 {
				d.block(w)
			}
			return plan, err
		})
		if !w.waitsForRoom || left <= 0 || !errors.As(err, new(*reconcile.ConflictError)) {
			return result, err
		}
		if err := d.sleepUntil(ctx, removal, left); err != nil {
			return result, err
		}
	}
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

// block keeps a write that gave up waiting for a conflicting record to go.
func (d *domainRun) block(create write) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.blockedCreates = append(d.blockedCreates, create)
}

// completeBlockedCreates keeps a name from going dark where its create gave up and the
// delete came after all: waiting creates can fill all of Terraform's slots.
// The failed resource adopts its records at the next apply.
func (d *domainRun) completeBlockedCreates(ctx context.Context) (late []LateCreate) {
	d.mu.Lock()
	blocked := d.blockedCreates
	d.blockedCreates = nil
	d.mu.Unlock()
	for _, create := range blocked {
		_, err := d.change(ctx, create.request, func(live account.Live) (reconcile.Plan, error) {
			plan, err := create.decide(live)
			if len(plan.Conflicts) > 0 {
				d.block(create)
			}
			return plan, err
		})
		if !errors.As(err, new(*reconcile.ConflictError)) {
			late = append(late, LateCreate{Records: create.wanted, Err: err})
		}
	}
	return late
}
