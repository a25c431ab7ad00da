package drift

import (
	"slices"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// History is an index of the journal, for one folder.
type History struct {
	// writes has those of the folder's applies, oldest first, by domain and then by name and type.
	writes map[string]map[record.SetKey][]Write
	byDDNS map[domainValue]bool
}

type domainValue struct {
	domain string
	key    record.Key
}

// NewHistory takes the runs newest first.
func NewHistory(runs []journal.Run, folder string) History {
	h := History{map[string]map[record.SetKey][]Write{}, map[domainValue]bool{}}
	for _, run := range slices.Backward(runs) {
		if run.Origin == journal.OriginTerraform && run.Folder == folder {
			h.addApply(run)
		}
		if run.Origin == journal.OriginDDNS {
			for _, w := range run.Writes() {
				h.byDDNS[domainValue{w.Domain, w.Change().Record().Key()}] = true
			}
		}
	}
	return h
}

func (h History) addApply(run journal.Run) {
	// A write changes one copy of a record. So it is followed by a write of what the other copies leave.
	copies := map[domainValue][]record.Entry{}
	for _, line := range run.Lines {
		if f := line.Found; f != nil {
			found := map[domainValue][]record.Entry{}
			for _, value := range f.Values {
				at := domainValue{f.Domain, value.Entry().Key()}
				found[at] = append(found[at], value.Entry())
				copies[at] = found[at]
			}
			continue
		}
		w := line.Write
		write := Write{Time: w.Time, Unconfirmed: w.Unconfirmed}
		if w.Subject != journal.Record {
			write.Old, write.New = AsRecord(w.Subject, w.Old), AsRecord(w.Subject, w.New)
			h.add(w.Domain, write)
			continue
		}
		write.Change = w.Change()
		h.add(w.Domain, write)
		if w.Old == nil {
			continue
		}
		at := domainValue{w.Domain, write.Old.Key()}
		if i := slices.Index(record.Records(copies[at]), *write.Old); i >= 0 && len(copies[at]) > 1 {
			copies[at] = slices.Delete(copies[at], i, i+1)
			if w.New != nil && write.New.Key() == at.key {
				copies[at] = append(copies[at], w.New.Entry())
			}
			write.Old, write.New = nil, &record.Distinct(copies[at])[0]
			h.add(w.Domain, write)
		}
	}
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

// IsByDDNS reports whether the ddns command has written or deleted the value.
func (h History) IsByDDNS(domain string, r record.Record) bool {
	return h.byDDNS[domainValue{domain, r.Key()}]
}
