package cli

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/backup"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/restore"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/userdir"
)

var restoreCommand = command{
	name: "restore", arguments: "DOMAIN [FILE] [--dry-run] [--yes] [--prune]", takesArguments: true,
	summary: "Make a domain's records match a restore point or a zone file",
	help: `Sets each name and type in FILE to the values that FILE has, and removes any record
that conflicts with a CNAME there. It keeps all other records. It shows the changes
and asks. It does not change nameservers or settings; to reverse an apply, use undo.

With no FILE, it proposes the domain's newest restore point: the copy of its records
that was saved before the last apply, undo or restore. If the last restore stopped
halfway, it offers to finish it instead. With --yes, give a FILE. Otherwise restore
writes nothing and exits with 2.

  --dry-run  Print the changes and the records that are kept, and write nothing
  --yes      Do not ask; needed where there is no terminal
  --prune    Also delete the records that are not in FILE, except any that the
             provider could not create again

Set HOVER_BACKUP_DIR if the provider has a backup_dir.`,
	prepare: func(flags *flag.FlagSet) action {
		var r restoreRun
		flags.BoolVar(&r.dryRun, "dry-run", false, "")
		flags.BoolVar(&r.yes, "yes", false, "")
		flags.BoolVar(&r.prune, "prune", false, "")
		return func(ctx context.Context, env Environment, args []string) (err error) {
			if len(args) < 1 || len(args) > 2 {
				return usageError{errors.New("give a domain, and at most one file")}
			}
			r.domain, err = record.ParseDomain(args[0])
			if err != nil {
				return usageError{err}
			}
			r.env = env
			err = r.open(args[1:])
			switch {
			case len(args) == 1 && r.yes && !r.dryRun:
				return guessError{cmp.Or(err, fmt.Errorf("nothing was changed, since --yes needs a FILE. "+
					"The likeliest is %s. If you mean that one, run:\n\n  %s", r.source(), r.again()))}
			case err != nil:
				return err
			default:
				env.say("Restoring %s from %s.", r.domain, r.source())
				return r.run(ctx)
			}
		}
	},
}

// restoreRun is one run of the command.
type restoreRun struct {
	env                Environment
	domain, path       string
	dryRun, yes, prune bool
	file               restore.File
	// point has only its records where the file is no restore point.
	point backup.Point
	kind  backup.FileKind
	// continuesRun means that this finishes an earlier restore of the same file.
	continuesRun bool
}

// open reads the named file, or else the proposed one. It never falls back on an older one.
func (r *restoreRun) open(named []string) (err error) {
	switch {
	case len(named) == 0:
		err = r.propose()
	case named[0] == "": // an unset variable in a script
		err = usageError{errors.New("the file's name is empty")}
	default:
		r.path, err = userdir.Expand(named[0])
	}
	if err != nil {
		return err
	}
	point, kind, err := backup.ReadAny(r.path, r.domain)
	isPoint := kind == backup.PointFile
	if err == nil {
		r.file, err = restore.NewFile(r.domain, point.Entries(), point.Added, isPoint)
	}
	if err != nil {
		return badFile(r.path, err)
	}
	r.point, r.kind = point, kind
	r.file.SkipsCNAMEConflicts = kind == backup.ExportFile // people edit exports
	return nil
}

// source names the file, with who saved it if it is a restore point.
func (r *restoreRun) source() string {
	if r.kind != backup.PointFile {
		return r.path
	}
	return fmt.Sprintf("%s, saved at %s by %s", r.path, r.point.Time.Format(pointTimeLayout), record.Printable(r.point.Origin))
}

func badFile(path string, err error) error {
	return fmt.Errorf("nothing was changed, since %s cannot be restored: %w", path, err)
}

func (r *restoreRun) run(ctx context.Context) error {
	store, err := r.env.store()
	if err != nil {
		return err
	}
	store.KeepFromPruning(r.path, r.point.Run)
	start := journal.Start{Origin: journal.OriginRestore}
	start.Restores = &journal.Restore{File: fullPath(r.path), Prune: r.prune, Digest: digestOf(r.point)}
	// Continue a stopped restore of this file, unless the user gave a different label.
	label, _ := journal.ParseLabel(r.env.Getenv(journal.LabelVariable)) // accountWith reports a bad one
	stopped := r.stoppedRestore(store)
	if stopped.Restores != nil && stopped.Restores.File == start.Restores.File && (label == "" || label == stopped.Label) {
		start.ID, r.continuesRun = stopped.ID, true // so that one undo reverses both halves
		store.KeepFromPruning(stopped.ID)
		if stopped.Restores.Digest != start.Restores.Digest {
			r.env.say("Warning: %s has changed since its last restore, which stopped halfway. "+
				"If an export has replaced it, restore a copy of the earlier file.", r.path)
		}
	}
	hover, err := r.env.accountWith(store, start)
	if err != nil {
		return err
	}
	live, err := readToShow(ctx, hover, r.domain)
	if err != nil {
		return err
	}
	shown := r.file.Plan(live.Entries, r.prune)
	// Points and exports hold records that Hover accepted, so an invalid one only causes a warning.
	if err := r.file.Check(shown); err != nil && r.kind == backup.OtherZoneFile {
		return badFile(r.path, err)
	} else if err != nil {
		r.env.say("Warning: check these before you go on:\n  %s", strings.ReplaceAll(err.Error(), "\n", "\n  "))
	}
	r.show(shown)
	defer r.warnOfNameservers(store, live.Nameservers)
	switch {
	case shown.IsEmpty():
	case r.dryRun:
		r.env.say("This was a dry run, so nothing was changed.")
		return nil
	default:
		if err := r.env.confirm(ctx, r.yes, r.again()); err != nil {
			return err
		}
		if err := r.write(ctx, hover, shown); err != nil {
			return err
		}
	}
	if len(shown.Blocked) > 0 {
		return fmt.Errorf("a CNAME conflict kept %s from being restored; remove what is in the way in Hover's control panel, "+
			"and then run:\n\n  %s",
			record.Count(len(shown.Blocked)), r.again())
	}
	if !r.dryRun && (r.continuesRun || !shown.IsEmpty()) {
		hover.NoteFinished(ctx)
	}
	return nil
}

