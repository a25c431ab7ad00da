package tfrun_test

import (
	"slices"
	"testing"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/lint"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record/recordtest"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox/sandboxtest"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
	"github.com/stretchr/testify/require"
)

// Each case starts from Hover's defaults, and is planned forwards and backwards.
func TestPlansWarnOfADefaultOnceInEitherOrder(t *testing.T) {
	const (
		parking, v4, v6  = "@ A " + sandbox.ParkingAddress, "@ A 192.0.2.1", "@ AAAA 2001:db8::1"
		hoverMX, otherMX = "@ MX " + sandbox.HoverMail, "@ MX 1 mx.example.net"
	)
	resource := func(line string) *tfrun.Resource {
		r := &tfrun.Resource{Kind: tfrun.Record}
		r.Domain, r.Records = sandboxtest.Domain, recordtest.Records(line)
		r.Set = r.Records[0].SetKey()
		return r
	}
	create := func(line string) tfrun.PlannedChange { return tfrun.PlannedChange{Planned: resource(line)} }
	update := func(from, to string) tfrun.PlannedChange {
		return tfrun.PlannedChange{Prior: resource(from), Planned: resource(to)}
	}
	h := sandboxtest.Start(t)
	h.Edit(sandboxtest.Domain, func(d *sandbox.Domain) { d.Mailboxes = 1 })
	a := open(t, h).Account
	for name, test := range map[string]struct {
		changes     []tfrun.PlannedChange
		warnings    int
		strictFails bool
	}{
		"an A replaces the default beside an AAAA": {[]tfrun.PlannedChange{create(v6), create(v4)}, 0, false},
		"its own resource changes the default":     {[]tfrun.PlannedChange{create(v6), update(parking, v4)}, 0, false},
		"a declared default beside an AAAA":        {[]tfrun.PlannedChange{create(v6), update(parking, parking)}, 1, true},
		"a declared default beside an MX":          {[]tfrun.PlannedChange{create(otherMX), update(hoverMX, hoverMX)}, 1, true},
		"an unmanaged default beside an MX":        {[]tfrun.PlannedChange{create(otherMX)}, 1, false},
	} {
		for range 2 {
			slices.Reverse(test.changes)
			warnings, _ := countDefaultFindings(t, newRun(a, h.Clock, settings{}), test.changes)
			require.Equal(t, test.warnings, warnings, name)
			_, fails := countDefaultFindings(t, newRun(a, h.Clock, settings{lint: tfrun.LintStrict}), test.changes)
			require.Equal(t, test.strictFails, fails, name)
		}
	}
}

func countDefaultFindings(t *testing.T, run *tfrun.Run, changes []tfrun.PlannedChange) (count int, fails bool) {
	for _, change := range changes {
		review, err := run.Review(t.Context(), change)
		require.NoError(t, err)
		for _, f := range review.Findings {
			fails = fails || f.Kind.Fails()
			if f.Kind == tfrun.DefaultMXStays || slices.ContainsFunc(f.Lint, func(l lint.Finding) bool { return l.Rule == lint.RuleBesideDefault }) {
				count++
			}
		}
	}
	return count, fails
}
