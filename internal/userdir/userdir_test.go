package userdir_test

import (
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/userdir"
	"github.com/stretchr/testify/require"
)

func setHome(t *testing.T, home string) {
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
}

func TestExpand(t *testing.T) {
	home := t.TempDir()
	setHome(t, home)
	for setting, want := range map[string]string{
		"~": home, "~/": home, "~/a/b": filepath.Join(home, "a", "b"), `~\a\b`: filepath.Join(home, "a", "b"),
		"": "", "dir": "dir", "a/~": "a/~", "~backup": "~backup",
	} {
		got, err := userdir.Expand(setting)
		require.NoError(t, err)
		require.Equal(t, want, got, setting)
	}

	setHome(t, "")
	_, err := userdir.Expand("~/a")
	require.ErrorContains(t, err, "give the full path")
}

func TestWriteFileReplacesPrivately(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	path := filepath.Join(dir, "file")
	require.NoError(t, userdir.WriteFile(path, []byte("a longer first text")))
	require.NoError(t, userdir.WriteFile(path, []byte("second")))

	text, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, "second", string(text))
	files, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Len(t, files, 1)
	if info, err := files[0].Info(); runtime.GOOS != "windows" {
		require.NoError(t, err)
		require.Equal(t, os.FileMode(0o600), info.Mode().Perm())
	}
}

func TestSetHomeIfUnset(t *testing.T) {
	current, err := user.Current()
	if err != nil {
		t.Skip("the system does not know this user")
	}
	for before, want := range map[string]string{"": current.HomeDir, "/elsewhere": "/elsewhere"} {
		t.Setenv("HOME", before)
		userdir.SetHomeIfUnset()
		require.Equal(t, want, os.Getenv("HOME"))
	}
}
