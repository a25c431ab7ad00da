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
	// ByHook has the names and types at which ddns or a certificate hook made the change.
	ByHook []record.SetKey
}

// checksDrift is false once the run is known to be an apply, since its plan has reported already.
func (r *Run) checksDrift() bool {
	return r.Account != nil && r.onDrift.Mode != DriftIgnore && !r.applying.Load()
}

// checksNew is checksDrift for new nameservers or a new forward. They have no state, so nothing else would notice
// an edit that was made after the plan. Where that edit would fail the plan, the apply checks again.
func (r *Run) checksNew(planned Resource) bool {
	return r.checksDrift() || (r.Account != nil && r.onDrift.refuses(planned.Domain))
}

func (s DriftSettings) refuses(domain string) bool {
	return s.Mode == DriftError && !slices.Contains(s.Overwrite, domain)
}

// checkDrift looks only at this resource, so its answer is the same in every order of calls.
func (v *reviewer) checkDrift(change PlannedChange) {
	resource := cmp.Or(change.Prior, change.Planned)
	report := &DriftReport{Kind: resource.Kind, IsDestroy: change.Planned == nil, IsImport: v.self.imported}
	// A create that follows a refresh is not new: it is of something that was deleted outside, or of a -replace.
	report.IsNew = resource.Registrar != nil && len(v.foundByCreate) > 0 && (change.Replaces || !v.self.refreshed)
	if report.IsNew && v.run.checksNew(*change.Planned) {
		outside := v.run.outsideOfNew(change.Planned.Domain, v.foundByCreate)
		report.Overwrites = drift.Overwritten(outside, drift.Plan{Held: v.foundByCreate, Planned: change.Planned.plannedValues(outside)})
		v.reportDrift(change.Planned.Domain, report)
	}
	if report.IsNew || !v.run.checksDrift() {
		return
	}

	domain, outside, held := v.changedOutside(change)
	after, writes := change.result()
	if !writes || (after.Domain != "" && after.Domain != domain) { // what was deleted outside may now be declared in another domain
		return
	}
	outside = slices.DeleteFunc(slices.Clone(outside), func(c drift.Change) bool { return after.leavesAlone(c.Record()) })
	report.Overwrites = drift.Overwritten(outside, drift.Plan{Held: held, Planned: after.plannedValues(outside), KeepsTTL: v.IgnoredTTLs})
	v.reportDrift(domain, report)
}

// changedOutside gives the outside changes of a resource that is in the state, their domain, and the values that its apply may change.
func (v *reviewer) changedOutside(change PlannedChange) (domain string, outside []drift.Change, held []record.Record) {
	domain, held = cmp.Or(change.Prior, change.Planned).Domain, v.foundByCreate
	if prior := cmp.Or(change.Prior, v.self.priorOfFirstCall); prior != nil {
		held = prior.values()
	}
	note := v.Notes.Drift
	hasNote := note.Run == v.run.RunID()
	if hasNote && change.Prior == nil { // the refresh found the resource gone, and the configuration may name another domain
		domain = note.Domain
	}
	switch {
	case change.keepsValues(v.IgnoredTTLs):
		return domain, nil, held
	case v.self.outsideChanges != nil:
		return domain, v.self.outsideChanges(cmp.Or(change.Planned, &Resource{}).Records), held
	// The rest is for a destroy without a refresh. In the second pass of terraform destroy, the note has what the first pass found.
	case change.Planned == nil && hasNote && len(note.Outside) > 0:
		return domain, note.Outside, held
	case v.beforeDestroy != nil:
		found := *v.beforeDestroy
		if hasNote {
			found.notes.SeenAt = note.SeenAt
		}
		return domain, v.run.outsideChanges(found), v.heldAtDestroy
	default:
		return domain, nil, held
	}
}

// result gives what the apply leaves of the resource that is in the state. It reports false for a destroy that only forgets.
func (c PlannedChange) result() (after Resource, writes bool) {
	if c.Planned != nil && !c.Replaces {
		return *c.Planned, true
	}
	if c.Prior.Kind == Nameservers {
		after.Registrar = RegistrarValues{journal.Nameservers: journal.NameserversValue(c.Prior.PreviousHosts)}
	}
	return after, !c.Prior.OnlyForgotten
}

func (v *reviewer) reportDrift(domain string, report *DriftReport) {
	if len(report.Overwrites) == 0 {
		return
	}
	for _, o := range report.Overwrites {
		if r := o.Record(); v.run.wholeHistory().IsByHook(domain, r) {
			report.ByHook = append(report.ByHook, r.SetKey())
		}
	}
	// The report shows the same nameservers as these warnings.
	v.all = slices.DeleteFunc(v.all, func(f Finding) bool { return f.Kind == ReplacesNameservers || f.Kind == ReplacesNameserversUnverified })
	kind := DriftWarning
	if v.run.onDrift.refuses(domain) {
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

// leavesAlone is true of what a zone ignores, and of all that nameservers, settings or a forward do not declare.
func (r Resource) leavesAlone(value record.Record) bool {
	if r.Registrar != nil {
		return !r.Registrar.has(value)
	}
	return r.Kind == Zone && !r.Owns(value)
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
