package tfrun_test

import (
	"cmp"
	"slices"
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/drift"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record/recordtest"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
)

// This file describes one resource of a scenario, and hands it to tfrun as the provider would.

// instance is one object of a state or a configuration.
type instance struct {
	kind tfrun.Kind
	// holds is the state, and nil for a create. want is the configuration. A line of either is a record, all the
	// nameservers, a setting such as "locked off", or a forward's URL. "?" before a record makes its content unknown until apply.
	holds, want []string
	// was has the other arguments of the state, and will those of the configuration.
	was, will arguments

	destroyed bool
	deposed   bool
	imported  bool
	replaced  bool // with -replace

	id    string
	notes tfrun.Notes
}

type arguments struct {
	onlyType   string // a zone ignores all other types
	asSets     bool   // a zone has record_sets
	deleteUpTo *int64
	overwrites bool
	forgotten  bool // a destroy leaves a zone's records, or the nameservers
	verifies   bool
	lateTTL    bool // unknown until apply
	lateDomain bool
}

func creates(want ...string) instance     { return instance{want: append([]string{}, want...)} }
func keeps(lines ...string) instance      { return instance{holds: lines, want: lines} }
func destroys(holds ...string) instance   { return instance{holds: holds, destroyed: true} }
func changes(holds, want string) instance { return keeps(holds).wanting(want) }

func (in instance) wanting(want ...string) instance { in.want = want; return in }
func (in instance) as(kind tfrun.Kind) instance     { in.kind = kind; return in }
func (in instance) asSet() instance                 { return in.as(tfrun.RecordSet) }
func (in instance) asZone() instance                { return in.as(tfrun.Zone) }
func (in instance) with(both arguments) instance    { in.was, in.will = both, both; return in }
func (in instance) nowWith(will arguments) instance { in.will = will; return in }
func (in instance) owning(kind string) instance     { return in.asZone().with(arguments{onlyType: kind}) }
func (in instance) adopted(at int64) instance       { in.notes.AdoptedAt = at; return in }
func (in instance) asDeposed() instance             { in.deposed = true; return in }
func (in instance) asImport() instance              { in.imported = true; return in }
func (in instance) withReplace() instance           { in.replaced = true; return in }

// withOldNote gives the note that an earlier plan may have left in the state.
func (in instance) withOldNote() instance {
	in.notes.ForApply.KeptByAnother = []string{reconcile.Digest(recordtest.Record(www).Key())}
	return in
}

func (in instance) hasRecords() bool {
	return in.kind == tfrun.Record || in.kind == tfrun.RecordSet || in.kind == tfrun.Zone
}

// change gives the instance as a plan sees it, or with known as an apply does.
func (in instance) change(known bool) tfrun.PlannedChange {
	change := tfrun.PlannedChange{Notes: in.notes}
	if in.holds != nil {
		change.Prior = in.state()
	}
	if !in.destroyed {
		change.Planned = in.resource(in.want, in.will, known)
	}
	change.Replaces = change.Prior != nil && change.Planned != nil && change.Prior.Set != change.Planned.Set
	return change
}

func (in instance) state() *tfrun.Resource {
	r := in.resource(in.holds, in.was, true)
	r.ID = in.id
	if r.OneTTLPerSet { // the state has no TTL for a set whose values differ in it
		r.NoTTL = map[record.SetKey]bool{}
		for _, mixed := range record.MixedTTLs(r.Records) {
			r.NoTTL[mixed.SetKey()] = true
		}
		for i, held := range r.Records {
			if r.NoTTL[held.SetKey()] {
				r.Records[i].TTL = record.DefaultTTL
			}
		}
	}
	return r
}

func (in instance) resource(lines []string, args arguments, known bool) *tfrun.Resource {
	r := &tfrun.Resource{Kind: in.kind, OnlyForgotten: args.forgotten}
	if known || !args.lateDomain {
		r.Domain = domain
	}
	switch in.kind {
	case tfrun.Nameservers:
		r.Hosts, r.PreviousHosts, r.Verifies = strings.Fields(lines[0]), hover.DefaultNameservers(), args.verifies
		r.Registrar = tfrun.RegistrarValues{journal.Nameservers: journal.NameserversValue(r.Hosts)}
	case tfrun.Settings:
		r.OnlyForgotten, r.Switches = true, map[hover.Setting]bool{}
		r.Registrar = tfrun.RegistrarValues{}
		for _, line := range lines {
			setting, value, _ := strings.Cut(line, " ")
			r.Switches[hover.Setting(setting)] = value == "on"
			for subject, named := range account.Settings {
				if named == hover.Setting(setting) {
					r.Registrar[subject] = journal.SettingValue(value == "on", true)
				}
			}
		}
	case tfrun.Forward:
		r.OnlyForgotten, r.Registrar = true, tfrun.RegistrarValues{journal.Forward: journal.ForwardValue(strings.Join(lines, ""), false)}
	default:
		declareRecords(r, lines, args, known)
	}
	return r
}

func declareRecords(r *tfrun.Resource, lines []string, args arguments, known bool) {
	r.Unknowns.InSet, r.MaxDeletions, r.UnknownTTL = map[record.SetKey]int{}, args.deleteUpTo, args.lateTTL && !known
	for _, line := range lines {
		line, isLate := strings.CutPrefix(line, "?")
		own := recordtest.Record(line)
		r.Set = own.SetKey()
		if isLate && !known && r.Kind != tfrun.Record {
			r.Unknowns.InSet[own.SetKey()]++
			own.Content = drift.UnknownContent
			r.PartlyKnown = append(r.PartlyKnown, own)
		} else {
			r.Records, r.UnknownContent = append(r.Records, own), isLate && !known
		}
	}
	r.Owns = func(other record.Record) bool { return other.SetKey() == r.Set }
	r.OneTTLPerSet = r.Kind == tfrun.RecordSet || args.asSets
	if r.Kind == tfrun.Zone {
		r.Set, r.Owns = record.SetKey{}, func(other record.Record) bool { return cmp.Or(args.onlyType, other.Type) == other.Type }
	}
	if r.Kind == tfrun.RecordSet {
		r.InTheWay = func(other record.Record) bool {
			return other.Name == r.Set.Name && (other.Type == record.CNAME || r.Set.Type == record.CNAME)
		}
	}
	if args.overwrites {
		r.MayOverwrite = r.Owns
	}
}

// recordLines gives each record of the instances once, sorted.
func recordLines(instances []instance, of func(instance) []string) (all []string) {
	for _, in := range instances {
		for _, line := range of(in) {
			if in.hasRecords() {
				all = append(all, strings.TrimPrefix(line, "?"))
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func linesOf(records []record.Record) []string {
	lines := []string{}
	for _, r := range records {
		lines = append(lines, recordtest.Line(r))
	}
	return lines
}
