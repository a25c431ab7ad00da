package tfrun

import (
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// Kind is a type of resource.
type Kind int

const (
	Record Kind = iota
	RecordSet
	Zone
	Nameservers
)

// listingAge is how old a listing may be for a write. A zone is one write for many records, so it always reads.
func (k Kind) listingAge() time.Duration {
	if k == Zone {
		return 0
	}
	return listingAge
}

// Role is what a resource's plan means for one record.
type Role int

const (
	// Keeps is a record that the resource has and goes on having.
	Keeps Role = iota
	// Writes is a record that the resource will create or adopt.
	Writes
	// Drops is a record that the resource will delete or overwrite.
	Drops
	// TakesOver is a default record that will make way for the resource's own.
	TakesOver
	// Undecided is a record that the resource will keep or drop, by a value that is still unknown.
	Undecided
)

// stays reports whether the record will be there after the apply.
func (r Role) stays() bool { return r == Keeps || r == Writes }

// Fate is what becomes of the resource itself.
type Fate int

const (
	// Continues is a resource that is created, kept or changed, by a replacement too.
	Continues Fate = iota
	// Destroyed is one that left the configuration, or a deposed object.
	Destroyed
	// ForcedOut is the old object of a -replace.
	ForcedOut
)

const (
	// UnknownContent stands for content that is known only at apply.
	UnknownContent = "(known after apply)"
	// Delegation is the type of the record that stands for a domain's nameservers. Its content is all of them.
	Delegation = "NS"
)

// RecordIntent is one resource's role in one record.
type RecordIntent struct {
	// Entry has an id only where a record resource keeps its own copy as it is.
	record.Entry
	Role Role
}

// Intent is all that one resource plans in one domain.
type Intent struct {
	Domain  string
	Kind    Kind
	Fate    Fate
	Sharing Sharing
	Records []RecordIntent
	// Holds are the records in the resource's state, whatever its plan does with them.
	Holds []record.Record
	// HeldID is Hover's id in the state of a record resource.
	HeldID string
	// Removes tells what a zone or a set is certain to remove once it sees it, unless it declares it.
	Removes func(record.Record) bool
	// Set is a record set's name and type, once they are known.
	Set record.SetKey
}

// Add gives the resource a role in the records.
func (i *Intent) Add(role Role, records ...record.Record) {
	for _, r := range records {
		i.Records = append(i.Records, RecordIntent{Entry: record.Entry{Record: r}, Role: role})
	}
}
