package lint

import "slices"

// Level says how sure the harm is.
type Level string

const (
	// Warning is probably a mistake.
	Warning Level = "warning"
	// Error means that receivers fail on the record, or ignore it.
	Error Level = "error"
)

// The rules' ids. They are public: configurations and scripts hold them.
const (
	RuleSPFMultiple        = "spf-multiple"
	RuleSPFSyntax          = "spf-syntax"
	RuleSPFLookups         = "spf-lookups"
	RuleSPFOpen            = "spf-open"
	RuleDMARCMultiple      = "dmarc-multiple"
	RuleDMARCSyntax        = "dmarc-syntax"
	RuleDMARCName          = "dmarc-name"
	RuleDKIMKey            = "dkim-key"
	RuleMTASTS             = "mta-sts"
	RuleNullMX             = "null-mx"
	RuleTargetCNAME        = "target-cname"
	RuleTargetMissing      = "target-missing"
	RuleCNAMELoop          = "cname-loop"
	RuleSRVName            = "srv-name"
	RuleMissingDot         = "missing-dot"
	RuleTXTQuoting         = "txt-quoting"
	RuleOtherHost          = "other-host"
	RuleBesideLive         = "beside-live"
	RuleBesideDefault      = "beside-default"
	RuleOtherDomain        = "other-domain"
	RuleMailStops          = "mail-stops"
	RuleForwardStops       = "forward-stops"
	RuleExpiry             = "expiry"
	RuleRequire            = "require"
	RuleSPFInclude         = "spf-include"
	RuleSPFTypo            = "spf-typo"
	RuleDMARCTag           = "dmarc-tag"
	RuleDKIMName           = "dkim-name"
	RuleUnreachableAddress = "unreachable-address"
	RuleFinalDot           = "final-dot"
	RuleInvalidRecord      = "invalid-record"
	RuleNotServed          = "not-served"
	RuleDelegation         = "delegation"
	RuleTargetGone         = "target-gone"
)

// Scope says where a rule runs.
type Scope int

const (
	// PlanAndCheck rules judge records.
	PlanAndCheck Scope = iota
	// PlanOnly rules judge a change.
	PlanOnly
	// CheckOnly rules run in the check command.
	CheckOnly
	// LiveOnly rules ask DNS servers, in check --live.
	LiveOnly
)

// Rule describes one kind of finding.
type Rule struct {
	ID string
	// Level is the highest that its findings have.
	Level Level
	Scope Scope
	// Description says what it finds, in Markdown.
	Description string
}

