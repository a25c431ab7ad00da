package cli_test

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/miekg/dns"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/cli"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/clock"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/dnsclient/dnstest"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox/sandboxtest"
	"github.com/stretchr/testify/require"
)

func ddns(t *testing.T, h *sandboxtest.Hover, line string) outcome {
	return run(t, h, "", strings.Split("ddns "+line, " ")...)
}

// scriptedDNS serves on loopback until the test ends.
func scriptedDNS(t *testing.T, answer dns.HandlerFunc) string {
	conn, err := net.ListenPacket("udp", "127.0.0.1:0")
	require.NoError(t, err)
	started := make(chan struct{})
	server := &dns.Server{PacketConn: conn, Handler: answer, NotifyStartedFunc: func() { close(started) }}
	go func() { _ = server.ActivateAndServe() }() // ends at Shutdown
	<-started
	t.Cleanup(func() { require.NoError(t, server.Shutdown()) })
	return conn.LocalAddr().String()
}

// brokenDNS fails a question at once, where a silent server would take seconds.
func brokenDNS(t *testing.T) string {
	return scriptedDNS(t, func(w dns.ResponseWriter, _ *dns.Msg) { _, _ = w.Write([]byte{0}) })
}

func TestDDNSMakesTheAddressesExactAndThenCostsNothing(t *testing.T) {
	for name, test := range map[string]struct {
		before, after []string
		line          string
		writes        int
	}{
		"new": {
			nil, []string{"home 300 A 192.0.2.1", "home 300 AAAA 2001:db8::1"},
			"Home.Example.com. \t192.0.2.1\r\n 2001:DB8:0::1 ::ffff:192.0.2.1", 2,
		},
		"in place": {
			[]string{"home 60 A 192.0.2.9", "home AAAA 2001:db8::9", "home TXT x"},
			[]string{"home 60 A 192.0.2.1", "home AAAA 2001:db8::9", "home TXT x"}, "home.example.com 192.0.2.1", 1,
		},
		"fewer":      {[]string{"@ A 192.0.2.1", "@ 60 A 192.0.2.8", "@ A 192.0.2.9"}, []string{"@ A 192.0.2.1"}, "example.com 192.0.2.1", 1},
		"more":       {[]string{"* 60 A 192.0.2.1"}, []string{"* 60 A 192.0.2.1", "* 60 A 192.0.2.2"}, "*.example.com 192.0.2.2 192.0.2.1", 1},
		"only a TTL": {[]string{"home A 192.0.2.1"}, []string{"home 600 A 192.0.2.1"}, "home.example.com 192.0.2.1 --ttl 600", 1},
		"under a wildcard alias": {
			[]string{"* CNAME example.com", "@ A 192.0.2.1"},
			[]string{"* CNAME example.com", "@ A 192.0.2.1", "home 300 A 192.0.2.1"}, "home.example.com 192.0.2.1", 1,
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := sandboxtest.Start(t)
			h.Set(test.before...)
			changed := ddns(t, h, test.line)
			require.Equal(t, outcome{stdout: changed.stdout}, changed)
			require.Regexp(t, `^example.com: [-+~] `, changed.stdout)
			h.Holds(test.after...)
			require.Equal(t, test.writes, h.Traffic().Writes)

			h.Clock.Advance(time.Hour + time.Second)
			require.Equal(t, outcome{}, ddns(t, h, test.line))
			require.Empty(t, h.TakeHistory())
		})
	}
}

