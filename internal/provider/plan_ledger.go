package provider

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
)

// overlapMessages word what the ledger finds. Each summary takes the domain.
var overlapMessages = map[tfrun.OverlapKind]struct {
	isError         bool
	summary, advice string
}{
	tfrun.SameSet: {true, "Two record sets own one name and type in %s",
		"Each would remove the other's values. Put all the values in one hover_dns_record_set, and remove the other."},

	tfrun.Lost: {true, "This plan removes a record of %s that another resource keeps", `The resource that keeps it would not write it again, so the record would be lost. Have Terraform forget the resource that gives it up:

  removed {
    from = <its address>
    lifecycle {
      destroy = false
    }
  }

If it is a hover_dns_zone that would remove another resource's record, cover the record with the zone's ignore. If it is a hover_dns_record_set, add the value to it.

For one instance of count or for_each, or where the CLI refuses that block, run this and apply again:

  terraform state rm '<its address>'`},

	tfrun.DefaultLost: {true, "This plan takes over a default record of %s that another resource keeps", `A new resource would replace one of Hover's default records, which another resource manages. To have both records, add the new one in the control panel and apply again, which adopts it. To let the default go, remove its resource from the configuration and run:

  terraform state rm '<its address>'`},

	tfrun.Contested: {true, "One resource would remove a record of %s that another declares",
		"A hover_dns_zone owns all that it does not ignore, and a hover_dns_record_set all of its name and type, so the two would undo each other at every apply. " +
			"Cover the record with the ignore of the zone that is not to own it, or declare it in one resource only."},

	tfrun.Clashing: {true, "A CNAME in %s would share its name with another record",
		"Different resources declare these. A CNAME must be the only record of its name; remove or rename one."},

	tfrun.Disputed: {true, "Two resources declare one record of %s with different TTLs",
		"They would share the record and undo each other at every apply. Give both the same ttl, or remove one."},

	tfrun.Redelegated: {true, "Two resources give %s different nameservers",
		"They would undo each other at every apply. A domain takes one hover_nameservers; remove the other."},

	tfrun.HandedOver: {false, "A record of %s passes from one resource to another", `One resource gives it up and another declares it, so it may be gone for a moment during the apply. If a resource was renamed, say so, and nothing is written:

  moved {
    from = <old address>
    to   = <new address>
  }

Between resources of different types, use a removed block with destroy = false.`},

	tfrun.Rewritten: {false, "Two resources hold a record of %s, and one gives it up",
		"The other is planned as an update, which keeps the record. If the first gets there before it, the record is gone for a moment and is then written again."},

	tfrun.Exposed: {false, "A zone or a record set would remove a record resource's record in %s",
		"A hover_dns_zone owns all that it does not ignore, and a hover_dns_record_set all of its name and type, so its next plan would delete this. " +
			"Cover it with the zone's ignore, or move it into the zone or the set."},
}

// forgetHolders gives a command that needs no address, which a provider never learns, or else "".
func (c *connection) forgetHolders(domain, id string) string {
	ids, commands := []string{id}, ""
	if stored, changed := c.storedIDs.Load(id); changed { // a plan that fails saves no refresh
		ids = []string{stored.(string), id}
	}
	for _, id := range ids {
		// Only an id of Hover's usual form is safe to paste into a shell.
		if reference, err := record.ParseReference(domain + "/" + id); err == nil && reference.ID == id {
			commands += fmt.Sprintf("\n  terraform state list -id=%s/%s | while IFS= read -r address; do terraform state rm \"$address\"; done", domain, id)
		}
	}
	if commands == "" {
		return ""
	}
	return "\n\nIf an apply was stopped halfway, this has Terraform forget every record resource that holds the record, " +
		"and the next apply adopts it for those that are still declared:\n" + commands
}

// enter checks a resource's plan against those of the resources before it.
func (c *connection) enter(intent *tfrun.Intent, diags *diag.Diagnostics) {
	for _, overlap := range c.Ledger.Add(intent) {
		if overlap.Kind == tfrun.MixedTTLs {
			warnOfMixedTTLs(intent.Domain, overlap.Records, diags)
			continue
		}
		worded := overlapMessages[overlap.Kind]
		summary, detail := fmt.Sprintf(worded.summary, intent.Domain), record.Table(intent.Domain, overlap.Records)+"\n\n"+worded.advice
		if overlap.Kind == tfrun.Lost {
			detail += c.forgetHolders(intent.Domain, overlap.HeldID)
		}
		if worded.isError {
			diags.AddError(summary, detail)
			break
		}
		diags.AddWarning(summary, detail)
	}
}
