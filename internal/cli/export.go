package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/export"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/userdir"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/zonefile"
)

type exportFormat struct {
	extension string
	render    func(account.Live) string
	settings  func(hover.Domain, hover.Forward) string
}

const terraformExtension = ".tf"

var exportFormats = map[string]exportFormat{
	"hcl":  {terraformExtension, export.HCL, export.Settings},
	"sets": {terraformExtension, export.Sets, export.Settings},
	"zone": {".zone", func(h account.Live) string { return zonefile.Format(h.Name, record.Distinct(h.Entries)) }, export.ZoneSettings},
}

// An exportJob is what the command line asks for. Without a dir it prints.
type exportJob struct {
	domains  []string
	format   exportFormat
	settings bool
	dir      string
	force    bool
}

// An exportPart is one domain's text.
type exportPart struct{ domain, text string }

var exportCommand = command{
	name: "export", arguments: "[--format hcl|sets|zone] [--settings] [--dir DIR [--force]] [DOMAIN...]", takesArguments: true,
	summary: "Write domains as Terraform configuration or zone files",
	help: `Writes the named domains, or the whole account, to standard output or a folder.
It changes nothing at Hover. A configuration ignores certificate challenges, which are
the TXT records at _acme-challenge. A zone file has every record.

  --format sets  Resources and import blocks, with each zone as record_sets. Best for
                 most uses, since it plans fastest
  --format hcl   The same, with each zone as a list of records (the default)
  --format zone  BIND zone files
  --settings     Add hover_domain_settings and hover_forward. A zone file gets comments
                 instead, which "sandbox --from" reads. This takes one more request
                 for each domain
  --dir DIR      Write one file for each domain, such as example.com.tf
  --force        With --dir, replace any file of that name

Without --force, it does not replace a .tf file that differs, or a zone file that
export did not write. It names each file that it leaves, writes the
other domains, and exits with 1.`,
	prepare: func(flags *flag.FlagSet) action {
		var job exportJob
		format := flags.String("format", "hcl", "")
		flags.BoolVar(&job.settings, "settings", false, "")
		flags.BoolVar(&job.force, "force", false, "")
		flags.Func("dir", "", func(text string) (err error) {
			if text == "" {
				return errors.New("name a folder, such as . for this one")
			}
			job.dir, err = userdir.Expand(text)
			return err
		})
		return func(ctx context.Context, env Environment, domains []string) error {
			var known bool
			job.format, known = exportFormats[strings.ToLower(*format)]
			if !known {
				return usageError{fmt.Errorf("there is no format %q; choose sets, hcl or zone", *format)}
			}
			if job.force && job.dir == "" {
				return usageError{errors.New("--force replaces files in a folder; name that with --dir")}
			}
			for _, text := range domains {
				domain, err := record.ParseDomain(text)
				if err != nil {
					return usageError{err}
				}
				job.domains = append(job.domains, domain)
			}
			return job.run(ctx, env)
		}
	},
}

// run reads everything first, so that a failure leaves no half of an export behind.
func (job exportJob) run(ctx context.Context, env Environment) error {
	hoverAccount, err := env.account()
	if err != nil {
		return err
	}
	env.say("Reading from Hover...")
	holdings, err := hoverAccount.Snapshot(ctx, job.domains)
	if err != nil {
		return err
	}
	var parts []exportPart
	var refusals []error
	for _, holding := range holdings {
		if holding.Refusal != nil {
			refusals = append(refusals, fmt.Errorf("%s was left out of the export: %w", holding.Name, holding.Refusal))
			continue
		}
		holding, err = withTTLs(ctx, env, hoverAccount, holding)
		if err != nil {
			return err
		}
		text := job.format.render(holding)
		if job.settings {
			forward, err := hoverAccount.Forward(ctx, holding.Name)
			if err != nil {
				return fmt.Errorf("nothing was exported, since the forward of %s could not be read; try again, or drop --settings: %w",
					holding.Name, err)
			}
			text += job.format.settings(holding.Domain, forward)
		}
		env.say("%s: %s", holding.Name, countDistinct(holding.Entries))
		parts = append(parts, exportPart{holding.Name, text})
	}
	if len(holdings) == 0 {
		env.say("The account has no domains.")
	}
	if job.dir == "" {
		err = printParts(env, parts)
	} else {
		err = job.writeFiles(env, parts)
	}
	if err != nil {
		return err
	}
	return errors.Join(refusals...)
}

