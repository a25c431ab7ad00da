// Package recordtest gives tests their zones, as text or drawn at random.
package recordtest

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"pgregory.net/rapid"
)

// Record reads "name [ttl] type content".
func Record(line string) record.Record {
	spec := record.Spec{TTL: record.DefaultTTL}
	var rest string
	spec.Name, rest, _ = strings.Cut(line, " ")
	spec.Type, spec.Content, _ = strings.Cut(rest, " ")
	if ttl, err := strconv.ParseInt(spec.Type, 10, 64); err == nil {
		spec.TTL = ttl
		spec.Type, spec.Content, _ = strings.Cut(spec.Content, " ")
	}
	return record.FromHover(spec)
}

// Records reads one record from each line.
func Records(lines ...string) []record.Record {
	records := make([]record.Record, len(lines))
	for i, line := range lines {
		records[i] = Record(line)
	}
	return records
}

// Entries numbers the records from dns1.
func Entries(records []record.Record) []record.Entry {
	entries := make([]record.Entry, len(records))
	for i, r := range records {
		entries[i] = record.Entry{Record: r, ID: fmt.Sprintf("dns%d", i+1)}
	}
	return entries
}

// Line is the reverse of Record. It leaves the default TTL out.
func Line(r record.Record) string {
	if r.TTL == record.DefaultTTL {
		return fmt.Sprintf("%s %s %s", r.Name, r.Type, r.Content)
	}
	return fmt.Sprintf("%s %d %s %s", r.Name, r.TTL, r.Type, r.Content)
}

// Untidy draws a zone as Hover might hold it, with copies and CNAME conflicts.
// The pools are small so that two zones overlap often.
func Untidy() *rapid.Generator[[]record.Record] {
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) record.Record {
		name := rapid.SampledFrom([]string{"@", "www", "mail", "*"}).Draw(t, "name")
		ttl := rapid.SampledFrom([]string{"300", "900"}).Draw(t, "ttl")
		value := rapid.SampledFrom([]string{
			"A 192.0.2.1", "A 192.0.2.2", "AAAA 2001:db8::1", "CNAME a.example.net", "CNAME b.example.net",
			"MX 10 a.example.net", "MX 20 b.example.net", "TXT v=spf1 -all", "TXT token",
		}).Draw(t, "value")
		return Record(name + " " + ttl + " " + value)
	}), 0, 12)
}

// Valid draws a zone that may be declared.
func Valid() *rapid.Generator[[]record.Record] {
	return rapid.Map(Untidy(), func(drawn []record.Record) []record.Record {
		var valid []record.Record
		for _, r := range drawn {
			_, err := record.Parse("example.com", r.Spec("example.com"))
			if err == nil && record.CheckTogether(append(slices.Clip(valid), r)) == nil {
				valid = append(valid, r)
			}
		}
		return valid
	})
}

// RunSeeded runs a package's tests with fixed random draws. Pass -rapid.seed for others.
func RunSeeded(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "1000")); err != nil {
		panic(err)
	}
	m.Run()
}
