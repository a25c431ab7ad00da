package drift

import (
	"maps"
	"slices"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// History is an index of the journal, for one folder.
type History struct {
	// writes has those of the folder's applies, oldest first, by domain and then by name and type.
	writes map[string]map[record.SetKey][]Write
	byHook map[domainValue]bool
	// NewestApply is when the folder's newest apply started.
	NewestApply time.Time
}

type domainValue struct {
	domain string
	key    record.Key
}

// NewHistory takes the runs newest first.
func NewHistory(runs []journal.Run, folder string) History {
	h := History{writes: map[string]map[record.SetKey][]Write{}, byHook: map[domainValue]bool{}}
	for _, run := range slices.Backward(runs) {
		if run.Origin == journal.OriginTerraform && run.Folder == folder {
			h.addApply(run)
			h.NewestApply = run.Time
		}
		if journal.IsHook(run.Origin) {
			for _, w := range run.Writes() {
				h.byHook[domainValue{w.Domain, w.Change().Record().Key()}] = true
			}
		}
	}
	return h
}

func (h History) addApply(run journal.Run) {
	held := copies{}
	for _, line := range run.Lines {
		if line.Found != nil {
			held.found(*line.Found)
			continue
		}
		w := line.Write
		write := Write{Time: w.Time, Unconfirmed: w.Unconfirmed}
		if w.Subject == journal.Record {
			write.Change, write.Left = w.Change(), held.after(*w)
		} else {
			write.Old, write.New = AsRecord(w.Subject, w.Old), AsRecord(w.Subject, w.New)
		}
		h.add(w.Domain, write)
	}
}

// copies follows the copies of each value through a run. Hover may hold a value several times, and a write changes only one.
type copies map[domainValue][]record.Entry

func (c copies) found(f journal.Found) {
	now := copies{}
	for _, value := range f.Values {
		at := domainValue{f.Domain, value.Entry().Key()}
		now[at] = append(now[at], value.Entry())
	}
	maps.Copy(c, now)
}

// after applies a write to the copies. It gives the record that still serves the old value, or nil if none is left.
func (c copies) after(w journal.Write) *record.Record {
	if w.Old == nil {
		return nil
	}
	old := w.Old.Entry().Record
	at := domainValue{w.Domain, old.Key()}
	i := slices.Index(record.Records(c[at]), old)
	if i < 0 || len(c[at]) == 1 {
		return nil
	}
	c[at] = slices.Delete(c[at], i, i+1)
	if w.New != nil && w.New.Entry().Key() == at.key {
		c[at] = append(c[at], w.New.Entry())
	}
	return &record.Distinct(c[at])[0]
}

func (h History) add(domain string, w Write) {
	if h.writes[domain] == nil {
		h.writes[domain] = map[record.SetKey][]Write{}
	}
	set := w.Record().SetKey()
	h.writes[domain][set] = append(h.writes[domain][set], w)
}

// Writes gives what the folder's applies wrote to a name and type after a time. The zero set stands for all of the domain.
func (h History) Writes(domain string, set record.SetKey, after time.Time) (writes []Write) {
	sets := h.writes[domain]
	if set != (record.SetKey{}) {
		sets = map[record.SetKey][]Write{set: sets[set]}
	}
	for _, inSet := range sets {
		for _, w := range inSet {
			if w.Time.After(after) {
				writes = append(writes, w)
			}
		}
	}
	return writes
}

// IsByHook reports whether ddns or a certificate hook has written or deleted the value.
func (h History) IsByHook(domain string, r record.Record) bool {
	return h.byHook[domainValue{domain, r.Key()}]
}
