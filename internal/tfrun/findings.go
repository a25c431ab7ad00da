package tfrun

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/drift"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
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
	DriftRefused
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
	WritesDuringSyntaxSwitch
	ReplacesDefaults
	ReplacesUnlistedDefaults
	DefaultMXStays
	InTheWay
	NowIgnored
	NoLongerIgnored
	PastedTXT
	LongTXT
	NullTarget
	DelegatedElsewhere
	ZoneStays
	NameserversStay
	ForwardStays
	ReplacesNameservers
	ReplacesNameserversUnverified
	NeedsGlue
	TurnsOffSetting
	ForwardDelegated
	ForwardNotReached
	Copies
	Incomplete
	MixedLiveTTLs
	DriftWarning
	LintWarnings
	// FindingKinds is one more than the last kind.
	FindingKinds
)

// Fails reports whether a finding of this kind fails the plan.
func (k FindingKind) Fails() bool { return k < HandedOver }

// Finding has the fields that its kind needs. Those that Review returns are fit to print.
type Finding struct {
	Kind    FindingKind
	Domain  string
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
	Drift                *DriftReport
	Changes              []reconcile.Change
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
			finding.Domain = cmp.Or(finding.Domain, f.domain)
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

// withoutSecrets redacts each TXT value that is neither served by Hover nor in the prior state, since it may be sensitive.
// It does the same for the new URL of a forward.
func (v *reviewer) withoutSecrets(ctx context.Context, prior *Resource, found []Finding) []Finding {
	held := sync.OnceValue(func() map[record.Key]bool { return record.Keys(cmp.Or(prior, &Resource{}).Records) })
	served := sync.OnceValue(func() map[record.Key]bool {
		if v.run.Account == nil || v.domain == "" {
			return nil
		}
		live, _ := v.run.Read(ctx, v.domain, account.Never) // without a listing, nothing counts as served
		return record.Keys(record.Records(live.Entries))
	})
	printable := func(r record.Record) record.Record {
		if r.Type != record.TXT || r.Content == drift.UnknownContent || held()[r.Key()] || served()[r.Key()] {
			return r
		}
		return r.Redacted()
	}
	for i, f := range found {
		found[i].Records = slices.Clone(f.Records) // it may be the caller's
		for j, r := range f.Records {
			found[i].Records[j] = printable(r)
		}
		for j, one := range f.Lint {
			f.Lint[j].Record = printable(one.Record)
		}
		for j, o := range cmp.Or(f.Drift, &DriftReport{}).Overwrites {
			switch {
			case o.Planned == nil || o.Planned.Content == drift.UnknownContent || (o.Old != nil && o.Planned.Key() == o.Old.Key()):
			case o.Planned.Type == string(journal.Forward):
				f.Drift.Overwrites[j].Planned = &record.Record{Type: o.Planned.Type, Content: "(the URL in the configuration)"}
			default:
				f.Drift.Overwrites[j].Planned = new(printable(*o.Planned))
			}
		}
		for j, change := range f.Changes {
			if change.New != nil {
				f.Changes[j].New = new(printable(*change.New))
			}
		}
	}
	return found
}
