package acceptance

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox/sandboxtest"
	"github.com/stretchr/testify/require"
)

var longKey = "v=DKIM1; p=" + strings.Repeat("k", 389)

// spellings pairs what Hover is sent with another way to write it.
var spellings = [][2]string{
	{"@ MX 10 mail.example.net", "EXAMPLE.com. mx  10   Mail.Example.NET. "},
	{"@ TXT v=spf1 -all", ` txt "v=spf1 " "-all"`},
	{"www AAAA 2001:db8::1", "WWW.example.com 900 aaaa 2001:0DB8:0:0:0:0:0:1"},
	{"xn--bcher-kva CNAME xn--mnchen-3ya.example.net", "Bücher CNAME münchen.example.net."},
	{"_sip._tcp 300 SRV 0 0 0 .", "_SIP._tcp.example.com. 300 SRV 0  0 0 ."},
}

func spelled(way int) (lines []string) {
	for _, pair := range spellings {
		lines = append(lines, pair[way])
	}
	return lines
}

func singles(lines ...string) string {
	var blocks strings.Builder
	for i, line := range lines {
		blocks.WriteString(single(fmt.Sprint("r", i), line))
	}
	return blocks.String()
}

func TestSpellingIsNoChange(t *testing.T) {
	for kind, declare := range map[string]func(...string) string{
		"records": singles,
		"zone":    func(lines ...string) string { return zone(records(lines...)) },
	} {
		for first := range 2 {
			t.Run(fmt.Sprint(kind, first), func(t *testing.T) {
				p := start(t)
				p.Set()
				p.declare(declare(spelled(first)...)).apply()
				p.Holds(spelled(0)...)
				p.settled().omits("Warning")
				p.declare(strings.ReplaceAll(declare(spelled(1-first)...), `domain = "example.com"`, `domain = "Example.COM."`)).settled()
			})
		}
	}
}

func TestRecordDrift(t *testing.T) {
	p := start(t)
	p.Set()
	p.declare(single("www", "WWW A 192.0.2.1")).apply()
	p.Edit(domain, func(d *sandbox.Domain) { d.Records[0].Content, d.Records[0].TTL = "192.0.2.9", 60 })
	require.Equal(t, 1, p.writes(func() { p.apply().says(`"192.0.2.9" -> "192.0.2.1"`, "60 -> 900", "0 added, 1 changed") }))
	p.Holds("www A 192.0.2.1")

	p.Set("www A 192.0.2.1") // deleted by hand and typed in again
	p.settled()
	p.Add("www A 192.0.2.1")
	p.settled().says("Hover holds 1 record of example.com more than once")
}

func TestRecordAdoptsAndCorrectsTTL(t *testing.T) {
	p := start(t)
	p.Set("WWW 300 CNAME Host.Example.NET.")
	p.declare(single("www", "www CNAME host.example.net")).apply().says("Adopted a record that example.com already had")
	p.Holds("WWW CNAME host.example.net")
	p.settled()
}

func TestRecordTakesOverDefaults(t *testing.T) {
	declared := []string{"@ A 192.0.2.1", "@ A 192.0.2.2", "* CNAME host.example.net", "@ MX 10 mail.example.net"}
	t.Run("without Hover mail", func(t *testing.T) {
		p := start(t)
		p.declare(singles(declared...)).apply().says("replaces Hover's default records in example.com")
		p.Holds(declared...)
		p.settled().omits("Warning")
	})
	t.Run("with Hover mail", func(t *testing.T) {
		p := start(t)
		p.Edit(domain, func(d *sandbox.Domain) { d.Mailboxes = 1 })
		p.declare(singles(declared...)).run("plan").says("Hover's default MX stays beside yours")
		p.apply()
		p.Holds(and(declared, "@ MX "+sandbox.HoverMail)...)
	})
}

func TestDefaultsAreTakenOverAfterAnUndoneWrite(t *testing.T) {
	for way, declare := range bothWays {
		t.Run(way, func(t *testing.T) {
			p := start(t, sandboxtest.With(sandbox.Quirks{MinTTL: 300}))
			p.declare(declare([]string{"@ 60 A 192.0.2.1", "@ 60 MX 10 mail.example.net"})).applyFails().says("The write was undone")
			declared := []string{"@ 300 A 192.0.2.1", "@ 300 MX 10 mail.example.net", "* A 192.0.2.1"}
			p.declare(declare(declared)).apply()
			p.Holds(declared...)
		})
	}
}

