//go:build unix

package main

import (
	"fmt"
	"net"
	"strings"
	"sync/atomic"
	"time"

	"github.com/miekg/dns"
)

const questionLatency = 20 * time.Millisecond

// live times check --live against two nameservers, as Hover has.
func (b *bench) live() {
	t := b.prepare("", zone(b.size(1000)))
	defer t.close()
	var questions atomic.Int64
	var addresses []string
	for range 2 {
		conn, err := net.ListenPacket("udp", "127.0.0.1:0")
		b.check(err)
		server := &dns.Server{PacketConn: conn, Handler: slowDNS(t.hover.Env()["HOVER_DNS_SERVERS"], &questions)}
		go func() { _ = server.ActivateAndServe() }() // ends with the connection
		defer func() { b.check(conn.Close()) }()
		addresses = append(addresses, conn.LocalAddr().String())
	}
	t.Env["HOVER_DNS_SERVERS"] = strings.Join(addresses, ",")
	times := inTurns(b.runs, func() time.Duration {
		started := time.Now()
		t.subcommand("check", "--live") // fails on any finding or gap
		return time.Since(started)
	})
	header("`check --live`", "Questions", "Time")
	fmt.Printf("| 1000 records at %s | %d | %.2f s |\n", questionLatency, questions.Load()/int64(b.runs), times[0].median())
	b.atMost(15, times[0].median(), "`check --live` of 1,000 records at 20 ms a question, in seconds")
}

// slowDNS passes questions on to the sandbox, and answers those about other zones itself.
func slowDNS(sandboxDNS string, questions *atomic.Int64) dns.HandlerFunc {
	outside := map[uint16]string{dns.TypeA: "A 192.0.2.1", dns.TypeTXT: `TXT "v=spf1 -all"`}
	return func(w dns.ResponseWriter, query *dns.Msg) {
		questions.Add(1)
		time.Sleep(questionLatency)
		reply, _, err := (&dns.Client{Net: "tcp"}).Exchange(query, sandboxDNS)
		if err != nil {
			return // the check then reports a gap
		}
		if rr, err := dns.NewRR(query.Question[0].Name + " " + outside[query.Question[0].Qtype]); err == nil && reply.Rcode == dns.RcodeRefused {
			reply.Rcode, reply.Answer = dns.RcodeSuccess, []dns.RR{rr}
		}
		reply.Compress = true
		_ = w.WriteMsg(reply) // the client may have left
	}
}
