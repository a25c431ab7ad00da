package cli

import (
	"fmt"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/backup"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/propagation"
)

// account gives the account that the environment names, with its restore points. It sends nothing.
func (e Environment) account() (*account.Account, error) {
	client, err := hover.New(e.settings(), e.options())
	if err != nil {
		return nil, err
	}
	backups, err := backup.Open("", client.EndpointKey(), e.Getenv, e.Clock)
	if err != nil {
		return nil, err
	}
	warn := func(err error) { e.say("Warning: %v. Going on without one. %s", err, backupDirAdvice) }
	return account.New(client, account.Options{Clock: e.Clock, Notify: e.options().Notify, Warn: warn, Backups: backups}), nil
}

// dnsServers gives the servers to ask in place of a domain's own, if any are set.
func (e Environment) dnsServers() ([]string, error) {
	servers, err := propagation.ParseServers(e.Getenv("HOVER_DNS_SERVERS"))
	if err != nil {
		return nil, fmt.Errorf("HOVER_DNS_SERVERS: %w", err)
	}
	return servers, nil
}
