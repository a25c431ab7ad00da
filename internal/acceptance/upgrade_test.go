package acceptance

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox/sandboxtest"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/workspace"
)

func buildRelease(t *testing.T, releasedCommit string) workspace.Mirror {
	t.Helper()
	git := func(args ...string) ([]byte, error) {
		return exec.CommandContext(t.Context(), "git", append([]string{"-C", "../.."}, args...)...).Output()
	}
	if _, err := git("cat-file", "-e", releasedCommit+"^{commit}"); err != nil {
		t.Skipf("the released commit %s is not in this copy's git history (%v); fetch the whole history to run this test", releasedCommit, err)
	}
	archive, err := git("archive", "--format=zip", releasedCommit)
	require.NoError(t, err)
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	require.NoError(t, err)
	released, source := workspace.Mirror{Dir: t.TempDir()}, t.TempDir()
	require.NoError(t, os.CopyFS(source, files))
	build := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-trimpath", "-ldflags=-s -w", "-o", released.Binary(), ".")
	build.Dir = source
	output, err := build.CombinedOutput()
	require.NoError(t, err, string(output))
	return released
}

// install replaces the project's provider with the mirror's, and leaves the state and the session.
func (p *project) install(from workspace.Mirror) {
	p.t.Helper()
	_, err := workspace.New(p.Dir, from, nil)
	require.NoError(p.t, err)
	for _, name := range []string{".terraform", ".terraform.lock.hcl"} {
		require.NoError(p.t, os.RemoveAll(filepath.Join(p.Dir, name)))
	}
	p.run("init")
}

// privateState gives the private data of every resource, run together.
func (p *project) privateState() string {
	p.t.Helper()
	var state struct {
		Resources []struct {
			Instances []struct{ Private []byte }
		}
	}
	require.NoError(p.t, json.Unmarshal([]byte(p.read("terraform.tfstate")), &state))
	var all []byte
	for _, resource := range state.Resources {
		for _, instance := range resource.Instances {
			all = append(all, instance.Private...)
		}
	}
	return string(all)
}

// acceptingOldEdits is for a released provider, which names the record of an edit by its id alone.
func acceptingOldEdits(options *sandbox.Options) { options.RequireWholeRecord = false }

func TestUpgradeFromTheRelease(t *testing.T) {
	p := newProject(t, acceptingOldEdits)
	released := buildRelease(t, "9c7252e")
	require.NoError(t, buildMirror())
	const ignoring = `ignore = [{ name = "home" }, { name_glob = "_acme*", type = "TXT" }]`
	everything := func(address, home, url, locked string, delegation []string, more ...string) []string {
		return append(more,
			zone(records("@ A "+sandbox.ParkingAddress, "WWW 300 A "+address, "@ MX 10 MX.example.net."), ignoring, emptying, "max_deletions = 5"),
			single("home", "home A "+home, "depends_on = [hover_dns_zone.main]"),
			forward(url, "stealth = true"), settings("locked = "+locked), nameservers(delegation, restoring))
	}
	p.Add("_acme-challenge TXT theirs")

	p.install(released)
	p.declare(everything("192.0.2.1", "192.0.2.10", "https://example.org", "false", elsewhere)...).apply().says("5 added")
	p.declare(everything("192.0.2.2", "192.0.2.11", "https://example.org", "false", elsewhere)...).apply().says("2 changed")
	require.Contains(t, p.privateState(), "plan_ticket")
	require.Equal(t, 1, p.Traffic().SignIns)

	// The released provider leaves a second project with a resource that yielded its record to another.
	interrupted := *p
	var err error
	interrupted.Workspace, err = workspace.New(t.TempDir(), released, p.Env)
	require.NoError(t, err)
	interrupted.Env["TF_CLI_CONFIG_FILE"] = filepath.Join(interrupted.Dir, "cli.tfrc")
	interrupted.install(released)
	interrupted.declare(single("first", "_acme-ours TXT one")).apply()
	p.Always(create, sandbox.Respond(http.StatusUnprocessableEntity, `{"succeeded":false,"errors":[]}`))
	interrupted.declare(single("first", "_acme-ours TXT two", "depends_on = [hover_dns_record.second]"),
		single("second", "_acme-ours TXT one")).applyFails()
	p.Inject(nil)
	require.Contains(t, interrupted.privateState(), "yielded")
	require.Zero(t, p.Traffic().SignIns)
	require.Empty(t, p.restorePoints(), "the release keeps none, so one here would mean that today's provider ran")

	p.install(mirror)
	require.Equal(t, sandboxtest.Traffic{Reads: 3}, p.traffic(func() { p.settled() }), "the two listings and the forward")
	interrupted.install(mirror)
	interrupted.apply().says("1 added, 0 changed, 0 destroyed")
	interrupted.settled()
	p.declare(everything("192.0.2.3", "192.0.2.12", "https://example.net", "true", third)...).apply("-replace=hover_dns_record.home")
	p.Holds("@ A "+sandbox.ParkingAddress, "www 300 A 192.0.2.3", "@ MX 10 mx.example.net", "home A 192.0.2.12",
		"_acme-challenge TXT theirs", "_acme-ours TXT one", "_acme-ours TXT two")
	p.isDelegatedTo(third)
	require.Equal(t, "https://example.net", p.Domain(domain).Forward)
	require.Equal(t, sandbox.True, p.Domain(domain).Locked)
	require.NotEmpty(t, p.restorePoints())
	p.settled()

	interrupted.run("destroy", "-auto-approve")
	p.run("destroy", "-auto-approve")
	p.Holds("_acme-challenge TXT theirs")
	p.isDelegatedTo(hoverPair)
	require.Zero(t, p.Traffic().SignIns)
}

