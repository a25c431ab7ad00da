package provider

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/propagation"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
)

// scope is a zone or a record set, as far as its model is known. The two share every rule from here on.
type scope struct {
	reconcile.Declared
	kind tfrun.Kind
	// set is a record set's name and type, once they are known.
	set       record.SetKey
	unknowns  reconcile.Unknowns
	mixedTTLs map[record.SetKey]bool
	wait      types.String
	// importID is what imports the scope in the form that its configuration has.
	importID string
}

// add takes in a record, or what is known of it.
func (s *scope) add(spelled spelledRecord) {
	own := spelled.meaning(s.Domain)
	switch {
	case spelled.known():
		s.Records = append(s.Records, own)
	case spelled.Name.IsUnknown() || spelled.Type.IsUnknown():
		s.unknowns.Matches = append(s.unknowns.Matches, spelled.mayBeIn(s.Domain))
	case s.unknowns.InSet == nil:
		s.unknowns.InSet = map[record.SetKey]int{own.SetKey(): 1}
	default:
		s.unknowns.InSet[own.SetKey()]++
	}
}

// addAnything takes in an unknown that may declare or ignore any record.
func (s *scope) addAnything() {
	s.unknowns.Matches = append(s.unknowns.Matches, func(record.SetKey) bool { return true })
}

// asPrior reads the scope of a state.
func (s scope) asPrior(ctx context.Context, private privateState) *reconcile.Prior {
	return &reconcile.Prior{Declared: s.Declared, Seen: seenKey.get(ctx, private), MixedTTLs: s.mixedTTLs}
}

// refreshScope gives the records that a state's scope holds now. It reports false where there is nothing more to do.
func (c *connection) refreshScope(ctx context.Context, state scope, imported bool, resp *resource.ReadResponse) ([]record.Record, bool) {
	live, err := c.ReadHolding(ctx, state.Domain, state.Records)
	if imported && err == nil {
		live, err = c.Read(ctx, state.Domain, account.ExpectRecords)
	}
	if c.unreadable(ctx, state.Domain, err, resp) {
		return nil, false
	}
	holding := reconcile.RefreshScope(live.Entries, *state.asPrior(ctx, resp.Private))
	records := record.Records(holding.Entries)
	c.warnOfHolding(state.Domain, holding, &resp.Diagnostics)
	seenKey.set(ctx, resp.Private, holding.Seen)
	importedKey.set(ctx, resp.Private, imported)
	c.noteRefresh(ctx, resp.Private, state.Domain, state.kind, records)
	return records, true
}

// writeScope creates a scope, or with a state updates it. After a failure it gives the records
// that the scope has now, or nil if it never got to write.
func (c *connection) writeScope(ctx context.Context, state *scope, wanted scope, private privateState, diags *diag.Diagnostics) (now []record.Record, ok bool) {
	change, known := tfrun.ScopeChange{Kind: wanted.kind, Wanted: wanted.Declared}, wanted.Records
	if state != nil {
		change.Prior, known = state.asPrior(ctx, private), slices.Concat(wanted.Records, state.Records)
	}
	outcome, err := c.ApplyScope(ctx, change)
	warnOfLateCreates(wanted.Domain, outcome.Late, diags)
	failed := c.reportedWrite(diags, "Could not change the records of "+wanted.Domain, wanted.worded(err))
	if !outcome.Decided {
		return nil, false
	}
	after := reconcile.Prior{Declared: wanted.Declared, Seen: seenKey.get(ctx, private)}
	after.Records = known
	holding := reconcile.RefreshScope(outcome.Entries, after)
	isKnown := record.Keys(known)
	now = record.Filter(record.Records(holding.Entries), func(r record.Record) bool { return isKnown[r.Key()] })
	if failed && state == nil {
		return nil, false
	}
	seenKey.set(ctx, private, holding.Seen)
	if failed {
		return append([]record.Record{}, now...), false
	}
	warnOfDrift(wanted.Domain, outcome.Drift, diags)
	if state == nil {
		c.noteCreate(ctx, private, len(outcome.Adopted) > 0)
	} else {
		noteUpdate(ctx, private)
	}
	c.waitForDNS(ctx, wanted.wait, awaited(state, wanted, now, outcome), diags)
	return now, true
}

// awaited is the change to the answers of the sets that were written or lost a record.
// A create and a new wait_for_dns wait for every set.
func awaited(state *scope, wanted scope, now []record.Record, outcome tfrun.Outcome) propagation.Change {
	touched := map[record.SetKey]bool{}
	for _, r := range slices.Concat(outcome.Written, outcome.Removed) {
		touched[r.SetKey()] = true
	}
	everySet := state == nil || !wanted.wait.Equal(state.wait)
	declared := record.Keys(wanted.Records)
	written := record.Filter(now, func(r record.Record) bool { return declared[r.Key()] && (everySet || touched[r.SetKey()]) })
	return propagation.Change{Domain: wanted.Domain, Written: written, Removed: outcome.Removed}
}
