package acceptance

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/stretchr/testify/require"
)

// These tests are about two resources that meet in one record.

const token = "_acme-challenge TXT token"

func TestReplaceWithCreateBeforeDestroyLosesNothing(t *testing.T) {
	for address, config := range map[string]string{
		"hover_dns_record.www": single("www", "www A 192.0.2.1", createFirst),
		"hover_dns_zone.main":  zone(records("www A 192.0.2.1"), emptying, createFirst),
	} {
		t.Run(address, func(t *testing.T) {
			p := start(t)
			p.Set()
			p.declare(config).apply()
			require.Zero(t, p.writes(func() { p.apply("-replace=" + address).says("1 added, 0 changed, 1 destroyed") }))
			p.Holds("www A 192.0.2.1")
			p.settled()
		})
	}
}

func TestIdenticalResourcesShareOneRecord(t *testing.T) {
	p := start(t)
	p.Set()
	p.declare(singles(token, token)).apply()
	p.Holds(token)
	p.settled()

	renewed := "_acme-challenge TXT renewed"
	p.declare(singles(renewed, renewed)).apply()
	p.Holds(renewed)

	p.declare(singles(renewed)).refused().says("This plan removes a record of example.com that another resource keeps", "removed {",
		"terraform state rm")
	p.declare(singles(renewed, token)).apply()
	p.Holds(renewed, token)
	p.settled()

	p.run("destroy", "-auto-approve")
	p.Holds()
}

func TestCountOverAListThatShifts(t *testing.T) {
	config := func(values ...string) string {
		list := `["` + strings.Join(values, `", "`) + `"]`
		return single("list", "list TXT ="+list+"[count.index]", fmt.Sprint("count = ", len(values)))
	}
	for _, parallelism := range []string{"-parallelism=1", "-parallelism=10"} {
		t.Run(parallelism, func(t *testing.T) {
			p := start(t)
			p.Set()
			for _, values := range [][]string{{"a", "b", "c", "d"}, {"b", "c", "d"}, {"z", "b", "c", "d"}, {"d", "c", "b", "z"}} {
				p.declare(config(values...)).apply(parallelism)
				var lines []string
				for _, value := range values {
					lines = append(lines, "list TXT "+value)
				}
				p.Holds(lines...)
				p.settled()
			}
		})
	}
}

func TestRenameWarnsAndShowsMoved(t *testing.T) {
	p := start(t)
	p.Set()
	p.declare(single("old", token)).apply()
	output := p.declare(single("new", token)).run("plan").says("may be gone for a moment")
	moved := strings.NewReplacer("<old address>", "hover_dns_record.old", "<new address>", "hover_dns_record.new").
		Replace(regexp.MustCompile(`(?s)moved \{.*?\}`).FindString(output.text))
	require.Zero(t, p.writes(func() { p.declare(single("new", token), moved).apply().omits("Warning") }))

	p.declare(single("newer", token)).apply()
	p.Holds(token)
	p.settled()
}

func TestMovingFromRecordsToAZone(t *testing.T) {
	p := start(t)
	p.Set()
	p.declare(single("www", "www A 192.0.2.1")).apply()
	target := importing("hover_dns_zone.main", domain) + zone(records("www A 192.0.2.1"))
	output := p.declare(target).refused().says("that another resource keeps", "www A 192.0.2.1")

	removed := strings.ReplaceAll(regexp.MustCompile(`(?s)removed \{.*?\}\s*\}`).FindString(output.text), "<its address>",
		"hover_dns_record.www")
	require.Zero(t, p.writes(func() { p.declare(target, removed).apply() }))
	p.declare(target).settled()
}

func TestMovingFromAZoneToRecords(t *testing.T) {
	p := start(t)
	p.declare(zone(records("www A 192.0.2.1"), emptying)).apply()
	imported := importing("hover_dns_record.www", "example.com/www/A") + single("www", "www A 192.0.2.1")
	p.declare(imported).refused().says("that another resource keeps")
	p.declare(zone("records = []", `ignore = [{ name = "www" }]`, emptying), imported).apply()
	p.declare(imported).apply()
	p.Holds("www A 192.0.2.1")
}

func TestRecordResourceInsideAZone(t *testing.T) {
	p := start(t)
	whole := zone(records("www A 192.0.2.1"))
	p.declare(whole, single("token", token)).apply().says("would delete a hover_dns_record", "_acme-challenge TXT (5 bytes)")
	p.Holds("www A 192.0.2.1", token)
	p.refused().says("that another resource keeps", "cover the record with the zone's ignore")

	p.declare(zone(records("www A 192.0.2.1"), `ignore = [{ name = "_acme-challenge" }]`), single("token", token)).apply()
	p.Holds("www A 192.0.2.1", token)
	p.settled().omits("Warning")
}

