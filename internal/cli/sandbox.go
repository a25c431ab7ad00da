package cli

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
)

var sandboxCommand = command{
	name: "sandbox", arguments: "[--listen ADDR] [--dns ADDR] [--domain NAME]...",
	summary: "Run a stand-in Hover on this machine",
	help: `Runs a stand-in for Hover, with its own name server, until it is stopped. It prints
the export lines that point the provider at it. It keeps everything in memory and
listens on loopback only.

  --listen ADDR  Where the control panel listens (default: a free port of 127.0.0.1)
  --dns ADDR     Where DNS listens, on UDP and TCP (default: a free port of 127.0.0.1)
  --domain NAME  A domain of the account; repeat it for more (default: example.com)`,
	prepare: func(flags *flag.FlagSet) action {
		var options sandbox.Options
		flags.StringVar(&options.Listen, "listen", "", "")
		flags.StringVar(&options.DNS, "dns", "", "")
		flags.Func("domain", "", func(text string) error {
			domain, err := record.ParseDomain(text)
			options.Domains = append(options.Domains, domain)
			return err
		})
		return func(ctx context.Context, env Environment, _ []string) error { return runSandbox(ctx, env, options) }
	},
}

func runSandbox(ctx context.Context, env Environment, options sandbox.Options) error {
	if options.Domains == nil {
		options.Domains = []string{"example.com"}
	}
	options.Now = env.Clock.Now
	server, err := sandbox.Start(options)
	if err != nil {
		return err
	}
	// One write, so that a script that waits for output never reads half of it.
	var exports strings.Builder
	vars := server.Env()
	for _, name := range slices.Sorted(maps.Keys(vars)) {
		fmt.Fprintf(&exports, "export %s='%s'\n", name, vars[name])
	}
	env.print(exports.String())
	env.say("# The sandbox holds %s. Paste the lines above into another shell. Ctrl-C stops it.", strings.Join(options.Domains, ", "))
	<-ctx.Done()
	return server.Close()
}
