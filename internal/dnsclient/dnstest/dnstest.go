// Package dnstest runs name servers on loopback that answer as a test tells them to.
package dnstest

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"encoding/base64"
	"net"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/miekg/dns"
	"github.com/stretchr/testify/require"
)

// Start serves UDP and TCP on one port of 127.0.0.1 until the test ends, and gives the address.
func Start(t testing.TB, handler dns.HandlerFunc) string {
	t.Helper()
	tcp, udp := listen(t)
	for _, server := range []*dns.Server{{Listener: tcp}, {PacketConn: udp}} {
		started := make(chan struct{})
		server.Handler, server.NotifyStartedFunc = handler, func() { close(started) }
		go func() { _ = server.ActivateAndServe() }() // ends at Shutdown
		<-started
		t.Cleanup(func() { require.NoError(t, server.Shutdown()) })
	}
	return tcp.Addr().String()
}

// listen tries again because a port that is free for TCP may be taken for UDP.
func listen(t testing.TB) (net.Listener, net.PacketConn) {
	for {
		tcp, err := net.Listen("tcp", "127.0.0.1:0")
		require.NoError(t, err)
		if udp, err := net.ListenPacket("udp", tcp.Addr().String()); err == nil {
			return tcp, udp
		}
		require.NoError(t, tcp.Close())
	}
}

// RRs reads one record from each line of a zone file. Names are full names.
func RRs(t testing.TB, lines ...string) []dns.RR {
	t.Helper()
	rrs := make([]dns.RR, len(lines))
	for i, line := range lines {
		var err error
		rrs[i], err = dns.NewRR(line)
		require.NoError(t, err)
	}
	return rrs
}

// Server answers with authority from the records that it is given, and refuses while it has none.
type Server struct {
	Addr string

	t         testing.TB
	mu        sync.Mutex
	rrs       []dns.RR
	questions int
}

// Serve starts a Server with the records of RRs.
func Serve(t testing.TB, lines ...string) *Server {
	t.Helper()
	s := &Server{t: t, rrs: RRs(t, lines...)}
	s.Addr = Start(t, s.ServeDNS)
	return s
}

// Set replaces the records.
func (s *Server) Set(lines ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rrs = RRs(s.t, lines...)
}

// Questions counts the questions since it was last called.
func (s *Server) Questions() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	count := s.questions
	s.questions = 0
	return count
}

func (s *Server) ServeDNS(w dns.ResponseWriter, query *dns.Msg) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.questions++
	reply := new(dns.Msg).SetReply(query)
	reply.Authoritative = len(s.rrs) > 0
	if !reply.Authoritative {
		reply.Rcode = dns.RcodeRefused
	}
	for _, rr := range s.rrs {
		header, question := rr.Header(), query.Question[0]
		answersType := header.Rrtype
		if signature, isSignature := rr.(*dns.RRSIG); isSignature && query.IsEdns0() != nil && query.IsEdns0().Do() {
			answersType = signature.TypeCovered
		}
		if strings.EqualFold(header.Name, question.Name) && (answersType == question.Qtype || answersType == dns.TypeCNAME) {
			reply.Answer = append(reply.Answer, rr)
		}
	}
	_ = w.WriteMsg(reply) // the client may have left
}

// Intercept starts a resolver that answers in place of a nameserver, as on a network that intercepts DNS, and gives its address.
func Intercept(t testing.TB, nameserver string) string {
	t.Helper()
	return Start(t, func(w dns.ResponseWriter, query *dns.Msg) {
		if reply, _, err := (&dns.Client{Net: "tcp"}).Exchange(query, nameserver); err == nil {
			reply.Authoritative, reply.RecursionAvailable = false, true
			_ = w.WriteMsg(reply) // the client may have left
		}
	})
}

// Hosts is a resolver that knows these names and asks no one.
type Hosts map[string][]string

func (h Hosts) LookupNetIP(_ context.Context, _, host string) ([]netip.Addr, error) {
	if len(h[host]) == 0 {
		return nil, &net.DNSError{Err: "no such host", Name: host, IsNotFound: true}
	}
	addresses := make([]netip.Addr, len(h[host]))
	for i, text := range h[host] {
		addresses[i] = netip.MustParseAddr(text)
	}
	return addresses, nil
}

func (Hosts) LookupNS(_ context.Context, name string) ([]*net.NS, error) {
	return nil, &net.DNSError{Err: "no such host", Name: name, IsNotFound: true}
}

// Key gives a zone's DNSKEY record and the DS record that matches it. Each seed gives another key.
func Key(t testing.TB, zone string, seed byte) (key, ds string) {
	t.Helper()
	key = zone + ". DNSKEY 257 3 15 " + base64.StdEncoding.EncodeToString(privateKey(seed).Public().(ed25519.PublicKey))
	return key, DS(t, key, dns.SHA256)
}

// DS gives the DS record of a DNSKEY record, with one type of digest.
func DS(t testing.TB, key string, digestType uint8) string {
	t.Helper()
	return RRs(t, key)[0].(*dns.DNSKEY).ToDS(digestType).String()
}

func privateKey(seed byte) ed25519.PrivateKey {
	return ed25519.NewKeyFromSeed(bytes.Repeat([]byte{seed}, ed25519.SeedSize))
}

// Sign gives the signature of one set by the Key of that seed. It is valid for a day on either side of a time.
func Sign(t testing.TB, zone string, seed byte, at time.Time, set ...string) string {
	t.Helper()
	key, _ := Key(t, zone, seed)
	signature := &dns.RRSIG{
		Algorithm: dns.ED25519, SignerName: zone + ".", KeyTag: RRs(t, key)[0].(*dns.DNSKEY).KeyTag(),
		Inception: uint32(at.AddDate(0, 0, -1).Unix()), Expiration: uint32(at.AddDate(0, 0, 1).Unix()),
	}
	require.NoError(t, signature.Sign(privateKey(seed), RRs(t, set...)))
	return signature.String()
}
