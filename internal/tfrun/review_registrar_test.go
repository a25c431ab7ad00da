package tfrun_test

import (
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
)

const (
	atHover, elsewhere = "ns1.hover.com ns2.hover.com", "a.example.net b.example.net"
	site, otherSite    = "https://example.net", "https://example.org"
)

func (in instance) asNameservers() instance { return in.as(tfrun.Nameservers) }
func (in instance) asSettings() instance    { return in.as(tfrun.Settings) }
func (in instance) asForward() instance     { return in.as(tfrun.Forward) }

var (
	leavesHover    = finds(tfrun.ReplacesNameserversUnverified, atHover)
	twoDelegations = finds(tfrun.DifferentNameservers, "@ NS a.example.net, b.example.net", "@ NS ns1.hover.com, ns2.hover.com")
)

// registrarScenarios are about nameservers, settings and forwards.
var registrarScenarios = map[string]*scenario{
	"nameservers stay":        planOf(keeps(elsewhere).asNameservers()).gives(nothing),
	"nameservers are adopted": planOf(creates(atHover).asNameservers()).gives(nothing),
	"nameservers change":      planOf(changes(atHover, elsewhere).asNameservers()).gives(leavesHover).under(unknownProvider, nothing),
	"nameservers are verified": planOf(creates(elsewhere).asNameservers().with(arguments{verifies: true})).
		gives(finds(tfrun.ReplacesNameservers, atHover)),
	"a nameserver in the domain": planOf(creates("a.example.net ns.example.com").asNameservers()).
		gives(leavesHover.and(tfrun.NeedsGlue, "ns.example.com")),
	"nameservers are restored": planOf(destroys(elsewhere).asNameservers()).gives(nothing),
	"nameservers are forgotten": planOf(destroys(elsewhere).asNameservers().with(arguments{forgotten: true})).
		gives(finds(tfrun.NameserversStay, elsewhere)),
	"two delegations": planOf(keeps(atHover).asNameservers(), creates(elsewhere).asNameservers()).
		gives(twoDelegations, twoDelegations.with(leavesHover)),
	"nameservers were changed": planOf(keeps(atHover).asNameservers()).after(delegatedTo(elsewhere)).
		onceRefreshed(overwrites(atHover, elsewhere, atHover)),
	"a new resource replaces other nameservers": planOf(creates(atHover).asNameservers()).after(delegatedTo(elsewhere)).
		gives(overwrites("", elsewhere, atHover)).under(ignoreDrift, finds(tfrun.ReplacesNameserversUnverified, elsewhere)),
	"a new resource adopts other nameservers": planOf(creates(elsewhere).asNameservers()).after(delegatedTo(elsewhere)).
		gives(nothing),
	"nameservers were changed to match": planOf(changes(atHover, elsewhere).asNameservers()).after(delegatedTo(elsewhere)).gives(nothing),
	"changed nameservers are restored": planOf(destroys(elsewhere).asNameservers()).after(delegatedTo("x.example.org y.example.org")).
		gives(overwrites(elsewhere, "x.example.org y.example.org", atHover)),

	"the lock is turned on":  planOf(changes("locked off", "locked on").asSettings()).gives(nothing),
	"the lock is turned off": planOf(changes("locked on", "locked off").asSettings()).gives(finds(tfrun.TurnsOffSetting, "locked")),
	"the lock stays off":     planOf(keeps("locked off").asSettings()).gives(nothing),
	"the lock was turned on": planOf(keeps("locked off").asSettings()).after(switched("locked on")).
		onceRefreshed(finds(tfrun.TurnsOffSetting, "locked").with(overwrites("false", "true", "false"))),
	"new settings, both off": planOf(creates("autorenew off", "whois_privacy off").asSettings()).
		gives(finds(tfrun.TurnsOffSetting, "autorenew")),
	"an unsupported setting": planOf(creates("whois_privacy on").asSettings()).after(switched("whois_privacy unsupported")).
		gives(finds(tfrun.UnsupportedSetting, "whois_privacy")),
	"settings are forgotten": planOf(destroys("locked on").asSettings()).gives(nothing),

	"a forward":                     planOf(creates(site).asForward()).beside(parked).gives(nothing),
	"a forward that is not reached": planOf(creates(site).asForward()).beside(apex).gives(finds(tfrun.ForwardNotReached)),
	"a forward in a delegated domain": planOf(creates(site).asForward()).beside(parked).after(delegatedTo(elsewhere)).
		gives(finds(tfrun.ForwardDelegated, elsewhere)),
	"a new forward replaces another": planOf(creates(site).asForward()).beside(parked).after(forwardedTo(otherSite)).
		gives(overwrites("", otherSite, "(the URL in the configuration)")),
	"a forward is adopted": planOf(creates(site).asForward()).beside(parked).after(forwardedTo(site + "/")).gives(nothing),
	"a forward was changed": planOf(keeps(site).asForward()).beside(parked).after(forwardedTo(otherSite)).
		onceRefreshed(overwrites(site, otherSite, site)),
	"a forward was removed": planOf(keeps(site).asForward()).beside(parked).after(forwardedTo("")).onceRefreshed(overwrites(site, "", site)),
	"a forward was changed to match": planOf(changes(site, "HTTPS://example.org/").asForward()).beside(parked).
		after(forwardedTo(otherSite)).gives(nothing),
	"a forward is forgotten": planOf(destroys(site).asForward()).gives(finds(tfrun.ForwardStays)),
}
