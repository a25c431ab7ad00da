//go:build unix

package main

import (
	"encoding/base32"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
)

// history times both forms of the command on the runs of a ddns job, at two sizes.
func (b *bench) history() {
	few, many := b.ddnsHistory(b.size(1000)), b.ddnsHistory(b.size(10_000))
	defer few.close()
	defer many.close()
	header("Runs in the history", "1000", "10000")
	for _, args := range [][]string{{"history"}, {"history", "example.com"}} {
		timer := func(t *trial) func() time.Duration {
			return func() time.Duration { return t.timeCommand(args...) }
		}
		times, command := inTurns(b.runs, timer(few), timer(many)), strings.Join(args, " ")
		fmt.Printf("| `%s` | %.2f s | %.2f s |\n", command, times[0].median(), times[1].median())
		b.atMost(15, times[1].over(times[0]), "`%s`, from 1,000 runs to 10,000", command)
	}
	b.wideRun()
}

// wideRun times the commands on one apply that wrote to many domains, at two sizes.
func (b *bench) wideRun() {
	few, many := b.wideApply(b.size(30)), b.wideApply(b.size(300))
	defer few.close()
	defer many.close()
	// Each undo reverses the one before, so that every round has the same work to do.
	undo := func(t *trial) func() time.Duration {
		return func() time.Duration {
			newest, _, _ := strings.Cut(t.subcommand("history"), " ")
			return t.timeCommand("undo", newest, "--yes")
		}
	}
	history := func(t *trial) func() time.Duration { return func() time.Duration { return t.timeCommand("history") } }
	header("Domains in the run", "30", "300")
	for _, command := range []struct {
		name  string
		timer func(*trial) func() time.Duration
	}{{"undo", undo}, {"history", history}} {
		times := inTurns(b.runs, command.timer(few), command.timer(many))
		fmt.Printf("| `%s` | %.2f s | %.2f s |\n", command.name, times[0].median(), times[1].median())
		b.atMost(12, times[1].over(times[0]), "`%s`, from 30 domains to 300", command.name)
	}
}

// wideApply creates ten records in each of n domains.
func (b *bench) wideApply(n int) *trial {
	t := b.prepare(fmt.Sprintf(`resource "hover_dns_zone" "all" {
  count       = %d
  domain      = "domain${count.index}.example"
  record_sets = { for i in range(10) : "host${i} A" => { values = ["192.0.2.1"] } }
}`, n), nil)
	for i := range n {
		t.setLive(fmt.Sprintf("domain%d.example", i), nil)
	}
	t.timeApply(10 * n)
	return t
}

func (t *trial) timeCommand(args ...string) time.Duration {
	started := time.Now()
	t.subcommand(args...)
	return time.Since(started)
}

// ddnsHistory has n runs of ddns, one for each past minute.
func (b *bench) ddnsHistory(n int) *trial {
	t := b.prepare("", nil)
	t.subcommand("ddns", "home.example.com", "192.0.2.1")
	t.copyRun(journal.OriginDDNS, n, -time.Minute)
	return t
}

// copyRun copies the journal and the restore point of the only run until there are n.
// The copies' file names are dated a step apart, starting from now.
func (t *trial) copyRun(origin string, n int, step time.Duration) {
	now := time.Now()
	id, _, _ := strings.Cut(t.subcommand("history"), " ")
	paths, err := filepath.Glob(filepath.Join(t.Env["HOVER_BACKUP_DIR"], "*", "*", "*"))
	t.check(err)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		t.check(err)
		_, name, _ := strings.Cut(filepath.Base(path), "-")
		for i := 1; i < n; i++ {
			stamp := now.Add(time.Duration(i) * step).UTC().Format("20060102T150405.000Z")
			newID := strings.ToLower(base32.StdEncoding.EncodeToString(fmt.Appendf(nil, "%05d", i)))
			copied := filepath.Join(filepath.Dir(path), stamp+"-"+strings.ReplaceAll(name, id, newID))
			t.check(os.WriteFile(copied, []byte(strings.ReplaceAll(string(text), id, newID)), 0o600))
		}
	}
	if listed := strings.Count(t.subcommand("history"), "  "+origin+"  "); listed != n {
		t.check(fmt.Errorf("history lists %d runs, and not %d", listed, n))
	}
}
