//go:build unix

package main

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/workspace"
)

type bench struct {
	ctx    context.Context
	dir    string
	runs   int
	mirror workspace.Mirror
}

// check ends the run, since no figure after a failure would mean anything.
func (b *bench) check(err error) {
	if err != nil {
		_ = os.RemoveAll(b.dir)
		log.Fatal(err)
	}
}

// trial is one configuration with an account of its own.
type trial struct {
	*bench
	*workspace.Workspace
	hover *sandbox.Server
}

func (b *bench) prepare(config string, delay time.Duration) trial {
	hover, err := sandbox.Start(sandbox.Options{})
	b.check(err)
	hover.SetLatency(delay)
	dir, err := os.MkdirTemp(b.dir, "")
	b.check(err)
	w, err := workspace.New(dir, b.mirror, hover.Env())
	b.check(err)
	w.Env["HOVER_SESSION_DIR"], w.Env["HOVER_REQUESTS_PER_SECOND"] = dir, "0"
	b.check(w.Write("main.tf", config))

	t := trial{b, w, hover}
	t.run("init")
	b.check(w.Command(b.ctx, b.mirror.Binary(), "login").Run())
	t.reset()
	return t
}

func (t trial) reset() {
	for i := range maxDomains {
		t.hover.AddDomain(domainName(i))
		t.hover.Edit(domainName(i), func(d *sandbox.Domain) { d.Records = nil })
	}
	t.check(os.RemoveAll(filepath.Join(t.Dir, "terraform.tfstate")))
}

func (t trial) close() { t.check(t.hover.Close()) }

func (t trial) run(args ...string) string {
	output, err := t.Run(t.ctx, args...)
	t.check(err)
	return output
}

func (t trial) time(args ...string) time.Duration {
	started := time.Now()
	t.run(args...)
	return time.Since(started)
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

func (b *bench) create(config string, delay time.Duration, pacing string) time.Duration {
	t := b.prepare(config, delay)
	defer t.close()
	t.Env["HOVER_REQUESTS_PER_SECOND"] = pacing
	var times []time.Duration
	for range b.runs {
		t.reset()
		times = append(times, t.time("apply", "-auto-approve"))
	}
	return median(times)
}

type usage struct {
	cli, provider time.Duration
	peakBytes     int64
}

// plan times a no-change plan in turns with the baseline's, so that a busy machine slows both.
// Its usage is that of one more plan, and its peak also covers the apply.
func (b *bench) plan(config string, baseline trial) (own, base time.Duration, used usage) {
	t := b.prepare(config, 0)
	defer t.close()
	applying := t.watch("apply", "-auto-approve")
	used = t.watch("plan", "-detailed-exitcode")
	used.peakBytes = max(used.peakBytes, applying.peakBytes)
	var ownTimes, baseTimes []time.Duration
	for range b.runs {
		ownTimes = append(ownTimes, t.time("plan", "-detailed-exitcode"))
		baseTimes = append(baseTimes, baseline.time("plan", "-detailed-exitcode"))
	}
	return median(ownTimes), median(baseTimes), used
}

// watch runs the provider as a child of ours, so that its usage can be told from the CLI's.
func (t trial) watch(args ...string) usage {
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
	cliErr := cli.Run()
	peak := linuxPeakBytes(provider.Process.Pid)
	t.check(provider.Process.Signal(os.Interrupt))
	t.check(provider.Wait())
	t.check(cliErr)
	if peak == 0 {
		peak = provider.ProcessState.SysUsage().(*syscall.Rusage).Maxrss // in bytes on macOS
	}
	cpu := func(state *os.ProcessState) time.Duration { return state.UserTime() + state.SystemTime() }
	return usage{cli: cpu(cli.ProcessState), provider: cpu(provider.ProcessState), peakBytes: peak}
}

// linuxPeakBytes avoids Maxrss, which on Linux starts from the parent's size.
func linuxPeakBytes(pid int) int64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes int64
	_, _ = fmt.Sscan(rest, &kibibytes) // 0 on other systems
	return kibibytes << 10
}