func TestCNAMEThatHoverHoldsTwiceCanChange(t *testing.T) {
	p := start(t)
	p.Set("www CNAME old.example.net", "www CNAME old.example.net")
	p.declare(single("www", "www CNAME old.example.net")).apply()
	p.declare(single("www", "www CNAME new.example.net")).apply()
	p.Holds("www CNAME new.example.net")
}

func TestRecordWithUnknownValues(t *testing.T) {
	p := start(t)
	p.Set()
	config := func(name, address string) string {
		return later(fmt.Sprintf(`{ domain = "example.com", name = %q, type = "A", content = %q, ttl = 300 }`, name, address)) +
			block("hover_dns_record", "all", `domain = terraform_data.later.output.domain
				name = terraform_data.later.output.name
				type = terraform_data.later.output.type
				content = terraform_data.later.output.content
				ttl = terraform_data.later.output.ttl`) +
			single("content", "fixed A =terraform_data.later.output.content")
	}
	p.declare(config("one", "192.0.2.1")).apply()
	p.Holds("one 300 A 192.0.2.1", "fixed A 192.0.2.1")
	p.declare(config("two", " 192.0.2.1 ")).apply()
	p.Holds("two 300 A 192.0.2.1", "fixed A 192.0.2.1")
	p.settled()
}

func TestUnknownValueIsCheckedOnceKnown(t *testing.T) {
	p := start(t)
	p.declare(later(`"nonsense"`), single("www", "www A =terraform_data.later.output")).applyFails().says(`"nonsense" is not an IPv4 address`)
	p.Holds(sandboxtest.Defaults...)
}

func TestCreateWaitsForTheDeleteOfAConflict(t *testing.T) {
	p := startInRealTime(t)
	p.Set()
	p.declare(single("v4", "www A 192.0.2.1"), single("v6", "www AAAA 2001:db8::1")).apply()
	p.declare(single("alias", "www CNAME host.example.net")).apply()
	p.Holds("www CNAME host.example.net")
}

func TestConflictNamesCreateBeforeDestroy(t *testing.T) {
	p := start(t)
	p.Set("blog A 192.0.2.7")
	p.declare(single("www", "www A 192.0.2.1", createFirst)).apply()
	p.declare(single("www", "www CNAME host.example.net", createFirst)).applyFails().
		says("in the way: www A 192.0.2.1", "create_before_destroy")
	p.declare(single("www", "www A 192.0.2.1", createFirst), single("blog", "blog CNAME host.example.net"))
	p.run("plan").says("Another record is in the way of blog.example.com CNAME")
	p.applyFails().says("in the way: blog A 192.0.2.7")
	p.Holds("blog A 192.0.2.7", "www A 192.0.2.1")
}

func TestAlteredWriteIsUndone(t *testing.T) {
	for name, test := range map[string]struct {
		quirks       sandbox.Quirks
		line, phrase string
	}{
		"cut":        {sandbox.Quirks{LongTXT: sandbox.CutLongTXT}, "key TXT " + longKey, "(ttl 900, 255 bytes) The write was undone"},
		"cut unseen": {sandbox.Quirks{LongTXT: sandbox.CutLongTXTUnseen}, "key TXT " + longKey, "(ttl 900, 255 bytes) The write was undone"},
		"refused":    {sandbox.Quirks{LongTXT: sandbox.RefuseLongTXT}, "key TXT " + longKey, "The value has 400 bytes"},
		"raised":     {sandbox.Quirks{MinTTL: 300}, "key 60 TXT new", "stored: key TXT (ttl 300, 3 bytes)"},
	} {
		t.Run(name, func(t *testing.T) {
			p := start(t, sandboxtest.With(test.quirks))
			p.Set()
			p.declare(single("key", test.line)).applyFails().says(test.phrase)
			p.Holds()
			require.Empty(t, p.resources())

			p.declare(single("key", "key TXT old")).apply()
			p.declare(single("key", test.line)).applyFails().says(test.phrase)
			p.Holds("key TXT old")
			p.declare(single("key", "key TXT old")).settled()
		})
	}
}

func TestLongTXTWarnsOnlyWhenWritten(t *testing.T) {
	p := start(t)
	p.Set()
	p.declare(single("key", "key TXT "+longKey)).apply().says("A TXT value in example.com is over 255 bytes")
	p.Holds("key TXT " + longKey)
	p.settled().omits("Warning")
}

