package account

import (
	"context"
	"slices"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

const (
	// gatherPause lets the deletes that Terraform starts together share a request.
	gatherPause     = 25 * time.Millisecond
	maxGatherPauses = 10
)

// deleteBatch is the deletes that queued up for one request. The first to come sends it.
type deleteBatch struct {
	held    []record.Entry
	done    chan struct{}
	created []record.Record
	err     error
}

// DeleteRecord deletes a resource's entry, unless another resource claimed it in
// this apply. It returns any records that it created for a stranded create.
func (a *Account) DeleteRecord(ctx context.Context, name string, held record.Entry) (created []record.Record, err error) {
	d, err := a.domain(ctx, name)
	if hover.Is[*GoneError](err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}

	d.mu.Lock()
	first := d.gathering == nil
	if first {
		d.gathering = &deleteBatch{done: make(chan struct{})}
	}
	batch := d.gathering
	batch.held = append(batch.held, held)
	d.mu.Unlock()

	if !first {
		// Ctrl-C reaches the sender too, and its outcome is the one to record.
		<-batch.done
		return nil, batch.err
	}
	defer close(batch.done)
	d.gather(ctx, batch)
	batch.err = d.queue.do(ctx, func() error { return d.sendBatch(ctx, batch) })
	d.closeBatch(batch)
	return batch.created, batch.err
}

// gather waits until deletes stop arriving.
func (d *domain) gather(ctx context.Context, batch *deleteBatch) {
	size := 1
	for range maxGatherPauses {
		err := d.account.clock.Sleep(ctx, gatherPause)
		d.mu.Lock()
		grown := len(batch.held) > size
		size = len(batch.held)
		d.mu.Unlock()
		if err != nil || !grown {
			return
		}
	}
}

func (d *domain) closeBatch(batch *deleteBatch) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.gathering == batch {
		d.gathering = nil
	}
}

func (d *domain) sendBatch(ctx context.Context, batch *deleteBatch) error {
	if err := d.load(ctx); err != nil {
		return err
	}
	d.closeBatch(batch)
	heldIDs := ids(batch.held)
	doomed := record.Filter(d.entries(), func(e record.Entry) bool { return slices.Contains(heldIDs, e.ID) && !d.isClaimed(e) })
	if err := d.remove(ctx, doomed); err != nil {
		return d.describeDelete(doomed, err)
	}
	batch.created = d.createStranded(ctx)
	return nil
}

// strand remembers a create that failed for want of room. The caller holds the queue.
func (d *domain) strand(want record.Record) { d.stranded = append(d.stranded, want) }

// createStranded keeps a name from going dark where its create gave up and the
// delete came after all: waiting creates can fill all of Terraform's slots.
// The failed resource adopts the record at the next apply.
func (d *domain) createStranded(ctx context.Context) (created []record.Record) {
	d.stranded = slices.DeleteFunc(d.stranded, func(want record.Record) bool {
		_, err := d.putRecord(ctx, record.Entry{}, want)
		if err == nil {
			created = append(created, want)
		}
		return !hover.Is[*ConflictError](err)
	})
	return created
}