func TestDDNSAsksHoverUnlessNameserversAgree(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set("home A 192.0.2.1")
	cache := scriptedDNS(t, func(w dns.ResponseWriter, query *dns.Msg) {
		reply := new(dns.Msg).SetReply(query)
		address, _ := dns.NewRR("home.example.com. A 192.0.2.1")
		reply.Answer = []dns.RR{address}
		_ = w.WriteMsg(reply)
	})
	broken, behind := brokenDNS(t), sandboxtest.Start(t).DNSAddr()
	for servers, asksHover := range map[string]bool{
		"": true, broken: true, cache: true, h.DNSAddr() + "," + behind: true, broken + "," + h.DNSAddr(): false,
		dnstest.Intercept(t, h.DNSAddr()): true,
	} {
		h.Vars["HOVER_DNS_SERVERS"] = servers
		require.Equal(t, outcome{}, ddns(t, h, "home.example.com 192.0.2.1"))
		traffic := h.Traffic()
		require.Equal(t, asksHover, traffic.Reads > 0, servers)
		require.Zero(t, traffic.Writes)
	}
}

func TestDDNSFollowsAnAddressThroughUntidyListings(t *testing.T) {
	for _, quirks := range []sandbox.Quirks{
		{LaggingListing: true, NewIDOnUpdate: true}, {EmptyEntries: true},
		{NullFields: sandbox.NullFields{Content: true}}, {NullFields: sandbox.NullFields{TTL: true, Everywhere: true}},
	} {
		h := sandboxtest.Start(t, sandboxtest.With(quirks))
		h.Set()
		for _, address := range []string{"192.0.2.1", "192.0.2.2", "192.0.2.1"} {
			ddns(t, h, "home.example.com "+address).ends(t, 0, "")
			h.Holds("home 300 A " + address)
		}
		h.SetQuirks(sandbox.Quirks{NullFields: sandbox.NullFields{Content: true, Everywhere: true}})
		ddns(t, h, "home.example.com 192.0.2.3").ends(t, 1, "without its name or value")
		h.Holds("home 300 A 192.0.2.1")
	}
}

func TestDDNSDoesNotWriteAgainWhileDNSIsBehind(t *testing.T) {
	h := sandboxtest.Start(t)
	h.SetDNSDelay(time.Hour)
	ddns(t, h, "example.com 192.0.2.1").ends(t, 0, "")
	require.Equal(t, outcome{}, ddns(t, h, "example.com 192.0.2.1"))
	require.Equal(t, 1, h.Traffic().Writes)
}

func TestDDNSDistrustsDNSForAnHourAfterAChange(t *testing.T) {
	const back = "home.example.com 192.0.2.1"
	away := func(t *testing.T, h *sandboxtest.Hover) { ddns(t, h, "home.example.com 192.0.2.2").ends(t, 0, "") }
	with := func(variable, value string) func(*testing.T, *sandboxtest.Hover) {
		return func(t *testing.T, h *sandboxtest.Hover) {
			h.Vars[variable] = value
			away(t, h)
		}
	}
	for name, change := range map[string]func(*testing.T, *sandboxtest.Hover){
		"by ddns":               away,
		"with the history off":  with("HOVER_BACKUP_DIR", "off"),
		"with the sessions off": with("HOVER_SESSION_DIR", "off"),
		"with another history": func(t *testing.T, h *sandboxtest.Hover) {
			away(t, h)
			h.Vars["HOVER_BACKUP_DIR"] = t.TempDir()
		},
		"before a change of another name": func(t *testing.T, h *sandboxtest.Hover) {
			away(t, h)
			ddns(t, h, "other.example.com 192.0.2.3").ends(t, 0, "")
		},
		"by restore": func(t *testing.T, h *sandboxtest.Hover) {
			run(t, h, "", "restore", example, savedZone(t, "home 300 A 192.0.2.2\n"), "--yes").ends(t, 0, "")
		},
		"with an unknown outcome": func(t *testing.T, h *sandboxtest.Hover) {
			h.SetQuirks(sandbox.Quirks{}) // so that the first PUT is the one that takes effect
			h.Times(1, "PUT ", func(w http.ResponseWriter, handle func() *httptest.ResponseRecorder) {
				handle()
				h.Times(1, "GET ", sandbox.Respond(http.StatusNotFound, ""))
				sandbox.Drop(w, handle)
			})
			ddns(t, h, "home.example.com 192.0.2.2").ends(t, 1, "Run the command again")
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := sandboxtest.Start(t)
			h.Set("home 300 A 192.0.2.1")
			h.SetDNSDelay(time.Hour)
			change(t, h)
			require.Contains(t, h.Lines(example), "home 300 A 192.0.2.2")

			h.Clock.Advance(55 * time.Minute)
			h.TakeHistory()
			ddns(t, h, back).ends(t, 0, "")
			require.Contains(t, h.Lines(example), "home 300 A 192.0.2.1")
			require.NotContains(t, h.Lines(example), "home 300 A 192.0.2.2")
			require.Equal(t, 1, h.Traffic().Writes)

			// Asking Hover without a change does not start another hour.
			h.Clock.Advance(55 * time.Minute)
			require.Equal(t, outcome{}, ddns(t, h, back))
			require.NotZero(t, h.Traffic().Reads)
			h.Clock.Advance(6 * time.Minute)
			require.Equal(t, outcome{}, ddns(t, h, back))
			require.Empty(t, h.TakeHistory())
		})
	}
}

