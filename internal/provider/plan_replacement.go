package provider

import (
	"context"
	"crypto/rand"
	"strconv"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
)

// With -replace, Terraform first plans a resource as if it stayed, and then plans
// its create in a second call. All that links the two is the private data, which
// it passes from one to the other. So the first leaves a ticket there.
const ticketKey = "plan_ticket"

// replacementCheck judges the destroy of the old resource, given what the new one will write.
type replacementCheck func(successor account.Intent, diags *diag.Diagnostics)

// enterReplaceable enters the intent of a resource that seems to stay. Check may be nil.
func (c *connection) enterReplaceable(ctx context.Context, intent account.Intent, resp *resource.ModifyPlanResponse, check replacementCheck) {
	c.enter(intent, &resp.Diagnostics)
	ticket := strconv.Quote(rand.Text())
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, ticketKey, []byte(ticket))...)
	c.tickets.Store(ticket, replacementCheck(func(successor account.Intent, diags *diag.Diagnostics) {
		c.Ledger.Withdraw(intent)
		if check != nil {
			check(successor, diags)
		}
	}))
}

// enterCreate enters the intent of a new resource, in place of the one that it replaces.
func (c *connection) enterCreate(ctx context.Context, intent account.Intent, resp *resource.ModifyPlanResponse) {
	ticket, diags := resp.Private.GetKey(ctx, ticketKey)
	if check, replaces := c.tickets.LoadAndDelete(string(ticket)); replaces {
		check.(replacementCheck)(intent, &diags)
	}
	if !failed(&resp.Diagnostics, diags) {
		c.enter(intent, &resp.Diagnostics)
	}
}
