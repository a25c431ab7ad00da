package account

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/clock"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// execute deletes nothing until all that replaces it is in place. So it stops at the first failure,
// or with KeepGoing leaves out what depends on a failed write. The caller holds the lock.
func (d *domain) execute(ctx context.Context, plan reconcile.Plan, r Request) error {
	total := len(plan.Writes) + min(len(plan.Deletes), 1)
	announce := func(done int, deletes []record.Entry, write ...reconcile.Change) {
		if r.Progress != nil {
			r.Progress(done, total, append(reconcile.Diff(record.Records(deletes), nil), write...))
		}
	}
	var failures []error
	mustStopAfter := func(err error) bool { return !r.KeepGoing || !concernsOneRecord(err) }
	failedSwaps, failedSets := map[string]bool{}, map[record.SetKey]bool{}
	for i, write := range plan.Writes {
		if failedSwaps[write.New.Name] {
			continue
		}
		announce(i, write.Clear, write.Change())
		d.account.options.Logger.InfoContext(ctx, "Writing a record", "domain", d.name, "name", write.New.Name, "type", write.New.Type)
		if err := d.write(ctx, write); err != nil {
			failures = append(failures, err)
			if mustStopAfter(err) {
				return join(failures)
			}
			failedSets[write.New.SetKey()], failedSwaps[write.New.Name] = true, len(write.Clear) > 0
		}
	}
	deletes := record.Filter(plan.Deletes, func(e record.Entry) bool { return !failedSets[e.SetKey()] && !failedSwaps[e.Name] })
	if len(deletes) == 0 {
		return join(failures)
	}
	announce(len(plan.Writes), deletes)
	switch err := d.delete(ctx, deletes); {
	case err == nil:
		return join(failures)
	case mustStopAfter(err) || len(deletes) == 1:
		return join(append(failures, err))
	}
	for _, entry := range deletes { // Hover does not say which of them it refused
		if _, isThere := d.current(entry); !isThere {
			continue
		}
		if err := d.delete(ctx, []record.Entry{entry}); err != nil {
			failures = append(failures, err)
			if mustStopAfter(err) {
				break
			}
		}
	}
	return join(failures)
}

// concernsOneRecord reports whether a failure says nothing of the writes that follow it.
func concernsOneRecord(err error) bool {
	return hover.IsRefusal(err) || errors.As(err, new(*AlteredError))
}

// join gives a lone error as it is.
func join(errs []error) error {
	if len(errs) == 1 {
		return errs[0]
	}
	return errors.Join(errs...)
}

func (d *domain) delete(ctx context.Context, entries []record.Entry) error {
	d.account.options.Logger.InfoContext(ctx, "Deleting records", "domain", d.name, "count", len(entries))
	if err := d.remove(ctx, entries); err != nil {
		return &DeleteError{Domain: d.name, Records: record.Distinct(entries), Err: err}
	}
	return nil
}

func (d *domain) write(ctx context.Context, write reconcile.Write) error {
	// Hover may refuse a long TXT unless it is in the quoted strings that it once accepted.
	// A host is always sent in normal spelling, since a final dot is reported to break a CNAME.
	d.asStored = map[record.Key]string{}
	for _, e := range append(slices.Clone(write.Clear), *cmp.Or(write.Old, &record.Entry{}),
		record.Entry{Record: write.New, AsStored: write.AsStored}) {
		if e.Type == record.TXT {
			d.asStored[e.Key()] = e.AsStored
		}
	}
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
		err = d.put(mustFinish(swapCtx), write)
	}
	if err == nil {
		return nil
	}
	return &SwapError{Domain: d.name, Cleared: record.Distinct(write.Clear), Err: err, PutBackErr: d.putBack(ctx, write)}
}

func (d *domain) put(ctx context.Context, write reconcile.Write) (err error) {
	if write.Old == nil {
		err = d.create(ctx, write.New)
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
	ctx, cancel := clock.WithGracePeriod(mustFinish(hover.WithFullRetries(ctx)), undoGrace)
	defer cancel()
	if err := d.reload(ctx); err != nil && d.records.peek().outdated {
		return err
	}
	cleared := record.Keys(record.Records(write.Clear))
	for _, old := range record.Distinct(write.Clear) {
		if slices.ContainsFunc(d.entries(), func(e record.Entry) bool { return e.MayBe(old) || (e.ConflictsWith(old) && !cleared[e.Key()]) }) {
			continue
		}
		if err := d.create(ctx, old); err != nil {
			return err
		}
	}
	return nil
}
