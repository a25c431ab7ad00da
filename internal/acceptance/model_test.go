//go:build unix

package acceptance

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/backup"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/cli"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/clock"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/provider"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/stretchr/testify/require"
)

var (
	modelSeed  = flag.Uint64("model.seed", 0, "the first seed of TestModel; 0 with -model.seeds is a random one")
	modelSeeds = flag.Uint64("model.seeds", 0, "how many seeds TestModel runs, in place of its usual few")

	// Of modelUsualSeeds, 13 changes the TTL of a long TXT value, 19 undoes a change of such a value, and 209 undoes a killed apply.
	modelUsualSeeds = []uint64{1, 2, 3, 4, 13, 19, 209}
)

const (
	modelRevisions = 4
	// modelPlans bounds the plans of one revision: each refusal takes one, and so does the empty one at the end.
	modelPlans = 12
)

// TestModel takes random configurations through saved plans, edits by hand, faults and kills. It checks that an apply
// makes only the writes that its plan showed, that a name which stays never stops answering, that undo reverses it,
// that a plan names the edits by hand that it overwrites and no others, that nothing which Terraform wrote is left
// behind, and that a rerun converges. A seed fixes the revisions and the quirks. The order in which Terraform takes resources varies.
func TestModel(t *testing.T) {
	t.Parallel()
	seeds := modelUsualSeeds
	if first := *modelSeed; first != 0 || *modelSeeds != 0 {
		seeds = nil
		if first == 0 {
			first = 1 + rand.Uint64N(1<<30)
		}
		for i := range max(*modelSeeds, 1) {
			seeds = append(seeds, first+i)
		}
	}
	for _, seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			m, authors := startModel(t, seed), modelDice{rand.New(rand.NewPCG(seed, 0))}
			authored := newModelConfig(authors)
			for revision := range modelRevisions {
				m.dice = modelDice{rand.New(rand.NewPCG(seed, uint64(2+revision)))}
				authored = authored.edited(authors, 1+authors.IntN(4))
				m.revision, m.earlier = revision, m.config
				m.configure(authored, fmt.Sprint("Revision ", revision))
				m.converge()
			}
			m.tell("\n===== Revision none: destroy")
			m.earlier = m.config
			m.config, m.owed, m.Env["TF_CLI_ARGS_plan"] = modelConfig{}, map[modelValue]bool{}, "-destroy"
			m.converge()
		})
	}
}

// modelRun is the project of one seed, and the story of what has happened to it.
type modelRun struct {
	*project
	dice   modelDice
	quirks sandbox.Quirks
	// config is what is declared now, and earlier is what was declared before this revision.
	config, earlier modelConfig
	revision        int
	story           strings.Builder
	// served are the contents that the sandbox has ever held, which a diagnostic may quote.
	served map[string]bool
	// owed are the values that this revision's plans showed as going, in sets that nobody has edited by hand since.
	owed     map[modelValue]bool
	expected modelExpected
	written  modelWritten
	// wasCutShort means that the last apply failed or was killed.
	wasCutShort bool
}

func startModel(t *testing.T, seed uint64) *modelRun {
	t.Helper()
	m, d := &modelRun{served: map[string]bool{}, written: modelWritten{}}, modelDice{rand.New(rand.NewPCG(seed, 1))}
	m.project = newProject(t, func(options *sandbox.Options) {
		q := &options.Quirks
		for _, quirk := range []*bool{&q.RequireCSRF, &q.CSRFAs401, &q.NewIDOnUpdate, &q.BareUpdateReply, &q.RefuseCNAMEConflict,
			&q.RefuseUnknownDelete, &q.LaggingListing, &q.EmptyEntries, &q.FloatTTL, &q.NullFields.Content} {
			*quirk = d.oneIn(4) || *quirk
		}
		m.quirks = *q
	})
	m.serve(clock.System{})
	// An apply that is to be killed runs the built binary. The override spares it an init.
	require.NoError(t, m.Write("cli.tfrc", fmt.Sprintf("provider_installation {\ndev_overrides {\n%q = %q\n}\n}\n",
		provider.Address, filepath.Dir(mirror.Binary()))))
	m.tell("Quirks: %+v", m.quirks)
	m.expected = newModelExpected(m.listing())
	t.Cleanup(func() {
		if t.Failed() || (testing.Verbose() && *modelSeed != 0 && *modelSeeds == 0) {
			t.Logf("%s\nTo repeat this (an order of resources may need several tries):\n\n  HOVER_TEST_CONTRARY=%s TF_ACC_TERRAFORM_PATH=%s go "+
				"test ./internal/acceptance -run 'TestModel$' -count=5 -failfast -model.seed=%d",
				m.story.String(), os.Getenv("HOVER_TEST_CONTRARY"), m.CLI, seed)
		}
	})
	return m
}

