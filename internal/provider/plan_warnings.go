package provider

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
)

// explainScope says what the plan's own lines do not.
func (c *connection) explainScope(live account.Live, change tfrun.ScopeChange, preview tfrun.ScopePreview, diags *diag.Diagnostics) {
	domain, deleted := live.Name, preview.Deleted
	if change.Prior == nil {
		defaults := record.Keys(record.Records(record.Filter(live.Entries, live.IsSpareDefault)))
		warnOfDefaults(domain, record.Filter(preview.Removed, func(r record.Record) bool { return defaults[r.Key()] }), diags)
		// The plan of a create shows no old value, so an overwritten one must be listed too.
		deleted = record.Filter(preview.Removed, func(r record.Record) bool { return !defaults[r.Key()] })
	}
	warnOfDeletions(domain, deleted, preview.MayDelete, diags)
	c.explainWrites(live, change.Wanted.Records, preview.Plan, diags)
	if len(preview.Released) > 0 {
		diags.AddWarning(fmt.Sprintf("%s keeps %s that ignore now covers", domain, record.Count(len(preview.Released))), record.Table(domain, preview.Released)+
			"\n\nThe plan shows this leaving the zone, but it only leaves the state. Nothing listed here is deleted at Hover.")
	}
	if len(preview.Uncovered) > 0 {
		diags.AddWarning(fmt.Sprintf("%s has %s that ignore no longer covers", domain, record.Count(len(preview.Uncovered))), record.Table(domain, preview.Uncovered)+
			"\n\nThis apply leaves what is listed here alone. The next plan will propose to delete it, unless you declare it.")
	}
}

// explainWrites warns of what a plan's writes will meet.
func (c *connection) explainWrites(live account.Live, wanted []record.Record, plan reconcile.Plan, diags *diag.Diagnostics) {
	domain := live.Name
	warnOfDoubtfulTXT(domain, plan.Written(), diags)
	if plan.KeepsDefaultMX(live.Entries, wanted) && c.Ledger.FirstMention(domain, "default MX") {
		diags.AddWarning("Hover's default MX stays beside yours in "+domain,
			"Some mail will go on reaching Hover. The default MX is kept where the domain has Hover mailboxes or forwards, or where ignore covers it. "+
				"Once the mail has moved, delete it in the control panel, or import it and then remove it.")
	}
	var inTheWay []record.Record
	for _, conflict := range plan.Conflicts {
		mayBeAdopted := conflict.Wanted.Content == tfrun.UnknownContent && conflict.Blocker.Type == conflict.Wanted.Type
		if !mayBeAdopted && !c.Ledger.IsDropped(domain, conflict.Blocker.Key()) && !slices.Contains(inTheWay, conflict.Blocker) {
			inTheWay = append(inTheWay, conflict.Blocker)
		}
	}
	// This cannot be an error: the resource that deletes the other record may be planned later.
	if len(inTheWay) > 0 {
		want := plan.Conflicts[0].Wanted
		diags.AddWarning(fmt.Sprintf("Another record is in the way of %s %s", want.FQDN(domain), want.Type), record.Table(domain, inTheWay)+
			"\n\nA CNAME must be the only record of its name. Unless this run deletes what is listed here, the create fails and writes nothing.")
	}
}

// warnOfDeletions lists every deletion, since one sensitive or unknown value can hide the plan's own lines.
// The domain is in the summary because Terraform folds warnings that share one.
func warnOfDeletions(domain string, deleted, mayDelete []record.Record, diags *diag.Diagnostics) {
	const undecided = "may be deleted too, by values that are known only at apply:\n\n"
	switch {
	case len(deleted) > 0:
		detail := record.FullTable(domain, deleted)
		if len(mayDelete) > 0 {
			detail += "\n\nThese " + undecided + record.FullTable(domain, mayDelete)
		}
		diags.AddWarning(fmt.Sprintf("This plan deletes %s of %s%s", record.Count(len(deleted)), domain, soleSet(deleted)), detail)
	case len(mayDelete) > 0:
		diags.AddWarning(fmt.Sprintf("This plan may delete up to %s of %s%s", record.Count(len(mayDelete)), domain, soleSet(mayDelete)),
			record.FullTable(domain, mayDelete)+"\n\nValues that are known only at apply decide which of these stay.")
	}
}

