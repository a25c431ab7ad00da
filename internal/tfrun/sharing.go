package tfrun

import "slices"

// This file has the rules for a record that one resource, the keeper, wants and another, the remover, gives up.

// sharingRule is one row of the table. Its situation and its reason are written for users.
type sharingRule struct {
	situation string
	applies   func(keeper, remover recordUse) bool
	// finding is zero where the plan passes without a word.
	finding FindingKind
	reason  string
}

// sharingRules are tried from the top, and the first that applies decides. A test holds the manual to them.
//
// Whether a plan fails must not depend on the order of calls. So a rule that fails it goes only by facts
// of the two resources, and comes before the rules that go by a note. After a refresh, two record
// resources always have a note: the remover leaves the record or the keeper rewrites it, whichever came later.
var sharingRules = []sharingRule{
	{
		"The keeper is new to the record, as after a rename.",
		func(keeper, _ recordUse) bool { return keeper.role == writes },
		HandedOver, "The keeper creates the record again if it has been deleted.",
	},
	{
		"The record is one of Hover's defaults, and a new resource would replace it.",
		func(_, remover recordUse) bool { return remover.role == takesOver },
		RemovesKeptDefault, "The resource that keeps the record is unchanged, so it would not write it again.",
	},
	{
		"The two are different types of resource.",
		func(keeper, remover recordUse) bool { return keeper.by.kind != remover.by.kind },
		RemovesKeptRecord, "Different types of resource cannot share a record.",
	},
	{
		"One of the two is being imported.",
		func(keeper, remover recordUse) bool { return keeper.by.imported || remover.by.imported },
		RemovesKeptRecord, "This plan imports a record that it also changes or deletes. Apply the import by itself first.",
	},
	{
		"The remover is replaced with `-replace`, and gets another value.",
		func(_, remover recordUse) bool { return remover.by.action == forcedReplacement },
		RemovesKeptRecord, "The replacement deletes the old record. Make the change without -replace.",
	},
	{
		"The remover is a zone, a set or `hover_nameservers` that stops declaring the record.",
		func(_, remover recordUse) bool { return remover.by.action != destroyed && remover.by.kind != Record },
		RemovesKeptRecord, "One resource would delete this record, although another still declares it.",
	},
	{
		"The remover is destroyed, and the keeper did not adopt the record after it.",
		func(keeper, remover recordUse) bool {
			// The time is 0 for a resource that created or imported the record.
			return remover.by.action == destroyed && keeper.by.adoptedAt <= remover.by.adoptedAt
		},
		RemovesKeptRecord, "A destroy deletes the record, and an unchanged resource does not write it again.",
	},
	{
		"The remover is destroyed without a refresh first.",
		func(keeper, remover recordUse) bool {
			// A keeper that has its note without a refresh is being planned again at apply, and must get to write.
			return isDestroyedUnrefreshed(remover) && (keeper.by.refreshed || !keeper.by.rewrites)
		},
		RemovesKeptRecord, "The destroy was planned without a refresh, so neither resource knows of the other. " +
			"Terraform 1.11 always does that, and other versions do with -refresh=false.",
	},
	{
		"The remover changes its value or is the old object of a `create_before_destroy`, and Terraform happens to read it after the keeper.",
		func(_, remover recordUse) bool { return remover.isKeptByAnother() },
		0, "The remover leaves the record at Hover.",
	},
	{
		"The values of both are unknown until the apply.",
		func(keeper, remover recordUse) bool {
			return keeper.by.rewrites && keeper.role == undecided && remover.role == undecided
		},
		0, "Both are planned as updates, so each writes the value that it turns out to need.",
	},
	{
		"The remover changes its value or is the old object of a `create_before_destroy`, and Terraform happens to read it before the keeper.",
		func(keeper, _ recordUse) bool { return keeper.by.rewrites },
		Rewritten, "The plan leaves a note in the history's folder, and the remover leaves the record. " +
			"The keeper is planned as an update, which writes the record again where the apply has no such note.",
	},
	{
		"Any other case, such as a change of value with `-refresh=false`.",
		func(_, _ recordUse) bool { return true },
		RemovesKeptRecord, "Without a refresh, neither resource knows of the other. If you gave -refresh=false, plan again without it.",
	},
}

// judgeShared takes two uses of one record, and says nothing unless the first wants it and the second gives it up.
func judgeShared(keeper, remover recordUse) verdict {
	switch {
	case keeper.by.atApply && remover.by.action == destroyed: // the plan has judged this pair
	case keeper.role == writes && remover.role == drops && !remover.isKeptByAnother(), // a new holder, and the record goes
		keeper.role == keeps && remover.role == takesOver, // a default that is managed
		keeper.mayKeep() && remover.mayDrop():             // two holders
		rule := sharingRules[slices.IndexFunc(sharingRules, func(rule sharingRule) bool { return rule.applies(keeper, remover) })]
		return verdict{rule.finding, rule.reason}
	}
	return verdict{}
}
