//go:build unix

package acceptance

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/cli"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox/sandboxtest"
)

// command runs the built binary, and expects it to succeed.
func (p *project) command(args ...string) printed {
	p.t.Helper()
	output, err := p.Command(p.t.Context(), mirror.Binary(), args...).CombinedOutput()
	require.NoError(p.t, err, string(output))
	return printed{p.t, string(output)}
}

// subcommand runs a command in this process, on the sandbox's clock, and expects it to succeed.
func (p *project) subcommand(args ...string) printed {
	p.t.Helper()
	var said bytes.Buffer
	env := cli.Environment{Clock: p.Clock, Getenv: p.Getenv, Folder: p.folder(), Stdout: &said, Stderr: &said}
	require.Zero(p.t, cli.Run(p.t.Context(), args, env), &said)
	return printed{p.t, said.String()}
}

func TestAccUndo(t *testing.T) {
	p := startAcc(t)
	edited, deleted, added := uniqueName(), uniqueName()+" TXT deleted", uniqueName()+" CNAME host.example.net"
	p.declare(single("edited", edited+" A 192.0.2.1"), single("deleted", deleted)).apply()
	run := p.newRun()
	p.declare(single("edited", edited+" 300 A 192.0.2.2"), single("added", added)).apply()
	p.holds(and(p.found.lines(), edited+" 300 A 192.0.2.2", added)...)
	p.subcommand("undo", run, "--yes").says("Undone")
	p.holds(and(p.found.lines(), edited+" A 192.0.2.1", deleted)...)
}

func TestUndoOfAnApplyThroughTwoAliases(t *testing.T) {
	p := startBuilt(t)
	p.AddDomain("example.org")
	aliases := "provider \"hover\" {}\nprovider \"hover\" { alias = \"other\" }"
	config := func(address string, more ...string) []string {
		return append(more, aliases, single("one", "www A "+address), single("two", "api A "+address, "provider = hover.other"),
			block("hover_dns_record", "org", `domain = "example.org"`, fields("www A "+address, "\n"), "provider = hover.other"))
	}
	p.declare(config("192.0.2.1")...).apply()
	good := p.Lines(domain)
	p.declare(config("192.0.2.2", nameservers(elsewhere), single("apex", "@ A 192.0.2.2"))...).apply()
	p.apply()

	var runs []struct{ ID, Folder string }
	require.NoError(t, json.Unmarshal([]byte(p.command("history", "--json").text), &runs))
	require.Len(t, runs, 2)
	require.Equal(t, p.folder(), runs[0].Folder)

	copied := filepath.Join(t.TempDir(), "copy")
	require.NoError(t, os.CopyFS(copied, os.DirFS(p.Env["HOVER_BACKUP_DIR"])))
	p.Env["HOVER_BACKUP_DIR"] = copied
	p.command("undo", runs[0].ID, "--yes").says("Terraform also wrote in the hour before", "Undone")
	p.Holds(good...)
	p.isDelegatedTo(hoverPair)
	require.Equal(t, and(sandboxtest.Defaults, "www A 192.0.2.1"), p.Lines("example.org"))
}

func TestUndoRefusesARunThatIsStillGoing(t *testing.T) {
	p := startBuilt(t)
	p.Set()
	p.Env["HOVER_RUN_LABEL"] = "slow"
	// Terraform closes the first provider once its record is written, and the alias has written nothing yet.
	p.declare("provider \"hover\" {}\nprovider \"hover\" { alias = \"late\" }", single("www", "www A 192.0.2.1"),
		nameservers(elsewhere, "provider = hover.late", "depends_on = [terraform_data.slow]"),
		block("terraform_data", "slow", "depends_on = [hover_dns_record.www]", `provisioner "local-exec" { command = "cat waiting go-on" }`))
	for _, pipe := range []string{"waiting", "go-on"} {
		require.NoError(t, syscall.Mkfifo(filepath.Join(p.Dir, pipe), 0o600))
	}
	apply := p.Command(t.Context(), p.CLI, "apply", "-auto-approve")
	apply.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	require.NoError(t, apply.Start())
	require.NoError(t, os.WriteFile(filepath.Join(p.Dir, "waiting"), nil, 0o600)) // returns once the provisioner runs

	output, err := p.Command(t.Context(), mirror.Binary(), "undo", "--label", "slow", "--yes").CombinedOutput()
	history := p.command("history")
	t.Cleanup(func() { _ = syscall.Kill(-apply.Process.Pid, syscall.SIGKILL) }) // the provider outlives a CLI that is killed
	require.NoError(t, apply.Process.Kill())
	require.Error(t, apply.Wait())
	require.EqualError(t, err, "exit status 1")
	printed{t, string(output)}.says("is still going")
	history.says("(still going)")
	p.Holds("www A 192.0.2.1")

	p.command("undo", "--label", "slow", "--yes").says("Undone")
	p.Holds()
}

func TestHangUpDoesNotCutASwapInTwo(t *testing.T) {
	for _, launcher := range []string{"env", "nohup"} {
		t.Run(launcher, func(t *testing.T) {
			p := newProject(t)
			require.NoError(t, buildMirror())
			p.Set("a CNAME host.example.net", "b CNAME host.example.net")
			require.NoError(t, p.Write("good.zone", "a A 192.0.2.1\nb A 192.0.2.2\n"))
			var running atomic.Pointer[exec.Cmd]
			p.Always("DELETE", func(w http.ResponseWriter, handle func() *httptest.ResponseRecorder) {
				_ = running.Load().Process.Signal(syscall.SIGHUP) // it is waiting for this reply, so it is there
				modelPassOn(w, handle)
			})
			cmd := p.Command(t.Context(), launcher, mirror.Binary(), "restore", domain, "good.zone", "--yes")
			require.NoError(t, cmd.Start())
			running.Store(cmd)
			_ = cmd.Wait() // the signal may come too late to stop the second swap
			require.True(t, cmd.ProcessState.Exited(), "the signal killed it")
			require.Len(t, p.Lines(domain), 2)
			require.Contains(t, p.Lines(domain), "a A 192.0.2.1")
			if launcher == "nohup" {
				require.True(t, cmd.ProcessState.Success())
			}
		})
	}
}
