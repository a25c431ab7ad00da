package tfrun_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record/recordtest"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox/sandboxtest"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
	"github.com/stretchr/testify/require"
)

const (
	www, other, alias = "www A 192.0.2.1", "www A 192.0.2.2", "www CNAME host.example.net"
	parked            = "@ A " + sandbox.ParkingAddress
)

func creates(want ...string) instance { return instance{want: append([]string{}, want...)} }
func changes(holds, want string) instance {
	return instance{holds: []string{holds}, want: []string{want}}
}
func keeps(line string) instance        { return changes(line, line) }
func destroys(holds ...string) instance { return instance{holds: holds, destroyed: true} }

func (in instance) as(kind tfrun.Kind) instance   { in.kind = kind; return in }
func (in instance) owning(kind string) instance   { in.kind, in.onlyType = tfrun.Zone, kind; return in }
func (in instance) adopted(at int64) instance     { in.notes.AdoptedAt = at; return in }
func (in instance) asDeposed() instance           { in.deposed = true; return in }
func (in instance) asImport() instance            { in.imported = true; return in }
func (in instance) withReplace() instance         { in.replaced = true; return in }
func (in instance) deletingUpTo(n int64) instance { in.deleteUpTo = &n; return in }

// withOldNote gives the note that an earlier plan may have left in the state.
func (in instance) withOldNote() instance {
	in.notes.ForApply.KeptByAnother = []string{reconcile.Digest(recordtest.Record(www).Key())}
	return in
}

type scenario struct {
	instances []instance
	// fails is what every plan fails with, if anything. Where only some CLIs fail, they are in failsOn.
	fails   tfrun.FindingKind
	failsOn []cli
	// warns, if set, is what every plan that passes must say.
	warns tfrun.FindingKind
}

func passes(instances ...instance) scenario { return scenario{instances: instances} }

func fails(kind tfrun.FindingKind, instances ...instance) scenario {
	return scenario{instances: instances, fails: kind, failsOn: []cli{refreshFirst, destroyFirst, noRefresh}}
}

func loses(instances ...instance) scenario { return fails(tfrun.RemovesKeptRecord, instances...) }

func (s scenario) only(on ...cli) scenario                 { s.failsOn = on; return s }
func (s scenario) warning(kind tfrun.FindingKind) scenario { s.warns = kind; return s }

