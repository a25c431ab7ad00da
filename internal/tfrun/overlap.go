package tfrun

import (
	"cmp"
	"maps"
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// OverlapKind is a way in which two resources of one plan get in each other's way. The worst come first.
type OverlapKind int

const (
	// SameSet is two record sets for one name and type.
	SameSet OverlapKind = iota
	// Lost is a record that one resource removes and another keeps.
	Lost
	// DefaultLost is Lost for a default record that would be taken over.
	DefaultLost
	// Contested is a record that one zone or set declares and another would remove.
	Contested
	// Clashing records break the CNAME rule together.
	Clashing
	// Disputed is one record with two TTLs.
	Disputed
	// Redelegated is one domain with two sets of nameservers.
	Redelegated
	// HandedOver is a record that one resource removes and another creates.
	HandedOver
	// Rewritten is a record that one of its two holders gives up, and the other writes again if it has to.
	Rewritten
	// Exposed is a record resource's record that a zone or a set does not know of.
	Exposed
	// MixedTTLs are records of one set that differ in TTL.
	MixedTTLs
)

// Overlap is the records over which a resource meets earlier ones in one way.
type Overlap struct {
	Kind OverlapKind
	// Records are fit to print: those that are only planned are redacted.
	Records []record.Record
	// HeldID is that of a record resource among the parties, if there is one.
	HeldID string
}

// entered is a resource's role in a record, with the resource.
type entered struct {
	RecordIntent
	by *Intent
}

// printable redacts a value that Hover may not serve yet.
func (e entered) printable() record.Record {
	if e.Role == Writes && e.Content != UnknownContent {
		return e.Redacted()
	}
	return e.Record
}

// classifyOverlap compares two resources' roles at one name.
func classifyOverlap(a, b entered) (OverlapKind, bool) {
	if a.Role > b.Role {
		a, b = b, a
	}
	sameRecord := a.Key() == b.Key()
	switch bothStay := a.Role.stays() && b.Role.stays(); {
	case a.Type == b.Type && (a.Content == UnknownContent || b.Content == UnknownContent):
		return 0, false
	case bothStay && sameRecord:
		return Disputed, a.TTL != b.TTL && (a.ID == b.ID || a.ID == "" || b.ID == "")
	case bothStay && a.Type == Delegation && b.Type == Delegation:
		return Redelegated, true
	case bothStay && a.ConflictsWith(b.Record):
		return Clashing, b.Role == Writes
	case bothStay:
		return MixedTTLs, a.Type == b.Type && a.TTL != b.TTL
	case !sameRecord:
		return 0, false
	case a.Role == Keeps && b.Role == TakesOver:
		return DefaultLost, true
	case a.Role == Keeps:
		return lostUnlessGuarded(a.by, b.by), b.Role == Drops || !b.by.Sharing.Leaves
	case a.Role == Drops && b.Role == Undecided:
		return lostUnlessGuarded(b.by, a.by), len(b.by.Holds) > 0 // a new resource writes whatever it wants
	default:
		return HandedOver, a.Role == Writes && b.Role == Drops
	}
}

func lostUnlessGuarded(keeper, dropper *Intent) OverlapKind {
	if keeper.Sharing.Guards && mayGuard(keeper.Kind, keeper.Sharing, dropper) {
		return Rewritten
	}
	return Lost
}

// classifyRemoval tells whether a zone or a set would remove what another resource has.
func classifyRemoval(scope scopeIntent, other entered) (OverlapKind, bool) {
	role, known := scope.roles[other.Key()]
	if !other.Role.stays() || (known && role != Drops) || !scope.Removes(other.Record) {
		return 0, false
	}
	if other.by.Kind == Record {
		return Exposed, !known
	}
	return Contested, other.by.Kind != Nameservers && other.Content != UnknownContent
}

// overlapSet gathers the parties to each kind of overlap.
type overlapSet map[OverlapKind][]entered

func (s overlapSet) add(kind OverlapKind, parties ...entered) { s[kind] = append(s[kind], parties...) }

func (s overlapSet) addRemoval(scope scopeIntent, other entered) {
	if kind, removes := classifyRemoval(scope, other); removes {
		s.add(kind, other)
	}
}

// sorted gives each record of an overlap once.
func (s overlapSet) sorted() (overlaps []Overlap) {
	for _, kind := range slices.Sorted(maps.Keys(s)) {
		overlap, records := Overlap{Kind: kind}, map[record.Key]record.Record{}
		for _, party := range s[kind] {
			overlap.HeldID = cmp.Or(overlap.HeldID, party.by.HeldID)
			if _, added := records[party.Key()]; !added || party.Role != Writes {
				records[party.Key()] = party.printable()
			}
		}
		overlap.Records = slices.SortedFunc(maps.Values(records), record.Compare)
		overlaps = append(overlaps, overlap)
	}
	return overlaps
}
