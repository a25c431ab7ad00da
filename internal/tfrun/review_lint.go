package tfrun

import (
	"context"
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/drift"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/lint"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// LintMode is the provider's lint argument.
type LintMode string

const (
	LintWarn   LintMode = "warn"
	LintError  LintMode = "error"
	LintStrict LintMode = "strict"
	LintOff    LintMode = "off"
)

// defaultMXTopic lets a plan warn only once that Hover's MX stands beside another.
const defaultMXTopic = "default MX"

// LintSettings say what a plan does with the lint's findings.
type LintSettings struct {
	Mode   LintMode
	Ignore lint.Ignore
}

func (v *reviewer) lints() bool { return v.run.Account != nil && v.run.lint.Mode != LintOff }

// inAccount answers from the list of domains, which the review has read already.
func (v *reviewer) inAccount(ctx context.Context) func(string) bool {
	return func(domain string) bool { return v.run.Has(ctx, domain) }
}

func (m LintMode) failsOn(level lint.Level) bool {
	return m == LintStrict || (m == LintError && level == lint.Error)
}

// reportLint adds the lint's findings. A certain one is found in any order of calls, as with two declared SPF records,
// and may fail the plan. A possible one is only a warning: a new SPF record beside a live one is sound
// if a resource that is planned later deletes the live one.
func (v *reviewer) reportLint(certain, possible []lint.Finding) {
	byKind, isReported := map[FindingKind][]lint.Finding{}, map[lint.Finding]bool{}
	for _, finding := range v.run.lint.Ignore.Filter(v.domain, certain) {
		kind := LintWarnings
		if v.run.lint.Mode.failsOn(finding.Level) {
			kind = LintErrors
		} else if v.repeatsDefaultMX(finding) {
			continue
		}
		byKind[kind], isReported[withoutMessage(finding)] = append(byKind[kind], finding), true
	}
	for _, finding := range v.run.lint.Ignore.Filter(v.domain, possible) {
		if !isReported[withoutMessage(finding)] {
			byKind[LintWarnings] = append(byKind[LintWarnings], finding)
		}
	}
	for _, kind := range []FindingKind{LintWarnings, LintErrors} {
		if len(byKind[kind]) > 0 {
			v.add(Finding{Kind: kind, Lint: byKind[kind]})
		}
	}
}

func withoutMessage(f lint.Finding) lint.Finding { return lint.Finding{Rule: f.Rule, Record: f.Record} }

// lintScope judges a zone or a set as it will be after the apply. What someone has added
// since the plan is left out, so that it cannot stop the apply.
func (v *reviewer) lintScope(ctx context.Context, live account.Live, planned Resource, p preview) {
	if !v.lints() {
		return
	}
	declared, removed := record.Keys(planned.Records), record.Keys(p.Removed)
	after := lint.Zone{
		Domain: live.Name, Records: planned.Records, InAccount: v.inAccount(ctx),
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
	var possible []lint.Finding
	// Nothing else may put a record where this resource owns one, so the lack of one is certain.
	if lost := removalsToLint(p.Removed); len(lost) > 0 {
		after.Records = append(record.Filter(record.Records(live.Entries), func(r record.Record) bool { return !removed[r.Key()] }),
			planned.Records...)
		found = append(found, v.whatStops(ctx, lost, after, live.HasMail)...)
		after.Uncertain = planned.Unknowns.MayAffect // a CNAME under ignore may or may not take the place of an MX
		possible = lint.MailStops(lost, after, live.HasMail)
	}
	v.reportLint(found, possible)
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
	checkBeside := func(neighbours []record.Record) []lint.Finding {
		return lint.CheckRecord(v.domain, want, record.Filter(neighbours, func(r record.Record) bool {
			return r.Key() != want.Key() && r.Content != drift.UnknownContent
		}))
	}
	certain := slices.Concat(checkBeside(v.run.ledger.ofOtherRecordResources(v.domain, want.Name, v.self)),
		lint.OtherDomain(v.domain, want, v.inAccount(ctx)))
	// A live default is no finding, since a resource that is planned later may replace it.
	// For example, a new AAAA usually comes with an A that replaces the parking address.
	possible := slices.DeleteFunc(checkBeside(slices.Concat(staying, planned)), isBesideDefault)
	warnsOfDefault := slices.ContainsFunc(v.run.lint.Ignore.Filter(v.domain, certain), isBesideDefault)
	if isNew && !warnsOfDefault && len(record.Copies(live.Entries, want.Key())) == 0 {
		possible = append(possible, lint.BesideLive(want, staying)...)
	}
	v.reportLint(certain, possible)
}

func isBesideDefault(f lint.Finding) bool { return f.Rule == lint.RuleBesideDefault }

// repeatsDefaultMX reports whether the plan has warned of this MX already, as DefaultMXStays does.
func (v *reviewer) repeatsDefaultMX(f lint.Finding) bool {
	isDefaultMX := isBesideDefault(f) && f.Record.SetKey() == record.SetKey{Name: record.Apex, Type: record.MX}
	return isDefaultMX && !v.run.FirstMention(v.domain, defaultMXTopic)
}

func removalsToLint(removed []record.Record) []record.Record {
	return record.Filter(removed, func(r record.Record) bool { return r.Type == record.MX || r.Content == hover.ParkingAddress })
}

// lintRemoval judges records that go with a record resource or a destroy, once that intent is in the ledger.
func (v *reviewer) lintRemoval(ctx context.Context, removed []record.Record) {
	// Each new address at a name takes over the same default, and one warning is enough.
	removed = record.Filter(removalsToLint(removed), func(r record.Record) bool {
		return r.Type == record.MX || v.run.FirstMention(v.domain, lint.RuleForwardStops+" "+r.Name)
	})
	if !v.lints() || len(removed) == 0 {
		return
	}
	live, err := v.run.Read(ctx, v.domain, account.IfEmpty)
	if err != nil {
		return // a destroy must work where the domain cannot be read
	}
	after := lint.Zone{Domain: v.domain}
	for _, set := range record.BySet(removed) {
		staying, planned := v.run.ledger.after(v.domain, set[0].Name, live.Entries)
		after.Records = append(append(after.Records, staying...), planned...)
	}
	v.reportLint(nil, v.whatStops(ctx, removed, after, live.HasMail))
}

// whatStops finds the mail and the forward that depend on the removed records.
func (v *reviewer) whatStops(ctx context.Context, removed []record.Record, after lint.Zone, hasHoverMail bool) []lint.Finding {
	hasForward := func() bool {
		if v.run.lint.Ignore.Has(lint.RuleForwardStops, v.domain) {
			return false
		}
		forward, err := v.run.Forward(ctx, v.domain)
		return err == nil && forward.URL != ""
	}
	return slices.Concat(lint.MailStops(removed, after, hasHoverMail), lint.ForwardStops(removed, after, hasForward))
}