func (m *modelRun) tell(format string, args ...any) { fmt.Fprintf(&m.story, format+"\n", args...) }

func (m *modelRun) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m *modelRun) listing() modelListing {
	listing := modelListingOf(m.Domain(domain))
	for _, e := range listing {
		m.served[e.content] = true
	}
	return listing
}

func (m *modelRun) configure(config modelConfig, title string) {
	m.config, m.owed = config, map[modelValue]bool{}
	m.declare(config.hcl(m.revision))
	m.tell("\n===== %s\n%s", title, config.hcl(m.revision))
}

// reconsider follows an apply that failed or was undone. The user tries again, reverts, or tries other values.
func (m *modelRun) reconsider() {
	switch choice := m.dice.IntN(3); {
	case m.Env["TF_CLI_ARGS_plan"] == "-destroy":
	case choice == 0:
		m.configure(m.earlier, "A revert")
	case choice == 1:
		m.configure(m.config.withThirdValues(m.dice, m.earlier), "Third values")
	}
}

// converge applies a revision, with whatever may go wrong, and then does what a user would until the plan is empty.
func (m *modelRun) converge() {
	if m.dice.oneIn(3) {
		m.editByHand(nil)
	}
	var replace []string
	if addresses := slices.Sorted(maps.Keys(m.config.instances())); len(addresses) > 0 && m.dice.oneIn(5) {
		replace = []string{"-replace=" + modelPick(m.dice, addresses)}
	}
	disturbed, mustBeEmpty := false, false
	for range modelPlans {
		plan, ok := m.plan(replace...)
		switch {
		case ok && plan.isEmpty():
			m.must(plan.judgeSettled(m.owed))
			m.must(m.written.judge(m.config, plan.live))
			if !mustBeEmpty && m.dice.oneIn(2) { // it has nothing to write, and brings the state up to date
				m.expected.applied(plan, m.applySaved(modelMishap{}))
			}
			return
		case mustBeEmpty:
			m.t.Fatal("an undisturbed apply succeeded, and the next plan is not empty")
		case !ok && len(replace) > 0:
			replace = nil
		case ok && !m.clearTheWay(plan):
			mustBeEmpty = m.carryOut(plan, !disturbed)
			disturbed, replace = true, nil
		}
	}
	m.t.Fatalf("%d plans did not converge", modelPlans)
}

