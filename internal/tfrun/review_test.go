package tfrun_test

import (
	"github.com/terraformproviderhover/terraform-provider-hover/internal/drift"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
)

const (
	www, other, alias = "www A 192.0.2.1", "www A 192.0.2.2", "www CNAME host.example.net"
	blog, apex        = "blog A 192.0.2.1", "@ A 192.0.2.1"
	shortLived        = "www 60 A 192.0.2.1"
	parked, hoverMX   = "@ A " + sandbox.ParkingAddress, "@ MX " + sandbox.HoverMail
)

var (
	lost, handedOver          = finds(tfrun.RemovesKeptRecord, www), finds(tfrun.HandedOver, www)
	rewritten, leftOver       = finds(tfrun.Rewritten, www), finds(tfrun.KeptByAnother, www)
	lostTwice, rewrittenTwice = lost.with(lost), rewritten.with(rewritten)
	deletes, inTheWay         = finds(tfrun.Deletes, www), finds(tfrun.InTheWay, www)
	lostDefault, unparks      = finds(tfrun.RemovesKeptDefault, parked), finds(tfrun.ReplacesDefaults, parked)
	conflict                  = finds(tfrun.CNAMEConflict, www, alias)
	lateConflict              = finds(tfrun.CNAMEConflict, www, "www CNAME "+drift.UnknownContent)
	tooManyDeletions          = failsWith(&reconcile.TooManyDeletionsError{})
)