var scenarios = map[string]scenario{
	"twins that stay":                 passes(keeps(www), keeps(www)),
	"a new twin":                      passes(keeps(www), creates(www)),
	"twins that both go":              passes(destroys(www), destroys(www).adopted(1)),
	"twins that both change":          passes(changes(www, other), changes(www, other)),
	"a twin goes as the other moves":  passes(destroys(www), changes(www, other)),
	"a rename":                        passes(destroys(www), creates(www)).warning(tfrun.HandedOver),
	"a twin is replaced by itself":    passes(keeps(www).withReplace(), keeps(www)),
	"one of two twins goes":           loses(keeps(www), destroys(www)),
	"the newer twin goes":             loses(keeps(www), destroys(www).adopted(1)),
	"the older twin goes":             loses(keeps(www).adopted(1), destroys(www)).only(destroyFirst, noRefresh),
	"a twin goes beside a -replace":   loses(keeps(www).withReplace(), destroys(www)),
	"a twin goes beside an unknown":   loses(changes(www, "?"+www), destroys(www)),
	"a twin changes":                  loses(keeps(www), changes(www, other)).only(noRefresh),
	"a twin changes its name":         loses(keeps(www), changes(www, "blog A 192.0.2.1")).only(noRefresh),
	"a twin may change":               loses(keeps(www), changes(www, "?"+other)).only(noRefresh),
	"twins part, both unknown":        loses(changes(www, "?"+www), changes(www, "?"+other)).only(noRefresh),
	"one of three changes":            loses(keeps(www), keeps(www), changes(www, other)).only(noRefresh),
	"two of three change":             loses(keeps(www), changes(www, other), changes(www, "?"+other)).only(noRefresh),
	"a twin changes with -replace":    loses(keeps(www), changes(www, other).withReplace()),
	"a twin changes beside an import": loses(keeps(www).asImport(), changes(www, other)),
	"an imported twin changes":        loses(keeps(www), changes(www, other).asImport(), keeps(www)),
	"a twin changes inside a zone":    loses(keeps(www), changes(www, other), keeps(www).as(tfrun.Zone)),
	"a zone drops a record's record":  loses(keeps(www), changes(www, other).as(tfrun.Zone)),
	"one of two zones changes":        loses(keeps(www).as(tfrun.Zone).adopted(1), changes(www, other).as(tfrun.Zone)),
	"one of two zones goes":           loses(keeps(www).as(tfrun.Zone), destroys(www).as(tfrun.Zone)),

	"a deposed record": loses(keeps(www).adopted(2), destroys(www).adopted(1).asDeposed()).only(noRefresh),
	"a deposed set": loses(keeps(www).as(tfrun.RecordSet).adopted(1), destroys(www).as(tfrun.RecordSet).asDeposed()).
		only(noRefresh),
	"a deposed zone":               loses(keeps(www).as(tfrun.Zone).adopted(1), destroys(www).as(tfrun.Zone).asDeposed()).only(noRefresh),
	"a deposed record with a twin": loses(keeps(www).adopted(1), destroys(www).asDeposed(), keeps(www)),

	"an old note and a destroy":           passes(destroys(www).withOldNote()),
	"an old note and a new name":          passes(changes(www, "blog A 192.0.2.1").withOldNote()),
	"an old note and a destroy of a twin": loses(keeps(www), destroys(www).withOldNote()),

	"a kept default":            fails(tfrun.RemovesKeptDefault, keeps(parked), creates("@ A 192.0.2.1")),
	"a swap":                    passes(destroys(www), creates("blog CNAME host.example.net")),
	"a CNAME beside an address": fails(tfrun.CNAMEConflict, keeps(www), creates(alias)),
	"any CNAME beside one":      fails(tfrun.CNAMEConflict, keeps(www), creates("?"+alias)),
	"any CNAME beside a CNAME":  passes(keeps(alias), creates("?"+alias)),
	"a conflict since before":   passes(keeps(www), keeps(alias)),
	"two TTLs for one record":   fails(tfrun.DifferentTTLs, creates(www), creates("www 60 A 192.0.2.1")),
	"two TTLs in a set":         passes(creates(www), creates("www 60 A 192.0.2.2")).warning(tfrun.MixedTTLs),
	"two sets":                  fails(tfrun.SameSet, creates(www).as(tfrun.RecordSet), creates(www).as(tfrun.RecordSet)),
	"two zones at odds":         fails(tfrun.TwoOwners, creates(www).as(tfrun.Zone), creates().as(tfrun.Zone)),
	"two zones that agree":      passes(creates(www).as(tfrun.Zone), creates(www).as(tfrun.Zone)),
	"two zones that divide":     passes(creates(www).owning("A"), creates("www TXT x").owning("TXT")),
	"a set inside a zone":       fails(tfrun.TwoOwners, creates(www).as(tfrun.RecordSet), creates().as(tfrun.Zone)),
	"a set is replaced":         passes(changes(www, other).as(tfrun.RecordSet).withReplace()),
}

