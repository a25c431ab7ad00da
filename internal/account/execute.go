package account

import (
	"context"
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/clock"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// execute stops at the first failure, so nothing is deleted until all that
// replaces it is in place. The caller holds the lock.
func (d *domain) execute(ctx context.Context, plan reconcile.Plan, progress func(done, total int, next []reconcile.Change)) error {
	total := len(plan.Writes) + min(len(plan.Deletes), 1)
	announce := func(done int, deletes []record.Entry, write ...reconcile.Change) {
		if progress != nil {
			progress(done, total, append(reconcile.Diff(record.Records(deletes), nil), write...))
		}
	}
	for i, write := range plan.Writes {
		announce(i, write.Clear, write.Change())
		d.account.options.Logger.InfoContext(ctx, "Writing a record", "domain", d.name, "name", write.New.Name, "type", write.New.Type)
		if err := d.write(ctx, write); err != nil {
			return err
		}
	}
	if len(plan.Deletes) == 0 {
		return nil
	}
	announce(len(plan.Writes), plan.Deletes)
	return d.delete(ctx, plan.Deletes)
}

func (d *domain) delete(ctx context.Context, entries []record.Entry) error {
	d.account.options.Logger.InfoContext(ctx, "Deleting records", "domain", d.name, "count", len(entries))
	if err := d.sendDelete(ctx, entries); err != nil {
		return &DeleteError{Domain: d.name, Records: record.Distinct(entries), Err: err}
	}
	return nil
}

func (d *domain) write(ctx context.Context, write reconcile.Write) error {
	if len(write.Clear) == 0 {
		return d.put(ctx, write)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	// From the delete until the create the name is dark, so Ctrl-C must not stop between them.
	swapCtx, cancel := clock.WithGracePeriod(ctx, rereadGrace)
	defer cancel()
	err := d.delete(swapCtx, write.Clear)
	if err == nil {
		err = d.put(swapCtx, write)
	}
	if err == nil {
		return nil
	}
	return &SwapError{Domain: d.name, Cleared: record.Distinct(write.Clear), Err: err, PutBackErr: d.putBack(ctx, write)}
}

func (d *domain) put(ctx context.Context, write reconcile.Write) (err error) {
	if write.Old == nil {
		_, err = d.create(ctx, write.New)
	} else {
		err = d.update(ctx, *write.Old, write.New)
	}
	if err != nil {
		return &WriteError{Domain: d.name, Record: write.New, Err: err}
	}
	return nil
}

// putBack creates again what a failed swap cleared. It leaves out what is there still,
// and what would now conflict: with the new record that got there after all, or with someone else's.
func (d *domain) putBack(ctx context.Context, write reconcile.Write) error {
	ctx, cancel := clock.WithGracePeriod(hover.WithFullRetries(ctx), undoGrace)
	defer cancel()
	if err := d.reload(ctx); err != nil && d.records.peek().outdated {
		return err
	}
	cleared := record.Keys(record.Records(write.Clear))
	for _, old := range record.Distinct(write.Clear) {
		if slices.ContainsFunc(d.entries(), func(e record.Entry) bool { return e.MayBe(old) || (e.ConflictsWith(old) && !cleared[e.Key()]) }) {
			continue
		}
		if _, err := d.create(ctx, old); err != nil {
			return err
		}
	}
	return nil
}
