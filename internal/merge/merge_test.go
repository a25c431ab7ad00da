package merge_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/merge"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record/recordtest"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) { recordtest.RunSeeded(m) }

// parts reads an argument from each "name TYPE value | value". The value "?" is unknown.
func parts(lines ...string) (all []merge.Part) {
	for i, line := range lines {
		fields := strings.SplitN(line, " ", 3)
		values := strings.Split(fields[2], " | ")
		known := slices.DeleteFunc(slices.Clone(values), func(v string) bool { return v == "?" })
		all = append(all, merge.Part{
			Argument: i + 1, Key: fields[0] + " " + fields[1], Name: fields[0], Type: fields[1],
			Values: known, HasUnknownValues: len(known) < len(values),
		})
	}
	return all
}

func TestSets(t *testing.T) {
	for want, lines := range map[string][]string{
		"@ TXT a | b | c":             {"@ TXT a | b", `@ txt "b" | c`},
		"www A 192.0.2.1 | 192.0.2.2": {"www A 192.0.2.1 | 192.0.2.2", "WWW a 192.0.2.2 | 192.0.2.1"},
		"@ MX 10 MX.example.net.":     {"@ MX 10 MX.example.net.", "@ MX 010 mx.example.net"},
		"@ TXT v=spf1 mx a include:x.net ~all | t": {"@ TXT t | v=spf1 mx a -all", "@ TXT V=SPF1  +MX include:x.net ~ALL",
			"@ TXT v=spf1 include:x.net."},
		"@ TXT v=spf1 mx exp=x.net a ?all":    {"@ TXT v=spf1 mx ~all exp=x.net", "@ TXT v=spf1 a exp=X.net ?all"},
		"@ TXT v=spf1 a\u00a0mx +-all ptr":    {"@ TXT v=spf1 a\u00a0mx +-all", "@ TXT v=spf1 ptr"},
		"@ TXT v=spf1 a mx":                   {"@ TXT v=spf1 a | v=spf1 mx"},
		"@ TXT v=spf1  -a redirect=x.net | t": {"@ TXT v=spf1  -a redirect=x.net", "@ TXT t | v=spf1  -a redirect=x.net"},
		"_dmarc TXT v=DMARC1; p=none; pct=5":  {"_dmarc TXT v=DMARC1; p=none; pct=5", "_dmarc TXT v=DMARC1;p=none;pct=5;"},
	} {
		sets, err := merge.Sets(parts(lines...))
		require.NoError(t, err, want)
		require.Len(t, sets, 1, want)
		require.Equal(t, want, sets[0].Key+" "+strings.Join(sets[0].Values, " | "))
	}
}

func TestConflicts(t *testing.T) {
	const spf = "@ TXT v=spf1 mx -all"
	for says, lines := range map[string][]string{
		`"@ A" cannot be merged: there are different values in arguments 1 and 3`: {"@ A 192.0.2.1", "@ A ?", "@ A 192.0.2.1 | 192.0.2.2"},

		"DMARC policies in arguments 1 and 2":              {"_dmarc TXT v=DMARC1; p=none", "_dmarc TXT v=DMARC1; p=reject"},
		`1 and 2, and the term "redirect=x" in argument 2`: {spf, "@ TXT v=spf1 redirect=x"},
		`"+all" in argument 1`:                             {"@ TXT v=spf1 +all", spf},
		`"all" in argument 2`:                              {spf, "@ TXT v=spf1 all | ?"},
		`"-ip4:192.0.2.1" in argument 2`:                   {spf, "@ TXT v=spf1 -ip4:192.0.2.1 a -all"},
		`"?a" in argument 2`:                               {spf, "@ TXT v=spf1 ?a"},
		`"mx" in argument 2 is ignored`:                    {spf, "@ TXT v=spf1 ~all mx"},
		"is a second exp":                                  {"@ TXT v=spf1 exp=a.net", "@ TXT v=spf1 exp=b.net"},
	} {
		_, err := merge.Sets(parts(lines...))
		require.ErrorContains(t, err, says)
	}
}

func TestLowestTTLAndUnknowns(t *testing.T) {
	all := parts("@ TXT a", "@ TXT ?", "@ TXT b", "www A 192.0.2.1")
	all[0].TTL, all[2].TTL, all[3].HasUnknownTTL = new(int64(7200)), new(int64(3600)), true
	sets, err := merge.Sets(all)
	require.NoError(t, err)
	require.Equal(t, []merge.Set{
		{Key: "@ TXT", Values: []string{"a", "b"}, TTL: new(int64(3600)), HasUnknownValues: true},
		{Key: "www A", Values: []string{"192.0.2.1"}, HasUnknownTTL: true},
	}, sets)
}

func TestNoSenderIsLostHoweverTheMergesAreNested(t *testing.T) {
	sender := rapid.SampledFrom([]string{"a", "mx", "ip4:192.0.2.1", "include:a.example.net", "include:b.example.net"})
	rapid.Check(t, func(t *rapid.T) {
		merged := func(lines ...string) string {
			sets, err := merge.Sets(parts(lines...))
			require.NoError(t, err)
			require.Len(t, sets[0].Values, 1)
			return "@ TXT " + sets[0].Values[0]
		}
		var lines, senders []string
		for range 3 {
			terms := rapid.SliceOfNDistinct(sender, 1, 4, rapid.ID).Draw(t, "senders")
			ending := rapid.SampledFrom([]string{"", " -all", " ~all", " ?all"}).Draw(t, "ending")
			lines, senders = append(lines, "@ TXT v=spf1 "+strings.Join(terms, " ")+ending), append(senders, terms...)
		}
		require.Subset(t, strings.Fields(merged(lines...)), senders)
		require.Equal(t, merged(lines...), merged(lines[0], merged(lines[1:]...)))
	})
}
