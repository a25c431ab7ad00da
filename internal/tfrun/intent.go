package tfrun

import (
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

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

// action is what becomes of the resource itself.
type action int

const (
	created action = iota
	// continues is a resource that is kept or changed, also where an argument forces a replacement.
	continues
	// destroyed is a resource that left the configuration, or the old object of a create_before_destroy.
	destroyed
	// forcedReplacement is the old object of a -replace.
	forcedReplacement
)

// intent is all that one resource plans in one domain.
type intent struct {
	facts
	object *object
	domain string
	kind   Kind
	action action
	// atApply means that the run had written before this intent was entered.
	atApply       bool
	rewrites      bool
	keptByAnother func(record.Record) bool
	uses          []recordUse
	// declares is what a record resource will have, once its content is known. Its TTL need not be.
	declares *record.Record
	// removes tells what a zone or a set is certain to remove once it sees it, unless it declares it.
	removes func(record.Record) bool
	set     record.SetKey
}

// recordUse is one resource's role in one record.
type recordUse struct {
	// Entry has an id only where a record resource keeps its own copy as it is.
	record.Entry
	role role
	by   *intent
}

func (i *intent) add(role role, records ...record.Record) {
	for _, r := range records {
		i.uses = append(i.uses, recordUse{record.Entry{Record: r}, role, i})
	}
}

// mayKeep is about a record that the resource has. A new resource writes whatever it turns out to want.
func (use recordUse) mayKeep() bool {
	return use.role == keeps || (use.role == undecided && use.by.action != created)
}

func (use recordUse) mayDrop() bool { return use.role == drops || use.role == undecided }

// isKeptByAnother reports whether the resource leaves the record at Hover for another.
func (use recordUse) isKeptByAnother() bool { return use.by.keptByAnother(use.Record) }
