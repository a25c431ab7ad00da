package lint

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// What Hover puts in a new domain. A test holds them equal to the hover package's, which does I/O.
const (
	parkingAddress = "216.40.34.41"
	hoverMailHost  = "mx.hover.com.cust.hostedemail.com"
)

var (
	// flattenedTypes are those that other hosts turn into addresses.
	flattenedTypes = []string{"ALIAS", "ANAME"}
	addressTypes   = append([]string{record.A, record.AAAA}, flattenedTypes...)
)

func isNullMX(r record.Record) bool { return r.Type == record.MX && r.Target() == "." }

func (c *checker) checkNullMX(r record.Record) {
	if isNullMX(r) && *r.Fields().Priority != 0 {
		c.report(RuleNullMX, r,
			`An MX to "." means "no mail" only with priority 0, so senders may retry for days where they should bounce at once. Write "0 .".`)
	}
}

func (c *checker) checkAddress(r record.Record) {
	switch address, _ := netip.ParseAddr(r.Content); {
	case address.IsLinkLocalUnicast():
		c.report(RuleUnreachableAddress, r, "The address is link-local: it works only on its own network, so other clients cannot reach it. "+
			"Give the host's public address.")
	case address.IsMulticast():
		c.report(RuleUnreachableAddress, r, "The address is for multicast, so clients cannot connect to it. Give the host's public address.")
	}
}

// serviceInstancePattern is the name of a DNS-SD instance, such as printer._ipp._tcp (RFC 6763).
var serviceInstancePattern = regexp.MustCompile(`^[^.]+\._[^.]+\._(?:tcp|udp)(?:\.|$)`)

func (c *checker) checkServiceName(r record.Record) {
	isService, isProtocol := strings.HasPrefix(r.Name, "_"), strings.HasPrefix(record.Parent(r.Name), "_")
	if (!isService || !isProtocol) && !startsWithLabels(r.Name, "*") && !serviceInstancePattern.MatchString(r.Name) {
		c.report(RuleSRVName, r,
			`Clients ask for an SRV record at _service._proto, so none will find this one. Give it a name such as "_sip._tls".`)
	}
}

func (c *checker) checkTarget(r record.Record) {
	host := r.Target()
	name, inZone := c.relative(host)
	if !inZone {
		return
	}
	c.checkAppendedDomain(r, name)
	if r.Type == record.CNAME {
		c.checkAliasTarget(r, name)
		return
	}
	if _, isAlias := c.nextAlias(host); isAlias {
		c.report(RuleTargetCNAME, r, "The target %q is a CNAME, which an %s target must not be, and some clients will not follow it. "+
			"Name the host that the CNAME leads to.", host, r.Type)
		return
	}
	switch source, certain := c.source(name, record.A, record.AAAA); {
	case !certain || c.partial || c.has(source, record.CNAME):
	case !c.has(source, addressTypes...):
		c.report(RuleTargetMissing, r,
			"The target %q has no address in this zone, so nothing can connect to it. Add an A or AAAA record for it, or correct the target.", host)
	case source != name && c.isParked(source):
		c.warnOfParking(r)
	}
}

// checkAliasTarget takes any record at the target for enough, since an alias may be there
// for its TXT or MX. Only www is known to need an address.
func (c *checker) checkAliasTarget(r record.Record, name string) {
	wanted := everyType
	if r.Name == "www" {
		wanted = []string{record.A, record.AAAA}
	}
	switch source, certain := c.source(name, wanted...); {
	case !certain || c.partial || c.has(source, record.CNAME):
	case startsWithLabels(r.Name, "_acme-challenge"): // its target exists only during a challenge
	case !c.names[source]:
		c.warn(RuleTargetMissing, r,
			"The target %q has no records in this zone, so the alias leads nowhere. Add them, or correct the target.", r.Content)
	case r.Name == "www" && !c.has(source, addressTypes...):
		c.warn(RuleTargetMissing, r, "The target %q has no address in this zone, so browsers cannot reach the site. "+
			"Add an A or AAAA record for it, or correct the target.", r.Content)
	case source != name && c.isParked(source):
		c.warnOfParking(r)
	}
}

// isParked reports whether the parking address is all that a name has.
func (c *checker) isParked(name string) bool {
	addresses := c.set(name, record.A)
	return len(addresses) == 1 && addresses[0].Content == parkingAddress && !c.has(name, record.AAAA)
}

func (c *checker) warnOfParking(r record.Record) {
	c.warn(RuleTargetMissing, r, "Only Hover's parking wildcard answers for the target %q, so clients reach the parking page's server. "+
		"Add a record for it, or correct the target.", r.Target())
}

func (c *checker) checkLoop(r record.Record) {
	c.followAliases(r)
	if c.inLoop[r.Name] {
		c.report(RuleCNAMELoop, r,
			"The CNAME leads back to itself, so every lookup of the name fails. Point it, or another CNAME of the loop, at a name that has records.")
	}
}

// followAliases notes which CNAMEs from here on are in a loop, and visits each only once for the whole zone.
func (c *checker) followAliases(r record.Record) {
	var path []string
	for found := true; found; r, found = c.nextAlias(r.Content) {
		if _, visited := c.inLoop[r.Name]; visited {
			if start := slices.Index(path, r.Name); start >= 0 {
				for _, name := range path[start:] {
					c.inLoop[name] = true
				}
			}
			return
		}
		c.inLoop[r.Name] = false
		path = append(path, r.Name)
	}
}
