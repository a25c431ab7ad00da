package provider

import (
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

func (c *connection) warnIfDelegated(info hover.Domain, diags *diag.Diagnostics) {
	if info.DelegatedElsewhere() && c.Ledger.FirstMention(info.Name, "delegated") {
		diags.AddWarning(info.Name+" does not use Hover's nameservers", fmt.Sprintf(
			"It is delegated to %s, so resolvers may never ask for the records kept at Hover. "+
				"Manage them at that host, or point the domain back with hover_nameservers.", strings.Join(info.Nameservers, ", ")))
	}
}

func warnOfDoubtfulTXT(domain string, written []record.Record, diags *diag.Diagnostics) {
	if pasted := record.Filter(written, record.Record.LooksPasted); len(pasted) > 0 {
		diags.AddWarning("A TXT value in "+domain+" has a no-break space, a zero-width space or curly quotes", record.Table(domain, pasted)+
			"\n\nIt is sent as written, and mail servers do not take these for plain spaces and quotes. If it was pasted from a web page, type them again.")
	}
	if long := record.Filter(written, record.Record.IsLongTXT); len(long) > 0 {
		diags.AddWarning(fmt.Sprintf("A TXT value in %s is over %d bytes", domain, record.TXTChunkBytes), record.Table(domain, long)+
			"\n\nIt is sent as written. Hover has been reported to refuse such values; if it refuses or cuts this one, the apply fails and the write is undone.")
	}
}

func (c *connection) warnOfDefaultMX(domain string, diags *diag.Diagnostics) {
	if c.Ledger.FirstMention(domain, "default MX") {
		diags.AddWarning("Hover's default MX stays beside yours in "+domain,
			"Some mail will go on reaching Hover. The default MX is kept where the domain has Hover mailboxes or forwards, or where ignore covers it. "+
				"Once the mail has moved, delete it in the control panel, or import it and then remove it.")
	}
}

func warnOfDefaults(domain string, defaults []record.Record, diags *diag.Diagnostics) {
	if len(defaults) > 0 {
		diags.AddWarning("Hover's default records in "+domain+" make way", record.Table(domain, defaults)+
			"\n\nHover put this in the domain when it was registered. The apply replaces or deletes what is listed here, unless you declare it.")
	}
}

func warnOfCopies(domain string, copied []record.Record, diags *diag.Diagnostics) {
	if len(copied) > 0 {
		diags.AddWarning(fmt.Sprintf("Hover holds %s of %s more than once", record.Count(len(copied)), domain), record.Table(domain, copied)+
			"\n\nCopies read as one record. A zone changes and deletes them all, and a record resource only its own. Delete the spare ones in the control panel to end this warning.")
	}
}

func warnOfMixedTTLs(domain string, mixed []record.Record, diags *diag.Diagnostics) {
	if len(mixed) > 0 {
		diags.AddWarning("Records of one name and type in "+domain+" differ in TTL", record.Table(domain, mixed)+
			"\n\nResolvers keep such a set for one TTL, commonly the lowest. Give these records the same ttl.")
	}
}
