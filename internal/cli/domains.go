package cli

import (
	"cmp"
	"context"
	"flag"
	"slices"
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
)

var domainsCommand = command{
	name: "domains", arguments: "[--json]",
	summary: "Print the domains, soonest renewal first",
	help: `Prints each domain with its renewal date, settings and nameservers, soonest renewal
first. It only reads, and prints no contact details.

  --json  Print one array, with the keys of the hover_domains data source`,
	prepare: func(flags *flag.FlagSet) action {
		asJSON := flags.Bool("json", false, "")
		return func(ctx context.Context, env Environment, _ []string) error { return listDomains(ctx, env, *asJSON) }
	},
}

// listedDomain is an element of domains --json. What Hover does not state is nil.
type listedDomain struct {
	Domain         string   `json:"domain"`
	Status         *string  `json:"status"`
	RegisteredDate *string  `json:"registered_date"`
	RenewalDate    *string  `json:"renewal_date"`
	AutoRenew      *bool    `json:"auto_renew"`
	Locked         *bool    `json:"locked"`
	WhoisPrivacy   *bool    `json:"whois_privacy"`
	Nameservers    []string `json:"nameservers"`
	UsesHoverDNS   bool     `json:"uses_hover_dns"`
}

func listDomains(ctx context.Context, env Environment, asJSON bool) error {
	a, err := env.account()
	if err != nil {
		return err
	}
	domains, err := a.Domains(ctx)
	if err != nil {
		return err
	}
	// They come sorted by name. ISO dates sort as text, and "unknown" sorts last.
	renewal := func(info hover.Domain) string { return cmp.Or(info.RenewalDate, notStated) }
	slices.SortStableFunc(domains, func(a, b hover.Domain) int { return cmp.Compare(renewal(a), renewal(b)) })

	listed, rows := make([]listedDomain, len(domains)), make([][]string, len(domains))
	for i, info := range domains {
		setting := func(name string, which hover.Setting) string {
			words := map[hover.Switch]string{hover.On: "on", hover.Off: "off", hover.Unsupported: "unsupported"}
			return name + "=" + cmp.Or(words[info.Switches[which]], notStated)
		}
		listed[i], rows[i] = describeDomain(info), []string{
			info.Name, renewal(info), setting("auto_renew", hover.AutoRenew), setting("locked", hover.Locked),
			setting("whois_privacy", hover.WhoisPrivacy), cmp.Or(strings.Join(info.Nameservers, " "), notStated),
		}
	}
	if asJSON {
		return writeJSON(env.Stdout, listed)
	}
	return writeColumns(env.Stdout, rows)
}

func describeDomain(info hover.Domain) listedDomain {
	text := func(value string) *string {
		if value == "" {
			return nil
		}
		return &value
	}
	setting := func(which hover.Setting) *bool {
		if on, known := info.Switches[which].Bool(); known {
			return &on
		}
		return nil
	}
	return listedDomain{
		Domain: info.Name, Status: text(info.Status), RegisteredDate: text(info.RegisteredDate), RenewalDate: text(info.RenewalDate),
		AutoRenew: setting(hover.AutoRenew), Locked: setting(hover.Locked), WhoisPrivacy: setting(hover.WhoisPrivacy),
		Nameservers: append([]string{}, info.Nameservers...), UsesHoverDNS: info.UsesHoverDNS(),
	}
}
