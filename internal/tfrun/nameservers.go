package tfrun

import (
	"context"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/backup"
)

// SetNameservers delegates a domain, and gives the hosts that it had before.
// From is what the plan showed as live, or nil for a create.
func (r *Run) SetNameservers(ctx context.Context, domain string, from, to []string) (previous []string, err error) {
	d := r.domain(domain)
	d.mu.Lock()
	if d.nameserversClaimed || d.nameserversRestored {
		from = nil // this run may have changed them
	}
	d.nameserversClaimed = true
	d.mu.Unlock()
	return r.Account.SetNameservers(ctx, account.NameserverChange{Domain: domain, Origin: backup.OriginTerraform, From: from, To: to})
}

// RestoreNameservers puts hosts back, unless a resource sets the delegation in this apply.
func (r *Run) RestoreNameservers(ctx context.Context, domain string, from, to []string) error {
	d := r.domain(domain)
	_, err := r.Account.SetNameservers(ctx, account.NameserverChange{Domain: domain, Origin: backup.OriginTerraform, From: from, To: to, Skip: func() bool {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.nameserversRestored = true
		return d.nameserversClaimed
	}})
	return ignoreGone(err)
}
