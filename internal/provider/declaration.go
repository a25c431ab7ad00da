package provider

import (
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/drift"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
)

// declaration is a resource's model as tfrun takes it, with what only Terraform's side needs.
type declaration struct {
	tfrun.Resource
	wait types.String
	// importID is what imports a zone or a set in the form that its configuration has.
	importID string
}

// add takes in a record, or what is known of it.
func (d *declaration) add(spelled spelledRecord) {
	own := spelled.meaning(d.Domain)
	switch {
	case spelled.known():
		d.Records = append(d.Records, own)
	case spelled.Name.IsUnknown() || spelled.Type.IsUnknown():
		d.Unknowns.Matches = append(d.Unknowns.Matches, spelled.mayBeIn(d.Domain))
	default:
		if d.Unknowns.InSet == nil {
			d.Unknowns.InSet = map[record.SetKey]int{}
		}
		d.Unknowns.InSet[own.SetKey()]++
		own.Content = choose(spelled.Content.IsUnknown(), drift.UnknownContent, own.Content)
		own.TTL = choose(spelled.TTL.IsUnknown(), drift.UnknownTTL, own.TTL)
		d.PartlyKnown = append(d.PartlyKnown, own)
	}
}

// addAnything takes in an unknown that may declare or ignore any record.
func (d *declaration) addAnything() {
	d.Unknowns.Matches = append(d.Unknowns.Matches, func(record.SetKey) bool { return true })
}

// addSet takes in the records of a set.
func (d *declaration) addSet(set valueSet) {
	for _, spelled := range set.spelled() {
		d.add(spelled)
	}
	if set.TTL.IsNull() {
		d.NoTTL[set.setKey(d.Domain)] = true
	}
}

// worded gives the errors whose advice depends on the kind of resource their wording, and any other as it is.
func (d declaration) worded(err error) error {
	if conflict, ok := errors.AsType[*reconcile.ConflictError](err); ok && d.Kind == tfrun.Zone {
		return wordedError{wordConflict(conflict,
			"This zone may not delete the record in the way: ignore covers it, Hover lacks its type, or the plan did not show it. "+
				"Delete it first, or choose another name.")}
	}
	undeclared, ok := errors.AsType[*reconcile.UndeclaredError](err)
	if !ok {
		return err
	}
	what, choices, address, id := "zone", "Declare it, cover it with ignore", zoneTypeName, d.importID
	if d.Kind == tfrun.RecordSet {
		what, choices, address = "record set", "Add it to values, set allow_overwrite", recordSetTypeName
	}
	return wordedError{message{
		fmt.Sprintf("%s has %s that this %s does not declare", d.Domain, record.Count(len(undeclared.Records)), what),
		fmt.Sprintf("%s\n\nCreating the %s would delete what is listed here. %s, or import the %[2]s so that the plan shows its removal:\n\n"+
			"  import {\n    to = %[4]s.<name>\n    id = %[5]q\n  }", record.Table(d.Domain, undeclared.Records), what, choices, address, id),
	}}
}