func (r *restoreRun) show(plan restore.Plan) {
	var text strings.Builder
	habits := r.file.HostHabits(plan)
	if plan.IsEmpty() {
		fmt.Fprintf(&text, "Nothing to change in %s.\n", r.domain)
	} else {
		fmt.Fprintf(&text, "Changes to %s:\n", r.domain)
	}
	for _, change := range plan.Changes() {
		fmt.Fprintf(&text, "  %s\n", change)
	}
	pasted := record.Filter(plan.Written(), record.Record.LooksPasted)
	if kept := len(plan.Prunable) + len(plan.Kept); kept > 0 && !r.dryRun {
		fmt.Fprintf(&text, "\nKept, though not in the file: %s. --dry-run lists them.\n", record.Count(kept))
		plan.Prunable, plan.Kept = nil, nil
	}
	for _, list := range []struct {
		heading string
		records []record.Record
	}{
		{"Check these for no-break spaces or curly quotes, which break an SPF or DKIM record unseen", pasted},
		{"Kept, though not in the file (--prune removes them)", plan.Prunable},
		{"Kept, though not in the file (restore never removes these)", plan.Kept},
		{"Not restored, since Hover lacks the type or the record is not valid", r.file.Noted},
		{"Not restored, since a CNAME cannot share its name with a record that must stay", plan.Blocked},
	} {
		if len(list.records) > 0 {
			fmt.Fprintf(&text, "\n%s:\n%s\n", list.heading, record.FullTable(r.domain, list.records))
		}
	}
	r.env.print(text.String())
	for _, finding := range habits {
		r.env.say("\nWarning (%s): %s\n  %s", finding.Rule, finding.Record, finding.Message)
	}
}

// warnOfNameservers comes last, so that no one takes a domain that is still delegated elsewhere for restored.
func (r *restoreRun) warnOfNameservers(store *backup.Store, now []string) {
	moved := movedNameservers(r.point.Nameservers, now)
	if moved == "" {
		return
	}
	next := "To change them back, use hover_nameservers or Hover's control panel."
	if ids := r.runsThatMovedNameservers(store, now); len(ids) > 0 {
		next = "To undo the whole run that changed them:\n\n  " + undoLine(ids)
	}
	r.env.say("\nWarning: the nameservers of %s have changed since the restore point, and restore does not change them:\n  %s\n%s",
		r.domain, moved, next)
}

// runsThatMovedNameservers gives, newest first, the runs that lead from the point's nameservers to those of now.
func (r *restoreRun) runsThatMovedNameservers(store *backup.Store, now []string) (ids []string) {
	list, _ := listRuns(r.env, store) // without a journal there is no such run
	for _, run := range list.Runs {
		writes := journal.WritesTo([]journal.Run{run}, r.domain, journal.Nameservers)
		if len(writes) == 0 || writes[0].Old == nil || !slices.Equal(writes[len(writes)-1].New.Hosts, now) {
			continue
		}
		ids, now = append(ids, run.ID), writes[0].Old.Hosts
		if movedNameservers(r.point.Nameservers, now) == "" {
			return ids
		}
	}
	return nil
}

// write reads the domain again, since the question may have stood for any length of time.
func (r *restoreRun) write(ctx context.Context, hover *account.Account, shown restore.Plan) error {
	var before []record.Entry
	request := account.Request{Domain: r.domain, KeepGoing: true, Progress: r.env.progress("")}
	result, err := hover.Change(ctx, request, func(live account.Live) (reconcile.Plan, error) {
		plan := r.file.Plan(live.Entries, r.prune)
		if !plan.IsWithin(shown) {
			return reconcile.Plan{}, changedSinceShown(r.domain)
		}
		before = live.Entries
		return plan.Plan, nil
	})
	if result.RestorePoint != "" {
		r.noteAdded(result, before)
		back := restoreLine(r.domain, result.RestorePoint)
		if r.continuesRun { // that point has the records as the first half left them
			back = undoLine([]string{hover.RunID()})
		}
		r.env.say("The earlier records are saved. To go back to them, run:\n\n  %s\n", back)
	}
	if err != nil {
		return unfinished("the restore of "+r.domain, err, r.again())
	}
	r.env.say("Restored the records of %s. %s", r.domain, revertAdvice)
	return nil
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
	return strings.Join([]string{program, "restore", domain, shellWord(runtime.GOOS, fullPath(path))}, " ")
}

// fullPath gives the path as it is where the working directory is gone.
func fullPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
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
