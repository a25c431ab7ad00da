//go:build unix

package acceptance

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
)

// These tests run the built binary, as users do.

// applyUntil signals the CLI and the provider, as a terminal does, when a call
// first reaches the sandbox. The fault then answers that call.
func (p *project) applyUntil(call string, signal syscall.Signal, fault sandbox.Fault) printed {
	p.t.Helper()
	var output bytes.Buffer
	cmd := p.Command(p.t.Context(), p.CLI, "apply", "-auto-approve")
	if signal == syscall.SIGKILL {
		// Otherwise the CLI could die while it writes another resource's state, which is not ours to survive.
		cmd.Args = append(cmd.Args, "-parallelism=1")
	}
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = &output, &output, &syscall.SysProcAttr{Setpgid: true}
	started := make(chan *exec.Cmd, 1)
	p.Times(1, call, func(w http.ResponseWriter, handle func() *httptest.ResponseRecorder) {
		_ = syscall.Kill(-(<-started).Process.Pid, signal) // the assertions on the outcome tell
		fault(w, handle)
	})
	require.NoError(p.t, cmd.Start())
	started <- cmd
	_ = cmd.Wait() // an interrupt that comes late lets the apply succeed
	p.Inject(nil)
	return printed{p.t, output.String()}
}

func TestRerunAfterASignalConverges(t *testing.T) {
	for way, declare := range bothWays {
		for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
			for _, call := range []string{create, update, "DELETE"} {
				t.Run(way+" "+signal.String()+" "+strings.Fields(call)[0], func(t *testing.T) {
					p := startBuilt(t)
					p.Set(bystander)
					p.declare(declare(beforeChange)).apply()
					p.declare(declare(afterChange)).applyUntil(call, signal, sandbox.AfterEffect(sandbox.Drop))
					p.apply()
					p.Holds(and(afterChange, bystander)...)
					p.settled()
				})
			}
		}
	}
}

func TestInterruptEndsAWaitAndKeepsTheRecord(t *testing.T) {
	p := startBuilt(t, sandboxWithoutCSRF)
	p.Set()
	p.SetDNSDelay(1 << 60)
	pass := func(w http.ResponseWriter, handle func() *httptest.ResponseRecorder) {
		_, _ = w.Write(handle().Body.Bytes())
	}
	p.declare(single("www", "www A 192.0.2.1", `wait_for_dns = "24h"`)).applyUntil(create, syscall.SIGINT, pass).
		says("the wait was interrupted")
	p.Holds("www A 192.0.2.1")
	p.settled()
}

// sandboxWithoutCSRF is for a test that needs the first write to be the one that counts.
func sandboxWithoutCSRF(options *sandbox.Options) { options.RequireCSRF = false }

func TestParallelProcessesSignInOnce(t *testing.T) {
	p := startBuilt(t)
	p.declare(zone(records(site...)))
	var plans errgroup.Group
	for range 4 {
		plans.Go(func() error {
			_, err := p.Run(t.Context(), "plan", "-lock=false")
			return err
		})
	}
	require.NoError(t, plans.Wait())
	require.Equal(t, 1, p.Traffic().SignIns)
}

func TestTraceLogsHoldNoSecrets(t *testing.T) {
	p := startBuilt(t, func(options *sandbox.Options) { options.RequireCSRF = true })
	p.Env["TF_LOG"], p.Env["TF_LOG_PATH"] = "trace", filepath.Join(p.Dir, "trace.log")
	seen := p.declare(zone(records(site...)), settings("locked = false"), nameservers(elsewhere), forward("https://example.org"),
		`data "hover_domains" "all" {}`+"\n"+`output "all" { value = data.hover_domains.all }`).apply().text

	require.NoError(t, p.Write("provider.tf",
		fmt.Sprintf("provider \"hover\" {\nusername = %q\npassword = %q\ntotp_secret = %q\nsession_cookie = %q\n}\n",
			sandbox.Username, sandbox.Password, sandbox.TOTPSecret, p.NewSession())))
	seen += p.apply().text
	p.ExpireSessions()
	p.Always("GET /api/domains", sandbox.Respond(422, `{"succeeded":false,"error":"`+sandbox.Password+` private-owner@mail.invalid"}`))
	seen += p.fails("plan").text
	p.Always("GET /api/domains", sandbox.Respond(200, `{"succeeded":true,"domains":"1 Private Lane"}`))
	seen += p.fails("plan").text

	log := p.read("trace.log")
	printed{t, log}.says("Hover call", "Signing in to Hover").omits("plugin failed to exit gracefully")
	seen += log + p.read("terraform.tfstate")
	for _, secret := range append(p.Secrets(), sandbox.Username) {
		// A six-digit code can turn up by chance within a longer number, or in a time.
		leak := regexp.MustCompile(`[^.\d]` + regexp.QuoteMeta(secret) + `\D`)
		require.False(t, strings.Contains(seen, secret) && leak.MatchString(seen), "%q was leaked", secret)
	}
}
