//go:build unix

package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"syscall"
	"time"
)

// usage is what one run of the CLI cost. Times are in seconds.
type usage struct {
	elapsed, cliCPU, providerCPU float64
	// peakMB is the provider's.
	peakMB float64
}

// watch runs the provider as a child of ours, so that its usage can be told from the CLI's.
// That one process serves the plan and the apply, where the CLI would start one for each.
func (t *trial) watch(args ...string) usage {
	provider := t.Command(t.ctx, t.mirror.Binary(), "-debug")
	stdout, err := provider.StdoutPipe()
	t.check(err)
	t.check(provider.Start())
	cli := t.Command(t.ctx, t.CLI, args...)
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if address, found := strings.CutPrefix(strings.TrimSpace(lines.Text()), "TF_REATTACH_PROVIDERS="); found {
			cli.Env = append(cli.Env, "TF_REATTACH_PROVIDERS="+strings.Trim(address, "'"))
			break
		}
	}
	started := time.Now()
	output, cliErr := cli.CombinedOutput()
	elapsed, peak := time.Since(started), linuxPeakBytes(provider.Process.Pid)
	t.check(provider.Process.Signal(os.Interrupt))
	t.check(provider.Wait())
	if cliErr != nil {
		t.check(fmt.Errorf("%s: %w\n%s", args[0], cliErr, output))
	}
	if peak == 0 {
		peak = int64(provider.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // 32 bits on linux/arm; in bytes on macOS
	}
	cpu := func(state *os.ProcessState) float64 { return (state.UserTime() + state.SystemTime()).Seconds() }
	return usage{elapsed.Seconds(), cpu(cli.ProcessState), cpu(provider.ProcessState), float64(peak) / 1e6}
}

// linuxPeakBytes avoids Maxrss, which on Linux starts from the parent's size.
func linuxPeakBytes(pid int) int64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes int64
	_, _ = fmt.Sscan(rest, &kibibytes) // 0 on other systems
	return kibibytes << 10
}
