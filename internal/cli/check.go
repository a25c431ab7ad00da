package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/backup"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/lint"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/userdir"
)

const (
	foundMistakes     = exitStatus(3)
	defaultExpiryDays = 30
)

var checkCommand = command{
	name: "check", takesArguments: true,
	arguments: "[DOMAIN...] [--expires-within DAYS] [--require LIST] [--json] | --file ZONEFILE DOMAIN [--json]",
	summary:   "Find mistakes in records, and registrations that are at risk",
	help: `Lints the records of the named domains, or of the whole account, and reports a
registration that has lapsed or is about to. It only reads. The records of a
domain whose DNS is elsewhere are not linted.

  --expires-within DAYS  Report a registration that ends within DAYS (30) and
                         will not renew by itself
  --require LIST         Report a domain that lacks any of these, with commas
                         between them: locked, auto_renew, whois_privacy, hover_dns
  --file ZONEFILE        Lint a zone file of DOMAIN instead; this needs no account
  --json                 Print one array of {domain, rule, level, name, type, message}

HOVER_LINT_IGNORE lists rules to pass over, with commas between them.
The exit status is 0 with no finding, 3 with any, and 1 where it could not check.`,
	prepare: func(flags *flag.FlagSet) action {
		policy := registrationPolicy{days: defaultExpiryDays}
		flags.Func("expires-within", "", func(text string) (err error) {
			if policy.days, err = strconv.Atoi(strings.TrimSpace(text)); err != nil || policy.days < 0 {
				return errors.New("give a number of days, such as 30")
			}
			return nil
		})
		flags.Func("require", "", policy.require)
		file, asJSON := flags.String("file", "", ""), flags.Bool("json", false, "")
		return func(ctx context.Context, env Environment, args []string) error {
			given := map[string]bool{}
			flags.Visit(func(f *flag.Flag) { given[f.Name] = true })
			domains, err := domainsToCheck(args, given)
			if err != nil {
				return usageError{err}
			}
			ignore, err := lint.ParseIgnore(lint.SplitIgnore(env.Getenv("HOVER_LINT_IGNORE")))
			if err != nil {
				return fmt.Errorf("HOVER_LINT_IGNORE: %w", err)
			}
			report := checkReport{ignore: ignore}
			if given["file"] {
				err = checkFile(env, *file, domains[0], &report)
			} else {
				err = checkAccount(ctx, env, domains, policy, &report)
			}
			if err != nil {
				return err
			}
			return report.finish(env, *asJSON)
		}
	},
}

// domainsToCheck gives the domains sorted and each once, and refuses flags that do not go together.
func domainsToCheck(args []string, given map[string]bool) (domains []string, err error) {
	switch {
	case given["file"] && len(args) != 1:
		return nil, errors.New("--file takes the one domain that the file is for, as in --file example.com.zone example.com")
	case given["file"] && (given["require"] || given["expires-within"]):
		return nil, errors.New("a zone file says nothing of the registration; drop --require and --expires-within, or --file")
	}
	for _, text := range args {
		domain, err := record.ParseDomain(text)
		if err != nil {
			return nil, err
		}
		domains = append(domains, domain)
	}
	slices.Sort(domains)
	return slices.Compact(domains), nil
}

func checkFile(env Environment, path, domain string, report *checkReport) error {
	path, err := userdir.Expand(path)
	if err != nil {
		return err
	}
	zone, _, err := backup.ReadAny(path, domain)
	if err != nil {
		return fmt.Errorf("could not check %q: %w", path, err)
	}
	refused := record.Filter(zone.Records, func(r record.Record) bool {
		_, err := record.Parse(domain, r.Spec(domain))
		return err != nil
	})
	if len(refused) > 0 {
		env.say("Note: %s of the file cannot be written to Hover:\n%s", record.Count(len(refused)), record.FullTable(domain, refused))
	}
	report.add(domain, lint.Check(lint.Zone{Domain: domain, Records: zone.Records}))
	return nil
}

func checkAccount(ctx context.Context, env Environment, names []string, policy registrationPolicy, report *checkReport) error {
	a, err := env.account()
	if err != nil {
		return err
	}
	domains, err := registrations(ctx, a, names)
	if err != nil {
		return err
	}
	for _, info := range domains {
		findings, unchecked := policy.check(info, env.Clock.Now(), report.ignore)
		if info.DelegatedElsewhere() {
			env.say("Note: the DNS of %s is not at Hover, so its records are not linted.", info.Name)
		} else {
			switch live, err := a.Read(ctx, info.Name, account.IfEmpty); {
			case err == nil:
				found, gap := lintListed(info.Name, live.Entries)
				findings, unchecked = append(findings, found...), append(unchecked, gap...)
			case hover.IsRefusal(err): // of this domain alone, as after a transfer
				unchecked = append(unchecked, fmt.Errorf("the records of %s: %w", info.Name, err))
			default:
				return err
			}
		}
		report.add(info.Name, findings, unchecked...)
	}
	return nil
}

// lintListed rests no finding on a set to which a record without its name or value may belong.
func lintListed(domain string, entries []record.Entry) (findings []lint.Finding, unchecked []error) {
	uncertain := map[record.SetKey]bool{} // with the name "" for any name
	for _, e := range entries {
		if !e.IsIdentified() {
			uncertain[e.SetKey()] = true
		}
	}
	if len(uncertain) > 0 {
		unchecked = []error{fmt.Errorf("all records of %s: Hover lists some without a name or value; look at them in the control panel", domain)}
	}
	return lint.Check(lint.Zone{
		Domain: domain, Records: record.Distinct(record.Filter(entries, record.Entry.IsIdentified)),
		Uncertain: func(set record.SetKey) bool { return uncertain[set] || uncertain[record.SetKey{Type: set.Type}] },
	}), unchecked
}

// registrations gives the named domains, or with no names all of the account's, sorted by name.
func registrations(ctx context.Context, a *account.Account, names []string) (domains []hover.Domain, err error) {
	if len(names) == 0 {
		domains, err = a.Domains(ctx)
		return slices.SortedFunc(slices.Values(domains), func(a, b hover.Domain) int { return strings.Compare(a.Name, b.Name) }), err
	}
	for _, name := range names {
		info, err := a.Domain(ctx, name)
		if err != nil {
			return nil, err
		}
		domains = append(domains, info)
	}
	return domains, nil
}
