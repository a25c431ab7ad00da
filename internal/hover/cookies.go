package hover

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	authCookie  = "hoverauth"
	visitCookie = "hover_session"
)

// cookies go by name alone, since they only ever go to one host.
type cookies map[string]string

func parseOptionalCookie(text string) (cookies, error) {
	if text == "" {
		return nil, nil
	}
	parsed, err := parseCookie(text)
	if err != nil {
		return nil, fmt.Errorf("session_cookie (HOVER_SESSION_COOKIE): %w", err)
	}
	return parsed, nil
}

// parseCookie reads a hoverauth value or a whole Cookie header, as a browser's
// tools copy them. Its errors never quote the text.
func parseCookie(text string) (cookies, error) {
	text = strings.Trim(text, "\ufeff \t\r\n'")
	if unquoted, quoted := strings.CutPrefix(text, `"`); quoted {
		text = strings.TrimSuffix(unquoted, `"`)
	}
	if name, rest, found := strings.Cut(text, ":"); found && strings.EqualFold(name, "cookie") {
		text = strings.TrimSpace(rest)
	} else if found && strings.EqualFold(name, authCookie) {
		text = strings.Trim(rest, ` "`)
	}
	if !strings.Contains(strings.TrimRight(text, "="), "=") && text != authCookie+"=" {
		text = authCookie + "=" + text
	}
	parsed := cookies{}
	for pair := range strings.SplitSeq(text, ";") {
		name, value, _ := strings.Cut(strings.TrimSpace(pair), "=")
		// Other sites' scripts leave cookies that no header may carry, and Hover needs none of them.
		if value = strings.Trim(value, `"`); isCookie(name, value) {
			parsed[name] = value
		}
	}
	if parsed[authCookie] == "" {
		return nil, errors.New("the cookie has no usable hoverauth value; " +
			"copy that cookie's value, or the whole Cookie header on one line, from a browser that is signed in")
	}
	return parsed, nil
}

func isCookie(name, value string) bool {
	return (&http.Cookie{Name: name, Value: value}).Valid() == nil && isHeaderSafe(value)
}

func isHeaderSafe(value string) bool {
	return value != "" && !strings.ContainsFunc(value, func(r rune) bool { return r <= ' ' || r > '~' })
}

func (c cookies) header() string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(c)) {
		pairs = append(pairs, name+"="+c[name])
	}
	return strings.Join(pairs, "; ")
}

// session is one signed-in visit, or one on its way there.
type session struct {
	source sessionSource

	csrfLook       sync.Mutex
	lookedForToken bool

	mu        sync.Mutex
	cookies   cookies
	csrfToken string
	// serverAhead is how far Hover's clock runs ahead of ours.
	serverAhead time.Duration
}

func newSession(source sessionSource, start cookies) *session {
	s := &session{source: source, cookies: cookies{}}
	maps.Copy(s.cookies, start)
	return s
}

func (s *session) addHeaders(req *http.Request) (sentToken bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.cookies) > 0 {
		req.Header.Set("Cookie", s.cookies.header())
	}
	if s.csrfToken == "" || req.Method == http.MethodGet {
		return false
	}
	req.Header.Set("X-CSRF-Token", s.csrfToken)
	return true
}

// absorb takes a reply's cookies and time. Hover sets hoverauth twice at
// sign-in, once expired, so expiries go first whatever the order.
func (s *session) absorb(response *http.Response, now time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if serverNow, err := http.ParseTime(response.Header.Get("Date")); err == nil {
		s.serverAhead = serverNow.Sub(now)
	}
	live := cookies{}
	for _, cookie := range response.Cookies() {
		expired := cookie.MaxAge < 0 || (cookie.MaxAge == 0 && !cookie.Expires.IsZero() && cookie.Expires.Before(now.Add(s.serverAhead)))
		if expired || !isCookie(cookie.Name, cookie.Value) {
			delete(s.cookies, cookie.Name)
		} else {
			live[cookie.Name] = cookie.Value
		}
	}
	maps.Copy(s.cookies, live)
}

func (s *session) serverTime(now time.Time) time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return now.Add(s.serverAhead)
}

func (s *session) snapshot() cookies {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.cookies)
}

func (s *session) token() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.csrfToken
}

func (s *session) setToken(token string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.csrfToken = token
}

func (s *session) secrets() []string {
	return append(slices.Collect(maps.Values(s.snapshot())), s.token())
}
