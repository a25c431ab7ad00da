package account_test

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record/recordtest"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox/sandboxtest"
	"github.com/stretchr/testify/require"
)

const update = "PUT /api/control_panel/dns"

func TestOneAccountServesChangeAfterChange(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set()
	a, held := open(t, h), record.Entry{}
	for _, line := range []string{"home A 192.0.2.1", "home A 192.0.2.2", "home A 192.0.2.3"} {
		result, err := put(t, a, held, line)
		require.NoError(t, err)
		require.Equal(t, recordtest.Records(line), result.Written)
		h.Holds(line)
		held = result.Entries[0]
	}
	result, err := remove(t, a, held)
	require.NoError(t, err)
	require.Equal(t, []record.Record{held.Record}, result.Removed)
	h.Holds()
}

func TestFailuresAndResultsExpire(t *testing.T) {
	for _, call := range []string{"POST /signin/auth.json", "GET /api/domains", "GET /api/"} {
		h := sandboxtest.Start(t)
		a := open(t, h)
		h.Always(call, sandbox.Respond(503, ""))
		_, err := a.Read(t.Context(), domain, account.IfEmpty)
		require.Error(t, err)
		h.Inject(nil)
		h.Clock.Advance(time.Minute)
		require.Len(t, entries(t, a), 3, call)

		h.Set("www A 192.0.2.1")
		h.AddDomain("example.org")
		h.Clock.Advance(time.Hour)
		require.Len(t, entries(t, a), 1)
		_, err = a.Domain(t.Context(), "example.org")
		require.NoError(t, err)
	}
}

func TestReadsAgainOnlyAfterAnotherProcessWrote(t *testing.T) {
	h := sandboxtest.Start(t)
	one, other := open(t, h), open(t, h)
	entries(t, one)
	entries(t, other)
	for _, step := range []struct {
		by   *account.Account
		line string
		sandboxtest.Traffic
	}{
		{one, "a TXT x", sandboxtest.Traffic{Writes: 1}},
		{one, "b TXT x", sandboxtest.Traffic{Writes: 1}},
		{other, "a TXT x", sandboxtest.Traffic{Reads: 1}},
		{one, "c TXT x", sandboxtest.Traffic{Writes: 1}},
	} {
		h.TakeHistory()
		_, err := put(t, step.by, record.Entry{}, step.line)
		require.NoError(t, err)
		require.Equal(t, step.Traffic, h.Traffic(), step.line)
	}

	_, err := one.SetSwitch(t.Context(), domain, hover.Locked, false)
	require.NoError(t, err)
	_, err = other.SetSwitch(t.Context(), domain, hover.Locked, true)
	require.NoError(t, err)
	require.Equal(t, sandbox.True, h.Domain(domain).Locked)
}

func TestResultTellsWhatWasDoneBeforeAFailure(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set("a TXT old", "z TXT old")
	h.Always(create, sandbox.Respond(422, `{"succeeded":false,"errors":[]}`))
	result, err := change(t, open(t, h), domain, func(s reconcile.Situation) (reconcile.Plan, error) {
		return reconcile.ForScope(s.Live, recordtest.Records("a TXT new", "b TXT new"), func(record.Entry) bool { return true }), nil
	})
	require.ErrorAs(t, err, new(*account.WriteError))
	require.Equal(t, recordtest.Records("a TXT new"), result.Written)
	require.Equal(t, recordtest.Records("a TXT old"), result.Removed)
	h.Holds("a TXT new", "z TXT old")
}

func TestAcknowledgedWritesOutrankAListingThatLags(t *testing.T) {
	for _, newIDs := range []bool{false, true} {
		h := sandboxtest.Start(t, sandboxtest.With(sandbox.Quirks{LaggingListing: true, NewIDOnUpdate: newIDs}))
		h.Set("change TXT old", "drop TXT old")
		a, wanted := open(t, h), recordtest.Records("add TXT new", "change TXT new")
		for range 3 {
			_, err := a.Change(t.Context(), account.Request{Domain: domain}, func(live account.Live) (reconcile.Plan, error) {
				return reconcile.ForScope(live.Entries, wanted, func(record.Entry) bool { return true }), nil
			})
			require.NoError(t, err)
		}
		require.Equal(t, 3, h.Traffic().Writes)
		h.Holds("add TXT new", "change TXT new")
	}
}

