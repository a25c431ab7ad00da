package cli

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAPrintedFileNameStaysOneWord(t *testing.T) {
	for path, want := range map[string]string{
		`C:\Users\Ann Lee\a.zone`: `"C:\Users\Ann Lee\a.zone"`,
		`C:\$x\O'Neil.zone`:       `'C:\$x\O''Neil.zone'`,
	} {
		require.Equal(t, want, shellWord("windows", path))
	}
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no sh to read the names back")
	}
	for _, path := range []string{"/plain/a.zone", "/Application Support/a.zone", `/it's "$HOME" & (more); *\é.zone`} {
		read, err := exec.CommandContext(t.Context(), "sh", "-c", "printf '[%s]' "+shellWord("linux", path)).Output()
		require.NoError(t, err)
		require.Equal(t, "["+path+"]", string(read))
	}
}
