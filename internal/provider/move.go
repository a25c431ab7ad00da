package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/export"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

var (
	_ resource.ResourceWithMoveState = (*recordResource)(nil)
	_ resource.ResourceWithMoveState = (*recordSetResource)(nil)
	_ resource.ResourceWithMoveState = (*zoneResource)(nil)
)

func (*recordResource) MoveState(context.Context) []resource.StateMover {
	return refuseMoveTo(recordTypeName)
}

func (*recordSetResource) MoveState(context.Context) []resource.StateMover {
	return refuseMoveTo(recordSetTypeName)
}

func (*zoneResource) MoveState(context.Context) []resource.StateMover {
	return refuseMoveTo(zoneTypeName)
}

var whatEachOwns = map[string]string{
	recordTypeName: "one value", recordSetTypeName: "every value of a name and type", zoneTypeName: "every record of the domain",
}

// movedState is what an import id needs of any of the three resources. What a resource lacks is empty.
type movedState struct{ Domain, Name, Type string }

// refuseMoveTo answers a moved block between a record, a set and a zone with the blocks that do the job.
// A real move would change what the resource owns, and so what it may delete, without a plan that shows it.
func refuseMoveTo(target string) []resource.StateMover {
	refuse := func(_ context.Context, req resource.MoveStateRequest, resp *resource.MoveStateResponse) {
		source := req.SourceTypeName
		var state movedState
		if whatEachOwns[source] == "" || req.SourceRawState == nil || json.Unmarshal(req.SourceRawState.JSON, &state) != nil {
			return // the framework then reports it
		}
		resp.Diagnostics.AddError(fmt.Sprintf("A %s cannot be moved to a %s", source, target), fmt.Sprintf(
			`A %[1]s owns %[3]s, and a %[2]s owns %[4]s. Replace the moved block with these two:

  removed {
    from = %[1]s.<old name>
    lifecycle {
      destroy = false
    }
  }

  import {
    to = %[2]s.<new name>
    id = %[5]s
  }

Declare every record that the new resource will own, and check that the plan deletes nothing.
For a zone that uses records, leave /record_sets out of the id.
For one instance of count or for_each, leave out the removed block and run: terraform state rm '<old address>'`,
			source, target, whatEachOwns[source], whatEachOwns[target], export.Quote(state.importID(target))))
	}
	return []resource.StateMover{{StateMover: refuse}}
}

// importID leaves a placeholder for what the old resource does not say.
func (s movedState) importID(target string) string {
	domain, _ := record.ParseDomain(s.Domain)
	set := domain + "/<name>/<type>"
	if s.Type != "" {
		set = domain + "/" + cmp.Or(strings.TrimSpace(s.Name), record.Apex) + "/" + strings.TrimSpace(s.Type)
	}
	switch target {
	case zoneTypeName:
		return domain + recordSetsImportSuffix
	case recordSetTypeName:
		return set
	default:
		return set + "/<value>"
	}
}
