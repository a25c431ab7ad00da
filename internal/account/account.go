// Package account is one process's view of a Hover account: a read cache, a
// write queue per domain, writes that are safe to repeat, and who holds which record.
// Domains are named in normal spelling throughout.
package account

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/clock"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// Account is safe for concurrent use, and lives for one plan or one apply.
type Account struct {
	// Ledger collects what the resources of one plan mean to do.
	Ledger Ledger

	client  *hover.Client
	clock   clock.Clock
	domains *once[map[string]*domain]
	listing *once[listing]
}

// listing is every domain's records at one time.
type listing struct {
	zones  map[string][]record.Entry
	readAt time.Time
}

// domain is what the account knows of one domain.
type domain struct {
	account *Account
	name    string
	// listed is the name as Hover spells it, which its calls take.
	listed string
	// queue is held for every write, and for the reads that fill the cache.
	queue turn
	// nameserversClaimed and stranded belong to whoever holds the queue.
	nameserversClaimed bool
	// stranded are creates that gave up waiting for a conflicting record to go.
	stranded []record.Record

	mu    sync.Mutex
	info  hover.Domain
	cache cache
	// claimed are the records that some resource wrote or adopted in this apply.
	claimed   map[record.Key]bool
	gathering *deleteBatch
}

// New sends nothing.
func New(client *hover.Client, clk clock.Clock) *Account {
	a := &Account{client: client, clock: clk}
	a.domains = newOnce(a.readDomains)
	a.listing = newOnce(func(ctx context.Context) (listing, error) {
		zones, err := client.AllRecords(ctx)
		return listing{zones: zones, readAt: clk.Now()}, err
	})
	return a
}

// IsSandbox reports whether the account is served from this machine.
func (a *Account) IsSandbox() bool { return a.client.IsLoopback() }

func (a *Account) readDomains(ctx context.Context) (map[string]*domain, error) {
	listed, err := a.client.Domains(ctx)
	domains := make(map[string]*domain, len(listed))
	for _, info := range listed {
		domains[info.Name] = &domain{
			account: a, name: info.Name, listed: info.Listed, queue: newTurn(), info: info, claimed: map[record.Key]bool{},
		}
	}
	return domains, err
}

func (a *Account) domain(ctx context.Context, name string) (*domain, error) {
	domains, err := a.domains.get(ctx)
	if err != nil {
		return nil, err
	}
	d, listed := domains[name]
	if !listed {
		return nil, &GoneError{Domain: name}
	}
	return d, nil
}

// Domain gives a *GoneError only where a good listing lacks the domain.
func (a *Account) Domain(ctx context.Context, name string) (hover.Domain, error) {
	d, err := a.domain(ctx, name)
	if err != nil {
		return hover.Domain{}, err
	}
	return d.registration(), nil
}

// Domains lists the account's domains by name.
func (a *Account) Domains(ctx context.Context) ([]hover.Domain, error) {
	domains, err := a.domains.get(ctx)
	var sorted []hover.Domain
	for _, name := range slices.Sorted(maps.Keys(domains)) {
		sorted = append(sorted, domains[name].registration())
	}
	return sorted, err
}

func (d *domain) registration() hover.Domain {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.info
}

// inQueue runs work when it is the domain's turn.
func (a *Account) inQueue(ctx context.Context, name string, work func(*domain) error) error {
	d, err := a.domain(ctx, name)
	if err != nil {
		return err
	}
	return d.queue.do(ctx, func() error { return work(d) })
}

func (d *domain) claim(records ...record.Record) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, r := range records {
		d.claimed[r.Key()] = true
	}
}

func (d *domain) isClaimed(entry record.Entry) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.claimed[entry.Key()]
}
