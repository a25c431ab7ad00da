package tfrun

import (
	"slices"
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/drift"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// Kind is a type of resource.
type Kind int

const (
	Record Kind = iota
	RecordSet
	Zone
	Nameservers
	Settings
	Forward
)

// Resource is a resource's state or its configuration, in normal spelling and as far as it is known.
type Resource struct {
	// Domain is empty while it is unknown. A record resource has its one record once name and type are known.
	reconcile.Declared
	Kind Kind
	// Set is a record set's name and type, and zero while they are unknown.
	Set record.SetKey
	// Unknowns are a zone's or a set's.
	Unknowns reconcile.Unknowns
	// PartlyKnown are a zone's or a set's records that have drift.UnknownContent or drift.UnknownTTL.
	PartlyKnown []record.Record
	// OneTTLPerSet is false for a zone that lists its records one by one.
	OneTTLPerSet bool
	// UnknownContent, UnknownTTL and ID, which is Hover's, are a record resource's.
	UnknownContent, UnknownTTL bool
	ID                         string
	// OnlyForgotten means that a destroy changes nothing at Hover.
	OnlyForgotten bool
	// Hosts are the sorted nameservers, or nil while one is unknown. PreviousHosts are what a destroy puts back.
	Hosts, PreviousHosts []string
	// Verifies means that the apply asks new nameservers first.
	Verifies bool
	// Switches are the settings that have a known value.
	Switches map[hover.Setting]bool
	// Registrar is set for nameservers, settings and a forward.
	Registrar RegistrarValues
}

// RegistrarValues has an entry for each thing that a resource declares or has read. In a plan,
// nil is a value that is unknown until the apply. After a refresh, it is a forward that is gone.
type RegistrarValues map[journal.Subject]*journal.Value

// records gives the values that are there, as the drift package takes them.
func (values RegistrarValues) records() (records []record.Record) {
	for subject, value := range values {
		if value != nil {
			records = append(records, *drift.AsRecord(subject, value))
		}
	}
	return record.Sorted(records)
}

// has reports whether there is an entry for the subject that a record from drift.AsRecord stands for.
func (values RegistrarValues) has(r record.Record) bool {
	_, hasEntry := values[journal.Subject(r.Type)]
	return hasEntry
}

// values gives what the drift package compares, for any kind of resource.
func (r Resource) values() []record.Record { return slices.Concat(r.Records, r.Registrar.records()) }

// PlannedChange is one resource's change. Prior is nil for a create, and Planned for a destroy.
type PlannedChange struct {
	Prior, Planned *Resource
	// Replaces means that an argument forces a replacement.
	Replaces bool
	Notes    Notes
}

// delegationType is the type of the record that stands for a domain's nameservers among the resources of a plan.
const delegationType = "NS"

// holds gives the resource's records. A domain's nameservers count as one, so that the same rules protect them.
func (r Resource) holds() []record.Record {
	if len(r.Hosts) == 0 {
		return r.Records
	}
	return []record.Record{{Name: record.Apex, Type: delegationType, Content: strings.Join(r.Hosts, ", "), TTL: record.DefaultTTL}}
}

// mayBeAnywhereIn reports whether a record whose name or type is unknown until the apply may turn out to be in the set.
func (r Resource) mayBeAnywhereIn(set record.SetKey) bool {
	if r.Kind == Record && r.Domain != "" {
		return r.Set == record.SetKey{}
	}
	return slices.ContainsFunc(r.Unknowns.Matches, func(matches func(record.SetKey) bool) bool { return matches(set) })
}

// seeIgnored remembers the live records that a zone does not own. It remembers nothing for another kind of resource,
// or where Hover listed a record without its name or content, since any record might be that one.
func (r Resource) seeIgnored(live []record.Entry) reconcile.Seen {
	if r.Kind != Zone || record.AnyUnidentified(live) {
		return reconcile.Seen{}
	}
	return reconcile.See(record.Filter(live, func(e record.Entry) bool { return !r.Owns(e.Record) }))
}

// knownRecord gives a record resource's record, or nil while its content is unknown.
func (r Resource) knownRecord() *record.Record {
	if r.UnknownContent {
		return nil
	}
	return &r.Records[0]
}

// asPrior gives nil for a nil resource. A record resource's id outranks any in the notes, which an earlier release lacks.
func (r *Resource) asPrior(notes Notes) *reconcile.Prior {
	if r == nil {
		return nil
	}
	if r.Kind == Record && notes.Seen.ID(r.Records[0].Key()) != r.ID {
		notes.Seen = reconcile.Seen{IDs: map[string]string{reconcile.Digest(r.Records[0].Key()): r.ID}}
	}
	return &reconcile.Prior{Declared: r.Declared, Seen: notes.Seen}
}
