package provider

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// troubleMessages word what the ledger finds. Each summary takes the domain.
var troubleMessages = map[account.Trouble]struct {
	isError         bool
	summary, advice string
}{
	account.Lost: {true, "This plan removes a record of %s that another resource keeps", `The resource that keeps it would not write it again, so the record would be lost. Have Terraform forget the resource that gives it up:

  removed {
    from = <its address>
    lifecycle {
      destroy = false
    }
  }

For one instance of count or for_each, for a resource that is to get a new value or has a deposed object, or where the CLI refuses that block, run this and apply again:

  terraform state rm '<its address>'

If it is a hover_dns_zone that would remove the record of a hover_dns_record, cover the record with the zone's ignore.`},

	account.DefaultLost: {true, "This plan takes over a default record of %s that another resource keeps", `A new resource would replace one of Hover's default records, which another resource manages. To have both records, add the new one in the control panel and apply again, which adopts it. To let the default go, remove its resource from the configuration and run:

  terraform state rm '<its address>'`},

	account.Clashing: {true, "A CNAME in %s would share its name with another record",
		"Different resources declare these. A CNAME must be the only record of its name; remove or rename one."},

	account.Disputed: {true, "Two resources declare one record of %s with different TTLs",
		"They would share the record and undo each other at every apply. Give both the same ttl, or remove one."},

	account.Redelegated: {true, "Two resources give %s different nameservers",
		"They would undo each other at every apply. A domain takes one hover_nameservers; remove the other."},

	account.Renamed: {false, "A record of %s passes from one resource to another", `One resource gives it up and another declares it, so it may be gone for a moment during the apply. If a resource was renamed, say so, and nothing is written:

  moved {
    from = <old address>
    to   = <new address>
  }`},

	account.Exposed: {false, "A hover_dns_zone would remove a record resource's record in %s",
		"The zone owns all that it does not ignore, so its next plan would delete this. Cover it with the zone's ignore, or move it into the zone's records."},
}

// enterDestroy enters what a destroy removes, unless the provider's settings are unknown.
func (p *hoverProvider) enterDestroy(intent account.Intent, diags *diag.Diagnostics) {
	if c := p.connection.Load(); c != nil {
		c.enter(intent, diags)
	}
}

// enter checks a resource's plan against those of the resources before it.
func (c *connection) enter(intent account.Intent, diags *diag.Diagnostics) {
	troubles := c.Ledger.Enter(intent)
	for trouble, records := range troubles {
		message, worded := troubleMessages[account.Trouble(trouble)]
		if len(records) == 0 || !worded {
			continue
		}
		summary, detail := fmt.Sprintf(message.summary, intent.Domain), record.Table(intent.Domain, records)+"\n\n"+message.advice
		if message.isError {
			diags.AddError(summary, detail)
			return
		}
		diags.AddWarning(summary, detail)
	}
	warnOfMixedTTLs(intent.Domain, troubles[account.MixedTTLs], diags)
}
