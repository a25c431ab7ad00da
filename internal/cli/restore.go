package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/backup"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/restore"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/userdir"
)

var restoreCommand = command{
	name: "restore", arguments: "DOMAIN [FILE] [--dry-run] [--yes] [--prune]", takesArguments: true,
	summary: "Bring back the records of a restore point or a zone file",
	help: `Makes each name and type in FILE equal to the file, and removes what conflicts with
them by the CNAME rule. Other records are kept and listed. With no FILE it takes the
domain's newest restore point, passing over those of present, cleanup, ddns and doctor.

It prints the changes and asks. It saves a point of its own first, so a second
restore with no FILE undoes the first, and removes the records that the first added.
Nameservers and settings are left as they are.

  --dry-run  Print the changes, and write nothing
  --yes      Do not ask; needed where there is no terminal
  --prune    Remove the other records too, but for those that no point could bring back

HOVER_BACKUP_DIR names the folder of the points, as backup_dir does for the provider.`,
	prepare: func(flags *flag.FlagSet) action {
		var r restoreRun
		flags.BoolVar(&r.dryRun, "dry-run", false, "")
		flags.BoolVar(&r.yes, "yes", false, "")
		flags.BoolVar(&r.prune, "prune", false, "")
		return func(ctx context.Context, env Environment, args []string) (err error) {
			if len(args) < 1 || len(args) > 2 {
				return usageError{errors.New("give a domain, and at most one file")}
			}
			if r.domain, err = record.ParseDomain(args[0]); err != nil {
				return usageError{err}
			}
			r.env = env
			if err := r.open(args[1:]); err != nil {
				return err
			}
			return r.run(ctx)
		}
	},
}

// restoreRun is one run of the command.
type restoreRun struct {
	env                Environment
	domain, path       string
	dryRun, yes, prune bool
	file               restore.File
	// nameservers are those that a restore point noted.
	nameservers []string
}

// open reads the named file, or else the newest point. It never falls back on an older one.
func (r *restoreRun) open(named []string) (err error) {
	switch {
	case len(named) == 0:
		r.path, err = r.newestPoint()
	case named[0] == "": // an unset variable in a script
		err = usageError{errors.New("the file's name is empty")}
	default:
		r.path, err = userdir.Expand(named[0])
	}
	if err != nil {
		return err
	}
	point, isPoint, err := backup.ReadAny(r.path, r.domain)
	if err == nil {
		r.file, err = restore.NewFile(r.domain, point.Records, point.Added, isPoint)
	}
	if err != nil {
		return badFile(r.path, err)
	}
	r.nameservers = point.Nameservers
	saved := ""
	if isPoint {
		saved = fmt.Sprintf(", saved at %s by %s", point.Time.Format(pointTimeLayout), record.Printable(point.Origin))
	}
	r.env.say("Restoring %s from %s%s.", r.domain, r.path, saved)
	return nil
}

func badFile(path string, err error) error {
	return fmt.Errorf("nothing was changed, since %s cannot be restored: %w", path, err)
}

func (r *restoreRun) newestPoint() (string, error) {
	store, files, err := r.env.listPoints(r.domain)
	if err != nil {
		return "", err
	}
	if i := slices.IndexFunc(files, func(f backup.File) bool { return !backup.IsRoutine(f.Origin) }); i >= 0 {
		return files[i].Path, nil
	}
	if len(files) > 0 {
		return "", fmt.Errorf("every restore point of %s was saved by a certificate hook, a dynamic DNS update or doctor; "+
			"choose one with %q, and give its file", r.domain, program+" history "+r.domain)
	}
	return "", fmt.Errorf("%s Or give a zone file as FILE.", noPoints(store, r.domain))
}

func (r *restoreRun) run(ctx context.Context) error {
	hover, err := r.env.account()
	if err != nil {
		return err
	}
	live, err := hover.Read(ctx, r.domain, account.Always)
	if err != nil {
		return err
	}
	shown := r.file.Plan(live.Entries, r.prune)
	if err := r.file.Check(shown); err != nil {
		return badFile(r.path, err)
	}
	r.show(shown, live)
	switch {
	case shown.IsEmpty():
	case r.dryRun:
		r.env.say("This was a dry run, so nothing was changed.")
		return nil
	default:
		if err := r.confirm(ctx); err != nil {
			return err
		}
		if err := r.write(ctx, hover, shown); err != nil {
			return err
		}
	}
	if len(shown.Blocked) > 0 {
		return fmt.Errorf("the CNAME rule kept out %s; remove what is in the way in Hover's control panel, and then run:\n\n  %s",
			record.Count(len(shown.Blocked)), r.again())
	}
	return nil
}

