//go:build unix

package acceptance

import (
	"bytes"
	"io"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/backup"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/cli"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox/sandboxtest"
	"github.com/stretchr/testify/require"
)

// These test "make testacc" itself, with a sandbox as the user's account.

// startSpare gives an account that passes with every option on, and has a record for the sweep.
func startSpare(t *testing.T) *sandboxtest.Hover {
	t.Helper()
	t.Parallel()
	h := sandboxtest.Start(t)
	h.Add(uniqueName() + " TXT left over")
	h.Edit(domain, func(d *sandbox.Domain) { d.Forward = "https://example.net/mine" })
	maps.Copy(h.Vars, map[string]string{
		domainOption: domain, wholeDomainOption: "1", nameserversOption: strings.Join(elsewhere, ","), forwardOption: "1",
		"HOVER_SESSION_DIR": "off",
	})
	return h
}

func openOn(t *testing.T, h *sandboxtest.Hover) (*spareDomain, error) {
	t.Helper()
	return openSpare(h.Getenv, h.Clock, io.Discard, t.TempDir(), t.TempDir())
}

// liveRun prepares this program as "make testacc" runs it, with no HOVER_ variable but the sandbox's.
func liveRun(t *testing.T, h *sandboxtest.Hover, tests string, output io.Writer) *exec.Cmd {
	t.Helper()
	program, err := os.Executable()
	require.NoError(t, err)
	p := projectOn(t, h)
	p.Env["TF_ACC_TERRAFORM_PATH"], p.Env["TMPDIR"] = p.CLI, t.TempDir()
	cmd := p.Command(t.Context(), program, "-test.v", "-test.run", tests, "-live", "-history", "it's here")
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = output, output, &syscall.SysProcAttr{Setpgid: true}
	return cmd
}

func TestSpareRefusals(t *testing.T) {
	for says, test := range map[string]struct {
		option, value string
		edit          func(*sandbox.Domain)
	}{
		"set HOVER_TEST_DOMAIN":          {option: domainOption},
		"is not in this Hover account":   {option: domainOption, value: "example.org"},
		"set it to 1":                    {option: wholeDomainOption, value: "no"},
		"need HOVER_TEST_WHOLE_DOMAIN=1": {option: wholeDomainOption},
		"2 to 13 different":              {option: nameserversOption, value: "a.example.net,A.example.net."},
		"Hover's own nameservers":        {option: nameserversOption, value: strings.Join(hoverPair, ",")},
		"It has a forward":               {option: forwardOption},
		"It has no forward":              {edit: func(d *sandbox.Domain) { d.Forward = "" }},
		"It has a mailbox":               {edit: func(d *sandbox.Domain) { d.Mailboxes = 1 }},
		"are not Hover's":                {edit: func(d *sandbox.Domain) { d.Nameservers[0] = elsewhere[0] }},
		"whether auto_renew is on":       {edit: func(d *sandbox.Domain) { d.AutoRenew = sandbox.Null }},
		"whether its forward is stealth": {edit: func(d *sandbox.Domain) { d.StealthAs = sandbox.Null }},
		"@ A 192.0.2.1":                  {edit: func(d *sandbox.Domain) { d.Records[0].Content = "192.0.2.1" }},
		"www A 216.40.34.41":             {edit: func(d *sandbox.Domain) { d.Records[0].Name = "www" }},
	} {
		t.Run(says, func(t *testing.T) {
			h := startSpare(t)
			if test.edit != nil {
				h.Edit(domain, test.edit)
			} else {
				h.Vars[test.option] = test.value
			}
			_, err := openOn(t, h)
			require.Error(t, err)
			printed{t, err.Error()}.says(says)
			require.Zero(t, h.Traffic().Writes)
		})
	}
}

