//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
)

const latency = 50 * time.Millisecond

// narrowRuns is for limits that are within the noise of a single run.
func (b *bench) narrowRuns() int { return 2*b.runs + 1 }

func header(columns ...string) {
	fmt.Printf("\n| %s |\n|---|%s\n", strings.Join(columns, " | "), strings.Repeat("--:|", len(columns)-1))
}

// plans holds no-change plans against what the CLI needs without any provider.
func (b *bench) plans() {
	header("No-change plan", "Time", "Against 300 `terraform_data`", "CLI's CPU", "Provider's CPU", "Provider's peak memory")
	baseline := b.prepare(builtIn(zone(b.size(300))), nil)
	defer baseline.close()
	baseline.run(apply...)
	for _, f := range []form{asResources, asRecords, asRecordSets} {
		small, medium, large := b.managed(f, 30), b.managed(f, 300), b.managed(f, 1000)
		times := inTurns(b.runs, small.timePlan, baseline.timePlan, medium.timePlan, large.timePlan)
		row := func(n int, own series) (peakMB float64) {
			t := b.managed(f, n)
			used := t.watch(noChangePlan...)
			peakMB = max(used.peakMB, t.firstApply.peakMB)
			fmt.Printf("| %d as %s | %.2f s | %.1f | %.2f s | %.2f s | %.0f MB |\n",
				n, f, own.median(), own.over(times[1]), used.cliCPU, used.providerCPU, peakMB)
			return peakMB
		}
		row(30, times[0])
		row(300, times[2])
		b.atMost(100, row(1000, times[3]), "The provider's peak memory at 1,000 as %s, in MB", f)
		b.atMost(4, times[2].over(times[1]), "A no-change plan of 300 as %s, against 300 `terraform_data`", f)
		b.atMost(10, times[2].over(times[0]), "That plan, from 30 to 300")
	}
}

// edits times an apply, with its plan, that changes one address.
func (b *bench) edits() {
	small, large, largeAsRecords := b.managed(asRecordSets, 100), b.managed(asRecordSets, 1000), b.managed(asRecords, 1000)
	times := inTurns(b.runs, small.timeEdit, large.timeEdit, largeAsRecords.timeEdit)
	header("One edit in a zone", "Time")
	fmt.Printf("| 100 as %[1]s | %.2[3]f s |\n| 1000 as %[1]s | %.2[4]f s |\n| 1000 as %[2]s | %.2[5]f s |\n",
		asRecordSets, asRecords, times[0].median(), times[1].median(), times[2].median())
	b.atMost(0.2, times[1].over(times[2]), "One edit in 1,000 as %s, against %s", asRecordSets, asRecords)
	b.atMost(10, times[1].over(times[0]), "That edit, from 100 to 1,000")
}

// large runs each step once, since its limit is on memory. An edit as records would not end.
func (b *bench) large() {
	t := b.managed(asRecordSets, 3000)
	planned := t.watch(noChangePlan...)
	t.edit()
	edited := t.watch(apply...)
	t.expectWrites(1)

	header("3000 as "+string(asRecordSets), "Time", "CLI's CPU", "Provider's CPU", "Provider's peak memory")
	row := func(step string, used usage) float64 {
		fmt.Printf("| %s | %.2f s | %.2f s | %.2f s | %.0f MB |\n", step, used.elapsed, used.cliCPU, used.providerCPU, used.peakMB)
		return used.peakMB
	}
	peakMB := max(row("Adopting it", t.firstApply), row("No-change plan", planned), row("One edit", edited))
	b.atMost(150, peakMB, "The provider's peak memory at 3,000, in MB")
}

