package hover

import (
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/net/http/httpguts"
)

var pastedCookies = []string{
	"abc123", " abc123\r\n", `"abc123"`, "'abc123'", "\ufeffabc123", "hoverauth=abc123", "hoverauth=abc123;", `hoverauth:"abc123"`,
	"Cookie: a=1; hoverauth=abc123; b=2", `cookie: junk={"a": 1}; hoverauth=abc123`,
}

func TestCookieInEveryForm(t *testing.T) {
	for _, text := range pastedCookies {
		jar, err := parseCookie(text)
		require.NoError(t, err, text)
		require.Equal(t, "abc123", jar[authCookie], text)
	}
	for _, text := range []string{"", "hoverauth=", "a=1; b=2", "abc\r\nX-Other: 1", "two words"} {
		_, err := parseCookie(text)
		require.Error(t, err, text)
	}
}

func FuzzCookie(f *testing.F) {
	for _, text := range pastedCookies {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		jar, err := parseCookie(text)
		if err != nil {
			return
		}
		require.NotEmpty(t, jar[authCookie])
		require.True(t, httpguts.ValidHeaderFieldValue(jar.header()))
		// The guards keep the header's own ends from being read as quotes around it.
		again, err := parseCookie("Cookie: ;" + jar.header() + ";")
		require.NoError(t, err)
		require.Equal(t, jar, again)
	})
}