func TestSweepTakesOnlyTestRecords(t *testing.T) {
	h := startSpare(t)
	maps.Copy(h.Vars, map[string]string{wholeDomainOption: "", nameserversOption: "", forwardOption: ""})
	h.Set(uniqueName()+" A 192.0.2.1", "tfacc-notes TXT mine", "www A 192.0.2.2")
	s, err := openOn(t, h)
	require.NoError(t, err)
	h.Holds("tfacc-notes TXT mine", "www A 192.0.2.2")

	h.Add(uniqueName()+" A 192.0.2.1", "new A 192.0.2.3")
	require.ErrorContains(t, s.putBack(), "new A 192.0.2.3")
	h.Holds("tfacc-notes TXT mine", "www A 192.0.2.2", "new A 192.0.2.3")
}

func TestSpareIsPutBackAndChecked(t *testing.T) {
	h := startSpare(t)
	s, err := openOn(t, h)
	require.NoError(t, err)
	h.Set(site...)
	h.Edit(domain, func(d *sandbox.Domain) {
		d.Nameservers, d.AutoRenew, d.Forward, d.Stealth = elsewhere, sandbox.False, "https://example.org", true
	})
	require.NoError(t, s.putBack())
	h.Holds(sandboxtest.Defaults...)
	held := h.Domain(domain)
	require.ElementsMatch(t, hoverPair, held.Nameservers)
	require.Equal(t, sandbox.True, held.AutoRenew)
	require.Equal(t, "https://example.net/mine", held.Forward)
	require.False(t, held.Stealth || held.Records[0].IsDefault)

	s, err = openOn(t, h)
	require.NoError(t, err, "the defaults must pass without their mark")
	h.Add(uniqueName() + " TXT stays")
	h.Always("DELETE", sandbox.Respond(200, `{"succeeded":true}`))
	require.ErrorContains(t, s.putBack(), "TXT stays")
	require.False(t, s.end(true))
	require.DirExists(t, s.env[backup.DirVariable])

	h.TakeHistory()
	h.ExpireSessions()
	require.Error(t, s.putBack())
	require.Zero(t, h.Traffic().SignIns)
}

// endSessions also lets a minute pass, since Hover may take each TOTP code only once.
func endSessions(h *sandboxtest.Hover) {
	h.ExpireSessions()
	h.Clock.Advance(time.Minute)
}

func TestCleanUpSignsInOnceMore(t *testing.T) {
	for name, test := range map[string]struct {
		startsWithCookie, lacksPassword, isRefused bool
		signIns                                    int
		says                                       string
	}{
		"password":            {signIns: 1},
		"cookie and password": {startsWithCookie: true, signIns: 1},
		"cookie alone":        {startsWithCookie: true, lacksPassword: true, says: "the session cookie has expired"},
		"refused":             {isRefused: true, signIns: 1, says: "refused the username or password"},
	} {
		t.Run(name, func(t *testing.T) {
			h := startSpare(t)
			if test.startsWithCookie {
				h.Vars["HOVER_SESSION_COOKIE"] = h.NewSession()
			}
			if test.lacksPassword {
				delete(h.Vars, "HOVER_PASSWORD")
			}
			s, err := openOn(t, h)
			require.NoError(t, err)
			if test.isRefused {
				h.Always("POST /signin/auth.json", sandbox.Respond(401, `{"succeeded":false}`))
			}
			h.Set(site...)
			h.TakeHistory()
			endSessions(h)
			err = s.cleanUp(s.putBack)
			require.Equal(t, test.signIns, h.Traffic().SignIns)
			if test.says == "" {
				require.NoError(t, err)
				h.Holds(sandboxtest.Defaults...)
			} else {
				require.ErrorContains(t, err, test.says)
				h.Holds(site...)
			}

			endSessions(h)
			require.Error(t, s.cleanUp(s.putBack))
			require.False(t, s.end(true))
			require.Zero(t, h.Traffic().SignIns)
		})
	}
}

func TestLastCheckSignsInOnceMore(t *testing.T) {
	h := startSpare(t)
	s, err := openOn(t, h)
	require.NoError(t, err)
	endSessions(h)
	require.True(t, s.end(true))
	require.Equal(t, 2, h.Traffic().SignIns)
}