func TestRecordKeepsTrackOfALongTXT(t *testing.T) {
	p := start(t, sandboxtest.With(sandbox.Quirks{}))
	key := func(n int) string { return fmt.Sprint("key TXT ", n, longKey) }
	applyUnsaved := func(line string) {
		state := p.read("terraform.tfstate")
		require.Equal(t, 1, p.writes(func() { p.declare(single("key", line)).apply() }))
		require.NoError(t, p.Write("terraform.tfstate", state))
	}
	p.Set()
	p.declare(single("key", key(0))).apply()
	p.Vars["HOVER_RUN_LABEL"] = "rotation"
	p.declare(single("key", key(1))).apply()
	p.subcommand("undo", "--label", "rotation", "--yes")
	p.declare(single("key", key(2))).apply()
	p.Holds(key(2))

	applyUnsaved(key(3))
	p.declare(single("key", key(2))).apply()
	p.Holds(key(2))

	applyUnsaved("key 300 TXT 2" + longKey)
	p.apply()
	p.Holds("key 300 TXT 2" + longKey)
}

func TestNullTargetWarnsOnlyWhenWritten(t *testing.T) {
	for way, declare := range bothWays {
		t.Run(way, func(t *testing.T) {
			p := start(t)
			p.Set()
			for _, line := range []string{"_sip._tcp SRV 0 0 0 .", "_sip._tcp 300 SRV 0 0 0 ."} {
				p.declare(declare([]string{line})).apply().says(`whose target is "."`, "check --live example.com")
				p.Holds(line)
			}
			p.settled().omits("Warning")
		})
	}
}

func TestPastedTXTDrawsAWarning(t *testing.T) {
	p := start(t)
	for _, declare := range bothWays {
		p.declare(declare([]string{"@ TXT v=spf1\u00a0-all"})).run("plan").says("has a no-break space")
		p.declare(declare([]string{"@ TXT “v=spf1 -all”"})).run("plan").says("txt-quoting", "U+201C").omits("no-break space", "spf-syntax")
	}
}

func TestPlanWarnings(t *testing.T) {
	p := start(t)
	p.Set()
	p.Edit(domain, func(d *sandbox.Domain) { d.Nameservers = []string{"a.dns.example.net", "b.dns.example.net"} })
	mixed := []string{"www 300 A 192.0.2.1", "www A 192.0.2.2"}
	for _, config := range []string{singles(mixed...), zone(records(mixed...))} {
		p.declare(config).run("plan").says("example.com does not use Hover's nameservers", "a.dns.example.net", "differ in TTL").
			omits("more similar warning")
	}
	for way, declare := range everyWay {
		p.Set("www A 192.0.2.1")
		require.NoError(t, p.Write("terraform.tfstate", ""), way)
		p.declare(declare("www A 192.0.2.1")).apply().omits("nameservers")
		p.settled().omits("Warning")
		p.declare(declare("www A 192.0.2.2")).run("plan").says("does not use Hover's nameservers")
	}
}

func TestWaitForDNS(t *testing.T) {
	for kind, declare := range map[string]func(line, wait string) string{
		"record": func(line, wait string) string { return single("www", line, wait) },
		"zone":   func(line, wait string) string { return zone(records(line), wait) },
	} {
		t.Run(kind, func(t *testing.T) {
			p := start(t)
			p.Set()
			p.SetDNSDelay(2 * time.Minute)
			before := p.Clock.Now()
			p.declare(declare("www TXT "+longKey, `wait_for_dns = "5m"`)).apply().omits("DNS does not show")
			require.InDelta(t, 2*time.Minute, p.Clock.Now().Sub(before), float64(5*time.Second))

			p.declare(declare("www TXT new", `wait_for_dns = "30s"`)).apply().
				says("DNS does not show the change to example.com yet", "after 30s", "answers www.example.com TXT with")
			p.Holds("www TXT new")
			p.settled()
			require.Zero(t, p.writes(func() { p.declare(declare("www TXT new", `wait_for_dns = "10m"`)).apply().omits("DNS does not show") }))
			require.InDelta(t, 4*time.Minute, p.Clock.Now().Sub(before), float64(10*time.Second))
		})
	}
}

func TestWaitNeverAsksRealNameserversAboutASandbox(t *testing.T) {
	p := start(t)
	p.Edit(domain, func(d *sandbox.Domain) { d.Nameservers = []string{"localhost"} })
	delete(p.Vars, "HOVER_DNS_SERVERS")
	p.declare(single("www", "www A 192.0.2.1", `wait_for_dns = "5m"`)).apply().says("no server was asked", "Set dns_servers")
}
