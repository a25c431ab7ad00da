package cli_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox/sandboxtest"
	"github.com/stretchr/testify/require"
)

func TestSecretsComeFromFiles(t *testing.T) {
	for _, form := range []string{"%s", "%s\n", "\ufeff%s\r\n"} {
		for _, command := range []string{"check", "login", "doctor"} {
			h := sandboxtest.Start(t)
			for _, name := range []string{"HOVER_PASSWORD", "HOVER_TOTP_SECRET"} {
				h.Vars[name], h.Vars[name+"_FILE"] = "", savedZone(t, fmt.Sprintf(form, h.Vars[name]))
			}
			run(t, h, "", command).ends(t, 0, "")
			require.Equal(t, 1, h.Traffic().SignIns)
		}
		h := withoutCredentials(sandboxtest.Start(t))
		h.Vars["HOVER_SESSION_COOKIE_FILE"] = savedZone(t, fmt.Sprintf(form, h.NewSession()))
		run(t, h, "", "check").ends(t, 0, "")
	}
}

func TestUnreadableSecretFile(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Vars["HOVER_PASSWORD_FILE"] = sandbox.Password
	run(t, h, "", "check").ends(t, 0, "") // the plain one wins
	h.Vars["HOVER_PASSWORD"] = ""
	for _, path := range []string{sandbox.Password, t.TempDir(), savedZone(t, "\n"), savedZone(t, strings.Repeat("x", 70_000))} {
		h.Vars["HOVER_PASSWORD_FILE"] = path
		got := run(t, h, "", "check")
		got.ends(t, 1, "the file that HOVER_PASSWORD_FILE names cannot be read")
		require.NotContains(t, got.stderr, path)
	}
	run(t, h, "", "history").ends(t, 0, "")
	run(t, h, "", "logout").ends(t, 0, "Signed out")
}

func TestUnusableSessionFolderGivesOneWarning(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set()
	h.Vars["HOVER_SESSION_DIR"] = filepath.Join(savedZone(t, "a file"), "below")
	got := ddns(t, h, "home.example.com 192.0.2.1")
	got.ends(t, 0, "each run may sign in again")
	require.Equal(t, 1, strings.Count(got.stderr, "HOVER_SESSION_DIR"))
	h.Holds("home 300 A 192.0.2.1")

	h.Vars["HOVER_SESSION_DIR"] = "off"
	h.Clock.Advance(time.Minute) // for a new TOTP code
	require.Empty(t, ddns(t, h, "home.example.com 192.0.2.2").stderr)
}

func TestHookNamesTheSettingForAFollowedWildcard(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set("* CNAME example.com")
	const setting = "LEGO_DISABLE_CNAME_SUPPORT=true"
	run(t, h, "", "present", "lb.example.net.", "x").ends(t, 1, setting)
	run(t, h, "", "present", "example.com.", "x").ends(t, 0, setting)
	require.NotContains(t, run(t, h, "", "present", "_acme-challenge.example.net.", "x").stderr, setting)
}
