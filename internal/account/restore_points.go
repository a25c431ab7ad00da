package account

import (
	"context"
	"errors"
	"strconv"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/backup"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// saveRestorePoint saves the cached records before the first write to the domain. The caller holds the turn.
func (d *domain) saveRestorePoint(ctx context.Context, origin string) (path string, err error) {
	if d.savedRestorePoint {
		return "", nil
	}
	path, err = d.account.saveRestorePoint(ctx, origin, d.live())
	d.savedRestorePoint = err == nil
	return path, err
}

// saveRestorePoint fails only for a folder that the user named. Any other failure is a warning.
func (a *Account) saveRestorePoint(ctx context.Context, origin string, live Live) (string, error) {
	if !a.keepsRestorePoints() {
		return "", nil
	}
	point := backup.Point{Domain: live.Name, Origin: origin, Nameservers: live.Nameservers, Records: record.Distinct(live.Entries)}
	for _, s := range []struct {
		name    string
		setting hover.Setting
	}{{"locked", hover.Locked}, {"auto_renew", hover.AutoRenew}, {"whois_privacy", hover.WhoisPrivacy}} {
		value := "unknown"
		if on, known := live.Switches[s.setting].Bool(); known {
			value = strconv.FormatBool(on)
		}
		point.Settings = append(point.Settings, backup.Setting{Name: s.name, Value: value})
	}
	path, err := a.options.Backups.Save(point)
	if unsaved, failed := errors.AsType[*backup.SaveError](err); failed && !unsaved.Named {
		a.warn(ctx, &NoRestorePointError{Domain: live.Name, Err: err})
		return "", nil
	}
	if err == nil {
		a.options.Logger.InfoContext(ctx, "Saved a restore point", "domain", live.Name, "file", path)
	}
	return path, err
}

func (a *Account) keepsRestorePoints() bool {
	return a.options.Backups != nil && !a.options.Backups.IsOff()
}

func (a *Account) warn(ctx context.Context, err error) {
	a.options.Logger.WarnContext(ctx, "Going on without a restore point", "cause", err.Error())
	if a.options.Warn != nil {
		a.options.Warn(err)
	}
}
