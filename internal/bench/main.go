//go:build unix

// Command bench measures plans, applies and memory through real CLIs against the
// sandbox. It prints the tables of docs/performance.md, and exits with 1 where a
// stated limit is missed.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/workspace"
)

var sections = map[string]func(*bench){
	"creates": (*bench).creates,
	"drift":   (*bench).drift,
	"edits":   (*bench).edits,
	"history": (*bench).history,
	"imports": (*bench).imports,
	"large":   (*bench).large,
	"lint":    (*bench).lint,
	"live":    (*bench).live,
	"plans":   (*bench).plans,
}

type bench struct {
	ctx          context.Context
	dir          string
	runs, shrink int
	mirror       workspace.Mirror
	// applied keeps the trials that several sections use, since a large one is slow to set up.
	applied map[shape]*trial
	limits  []limit
}

func main() {
	log.SetFlags(0)
	all := strings.Join(slices.Sorted(maps.Keys(sections)), ",")
	only := flag.String("only", all, "the sections to run")
	runs := flag.Int("runs", 3, "runs behind each median; a ratio with a narrow limit takes more")
	shrink := flag.Int("shrink", 1, "divide every size by this, to try the benchmark itself; no limit is then enforced")
	flag.Usage = func() {
		log.Print("Usage: bench [FLAGS] [CLI...]\nWithout a CLI it takes TF_ACC_TERRAFORM_PATH, or one on PATH.")
		flag.PrintDefaults()
	}
	flag.Parse()
	chosen := strings.Split(*only, ",")
	for _, name := range chosen {
		if sections[name] == nil {
			log.Fatalf("There is no section %q. Choose from %s.", name, all)
		}
	}
	clis := flag.Args()
	if len(clis) == 0 {
		clis = []string{os.Getenv("TF_ACC_TERRAFORM_PATH")}
	}

	dir, err := os.MkdirTemp("", "hover-bench-")
	if err != nil {
		log.Fatal(err)
	}
	mirror := workspace.Mirror{Dir: dir + "/mirror"}
	b := &bench{ctx: context.Background(), dir: dir, runs: max(*runs, 1), shrink: max(*shrink, 1), mirror: mirror}
	b.check(b.mirror.Build(b.ctx))
	missed := 0
	for _, cli := range clis {
		missed += b.measure(cli, chosen)
	}
	if missed > 0 && b.shrink == 1 {
		b.check(fmt.Errorf("\nLimits missed: %d. On a busy machine, run those sections again with -only and more -runs.", missed))
	}
	b.check(os.RemoveAll(dir))
}

// measure runs the sections on one CLI, and gives how many limits they missed.
func (b *bench) measure(cli string, chosen []string) (missed int) {
	b.check(os.Setenv("TF_ACC_TERRAFORM_PATH", cli))
	b.applied, b.limits = map[shape]*trial{}, nil
	empty := b.prepare("", nil)
	version, _, _ := strings.Cut(empty.run("version"), "\n")
	empty.close()
	fmt.Printf("\n## %s\n\n%s/%s, %d cores, -runs %d\n", version, runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), b.runs)
	if b.shrink > 1 {
		fmt.Printf("\nEvery size is 1/%d of what is printed, so no figure counts.\n", b.shrink)
	}
	for _, name := range chosen {
		sections[name](b)
	}
	for _, t := range b.applied {
		t.close()
	}
	return report(os.Stdout, b.limits)
}

func (b *bench) size(n int) int { return max(n/b.shrink, 1) }

// check ends the run, since no figure after a failure would mean anything.
func (b *bench) check(err error) {
	if err != nil {
		log.Fatal(errors.Join(err, os.RemoveAll(b.dir)))
	}
}
