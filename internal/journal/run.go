package journal

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// Run is one apply or one command.
type Run struct {
	Start
	// Lines are what it found and wrote, in order. Writes that had no effect are in Refused instead.
	Lines   []Line
	Refused []Write
	// Covered is an undo's. Finished is a restore's, or an undo's of release 0.3.0.
	Covered  []Covered
	Finished bool
	// StillGoing means that a process of the run was alive when its journal was read.
	StillGoing bool
	// Incomplete means that the run made writes that the journal lacks.
	Incomplete bool
	// Err is set where one of its files cannot be read. The rest then holds at most its start.
	Err error
}

// Read gives the part of a run that one file holds. It skips a last line that a kill cut short.
// Beside an error it gives the start, if that could be read.
func Read(file []byte) (run Run, err error) {
	writes, failed, number := map[int]*Write{}, map[*Write]bool{}, 0
	for text := range bytes.Lines(file) {
		var line Line
		number++
		switch err := json.Unmarshal(text, &line); {
		case err != nil && !bytes.HasSuffix(text, []byte("\n")), len(bytes.TrimSpace(text)) == 0:
		case err != nil:
			return Run{Start: run.Start}, fmt.Errorf("line %d is damaged", number)
		case line.Start != nil && line.Start.Format != Format:
			return Run{}, fmt.Errorf("it is of format %d, and this release reads format %d; use a newer release", line.Start.Format, Format)
		case line.Start != nil:
			run.Start = *line.Start
		case line.Found != nil:
			run.Lines = append(run.Lines, line)
		case line.Write != nil && !line.Write.hasRequiredValues():
			return Run{Start: run.Start}, fmt.Errorf("line %d lacks a value", number)
		case line.Write != nil:
			line.Write.Unconfirmed = true // until its outcome follows
			writes[line.Write.Number] = line.Write
			run.Incomplete = run.Incomplete || line.Write.Number != len(writes) // a line was removed
			run.Lines = append(run.Lines, line)
		case line.Outcome != nil && writes[line.Outcome.Write] != nil:
			write := writes[line.Outcome.Write]
			write.Unconfirmed = false
			write.New = cmp.Or(line.Outcome.Stored, write.New)
			failed[write] = !line.Outcome.Done
		case line.Outcome != nil: // its write was removed
			run.Incomplete = true
		case line.Covered != nil:
			run.Covered = append(run.Covered, *line.Covered)
		case line.Finished:
			run.Finished = true
		}
	}
	if run.ID == "" {
		return Run{}, errors.New("it lacks the line that starts a journal")
	}
	run.setAside(failed)
	return run, nil
}

// Join adds the part that a later process of the run wrote. Processes take turns at a domain, so time orders their writes.
func (r *Run) Join(later Run) {
	r.Lines, r.Refused = append(r.Lines, later.Lines...), append(r.Refused, later.Refused...)
	r.Finished, r.Restores = r.Finished || later.Finished, cmp.Or(later.Restores, r.Restores)
	r.Incomplete, r.StillGoing = r.Incomplete || later.Incomplete, r.StillGoing || later.StillGoing
	slices.SortStableFunc(r.Lines, func(a, b Line) int { return a.time().Compare(b.time()) })
}

func (l Line) time() time.Time {
	if l.Found != nil {
		return l.Found.Time
	}
	return l.Write.Time
}

func (l Line) domain() string {
	if l.Found != nil {
		return l.Found.Domain
	}
	return l.Write.Domain
}

// Writes gives the run's writes in order.
func (r Run) Writes() (writes []Write) {
	for _, line := range r.Lines {
		if line.Write != nil {
			writes = append(writes, *line.Write)
		}
	}
	return writes
}

// ByDomain splits what the run found, wrote and covered.
func (r Run) ByDomain() map[string]Run {
	parts := map[string]Run{}
	edit := func(domain string, change func(*Run)) {
		part := parts[domain]
		part.Start = r.Start
		change(&part)
		parts[domain] = part
	}
	for _, line := range r.Lines {
		edit(line.domain(), func(part *Run) { part.Lines = append(part.Lines, line) })
	}
	for _, w := range r.Refused {
		edit(w.Domain, func(part *Run) { part.Refused = append(part.Refused, w) })
	}
	for _, c := range r.Covered {
		edit(c.Domain, func(part *Run) { part.Covered = append(part.Covered, c) })
	}
	return parts
}

// Attempts counts the writes that the run sent to each domain. A count only grows, since it includes those that had no effect.
func (r Run) Attempts() map[string]int {
	counts := map[string]int{}
	for _, w := range append(r.Writes(), r.Refused...) {
		counts[w.Domain]++
	}
	return counts
}

// WritesTo gives what runs wrote to one subject of a domain, in order.
func WritesTo(runs []Run, domain string, subject Subject) (writes []Write) {
	for _, run := range runs {
		writes = append(writes, slices.DeleteFunc(run.Writes(), func(w Write) bool { return w.Domain != domain || w.Subject != subject })...)
	}
	return writes
}

// End is the time of the run's last write.
func (r Run) End() time.Time {
	if len(r.Lines) == 0 {
		return r.Time
	}
	return r.Lines[len(r.Lines)-1].time()
}

// Domains gives the sorted domains that the runs wrote to.
func Domains(runs ...Run) (domains []string) {
	for _, run := range runs {
		for _, write := range run.Writes() {
			domains = append(domains, write.Domain)
		}
	}
	slices.Sort(domains)
	return slices.Compact(domains)
}

func (w Write) hasRequiredValues() bool {
	lacksSwitch := func(v *Value) bool { return v != nil && v.On == nil }
	switch w.Subject {
	case Record:
		return w.Old != nil || w.New != nil
	case Locked, AutoRenew, WhoisPrivacy:
		return w.New != nil && !lacksSwitch(w.Old) && !lacksSwitch(w.New)
	default:
		return w.New != nil
	}
}

// Change gives what a write to a record does.
func (w Write) Change() (change reconcile.Change) {
	if w.Old != nil {
		change.Old = new(w.Old.Entry().Record)
	}
	if w.New != nil {
		change.New = new(w.New.Entry().Record)
	}
	return change
}

// String is one line that starts with +, - or ~, and is safe to print.
func (w Write) String() string {
	if w.Subject == Record {
		return w.Change().String()
	}
	return fmt.Sprintf("~ %s %s -> %s", record.Printable(string(w.Subject)), w.Old, w.New)
}

// String describes nameservers, a setting or a forward, and is safe to print.
func (v *Value) String() string {
	switch {
	case v == nil:
		return "(none)"
	case v.On != nil:
		return strconv.FormatBool(*v.On)
	case v.Stealth:
		return record.Printable(v.URL) + " (stealth)"
	default:
		return record.Printable(v.URL + strings.Join(v.Hosts, ", "))
	}
}