func TestNoRetryOrUndoOverwritesSomeoneElse(t *testing.T) {
	for name, test := range map[string]struct {
		call, line string
		fault      sandbox.Fault
	}{
		"a lost update": {update, "www A 192.0.2.2", sandbox.Drop},
		"a lost reply":  {update, "www A 192.0.2.2", sandbox.AfterEffect(sandbox.Drop)},
		"an altered update": {update, "www 60 A 192.0.2.2", func(w http.ResponseWriter, handle func() *httptest.ResponseRecorder) {
			_, _ = w.Write(handle().Body.Bytes())
		}},
		"a lost delete": {"DELETE", "", sandbox.Drop},
	} {
		t.Run(name, func(t *testing.T) {
			h := sandboxtest.Start(t, sandboxtest.With(sandbox.Quirks{MinTTL: 300}))
			h.Set("www A 192.0.2.1")
			a := open(t, h)
			held := entries(t, a)[0]
			h.Times(1, test.call, func(w http.ResponseWriter, handle func() *httptest.ResponseRecorder) {
				defer h.Edit(domain, func(d *sandbox.Domain) { d.Records[0].Content, d.Records[0].TTL = "192.0.2.9", 900 })
				test.fault(w, handle)
			})
			var err error
			if test.line == "" {
				_, err = remove(t, a, held)
			} else {
				_, err = put(t, a, held, test.line)
			}
			require.ErrorAs(t, err, new(*reconcile.EditedError))
			h.Holds("www A 192.0.2.9")
		})
	}
}

func TestFailedSwapPutsNothingBackBesideSomeoneElsesCNAME(t *testing.T) {
	h := sandboxtest.Start(t, sandboxtest.With(sandbox.Quirks{}))
	h.Set("www A 192.0.2.1")
	h.Times(1, create, func(w http.ResponseWriter, _ func() *httptest.ResponseRecorder) {
		h.Add("www CNAME theirs.example.net")
		w.WriteHeader(http.StatusConflict)
	})
	_, err := change(t, open(t, h), domain, func(s reconcile.Situation) (reconcile.Plan, error) {
		return reconcile.ForScope(s.Live, recordtest.Records("www CNAME ours.example.net"), func(record.Entry) bool { return true }), nil
	})
	require.ErrorAs(t, err, new(*account.SwapError))
	h.Holds("www CNAME theirs.example.net")
}

func TestWritesFailQuicklyOnceOneHasRunOut(t *testing.T) {
	h := sandboxtest.Start(t, sandboxtest.With(sandbox.Quirks{}))
	h.Always(create, sandbox.Respond(503, ""))
	a := open(t, h)
	for _, line := range []string{"a TXT x", "b TXT x", "c TXT x"} {
		_, err := put(t, a, record.Entry{}, line)
		require.ErrorAs(t, err, new(*hover.UnavailableError))
	}
	require.Equal(t, hover.MaxAttempts+2, h.Traffic().Writes)
}

func TestLaggingListingDoesNotHideAnotherProcessesWrite(t *testing.T) {
	h := sandboxtest.Start(t, sandboxtest.With(sandbox.Quirks{LaggingListing: true}))
	one, other := open(t, h), open(t, h)
	entries(t, other)
	_, err := put(t, one, record.Entry{}, "@ A 192.0.2.1")
	require.NoError(t, err)
	_, err = put(t, other, record.Entry{}, "@ A 192.0.2.2")
	require.NoError(t, err)
	h.Holds("@ A 192.0.2.1", "@ A 192.0.2.2", "* A "+sandbox.ParkingAddress, "@ MX "+sandbox.HoverMail)
}

func TestWriteIsNotDecidedOnNullTTLs(t *testing.T) {
	h := sandboxtest.Start(t, sandboxtest.With(sandbox.Quirks{NullFields: sandbox.NullFields{TTL: true}}))
	h.Set("www 60 A 192.0.2.1")
	result, err := put(t, open(t, h), record.Entry{}, "new TXT x")
	require.NoError(t, err)
	require.Equal(t, recordtest.Records("new TXT x", "www 60 A 192.0.2.1"), record.Distinct(result.Entries))
}
