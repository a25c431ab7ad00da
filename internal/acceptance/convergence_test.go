package acceptance

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/stretchr/testify/require"
)

// These tests leave two resources on one record, and then expect a plain apply to end with the declared records.

func TestEitherHolderMayChangeItsValue(t *testing.T) {
	const after = "depends_on = [hover_dns_record.first]"
	for name, values := range map[string][2]string{
		"the first": {"other TXT new", token}, "the second": {token, "other TXT new"},
		"the first in place": {"_acme-challenge TXT new", token}, "the second in place": {token, "_acme-challenge TXT new"},
	} {
		for _, lifecycle := range []string{"", createFirst} {
			t.Run(name+lifecycle, func(t *testing.T) {
				p := start(t)
				p.Set()
				p.declare(single("first", token, lifecycle), single("second", token, after, lifecycle)).apply()
				p.declare(single("first", values[0], lifecycle), single("second", values[1], after, lifecycle)).savePlan()
				if writes := p.writes(func() { p.run("apply", "saved") }); values[0] == token {
					require.Equal(t, 1, writes, "the kept record should not have been touched")
				}
				p.Holds(values[:]...)
				p.settled().omits("Warning")
			})
		}
	}
}

func TestHalfASwapAndAHandMadeTwinConverge(t *testing.T) {
	p := start(t)
	p.Set()
	p.declare(singles("list TXT a", "list TXT b")).apply()
	p.declare(singles("list TXT b", "list TXT a")).apply("-target=hover_dns_record.r0")
	p.apply()
	p.Holds("list TXT a", "list TXT b")

	p.deleteByHand("a")
	p.changeByHand("b", "a")
	p.apply()
	p.Holds("list TXT a", "list TXT b")
	p.settled()
}

func TestFailedDependentOfAReplacementConverges(t *testing.T) {
	const trigger = "lifecycle {\ncreate_before_destroy = true\nreplace_triggered_by = [terraform_data.later]\n}"
	for address, config := range map[string]string{
		"hover_dns_record.www":     single("www", "www A 192.0.2.1", trigger),
		"hover_dns_record_set.www": recordSet("www", []string{"www A 192.0.2.1"}, trigger),
		"hover_dns_zone.main":      zone(records("www A 192.0.2.1"), emptying, "max_deletions = 1", trigger),
		"hover_nameservers.main":   nameservers(elsewhere, restoring, trigger),
	} {
		t.Run(address, func(t *testing.T) {
			p := start(t)
			p.Set("www A 192.0.2.1")
			declare := func(round int, command string) *project {
				return p.declare(config, later(fmt.Sprint(round)), block("terraform_data", "dependent", "depends_on = ["+address+"]",
					fmt.Sprint("triggers_replace = ", round), fmt.Sprintf(`provisioner "local-exec" { command = %q }`, command)))
			}
			declare(1, "exit 0").apply()
			delegation := p.Domain(domain).Nameservers
			require.Zero(t, p.writes(func() {
				declare(2, "exit 1").applyFails()
				declare(2, "exit 0").apply().says("deposed")
			}))
			p.Holds("www A 192.0.2.1")
			p.isDelegatedTo(delegation)
			p.settled()
		})
	}
}

// A shrinking count that stopped halfway looks, to a provider, just like the removal of one of two holders.
func TestRefusalGivesACommandThatEndsIt(t *testing.T) {
	p := startBuilt(t)
	p.Set()
	p.declare(single("list", "list TXT =[\"a\", \"b\"][count.index]", "count = 2")).apply()
	p.declare(single("list", "list TXT b", "count = 1")).apply("-target=hover_dns_record.list[0]")
	p.Set("list TXT b") // under an id that no state has
	command := regexp.MustCompile(`terraform state list -id=.*`).FindString(p.refused().text)
	require.NoError(t, p.Write("forget.sh", command))
	require.Zero(t, p.writes(func() {
		p.script("forget.sh").says("Removed hover_dns_record.list[1]")
		p.apply()
	}))
	p.Holds("list TXT b")
	p.settled()
}

