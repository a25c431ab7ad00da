package hover

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/userdir"
	"golang.org/x/time/rate"
)

const (
	// DefaultEndpoint is Hover itself.
	DefaultEndpoint = "https://www.hover.com"

	// SandboxVariable holds the endpoint of the sandbox that a command was started in.
	SandboxVariable = "HOVER_SANDBOX_OVERRIDE"

	defaultRequestsPerSecond = 10
)

// Settings are the provider's arguments as they were typed. Empty means unset.
type Settings struct {
	Username, Password, TOTPSecret string
	SessionCookie, SessionDir      string
	Endpoint, RequestsPerSecond    string
	// These name files that hold the secrets. See WithSecretsFromFiles.
	PasswordFile, TOTPSecretFile, SessionCookieFile string
}

// WithEnv fills what is unset from the environment. Under SandboxVariable it drops the arguments
// that choose an account, so that no provider block can send a rehearsal to the real one.
func (s Settings) WithEnv(getenv func(string) string) Settings {
	if sandbox := getenv(SandboxVariable); sandbox != "" {
		s = Settings{Endpoint: sandbox, RequestsPerSecond: s.RequestsPerSecond}
	}
	pick := func(value, variable string) string { return strings.TrimSpace(cmp.Or(value, getenv(variable))) }
	return Settings{
		Username: pick(s.Username, "HOVER_USERNAME"),
		// Spaces may be part of a password; the line end of a secrets file is not.
		Password:          strings.TrimRight(cmp.Or(s.Password, getenv("HOVER_PASSWORD")), "\r\n"),
		TOTPSecret:        pick(s.TOTPSecret, "HOVER_TOTP_SECRET"),
		SessionCookie:     pick(s.SessionCookie, "HOVER_SESSION_COOKIE"),
		SessionDir:        pick(s.SessionDir, "HOVER_SESSION_DIR"),
		Endpoint:          pick(s.Endpoint, "HOVER_ENDPOINT"),
		RequestsPerSecond: pick(s.RequestsPerSecond, "HOVER_REQUESTS_PER_SECOND"),
		PasswordFile:      pick(s.PasswordFile, passwordFileVariable),
		TOTPSecretFile:    pick(s.TOTPSecretFile, totpSecretFileVariable),
		SessionCookieFile: pick(s.SessionCookieFile, sessionCookieFileVariable),
	}
}

// EndpointKey is what Client.EndpointKey would give. It looks at no other setting.
func (s Settings) EndpointKey() (string, error) {
	endpoint, err := parseEndpoint(s.Endpoint)
	if err != nil {
		return "", err
	}
	return fileKey(endpoint.String()), nil
}

func isOff(sessionDir string) bool { return strings.EqualFold(sessionDir, "off") }

// parseSessionDir gives "" where no session is to be kept.
func parseSessionDir(text string) (string, error) {
	if isOff(text) {
		return "", nil
	}
	if cache, err := os.UserCacheDir(); text == "" && err == nil {
		return filepath.Join(cache, "terraform-provider-hover"), nil
	}
	dir, err := userdir.Expand(text)
	if err != nil {
		return "", fmt.Errorf("session_dir (HOVER_SESSION_DIR): %w", err)
	}
	return dir, nil
}

// parseEndpoint never quotes the text, which could hold a password.
func parseEndpoint(text string) (*url.URL, error) {
	endpoint, err := url.Parse(strings.TrimRight(cmp.Or(text, DefaultEndpoint), "/"))
	if err != nil || (endpoint.Scheme != "https" && endpoint.Scheme != "http") || endpoint.Hostname() == "" ||
		endpoint.User != nil || endpoint.Path != "" || endpoint.RawQuery != "" || endpoint.Fragment != "" {
		return nil, fmt.Errorf("endpoint (HOVER_ENDPOINT) must be a scheme and a host, such as %s, with no user or path", DefaultEndpoint)
	}
	endpoint.Host = strings.ToLower(endpoint.Host)
	if endpoint.Scheme == "http" && !isLoopback(endpoint) {
		return nil, errors.New("endpoint (HOVER_ENDPOINT) uses plain http, which would expose your password; use https, or a loopback address")
	}
	return endpoint, nil
}

func isLoopback(endpoint *url.URL) bool {
	return endpoint.Hostname() == "localhost" || net.ParseIP(endpoint.Hostname()).IsLoopback()
}

// parsePacing allows a burst of two seconds' worth.
func parsePacing(text string) (*rate.Limiter, error) {
	perSecond, err := strconv.ParseFloat(cmp.Or(text, strconv.Itoa(defaultRequestsPerSecond)), 64)
	if err != nil || perSecond < 0 || math.IsNaN(perSecond) {
		return nil, fmt.Errorf("requests_per_second (HOVER_REQUESTS_PER_SECOND) is %q; give a number above 0, or 0 for no limit", text)
	}
	if perSecond == 0 {
		return rate.NewLimiter(rate.Inf, 0), nil
	}
	return rate.NewLimiter(rate.Limit(perSecond), int(min(max(1, 2*perSecond), math.MaxInt32))), nil
}
