package delegation_test

import (
	"context"
	"fmt"
	"net"
	"sync/atomic"
	"testing"
	"time"

	"github.com/miekg/dns"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/clock"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/delegation"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/dnsclient"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/dnsclient/dnstest"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record/recordtest"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/stretchr/testify/require"
)

const (
	soa = "example.com. SOA ns1.example.net. h.example.net. 1 1 1 1 1"
	ns1 = "example.com. NS NS1.example.net."
	ns2 = "example.com. NS ns2.example.net."
	mx  = "example.com. 60 MX 10 mx.example.net."
)

func move(lines ...string) delegation.Move {
	return delegation.Move{
		Domain: "example.com", Nameservers: []string{"ns1.example.net", "ns2.example.net"}, Records: recordtest.Records(lines...),
	}
}

// verifier has a resolver that knows no name, so that it reaches only the servers that it is given.
func verifier(servers ...string) delegation.Verifier {
	selector := dnsclient.ServerSelector{Overrides: servers, System: dnstest.Hosts{}}
	return delegation.Verifier{DNS: dnsclient.Client{Clock: clock.NewFake(), Selector: selector}}
}

func TestEachServerMustBeReady(t *testing.T) {
	key, ds := dnstest.Key(t, "example.com", 1)
	otherKey, otherDS := dnstest.Key(t, "example.com", 2)
	withHoverMail := move("@ MX " + sandbox.HoverMail)
	withHoverMail.HasHoverMail = true
	now := clock.NewFake().Now()
	sign := func(seed byte, at time.Time, set ...string) string {
		return dnstest.Sign(t, "example.com", seed, at, set...)
	}
	signed, lastWeek := sign(1, now, key), now.AddDate(0, 0, -7)
	const hasKey, expired = "has the key of the parent's DS record for example.com, but ", "from 2026-02-21 12:00 UTC to 2026-02-23 12:00 UTC"
	good := dnstest.Serve(t, soa, mx, key, signed, sign(1, now, soa), "sub."+mx)
	for name, c := range map[string]struct {
		move   delegation.Move
		serves []string
		fault  string
	}{
		"no zone":           {move(), nil, "does not answer for example.com: it says REFUSED"},
		"no SOA":            {move(), []string{mx}, "does not answer with authority for example.com"},
		"no MX":             {move("@ MX 5 mail.example.org"), []string{soa}, "serves no MX for example.com"},
		"no MX below":       {move("sub MX 5 mail.example.org"), []string{soa, mx}, "serves no MX for sub.example.com"},
		"Hover's mail":      {withHoverMail, []string{soa}, "serves no MX for example.com"},
		"no key":            {move(), []string{soa, ds}, "serves no DNSKEY that matches the parent's DS record for example.com"},
		"another key":       {move(), []string{soa, ds, otherKey}, "serves no DNSKEY that matches the parent's DS record for example.com"},
		"another MX":        {move("@ MX 5 mail.example.org"), []string{soa, mx}, ""},
		"no mail to lose":   {move("@ MX "+sandbox.HoverMail, "sub MX 0 ."), []string{soa}, ""},
		"an alias":          {move("sub MX 5 mail.example.org"), []string{soa, "sub.example.com. CNAME example.net."}, ""},
		"one key matches":   {move(), []string{soa, otherDS, ds, key, signed, sign(1, now, soa)}, ""},
		"unsigned SOA":      {move(), []string{soa, ds, key, signed}, hasKey + "its SOA has no signature that resolvers would trust"},
		"unknown digest":    {move(), []string{soa, "example.com. DS 1 13 200 abcd"}, ""},
		"unknown algorithm": {move(), []string{soa, "example.com. DS 1 100 2 abcd"}, ""},
		"retired algorithm": {move(), []string{soa, "example.com. DS 1 3 2 abcd"}, ""},
		"one known digest": {
			move(), []string{soa, "example.com. DS 1 13 200 abcd", ds}, "serves no DNSKEY that matches the parent's DS record for example.com",
		},
		"no signature": {move(), []string{soa, ds, key}, hasKey + "its DNSKEY has no signature that resolvers would trust"},
		"another key signs": {
			move(), []string{soa, ds, key, otherKey, sign(2, now, key, otherKey)}, hasKey + "its DNSKEY has no signature that resolvers would trust",
		},
		"a wrong signature": {move(), []string{soa, ds, key, otherKey, signed}, hasKey + "the signature of its DNSKEY is wrong"},
		"expired keys": {
			move(), []string{soa, ds, key, sign(1, lastWeek, key)}, hasKey + "the signature of its DNSKEY is valid only " + expired,
		},
		"expired records": {
			move(), []string{soa, ds, key, signed, sign(1, lastWeek, soa)}, hasKey + "the signature of its SOA is valid only " + expired,
		},
	} {
		server := dnstest.Serve(t, c.serves...)
		_, err := verifier(good.Addr, server.Addr).Verify(t.Context(), c.move)
		if c.fault == "" {
			require.NoError(t, err, name)
		} else {
			require.EqualError(t, err, server.Addr+" "+c.fault, name)
		}
	}
}

