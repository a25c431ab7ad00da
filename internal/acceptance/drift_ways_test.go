//go:build unix

package acceptance

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox/sandboxtest"
	"github.com/stretchr/testify/require"
)

// These tests are about the ways in which a plan could get past on_drift = "error", or be stopped without cause.

func startFailingOnDrift(t *testing.T) *project {
	t.Helper()
	p := start(t)
	p.Set()
	p.Vars["HOVER_ON_DRIFT"] = "error"
	return p
}

func TestEditedTTLIsKeptBesideANewValue(t *testing.T) {
	for way, declare := range everyWay {
		t.Run(way, func(t *testing.T) {
			p := startFailingOnDrift(t)
			p.declare(declare("www A 192.0.2.1")).apply()
			p.editByHand("192.0.2.1", func(r *sandbox.Record) { r.TTL = 300 })
			p.declare(declare("www A 192.0.2.2")).refused().says(overwrites)
			p.declare(declare("www 300 A 192.0.2.2")).apply()
			p.Holds("www 300 A 192.0.2.2")
		})
	}
	t.Run("ignore_changes and an unknown value", func(t *testing.T) {
		p := startFailingOnDrift(t)
		const ignoring = "lifecycle { ignore_changes = [ttl] }"
		config := func(address string) *project {
			return p.declare(later(`"`+address+`"`), single("www", "www A =terraform_data.later.output", ignoring),
				inDomain("hover_dns_record_set", "api", `name = "api"`, `type = "A"`, "values = [terraform_data.later.output]", ignoring))
		}
		config("192.0.2.1").apply()
		p.Edit(domain, func(d *sandbox.Domain) { d.Records[0].TTL, d.Records[1].TTL = 300, 300 })
		config("192.0.2.2").apply()
		p.Holds("api 300 A 192.0.2.2", "www 300 A 192.0.2.2")
	})
}

// startWithKilledEdit applies good, and kills an apply of bad once Hover has taken its edit. That run has the label "bad".
func startWithKilledEdit(t *testing.T, good, bad string) *project {
	t.Helper()
	p := startBuilt(t, sandboxtest.With(sandbox.Quirks{}))
	p.Set()
	p.Env["HOVER_ON_DRIFT"] = "error"
	p.declare(good).apply()
	p.Env["HOVER_RUN_LABEL"] = "bad"
	p.declare(bad).applyUntil(update, syscall.SIGKILL, sandbox.AfterEffect(sandbox.Drop))
	return p
}

func TestUndoOfAKilledApplyIsAnOutsideChange(t *testing.T) {
	for way, declare := range bothWays {
		t.Run(way, func(t *testing.T) {
			good, bad := declare([]string{"www A 192.0.2.1"}), declare([]string{"www A 192.0.2.2"})
			p := startWithKilledEdit(t, good, bad)
			p.command("undo", "--label", "bad", "--yes")
			p.refused().says(row("www A 192.0.2.2", "www A 192.0.2.1", "www A 192.0.2.2"))

			p.declare(good).apply().says("0 changed")
			p.declare(bad).run("plan")
			p.deleteByHand("192.0.2.1")
			p.declare(good).refused().says(row("www A 192.0.2.1", "(nothing)", "www A 192.0.2.1"))
		})
	}
}

// dropPrivateState does what Terraform does to a resource whose provider dies in the middle of its apply.
func (p *project) dropPrivateState() {
	state := p.read("terraform.tfstate")
	require.Contains(p.t, state, `"private"`)
	require.NoError(p.t, p.Write("terraform.tfstate", regexp.MustCompile(`"private": "[^"]*"`).ReplaceAllString(state, `"private": ""`)))
}

func TestWritesOfAnApplyWhoseProviderDiedAreExpected(t *testing.T) {
	for way, declare := range bothWays {
		t.Run(way, func(t *testing.T) {
			good, bad := declare([]string{"www A 192.0.2.1"}), declare([]string{"www A 192.0.2.2"})
			p := startWithKilledEdit(t, good, bad)
			p.dropPrivateState()
			p.declare(good).run("plan")
			p.command("undo", "--label", "bad", "--yes")
			p.declare(bad).refused().says(row("www A 192.0.2.2", "www A 192.0.2.1", "www A 192.0.2.2"))
		})
	}
}