// imports applies one export twice, with and without its import block, so that only the states differ.
func (b *bench) imports() {
	header("No-change plan of an export of 700", "Imported", "Created")
	for _, format := range []string{"hcl", "sets"} {
		records := zone(b.size(700))
		imported := b.prepare("", records)
		exported := imported.subcommand("export", "--format", format, domain)
		b.check(imported.Write("main.tf", exported))
		_, resource, _ := strings.Cut(exported, "\nresource ")
		created := b.prepare("resource "+resource, records)
		imported.timeApply(0)
		created.timeApply(0)

		times := inTurns(b.narrowRuns(), imported.timePlan, created.timePlan)
		fmt.Printf("| `--format %s` | %.2f s | %.2f s |\n", format, times[0].median(), times[1].median())
		b.atMost(1.2, times[0].over(times[1]), "A no-change plan of an imported `--format %s`, against a created one", format)
		imported.close()
		created.close()
	}
}

// lint leaves out records, which has the same work to do as record_sets within a slower plan.
func (b *bench) lint() {
	b.expectLint()
	header("No-change plan of 1000", "With the lint", "Without")
	for _, f := range []form{asResources, asRecordSets} {
		t := b.managed(f, 1000)
		with := func(level string) func() time.Duration {
			return func() time.Duration {
				t.Env["HOVER_LINT"] = level
				defer delete(t.Env, "HOVER_LINT")
				return t.timePlan()
			}
		}
		times := inTurns(b.narrowRuns(), with("warn"), with("off"))
		fmt.Printf("| as %s | %.2f s | %.2f s |\n", f, times[0].median(), times[1].median())
		b.atMost(1.1, times[0].over(times[1]), "A no-change plan of 1,000 as %s with the lint, against without", f)
	}
}

// expectLint makes sure that the two sides differ: a misspelt policy is seen by one only.
func (b *bench) expectLint() {
	t := b.prepare(asRecordSets.declare(domain, []sandbox.Record{{Name: "_dmarc", Type: "TXT", Content: "v=DMARC1; p=rejct"}}), nil)
	defer t.close()
	for level, warns := range map[string]bool{"warn": true, "off": false} {
		t.Env["HOVER_LINT"] = level
		if output := t.run("plan"); strings.Contains(output, "Warning:") != warns {
			b.check(errors.New("HOVER_LINT=" + level + " did not do as it says:\n" + output))
		}
	}
}

// creates times an apply of 100 records, with its plan, over domains × records.
func (b *bench) creates() {
	header("Creating 100 records", "No latency", "50 ms", "50 ms, default pacing")
	for _, f := range []form{asResources, asRecordSets} {
		instant, slow := b.createRow(f, 1)
		_, spread := b.createRow(f, 10)
		ideal := 100*latency.Seconds() + instant.median()
		b.atMost(1.3, slow.median()/ideal, "Creating 100 as %s at 50 ms, against 100 round trips + no latency", f)
		b.atMost(0.5, spread.over(slow), "The same over ten domains, against one")
	}
}

// createRow times the default pacing only once, since that is all waiting.
func (b *bench) createRow(f form, domains int) (instant, slow series) {
	records := zone(b.size(100 / domains))
	var names, blocks []string
	for i := range domains {
		name := fmt.Sprintf("site%d.example", i)
		names, blocks = append(names, name), append(blocks, f.declare(name, records))
	}
	t := b.prepare(strings.Join(blocks, ""), nil)
	defer t.close()
	create := func(delay time.Duration, pacing string) func() time.Duration {
		return func() time.Duration {
			for _, name := range names {
				t.setLive(name, nil)
			}
			b.check(os.RemoveAll(filepath.Join(t.Dir, "terraform.tfstate")))
			t.hover.SetLatency(delay)
			t.Env["HOVER_REQUESTS_PER_SECOND"] = pacing
			return t.timeApply(domains * len(records))
		}
	}
	times := inTurns(b.runs, create(0, "0"), create(latency, "0"))
	paced := create(latency, "")()
	fmt.Printf("| as %s, %d × %d | %.2f s | %.2f s | %.2f s |\n",
		f, domains, 100/domains, times[0].median(), times[1].median(), paced.Seconds())
	return times[0], times[1]
}
