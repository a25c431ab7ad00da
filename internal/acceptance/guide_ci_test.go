//go:build unix

package acceptance

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox/sandboxtest"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const shopDomain, shopUsername = "example.org", "shop-owner"

// behindOneEndpoint serves two sandboxes as two accounts of one Hover. The second takes shopUsername.
func behindOneEndpoint(t *testing.T, first, shop *sandboxtest.Hover) string {
	forward := func(to *sandboxtest.Hover, w http.ResponseWriter, r *http.Request) {
		target, _ := url.Parse(to.URL()) // a listener's own address
		httputil.NewSingleHostReverseProxy(target).ServeHTTP(w, r)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		assert.NoError(t, err)
		if bytes.Contains(body, []byte(shopUsername)) {
			// The sign-in page went to the first sandbox, before there was a username to go by.
			body = bytes.ReplaceAll(body, []byte(shopUsername), []byte(sandbox.Username))
			page := httptest.NewRecorder()
			forward(shop, page, httptest.NewRequestWithContext(r.Context(), http.MethodGet, "/signin", nil))
			visit, _, _ := strings.Cut(page.Header().Get("Set-Cookie"), ";")
			r.Header.Set("Cookie", visit)
			w.Header().Add("Set-Cookie", visit+"; Path=/")
		}
		r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
		if slices.ContainsFunc(r.Cookies(), func(c *http.Cookie) bool { return slices.Contains(shop.Secrets(), c.Value) }) {
			forward(shop, w, r)
		} else {
			forward(first, w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// ghStandIn answers "gh api PATH [--jq FILTER]" from the file of that path, with .json added.
// A file named down fails the calls on artifacts.
const ghStandIn = `#!/bin/sh
while [ $# -gt 0 ]; do
  case "$1" in repos/*) file="$GITHUB_FILES/$1" ;; name=*) file="$file-${1#name=}" ;; --jq) filter="$2" ;; esac
  shift
done
[ -n "$filter" ] || exec cat "$file"
[ ! -e "$GITHUB_FILES/down" ] || [ "$filter" = .private ] || exit 1
[ ! -f "$file.json" ] || exec jq -r "$filter" "$file.json"
`

// workflowRun is where an artifact came from.
type workflowRun struct {
	ID             int    `json:"id"`
	Event          string `json:"event"`
	Branch         string `json:"head_branch"`
	Commit         string `json:"head_sha"`
	Repository     int    `json:"repository_id"`
	HeadRepository int    `json:"head_repository_id"`
}

type artifact struct {
	ID      int         `json:"id"`
	Created string      `json:"created_at"`
	Run     workflowRun `json:"workflow_run"`
}

// pipeline runs the example's workflow, with a folder in place of GitHub.
type pipeline struct {
	*project
	shop          *sandboxtest.Hover
	credentials   map[string]string
	artifacts     map[string][]artifact
	uploads, runs int
	// commit is the tip of main.
	commit string
}

func startPipeline(t *testing.T) *pipeline {
	for _, program := range []string{"git", "jq", "curl", "unzip", "sha256sum", "bash"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(program + " is not on PATH")
		}
	}
	p := &pipeline{project: newProject(t, reusableCodes, sandboxWithoutCSRF), artifacts: map[string][]artifact{}}
	p.shop = sandboxtest.Start(t, reusableCodes, sandboxWithoutCSRF,
		func(options *sandbox.Options) { options.Domains = []string{shopDomain} })
	p.credentials = map[string]string{
		"HOVER_USERNAME": sandbox.Username, "HOVER_PASSWORD": sandbox.Password, "HOVER_TOTP_SECRET": sandbox.TOTPSecret,
		"OTHER_ACCOUNTS": "shop", "TF_VAR_shop_username": shopUsername, "TF_VAR_shop_password": sandbox.Password,
		"TF_VAR_shop_totp_secret": sandbox.TOTPSecret,
	}
	maps.DeleteFunc(p.Env, func(name, _ string) bool { return p.credentials[name] != "" })
	require.NoError(t, os.CopyFS(filepath.Join(p.Dir, "ci"), os.DirFS("../../examples/guides/ci")))
	p.use("guides/ci/accounts.tf")

	require.NoError(t, buildMirror())
	platform := runtime.GOOS + "_" + runtime.GOARCH
	release, name := zipped(t, filepath.Dir(mirror.Binary())), "terraform-provider-hover_0.0.1_"+platform+".zip"
	require.NoError(t, p.Write(name, release))
	require.NoError(t, p.Write("bin/gh", ghStandIn))
	// Each sandbox has a name server of its own.
	require.NoError(t, p.Write("bin/terraform-provider-hover", fmt.Sprintf(
		"#!/bin/sh\n[ \"$HOVER_USERNAME\" != %s ] || HOVER_DNS_SERVERS=%s\nexec installed/bin/terraform-provider-hover \"$@\"\n",
		shopUsername, p.shop.DNSAddr())))
	p.putCommandsOnPath()
	maps.Copy(p.Env, map[string]string{
		"HOVER_ENDPOINT": behindOneEndpoint(t, p.Hover, p.shop), "HOVER_BACKUP_DIR": filepath.Join(p.Dir, "history"),
		"PATH": filepath.Join(p.Dir, "bin") + ":" + p.Env["PATH"], "TF_CLI_CONFIG_FILE": filepath.Join(p.Dir, "installed/cli.tfrc"),
		"PROVIDER_URL": (&url.URL{Scheme: "file", Path: filepath.Join(p.Dir, name)}).String(), "TF_CLI_ARGS_apply": "-parallelism=1",
		"GITHUB_REPOSITORY": "team/dns", "GITHUB_FILES": filepath.Join(p.Dir, "github"), "GIT_CONFIG_GLOBAL": os.DevNull,
		"GITHUB_STEP_SUMMARY": os.DevNull,
	})
	p.step(1, `PROVIDER_SHA256=`+strings.Repeat("0", 64)+` sh ci/install.sh "$PWD/installed"`).says("does not match")
	p.step(0, fmt.Sprintf(`PROVIDER_SHA256=%x sh ci/install.sh "$PWD/installed"
		terraform providers lock -fs-mirror=installed/mirror -platform=%s terraform.local/community/hover
		chmod +x bin/*
		git init -q . && git init -q --bare origin.git && git remote add origin origin.git
		git -c user.name=test -c user.email=test@example.com commit -q --allow-empty -m Start
		git push -q origin HEAD:refs/heads/main`, sha256.Sum256([]byte(release)), platform))
	p.commit = strings.TrimSpace(p.step(0, "git rev-parse HEAD").text)
	require.NoError(t, p.Write("github/repos/team/dns.json", `{"private": true}`))
	return p
}

func zipped(t *testing.T, folder string) string {
	var out strings.Builder
	archive, files := zip.NewWriter(&out), os.DirFS(folder)
	require.NoError(t, fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), ".") { // upload-artifact leaves out hidden files
			return err
		}
		require.NotRegexp(t, `[":<>|*?]`, path, "upload-artifact refuses this name")
		header := &zip.FileHeader{Name: path}
		header.SetMode(0o755)
		w, err := archive.CreateHeader(header)
		require.NoError(t, err)
		content, err := fs.ReadFile(files, path)
		require.NoError(t, err)
		_, err = w.Write(content)
		return err
	}))
	require.NoError(t, archive.Close())
	return out.String()
}