// plan saves a plan. Where that is refused for a sound reason, it takes the advice and reports false.
func (m *modelRun) plan(flags ...string) (modelPlan, bool) {
	// A listing lags within an apply only: by the next plan it has caught up.
	caughtUp := m.quirks
	caughtUp.LaggingListing = false
	m.SetQuirks(caughtUp)
	defer m.SetQuirks(m.quirks)

	flags = append(flags, modelPick(m.dice, []string{"-parallelism=1", "-parallelism=10"}))
	live := m.listing()
	m.tell("Hover holds %s\nplan %s", live, strings.Join(flags, " "))
	edits := m.expected.edits(m.stateObjects(), m.config, live, m.isNewRevision())
	for _, e := range edits {
		m.tell("  %s", e)
	}
	inEveryPass := edits
	if m.Env["TF_CLI_ARGS_plan"] == "-destroy" {
		// Terraform makes an ordinary plan first, and prints its reports only if it fails. A provider cannot tell that it is for a destroy.
		inEveryPass = slices.Concat(edits, m.expected.edits(m.stateObjects(), m.earlier, live, m.isNewRevision()))
	}
	m.Vars["HOVER_ON_DRIFT"] = inEveryPass.onDrift()
	output, err := m.Run(m.t.Context(), append([]string{"plan", "-json", "-out=saved.plan"}, flags...)...)
	require.Equal(m.t, live, m.listing(), "a plan wrote")
	diagnostics := m.diagnose(output)
	if err != nil {
		m.must(inEveryPass.judgeReports(diagnostics))
		require.NotEmpty(m.t, diagnostics.errors(), output)
		m.takeAdvice(diagnostics.errors()[0], len(flags) > 1)
		return modelPlan{}, false
	}
	var saved struct {
		Changes []modelChange `json:"resource_changes"`
	}
	if strings.Contains(output, `"type":"planned_change"`) {
		m.must(json.Unmarshal([]byte(m.run("show", "-json", "saved.plan").text), &saved))
	}
	for _, c := range saved.Changes {
		m.tell("  %s %s%s, from %s", c.Change.Actions, c.Address, c.Deposed, c.Change.Before.records())
	}
	plan := newModelPlan(m.config, live, saved.Changes, diagnostics)
	plan.keepsIDs = !m.quirks.NewIDOnUpdate
	m.must(edits.judgeReports(diagnostics))
	m.must(edits.judgeSilence(plan))
	return plan, true
}

// diagnose tells a command's diagnostics, and fails on one that quotes a TXT value which is only planned.
func (m *modelRun) diagnose(output string) modelDiagnostics {
	diagnostics := modelDiagnosticsIn(output)
	for _, d := range diagnostics {
		rows, _, _ := strings.Cut(d.Detail, "\n\n")
		m.tell("  %s: %s: %.200s", d.Severity, d.Summary, unwrapped(rows))
		for _, content := range modelContents["TXT"] {
			if !m.served[content] && strings.Contains(d.Summary+d.Detail, content) && !strings.Contains(d.Summary, "inconsistent") {
				m.t.Fatalf("a diagnostic quotes %q, which Hover has never served:\n%s", content, d.Detail)
			}
		}
	}
	return diagnostics
}

var modelPrintedCommand = regexp.MustCompile(`(?m)(^ +terraform state list .*\n?)+`)

// takeAdvice does what a refusal asks for, and fails where the model sees no ground for it.
func (m *modelRun) takeAdvice(refusal modelDiagnostic, replaces bool) {
	listed := m.listing().where(func(e modelEntry) bool { return modelDiagnostics{refusal}.list("", e.modelValue) })
	says := func(phrase string) bool { return strings.Contains(refusal.Summary, phrase) }
	unwanted := listed.where(func(e modelEntry) bool { return !m.config.declares(e.modelValue) })
	switch leaving := m.leavingHolders(listed); {
	case replaces && !says("inconsistent") && !says("invalid plan"):
		m.tell("The user does without -replace.")
	case says("that another resource keeps") && len(leaving) > 0 && modelPrintedCommand.MatchString(refusal.Detail):
		command := strings.TrimSpace(modelPrintedCommand.FindString(refusal.Detail))
		output, err := m.Command(m.t.Context(), "sh", "-c", `terraform() { command "$0" "$@"; }; `+command, m.CLI).CombinedOutput()
		m.tell("The user runs: %s\n  %s", command, unwrapped(string(output)))
		m.must(err)
		require.Contains(m.t, string(output), "Removed", "the command that the error prints did nothing")
		clear(m.written) // what a forgotten resource held stays at Hover
	case says("that another resource keeps") && len(leaving) > 0:
		m.tell("The user runs: state rm %s", leaving[0])
		m.run("state", "rm", leaving[0])
		clear(m.owed)
		clear(m.written)
	case says("does not declare") && len(unwanted) > 0:
		m.deleteByHand(unwanted)
	case says("Cannot stop ignoring") && len(listed) > 0:
		m.deleteByHand(listed)
	case says("would share its name") && len(m.inTheWay()) > 0:
		m.deleteByHand(m.inTheWay())
	default:
		m.t.Fatalf("the plan of a sound configuration was refused: %s\n%s", refusal.Summary, refusal.Detail)
	}
}

