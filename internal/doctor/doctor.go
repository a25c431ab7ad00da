// Package doctor tries the calls that the provider relies on, and reports how
// Hover answers by field names and types alone, so that the report can be shared.
package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

const (
	listDomains = "GET /api/domains"
	listRecords = "GET /api/control_panel/dns/{domain}"
)

// ErrDiffers means that the report is whole, and that not everything in it held.
var ErrDiffers = errors.New("some calls differ from what the provider expects; " +
	"please share the report, which holds no values from your account")

type doctor struct {
	report
	client  *hover.Client
	options hover.Options
}

// Writes asks for the write tests. The zero value asks for none.
type Writes struct {
	// Domain is in normal spelling.
	Domain string
	// DNSServers, where set, are asked in place of the domain's nameservers.
	DNSServers []string
	// Within runs the tests, given the domain as it was just read. It is where a caller locks the domain.
	// The tests send each write through the function that they are given.
	Within func(info hover.Domain, entries []record.Entry, tests func(account.JournaledWrite) error) error
}

// Run prints the report. Its error is for the person at the terminal, and not for sharing.
func Run(ctx context.Context, settings hover.Settings, options hover.Options, writes Writes, out io.Writer) error {
	d := &doctor{report: report{out: out}, options: options}
	d.options.Observe = d.observe
	settings, err := settings.WithSecretsFromFiles()
	if err != nil {
		return err
	}
	if d.client, err = hover.New(settings, d.options); err != nil {
		return err
	}
	d.line("version", options.Version)
	signInErr := d.signIn(ctx, settings)

	domains, err := d.client.Domains(ctx)
	if signInErr == nil && errors.As(err, new(*hover.SignInError)) {
		d.judgeSignIn(err)
	} else if signInErr == nil {
		d.judgeSignIn(nil)
	}
	if errors.As(err, new(*hover.SignInError)) || !d.judge(listDomains, err) {
		return cmp.Or(signInErr, err)
	}
	i := slices.IndexFunc(domains, func(domain hover.Domain) bool {
		return domain.Name == writes.Domain || (writes.Domain == "" && domain.UsesHoverDNS())
	})
	switch {
	case i < 0 && writes.Domain != "":
		return fmt.Errorf("%s is not in this Hover account, so nothing was written; check its spelling", writes.Domain)
	case len(domains) == 0:
		d.line("skipped", "the other calls: the account has no domain")
	default:
		domain := domains[max(i, 0)]
		// Without a working listing, the test record could not be cleaned up.
		if entries, canList := d.tryReads(ctx, domain); canList && writes.Domain != "" {
			err = writes.Within(domain, entries, func(journaled account.JournaledWrite) error {
				return d.tryWrites(ctx, domain, writes.DNSServers, journaled)
			})
		} else {
			d.line("skipped", "record writes: they need --write DOMAIN and a working listing")
		}
	}
	d.line("skipped", "writes of nameservers, settings and forwards, and reuse of a code: trying them could do harm")
	if d.troubled {
		err = errors.Join(err, ErrDiffers)
	}
	return cmp.Or(errors.Join(signInErr, err), ctx.Err())
}

// signIn goes through the three steps even where a session is saved, if that takes no mailed code.
func (d *doctor) signIn(ctx context.Context, settings hover.Settings) error {
	if settings.Username == "" || settings.Password == "" || settings.TOTPSecret == "" || settings.SessionCookie != "" {
		return nil
	}
	err := d.client.Login(ctx, nil)
	if !errors.As(err, new(*hover.SignInError)) {
		return nil
	}
	d.judgeSignIn(err)
	// A saved session may still serve, but the password must not be tried twice.
	settings.Password = ""
	d.client, _ = hover.New(settings, d.options) // these settings passed before
	return err
}

// judgeSignIn blames a failure on the last step that drew a reply.
func (d *doctor) judgeSignIn(err error) {
	steps := slices.DeleteFunc([]string{"GET /signin", "POST /signin/auth.json", "POST /signin/auth2.json"}, func(call string) bool {
		_, answered := d.last(call)
		return !answered
	})
	if len(steps) == 0 && errors.As(err, new(*hover.SignInPausedError)) {
		d.line("skipped", "the sign-in: it is paused after earlier ones were refused or throttled")
		return
	}
	if len(steps) == 0 && !errors.As(err, new(*hover.UnavailableError)) {
		d.line("skipped", "the sign-in: it needs HOVER_USERNAME, HOVER_PASSWORD and HOVER_TOTP_SECRET, and no HOVER_SESSION_COOKIE")
		return
	}
	final := "GET /signin"
	for i, call := range steps {
		if final = call; i < len(steps)-1 {
			d.judge(call, nil)
		}
	}
	exchange, _ := d.last(final)
	switch {
	case err != nil && !isProtocolTrouble(err):
		d.line("stopped", "after "+final,
			fmt.Sprintf("the credentials did not complete the sign-in (status %d, %s)", exchange.Status, outline(exchange.Body)))
	case d.judge(final, err):
		d.answer("the session cookie lasts", d.lifetime(exchange.Header))
	}
}

// isProtocolTrouble tells Hover's doing from a missing or wrong credential, which is nothing to report.
func isProtocolTrouble(err error) bool {
	return errors.As(err, new(*hover.BlockedError)) || errors.As(err, new(*hover.MalformedError)) ||
		errors.As(err, new(*hover.RefusedError)) || errors.As(err, new(*hover.ThrottledError)) ||
		errors.As(err, new(*hover.UnavailableError)) || errors.Is(err, context.Canceled)
}

func (d *doctor) lifetime(header http.Header) string {
	for _, cookie := range (&http.Response{Header: header}).Cookies() {
		left := max(time.Duration(cookie.MaxAge)*time.Second, cookie.Expires.Sub(d.options.Clock.Now()))
		if cookie.Name == "hoverauth" && left > 0 {
			return left.Round(time.Minute).String()
		}
	}
	return "until Hover ends it (no expiry is stated)"
}

func (d *doctor) tryReads(ctx context.Context, domain hover.Domain) (entries []record.Entry, canList bool) {
	_, err := d.client.Domain(ctx, domain.Listed)
	d.judge("GET /api/domains/{domain}", err)
	zones, err := d.client.AllRecords(ctx)
	listedAll := d.judge("GET /api/dns", err)
	_, err = d.client.Forward(ctx, domain.Listed)
	d.judge("GET /api/control_panel/forwards/{domain}", err)
	entries, err = d.client.Records(ctx, domain.Listed)
	canList = d.judge(listRecords, err)
	if listedAll && canList {
		d.answer("the two listings hold as many records", yesOrNo(len(zones[domain.Name]) == len(entries)))
	}

	d.seen = nil
	_, err = d.client.Records(ctx, "not-in-the-account.invalid")
	d.answer("listing an unknown domain", d.outcome(listRecords, err))
	return entries, canList
}

func (d *doctor) outcome(call string, err error) string {
	if err != nil {
		return d.describe(call, err)
	}
	return "accepted"
}
