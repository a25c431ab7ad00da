package tfrun_test

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/clock"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record/recordtest"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox/sandboxtest"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

const (
	domain = sandboxtest.Domain
	create = "POST /api/control_panel/dns"
)

func TestMain(m *testing.M) { recordtest.RunSeeded(m) }

// settings are the provider's arguments. The zero value has their defaults.
type settings struct {
	lint    tfrun.LintMode
	onDrift tfrun.DriftMode
	// unknown means that they are known only at apply.
	unknown bool
}

func newRun(a *account.Account, clk clock.Clock, s settings) *tfrun.Run {
	if s.unknown {
		a = nil
	}
	return tfrun.New(a, clk, tfrun.LintSettings{Mode: cmp.Or(s.lint, tfrun.LintWarn)}, tfrun.DriftSettings{Mode: s.onDrift})
}

func newAccount(t *testing.T, h *sandboxtest.Hover) *account.Account {
	t.Helper()
	client, err := hover.New(hover.Settings{}.WithEnv(h.Getenv), hover.Options{Clock: h.Clock})
	require.NoError(t, err)
	return account.New(client, account.Options{Clock: h.Clock})
}

// open stands for a new process.
func open(t *testing.T, h *sandboxtest.Hover) *tfrun.Run { return openOn(t, h, h.Clock) }

func openOn(t *testing.T, h *sandboxtest.Hover, clk clock.Clock) *tfrun.Run {
	t.Helper()
	return newRun(newAccount(t, h), clk, settings{})
}

func zoneOf(records []record.Record, rules record.Ignore) *tfrun.Resource {
	return &tfrun.Resource{Kind: tfrun.Zone, Declared: reconcile.Declared{Domain: domain, Records: records, Owns: rules.Owns}}
}

func recordOf(held record.Entry) *tfrun.Resource {
	return &tfrun.Resource{
		Kind: tfrun.Record, ID: held.ID, Declared: reconcile.Declared{Domain: domain, Records: []record.Record{held.Record}},
	}
}

func putRecord(ctx context.Context, a *tfrun.Run, held record.Entry, line string) (record.Entry, error) {
	change := tfrun.PlannedChange{Planned: recordOf(record.Entry{Record: recordtest.Record(line)})}
	if held.ID != "" {
		change.Prior, change.Notes.Seen = recordOf(held), reconcile.See([]record.Entry{held})
	}
	outcome, err := a.Apply(ctx, change)
	if err != nil {
		return record.Entry{}, err
	}
	return outcome.Holds[0], nil
}

func put(t *testing.T, a *tfrun.Run, held record.Entry, line string) (record.Entry, error) {
	return putRecord(t.Context(), a, held, line)
}

func remove(ctx context.Context, a *tfrun.Run, held record.Entry) ([]tfrun.LateCreate, error) {
	return a.Destroy(ctx, *recordOf(held), tfrun.Notes{Seen: reconcile.See([]record.Entry{held})})
}

func entries(t *testing.T, a *tfrun.Run) []record.Entry {
	t.Helper()
	live, err := a.Read(t.Context(), domain, account.IfEmpty)
	require.NoError(t, err)
	return live.Entries
}

func TestAnyZoneConvergesOnTheSandbox(t *testing.T) {
	if testing.Short() {
		t.Skip("it applies a thousand zones")
	}
	h := sandboxtest.Start(t, sandboxtest.With(sandboxtest.Contrary))
	rapid.Check(t, func(r *rapid.T) {
		var lines []string
		for _, held := range recordtest.Untidy().Draw(r, "live") {
			lines = append(lines, recordtest.Line(held))
		}
		h.Set(lines...)
		wanted := zoneOf(recordtest.Valid().Draw(r, "wanted"), nil)
		a := open(t, h)
		_, err := a.Apply(t.Context(), tfrun.PlannedChange{Prior: zoneOf(record.Distinct(entries(t, a)), nil), Planned: wanted})
		require.NoError(r, err)
		require.ElementsMatch(r, wanted.Records, record.Distinct(entries(t, open(t, h))))
	})
}

func TestLateDeleteCompletesABlockedCreate(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set("www A 192.0.2.1")
	a := open(t, h)
	_, err := put(t, a, record.Entry{}, "www CNAME host.example.net")
	require.ErrorAs(t, err, new(*reconcile.ConflictError))
	created, err := remove(t.Context(), a, entries(t, a)[0])
	require.NoError(t, err)
	require.Len(t, created, 1)
	require.NoError(t, created[0].Err)
	h.Holds("www CNAME host.example.net")
}

func TestAdoptedRecordIsNeitherChangedNorDeleted(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set("list TXT a")
	a := open(t, h)
	held := entries(t, a)[0]
	adopted, err := put(t, a, record.Entry{}, "list TXT a")
	require.NoError(t, err)
	require.Equal(t, held, adopted)

	_, err = put(t, a, held, "list TXT b")
	require.NoError(t, err)
	_, err = remove(t.Context(), a, held)
	require.NoError(t, err)
	h.Holds("list TXT a", "list TXT b")
}

func TestLateFailureOfABlockedCreateIsReported(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set("www A 192.0.2.1")
	a := open(t, h)
	_, err := put(t, a, record.Entry{}, "www CNAME host.example.net")
	require.Error(t, err)
	h.Always(create, sandbox.Respond(422, `{"succeeded":false,"errors":[]}`))
	late, err := remove(t.Context(), a, entries(t, a)[0])
	require.NoError(t, err)
	require.Len(t, late, 1)
	require.True(t, errors.As(late[0].Err, new(*hover.RefusedError)), late[0].Err)
}

// gatedClock announces each sleep, and ends it only when told to or with its context.
type gatedClock struct {
	clock.Clock
	asleep, wake chan struct{}
}

