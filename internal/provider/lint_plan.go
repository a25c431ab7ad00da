package provider

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/lint"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
)

// lintScope judges a zone or a set as it will be after the apply. What someone has added
// since the plan is left out, so that it cannot stop the apply.
func (c *connection) lintScope(ctx context.Context, live account.Live, wanted scope, preview tfrun.ScopePreview, diags *diag.Diagnostics) {
	if c.linter.mode == lintOff {
		return
	}
	declared, removed := record.Keys(wanted.Records), record.Keys(preview.Removed)
	others := record.Distinct(record.Filter(live.Entries, func(e record.Entry) bool { return e.IsIdentified() && !wanted.Owns(e.Record) && !removed[e.Key()] }))
	after := lint.Zone{
		Domain: live.Name, Records: slices.Concat(wanted.Records, preview.Uncovered, others),
		Declared: func(r record.Record) bool { return declared[r.Key()] },
		Uncertain: func(set record.SetKey) bool {
			return wanted.unknowns.MayAffect(set) || (record.Writable(set.Type) && !wanted.Owns(record.Record{Name: set.Name, Type: set.Type}))
		},
	}
	if wanted.kind == tfrun.RecordSet {
		after.Records = wanted.Records // which keeps a thousand sets from each indexing the domain
	}
	findings := slices.DeleteFunc(lint.Check(after), func(f lint.Finding) bool { return !wanted.Owns(f.Record) })
	if wanted.kind == tfrun.RecordSet {
		findings = withOwnFindings(findings, wanted)
	}
	c.linter.report(live.Name, findings, diags)
	c.lintRemoval(ctx, live.Name, preview.Removed, wanted.unknowns.MayAffect, diags)
}

// withOwnFindings adds what a record resource with each value would draw, since a set knows as little of the rest of its zone.
func withOwnFindings(findings []lint.Finding, set scope) []lint.Finding {
	for _, r := range set.Records {
		for _, own := range lint.CheckRecord(set.Domain, r, nil) {
			if !slices.ContainsFunc(findings, func(f lint.Finding) bool { return f.Rule == own.Rule && f.Record == own.Record }) {
				findings = append(findings, own)
			}
		}
	}
	return findings
}

// lintRecord judges a record resource whose intent is in the ledger.
func (c *connection) lintRecord(ctx context.Context, domain string, want record.Record, isNew bool, diags *diag.Diagnostics) {
	if c.linter.mode == lintOff {
		return
	}
	live, _ := c.Read(ctx, domain, account.ExpectRecords) // without a listing the record is judged alone
	staying, planned := c.Ledger.After(domain, want.Name, live.Entries)
	neighbours := record.Filter(slices.Concat(staying, planned), func(r record.Record) bool { return r.Key() != want.Key() && r.Content != tfrun.UnknownContent })
	findings := lint.CheckRecord(domain, want, neighbours)
	if isNew && !slices.ContainsFunc(live.Entries, func(e record.Entry) bool { return e.Key() == want.Key() }) {
		findings = append(findings, lint.BesideLive(want, staying)...)
	}
	c.linter.report(domain, findings, diags)
}

// lintRemoval judges records that go, once their resource's intent is in the ledger. Uncertain may be nil.
func (c *connection) lintRemoval(ctx context.Context, domain string, removed []record.Record, uncertain func(record.SetKey) bool, diags *diag.Diagnostics) {
	removed = record.Filter(removed, func(r record.Record) bool { return r.Type == record.MX || r.Content == hover.ParkingAddress })
	if c.linter.mode == lintOff || len(removed) == 0 {
		return
	}
	live, err := c.Read(ctx, domain, account.ExpectRecords)
	if err != nil {
		return // a destroy must work where the domain cannot be read
	}
	after, names := lint.Zone{Domain: domain, Uncertain: uncertain}, map[string]bool{}
	for _, r := range removed {
		if !names[r.Name] {
			names[r.Name] = true
			staying, planned := c.Ledger.After(domain, r.Name, live.Entries)
			after.Records = append(append(after.Records, staying...), planned...)
		}
	}
	hasForward := func() bool {
		if !c.linter.wants(lint.RuleForwardStops) || !c.Ledger.FirstMention(domain, lint.RuleForwardStops) {
			return false
		}
		forward, err := c.Forward(ctx, domain)
		return err == nil && forward.URL != ""
	}
	c.linter.report(domain, slices.Concat(lint.MailStops(removed, after, live.HasMail), lint.ForwardStops(removed, after, hasForward)), diags)
}
