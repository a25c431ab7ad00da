//go:build unix

package cli

import (
	"os"
	"os/exec"
	"syscall"
)

// prepareSignals gives what passes a signal on, so that the command gets it
// once. Terraform takes a second interrupt as an order to quit without saving.
func prepareSignals(cmd *exec.Cmd) (pass func(os.Signal)) {
	if terminal, err := os.Open("/dev/tty"); err == nil {
		_ = terminal.Close()
		// The command must share our process group to read the terminal, so Ctrl-C reaches it directly.
		return func(received os.Signal) {
			if received != os.Interrupt {
				_ = cmd.Process.Signal(received) // it may have ended
			}
		}
	}
	// A CI runner may signal our process or our group. In a group of its own, the command hears only from us.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return func(received os.Signal) {
		if number, known := received.(syscall.Signal); known {
			_ = syscall.Kill(-cmd.Process.Pid, number) // it may have ended
		}
	}
}
