package reconcile

import (
	"fmt"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// UndeclaredError stops a new scope from deleting records that no plan has shown.
type UndeclaredError struct {
	Domain  string
	Records []record.Record
}

func (e *UndeclaredError) Error() string {
	return fmt.Sprintf("%s has %s that the new owner does not declare", e.Domain, record.Count(len(e.Records)))
}

// TooManyDeletionsError is a plan that deletes more than its limit.
type TooManyDeletionsError struct {
	Domain  string
	Records []record.Record
	Limit   int64
}

func (e *TooManyDeletionsError) Error() string {
	return fmt.Sprintf("deleting %s of %s is over the limit of %d", record.Count(len(e.Records)), e.Domain, e.Limit)
}

// UncoveredError is a new value for records that the scope did not own until now, so that no plan has shown them.
type UncoveredError struct {
	Domain  string
	Records []record.Record
}

func (e *UncoveredError) Error() string {
	return fmt.Sprintf("%s of %s were ignored until now, and cannot change in the same step", record.Count(len(e.Records)), e.Domain)
}

// ConflictError is a plan with Conflicts.
type ConflictError struct {
	Domain    string
	Conflicts []Conflict
}

func (e *ConflictError) Error() string {
	first := e.Conflicts[0]
	return fmt.Sprintf("in %s, %s conflicts with %s, since a CNAME must be the only record of its name",
		e.Domain, first.Wanted.Redacted(), first.Blocker)
}

// Edit is a record that someone else changed: what it was, and what Hover holds now.
type Edit struct {
	Was record.Record
	Now record.Entry
}

// EditedError is a change or delete of records that someone else has edited since they were read.
type EditedError struct {
	Domain string
	Edits  []Edit
}

func (e *EditedError) Error() string {
	return fmt.Sprintf("someone else has just edited a record of %s, which is now %s", e.Domain, e.Edits[0].Now.Record)
}