// soleSet names the first record's set in a summary, so that the warnings of a domain's resources are not folded.
func soleSet(records []record.Record) string {
	first := slices.MinFunc(records, record.Compare)
	more := ""
	if slices.ContainsFunc(records, func(r record.Record) bool { return r.SetKey() != first.SetKey() }) {
		more = " and more"
	}
	return fmt.Sprintf(" (%s %s%s)", record.Printable(first.Name), first.Type, more)
}

func (c *connection) warnIfDelegated(info hover.Domain, diags *diag.Diagnostics) {
	if info.DelegatedElsewhere() && c.Ledger.FirstMention(info.Name, "delegated") {
		diags.AddWarning(info.Name+" does not use Hover's nameservers", fmt.Sprintf(
			"It is delegated to %s, so resolvers may never ask for the records kept at Hover. "+
				"Manage them at that host, or point the domain back with hover_nameservers.", account.HostList(info.Nameservers)))
	}
}

func warnOfDoubtfulTXT(domain string, written []record.Record, diags *diag.Diagnostics) {
	if pasted := record.Filter(written, record.Record.LooksPasted); len(pasted) > 0 {
		diags.AddWarning("A TXT value in "+domain+" has a no-break space, a zero-width space or curly quotes", record.Table(domain, record.Redacted(pasted))+
			"\n\nIt is sent as written, and mail servers do not take these for plain spaces and quotes. If it was pasted from a web page, type them again.")
	}
	if long := record.Filter(written, record.Record.IsLongTXT); len(long) > 0 {
		diags.AddWarning(fmt.Sprintf("A TXT value in %s is over %d bytes", domain, record.TXTChunkBytes), record.Table(domain, record.Redacted(long))+
			"\n\nIt is sent as written. Hover has been reported to refuse such values; if it refuses or cuts this one, the apply fails and the write is undone.")
	}
}

func warnOfDefaults(domain string, defaults []record.Record, diags *diag.Diagnostics) {
	if len(defaults) > 0 {
		diags.AddWarning("Hover's default records in "+domain+" make way", record.Table(domain, defaults)+
			"\n\nHover put this in the domain when it was registered. The apply replaces or deletes what is listed here, unless you declare it.")
	}
}

func warnOfUnreadDefaults(domain string, diags *diag.Diagnostics) {
	diags.AddWarning("Hover's default records in "+cmp.Or(domain, "a new zone's domain")+" will make way",
		"The domain or the provider's settings are known only at apply, so this plan cannot list them. "+
			"The apply replaces or deletes the default @ A, * A and @ MX, unless you declare them or the MX carries Hover mail. Any other undeclared record stops it.")
}

// warnOfHolding is for what a refresh finds odd.
func (c *connection) warnOfHolding(domain string, holding reconcile.Holding, diags *diag.Diagnostics) {
	warnOfCopies(domain, holding.Copied, diags)
	if len(holding.Incomplete) > 0 && c.Ledger.FirstMention(domain, "incomplete") {
		var rows []string
		for _, entry := range holding.Incomplete {
			rows = append(rows, fmt.Sprintf("  %s  %s", record.Printable(entry.ID), entry.Record))
		}
		diags.AddWarning("Hover lists records of "+domain+" without a name or content", strings.Join(rows, "\n")+
			"\n\nThey are neither changed nor deleted, and a declared record that one of them may be is taken to be there. Check them in the control panel.")
	}
}

func warnOfCopies(domain string, copied []record.Record, diags *diag.Diagnostics) {
	if len(copied) > 0 {
		diags.AddWarning(fmt.Sprintf("Hover holds %s of %s more than once", record.Count(len(copied)), domain), record.Table(domain, copied)+
			"\n\nCopies read as one record, and are changed and deleted together. Delete the spare ones in the control panel to end this warning.")
	}
}

// warnOfMixedTTLs takes records that are fit to print.
func warnOfMixedTTLs(domain string, mixed []record.Record, diags *diag.Diagnostics) {
	if len(mixed) > 0 {
		diags.AddWarning("Records of one name and type in "+domain+" differ in TTL", record.Table(domain, mixed)+
			"\n\nResolvers keep such a set for one TTL, commonly the lowest. Give these records the same ttl.")
	}
}

// warnOfDriftedTTLs explains the null TTL that a set has in state where its live values differ in TTL.
func warnOfDriftedTTLs(domain string, live []record.Record, diags *diag.Diagnostics) {
	if mixed := record.MixedTTLs(live); len(mixed) > 0 {
		diags.AddWarning("Values of one set in "+domain+" differ in TTL", record.Table(domain, mixed)+
			"\n\nA set has one TTL, so the plan shows its ttl as changing, and the apply gives every value the declared one.")
	}
}
