// Package account reads a Hover account through a cache, and writes to it safely.
// It serves any caller for any length of time, beside other processes of the machine.
// Domains are named in normal spelling throughout.
package account

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/backup"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/clock"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/domainlock"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/userdir"
	"golang.org/x/sync/semaphore"
)

// readAge is how old a listing may be for a caller that only reads. A long plan stays within it.
const readAge = 10 * time.Minute

// Options are what an account takes from its surroundings. All but Clock may be nil.
type Options struct {
	Clock  clock.Clock
	Logger *slog.Logger
	// Notify tells a person at a terminal of a long wait.
	Notify func(string)
	// Warn takes a *NoRestorePointError or a *NoJournalError, where a write goes on without one.
	Warn    func(error)
	Backups *backup.Store
	// Run says who writes, for the restore points and the journal. Without an ID it gets a random one,
	// and without a Folder the working directory.
	Run journal.Start
}

// Account is safe for concurrent use.
type Account struct {
	options         Options
	client          *hover.Client
	locks           *domainlock.Locks
	registrations   *cache[registrations]
	allRecords      *cache[allRecords]
	journal         *backup.Journal
	warnedOfJournal atomic.Bool

	mu      sync.Mutex
	domains map[string]*domain
}

// registrations is Hover's list of domains at one time.
type registrations struct {
	byName map[string]registration
	readAt time.Time
}

// registration is one domain's registration, with the write count that it is good for.
type registration struct {
	hover.Domain
	count  domainlock.Count
	readAt time.Time
}

// domain is what the account knows of one domain.
type domain struct {
	account *Account
	name    string
	// listed is the name as Hover spells it, which its calls take.
	listed string
	// mutex is held for every write, and for the reads that fill the cache.
	mutex   *semaphore.Weighted
	records *cache[listing]

	// The rest belongs to whoever holds the mutex.
	acknowledged      acknowledgedWrites
	savedRestorePoint bool
	// expected has each set that the journal has noted, as its lines leave it.
	expected map[record.SetKey][]record.Record
	// asStored has the spellings in which the change under way sends TXT values.
	asStored map[record.Key]string
}

// New sends nothing.
func New(client *hover.Client, options Options) *Account {
	options.Logger = cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	options.Backups = cmp.Or(options.Backups, backup.None())
	options.Run.ID = cmp.Or(options.Run.ID, backup.NewID())
	if options.Run.Folder == "" {
		options.Run.Folder = userdir.Working()
	}
	return &Account{
		options: options, client: client, domains: map[string]*domain{}, journal: options.Backups.NewJournal(options.Run),
		locks:         domainlock.New(client.SessionDir(), client.EndpointKey(), options.Clock, options.Logger, options.Notify),
		registrations: newCache[registrations](options.Clock), allRecords: newCache[allRecords](options.Clock),
	}
}

// RunID names this account's run in the journal.
func (a *Account) RunID() string { return a.options.Run.ID }

// Folder is where this run is made.
func (a *Account) Folder() string { return a.options.Run.Folder }

// History is the folder of restore points and journals.
func (a *Account) History() *backup.Store { return a.options.Backups }

// Locks gives the locks that this machine's processes take before they write to a domain.
func (a *Account) Locks() *domainlock.Locks { return a.locks }

// CheckCredentials fails where a request could not sign in. It sends nothing.
func (a *Account) CheckCredentials() error { return a.client.CheckCredentials() }

// IsSandbox reports whether the account is served from this machine.
func (a *Account) IsSandbox() bool { return a.client.IsLoopback() }

func (a *Account) isYoungerThan(maxAge time.Duration, readAt time.Time) bool {
	return a.options.Clock.Now().Sub(readAt) < maxAge
}

func (a *Account) listRegistrations(ctx context.Context) (map[string]registration, error) {
	usable := func(r registrations) bool { return a.isYoungerThan(readAge, r.readAt) }
	all, err := a.registrations.get(ctx, usable, func(ctx context.Context) (registrations, error) {
		listed, err := a.client.Domains(ctx)
		names := make([]string, len(listed))
		for i, info := range listed {
			names[i] = info.Name
		}
		// The names are known only now. A registrar write takes longer than this reply did, so none slips between.
		counts, all := a.locks.SettledCounts(names), registrations{byName: map[string]registration{}, readAt: a.options.Clock.Now()}
		for _, info := range listed {
			all.byName[info.Name] = registration{Domain: info, count: counts[info.Name], readAt: all.readAt}
		}
		return all, err
	})
	return all.byName, err
}

func (a *Account) domain(ctx context.Context, name string) (*domain, error) {
	info, err := a.Domain(ctx, name)
	if err != nil {
		return nil, err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.domains[name] == nil {
		a.domains[name] = &domain{
			account: a, name: name, listed: info.Listed,
			mutex: semaphore.NewWeighted(1), records: newCache[listing](a.options.Clock), acknowledged: acknowledgedWrites{},
			expected: map[record.SetKey][]record.Record{},
		}
	}
	return a.domains[name], nil
}

// Domain gives a domain's registration. It gives a *GoneError only where a good listing lacks the domain.
func (a *Account) Domain(ctx context.Context, name string) (hover.Domain, error) {
	all, err := a.listRegistrations(ctx)
	found, listed := all[name]
	if err == nil && !listed {
		err = NewGoneError(name, func(domain string) bool {
			_, has := all[domain]
			return has
		})
	}
	return found.Domain, err
}

// Has reports whether Hover lists the domain, and is false where the list cannot be read.
func (a *Account) Has(ctx context.Context, name string) bool {
	_, err := a.Domain(ctx, name)
	return err == nil
}

// Domains lists the account's domains by name.
func (a *Account) Domains(ctx context.Context) ([]hover.Domain, error) {
	all, err := a.listRegistrations(ctx)
	var sorted []hover.Domain
	for _, name := range slices.Sorted(maps.Keys(all)) {
		sorted = append(sorted, all[name].Domain)
	}
	return sorted, err
}

func (d *domain) registration() registration { return d.account.registrations.peek().byName[d.name] }

func (d *domain) editRegistration(edit func(*registration)) {
	d.account.registrations.edit(func(all *registrations) {
		if edited, listed := all.byName[d.name]; listed {
			edit(&edited)
			all.byName = maps.Clone(all.byName) // readers share the map
			all.byName[d.name] = edited
		}
	})
}
