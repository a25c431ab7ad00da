package cli_test

import (
	"maps"
	"slices"
	"strings"
	"sync"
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

// internet stands for all of DNS: it sends questions about example.com on to the sandbox, and answers the rest from its lines.
type internet struct {
	mu    sync.Mutex
	asked map[string]int
	// change may replace a reply, or give nil for none.
	change func(question string, reply *dns.Msg) *dns.Msg
}

func startInternet(t *testing.T, h *sandboxtest.Hover, lines ...string) *internet {
	in, rrs, hover := &internet{asked: map[string]int{}}, dnstest.RRs(t, lines...), h.Vars["HOVER_DNS_SERVERS"]
	h.Vars["HOVER_DNS_SERVERS"] = dnstest.Start(t, func(w dns.ResponseWriter, query *dns.Msg) {
		q, reply := query.Question[0], new(dns.Msg).SetRcode(query, dns.RcodeNameError)
		reply.Authoritative = true
		if dns.IsSubDomain("example.com.", q.Name) {
			reply, _, _ = (&dns.Client{Net: "tcp"}).Exchange(query, hover)
			reply.Compress = true
		}
		for _, rr := range rrs {
			if rr.Header().Name == q.Name {
				reply.Rcode = dns.RcodeSuccess
				if rr.Header().Rrtype == q.Qtype || rr.Header().Rrtype == dns.TypeCNAME {
					reply.Answer = append(reply.Answer, rr)
				}
			}
		}
		in.mu.Lock()
		defer in.mu.Unlock()
		question := q.Name + " " + dns.Type(q.Qtype).String()
		in.asked[question]++
		if in.change != nil {
			reply = in.change(question, reply)
		}
		if reply != nil {
			_ = w.WriteMsg(reply) // the client may have left
		}
	})
	return in
}

func (in *internet) set(change func(question string, reply *dns.Msg) *dns.Msg) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.change = change
}

// takeAsked counts the questions since it was last called.
func (in *internet) takeAsked() (asked map[string]int) {
	in.mu.Lock()
	defer in.mu.Unlock()
	asked, in.asked = in.asked, map[string]int{}
	return asked
}

func TestCheckLivePassesASoundAccount(t *testing.T) {
	h := sandboxtest.Start(t)
	require.Equal(t, "0", checkFinds(t, h, "--live"))

	in := startInternet(t, h, "mx.example.net. AAAA 2001:db8::1", "alias.example.net. CNAME host.example.net.", "host.example.net. TXT x",
		`spf.example.net. TXT "v=spf1 a " "-all"`)
	h.Set("@ MX 10 mx.example.net", "a MX 10 mx.example.net", "ms MX 10 ms1.msv1.invalid", "none MX 0 .", "www CNAME alias.example.net",
		"s1._domainkey CNAME empty.example.net", "* A 192.0.2.1", "long TXT "+strings.Repeat("k", 400), `odd TXT say "é" \ ;`,
		"@ TXT v=spf1 include:spf.example.net include:%{i}.example.net -all", "a TXT v=spf1 include:spf.example.net -all",
		`parts TXT "a" "b"`, "sub NS ns.example.net", "x.sub A 192.0.2.1")
	require.Equal(t, "0", checkFinds(t, h))
	require.Empty(t, in.takeAsked())
	require.Equal(t, "0", checkFinds(t, h, "--live"))
	asked := in.takeAsked()
	require.Len(t, asked, 19)
	require.Equal(t, 1, slices.Max(slices.Collect(maps.Values(asked))), asked)

	h.Vars["HOVER_DNS_SERVERS"] = ""
	run(t, h, "", "check", "--live").ends(t, 1, "know nothing of a sandbox")
}