// modelObject is one object in a state file.
type modelObject struct {
	kind, address string
	Index         *int `json:"index_key"`
	Deposed       string
	Attributes    struct {
		modelState
		ID string
		// Input is that of terraform_data.revision.
		Input struct{ Value int }
	}
}

// stateFile is empty before the first apply.
func (m *modelRun) stateFile() []byte {
	text, _ := os.ReadFile(filepath.Join(m.Dir, "terraform.tfstate"))
	return text
}

func (m *modelRun) stateObjects() (objects []modelObject) {
	var state struct {
		Resources []struct {
			Type, Name string
			Instances  []modelObject
		}
	}
	if text := m.stateFile(); len(text) > 0 {
		m.must(json.Unmarshal(text, &state))
	}
	for _, r := range state.Resources {
		for _, o := range r.Instances {
			o.kind, o.address = r.Type, r.Type+"."+r.Name
			if o.Index != nil {
				o.address += fmt.Sprintf("[%d]", *o.Index)
			}
			objects = append(objects, o)
		}
	}
	return objects
}

// heldByAddress gives the records in the state file. The key of a deposed object follows its address.
func (m *modelRun) heldByAddress() map[string][]modelRecord {
	held := map[string][]modelRecord{}
	for _, object := range m.stateObjects() {
		held[object.address+object.Deposed] = object.Attributes.records()
	}
	return held
}

// isNewRevision reports whether the late values are unknown to a plan.
func (m *modelRun) isNewRevision() bool {
	return !slices.ContainsFunc(m.stateObjects(), func(o modelObject) bool {
		return o.kind == "terraform_data" && o.Attributes.Input.Value == m.revision
	})
}

// leavingHolders gives the addresses of the objects that hold one of the entries and are to be destroyed, which may
// be refused. It leaves out a deposed object whose successor wants the same record, since a plain apply must end that.
func (m *modelRun) leavingHolders(entries modelListing) (addresses []string) {
	holders := slices.DeleteFunc(m.stateObjects(), func(o modelObject) bool {
		// The refresh that the refusal did not save may have given a zone or a set more records, and a record another value.
		return o.kind != modelZoneType && !slices.ContainsFunc(entries, func(e modelEntry) bool {
			return o.Attributes.ID == domain+"/"+e.id || slices.ContainsFunc(o.Attributes.records(), func(held modelRecord) bool {
				return held.modelValue == e.modelValue || (o.kind == modelSetType && held.modelSet == e.modelSet)
			})
		})
	})
	for _, o := range holders {
		wanted, declared := m.config.instances()[o.address]
		wantsIt := slices.ContainsFunc(wanted, func(want modelRecord) bool { return entries.has(want.modelValue) })
		// An apply stopped while the record was passing to or from a zone or a set, so two resources hold it that cannot share it.
		isHalfHandedOver := m.wasCutShort && slices.ContainsFunc(holders, func(other modelObject) bool {
			return other.address != o.address && (o.kind != modelRecordType || other.kind != modelRecordType) &&
				slices.ContainsFunc(other.Attributes.records(), func(held modelRecord) bool { return entries.has(held.modelValue) })
		}) && slices.ContainsFunc(o.Attributes.records(), func(held modelRecord) bool { return entries.has(held.modelValue) })
		if !declared || (!wantsIt && (o.Deposed != "" || isHalfHandedOver)) {
			addresses = append(addresses, o.address)
		}
	}
	return addresses
}

// inTheWay gives the entries that the CNAME rule sets against a declared record.
func (m *modelRun) inTheWay() modelListing {
	return m.listing().where(func(e modelEntry) bool { return slices.ContainsFunc(m.config.values(), e.excludes) })
}

// clearTheWay deletes what is in the way and not the plan's to remove, and reports whether there was any.
func (m *modelRun) clearTheWay(plan modelPlan) bool {
	blockers := m.inTheWay().where(func(e modelEntry) bool { return !plan.removes[e.modelValue] })
	if len(blockers) > 0 {
		m.deleteByHand(blockers)
	}
	return len(blockers) > 0
}

