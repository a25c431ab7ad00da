package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/backup"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
)

// The statuses that a shell gives.
const (
	cannotRun      exitStatus = 126
	notFound       exitStatus = 127
	killedBySignal exitStatus = 128
)

// runInSandbox runs a command with vars, and with folders of its own in place of the user's.
func runInSandbox(ctx context.Context, env Environment, vars map[string]string, commandLine []string) error {
	scratch, err := os.MkdirTemp("", "hover-sandbox-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }() // must not change the command's status
	vars[hover.SandboxVariable] = vars["HOVER_ENDPOINT"]
	for _, name := range secretFileVariables {
		vars[name] = ""
	}
	vars["HOVER_SESSION_DIR"] = filepath.Join(scratch, "session")
	vars[backup.DirVariable] = filepath.Join(scratch, "restore-points")

	cmd := exec.Command(commandLine[0], commandLine[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = env.Stdin, env.Stdout, env.Stderr
	cmd.Env = os.Environ()
	for name, value := range vars {
		cmd.Env = append(cmd.Env, name+"="+value) // the last one counts
	}
	err = runPassingSignals(ctx, env, cmd)
	if exit, ran := errors.AsType[*exec.ExitError](err); ran {
		if status, known := exit.Sys().(syscall.WaitStatus); known && status.Signaled() {
			return killedBySignal + exitStatus(status.Signal())
		}
		return exitStatus(exit.ExitCode())
	}
	switch {
	case err == nil || cmd.Process != nil:
		return err
	case errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist):
		env.say("Error: %v. Give the command and each of its arguments as separate words after --, and a domain with --domain.", err)
		return notFound
	default:
		env.say("Error: %v", err)
		return cannotRun
	}
}

// runPassingSignals outlives any signal that the command does, since Terraform
// finishes its writes after an interrupt, and needs the sandbox for them.
func runPassingSignals(ctx context.Context, env Environment, cmd *exec.Cmd) error {
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, StopSignals()...)
	defer signal.Stop(signals)
	pass := prepareSignals(cmd)
	if err := cmd.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()

	cancelled, signalled := ctx.Done(), false
	var abandoned <-chan time.Time
	for {
		select {
		case err := <-ended:
			return err
		case received := <-signals:
			signalled = true
			pass(received)
		case <-cancelled: // mostly for a signal, which is about to arrive here too
			cancelled, abandoned = nil, env.Clock.After(time.Second)
		case <-abandoned:
			if !signalled {
				_ = cmd.Process.Kill() // it may have ended
			}
		}
	}
}