func TestUndoOfAKilledDestroyOrCreateIsAnOutsideChange(t *testing.T) {
	const old, added = "www A 192.0.2.1", "www A 192.0.2.2"
	twins := func(second string) string { return single("a", old) + single("b", second) }
	for name, test := range map[string]struct{ before, after, flags, killedAt, reported string }{
		"terraform destroy":      {single("a", old), single("a", old), "-destroy", "DELETE", row("(nothing)", old, "(nothing)")},
		"an update that creates": {twins(old), twins(added), "", create, row(added, "(nothing)", added)},
	} {
		t.Run(name, func(t *testing.T) {
			p := startBuilt(t, sandboxtest.With(sandbox.Quirks{}))
			p.Set()
			p.Env["HOVER_ON_DRIFT"] = "error"
			p.declare(test.before).apply()
			p.Env["HOVER_RUN_LABEL"], p.Env["TF_CLI_ARGS_apply"], p.Env["TF_CLI_ARGS_plan"] = "bad", test.flags, test.flags
			p.declare(test.after).applyUntil(test.killedAt, syscall.SIGKILL, sandbox.AfterEffect(sandbox.Drop))
			p.command("undo", "--label", "bad", "--yes")
			p.refused().says(test.reported)
			p.Holds(old)
		})
	}
}

func TestUndoOfWhatAZoneHadJustStoppedIgnoringIsAnOutsideChange(t *testing.T) {
	p := startBuilt(t) // the order of the journal and the state needs a real clock
	p.Set()
	p.Env["HOVER_ON_DRIFT"] = "error"
	const mail = "@ MX 10 mx.example.net"
	p.declare(zone(records("www A 192.0.2.1"), `ignore = [{ type = "MX" }, { type = "TXT" }]`), single("mail", mail)).apply()
	// The apply writes a record, updates the zone, and then replaces the MX with a TXT record.
	p.Env["HOVER_RUN_LABEL"] = "bad"
	p.declare(single("first", "a TXT x"),
		zone(records("www A 192.0.2.1"), `ignore = [{ type = "TXT" }]`, "depends_on = [hover_dns_record.first]"),
		single("mail", "@ TXT x", createFirst, "depends_on = [hover_dns_zone.main]")).apply()
	p.command("undo", "--label", "bad", "--yes")
	p.declare(zone(records("www A 192.0.2.1"), `ignore = [{ type = "TXT" }]`)).refused().says(row("(nothing)", mail, "(nothing)"))
}

func TestEditAfterThePlanThatRemovesAnIgnoreRuleIsAnOutsideChange(t *testing.T) {
	const www, old, typed = "www A 192.0.2.1", "key TXT old", "key TXT typed"
	for name, test := range map[string]struct {
		ignored []string
		edit    func(*project)
	}{
		"an added record":              {[]string{old}, func(p *project) { p.Add(typed) }},
		"an edited record":             {[]string{old}, func(p *project) { p.changeByHand("old", "typed") }},
		"a rule that had covered none": {nil, func(p *project) { p.Add(typed) }},
	} {
		t.Run(name, func(t *testing.T) {
			p := startFailingOnDrift(t)
			p.Set(test.ignored...)
			p.declare(zone(records(www), `ignore = [{ name = "key" }]`)).apply()
			p.declare(zone(records(www))).savePlan()
			test.edit(p)
			p.run("apply", "saved")
			p.refused().says(row("(nothing)", typed, "(nothing)")).omits(row("(nothing)", old, "(nothing)"))

			p.deleteByHand("typed")
			p.apply()
			p.Holds(www)
		})
	}
}

func TestIgnoredRecordThatThePlanCouldNotReadIsNoOutsideChange(t *testing.T) {
	const www = "www A 192.0.2.1"
	p := startFailingOnDrift(t)
	p.Set("key TXT old")
	p.declare(zone(records(www), `ignore = [{ name = "key" }]`)).apply()
	p.SetQuirks(sandbox.Quirks{NullFields: sandbox.NullFields{Content: true, Everywhere: true}})
	p.declare(zone(records(www))).savePlan()
	p.SetQuirks(sandbox.Quirks{})
	p.run("apply", "saved")
	p.apply().says("This plan deletes 1 record")
	p.Holds(www)
}

