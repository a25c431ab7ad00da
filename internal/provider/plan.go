package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
)

// model is the values of a resource. In both methods, prior is nil for a create.
type model[M any] interface {
	*M
	// fillFromPrior turns a configuration into a plan: it fills the defaults and the computed values, and takes
	// the prior spelling of what means the same. It gives the arguments that force a replacement.
	fillFromPrior(prior *M) (replacedBy path.Paths)
	// applyReview makes the plan say what the review decided.
	applyReview(prior *M, review tfrun.Review)
}

// modifyPlan is the ModifyPlan of every resource. It starts from the configuration, since the proposed plan hides what was omitted.
func modifyPlan[M any, P model[M]](
	ctx context.Context, p *hoverProvider, declare func(M) declaration, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse,
) {
	var prior, planned *M
	diags := &resp.Diagnostics
	if failed(diags, req.State.Get(ctx, &prior)) || failed(diags, req.Config.Get(ctx, &planned)) || (prior == nil && planned == nil) {
		return
	}
	change, wanted := tfrun.PlannedChange{Notes: loadNotes(ctx, resp.Private)}, declaration{}
	if prior != nil {
		change.Prior = new(declare(*prior).Resource)
	}
	if planned != nil {
		resp.RequiresReplace = P(planned).fillFromPrior(prior)
		wanted = declare(*planned)
		change.Planned, change.Replaces = &wanted.Resource, len(resp.RequiresReplace) > 0
	}

	c := p.connection.Load()
	if c == nil {
		c = &connection{Run: tfrun.New(nil, p.Clock, tfrun.LintSettings{}, tfrun.DriftSettings{Mode: tfrun.DriftIgnore})}
	}
	review, err := c.Review(ctx, change)
	reportFindings(review.Findings, c.onDrift, diags)
	reported(diags, readFailure, wanted.worded(err))
	storeNotes(ctx, resp.Private, review.Notes)
	if change.Replaces {
		prior = nil
	}
	if planned != nil {
		P(planned).applyReview(prior, review)
		diags.Append(resp.Plan.Set(ctx, planned)...)
	}
}

// orDefault stands in for an omitted argument.
func orDefault(value types.Bool) types.Bool {
	return choose(value.IsNull(), types.BoolValue(false), value)
}

// forcedID plans an id as unknown where the review wants an update, which makes the plan one.
func forcedID(id types.String, review tfrun.Review) types.String {
	return choose(review.ForceUpdate, types.StringUnknown(), id)
}
