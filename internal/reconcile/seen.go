package reconcile

import (
	"crypto/sha256"
	"encoding/base64"
	"maps"
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// Seen is what a resource saw at Hover when it was last read. It lets an apply tell
// an edited record from one that went. It is stored in private state, so keep its keys.
type Seen struct {
	// IDs are Hover's ids, by Digest.
	IDs map[string]string `json:"ids,omitempty"`
	// Defaults are the Digests of Hover's default records.
	Defaults []string `json:"defaults,omitempty"`
	// Whole means that the sets of the resource's records held nothing but these.
	Whole bool `json:"whole,omitempty"`
}

// Digest names a record in a few bytes, and without its value.
func Digest(key record.Key) string {
	sum := sha256.Sum256([]byte(key.Name + "\x00" + key.Type + "\x00" + key.Content))
	return base64.RawURLEncoding.EncodeToString(sum[:9])
}

// See remembers entries, which must be whole sets.
func See(entries []record.Entry) Seen {
	seen := Seen{IDs: make(map[string]string, len(entries)), Whole: true}
	for _, entry := range record.Filter(entries, record.Entry.IsIdentified) {
		digest := Digest(entry.Key())
		seen.IDs[digest] = entry.ID
		if entry.Default {
			seen.Defaults = append(seen.Defaults, digest)
		}
	}
	return seen
}

// ID gives the id that a record had, or "".
func (s Seen) ID(key record.Key) string { return s.IDs[Digest(key)] }

func (s Seen) wasDefault(key record.Key) bool { return slices.Contains(s.Defaults, Digest(key)) }

// IsNew reports whether a record is known not to have been there.
func (s Seen) IsNew(key record.Key) bool { return s.Whole && s.ID(key) == "" }

// Diff gives the changes from the records that were seen to the live ones. A new value under a known id is an edit of that record.
func (s Seen) Diff(seen []record.Record, live []record.Entry) (changes []Change) {
	before, after := record.ByKey(seen), record.ByKey(record.Records(live))
	byID := map[string]record.Record{}
	for key, r := range before {
		if _, stays := after[key]; !stays && s.ID(key) != "" {
			byID[s.ID(key)] = r
		}
	}
	for _, e := range live {
		if old, isEdit := byID[e.ID]; isEdit && before[e.Key()] == (record.Record{}) {
			changes = append(changes, Change{Old: &old, New: &e.Record})
			delete(before, old.Key())
			delete(after, e.Key())
		}
	}
	changes = append(changes, Diff(slices.SortedFunc(maps.Values(before), record.Compare), slices.Collect(maps.Values(after)))...)
	slices.SortStableFunc(changes, func(a, b Change) int { return record.Compare(a.Record(), b.Record()) })
	return changes
}
