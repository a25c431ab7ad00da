package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/backup"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/undo"
)

const (
	// killedRunDelay is how long a run that was just killed may still seem to be going.
	killedRunDelay = time.Second

	revertAdvice = "If Terraform manages any of this, its next apply will redo the change unless you revert the configuration."
	// safeRevertAdvice ends an undo that ran to its end.
	safeRevertAdvice = revertAdvice + "\n" +
		"If the change added or imported a resource, a plain revert destroys it, and so deletes its records.\n" +
		"To keep them, use a removed block:\n" +
		"  https://github.com/terraformproviderhover/terraform-provider-hover/blob/main/docs/guides/recovery.md#revert-the-configuration"
)

var undoCommand = command{
	name: "undo", arguments: "[RUN... | --label TEXT] [--dry-run] [--yes]", takesArguments: true,
	summary: "Reverse an apply or a command, in all its domains",
	help: `Removes the records that a run added, puts back those that it deleted, and reverts
what it changed, nameservers and settings included. It shows the changes and asks.
A RUN is an id from "history". With no RUN, it proposes the newest apply or restore.

If someone else has changed a record since, undo leaves all the records of that name
and type alone, does the rest and exits with 1. Running it again is safe: it finishes
the job or does nothing. To redo a change, give the id of its undo.

  --label TEXT  Reverse the applies and restores that had this HOVER_RUN_LABEL
  --dry-run     Print the changes, and write nothing
  --yes         Do not ask; needed where there is no terminal

With --yes, give a RUN or --label. Otherwise undo writes nothing and exits with 2. The
exception is a history that HOVER_BACKUP_DIR names and that has only one apply or restore.

Set HOVER_BACKUP_DIR if the provider has a backup_dir.`,
	prepare: func(flags *flag.FlagSet) action {
		var u undoRun
		flags.BoolVar(&u.dryRun, "dry-run", false, "")
		flags.BoolVar(&u.yes, "yes", false, "")
		flags.Func("label", "", func(text string) error {
			u.label = text
			if strings.TrimSpace(text) == "" {
				return errors.New("the label is empty")
			}
			return nil
		})
		return func(ctx context.Context, env Environment, ids []string) error {
			if u.label != "" && len(ids) > 0 {
				return usageError{errors.New("give ids or --label, not both")}
			}
			u.env = env
			return u.run(ctx, ids)
		}
	},
}

// undoRun is one run of the command.
type undoRun struct {
	env         Environment
	label       string
	dryRun, yes bool

	list runList
	// runs are those to reverse, oldest first.
	runs []journal.Run
}

func (u *undoRun) run(ctx context.Context, ids []string) error {
	store, err := u.env.store()
	if err != nil {
		return err
	}
	u.list, err = listRuns(u.env, store)
	if err == nil && slices.ContainsFunc(u.list.Runs, func(run journal.Run) bool { return run.StillGoing }) {
		err = u.env.Clock.Sleep(ctx, killedRunDelay)
		if err == nil {
			u.list, err = listRuns(u.env, store)
		}
	}
	if err != nil {
		return err
	}
	u.runs, err = u.list.choose(ids, u.label, u.yes && !u.dryRun)
	if err != nil {
		return err
	}
	if len(u.runs) == 0 {
		u.env.say(safeRevertAdvice)
		return nil
	}
	store.KeepFromPruning(idsOf(u.runs)...)
	a, err := u.env.accountWith(store, journal.Start{Origin: journal.OriginUndo, Undoes: idsOf(u.runs)})
	if err != nil {
		return err
	}
	plans, err := u.plan(ctx, a)
	if err != nil {
		return err
	}
	writes := 0
	for _, plan := range plans {
		plan.show()
		writes += plan.writes()
	}
	if u.dryRun {
		for _, gap := range u.incompleteJournals() {
			u.env.say("Warning: %v", gap)
		}
		u.env.say("This was a dry run, so nothing was changed.")
		return nil
	}
	if err := u.env.confirm(ctx, u.yes || writes == 0, undoLine(idsOf(u.runs))); err != nil {
		return err
	}
	if err := carryOut(ctx, plans); err != nil {
		return unfinished("the undo", err, u.again())
	}
	if err := u.whatIsLeft(plans); err != nil {
		return fmt.Errorf("%w\n\n%s", err, safeRevertAdvice)
	}
	if writes == 0 {
		u.env.say("There is nothing to write: this is already undone.\n%s", safeRevertAdvice)
		return nil
	}
	redo := append([]string{a.RunID()}, u.list.EarlierUndos(u.runs)...)
	u.env.say("Undone. To redo the change, run:\n\n  %s\n\n%s", undoLine(redo), safeRevertAdvice)
	return nil
}

