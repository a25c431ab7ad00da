package account

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/clock"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/domainlock"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

const (
	// A registry may take a moment, so an acknowledged write is read back a few times.
	readBacks     = 3
	readBackPause = 2 * time.Second
	// registrationAge is how old a registration may be for a write that is decided on it.
	registrationAge = 2 * time.Minute
)

// Settings gives Hover's name for each setting.
var Settings = map[journal.Subject]hover.Setting{
	journal.Locked: hover.Locked, journal.AutoRenew: hover.AutoRenew, journal.WhoisPrivacy: hover.WhoisPrivacy,
}

// checkedWrite is a write that only reading back can confirm, since Hover's replies to it are unrecorded.
type checkedWrite struct {
	what, wanted string
	entry        journal.Write
	send         func(context.Context) error
	// read describes what Hover has, and reports whether that is what is wanted.
	read func(context.Context) (actual string, took bool, err error)
}

func (d *domain) writeChecked(ctx context.Context, lock *domainlock.Lock, write checkedWrite) error {
	write.entry.Domain = d.name
	if err := d.account.addToJournal(ctx, journal.Line{Write: &write.entry}); err != nil {
		return err
	}
	d.advance(lock)
	err := d.sendChecked(ctx, write)
	d.account.noteOutcome(ctx, &write.entry, nil, err)
	return err
}

func (d *domain) sendChecked(ctx context.Context, write checkedWrite) error {
	retry := d.account.client.NewBackoff()
	for {
		failure := write.send(ctx)
		failed := &RegistrarError{What: write.what + " of " + d.name, Wanted: write.wanted, Err: failure}
		if failure != nil && !errors.As(failure, new(*hover.UnknownOutcomeError)) {
			return failed
		}
		actual, took, err := d.readBack(ctx, write, failure == nil)
		if err != nil {
			failed.Err = &UncheckedError{Failure: failure, ReadErr: err}
			return failed
		}
		if took {
			return nil
		}
		failed.Actual = actual
		if !errors.As(failure, new(*hover.UnavailableError)) || retry.Wait(ctx, failure) != nil {
			return failed
		}
	}
}

func (d *domain) readBack(ctx context.Context, write checkedWrite, acknowledged bool) (actual string, took bool, err error) {
	readCtx, cancel := clock.WithGracePeriod(ctx, rereadGrace)
	defer cancel()
	for read := 1; ; read++ {
		actual, took, err = write.read(readCtx)
		if err != nil || took || !acknowledged || read == readBacks || d.account.options.Clock.Sleep(ctx, readBackPause) != nil {
			return actual, took, err
		}
	}
}

// SettledDomain reads a domain's registration afresh, once no other process is writing to the domain.
func (a *Account) SettledDomain(ctx context.Context, name string) (info hover.Domain, err error) {
	err = a.locked(ctx, name, func(d *domain, lock *domainlock.Lock) error {
		info, err = d.rereadRegistration(ctx, lock)
		return err
	})
	return info, err
}

// currentRegistration reads again only where another process wrote, or the cached one is old.
func (d *domain) currentRegistration(ctx context.Context, lock *domainlock.Lock) (hover.Domain, error) {
	if cached := d.registration(); cached.count == lock.Count() && d.account.isYoungerThan(registrationAge, cached.readAt) {
		return cached.Domain, nil
	}
	return d.rereadRegistration(ctx, lock)
}

// rereadRegistration updates the cached registration. The single-domain call is the less
// certain of the two, so the listing stands in for it.
func (d *domain) rereadRegistration(ctx context.Context, lock *domainlock.Lock) (hover.Domain, error) {
	info, err := d.account.client.Domain(ctx, d.listed)
	if hover.IsRefusal(err) || errors.As(err, new(*hover.MalformedError)) {
		all, listErr := d.account.client.Domains(ctx)
		if i := slices.IndexFunc(all, func(listed hover.Domain) bool { return listed.Name == d.name }); listErr == nil && i >= 0 {
			info, err = all[i], nil
		}
	}
	if err != nil {
		d.editRegistration(func(r *registration) { r.readAt = time.Time{} })
		return hover.Domain{}, err
	}
	d.editRegistration(func(r *registration) {
		*r = registration{Domain: info, count: lock.Count(), readAt: d.account.options.Clock.Now()}
	})
	return info, nil
}

