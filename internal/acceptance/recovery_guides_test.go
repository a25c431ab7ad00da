//go:build unix

package acceptance

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/stretchr/testify/require"
)

func TestGuideToUndoingAMerge(t *testing.T) {
	p := startBuilt(t)
	p.use("guides/recovery/*.sh").use("guides/recovery/merge/*").apply()
	good := p.Lines(domain)
	require.Len(t, good, 4)
	p.putCommandsOnPath()
	for says, failure := range map[string]string{
		"no apply or restore has the label": `output "fails" { value = file("missing") }`,
		"+ @ MX 10 mx1.example.net (ttl 3600)": block("terraform_data", "fails", "depends_on = [hover_dns_zone.main]",
			`provisioner "local-exec" { command = "exit 1" }`),
	} {
		output, err := p.declare(zone("record_sets = {}"), failure).Command(t.Context(), "sh", "apply-or-undo.sh").CombinedOutput()
		require.Error(t, err)
		printed{t, string(output)}.says(says)
		p.Holds(good...)
	}
	p.use("guides/recovery/merge/*").apply().says("0 added, 0 changed")

	// The job's disk goes, and its artifact is downloaded somewhere else.
	require.NoError(t, os.RemoveAll(p.Vars["HOVER_BACKUP_DIR"]))
	p.declare(zone("record_sets = {}")).script("keep-points.sh")
	p.Holds()
	require.NoError(t, os.Rename(filepath.Join(p.Dir, "restore-points"), filepath.Join(p.Dir, "downloaded-artifact")))
	p.script("undo-from-artifact.sh")
	p.Holds(good...)
}

func TestGuideToRevertingAfterAnUndo(t *testing.T) {
	p := startBuilt(t)
	live := []string{"@ MX 5 theirs.example.net", "shop A 192.0.2.1", "www A 192.0.2.1"}
	p.Set(live...)
	sites := func(names string) string {
		return inDomain("hover_dns_record", "site", "for_each = toset("+names+")", "name = each.key", `type = "A"`, `content = "192.0.2.1"`)
	}
	p.declare(sites(`["www"]`)).apply()

	// The merge overwrites the live MX, and imports a record without changing it.
	p.Env["HOVER_RUN_LABEL"], p.Env["HOVER_ON_DRIFT"] = "merge 12", "error"
	p.declare(sites(`["www", "shop"]`), importing(`hover_dns_record.site["shop"]`, "example.com/shop/A"),
		recordSet("mail", mail, "allow_overwrite = true")).apply()
	p.command("undo", "--label", "merge 12", "--yes").says("use a removed block", "recovery.md#revert-the-configuration")
	p.Holds(live...)

	p.declare(sites(`["www"]`)).refused().says("Hover has now: @ MX 5 theirs.example.net After this plan: (nothing)")
	require.Zero(t, p.writes(func() { p.use("guides/recovery/revert/*").apply() }))
	p.settled()
	require.Len(t, p.resources(), 1)
	p.Holds(live...)
}

func TestGuideToALostStateAndARehearsal(t *testing.T) {
	p := startBuilt(t)
	held := []string{"@ A 192.0.2.10", "@ MX 10 mx1.example.net", "@ MX 20 mx2.example.net", "shop A 192.0.2.30", "* A 216.40.34.41"}
	p.Set(held...)
	require.NoError(t, p.Write("backend.tf", "terraform {\nbackend \"local\" {\npath = \""+filepath.Join(p.Dir, "real.tfstate")+"\"\n}\n}\n"))
	p.run("init")
	require.Zero(t, p.writes(func() {
		p.use("guides/recovery/lost-state/*").apply().says("3 imported, 0 added, 0 changed, 0 destroyed")
	}))

	state := p.read("real.tfstate")
	// The provider block names the account that is to be spared.
	spared := fmt.Sprintf("provider \"hover\" {\nendpoint = %q\nusername = \"owner\"\nsession_cookie = %q\n}\n", p.Vars["HOVER_ENDPOINT"],
		p.NewSession())
	require.NoError(t, p.Write("more.tf", spared+single("wildcard", "* A 192.0.2.40")))
	require.Zero(t, p.writes(func() {
		p.use("guides/recovery/*.sh").script("rehearse.sh").
			says("1 added, 0 changed, 0 destroyed", "* 900 IN A 192.0.2.40", "shop 900 IN A 192.0.2.30").omits("* 900 IN A 216.40.34.41")
	}))
	p.Holds(held...)
	require.Equal(t, state, p.read("real.tfstate"))
	require.Empty(t, p.restorePoints())
}

