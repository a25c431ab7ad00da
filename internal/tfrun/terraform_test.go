package tfrun_test

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/clock"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record/recordtest"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox/sandboxtest"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
	"github.com/stretchr/testify/require"
)

// This file stands in for Terraform: it makes the calls that the CLIs make, in any order.

// instance is one object of a state or a configuration. In want, "?" before a line makes its content unknown until apply.
type instance struct {
	kind       tfrun.Kind
	holds      []string
	want       []string
	destroyed  bool
	deposed    bool
	imported   bool
	replaced   bool // with -replace
	lateTTL    bool // its TTL is unknown until apply
	onlyType   string
	deleteUpTo *int64
	notes      tfrun.Notes
}

// cli is a way in which Terraform makes its calls.
type cli string

const (
	refreshFirst cli = "Terraform 1.15 and OpenTofu"
	destroyFirst cli = "Terraform 1.11"
	noRefresh    cli = "-refresh=false"
)

func (in instance) resource(lines []string, known bool) *tfrun.Resource {
	r := &tfrun.Resource{Kind: in.kind, Unknowns: reconcile.Unknowns{InSet: map[record.SetKey]int{}}}
	r.Domain, r.MaxDeletions, r.UnknownTTL = domain, in.deleteUpTo, in.lateTTL && !known
	for _, line := range lines {
		line, isLate := strings.CutPrefix(line, "?")
		own := recordtest.Record(line)
		if r.Set = own.SetKey(); isLate && !known && in.kind != tfrun.Record {
			r.Unknowns.InSet[own.SetKey()]++
		} else {
			r.Records, r.UnknownContent = append(r.Records, own), isLate && !known
		}
	}
	r.Owns = func(other record.Record) bool { return other.SetKey() == r.Set }
	if in.kind == tfrun.Zone {
		r.Set, r.Owns = record.SetKey{}, func(other record.Record) bool { return cmp.Or(in.onlyType, other.Type) == other.Type }
	}
	return r
}

func (in instance) change(known bool) (change tfrun.PlannedChange) {
	if change.Notes = in.notes; in.holds != nil {
		change.Prior = in.resource(in.holds, true)
	}
	if !in.destroyed {
		change.Planned = in.resource(in.want, known)
	}
	change.Replaces = change.Prior != nil && change.Planned != nil && change.Prior.Set != change.Planned.Set
	return change
}

// calls gives the instance's calls in a plan: r is a refresh, p a plan, and c the plan of a replacement's create.
func (in instance) calls(mode cli) string {
	calls := "p"
	if in.replaced || in.change(false).Replaces {
		calls += "c"
	}
	switch {
	case in.holds == nil || (mode == noRefresh && !in.imported):
		return calls
	case mode == destroyFirst && in.destroyed && !in.deposed:
		return calls + "r"
	default:
		return "r" + calls
	}
}

// interleavings gives every order in which instances can take turns at so many calls each.
func interleavings(left []int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		if slices.Max(left) == 0 {
			yield(nil)
			return
		}
		for i := range left {
			rest := slices.Clone(left)
			if rest[i]--; rest[i] < 0 {
				continue
			}
			for order := range interleavings(rest) {
				if !yield(append([]int{i}, order...)) {
					return
				}
			}
		}
	}
}

// plan is one run of terraform plan.
type plan struct {
	clock.Clock
	t   *testing.T
	run *tfrun.Run
	// instances have the notes of their refresh, and reviews those of their plan.
	instances []instance
	reviews   []tfrun.Review
	left      []string
	awaited   []int
	found     []tfrun.Finding
	err       error
}

func planInOrder(t *testing.T, h *sandboxtest.Hover, a *account.Account, instances []instance, mode cli, order []int) *plan {
	return lintInOrder(t, h, a, tfrun.LintOff, instances, mode, order)
}

func lintInOrder(
	t *testing.T, h *sandboxtest.Hover, a *account.Account, lint tfrun.LintMode, instances []instance, mode cli, order []int,
) *plan {
	p := &plan{Clock: h.Clock, t: t, instances: slices.Clone(instances), reviews: make([]tfrun.Review, len(instances))}
	p.run = tfrun.New(a, p, tfrun.LintSettings{Mode: lint})
	for i, in := range instances {
		p.left, p.instances[i].notes.Ticket = append(p.left, in.calls(mode)), fmt.Sprint("object ", i)
	}
	for _, i := range order {
		p.next(i)
	}
	return p
}

// After is called by a refresh that waits. Meanwhile Terraform goes on to plan what it has refreshed.
func (p *plan) After(time.Duration) <-chan time.Time {
	for _, i := range slices.Clone(p.awaited) {
		p.next(i)
	}
	return nil
}

func (p *plan) next(i int) {
	if p.left[i] == "" {
		return
	}
	in, call := &p.instances[i], p.left[i][0]
	p.left[i], p.awaited = p.left[i][1:], slices.DeleteFunc(p.awaited, func(other int) bool { return other == i })
	change := in.change(false)
	if call == 'r' {
		now, err := p.run.Refresh(p.t.Context(), *change.Prior, in.notes, in.imported)
		require.NoError(p.t, err)
		in.notes, p.awaited = now.Notes, append(p.awaited, i)
		return
	}
	if call == 'c' {
		change = tfrun.PlannedChange{Planned: change.Planned, Notes: p.reviews[i].Notes}
	}
	review, err := p.run.Review(p.t.Context(), change)
	p.reviews[i], p.found, p.err = review, append(p.found, review.Findings...), cmp.Or(p.err, err)
}

// worst gives the first kind that the plan found, as findings are ordered, or 0.
func (p *plan) worst() tfrun.FindingKind {
	if len(p.found) == 0 {
		return 0
	}
	return slices.MinFunc(p.found, func(a, b tfrun.Finding) int { return cmp.Compare(a.Kind, b.Kind) }).Kind
}

// apply carries out the plan in a new process, one instance after another.
func (p *plan) apply(h *sandboxtest.Hover, order []int) {
	run := open(p.t, h)
	review := func(change tfrun.PlannedChange) tfrun.Review {
		again, err := run.Review(p.t.Context(), change)
		require.NoError(p.t, err)
		require.False(p.t, slices.ContainsFunc(again.Findings, func(f tfrun.Finding) bool { return f.Kind.Fails() }), "%+v", again.Findings)
		return again
	}
	for _, i := range order {
		in, notes := p.instances[i], p.reviews[i].Notes
		change := in.change(true)
		if in.deposed {
			notes = review(change).Notes
		}
		if in.destroyed || in.replaced || change.Replaces {
			_, err := run.Destroy(p.t.Context(), *change.Prior, notes)
			require.NoError(p.t, err)
			change = tfrun.PlannedChange{Planned: change.Planned}
		}
		if !in.destroyed && (change.Prior == nil || p.reviews[i].ForceUpdate || !slices.Equal(in.holds, in.want)) {
			change.Notes = review(change).Notes
			_, err := run.Apply(p.t.Context(), change)
			require.NoError(p.t, err)
		}
	}
}
