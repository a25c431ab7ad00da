package hover

import (
	"context"
	"errors"
	"fmt"
	"sync"
)

const (
	// maxRenewalsPerCall is one for each source of a session, and one to spare.
	maxRenewalsPerCall = 4
	// maxFruitlessSignIns stops a loop of sign-ins whose sessions Hover turns away at once.
	maxFruitlessSignIns = 2
)

type sessionSource struct {
	// path is the file that keeps the session; empty for a given cookie, which is never saved.
	path string
	// auth is the hoverauth value that the session began with.
	auth string
}

// authenticator hands all requests one session. It tries the given cookie, then
// the saved session, then the password.
type authenticator struct {
	client      *Client
	credentials credentials
	given       cookies
	store       sessionStore

	// turn guards the next three fields. It is a channel so that Ctrl-C ends a wait for it.
	turn    chan struct{}
	current *session
	refused map[string]bool
	// failure is final for the process: repeating a sign-in could lock the account.
	failure error

	mu               sync.Mutex
	fruitlessSignIns int
	savedAuth        string
}

// session returns the current session, or a new one if the caller found that one expired.
func (a *authenticator) session(ctx context.Context, expired *session) (*session, error) {
	select {
	case a.turn <- struct{}{}:
		defer func() { <-a.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if expired != nil && expired == a.current {
		a.client.options.Logger.InfoContext(ctx, "Hover turned the session away")
		a.refused[expired.source.auth] = true
		a.refused[expired.snapshot()[authCookie]] = true
		a.current = nil
	}
	if a.current != nil || a.failure != nil {
		return a.current, a.failure
	}
	next, err := a.next(ctx)
	if err != nil {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		a.failure = &SignInError{Err: err}
	}
	a.current = next
	return a.current, a.failure
}

func (a *authenticator) untried(jar cookies, path string) *session {
	if auth := jar[authCookie]; auth != "" && !a.refused[auth] {
		return newSession(sessionSource{path: path, auth: auth}, jar)
	}
	return nil
}

func (a *authenticator) next(ctx context.Context) (*session, error) {
	if s := a.untried(a.given, ""); s != nil {
		return s, nil
	}
	if s := a.untried(a.store.load()); s != nil {
		return s, nil
	}
	if a.credentials.username == "" || a.credentials.password == "" {
		return nil, a.explainMissingCredentials()
	}

	defer a.store.lock(ctx)()
	// Another process may have signed in while this one waited for the lock.
	saved, path := a.store.load()
	if s := a.untried(saved, path); s != nil {
		return s, nil
	}
	a.mu.Lock()
	a.fruitlessSignIns++
	hopeless := a.fruitlessSignIns > maxFruitlessSignIns
	a.mu.Unlock()
	if hopeless {
		return nil, fmt.Errorf("Hover accepts the sign-in and then turns its session away; %s", cookieAdvice)
	}
	jar, err := a.client.signIn(ctx, a.credentials, saved, nil)
	if err != nil {
		return nil, err
	}
	a.store.trySave(ctx, a.store.ownPath(), jar)
	return newSession(sessionSource{path: a.store.ownPath(), auth: jar[authCookie]}, jar), nil
}

// worked notes that Hover took the session, and saves it again if Hover replaced its cookie.
func (a *authenticator) worked(ctx context.Context, s *session) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.fruitlessSignIns = 0
	jar := s.snapshot()
	if auth := jar[authCookie]; s.source.path != "" && auth != "" && auth != s.source.auth && auth != a.savedAuth {
		a.savedAuth = auth
		a.store.trySave(ctx, s.source.path, jar)
	}
}

func (a *authenticator) explainMissingCredentials() error {
	const ways = "set HOVER_USERNAME, HOVER_PASSWORD and HOVER_TOTP_SECRET, or run \"terraform-provider-hover login\""
	switch {
	case len(a.store.candidates()) > 1:
		return fmt.Errorf("sessions of several users are saved in %s; set username (HOVER_USERNAME) to choose one", a.store.dir)
	case a.given != nil:
		return errors.New("the session cookie has expired; copy a new one into session_cookie (HOVER_SESSION_COOKIE), or " + ways)
	case len(a.refused) > 0:
		return errors.New("the saved session has expired; " + ways)
	default:
		return errors.New("there is no saved session, and the username or password is missing; " + ways)
	}
}
