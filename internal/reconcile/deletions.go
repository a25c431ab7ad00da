package reconcile

import "github.com/terraformproviderhover/terraform-provider-hover/internal/record"

// deletions gives the removed records that are not merely edited. An update counts
// as an edit unless the old value names a kind that no new value at its name has.
func deletions(removed []record.Record, updates, writes []Write) []record.Record {
	type kindAtName struct{ name, kind string }
	arriving := map[kindAtName]bool{}
	for _, write := range writes {
		if write.Old == nil || write.Old.Key() != write.New.Key() {
			arriving[kindAtName{write.New.Name, write.New.TXTKind()}] = true
		}
	}
	edited := map[record.Key]bool{}
	for _, update := range updates {
		kind := update.Old.TXTKind()
		edited[update.Old.Key()] = kind == "" || arriving[kindAtName{update.Old.Name, kind}]
	}
	return record.Filter(removed, func(r record.Record) bool { return !edited[r.Key()] })
}

// CheckDeletions gives a *TooManyDeletionsError where the records are more than MaxDeletions allows.
func (d Declared) CheckDeletions(deleted []record.Record) error {
	if d.MaxDeletions != nil && int64(len(deleted)) > *d.MaxDeletions {
		return &TooManyDeletionsError{Domain: d.Domain, Records: deleted, Limit: *d.MaxDeletions}
	}
	return nil
}
