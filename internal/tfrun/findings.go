package tfrun

import (
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/lint"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// FindingKind is one thing that a plan can tell the user. The provider package has the words for each.
type FindingKind int

// These fail the plan, the worst first.
const (
	SameSet FindingKind = iota + 1
	RemovesKeptRecord
	RemovesKeptDefault
	TwoOwners
	CNAMEConflict
	DifferentTTLs
	DifferentNameservers
	ReplacementDeletesIgnored
	UnsupportedSetting
	LintErrors
)

// These are warnings.
const (
	HandedOver = LintErrors + 1 + iota
	Rewritten
	OwnerWouldRemove
	MixedTTLs
	KeptByAnother
	Deletes
	MayDelete
	MayDeleteUnlisted
	DeletesEdited
	ReplacesDefaults
	ReplacesUnlistedDefaults
	DefaultMXStays
	InTheWay
	NowIgnored
	NoLongerIgnored
	PastedTXT
	LongTXT
	DelegatedElsewhere
	ZoneStays
	NameserversStay
	ForwardStays
	ReplacesNameservers
	TurnsOffSetting
	ForwardDelegated
	ForwardNotReached
	Copies
	Incomplete
	DriftedTTLs
	LintWarnings
	// FindingKinds is one more than the last kind.
	FindingKinds
)

// Fails reports whether a finding of this kind fails the plan.
func (k FindingKind) Fails() bool { return k < HandedOver }

// Finding has the fields that its kind needs.
type Finding struct {
	Kind   FindingKind
	Domain string
	// Records are fit to print: those that are only planned are redacted.
	Records []record.Record
	// Others are the records that may be deleted too.
	Others []record.Record
	// Name is the full name and the type that other records are in the way of.
	Name string
	// Reason is that of the rule for a shared record, and IDs are Hover's ids in the state of a resource that holds it.
	Reason               string
	IDs                  []string
	Hosts, PreviousHosts []string
	Setting              hover.Setting
	Entries              []record.Entry
	Edits                []reconcile.Edit
	Lint                 []lint.Finding
}

// findings collects those of one domain.
type findings struct {
	domain string
	all    []Finding
	failed bool
}

// add keeps nothing after a finding that fails the plan, which would bury it.
func (f *findings) add(more ...Finding) {
	for _, finding := range more {
		if !f.failed {
			finding.Domain = f.domain
			f.all, f.failed = append(f.all, finding), finding.Kind.Fails()
		}
	}
}

// list adds a finding if there are records.
func (f *findings) list(kind FindingKind, records []record.Record) {
	if len(records) > 0 {
		f.add(Finding{Kind: kind, Records: records})
	}
}