// killed is the status of a step that a signal ended.
const killed = -1

// shell runs commands as the runner does, in a process group of their own, whose id it leaves in step.pid.
func (p *pipeline) shell(commands string) (output string, status int) {
	cmd := p.Command(p.t.Context(), "bash", "-eo", "pipefail", "-c", "printf %s $$ >step.pid\n"+commands)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	said, _ := cmd.CombinedOutput() // the status tells
	return string(said), cmd.ProcessState.ExitCode()
}

func (p *pipeline) step(status int, commands string) printed {
	p.t.Helper()
	output, got := p.shell(commands)
	require.Equal(p.t, status, got, output)
	return printed{p.t, output}
}

// upload moves a folder into an artifact, so that the next job has to download it.
func (p *pipeline) upload(name, folder string, run workflowRun) {
	p.t.Helper()
	folder = filepath.Join(p.Dir, folder)
	if _, err := os.Stat(folder); err != nil {
		return
	}
	p.uploads++
	run.ID = p.uploads
	content := zipped(p.t, folder)
	printed{p.t, content}.omits(sandbox.Password, sandbox.TOTPSecret)
	for _, secret := range slices.Concat(p.Secrets(), p.shop.Secrets()) {
		require.False(p.t, len(secret) > 6 && strings.Contains(content, secret), "%s holds a secret", name) // codes turn up by chance
	}
	p.artifacts[name] = append(p.artifacts[name], artifact{run.ID, fmt.Sprintf("2026-03-01T12:%02d:00Z", run.ID), run})
	list, err := json.Marshal(map[string][]artifact{"artifacts": p.artifacts[name]})
	require.NoError(p.t, err)
	const api = "github/repos/team/dns/actions/"
	require.NoError(p.t, p.Write(api+"artifacts-"+name+".json", string(list)))
	require.NoError(p.t, p.Write(fmt.Sprintf(api+"artifacts/%d/zip", run.ID), content))
	require.NoError(p.t, p.Write(fmt.Sprintf(api+"runs/%d.json", run.ID), fmt.Sprintf(`{"event": %q}`, run.Event)))
	require.NoError(p.t, os.RemoveAll(folder))
}