func TestPacedClockSpacesTheRequestsOfAllClients(t *testing.T) {
	h := startSpare(t)
	var arrivals []time.Time
	h.Inject(func(sandbox.Request) sandbox.Fault { arrivals = append(arrivals, h.Clock.Now()); return nil })
	s, err := openSpare(h.Getenv, &pacedClock{Clock: h.Clock}, io.Discard, t.TempDir(), t.TempDir())
	require.NoError(t, err)
	require.NoError(t, s.putBack())
	require.NotEmpty(t, arrivals)
	for i := range arrivals[1:] {
		require.Equal(t, time.Second, arrivals[i+1].Sub(arrivals[i]))
	}
}

func TestOneSignIn(t *testing.T) {
	h := startSpare(t)
	var output bytes.Buffer
	cmd := liveRun(t, h, "^TestAcc(Undo|DomainDataSources)$", &output)
	err := cmd.Run()
	require.NoError(t, err, output.String())
	printed{t, output.String()}.says("auto_renew true", "PASS: TestAccUndo", "PASS: TestAccDomainDataSources", "is as it was")
	require.Equal(t, 1, h.Traffic().SignIns)
	h.Holds(sandboxtest.Defaults...)
	for _, dir := range []string{h.Vars[backup.DirVariable], cmd.Dir + "/it's here"} {
		files, err := os.ReadDir(dir)
		require.NoError(t, err)
		require.Empty(t, files)
	}
}

func TestRunWhoseSessionEnds(t *testing.T) {
	h := startSpare(t)
	var once sync.Once
	h.Inject(func(r sandbox.Request) sandbox.Fault {
		if r.Method == "PUT" && strings.Contains(r.Body, "192.0.2.2") { // in the first test's second apply
			once.Do(func() { endSessions(h) })
		}
		return nil
	})
	var output bytes.Buffer
	cmd := liveRun(t, h, "^TestAccZoneLifecycle$", &output)
	cmd.Args = append(cmd.Args, "-test.count=2")
	require.Error(t, cmd.Run())
	h.Holds(sandboxtest.Defaults...)
	require.Equal(t, 2, h.Traffic().SignIns)
	printed{t, output.String()}.says("run make testacc again", "SKIP: TestAccZoneLifecycle", "is as it was", "nothing to undo").
		omits(sandbox.Password, sandbox.TOTPSecret)
}

func TestStoppedRun(t *testing.T) {
	for signal, says := range map[syscall.Signal]string{syscall.SIGINT: "The history is kept in", syscall.SIGKILL: "If this test is stopped"} {
		t.Run(signal.String(), func(t *testing.T) {
			h := startSpare(t)
			var output bytes.Buffer
			cmd := liveRun(t, h, "^TestAccZoneLifecycle$", &output)
			var process atomic.Pointer[os.Process]
			exited := make(chan struct{})
			h.Inject(func(r sandbox.Request) sandbox.Fault {
				if r.Method != "PUT" || !strings.Contains(r.Body, "192.0.2.2") { // in the test's second apply
					return nil
				}
				_ = syscall.Kill(-process.Load().Pid, signal) // the assertions on the outcome tell
				<-exited
				return sandbox.Drop
			})
			require.NoError(t, cmd.Start())
			process.Store(cmd.Process)
			err := cmd.Wait()
			close(exited)
			require.Error(t, err)
			h.Inject(nil)
			printed{t, output.String()}.says(says)
			require.Contains(t, h.Lines(domain), site[0])

			command := regexp.MustCompile(`HOVER_BACKUP_DIR=(.*) go run \. undo (\w+)`).FindStringSubmatch(output.String())
			history, err := exec.Command("sh", "-c", "printf %s "+command[1]).Output()
			require.NoError(t, err)
			h.Vars[backup.DirVariable] = string(history)
			environment := cli.Environment{Clock: h.Clock, Getenv: h.Getenv, Stdout: &output, Stderr: &output}
			status := cli.Run(t.Context(), []string{"undo", command[2], "--yes"}, environment)
			require.Zero(t, status, output.String())
			h.Holds(sandboxtest.Defaults...)
		})
	}
}