func TestCheckLiveFindsWhatOnlyDNSKnows(t *testing.T) {
	h := sandboxtest.Start(t, sandboxtest.With(sandbox.Quirks{ServfailOnFinalDot: true}))
	in := startInternet(t, h, "host.example.net. A 192.0.2.1", "bare.example.net. TXT x", "alias.example.net. CNAME gone.example.net.",
		`many.example.net. TXT "v=spf1`+strings.Repeat(" a", 10)+`"`, `evil.example.net. TXT "v=spf1 include:\027[2J.example.net"`)
	h.Set("dot CNAME host.example.net.", "old CNAME alias.example.net", "@ MX 10 bare.example.net", "www A 192.0.2.1", "odd TXT x",
		"@ TXT v=spf1 include:many.example.net -all", "a TXT v=spf1 include:gone.example.net -all", "b TXT v=spf1 include:evil.example.net -all")
	in.set(func(question string, reply *dns.Msg) *dns.Msg {
		if question == "odd.example.com. TXT" {
			reply.Answer = dnstest.RRs(t, `odd.example.com. TXT "\027[2J"`)
		}
		return reply
	})
	require.Equal(t, "3; example.com final-dot warning dot CNAME", checkFinds(t, h))
	require.Equal(t, "3; example.com "+strings.Join([]string{
		"spf-lookups error @ TXT", "spf-include error a TXT", "spf-include error b TXT", "final-dot warning dot CNAME",
		"target-gone warning @ MX", "not-served error dot CNAME", "not-served error odd TXT", "target-gone warning old CNAME",
	}, "; example.com "), checkFinds(t, h, "--live"))
	text := run(t, h, "", "check", "--live").stdout
	require.Contains(t, text, "fails (it says SERVFAIL)")
	require.NotContains(t, text, "\x1b")
}

func TestCheckLiveWaitsForARecentWrite(t *testing.T) {
	for delay, want := range map[time.Duration]string{8 * time.Second: "0", time.Minute: "3; example.com not-served error www A"} {
		h := sandboxtest.Start(t)
		h.Set("www A 192.0.2.1")
		h.SetDNSDelay(delay)
		startApply(t, h).declares("www A 192.0.2.2")
		require.Equal(t, want, checkFinds(t, h, "--live"))
	}
}

func TestCheckLiveJudgesEveryDelegation(t *testing.T) {
	h := sandboxtest.Start(t)
	h.AddDomain("example.org")
	h.Edit("example.org", func(d *sandbox.Domain) { d.Nameservers = otherHost })
	_, ds := dnstest.Key(t, example, 1)
	in := startInternet(t, h, "example.org. SOA a.example.net. h.example.net. 1 1 1 1 1", `example.org. TXT "v=spf1 -all"`)
	require.Equal(t, "0", checkFinds(t, h, "--live"))
	run(t, h, "", "check", "example.org", "--require", "spf").ends(t, 1, "add --live")
	require.Equal(t, "3; example.org require error _dmarc TXT", checkFinds(t, h, "example.org", "--live", "--require", "spf,dmarc"))

	in.set(func(question string, reply *dns.Msg) *dns.Msg {
		if question == "example.com. DS" {
			reply.Answer = dnstest.RRs(t, ds)
		}
		reply.Authoritative = question != "example.org. SOA"
		return reply
	})
	require.Equal(t, "3; example.com delegation error @; example.org delegation error @", checkFinds(t, h, "--live"))
}

func TestCheckLiveIgnoresASHA1DSBesideASHA256One(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Edit(example, func(d *sandbox.Domain) { d.Nameservers = otherHost })
	const soa = "example.com. SOA a.example.net. h.example.net. 1 1 1 1 1"
	key, _ := dnstest.Key(t, example, 1)
	_, otherDS := dnstest.Key(t, example, 2)
	zone := []string{
		soa, key, dnstest.DS(t, key, dns.SHA1), dnstest.Sign(t, example, 1, h.Clock.Now(), key), dnstest.Sign(t, example, 1, h.Clock.Now(), soa),
	}
	server := dnstest.Serve(t, zone...)
	h.Vars["HOVER_DNS_SERVERS"] = server.Addr
	require.Equal(t, "0", checkFinds(t, h, "--live"))

	server.Set(append(zone, otherDS)...)
	require.Equal(t, "3; example.com delegation error @", checkFinds(t, h, "--live"))
	require.Contains(t, run(t, h, "", "check", "--live").stdout, "matches only a SHA-1 DS record")
}