var (
	push    = trigger{event: "push"}
	nightly = trigger{event: "schedule"}
)

func byHand(job, input, value string) trigger {
	return trigger{event: "workflow_dispatch", inputs: map[string]string{"job": job, input: value}}
}

// job must sign in to each account once, and sign out.
func (p *pipeline) job(by trigger, status int) printed {
	p.t.Helper()
	output, got := p.runWorkflow(by)
	require.Equal(p.t, status, got, output.text)
	for _, account := range []*sandboxtest.Hover{p.Hover, p.shop} {
		requests := account.TakeHistory()
		count := func(path string) int {
			return len(slices.DeleteFunc(slices.Clone(requests), func(r sandbox.Request) bool { return r.Path != path }))
		}
		require.Equal(p.t, [2]int{1, 1}, [2]int{count("/signin/auth.json"), count("/logout")}, output.text)
	}
	return output
}

// merge gives the id that the job shows.
func (p *pipeline) merge(by trigger, status int) (id string) {
	p.t.Helper()
	return regexp.MustCompile(`with the id (\S+)\.`).FindStringSubmatch(p.job(by, status).text)[1]
}

// jobWithoutHover must leave the accounts, the artifacts and the state alone.
func (p *pipeline) jobWithoutHover(by trigger, status int) printed {
	p.t.Helper()
	state, _ := os.ReadFile(filepath.Join(p.Dir, "terraform.tfstate")) // there may be none yet
	uploads := p.uploads
	output, got := p.runWorkflow(by)
	require.Equal(p.t, status, got, output.text)
	require.Empty(p.t, slices.Concat(p.TakeHistory(), p.shop.TakeHistory()))
	require.Equal(p.t, uploads, p.uploads)
	after, _ := os.ReadFile(filepath.Join(p.Dir, "terraform.tfstate"))
	require.Equal(p.t, state, after)
	return output
}

func (p *pipeline) pullRequest(status int) printed {
	p.t.Helper()
	return p.jobWithoutHover(trigger{event: "pull_request"}, status)
}

func (p *pipeline) declareZones(first, shop []string, more ...string) {
	p.declare(append(more, zone(records(first...)),
		block("hover_dns_zone", "shop", "provider = hover.shop", `domain = "`+shopDomain+`"`, records(shop...),
			"depends_on = [hover_dns_zone.main]"))...)
}

func (p *pipeline) hold(first, shop []string) {
	p.t.Helper()
	p.Holds(first...)
	require.ElementsMatch(p.t, shop, p.shop.Lines(shopDomain))
}

// allowFindings edits the workflow as its guide says.
func (p *pipeline) allowFindings(rules string) {
	edited := regexp.MustCompile(`HOVER_LINT_IGNORE: "[^"]*"`).ReplaceAllString(p.read("ci/dns.yml"), `HOVER_LINT_IGNORE: "`+rules+`"`)
	require.NoError(p.t, p.Write("ci/dns.yml", edited))
}

// signalStep sends a signal as the runner does: to the step's first process, or with "-" to all of them.
func (p *pipeline) signalStep(signal, target string) {
	kill := exec.CommandContext(p.t.Context(), "sh", "-c", `kill -s `+signal+` -- "`+target+`$(cat step.pid)"`)
	kill.Dir = p.Dir
	assert.NoError(p.t, kill.Run())
}

