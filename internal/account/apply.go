package account

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-log/tflog"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// carryOut stops at the first failure, so nothing is deleted until all that
// replaces it is in place. The caller holds the queue.
func (d *domain) carryOut(ctx context.Context, plan reconcile.Plan) error {
	for _, write := range plan.Writes {
		tflog.Info(ctx, "Writing a record", map[string]any{"domain": d.name, "name": write.New.Name, "type": write.New.Type})
		if err := d.write(ctx, write); err != nil {
			return err
		}
	}
	return d.describeDelete(plan.Deletes, d.remove(ctx, plan.Deletes))
}

func (d *domain) describeDelete(entries []record.Entry, err error) error {
	if err == nil {
		return nil
	}
	records := record.Distinct(entries)
	return fmt.Errorf("Could not delete %s of %s\n%s\n\n%w", record.Count(len(records)), d.name, record.Table(d.name, records), err)
}

func (d *domain) write(ctx context.Context, write reconcile.Write) error {
	if len(write.Clear) == 0 {
		return d.put(ctx, write)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	// From the delete until the create the name is dark, so Ctrl-C must not stop between them.
	swapCtx, cancel := outlast(ctx, lookGrace)
	defer cancel()
	err := d.describeDelete(write.Clear, d.remove(swapCtx, write.Clear))
	if err == nil {
		err = d.put(swapCtx, write)
	}
	if err == nil {
		return nil
	}
	cleared := record.Table(d.name, record.Distinct(write.Clear))
	if restoreErr := d.restore(ctx, write); restoreErr != nil {
		return fmt.Errorf("%w\n\nThe name may not be answering now. Putting back what made room failed too (%w). Apply again, or add this in the control panel:\n\n%s",
			err, restoreErr, cleared)
	}
	return fmt.Errorf("%w\n\nThe name still answers. This was to make room:\n\n%s", err, cleared)
}

func (d *domain) put(ctx context.Context, write reconcile.Write) (err error) {
	if write.Old == nil {
		_, err = d.create(ctx, write.New)
	} else {
		err = d.update(ctx, *write.Old, write.New)
	}
	if err == nil || hover.Is[*AlteredError](err) {
		return err
	}
	hint := ""
	if write.New.IsLongTXT() && isRefusal(err) {
		hint = fmt.Sprintf("\n\nThe value has %d bytes, and Hover is reported to refuse more than %d. Use a shorter key, or a CNAME to a key that your mail host serves.",
			len(write.New.Content), record.TXTChunkBytes)
	}
	return fmt.Errorf("Could not write a record of %s\n  %s\n\n%w%s", d.name, write.New, err, hint)
}

// restore puts back what a failed swap cleared, unless the new record got there after all.
func (d *domain) restore(ctx context.Context, write reconcile.Write) error {
	ctx, cancel := outlast(ctx, repairGrace)
	defer cancel()
	if d.cached().doubted {
		if err := d.refresh(ctx); err != nil {
			return err
		}
	}
	for _, old := range record.Distinct(write.Clear) {
		if slices.ContainsFunc(d.entries(), func(e record.Entry) bool { return e.Key() == old.Key() || e.Key() == write.New.Key() }) {
			continue
		}
		if _, err := d.create(ctx, old); err != nil {
			return err
		}
	}
	return nil
}