// carryOut applies a saved plan and judges it. It reports whether that must have been the last apply.
func (m *modelRun) carryOut(plan modelPlan, disturb bool) (final bool) {
	var mishap modelMishap
	if disturb {
		for m.dice.oneIn(2) {
			m.editByHand(plan.touches)
		}
		mishap = modelMishap{modelPick(m.dice, modelMishaps), 1 + m.dice.IntN(3)}
	}
	apply := m.applySaved(mishap)
	moments, output, struck := apply.moments, apply.output, apply.struck
	before, after := moments[0], m.listing()
	for i, now := range moments[1:] {
		m.tell("  write %d: - %s + %s", i+1, moments[i].without(now), now.without(moments[i]))
		for _, e := range now {
			m.served[e.content] = true
		}
	}
	failures := m.diagnose(output).errors()
	m.must(plan.judgeWrites(moments))
	m.must(plan.judgeAnswers(moments))
	m.expected.applied(plan, apply)
	m.written.applied(plan, before, after, m.heldByAddress())

	editedSincePlan := map[modelSet]bool{}
	for _, e := range slices.Concat(before.without(plan.live), plan.live.without(before)) {
		editedSincePlan[e.modelSet] = true
	}
	for v := range plan.removes {
		m.owed[v] = !editedSincePlan[v.modelSet]
	}
	for set := range editedSincePlan {
		m.written.editedByHand(set)
	}
	for _, failure := range failures {
		if !m.excuses(failure, len(editedSincePlan) > 0, struck) {
			m.t.Fatalf("the apply failed: %s\n%s", failure.Summary, failure.Detail)
		}
	}
	failed := len(failures) > 0 || (struck && mishap.kind != modelLostReply)
	m.wasCutShort = failed
	if !failed {
		require.Contains(m.t, output, "Apply complete!")
		m.must(plan.judgeResult(before, after, editedSincePlan))
		m.must(m.written.judge(m.config, after))
	}
	isUndone := disturb && !slices.Equal(before, after) && m.dice.oneIn(4)
	if isUndone {
		m.undo(plan, before, after)
	} else if !slices.Equal(before, after) {
		m.tryUndo(before)
	}
	if disturb && (failed || isUndone) {
		m.reconsider()
		for m.dice.oneIn(3) {
			m.editByHand(plan.touches)
		}
	}
	// What a zone no longer ignores waits for the next plan, as its warning says.
	uncovers := slices.ContainsFunc(after, func(e modelEntry) bool { return plan.diagnostics.list("no longer covers", e.modelValue) })
	return !failed && !isUndone && len(editedSincePlan) == 0 && !uncovers
}

// undo undoes the last apply for good.
func (m *modelRun) undo(plan modelPlan, before, after modelListing) {
	m.undoIn(m.Vars["HOVER_BACKUP_DIR"], before)
	undone := m.listing()
	m.tell("Undo: - %s + %s", after.without(undone), undone.without(after))
	m.expected.laterRunWrote(after, undone)
	m.written.undone(plan, after, undone)
	clear(m.owed)
}

// tryUndo undoes the last apply, and then puts the sandbox and the journal back as they were.
func (m *modelRun) tryUndo(before modelListing) {
	applied, folder := m.Domain(domain), filepath.Join(m.t.TempDir(), "copy")
	m.must(os.CopyFS(folder, os.DirFS(m.Vars["HOVER_BACKUP_DIR"])))
	m.undoIn(folder, before)
	m.Edit(domain, func(d *sandbox.Domain) { d.Records = applied.Records })
}

// undoIn undoes the last apply of a history, and expects the records from before it.
func (m *modelRun) undoIn(folder string, before modelListing) {
	getenv := func(name string) string {
		return cmp.Or(map[string]string{"HOVER_BACKUP_DIR": folder}[name], m.Vars[name])
	}
	var output bytes.Buffer
	status := cli.Run(m.t.Context(), []string{"undo", "--label", m.Vars["HOVER_RUN_LABEL"], "--yes"}, cli.Environment{
		Clock: clock.System{}, Getenv: getenv, Stdout: &output, Stderr: &output,
	})
	require.Zero(m.t, status, output.String())
	require.Equal(m.t, before.served(), modelListingOf(m.Domain(domain)).served(), output.String())
}

