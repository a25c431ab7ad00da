//go:build unix

package acceptance

import (
	"cmp"
	"maps"
	"regexp"
	"strconv"
	"strings"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
)

// This file runs the jobs of the example's dns.yml. It knows only the expressions that the workflow uses.

type workflowJob struct {
	If    string
	Env   map[string]string
	Steps []workflowStep
}

type workflowStep struct {
	Name, ID, If, Uses, Run string
	Env, With               map[string]string
}

// trigger is what starts a run of the workflow.
type trigger struct {
	event string
	// attempt is "" for the first.
	attempt string
	inputs  map[string]string
}

// jobContext has the values that an expression can name.
type jobContext map[string]string

var workflowExpression = regexp.MustCompile(`\$\{\{ (.*?) \}\}`)

func (c jobContext) expand(text string) string {
	return workflowExpression.ReplaceAllStringFunc(text, func(match string) string { return c.evaluate(match[4 : len(match)-3]) })
}

func (c jobContext) holds(condition string) bool {
	return c.evaluate(workflowExpression.ReplaceAllString(condition, "$1")) == "true"
}

func (c jobContext) evaluate(expression string) string {
	for _, operator := range []string{"||", "&&", "==", "!="} {
		if left, right, found := strings.Cut(expression, " "+operator+" "); found {
			a, b := c.evaluate(left), c.evaluate(right)
			results := map[string]bool{"||": a == "true" || b == "true", "&&": a == "true" && b == "true", "==": a == b, "!=": a != b}
			return strconv.FormatBool(results[operator])
		}
	}
	if strings.HasPrefix(expression, "'") {
		return strings.Trim(expression, "'")
	}
	return c[expression]
}

// runWorkflow runs the one job that the trigger starts, and gives its output and the status of its first failure.
// The provider is installed already, and a job's folders start empty.
func (p *pipeline) runWorkflow(by trigger) (output printed, status int) {
	p.t.Helper()
	var workflow struct {
		Env  map[string]string
		Jobs map[string]workflowJob
	}
	require.NoError(p.t, yaml.Unmarshal([]byte(p.read("ci/dns.yml")), &workflow))
	p.runs++
	c := jobContext{
		"github.event_name": by.event, "github.run_id": strconv.Itoa(p.runs), "github.run_attempt": cmp.Or(by.attempt, "1"),
		"always()": "true", "!cancelled()": "true", "hashFiles('plan.txt')": "a hash",
	}
	for name, value := range by.inputs {
		c["inputs."+name] = value
	}
	maps.DeleteFunc(workflow.Jobs, func(_ string, job workflowJob) bool { return !c.holds(job.If) })
	require.Len(p.t, workflow.Jobs, 1)

	outside := p.Env
	defer func() { p.Env = outside }()
	p.step(0, "rm -rf history copy")
	output.t = p.t
	for _, job := range workflow.Jobs {
		env := maps.Clone(outside)
		env["GITHUB_RUN_ID"], env["GITHUB_RUN_ATTEMPT"] = c["github.run_id"], c["github.run_attempt"]
		env["HOVER_LINT_IGNORE"] = workflow.Env["HOVER_LINT_IGNORE"]
		for name, value := range job.Env {
			env[name], c["env."+name] = c.expand(value), c.expand(value)
		}
		for _, step := range job.Steps {
			runsAfterFailure := strings.Contains(step.If, "always()") || strings.Contains(step.If, "cancelled()")
			if (status != 0 && !runsAfterFailure) || (step.If != "" && !c.holds(step.If)) {
				continue
			}
			said, stepStatus := p.runStep(step, c, env)
			output.text, status = output.text+said, cmp.Or(status, stepStatus)
			c["steps."+step.ID+".outcome"] = map[bool]string{true: "success", false: "failure"}[stepStatus == 0]
		}
	}
	return output, status
}

func (p *pipeline) runStep(step workflowStep, c jobContext, env map[string]string) (output string, status int) {
	switch {
	case strings.HasPrefix(step.Uses, "actions/checkout"):
		require.Equal(p.t, "0", step.With["fetch-depth"])
	case strings.HasPrefix(step.Uses, "actions/upload-artifact"):
		p.upload(step.With["name"], step.With["path"], workflowRun{Event: c["github.event_name"], Branch: "main", Commit: p.commit})
	case step.Name == "Install the provider":
		env["HOVER_SESSION_DIR"] = p.t.TempDir()
		c["env.HOVER_SESSION_DIR"] = env["HOVER_SESSION_DIR"]
	case step.Run != "":
		require.NotContains(p.t, step.Run, "${{", "what someone types must not become part of a script")
		p.Env = maps.Clone(env)
		if step.Env["HOVER_USERNAME"] != "" {
			maps.Copy(p.Env, p.credentials)
		}
		return p.shell(step.Run)
	}
	return "", 0
}