func TestUnknownKeeperProtectsASharedRecord(t *testing.T) {
	p := start(t)
	p.Set()
	keeper := later(`"token"`) + single("keeper", "_acme-challenge TXT =terraform_data.later.output")
	p.declare(keeper, single("twin", token)).apply()
	p.declare(keeper).refused("-replace=terraform_data.later").says("that another resource keeps")
}

func TestImportedDefaultIsNotTakenOver(t *testing.T) {
	p := start(t)
	parking := importing("hover_dns_record.parking", "example.com/@/A") + single("parking", "@ A 216.40.34.41")
	for _, content := range []string{"192.0.2.1", "=terraform_data.later.output"} {
		p.declare(parking, later(`"192.0.2.1"`), single("own", "@ A "+content)).refused().says("replaces a default record")
	}
}

func TestUnknownTwinsThatPart(t *testing.T) {
	p := start(t)
	p.Set()
	config := func(values string) string {
		return later(values) + single("changer", "twin TXT =terraform_data.later.output[0]") +
			single("keeper", "twin TXT =terraform_data.later.output[1]", "depends_on = [hover_dns_record.changer]")
	}
	p.declare(config(`["same", "same"]`)).apply()
	p.declare(config(`["other", "same"]`)).apply()
	p.Holds("twin TXT other", "twin TXT same")
	p.settled()
}

func TestRerunOfAFailedSwapConverges(t *testing.T) {
	p := start(t)
	p.Set()
	config := func(first, second string) string {
		return single("first", "list TXT "+first) + single("second", "list TXT "+second, "depends_on = [hover_dns_record.first]")
	}
	p.declare(config("a", "b")).apply()
	p.Always(create, sandbox.Respond(500, ""))
	p.declare(config("b", "a")).applyFails()
	p.Inject(nil)
	p.apply()
	p.Holds("list TXT a", "list TXT b")
	p.settled()
}

func TestReplacingAZoneKeepsWhatItNowIgnores(t *testing.T) {
	p := start(t)
	p.declare(zone(records("www A 192.0.2.1", "home A 192.0.2.2"), emptying)).apply()
	p.declare(zone(records("www A 192.0.2.1"), `ignore = [{ name = "home" }]`, emptying))
	p.refused("-replace=hover_dns_zone.main").says("would delete what ignore now covers", "home A 192.0.2.2")
	p.apply()
	p.apply("-replace=hover_dns_zone.main")
	p.Holds("www A 192.0.2.1", "home A 192.0.2.2")
}

func TestReplacedResourceIsNotAtOddsWithItself(t *testing.T) {
	p := start(t)
	p.Set()
	own := single("own", "www CNAME new.example.net", "lifecycle { ignore_changes = [content, ttl] }")
	p.declare(own).apply()
	drift := func() {
		p.Edit(domain, func(d *sandbox.Domain) { d.Records[0].Content, d.Records[0].TTL = "old.example.net", 300 })
	}
	drift()
	p.apply("-replace=hover_dns_record.own").omits("Warning")
	p.Holds("www CNAME new.example.net")

	drift()
	p.declare(own, single("twin", "www 300 CNAME old.example.net")).apply()
	p.refused("-replace=hover_dns_record.own").says("that another resource keeps")
}

func TestForgottenTwinLeavesNoNoteBehind(t *testing.T) {
	for _, refresh := range []string{"-refresh=true", "-refresh=false"} {
		t.Run(refresh, func(t *testing.T) {
			p := start(t)
			p.Set()
			p.declare(single("older", token)).apply()
			p.declare(single("older", token, "depends_on = [hover_dns_record.newer]"), single("newer", token)).apply()
			p.apply()
			p.run("state", "rm", "hover_dns_record.newer")
			p.declare("").apply(refresh).says("1 destroyed")
			p.Holds()
		})
	}
}

// Only Terraform 1.11 makes other calls for a resource that left the configuration than for a deposed object.
func TestRemovingTheOlderTwin(t *testing.T) {
	p := start(t)
	p.Set()
	p.declare(single("older", token)).apply()
	p.declare(single("older", token), single("newer", token)).apply()
	p.declare(single("newer", token)).refused("-refresh=false").says("that another resource keeps", "terraform state list -id=")
	if !isOpenTofu && !hasTerraform("1.12") {
		p.refused().says("that another resource keeps")
		return
	}
	output := p.apply()
	require.Regexp(t, "The record stays at Hover|for another resource", unwrapped(output.text))
	p.Holds(token)
}

