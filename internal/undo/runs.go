package undo

import (
	"maps"
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
)

// Log is all the known runs. It answers which of them are undone, and is not safe for concurrent use.
type Log struct {
	// Runs are newest first.
	Runs     []journal.Run
	position map[string]int
	// undos has the positions of the undos of each run, and allUndos those of every undo. Both are newest first.
	undos    map[string][]int
	allUndos []int
	// parts and checked are filled as they are needed, since a run may have hundreds of domains.
	parts   map[int]map[string]journal.Run
	checked map[runInDomain]bool
}

// runInDomain is what the run at a position wrote to one domain.
type runInDomain struct {
	position int
	domain   string
}

// NewLog takes the runs newest first.
func NewLog(runs []journal.Run) Log {
	l := Log{
		Runs: runs, position: make(map[string]int, len(runs)), undos: map[string][]int{},
		parts: map[int]map[string]journal.Run{}, checked: map[runInDomain]bool{},
	}
	for i, run := range runs {
		l.position[run.ID] = i
	}
	for i, run := range runs {
		for _, id := range run.Undoes {
			if i < l.position[id] { // an undo comes after its run, which also keeps a damaged journal from making a loop
				l.undos[id], l.allUndos = append(l.undos[id], i), append(l.allUndos, i)
			}
		}
	}
	return l
}

// Run finds a run by its id.
func (l Log) Run(id string) (journal.Run, bool) {
	if i, isKnown := l.position[id]; isKnown {
		return l.Runs[i], true
	}
	return journal.Run{}, false
}

// part gives the run at a position, with only what it did in one domain.
func (l Log) part(position int, domain string) journal.Run {
	if l.parts[position] == nil {
		l.parts[position] = l.Runs[position].ByDomain()
	}
	return l.parts[position][domain]
}

func (l Log) wroteTo(position int, domain string) bool {
	return len(l.part(position, domain).Writes()) > 0
}

// UndoneBy gives the id of the undo that has reversed a run, or "". A run is undone when undos have covered
// all its writes in every domain. One whose journal is incomplete never is.
func (l Log) UndoneBy(run journal.Run) string {
	domains := journal.Domains(run)
	if run.Incomplete || len(domains) == 0 || slices.ContainsFunc(domains, func(domain string) bool { return !l.isCovered(run, domain) }) {
		return ""
	}
	// The undo that finished the job may have found nothing left to write. Then an earlier one is named.
	if wrote := l.EarlierUndos([]journal.Run{run}); len(wrote) > 0 {
		return wrote[0]
	}
	return l.Runs[l.undos[run.ID][0]].ID
}

// isCovered reports whether undos have reversed all that the run wrote to the domain. Finding nothing to write is not enough:
// a later run may have reversed it, and that run may yet be undone.
func (l Log) isCovered(run journal.Run, domain string) bool {
	return l.WasChecked(run, domain) && slices.ContainsFunc(l.undos[run.ID], func(undo int) bool {
		return l.Runs[undo].Finished || l.wroteTo(undo, domain)
	})
}

// WasChecked reports whether an undo left nothing of the run's writes in the domain, and no later undo may have brought one back.
func (l Log) WasChecked(run journal.Run, domain string) bool {
	own := runInDomain{l.position[run.ID], domain}
	if _, isKnown := l.checked[own]; !isKnown {
		i := slices.IndexFunc(l.undos[run.ID], func(undo int) bool { return l.covers(undo, own) })
		l.checked[own] = i >= 0 && !slices.ContainsFunc(l.allUndos, func(later int) bool {
			return l.mayHaveBroughtBack(later, l.undos[run.ID][i], own)
		})
	}
	return l.checked[own]
}

func (l Log) covers(undo int, own runInDomain) bool {
	run := l.part(own.position, own.domain)
	return l.Runs[undo].Finished || slices.ContainsFunc(l.part(undo, own.domain).Covered, func(c journal.Covered) bool {
		return c.Run == run.ID && c.Writes >= run.Attempts()[own.domain]
	})
}

// mayHaveBroughtBack reports whether a later undo may have restored a value of a run that was already undone.
// Say that run 3 overwrote run 2, and run 2 was then undone. Undoing run 3 puts run 2's value back. So does a redo.
// Later and covering are positions, of which a smaller one is newer. Covering is the undo that reversed the run.
func (l Log) mayHaveBroughtBack(later, covering int, own runInDomain) bool {
	if later >= covering || !slices.ContainsFunc(l.Runs[later].Undoes, func(id string) bool {
		return covering <= l.position[id] && l.position[id] <= own.position
	}) {
		return false
	}
	written := map[journal.Target]bool{}
	for _, w := range l.part(own.position, own.domain).Writes() {
		written[w.Target()] = true
	}
	changedOne := slices.ContainsFunc(l.part(later, own.domain).Writes(), func(w journal.Write) bool { return written[w.Target()] })
	return changedOne && !l.isCovered(l.Runs[later], own.domain)
}

// LeftToReverse gives what the runs wrote to the domain, leaving out each run that an undo has covered there.
func (l Log) LeftToReverse(runs []journal.Run, domain string) (parts []journal.Run) {
	for _, run := range runs {
		if l.wroteTo(l.position[run.ID], domain) && !l.isCovered(run, domain) {
			parts = append(parts, l.part(l.position[run.ID], domain))
		}
	}
	return parts
}

// EarlierUndos gives the ids of the undos that have reversed part of these runs and are not redone, newest first.
func (l Log) EarlierUndos(runs []journal.Run) (ids []string) {
	var positions []int
	for _, run := range runs {
		positions = append(positions, l.undos[run.ID]...)
	}
	slices.Sort(positions)
	for _, position := range slices.Compact(positions) {
		if undo := l.Runs[position]; len(undo.Writes()) > 0 && l.UndoneBy(undo) == "" {
			ids = append(ids, undo.ID)
		}
	}
	return ids
}

// HasGrown reports whether the log has more writes of a run than an earlier reading had.
func (l Log) HasGrown(earlier journal.Run) bool {
	now, isKnown := l.Run(earlier.ID)
	return isKnown && (now.Incomplete != earlier.Incomplete || !maps.Equal(now.Attempts(), earlier.Attempts()))
}
