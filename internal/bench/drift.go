//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
)

// drift times a plan in which every record set was edited at Hover, with no history and with a long one.
func (b *bench) drift() {
	sets := b.size(500)
	empty, long := b.drifted(sets, 0), b.drifted(sets, b.size(5000))
	defer empty.close()
	defer long.close()
	timer := func(t *trial) func() time.Duration {
		return func() time.Duration { return t.timeDriftedPlan(sets) }
	}
	times := inTurns(b.runs, timer(empty), timer(long))

	header("Plan of 500 drifted record sets", "Time", "Provider's CPU", "Provider's peak memory")
	row := func(history string, t *trial, own series) {
		used := t.watch("plan")
		fmt.Printf("| %s | %.2f s | %.2f s | %.0f MB |\n", history, own.median(), used.providerCPU, used.peakMB)
	}
	row("Empty history", empty, times[0])
	row("5000 runs", long, times[1])
	b.atMost(1.5, times[1].over(times[0]), "A plan of 500 drifted record sets with 5,000 runs in the history, against none")
}

// drifted gives a trial whose record sets all have another address at Hover than in the state.
// Its runs are applies of the same folder that each changed ten sets. They are newer than the state, so the plan can skip none.
func (b *bench) drifted(sets, runs int) *trial {
	const declared, applied, byHand = "192.0.2.1", "192.0.2.2", "192.0.2.3"
	hosts := func(address string) (records []sandbox.Record) {
		for i := range sets {
			records = append(records, sandbox.Record{Name: fmt.Sprint("host", i), Type: "A", Content: address, TTL: 900})
		}
		return records
	}
	t := b.prepare(fmt.Sprintf(`variable "first_ten" { default = %[1]q }

resource "hover_dns_record_set" "all" {
  count  = %[2]d
  domain = %[3]q
  name   = "host${count.index}"
  type   = "A"
  values = [count.index < 10 ? var.first_ten : %[1]q]
}`, declared, sets, domain), hosts(declared))
	t.timeApply(0)
	if runs > 0 {
		state, err := os.ReadFile(filepath.Join(t.Dir, "terraform.tfstate"))
		b.check(err)
		t.run("apply", "-auto-approve", "-var", "first_ten="+applied)
		b.check(t.Write("terraform.tfstate", string(state)))
		t.copyRun(journal.OriginTerraform, runs, time.Millisecond)
	}
	t.setLive(domain, hosts(byHand))
	return t
}

// timeDriftedPlan times a plan, and ends the benchmark unless it warns once for each set.
func (t *trial) timeDriftedPlan(sets int) time.Duration {
	started := time.Now()
	output := t.run("plan")
	elapsed := time.Since(started)
	if warnings := strings.Count(output, "Warning:"); warnings != sets {
		t.check(fmt.Errorf("a plan of %d drifted record sets drew %d warnings:\n%s", sets, warnings, output))
	}
	return elapsed
}
