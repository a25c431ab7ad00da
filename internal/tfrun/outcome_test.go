package tfrun_test

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
	"sync"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/drift"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record/recordtest"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
)

// outcome is all that one plan tells the user, in any order. Errors that are not findings have the kind 0.
type outcome []statement

type statement struct {
	kind  tfrun.FindingKind
	about string
}

var nothing outcome

// finds is an outcome of one finding. See subjects for what it is about.
func finds(kind tfrun.FindingKind, about ...string) outcome { return nothing.and(kind, about...) }

func (o outcome) and(kind tfrun.FindingKind, about ...string) outcome {
	return append(slices.Clip(o), statement{kind, strings.Join(about, ", ")})
}

func (o outcome) with(more ...outcome) outcome { return slices.Concat(o, slices.Concat(more...)) }

// failsWith is an outcome of one error, of which only the type counts.
func failsWith(err error) outcome { return outcomeOf(nil, []error{err}) }

func outcomeOf(found []tfrun.Finding, errs []error) (o outcome) {
	for _, f := range found {
		o = o.and(f.Kind, subjects(f)...)
	}
	for _, err := range errs {
		o = o.and(0, fmt.Sprintf("%T", err))
	}
	return o
}

// subjects gives what a finding lists: its records, overwrites, changes, lint rules, hosts or setting.
func subjects(f tfrun.Finding) []string {
	about := linesOf(f.Records)
	for _, line := range linesOf(f.Others) {
		about = append(about, "?"+line)
	}
	for _, entry := range f.Entries {
		about = append(about, entry.Name+" "+entry.Type)
	}
	for _, o := range cmp.Or(f.Drift, &tfrun.DriftReport{}).Overwrites {
		about = append(about, overwriteLine(valueLine(o.Old), valueLine(o.New), valueLine(o.Planned)))
	}
	for _, change := range f.Changes {
		about = append(about, recordtest.Line(change.Record()))
	}
	for _, one := range f.Lint {
		about = append(about, one.Rule)
	}
	return slices.DeleteFunc(append(about, strings.Join(f.Hosts, " "), string(f.Setting)), func(s string) bool { return s == "" })
}

func overwriteLine(lastSeen, now, planned string) string {
	return lastSeen + " -> " + now + " -> " + planned
}

func valueLine(r *record.Record) string {
	switch {
	case r == nil:
		return ""
	case r.Content == drift.UnknownContent:
		return "?"
	case r.Name != "":
		return recordtest.Line(*r)
	default:
		return strings.ReplaceAll(r.Content, ",", "")
	}
}

func (o outcome) fails() bool {
	return slices.ContainsFunc(o, func(s statement) bool { return s.kind.Fails() })
}

// String is equal for equal outcomes.
func (o outcome) String() string {
	var all []string
	for _, s := range o {
		all = append(all, fmt.Sprintf("%s(%s)", kindNames()[s.kind], s.about))
	}
	slices.Sort(all)
	return "[" + strings.Join(all, " ") + "]"
}

// kindNames reads the names from the source, so that a failure shows no bare numbers.
var kindNames = sync.OnceValue(func() []string {
	file, err := parser.ParseFile(token.NewFileSet(), "findings.go", nil, 0)
	if err != nil {
		panic(err)
	}
	names := []string{"error"}
	for node := range ast.Preorder(file) {
		if spec, ok := node.(*ast.ValueSpec); ok && len(names) < int(tfrun.FindingKinds) {
			names = append(names, spec.Names[0].Name)
		}
	}
	return names
})
