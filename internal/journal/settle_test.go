package journal_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record/recordtest"
)

// value takes a TXT value, with its TTL first if that matters, or "" for none.
func value(text string) *journal.Value {
	if text == "" {
		return nil
	}
	ttl, content, hasTTL := strings.Cut(text, " ")
	if !hasTTL {
		ttl, content = "900", text
	}
	return journal.ValueOf(record.Entry{Record: recordtest.Record("www " + ttl + " TXT " + content)})
}

func wrote(from, to string) journal.Line {
	return journal.Line{Write: &journal.Write{Subject: journal.Record, Old: value(from), New: value(to)}}
}

func found(texts ...string) journal.Line {
	f := &journal.Found{Name: "www", Type: "TXT"}
	for _, text := range texts {
		f.Values = append(f.Values, *value(text))
	}
	return journal.Line{Found: f}
}

func delegated(from, to string) journal.Line {
	return journal.Line{Write: &journal.Write{
		Subject: journal.Nameservers, Old: journal.NameserversValue([]string{from}), New: journal.NameserversValue([]string{to}),
	}}
}

func TestALaterRunSettlesAWriteWithNoOutcome(t *testing.T) {
	const made, notMade, open = "made", "not made", "open"
	type lines = []journal.Line
	for name, test := range map[string]struct {
		write journal.Line
		later lines
		want  string
	}{
		"no later run":            {wrote("", "a"), nil, open},
		"a create that is found":  {wrote("", "a"), lines{found("a", "b")}, made},
		"a create that is not":    {wrote("", "a"), lines{found(), wrote("", "a"), found("a")}, notMade},
		"with another TTL":        {wrote("", "a"), lines{found("300 a"), wrote("300 a", "a")}, made},
		"a delete that is found":  {wrote("a", ""), lines{found("b")}, made},
		"a delete that is not":    {wrote("a", ""), lines{found("300 a"), wrote("300 a", "")}, notMade},
		"an edit that is found":   {wrote("a", "b"), lines{found("b"), wrote("b", "a"), found("a")}, made},
		"an edit that is not":     {wrote("a", "b"), lines{found("a")}, notMade},
		"a TTL that is not":       {wrote("a", "300 a"), lines{found("a")}, notMade},
		"a third value":           {wrote("a", "b"), lines{found("c"), wrote("c", "d")}, open},
		"a third value, and then": {wrote("a", "b"), lines{found("c"), wrote("c", "b")}, notMade},
		"nameservers found":       {delegated("a", "b"), lines{delegated("b", "c")}, made},
		"nameservers not found":   {delegated("a", "b"), lines{delegated("a", "b")}, notMade},
		"another subject":         {delegated("a", "b"), lines{found("a"), wrote("a", "b")}, open},
	} {
		test.write.Write.Unconfirmed = true
		runs := []journal.Run{{Lines: test.later}, {Lines: lines{test.write}}}
		journal.Settle(runs)
		got := notMade
		if writes := runs[1].Writes(); len(writes) > 0 {
			got = map[bool]string{true: open, false: made}[writes[0].Unconfirmed]
		}
		require.Equal(t, test.want, got, name)
		require.Equal(t, 1, runs[1].Attempts()[""], name)
	}
}
