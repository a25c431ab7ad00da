package account

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
)

const (
	// A registry may take a moment, so an acknowledged write is read back a few times.
	readBacks     = 3
	readBackPause = 2 * time.Second
)

// checkedWrite is a write that only reading back can confirm, since Hover's replies to it are unrecorded.
type checkedWrite struct {
	what, wanted string
	send         func(context.Context) error
	// read describes what Hover has, and reports whether that is what is wanted.
	read func(context.Context) (actual string, took bool, err error)
}

func (d *domain) writeChecked(ctx context.Context, write checkedWrite) error {
	what := write.what + " of " + d.name
	retry := d.account.client.NewBackoff()
	for {
		failure := write.send(ctx)
		if failure != nil && !hover.Is[*hover.UnknownOutcomeError](failure) {
			return fmt.Errorf("Could not change %s\n%w", what, failure)
		}
		actual, took, err := d.readBack(ctx, write, failure == nil)
		switch {
		case err != nil:
			return fmt.Errorf("Could not check the change to %s\nThe next plan will show whether it took effect: %w", what, err)
		case took:
			return nil
		case failure == nil:
			return &NoEffectError{What: what, Wanted: write.wanted, Actual: actual}
		case !hover.Is[*hover.UnavailableError](failure) || retry.Wait(ctx, failure) != nil:
			return fmt.Errorf("Could not change %s\n  wanted:  %s\n  actual:  %s\n\n%w", what, write.wanted, actual, failure)
		}
	}
}

func (d *domain) readBack(ctx context.Context, write checkedWrite, acknowledged bool) (actual string, took bool, err error) {
	readCtx, cancel := outlast(ctx, lookGrace)
	defer cancel()
	for read := 1; ; read++ {
		actual, took, err = write.read(readCtx)
		if err != nil || took || !acknowledged || read == readBacks || d.account.clock.Sleep(ctx, readBackPause) != nil {
			return actual, took, err
		}
	}
}

// reread updates the cached registration. The single-domain call is the less
// certain of the two, so the listing stands in for it.
func (d *domain) reread(ctx context.Context) (hover.Domain, error) {
	info, err := d.account.client.Domain(ctx, d.listed)
	if isRefusal(err) || hover.Is[*hover.MalformedError](err) {
		all, listErr := d.account.client.Domains(ctx)
		if i := slices.IndexFunc(all, func(listed hover.Domain) bool { return listed.Name == d.name }); listErr == nil && i >= 0 {
			info, err = all[i], nil
		}
	}
	if err != nil {
		return hover.Domain{}, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.info = info
	return info, nil
}

// SetNameservers delegates a domain to hosts that are sorted and in normal
// spelling, and gives those that it had before.
func (a *Account) SetNameservers(ctx context.Context, name string, hosts []string) (previous []string, err error) {
	err = a.inQueue(ctx, name, func(d *domain) error {
		previous = d.registration().Nameservers
		d.nameserversClaimed = true
		return d.setNameservers(ctx, hosts)
	})
	return previous, err
}

// RestoreNameservers puts hosts back, unless a resource set the delegation in this apply.
func (a *Account) RestoreNameservers(ctx context.Context, name string, hosts []string) error {
	err := a.inQueue(ctx, name, func(d *domain) error {
		if d.nameserversClaimed {
			return nil
		}
		return d.setNameservers(ctx, hosts)
	})
	if hover.Is[*GoneError](err) {
		return nil
	}
	return err
}

func (d *domain) setNameservers(ctx context.Context, hosts []string) error {
	if slices.Equal(d.registration().Nameservers, hosts) {
		return nil
	}
	return d.writeChecked(ctx, checkedWrite{
		what: "the nameservers", wanted: strings.Join(hosts, ", "),
		send: func(ctx context.Context) error { return d.account.client.SetNameservers(ctx, d.listed, hosts) },
		read: func(ctx context.Context) (string, bool, error) {
			info, err := d.reread(ctx)
			return strings.Join(info.Nameservers, ", "), slices.Equal(info.Nameservers, hosts), err
		},
	})
}

// SetSwitch writes a setting unless it is known to be as wanted.
func (a *Account) SetSwitch(ctx context.Context, name string, setting hover.Setting, on bool) error {
	judge := func(info hover.Domain) (actual string, asWanted bool) {
		isOn, known := info.Switches[setting].Bool()
		if !known {
			return "neither on nor off", false
		}
		return fmt.Sprint(isOn), isOn == on
	}
	return a.inQueue(ctx, name, func(d *domain) error {
		if _, asWanted := judge(d.registration()); asWanted {
			return nil
		}
		return d.writeChecked(ctx, checkedWrite{
			what: fmt.Sprintf("the %s setting", setting), wanted: fmt.Sprint(on),
			send: func(ctx context.Context) error { return a.client.SetSwitch(ctx, d.listed, setting, on) },
			read: func(ctx context.Context) (string, bool, error) {
				info, err := d.reread(ctx)
				actual, asWanted := judge(info)
				return actual, asWanted, err
			},
		})
	})
}