// plan leaves out the domains that an earlier undo has finished, perhaps in another account.
func (u *undoRun) plan(ctx context.Context, a *account.Account) (plans []*domainUndo, _ error) {
	for _, domain := range journal.Domains(u.runs...) {
		plan := &domainUndo{env: u.env, account: a, runs: u.list.LeftToReverse(u.runs, domain), domain: domain}
		if len(plan.runs) == 0 {
			continue
		}
		if err := plan.prepare(ctx); err != nil {
			return nil, err
		}
		plan.wasChecked = !slices.ContainsFunc(plan.runs, func(run journal.Run) bool { return !u.list.WasChecked(run, domain) })
		if plan.unreachable == nil || !plan.wasChecked {
			plans = append(plans, plan)
		}
	}
	return plans, nil
}

// carryOut goes on to the next domain after a failure.
func carryOut(ctx context.Context, plans []*domainUndo) error {
	var failures []error
	for _, plan := range plans {
		failed := plan.write(ctx)
		if len(failed) == 0 && plan.leftAlone() == 0 && (plan.writes() > 0 || !plan.wasChecked) {
			plan.account.NoteCovered(ctx, plan.domain, plan.runs)
		}
		failures = append(failures, failed...)
		if ctx.Err() != nil && len(failures) > 0 {
			break
		}
	}
	return errors.Join(failures...)
}

// whatIsLeft says why the runs are not wholly reversed, or gives nil.
// It reads the journal again, since a provider alias that had not written yet holds no lock.
func (u *undoRun) whatIsLeft(plans []*domainUndo) error {
	now, err := listRuns(u.env, u.list.store)
	left := append(u.incompleteJournals(), err)
	leftAlone, domains := 0, []string{}
	for _, plan := range plans {
		if plan.leftAlone() > 0 {
			leftAlone, domains = leftAlone+plan.leftAlone(), append(domains, record.Printable(plan.domain))
		}
	}
	if i := slices.IndexFunc(u.runs, now.HasGrown); i >= 0 {
		left = append(left, fmt.Errorf("run %s has written more since the undo began. Stop it or let it end, and then run:\n\n  %s",
			u.runs[i].ID, u.again()))
	} else if u.hasNewLabelledRun(now) {
		left = append(left, errors.New("another run with that label has begun since the undo did. Stop it or let it end, and then undo again."))
	} else if leftAlone > 0 {
		left = append(left, fmt.Errorf("the undo left %s alone in %s, as listed above. Nothing else is left to reverse.",
			record.CountOf(leftAlone, "change"), strings.Join(domains, ", ")))
	}
	return errors.Join(left...)
}

func (u *undoRun) hasNewLabelledRun(now runList) bool {
	return u.label != "" && slices.ContainsFunc(now.listed(), func(run journal.Run) bool {
		earlier, _ := u.list.Run(run.ID)
		return !undo.MayHaveWritten(earlier) && run.Label == u.label && run.Origin == journal.OriginTerraform
	})
}

func (u *undoRun) incompleteJournals() (gaps []error) {
	for _, run := range u.runs {
		if run.Incomplete {
			gaps = append(gaps, u.list.incomplete(run))
		}
	}
	return gaps
}

// again names the runs, so that it does the same whatever has run since.
func (u *undoRun) again() string {
	if u.yes {
		return undoLine(idsOf(u.runs)) + " --yes"
	}
	return undoLine(idsOf(u.runs))
}

func idsOf(runs []journal.Run) (ids []string) {
	for _, run := range runs {
		ids = append(ids, run.ID)
	}
	return ids
}

func undoLine(ids []string) string { return program + " undo " + strings.Join(ids, " ") }

// unfinished does not wrap the error, so that the command comes last, after an interrupt too.
func unfinished(what string, err error, command string) error {
	next := advice(err)
	if unsaved, isUnsaved := errors.AsType[*backup.SaveError](err); isUnsaved {
		next = "\nThe write was not sent. " + copyHistoryAdvice(unsaved.Dir)
	}
	return fmt.Errorf("%s did not finish:\n  %s%s\n\nTo finish it, run:\n\n  %s",
		what, strings.ReplaceAll(err.Error(), "\n", "\n  "), next, command)
}
