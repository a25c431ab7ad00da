// Package restore plans the way from a domain's live records to those of a file. It does no I/O.
package restore

import (
	"errors"
	"fmt"
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/lint"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/zonefile"
)

// File is what a restore point or another zone file says of one domain.
type File struct {
	domain string
	// records are all that it lists. added are those that the restore which saved the point went on to add.
	records, added []record.Record
	// wanted are the records that can be written, each once, and Noted are the rest.
	wanted []record.Entry
	Noted  []record.Record
	// SkipsCNAMEConflicts leaves a name alone where the file's own records break the CNAME rule.
	SkipsCNAMEConflicts bool
}

// NewFile refuses a file with nothing to restore, unless it is a restore point.
func NewFile(domain string, entries []record.Entry, added []record.Record, isPoint bool) (File, error) {
	file := File{domain: domain, records: record.Records(entries), added: added}
	distinct, _ := record.Collapse(entries)
	for _, e := range distinct {
		if zonefile.Restorable(domain, e.Record) {
			file.wanted = append(file.wanted, e)
		} else {
			file.Noted = append(file.Noted, e.Record)
		}
	}
	// A point can be of a domain that was empty. Any other such file is more likely a failed download.
	if len(file.wanted) == 0 && !isPoint {
		return File{}, errors.New("it has no record of a type that Hover lets us write; check that it is the right file")
	}
	return file, nil
}

// Plan is the way from a domain's records to a file's.
type Plan struct {
	reconcile.Plan
	// Prunable and Kept are live records that the file lacks and that stay. --prune would remove the first.
	Prunable, Kept []record.Record
	// Blocked are the file's records at names that are left alone, where a CNAME meets a record that must stay.
	Blocked []record.Record
}

// Plan makes each name and type in the file equal to it. It never removes a
// record that a restore point could not bring back.
func (f File) Plan(live []record.Entry, prune bool) Plan {
	types := map[string][]string{}
	for _, r := range f.wanted {
		if !slices.Contains(types[r.Name], r.Type) {
			types[r.Name] = append(types[r.Name], r.Type)
		}
	}
	added, blockedNames := record.Keys(f.added), map[string]bool{}
	// Hover may have listed a record without its name or content when the point was saved.
	partial := record.Filter(f.Noted, func(r record.Record) bool { return r.Name == "" || r.Content == "" })
	hasAlias := map[string]bool{}
	for _, r := range f.Noted {
		hasAlias[r.Name] = hasAlias[r.Name] || slices.Contains([]string{"ALIAS", "ANAME", "URL"}, r.Type)
	}
	mayGo := func(r record.Record) bool {
		// The file gives this name an address in a way that Hover lacks, so a live address is there in its place.
		isAddress := r.Type == record.A || r.Type == record.AAAA || r.Type == record.CNAME
		if hasAlias[r.Name] && isAddress && !slices.Contains(types[r.Name], r.Type) {
			return false
		}
		return !blockedNames[r.Name] && zonefile.Restorable(f.domain, r) && !slices.ContainsFunc(partial, func(part record.Record) bool {
			return record.Entry{Record: part, Missing: record.Missing{Name: part.Name == "", Content: part.Content == ""}}.MayBe(r)
		})
	}
	goes := func(e record.Entry) bool {
		atName := types[e.Name]
		conflicts := len(atName) > 0 && (e.Type == record.CNAME || slices.Contains(atName, record.CNAME))
		return (prune || added[e.Key()] || conflicts || slices.Contains(atName, e.Type)) && mayGo(e.Record)
	}

	plan := Plan{Plan: reconcile.ForStored(live, f.wanted, goes)}
	for _, conflict := range plan.Conflicts {
		blockedNames[conflict.Wanted.Name] = true
	}
	if f.SkipsCNAMEConflicts {
		conflicting := f.namesWithCNAMEConflict()
		for _, r := range record.Filter(plan.Written(), func(r record.Record) bool { return conflicting[r.Name] }) {
			blockedNames[r.Name] = true
		}
	}
	if len(blockedNames) > 0 { // one such name must not keep the mail from coming back
		plan.Blocked = record.Filter(record.Records(f.wanted), func(r record.Record) bool { return blockedNames[r.Name] })
		plan.Plan = reconcile.ForStored(live, record.Filter(f.wanted, func(e record.Entry) bool { return !blockedNames[e.Name] }), goes)
	}
	accounted := record.Keys(slices.Concat(f.records, plan.Removed))
	for _, r := range record.Distinct(live) {
		switch {
		case accounted[r.Key()]:
		case mayGo(r):
			plan.Prunable = append(plan.Prunable, r)
		default:
			plan.Kept = append(plan.Kept, r)
		}
	}
	return plan
}

func (f File) namesWithCNAMEConflict() map[string]bool {
	counts, conflicting := map[string]int{record.Apex: 1}, map[string]bool{} // the apex has its SOA
	for _, e := range f.wanted {
		counts[e.Name]++
	}
	for _, e := range f.wanted {
		conflicting[e.Name] = conflicting[e.Name] || (e.Type == record.CNAME && counts[e.Name] > 1)
	}
	return conflicting
}

// Check finds what the plan would write and a configuration could not declare.
func (f File) Check(plan Plan) error {
	var errs []error
	writtenNames := map[string]bool{}
	for _, r := range plan.Written() {
		writtenNames[r.Name] = true
		if _, err := record.Parse(f.domain, r.Spec(f.domain)); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", r, err))
		}
	}
	together := record.Filter(record.Records(f.wanted), func(r record.Record) bool { return writtenNames[r.Name] })
	return errors.Join(append(errs, record.CheckTogether(together)...)...)
}

// HostHabits finds what the plan would write that came along from another DNS host. No Terraform plan is there to warn of it.
func (f File) HostHabits(plan Plan) []lint.Finding {
	written := record.Keys(plan.Written())
	rules := []string{lint.RuleMissingDot, lint.RuleTXTQuoting, lint.RuleOtherHost}
	after := lint.Zone{Domain: f.domain, Records: slices.Concat(f.records, plan.Prunable, plan.Kept)}
	return slices.DeleteFunc(lint.Check(after), func(found lint.Finding) bool {
		return !written[found.Record.Key()] || !slices.Contains(rules, found.Rule)
	})
}

// IsWithin reports whether the plan writes, overwrites and deletes only what shown did, and is blocked no more.
func (p Plan) IsWithin(shown Plan) bool {
	return p.Plan.IsWithin(shown.Plan) && len(p.Blocked) <= len(shown.Blocked)
}
