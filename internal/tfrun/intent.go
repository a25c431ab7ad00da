package tfrun

import "github.com/terraformproviderhover/terraform-provider-hover/internal/record"

// role is what a resource's plan means for one record.
type role int

const (
	// keeps is a record that the resource has and goes on having.
	keeps role = iota
	// writes is a record that the resource will create or adopt.
	writes
	// drops is a record that the resource will delete or overwrite.
	drops
	// takesOver is a default record that the resource's own will replace.
	takesOver
	// undecided is a record that the resource will keep or drop, by a value that is still unknown.
	undecided
)

// stays reports whether the record will be there after the apply.
func (r role) stays() bool { return r == keeps || r == writes }

// fate is what becomes of the resource itself.
type fate int

const (
	created fate = iota
	// continues is a resource that is kept or changed, also where an argument forces a replacement.
	continues
	// destroyed is a resource that left the configuration, or the old object of a create_before_destroy.
	destroyed
	// forcedOut is the old object of a -replace.
	forcedOut
)

// UnknownContent stands for content that is known only at apply.
const UnknownContent = "(known after apply)"

// intent is all that one resource plans in one domain.
type intent struct {
	facts
	object *object
	domain string
	kind   Kind
	fate   fate
	// atApply means that the run had written before this intent was entered.
	atApply       bool
	rewrites      bool
	keptByAnother func(record.Record) bool
	parts         []part
	// declares is what a record resource will have, once its content is known. Its TTL need not be.
	declares *record.Record
	// removes tells what a zone or a set is certain to remove once it sees it, unless it declares it.
	removes func(record.Record) bool
	set     record.SetKey
}

// part is one resource's role in one record.
type part struct {
	// Entry has an id only where a record resource keeps its own copy as it is.
	record.Entry
	role role
	by   *intent
}

func (i *intent) add(role role, records ...record.Record) {
	for _, r := range records {
		i.parts = append(i.parts, part{record.Entry{Record: r}, role, i})
	}
}

// mayKeep is about a record that the resource has. A new resource writes whatever it turns out to want.
func (p part) mayKeep() bool { return p.role == keeps || (p.role == undecided && p.by.fate != created) }

func (p part) mayDrop() bool { return p.role == drops || p.role == undecided }

// isKeptByAnother reports whether the resource leaves the record at Hover for another.
func (p part) isKeptByAnother() bool { return p.by.keptByAnother(p.Record) }