// NameserverChange is a delegation to write. Hosts are sorted and in normal spelling.
type NameserverChange struct {
	Domain string
	// From, where it is set, is what the caller last saw. Any other delegation but To is a *RegistrarEditedError.
	From, To []string
	// Skip, which may be nil, is asked once the domain is locked, and can call the write off.
	Skip func() bool
}

// SetNameservers delegates a domain, and gives the hosts that it had before.
func (a *Account) SetNameservers(ctx context.Context, change NameserverChange) (previous []string, err error) {
	err = a.locked(ctx, change.Domain, func(d *domain, lock *domainlock.Lock) error {
		info, err := d.currentRegistration(ctx, lock)
		previous = info.Nameservers
		if err != nil || slices.Equal(previous, change.To) || (change.Skip != nil && change.Skip()) {
			return err
		}
		if len(change.From) > 0 && len(previous) > 0 && !slices.Equal(previous, change.From) {
			return &RegistrarEditedError{What: "the nameservers of " + d.name, Was: HostList(change.From), Now: HostList(previous)}
		}
		if err := d.saveBeforeDelegating(ctx, lock); err != nil {
			return err
		}
		return d.writeChecked(ctx, lock, checkedWrite{
			what: "the nameservers", wanted: HostList(change.To),
			entry: journal.Write{Subject: journal.Nameservers, Old: journal.NameserversValue(previous), New: journal.NameserversValue(change.To)},
			send:  func(ctx context.Context) error { return a.client.SetNameservers(ctx, d.listed, change.To) },
			read: func(ctx context.Context) (string, bool, error) {
				info, err := d.rereadRegistration(ctx, lock)
				return HostList(info.Nameservers), slices.Equal(info.Nameservers, change.To), err
			},
		})
	})
	return previous, err
}

// HostList joins hosts for a message, with any control character escaped.
func HostList(hosts []string) string { return record.Printable(strings.Join(hosts, ", ")) }

// saveBeforeDelegating goes on with a warning where Hover will not list the records, which this write does not touch.
func (d *domain) saveBeforeDelegating(ctx context.Context, lock *domainlock.Lock) error {
	if d.savedRestorePoint || d.account.History().IsOff() {
		return nil
	}
	if err := d.loadForWrite(ctx, lock, registrationAge); err != nil {
		d.account.warn(ctx, &NoRestorePointError{Domain: d.name, Err: err})
		return ctx.Err()
	}
	_, err := d.saveRestorePoint(ctx)
	return err
}

// SetSwitch writes a setting unless it is known to be as wanted. Confirmed is false
// where Hover acknowledged the write and gives no value for the setting.
func (a *Account) SetSwitch(ctx context.Context, name string, setting hover.Setting, on bool) (confirmed bool, err error) {
	err = a.locked(ctx, name, func(d *domain, lock *domainlock.Lock) error {
		info, err := d.currentRegistration(ctx, lock)
		if isOn, known := info.Switches[setting].Bool(); err != nil || (known && isOn == on) {
			confirmed = err == nil
			return err
		}
		entry := journal.Write{Old: journal.SettingValue(info.Switches[setting].Bool()), New: journal.SettingValue(on, true)}
		for subject, named := range Settings {
			if named == setting {
				entry.Subject = subject
			}
		}
		var sendErr error
		return d.writeChecked(ctx, lock, checkedWrite{
			what: fmt.Sprintf("the %s setting", setting), wanted: strconv.FormatBool(on), entry: entry,
			send: func(ctx context.Context) error {
				sendErr = a.client.SetSwitch(ctx, d.listed, setting, on)
				return sendErr
			},
			read: func(ctx context.Context) (string, bool, error) {
				info, err := d.rereadRegistration(ctx, lock)
				isOn, known := info.Switches[setting].Bool()
				confirmed = known
				if !known {
					return "neither on nor off", sendErr == nil && info.Switches[setting] == hover.Unset, err
				}
				return strconv.FormatBool(isOn), isOn == on, err
			},
		})
	})
	return confirmed, err
}