func TestPlanAgainstACopyEqualsThePlanAgainstTheAccount(t *testing.T) {
	p := startBuilt(t)
	p.Edit(domain, func(d *sandbox.Domain) { d.Mailboxes = 1 })
	held := []string{nameservers(elsewhere), settings("locked = false"), forward("https://example.org", "stealth = true")}
	p.declare(and(held, single("www", "www A 192.0.2.1"))...).apply()
	p.declare(and(held, single("www", "www A 192.0.2.2"), single("mail", mail[0]))...)
	p.command("export", "--format", "zone", "--settings", "--dir", "copy")
	// Resources report in any order, and only the ids differ.
	lines := func(plan printed) []string {
		text := regexp.MustCompile(`/dns\d+`).ReplaceAllString(plan.says("1 to add, 1 to change", "default MX stays").text, "")
		text = regexp.MustCompile(`(?m)^ +(with|on|\d+:) .*`).ReplaceAllString(text, "")
		return slices.Sorted(strings.Lines(text))
	}
	require.Equal(t, lines(p.run("plan")), lines(p.command("sandbox", "--from", "copy", "--", p.CLI, "plan")))
}

func TestGuideToTestingModules(t *testing.T) {
	p := startBuilt(t)
	p.use("guides/module-test/*").script("test.sh").says("2 passed, 0 failed").omits("Error")
	require.Empty(t, p.TakeHistory(), "the script should use a sandbox of its own")
	for _, variable := range []string{"HOVER_SESSION_DIR", "HOVER_BACKUP_DIR"} {
		left, err := os.ReadDir(p.Vars[variable])
		require.NoError(t, err)
		require.Empty(t, left, variable)
	}
}

func TestSandboxPassesASignalOnOnceAndKeepsServing(t *testing.T) {
	p := newProject(t)
	require.NoError(t, buildMirror())
	const script = `trap 'echo signalled' INT TERM; echo ready; until read -r go; do :; done; "$0" export --format zone; exit 7`
	for _, to := range []struct {
		signal syscall.Signal
		sign   int
	}{{syscall.SIGINT, 1}, {syscall.SIGINT, -1}, {syscall.SIGTERM, 1}} { // a negative id is the process's group
		cmd := p.Command(t.Context(), mirror.Binary(), "sandbox", "--domain", "shop.example", "--", "sh", "-c", script, mirror.Binary())
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // no terminal, as in CI
		stdin, err := cmd.StdinPipe()
		require.NoError(t, err)
		stdout, err := cmd.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, cmd.Start())
		lines := bufio.NewReader(stdout)
		expectLine := func(want string) {
			line, err := lines.ReadString('\n')
			require.NoError(t, err)
			require.Equal(t, want+"\n", line)
		}
		expectLine("ready")
		require.NoError(t, syscall.Kill(to.sign*cmd.Process.Pid, to.signal))
		expectLine("signalled")
		_, err = io.WriteString(stdin, "go\n")
		require.NoError(t, err)
		rest, err := io.ReadAll(lines)
		require.NoError(t, err)
		printed{t, string(rest)}.says("$ORIGIN shop.example.").omits("signalled")
		require.EqualError(t, cmd.Wait(), "exit status 7")
	}
}
