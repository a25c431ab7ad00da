package cli

import (
	"context"
	"fmt"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/backup"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/dnsclient"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/userdir"
)

// account gives the account that the environment names, for a command that only reads. It sends nothing.
func (e Environment) account() (*account.Account, error) { return e.accountWith(nil, journal.Start{}) }

// accountFor is account for a command that writes.
func (e Environment) accountFor(origin string) (*account.Account, error) {
	store, err := e.store()
	if err != nil {
		return nil, err
	}
	return e.accountWith(store, journal.Start{Origin: origin})
}

func (e Environment) accountWith(store *backup.Store, run journal.Start) (*account.Account, error) {
	client, err := hover.New(e.settings(), e.options())
	if store != nil && err == nil {
		run.Label, err = journal.ParseLabel(e.Getenv(journal.LabelVariable))
	}
	if err != nil {
		return nil, err
	}
	run.Folder = e.folder()
	if warning := client.SessionDirWarning(); warning != "" {
		e.say("Warning: %s", warning)
	}
	next := backupDirAdvice
	if store != nil && !journal.IsRoutine(run.Origin) {
		next = copyHistoryAdvice(store.Root())
	}
	warn := func(err error) { e.say("Warning: %v. Continuing anyway. %s", err, next) }
	return account.New(client, account.Options{Clock: e.Clock, Notify: e.options().Notify, Warn: warn, Backups: store, Run: run}), nil
}

// folder is the working directory, or "" where that is gone.
func (e Environment) folder() string {
	if e.Folder != "" {
		return e.Folder
	}
	return userdir.Working()
}

// store gives the restore points and journals. It needs no credentials.
func (e Environment) store() (*backup.Store, error) {
	endpointKey, err := e.settings().EndpointKey()
	if err != nil {
		return nil, err
	}
	store, err := backup.Open("", endpointKey, e.Getenv, e.Clock)
	if err == nil && e.ServesOneRun {
		store.LockJournals(nil)
	}
	return store, err
}

// dnsClient gives a client that asks the servers which the environment names, or else the real ones.
func (e Environment) dnsClient(a *account.Account) (dnsclient.Client, error) {
	overrides, err := dnsclient.ParseServers(e.Getenv("HOVER_DNS_SERVERS"))
	if err != nil {
		return dnsclient.Client{}, fmt.Errorf("HOVER_DNS_SERVERS: %w", err)
	}
	resolver, err := dnsclient.ParseResolver(e.Getenv("HOVER_DNS_RESOLVER"))
	selector := dnsclient.ServerSelector{Overrides: overrides, Resolver: resolver, IsSandbox: a.IsSandbox()}
	return dnsclient.Client{Clock: e.Clock, Selector: selector}, err
}

// readToShow reads a domain twice, for a command that shows changes and then makes them.
// The first listing after another process's write may lag, and would show nothing to do.
func readToShow(ctx context.Context, a *account.Account, domain string) (live account.Live, err error) {
	_, err = a.Read(ctx, domain, account.IfEmpty)
	if err == nil {
		_, err = a.Change(ctx, account.Request{Domain: domain}, func(now account.Live) (reconcile.Plan, error) {
			live = now
			return reconcile.Plan{}, nil
		})
	}
	return live, err
}