func TestCheckLiveFindsADomainOnHoldAndOutlastsAFailure(t *testing.T) {
	h := sandboxtest.Start(t)
	in := startInternet(t, h)
	for _, c := range []struct {
		question            string
		rcode, times, asked int
		want                string
	}{
		{"example.com. DS", dns.RcodeNameError, 9, 1, "3; example.com delegation error @"},
		{"example.com. DS", dns.RcodeServerFailure, 1, 2, "0"},
		{"example.com. DS", dns.RcodeServerFailure, 9, 4, "1"},
		{"example.com. SOA", dns.RcodeServerFailure, 1, 2, "0"},
		{"example.com. SOA", dns.RcodeServerFailure, 9, 4, "3; example.com delegation error @"},
		{"example.com. SOA", dns.RcodeRefused, 9, 1, "3; example.com delegation error @"},
	} {
		in.set(func(question string, reply *dns.Msg) *dns.Msg {
			if question == c.question && in.asked[question] <= c.times {
				reply.Rcode, reply.Answer = c.rcode, nil
			}
			return reply
		})
		require.Equal(t, c.want, checkFinds(t, h, "--live"), c)
		require.Equal(t, c.asked, in.takeAsked()[c.question], c)
	}

	// The parent keeps the rounds going, and the nameserver fails only in the last one.
	in.set(func(question string, reply *dns.Msg) *dns.Msg {
		isLast := in.asked[question] == 4
		if (question == "example.com. DS" && !isLast) || (question == "example.com. SOA" && isLast) {
			reply.Rcode, reply.Answer = dns.RcodeServerFailure, nil
		}
		return reply
	})
	require.Equal(t, "0", checkFinds(t, h, "--live"))
	require.Equal(t, 4, in.takeAsked()["example.com. SOA"])
}

func TestCheckLiveBlamesNoDomainForAnInterceptingNetwork(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set("www A 192.0.2.1")
	h.SetDNSDelay(time.Hour)
	startApply(t, h).declares("www A 192.0.2.2")
	for _, behind := range []string{h.DNSAddr(), dnstest.Serve(t).Addr} { // a stale answer, and REFUSED
		h.Vars["HOVER_DNS_SERVERS"] = dnstest.Intercept(t, behind)
		require.Equal(t, "1", checkFinds(t, h, "--live"))
		run(t, h, "", "check", "--live").
			ends(t, 1, "this network may intercept DNS. Not checked:\n    the delegation of example.com\n    www.example.com A")
	}
}

func TestCheckLiveAsksTheChosenResolverAndNamesIt(t *testing.T) {
	h := sandboxtest.Start(t)
	in := startInternet(t, h)
	resolver := h.Vars["HOVER_DNS_SERVERS"]
	h.Vars["HOVER_DNS_SERVERS"], h.Vars["HOVER_DNS_RESOLVER"] = h.DNSAddr(), resolver
	h.Set("www CNAME gone.example.net", "@ TXT v=spf1 include:spf.example.net -all", "@ MX 15 abc.mx-verification.google.com",
		"g CNAME gv-abc.dv.googlehosted.com", "b CNAME verify.bing.com", "x CNAME notverify.bing.com")
	require.Equal(t, "3; example.com spf-include error @ TXT; example.com target-gone warning www CNAME; "+
		"example.com target-gone warning x CNAME", checkFinds(t, h, "--live"))
	require.Equal(t, map[string]int{"gone.example.net. A": 1, "notverify.bing.com. A": 1, "spf.example.net. TXT": 1}, in.takeAsked())
	text := run(t, h, "", "check", "--live").stdout
	require.Equal(t, 3, strings.Count(text, "the resolver "+resolver))
	require.Equal(t, 3, strings.Count(text, "Before you remove anything, confirm it with another"))

	h.Vars["HOVER_DNS_RESOLVER"] = "tls://192.0.2.53"
	run(t, h, "", "check", "--live").ends(t, 1, `HOVER_DNS_RESOLVER is "tls://192.0.2.53"; give one resolver`)
}