func (r *restoreRun) show(plan restore.Plan, live account.Live) {
	var text strings.Builder
	if plan.IsEmpty() {
		fmt.Fprintf(&text, "Nothing to change in %s.\n", r.domain)
	} else {
		fmt.Fprintf(&text, "Changes to %s:\n", r.domain)
	}
	for _, change := range plan.Changes() {
		fmt.Fprintf(&text, "  %s\n", change)
	}
	pasted := record.Filter(plan.Written(), record.Record.LooksPasted)
	for _, list := range []struct {
		heading string
		records []record.Record
	}{
		{"Check these for no-break spaces or curly quotes, which break an SPF or DKIM record unseen", pasted},
		{"Kept, though not in the file (--prune removes them)", plan.Prunable},
		{"Kept, though not in the file (restore never removes these)", plan.Kept},
		{"Neither written nor removed, since Hover has no call for the type or a zone file cannot express the record", r.file.Noted},
		{"Not restored, since a CNAME cannot share its name with a record that must stay", plan.Blocked},
	} {
		if len(list.records) > 0 {
			fmt.Fprintf(&text, "\n%s:\n%s\n", list.heading, record.FullTable(r.domain, list.records))
		}
	}
	if moved := movedNameservers(r.nameservers, live.Nameservers); moved != "" {
		fmt.Fprintf(&text, "\nThe nameservers have changed since, and restore leaves them as they are:\n  %s\n", moved)
	}
	r.env.print(text.String())
	for _, finding := range r.file.HostHabits(plan) {
		r.env.say("\nWarning (%s): %s\n  %s", finding.Rule, finding.Record, finding.Message)
	}
}

func (r *restoreRun) confirm(ctx context.Context) error {
	if r.yes {
		return nil
	}
	if stdin, isFile := r.env.Stdin.(*os.File); !isFile || !term.IsTerminal(int(stdin.Fd())) {
		return fmt.Errorf("nothing was changed, since there is no terminal to ask at. To make these changes, run:\n\n  %s --yes", r.again())
	}
	r.env.say("")
	answer, err := newPrompter(r.env).ask(ctx, `word "yes" to make these changes`, echoed)
	if err == nil && !slices.Contains([]string{"yes", "y"}, strings.ToLower(strings.TrimSpace(answer))) {
		r.env.say("Nothing was changed.")
		return exitStatus(failed)
	}
	return err
}

var errChangedSinceShown = errors.New("its records changed after these changes were shown, so nothing was written")

// write reads the domain again, since the question may have stood for any length of time.
func (r *restoreRun) write(ctx context.Context, hover *account.Account, shown restore.Plan) error {
	var before []record.Entry
	request := account.Request{Domain: r.domain, Origin: backup.OriginRestore, Progress: r.progress}
	result, err := hover.Change(ctx, request, func(live account.Live) (reconcile.Plan, error) {
		plan := r.file.Plan(live.Entries, r.prune)
		if !plan.IsWithin(shown) {
			return reconcile.Plan{}, errChangedSinceShown
		}
		before = live.Entries
		return plan.Plan, nil
	})
	if result.RestorePoint != "" {
		r.noteAdded(result, before)
		r.env.say("The records as they were are saved. To go back to them, run:\n\n  %s\n", restoreLine(r.domain, result.RestorePoint))
	}
	if err != nil {
		// The error is not wrapped, so that the command comes last, after an interrupt too.
		// It names the file, since a bare restore would now undo this one.
		return fmt.Errorf("the restore of %s did not finish: %v%s\n\nTo finish it, run:\n\n  %s",
			r.domain, err, advice(err), r.again()) //nolint:errorlint // see above
	}
	r.env.say("Restored %s. If Terraform manages these records, its next apply will redo the change unless you revert the configuration.",
		r.domain)
	return nil
}

func (r *restoreRun) progress(done, total int, next []reconcile.Change) {
	for _, change := range next {
		r.env.say("[%d/%d] %s", done+1, total, change)
	}
}

func (r *restoreRun) noteAdded(result account.Result, before []record.Entry) {
	existed := record.Keys(record.Records(before))
	added := record.Filter(result.Written, func(written record.Record) bool { return !existed[written.Key()] })
	if len(added) == 0 {
		return
	}
	if err := backup.NoteAdded(result.RestorePoint, r.domain, added); err != nil {
		r.env.say("Warning: going back will keep the records that this restore added, unless you give --prune: %v", err)
	}
}

// again is this command with its file named, which converges however often it is run.
func (r *restoreRun) again() string {
	line := restoreLine(r.domain, r.path)
	if r.prune {
		line += " --prune"
	}
	if r.yes {
		line += " --yes"
	}
	return line
}

// restoreLine gives a command that is safe to paste, in any folder.
func restoreLine(domain, path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return strings.Join([]string{program, "restore", domain, shellWord(runtime.GOOS, path)}, " ")
}

var plainWord = regexp.MustCompile(`^[\w./:+-]+$`)

// shellWord quotes for a POSIX shell, or on Windows for PowerShell and, where it can, for cmd too.
func shellWord(goos, text string) string {
	switch {
	case plainWord.MatchString(text):
		return text
	case goos != "windows":
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	case strings.ContainsAny(text, "$`%“”„"):
		return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’").Replace(text) + "'"
	default:
		return `"` + text + `"`
	}
}
