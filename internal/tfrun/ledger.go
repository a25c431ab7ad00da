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

func (l *Ledger) atName(domain, name string) []entered {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.domain(domain).byName[name])
}

// After gives the records that a name will have, as far as the resources so far tell: the live
// ones that stay, and apart from those the ones that a resource creates or adopts.
func (l *Ledger) After(domain, name string, live []record.Entry) (staying, planned []record.Record) {
	leaving, kept, written := map[record.Key]bool{}, map[record.Key]bool{}, map[record.Key]bool{}
	for _, own := range l.atName(domain, name) {
		switch {
		case own.Role == Keeps:
			kept[own.Key()] = true
		case own.Role == Writes && !written[own.Key()]:
			written[own.Key()], planned = true, append(planned, own.Record)
		case own.Role != Writes:
			leaving[own.Key()] = true
		}
	}
	return record.Distinct(record.Filter(live, func(e record.Entry) bool {
		return e.Name == name && e.IsIdentified() && !written[e.Key()] && (kept[e.Key()] || !leaving[e.Key()])
	})), planned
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
func (l *Ledger) Add(intent *Intent) []Overlap {
	l.mu.Lock()
	defer l.mu.Unlock()
	ledger := l.domain(intent.Domain)
	ledger.countPlan(intent)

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
	return found.sorted()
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
		found.add(SameSet, entered{RecordIntent{Entry: record.Entry{Record: record.Record{Name: intent.Set.Name, Type: intent.Set.Type, TTL: record.DefaultTTL}}}, intent})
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
