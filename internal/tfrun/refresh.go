package tfrun

import (
	"context"
	"slices"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/backup"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// planPatience bounds the wait for another resource's plan. Terraform asks for that straight after the
// resource's refresh, but never with -refresh-only, and OpenTofu never for a resource in a removed block.
const planPatience = 10 * time.Second

// Refreshed is a resource as it is at Hover now.
type Refreshed struct {
	// Entries are its records in display order. A record resource or a set that has none is gone.
	Entries  []record.Entry
	Findings []Finding
	Notes    Notes
}

// Refresh reads the records of a resource's state, and prepares its plan. Nameservers must be up to date already.
func (r *Run) Refresh(ctx context.Context, state Resource, notes Notes, imported bool) (Refreshed, error) {
	hadTicket := notes.Ticket != ""
	self, now := r.object(&notes), Refreshed{}
	self.refreshed, self.imported, self.ids = true, imported, []string{state.ID}
	notes.KeptNoteNumber = r.History().FreeKeptNumber(notes.Ticket)
	self.keptNote = backup.KeptNote{Object: notes.Ticket, Number: notes.KeptNoteNumber}
	if held := state.holds(); !hadTicket && len(held) > 0 && r.ledger.has(state.Domain, held[0].Key(), isDestroyedUnrefreshed) {
		self.endWaits() // Terraform 1.11 has planned it already, under another ticket
	}
	if state.Kind != Nameservers {
		confirmWhen := account.IfLacking(state.Records)
		if imported {
			confirmWhen = account.IfEmpty
		}
		live, err := r.Read(ctx, state.Domain, confirmWhen)
		if err != nil || notes.Yielded {
			return now, err
		}
		holding := holdingOf(state, notes, live.Entries)
		now.Entries, now.Findings = holding.Entries, r.refreshWarnings(state, holding)
		if imported {
			notes = r.noteImport(self, notes, holding.Entries, live)
		} else {
			notes = r.noteDrift(self, compareRecords(state, notes, holding, live.Entries))
		}
		state.Records, notes.Seen, notes.Ignored = record.Records(holding.Entries), holding.Seen, state.seeIgnored(live.Entries)
		if state.Kind == Record && len(now.Entries) > 0 {
			self.ids = slices.Compact(append(self.ids, now.Entries[0].ID))
		}
	}
	notes.ForApply = (ApplyNote{Imported: imported})
	if !imported {
		notes.ForApply = r.meetEarlierHolders(ctx, self, state)
	}
	now.Notes = notes
	return now, nil
}

func isDestroyedUnrefreshed(use recordUse) bool {
	return use.by.action == destroyed && !use.by.refreshed
}

func holdingOf(state Resource, notes Notes, live []record.Entry) reconcile.Holding {
	if state.Kind == Record {
		return reconcile.RefreshRecord(live, record.Entry{Record: state.Records[0], ID: state.ID})
	}
	return reconcile.RefreshScope(live, *state.asPrior(notes))
}

func (r *Run) refreshWarnings(state Resource, holding reconcile.Holding) []Finding {
	found := findings{domain: state.Domain}
	found.list(Copies, holding.Copied)
	if len(holding.Incomplete) > 0 && r.FirstMention(state.Domain, "incomplete") {
		found.add(Finding{Kind: Incomplete, Entries: holding.Incomplete})
	}
	if state.OneTTLPerSet {
		found.list(MixedLiveTTLs, record.MixedTTLs(record.Records(holding.Entries)))
	}
	return found.all
}

// meetEarlierHolders enters a resource as a holder of its records, and notes what it must do where another holds one too.
// Of two holders, only the one that is refreshed later can know of the other in time.
// Whether the plan may pass on that note is for sharingRules to say.
func (r *Run) meetEarlierHolders(ctx context.Context, self *object, state Resource) (note ApplyNote) {
	for held, earlier := range r.ledger.addHolder(state.Domain, self, state.Kind, state.holds()) {
		for _, other := range earlier {
			// Sets, zones and nameservers share only after create_before_destroy, where the adoption times differ.
			if state.Kind != Record && other.adoptedAt == self.adoptedAt {
				continue
			}
			r.awaitPlan(ctx, other)
			mayKeep, mayDrop := r.ledger.plannedUse(state.Domain, other, held)
			note.Rewrite = note.Rewrite || mayDrop
			if mayKeep {
				note.KeptByAnother = append(note.KeptByAnother, reconcile.Digest(held))
			}
		}
	}
	slices.Sort(note.KeptByAnother)
	return note
}

func (r *Run) awaitPlan(ctx context.Context, other *object) {
	select {
	case <-other.planned:
		return
	default:
	}
	if r.waitRanOut.Load() && !r.hasPlanned.Load() {
		return // with -refresh-only, every further wait would run out too
	}
	select {
	case <-other.planned:
	case <-ctx.Done():
	case <-r.clock.After(planPatience):
		r.waitRanOut.Store(true)
		other.endWaits()
	}
}
