package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/backup"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/lint"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/zonefile"
)

// restoreFile is a restore point or another zone file, read for one domain.
type restoreFile struct {
	backup.Point
	path    string
	isPoint bool
	// wanted are the records that can be written, each once, and noted are the rest.
	wanted, noted []record.Record
}

func readRestoreFile(path, domain string) (restoreFile, error) {
	point, isPoint, err := backup.ReadAny(path, domain)
	if err != nil {
		return restoreFile{}, err
	}
	file := restoreFile{Point: point, path: path, isPoint: isPoint}
	for _, r := range record.Distinct(record.Entries(point.Records)) {
		if zonefile.Restorable(domain, r) {
			file.wanted = append(file.wanted, r)
		} else {
			file.noted = append(file.noted, r)
		}
	}
	// A point can be of a domain that was empty. Any other such file is more likely a failed download.
	if len(file.wanted) == 0 && !isPoint {
		return restoreFile{}, errors.New("it has no record of a type that Hover lets us write; check that it is the right file")
	}
	return file, nil
}

// restorePlan is the way from a domain's records to a file's.
type restorePlan struct {
	reconcile.Plan
	// prunable and kept are live records that the file lacks and that stay. --prune would remove the first.
	prunable, kept []record.Record
	// blocked are the file's records at names that are left alone, where a CNAME meets a record that must stay.
	blocked []record.Record
}

// plan makes each name and type in the file equal to it. It never removes a
// record that a restore point could not bring back.
func (f restoreFile) plan(live []record.Entry, prune bool) restorePlan {
	types := map[string][]string{}
	for _, r := range f.wanted {
		if !slices.Contains(types[r.Name], r.Type) {
			types[r.Name] = append(types[r.Name], r.Type)
		}
	}
	added, blockedNames := record.Keys(f.Added), map[string]bool{}
	// Hover may have listed a record without its name or content when the point was saved.
	partial := record.Filter(f.noted, func(r record.Record) bool { return r.Name == "" || r.Content == "" })
	mayGo := func(r record.Record) bool {
		return !blockedNames[r.Name] && zonefile.Restorable(f.Domain, r) && !slices.ContainsFunc(partial, func(part record.Record) bool {
			return record.Entry{Record: part, Missing: record.Missing{Name: part.Name == "", Content: part.Content == ""}}.MayBe(r)
		})
	}
	goes := func(e record.Entry) bool {
		atName := types[e.Name]
		conflicts := len(atName) > 0 && (e.Type == record.CNAME || slices.Contains(atName, record.CNAME))
		return (prune || added[e.Key()] || conflicts || slices.Contains(atName, e.Type)) && mayGo(e.Record)
	}

	plan := restorePlan{Plan: reconcile.ForScope(live, f.wanted, goes)}
	if len(plan.Conflicts) > 0 { // one such name must not keep the mail from coming back
		for _, conflict := range plan.Conflicts {
			blockedNames[conflict.Wanted.Name] = true
		}
		plan.blocked = record.Filter(f.wanted, func(r record.Record) bool { return blockedNames[r.Name] })
		plan.Plan = reconcile.ForScope(live, record.Filter(f.wanted, func(r record.Record) bool { return !blockedNames[r.Name] }), goes)
	}
	accounted := record.Keys(slices.Concat(f.Records, plan.Removed))
	for _, r := range record.Distinct(live) {
		switch {
		case accounted[r.Key()]:
		case mayGo(r):
			plan.prunable = append(plan.prunable, r)
		default:
			plan.kept = append(plan.kept, r)
		}
	}
	return plan
}

// check refuses to write a record that a configuration could not declare.
// It spares what Hover holds already, and a point, whose records Hover did hold.
func (f restoreFile) check(plan restorePlan) error {
	if f.isPoint {
		return nil
	}
	var errs []error
	writtenNames := map[string]bool{}
	for _, r := range plan.Written() {
		writtenNames[r.Name] = true
		if _, err := record.Parse(f.Domain, r.Spec(f.Domain)); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", r, err))
		}
	}
	errs = append(errs, record.CheckTogether(record.Filter(f.wanted, func(r record.Record) bool { return writtenNames[r.Name] }))...)
	return errors.Join(errs...)
}

// habits finds what the plan would write that came along from another DNS host. No Terraform plan is there to warn of it.
func (f restoreFile) habits(plan restorePlan) []lint.Finding {
	if f.isPoint {
		return nil
	}
	written := record.Keys(plan.Written())
	return slices.DeleteFunc(lint.Check(lint.Zone{Domain: f.Domain, Records: slices.Concat(f.Records, plan.prunable, plan.kept)}), func(found lint.Finding) bool {
		return !written[found.Record.Key()] || !slices.Contains([]string{lint.RuleMissingDot, lint.RuleTXTQuoting, lint.RuleOtherHost}, found.Rule)
	})
}

// isWithin reports whether the plan writes, overwrites and deletes only what shown did.
func (p restorePlan) isWithin(shown restorePlan) bool {
	type effect struct {
		record.Record
		comes bool
	}
	effects := func(plan restorePlan) map[effect]bool {
		all := map[effect]bool{}
		for _, change := range plan.Changes() {
			if change.Old != nil {
				all[effect{*change.Old, false}] = true
			}
			if change.New != nil {
				all[effect{*change.New, true}] = true
			}
		}
		return all
	}
	agreed := effects(shown)
	for one := range effects(p) {
		if !agreed[one] {
			return false
		}
	}
	return true
}