func lines(instances []instance, of func(instance) []string) (all []string) {
	for _, in := range instances {
		for _, line := range of(in) {
			all = append(all, strings.TrimPrefix(line, "?"))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func orders(instances []instance, calls func(instance) int) (all [][]int) {
	var counts []int
	for _, in := range instances {
		counts = append(counts, calls(in))
	}
	return slices.Collect(interleavings(counts))
}

// TestEveryOrderOfCalls also applies each different plan that passes, in every order, and expects just the declared records.
func TestEveryOrderOfCalls(t *testing.T) {
	tfrun.RequireEverySharingRule(t)
	h := sandboxtest.Start(t, sandboxtest.With(sandbox.Quirks{}))
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) {
			reset := func() {
				h.Set(lines(s.instances, func(in instance) []string { return in.holds })...)
				h.Edit(domain, func(d *sandbox.Domain) {
					for i, r := range d.Records {
						d.Records[i].IsDefault = r.Content == sandbox.ParkingAddress
					}
				})
			}
			reset()
			a, passed := open(t, h).Account, map[string]*plan{}
			for _, mode := range []cli{refreshFirst, destroyFirst, noRefresh} {
				for _, order := range orders(s.instances, func(in instance) int { return len(in.calls(mode)) }) {
					p := planInOrder(t, h, a, s.instances, mode, order)
					require.NoError(t, p.err)
					if slices.Contains(s.failsOn, mode) {
						require.Equal(t, s.fails, p.worst(), "%s, %v: %+v", mode, order, p.found)
						continue
					}
					require.False(t, p.worst() != 0 && p.worst().Fails(), "%s, %v: %+v", mode, order, p.found)
					require.True(t, s.warns == 0 || s.warns == p.worst(), "%s, %v: %+v", mode, order, p.found)
					var notes []tfrun.ApplyNote
					for i := range p.instances {
						notes = append(notes, p.instances[i].notes.ForApply, p.reviews[i].Notes.ForApply)
					}
					passed[fmt.Sprint(notes)] = p
				}
			}
			for _, p := range passed {
				for _, order := range orders(s.instances, func(instance) int { return 1 }) {
					reset()
					p.apply(h, order)
					require.Equal(t, lines(s.instances, func(in instance) []string { return in.want }), h.Lines(domain), "applied as %v", order)
				}
			}
		})
	}
}

func TestOwnerWarnsOfANewRecordInEitherOrder(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set()
	for _, owner := range []instance{creates(other).as(tfrun.RecordSet), creates().as(tfrun.Zone)} {
		for _, order := range [][]int{{0, 1}, {1, 0}} {
			p := planInOrder(t, h, open(t, h).Account, []instance{owner, creates(www)}, refreshFirst, order)
			require.Equal(t, tfrun.OwnerWouldRemove, p.worst())
		}
	}
}

func TestDeposedZoneMeetsMaxDeletionsInEitherOrder(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set(www)
	instances := []instance{keeps(www).as(tfrun.Zone).adopted(1), destroys(www).as(tfrun.Zone).asDeposed().deletingUpTo(0)}
	for _, order := range [][]int{{0, 0, 1, 1}, {1, 1, 0, 0}} {
		require.ErrorAs(t, planInOrder(t, h, open(t, h).Account, instances, refreshFirst, order).err, new(*reconcile.TooManyDeletionsError))
	}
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

var update = flag.Bool("update", false, "write the table of rules for a shared record into the manual")

// TestManualHasTheSharingRules holds the table that ends the page. The text above it is edited in place.
func TestManualHasTheSharingRules(t *testing.T) {
	const path = "../../docs/architecture.md"
	page, err := os.ReadFile(path)
	require.NoError(t, err)
	above, _, _ := strings.Cut(string(page), "| Situation | The plan |")
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(above+tfrun.SharingTable()), 0o600))
		return
	}
	require.Equal(t, above+tfrun.SharingTable(), string(page), "the page is stale; run: go test ./internal/tfrun -update")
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

func TestReplacementWarnsOfANoteThatItsApplyMayFollow(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set(www)
	p := planInOrder(t, h, open(t, h).Account, []instance{changes(www, "blog A 192.0.2.1").withOldNote()}, noRefresh, []int{0, 0})
	require.Equal(t, tfrun.MayDelete, p.worst())
}
