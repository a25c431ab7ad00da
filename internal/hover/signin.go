package hover

import (
	"context"
	"encoding/base32"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"
)

const (
	signInPath = "/signin"
	totpPeriod = 30 * time.Second
	// maxSignInTries counts refused codes and lost replies together.
	maxSignInTries = 3
	// minSecretBytes tells a secret from a six-digit code typed in its place.
	minSecretBytes = 10
)

var (
	errWrongPassword = errors.New("Hover refused the username or password, and it was not tried again so as not to lock the account; " +
		"check them, and if they are right (the bot filter can give the same answer), " + cookieAdvice)
	errCodeRefused = errors.New("Hover refused the code")
)

type credentials struct{ username, password, totpSecret string }

// AskCode gets a code from the person at the terminal.
type AskCode func(mailed bool) (string, error)

// parseTOTPSecret takes the secret as Hover shows it, or as an otpauth:// URI.
func parseTOTPSecret(text string) (string, error) {
	if text == "" {
		return "", nil
	}
	if key, err := otp.NewKeyFromURL(text); err == nil && strings.HasPrefix(strings.ToLower(text), "otpauth://") {
		text = key.Secret()
	}
	secret := strings.ToUpper(strings.NewReplacer("-", "", "=", "", "\ufeff", "").Replace(strings.Join(strings.Fields(text), "")))
	if raw, err := base32.StdEncoding.WithPadding(base32.NoPadding).DecodeString(secret); err != nil || len(raw) < minSecretBytes {
		return "", errors.New("totp_secret (HOVER_TOTP_SECRET) is not a TOTP secret; give the letters and digits that Hover shows " +
			"when you set up an authenticator app, or the otpauth:// URI, and not a six-digit code")
	}
	return secret, nil
}

// signInAttempt is the way through the three steps, with what its retries must remember.
type signInAttempt struct {
	client      *Client
	credentials credentials
	ask         AskCode
	session     *session
	awaitsCode  bool
	mailed      bool
	// codeSentAt is Hover's time at the last code, so that the next one is a later one.
	codeSentAt time.Time
}

// signIn gives the cookies of a new session. It brings along the earlier ones,
// since a known device is said to spare the owner a mail. Ask may be nil.
func (c *Client) signIn(ctx context.Context, with credentials, earlier cookies, ask AskCode) (cookies, error) {
	c.options.Logger.InfoContext(ctx, "Signing in to Hover")
	attempt := &signInAttempt{client: c, credentials: with, ask: ask, session: newSession(sessionSource{}, earlier)}
	delete(attempt.session.cookies, authCookie)
	delete(attempt.session.cookies, visitCookie)

	retry := c.NewBackoff()
	for try := 1; ; try++ {
		err := attempt.advance(ctx)
		refused := errors.Is(err, errCodeRefused)
		switch {
		case err == nil:
			return attempt.session.snapshot(), nil
		case refused && attempt.mailed:
			return nil, fmt.Errorf("%w; more than five wrong mailed codes lock the account, so take the next one from the newest mail", err)
		case refused && with.totpSecret == "":
			return nil, fmt.Errorf("%w; wait for the app's next code and sign in again", err)
		case refused && try == maxSignInTries:
			return nil, fmt.Errorf("%w, in %d tries with three different codes; check totp_secret (HOVER_TOTP_SECRET) against your authenticator app", err, try)
		case refused:
		case Is[*UnavailableError](err) && try < maxSignInTries && ask == nil:
			if err := retry.Wait(ctx, err); err != nil {
				return nil, err
			}
		default:
			return nil, err
		}
	}
}

func (a *signInAttempt) advance(ctx context.Context) error {
	if !a.awaitsCode {
		if err := a.sendPassword(ctx); err != nil {
			return err
		}
	}
	if a.awaitsCode {
		if err := a.sendCode(ctx); err != nil {
			return err
		}
	}
	if a.session.snapshot()[authCookie] == "" {
		return &MalformedError{Call: "the sign-in", Problem: "sets no hoverauth cookie"}
	}
	return nil
}

func (a *signInAttempt) sendPassword(ctx context.Context) error {
	// Without the page's cookie, the right password is refused.
	if _, err := a.client.send(ctx, a.session, request{method: http.MethodGet, pattern: signInPath, page: true}); err != nil {
		return err
	}
	// A "token" key, even an empty one, would select another way of signing in.
	body, err := a.client.send(ctx, a.session, withBody(http.MethodPost, "/signin/auth.json", "", struct {
		Username string `json:"username"`
		Password string `json:"password"`
	}{a.credentials.username, a.credentials.password}))
	if errors.Is(err, errSessionExpired) {
		return errWrongPassword
	}
	if err != nil {
		return err
	}
	var reply struct {
		Status string `json:"status"`
		Type   string `json:"type"`
	}
	_ = json.Unmarshal(body, &reply) // any other reply has to prove itself by its cookie
	a.awaitsCode = reply.Status == "need_2fa"
	a.mailed = reply.Type != "app"
	return nil
}

func (a *signInAttempt) sendCode(ctx context.Context) error {
	code, err := a.nextCode(ctx)
	if err != nil {
		return err
	}
	_, err = a.client.send(ctx, a.session, withBody(http.MethodPost, "/signin/auth2.json", "", struct {
		Code string `json:"code"`
	}{code}))
	// After anything but a plain refusal Hover may have forgotten the password step.
	a.awaitsCode = Is[*RefusedError](err)
	if a.awaitsCode || errors.Is(err, errSessionExpired) {
		return errCodeRefused
	}
	return err
}

func (a *signInAttempt) nextCode(ctx context.Context) (string, error) {
	switch automatic := !a.mailed && a.credentials.totpSecret != ""; {
	case !automatic && a.ask != nil:
		return a.ask(a.mailed)
	case a.mailed:
		return "", errors.New("this account gets its codes by mail, and none was guessed, since wrong ones lock the account; " +
			"run \"terraform-provider-hover login\", or turn on an authenticator app at Hover and set totp_secret")
	case !automatic:
		return "", errors.New("Hover asks for a code; set totp_secret (HOVER_TOTP_SECRET), or run \"terraform-provider-hover login\"")
	}

	clk := a.client.options.Clock
	if !a.codeSentAt.IsZero() {
		// The Date header counts whole seconds, hence one more.
		wait := a.codeSentAt.Truncate(totpPeriod).Add(totpPeriod + time.Second).Sub(a.session.serverTime(clk.Now()))
		a.client.options.Logger.InfoContext(ctx, "Waiting for the next TOTP code", "wait", wait.Round(time.Second))
		if notify := a.client.options.Notify; notify != nil && wait > 0 {
			notify(fmt.Sprintf("The code did not go through. Waiting %s for the next one.", wait.Round(time.Second)))
		}
		if err := clk.Sleep(ctx, min(wait, totpPeriod+time.Second)); err != nil {
			return "", err
		}
	}
	a.codeSentAt = a.session.serverTime(clk.Now())
	return totp.GenerateCode(a.credentials.totpSecret, a.codeSentAt)
}
