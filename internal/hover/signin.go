package hover

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

const (
	signInPath = "/signin"
	totpPeriod = 30 * time.Second
	// maxSignInTries counts refused codes and lost replies together.
	maxSignInTries = 3
)

// wrongPasswordReason is what Hover says of a wrong password, which adds nothing to our own words.
const wrongPasswordReason = "Invalid username or password."

var (
	errWrongPassword = refusedSignInError{errors.New("Hover refused the username or password, " +
		"and it was not tried again so as not to lock the account; " +
		"check them, and if they are right (the bot filter can give the same answer), " + cookieAdvice)}
	errNoTOTPSecret = errors.New("Hover asks for a code; set totp_secret (HOVER_TOTP_SECRET), or run \"terraform-provider-hover login\"")
	errCodeRefused  = refusedSignInError{errors.New("Hover refused the code")}
	// errCodeIsSent counts as a refusal, since each such sign-in sends the owner a message.
	errCodeIsSent = refusedSignInError{errors.New("Hover asks for a code that does not come from an authenticator app. " +
		"It may send it by email or by text message, so the provider cannot sign in by itself; " +
		"run \"terraform-provider-hover login\", or turn on an authenticator app at Hover and set totp_secret")}
)

// refusedSignInError is a failure that counts toward the pause on sign-ins.
type refusedSignInError struct{ error }

func (e refusedSignInError) Unwrap() error { return e.error }

// signInPageError is a failure before the password was sent, so it cannot count toward locking the account.
type signInPageError struct{ error }

func (e signInPageError) Unwrap() error { return e.error }

type credentials struct{ username, password, totpSecret string }

// AskCode gets a code from the person at the terminal. SentByHover is false for the code of an authenticator app.
type AskCode func(sentByHover bool) (string, error)

// signInAttempt is the way through the three steps, with what its retries must remember.
type signInAttempt struct {
	client *Client
	credentials
	store   sessionStore
	ask     AskCode
	session *session
	retry   *Backoff

	awaitsCode, sentByHover bool
	// codeSentAt is Hover's time at the last code that it saw, so that the next one is a later one.
	codeSentAt time.Time
	// unseenCode is a typed code that drew a 429, and can go again.
	unseenCode string
	// refusedAt is this sign-in's entry in the history, if it has one.
	refusedAt time.Time
}

// signIn returns the cookies of a new session, and notes a refusal or a Retry-After
// in the history. With a nil ask nobody is at a terminal, and the history may forbid it.
// It brings along the earlier cookies, since a known device is said to spare the owner a mail.
func (c *Client) signIn(ctx context.Context, earlier cookieJar, ask AskCode) (cookieJar, error) {
	earlier = earlier.clone()
	earlier.remove(authCookie)
	earlier.remove(visitCookie)
	earlier.FromBrowser = false
	attempt := &signInAttempt{
		client: c, credentials: c.auth.credentials, store: c.auth.store, ask: ask, session: newSession(earlier, ""), retry: c.NewBackoff(),
	}
	attempt.retry.isSignIn = true
	if ask == nil {
		if err := attempt.heedHistory(ctx); err != nil {
			return cookieJar{}, err
		}
	}
	c.options.Logger.InfoContext(ctx, "Signing in to Hover")
	if err := attempt.run(ctx); err != nil {
		return cookieJar{}, err
	}
	return attempt.session.snapshot(), nil
}

func (a *signInAttempt) now() time.Time { return a.client.options.Clock.Now() }

// heedHistory waits out the rest of a short Retry-After, and returns any other pause as an error.
func (a *signInAttempt) heedHistory(ctx context.Context) error {
	pause := a.store.loadHistory(a.now()).pause(a.now())
	switch {
	case pause == nil:
		return nil
	case pause.Refusals > 0:
		return pause
	default:
		return a.retry.Wait(ctx, pause)
	}
}

// isRefusedSignIn includes a reply that gives no session and no reason, which may be a refusal in another form.
func isRefusedSignIn(err error) bool {
	return !errors.As(err, new(signInPageError)) &&
		(errors.As(err, new(refusedSignInError)) || errors.As(err, new(*RefusedError)) || errors.As(err, new(*MalformedError)))
}