// withTTLs asks for what the listing of all domains left out, and warns of what stays unknown.
func withTTLs(ctx context.Context, env Environment, a *account.Account, live account.Live) (_ account.Live, err error) {
	isPartial := func(e record.Entry) bool { return e.Missing != record.Missing{} }
	if slices.ContainsFunc(live.Entries, isPartial) {
		live, err = a.Read(ctx, live.Name, account.Always)
	}
	if partial := record.Filter(live.Entries, isPartial); len(partial) > 0 {
		env.say("Warning: Hover lists %s of %s without a name, value or TTL, so the export is incomplete. A missing TTL is given as %d.",
			record.Count(len(partial)), live.Name, record.DefaultTTL)
	}
	return live, err
}

func countDistinct(entries []record.Entry) string {
	distinct, copied := record.Collapse(entries)
	if len(copied) > 0 {
		return fmt.Sprintf("%s (Hover holds %d of them more than once)", record.Count(len(distinct)), len(copied))
	}
	return record.Count(len(distinct))
}

func printParts(env Environment, parts []exportPart) error {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = part.text
	}
	if _, err := io.WriteString(env.Stdout, strings.Join(texts, "\n")); err != nil {
		return fmt.Errorf("the output is incomplete, so do not use it: %w", err)
	}
	return nil
}

// writeFiles replaces each file whole or not at all. One that fails does not stop the others.
func (job exportJob) writeFiles(env Environment, parts []exportPart) error {
	var failures []error
	for _, part := range parts {
		// The name is Hover's, and must not lead out of the folder.
		name := part.domain + job.format.extension
		if domain, err := record.ParseDomain(part.domain); err != nil || domain != part.domain || !filepath.IsLocal(name) {
			failures = append(failures, fmt.Errorf("Hover lists %q, which cannot name a file; export without --dir to see it", part.domain))
			continue
		}
		path := filepath.Join(job.dir, name)
		if err := job.checkReplaceable(path, part); err != nil {
			failures = append(failures, fmt.Errorf("%s was left as it is, since %w; "+
				"export to another folder, or add --force to replace it", path, err))
			continue
		}
		if err := userdir.WriteFile(path, []byte(part.text)); err != nil {
			failures = append(failures, fmt.Errorf("%s was not written; check --dir: %w", path, err))
			continue
		}
		env.say("Wrote %s", path)
	}
	if job.format.extension == terraformExtension && len(failures) < len(parts) && !requiresProvider(job.dir) {
		env.say("\nTerraform needs this block to find the provider. "+
			"Save it as %s, or add its entry to the required_providers that you have:\n\n%s",
			filepath.Join(job.dir, "providers.tf"), export.RequiredProviders)
	}
	return errors.Join(failures...)
}

// checkReplaceable says why a file that is already at the path must stay. It may be someone's only copy.
func (job exportJob) checkReplaceable(path string, part exportPart) error {
	if _, err := os.Lstat(path); job.force || err != nil {
		return nil //nolint:nilerr // there is no file, or the write will report the same fault
	}
	text, err := zonefile.ReadText(path)
	switch {
	case err != nil:
		return fmt.Errorf("it cannot be read (%w)", err)
	case job.format.extension == terraformExtension:
		// Git may have changed the line ends.
		if strings.ReplaceAll(text, "\r\n", "\n") != part.text {
			return errors.New("it differs from this export and may hold your edits")
		}
	case !zonefile.IsExportOf(text, part.domain):
		return fmt.Errorf("it is not an earlier export of %s", part.domain)
	}
	return nil
}

// providerRequirement finds the provider among a configuration's required_providers, in HCL or JSON.
var providerRequirement = regexp.MustCompile(`(?s)required_providers.*\bsource"?\s*[=:]\s*"[^"]*/hover"`)

func requiresProvider(dir string) bool {
	files, _ := os.ReadDir(dir) // what cannot be read does not count
	return slices.ContainsFunc(files, func(file os.DirEntry) bool {
		if extension := filepath.Ext(strings.TrimSuffix(file.Name(), ".json")); extension != terraformExtension && extension != ".tofu" {
			return false
		}
		text, _ := os.ReadFile(filepath.Join(dir, file.Name()))
		return providerRequirement.Match(text)
	})
}
