package acceptance

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/backup"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/cli"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/clock"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/userdir"
	"github.com/stretchr/testify/require"
)

var (
	live          = flag.Bool("live", false, "sweep HOVER_TEST_DOMAIN, in the account that the environment names, and run TestAcc tests on it")
	historyParent = flag.String("history", "../../bin", "where -live makes the folder for its history")

	// spare is set with -live.
	spare *spareDomain

	testNames = regexp.MustCompile(`^tfacc-[a-z0-9]{12}$`)

	// passedOn is what the tests take from the environment. It lacks the password, so that they cannot sign in again.
	passedOn = []string{
		"HOVER_ENDPOINT", hover.SandboxVariable, "HOVER_USERNAME", "HOVER_SESSION_COOKIE", "HOVER_SESSION_COOKIE_FILE",
		"HOVER_REQUESTS_PER_SECOND", "HOVER_DNS_SERVERS", "HOVER_DNS_RESOLVER",
	}
)

// spareDomain is the user's domain for the length of a run. Its tests go one at a time, and it is put back after each.
type spareDomain struct {
	target
	out io.Writer
	// credentials may hold the password, so only signIn uses them.
	credentials hover.Settings
	// sessionEnded is set when the clean-up finds that Hover has ended the run's first session.
	sessionEnded atomic.Bool

	mu sync.Mutex
	// unreversed are the runs, oldest first, whose writes may still be at Hover.
	unreversed []string
}

// runOnSpare gives the exit status. Scratch must be removed afterwards, since it may hold a session.
func runOnSpare(m *testing.M, scratch string) (status int) {
	var err error
	spare, err = openSpare(os.Getenv, clock.System{}, os.Stdout, scratch, *historyParent)
	if err != nil {
		fmt.Printf("Error: %v.\n", err)
		return 1
	}
	stop, ended := make(chan os.Signal, 1), make(chan int, 1)
	signal.Notify(stop, cli.StopSignals()...)
	go func() { ended <- m.Run() }()
	select {
	case status = <-ended:
	case <-stop:
		status = 1
	}
	if !spare.end(status == 0) {
		return 1
	}
	return 0
}

// openSpare signs in, prints the domain's settings, checks that it is spare, and only then sweeps it.
func openSpare(getenv func(string) string, clk clock.Clock, out io.Writer, scratch, historyParent string) (*spareDomain, error) {
	options, err := parseTestOptions(getenv)
	if err != nil {
		return nil, err
	}
	s := &spareDomain{target: target{testOptions: options, env: map[string]string{backup.DirVariable: backup.Off}, clock: clk}, out: out}
	if err := s.configure(getenv, scratch); err != nil {
		return nil, err
	}
	if err := s.signIn(); err != nil {
		return nil, err
	}
	s.found, err = s.state()
	if err != nil {
		return nil, err
	}
	s.say("%s has %s, and these settings:\n\n  %s\n", s.domain, record.Count(len(s.found.Entries)), strings.Join(s.found.settings(), "\n  "))
	if err := options.checkSpare(s.found); err != nil {
		return nil, err
	}
	s.env[backup.DirVariable], err = filepath.Abs(filepath.Join(historyParent, "testacc-"+backup.NewID()))
	if err != nil {
		return nil, err
	}
	s.say("The history of this run goes to %s.", s.env[backup.DirVariable])
	s.found.Entries = record.Filter(s.found.Entries, func(e record.Entry) bool { return !isTestRecord(e) })
	if err := s.replace(isTestRecord, nil); err != nil {
		return nil, fmt.Errorf("deleting the records of earlier tests: %w", err)
	}
	return s, nil
}

// configure has all clients keep their session in one place: the user's folder, or scratch if that keeps none.
func (s *spareDomain) configure(getenv func(string) string, scratch string) error {
	settings := hover.Settings{}.WithEnv(getenv)
	configured, err := hover.New(settings, hover.Options{Clock: s.clock})
	if err != nil {
		return err
	}
	if !configured.IsLoopback() {
		s.clock = &pacedClock{Clock: s.clock}
	}
	settings.SessionDir = configured.SessionDir()
	if settings.SessionDir == "" || userdir.CheckWritable(settings.SessionDir) != nil {
		settings.SessionDir = filepath.Join(scratch, "session")
	}
	for _, name := range passedOn {
		s.env[name] = getenv(name)
	}
	s.env["HOVER_SESSION_DIR"] = settings.SessionDir
	s.credentials = settings
	return nil
}

// signIn leaves a session that every later client finds. It sends the password only if no session works.
func (s *spareDomain) signIn() error {
	client, err := hover.New(s.credentials, hover.Options{Version: "test", Clock: s.clock})
	if err == nil {
		_, err = client.Domains(context.Background())
	}
	return err
}

