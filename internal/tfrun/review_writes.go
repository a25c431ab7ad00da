package tfrun

import (
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/lint"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// plannedWrites is what the apply of one record, set or zone will write.
type plannedWrites struct {
	// records are the values that it creates or updates, as far as they are known.
	records []record.Record
	// mayWrite is also true for a delete, and where an unknown value does not rule a write out.
	mayWrite bool
}

// writesByState takes the state's word for what Hover holds.
func writesByState(prior *Resource, planned Resource) plannedWrites {
	if planned.UnknownContent {
		return plannedWrites{mayWrite: true}
	}
	held := map[record.Record]bool{}
	if prior != nil {
		for _, r := range prior.Records {
			held[r] = true
		}
	}
	return plannedWrites{records: record.Filter(planned.Records, func(r record.Record) bool { return !held[r] }), mayWrite: true}
}

// checkWrites has every check on what is written. Each create and update of records passes through it, of any kind of resource.
// Info is zero where the plan cannot look at Hover.
func (v *reviewer) checkWrites(info hover.Domain, planned plannedWrites) {
	v.list(PastedTXT, record.Filter(planned.records, func(r record.Record) bool { return r.LooksPasted() && !v.reportedQuoting(r) }))
	v.list(LongTXT, record.Filter(planned.records, record.Record.IsLongTXT))
	v.list(NullTarget, record.Filter(planned.records, record.Record.HasNullTarget))
	if planned.mayWrite && info.DelegatedElsewhere() && v.run.FirstMention(info.Name, "delegated") {
		v.add(Finding{Kind: DelegatedElsewhere, Hosts: info.Nameservers})
	}
}

// reportedQuoting reports whether the lint has said what is wrong with the record's quoting, so that one mistake draws one message.
func (v *reviewer) reportedQuoting(r record.Record) bool {
	return slices.ContainsFunc(v.all, func(f Finding) bool {
		return slices.ContainsFunc(f.Lint, func(l lint.Finding) bool { return l.Rule == lint.RuleTXTQuoting && l.Record == r })
	})
}