func TestDDNSTrustsDNSForANameThatAChangeLeftAlone(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set("@ A 192.0.2.1", "home A 192.0.2.1", "*.lab A 192.0.2.1")
	h.SetDNSDelay(time.Hour)
	ddns(t, h, "*.lab.example.com 192.0.2.2").ends(t, 0, "")
	h.TakeHistory()
	require.Equal(t, outcome{}, ddns(t, h, "home.example.com 192.0.2.1"))
	require.Equal(t, outcome{}, ddns(t, h, "example.com 192.0.2.1"))
	require.Empty(t, h.TakeHistory())

	ddns(t, h, "pi.lab.example.com 192.0.2.1").ends(t, 0, "")
	h.Holds("@ A 192.0.2.1", "home A 192.0.2.1", "*.lab A 192.0.2.2", "pi.lab 300 A 192.0.2.1")
}

// pollingClock tells when a command waits for a lock, which it does in steps of under a second.
type pollingClock struct {
	clock.Clock
	onPoll func()
}

func (c pollingClock) After(d time.Duration) <-chan time.Time {
	if d < time.Second {
		c.onPoll()
	}
	return c.Clock.After(d)
}

func TestDDNSWaitsForAnEarlierCallThatHasNotWrittenYet(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set("home 300 A 192.0.2.1")
	h.SetDNSDelay(time.Hour)
	waitsOrEnded, letFirstGoOn := context.WithCancel(t.Context())
	status := make(chan int, 1)
	h.Times(1, "GET /api/domains", func(w http.ResponseWriter, handle func() *httptest.ResponseRecorder) {
		go func() {
			defer letFirstGoOn()
			status <- cli.Run(t.Context(), []string{"ddns", "home.example.com", "192.0.2.1"}, cli.Environment{
				Clock: pollingClock{h.Clock, letFirstGoOn}, Getenv: h.Getenv, Stdout: io.Discard, Stderr: io.Discard,
			})
		}()
		<-waitsOrEnded.Done()
		sandbox.Respond(http.StatusServiceUnavailable, "")(w, handle)
	})
	ddns(t, h, "home.example.com 192.0.2.2").ends(t, 0, "")
	require.Zero(t, <-status)
	h.Holds("home 300 A 192.0.2.1")
}

