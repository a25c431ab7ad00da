package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// showRuns is history without a domain. It sends no request.
func showRuns(env Environment, asJSON bool) error {
	store, err := env.store()
	if err != nil {
		return err
	}
	list, err := listRuns(env, store)
	if err != nil {
		return err
	}
	if len(list.listed()) == 0 {
		env.say("Note: %s", list.noRuns())
	}
	var failures []error
	for _, run := range list.listed() {
		failures = append(failures, run.Err)
		if run.Incomplete {
			env.say("Warning: %v", list.incomplete(run))
		}
	}
	if asJSON {
		failures = append(failures, list.writeJSON(env.Stdout))
	} else {
		env.print(list.text(list.listed()))
	}
	return errors.Join(failures...)
}

func (l runList) incomplete(run journal.Run) error {
	return fmt.Errorf("the journal of run %s is incomplete, as when the disk fills up, so undo cannot reverse all of it. %s",
		run.ID, l.restoreAdvice(run))
}

func (l runList) text(runs []journal.Run) string {
	var blocks []string
	for _, run := range runs {
		var text strings.Builder
		fmt.Fprintf(&text, "%s  %s  %s  %s\n", run.ID, run.Time.Format(pointTimeLayout), record.Printable(run.Origin),
			record.Printable(run.Folder))
		if run.Label != "" {
			fmt.Fprintf(&text, "  (label %q)\n", run.Label)
		}
		if len(run.Undoes) > 0 {
			fmt.Fprintf(&text, "  (undoes %s)\n", record.Printable(strings.Join(run.Undoes, ", ")))
		}
		if by := l.UndoneBy(run); by != "" {
			fmt.Fprintf(&text, "  (undone by %s)\n", by)
		}
		if run.StillGoing {
			text.WriteString("  (still going)\n")
		}
		if run.Err != nil {
			text.WriteString("  (its journal cannot be read)\n")
		}
		if run.Incomplete {
			text.WriteString("  (incomplete: it wrote more than is listed here)\n")
		}
		byDomain := map[string][]string{}
		for _, write := range run.Writes() {
			line := "    " + write.String()
			if write.Unconfirmed {
				line += "  (may not have taken effect)"
			}
			byDomain[write.Domain] = append(byDomain[write.Domain], line)
		}
		for _, domain := range journal.Domains(run) {
			fmt.Fprintf(&text, "  %s\n%s\n", record.Printable(domain), strings.Join(byDomain[domain], "\n"))
		}
		blocks = append(blocks, text.String())
	}
	return strings.Join(blocks, "\n")
}

func (l runList) writeJSON(out io.Writer) error {
	type jsonChange struct {
		Domain    string          `json:"domain"`
		Subject   journal.Subject `json:"subject"`
		Action    string          `json:"action"`
		Before    *journal.Value  `json:"before"`
		After     *journal.Value  `json:"after"`
		Confirmed bool            `json:"confirmed"`
	}
	type jsonRun struct {
		ID         string       `json:"id"`
		Time       time.Time    `json:"time"`
		Origin     string       `json:"origin"`
		Folder     string       `json:"folder"`
		Label      string       `json:"label"`
		Incomplete bool         `json:"incomplete"`
		Changes    []jsonChange `json:"changes"`
	}
	runs := []jsonRun{}
	for _, run := range l.listed() {
		shown := jsonRun{ID: run.ID, Time: run.Time, Origin: run.Origin, Folder: run.Folder, Label: run.Label, Incomplete: run.Incomplete}
		for _, w := range run.Writes() {
			shown.Changes = append(shown.Changes, jsonChange{
				w.Domain, w.Subject, actionOf(w.Old != nil, w.New != nil), w.Old, w.New, !w.Unconfirmed,
			})
		}
		runs = append(runs, shown)
	}
	return writeJSON(out, runs)
}

func actionOf(wasThere, isThere bool) string {
	switch {
	case !wasThere:
		return "added"
	case !isThere:
		return "removed"
	default:
		return "changed"
	}
}

func writeJSON[T any](out io.Writer, value T) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