func TestEmptyZoneDoesNotTrustAnEmptyListing(t *testing.T) {
	p := startFailingOnDrift(t)
	p.SetQuirks(sandbox.Quirks{EmptyEntries: true})
	p.declare(zone(records())).apply()
	p.Add("www A 192.0.2.1")
	p.refused().says(row("(nothing)", "www A 192.0.2.1", "(nothing)"))
}

func TestDefaultThatGivesWayIsNotSaidToStay(t *testing.T) {
	p := start(t)
	p.declare(single("apex", "@ A 192.0.2.1")).apply()
	p.Edit(domain, func(d *sandbox.Domain) {
		d.Records = []sandbox.Record{{Name: "@", Type: "A", Content: hover.ParkingAddress, TTL: 900, IsDefault: true}}
	})
	p.run("plan").says(row("@ A 192.0.2.1", "@ A "+hover.ParkingAddress, "@ A 192.0.2.1")).omits("beside what Hover has")
}

func TestFailedApplySavesOnlyItsOwnWrites(t *testing.T) {
	for _, way := range []string{"zone", "record_sets"} {
		t.Run(way, func(t *testing.T) {
			p := startFailingOnDrift(t)
			p.declare(everyWay[way]("a A 192.0.2.1", "b A 192.0.2.2", "c A 192.0.2.3", "www A 192.0.2.4")).apply()
			p.Inject(func(r sandbox.Request) sandbox.Fault {
				if !strings.Contains(r.Body, "192.0.2.12") {
					return nil
				}
				p.editByHand("192.0.2.3", func(r *sandbox.Record) { r.TTL = 300 })
				p.editByHand("192.0.2.4", func(r *sandbox.Record) { r.TTL = 300 })
				return sandbox.Respond(422, `{"succeeded":false,"errors":[]}`)
			})
			p.declare(everyWay[way]("a A 192.0.2.11", "b A 192.0.2.12", "c A 192.0.2.13", "www A 192.0.2.4")).applyFails()
			p.Inject(nil)
			p.Vars["HOVER_BACKUP_DIR"] = "off" // the state alone must tell
			failed := p.refused().says("Hover has now: www A 192.0.2.4 (ttl 300)", "Hover has now: c A 192.0.2.3 (ttl 300)")
			require.Equal(t, 2, strings.Count(failed.text, "Terraform last saw"))
		})
	}
}

func TestRecordThatWasTypedAgainShowsItsNewValue(t *testing.T) {
	for way, declare := range everyWay {
		t.Run(way, func(t *testing.T) {
			p := startFailingOnDrift(t)
			p.declare(declare("www A 192.0.2.1")).apply()
			p.Set("www A 192.0.2.9")
			p.refused().says(row("www A 192.0.2.1", "www A 192.0.2.9", "www A 192.0.2.1"))
			require.Zero(t, p.writes(func() { p.declare(declare("www A 192.0.2.9")).apply() }))
		})
	}
}

func TestNeighbourFromTheSameApplyIsNotTakenForARecordTypedAgain(t *testing.T) {
	p := startBuilt(t) // the order of the journal and the state needs a real clock
	p.Set()
	p.Env["HOVER_ON_DRIFT"] = "error"
	const own, neighbour = "www A 192.0.2.1", "www A 192.0.2.2"
	p.declare(single("own", own)).apply()
	// The update of "own" comes after the neighbour's create, and has nothing to write.
	p.declare(single("neighbour", neighbour), single("own", own, `wait_for_dns = "30s"`, "depends_on = [hover_dns_record.neighbour]")).apply()
	p.deleteByHand("192.0.2.1")
	p.refused().says(row(own, "(nothing)", own)).omits("Hover has now: " + neighbour)
}

