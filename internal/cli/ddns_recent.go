package cli

import (
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// maxDNSLag is how long after a write the nameservers may still give the old answer.
const maxDNSLag = time.Hour

// mayHaveChanged reports whether a write that this machine sent since a time could change the answer for a name.
// The journal says which names were written. Where it lacks a domain's last write, as with the history off,
// every name in the domain counts. Both are noted before a write is sent, so a killed run counts too.
func mayHaveChanged(a *account.Account, fqdn string, since time.Time) bool {
	runs, _ := a.History().RunsSince(since) // the locks make up for a history that cannot be read
	var writes []journal.Write
	for _, run := range runs {
		if run.Incomplete || run.Err != nil {
			return true
		}
		writes = slices.Concat(writes, run.Writes(), run.Refused)
	}
	for domain := fqdn; domain != record.Apex; domain = record.Parent(domain) {
		last := a.Locks().LastWrite(domain)
		isLast := func(w journal.Write) bool { return w.Domain == domain && !w.Time.Before(last) }
		if last.After(since) && !slices.ContainsFunc(writes, isLast) {
			return true
		}
	}
	return slices.ContainsFunc(writes, func(w journal.Write) bool {
		return w.Subject == journal.Record && (answersFor(w.Old, w.Domain, fqdn) || answersFor(w.New, w.Domain, fqdn))
	})
}

// answersFor reports whether a record, which may be nil, is at a name or is a wildcard above it.
func answersFor(value *journal.Value, domain, fqdn string) bool {
	if value == nil {
		return false
	}
	name := value.Entry().FQDN(domain)
	parent, isWildcard := strings.CutPrefix(name, "*.")
	return name == fqdn || (isWildcard && isAtOrBelow(record.Parent(fqdn), parent))
}