// noteInHistory runs after every try, so that a process that is killed while it waits has left its mark.
func (a *signInAttempt) noteInHistory(ctx context.Context, err error) {
	now := a.now()
	switch wait := min(requestedWait(err), longestSignInPause); {
	case wait > 0:
		a.store.editHistory(ctx, now, func(h *signInHistory) { h.NotBefore = now.Add(wait) })
	case isRefusedSignIn(err) && a.refusedAt.IsZero():
		a.refusedAt = now
		a.store.editHistory(ctx, now, func(h *signInHistory) { h.Refusals = append(h.Refusals, now) })
	case err == nil && !a.refusedAt.IsZero():
		a.store.editHistory(ctx, now, func(h *signInHistory) {
			if i := slices.IndexFunc(h.Refusals, a.refusedAt.Equal); i >= 0 {
				h.Refusals = slices.Delete(h.Refusals, i, i+1)
			}
		})
	}
}

func (a *signInAttempt) run(ctx context.Context) error {
	for try := 1; ; try++ {
		err := a.advance(ctx)
		a.noteInHistory(ctx, err)
		switch refused := errors.Is(err, errCodeRefused); {
		case refused && a.sentByHover:
			return fmt.Errorf("%w; more than five wrong codes lock the account, so take the next one from the newest message", err)
		case refused && a.totpSecret == "":
			return fmt.Errorf("%w; wait for the app's next code and sign in again", err)
		case refused && try == maxSignInTries:
			return fmt.Errorf("%w, in %d tries with three different codes; check totp_secret (HOVER_TOTP_SECRET) against your authenticator app",
				err, try)
		case refused:
		case errors.As(err, new(*ThrottledError)):
			try-- // Hover did not look at it
			if err := a.retry.Wait(ctx, err); err != nil {
				return a.withNextTry(err)
			}
		case errors.As(err, new(*UnavailableError)) && try < maxSignInTries && a.ask == nil:
			if err := a.retry.Wait(ctx, err); err != nil {
				return a.withNextTry(err)
			}
		default:
			return a.withNextTry(err)
		}
	}
}

// withNextTry turns a failure that carries a Retry-After into the pause that it starts.
func (a *signInAttempt) withNextTry(err error) error {
	if wait := min(requestedWait(err), longestSignInPause); wait > 0 {
		return &SignInPausedError{At: a.now(), Until: a.now().Add(wait), cause: err}
	}
	return err
}

func (a *signInAttempt) advance(ctx context.Context) error {
	if !a.awaitsCode {
		if err := a.begin(ctx); err != nil || !a.awaitsCode {
			return err
		}
	}
	return a.sendCode(ctx)
}

// begin reads the sign-in page and sends the password. Without the page's cookie, the right password is refused.
func (a *signInAttempt) begin(ctx context.Context) error {
	page := request{method: http.MethodGet, pattern: signInPath, page: true}
	if _, err := a.client.send(ctx, a.session, page); err != nil {
		return signInPageError{err}
	}
	isHoversPage := a.session.snapshot().Values[visitCookie] != ""
	reason, err := a.sendPassword(ctx)
	if isHoversPage || !isRefusedSignIn(err) {
		return err
	}
	blocked := &BlockedError{Call: page.String(), Answer: "a page that does not set Hover's usual cookie"}
	return refusedSignInError{fmt.Errorf("the sign-in failed%s. Before that, %w", quoteReason(reason), blocked)}
}

// sendPassword gives the reason in Hover's reply, if it has one.
func (a *signInAttempt) sendPassword(ctx context.Context) (reason string, _ error) {
	// A "token" key, even an empty one, would select another way of signing in.
	body, err := a.client.send(ctx, a.session, withBody(http.MethodPost, signInPath+"/auth.json", "", struct {
		Username string `json:"username"`
		Password string `json:"password"`
	}{a.username, a.password}))
	var reply struct {
		Status string `json:"status"`
		Type   string `json:"type"`
	}
	_ = json.Unmarshal(body, &reply) // any other reply has to prove itself by its cookie
	reason = a.reasonIn(body)
	if reason == wrongPasswordReason {
		reason = ""
	}
	switch {
	case errors.Is(err, errSessionExpired) && reason == "":
		return "", a.withWhiteSpaceNote(errWrongPassword)
	case errors.Is(err, errSessionExpired):
		return reason, a.withWhiteSpaceNote(refusedWith(reason))
	case err != nil:
		return reason, err
	}
	a.awaitsCode, a.sentByHover = reply.Status == "need_2fa", reply.Type != "app"
	if a.awaitsCode {
		return "", nil
	}
	return reason, a.checkSession(reason)
}

