package hover_test

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox/sandboxtest"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const sendPassword = "POST /signin/auth.json"

func typeMailedCode(bool) (string, error) { return sandbox.CodeInMail, nil }

func TestPassingFailureOfASignInExpires(t *testing.T) {
	h := sandboxtest.Start(t)
	client := connect(t, h)
	for range 4 {
		h.Always(sendPassword, sandbox.Respond(503, ""))
		for range 5 {
			require.ErrorContains(t, read(t, client), "status 503")
		}
		require.Equal(t, 3, h.Traffic().SignIns)
		h.Clock.Advance(10 * time.Second)
	}
	h.Inject(nil)
	require.NoError(t, read(t, client))
}

func TestOneProcessLeavesARefusedPasswordAlone(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Vars["HOVER_PASSWORD"], h.Vars["HOVER_SESSION_DIR"] = "wrong", "off"
	client := connect(t, h)
	for range 30 {
		require.ErrorContains(t, read(t, client), "refused the username or password")
		h.Clock.Advance(time.Minute)
	}
	require.Equal(t, 2, h.Traffic().SignIns)
}

func TestProcessesSendThreeRefusedSignInsBetweenThem(t *testing.T) {
	for name, test := range map[string]struct {
		variable, value string
		quirks          sandbox.Quirks
	}{
		"password":    {variable: "HOVER_PASSWORD", value: "wrong"},
		"code":        {variable: "HOVER_TOTP_SECRET", value: strings.Repeat("A", 26)},
		"mailed code": {variable: "HOVER_TOTP_SECRET", quirks: sandbox.Quirks{SecondFactor: sandbox.MailedCode}},
	} {
		t.Run(name, func(t *testing.T) {
			h := sandboxtest.Start(t, sandboxtest.With(test.quirks))
			h.Vars[test.variable] = test.value
			var processes sync.WaitGroup
			for range 12 {
				client := connect(t, h)
				processes.Go(func() { assert.Error(t, read(t, client)) })
			}
			processes.Wait()
			require.Equal(t, 3, h.Traffic().SignIns)

			err := read(t, connect(t, h))
			require.ErrorContains(t, err, "after 2026-03-01 12:15:00 UTC")
			require.ErrorContains(t, err, `login", which tries at once`)
			h.Clock.Advance(15 * time.Minute)
			require.Error(t, read(t, connect(t, h)))
			require.Equal(t, 1, h.Traffic().SignIns)
		})
	}
}

func TestAnAnswerWithoutASessionCountsAsARefusal(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Always(sendPassword, sandbox.Respond(200, `{"status":"denied"}`))
	for range 12 {
		require.Error(t, read(t, connect(t, h)))
	}
	require.Equal(t, 3, h.Traffic().SignIns)
}

// pauseSignIns leaves the right password in the environment.
func pauseSignIns(t *testing.T, h *sandboxtest.Hover) {
	t.Helper()
	h.Vars["HOVER_PASSWORD"] = "wrong"
	for range 3 {
		require.Error(t, read(t, connect(t, h)))
	}
	h.Vars["HOVER_PASSWORD"] = sandbox.Password
	require.ErrorAs(t, read(t, connect(t, h)), new(*hover.SignInPausedError))
}

func TestPauseHoldsOnlyTimesAndBlocksOnlyThatPassword(t *testing.T) {
	h := sandboxtest.Start(t)
	pauseSignIns(t, h)
	files, _ := filepath.Glob(filepath.Join(h.Vars["HOVER_SESSION_DIR"], "*.attempts"))
	require.Len(t, files, 1)
	text, err := os.ReadFile(files[0])
	require.NoError(t, err)
	require.JSONEq(t, `{"refusals":["2026-03-01T12:00:00Z","2026-03-01T12:00:00Z","2026-03-01T12:00:00Z"]}`, string(text))

	h.Vars["HOVER_SESSION_COOKIE"] = h.NewSession()
	require.NoError(t, read(t, connect(t, h)))
	h.Vars["HOVER_SESSION_COOKIE"], h.Vars["HOVER_USERNAME"] = "", "someone-else"
	require.ErrorContains(t, read(t, connect(t, h)), "refused the username or password")

	h.Vars["HOVER_USERNAME"] = sandbox.Username
	for _, useless := range []string{"{", `{"not_before":"2036-01-01T00:00:00Z"}`} {
		require.NoError(t, os.WriteFile(files[0], []byte(useless), 0o600))
		require.NoError(t, read(t, connect(t, h)))
		h.ExpireSessions()
	}
	require.NoError(t, read(t, connect(t, h)))
	require.NoError(t, os.WriteFile(files[0], text, 0o600))
	require.NoError(t, read(t, connect(t, h)), "the saved session serves")
}

