package provider

import (
	"context"
	"crypto/rand"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
)

// replacementCheck judges the destroy of the old resource, given what the new one will write.
type replacementCheck func(successor *tfrun.Intent, diags *diag.Diagnostics)

// enterReplaceable enters the intent of a resource that seems to stay. Check may be nil.
//
// With -replace, Terraform first plans a resource as if it stayed, and then plans
// its create in a second call. All that links the two is the private data, which
// it passes from one to the other. So the first leaves a ticket there.
func (c *connection) enterReplaceable(ctx context.Context, intent *tfrun.Intent, resp *resource.ModifyPlanResponse, check replacementCheck) {
	c.enter(intent, &resp.Diagnostics)
	ticket := rand.Text()
	ticketKey.set(ctx, resp.Private, ticket)
	c.tickets.Store(ticket, replaceable{intent, check})
}

// replaceable is what a ticket stands for.
type replaceable struct {
	intent *tfrun.Intent
	check  replacementCheck
}

// predecessorHolds gives, in the second call of a replacement, the records that the first call's resource holds.
func (c *connection) predecessorHolds(ctx context.Context, resp *resource.ModifyPlanResponse) map[record.Key]bool {
	if old, replaces := c.tickets.Load(ticketKey.get(ctx, resp.Private)); replaces {
		return record.Keys(old.(replaceable).intent.Holds)
	}
	return nil
}

// enterCreate enters the intent of a new resource, in place of the one that it replaces.
//
// Terraform drops the warnings of the second call that plans a replacement. So a call
// that requires one reviews the create too, and the second call takes its entry's place.
func (c *connection) enterCreate(ctx context.Context, intent *tfrun.Intent, resp *resource.ModifyPlanResponse) {
	if len(resp.RequiresReplace) > 0 {
		c.enterReplaceable(ctx, intent, resp, nil)
		return
	}
	if ticket, replaces := c.tickets.LoadAndDelete(ticketKey.get(ctx, resp.Private)); replaces {
		old := ticket.(replaceable)
		if c.Ledger.Withdraw(old.intent); old.check != nil {
			old.check(intent, &resp.Diagnostics)
		}
	}
	if !resp.Diagnostics.HasError() {
		c.enter(intent, &resp.Diagnostics)
	}
}
