package provider

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

func (r *zoneResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	prior, planned, ok := change[zoneModel](ctx, req, &resp.Diagnostics)
	switch {
	case !ok || (prior == nil && planned == nil):
		return
	case prior == nil:
		planned.follow(nil, resp)
		r.review(ctx, nil, *planned, resp)
	case planned == nil || planned.follow(&prior.domainKey, resp):
		r.reviewDestroy(*prior, &resp.Diagnostics)
	default:
		planned.followSpelling(*prior)
		r.review(ctx, prior, *planned, resp)
	}
	if planned != nil {
		resp.Diagnostics.Append(resp.Plan.Set(ctx, planned)...)
	}
}

func (r *zoneResource) reviewDestroy(state zoneModel, diags *diag.Diagnostics) {
	zone := state.zone()
	if !state.DeleteOnDestroy.ValueBool() {
		diags.AddWarning("The records of "+zone.Domain+" stay at Hover", fmt.Sprintf(
			"Terraform forgets the zone and leaves its %s as they are. To have them deleted, apply delete_on_destroy = true first.", record.Count(len(zone.Records))))
		return
	}
	if !reported(diags, "Too many deletions", zone.CheckEmptying()) {
		intent := account.Intent{Domain: zone.Domain}
		intent.Add(account.Drops, zone.Records...)
		r.provider.enterDestroy(intent, diags)
	}
}

// review holds a planned zone against the account and the other resources. State is nil for a create.
func (r *zoneResource) review(ctx context.Context, state *zoneModel, planned zoneModel, resp *resource.ModifyPlanResponse) {
	wanted, diags := planned.zone(), &resp.Diagnostics
	c, info := r.provider.registration(ctx, wanted.Domain, diags)
	if c == nil {
		return
	}
	live, err := c.Records(ctx, wanted.Domain)
	if reported(diags, readFailure, err) {
		return
	}
	c.warnIfDelegated(info, diags)
	warnOfMixedTTLs(wanted.Domain, record.MixedTTLs(wanted.Records), diags)

	var prior *account.Zone
	if state != nil {
		prior = new(state.zone())
	}
	undecided := planned.undecided()
	hoped, spared := atBest(prior == nil, wanted, account.Holding{Domain: info, Entries: live}, undecided)
	preview, err := c.PreviewZone(ctx, prior, hoped)
	if reported(diags, readFailure, err) {
		return
	}
	c.explain(wanted.Domain, prior == nil, preview, diags)

	intent := zoneIntent(prior, wanted, spared, preview.Removed)
	if undecided == nil {
		intent.Zone = &wanted
	}
	if state == nil {
		c.enterCreate(ctx, intent, resp)
		return
	}
	c.enterReplaceable(ctx, intent, resp, func(_ account.Intent, diags *diag.Diagnostics) {
		if state.DeleteOnDestroy.ValueBool() {
			checkReplacement(*prior, preview.Released, diags)
		}
	})
}

func zoneIntent(prior *account.Zone, wanted account.Zone, undecided, removed []record.Record) account.Intent {
	intent := account.Intent{Domain: wanted.Domain}
	if prior == nil {
		intent.Add(account.TakesOver, removed...)
		intent.Add(account.Writes, wanted.Records...)
		return intent
	}
	intent.Add(account.Drops, removed...)
	held := record.Keys(prior.Records)
	for _, want := range wanted.Records {
		if held[want.Key()] {
			intent.Add(account.Keeps, want)
		} else {
			intent.Add(account.Writes, want)
		}
	}
	intent.Add(account.Undecided, slices.DeleteFunc(undecided, func(r record.Record) bool { return !held[r.Key()] })...)
	return intent
}

// checkReplacement is for a zone that empties itself, which goes by its old rules.
func checkReplacement(old account.Zone, released []record.Record, diags *diag.Diagnostics) {
	if len(released) > 0 {
		diags.AddError(fmt.Sprintf("Replacing the zone %s would delete what ignore now covers", old.Domain), record.Table(old.Domain, released)+
			"\n\nThe old zone has delete_on_destroy and knows nothing of the new rule. Apply the change of ignore first, and then replace the zone.")
		return
	}
	reported(diags, "Too many deletions", old.CheckEmptying())
}

// atBest supposes that the unknown values will spare all that they can, and adds
// that to the records. What fails even then can fail at plan; the rest is checked at apply.
func atBest(isNew bool, wanted account.Zone, live account.Holding, undecided func(record.Record) bool) (hoped account.Zone, spared []record.Record) {
	if undecided == nil {
		return wanted, nil
	}
	declared := record.Keys(wanted.Records)
	spared = record.Distinct(record.Filter(live.Entries, func(e record.Entry) bool {
		// The defaults that a new zone may remove are not supposed spared, so that the plan lists them.
		listed := isNew && live.IsSpareDefault(e)
		return !declared[e.Key()] && wanted.Ignore.Owns(e.Record) && undecided(e.Record) && !listed
	}))
	wanted.Records = slices.Concat(wanted.Records, spared)
	if isNew {
		wanted.MaxDeletions = nil
	}
	return wanted, spared
}

// explain says what the plan's own lines do not.
func (c *connection) explain(domain string, isNew bool, preview account.ZonePlan, diags *diag.Diagnostics) {
	warnOfDoubtfulTXT(domain, preview.Written(), diags)
	if isNew {
		warnOfDefaults(domain, preview.Removed, diags)
	}
	if preview.DefaultMXStays && slices.ContainsFunc(preview.Written(), func(r record.Record) bool { return r.Type == record.MX }) {
		c.warnOfDefaultMX(domain, diags)
	}
	if len(preview.Released) > 0 {
		diags.AddWarning(fmt.Sprintf("%s keeps %s that ignore now covers", domain, record.Count(len(preview.Released))), record.Table(domain, preview.Released)+
			"\n\nThe plan shows this leaving records, but it only leaves the state. Nothing listed here is deleted at Hover.")
	}
	if len(preview.Uncovered) > 0 {
		diags.AddWarning(fmt.Sprintf("%s has %s that ignore no longer covers", domain, record.Count(len(preview.Uncovered))), record.Table(domain, preview.Uncovered)+
			"\n\nThis apply leaves what is listed here alone. The next plan will propose to delete it, unless you declare it.")
	}
}
