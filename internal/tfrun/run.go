// Package tfrun makes the decisions of one Terraform plan or apply. Terraform's calls arrive as
// Refresh, Review, Apply and Destroy, in any order of resources. It knows nothing of the plugin framework.
package tfrun

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/clock"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// createAge is the oldest listing on which a record is created or adopted.
const createAge = 2 * time.Minute

// Run is safe for concurrent use, and lives for one plan or one apply.
type Run struct {
	// Account is nil while the provider's settings are unknown. Only Review works then.
	*account.Account
	clock   clock.Clock
	lint    LintSettings
	onDrift DriftSettings
	history history
	ledger  ledger
	// applying is set by the first Apply or Destroy, which proves that the run is an apply. See also facts.refreshed.
	applying               atomic.Bool
	hasPlanned, waitRanOut atomic.Bool
	mentioned              sync.Map

	mu      sync.Mutex
	domains map[string]*domainRun
	objects map[string]*object
}

// domainRun is what the run has done in one domain.
type domainRun struct {
	run  *Run
	name string

	mu sync.Mutex
	// claimed are the records that some resource writes or adopts, and no other may remove.
	claimed map[record.Key]bool
	written map[record.Record]bool
	// created were not there before this run, and removed were.
	created, removed                        map[record.Key]bool
	nameserversClaimed, nameserversRestored bool
	// leftByDestroy has the nameservers and the forward as the destroys of this apply have left them.
	leftByDestroy []record.Record
	// nextRemoval is closed, and replaced, whenever the run removes a record.
	nextRemoval    chan struct{}
	blockedCreates []write
	gathering      *deleteBatch
	omittedTTLs    map[record.SetKey]bool
}

// New sends nothing.
func New(a *account.Account, clk clock.Clock, lint LintSettings, onDrift DriftSettings) *Run {
	return &Run{
		Account: a, clock: clk, lint: lint, onDrift: onDrift, ledger: ledger{domains: map[string]*domainLedger{}},
		domains: map[string]*domainRun{}, objects: map[string]*object{},
		history: history{lastApply: sync.OnceValue(func() time.Time { return a.History().LastStart(journal.OriginTerraform) })},
	}
}

// FirstMention is true once per domain and topic, so that a hundred resources give one warning.
func (r *Run) FirstMention(domain, topic string) bool {
	_, mentioned := r.mentioned.LoadOrStore([2]string{domain, topic}, true)
	return !mentioned
}

func (r *Run) domain(name string) *domainRun {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.domains[name] == nil {
		r.domains[name] = &domainRun{
			run: r, name: name, nextRemoval: make(chan struct{}), omittedTTLs: map[record.SetKey]bool{},
			claimed: map[record.Key]bool{}, written: map[record.Record]bool{},
			created: map[record.Key]bool{}, removed: map[record.Key]bool{},
		}
	}
	return r.domains[name]
}

// claim keeps the rest of the run from removing the records, and gives those that nobody had claimed.
func (d *domainRun) claim(records ...record.Record) (first []record.Record) {
	d.mu.Lock()
	defer d.mu.Unlock()
	first = record.Filter(records, func(r record.Record) bool { return !d.claimed[r.Key()] })
	for _, r := range first {
		d.claimed[r.Key()] = true
	}
	return first
}

// Claims, Wrote and Removed make a domainRun the reconcile.Neighbours of a preview.
func (d *domainRun) Claims(key record.Key) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.claimed[key]
}

func (d *domainRun) Wrote(r record.Record) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.written[r]
}

func (d *domainRun) Removed(key record.Key) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.removed[key]
}

// neighbours are those of a write. At apply Terraform plans each changed resource again
// just before it runs, so what the ledger shows as staying is as good as claimed.
type neighbours struct {
	*domainRun
	keptByAnother record.Key
}

func (n neighbours) Claims(key record.Key) bool {
	return key == n.keptByAnother || n.domainRun.Claims(key) ||
		n.run.ledger.has(n.name, key, func(use recordUse) bool { return use.role.stays() })
}

func situation(live account.Live, neighbours reconcile.Neighbours) reconcile.Situation {
	return reconcile.Situation{Live: live.Entries, IsSpareDefault: live.IsSpareDefault, Neighbours: neighbours}
}

// decider plans a write on the domain's current records. It may be called more than once.
type decider func(account.Live) (reconcile.Plan, error)

// change is account.Change for this run. A zone is one change for many records, so it always reads first.
func (d *domainRun) change(ctx context.Context, kind Kind, decide decider) (account.Result, error) {
	// The plan is noted before any of it is sent, since the next writer decides as soon as the lock is free.
	request := account.Request{Domain: d.name, Accepted: d.note}
	if kind != Zone {
		request.MaxAge = createAge
	}
	result, err := d.run.Change(ctx, request, decide)
	if len(result.Removed) > 0 {
		d.mu.Lock()
		defer d.mu.Unlock()
		close(d.nextRemoval)
		d.nextRemoval = make(chan struct{})
	}
	return result, err
}

func (d *domainRun) note(plan reconcile.Plan) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, write := range plan.Writes {
		d.written[write.New] = true
		if key := write.New.Key(); !d.removed[key] && (write.Old == nil || write.Old.Key() != key) {
			d.created[key] = true
		}
	}
	for _, gone := range plan.Removed {
		d.removed[gone.Key()] = true
	}
}

// atStart gives the sorted contents that a set had before this run wrote to it. It never gives nil.
func (d *domainRun) atStart(live account.Live, set record.SetKey) []string {
	d.mu.Lock()
	defer d.mu.Unlock()
	contents := map[string]bool{}
	for _, entry := range live.Entries {
		if entry.SetKey() == set && entry.IsIdentified() && !d.created[entry.Key()] {
			contents[entry.Content] = true
		}
	}
	for key := range d.removed {
		if key.Name == set.Name && key.Type == set.Type && !d.created[key] {
			contents[key.Content] = true
		}
	}
	return append([]string{}, slices.Sorted(maps.Keys(contents))...)
}