// cleanUp runs a step that is safe to repeat. If Hover has ended the session, it signs in and repeats the step.
// It does so once in a run, since repeated sign-ins could lock the account.
func (s *spareDomain) cleanUp(step func() error) error {
	err := step()
	if !errors.As(err, new(*hover.SignInError)) || s.sessionEnded.Swap(true) {
		return err
	}
	s.say("Hover has ended the session, so the clean-up signs in once more.")
	if err := s.signIn(); err != nil {
		return err
	}
	return step()
}

// pacedClock holds all the clients that share it to one request a second in total, which their own limits cannot.
// A client sleeps before each request, if only for no time, so it is enough that sleeps end a second apart.
type pacedClock struct {
	clock.Clock
	mu   sync.Mutex
	next time.Time
}

func (c *pacedClock) Sleep(ctx context.Context, d time.Duration) error {
	if err := c.Clock.Sleep(ctx, d); err != nil || d < 0 {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	err := c.Clock.Sleep(ctx, c.next.Sub(c.Now()))
	c.next = c.Now().Add(time.Second)
	return err
}

func isTestRecord(e record.Entry) bool { return testNames.MatchString(e.Name) }

func (s *spareDomain) say(format string, args ...any) {
	_, _ = fmt.Fprintf(s.out, format+"\n", args...)
}

func (s *spareDomain) beginTest(t *testing.T, needs []string) target {
	t.Helper()
	for _, option := range needs {
		if !s.has(option) {
			t.Skipf("this needs %s", option)
		}
	}
	if s.undoCommands() != "" {
		t.Skip("the domain was not put back after an earlier test")
	}
	if s.sessionEnded.Load() {
		t.Skip("the clean-up has used its one sign-in, so it might be unable to put the domain back again")
	}
	on := s.target
	on.runID = backup.NewID()
	s.announce(on.runID)
	t.Cleanup(func() {
		require.NoError(t, s.cleanUp(on.putBack), "the domain was not put back")
		if s.sessionEnded.Load() { // a run that skips tests for this reason must not pass
			t.Error("Hover ended the session, so the remaining tests are skipped; run make testacc again")
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.unreversed = nil
	})
	return on
}

// announce comes before a run's first write, since a process that is killed can say nothing more.
func (s *spareDomain) announce(runID string) {
	s.mu.Lock()
	s.unreversed = append(s.unreversed, runID)
	s.mu.Unlock()
	s.say("    If this test is stopped, undo it with:\n%s", s.undoCommands())
}

func (s *spareDomain) undoCommands() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var commands []string
	for _, id := range slices.Backward(s.unreversed) {
		quoted := strings.ReplaceAll(s.env[backup.DirVariable], "'", `'\''`)
		commands = append(commands, fmt.Sprintf("      %s='%s' go run . undo %s", backup.DirVariable, quoted, id))
	}
	return strings.Join(commands, "\n")
}

// putBack reverses whatever the options let a test change, and checks the whole domain.
func (on target) putBack() error {
	inScope := func(e record.Entry) bool { return on.wholeDomain || isTestRecord(e) }
	failures := []error{on.replace(inScope, record.Filter(on.found.Entries, inScope))}
	if on.wholeDomain {
		failures = append(failures, on.setAutoRenew(on.found.Switches[hover.AutoRenew] == hover.On))
	}
	if on.nameservers != nil {
		failures = append(failures, on.setNameservers(on.found.Nameservers))
	}
	if on.testsForward {
		failures = append(failures, on.setForward(on.found.forward))
	}
	return errors.Join(append(failures, on.checkAsFound())...)
}

func (on target) checkAsFound() error {
	everything := func(s domainState) []string { return and(s.settings(), s.lines()...) }
	return on.shows(everything, everything(on.found)...)
}

// end removes the history only if the tests have passed and the domain is as it was, and reports whether that is so.
func (s *spareDomain) end(passed bool) bool {
	history := s.env[backup.DirVariable]
	if commands := s.undoCommands(); commands != "" {
		s.say("\n%s may still have a test's changes. The history is kept in %s.\nTo undo them, run:\n\n%s\n\n"+
			"If undo says that there is no such run, that run wrote nothing.", s.domain, history, commands)
		return false
	}
	if err := s.cleanUp(s.checkAsFound); err != nil {
		s.say("Error: %v\nThe history is kept in %s.", err, history)
		return false
	}
	s.say("%s is as it was before the tests.", s.domain)
	if !passed {
		s.say("There is nothing to undo. The history is kept in %s.", history)
		return false
	}
	_ = os.RemoveAll(history) // a folder that stays does no harm
	return true
}
