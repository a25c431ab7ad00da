// Package propagation waits until name servers give the answers that were written.
package propagation

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"
	"github.com/miekg/dns"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/clock"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"golang.org/x/sync/errgroup"
)

const (
	pollInterval    = 2 * time.Second
	queryTimeout    = 3 * time.Second
	mostShownMisses = 10
)

// Change is what an apply did to a domain.
type Change struct {
	Domain           string
	Written, Removed []record.Record
}

// ParseServer gives host:port for an address whose port may be left out.
func ParseServer(text string) (string, error) {
	text = strings.TrimSpace(text)
	host, port, err := net.SplitHostPort(text)
	if err != nil {
		host, port = strings.Trim(text, "[]"), "53"
	}
	_, hostErr := record.ParseHost(host)
	number, portErr := strconv.ParseUint(port, 10, 16)
	if (hostErr != nil && net.ParseIP(host) == nil && host != "localhost") || portErr != nil || number == 0 {
		return "", fmt.Errorf("%q is not a DNS server; write host:port, such as \"ns1.hover.com:53\"", text)
	}
	return net.JoinHostPort(host, port), nil
}

// expectation is what the answer to one query must hold, and must no longer hold.
type expectation struct {
	set             record.SetKey
	present, absent []record.Record
}

// expectations leave out sets that are gone altogether, where a wildcard may answer alike.
func (c Change) expectations() []expectation {
	var list []expectation
	index := map[record.SetKey]int{}
	for _, r := range c.Written {
		if _, seen := index[r.SetKey()]; !seen {
			index[r.SetKey()] = len(list)
			list = append(list, expectation{set: r.SetKey()})
		}
		list[index[r.SetKey()]].present = append(list[index[r.SetKey()]].present, r)
	}
	for _, r := range c.Removed {
		if i, written := index[r.SetKey()]; written {
			list[i].absent = append(list[i].absent, r)
		}
	}
	return list
}

// Wait returns nil once every server shows the change, and otherwise says which did not.
func Wait(ctx context.Context, clk clock.Clock, servers []string, change Change, limit time.Duration) error {
	deadline := clk.Now().Add(limit)
	misses := make([][]string, len(servers))
	var group errgroup.Group
	for i, server := range servers {
		group.Go(func() error {
			for pending := change.expectations(); ; {
				if pending, misses[i] = poll(ctx, server, change.Domain, pending); len(pending) == 0 {
					return nil
				}
				left := deadline.Sub(clk.Now())
				if left <= 0 {
					return nil
				}
				tflog.Info(ctx, "Waiting for DNS", map[string]any{"server": server, "unanswered": len(pending), "time_left": left.Round(time.Second).String()})
				if err := clk.Sleep(ctx, min(pollInterval, left)); err != nil {
					return err
				}
			}
		})
	}
	if err := group.Wait(); err != nil {
		return fmt.Errorf("the wait was interrupted: %w", err)
	}
	if all := slices.Concat(misses...); len(all) > 0 {
		return fmt.Errorf("after %s:\n\n  %s", limit, strings.Join(all[:min(len(all), mostShownMisses)], "\n  "))
	}
	return nil
}

// poll gives up on a server at its first failure, or a dead one would cost a timeout per record.
func poll(ctx context.Context, server, domain string, expected []expectation) (pending []expectation, misses []string) {
	for i, e := range expected {
		answer, err := Query(ctx, server, domain, e.set)
		if err != nil {
			return append(pending, expected[i:]...), append(misses, fmt.Sprintf("%s does not answer: %v", server, err))
		}
		answered := record.Keys(answer)
		lacks := slices.ContainsFunc(e.present, func(r record.Record) bool { return !answered[r.Key()] })
		if lacks || slices.ContainsFunc(e.absent, func(r record.Record) bool { return answered[r.Key()] }) {
			var contents []string
			for _, r := range answer {
				contents = append(contents, strconv.Quote(r.Content))
			}
			pending = append(pending, e)
			misses = append(misses, fmt.Sprintf("%s answers %s %s with %s", server, e.present[0].FQDN(domain), e.set.Type, cmp.Or(strings.Join(contents, ", "), "nothing")))
		}
	}
	return pending, misses
}

// Query asks one server for a set of records, over TCP where UDP is too small.
func Query(ctx context.Context, server, domain string, set record.SetKey) ([]record.Record, error) {
	query := new(dns.Msg).SetQuestion(record.Record{Name: set.Name}.FQDN(domain)+".", dns.StringToType[set.Type])
	response, err := exchange(ctx, "udp", server, query)
	if err == nil && response.Truncated {
		response, err = exchange(ctx, "tcp", server, query)
	}
	if err != nil {
		return nil, err
	}
	if response.Rcode != dns.RcodeSuccess && response.Rcode != dns.RcodeNameError {
		return nil, fmt.Errorf("it says %s", dns.RcodeToString[response.Rcode])
	}
	var answer []record.Record
	for _, rr := range response.Answer {
		if r, err := record.FromRR(domain, rr); err == nil && r.SetKey() == set {
			answer = append(answer, r)
		}
	}
	return answer, nil
}

// exchange closes the connection itself at Ctrl-C: the library only heeds a deadline.
func exchange(ctx context.Context, network, server string, query *dns.Msg) (*dns.Msg, error) {
	client := dns.Client{Net: network, Timeout: queryTimeout}
	conn, err := client.DialContext(ctx, server)
	if err != nil {
		return nil, err
	}
	hangUp := func() { _ = conn.Close() }
	defer hangUp()
	defer context.AfterFunc(ctx, hangUp)()
	response, _, err := client.ExchangeWithConnContext(ctx, query, conn)
	return response, err
}
