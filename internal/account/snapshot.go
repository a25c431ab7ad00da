package account

import (
	"context"
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// Holding is a domain with all its records.
type Holding struct {
	hover.Domain
	Entries []record.Entry
	// Refusal is set where Hover lists the domain and will not give its records,
	// as it may for one that was transferred away.
	Refusal error
}

// Snapshot reads the named domains, or with no names the whole account, sorted by name.
// One refused domain does not bar the whole account; any other failure gives nothing.
func (a *Account) Snapshot(ctx context.Context, names []string) ([]Holding, error) {
	whole := len(names) == 0
	if whole {
		all, err := a.Domains(ctx)
		if err != nil {
			return nil, err
		}
		for _, info := range all {
			names = append(names, info.Name)
		}
	}
	var holdings []Holding
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		info, err := a.Domain(ctx, name)
		if err != nil {
			return nil, err
		}
		entries, err := a.Records(ctx, name)
		if err != nil && (!whole || !isRefusal(err)) {
			return nil, err
		}
		holdings = append(holdings, Holding{Domain: info, Entries: entries, Refusal: err})
	}
	return holdings, nil
}
