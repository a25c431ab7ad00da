package account

import (
	"fmt"
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// The first line of each error here stands alone, as the summary of a diagnostic.

// GoneError is a domain that a good listing of the account lacks.
type GoneError struct{ Domain string }

func (e *GoneError) Error() string {
	return fmt.Sprintf("%s is not in this Hover account\n"+
		"Check its spelling and the account that is signed in.", e.Domain)
}

// UndeclaredError stops a new zone from deleting records that nobody has seen in a plan.
type UndeclaredError struct {
	Domain  string
	Records []record.Record
}

func (e *UndeclaredError) Error() string {
	return fmt.Sprintf(`%s has %s that this zone does not declare
%s

Creating the zone would delete what is listed here. Add it to records, cover it with ignore, or import the zone so that the plan shows its removal:

  import {
    to = hover_dns_zone.<name>
    id = %q
  }`, e.Domain, record.Count(len(e.Records)), record.Table(e.Domain, e.Records), e.Domain)
}

// TooManyDeletionsError is the max_deletions guard.
type TooManyDeletionsError struct {
	Domain  string
	Records []record.Record
	Limit   int64
}

func (e *TooManyDeletionsError) Error() string {
	return fmt.Sprintf("This would delete %s of %s, and max_deletions is %d\n%s\n\n"+
		"If that is meant, set max_deletions = %d or remove the argument. A destroy goes by the value in the state, so apply that change first.",
		record.Count(len(e.Records)), e.Domain, e.Limit, record.Table(e.Domain, e.Records), len(e.Records))
}

// UncoveredError is a new value for a record that no plan has shown yet.
type UncoveredError struct {
	Domain  string
	Records []record.Record
}

func (e *UncoveredError) Error() string {
	return fmt.Sprintf("%s declares another value for %s that ignore covered until now\n%s\n\n"+
		"This plan cannot show a change to what was ignored. Take two steps: drop the rule and declare the values above, apply, and then change them.",
		e.Domain, record.Count(len(e.Records)), record.Table(e.Domain, e.Records))
}

// ConflictError is a wanted record that the CNAME rule bars.
type ConflictError struct {
	Domain    string
	Conflicts []reconcile.Conflict
	Advice    string
}

func (e *ConflictError) Error() string {
	var text strings.Builder
	fmt.Fprintf(&text, "A CNAME in %s would share its name with another record\n", e.Domain)
	for _, conflict := range e.Conflicts {
		fmt.Fprintf(&text, "  wanted:      %s\n  in the way:  %s\n\n", conflict.Wanted, conflict.Blocker)
	}
	return text.String() + e.Advice
}

// AlteredError is a write that Hover stored as something else.
type AlteredError struct {
	Sent, Stored record.Record
	// UndoErr is why the stored record is still there, if it is.
	UndoErr error
}

func (e *AlteredError) Error() string {
	outcome := "The write was undone."
	if e.UndoErr != nil {
		outcome = fmt.Sprintf("Undoing the write failed, so correct it in the control panel: %v.", e.UndoErr)
	}
	return fmt.Sprintf("Hover stored something other than what was sent\n"+
		"  sent:    %s (ttl %d, %d bytes)\n  stored:  %s (ttl %d, %d bytes)\n\n%s Declare a value that Hover keeps, such as a shorter TXT or the stored TTL.",
		e.Sent, e.Sent.TTL, len(e.Sent.Content), e.Stored, e.Stored.TTL, len(e.Stored.Content), outcome)
}

// NoEffectError is a write that Hover acknowledged and did not carry out.
type NoEffectError struct{ What, Wanted, Actual string }

func (e *NoEffectError) Error() string {
	return fmt.Sprintf("Hover did not change %s\n  wanted:  %s\n  actual:  %s\n\n"+
		"Hover raised no objection, yet reading back shows no effect. Make the change in the control panel, which may say why; the next plan picks it up.",
		e.What, e.Wanted, e.Actual)
}
