package reconcile

import (
	"regexp"
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// kindPattern finds "v=spf1", or a word before "=". The padding of a base64 token is no such "=".
var kindPattern = regexp.MustCompile(`^(?i:v=[^;\s]+|([a-z][\w.-]*)=[^=])`)

// kindOf gives what a TXT value says that it is for, or "" for a bare token and for other types.
func kindOf(r record.Record) string {
	if r.Type != record.TXT {
		return ""
	}
	match := kindPattern.FindStringSubmatch(r.Content)
	switch {
	case match == nil:
		return ""
	case match[1] != "":
		return strings.ToLower(match[1])
	default:
		return strings.ToLower(match[0])
	}
}

// deletions gives the removed records that are not merely edited. An update counts
// as an edit unless the old value names a kind that no new value at its name has.
func deletions(removed []record.Record, updates, writes []Write) []record.Record {
	type kindAtName struct{ name, kind string }
	arriving := map[kindAtName]bool{}
	for _, write := range writes {
		if write.Old == nil || write.Old.Key() != write.New.Key() {
			arriving[kindAtName{write.New.Name, kindOf(write.New)}] = true
		}
	}
	edited := map[record.Key]bool{}
	for _, update := range updates {
		kind := kindOf(update.Old.Record)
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