// reviewScenarios are about resources that meet in one record or at one name. A resource
// warns before it can know of a later one, so a plan that fails may carry the warning of the earlier resource too.
var reviewScenarios = map[string]*scenario{
	"twins that stay":                planOf(keeps(www), keeps(www)).gives(nothing),
	"a new twin":                     planOf(keeps(www), creates(www)).gives(nothing),
	"twins that both go":             planOf(destroys(www), destroys(www).adopted(1)).gives(nothing),
	"twins that both change":         planOf(changes(www, other), changes(www, other)).gives(nothing),
	"a twin goes as the other moves": planOf(destroys(www), changes(www, other)).gives(nothing),
	"a rename":                       planOf(destroys(www), creates(www)).gives(handedOver),
	"a twin is replaced by itself":   planOf(keeps(www).withReplace(), keeps(www)).gives(nothing),

	"one of two twins goes":         planOf(keeps(www), destroys(www)).gives(lost),
	"the newer twin goes":           planOf(keeps(www), destroys(www).adopted(1)).gives(lost),
	"the older twin goes":           planOf(keeps(www).adopted(1), destroys(www)).gives(lost).butOn(refreshFirst, rewritten, leftOver),
	"a twin goes beside a -replace": planOf(keeps(www).withReplace(), destroys(www)).gives(lost),
	"a twin goes beside an unknown": planOf(changes(www, "?"+www), destroys(www)).gives(lost),

	"a twin changes":           planOf(keeps(www), changes(www, other)).gives(rewritten, leftOver).butOn(noRefresh, lost),
	"a twin changes its name":  planOf(keeps(www), changes(www, blog)).gives(rewritten, leftOver).butOn(noRefresh, lost),
	"a twin may change":        planOf(keeps(www), changes(www, "?"+other)).gives(rewritten, nothing).butOn(noRefresh, lost),
	"twins part, both unknown": planOf(changes(www, "?"+www), changes(www, "?"+other)).gives(nothing).butOn(noRefresh, lost),
	"one of three changes": planOf(keeps(www), keeps(www), changes(www, other)).
		gives(leftOver, rewrittenTwice).butOn(noRefresh, lost, lostTwice),
	"two of three change": planOf(keeps(www), changes(www, other), changes(www, "?"+other)).
		gives(leftOver, leftOver.with(rewritten), rewrittenTwice).butOn(noRefresh, lostTwice),
	"a twin changes with -replace": planOf(keeps(www), changes(www, other).withReplace()).
		gives(lost, lost.with(leftOver), lost.with(rewritten)).
		butOn(noRefresh, lost, lostTwice),
	"a twin changes beside an import": planOf(keeps(www).asImport(), changes(www, other)).gives(lost),
	"an imported twin changes": planOf(keeps(www), changes(www, other).asImport(), keeps(www)).
		gives(lost, lostTwice, lostTwice.with(overwrites("", www, other))),
	"a twin changes inside a zone": planOf(keeps(www), changes(www, other), keeps(www).asZone()).
		gives(lost, lost.with(leftOver), lost.with(rewritten)).
		butOn(noRefresh, lost, lostTwice),
	"a zone drops a record's record": planOf(keeps(www), changes(www, other).asZone()).gives(lost),
	"one of two zones changes":       planOf(keeps(www).asZone().adopted(1), changes(www, other).asZone()).gives(lost),
	"one of two zones goes":          planOf(keeps(www).asZone(), destroys(www).asZone()).gives(lost, lost.with(deletes)),

	"a deposed record": planOf(keeps(www).adopted(2), destroys(www).adopted(1).asDeposed()).gives(rewritten, leftOver).butOn(noRefresh, lost),
	"a deposed set": planOf(keeps(www).asSet().adopted(1), destroys(www).asSet().asDeposed()).gives(leftOver, rewritten.with(deletes)).
		butOn(noRefresh, lost, lost.with(deletes)),
	"a deposed zone": planOf(keeps(www).asZone().adopted(1), destroys(www).asZone().asDeposed()).gives(leftOver, rewritten.with(deletes)).
		butOn(noRefresh, lost, lost.with(deletes)),
	"a deposed record with a twin": planOf(keeps(www).adopted(1), destroys(www).asDeposed(), keeps(www)).
		gives(lost, lost.with(leftOver), lost.with(rewritten)).
		butOn(noRefresh, lost, lostTwice),
	"a deposed zone over max_deletions": planOf(keeps(www).asZone().adopted(1), destroys(www).asZone().asDeposed().with(noDeletions)).
		gives(tooManyDeletions.with(leftOver), tooManyDeletions.with(rewritten)).butOn(noRefresh, lost, lost.with(tooManyDeletions)),

	"an old note and a destroy": planOf(destroys(www).withOldNote()).gives(nothing),
	"an old note and a new name": planOf(changes(www, blog).withOldNote()).
		gives(nothing).butOn(noRefresh, finds(tfrun.MayDelete, www)),
	"an old note and a destroy of a twin": planOf(keeps(www), destroys(www).withOldNote()).gives(lost),

	"a kept default":            planOf(keeps(parked), creates(apex)).gives(lostDefault, lostDefault.with(unparks)),
	"a swap":                    planOf(destroys(www), creates("blog CNAME host.example.net")).gives(nothing),
	"a CNAME beside an address": planOf(keeps(www), creates(alias)).gives(conflict, conflict.with(inTheWay)),
	"any CNAME beside one":      planOf(keeps(www), creates("?"+alias)).gives(lateConflict, lateConflict.with(inTheWay)),
	"any CNAME beside a CNAME":  planOf(keeps(alias), creates("?"+alias)).gives(nothing),
	"a conflict since before":   planOf(keeps(www), keeps(alias)).gives(nothing),
	"two TTLs for one record": planOf(creates(www), creates(shortLived)).
		gives(finds(tfrun.DifferentTTLs, www), finds(tfrun.DifferentTTLs, shortLived)),
	"two TTLs in a set": planOf(creates(www), creates("www 60 A 192.0.2.2")).gives(finds(tfrun.MixedTTLs, www, "www 60 A 192.0.2.2")),

	"two sets":                   planOf(creates(www).asSet(), creates(www).asSet()).gives(finds(tfrun.SameSet, "www A ")),
	"two zones at odds":          planOf(creates(www).asZone(), creates().asZone()).gives(finds(tfrun.TwoOwners, www)),
	"two zones that agree":       planOf(creates(www).asZone(), creates(www).asZone()).gives(nothing),
	"two zones that divide":      planOf(creates(www).owning("A"), creates("www TXT x").owning("TXT")).gives(nothing),
	"a set inside a zone":        planOf(creates(www).asSet(), creates().asZone()).gives(finds(tfrun.TwoOwners, www)),
	"a new record inside a set":  planOf(creates(other).asSet(), creates(www)).gives(finds(tfrun.OwnerWouldRemove, www)).notApplied(),
	"a new record inside a zone": planOf(creates().asZone(), creates(www)).gives(finds(tfrun.OwnerWouldRemove, www)).notApplied(),
	"a set is replaced":          planOf(changes(www, other).asSet().withReplace()).gives(nothing),
}
