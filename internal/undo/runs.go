package undo

import (
	"slices"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
)

// The functions here take all the known runs, newest first.

// UndoneBy gives the id of the undo that has reversed a run, or "".
// A run is no longer undone once a redo has begun: an undo of one of its undos.
func UndoneBy(runs []journal.Run, id string) string {
	isUndo := map[string]bool{}
	for _, run := range runs {
		isUndo[run.ID] = slices.Contains(run.Undoes, id)
	}
	isFinished := false
	for i, run := range runs {
		wrote := len(run.Undoes) > 0 && len(run.Writes()) > 0
		isRedo := wrote && slices.ContainsFunc(run.Undoes, func(undone string) bool { return isUndo[undone] })
		if isRedo && !isFinished && UndoneBy(runs[:i], run.ID) == "" {
			return ""
		}
		// The undo that finishes the job may have found nothing left to write. Then an earlier one is named.
		if isFinished = isFinished || (isUndo[run.ID] && run.Finished); isFinished && isUndo[run.ID] && wrote {
			return run.ID
		}
	}
	return ""
}

// EarlierUndos gives the ids of the undos that have reversed part of these runs, and that are not redone.
func EarlierUndos(runs []journal.Run, ids []string) (undos []string) {
	for _, run := range runs {
		isOfThese := slices.ContainsFunc(run.Undoes, func(id string) bool { return slices.Contains(ids, id) })
		if isOfThese && len(run.Writes()) > 0 && UndoneBy(runs, run.ID) == "" {
			undos = append(undos, run.ID)
		}
	}
	return undos
}

// EndedShortlyBefore reports whether a run ended within an hour before another began, as a failure does before its retry.
func EndedShortlyBefore(earlier, later journal.Run) bool {
	return later.Time.Sub(earlier.End()) <= time.Hour
}
