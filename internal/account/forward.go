package account

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// SameURL ignores how the scheme and host are spelled, and the slash of an empty path.
func SameURL(a, b string) bool {
	normal := func(text string) string {
		parsed, err := url.Parse(strings.TrimSpace(text))
		if err != nil {
			return text
		}
		host, _ := record.ParseHost(parsed.Hostname())
		parsed.Host, parsed.Path = host+":"+parsed.Port(), cmp.Or(parsed.Path, "/")
		return parsed.String()
	}
	return normal(a) == normal(b)
}

// Forward reads a domain's web forward. No call lists them all, so it is not cached.
func (a *Account) Forward(ctx context.Context, name string) (hover.Forward, error) {
	d, err := a.domain(ctx, name)
	if err != nil {
		return hover.Forward{}, err
	}
	return a.client.Forward(ctx, d.listed)
}

// SetForward writes a domain's web forward where it differs.
func (a *Account) SetForward(ctx context.Context, name string, want hover.Forward) error {
	describe := func(f hover.Forward) string {
		return fmt.Sprintf("%q, stealth %t", cmp.Or(f.URL, "no forward"), f.Stealth)
	}
	return a.inQueue(ctx, name, func(d *domain) error {
		read := func(ctx context.Context) (string, bool, error) {
			actual, err := a.client.Forward(ctx, d.listed)
			return describe(actual), SameURL(actual.URL, want.URL) && actual.Stealth == want.Stealth, err
		}
		if _, same, err := read(ctx); err != nil || same {
			return err
		}
		return d.writeChecked(ctx, checkedWrite{
			what: "the forward", wanted: describe(want), read: read,
			send: func(ctx context.Context) error { return a.client.SetForward(ctx, d.listed, want) },
		})
	})
}
