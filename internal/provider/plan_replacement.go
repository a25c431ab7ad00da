package provider

import (
	"context"
	"crypto/rand"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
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
	c.tickets.Store(ticket, replacementCheck(func(successor *tfrun.Intent, diags *diag.Diagnostics) {
		c.Ledger.Withdraw(intent)
		if check != nil {
			check(successor, diags)
		}
	}))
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
	if check, replaces := c.tickets.LoadAndDelete(ticketKey.get(ctx, resp.Private)); replaces {
		check.(replacementCheck)(intent, &resp.Diagnostics)
	}
	if !resp.Diagnostics.HasError() {
		c.enter(intent, &resp.Diagnostics)
	}
}
