package cli_test

import (
	"maps"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/dnsclient/dnstest"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox/sandboxtest"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const challengeName = "_acme-challenge.example.com"

func TestChallengeInEveryCallersForm(t *testing.T) {
	const digestOfABC = "ungWv48Bz-pBQUDeXa4iI7ADYaOWF3qctBD_YfIAFa0"
	for name, test := range map[string]struct {
		args  []string
		vars  map[string]string
		value string
	}{
		"lego":          {args: []string{challengeName + ".", "-starts-Like_a-flag"}, value: "-starts-Like_a-flag"},
		"no final dot":  {args: []string{"_acme-challenge.Example.COM", "--help"}, value: "--help"},
		"after dashes":  {args: []string{"--", challengeName, "v\n"}, value: "v"},
		"raw":           {args: []string{"--", "example.com", "-token", "abc"}, value: digestOfABC},
		"raw wildcard":  {args: []string{"--", "*.example.com.", "token", "abc"}, value: digestOfABC},
		"certbot":       {vars: map[string]string{"CERTBOT_DOMAIN": "example.com", "CERTBOT_VALIDATION": "v"}, value: "v"},
		"newer certbot": {vars: map[string]string{"CERTBOT_IDENTIFIER": "example.com", "CERTBOT_VALIDATION": "v"}, value: "v"},
	} {
		t.Run(name, func(t *testing.T) {
			h := sandboxtest.Start(t)
			h.Set("@ TXT " + test.value)
			maps.Copy(h.Vars, test.vars)
			for _, says := range []string{"Added the challenge at " + challengeName + ".\n", ""} {
				require.Equal(t, outcome{stdout: says}, run(t, h, "", append([]string{"present"}, test.args...)...))
				h.Holds("@ TXT "+test.value, "_acme-challenge 300 TXT "+test.value)
			}
			for _, says := range []string{"Removed the challenge at " + challengeName + ".\n", ""} {
				require.Equal(t, outcome{stdout: says}, run(t, h, "", append([]string{"cleanup"}, test.args...)...))
				h.Holds("@ TXT " + test.value)
			}
			traffic := h.Traffic()
			require.Equal(t, []int{1, 2}, []int{traffic.SignIns, traffic.Writes})
		})
	}
}

func TestChallengeThatIsMisspelledSendsNothing(t *testing.T) {
	h := sandboxtest.Start(t)
	for line, says := range map[string]string{
		"present": "CERTBOT_DOMAIN", "cleanup," + challengeName: "its value", "cleanup," + challengeName + ",": "empty",
		"present,example.com,token,value": "after --", "present,--,example.com,token,": "is empty", "present,_acme-challenge,v": "full name",
	} {
		run(t, h, "", strings.Split(line, ",")...).ends(t, 2, says)
	}
	require.Empty(t, h.TakeHistory())
}

func TestChallengesStandSideBySide(t *testing.T) {
	for _, quirks := range []sandbox.Quirks{{}, sandboxtest.Contrary, {LaggingListing: true}, {EmptyEntries: true}} {
		h := sandboxtest.Start(t, sandboxtest.With(quirks))
		h.Set("_acme-challenge TXT theirs")
		for _, value := range []string{"apex", "apex", "wildcard"} {
			run(t, h, "", "present", challengeName, value).ends(t, 0, "")
		}
		h.Holds("_acme-challenge TXT theirs", "_acme-challenge TXT apex", "_acme-challenge TXT wildcard")
		run(t, h, "", "cleanup", challengeName, "wildcard").ends(t, 0, "")
		h.Holds("_acme-challenge TXT theirs", "_acme-challenge TXT apex")
	}
}

func TestHooksThatRunAtOnceAddOneRecord(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set()
	var hooks sync.WaitGroup
	for range 4 {
		hooks.Go(func() { assert.Zero(t, run(t, h, "", "present", challengeName, "v").status) })
	}
	hooks.Wait()
	h.Holds("_acme-challenge 300 TXT v")
	require.Equal(t, 1, h.Traffic().SignIns)
}

func TestChallengeGoesWhereAResolverWouldLook(t *testing.T) {
	h := sandboxtest.Start(t)
	zone := []string{
		"_acme-challenge CNAME hop.example.com", "hop CNAME Proof.example.net.", "_acme-challenge.out CNAME proof.example.org",
		"_acme-challenge.loop CNAME loop.example.com", "loop CNAME _acme-challenge.loop.example.com",
		"_acme-challenge.odd CNAME a\x1b.example.com",
	}
	h.Set(zone...)
	for fqdn, lands := range map[string]struct{ domain, line string }{
		challengeName:                         {"example.net", "proof 300 TXT v"},
		"_acme-challenge.www.lab.example.com": {"lab.example.com", "_acme-challenge.www 300 TXT v"},
	} {
		h.AddDomain(lands.domain)
		got := run(t, h, "", "present", fqdn, "v")
		require.Equal(t, outcome{stdout: got.stdout}, got)
		require.Contains(t, h.Lines(lands.domain), lands.line)
		run(t, h, "", "cleanup", fqdn, "v").ends(t, 0, "")
		require.Equal(t, sandboxtest.Defaults, h.Lines(lands.domain))
	}
	run(t, h, "", "present", "_acme-challenge.out.example.com", "v").ends(t, 1, `"proof.example.org", which is outside this Hover account`)
	run(t, h, "", "present", "_acme-challenge.loop.example.com", "v").ends(t, 1, "fix that loop")
	run(t, h, "", "present", "_acme-challenge.odd.example.com", "v").ends(t, 1, `since "a\x1b.example.com" is not a host name`)
	run(t, h, "", "present", "_acme-challenge.myexample.com", "v").ends(t, 1, "is not in this Hover account")
	h.Holds(zone...)
}

func TestPresentWaitsForTheNameservers(t *testing.T) {
	h := sandboxtest.Start(t)
	waits := func(value string, status int, says string) time.Duration {
		before := h.Clock.Now()
		run(t, h, "", "present", challengeName, value).ends(t, status, says)
		require.Contains(t, h.Lines(sandboxtest.Domain), "_acme-challenge 300 TXT "+value)
		return h.Clock.Now().Sub(before)
	}
	h.SetDNSDelay(time.Minute)
	require.Equal(t, time.Minute, waits("soon", 0, ""))
	h.SetDNSDelay(8 * time.Minute)
	require.Equal(t, 5*time.Minute, waits("late", 1, "DNS does not show it after 5m0s"))
	require.Equal(t, 3*time.Minute, waits("late", 0, ""))

	h.Vars["HOVER_DNS_SERVERS"] = dnstest.Intercept(t, h.DNSAddr())
	require.Equal(t, 5*time.Minute, waits("intercepted", 0, "may intercept DNS"))
	require.Equal(t, 3*time.Minute, waits("intercepted", 0, ""))

	h.Vars["HOVER_DNS_SERVERS"] = brokenDNS(t)
	require.Equal(t, 5*time.Minute, waits("unchecked", 0, "DNS could not be checked"))
	h.Vars["HOVER_DNS_SERVERS"] = ""
	require.Zero(t, waits("sandboxed", 0, ""))
}

func TestChallengeWarnings(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set("* A 192.0.2.1", "www A 192.0.2.2")
	require.Empty(t, run(t, h, "", "present", "_acme-challenge.www.example.com", "v").stderr)
	run(t, h, "", "present", "_acme-challenge.shop.example.com", "v").ends(t, 0, "a wildcard no longer answers for shop.example.com")

	h.Edit(sandboxtest.Domain, func(d *sandbox.Domain) { d.Nameservers = []string{"ns1.example.net", "ns2.example.net"} })
	run(t, h, "", "present", challengeName, "v").ends(t, 0, "Warning: example.com does not use Hover's nameservers")
	h.SetQuirks(sandbox.Quirks{NullFields: sandbox.NullFields{Content: true, Everywhere: true}})
	run(t, h, "", "cleanup", challengeName, "v").ends(t, 0, "may be left")
}

func TestOnlyCertbotsLastCallWaitsAndForEveryName(t *testing.T) {
	for variable, first := range map[string]string{"CERTBOT_ALL_DOMAINS": "example.com", "CERTBOT_ALL_IDENTIFIERS": "www.example.com"} {
		h := sandboxtest.Start(t)
		h.AddDomain("example.net")
		h.Set("_acme-challenge.www CNAME proof.example.net")
		h.Vars[variable] = first + ",elsewhere.example.org,example.com"
		waits := func(name, value, remaining, says string) time.Duration {
			maps.Copy(h.Vars, map[string]string{"CERTBOT_DOMAIN": name, "CERTBOT_VALIDATION": value, "CERTBOT_REMAINING_CHALLENGES": remaining})
			before := h.Clock.Now()
			run(t, h, "", "present").ends(t, 0, says)
			return h.Clock.Now().Sub(before)
		}
		// The last value is served from the start, so only the first one can cause a wait.
		run(t, h, "", "present", challengeName, "last").ends(t, 0, "")
		h.SetDNSDelay(time.Minute)
		require.Zero(t, waits(first, "first", "2", ""))
		require.Equal(t, time.Minute, waits("example.com", "last", "0", "not waiting for the challenge of elsewhere.example.org"))
		require.Equal(t, 2, h.Traffic().Writes)
	}
}
