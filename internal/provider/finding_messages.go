package provider

import (
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
)

const newNameserversRisk = "It is delegated to {hosts} now. After the apply, its web sites and its mail depend on what the new ones serve."

const removedBlock = `  removed {
    from = <its address>
    lifecycle {
      destroy = false
    }
  }`

// findingMessages word what a plan finds. wordFinding fills in what stands in braces.
// A summary names the domain, because Terraform folds the warnings that share one.
var findingMessages = map[tfrun.FindingKind]message{
	tfrun.SameSet: {"Two record sets own one name and type in {domain}",
		"{records}\n\nEach would remove the other's values. Put all the values in one hover_dns_record_set, and remove the other."},
	tfrun.RemovesKeptRecord: {"This plan removes a record of {domain} that another resource keeps", `{records}

{reason}

To keep the record, have Terraform forget the resource that removes it:

` + removedBlock + `

If it is a hover_dns_zone that would remove another resource's record, cover the record with the zone's ignore.
If it is a hover_dns_record_set, add the value to it.
If an NS record is listed above, it means the nameservers of a hover_nameservers.

For one instance of count or for_each, or where the CLI refuses that block, run this and apply again:

  terraform state rm '<its address>'{forget holders}`},
	tfrun.RemovesKeptDefault: {"This plan replaces a default record of {domain} that another resource keeps",
		"{records}\n\nA new resource would replace this default record of Hover's, but another resource manages it. To have " +
			"both records, add the new one in the control panel and apply again. To replace the default, remove its resource from " +
			"the configuration and run:\n\n  terraform state rm '<its address>'"},
	tfrun.TwoOwners: {"One resource would remove a record of {domain} that another declares",
		"{records}\n\nA zone or a record set deletes the records that it does not declare, so the two would undo each other at " +
			"every apply. Add the record to ignore in the zone that should not manage it, or declare it in one resource only."},
	tfrun.CNAMEConflict: {"A CNAME in {domain} would share its name with another record",
		"{records}\n\nDifferent resources declare these. A CNAME must be the only record of its name; remove or rename one."},
	tfrun.DifferentTTLs: {"Two resources declare one record of {domain} with different TTLs",
		"{records}\n\nThey would share the record and undo each other at every apply. Give both the same ttl, or remove one."},
	tfrun.DifferentNameservers: {"Two resources give {domain} different nameservers",
		"{records}\n\nThey would undo each other at every apply. A domain takes one hover_nameservers; remove the other."},
	tfrun.ReplacementDeletesIgnored: {"Replacing the zone {domain} would delete what ignore now covers",
		"{records}\n\nThe old zone has delete_on_destroy and knows nothing of the new rule. " +
			"Apply the change of ignore first, and then replace the zone."},
	tfrun.UnsupportedSetting: {"{domain} has no {setting}",
		"Hover reports that this top-level domain does not support it. Remove the argument, or set it to null for this domain."},

	tfrun.HandedOver: {"A record of {domain} passes from one resource to another", `{records}

One resource deletes this record and another creates it, so it may be gone for a moment during the apply.
If you renamed a resource, add this block, and nothing is written:

  moved {
    from = <old address>
    to   = <new address>
  }

Between resources of different types, use a removed block with destroy = false.`},
	tfrun.Rewritten: {"Two resources hold a record of {domain}, and one gives it up",
		"{records}\n\nThe record stays at Hover if you apply on this machine, with the history on. Otherwise it may be deleted until " +
			"the other resource writes it again, which is why that one is planned as an update.\n\nIf you removed a resource and " +
			"will apply elsewhere, have Terraform forget it first:\n\n  terraform state rm '<its address>'"},
	tfrun.KeptByAnother: {"This plan leaves {count} of {domain} for another resource",
		"{records}\n\nAnother resource declared this at the last refresh, so it stays at Hover."},
	tfrun.OwnerWouldRemove: {"A zone or a record set in {domain} would delete a hover_dns_record",
		"{records}\n\nA zone or a record set deletes the records that it does not declare, so its next plan would delete this. " +
			"Add it to the zone's ignore, or move it into the zone or the set."},
	tfrun.MixedTTLs: {"Records of one name and type in {domain} differ in TTL",
		"{records}\n\nResolvers use one TTL for all of them, usually the lowest. Give these records the same ttl."},
	tfrun.Deletes: {"This plan deletes {count} of {domain} ({sets})", "{all records}{may be deleted}"},
	tfrun.MayDelete: {"This plan may delete up to {count} of {domain} ({sets})",
		"{all records}\n\nWhich of these stay is known only at apply."},
	tfrun.MayDeleteUnlisted: {"A new record set may delete values that this plan cannot list",
		"Its domain, name or type, or the provider's settings, are known only at apply, " +
			"and allow_overwrite lets it delete every other value of its name and type."},
	tfrun.WritesDuringSyntaxSwitch: {"This plan also changes records of {domain}",
		"{changes}\n\nThe zone moves between records and record_sets, so Terraform shows every record as changed. " +
			"Only those listed here change at Hover, and any whose value is not known yet."},
	tfrun.ReplacesDefaults: {"This plan replaces Hover's default records in {domain}",
		"{records}\n\nHover added these when the domain was registered. To keep one, declare it."},
	tfrun.ReplacesUnlistedDefaults: {"This plan may replace Hover's default records in {domain}",
		"The domain or the provider's settings are known only at apply, so this plan cannot list them. The apply replaces or " +
			"deletes the default @ A, * A and @ MX, unless you declare them. It fails if it finds any other record that you do not " +
			"declare, or if the domain has Hover mail."},
	tfrun.DefaultMXStays: {"Hover's default MX stays beside yours in {domain}",
		"Some mail will go on reaching Hover. The default MX is kept where the domain has Hover mailboxes or forwards, " +
			"or where ignore covers it. Once the mail has moved, delete it in the control panel, or import it and then remove it."},
	tfrun.InTheWay: {"Another record is in the way of {name}",
		"{records}\n\nA CNAME must be the only record of its name. " +
			"Unless this run deletes what is listed here, the create fails and writes nothing."},
	tfrun.NowIgnored: {"{domain} keeps {count} that ignore now covers",
		"{records}\n\nThe plan shows this as removed, but Terraform only stops managing it. Nothing listed here is deleted at " +
			"Hover."},
	tfrun.NoLongerIgnored: {"{domain} has {count} that ignore no longer covers",
		"{records}\n\nThis apply leaves what is listed here alone. The next plan will propose to delete it, unless you declare it."},
	tfrun.PastedTXT: {"A TXT value in {domain} has a no-break space, a zero-width space or curly quotes",
		"{records}\n\nIt is sent as written, and mail servers do not take these for plain spaces and quotes. " +
			"If it was pasted from a web page, type them again."},
	tfrun.LongTXT: {"A TXT value in {domain} is over 255 bytes",
		"{records}\n\nIt is sent as written. Hover has been reported to refuse such values; " +
			"if it refuses or cuts this one, the apply fails. It then tries to write back the TXT value that this one replaced. " +
			"If it replaces a record of another name or type, add it in an apply of its own first."},
	tfrun.NullTarget: {`Hover may not serve a record of {domain} whose target is "."`,
		"{records}\n\nThe record is valid, but nobody has confirmed that Hover's nameservers answer with it. After the apply, " +
			"check that they do:\n\n  terraform-provider-hover check --live {domain}\n\nLater plans do not repeat this warning."},
	tfrun.DelegatedElsewhere: {"{domain} does not use Hover's nameservers",
		"It is delegated to {hosts}, so resolvers may never ask for the records kept at Hover. " +
			"Manage them at that host, or point the domain back with hover_nameservers."},
	tfrun.ZoneStays: {"The records of {domain} stay at Hover",
		"Terraform forgets the zone, and does not delete its {count}. To delete them, first apply delete_on_destroy = true."},
	tfrun.NameserversStay: {"{domain} keeps its nameservers",
		"It stays delegated to {hosts}. To restore {previous hosts}, first apply restore_on_destroy = true."},
	tfrun.ForwardStays: {"The forward of {domain} stays at Hover",
		"The provider cannot remove a forward, so Terraform only forgets it. To remove it, open the domain in Hover's control " +
			"panel and go to its forwards."},
	tfrun.ReplacesNameservers: {"This replaces the nameservers of {domain}", newNameserversRisk},
	tfrun.ReplacesNameserversUnverified: {"This replaces the nameservers of {domain}",
		newNameserversRisk + " Set verify = true to have the apply ask them first, and stop if they are not ready."},
	tfrun.NeedsGlue: {"A nameserver inside {domain} needs a glue record",
		"Resolvers can find {hosts} only if the registry holds the address, as a glue record. The provider cannot set one. " +
			"Add it in Hover's control panel before you apply, or the domain may stop resolving."},
	tfrun.TurnsOffSetting: {"This turns off {setting} for {domain}", "{risk}"},
	tfrun.ForwardDelegated: {"The apex of {domain} does not point at Hover",
		"The domain is delegated to {hosts}. The forward works only while that host gives the apex the address " + hover.ParkingAddress + "."},
	tfrun.ForwardNotReached: {"The apex of {domain} does not point at Hover",
		"The forward works only once this is the apex's sole address record:\n\n" +
			`  { name = "@", type = "A", content = "` + hover.ParkingAddress + `" }`},
	tfrun.Copies: {"Hover holds {count} of {domain} more than once",
		"{records}\n\nThe provider treats duplicates as one record, and changes or deletes them together. To end this warning, " +
			"delete the extra ones in the control panel."},
	tfrun.Incomplete: {"Hover lists records of {domain} without a name or content",
		"{entries}\n\nThey are neither changed nor deleted. " +
			"If one could match a record that you declare, the provider assumes that the record exists. " +
			"Check them in the control panel."},
	tfrun.MixedLiveTTLs: {"Values of one set in {domain} differ in TTL",
		"{records}\n\nA set has one TTL, so the apply gives every value the declared one. " +
			"If you declare a ttl and ignore_changes covers it, they stay as they are."},
}
