package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/backup"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/undo"
)

// This file words the choice of runs, whose rules are in the undo package.

const mostListedRuns = 10

// runList is the runs of a store.
type runList struct {
	undo.Log
	env   Environment
	store *backup.Store
}

func listRuns(env Environment, store *backup.Store) (runList, error) {
	runs, err := store.Runs()
	if err != nil {
		return runList{}, fmt.Errorf("the journal cannot be listed: %w; set %s to its folder", err, backup.DirVariable)
	}
	return runList{undo.NewLog(runs), env, store}, nil
}

// listed gives the runs that history shows.
func (l runList) listed() []journal.Run {
	return slices.DeleteFunc(slices.Clone(l.Runs), func(run journal.Run) bool { return !undo.MayHaveWritten(run) })
}

// choose gives the runs to reverse, oldest first, and tells the user which they are. It leaves out those with nothing to reverse.
// Unattended means that nobody will see the choice before it is carried out.
func (l runList) choose(ids []string, label string, unattended bool) (chosen []journal.Run, err error) {
	var asked []journal.Run
	switch only, hasOnlyOne := l.Only(); {
	case label != "":
		asked, err = l.labelled(label)
	case len(ids) > 0:
		asked, err = l.named(ids)
	case hasOnlyOne && l.store.IsNamed():
		asked = []journal.Run{only}
	case unattended:
		err = l.refuseToGuess()
	default:
		asked, err = l.newest()
	}
	if err != nil {
		return nil, err
	}
	for _, run := range asked {
		switch by := l.UndoneBy(run); {
		case run.StillGoing:
			return nil, fmt.Errorf("nothing was changed, since run %s is still going. Stop it or let it end, and then undo it.", run.ID)
		case run.Err != nil:
			return nil, fmt.Errorf("%w. Nothing was changed. %s", run.Err, l.restoreAdvice(run))
		case by != "":
			l.env.say("Run %s is already undone, by run %s. Nothing was changed for it.", run.ID, by)
		case !undo.MayHaveWritten(run):
			l.env.say("Run %s wrote nothing, so there is nothing to undo for it.", run.ID)
		default:
			l.env.say("Undoing %s.", l.describe(run))
			chosen = slices.Insert(chosen, 0, run)
		}
	}
	if len(chosen) > 0 && label == "" {
		l.mentionEarlierApplies(chosen[0])
	}
	return chosen, nil
}

// named gives the runs with these ids, newest first.
func (l runList) named(ids []string) ([]journal.Run, error) {
	wanted := map[string]bool{}
	for _, id := range ids {
		id = strings.ToLower(strings.TrimSpace(id))
		if _, isKnown := l.Run(id); !isKnown {
			return nil, fmt.Errorf("there is no run %q. To list the runs with their ids, run:\n\n  %s history", record.Shorten(id), program)
		}
		wanted[id] = true
	}
	return slices.DeleteFunc(slices.Clone(l.Runs), func(run journal.Run) bool { return !wanted[run.ID] }), nil
}

var whyUnclear = map[undo.Cause]string{
	undo.NewestWasRefused:   "the newest run wrote nothing: Hover refused it. An earlier run may have been a good one",
	undo.LabelSpansOverADay: "the runs with that label span more than a day, so they may not be one change",
	undo.OtherRunBetween:    "an apply or restore without that label ran between those that have it",
	undo.LabelUnknown:       "the journal of a run from about the same time is damaged, so its label is not known",
}

func (l runList) labelled(label string) ([]journal.Run, error) {
	runs, err := l.Labelled(label)
	switch unclear, isUnclear := errors.AsType[*undo.ChoiceError](err); {
	case !isUnclear:
		return runs, err
	case unclear.Cause != undo.NoRun:
		return nil, l.askWhich(whyUnclear[unclear.Cause], unclear.Runs)
	case len(unclear.Runs) == 0:
		return nil, fmt.Errorf("no apply or restore has the label %q: %s", record.Shorten(label), l.noRuns())
	default:
		return nil, fmt.Errorf("no apply or restore has the label %q. If that apply failed before its first write, there is nothing to undo. "+
			"To see the labels, run:\n\n  %s history", record.Shorten(label), program)
	}
}

