package provider

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/drift"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/export"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
)

const (
	driftVariable     = "HOVER_ON_DRIFT"
	overwriteVariable = "HOVER_OVERWRITE_DRIFT"
)

// driftSetting is on_drift, with where it came from, since advice must name the one that counts.
type driftSetting struct {
	tfrun.DriftSettings
	isArgument bool
}

func parseDriftMode(text string) (tfrun.DriftMode, error) {
	switch mode := cmp.Or(tfrun.DriftMode(strings.ToLower(strings.TrimSpace(text))), tfrun.DriftWarn); mode {
	case tfrun.DriftWarn, tfrun.DriftError, tfrun.DriftIgnore:
		return mode, nil
	default:
		return "", fmt.Errorf(`on_drift (%s) is %q; give "warn", "error" or "ignore"`, driftVariable, text)
	}
}

func (m providerModel) driftSetting(getenv func(string) string) (driftSetting, error) {
	argument := strings.TrimSpace(m.OnDrift.ValueString())
	mode, err := parseDriftMode(cmp.Or(argument, getenv(driftVariable)))
	setting := driftSetting{tfrun.DriftSettings{Mode: mode}, argument != ""}
	for name := range strings.FieldsFuncSeq(getenv(overwriteVariable), func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		domain, domainErr := record.ParseDomain(name)
		if domainErr != nil {
			return setting, fmt.Errorf("%s has %q; give domains, such as example.com,example.org", overwriteVariable, record.Shorten(name))
		}
		setting.Overwrite = append(setting.Overwrite, domain)
	}
	return setting, err
}

// wordDrift words a DriftWarning or a DriftRefused. The summary names the first change, since Terraform folds warnings that share one.
func (s driftSetting) wordDrift(f tfrun.Finding) message {
	report := f.Drift
	var rows strings.Builder
	for _, o := range report.Overwrites {
		if !report.IsImport && !report.IsNew {
			fmt.Fprintf(&rows, "  Terraform last saw:  %s\n", describeDrifted(o, o.Old))
		}
		fmt.Fprintf(&rows, "  Hover has now:       %s\n  After this plan:     %s%s\n\n",
			describeDrifted(o, o.New), describeDrifted(o, o.Planned), choose(o.Beside, ", beside what Hover has now", ""))
	}
	first := report.Overwrites[0].Record()
	what := record.Printable(strings.TrimSpace(first.Name+" "+first.Type)) + choose(len(report.Overwrites) > 1, " and more", "")
	summary := fmt.Sprintf("This plan overwrites a change to %s that was made outside Terraform (%s)", f.Domain, what)
	keep := "To keep the change, edit the configuration to match what Hover has now."
	switch {
	case report.IsImport:
		summary = fmt.Sprintf("This plan changes what it imports from %s (%s)", f.Domain, what)
		keep = "Someone may have edited Hover since the configuration was written. To keep what Hover has, put it in the configuration."
	case report.IsNew:
		summary = fmt.Sprintf("A new resource replaces the %s of %s", what, f.Domain)
		keep = "To keep what Hover has, put it in the configuration. If you only renamed the resource, add a moved block."
	case report.IsDestroy:
		keep = "If another resource now declares what Hover has, as after a rename or a new for_each key, add a moved block. " +
			"Otherwise, to keep the change, have Terraform forget the resource with terraform state rm, or with this block:\n\n" + removedBlock
	}
	if report.Kind == tfrun.Nameservers && !report.IsDestroy {
		keep = "The domain's web sites and mail will depend on what the new nameservers serve. With verify = true, the apply tests them first." +
			"\n\n" + keep
	}
	if advice := hookAdvice(report); advice != "" {
		keep = advice + "To keep any other change, put it in the configuration."
	}
	return message{summary, rows.String() + keep + "\n\n" + s.howToOverwrite(f)}
}

// hookAdvice is a paragraph for records that a certificate hook or ddns will go on changing, or else "".
func hookAdvice(report *tfrun.DriftReport) string {
	var rules []record.RuleSpec
	for _, o := range report.Overwrites {
		if r := o.Record(); export.IsChallenge(r) {
			rules = append(rules, export.ChallengeRule())
		} else if slices.Contains(report.ByHook, r.SetKey()) {
			rules = append(rules, record.RuleSpec{Name: &r.Name, Type: &r.Type})
		}
	}
	const cause = "A certificate hook or ddns changes these records, and will do so again. "
	switch {
	case len(rules) == 0 || report.IsDestroy:
		return ""
	case report.Kind == tfrun.Zone:
		return cause + "Take them out of the zone, and add this to its ignore:\n\n  " +
			strings.Join(slices.Compact(slices.Sorted(slices.Values(export.RuleLines(rules)))), ",\n  ") + ",\n\n"
	default:
		return cause + "Have Terraform ignore them, by putting this in place of the resource:\n\n" + removedBlock + "\n\n"
	}
}

func (s driftSetting) howToOverwrite(f tfrun.Finding) string {
	switch {
	case f.Kind == tfrun.DriftRefused:
		return fmt.Sprintf("To overwrite it, plan and apply once with:\n\n  %s=%s", overwriteVariable,
			strings.Join(append(slices.Clone(s.Overwrite), f.Domain), ","))
	case s.Mode == tfrun.DriftError:
		return fmt.Sprintf("To overwrite it, apply this plan. It does not fail, since %s names %s.", overwriteVariable, f.Domain)
	case s.isArgument:
		return `To overwrite it, apply this plan. With on_drift = "error", a plan like this one fails.`
	default:
		return "To overwrite it, apply this plan. With " + driftVariable + "=error, a plan like this one fails."
	}
}

// describeDrifted spells one of an overwrite's values, with its TTL if any of them has one other than the default.
func describeDrifted(o drift.Overwrite, value *record.Record) string {
	hasOwnTTL := func(r *record.Record) bool { return r != nil && r.TTL != record.DefaultTTL }
	switch {
	case value == nil:
		return "(nothing)"
	case value.Content == drift.UnknownContent:
		return value.Content
	case drift.IsStandIn(*value):
		return value.Type + " " + value.Content
	case value.TTL == drift.UnknownTTL:
		return value.String() + " (ttl known after apply)"
	case hasOwnTTL(o.Old) || hasOwnTTL(o.New) || hasOwnTTL(o.Planned):
		return fmt.Sprintf("%s (ttl %d)", value, value.TTL)
	default:
		return value.String()
	}
}