// failing is planned after the resources without dependencies, and its apply fails.
var failing = block("terraform_data", "first") +
	block("terraform_data", "failing", "depends_on = [terraform_data.first]", `provisioner "local-exec" { command = "exit 1" }`)

// twinsThatPart applies two identical resources. It gives the keeper as one that Terraform reads last, and that never runs.
func twinsThatPart(p *project) (keeper string) {
	p.Set()
	p.declare(single("remover", token)).apply()
	p.declare(single("remover", token), single("keeper", token)).apply()
	return failing + single("keeper", token, "depends_on = [terraform_data.failing, terraform_data.after]")
}

func TestSharedRecordStaysAlthoughItsKeeperNeverRuns(t *testing.T) {
	const changed = "_acme-challenge TXT changed"
	after := block("terraform_data", "after", "depends_on = [hover_dns_record.remover]")
	for name, remover := range map[string]struct {
		config string
		adds   []string
	}{
		"a new value":           {single("remover", changed) + after, []string{changed}},
		"a new name":            {single("remover", "other TXT token") + after, []string{"other TXT token"}},
		"create_before_destroy": {single("remover", "other TXT token", createFirst) + after, []string{"other TXT token"}},
		"a removal":             {block("terraform_data", "after"), nil},
	} {
		t.Run(name, func(t *testing.T) {
			if remover.adds == nil && !isOpenTofu {
				needsTerraform(t, "1.12")
			}
			p := start(t)
			p.declare(twinsThatPart(p), remover.config).run("plan", "-out=saved.plan")
			p.run("plan", "-refresh-only", "-target=hover_dns_record.remover")
			p.fails("apply", "saved.plan").says("local-exec provisioner error")
			p.Holds(and(remover.adds, token)...)
		})
	}
}

func TestTwinsWithUnknownValuesLeaveTheRecordToTheLastHolder(t *testing.T) {
	p := start(t)
	p.Set()
	config := func(values, keeperNeeds string) string {
		return later(values) + single("changer", "twin TXT =terraform_data.later.output[0]") +
			single("keeper", "twin TXT =terraform_data.later.output[1]", "depends_on = [hover_dns_record.changer, "+keeperNeeds+"]")
	}
	p.declare(config(`["old", "old"]`, "")).apply()
	p.declare(config(`["same", "same"]`, "")).apply()
	p.Holds("twin TXT same")
	p.declare(failing, config(`["other", "same"]`, "terraform_data.failing")).applyFails()
	p.Holds("twin TXT other", "twin TXT same")
}

func TestNoteOfAPlanThatWasNotAppliedKeepsNoRecord(t *testing.T) {
	for _, refresh := range []string{"-refresh=true", "-refresh=false"} {
		t.Run(refresh, func(t *testing.T) {
			p := start(t)
			remover := single("remover", "_acme-challenge TXT changed")
			p.declare(twinsThatPart(p), remover, block("terraform_data", "after", "depends_on = [hover_dns_record.remover]"))
			p.run("plan").says("The record stays at Hover")
			p.run("state", "rm", "hover_dns_record.keeper")
			p.declare(remover).apply(refresh)
			p.Holds("_acme-challenge TXT changed")
		})
	}
}

func TestNotesOfLaterPlansDoNotReachASavedOne(t *testing.T) {
	p := start(t)
	p.Set()
	p.declare(single("a", token), single("b", token)).apply()
	p.declare().run("plan", "-out=saved.plan")
	for remover, keeper := range map[string]string{"a": "b", "b": "a"} {
		p.declare(single(remover, "_acme-challenge TXT changed"), single(keeper, token, "depends_on = [hover_dns_record."+remover+"]"))
		p.run("plan")
	}
	p.run("apply", "saved.plan")
	p.Holds()
}

func TestKeeperWritesTheRecordAgainWithoutTheNote(t *testing.T) {
	p := start(t)
	twinsThatPart(p)
	p.declare(single("remover", "_acme-challenge TXT changed"), single("keeper", token, "depends_on = [hover_dns_record.remover]"))
	folder := p.Vars["HOVER_BACKUP_DIR"]
	p.Vars["HOVER_BACKUP_DIR"] = filepath.Join(p.Dir, "main.tf", "not a folder")
	p.run("plan", "-out=saved.plan")
	p.Vars["HOVER_BACKUP_DIR"] = folder
	require.Equal(t, 2, p.writes(func() { p.run("apply", "saved.plan") }))
	p.Holds("_acme-challenge TXT changed", token)
}