// excuses reports whether an error of an apply follows from what the model did to it.
func (m *modelRun) excuses(failure modelDiagnostic, editedSincePlan, struck bool) bool {
	says := func(phrase string) bool { return strings.Contains(failure.Summary+failure.Detail, phrase) }
	switch {
	case says("inconsistent"):
		// This is how a new record set refuses to overwrite a value that its plan did not list.
		return editedSincePlan && says("previous_values")
	case says("Someone edited"):
		return editedSincePlan
	case says("would share its name"):
		// A create can take the one slot that the delete needs, or wait for a delete that failed.
		return struck || editedSincePlan || m.Env["TF_CLI_ARGS_apply"] != ""
	default:
		return struck || ((says("does not declare") || says("Cannot stop ignoring")) && (editedSincePlan || m.config.hasLateScope()))
	}
}

// modelMishap is what befalls an apply at one of its writes.
type modelMishap struct {
	kind  string
	write int
}

const (
	modelKillBefore = "a kill before"
	modelKillAfter  = "a kill after"
	modelInterrupt  = "Ctrl-C at"
	modelRefusal    = "a refusal of"
	modelLostReply  = "a lost reply to"
)

func (mishap modelMishap) kills() bool {
	return mishap.kind == modelKillBefore || mishap.kind == modelKillAfter
}

var modelMishaps = []string{"", "", modelKillBefore, modelKillAfter, modelKillAfter, modelInterrupt, modelRefusal, modelLostReply}

// applySaved applies the saved plan, and watches each write.
func (m *modelRun) applySaved(mishap modelMishap) (a modelApply) {
	kills, stateFile := mishap.kills(), m.stateFile()
	// With more slots, a kill could find the CLI writing its state, which is not ours to survive.
	m.Env["TF_CLI_ARGS_apply"] = ""
	if kills {
		m.Env["TF_CLI_ARGS_apply"] = "-parallelism=1"
	}
	m.Vars["HOVER_RUN_LABEL"] = backup.NewID()
	m.Env["HOVER_RUN_LABEL"] = m.Vars["HOVER_RUN_LABEL"]
	var printed bytes.Buffer
	cmd := m.Command(m.t.Context(), m.CLI, "apply", "-json", "saved.plan")
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = &printed, &printed, &syscall.SysProcAttr{Setpgid: true}
	if kills {
		m.must(buildMirror())
		cmd.Env = append(cmd.Env, "TF_REATTACH_PROVIDERS=")
	}
	m.tell("apply %s", m.Env["TF_CLI_ARGS_apply"])

	var mu sync.Mutex
	a.moments = []modelListing{m.listing()}
	write := func(w http.ResponseWriter, handle func() *httptest.ResponseRecorder) {
		mu.Lock()
		defer mu.Unlock()
		observed := func() *httptest.ResponseRecorder {
			reply := handle()
			if now := modelListingOf(m.Domain(domain)); !slices.Equal(now, a.moments[len(a.moments)-1]) {
				a.moments = append(a.moments, now)
			}
			return reply
		}
		if mishap.kind == "" || a.struck || len(a.moments) != mishap.write {
			modelPassOn(w, observed)
			return
		}
		if kills {
			// The request goes through first, to show what it does. One that does nothing, such as one without a token, is not the write.
			before := m.Domain(domain)
			reply := observed()
			if len(a.moments) == mishap.write {
				modelPassOn(w, func() *httptest.ResponseRecorder { return reply })
				return
			}
			a.killedAt = &modelWrite{before: a.moments[mishap.write-1], after: a.moments[mishap.write], hasNoOutcome: true}
			if mishap.kind == modelKillBefore {
				m.Edit(domain, func(d *sandbox.Domain) { d.Records = before.Records })
				a.moments = a.moments[:mishap.write]
			}
		}
		a.struck = true
		m.tell("  with %s write %d", mishap.kind, mishap.write)
		mishap.strike(cmd.Process.Pid, w, observed)
	}
	m.Inject(func(r sandbox.Request) sandbox.Fault {
		if r.IsWrite() {
			return write
		}
		return nil
	})
	defer m.Inject(nil)
	mu.Lock()
	err := cmd.Start()
	mu.Unlock()
	m.must(err)
	_ = cmd.Wait() // the output tells how it ended
	mu.Lock()
	defer mu.Unlock()
	a.output, a.state = printed.String(), m.stateObjects()
	a.savedState = a.killedAt == nil || !bytes.Equal(stateFile, m.stateFile())
	return a
}