func TestUpgradeFromTheSecondRelease(t *testing.T) {
	p := newProject(t, acceptingOldEdits)
	released := buildRelease(t, "db5dbae")
	require.NoError(t, buildMirror())
	p.Set()
	whole := zone(setMap("www 60 A 192.0.2.1", "www 60 A 192.0.2.2"), `ignore = [{ type = "MX" }, { type = "TXT" }]`, emptying)
	older, set := single("older", token, "depends_on = [hover_dns_record.newer]"), recordSet("mail", mail)

	p.install(released)
	p.declare(whole, set, single("older", token)).apply()
	p.declare(whole, set, older, single("newer", token)).apply().says("Adopted")
	p.apply()
	for _, note := range []string{`"sharing"`, `"left"`} {
		require.Contains(t, p.privateState(), note)
	}

	points, err := filepath.Glob(filepath.Join(p.Vars["HOVER_BACKUP_DIR"], "*", domain, "*.zone"))
	require.NoError(t, err)
	require.Len(t, points, 1)

	p.install(mirror)
	require.Equal(t, sandboxtest.Traffic{Reads: 2}, p.traffic(func() { p.settled().omits("Warning") }))
	p.run("plan", "-detailed-exitcode", "-refresh=false")
	p.declare(whole, set, single("older", token)).refused().says("that another resource keeps")

	// The note that the older record must be left was for a plan of the release.
	p.run("state", "rm", "hover_dns_record.newer")
	p.declare(whole, recordSet("mail", mail[:1])).apply("-refresh=false").says("1 changed, 1 destroyed")
	p.Holds("www 60 A 192.0.2.1", "www 60 A 192.0.2.2", mail[0])

	restored, err := p.Command(t.Context(), mirror.Binary(), "restore", domain, points[0], "--prune", "--yes").CombinedOutput()
	require.NoError(t, err, string(restored))
	p.Holds()
}

func TestUpgradeFromTheThirdRelease(t *testing.T) {
	p := newProject(t, acceptingOldEdits)
	released := buildRelease(t, "b314a42")
	require.NoError(t, buildMirror())
	undo := func(with workspace.Mirror, args ...string) printed {
		output, err := p.Command(t.Context(), with.Binary(), append([]string{"undo", "--yes"}, args...)...).CombinedOutput()
		require.NoError(t, err, string(output))
		return printed{t, string(output)}
	}
	config := func(address string) *project {
		return p.declare(zone(setMap("www A "+address), `ignore = [{ type = "MX" }]`), recordSet("mail", mail), settings("locked = true"))
	}
	p.Set()
	p.install(released)
	config("192.0.2.1").apply()
	config("192.0.2.2").apply()
	good := p.Lines(domain)
	config("192.0.2.3").apply()
	undo(released).says("Undone")

	p.install(mirror)
	require.Equal(t, sandboxtest.Traffic{}, p.traffic(func() { p.command("undo").says("already undone") }))
	p.run("plan").says(row("www A 192.0.2.3", "www A 192.0.2.2", "www A 192.0.2.3"))
	config("192.0.2.2").settled().omits("Warning")
	p.Holds(good...)

	var runs []struct{ ID string }
	listed, err := p.Command(t.Context(), mirror.Binary(), "history", "--json").Output()
	require.NoError(t, errors.Join(err, json.Unmarshal(listed, &runs)))
	require.Len(t, runs, 4)
	undo(mirror, runs[2].ID).says("Undone")
	p.Holds(and(mail, "www A 192.0.2.1")...)
}

func TestUpgradeFromTheFourthRelease(t *testing.T) {
	p := newProject(t)
	released := buildRelease(t, "d66b516")
	require.NoError(t, buildMirror())
	key := func(n string) string { return "key TXT " + n + longKey }
	config := func(label, n string) *project {
		p.Env["HOVER_RUN_LABEL"], p.Env["HOVER_ON_DRIFT"] = label, "error"
		return p.declare(zone(setMap("www A 192.0.2."+n), `ignore = [{ type = "TXT" }]`), single("key", key(n)), settings("locked = true"))
	}
	p.Set()
	p.install(released)
	config("first", "1").apply()
	config("second", "2").apply() // it edits the key by a create and a delete
	p.changeByHand("192.0.2.2", "192.0.2.9")
	p.apply("-refresh-only") // this leaves the release's note of the drift in the state
	require.Contains(t, p.privateState(), `"drift"`)
	p.changeByHand("192.0.2.9", "192.0.2.2")
	points, err := filepath.Glob(filepath.Join(p.Vars["HOVER_BACKUP_DIR"], "*", domain, "*.zone"))
	require.NoError(t, err)
	require.Len(t, points, 2)

	p.install(mirror)
	require.Equal(t, sandboxtest.Traffic{Reads: 3}, p.traffic(func() { p.settled().omits("Warning") }), "its session is still good")
	p.apply()
	p.command("undo", "--label", "second", "--yes").says("Undone")
	p.Holds("www A 192.0.2.1", key("1"))
	p.refused().says(row("www A 192.0.2.2", "www A 192.0.2.1", "www A 192.0.2.2"))
	config("", "1").apply()
	config("", "3").apply()
	p.Holds("www A 192.0.2.3", key("3"))

	p.command("restore", domain, points[1], "--yes")
	p.Holds("www A 192.0.2.1", key("1"))
}
