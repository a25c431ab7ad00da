package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/export"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

var exportFormats = map[string]func(account.Holding) string{
	"hcl":  export.HCL,
	"zone": func(h account.Holding) string { return record.FormatZoneFile(h.Name, record.Distinct(h.Entries)) },
}

var exportCommand = command{
	name: "export", arguments: "[--format hcl|zone] [DOMAIN...]", takesArguments: true,
	summary: "Print domains as Terraform configuration or zone files",
	help: `Prints the named domains, or the whole account, to standard output. It only reads.

  --format hcl   Resources with their import blocks (the default)
  --format zone  BIND zone files, one after the other`,
	prepare: func(flags *flag.FlagSet) action {
		format := flags.String("format", "hcl", "")
		return func(ctx context.Context, env Environment, domains []string) error {
			render, known := exportFormats[strings.ToLower(*format)]
			if !known {
				return usageError{fmt.Errorf("there is no format %q; choose hcl or zone", *format)}
			}
			for i, text := range domains {
				var err error
				if domains[i], err = record.ParseDomain(text); err != nil {
					return usageError{err}
				}
			}
			return runExport(ctx, env, domains, render)
		}
	},
}

// runExport reads everything first, so that a failure leaves no half of a file behind.
func runExport(ctx context.Context, env Environment, domains []string, render func(account.Holding) string) error {
	client, err := hover.New(env.settings(), env.options())
	if err != nil {
		return err
	}
	env.say("Reading from Hover...")
	holdings, err := account.New(client, env.Clock).Snapshot(ctx, domains)
	if err != nil {
		return err
	}
	var parts []string
	var refusals []error
	for _, holding := range holdings {
		if holding.Refusal != nil {
			refusals = append(refusals, fmt.Errorf("the output lacks %s, and has all else: %w", holding.Name, holding.Refusal))
			continue
		}
		distinct, copied := record.Collapse(holding.Entries)
		note := ""
		if len(copied) > 0 {
			note = fmt.Sprintf(" (Hover holds %d of them more than once)", len(copied))
		}
		env.say("%s: %s%s", holding.Name, record.Count(len(distinct)), note)
		parts = append(parts, render(holding))
	}
	if len(holdings) == 0 {
		env.say("The account has no domains.")
	}
	if _, err := io.WriteString(env.Stdout, strings.Join(parts, "\n")); err != nil {
		return fmt.Errorf("the output is incomplete, so do not use it: %w", err)
	}
	return errors.Join(refusals...)
}