func TestLoginTriesAtOnceAndEndsThePause(t *testing.T) {
	for name, login := range map[string]func(*sandboxtest.Hover, *hover.Client) error{
		"password": func(_ *sandboxtest.Hover, c *hover.Client) error { return c.Login(t.Context(), typeMailedCode) },
		"cookie": func(h *sandboxtest.Hover, c *hover.Client) error {
			return c.LoginWithCookie(t.Context(), h.NewSession())
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := sandboxtest.Start(t)
			h.Vars["HOVER_PASSWORD"] = "wrong"
			running := connect(t, h)
			require.Error(t, read(t, running))
			pauseSignIns(t, h)
			require.NoError(t, login(h, connect(t, h)))
			require.NoError(t, read(t, running), "a process that was refused takes the new session")
			h.ExpireSessions()
			require.NoError(t, read(t, connect(t, h)))
		})
	}
}

func TestSignInThatSucceedsWithALaterCodeIsNoRefusal(t *testing.T) {
	h := sandboxtest.Start(t, sandboxtest.With(sandbox.Quirks{SingleUseCodes: true}))
	for range 6 {
		require.NoError(t, read(t, connect(t, h)))
		h.ExpireSessions()
	}
}

func TestSignInThatIsInterruptedAfterARefusalCounts(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Vars["HOVER_TOTP_SECRET"] = strings.Repeat("A", 26)
	for range 5 {
		ctx, interrupt := context.WithCancel(t.Context())
		_, err := connect(t, h, func(o *hover.Options) { o.Notify = func(string) { interrupt() } }).Records(ctx, domain)
		interrupt()
		require.Error(t, err)
	}
	require.Equal(t, 3, h.Traffic().SignIns)
}

func TestShort429AtSignInIsWaitedOut(t *testing.T) {
	for _, step := range []string{"GET /signin", sendPassword, sendCode} {
		h := sandboxtest.Start(t)
		before := h.Clock.Now()
		h.Times(4, step, sandbox.Throttle("20"))
		require.NoError(t, read(t, connect(t, h)), step)
		require.Equal(t, 80*time.Second, h.Clock.Now().Sub(before))

		h = sandboxtest.Start(t, sandboxtest.With(sandbox.Quirks{SecondFactor: sandbox.MailedCode}))
		h.Times(1, step, sandbox.Throttle(""))
		asked := 0
		require.NoError(t, connect(t, h).Login(t.Context(), func(bool) (string, error) { asked++; return sandbox.CodeInMail, nil }))
		require.Equal(t, 1, asked)
	}
}

func TestRetryAfterOfASignInBindsOtherProcessesForAnHourAtMost(t *testing.T) {
	h := sandboxtest.Start(t)
	start := h.Clock.Now()
	h.Times(1, sendPassword, sandbox.Throttle("86400"))
	first := connect(t, h)
	require.ErrorContains(t, read(t, first), "try again in 1h0m0s")
	h.Clock.Advance(50 * time.Minute)
	require.ErrorContains(t, read(t, connect(t, h)), "try again in 10m0s, after 2026-03-01 13:00:00 UTC")
	require.Equal(t, 1, h.Traffic().SignIns)

	h.Clock.Advance(9 * time.Minute)
	require.NoError(t, read(t, connect(t, h)))
	require.Equal(t, time.Hour, h.Clock.Now().Sub(start))
	require.NoError(t, read(t, first))
}

// settingCookies adds Set-Cookie headers to the sandbox's own reply.
func settingCookies(headers ...string) sandbox.Fault {
	return func(w http.ResponseWriter, handle func() *httptest.ResponseRecorder) {
		reply := handle()
		maps.Copy(w.Header(), reply.Header())
		w.Header()["Set-Cookie"] = append(w.Header()["Set-Cookie"], headers...)
		_, _ = w.Write(reply.Body.Bytes())
	}
}

func TestExpiredCookiesAreNotSent(t *testing.T) {
	// Hover's clock is a day behind, so a date means nothing by ours.
	var h *sandboxtest.Hover
	serverNow := func() time.Time { return h.Clock.Now().AddDate(0, 0, -1) }
	h = sandboxtest.Start(t, func(o *sandbox.Options) { o.Domains, o.Now = nil, serverNow })
	h.AddDomain(domain)
	running := connect(t, h)
	h.Always(sendCode, settingCookies("aged=1; Max-Age=60", "dated=1; Expires="+serverNow().Add(time.Minute).Format(http.TimeFormat),
		"withdrawn=1", "lasting=1; Expires=Fri, 31 Dec 9999 23:59:59 GMT"))
	require.NoError(t, read(t, running))
	sent := func(client *hover.Client) string {
		h.TakeHistory()
		require.NoError(t, read(t, client))
		return h.TakeHistory()[0].Header.Get("Cookie")
	}
	h.Times(1, list, settingCookies("withdrawn=; Max-Age=0"))
	require.Regexp(t, "aged=1; dated=1; .*lasting=1; withdrawn=1", sent(connect(t, h)))
	h.Clock.Advance(time.Minute)
	require.Regexp(t, "^hover_device_id=.*lasting=1$", sent(connect(t, h)))
	require.NotRegexp(t, "aged|dated", sent(running))
}

