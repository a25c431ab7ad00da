package tfrun

import (
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/backup"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// A resource that gives up a shared record may be planned before the resource that keeps it. Terraform has then stored
// its private state already, so the plan writes a file in the history's folder instead. Two rules tie that note to one plan:
//   - A refresh gives the object a number that no note has, and Terraform carries the number to that plan's apply.
//   - An apply, or a plan with -refresh=false, reads the note and deletes it. Such a plan thus leaves none for its own apply.

// noteKeepers compares a plan with those before it. For each resource that may drop a record, it notes who may keep it.
// A failure is ignored, since the keeper is also planned to write the record again.
func (r *Run) noteKeepers(own *intent) {
	note := func(keeper, remover recordUse) {
		if keeper.mayKeep() && remover.mayDrop() && remover.by.refreshed {
			kept := backup.Kept{Digest: reconcile.Digest(keeper.Key()), By: keeper.by.object.keptNote.Object}
			_ = r.History().NoteKept(remover.by.object.keptNote, kept)
		}
	}
	for _, use := range own.uses {
		for _, other := range r.ledger.atName(own.domain, use.Name) {
			if other.Key() == use.Key() && other.by.object != own.object {
				note(use, other)
				note(other, use)
			}
		}
	}
}

// takeKeptNote reads an object's note once, and deletes the file.
func (r *Run) takeKeptNote(notes Notes) []backup.Kept {
	self := r.object(&notes)
	self.takeNote.Do(func() {
		if r.Account != nil {
			self.kept = r.History().TakeKept(backup.KeptNote{Object: notes.Ticket, Number: notes.KeptNoteNumber})
		}
	})
	return self.kept
}

// keptAtApply gives the test for the records that an object must leave for another. Do not use it in a plan,
// where the note may be an earlier plan's. It leaves out a record whose keeper this apply has destroyed or given another value.
// That happens if the keeper's value was unknown in the plan, or if a later plan wrote the note after this plan was saved.
func (r *Run) keptAtApply(notes Notes, refreshed ApplyNote) func(record.Record) bool {
	isNoted, digests := map[string]bool{}, []string{}
	for _, kept := range r.takeKeptNote(notes) {
		isNoted[kept.Digest] = true
		if !r.object(&Notes{Ticket: kept.By}).givesUp.Load() {
			digests = append(digests, kept.Digest)
		}
	}
	unnoted := slices.DeleteFunc(slices.Clone(refreshed.KeptByAnother), func(digest string) bool { return isNoted[digest] })
	return digestTest(append(digests, unnoted...))
}
