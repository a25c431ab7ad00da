package tfrun

import (
	"cmp"
	"crypto/rand"
	"sync"
	"sync/atomic"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/backup"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/drift"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// object is what a run knows of one object in Terraform's state, from one call to the next.
type object struct {
	facts
	// planned is closed, by endWaits, once the object's plan is in the ledger.
	planned  chan struct{}
	endWaits func()

	// stateNote is the note that the state had when this run planned the object, and nil until then.
	stateNote *ApplyNote
	// priorOfFirstCall is set once the object is planned as an update. With -replace, a second call then plans a create.
	priorOfFirstCall *Resource
	// released are the records that this update stops managing.
	released []record.Record

	// outsideChanges is set by a refresh. It may read the journal, so only a plan with a change calls it.
	outsideChanges func(planned []record.Record) []drift.Change

	// keptNote names the file that says who keeps a record of this object. A refresh sets it.
	keptNote backup.KeptNote
	// kept is what that file said, once takeNote has run.
	kept     []backup.Kept
	takeNote sync.Once
	// givesUp is set once the apply begins to destroy the object, or to give a record resource another value.
	givesUp atomic.Bool
}

// facts are the part of an object that the rules for a shared record go by.
type facts struct {
	// refreshed means that this run has refreshed the object, which proves that the run is a plan.
	// A run that has not is an apply or a plan with -refresh=false, and those two look alike.
	refreshed bool
	imported  bool
	adoptedAt int64
	// ids are a record resource's: the one in the state file, and then the refreshed one if that differs.
	ids []string
}

// object finds the object that the notes belong to, and gives them a ticket if they have none.
func (r *Run) object(notes *Notes) *object {
	notes.Ticket = cmp.Or(notes.Ticket, rand.Text())
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.objects[notes.Ticket] == nil {
		planned := make(chan struct{})
		r.objects[notes.Ticket] = &object{
			facts: facts{adoptedAt: notes.AdoptedAt}, planned: planned, endWaits: sync.OnceFunc(func() { close(planned) }),
		}
	}
	return r.objects[notes.Ticket]
}
