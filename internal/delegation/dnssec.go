package delegation

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"

	"github.com/miekg/dns"
)

// mostParentServers bounds the wait where none can be reached: com has thirteen.
const mostParentServers = 3

// parentDS gives the domain's DS records. It asks the parent itself, since a resolver may
// hold a DS that was removed, or lack one that was added.
func (v Verifier) parentDS(ctx context.Context, domain string) (signers []*dns.DS, err error) {
	servers, standIns := v.Servers, len(v.Servers) > 0
	if !standIns {
		if servers, err = v.parentServers(ctx, domain); err != nil {
			return nil, &ParentError{domain, err}
		}
	}
	var answered bool
	for _, server := range servers {
		reply, askErr := v.DNS.Exchange(ctx, server, domain, dns.TypeDS)
		if askErr == nil && !reply.Authoritative && !standIns {
			askErr = errors.New("it has no authority for the parent zone")
		}
		if askErr != nil {
			err = fmt.Errorf("%s does not answer: %w", server, askErr)
			continue
		}
		answered = true
		for _, rr := range reply.Answer {
			if ds, isDS := rr.(*dns.DS); isDS {
				signers = append(signers, ds)
			}
		}
		if !standIns { // any one of the stand-ins may be the parent
			break
		}
	}
	if !answered {
		return nil, &ParentError{domain, err}
	}
	return signers, nil
}

// parentServers goes up until a name has nameservers, since a suffix such as co.uk need not be a zone.
func (v Verifier) parentServers(ctx context.Context, domain string) ([]string, error) {
	lookupNS := v.LookupNS
	if lookupNS == nil {
		lookupNS = net.DefaultResolver.LookupNS
	}
	err := errors.New("its parent zone has no nameservers")
	for _, start := range dns.Split(domain)[1:] {
		found, lookupErr := lookupNS(ctx, dns.Fqdn(domain[start:]))
		var hosts []string
		for _, ns := range found[:min(len(found), mostParentServers)] {
			hosts = append(hosts, strings.TrimSuffix(ns.Host, "."))
		}
		if len(hosts) > 0 {
			return v.serversOf(hosts), nil
		}
		if lookupErr != nil {
			err = lookupErr
		}
	}
	return nil, err
}

func anyKeyMatches(answer []dns.RR, signers []*dns.DS) bool {
	return slices.ContainsFunc(answer, func(rr dns.RR) bool {
		key, isKey := rr.(*dns.DNSKEY)
		return isKey && slices.ContainsFunc(signers, func(ds *dns.DS) bool {
			own := key.ToDS(ds.DigestType)
			return own != nil && own.KeyTag == ds.KeyTag && own.Algorithm == ds.Algorithm && strings.EqualFold(own.Digest, ds.Digest)
		})
	})
}
