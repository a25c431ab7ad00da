package tfrun

import (
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// A set whose values differ in TTL has a null TTL in the state. With ignore_changes, Terraform
// plans with the state's value in place of the configured one, so an ignored TTL looks like
// an omitted one. But just before each plan it validates the configuration as it was written.

// NoteOmittedTTL takes a set that the configuration, as it was written, gives no TTL.
func (r *Run) NoteOmittedTTL(domain string, set record.SetKey) {
	d := r.domain(domain)
	d.mu.Lock()
	defer d.mu.Unlock()
	d.omittedTTLs[set] = true
}

// ignoredTTLs gives the planned sets whose TTL is null only because of ignore_changes.
func (r *Run) ignoredTTLs(prior, planned Resource) map[record.SetKey]bool {
	if len(prior.NoTTL) == 0 {
		return nil
	}
	d := r.domain(planned.Domain)
	d.mu.Lock()
	defer d.mu.Unlock()
	// If a set has no ttl as written and arrives with the state's, such as 900, the zone ignores its record_sets.
	ignoresSets := slices.ContainsFunc(planned.Records, func(r record.Record) bool {
		return d.omittedTTLs[r.SetKey()] && !planned.NoTTL[r.SetKey()]
	})
	ignored := map[record.SetKey]bool{}
	for set := range prior.NoTTL {
		if planned.NoTTL[set] && (ignoresSets || !d.omittedTTLs[set]) {
			ignored[set] = true
		}
	}
	return ignored
}