// checkSession fails where the last step of a sign-in gave no session.
func (a *signInAttempt) checkSession(reason string) error {
	switch {
	case a.session.auth(a.now()) != "":
		return nil
	case reason != "":
		return refusedWith(reason)
	default:
		return &MalformedError{Call: "the sign-in", Problem: "sets no hoverauth cookie"}
	}
}

// reasonIn gives the words of an error reply, made safe to show.
func (a *signInAttempt) reasonIn(body []byte, secrets ...string) string {
	var head envelope
	_ = json.Unmarshal(body, &head) // a reply of another shape has no reason
	return a.client.scrub(a.session, head.message(), secrets...)
}

func refusedWith(reason string) error {
	return refusedSignInError{fmt.Errorf("Hover refused the sign-in%s; it was not tried again so as not to lock the account; "+
		"sign in with a browser, where Hover may say what to do", quoteReason(reason))}
}

func quoteReason(reason string) string {
	if reason == "" {
		return ""
	}
	return fmt.Sprintf(" (the reason given: %q)", reason)
}

func (a *signInAttempt) sendCode(ctx context.Context) error {
	code, err := a.nextCode(ctx)
	if err != nil {
		return err
	}
	sentAt := a.session.serverTime(a.now())
	body, err := a.client.send(ctx, a.session, withBody(http.MethodPost, signInPath+"/auth2.json", "", struct {
		Code string `json:"code"`
	}{code}))
	if errors.As(err, new(*ThrottledError)) {
		a.unseenCode = code
		return err
	}
	a.unseenCode, a.codeSentAt = "", sentAt
	// After anything but a plain refusal Hover may have forgotten the password step.
	a.awaitsCode = errors.As(err, new(*RefusedError))
	switch reason := a.reasonIn(body, code); {
	case a.awaitsCode || errors.Is(err, errSessionExpired):
		return fmt.Errorf("%w%s", errCodeRefused, quoteReason(reason))
	case err != nil:
		return err
	default:
		return a.checkSession(reason)
	}
}

func (a *signInAttempt) nextCode(ctx context.Context) (string, error) {
	switch {
	case !a.sentByHover && a.totpSecret != "":
		return a.nextTOTPCode(ctx)
	case a.unseenCode != "" && a.sentByHover: // an app's code would be stale by now
		return a.unseenCode, nil
	case a.ask != nil:
		return a.ask(a.sentByHover)
	case a.sentByHover:
		return "", errCodeIsSent
	default:
		return "", errNoTOTPSecret
	}
}

// nextTOTPCode waits until the code differs from the last one that Hover saw.
func (a *signInAttempt) nextTOTPCode(ctx context.Context) (string, error) {
	options := a.client.options
	// The Date header counts whole seconds, hence one more.
	wait := a.codeSentAt.Truncate(totpPeriod).Add(totpPeriod + time.Second).Sub(a.session.serverTime(a.now()))
	if wait > 0 {
		options.Logger.InfoContext(ctx, "Waiting for the next TOTP code", "wait", wait.Round(time.Second))
		if options.Notify != nil {
			options.Notify(fmt.Sprintf("The code did not go through. Waiting %s for the next one.", wait.Round(time.Second)))
		}
		if err := options.Clock.Sleep(ctx, min(wait, totpPeriod+time.Second)); err != nil {
			return "", err
		}
	}
	return totp.GenerateCode(a.totpSecret, a.session.serverTime(a.now()))
}

// withWhiteSpaceNote adds a likely cause to a refusal. The password is never trimmed, since the space may belong to it.
func (a *signInAttempt) withWhiteSpaceNote(refusal error) error {
	if strings.TrimFunc(a.password, record.IsBlank) == a.password {
		return refusal
	}
	return fmt.Errorf("%w. The password begins or ends with white space, which was sent too; remove it unless it belongs there", refusal)
}
