package account_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record/recordtest"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox/sandboxtest"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
)

const (
	domain = sandboxtest.Domain
	create = "POST /api/control_panel/dns"
)

// open stands for a new process.
func open(t *testing.T, h *sandboxtest.Hover) *account.Account {
	t.Helper()
	client, err := hover.New(hover.Settings{}.WithEnv(h.Getenv), hover.Options{Clock: h.Clock})
	require.NoError(t, err)
	return account.New(client, account.Options{Clock: h.Clock})
}

func change(
	t *testing.T, a *account.Account, name string, decide func(reconcile.Situation) (reconcile.Plan, error),
) (account.Result, error) {
	return a.Change(t.Context(), account.Request{Domain: name, MaxAge: 2 * time.Minute}, func(live account.Live) (reconcile.Plan, error) {
		return decide(reconcile.Situation{Live: live.Entries, IsSpareDefault: live.IsSpareDefault, Neighbours: reconcile.Alone{}})
	})
}

func priorOf(held record.Entry) *reconcile.Prior {
	if held.ID == "" {
		return nil
	}
	return &reconcile.Prior{
		Declared: reconcile.Declared{Domain: domain, Records: []record.Record{held.Record}}, Seen: reconcile.See([]record.Entry{held}),
	}
}

// put writes one record in place of held, which is zero for a create.
func put(t *testing.T, a *account.Account, held record.Entry, line string) (account.Result, error) {
	return change(t, a, domain, func(s reconcile.Situation) (reconcile.Plan, error) {
		return reconcile.ForRecord(s, priorOf(held), recordtest.Record(line))
	})
}

func remove(t *testing.T, a *account.Account, held record.Entry) (account.Result, error) {
	return change(t, a, domain, func(s reconcile.Situation) (reconcile.Plan, error) { return reconcile.ForRemoval(s, *priorOf(held)) })
}

func entries(t *testing.T, a *account.Account) []record.Entry {
	t.Helper()
	live, err := a.Read(t.Context(), domain, account.IfEmpty)
	require.NoError(t, err)
	return live.Entries
}

func TestCreateThatLandsLateLeavesNoCopy(t *testing.T) {
	h := sandboxtest.Start(t, sandboxtest.With(sandbox.Quirks{}))
	h.Set()
	creates := 0
	h.Inject(func(r sandbox.Request) sandbox.Fault {
		if r.Method+" "+r.Path != create {
			return nil
		}
		creates++
		if creates == 1 {
			return sandbox.Respond(504, "")
		}
		h.Add("www A 192.0.2.1")
		return nil
	})
	_, err := put(t, open(t, h), record.Entry{}, "www A 192.0.2.1")
	require.NoError(t, err)
	h.Holds("www A 192.0.2.1")
}

func TestCutValueIsEditedBack(t *testing.T) {
	for name, quirks := range map[string]sandbox.Quirks{
		"cut in the reply":   {LongTXT: sandbox.CutLongTXT},
		"whole in the reply": {LongTXT: sandbox.CutLongTXTUnseen},
		"and listed late":    {LongTXT: sandbox.CutLongTXTUnseen, LaggingListing: true},
	} {
		t.Run(name, func(t *testing.T) {
			h := sandboxtest.Start(t, sandboxtest.With(quirks))
			h.Set("key TXT " + strings.Repeat("o", 200))
			before, a := h.Domain(domain).Records, open(t, h)
			_, err := put(t, a, entries(t, a)[0], "key TXT "+strings.Repeat("n", 410))
			require.ErrorContains(t, err, "the write was undone")
			require.Equal(t, before, h.Domain(domain).Records)

			h.Set("key TXT " + strings.Repeat("o", 400))
			a = open(t, h)
			_, err = put(t, a, entries(t, a)[0], "key TXT "+strings.Repeat("n", 410))
			require.ErrorContains(t, err, "cut the old value too")
		})
	}
}

func TestLongValueThatHoverAltersIsEditedBack(t *testing.T) {
	h := sandboxtest.Start(t, sandboxtest.With(sandbox.Quirks{}))
	h.Set("key TXT old")
	tail := strings.Repeat("n", 400)
	h.Times(1, "PUT", func(w http.ResponseWriter, handle func() *httptest.ResponseRecorder) {
		reply := handle().Body.String()
		h.Edit(domain, func(d *sandbox.Domain) { d.Records[0].Content = "ab" + tail })
		_, _ = w.Write([]byte(strings.ReplaceAll(reply, "a b", "ab")))
	})
	a := open(t, h)
	_, err := put(t, a, entries(t, a)[0], "key TXT a b"+tail)
	require.ErrorContains(t, err, "the write was undone")
	h.Holds("key TXT old")
}