func TestGuideToAPipeline(t *testing.T) {
	p := startPipeline(t)
	first, shop := []string{"www A 192.0.2.1", "@ MX 10 mx.example.net"}, []string{"www A 192.0.2.2", "@ MX 10 mx.example.net"}
	p.declareZones(first, shop)
	p.pullRequest(3).says("Start the nightly job by hand")
	p.step(1, "HOVER_RUN_LABEL=1 OTHER_ACCOUNTS=shop sh ci/merge.sh").says("set TF_VAR_shop_username")

	// No job signs in or uploads in a public repository, or without the history.
	for _, obstacle := range [][3]string{{"repos/team/dns.json", `{"private": false}`, "is not private"}, {"down", "", ""}} {
		require.NoError(t, p.Write("github/"+obstacle[0], obstacle[1]))
		for _, by := range []trigger{push, nightly, byHand("undo", "merge_id", "1-1")} {
			p.jobWithoutHover(by, 1).says(obstacle[2])
		}
		p.step(0, `rm -f github/down; echo '{"private": true}' >github/repos/team/dns.json`)
	}
	p.job(push, 0)

	// Newer copies from a fork's main, another branch, a pull request from main and a tag named main are not taken.
	for _, run := range []workflowRun{
		{Event: "push", Branch: "main", Commit: p.commit, HeadRepository: 2}, {Event: "push", Branch: "topic", Commit: p.commit},
		{Event: "pull_request", Branch: "main", Commit: p.commit}, {Event: "push", Branch: "main", Commit: strings.Repeat("a", 40)},
	} {
		require.NoError(t, p.Write("copy/example.com.zone", "not a zone"))
		p.upload("copy", "copy", run)
	}
	blog := and(first, "blog A 192.0.2.3")
	p.declareZones(blog, shop)
	p.pullRequest(0).says("a copy of the account that is 0 h", "192.0.2.3", "0 to add, 1 to change").omits("outside Terraform", "just bought")
	p.declareZones(blog, shop, block("hover_dns_zone", "new", `domain = "example.net"`, records()))
	p.pullRequest(1).says("example.net is not in this Hover account", "the copy may be older")

	// A finding of the lint stops both jobs, until the workflow allows it for that domain.
	p.declareZones(first[:1], shop)
	p.pullRequest(1).says("Error: mail-stops")
	p.job(push, 1).says("Error: mail-stops")
	p.hold(first, shop)
	first = first[:1]
	p.allowFindings("mail-stops:example.com")
	p.job(push, 0)
	p.allowFindings("")

	// Edits in the control panel stop a merge, until someone overwrites them in each domain. A rerun cannot.
	p.Add("edit A 192.0.2.5")
	p.shop.AddTo(shopDomain, "edit A 192.0.2.6")
	rerun := byHand("merge", "overwrite_drift", domain+","+shopDomain)
	rerun.attempt = "2"
	p.job(rerun, 1).says("made outside Terraform")
	p.pullRequest(0).says("Warning: This plan overwrites a change to example.com")
	p.job(byHand("merge", "overwrite_drift", "$(touch typed)"), 1).says("HOVER_OVERWRITE_DRIFT has")
	require.NoFileExists(t, filepath.Join(p.Dir, "typed"))
	p.job(byHand("merge", "overwrite_drift", domain), 1).says("HOVER_OVERWRITE_DRIFT=example.com,example.org")
	p.hold(and(first, "edit A 192.0.2.5"), and(shop, "edit A 192.0.2.6"))
	p.job(byHand("merge", "overwrite_drift", domain+", "+shopDomain), 0)
	p.hold(first, shop)

	// Removing the record resources that hold the last MX stops both jobs, although the provider only warns. Adding a second MX passes.
	p.AddDomain("example.net")
	mx := func(name, content string) string {
		return block("hover_dns_record", name, `domain = "example.net"`, `name = "@"`, `type = "MX"`, `content = "`+content+`"`)
	}
	p.AddTo("example.net", "@ MX 10 a.example.net", "a A 192.0.2.8", "b A 192.0.2.9")
	bothMX := []string{mx("a", "10 a.example.net"), mx("b", "20 b.example.net")}
	p.declareZones(first, shop, bothMX[1]) // with both declared, the warning would depend on the order of the plan
	p.job(push, 0).says("Warning: beside-live")
	p.declareZones(first, shop, bothMX...)
	p.job(push, 0)
	p.declareZones(first, shop)
	p.pullRequest(1).says("Warning: mail-stops", "Nothing was applied")
	p.job(push, 1).says("Warning: mail-stops", "Nothing was applied")
	require.Subset(t, p.Lines("example.net"), []string{"@ MX 10 a.example.net", "@ MX 20 b.example.net"})
	p.declareZones(first, shop, bothMX...)

	// One night the check fails, on records that Terraform does not manage. The next night, the plan's status comes first.
	p.AddTo("example.net", "@ TXT v=spf1 -all", "@ TXT v=spf1 mx -all")
	p.job(nightly, 3).says("No changes", "example.net: error (spf-multiple)")
	p.allowFindings("spf-multiple:example.net")
	p.job(nightly, 1).says("0 findings in 2 domains", "could not check") // the shop's sandbox cannot resolve its MX host
	p.shop.AddTo(shopDomain, "@ TXT v=spf1 -all", "@ TXT v=spf1 mx -all")
	p.job(nightly, 2).says("overwrites a change to example.org", "example.org: error (spf-multiple)")
}

