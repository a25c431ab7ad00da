package delegation

import (
	"context"
	"errors"
	"fmt"

	"github.com/miekg/dns"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/dnsclient"
)

// parentView is what the parent zone says of a domain.
type parentView struct {
	// signers are the DS records that resolvers can use.
	signers []*dns.DS
	// deniedBy is a server that says that the domain does not exist, or "".
	deniedBy string
}

// askParent asks the parent itself, since a resolver may hold a DS that was removed, or lack one that was added.
func (v Verifier) askParent(ctx context.Context, domain string) (view parentView, err error) {
	servers, err := v.DNS.ParentServers(ctx, domain)
	if err != nil {
		return view, &ParentError{domain, err}
	}
	var answered bool
	for _, server := range servers {
		reply, askErr := v.askForDS(ctx, server, domain)
		if askErr != nil {
			err = fmt.Errorf("%s does not answer: %w", server, askErr)
			continue
		}
		answered = true
		if reply.Authoritative && reply.Rcode == dns.RcodeNameError && len(reply.Answer) == 0 {
			view.deniedBy = server
		}
		for _, ds := range ofType[*dns.DS](reply.Answer) {
			if canValidateWith(ds) {
				view.signers = append(view.signers, ds)
			}
		}
		if !v.DNS.Selector.HasOverrides() { // any one of the overrides may be the parent
			break
		}
	}
	if !answered {
		return view, &ParentError{domain, err}
	}
	return view, nil
}

// askForDS needs no authority of an override, which may serve the domain itself and look up the DS as a resolver.
func (v Verifier) askForDS(ctx context.Context, server, domain string) (*dns.Msg, error) {
	reply, err := v.DNS.AskNameserver(ctx, server, domain, dns.TypeDS)
	switch isOverride := v.DNS.Selector.HasOverrides(); {
	case isOverride && errors.Is(err, dnsclient.ErrIntercepted) && reply.Rcode == dns.RcodeSuccess:
		return reply, nil
	case !isOverride && err == nil && !reply.Authoritative:
		return nil, errors.New("it has no authority for the parent zone")
	}
	return reply, err
}
