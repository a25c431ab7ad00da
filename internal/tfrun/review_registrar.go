package tfrun

import (
	"context"
	"maps"
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

func (v *reviewer) nameservers(info hover.Domain, prior *Resource, planned Resource) {
	own := v.intent(planned, actionOf(prior))
	if prior != nil {
		own.add(keeps, planned.holds()...)
	} else {
		own.add(writes, planned.holds()...)
	}
	v.addToLedger(own)
	isUnchanged := prior != nil && slices.Equal(prior.Hosts, planned.Hosts)
	if isUnchanged || len(info.Nameservers) == 0 || slices.Equal(planned.Hosts, info.Nameservers) {
		return
	}
	if prior == nil && info.DelegatedElsewhere() {
		v.foundByCreate = RegistrarValues{journal.Nameservers: journal.NameserversValue(info.Nameservers)}.records()
	}
	kind := ReplacesNameserversUnverified
	if planned.Verifies {
		kind = ReplacesNameservers
	}
	v.add(Finding{Kind: kind, Hosts: info.Nameservers})
	// A current nameserver must already have glue.
	inDomain := slices.DeleteFunc(slices.Clone(planned.Hosts), func(host string) bool {
		_, isInside := record.CutDomain(host, info.Name)
		return !isInside || slices.Contains(info.Nameservers, host)
	})
	if len(inDomain) > 0 {
		v.add(Finding{Kind: NeedsGlue, Hosts: inDomain})
	}
}

func (v *reviewer) settings(info hover.Domain, prior *Resource, planned Resource) {
	for _, setting := range slices.Sorted(maps.Keys(planned.Switches)) {
		var wasOn, wasKnown bool
		if prior != nil {
			wasOn, wasKnown = prior.Switches[setting]
		}
		switch live := info.Switches[setting]; {
		case live == hover.Unsupported:
			v.add(Finding{Kind: UnsupportedSetting, Setting: setting})
		case !planned.Switches[setting] && live != hover.Off && setting != hover.WhoisPrivacy && (wasOn || !wasKnown):
			v.add(Finding{Kind: TurnsOffSetting, Setting: setting})
		}
	}
}

// forward reads the forward that a new resource would replace.
// It warns where visitors do not reach Hover's web server, which does the forwarding.
func (v *reviewer) forward(ctx context.Context, info hover.Domain, prior *Resource, planned Resource) error {
	if prior == nil && v.run.checksNew(planned) {
		now, err := v.run.Forward(ctx, info.Name)
		if err != nil {
			return err
		}
		if wanted := planned.Registrar[journal.Forward]; wanted == nil || !record.SameURL(wanted.URL, now.URL) {
			v.foundByCreate = RegistrarValues{journal.Forward: journal.ForwardValue(now.URL, now.Stealth)}.records()
		}
	}
	if info.DelegatedElsewhere() {
		v.add(Finding{Kind: ForwardDelegated, Hosts: info.Nameservers})
		return nil
	}
	live, err := v.run.Read(ctx, info.Name, account.IfEmpty)
	addresses := record.Distinct(record.Filter(live.Entries, func(e record.Entry) bool {
		return e.Name == record.Apex && (e.Type == record.A || e.Type == record.AAAA)
	}))
	if err == nil && (len(addresses) != 1 || addresses[0].Content != hover.ParkingAddress) {
		v.add(Finding{Kind: ForwardNotReached})
	}
	return err
}
