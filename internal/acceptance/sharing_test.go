package acceptance

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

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

	p.declare(singles(renewed)).refused().says("This plan removes a record of example.com that another resource keeps", "removed {", "terraform state rm")
	p.declare(singles(renewed, token)).refused().says("that another resource keeps")
	p.run("state", "rm", "hover_dns_record.r1")
	p.apply()
	p.Holds(renewed, token)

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

	removed := strings.ReplaceAll(regexp.MustCompile(`(?s)removed \{.*?\}\s*\}`).FindString(output.text), "<its address>", "hover_dns_record.www")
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
	p.declare(whole, single("token", token)).apply().says("would remove a record resource's record", token)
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
	p.declare(parking, single("own", "@ A 192.0.2.1")).refused().says("takes over a default record")
}