func TestImportReportsWhatItWouldChange(t *testing.T) {
	p := startFailingOnDrift(t)
	p.Set("www A 192.0.2.9", "blog A 192.0.2.7", "mail 300 A 192.0.2.3")
	p.Edit(domain, func(d *sandbox.Domain) { d.Nameservers, d.Locked, d.Forward = third, sandbox.On, "https://example.net" })
	imports := importing("hover_dns_zone.main", domain) + importing("hover_nameservers.main", domain) +
		importing("hover_domain_settings.main", domain) + importing("hover_forward.main", domain)
	p.declare(imports, zone(records("www A 192.0.2.1", "mail A 192.0.2.3", "new A 192.0.2.5")),
		nameservers(elsewhere), settings("locked = false"), forward("https://example.org")).refused().
		says("This plan changes what it imports from example.com", "Hover has now: www A 192.0.2.9 After this plan: www A 192.0.2.1",
			"Hover has now: blog A 192.0.2.7 After this plan: (nothing)", "Hover has now: mail A 192.0.2.3 (ttl 300)",
			"Hover has now: nameservers "+third[0], "Hover has now: locked true", "Hover has now: forward https://example.net").
		omits("last saw", "After this plan: new")
	p.declare(imports, zone(records("www A 192.0.2.9", "blog A 192.0.2.7", "mail 300 A 192.0.2.3")),
		nameservers(third), settings("locked = true"), forward("https://example.net")).apply().says("4 imported").omits("Hover has now")
}

func TestRenamingDoesNotGetPastAnOutsideChange(t *testing.T) {
	p := startFailingOnDrift(t)
	config := nameservers(elsewhere) + forward("https://example.org")
	p.declare(config).apply().omits("Hover has now")
	p.Edit(domain, func(d *sandbox.Domain) { d.Nameservers, d.Forward = third, "https://example.net" })
	p.declare(strings.ReplaceAll(config, `"main"`, `"renamed"`)).refused().
		says("A new resource replaces the nameservers of example.com", "A new resource replaces the forward of example.com")
	p.Vars["HOVER_ON_DRIFT"] = "warn"
	p.run("plan").says("A new resource replaces the nameservers").omits("This replaces the nameservers")
}

func TestReplacedNameserversAndForwardAreNotNew(t *testing.T) {
	for name, test := range map[string]struct{ lifecycle, history string }{
		"the destroy comes first": {"", "off"}, "create_before_destroy": {createFirst, t.TempDir()},
	} {
		t.Run(name, func(t *testing.T) {
			p := startFailingOnDrift(t)
			p.Vars["HOVER_BACKUP_DIR"] = test.history
			p.declare(nameservers(elsewhere, test.lifecycle), forward("https://example.org", test.lifecycle)).apply()
			p.declare(nameservers(third, test.lifecycle), forward("https://example.net", test.lifecycle)).
				apply("-replace=hover_nameservers.main", "-replace=hover_forward.main")
			p.Edit(domain, func(d *sandbox.Domain) {
				require.ElementsMatch(t, third, d.Nameservers)
				require.Equal(t, "https://example.net", d.Forward)
			})
		})
	}
}

func TestReplacedNameserversExpectWhatTheirDestroyRestored(t *testing.T) {
	p := startFailingOnDrift(t)
	p.Vars["HOVER_BACKUP_DIR"], p.Vars["HOVER_OVERWRITE_DRIFT"] = "off", domain
	p.Edit(domain, func(d *sandbox.Domain) { d.Nameservers = third })
	p.declare(nameservers(elsewhere, "restore_on_destroy = true")).apply()
	p.Vars["HOVER_OVERWRITE_DRIFT"] = ""
	p.apply("-replace=hover_nameservers.main")
	p.Edit(domain, func(d *sandbox.Domain) { require.ElementsMatch(t, elsewhere, d.Nameservers) })
}

func TestNewNameserversAndForwardKeepAnEditSinceThePlan(t *testing.T) {
	p := startFailingOnDrift(t)
	const last = "depends_on = [hover_dns_record.www]"
	p.declare(single("www", "www A 192.0.2.1"), nameservers(elsewhere, last), forward("https://example.org", last))
	p.run("plan", "-out=saved.plan")
	p.Edit(domain, func(d *sandbox.Domain) { d.Nameservers, d.Forward = third, "https://example.net" })
	p.fails("apply", "saved.plan").says("A new resource replaces the nameservers", "A new resource replaces the forward")
	p.Edit(domain, func(d *sandbox.Domain) {
		require.ElementsMatch(t, third, d.Nameservers)
		require.Equal(t, "https://example.net", d.Forward)
	})
}

func TestRenamedForwardKeepsAnEditSinceThePlan(t *testing.T) {
	p := startFailingOnDrift(t)
	p.declare(forward("https://example.org/old")).apply()
	renamed := strings.ReplaceAll(forward("https://example.org/new", "depends_on = [hover_dns_record.www]"), `"main"`, `"renamed"`)
	p.declare(single("www", "www A 192.0.2.1"), renamed).run("plan", "-out=saved.plan")
	p.Edit(domain, func(d *sandbox.Domain) { d.Forward = "https://example.net" })
	p.fails("apply", "saved.plan").says("A new resource replaces the forward")
	p.Edit(domain, func(d *sandbox.Domain) { require.Equal(t, "https://example.net", d.Forward) })
}

