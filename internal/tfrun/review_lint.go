package tfrun

import (
	"context"
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/lint"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// LintMode is the provider's lint argument.
type LintMode string

const (
	LintWarn  LintMode = "warn"
	LintError LintMode = "error"
	LintOff   LintMode = "off"
)

// LintSettings say what a plan does with the lint's findings.
type LintSettings struct {
	Mode   LintMode
	Ignore lint.Ignore
}

func (v *reviewer) lints() bool { return v.run.Account != nil && v.run.lint.Mode != LintOff }

func (v *reviewer) report(found []lint.Finding) {
	byKind := map[FindingKind][]lint.Finding{}
	for _, finding := range v.run.lint.Ignore.Filter(found) {
		kind := LintWarnings
		if v.run.lint.Mode == LintError && finding.Level == lint.Error {
			kind = LintErrors
		}
		byKind[kind] = append(byKind[kind], finding)
	}
	for _, kind := range []FindingKind{LintWarnings, LintErrors} {
		if len(byKind[kind]) > 0 {
			v.add(Finding{Kind: kind, Lint: byKind[kind]})
		}
	}
}

// lintScope judges a zone or a set as it will be after the apply. What someone has added
// since the plan is left out, so that it cannot stop the apply.
func (v *reviewer) lintScope(ctx context.Context, live account.Live, planned Resource, p preview) {
	if !v.lints() {
		return
	}
	declared, removed := record.Keys(planned.Records), record.Keys(p.Removed)
	after := lint.Zone{
		Domain: live.Name, Records: planned.Records,
		Declared: func(r record.Record) bool { return declared[r.Key()] },
		Uncertain: func(set record.SetKey) bool {
			return planned.Unknowns.MayAffect(set) || (record.Writable(set.Type) && !planned.Owns(record.Record{Name: set.Name, Type: set.Type}))
		},
	}
	if planned.Kind == Zone { // a thousand sets must not each index the domain
		others := record.Filter(live.Entries, func(e record.Entry) bool {
			return e.IsIdentified() && !planned.Owns(e.Record) && !removed[e.Key()]
		})
		after.Records = slices.Concat(planned.Records, p.Uncovered, record.Distinct(others))
	}
	found := slices.DeleteFunc(lint.Check(after), func(f lint.Finding) bool { return !planned.Owns(f.Record) })
	if planned.Kind == RecordSet {
		found = withOwnFindings(found, planned)
	}
	v.lintRemoval(ctx, p.Removed, planned.Unknowns.MayAffect)
	v.report(found)
}

// withOwnFindings adds what a record resource with each value would draw, since a set knows as little of the rest of its zone.
func withOwnFindings(found []lint.Finding, set Resource) []lint.Finding {
	for _, r := range set.Records {
		for _, own := range lint.CheckRecord(set.Domain, r, nil) {
			if !slices.ContainsFunc(found, func(f lint.Finding) bool { return f.Rule == own.Rule && f.Record == own.Record }) {
				found = append(found, own)
			}
		}
	}
	return found
}

// lintRecord judges a record resource whose intent is in the ledger.
func (v *reviewer) lintRecord(ctx context.Context, want record.Record, isNew bool) {
	if !v.lints() {
		return
	}
	live, _ := v.run.Read(ctx, v.domain, account.IfEmpty) // without a listing the record is judged alone
	staying, planned := v.run.ledger.after(v.domain, want.Name, live.Entries)
	found := lint.CheckRecord(v.domain, want, record.Filter(slices.Concat(staying, planned), func(r record.Record) bool {
		return r.Key() != want.Key() && r.Content != UnknownContent
	}))
	if isNew && len(record.Copies(live.Entries, want.Key())) == 0 {
		found = append(found, lint.BesideLive(want, staying)...)
	}
	v.report(found)
}

// lintRemoval judges records that go, once their resource's intent is in the ledger. Uncertain may be nil.
func (v *reviewer) lintRemoval(ctx context.Context, removed []record.Record, uncertain func(record.SetKey) bool) {
	removed = record.Filter(removed, func(r record.Record) bool { return r.Type == record.MX || r.Content == hover.ParkingAddress })
	if !v.lints() || len(removed) == 0 {
		return
	}
	live, err := v.run.Read(ctx, v.domain, account.IfEmpty)
	if err != nil {
		return // a destroy must work where the domain cannot be read
	}
	after := lint.Zone{Domain: v.domain, Uncertain: uncertain}
	for _, set := range record.BySet(removed) {
		staying, planned := v.run.ledger.after(v.domain, set[0].Name, live.Entries)
		after.Records = append(append(after.Records, staying...), planned...)
	}
	hasForward := func() bool {
		if v.run.lint.Ignore[lint.RuleForwardStops] || !v.run.FirstMention(v.domain, lint.RuleForwardStops) {
			return false
		}
		forward, err := v.run.Forward(ctx, v.domain)
		return err == nil && forward.URL != ""
	}
	v.report(slices.Concat(lint.MailStops(removed, after, live.HasMail), lint.ForwardStops(removed, after, hasForward)))
}