func TestDDNSRefusesWhatAFailedLookUpGives(t *testing.T) {
	h := sandboxtest.Start(t)
	for address, says := range map[string]string{
		"": "is empty", "\r\n": "is empty", "0.0.0.0": "no address", "::": "no address",
		"::ffff:0.0.0.0": "no address", "fe80::1%eth0": "not an IP address",
		"<html>\x1b" + strings.Repeat("<p>192.0.2.1</p>", 1000): `"<html>\x1b<p>`, "192.0.2.1/24": "not an IP address",
		"fe80::1": "link-local", "169.254.3.4": "link-local", "::ffff:169.254.3.4": "link-local",
		"224.0.0.1": "multicast", "ff02::1": "multicast", "255.255.255.255": "broadcast",
	} {
		got := run(t, h, "", "ddns", "home.example.com", "2001:db8::1", address)
		got.ends(t, 2, says)
		require.Less(t, len(got.stderr), 300)
	}
	for line, says := range map[string]string{
		"home.example.com": "at least one address", "home 192.0.2.1": "full name",
		"192.0.2.1 home.example.com": "full name", "home.example.com 192.0.2.1 --ttl 0": "whole number of seconds",
	} {
		ddns(t, h, line).ends(t, 2, says)
	}
	require.Empty(t, h.TakeHistory())
}

func TestDDNSSaysWhatStandsInItsWay(t *testing.T) {
	h := sandboxtest.Start(t)
	zone := []string{"@ A 192.0.2.1", "www CNAME example.com", "* A 192.0.2.1"}
	h.Set(zone...)
	ddns(t, h, "www.example.com 192.0.2.1").
		ends(t, 1, "is a CNAME to example.com, so it has no addresses of its own and nothing was changed; update")
	ddns(t, h, "home.notexample.com 192.0.2.1").ends(t, 1, "home.notexample.com is not in this Hover account")
	h.Holds(zone...)

	ddns(t, h, "home.example.com 2001:db8::1").ends(t, 0, "a wildcard no longer answers for home.example.com")
	h.Edit(sandboxtest.Domain, func(d *sandbox.Domain) { d.Nameservers = []string{"ns1.example.net", "ns2.example.net"} })
	ddns(t, h, "example.com 192.0.2.2").ends(t, 0, "does not use Hover's nameservers")
}

func TestDDNSJudgesAnAddressByWhatItReplaces(t *testing.T) {
	for _, test := range []struct {
		before, given string
		status        int
		says          string
	}{
		{"A 192.0.2.1", "127.0.0.1", 2, "127.0.0.1 would replace 192.0.2.1"},
		{"AAAA fd00::1", "::1", 2, "would replace"},
		{"A 127.0.0.2", "127.0.0.1", 0, ""},
		{"AAAA 2001:db8::1", "127.0.0.1", 0, ""},
		{"A 192.0.2.1", "10.0.0.1", 0, "Warning: 10.0.0.1 is not a public address"},
		{"A 192.0.2.1", "100.64.0.1", 0, "not a public address"},
		{"AAAA 2001:db8::1", "fd00::1", 0, "not a public address"},
		{"A 10.0.0.2", "10.0.0.1", 0, ""},
	} {
		h := sandboxtest.Start(t)
		h.Set("home " + test.before)
		got := ddns(t, h, "home.example.com "+test.given)
		got.ends(t, test.status, test.says)
		require.Equal(t, test.says == "", got.stderr == "", test)
		require.Equal(t, test.status == 0, h.Traffic().Writes == 1, test)
	}
}

func TestDDNSWarnsThatItCouldNotSignIn(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set("home A 192.0.2.1")
	password := h.Vars["HOVER_PASSWORD"]
	h.Vars["HOVER_PASSWORD"] = ""
	ddns(t, h, "home.example.com 192.0.2.1").ends(t, 0, "its next change will fail. It cannot sign in: there is no saved session")
	require.Empty(t, h.TakeHistory())

	secret := h.Vars["HOVER_TOTP_SECRET"]
	h.Vars["HOVER_PASSWORD"], h.Vars["HOVER_TOTP_SECRET"] = password, ""
	ddns(t, h, "home.example.com 192.0.2.1").ends(t, 0, "HOVER_TOTP_SECRET")

	h.Vars["HOVER_TOTP_SECRET"] = secret
	run(t, h, "", "login").ends(t, 0, "")
	require.Equal(t, outcome{}, ddns(t, withoutCredentials(h), "home.example.com 192.0.2.1"))
}