func TestOnlyTheStrongestDigestCounts(t *testing.T) {
	key, sha256 := dnstest.Key(t, "example.com", 1)
	otherKey, otherSHA256 := dnstest.Key(t, "example.com", 2)
	sha1, sha384 := dnstest.DS(t, key, dns.SHA1), dnstest.DS(t, key, dns.SHA384)
	otherSHA1, otherSHA384 := dnstest.DS(t, otherKey, dns.SHA1), dnstest.DS(t, otherKey, dns.SHA384)
	now := clock.NewFake().Now()
	zone := []string{soa, key, dnstest.Sign(t, "example.com", 1, now, key), dnstest.Sign(t, "example.com", 1, now, soa)}
	const ignored = ": its key matches only a %s DS record, which resolvers may ignore because there is a %s one"
	for name, c := range map[string]struct {
		parent []string
		reason string
	}{
		"SHA-1 alone":              {[]string{sha1}, ""},
		"two of SHA-1":             {[]string{otherSHA1, sha1}, ""},
		"all match":                {[]string{sha1, sha256, sha384}, ""},
		"a stale SHA-1":            {[]string{otherSHA1, sha256}, ""},
		"beside unknown digest":    {[]string{sha1, "example.com. DS 1 15 200 abcd"}, ""},
		"beside unknown algorithm": {[]string{sha1, "example.com. DS 1 100 2 abcd"}, ""},
		"SHA-1 before SHA-256":     {[]string{sha1, otherSHA256}, fmt.Sprintf(ignored, "SHA-1", "SHA-256")},
		"SHA-1 after SHA-256":      {[]string{otherSHA256, sha1}, fmt.Sprintf(ignored, "SHA-1", "SHA-256")},
		"SHA-1 beside SHA-384":     {[]string{sha1, otherSHA384}, fmt.Sprintf(ignored, "SHA-1", "SHA-384")},
		"SHA-256 beside SHA-384":   {[]string{sha256, otherSHA384}, fmt.Sprintf(ignored, "SHA-256", "SHA-384")},
	} {
		server := dnstest.Serve(t, append(c.parent, zone...)...)
		_, err := verifier(server.Addr).Verify(t.Context(), move())
		if c.reason == "" {
			require.NoError(t, err, name)
		} else {
			require.EqualError(t, err, server.Addr+" serves no DNSKEY that resolvers will trust for example.com"+c.reason, name)
		}
	}

	// The key of the SHA-256 record is there, but only the key of the SHA-1 record signs.
	server := dnstest.Serve(t, sha1, otherSHA256, soa, key, otherKey,
		dnstest.Sign(t, "example.com", 1, now, key, otherKey), dnstest.Sign(t, "example.com", 1, now, soa))
	_, err := verifier(server.Addr).Verify(t.Context(), move())
	require.ErrorContains(t, err, "its DNSKEY has no signature that resolvers would trust")
}

func TestACacheOrAReferralIsNoAuthority(t *testing.T) {
	for fault, reply := range map[string]dns.Msg{
		"": {Answer: dnstest.RRs(t, soa)}, ": it gives a referral to ns1.example.net": {Ns: dnstest.RRs(t, ns1)},
	} {
		server := dnstest.Start(t, func(w dns.ResponseWriter, query *dns.Msg) { _ = w.WriteMsg(reply.Copy().SetReply(query)) })
		_, err := verifier(server).Verify(t.Context(), move())
		require.EqualError(t, err, server+" does not answer with authority for example.com"+fault)
	}
}

func TestAResolverNeverVouchesForANameserver(t *testing.T) {
	for _, serves := range [][]string{{soa, ns1, ns2}, nil} {
		server := dnstest.Intercept(t, dnstest.Serve(t, serves...).Addr)
		_, err := verifier(server).Verify(t.Context(), move())
		require.EqualError(t, err, server+" could not be checked: a resolver replied in its place, so this network may intercept DNS")
	}
}

