package provider

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
)

// reportedWrite is reported for a call that may have written. It adds what the account went on without.
func (c *connection) reportedWrite(diags *diag.Diagnostics, summary string, err error) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, unsaved := range c.unsavedPoints {
		summary := "No restore point was saved"
		if errors.As(unsaved, new(*account.NoJournalError)) {
			summary = "This apply cannot be undone"
		}
		diags.AddWarning(summary, sentence(unsaved)+" The apply continued. "+backupDirAdvice)
	}
	c.unsavedPoints = nil
	return reported(diags, summary, err)
}

func (c *connection) noteUnsavedPoint(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.unsavedPoints = append(c.unsavedPoints, err)
}

func warnOfLateCreates(domain string, late []tfrun.LateCreate, diags *diag.Diagnostics) {
	for _, create := range late {
		rows := record.Table(domain, record.Redacted(create.Records))
		if create.Err == nil {
			diags.AddWarning("A record was created after its resource had failed", rows+
				"\n\nIt conflicted with the record that was just deleted, and the name would have had no answer without it. "+
				"Apply again, and its resource adopts it.")
			continue
		}
		why := word("The create failed", create.Err)
		diags.AddWarning("A record of "+domain+" could not be created after the one in its way was deleted",
			fmt.Sprintf("%s\n\nThe name may not be answering now. Apply again.\n\n%s\n%s", rows, why.summary,
				why.detail))
	}
}

func warnOfRecordsChangedSincePlan(domain string, changes []reconcile.Change, diags *diag.Diagnostics) {
	var rows []string
	for _, change := range changes {
		rows = append(rows, change.String())
	}
	warnOfChangesSincePlan(domain, rows, diags)
}

func warnOfChangesSincePlan(domain string, rows []string, diags *diag.Diagnostics) {
	if len(rows) > 0 {
		diags.AddWarning(domain+" has changed since the plan", "  "+strings.Join(rows, "\n  ")+
			"\n\nSomeone changed this after the plan was made, so the apply left it alone. The next plan shows it.")
	}
}