// newest gives the run to propose to a person.
func (l runList) newest() ([]journal.Run, error) {
	run, err := l.Newest()
	switch unclear, isUnclear := errors.AsType[*undo.ChoiceError](err); {
	case !isUnclear:
		return []journal.Run{run}, nil
	case unclear.Cause != undo.NoRun:
		return nil, l.askWhich(whyUnclear[unclear.Cause], latest(unclear.Runs))
	case len(l.listed()) == 0:
		return nil, errors.New(l.noRuns())
	default:
		return nil, l.askWhich("no apply or restore is in the journal", latest(l.listed()))
	}
}

// refuseToGuess is for --yes without a run. An apply that failed before its first write
// is in no journal, so the newest run may be the good one before it.
func (l runList) refuseToGuess() error {
	newest, err := l.newest()
	if err != nil {
		return guessError{err}
	}
	return guessError{fmt.Errorf("nothing was changed, since --yes needs a run's id or --label. The newest apply or restore is this one:\n\n"+
		"%s\nIt may be older than the change that you mean. To undo it, run:\n\n  %s --yes", l.text(newest), undoLine(idsOf(newest)))}
}

func latest(runs []journal.Run) []journal.Run { return runs[:min(len(runs), mostListedRuns)] }

// askWhich lists the runs to choose from.
func (l runList) askWhich(why string, runs []journal.Run) error {
	return fmt.Errorf("nothing was changed, since %s. Choose from these runs:\n\n%s\n"+
		"See what each wrote with \"%s history\", and then run:\n\n  %s",
		why, l.rows(runs), program, undoLine([]string{"RUN..."}))
}

func (l runList) noRuns() string {
	if l.store.IsOff() {
		return fmt.Sprintf("no journal is kept, since %s is %q. Unset it, or set it to the journal's folder.", backup.DirVariable, backup.Off)
	}
	dir, _ := l.store.RunsDir() // the listing would have failed
	return fmt.Sprintf("there is no run in %s. If the provider has a backup_dir, set %s to the same.", dir, backup.DirVariable)
}

// restoreAdvice is for a run that the journal does not fully describe.
func (l runList) restoreAdvice(run journal.Run) string {
	var commands []string
	for file, point := range l.store.Points() {
		if point.Run == run.ID {
			commands = append(commands, "  "+restoreLine(point.Domain, file.Path)+" --prune")
		}
	}
	if len(commands) == 0 {
		return "The run has no restore point either. Check its domains in Hover's control panel."
	}
	return "To go back to the records from before the run, use its restore point. " +
		"That also deletes every record that was added since, by anyone, so read its list before you confirm:\n\n" +
		strings.Join(commands, "\n")
}

// mentionEarlierApplies is for a failed apply and its retry, which are two runs. It prints
// no command, since an earlier apply may as well be the good one that made the zone.
func (l runList) mentionEarlierApplies(oldest journal.Run) {
	if earlier := l.AppliesShortlyBefore(oldest); len(earlier) > 0 {
		l.env.say("\nTerraform also wrote in the hour before:\n%s"+
			"This undo leaves those runs alone. If one was a failed try at the same change, undo that run as well.\n", l.rows(latest(earlier)))
	}
}

func (l runList) rows(runs []journal.Run) string {
	var rows strings.Builder
	for _, run := range runs {
		fmt.Fprintf(&rows, "  %s\n", l.describe(run))
	}
	return rows.String()
}

func (l runList) describe(run journal.Run) string {
	facts := []string{record.Printable(run.Origin), roughly(l.env.Clock.Now().Sub(run.Time)) + " ago"}
	if run.Folder != "" {
		facts = append(facts, "in "+record.Printable(run.Folder))
	}
	if run.Label != "" {
		facts = append(facts, fmt.Sprintf("label %q", run.Label))
	}
	if !undo.MayHaveWritten(run) {
		facts = append(facts, "wrote nothing")
	}
	return fmt.Sprintf("run %s (%s)", run.ID, strings.Join(facts, ", "))
}

// roughly spells a duration in its largest unit.
func roughly(age time.Duration) string {
	switch {
	case age >= 48*time.Hour:
		return record.CountOf(int(age.Hours()/24), "day")
	case age >= 2*time.Hour:
		return record.CountOf(int(age.Hours()), "hour")
	case age >= time.Minute:
		return record.CountOf(int(age.Minutes()), "minute")
	default:
		return record.CountOf(int(max(age, 0).Seconds()), "second")
	}
}
