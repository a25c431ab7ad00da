package delegation

import (
	"errors"
	"fmt"
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/dnsclient"
)

// Cause is why a server is not ready.
type Cause int

const (
	// NoAnswer is a name without an address, silence or a refusal.
	NoAnswer Cause = iota
	// NoAuthority is an answer that does not come from a zone of the domain.
	NoAuthority
	// NoMX is a name that takes mail today and would not.
	NoMX
	// NoMatchingKey would make resolvers that validate DNSSEC refuse the domain.
	NoMatchingKey
	// NoValidSignature would do the same, although the key is there.
	NoValidSignature
	// Intercepted is a resolver's reply in place of the server's, which leaves the server unchecked.
	Intercepted
	// NotInParent is a domain that the parent zone does not have, as when it is on hold (RFC 5731). The server is the parent's.
	NotInParent
)

// Fault is the first thing that was found wrong with one server.
type Fault struct {
	Server string
	Cause  Cause
	// Name is the full name that was asked.
	Name string
	// Err goes with NoAnswer, Intercepted and NoValidSignature, and may go with NoMatchingKey. Referral may go with NoAuthority.
	Err      error
	Referral []string
}

// unanswered gives the fault for a question that ended in an error.
func unanswered(name string, err error) *Fault {
	if errors.Is(err, dnsclient.ErrIntercepted) {
		return &Fault{Cause: Intercepted, Name: name, Err: err}
	}
	return &Fault{Cause: NoAnswer, Name: name, Err: err}
}

func (f Fault) String() string {
	switch {
	case f.Cause == NoAnswer:
		return fmt.Sprintf("%s does not answer for %s: %v", f.Server, f.Name, f.Err)
	case f.Cause == Intercepted:
		return fmt.Sprintf("%s could not be checked: %v", f.Server, f.Err)
	case f.Cause == NotInParent:
		return fmt.Sprintf("%s, a nameserver of the parent zone, says that %s does not exist", f.Server, f.Name)
	case f.Cause == NoMX:
		return fmt.Sprintf("%s serves no MX for %s", f.Server, f.Name)
	case f.Cause == NoMatchingKey && f.Err != nil:
		return fmt.Sprintf("%s serves no DNSKEY that resolvers will trust for %s: %v", f.Server, f.Name, f.Err)
	case f.Cause == NoMatchingKey:
		return fmt.Sprintf("%s serves no DNSKEY that matches the parent's DS record for %s", f.Server, f.Name)
	case f.Cause == NoValidSignature:
		return fmt.Sprintf("%s has the key of the parent's DS record for %s, but %v", f.Server, f.Name, f.Err)
	case len(f.Referral) > 0:
		return fmt.Sprintf("%s does not answer with authority for %s: it gives a referral to %s",
			f.Server, f.Name, strings.Join(f.Referral, ", "))
	}
	return fmt.Sprintf("%s does not answer with authority for %s", f.Server, f.Name)
}

// NotReadyError has a fault for each server that would break the domain, or that could not be checked.
type NotReadyError struct{ Faults []Fault }

func (e *NotReadyError) Error() string {
	lines := make([]string, len(e.Faults))
	for i, fault := range e.Faults {
		lines[i] = fault.String()
	}
	return strings.Join(lines, "\n")
}

// ParentError says that the parent zone could not be asked whether the domain has a DS record.
type ParentError struct {
	Domain string
	Err    error
}

func (e *ParentError) Error() string {
	return fmt.Sprintf("could not learn whether %s has a DS record: %v", e.Domain, e.Err)
}

func (e *ParentError) Unwrap() error { return e.Err }
