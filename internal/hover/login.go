package hover

import (
	"context"
	"errors"
	"fmt"
	"net/http"
)

// Login signs in with the password, whatever is saved, and saves the session.
func (c *Client) Login(ctx context.Context, ask AskCode) error {
	if c.auth.store.dir == "" {
		return errNoSessionDir
	}
	earlier, _ := c.auth.store.load()
	jar, err := c.signIn(ctx, c.auth.credentials, earlier, ask)
	if err != nil {
		return &SignInError{Err: err}
	}
	return c.keep(jar)
}

// LoginWithCookie saves a browser's session, once Hover has shown that it works.
func (c *Client) LoginWithCookie(ctx context.Context, text string) error {
	if c.auth.store.dir == "" {
		return errNoSessionDir
	}
	jar, err := parseCookie(text)
	if err != nil {
		return err
	}
	s := newSession(sessionSource{}, jar)
	if _, err := c.send(ctx, s, get(domainsPath, "")); errors.Is(err, errSessionExpired) {
		return errors.New("Hover does not accept that cookie, so it was not saved; sign in with the browser again and copy the new one")
	} else if err != nil {
		return err
	}
	return c.keep(s.snapshot())
}

// keep saves where the next run will look. With no username that is the sole
// saved session: a second file beside it would leave neither usable.
func (c *Client) keep(jar cookies) error {
	store := c.auth.store
	path := store.ownPath()
	if others := store.candidates(); len(others) > 1 {
		return errors.New("sessions of several users are saved; set HOVER_USERNAME to say whose this one is")
	} else if len(others) == 1 && others[0] != path {
		// It may be another account's, so it must not pass as that user's.
		if err := store.remove(others[0]); err != nil {
			return err
		}
	}
	if err := store.save(path, jar); err != nil {
		return fmt.Errorf("the session could not be saved: %w; set HOVER_SESSION_DIR to a folder that you can write", err)
	}
	return nil
}

// Logout ends the saved session at Hover and removes it, and reports whether there was one.
func (c *Client) Logout(ctx context.Context) (found bool, err error) {
	store := c.auth.store
	paths := store.candidates()
	if len(paths) > 1 {
		return false, errors.New("sessions of several users are saved; set HOVER_USERNAME to choose one")
	}
	if len(paths) == 0 {
		return false, nil
	}
	if jar, _ := store.load(); jar[authCookie] != "" {
		_, err = c.send(ctx, newSession(sessionSource{}, jar), request{method: http.MethodGet, pattern: "/logout", page: true})
		if errors.Is(err, errSessionExpired) {
			err = nil
		} else if err != nil {
			err = fmt.Errorf("the saved session is removed, but Hover may still honour it: %w", err)
		}
	}
	return true, errors.Join(store.remove(paths[0]), err)
}
