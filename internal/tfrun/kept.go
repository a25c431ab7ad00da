package tfrun

import (
	"github.com/terraformproviderhover/terraform-provider-hover/internal/backup"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
)

// A resource that gives up a shared record may be planned before the resource that keeps it. Its own notes are then
// closed, so the keeper's plan leaves it a note in the history's folder. Two rules tie that note to one plan:
//   - A refresh gives the object a number that no note has, and Terraform carries the number to that plan's apply.
//   - The first call without a refresh takes the note away. A plan with -refresh=false thus leaves none for its apply.

// tellEarlierRemovers leaves a note for each resource that gives up, unaware of the keeper, a record that the keeper holds.
func (r *Run) tellEarlierRemovers(keeper *intent) {
	for _, kept := range keeper.uses {
		if kept.role != keeps && kept.isKeptByAnother() {
			continue // it may drop the record too, and then one of the two has to delete it
		}
		for _, other := range r.ledger.atName(keeper.domain, kept.Name) {
			if other.Key() == kept.Key() && other.by.object != keeper.object && judgeShared(kept, other).kind == Rewritten {
				_ = r.History().NoteKept(other.by.object.keptNote, reconcile.Digest(kept.Key())) // or else the keeper writes it again
			}
		}
	}
}

// takeKeptNote gives the digests of the records that the object's plan found another resource to keep.
// Only a write may go by them: to a plan, they may be left over from an earlier one.
func (r *Run) takeKeptNote(notes Notes) []string {
	self := r.object(&notes)
	self.takeNote.Do(func() {
		if r.Account != nil {
			self.keptByLaterPlan = r.History().TakeKept(backup.KeptNote{Object: notes.Ticket, Number: notes.KeptNoteNumber})
		}
	})
	return self.keptByLaterPlan
}
