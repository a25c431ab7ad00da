// Package tfrun holds the rules of one Terraform plan or apply: which resource means
// to do what, which records are claimed, deletes that go together, and creates that
// wait for a delete. It knows nothing of the plugin framework.
package tfrun

import (
	"context"
	"sync"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/backup"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/clock"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// listingAge keeps a long apply from deciding on an old listing.
const listingAge = 2 * time.Minute

// Run is safe for concurrent use, and lives for one plan or one apply.
type Run struct {
	*account.Account
	// Ledger collects what the resources mean to do.
	Ledger Ledger

	clock   clock.Clock
	mu      sync.Mutex
	domains map[string]*domainRun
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
	// nextRemoval is closed, and replaced, whenever the run removes a record.
	nextRemoval    chan struct{}
	blockedCreates []write
	gathering      *deleteBatch
}

// New sends nothing.
func New(a *account.Account, clk clock.Clock) *Run {
	return &Run{Account: a, clock: clk, domains: map[string]*domainRun{}}
}

func (r *Run) domain(name string) *domainRun {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.domains[name] == nil {
		r.domains[name] = &domainRun{
			run: r, name: name, nextRemoval: make(chan struct{}),
			claimed: map[record.Key]bool{}, written: map[record.Record]bool{}, created: map[record.Key]bool{}, removed: map[record.Key]bool{},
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

// IsClaimed reports whether a resource writes or adopts the record in this apply.
func (r *Run) IsClaimed(domain string, key record.Key) bool { return r.domain(domain).Claims(key) }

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

// applying are the neighbours of a write. At apply Terraform plans each changed resource
// again just before it runs, so what the ledger shows as staying is as good as claimed.
type applying struct {
	*domainRun
	// spared are records that this one write must leave, whoever else wants them.
	spared map[record.Key]bool
}

func (a applying) Claims(key record.Key) bool {
	return a.spared[key] || a.domainRun.Claims(key) || a.run.Ledger.stays(a.name, key)
}

func situation(live account.Live, neighbours reconcile.Neighbours) reconcile.Situation {
	return reconcile.Situation{Live: live.Entries, IsSpareDefault: live.IsSpareDefault, Neighbours: neighbours}
}

// change is account.Change for this run. It notes the plan before any of it is sent,
// since the next writer decides as soon as the lock is free.
func (d *domainRun) change(ctx context.Context, request account.Request, decide func(account.Live) (reconcile.Plan, error)) (account.Result, error) {
	request.Domain, request.Origin = d.name, backup.OriginTerraform
	result, err := d.run.Change(ctx, request, func(live account.Live) (reconcile.Plan, error) {
		plan, err := decide(live)
		if err == nil && len(plan.Conflicts) == 0 {
			d.note(plan)
		}
		return plan, err
	})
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

// AtStart gives the contents that a set had before this run wrote to it, in no order.
func (r *Run) AtStart(live account.Live, set record.SetKey) map[string]bool {
	d := r.domain(live.Name)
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
	return contents
}
