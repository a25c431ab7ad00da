package tfrun

import (
	"context"
	"slices"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// planPatience bounds the wait for a plan that Terraform is about to ask for, but never does with -refresh-only.
const planPatience = 10 * time.Second

// Sharing is what a resource knows of other holders of its records. It is stored in private state,
// so keep its keys. A refresh must decide it: Terraform plans a resource again at apply, in a new
// process, and all that reaches that from the plan is the refreshed state.
type Sharing struct {
	// AdoptedAt is when a create found its records there already, in nanoseconds, or 0.
	// That is how the successor of a deposed object looks, and the later one has the say.
	AdoptedAt int64 `json:"adopted_at,omitempty"`
	// Leaves means that another resource keeps the record, so a change must leave it and create beside it.
	Leaves bool `json:"leaves,omitempty"`
	// Guards means that another resource gives the record up unaware of this one. So this one must
	// be planned as an update, which claims the record at apply or writes it again.
	Guards bool `json:"guards,omitempty"`
}

// holding is a record as the resources of one kind hold it.
type holding struct {
	kind Kind
	key  record.Key
}

// Refreshed notes that a resource holds the records. It gives its Sharing for this plan, and the
// records that a later object has adopted, which its destroy must leave. Where an earlier holder's
// plan bears on that, it waits for the plan, which Terraform asks for straight after the refresh.
func (l *Ledger) Refreshed(ctx context.Context, domain string, kind Kind, adoptedAt int64, records []record.Record) (sharing Sharing, superseded []record.Record) {
	l.mu.Lock()
	defer l.mu.Unlock()
	ledger, earlierHolders := l.domain(domain), make([][]int64, len(records))
	sharing.AdoptedAt = adoptedAt
	for i, r := range records {
		held := holding{kind, r.Key()}
		earlierHolders[i] = ledger.holders[held]
		ledger.holders[held] = append(ledger.holders[held], adoptedAt)
	}
	for i, r := range records {
		if earlier := earlierHolders[i]; len(earlier) > 0 {
			if slices.Max(earlier) > adoptedAt {
				superseded = append(superseded, r)
			}
			if kind == Record || slices.Min(earlier) < adoptedAt {
				l.awaitPlans(ctx, ledger, holding{kind, r.Key()}, len(earlier))
			}
		}
		for _, earlier := range ledger.byName[r.Name] {
			if earlier.Key() == r.Key() && earlier.by.Kind == kind {
				mayKeep, mayDrop := earlier.Role == Keeps || earlier.Role == Undecided, earlier.Role == Drops || earlier.Role == Undecided
				sharing.Leaves = sharing.Leaves || (mayKeep && kind == Record)
				sharing.Guards = sharing.Guards || (mayDrop && mayGuard(kind, sharing, earlier.by))
			}
		}
	}
	return sharing, superseded
}

// mayGuard reports whether a holder may make up for another that drops their record: one that
// changes its value, or one that it superseded. Any other removal is more likely a mistake.
func mayGuard(kind Kind, keeper Sharing, dropper *Intent) bool {
	changesValue := dropper.Fate == Continues && kind == Record
	isDeposed := dropper.Fate == Destroyed && keeper.AdoptedAt > dropper.Sharing.AdoptedAt
	return kind == dropper.Kind && (changesValue || isDeposed)
}

// awaitPlans lets go of the ledger's lock while it waits.
func (l *Ledger) awaitPlans(ctx context.Context, ledger *domainLedger, held holding, earlier int) {
	limit := time.After(planPatience)
	for ledger.planned[held] < earlier && !l.plansNeverCame && ctx.Err() == nil {
		nextPlan, ranOut := ledger.nextPlan, false
		l.mu.Unlock()
		select {
		case <-nextPlan:
		case <-ctx.Done():
		case <-limit:
			ranOut = true
		}
		l.mu.Lock()
		l.plansNeverCame = l.plansNeverCame || ranOut
	}
}

func (ledger *domainLedger) countPlan(intent *Intent) {
	for _, r := range intent.Holds {
		ledger.planned[holding{intent.Kind, r.Key()}]++
	}
	close(ledger.nextPlan)
	ledger.nextPlan = make(chan struct{})
}
