//go:build unix

package acceptance

import (
	"strings"
	"syscall"
	"testing"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox/sandboxtest"
	"github.com/stretchr/testify/require"
)

const overwrites = "that was made outside Terraform"

func TestPlanNamesTheOutsideChangesThatItOverwrites(t *testing.T) {
	const none = "(nothing)"
	for way, declare := range everyWay {
		t.Run(way, func(t *testing.T) {
			p := start(t)
			p.Vars["HOVER_ON_DRIFT"] = "error"
			lines := []string{"@ A 192.0.2.1", "gone TXT token", "ttl A 192.0.2.3", "agreed A 192.0.2.4", "own A 192.0.2.5"}
			p.declare(declare(lines...)).apply()
			p.changeByHand("192.0.2.1", "192.0.2.9")
			p.deleteByHand("token")
			p.editByHand("192.0.2.3", func(r *sandbox.Record) { r.TTL = 300 })
			p.changeByHand("192.0.2.4", "192.0.2.14")
			p.Add("@ A 192.0.2.10")
			lines[3], lines[4] = "agreed A 192.0.2.14", "own A 192.0.2.15"
			rows := []string{
				row("@ A 192.0.2.1", "@ A 192.0.2.9", "@ A 192.0.2.1"), row("gone TXT token", none, "gone TXT token"),
				row("ttl A 192.0.2.3 (ttl 900)", "ttl A 192.0.2.3 (ttl 300)", "ttl A 192.0.2.3 (ttl 900)"),
			}
			if way != "records" {
				rows = append(rows, row(none, "@ A 192.0.2.10", none))
			}
			var failed printed
			require.Equal(t, sandboxtest.Traffic{Reads: 3}, p.traffic(func() { failed = p.declare(declare(lines...)).applyFails() }),
				"the two listings, and the domain's own for a record that is missing")
			failed.says(rows...).says("edit the configuration to match", "HOVER_OVERWRITE_DRIFT=example.com")
			require.Equal(t, len(rows), strings.Count(failed.text, "Terraform last saw"))

			// The lint's setting has no bearing on drift.
			p.Vars["HOVER_ON_DRIFT"], p.Vars["HOVER_LINT"] = "", "strict"
			p.apply().says(rows...).says("To overwrite it, apply this plan")
			require.Subset(t, p.Lines(domain), lines)

			// Terraform 1.11 plans a removal before its refresh, and a destroy drops the warnings of its first pass.
			p.changeByHand("192.0.2.15", "192.0.2.25")
			edited := row("own A 192.0.2.15", "own A 192.0.2.25", none)
			p.run("plan", "-destroy").says(edited, "destroy = false")
			p.declare("").apply().says(edited, "destroy = false")
			require.NotContains(t, p.Lines(domain), "own A 192.0.2.25")
		})
	}
}

func TestOutsideChangesAtTheRegistrar(t *testing.T) {
	p := start(t)
	config := func(mode string) *project {
		return p.declare(`provider "hover" { on_drift = "`+mode+`" }`,
			nameservers(elsewhere, restoring), settings("locked = true"), forward("https://example.org"))
	}
	p.Vars["HOVER_ON_DRIFT"] = "ignore"
	config("error").apply()
	p.Edit(domain, func(d *sandbox.Domain) {
		d.Nameservers, d.Locked, d.AutoRenew, d.Forward = third, sandbox.Off, sandbox.Off, "https://example.net"
	})
	theirs, ours := "nameservers "+strings.Join(third, ", "), "nameservers "+strings.Join(elsewhere, ", ")
	p.refused().says(row(ours, theirs, ours), row("locked true", "locked false", "locked true"),
		row("forward https://example.org", "forward https://example.net", "forward https://example.org"), "HOVER_OVERWRITE_DRIFT=example.com").
		omits("HOVER_ON_DRIFT", "auto_renew false")
	p.Edit(domain, func(d *sandbox.Domain) { d.Forward = "" })
	p.refused().says(row("forward https://example.org", "(nothing)", "forward https://example.org"))
	config("ignore").apply().omits(overwrites)
	p.isDelegatedTo(elsewhere)

	p.delegate(third)
	p.Vars["HOVER_ON_DRIFT"] = "warn"
	p.declare("").apply().says(row(ours, theirs, "nameservers ns1.hover.com, ns2.hover.com"))
	p.isDelegatedTo(hoverPair)
	p.Vars["HOVER_ON_DRIFT"] = "fail"
	p.declare(settings()).refused().says(`HOVER_ON_DRIFT) is "fail"`)
}

