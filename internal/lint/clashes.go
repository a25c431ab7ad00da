package lint

import (
	"fmt"
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// clash is records that are each sound, but cannot share a name.
type clash struct {
	rule    string
	records []record.Record
	message string
}

// singletons are the kinds of TXT record that a name may have only one of.
var singletons = []struct {
	rule    string
	is      func(record.Record) bool
	message string
}{
	{RuleSPFMultiple, IsSPF,
		"The name has %d SPF records, so every SPF check of its mail ends in an error. Merge their terms into one record."},
	{RuleDMARCMultiple, IsDMARCPolicy, "The name has %d DMARC policies, so receivers discard them all. Keep one."},
	{RuleDKIMKey, isDKIMKey,
		"The selector has %d keys, and a receiver may try any one of them, so signatures fail at random. Give each key a selector of its own."},
	{RuleMTASTS, mtaSTS.is, "The name has %d MTA-STS records, so senders act as if it had none. Keep the one with the newest id."},
	{RuleMTASTS, tlsReporting.is,
		"The name has %d TLS reporting records, so senders send no reports. Keep one, with commas between the addresses of its rua."},
}

// clashesIn takes the distinct records of one name and type.
func clashesIn(set []record.Record) []clash {
	if len(set) < 2 {
		return nil
	}
	var clashes []clash
	switch set[0].Type {
	case record.TXT:
		for _, kind := range singletons {
			if found := record.Filter(set, kind.is); len(found) > 1 {
				slices.SortFunc(found, record.Compare)
				clashes = append(clashes, clash{kind.rule, found, fmt.Sprintf(kind.message, len(found))})
			}
		}
	case record.MX:
		if null := record.Filter(set, isNullMX); len(null) > 0 {
			slices.SortFunc(null, record.Compare)
			clashes = append(clashes, clash{RuleNullMX, append(null, set...),
				`An MX to "." says that the name takes no mail, yet it has another MX, so some senders will bounce its mail. Remove one or the other.`})
		}
	}
	return clashes
}