func TestLongValueThatNoListingShowsIsAnError(t *testing.T) {
	h := sandboxtest.Start(t, sandboxtest.With(sandbox.Quirks{}))
	for _, listing := range []sandbox.Fault{
		sandbox.BlockPage, sandbox.Respond(200, `{"succeeded":true,"domain":{"name":"example.com","dns":[]}}`),
	} {
		h.Set("key TXT old")
		h.Always("GET /api/control_panel/dns/", listing)
		a := open(t, h)
		_, err := put(t, a, entries(t, a)[0], "key TXT "+strings.Repeat("n", 410))
		require.ErrorAs(t, err, new(*account.UnreadValueError))
	}
}

func TestLongValueIsOneEditAndIsReadBack(t *testing.T) {
	old := strings.Repeat("o", 400)
	for quirks, reads := range map[sandbox.Quirks]int{{}: 1, {LaggingListing: true}: 2} {
		for _, line := range []string{"key TXT " + strings.Repeat("n", 410), "key 300 TXT " + old} {
			h := sandboxtest.Start(t, sandboxtest.With(quirks))
			h.Set("key TXT " + old)
			a := open(t, h)
			held := entries(t, a)[0]
			h.TakeHistory()
			_, err := put(t, a, held, line)
			require.NoError(t, err)
			h.Holds(line)
			require.Equal(t, held.ID, h.Domain(domain).Records[0].ID)
			require.Equal(t, sandboxtest.Traffic{Reads: reads, Writes: 1}, h.Traffic())
		}
	}
}

func TestWritesToRecordsThatWereDeletedByHand(t *testing.T) {
	for _, quirks := range []sandbox.Quirks{{}, sandboxtest.Contrary} {
		h := sandboxtest.Start(t, sandboxtest.With(quirks))
		h.Set("a TXT old", "b TXT old")
		a := open(t, h)
		held := entries(t, a)
		h.Set()
		_, err := remove(t, a, held[0])
		require.NoError(t, err)
		_, err = put(t, a, held[1], "b TXT new")
		require.NoError(t, err)
		h.Holds("b TXT new")
	}
}

func TestLongApplyDoesNotAdoptFromAnOldListing(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set("www A 192.0.2.1")
	a := open(t, h)
	entries(t, a)
	h.Set()
	h.Clock.Advance(time.Hour)
	_, err := put(t, a, record.Entry{}, "www A 192.0.2.1")
	require.NoError(t, err)
	h.Holds("www A 192.0.2.1")
}

func TestDomainsGoSideBySideAndEachInTurn(t *testing.T) {
	h := sandboxtest.Start(t, sandboxtest.With(sandbox.Quirks{}))
	h.AddDomain("example.org")
	var busy sync.Map
	meeting := make(chan struct{})
	h.Inject(func(r sandbox.Request) sandbox.Fault {
		if !r.IsWrite() {
			return nil
		}
		return func(w http.ResponseWriter, handle func() *httptest.ResponseRecorder) {
			isOrg := strings.Contains(r.Body, "example.org")
			_, overlapped := busy.LoadOrStore(isOrg, true)
			assert.False(t, overlapped, "two writes to one domain at once")
			// Neither domain's write can end unless the other's is under way.
			if isOrg {
				meeting <- struct{}{}
			} else {
				<-meeting
			}
			busy.Delete(isOrg)
			_, _ = w.Write(handle().Body.Bytes())
		}
	})
	a := open(t, h)
	var writes errgroup.Group
	for _, name := range []string{domain, "example.org"} {
		for _, r := range recordtest.Records("a TXT x", "b TXT x", "c TXT x") {
			writes.Go(func() error {
				_, err := change(t, a, name, func(s reconcile.Situation) (reconcile.Plan, error) { return reconcile.ForRecord(s, nil, r) })
				return err
			})
		}
	}
	require.NoError(t, writes.Wait())
	require.Equal(t, sandboxtest.Traffic{Reads: 2, Writes: 6, SignIns: 1}, h.Traffic())
}

func TestDomainMissingFromTheListingIsReadAlone(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Always("GET /api/dns", sandbox.Respond(200, `{"succeeded":true,"domains":[]}`))
	a := open(t, h)
	for range 3 {
		require.Len(t, entries(t, a), len(sandboxtest.Defaults))
	}
	require.Equal(t, 3, h.Traffic().Reads)
}

func TestFailedReadIsSharedByAllWhoWait(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Always("GET /api/domains", sandbox.Respond(503, ""))
	a := open(t, h)
	for range 10 {
		_, err := a.Read(t.Context(), domain, account.IfEmpty)
		require.ErrorAs(t, err, new(*hover.UnavailableError))
	}
	require.Equal(t, hover.MaxAttempts, h.Traffic().Reads)
}

func TestReadBackFallsBackOnTheListing(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Always("GET /api/domains/", sandbox.Respond(404, ""))
	_, err := open(t, h).SetSwitch(t.Context(), domain, hover.Locked, false)
	require.NoError(t, err)
	require.Equal(t, sandbox.False, h.Domain(domain).Locked)
}
