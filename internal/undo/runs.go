package undo

import (
	"slices"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
)

// UndoneBy gives the id of the undo that has reversed a run, or "". Runs are all that are known.
// An undo no longer counts once another has begun to reverse it in turn.
func UndoneBy(runs []journal.Run, id string) string {
	undosOf := func(id string, among []journal.Run) []journal.Run {
		return slices.DeleteFunc(slices.Clone(among), func(r journal.Run) bool { return !slices.Contains(r.Undoes, id) })
	}
	for _, undo := range undosOf(id, runs) {
		others := slices.DeleteFunc(slices.Clone(runs), func(r journal.Run) bool { return r.ID == id })
		stands := func(redo journal.Run) bool { return len(redo.Writes()) > 0 && UndoneBy(others, redo.ID) == "" }
		if undo.Finished && !slices.ContainsFunc(undosOf(undo.ID, others), stands) {
			return undo.ID
		}
	}
	return ""
}

// EndedShortlyBefore reports whether a run ended within an hour before another began, as a failure does before its retry.
func EndedShortlyBefore(earlier, later journal.Run) bool {
	return later.Time.Sub(earlier.End()) <= time.Hour
}