func newGatedClock(h *sandboxtest.Hover) gatedClock {
	return gatedClock{h.Clock, make(chan struct{}, 100), make(chan struct{})}
}

func (c gatedClock) Sleep(ctx context.Context, _ time.Duration) error {
	c.asleep <- struct{}{}
	select {
	case <-c.wake:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// announcing tells when its caller first waits on it. With the domains cached, a delete does so once it has joined its batch.
type announcing struct {
	context.Context
	announce func()
}

func (c announcing) Done() <-chan struct{} {
	c.announce()
	return c.Context.Done()
}

func TestDeleteBatchOutlivesItsFirstCaller(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set("a TXT x", "b TXT x")
	gate := newGatedClock(h)
	a := openOn(t, h, gate)
	held, first, second, joined := entries(t, a), make(chan error), make(chan error), make(chan struct{})
	ctx, cancel := context.WithCancel(t.Context())
	go func() { _, err := remove(ctx, a, held[0]); first <- err }()
	<-gate.asleep
	go func() {
		_, err := remove(announcing{t.Context(), sync.OnceFunc(func() { close(joined) })}, a, held[1])
		second <- err
	}()
	<-joined
	cancel()
	require.ErrorIs(t, <-first, context.Canceled)
	close(gate.wake)
	require.NoError(t, <-second)
	h.Holds("a TXT x")
}

func TestRefusedBatchFailsOnlyThoseWithARecordInIt(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set("a TXT x", "b TXT x")
	gate := newGatedClock(h)
	a := openOn(t, h, gate)
	held, first, second, joined := entries(t, a), make(chan error), make(chan error), make(chan struct{})
	_, err := put(t, a, record.Entry{}, "b TXT x")
	require.NoError(t, err)
	h.Always("DELETE", sandbox.Respond(422, `{"succeeded":false,"errors":[]}`))
	go func() { _, err := remove(t.Context(), a, held[0]); first <- err }()
	<-gate.asleep
	go func() {
		_, err := remove(announcing{t.Context(), sync.OnceFunc(func() { close(joined) })}, a, held[1])
		second <- err
	}()
	<-joined
	close(gate.wake)
	require.ErrorAs(t, <-first, new(*account.DeleteError))
	require.NoError(t, <-second, "another resource has adopted its record")
}

func TestRemovalWakesAWaitingCreate(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set("www A 192.0.2.1")
	gate := newGatedClock(h)
	a := openOn(t, h, gate)
	created := make(chan error)
	go func() { _, err := put(t, a, record.Entry{}, "www CNAME host.example.net"); created <- err }()
	<-gate.asleep
	prior := zoneOf(recordtest.Records("www A 192.0.2.1"), nil)
	_, err := a.Apply(t.Context(), tfrun.PlannedChange{Prior: prior, Planned: zoneOf(nil, nil)})
	require.NoError(t, err)
	require.NoError(t, <-created)
	h.Holds("www CNAME host.example.net")
}

func TestEditByHandDuringAnApplyStands(t *testing.T) {
	for name, write := range map[string]func(*tfrun.Run, record.Entry) error{
		"an update": func(a *tfrun.Run, held record.Entry) error { _, err := put(t, a, held, "@ A 192.0.2.2"); return err },
		"a delete":  func(a *tfrun.Run, held record.Entry) error { _, err := remove(t.Context(), a, held); return err },
	} {
		h := sandboxtest.Start(t)
		h.Set("@ A 192.0.2.1")
		a := open(t, h)
		held := entries(t, a)[0]
		h.Edit(domain, func(d *sandbox.Domain) { d.Records[0].Content = "192.0.2.9" })
		h.Clock.Advance(account.EditAge)
		require.ErrorAs(t, write(a, held), new(*reconcile.EditedError), name)
		h.Holds("@ A 192.0.2.9")
	}
}

func TestOnlyAWriteToALiveRecordNeedsARecentListing(t *testing.T) {
	h := sandboxtest.Start(t)
	a := open(t, h)
	entries(t, a)
	h.Edit(domain, func(d *sandbox.Domain) { d.Records[0].Content, d.Records[0].IsDefault = "192.0.2.9", false })
	h.Clock.Advance(account.EditAge)
	for _, step := range []struct {
		line  string
		reads int
	}{{"new TXT x", 0}, {"@ A 192.0.2.1", 1}, {"* A 192.0.2.1", 0}} {
		h.TakeHistory()
		_, err := put(t, a, record.Entry{}, step.line)
		require.NoError(t, err)
		require.Equal(t, sandboxtest.Traffic{Reads: step.reads, Writes: 1}, h.Traffic(), step.line)
	}
	h.Holds("new TXT x", "@ A 192.0.2.9", "@ A 192.0.2.1", "* A 192.0.2.1", "@ MX "+sandbox.HoverMail)
}

func TestZoneDestroyAlwaysReadsFirst(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set("www A 192.0.2.1")
	a := open(t, h)
	held := entries(t, a)
	h.Edit(domain, func(d *sandbox.Domain) { d.Records[0].Content = "192.0.2.9" })
	_, err := a.Destroy(t.Context(), *zoneOf(record.Records(held), nil), tfrun.Notes{Seen: reconcile.See(held)})
	require.ErrorAs(t, err, new(*reconcile.EditedError))
	h.Holds("www A 192.0.2.9")
}

func TestUpdateFailsWhereItsRecordIsNotThereAfterwards(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set("www A 192.0.2.1")
	a := open(t, h)
	held := entries(t, a)[0]
	h.Set("www 60 A 192.0.2.2")
	_, err := put(t, a, held, "www A 192.0.2.2")
	require.ErrorContains(t, err, "someone else changed it")
	h.Holds("www 60 A 192.0.2.2")
}
