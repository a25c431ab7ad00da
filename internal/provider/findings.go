package provider

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
)

func reportFindings(findings []tfrun.Finding, onDrift driftSetting, diags *diag.Diagnostics) {
	for _, f := range findings {
		add := diags.AddWarning
		if f.Kind.Fails() {
			add = diags.AddError
		}
		switch worded := wordFinding(f); {
		case f.Lint != nil:
			reportLint(f, add)
		case f.Drift != nil:
			worded = onDrift.wordDrift(f)
			add(worded.summary, worded.detail)
		case f.Kind == tfrun.UnsupportedSetting:
			diags.AddAttributeError(path.Root(switchOf(f.Setting).argument), worded.summary, worded.detail)
		default:
			add(worded.summary, worded.detail)
		}
	}
}

// wordFinding fills in the finding's message.
func wordFinding(f tfrun.Finding) message {
	var entries, changes, others []string
	for _, change := range f.Changes {
		changes = append(changes, "  "+change.String())
	}
	for _, entry := range f.Entries {
		entries = append(entries, fmt.Sprintf("  %s  %s", record.Printable(entry.ID), entry.Record))
	}
	if len(f.Others) > 0 {
		others = []string{"\n\nThese may be deleted too, depending on values that are known only at apply:", record.FullTable(f.Domain, f.Others)}
	}
	fill := strings.NewReplacer(
		"{domain}", cmp.Or(f.Domain, "a domain that is not yet known"), "{count}", record.Count(len(f.Records)),
		"{records}", record.Table(f.Domain, f.Records), "{all records}", record.FullTable(f.Domain, f.Records),
		"{sets}", describeSets(f.Records), "{may be deleted}", strings.Join(others, "\n\n"), "{name}", record.Printable(f.Name),
		"{entries}", strings.Join(entries, "\n"), "{changes}", strings.Join(changes, "\n"),
		"{reason}", f.Reason, "{forget holders}", forgetHolders(f.Domain, f.IDs),
		"{hosts}", account.HostList(f.Hosts), "{previous hosts}", account.HostList(f.PreviousHosts),
		"{setting}", switchOf(f.Setting).argument, "{risk}", switchOf(f.Setting).risk,
	)
	return message{fill.Replace(findingMessages[f.Kind].summary), fill.Replace(findingMessages[f.Kind].detail)}
}

// describeSets names the first record's set, for a summary. Terraform folds the warnings that share one.
func describeSets(records []record.Record) string {
	sets := record.BySet(record.Sorted(records))
	if len(sets) == 0 {
		return ""
	}
	first := record.Printable(sets[0][0].Name) + " " + sets[0][0].Type
	if len(sets) > 1 {
		return first + " and more"
	}
	return first
}

// forgetHolders gives commands that need no address, which a provider never learns, or else "".
func forgetHolders(domain string, ids []string) (commands string) {
	for _, id := range ids {
		// Only an id of Hover's usual form is safe to paste into a shell.
		if reference, err := record.ParseReference(domain + "/" + id); err == nil && reference.ID == id {
			commands += "\n  terraform state list -id=" + domain + "/" + id + ` | while IFS= read -r address; do terraform state rm "$address"; done`
		}
	}
	if commands == "" {
		return ""
	}
	return "\n\nIf an apply stopped halfway, run this instead. Terraform then forgets every resource that holds the record, " +
		"and the next apply adopts it again:\n" + commands
}

// reportLint gives one diagnostic for each rule and set, since Terraform folds those that share a summary.
func reportLint(f tfrun.Finding, add func(summary, detail string)) {
	var groups []message
	var rules []string
	for _, found := range f.Lint {
		summary := fmt.Sprintf("%s: %s %s", found.Rule, record.Printable(found.Record.FQDN(f.Domain)), found.Record.Type)
		i := slices.IndexFunc(groups, func(group message) bool { return group.summary == summary })
		if i < 0 && len(groups) == mostShownMistakes {
			defer add("The lint has more findings in "+f.Domain, "Correct those shown to see them.")
			break
		}
		if i < 0 {
			i, groups, rules = len(groups), append(groups, message{summary: summary}), append(rules, found.Rule)
		}
		groups[i].detail += fmt.Sprintf("  %s\n\n%s\n\n", found.Record, found.Message)
	}
	for i, group := range groups {
		add(group.summary, fmt.Sprintf("%sIf you intend this, add %q to the provider's lint_ignore.", group.detail, rules[i]+":"+f.Domain))
	}
}

func warnOfCopies(domain string, copied []record.Record, diags *diag.Diagnostics) {
	if len(copied) > 0 {
		reportFindings([]tfrun.Finding{{Kind: tfrun.Copies, Domain: domain, Records: copied}}, driftSetting{}, diags)
	}
}