func TestExpiredSessionCookieIsRenewedWithoutBeingSent(t *testing.T) {
	h := sandboxtest.Start(t)
	running := connect(t, h)
	lastAnHour := settingCookies(fmt.Sprintf("hoverauth=%s; Max-Age=3600", h.NewSession()))
	h.Always(list, lastAnHour)
	for range 3 {
		require.NoError(t, read(t, connect(t, h)))
		h.Clock.Advance(50 * time.Minute)
	}
	require.NoError(t, read(t, running))
	require.Equal(t, sandboxtest.Traffic{Reads: 4, SignIns: 1}, h.Traffic(), "each reply moves the expiry")

	h.Inject(nil)
	h.Clock.Advance(time.Hour)
	h.Vars["HOVER_PASSWORD"] = ""
	require.ErrorContains(t, read(t, connect(t, h)), "the saved session has expired")
	require.NoError(t, read(t, running))
	require.Equal(t, sandboxtest.Traffic{Reads: 1, SignIns: 1}, h.Traffic())
}

func TestFailureOfTheSignInPageIsNoRefusal(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Always("GET /signin", sandbox.Respond(404, ""))
	running := connect(t, h)
	for _, c := range []*hover.Client{running, connect(t, h), connect(t, h), connect(t, h)} {
		require.ErrorContains(t, read(t, c), "404")
	}
	h.Inject(nil)
	h.Clock.Advance(time.Minute)
	require.NoError(t, read(t, running))
}

func TestRefusedSignInShowsHoversReason(t *testing.T) {
	said := fmt.Sprintf(`"Locked\u001b[2J\u202e:\n%s %s owner@mail.invalid"`, strings.ToUpper(sandbox.Username), sandbox.Password)
	for _, step := range []string{sendPassword, sendCode} {
		for _, fault := range []sandbox.Fault{
			sandbox.Respond(401, `{"succeeded":false,"error":`+said+`}`), sandbox.Respond(422, `{"succeeded":false,"errors":[`+said+`]}`),
			sandbox.Respond(200, `{"status":"denied","error":`+said+`}`),
		} {
			h := sandboxtest.Start(t)
			h.Always(step, fault)
			err := read(t, connect(t, h))
			require.ErrorContains(t, err, `"Locked[2J: [hidden] [hidden] [hidden]"`)
			require.NotContains(t, err.Error(), "username or password")
		}
	}

	h := sandboxtest.Start(t, sandboxtest.With(sandbox.Quirks{SecondFactor: sandbox.MailedCode}))
	h.Always(sendCode, sandbox.Respond(422, `{"succeeded":false,"error":"`+sandbox.CodeInMail+` has expired"}`))
	require.ErrorContains(t, connect(t, h).Login(t.Context(), typeMailedCode), `"[hidden] has expired"`)
}

func TestUnknownSignInPageIsBlamedOnTheFilter(t *testing.T) {
	unknownPage := sandbox.Respond(200, "<html><title>One moment</title></html>")
	h := sandboxtest.Start(t)
	h.Always("GET /signin", unknownPage)
	for range 3 {
		err := read(t, connect(t, h))
		require.ErrorContains(t, err, "most likely by Hover's bot filter")
		require.NotContains(t, err.Error(), "password")
	}
	require.ErrorAs(t, read(t, connect(t, h)), new(*hover.SignInPausedError), "the password was sent each time")

	h = sandboxtest.Start(t)
	signsIn := func(w http.ResponseWriter, _ func() *httptest.ResponseRecorder) {
		http.SetCookie(w, &http.Cookie{Name: "hoverauth", Value: h.NewSession()})
		_, _ = w.Write([]byte(`{"succeeded":true}`))
	}
	h.Inject(func(r sandbox.Request) sandbox.Fault {
		return map[string]sandbox.Fault{"/signin": unknownPage, "/signin/auth.json": signsIn}[r.Path]
	})
	require.NoError(t, read(t, connect(t, h)), "a sign-in that works without the cookie stands")
}

func TestBlockedCookieIsNotAdvisedAgain(t *testing.T) {
	h := sandboxtest.Start(t)
	require.NoError(t, connect(t, h).LoginWithCookie(t.Context(), h.NewSession()))
	h.Always("GET /api/", sandbox.BlockPage)
	failures := []error{connect(t, h).LoginWithCookie(t.Context(), h.NewSession()), read(t, connect(t, h))}
	h.Vars["HOVER_SESSION_COOKIE"], h.Vars["HOVER_SESSION_DIR"] = h.NewSession(), "off"
	for _, err := range append(failures, read(t, connect(t, h))) {
		require.ErrorContains(t, err, "the cookie from your browser did not help; try again later, or ask Hover's support")
		require.NotContains(t, err.Error(), "login --cookie")
	}
}

func TestARefusedPasswordWithWhiteSpaceSaysSo(t *testing.T) {
	for _, around := range [][2]string{{"", " "}, {"\t", ""}, {"", "\u00a0"}} {
		h := sandboxtest.Start(t)
		h.Vars["HOVER_PASSWORD"] = around[0] + h.Vars["HOVER_PASSWORD"] + around[1]
		require.ErrorContains(t, read(t, connect(t, h)), "begins or ends with white space")
		require.Equal(t, 1, h.Traffic().SignIns)
	}
	h := sandboxtest.Start(t)
	h.Vars["HOVER_PASSWORD"] = "two words"
	require.NotContains(t, read(t, connect(t, h)).Error(), "white space")
}
