package tfrun_test

import (
	"testing"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox/sandboxtest"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
	"github.com/stretchr/testify/require"
)

var failOnDrift, ignoreDrift = settings{onDrift: tfrun.DriftError}, settings{onDrift: tfrun.DriftIgnore}

// overwrites is the outcome of one outside change that the plan does not keep. "" is nothing, and "?" an unknown value.
func overwrites(lastSeen, now, planned string) outcome {
	return finds(tfrun.DriftWarning, overwriteLine(lastSeen, now, planned))
}

// onceRefreshed is gives for what a plan finds only by its refresh.
func (s *scenario) onceRefreshed(outcomes ...outcome) *scenario {
	return s.gives(outcomes...).butOn(noRefresh, nothing)
}

// refreshScenarios are about records that someone has changed at Hover.
var refreshScenarios = map[string]*scenario{
	"a record was edited": planOf(keeps(www)).after(edited(www, other)).onceRefreshed(overwrites(www, other, www)).
		under(failOnDrift, finds(tfrun.DriftRefused, overwriteLine(www, other, www))).butOn(noRefresh, nothing).
		under(ignoreDrift, nothing),
	"a TTL was edited":                planOf(keeps(www)).after(edited(www, shortLived)).onceRefreshed(overwrites(www, shortLived, www)),
	"a record was edited to match":    planOf(changes(other, www)).after(edited(other, www)).gives(nothing).alsoUnder(failOnDrift),
	"an edit is kept, with a new TTL": planOf(changes(other, shortLived)).after(edited(other, www)).gives(nothing),
	"an edited record may change":     planOf(changes(www, "?"+www)).after(edited(www, other)).onceRefreshed(overwrites(www, other, "?")),
	"an edited record gets a new name": planOf(changes(www, blog)).after(edited(www, other)).notApplied().
		onceRefreshed(overwrites(www, other, "")),
	"an edited record is imported": planOf(changes(www, other).asImport()).after(edited(www, shortLived)).
		gives(overwrites("", shortLived, other)),
	"an import matches": planOf(keeps(www).asImport()).gives(nothing).alsoUnder(failOnDrift),
	"a record was typed again": planOf(keeps(www)).after(deleted(www)).beside(other).
		onceRefreshed(overwrites(www, other, www).and(tfrun.LintWarnings, "beside-live")),
	"twins were edited": planOf(keeps(www), keeps(www)).after(edited(www, other)).
		onceRefreshed(overwrites(www, other, www).with(overwrites(www, other, www))),
	"a record was deleted":              planOf(keeps(www)).after(deleted(www)).onceRefreshed(overwrites(www, "", www)),
	"a deleted record gets a new value": planOf(changes(www, other)).after(deleted(www)).onceRefreshed(overwrites(www, "", other)),
	"a record was typed again to match": planOf(changes(www, other)).after(deleted(www), added(other)).gives(nothing),
	"a record was typed again twice, and one matches": planOf(changes(www, "www A 192.0.2.9")).
		after(deleted(www), added("www A 192.0.2.9")).beside(other).gives(nothing),
	"a deleted record gets a new name": planOf(changes(www, blog)).after(deleted(www)).gives(nothing),
	"a deleted record goes":            planOf(destroys(www)).after(deleted(www)).gives(nothing),
	"a set was deleted":                planOf(keeps(www).asSet()).after(deleted(www)).onceRefreshed(overwrites(www, "", www)),
	"a set keeps an edit, and the old value": planOf(keeps(www).wanting(www, other).asSet()).after(edited(www, other)).
		onceRefreshed(overwrites(www, other, www)),
	"a zone was emptied":          planOf(keeps(blog).asZone()).after(deleted(blog)).onceRefreshed(overwrites(blog, "", blog)),
	"a zone got a record":         planOf(keeps(blog).asZone()).after(added(www)).onceRefreshed(deletes.with(overwrites("", www, ""))),
	"a zone declares what it got": planOf(keeps(blog).wanting(blog, www).asZone()).after(added(www)).gives(nothing),
	"a zone got what it ignores":  planOf(keeps(blog).owning("A")).beside(proof).gives(nothing),
	"a zone begins to ignore what it got": planOf(keeps(blog).asZone().nowWith(arguments{onlyType: "A"})).beside(proof).
		onceRefreshed(finds(tfrun.NowIgnored, proof)),
	"an edited record goes": planOf(destroys(www)).after(edited(www, other)).gives(overwrites(www, other, "")).under(ignoreDrift, nothing),
	"an edited set goes": planOf(destroys(www).asSet()).after(edited(www, other)).
		gives(overwrites(www, other, "").and(tfrun.Deletes, other)),
	"an edited zone is forgotten": planOf(destroys(www).asZone().with(arguments{forgotten: true})).after(edited(www, other)).leaving(other).
		gives(finds(tfrun.ZoneStays, www)).butOn(refreshFirst, finds(tfrun.ZoneStays, other)),
	"a record was copied": planOf(keeps(www)).beside(www).onceRefreshed(finds(tfrun.Copies, www)),
	"one of two copies got a higher TTL": planOf(keeps(shortLived)).after(edited(shortLived, www), added(shortLived)).notApplied().
		onceRefreshed(finds(tfrun.Copies, shortLived)),
	"one TTL of a set was edited": planOf(keeps(www, other).asSet()).after(edited(www, shortLived)).
		onceRefreshed(finds(tfrun.MixedLiveTTLs, shortLived, other).with(overwrites(www, shortLived, www))),
	"a record is listed without content": planOf(keeps(www).asZone()).beside(proof).
		withQuirks(sandbox.Quirks{NullFields: sandbox.NullFields{Content: true, Everywhere: true}}).
		onceRefreshed(finds(tfrun.Incomplete, "www TXT")),
}

// countingClock ends every wait for a plan at once.
type countingClock struct {
	*plan
	waits *int
}

func (c countingClock) After(time.Duration) <-chan time.Time { *c.waits++; return time.After(0) }

func TestWaitsForPlansThatNeverCome(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set(www)
	for name, test := range map[string]struct {
		instances []instance
		waits     int
	}{
		"removed, and then imported": {[]instance{keeps(www), keeps(www).asImport()}, 0},
		"imported, and then removed": {[]instance{keeps(www).asImport(), keeps(www)}, 0},
		"-refresh-only":              {[]instance{keeps(www), keeps(www), keeps(www), keeps(www)}, 1},
	} {
		clk := countingClock{&plan{Clock: h.Clock}, new(0)}
		run := openOn(t, h, clk)
		for _, in := range test.instances {
			now, err := run.Refresh(t.Context(), *in.change(true).Prior, tfrun.Notes{}, in.imported)
			require.NoError(t, err)
			require.Equal(t, tfrun.ApplyNote{Imported: in.imported}, now.Notes.ForApply, name)
		}
		require.Equal(t, test.waits, *clk.waits, name)
	}
}

func TestStateWithoutTicketsCausesNoWait(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set(www)
	clk := countingClock{&plan{Clock: h.Clock}, new(0)}
	run, gone := openOn(t, h, clk), destroys(www).change(true)
	for range 3 {
		_, err := run.Review(t.Context(), gone)
		require.NoError(t, err)
		_, err = run.Refresh(t.Context(), *gone.Prior, tfrun.Notes{}, false)
		require.NoError(t, err)
	}
	require.Zero(t, *clk.waits)
}