func TestOrdinaryWorkIsNoDrift(t *testing.T) {
	p := start(t)
	p.Vars["HOVER_ON_DRIFT"] = "error"
	const home, ignoring = "home A 198.51.100.1", `ignore = [{ name = "home" }]`
	p.Add(home)
	p.declare(importing("hover_dns_zone.main", domain), zone(records(site...), ignoring, emptying)).apply()
	p.changeByHand("198.51.100.1", "198.51.100.2")
	p.declare(zone(setMap(site...), ignoring, emptying)).apply()
	p.declare(zone(setMap(site...), emptying)).apply()
	p.apply().says("This plan deletes 1 record")

	// A failed apply saves its own writes, but not what someone did after the plan.
	p.declare(zone(setMap(and(site, "a TXT x", "b TXT refused")...), emptying)).savePlan()
	p.deleteByHand("2001:db8::1")
	p.Inject(func(r sandbox.Request) sandbox.Fault {
		if strings.Contains(r.Body, "refused") {
			return sandbox.Respond(422, `{"succeeded":false,"errors":[]}`)
		}
		return nil
	})
	p.fails("apply", "saved")
	failed := p.declare(zone(setMap(site...), emptying)).refused().says(row("@ AAAA 2001:db8::1", "(nothing)", "@ AAAA 2001:db8::1"))
	require.Equal(t, 1, strings.Count(failed.text, "Terraform last saw"))
	p.apply("-refresh-only")
	p.run("destroy", "-auto-approve")
	p.Holds()
}

func TestWritesOfAKilledApplyAreNoDriftButThoseOfUndoAre(t *testing.T) {
	p := startBuilt(t)
	p.Set()
	p.Env["HOVER_ON_DRIFT"] = "error"
	good, bad := single("www", "www A 192.0.2.1"), single("www", "www A 192.0.2.2")
	p.declare(good).apply()
	p.declare(bad).applyUntil(update, syscall.SIGKILL, sandbox.AfterEffect(sandbox.Drop))
	p.declare(good).apply()
	p.Holds("www A 192.0.2.1")

	p.Env["HOVER_RUN_LABEL"] = "bad"
	p.declare(bad).apply()
	p.command("undo", "--label", "bad", "--yes")
	p.refused().says(overwrites, "Terraform last saw: www A 192.0.2.2")
	p.Holds("www A 192.0.2.1")
}

func TestAWriteThatWasNeverMadeHidesNoLaterEdit(t *testing.T) {
	p := startBuilt(t)
	p.Set()
	p.Env["HOVER_ON_DRIFT"] = "error"
	www := single("www", "www A 192.0.2.1")
	p.declare(www).apply()
	p.declare(single("www", "www A 192.0.2.2")).applyUntil(update, syscall.SIGKILL, sandbox.Drop)
	p.declare(www, single("blog", "blog A 192.0.2.3")).apply()

	p.deleteByHand("192.0.2.1")
	p.refused().says(overwrites, "Terraform last saw: www A 192.0.2.1")
	p.Holds("blog A 192.0.2.3")
}

func TestDriftNeverQuotesAPlannedSecret(t *testing.T) {
	p := start(t)
	p.declare(single("key", "key TXT old"), forward("https://example.org")).apply()
	p.Edit(domain, func(d *sandbox.Domain) { d.Forward = "https://example.net" })
	p.changeByHand("old", "theirs")
	require.NoError(t, p.Write("secret", "hunter2"))
	p.declare(single("key", `key TXT =sensitive(file("secret"))`),
		inDomain("hover_forward", "main", `url = sensitive("https://example.org/${file("secret")}")`)).run("plan").
		says(row("key TXT old", "key TXT theirs", "key TXT (7 bytes)"), "forward (the URL in the configuration)").omits("hunter2")
	p.declare(later(`"x"`), single("key", "key TXT =terraform_data.later.output")).run("plan").
		says(row("key TXT old", "key TXT theirs", "(known after apply)"))
}