func TestGuideToUndoingInAPipeline(t *testing.T) {
	p := startPipeline(t)
	undo := func(ids string) trigger { return byHand("undo", "merge_id", ids) }
	first, shop := []string{"www A 192.0.2.1", "@ MX 10 mx.example.net"}, []string{"www A 192.0.2.2", "@ MX 10 mx.example.net"}
	p.declareZones(first, shop)
	p.job(push, 0)

	// A merge from before the upgrade has its history in an artifact of its own.
	p.declareZones(and(first, "old A 192.0.2.3"), shop)
	outside := maps.Clone(p.Env)
	maps.Copy(p.Env, p.credentials)
	p.step(0, "rm -rf history; HOVER_RUN_LABEL=old-1 terraform apply -auto-approve")
	p.upload("history-old-1", "history", workflowRun{Event: "push", Branch: "main", Commit: p.commit})
	p.Env = outside
	p.TakeHistory()
	p.shop.TakeHistory()
	p.job(undo("old-1"), 0)
	p.hold(first, shop)
	p.job(push, 1).says("Merges are paused")
	p.declareZones(first, shop)
	p.job(byHand("merge", "", ""), 0)

	// A merge is killed in the second account. Its retry takes another value, so it must know the first one for our own.
	p.declareZones(and(first, "blog A 192.0.2.3"), and(shop, "cart A 192.0.2.4"))
	p.shop.Times(1, create, func(w http.ResponseWriter, handle func() *httptest.ResponseRecorder) {
		p.signalStep("KILL", "-")
		sandbox.AfterEffect(sandbox.Drop)(w, handle)
	})
	failed := p.merge(push, killed)
	p.declareZones(and(first, "blog A 192.0.2.3"), and(shop, "cart A 192.0.2.5"))
	retry := p.merge(push, 0)

	p.job(undo(retry+" 9-9"), 1).says("the history has no merge 9-9")
	p.job(undo(retry), 1).says("these merges are not undone: " + failed)
	p.hold(and(first, "blog A 192.0.2.3"), and(shop, "cart A 192.0.2.4"))

	// An undo is cancelled while Hover has it wait, so it must hear of that.
	p.Times(1, "DELETE /api", func(w http.ResponseWriter, handle func() *httptest.ResponseRecorder) {
		p.signalStep("INT", "")
		sandbox.Throttle("60")(w, handle)
	})
	p.job(undo(failed), 130)
	p.Holds(and(first, "blog A 192.0.2.3")...)

	// An undo is cancelled in mid-write. It notes that write, and goes no further.
	p.Times(1, "DELETE /api", func(w http.ResponseWriter, handle func() *httptest.ResponseRecorder) {
		p.signalStep("INT", "")
		modelPassOn(w, handle)
	})
	p.job(undo(failed+","+retry), 130)
	require.Contains(t, p.shop.Lines(shopDomain), "cart A 192.0.2.4")
	p.step(0, "sh ci/github-history.sh; terraform-provider-hover history").says("- blog A 192.0.2.3").omits("may not have taken effect")
	p.job(undo(failed+","+retry), 0).says("Undone in every account")
	p.hold(first, shop)

	// A merge that stops before its plan has written nothing, so its rerun can be undone alone.
	p.declareZones(first, shop)
	p.job(push, 1).says("Merges are paused")
	p.step(0, "sh ci/pause.sh end")
	p.declareZones(and(first, "late A 192.0.2.6"), shop)
	p.runs--
	p.job(undo(p.merge(trigger{event: "push", attempt: "2"}, 0)), 0)
	p.hold(first, shop)

	// A rerun finds no trace of its first attempt, which may have written.
	p.declareZones(first, shop)
	p.job(byHand("merge", "", ""), 0)
	p.declareZones(and(first, "late A 192.0.2.6"), shop)
	rerun := p.merge(trigger{event: "push", attempt: "2"}, 0)
	p.job(undo(rerun), 1).says("their history is lost: " + strings.TrimSuffix(rerun, "2") + "1").omits("start a new undo job")
	p.hold(first, shop)

	// A force-push removes the commit of the newest history. No job falls back on an older one.
	maps.Copy(p.Env, map[string]string{
		"GIT_AUTHOR_NAME": "test", "GIT_AUTHOR_EMAIL": "test@example.com",
		"GIT_COMMITTER_NAME": "test", "GIT_COMMITTER_EMAIL": "test@example.com",
	})
	p.commit = strings.TrimSpace(p.step(0, "git commit -q --allow-empty -m Bad; git push -q origin HEAD:main; git rev-parse HEAD").text)
	p.declareZones(and(first, "bad A 192.0.2.7"), shop)
	bad := p.merge(byHand("merge", "", ""), 0)
	p.step(0, "git reset -q --soft HEAD~; git push -qf origin HEAD:main")
	remedy := regexp.MustCompile(`git fetch .*`).FindString(p.jobWithoutHover(undo(bad), 1).text)
	p.step(0, remedy+"; git push -q origin HEAD:main")
	p.job(undo(bad), 0)
	p.hold(first, shop)

	// A history that is listed must be downloaded.
	require.NoError(t, p.Write(fmt.Sprintf("github/repos/team/dns/actions/artifacts/%d/zip", p.uploads-1), "cut"))
	p.jobWithoutHover(nightly, 1)
}

