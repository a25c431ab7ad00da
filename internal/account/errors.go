package account

import (
	"fmt"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// The errors here state facts, and never quote a TXT value that was to be written.

// GoneError is a domain that a good listing of the account lacks.
type GoneError struct {
	Domain string
	// Parent is the nearest domain of the account that Domain lies below, or "".
	Parent string
}

// NewGoneError is for a name that is none of the account's domains. Has says which names are.
func NewGoneError(name string, has func(domain string) bool) *GoneError {
	for above := record.Parent(name); above != record.Apex; above = record.Parent(above) {
		if has(above) {
			return &GoneError{Domain: name, Parent: above}
		}
	}
	return &GoneError{Domain: name}
}

func (e *GoneError) Error() string { return e.Domain + " is not in this Hover account" }

// Subdomain is Domain's name within Parent, such as "dev" for dev.example.com.
func (e *GoneError) Subdomain() string {
	name, _ := record.CutDomain(e.Domain, e.Parent)
	return name
}

// WriteError is a create or an update that failed.
type WriteError struct {
	Domain string
	Record record.Record
	Err    error
}

func (e *WriteError) Error() string {
	return fmt.Sprintf("could not write %s in %s: %v", e.Record.Redacted(), e.Domain, e.Err)
}

func (e *WriteError) Unwrap() error { return e.Err }

// DeleteError is a delete that failed.
type DeleteError struct {
	Domain  string
	Records []record.Record
	Err     error
}

func (e *DeleteError) Error() string {
	return fmt.Sprintf("could not delete %s of %s: %v", record.Count(len(e.Records)), e.Domain, e.Err)
}

func (e *DeleteError) Unwrap() error { return e.Err }

// SwapError is a failed swap to or from a CNAME.
type SwapError struct {
	Domain string
	// Cleared were to make room.
	Cleared []record.Record
	Err     error
	// PutBackErr is why they may be missing now, if they may.
	PutBackErr error
}

func (e *SwapError) Error() string {
	if e.PutBackErr != nil {
		return fmt.Sprintf("%v; the name may not be answering now, since its old records were deleted and could not be restored: %v",
			e.Err, e.PutBackErr)
	}
	return e.Err.Error() + "; the name still answers"
}

func (e *SwapError) Unwrap() error { return e.Err }

// UncheckedError is a write of unknown outcome, after which Hover could not be read either.
type UncheckedError struct{ Failure, ReadErr error }

func (e *UncheckedError) Error() string {
	if e.Failure == nil {
		return fmt.Sprintf("whether it took effect could not be checked (%v)", e.ReadErr)
	}
	return fmt.Sprintf("%v; whether it took effect could not be checked (%v)", e.Failure, e.ReadErr)
}

func (e *UncheckedError) Unwrap() []error { return []error{e.ReadErr, e.Failure} }

// UnreadValueError is a long TXT value that Hover accepted, and that could not be read back.
type UnreadValueError struct{ Err error }

func (e *UnreadValueError) Error() string {
	return fmt.Sprintf("Hover accepted the new value, but it could not be read back to see that it is whole (%v). "+
		"Check it in the control panel. If it is cut, reverse this run with terraform-provider-hover undo", e.Err)
}

// AlteredError is a write that Hover stored as something else.
type AlteredError struct {
	Sent, Stored record.Record
	// UndoErr is why the write was not undone, if it was not.
	UndoErr error
}

func (e *AlteredError) Error() string {
	outcome := "the write was undone"
	if e.UndoErr != nil {
		outcome = fmt.Sprintf("the write could not be undone: %v", e.UndoErr)
	}
	return fmt.Sprintf("Hover stored it as %s with a TTL of %d, and %s", e.Stored.Redacted(), e.Stored.TTL, outcome)
}

// NoRestorePointError is why a write went on without a restore point.
type NoRestorePointError struct {
	Domain string
	Err    error
}

func (e *NoRestorePointError) Error() string {
	return fmt.Sprintf("no restore point of %s was saved: %v", e.Domain, e.Err)
}

func (e *NoRestorePointError) Unwrap() error { return e.Err }

// NoJournalError is why writes went on without being noted in the journal.
type NoJournalError struct {
	// NoRestorePoint means that no restore point could be saved either.
	NoRestorePoint bool
	Err            error
}

func (e *NoJournalError) Error() string {
	if e.NoRestorePoint {
		return fmt.Sprintf("undo cannot reverse this run, and no restore point was saved, since the history cannot be written: %v", e.Err)
	}
	return fmt.Sprintf("undo will not know all of this run's writes, since the journal cannot be written: %v", e.Err)
}

// RegistrarError is a failed change of nameservers, a setting or the forward.
type RegistrarError struct {
	// What names it with its domain, as in "the forward of example.com".
	What string
	// Actual is empty where it was not read back.
	Wanted, Actual string
	// Err is nil where Hover acknowledged the write and did not carry it out.
	Err error
}

func (e *RegistrarError) Error() string {
	if e.Err == nil {
		return fmt.Sprintf("Hover did not change %s to %s; it is %s", e.What, e.Wanted, e.Actual)
	}
	return fmt.Sprintf("could not change %s: %v", e.What, e.Err)
}

func (e *RegistrarError) Unwrap() error { return e.Err }

// RegistrarEditedError is a change of nameservers or of the forward that someone else has changed since they were read.
type RegistrarEditedError struct{ What, Was, Now string }

func (e *RegistrarEditedError) Error() string {
	return fmt.Sprintf("someone else has changed %s from %s to %s", e.What, e.Was, e.Now)
}
