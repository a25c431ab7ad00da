package tfrun

import (
	"cmp"
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/drift"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// DriftMode is the provider's on_drift argument.
type DriftMode string

const (
	DriftWarn   DriftMode = "warn"
	DriftError  DriftMode = "error"
	DriftIgnore DriftMode = "ignore"
)

// DriftSettings say what becomes of a plan that overwrites an outside change.
type DriftSettings struct {
	Mode DriftMode
	// Overwrite has the domains for which an error is only a warning.
	Overwrite []string
}

// DriftReport is the outside changes that one resource's plan overwrites.
type DriftReport struct {
	Overwrites []drift.Overwrite
	Kind       Kind
	// At most one of these is set. IsNew is for a resource that finds a value of someone else's.
	IsDestroy, IsImport, IsNew bool
	// ByDDNS has the names and types at which the ddns command made the change.
	ByDDNS []record.SetKey
}

// checksDrift is false once the run is known to be an apply, since its plan has reported already.
func (r *Run) checksDrift() bool {
	return r.Account != nil && r.onDrift.Mode != DriftIgnore && !r.applying.Load()
}

// checkDrift looks only at this resource, so its answer is the same in every order of calls.
func (v *reviewer) checkDrift(change PlannedChange) {
	if !v.run.checksDrift() {
		return
	}
	resource, prior := cmp.Or(change.Prior, change.Planned), cmp.Or(change.Prior, v.self.priorOfFirstCall, &Resource{})
	report := &DriftReport{Kind: resource.Kind, IsDestroy: change.Planned == nil, IsImport: v.self.imported}
	domain, plan := resource.Domain, drift.Plan{Held: prior.values(), KeepsTTL: v.IgnoredTTLs}

	var outside []drift.Change
	switch note := v.Notes.Drift; {
	case len(v.foundByCreate) > 0 && (!v.self.refreshed || change.Replaces):
		domain, plan.Held, report.IsNew = change.Planned.Domain, v.foundByCreate, true
		outside, change.Replaces = drift.Outside(nil, record.Entries(v.foundByCreate), v.Notes.Seen), false
	// At apply, an update is planned again with the note of its plan, which has reported it already.
	case note.Run == v.run.RunID() && (v.self.refreshed || change.Planned == nil):
		domain, outside = note.Domain, note.Outside
	case v.beforeDestroy != nil:
		plan.Held, outside = v.heldAtDestroy, v.run.outsideChanges(*v.beforeDestroy)
	case v.self.outsideChanges != nil && !change.keepsValues(v.IgnoredTTLs):
		outside = v.self.outsideChanges()
	}

	var after Resource
	switch {
	case change.Planned != nil && !change.Replaces:
		after = *change.Planned
	case prior.OnlyForgotten:
		return
	case prior.Kind == Nameservers:
		after.Registrar = RegistrarValues{journal.Nameservers: journal.NameserversValue(prior.PreviousHosts)}
	}
	if after.Domain != "" && after.Domain != domain { // what was deleted outside is now declared in another domain
		return
	}
	outside = slices.DeleteFunc(slices.Clone(outside), func(c drift.Change) bool { return after.leavesAlone(c.Record()) })
	plan.Planned = after.plannedValues(outside)
	report.Overwrites = drift.Overwritten(outside, plan)
	if len(report.Overwrites) > 0 {
		v.reportDrift(domain, report)
	}
}

func (v *reviewer) reportDrift(domain string, report *DriftReport) {
	for _, o := range report.Overwrites {
		if r := o.Record(); (r.Type == record.A || r.Type == record.AAAA) && v.run.wholeHistory().IsByDDNS(domain, r) {
			report.ByDDNS = append(report.ByDDNS, r.SetKey())
		}
	}
	// The report shows the same nameservers as these warnings.
	v.all = slices.DeleteFunc(v.all, func(f Finding) bool { return f.Kind == ReplacesNameservers || f.Kind == ReplacesNameserversUnverified })
	kind := DriftWarning
	if v.run.onDrift.Mode == DriftError && !slices.Contains(v.run.onDrift.Overwrite, domain) {
		kind = DriftRefused
	}
	v.add(Finding{Kind: kind, Domain: domain, Drift: report})
}

// keepsValues reports whether the apply is sure to leave all of the resource's values and TTLs as they are.
func (c PlannedChange) keepsValues(ignoredTTLs map[record.SetKey]bool) bool {
	if c.Prior == nil || c.Planned == nil || c.Replaces || c.Planned.Unknowns.Any() || len(c.Prior.NoTTL) != len(ignoredTTLs) {
		return false
	}
	held := record.Filter(c.Prior.values(), func(r record.Record) bool { return !c.Planned.leavesAlone(r) })
	return slices.Equal(record.Sorted(held), record.Sorted(c.Planned.plannedValues(nil)))
}

// leavesAlone tells what a zone ignores, and a setting that is not declared.
func (r Resource) leavesAlone(value record.Record) bool {
	return (r.Kind == Zone && !r.Owns(value)) || (r.Registrar != nil && !r.Registrar.has(value))
}

// plannedValues gives all that a configuration declares, with the drift package's stand-ins for what is unknown.
// A record whose name or type is unknown may be at any of the outside changes.
func (r Resource) plannedValues(outside []drift.Change) []record.Record {
	values := slices.Concat(r.values(), r.PartlyKnown)
	for subject, value := range r.Registrar {
		if value == nil {
			values = append(values, record.Record{Type: string(subject), Content: drift.UnknownContent})
		}
	}
	if r.Kind == Record && len(values) > 0 && r.UnknownContent {
		values[0].Content = drift.UnknownContent
	}
	if r.Kind == Record && len(values) > 0 && r.UnknownTTL {
		values[0].TTL = drift.UnknownTTL
	}
	for _, change := range outside {
		if set := change.Record().SetKey(); r.mayBeAnywhereIn(set) {
			values = append(values, record.Record{Name: set.Name, Type: set.Type, Content: drift.UnknownContent, TTL: drift.UnknownTTL})
		}
	}
	return values
}
