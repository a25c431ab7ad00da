package tfrun

import (
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// RecordPlan is a record resource that is planned to stay, with what is known of its new value.
type RecordPlan struct {
	Domain  string
	Held    record.Entry
	Sharing Sharing
	// Want holds the fields that are known.
	Want                       record.Record
	UnknownContent, UnknownTTL bool
}

// Intent gives what the resource means to do with its record.
func (p RecordPlan) Intent() *Intent {
	intent := &Intent{Domain: p.Domain, Kind: Record, Sharing: p.Sharing, Holds: []record.Record{p.Held.Record}, HeldID: p.Held.ID}
	sameContent := !p.UnknownContent && p.Want.Key() == p.Held.Key()
	switch undecided := p.UnknownContent || (sameContent && p.UnknownTTL); {
	case sameContent && !undecided && p.Want == p.Held.Record:
		intent.Records = []RecordIntent{{Entry: p.Held, Role: Keeps}}
	case undecided:
		intent.Add(Undecided, p.Held.Record)
	case sameContent:
		intent.Add(Keeps, p.Want)
	default:
		if !p.Sharing.Leaves {
			intent.Add(Drops, p.Held.Record)
		}
		if !p.UnknownTTL {
			intent.Add(Writes, p.Want)
		}
	}
	return intent
}

// intent gives what a zone or a set means to do. Wanted holds the records that are known,
// undecided those that an unknown value may keep, and removed those that are certain to go.
func (c ScopeChange) intent(unknowns reconcile.Unknowns, undecided, removed []record.Record) *Intent {
	intent := &Intent{Domain: c.Wanted.Domain, Kind: c.Kind}
	intent.Removes = func(r record.Record) bool { return c.Wanted.Owns(r) && !unknowns.MayAffect(r.SetKey()) }
	held, gone := map[record.Key]bool{}, TakesOver
	if c.Prior != nil {
		held, intent.Holds = record.Keys(c.Prior.Records), c.Prior.Records
	}
	if c.Prior != nil || c.Wanted.MayOverwrite != nil {
		gone = Drops
	}
	intent.Add(gone, removed...)
	intent.Add(Keeps, record.Filter(c.Wanted.Records, func(r record.Record) bool { return held[r.Key()] })...)
	intent.Add(Writes, record.Filter(c.Wanted.Records, func(r record.Record) bool { return !held[r.Key()] })...)
	intent.Add(Undecided, record.Filter(undecided, func(r record.Record) bool {
		return held[r.Key()] || (c.Prior == nil && c.Wanted.MayOverwrite != nil && c.Wanted.MayOverwrite(r))
	})...)
	return intent
}
