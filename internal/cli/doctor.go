package cli

import (
	"context"
	"flag"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/backup"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/doctor"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

var doctorCommand = command{
	name: "doctor", arguments: "[--write DOMAIN]",
	summary: "Check the provider's calls against your account",
	help: `Tries each call that the provider relies on, and prints it as held or differs
(or stopped, where your credentials fell short), with what it found of Hover's ways.
The report, on standard output, has field names and types and no values from your
account, so it is safe to share. The exit status is 1 if anything differs.

  --write DOMAIN  Also try writes, long TXT, unusual TTLs and conflicts, at names that
                  start with _hover-doctor-, and ask DNS what is served and how soon.
                  That can take two minutes. It saves a restore point first, and
                  cleans up after Ctrl-C too. Without it, doctor only reads.`,
	prepare: func(flags *flag.FlagSet) action {
		var domain string
		flags.Func("write", "", func(text string) (err error) {
			domain, err = record.ParseDomain(text)
			return err
		})
		return func(ctx context.Context, env Environment, _ []string) error {
			a, err := env.accountFor(backup.OriginDoctor)
			if err != nil {
				return err
			}
			servers, err := env.dnsServers()
			if err != nil && domain != "" {
				return err
			}
			within := func(info hover.Domain, entries []record.Entry, tests func(account.JournaledWrite) error) error {
				return a.WriteDirectly(ctx, account.Live{Domain: info, Entries: entries}, tests)
			}
			return doctor.Run(ctx, env.settings(), env.options(), doctor.Writes{Domain: domain, DNSServers: servers, Within: within}, env.Stdout)
		}
	},
}
