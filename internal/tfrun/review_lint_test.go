package tfrun_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox/sandboxtest"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
	"github.com/stretchr/testify/require"
)

func TestLintFailsInEveryOrderOrInNone(t *testing.T) {
	const (
		spf, otherSPF       = "@ TXT v=spf1 -all", "@ TXT v=spf1 mx -all"
		mx, otherMX, nullMX = "@ MX 10 a.example.net", "@ MX 10 b.example.net", "@ MX 0 ."
	)
	never, strict, both := []tfrun.LintMode{}, []tfrun.LintMode{tfrun.LintStrict}, []tfrun.LintMode{tfrun.LintError, tfrun.LintStrict}
	h := sandboxtest.Start(t)
	for name, test := range map[string]struct {
		instances []instance
		unmanaged []string
		failsOn   []tfrun.LintMode
	}{
		"two new SPF records":         {[]instance{creates(spf), creates(otherSPF)}, nil, both},
		"one with an unknown TTL":     {[]instance{creates(spf), {want: []string{otherSPF}, lateTTL: true}}, nil, both},
		"a second SPF record":         {[]instance{keeps(spf), creates(otherSPF)}, nil, both},
		"a token becomes SPF":         {[]instance{keeps(spf), changes("@ TXT token", otherSPF)}, nil, both},
		"a null MX beside another":    {[]instance{keeps(mx), creates(nullMX)}, nil, both},
		"SPF twins":                   {[]instance{keeps(spf), creates(spf)}, nil, never},
		"SPF passes on":               {[]instance{destroys(spf), creates(otherSPF)}, nil, never},
		"SPF with -replace":           {[]instance{changes(spf, otherSPF).withReplace()}, nil, never},
		"SPF beside a live one":       {[]instance{creates(otherSPF)}, []string{spf}, never},
		"SPF beside an unknown":       {[]instance{creates(spf), creates("?" + otherSPF)}, nil, never},
		"a record's own warning":      {[]instance{creates("@ TXT v=spf1 +all")}, nil, strict},
		"an address beside a live":    {[]instance{creates(www)}, []string{other}, never},
		"a zone parks its mail":       {[]instance{changes(mx, nullMX).as(tfrun.Zone)}, nil, strict},
		"a zone drops its MX":         {[]instance{changes(mx, www).as(tfrun.Zone)}, nil, strict},
		"a zone drops it to a record": {[]instance{changes(mx, www).as(tfrun.Zone), creates(otherMX)}, nil, strict},
		"a zone's MX is unknown":      {[]instance{changes(mx, "?"+otherMX).as(tfrun.Zone)}, nil, never},
		"a set parks its mail":        {[]instance{changes(mx, nullMX).as(tfrun.RecordSet)}, nil, strict},
		"a set makes way":             {[]instance{destroys(mx).as(tfrun.RecordSet), creates(otherMX)}, nil, never},
		"a zone makes way":            {[]instance{destroys(mx).as(tfrun.Zone), creates(otherMX)}, nil, never},
		"a record makes way":          {[]instance{destroys(mx), creates(otherMX)}, nil, never},
		"a record parks its mail":     {[]instance{changes(mx, nullMX)}, nil, never},
	} {
		h.Set(append(lines(test.instances, func(in instance) []string { return in.holds }), test.unmanaged...)...)
		a := open(t, h).Account
		for _, lint := range []tfrun.LintMode{tfrun.LintWarn, tfrun.LintError, tfrun.LintStrict} {
			for _, mode := range []cli{refreshFirst, destroyFirst, noRefresh} {
				for _, order := range orders(test.instances, func(in instance) int { return len(in.calls(mode)) }) {
					p := lintInOrder(t, h, a, lint, test.instances, mode, order)
					require.NoError(t, p.err, name)
					require.Equal(t, slices.Contains(test.failsOn, lint), p.worst() == tfrun.LintErrors,
						"%s, lint %s, %s, %v: %+v", name, lint, mode, order, p.found)
				}
			}
		}
	}
}

func TestFindingsShowOnlyTXTValuesThatAreServed(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set("live TXT v=spf1 a:served.example.net +all")
	want := []string{"live TXT v=spf1 a:served.example.net +all", "new TXT v=spf1 a:secret.example.net +all"}
	for _, instances := range [][]instance{{creates(want...).as(tfrun.Zone)}, {creates(want[0]), creates(want[1])}} {
		p := lintInOrder(t, h, open(t, h).Account, tfrun.LintWarn, instances, refreshFirst, []int{0, len(instances) - 1})
		require.Contains(t, fmt.Sprint(p.found), "served.example.net")
		require.Contains(t, fmt.Sprint(p.found), "new TXT (32 bytes)")
		require.NotContains(t, fmt.Sprint(p.found), "secret")
	}
}
