package account

import (
	"slices"
	"sync"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// Role is what a resource's plan means for one record. The function judge relies on their order.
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

const (
	// UnknownContent stands in a stake for content that is known only at apply.
	UnknownContent = "(known after apply)"
	// Delegation is the type of a stake in a domain's nameservers, whose content is all of them.
	Delegation = "NS"
)

// Stake is one resource's role in one record. An entry without an id stands for every copy.
type Stake struct {
	record.Entry
	Role Role
}

// Intent is all that one resource plans in one domain.
type Intent struct {
	Domain string
	Stakes []Stake
	// Zone is set for a zone whose records and rules are all known.
	Zone *Zone
	// IsRecord is set for a record resource.
	IsRecord bool
}

// Add gives the resource a role in every copy of the records.
func (i *Intent) Add(role Role, records ...record.Record) {
	for _, r := range records {
		i.Stakes = append(i.Stakes, Stake{Entry: record.Entry{Record: r}, Role: role})
	}
}

// Trouble is a way in which two resources of one plan get in each other's way.
type Trouble int

const (
	// Lost is a record that one resource removes and another keeps.
	Lost Trouble = iota
	// DefaultLost is Lost for a default record that would be taken over.
	DefaultLost
	// Clashing records break the CNAME rule together.
	Clashing
	// Disputed is one record with two TTLs.
	Disputed
	// Redelegated is one domain with two sets of nameservers.
	Redelegated
	// Renamed is a record that one resource removes and another creates.
	Renamed
	// MixedTTLs are records of one set that differ in TTL.
	MixedTTLs
	// Exposed is a record resource's record that a zone does not know of.
	Exposed
	// TroubleCount is for going through them all, the worst first.
	TroubleCount
)

// Ledger lets each resource check its plan against those before it. An unchanged
// resource gets no call at apply, so only the plan can protect its records.
// Resources come in any order, and the later of two reports the trouble.
type Ledger struct {
	mu      sync.Mutex
	domains map[string]*domainLedger
}

type domainLedger struct {
	stakes map[string][]entered
	zones  []zoneScope
	noted  map[string]bool
}

// entered is a stake in the ledger. Single marks a record that a record resource will have.
type entered struct {
	Stake
	single bool
}

func (i *Intent) entry(stake Stake) entered { return entered{stake, i.IsRecord && stake.Role.stays()} }

type zoneScope struct {
	*Zone
	// known are the records that the zone has a stake in, which are judged by that.
	known map[record.Key]bool
}

func (z zoneScope) exposes(r record.Record) bool { return !z.known[r.Key()] && z.Ignore.Owns(r) }

func (l *Ledger) domain(name string) *domainLedger {
	if l.domains == nil {
		l.domains = map[string]*domainLedger{}
	}
	if l.domains[name] == nil {
		l.domains[name] = &domainLedger{stakes: map[string][]entered{}, noted: map[string]bool{}}
	}
	return l.domains[name]
}

// FirstMention is true once per domain and topic, so that a hundred resources give one warning.
func (l *Ledger) FirstMention(domain, topic string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	noted := l.domain(domain).noted
	first := !noted[topic]
	noted[topic] = true
	return first
}

// IsDropped reports whether a resource so far means to remove the record.
func (l *Ledger) IsDropped(domain string, r record.Record) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.ContainsFunc(l.domain(domain).stakes[r.Name], func(s entered) bool { return s.Role == Drops && s.Key() == r.Key() })
}

// Enter records an intent, and gives the records that it has trouble over with earlier ones.
func (l *Ledger) Enter(intent Intent) (troubles [TroubleCount][]record.Record) {
	l.mu.Lock()
	defer l.mu.Unlock()
	ledger := l.domain(intent.Domain)
	for _, stake := range intent.Stakes {
		for _, earlier := range ledger.stakes[stake.Name] {
			if trouble, found := judge(stake, earlier.Stake); found {
				troubles[trouble] = append(troubles[trouble], stake.Record, earlier.Record)
			}
		}
	}
	troubles[Exposed] = ledger.enter(intent)
	for trouble, records := range troubles {
		slices.SortFunc(records, record.Compare)
		troubles[trouble] = slices.CompactFunc(records, func(a, b record.Record) bool { return a.Key() == b.Key() })
	}
	return troubles
}

func (ledger *domainLedger) enter(intent Intent) (exposed []record.Record) {
	for _, stake := range intent.Stakes {
		entry := intent.entry(stake)
		ledger.stakes[stake.Name] = append(ledger.stakes[stake.Name], entry)
		if entry.single && slices.ContainsFunc(ledger.zones, func(z zoneScope) bool { return z.exposes(stake.Record) }) {
			exposed = append(exposed, stake.Record)
		}
	}
	if intent.Zone == nil {
		return exposed
	}
	scope := zoneScope{Zone: intent.Zone, known: map[record.Key]bool{}}
	for _, stake := range intent.Stakes {
		scope.known[stake.Key()] = true
	}
	ledger.zones = append(ledger.zones, scope)
	for _, atName := range ledger.stakes {
		for _, entry := range atName {
			if entry.single && scope.exposes(entry.Record) {
				exposed = append(exposed, entry.Record)
			}
		}
	}
	return exposed
}

// Withdraw takes back an intent that was entered.
func (l *Ledger) Withdraw(intent Intent) {
	l.mu.Lock()
	defer l.mu.Unlock()
	ledger := l.domain(intent.Domain)
	for _, stake := range intent.Stakes {
		if i := slices.Index(ledger.stakes[stake.Name], intent.entry(stake)); i >= 0 {
			ledger.stakes[stake.Name] = slices.Delete(ledger.stakes[stake.Name], i, i+1)
		}
	}
	ledger.zones = slices.DeleteFunc(ledger.zones, func(z zoneScope) bool { return z.Zone == intent.Zone })
}

// judge compares two resources' stakes at one name.
func judge(a, b Stake) (Trouble, bool) {
	if a.Role > b.Role {
		a, b = b, a
	}
	sameRecord := a.Key() == b.Key()
	sameCopy := sameRecord && (a.ID == b.ID || a.ID == "" || b.ID == "")
	switch bothStay := a.Role.stays() && b.Role.stays(); {
	case a.Type == b.Type && (a.Content == UnknownContent || b.Content == UnknownContent):
		return 0, false
	case bothStay && sameRecord:
		return Disputed, sameCopy && a.TTL != b.TTL
	case bothStay && a.Type == Delegation && b.Type == Delegation:
		return Redelegated, true
	case bothStay && a.ConflictsWith(b.Record):
		return Clashing, b.Role == Writes
	case bothStay:
		return MixedTTLs, a.Type == b.Type && a.TTL != b.TTL
	case a.Role == Keeps && b.Role == TakesOver:
		return DefaultLost, sameCopy
	case a.Role == Keeps, a.Role == Drops && b.Role == Undecided:
		return Lost, sameCopy
	default:
		return Renamed, sameCopy && a.Role == Writes && b.Role == Drops
	}
}
