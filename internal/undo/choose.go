package undo

import (
	"slices"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
)

// This file has the rules for which runs to reverse, where the user gave no ids.

const (
	maxLabelSpan = 24 * time.Hour
	// retryWindow is how soon a retry follows a failed apply.
	retryWindow = time.Hour
)

// Cause is why choosing a run would be a guess.
type Cause int

const (
	// NoRun means that there is no apply or restore to choose.
	NoRun Cause = iota + 1
	// NewestWasRefused means that the newest run wrote nothing, and the one before it may have been a good one.
	NewestWasRefused
	LabelSpansOverADay
	OtherRunBetween
	// LabelUnknown means that a run of about the same time has lost its label with its journal.
	LabelUnknown
)

// ChoiceError means that the user has to give ids.
type ChoiceError struct {
	Cause Cause
	// Runs are those to choose from, newest first.
	Runs []journal.Run
}

func (e *ChoiceError) Error() string { return "it is not clear which run to undo" }

// MayHaveWritten is false for a run that is known to have changed nothing.
func MayHaveWritten(run journal.Run) bool {
	return run.Err != nil || run.Incomplete || len(run.Writes()) > 0
}

func isUndoOrRoutine(run journal.Run) bool {
	return run.Origin == journal.OriginUndo || journal.IsRoutine(run.Origin)
}

// appliesAndRestores gives those that sent a write, newest first.
func (l Log) appliesAndRestores() []journal.Run {
	return slices.DeleteFunc(slices.Clone(l.Runs), func(run journal.Run) bool {
		return isUndoOrRoutine(run) || (!MayHaveWritten(run) && len(run.Refused) == 0)
	})
}

// Newest gives the run to propose to a person. An error is a *ChoiceError.
func (l Log) Newest() (journal.Run, error) {
	switch runs := l.appliesAndRestores(); {
	case len(runs) == 0:
		return journal.Run{}, &ChoiceError{NoRun, runs}
	case !MayHaveWritten(runs[0]):
		return journal.Run{}, &ChoiceError{NewestWasRefused, runs}
	default:
		return runs[0], nil
	}
}

// Only gives the log's one apply or restore, and false where it has none or several. Those that sent no write count too.
func (l Log) Only() (journal.Run, bool) {
	if runs := slices.DeleteFunc(slices.Clone(l.Runs), isUndoOrRoutine); len(runs) == 1 {
		return runs[0], true
	}
	return journal.Run{}, false
}

// Labelled gives the applies and restores that have the label, newest first. An error is a *ChoiceError.
func (l Log) Labelled(label string) ([]journal.Run, error) {
	runs := l.appliesAndRestores()
	hasOtherLabel := func(run journal.Run) bool { return run.Label != label }
	labelled := slices.DeleteFunc(slices.Clone(runs), hasOtherLabel)
	if len(labelled) == 0 {
		return nil, &ChoiceError{NoRun, runs}
	}
	newest, oldest := labelled[0], labelled[len(labelled)-1]
	unknown := slices.DeleteFunc(slices.Clone(runs), func(run journal.Run) bool {
		return run.Format != 0 || run.Time.Before(newest.Time.Add(-maxLabelSpan)) || run.Time.After(oldest.Time.Add(maxLabelSpan))
	})
	span := slices.DeleteFunc(runs, func(run journal.Run) bool {
		isOutside := l.position[run.ID] < l.position[newest.ID] || l.position[run.ID] > l.position[oldest.ID]
		return isOutside || (hasOtherLabel(run) && !MayHaveWritten(run))
	})
	switch {
	case newest.End().Sub(oldest.Time) > maxLabelSpan:
		return nil, &ChoiceError{LabelSpansOverADay, span}
	case len(unknown) > 0:
		return nil, &ChoiceError{LabelUnknown, append(labelled, unknown...)}
	case len(span) > len(labelled):
		return nil, &ChoiceError{OtherRunBetween, span}
	default:
		return labelled, nil
	}
}

// AppliesShortlyBefore gives the applies of the hour before a run that are not undone, newest first. One may be a failed first try.
func (l Log) AppliesShortlyBefore(later journal.Run) []journal.Run {
	return slices.DeleteFunc(slices.Clone(l.Runs[l.position[later.ID]+1:]), func(run journal.Run) bool {
		return later.Origin == journal.OriginUndo || run.Origin != journal.OriginTerraform || !MayHaveWritten(run) ||
			later.Time.Sub(run.End()) > retryWindow || l.UndoneBy(run) != ""
	})
}
