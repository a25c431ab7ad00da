//go:build unix

package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/workspace"
)

var (
	apply        = []string{"apply", "-auto-approve"}
	noChangePlan = []string{"plan", "-detailed-exitcode"}
)

// trial is one configuration with an account of its own.
type trial struct {
	*bench
	*workspace.Workspace
	hover *sandbox.Server

	// These are for a trial that has a shape.
	form    form
	records []sandbox.Record
	edited  int
	// firstApply is what the provider used to adopt the records.
	firstApply usage
}

// shape is a zone of so many records in one form.
type shape struct {
	form form
	size int
}

// prepare puts the records straight into the sandbox, and signs in.
func (b *bench) prepare(config string, live []sandbox.Record) *trial {
	hover, err := sandbox.Start(sandbox.Options{})
	b.check(err)
	dir, err := os.MkdirTemp(b.dir, "")
	b.check(err)
	w, err := workspace.New(dir, b.mirror, hover.Env())
	b.check(err)
	w.Env["HOVER_REQUESTS_PER_SECOND"], w.Env["TF_CLI_ARGS"] = "0", "-no-color"
	b.check(w.Write("main.tf", config))

	t := &trial{bench: b, Workspace: w, hover: hover}
	t.setLive(domain, live)
	t.run("init")
	t.subcommand("login")
	return t
}

// managed gives a trial whose state holds its records, which were adopted without a write.
func (b *bench) managed(f form, n int) *trial {
	if t := b.applied[shape{f, n}]; t != nil {
		return t
	}
	records := zone(b.size(n))
	t := b.prepare(f.declare(domain, records), records)
	t.form, t.records = f, records
	t.firstApply = t.watch(apply...)
	t.expectWrites(0)
	b.applied[shape{f, n}] = t
	return t
}

func (t *trial) setLive(domain string, records []sandbox.Record) {
	t.hover.AddDomain(domain)
	t.hover.Edit(domain, func(d *sandbox.Domain) { d.Records = slices.Clone(records) })
}

func (t *trial) close() { t.check(t.hover.Close()) }

func (t *trial) run(args ...string) string {
	output, err := t.Run(t.ctx, args...)
	t.check(err)
	return output
}

// subcommand runs the provider's own binary, and gives its standard output.
func (t *trial) subcommand(args ...string) string {
	var said strings.Builder
	cmd := t.Command(t.ctx, t.mirror.Binary(), args...)
	cmd.Stderr = &said
	output, err := cmd.Output()
	if err != nil {
		t.check(fmt.Errorf("%s: %w\n%s", args[0], err, &said))
	}
	return string(output)
}

// expectWrites makes sure that a step did the work that it is timed for.
func (t *trial) expectWrites(want int) {
	writes := slices.DeleteFunc(t.hover.TakeHistory(), func(r sandbox.Request) bool { return !r.IsWrite() })
	if len(writes) != want {
		t.check(fmt.Errorf("a step made %d writes, and should make %d", len(writes), want))
	}
}

// timePlan takes a plan with a change or a warning for a failure.
func (t *trial) timePlan() time.Duration {
	started := time.Now()
	output := t.run(noChangePlan...)
	elapsed := time.Since(started)
	if strings.Contains(output, "Warning:") {
		t.check(fmt.Errorf("a sound configuration drew a warning:\n%s", output))
	}
	return elapsed
}

func (t *trial) timeApply(writes int) time.Duration {
	started := time.Now()
	t.run(apply...)
	elapsed := time.Since(started)
	t.expectWrites(writes)
	return elapsed
}

// edit declares another address for one record.
func (t *trial) edit() {
	t.edited++
	t.records[0].Content = fmt.Sprint("198.51.100.", t.edited%250+1)
	t.check(t.Write("main.tf", t.form.declare(domain, t.records)))
}

func (t *trial) timeEdit() time.Duration {
	t.edit()
	return t.timeApply(1)
}