// unzipped gives all that a saved plan holds.
func (p *project) unzipped(name string) printed {
	p.t.Helper()
	archive, err := zip.OpenReader(filepath.Join(p.Dir, name))
	require.NoError(p.t, err)
	defer func() { require.NoError(p.t, archive.Close()) }()
	var all strings.Builder
	for _, file := range archive.File {
		content, err := fs.ReadFile(archive, file.Name)
		require.NoError(p.t, err)
		all.Write(content)
	}
	return printed{p.t, all.String()}
}

// reusableCodes is for jobs that sign in within one step of the fake clock.
func reusableCodes(options *sandbox.Options) { options.SingleUseCodes = false }

func TestGuideToSecretsInAPipeline(t *testing.T) {
	if isOpenTofu && cliVersion.Segments()[1] < 11 {
		t.Skip("ephemeral variables came with OpenTofu 1.11")
	}
	p := startBuilt(t)
	for _, name := range []string{"HOVER_USERNAME", "HOVER_PASSWORD", "HOVER_TOTP_SECRET"} {
		delete(p.Env, name)
	}
	p.Env["TF_VAR_hover"] = fmt.Sprintf("{ username = %q, password = %q, totp_secret = %q }", sandbox.Username, sandbox.Password,
		sandbox.TOTPSecret)
	p.Set()
	p.use("guides/ci/credentials.tf")
	declare := func(token, address string) {
		p.Env["TF_VAR_token"] = token
		p.declare(`variable "token" { sensitive = true }`,
			zone(`record_sets = { "@ TXT" = { values = [var.token] }, "www A" = { values = ["`+address+`"] } }`))
	}
	declare("site-verification=first", "192.0.2.1")
	p.apply()

	declare("second-token", "192.0.2.2")
	p.run("plan", "-out=dns.plan").says("192.0.2.2", "site-verification=first").omits("second-token")
	p.run("show", "dns.plan").omits("site-verification=first")
	p.run("show", "-json", "dns.plan").says("second-token")
	p.unzipped("dns.plan").says("second-token").omits(sandbox.Password, sandbox.TOTPSecret)
	p.run("apply", "dns.plan")
	p.Holds("@ TXT second-token", "www A 192.0.2.2")
	printed{t, p.read("terraform.tfstate")}.says("second-token").omits(sandbox.Password, sandbox.TOTPSecret)
}
