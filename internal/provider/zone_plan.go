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
		r.review(ctx, nil, *planned, &resp.Diagnostics)
	case planned == nil || planned.follow(&prior.domainKey, resp):
		r.reviewDestroy(*prior, &resp.Diagnostics)
	default:
		planned.followSpelling(*prior)
		r.review(ctx, new(prior.zone()), *planned, &resp.Diagnostics)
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
		r.provider.enter(intent, diags)
	}
}

// review holds a planned zone against the account and the other resources. Prior is nil for a create.
func (r *zoneResource) review(ctx context.Context, prior *account.Zone, planned zoneModel, diags *diag.Diagnostics) {
	wanted := planned.zone()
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

	intent := account.Intent{Domain: wanted.Domain, Zone: &wanted}
	hoped := wanted
	if undecided := planned.undecided(); undecided != nil {
		intent.Zone = nil
		hoped = atBest(prior, wanted, live, undecided)
	}
	preview, err := c.PreviewZone(ctx, prior, hoped)
	if reported(diags, readFailure, err) {
		return
	}
	c.explain(wanted.Domain, prior == nil, preview, diags)

	held := map[record.Key]bool{}
	if prior != nil {
		held = record.Keys(prior.Records)
		intent.Add(account.Drops, preview.Removed...)
	} else {
		intent.Add(account.TakesOver, preview.Removed...)
	}
	for i, want := range hoped.Records {
		switch declared := i < len(wanted.Records); {
		case declared && held[want.Key()]:
			intent.Add(account.Keeps, want)
		case declared:
			intent.Add(account.Writes, want)
		case held[want.Key()]:
			intent.Add(account.Undecided, want)
		}
	}
	r.provider.enter(intent, diags)
}

// atBest supposes that the unknown values will spare all that they can, and adds
// that to the records. What fails even then can fail at plan; the rest is checked at apply.
func atBest(prior *account.Zone, wanted account.Zone, live []record.Entry, undecided func(record.Record) bool) account.Zone {
	declared := record.Keys(wanted.Records)
	spared := record.Filter(live, func(e record.Entry) bool {
		// A new zone's defaults are not supposed spared, so that the plan lists them.
		listed := prior == nil && e.Default && e.Type != record.MX
		return !declared[e.Key()] && wanted.Ignore.Owns(e.Record) && undecided(e.Record) && !listed
	})
	wanted.Records = slices.Concat(wanted.Records, record.Distinct(spared))
	if prior == nil {
		wanted.MaxDeletions = nil
	}
	return wanted
}

// explain says what the plan's own lines do not.
func (c *connection) explain(domain string, isNew bool, preview account.ZonePlan, diags *diag.Diagnostics) {
	warnOfLongTXT(domain, preview.Written(), diags)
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
