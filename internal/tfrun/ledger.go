package tfrun

import (
	"maps"
	"slices"
	"sync"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// Ledger lets each resource check its plan against those before it. An unchanged
// resource gets no call at apply, so only the plan can protect its records.
// Resources come in any order, and the later of two reports the overlap.
type Ledger struct {
	mu      sync.Mutex
	domains map[string]*domainLedger
	// plansNeverCame is set once a wait for a plan has run out, as it does with -refresh-only.
	plansNeverCame bool
}

type domainLedger struct {
	byName map[string][]entered
	scopes []scopeIntent
	noted  map[string]bool
	// holders has the AdoptedAt of each resource that was refreshed as holding a record.
	holders map[holding][]int64
	// planned counts the holders of a record that have been planned, and nextPlan is closed at each.
	planned  map[holding]int
	nextPlan chan struct{}
}

// scopeIntent is the intent of a zone or a set, indexed.
type scopeIntent struct {
	*Intent
	roles map[record.Key]Role
}

func (l *Ledger) domain(name string) *domainLedger {
	if l.domains == nil {
		l.domains = map[string]*domainLedger{}
	}
	if l.domains[name] == nil {
		l.domains[name] = &domainLedger{
			byName: map[string][]entered{}, noted: map[string]bool{},
			holders: map[holding][]int64{}, planned: map[holding]int{}, nextPlan: make(chan struct{}),
		}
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

// AtName gives what the resources so far mean to do at a name.
func (l *Ledger) AtName(domain, name string) []RecordIntent {
	l.mu.Lock()
	defer l.mu.Unlock()
	var intents []RecordIntent
	for _, e := range l.domain(domain).byName[name] {
		intents = append(intents, e.RecordIntent)
	}
	return intents
}

// IsDropped reports whether a resource so far means to remove the record.
func (l *Ledger) IsDropped(domain string, key record.Key) bool {
	return l.has(domain, key, func(role Role) bool { return role == Drops })
}

func (l *Ledger) stays(domain string, key record.Key) bool { return l.has(domain, key, Role.stays) }

func (l *Ledger) has(domain string, key record.Key, role func(Role) bool) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.ContainsFunc(l.domain(domain).byName[key.Name], func(e entered) bool { return role(e.Role) && e.Key() == key })
}

// Add enters an intent, and gives its overlaps with earlier ones, the worst first.
// It takes out of a destroy the records that a newer object has taken over, and gives those too.
func (l *Ledger) Add(intent *Intent) (overlaps []Overlap, superseded []record.Record) {
	l.mu.Lock()
	defer l.mu.Unlock()
	ledger := l.domain(intent.Domain)
	ledger.countPlan(intent)
	superseded = ledger.takeSuperseded(intent)

	found := overlapSet{}
	for _, own := range intent.Records {
		for _, earlier := range ledger.byName[own.Name] {
			if kind, overlaps := classifyOverlap(entered{own, intent}, earlier); overlaps {
				found.add(kind, entered{own, intent}, earlier)
			}
		}
		for _, scope := range ledger.scopes {
			found.addRemoval(scope, entered{own, intent})
		}
	}
	if intent.Removes != nil {
		ledger.addScope(intent, found)
	}
	for _, own := range intent.Records {
		ledger.byName[own.Name] = append(ledger.byName[own.Name], entered{own, intent})
	}
	return found.sorted(), superseded
}

func (ledger *domainLedger) addScope(intent *Intent, found overlapSet) {
	scope := scopeIntent{Intent: intent, roles: make(map[record.Key]Role, len(intent.Records))}
	for _, own := range intent.Records {
		scope.roles[own.Key()] = own.Role
	}
	names := slices.Values([]string{intent.Set.Name})
	if intent.Kind != RecordSet {
		names = maps.Keys(ledger.byName)
	} else if slices.ContainsFunc(ledger.scopes, func(other scopeIntent) bool { return other.Set == intent.Set }) {
		found[SameSet] = map[record.Key]record.Record{{}: {Name: intent.Set.Name, Type: intent.Set.Type, TTL: record.DefaultTTL}}
	}
	for name := range names {
		for _, earlier := range ledger.byName[name] {
			found.addRemoval(scope, earlier)
		}
	}
	ledger.scopes = append(ledger.scopes, scope)
}

// Withdraw takes back an intent that was added.
func (l *Ledger) Withdraw(intent *Intent) {
	l.mu.Lock()
	defer l.mu.Unlock()
	ledger := l.domain(intent.Domain)
	for _, own := range intent.Records {
		ledger.byName[own.Name] = slices.DeleteFunc(ledger.byName[own.Name], func(e entered) bool { return e.by == intent })
	}
	ledger.scopes = slices.DeleteFunc(ledger.scopes, func(scope scopeIntent) bool { return scope.Intent == intent })
}

// overlapSet gathers each record once for each kind of overlap.
type overlapSet map[OverlapKind]map[record.Key]record.Record

func (s overlapSet) add(kind OverlapKind, parties ...entered) {
	if s[kind] == nil {
		s[kind] = map[record.Key]record.Record{}
	}
	for _, party := range parties {
		if _, added := s[kind][party.Key()]; !added || party.Role != Writes {
			s[kind][party.Key()] = party.printable()
		}
	}
}

func (s overlapSet) addRemoval(scope scopeIntent, other entered) {
	if kind, removes := classifyRemoval(scope, other); removes {
		s.add(kind, other)
	}
}

func (s overlapSet) sorted() (overlaps []Overlap) {
	for _, kind := range slices.Sorted(maps.Keys(s)) {
		overlaps = append(overlaps, Overlap{Kind: kind, Records: slices.SortedFunc(maps.Values(s[kind]), record.Compare)})
	}
	return overlaps
}
