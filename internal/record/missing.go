package record

import "slices"

// IsIdentified reports whether Hover listed the entry's name and content. No other entry may be changed or deleted.
func (e Entry) IsIdentified() bool { return !e.Missing.Name && !e.Missing.Content }

// AnyUnidentified reports whether Hover listed one of the entries without its name or content.
func AnyUnidentified(entries []Entry) bool {
	return slices.ContainsFunc(entries, func(e Entry) bool { return !e.IsIdentified() })
}

// MayBe reports whether the entry is the record, as far as Hover listed it. TTLs do not count.
func (e Entry) MayBe(r Record) bool {
	return e.Type == r.Type && (e.Missing.Name || e.Name == r.Name) && (e.Missing.Content || e.Content == r.Content)
}

// FilledFrom takes the fields that Hover left null from r.
func (e Entry) FilledFrom(r Record) Entry {
	if e.Missing.Name {
		e.Name = r.Name
	}
	if e.Missing.Content {
		e.Content = r.Content
	}
	if e.Missing.TTL {
		e.TTL = r.TTL
	}
	e.Missing = Missing{}
	return e
}

// Complete fills the fields that Hover left null from the known records, so that a null never
// reads as a change. A name or content is filled by id alone: a guess could delete the wrong record.
// idOf gives the id that a record had, or "".
func Complete(entries []Entry, known []Record, idOf func(Key) string) []Entry {
	if !slices.ContainsFunc(entries, func(e Entry) bool { return e.Missing != Missing{} }) {
		return entries
	}
	byKey, byID := map[Key]Record{}, map[string]Record{}
	for _, r := range known {
		byKey[r.Key()], byID[idOf(r.Key())] = r, r
	}
	completed := slices.Clone(entries)
	for i, e := range completed {
		r, found := byID[e.ID]
		if e.IsIdentified() {
			r, found = byKey[e.Key()]
		}
		if found && e.MayBe(r) {
			completed[i] = e.FilledFrom(r)
		}
	}
	return completed
}

// Entries gives records as entries without ids.
func Entries(records []Record) []Entry {
	entries := make([]Entry, len(records))
	for i, r := range records {
		entries[i].Record = r
	}
	return entries
}