func TestLaggingListingLosesNothing(t *testing.T) {
	p := start(t)
	p.declare(zone(records(site...), emptying)).apply()
	p.SetQuirks(sandbox.Quirks{LaggingListing: true})
	p.apply("-replace=hover_dns_zone.main")
	p.Holds(site...)

	p.settled() // on a first listing that still lacks the last write
	p.Times(1, create, sandbox.Respond(504, ""))
	p.declare(zone(records(site...), `ignore = [{ name = "new" }]`), single("new", "new TXT x")).apply()
	p.Holds(and(site, "new TXT x")...)
	p.declare(zone(records(site...), `ignore = [{ name = "new" }]`), single("new", "new TXT y")).apply()
	p.run("destroy", "-auto-approve")
	p.Holds(site...)
}

func TestUntidyListingsAreNeverDrift(t *testing.T) {
	for way, declare := range everyWay {
		t.Run(way, func(t *testing.T) {
			p := start(t)
			p.Set()
			lines := []string{"@ 300 A 192.0.2.1", "www 300 A 192.0.2.2", "www 300 A 192.0.2.3"}
			p.declare(declare(lines...)).apply()
			for _, quirks := range []sandbox.Quirks{
				{EmptyEntries: true}, {FloatTTL: true}, {NullFields: sandbox.NullFields{Name: true}},
				{NullFields: sandbox.NullFields{TTL: true, Everywhere: true}},
				{NullFields: sandbox.NullFields{Name: true, Content: true, TTL: true, Everywhere: true, InWriteReplies: true}},
			} {
				p.SetQuirks(quirks)
				p.settled().omits("Warning")
			}
			lines[2] = "www 300 A 192.0.2.4"
			require.Equal(t, 1, p.writes(func() { p.declare(declare(lines...)).apply() }))
			p.Holds(lines...)
			p.SetQuirks(sandbox.Quirks{EmptyEntries: true})
			p.run("destroy", "-auto-approve")
			p.Holds()
		})
	}
}

func TestSwitchWithoutAValueIsUnknown(t *testing.T) {
	p := start(t)
	p.declare(settings("locked = true", "auto_renew = true")).apply()
	p.Edit(domain, func(d *sandbox.Domain) { d.Locked, d.AutoRenew = sandbox.Null, sandbox.Missing })
	p.settled()
	p.Always(setField, sandbox.Respond(200, `{"succeeded":true}`))
	p.declare(settings("locked = false", "auto_renew = true")).apply().says("Hover does not say whether locked is on")
	p.settled()
}

func TestCreateDoesNotBelieveAnEmptyListing(t *testing.T) {
	for _, otherDomains := range [][]string{nil, {"example.org"}} {
		t.Run(fmt.Sprint(otherDomains), func(t *testing.T) {
			p := start(t, func(o *sandbox.Options) { o.EmptyEntries, o.Domains = true, and(o.Domains, otherDomains...) })
			p.Add(token)
			p.declare(singles(token, "* A 192.0.2.1")).apply().says("Hover's default records in", "Adopted")
			p.Holds(token, "* A 192.0.2.1", "@ A "+sandbox.ParkingAddress, "@ MX "+sandbox.HoverMail)
		})
	}
}

func TestBothHoldersChangeTheTTLBesideAnUnknown(t *testing.T) {
	p := start(t)
	p.Set()
	config := func(ttl string) []string {
		return []string{
			later(`"192.0.2.1"`), single("a", "www "+ttl+" A 192.0.2.1"),
			single("b", "www "+ttl+" A =terraform_data.later.output", "depends_on = [hover_dns_record.a]"),
		}
	}
	p.declare(config("900")...).apply()
	p.declare(config("3600")...).apply("-replace=terraform_data.later")
	p.Holds("www 3600 A 192.0.2.1")
}