func TestTheRealParentMustSpeakForItself(t *testing.T) {
	child := dnstest.Serve(t, soa, ns1, ns2)
	resolver := dnstest.Serve(t, "com. NS parent.example.org.", "parent.example.org. A 127.0.0.1",
		"ns1.example.net. A 127.0.0.1", "ns2.example.net. A 127.0.0.1")
	withParent := func(header dns.MsgHdr) delegation.Verifier {
		server := dnstest.Start(t, func(w dns.ResponseWriter, query *dns.Msg) {
			if query.Question[0].Qtype != dns.TypeDS {
				child.ServeDNS(w, query)
				return
			}
			_ = w.WriteMsg((&dns.Msg{MsgHdr: header}).SetRcode(query, header.Rcode))
		})
		v := verifier()
		v.DNS.Selector.Resolver = resolver.Addr
		_, v.DNS.Selector.Port, _ = net.SplitHostPort(server)
		return v
	}

	onHold := withParent(dns.MsgHdr{Authoritative: true, Rcode: dns.RcodeNameError})
	faults, err := onHold.Faults(t.Context(), move())
	require.NoError(t, err)
	parent := "parent.example.org:" + onHold.DNS.Selector.Port
	require.Equal(t, []delegation.Fault{{Server: parent, Cause: delegation.NotInParent, Name: "example.com"}}, faults)
	_, err = onHold.Verify(t.Context(), move())
	require.NoError(t, err, "new nameservers may be the cure")

	for _, rcode := range []int{dns.RcodeSuccess, dns.RcodeNameError} {
		_, err = withParent(dns.MsgHdr{RecursionAvailable: true, Rcode: rcode}).Verify(t.Context(), move())
		require.ErrorAs(t, err, new(*delegation.ParentError))
		require.ErrorIs(t, err, dnsclient.ErrIntercepted)
	}
}

func TestANewZoneHasAWhileToAppear(t *testing.T) {
	missing, ready := dnstest.Serve(t), dnstest.Serve(t, soa, ns1, ns2)
	var asked atomic.Int32
	v := verifier(dnstest.Start(t, func(w dns.ResponseWriter, query *dns.Msg) {
		if asked.Add(1) <= 10 {
			missing.ServeDNS(w, query)
		} else {
			ready.ServeDNS(w, query)
		}
	}))
	differences, err := v.Verify(t.Context(), move())
	require.NoError(t, err)
	require.Empty(t, differences)

	v.DNS.Selector.Overrides = []string{missing.Addr}
	began := v.DNS.Clock.Now()
	_, err = v.Verify(t.Context(), move())
	require.ErrorContains(t, err, "REFUSED")
	require.Equal(t, delegation.GracePeriod, v.DNS.Clock.Now().Sub(began))

	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	_, err = v.Verify(interrupted, move())
	require.ErrorIs(t, err, context.Canceled)
}

func TestDifferencesAreGivenOnceForEachSet(t *testing.T) {
	serves := []string{soa, ns1, mx, "*.example.com. A 192.0.2.1", "www.example.com. A 192.0.2.1", "www.example.com. A 192.0.2.2"}
	v := verifier(dnstest.Serve(t, serves...).Addr, dnstest.Serve(t, serves...).Addr)
	m := move("@ MX 10 mx.example.net", "* A 192.0.2.1", "www A 192.0.2.1", "@ TXT v=spf1 -all", `@ CAA 0 issue ";"`)
	differing := func() (sets []string) {
		differences, err := v.Verify(t.Context(), m)
		require.NoError(t, err)
		for _, d := range differences {
			sets = append(sets, fmt.Sprint(d.Name, " ", d.Type, " ", d.Answer))
		}
		return sets
	}
	want := []string{`example.com NS "ns1.example.net"`, "example.com TXT nothing", `www.example.com A "192.0.2.1", "192.0.2.2"`}
	require.Equal(t, want, differing())
	m.AnyNS = true
	require.Equal(t, want[1:], differing())
}

func TestWithoutOverridesTheHostsAndTheParentAreAsked(t *testing.T) {
	const soa = "example.co.uk. SOA ns1.example.net. h.example.net. 1 1 1 1 1"
	key, ds := dnstest.Key(t, "example.co.uk", 1)
	server := dnstest.Serve(t, soa, ds)
	known := []string{"uk. NS down.example.org.", "uk. NS parent.example.org.", "ns1.example.net. A 127.0.0.1"}
	resolver := dnstest.Serve(t, known...)
	_, port, _ := net.SplitHostPort(server.Addr)
	v := verifier()
	v.DNS.Selector.Resolver, v.DNS.Selector.Port = resolver.Addr, port
	m := move()
	m.Domain = "example.co.uk"
	verify := func() error {
		_, err := v.Verify(t.Context(), m)
		return err
	}
	require.EqualError(t, verify(),
		"ns2.example.net:"+port+" does not answer for example.co.uk: lookup ns2.example.net on "+resolver.Addr+": no such host")

	known = append(known, "ns2.example.net. A 127.0.0.1")
	resolver.Set(known...)
	var parent *delegation.ParentError
	require.ErrorAs(t, verify(), &parent)

	resolver.Set(append(known, "parent.example.org. A 127.0.0.1")...)
	require.ErrorContains(t, verify(), "serves no DNSKEY")
	server.Set(soa, ds, key, dnstest.Sign(t, m.Domain, 1, v.DNS.Clock.Now(), key), dnstest.Sign(t, m.Domain, 1, v.DNS.Clock.Now(), soa))
	require.NoError(t, verify())
}
