//go:build unix

// Command bench measures plans, applies and memory through a real CLI against
// the sandbox, and prints the tables of docs/performance.md.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/workspace"
)

const latency = 50 * time.Millisecond

func main() {
	runs := flag.Int("runs", 5, "runs behind each median")
	plansOnly := flag.Bool("plans-only", false, "leave out the applies, which take most of the time")
	flag.Parse()
	dir, err := os.MkdirTemp("", "hover-bench-")
	if err != nil {
		log.Fatal(err)
	}
	b := &bench{ctx: context.Background(), dir: dir, runs: max(*runs, 1), mirror: workspace.Mirror{Dir: dir + "/mirror"}}
	b.check(b.mirror.Build(b.ctx))
	b.describe()
	b.plans()
	if !*plansOnly {
		b.creates()
	}
	b.check(os.RemoveAll(dir))
}

func (b *bench) describe() {
	t := b.prepare("", 0)
	defer t.close()
	version, _, _ := strings.Cut(t.run("version"), "\n")
	fmt.Printf("%s, %s/%s, %d cores, medians of %d runs\n", version, runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), b.runs)
}

func (b *bench) plans() {
	fmt.Print("\n| No-change plan | Time | Against 300 `terraform_data` | CLI's CPU | Provider's CPU | Provider's peak memory |\n|---|--:|--:|--:|--:|--:|\n")
	baseline := b.prepare(builtIn(300), 0)
	defer baseline.close()
	baseline.run("apply", "-auto-approve")
	zoneTimes := map[int]time.Duration{}
	for _, way := range ways {
		for _, n := range []int{30, 300, 1000} {
			elapsed, base, used := b.plan(way.config(1, n), baseline)
			fmt.Printf("| %d records %s | %.2f s | %.1f | %.2f s | %.2f s | %d MB |\n",
				n, way.name, elapsed.Seconds(), elapsed.Seconds()/base.Seconds(), used.cli.Seconds(), used.provider.Seconds(), used.peakBytes/1e6)
			zoneTimes[n] = elapsed // the zone comes last
		}
	}
	fmt.Printf("\nFrom 30 to 300 records a zone's plan grows %.1f times, and from 300 to 1000, %.1f times.\n",
		zoneTimes[300].Seconds()/zoneTimes[30].Seconds(), zoneTimes[1000].Seconds()/zoneTimes[300].Seconds())
}

func (b *bench) creates() {
	fmt.Print("\n| Creating 100 records | No latency | 50 ms | Against 100 round trips + no latency | 50 ms, default pacing |\n|---|--:|--:|--:|--:|\n")
	for _, way := range ways {
		for _, domains := range []int{1, 10} {
			config := way.config(domains, 100/domains)
			instant, slow, paced := b.create(config, 0, "0"), b.create(config, latency, "0"), b.create(config, latency, "")
			fmt.Printf("| %s, %d × %d | %.2f s | %.2f s | %.2f | %.2f s |\n",
				way.name, domains, 100/domains, instant.Seconds(), slow.Seconds(), slow.Seconds()/(100*latency+instant).Seconds(), paced.Seconds())
		}
	}
}