func TestCheckLiveCountsSPFLookupsThatFindNothing(t *testing.T) {
	h := sandboxtest.Start(t)
	startInternet(t, h, "four.example.net. A 192.0.2.1", "six.example.net. AAAA 2001:db8::1", "mail.example.net. MX 1 four.example.net.",
		`spf.example.net. TXT "v=spf1 mx -all"`)
	h.Vars["HOVER_LINT_IGNORE"] = "spf-open"
	for terms, isThirdVoid := range map[string]bool{
		"": false, "a:four.example.net": false, "a:six.example.net/24//64": false, "mx:mail.example.net.": false, "ptr": false,
		"exists:%{i}.example.net": false, "a:www.example.com": false, "a:alias.example.com": false, "-all mx": false,

		"a:gone.example.net": true, "mx:four.example.net": true, "exists:six.example.net": true, "include:spf.example.net": true,
		"mx/24": true, "a:gone.example.com": true, "mx:alias.example.com": true,
	} {
		h.Set("@ TXT v=spf1 a:one.example.net a:two.example.net "+terms, "www A 192.0.2.1", "alias CNAME four.example.net")
		want := "0"
		if isThirdVoid {
			want = "3; example.com spf-lookups error @ TXT"
		}
		require.Equal(t, want, checkFinds(t, h, "--live"), terms)
	}
	h.Set("@ TXT v=spf1 a mx a:gone.example.com -all")
	require.Equal(t, "0", checkFinds(t, h))
	require.Contains(t, run(t, h, "", "check", "--live").stdout, `finds nothing: "a:example.com", "mx:example.com", "a:gone.example.com".`)
}

func TestCheckLiveAsksNothingForARuleThatADomainIgnores(t *testing.T) {
	h := sandboxtest.Start(t)
	h.AddDomain("example.org")
	h.Set("www CNAME gone.example.net")
	h.AddTo("example.org", "www CNAME lost.example.net", "@ TXT v=spf1 include:spf.example.net -all")
	in := startInternet(t, h)
	h.Vars["HOVER_LINT_IGNORE"] = "delegation:example.org not-served:example.org target-gone:example.org " +
		"spf-lookups:example.org spf-include:example.org"
	require.Equal(t, "3; example.com target-gone warning www CNAME", checkFinds(t, h, "--live"))
	require.Equal(t, []string{"example.com. DS", "example.com. SOA", "gone.example.net. A", "www.example.com. CNAME"},
		slices.Sorted(maps.Keys(in.takeAsked())))
}

// impatientClock ends every long wait for a reply at once.
type impatientClock struct{ clock.Clock }

func (c impatientClock) After(d time.Duration) <-chan time.Time {
	if d > 10*time.Second {
		return time.After(0)
	}
	return c.Clock.After(d)
}

func TestCheckLiveSaysWhatItCouldNotCheck(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set("@ TXT v=spf1 include:spf.example.net +all", "www CNAME host.example.net")
	require.Equal(t, "1; example.com spf-open warning @ TXT", checkFinds(t, h, "--live"))
	run(t, h, "", "check", "--live").
		ends(t, 1, "answered REFUSED. Not checked:\n    the SPF record of spf.example.net\n    the target host.example.net")

	startInternet(t, h).set(func(string, *dns.Msg) *dns.Msg { return nil })
	var stdout, stderr strings.Builder
	env := cli.Environment{Clock: impatientClock{h.Clock}, Getenv: h.Getenv, Stdout: &stdout, Stderr: &stderr}
	require.Equal(t, 1, cli.Run(t.Context(), []string{"check", "--live"}, env))
	require.Contains(t, stdout.String(), "spf-open")
	require.Regexp(t, `^1 finding in 1 domain.\nError: could not check anything in DNS[^\n]*port 53[^\n]*\n$`, stderr.String())
}

func TestCheckLiveBlamesANullTargetThatIsNotServed(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Set("@ MX 0 .", "_sip._tcp SRV 0 0 0 .", "www A 192.0.2.1")
	startInternet(t, h).set(func(question string, reply *dns.Msg) *dns.Msg {
		if !strings.HasSuffix(question, "SOA") {
			reply.Answer = nil
		}
		return reply
	})
	text := strings.Join(strings.Fields(run(t, h, "", "check", "--live").stdout), " ")
	require.Equal(t, 3, strings.Count(text, "not-served"))
	require.Equal(t, 2, strings.Count(text, `the likely cause is the target "."`))
}
