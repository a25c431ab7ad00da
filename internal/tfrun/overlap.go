package tfrun

import (
	"cmp"
	"maps"
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/drift"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// verdict is what a plan says of two resources that meet. The zero verdict says nothing.
type verdict struct {
	kind   FindingKind
	reason string
}

// overlaps gathers the uses that drew each verdict.
type overlaps map[verdict][]recordUse

func (o overlaps) add(v verdict, uses ...recordUse) {
	if v.kind != 0 {
		o[v] = append(o[v], uses...)
	}
}

// compare judges two resources' uses of records at one name. It must not matter which is which.
func (o overlaps) compare(a, b recordUse) {
	switch {
	case a.by.object == b.by.object: // the two halves of a replacement
	case a.Type == b.Type && (a.Content == drift.UnknownContent || b.Content == drift.UnknownContent):
	case a.role.stays() && b.role.stays():
		o.add(verdict{kind: judgeStaying(a, b)}, a, b)
	case a.Key() == b.Key():
		o.add(judgeShared(a, b), a, b)
		o.add(judgeShared(b, a), a, b)
	}
}

// judgeStaying is for two records that will both be there.
func judgeStaying(a, b recordUse) FindingKind {
	switch {
	case a.Key() == b.Key():
		// Hover may hold two copies, and then each resource can keep its own TTL.
		if a.TTL != b.TTL && (a.ID == b.ID || a.ID == "" || b.ID == "") {
			return DifferentTTLs
		}
	case a.Type == delegationType && b.Type == delegationType:
		return DifferentNameservers
	case a.ConflictsWith(b.Record):
		if a.role == writes || b.role == writes {
			return CNAMEConflict
		}
	case a.Type == b.Type && a.TTL != b.TTL:
		return MixedTTLs
	}
	return 0
}

// checkRemoval finds a zone or a set that would remove what another resource has.
func (o overlaps) checkRemoval(zoneOrSet scope, other recordUse) {
	role, known := zoneOrSet.roles[other.Key()]
	switch {
	case zoneOrSet.object == other.by.object: // the two halves of a replacement
	case !other.role.stays(): // the other resource gives the record up anyway
	case (known && role != drops) || !zoneOrSet.removes(other.Record): // the zone or set declares it, or does not own it
	case other.by.kind == Record && !known:
		o.add(verdict{kind: OwnerWouldRemove}, other)
	case other.by.kind == RecordSet || other.by.kind == Zone:
		o.add(verdict{kind: TwoOwners}, other)
	}
}

// sorted gives a finding for each verdict, the worst first, with each record once.
func (o overlaps) sorted() (found []Finding) {
	worstFirst := func(a, b verdict) int { return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.reason, b.reason)) }
	for _, v := range slices.SortedFunc(maps.Keys(o), worstFirst) {
		finding, records := Finding{Kind: v.kind, Reason: v.reason}, map[record.Key]record.Record{}
		for _, p := range o[v] {
			if p.by.kind == Record && len(finding.IDs) == 0 {
				finding.IDs = p.by.ids
			}
			if _, added := records[p.Key()]; !added || p.role != writes {
				records[p.Key()] = p.Record
			}
		}
		finding.Records = slices.SortedFunc(maps.Values(records), record.Compare)
		found = append(found, finding)
	}
	return found
}
