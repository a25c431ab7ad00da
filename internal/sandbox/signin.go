package sandbox

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/pquerna/otp/totp"
)

// SecondFactor is how the account proves a sign-in.
type SecondFactor int

const (
	AuthenticatorApp SecondFactor = iota
	MailedCode
	NoSecondFactor
)

// CodeInMail is the code that an account with MailedCode is sent.
const CodeInMail = "271828"

var normalSecret = strings.ToUpper(strings.ReplaceAll(TOTPSecret, " ", ""))

type signIns struct {
	// passwordGiven has an entry for each hover_session cookie.
	passwordGiven map[string]bool
	// csrfTokens has an entry for each live hoverauth cookie.
	csrfTokens map[string]string
	usedCodes  map[string]bool
}

func newSignIns() signIns {
	return signIns{passwordGiven: map[string]bool{}, csrfTokens: map[string]string{}, usedCodes: map[string]bool{}}
}

// NewSession gives the hoverauth value of a browser that has signed in.
func (s *Server) NewSession() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.newSession()
}

// ExpireSessions signs everyone out.
func (s *Server) ExpireSessions() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.signIns.csrfTokens)
}

func (s *Server) newSession() string {
	session := s.newSecret()
	s.signIns.csrfTokens[session] = s.newSecret()
	return session
}

func (s *Server) newSecret() string {
	secret := strings.ToLower(rand.Text())
	s.secrets = append(s.secrets, secret)
	return secret
}

func cookie(r *http.Request, name string) string {
	if c, err := r.Cookie(name); err == nil {
		return c.Value
	}
	return ""
}

func mustSignIn(w http.ResponseWriter) {
	reply(w, http.StatusUnauthorized, failure{ErrorCode: "login", Error: "You must login first"})
}

func (s *Server) signInPage(w http.ResponseWriter, _ *http.Request) {
	visit := s.newSecret()
	s.signIns.passwordGiven[visit] = false
	http.SetCookie(w, &http.Cookie{Name: "hover_session", Value: visit, HttpOnly: true})
	page(w, "Sign in", "")
}

func (s *Server) checkPassword(w http.ResponseWriter, r *http.Request) {
	body, ok := decode[struct {
		Username string  `json:"username"`
		Password string  `json:"password"`
		Token    *string `json:"token"`
	}](w, r)
	if !ok {
		return
	}
	visit := cookie(r, "hover_session")
	if _, visited := s.signIns.passwordGiven[visit]; !visited || body.Token != nil || body.Username != Username || body.Password != Password {
		reply(w, http.StatusUnauthorized, failure{Error: "Invalid username or password."})
		return
	}
	s.signIns.passwordGiven[visit] = true
	switch s.options.SecondFactor {
	case NoSecondFactor:
		s.completeSignIn(w, r)
	case MailedCode:
		reply(w, http.StatusOK, json.RawMessage(`{"status":"need_2fa","type":"email"}`))
	case AuthenticatorApp:
		reply(w, http.StatusOK, json.RawMessage(`{"status":"need_2fa","type":"app"}`))
	}
}

func (s *Server) checkCode(w http.ResponseWriter, r *http.Request) {
	body, ok := decode[struct {
		Code string `json:"code"`
	}](w, r)
	if !ok {
		return
	}
	if !s.signIns.passwordGiven[cookie(r, "hover_session")] {
		mustSignIn(w)
		return
	}
	s.secrets = append(s.secrets, body.Code)
	if !s.codeHolds(body.Code) {
		reply(w, http.StatusUnprocessableEntity, failure{Error: "Invalid code."})
		return
	}
	s.signIns.usedCodes[body.Code] = true
	s.completeSignIn(w, r)
}

func (s *Server) codeHolds(code string) bool {
	if s.options.SecondFactor == MailedCode {
		return code == CodeInMail
	}
	if s.options.SingleUseCodes && s.signIns.usedCodes[code] {
		return false
	}
	// The previous period counts too, for a code that was made just before the turn.
	for _, age := range []time.Duration{0, 30 * time.Second} {
		if valid, err := totp.GenerateCode(normalSecret, s.options.Now().Add(-age)); err == nil && code == valid {
			return true
		}
	}
	return false
}

func (s *Server) completeSignIn(w http.ResponseWriter, r *http.Request) {
	session, device := s.newSession(), cookie(r, "hover_device_id")
	if device == "" {
		device = s.newSecret()
	}
	http.SetCookie(w, &http.Cookie{Name: "hoverauth", Value: s.newSecret(), Expires: time.Unix(0, 0)})
	http.SetCookie(w, &http.Cookie{Name: "hoverauth", Value: session, Path: "/"})
	http.SetCookie(w, &http.Cookie{Name: "hover_device_id", Value: device, Expires: s.options.Now().AddDate(10, 0, 0)})

	notifications := map[string]bool{"newsletters": false}
	for _, when := range strings.Fields("60before 30before 15before 7before 3before 1before 1after 7after 10after") {
		notifications["renew"+when] = true
	}
	reply(w, http.StatusOK, struct {
		success
		Status        string          `json:"status"`
		URL           string          `json:"url"`
		EmailVerified bool            `json:"email_verified"`
		Email         string          `json:"email"`
		Notifications map[string]bool `json:"email_notifications"`
		Username      string          `json:"username"`
	}{succeeded, "completed", "/control_panel", true, ownerEmail, notifications, Username})
}

func (s *Server) signOut(w http.ResponseWriter, r *http.Request) {
	delete(s.signIns.csrfTokens, cookie(r, "hoverauth"))
	http.Redirect(w, r, "/signin", http.StatusFound)
}

func (s *Server) signedIn(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		token, live := s.signIns.csrfTokens[cookie(r, "hoverauth")]
		lacksToken := r.Method != http.MethodGet && r.Header.Get("X-CSRF-Token") != token
		switch {
		case !live || (lacksToken && s.options.CSRFAs401):
			mustSignIn(w)
		case lacksToken && s.options.RequireCSRF:
			unprocessable(w)
		default:
			next(w, r)
		}
	}
}

func (s *Server) controlPanelPage(w http.ResponseWriter, r *http.Request) {
	head := ""
	if s.options.NeedsCSRFToken() {
		head = `<meta name="csrf-token" content="` + s.signIns.csrfTokens[cookie(r, "hoverauth")] + `">`
	}
	page(w, "Control panel", head)
}
