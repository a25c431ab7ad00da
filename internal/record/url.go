package record

import (
	"net/url"
	"strings"
)

// SameURL compares the targets of two forwards.
func SameURL(a, b string) bool { return NormalURL(a) == NormalURL(b) }

// NormalURL gives the scheme and the host their normal spelling, and drops the slash of an empty path.
func NormalURL(text string) string {
	parsed, err := url.Parse(strings.TrimSpace(text))
	if err != nil {
		return text
	}
	if host, err := ParseHost(fold(parsed.Hostname())); err == nil {
		parsed.Host = strings.TrimSuffix(host+":"+parsed.Port(), ":")
	}
	if parsed.Path == "/" {
		parsed.Path = ""
	}
	return parsed.String()
}