func (mishap modelMishap) strike(pid int, w http.ResponseWriter, handle func() *httptest.ResponseRecorder) {
	switch mishap.kind {
	case modelKillBefore, modelKillAfter:
		_ = syscall.Kill(-pid, syscall.SIGKILL) // it is waiting for this reply, so it is there
		sandbox.Drop(w, nil)
	case modelInterrupt:
		_ = syscall.Kill(-pid, syscall.SIGINT)
		modelPassOn(w, handle)
	case modelRefusal:
		sandbox.Respond(http.StatusUnprocessableEntity, `{"succeeded":false,"errors":[]}`)(w, handle)
	case modelLostReply:
		sandbox.AfterEffect(sandbox.Drop)(w, handle)
	}
}

func modelPassOn(w http.ResponseWriter, handle func() *httptest.ResponseRecorder) {
	reply := handle()
	maps.Copy(w.Header(), reply.Header())
	w.WriteHeader(reply.Code)
	_, _ = w.Write(reply.Body.Bytes()) // the client may have left
}

// byHand makes an edit in the control panel.
func (m *modelRun) byHand(edit func(records []sandbox.Record) []sandbox.Record) {
	before := m.listing()
	m.Edit(domain, func(d *sandbox.Domain) { d.Records = edit(d.Records) })
	came, went := m.listing().without(before), before.without(m.listing())
	m.tell("By hand: - %s + %s", went, came)
	for _, e := range slices.Concat(came, went) {
		m.written.editedByHand(e.modelSet)
		maps.DeleteFunc(m.owed, func(v modelValue, _ bool) bool { return v.modelSet == e.modelSet })
	}
}

func (m *modelRun) deleteByHand(entries modelListing) {
	m.byHand(func(records []sandbox.Record) []sandbox.Record {
		return slices.DeleteFunc(records, func(r sandbox.Record) bool {
			return slices.ContainsFunc(entries, func(e modelEntry) bool { return e.id == r.ID })
		})
	})
}

// editByHand adds, deletes, changes, copies or retypes a record. It keeps the CNAME rule, as the panel may.
// It mostly picks a record that isTarget, which may be nil, accepts.
func (m *modelRun) editByHand(isTarget func(modelEntry) bool) {
	live := m.listing()
	targets := live
	if isTarget != nil && slices.ContainsFunc(live, isTarget) && !m.dice.oneIn(3) {
		targets = live.where(isTarget)
	}
	var near []modelValue
	for _, e := range targets {
		near = append(near, e.modelValue)
	}
	d, typed := m.dice, m.dice.valueNear(near)
	m.byHand(func(records []sandbox.Record) []sandbox.Record {
		if len(records) == 0 || d.oneIn(4) {
			if slices.ContainsFunc(live, func(e modelEntry) bool { return e.excludes(typed) }) {
				return records
			}
			return append(records, sandbox.Record{Name: typed.name, Type: typed.kind, Content: typed.content, TTL: m.config.record(typed).ttl})
		}
		i := slices.Index(live, modelPick(d, targets))
		r := &records[i]
		edit := func(content string, ttl int64) {
			if content == r.Content && ttl == r.TTL {
				return // the oracle would see no edit, and yet a default would lose its mark
			}
			r.Content, r.TTL, r.IsDefault = content, ttl, false
			if m.quirks.NewIDOnUpdate {
				r.ID = ""
			}
		}
		modelPick(d, []func(){
			func() { records = slices.Delete(records, i, i+1) },
			func() { edit(modelPick(d, modelContents[r.Type]), r.TTL) },
			func() { edit(r.Content, modelPick(d, modelTTLs)) },
			func() { r.ID, r.IsDefault = "", false },
			func() {
				// A copy of a default is the user's own record, or not, by whether the default is still there.
				if !r.IsDefault {
					records = append(records, sandbox.Record{Name: r.Name, Type: r.Type, Content: r.Content, TTL: r.TTL})
				}
			},
		})()
		return records
	})
}