func TestOverwritingTheDriftOfOneDomain(t *testing.T) {
	p := start(t)
	domains, config := []string{domain, "xn--bcher-kva.example"}, `provider "hover" { on_drift = "error" }`+"\n"
	p.AddDomain(domains[1])
	for i, name := range domains {
		config += block("hover_dns_record", fmt.Sprint("r", i), fmt.Sprintf("domain = %q", name), fields("www A 192.0.2.1", "\n"))
	}
	p.declare(config).apply()
	for _, name := range domains {
		p.Edit(name, func(d *sandbox.Domain) { d.Records[len(d.Records)-1].Content = "192.0.2.9" })
	}
	p.refused().says("HOVER_OVERWRITE_DRIFT=example.com", "HOVER_OVERWRITE_DRIFT="+domains[1])
	p.Vars["HOVER_OVERWRITE_DRIFT"] = "Example.COM."
	p.refused().says("HOVER_OVERWRITE_DRIFT=example.com,"+domains[1], "Warning: This plan overwrites a change to example.com")
	p.Vars["HOVER_OVERWRITE_DRIFT"] = "true"
	p.refused().says(`HOVER_OVERWRITE_DRIFT has "true"`)
	p.Vars["HOVER_OVERWRITE_DRIFT"] = " example.com, Bücher.example,"
	p.apply()
	for _, name := range domains {
		require.Contains(t, p.Lines(name), "www A 192.0.2.1")
	}
}

func TestChangesByOurOwnHooksAdviseIgnore(t *testing.T) {
	p := startFailingOnDrift(t)
	p.declare(zone(setMap("home 300 A 192.0.2.1", "www A 192.0.2.1"))).apply()
	p.changeByHand("192.0.2.1", "192.0.2.7")
	p.refused().omits("ignore")
	p.subcommand("ddns", "home.example.com", "192.0.2.9")
	p.Add("_acme-challenge.www TXT token")
	const challenges, home = `{ name_glob = "_acme-challenge*", type = "TXT" },`, `{ name = "home", type = "A" },`
	p.refused().says("add this to its ignore: " + home + " " + challenges + " To keep any other change")
	require.Zero(t, p.writes(func() { p.declare(zone(setMap("www A 192.0.2.1"), "ignore = ["+home+challenges+"]")).apply() }))
}

func TestChallengeBehindACNAMEAdvisesIgnore(t *testing.T) {
	p := startFailingOnDrift(t)
	p.declare(zone(setMap("_acme-challenge CNAME acme.example.com"))).apply()
	p.subcommand("present", "_acme-challenge.example.com.", strings.Repeat("a", 43))
	p.refused().says(`add this to its ignore: { name = "acme", type = "TXT" },`)
}

func TestPlanWithoutDriftOpensNoJournal(t *testing.T) {
	p := startBuilt(t)
	p.declare(single("www", "www A 192.0.2.1")).apply()
	p.declare(single("www", "www A 192.0.2.1"), single("blog", "blog A 192.0.2.2")).apply()
	journals, err := filepath.Glob(filepath.Join(p.Vars["HOVER_BACKUP_DIR"], "*", "runs", "*"))
	require.NoError(t, err)
	require.Len(t, journals, 2)
	// Whoever opens a pipe in place of a journal lets its writer go on.
	opened := make(chan string, len(journals))
	for _, path := range journals {
		require.NoError(t, os.Remove(path))
		require.NoError(t, syscall.Mkfifo(path, 0o600))
		go func() {
			for os.WriteFile(path, nil, 0o600) == nil && t.Context().Err() == nil {
				select {
				case opened <- path:
				default:
				}
			}
		}()
	}
	p.settled()
	p.declare(single("www", "www A 192.0.2.1"), single("blog", "blog A 192.0.2.3")).run("plan")
	require.Empty(t, opened)
	p.changeByHand("192.0.2.2", "192.0.2.9")
	p.run("plan").says(overwrites)
	require.NotEmpty(t, opened)
}
