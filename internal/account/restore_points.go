package account

import (
	"context"
	"errors"
	"strconv"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/backup"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
)

// saveRestorePoint saves the cached records before the first write to the domain. The caller holds the mutex.
func (d *domain) saveRestorePoint(ctx context.Context) (path string, err error) {
	if d.savedRestorePoint {
		return "", nil
	}
	path, err = d.account.saveRestorePoint(ctx, d.live())
	d.savedRestorePoint = err == nil
	return path, err
}

// saveRestorePoint fails only for a folder that the user named. Any other failure is a warning.
func (a *Account) saveRestorePoint(ctx context.Context, live Live) (string, error) {
	if a.History().IsOff() {
		return "", nil
	}
	// The journal comes first, so that no point names a run that is not known. Its failure is for the first write to report.
	journalErr := a.journal.Note()
	point := backup.Point{Domain: live.Name, Origin: a.options.Run.Origin, Run: a.RunID(), Nameservers: live.Nameservers}
	point.SetEntries(live.Entries)
	for _, subject := range []journal.Subject{journal.Locked, journal.AutoRenew, journal.WhoisPrivacy} {
		value := "unknown"
		if on, known := live.Switches[Settings[subject]].Bool(); known {
			value = strconv.FormatBool(on)
		}
		point.Settings = append(point.Settings, backup.Setting{Name: string(subject), Value: value})
	}
	path, err := a.options.Backups.Save(point)
	if unsaved, failed := errors.AsType[*backup.SaveError](err); failed && !unsaved.Named {
		if journalErr == nil {
			a.warn(ctx, &NoRestorePointError{Domain: live.Name, Err: err})
		} else if !a.warnedOfJournal.Swap(true) {
			a.warn(ctx, &NoJournalError{NoRestorePoint: true, Err: unsaved.Err})
		}
		return "", nil
	}
	if err == nil {
		a.options.Logger.InfoContext(ctx, "Saved a restore point", "domain", live.Name, "file", path)
	}
	return path, err
}

func (a *Account) warn(ctx context.Context, err error) {
	a.options.Logger.WarnContext(ctx, "Going on without a restore point or a journal", "cause", err.Error())
	if a.options.Warn != nil {
		a.options.Warn(err)
	}
}
