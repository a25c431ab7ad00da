package account

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"unicode"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/domainlock"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// ParseForwardURL checks a URL for a forward. It never quotes the text, which could hold a password.
func ParseForwardURL(text string) (string, error) {
	text = strings.TrimSpace(text)
	target, err := url.Parse(text)
	if err != nil || (target.Scheme != "http" && target.Scheme != "https") || strings.ContainsFunc(text, unicode.IsSpace) {
		return "", errors.New("give a whole http or https URL without spaces, such as \"https://example.org/page\"")
	}
	if err := record.CheckPunctuation(target.Hostname()); err != nil {
		return "", fmt.Errorf("the URL's host is not valid: %w", err)
	}
	if _, err := record.ParseHost(target.Hostname()); (err != nil && net.ParseIP(target.Hostname()) == nil) || target.User != nil {
		return "", errors.New("the URL needs a full host name, and no user or password, which every visitor would see")
	}
	return text, nil
}

// Forward reads a domain's web forward. No call lists them all, so it is not cached.
func (a *Account) Forward(ctx context.Context, name string) (hover.Forward, error) {
	d, err := a.domain(ctx, name)
	if err != nil {
		return hover.Forward{}, err
	}
	return a.client.Forward(ctx, d.listed)
}

// SettledForward is Forward once no other process is writing to the domain.
func (a *Account) SettledForward(ctx context.Context, name string) (forward hover.Forward, err error) {
	err = a.locked(ctx, name, func(d *domain, _ *domainlock.Lock) error {
		forward, err = a.client.Forward(ctx, d.listed)
		return err
	})
	return forward, err
}

// SetForward writes a domain's web forward where it differs. From, which may be nil, is what
// the caller last saw. Any other forward but the wanted one is a *RegistrarEditedError.
func (a *Account) SetForward(ctx context.Context, name string, from *hover.Forward, want hover.Forward) error {
	return a.locked(ctx, name, func(d *domain, lock *domainlock.Lock) error {
		live, err := a.client.Forward(ctx, d.listed)
		if err != nil || (isForward(live, want) && !live.StealthUnknown) {
			return err
		}
		if from != nil && live.URL != "" && !isForward(live, *from) && !isForward(live, want) {
			return &RegistrarEditedError{What: "the forward of " + d.name, Was: describeForward(*from), Now: describeForward(live)}
		}
		return d.writeChecked(ctx, lock, checkedWrite{
			what: "the forward", wanted: describeForward(want),
			entry: journal.Write{
				Subject: journal.Forward, Old: journal.ForwardValue(live.URL, live.Stealth), New: journal.ForwardValue(want.URL, want.Stealth),
			},
			send: func(ctx context.Context) error { return a.client.SetForward(ctx, d.listed, want) },
			read: func(ctx context.Context) (string, bool, error) {
				actual, err := a.client.Forward(ctx, d.listed)
				return describeForward(actual), isForward(actual, want), err
			},
		})
	})
}

// isForward reports whether live is want, as far as Hover says.
func isForward(live, want hover.Forward) bool {
	return record.SameURL(live.URL, want.URL) && (live.StealthUnknown || live.Stealth == want.Stealth)
}

func describeForward(f hover.Forward) string {
	return fmt.Sprintf("%q, stealth %t", cmp.Or(f.URL, "no forward"), f.Stealth)
}
