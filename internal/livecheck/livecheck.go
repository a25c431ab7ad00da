// Package livecheck asks DNS whether domains work: the rules of check --live.
// A question that gets no answer proves nothing, so it is a gap and never a finding.
package livecheck

import (
	"cmp"
	"context"
	"errors"
	"net"
	"sync"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/clock"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/delegation"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/lint"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/propagation"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"golang.org/x/sync/errgroup"
)

const (
	questionsAtOnce = 16
	// firstReplyLimit is how long it may take for any nameserver to reply. After that, port 53 counts as blocked.
	firstReplyLimit  = 20 * time.Second
	progressInterval = 250 * time.Millisecond
)

// ErrNoReply means that nothing could be checked.
var ErrNoReply = errors.New("anything in DNS, since no nameserver replied. " +
	"Check that this network allows port 53, for UDP and TCP, and that HOVER_DNS_SERVERS is right if it is set")

// Domain is one domain to check. Check fills in the results.
type Domain struct {
	Info hover.Domain
	// Zone has the records at Hover, and is empty where the DNS is elsewhere. Check sets its OutsideTXT.
	Zone lint.Zone
	// NeedsPolicies asks for Policies: the TXT records of the domain and of _dmarc, for a domain whose DNS is elsewhere.
	// They stay nil where there was no answer.
	NeedsPolicies bool
	Policies      *lint.Zone
	Findings      []lint.Finding

	// refusing has the servers that turned the whole domain down, and need not be asked for each record.
	refusing []string
}

// Checker has the settings of a check.
type Checker struct {
	// Verifier has the DNS client, and the servers that get every question, if there are any.
	Verifier delegation.Verifier
	// Resolvers are asked about names in other zones, unless the Verifier has servers.
	Resolvers []string
	// Ignore saves the questions of its rules.
	Ignore lint.Ignore
	// Progress, if set, is told now and then how many replies have come.
	Progress func(replies int)
}

// check is one call of Check.
type check struct {
	Checker
	clock clock.Clock
	// outside asks the Resolvers.
	outside propagation.Client
	// mu guards the gaps and the domains' results.
	mu   sync.Mutex
	gaps GapsError
}

// Check gives ErrNoReply, a GapsError beside valid results, or the context's error.
func (c Checker) Check(ctx context.Context, domains []*Domain) error {
	k := newCheck(c)
	asking, stop := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() { k.watch(asking, stop) })
	k.checkDelegations(asking, domains)
	k.checkServed(asking, domains)
	k.checkTargets(asking, domains)
	k.followIncludes(asking, domains)
	k.readPolicies(asking, domains)
	stop()
	watcher.Wait()

	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case len(k.gaps) > 0 && !k.hasReply():
		for _, d := range domains {
			d.Findings = nil // a network that is cut off may say that no name exists
		}
		return ErrNoReply
	case len(k.gaps) > 0:
		return k.gaps
	}
	return nil
}

func newCheck(c Checker) *check {
	c.Verifier.DNS.Session = propagation.NewSession()
	k := &check{Checker: c, clock: cmp.Or[clock.Clock](c.Verifier.DNS.Clock, clock.System{}), outside: c.Verifier.DNS, gaps: GapsError{}}
	if len(c.Verifier.Servers) > 0 {
		k.Resolvers = c.Verifier.Servers
	} else {
		k.outside.Session = propagation.NewSession()
	}
	lookupNS, parents := c.Verifier.LookupNS, new(propagation.Memo[string, []*net.NS])
	if lookupNS == nil {
		lookupNS = net.DefaultResolver.LookupNS
	}
	k.Verifier.LookupNS = func(ctx context.Context, name string) ([]*net.NS, error) {
		return parents.Get(name, func() ([]*net.NS, error) { return lookupNS(ctx, name) })
	}
	return k
}

// hasReply goes by the nameservers if any are asked, since a network that blocks port 53 still has its own resolver.
func (k *check) hasReply() bool {
	if k.Ignore[lint.RuleDelegation] && k.Ignore[lint.RuleNotServed] {
		return k.outside.Session.Replies() > 0
	}
	return k.Verifier.DNS.Session.Replies() > 0
}

// watch shows progress, and stops a check that gets no reply.
func (k *check) watch(ctx context.Context, stop func()) {
	for limit := k.clock.After(firstReplyLimit); ; {
		select {
		case <-ctx.Done():
			return
		case <-limit:
			if !k.hasReply() {
				stop()
			}
		case <-k.clock.After(progressInterval):
			replies := k.Verifier.DNS.Session.Replies()
			if k.outside.Session != k.Verifier.DNS.Session {
				replies += k.outside.Session.Replies()
			}
			if k.Progress != nil {
				k.Progress(replies)
			}
		}
	}
}

// forEach does several items at a time.
func forEach[T any](items []T, do func(T)) {
	var group errgroup.Group
	group.SetLimit(questionsAtOnce)
	for _, item := range items {
		group.Go(func() error { do(item); return nil })
	}
	_ = group.Wait() // no item fails
}

func (k *check) report(d *Domain, rule string, r record.Record, format string, args ...any) {
	k.mu.Lock()
	defer k.mu.Unlock()
	d.Findings = append(d.Findings, lint.NewFinding(rule, r, format, args...))
}