var rules = []Rule{
	{RuleSPFMultiple, Error, PlanAndCheck, "Two SPF records at one name (RFC 7208)."},
	{RuleSPFSyntax, Error, PlanAndCheck,
		"An SPF term that cannot be read, such as `inlcude:`, a bad address, prefix or macro, or a second `redirect`."},
	{RuleSPFLookups, Error, PlanAndCheck, "More than 10 SPF terms that cost a DNS lookup, or includes that loop. " +
		"`check --live` also finds more than two terms whose lookup finds nothing."},
	{RuleSPFOpen, Warning, PlanAndCheck,
		"`+all` or a bare `all`, which lets anyone send, and a mechanism after `all`, which is never reached."},
	{RuleSPFInclude, Error, PlanAndCheck,
		"An `include` or `redirect` of a name that has no SPF record, or of an unreadable record in another zone."},
	{RuleSPFTypo, Warning, PlanAndCheck,
		"A legal SPF term that allows nobody, such as `include=example.net`, `include:example.net-all` or a second `v=spf1`."},
	{RuleDMARCMultiple, Error, PlanAndCheck, "Two DMARC policies at one name (RFC 9989, which replaced RFC 7489)."},
	{RuleDMARCSyntax, Error, PlanAndCheck,
		"A policy that does not start with `v=DMARC1`, a value such as `p=block`, a repeated tag, or a report address that is not a URI."},
	{RuleDMARCTag, Warning, PlanAndCheck,
		"A DMARC tag that receivers drop, such as `pct=150`, `adkim=strict` or an empty `ruf=`, " +
			"or a policy that they miss, as in `policy=reject`."},
	{RuleDMARCName, Warning, PlanAndCheck, "A DMARC policy at a name that no receiver asks for."},
	{RuleDKIMKey, Error, PlanAndCheck,
		"At a DKIM selector: two keys, or a key that is missing, cut, not base64, RSA under 1024 bits " +
			"or not a valid Ed25519 key (RFC 6376, 8301, 8463). " +
			"Also a `v`, `k`, `h` or `s` tag that makes receivers ignore the key, and a host name that should be a CNAME."},
	{RuleDKIMName, Warning, PlanAndCheck, "A DKIM key at `@`, or at a misspelt name such as `s1.domainkey`."},
	{RuleMTASTS, Error, PlanAndCheck, "A bad or second record at `_mta-sts` (RFC 8461) or `_smtp._tls` (RFC 8460)."},
	{RuleNullMX, Error, PlanAndCheck, "An MX to `.` beside another MX, or with a priority other than 0 (RFC 7505)."},
	{RuleTargetCNAME, Warning, PlanAndCheck, "An MX or SRV target that is a CNAME in the zone (RFC 2181, 2782)."},
	{RuleTargetMissing, Error, PlanAndCheck, "An MX or SRV target in the zone that has no address. " +
		"It is a warning for a CNAME's target, and where only Hover's parking wildcard answers."},
	{RuleCNAMELoop, Error, PlanAndCheck, "A CNAME that leads back to itself."},
	{RuleSRVName, Warning, PlanAndCheck, "An SRV name that is neither `_service._proto` (RFC 2782) nor a DNS-SD instance (RFC 6763)."},
	{RuleUnreachableAddress, Warning, PlanAndCheck, "A link-local or multicast address."},
	{RuleMissingDot, Warning, PlanAndCheck,
		"A final dot that was missing in a zone file, which gives a name or a target such as `mx.example.net.example.com`."},
	{RuleTXTQuoting, Error, PlanAndCheck,
		"Another tool's quoting inside a TXT value: `\"\"` or `\" \"` between two parts, `\\;`, or a quote left open. " +
			"Also curly or single quotes around a mail record, or an invisible character before it. " +
			"It is a warning unless it breaks a mail record, such as a DKIM key."},
	{RuleOtherHost, Warning, PlanAndCheck, "What works only at Cloudflare: TTL 1, `AAAA 100::`, or a CNAME to `cfargotunnel.com`."},
	{RuleOtherDomain, Warning, PlanAndCheck, "A name that is, or ends in, another domain of the account, " +
		"such as `www.example.org` in example.com. `check --file` does not know the account's domains, so it skips this rule."},
	{RuleBesideDefault, Warning, PlanAndCheck,
		"Hover's parking address beside another A or AAAA address of the same name, or Hover's MX beside another mail host's."},
	{RuleBesideLive, Warning, PlanOnly, "A new record resource that adds an A, AAAA, MX or SRV value to a name that has a different one. " +
		"It can also appear where the same plan removes the old value. A record set avoids that."},
	{RuleMailStops, Warning, PlanOnly, "The removal of a name's last working MX, or its replacement by `0 .`."},
	{RuleForwardStops, Warning, PlanOnly, "The removal of Hover's address from `@` while a forward is set."},
	{RuleInvalidRecord, Error, CheckOnly,
		"What a plan would refuse, such as a CNAME beside another record, a CNAME at `@`, or an MX that names an address."},
	{RuleFinalDot, Warning, CheckOnly,
		"A CNAME that Hover stores with a final dot. One user has reported that such a name is not served."},
	{RuleExpiry, Error, CheckOnly,
		"A registration that has lapsed. It is a warning where one ends within `--expires-within` days and will not renew by itself."},
	{RuleRequire, Error, CheckOnly, "A domain that lacks something that `--require` names."},
	{RuleNotServed, Error, LiveOnly, "A name and type for which one of Hover's nameservers fails, or gives other values than Hover stores."},
	{RuleDelegation, Error, LiveOnly,
		"A domain that the registry has on hold, a nameserver that does not answer for the domain, " +
			"or a DS record for a zone that is not validly signed."},
	{RuleTargetGone, Warning, LiveOnly,
		"A target in another zone that does not resolve: a CNAME's that does not exist, or an MX's or SRV's that has no address."},
}

// Rules lists every rule.
func Rules() []Rule { return slices.Clone(rules) }

// levelOf gives no level for an id that no rule has.
func levelOf(id string) Level {
	for _, rule := range rules {
		if rule.ID == id {
			return rule.Level
		}
	}
	return ""
}
