//go:build unix

package acceptance

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/stretchr/testify/require"
)

// job runs one of the pipeline's scripts, which must sign in once, sign out, and end with the status.
func (p *project) job(name string, status int) printed {
	p.t.Helper()
	p.putCommandsOnPath()
	p.TakeHistory()
	cmd := p.Command(p.t.Context(), "sh", name)
	output, _ := cmd.CombinedOutput() // the status tells
	require.Equal(p.t, status, cmd.ProcessState.ExitCode(), string(output))
	require.Equal(p.t, 1, p.Traffic().SignIns)
	return printed{p.t, string(output)}.says("Signed out")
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

func TestGuideToASplitPipeline(t *testing.T) {
	if _, err := exec.LookPath("jq"); err != nil {
		t.Skip("jq is not on PATH")
	}
	p := startBuilt(t, reusableCodes)
	config := p.use("guides/static-site/*").use("guides/ci/*.sh").use("guides/ci/*.jq").read("main.tf")
	p.apply()

	p.declare(strings.Replace(config, `"@ AAAA"`, "#", 1)).job("plan.sh", 0)
	printed{t, p.read("review.txt")}.says("warning: This plan deletes 1 record of example.com", "@ AAAA 2001:db8::10", "1 to change").
		omits("Drift")
	p.run("show", "dns.plan").omits("This plan deletes")
	p.Add("blog A 192.0.2.7")
	p.job("apply.sh", 0).says("example.com has changed since the plan")
	require.NotContains(t, p.Lines(domain), "@ AAAA 2001:db8::10")
	require.Contains(t, p.Lines(domain), "blog A 192.0.2.7")

	p.job("nightly.sh", 2).says("blog", "0 findings")
	p.Add("shop A 192.0.2.8")
	p.job("plan.sh", 0).says("Drift: hover_dns_zone.site was changed outside Terraform", "added at Hover: shop A 192.0.2.8").
		omits("removed at Hover")
	p.apply()
	p.AddDomain("example.org")
	p.job("nightly.sh", 0)
	p.AddTo("example.org", "@ TXT v=spf1 -all", "@ TXT v=spf1 mx -all")
	p.job("nightly.sh", 3).says("No changes", "2 SPF records")

	p.declare(zone("records = []", "max_deletions = 0")).job("plan.sh", 1)
	printed{t, p.read("review.txt")}.says("error: ").omits("to change")
}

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

func TestDriftSummaryHidesSensitiveValues(t *testing.T) {
	if _, err := exec.LookPath("jq"); err != nil {
		t.Skip("jq is not on PATH")
	}
	p := startBuilt(t)
	p.Set()
	p.use("guides/ci/*.jq").declare(single("token", `tok TXT =sensitive("secret")`), single("www", "www A 192.0.2.1")).apply()
	p.Set("www 60 A 192.0.2.1")
	p.run("plan", "-out=dns.plan")
	require.NoError(t, p.Write("drift.sh", "terraform show -json dns.plan | jq -r -f drift.jq"))
	p.script("drift.sh").says("removed at Hover: tok TXT (sensitive)", "added at Hover: www A 192.0.2.1 (ttl 60)").omits("secret")
}
