package backup

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/parentrun"
	"golang.org/x/sync/errgroup"
)

// runsFolder holds the journals, beside the domains' folders. No domain has a name without a dot.
const runsFolder = "runs"

// incompleteMark ends the name of an empty file that says that a run's journal lacks writes.
const incompleteMark = ".incomplete"

// Journal is one process's file of a run. It is safe for concurrent use.
type Journal struct {
	store *Store
	start journal.Start

	mu     sync.Mutex
	path   string
	writes int
	// failure ends the journal, so that only its last line can be cut short.
	failure  error
	isMarked bool
}

// NewJournal touches no file. Start needs its ID, Origin and Folder, and for an undo its Undoes.
func (s *Store) NewJournal(start journal.Start) *Journal { return &Journal{store: s, start: start} }

// Note stamps the lines and adds them to the file, which it creates if need be. It returns once
// a write's line is on the disk. An error is a *SaveError, and every later call gives it too.
func (j *Journal) Note(lines ...journal.Line) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.store.off || j.failure != nil {
		return j.failure
	}
	if err := j.note(lines); err != nil {
		j.failure = &SaveError{Dir: j.store.dir, Named: j.store.named, Journal: true, Err: err}
	}
	return j.failure
}

// MarkIncomplete records that a write goes ahead although Note has failed.
// The mark is an empty file, which a full disk mostly has room for.
func (j *Journal) MarkIncomplete() {
	j.mu.Lock()
	defer j.mu.Unlock()
	dir, err := j.store.RunsDir()
	if err != nil || j.isMarked {
		return
	}
	path := strings.TrimSuffix(j.path, ".jsonl")
	if path == "" {
		path = filepath.Join(dir, strings.Join([]string{j.store.clock.Now().UTC().Format(stampLayout), j.start.Origin, j.start.ID, NewID()}, "-"))
	}
	j.isMarked = os.WriteFile(path+incompleteMark, nil, 0o600) == nil // or else the next write tries again
}

func (j *Journal) note(lines []journal.Line) error {
	if j.path == "" {
		if err := j.create(); err != nil {
			return err
		}
	}
	now, writesBefore := j.store.clock.Now().UTC(), j.writes
	for _, line := range lines {
		if line.Found != nil {
			line.Found.Time = now
		}
		if line.Write != nil {
			j.writes++
			line.Write.Time, line.Write.Number = now, j.writes
		}
	}
	file, err := os.OpenFile(j.path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(encode(lines...))
	if err == nil && j.writes > writesBefore {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

func (j *Journal) create() error {
	dir, err := j.store.RunsDir()
	if err != nil {
		return err
	}
	j.store.pruneKept()
	j.start.Format, j.start.Time = journal.Format, j.store.clock.Now().UTC()
	name := j.start.ID + "-" + NewID() + ".jsonl"
	j.path, err = j.store.add(dir, j.start.Origin, name, encode(journal.Line{Start: &j.start}))
	if err == nil {
		j.lock()
	}
	return err
}

func encode(lines ...journal.Line) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	for _, line := range lines {
		_ = encoder.Encode(line) // a line holds nothing that JSON lacks
	}
	return text.Bytes()
}

// RunsDir gives the folder of the journals.
func (s *Store) RunsDir() (string, error) { return s.below(runsFolder) }

// LastStart gives the time at which the newest run of an origin began, or the zero time. It opens no journal.
func (s *Store) LastStart(origin string) time.Time {
	dir, err := s.RunsDir()
	if err != nil {
		return time.Time{}
	}
	files, _ := listFiles(dir) // a folder that cannot be listed has no runs
	if i := slices.IndexFunc(files, func(file File) bool { return file.Origin == origin }); i >= 0 {
		return files[i].Stamp
	}
	return time.Time{}
}

// Runs reads every journal, and gives the runs newest first. Some may have changed nothing.
func (s *Store) Runs() ([]journal.Run, error) { return s.RunsSince(time.Time{}) }

// RunsSince is Runs, but opens no journal that was started before a time.
func (s *Store) RunsSince(since time.Time) (runs []journal.Run, err error) {
	if s.off {
		return nil, nil
	}
	dir, err := s.RunsDir()
	if err != nil {
		return nil, err
	}
	files, err := listFiles(dir)
	files = slices.DeleteFunc(files, func(file File) bool { return file.Stamp.Before(since) })
	position := map[string]int{}
	for _, part := range slices.Backward(readJournals(files)) {
		switch i, known := position[part.ID]; {
		case !known:
			position[part.ID], runs = len(runs), append(runs, part)
		case part.Err != nil:
			runs[i] = part
		case runs[i].Err != nil:
		case runs[i].Format == 0: // so far there was only a mark
			part.Join(runs[i])
			runs[i] = part
		default:
			runs[i].Join(part)
		}
	}
	slices.Reverse(runs)
	journal.Settle(runs)
	return runs, err
}

// readJournals gives each file's part of its run, in the same order.
// It uses every core, since all the resources of a plan with drift wait for it.
func readJournals(files []File) []journal.Run {
	parts := make([]journal.Run, len(files))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range files {
		group.Go(func() error {
			parts[i] = readJournal(file)
			return nil
		})
	}
	_ = group.Wait() // each part holds its own error
	return parts
}

func readJournal(file File) journal.Run {
	byName := journal.Run{Start: journal.Start{ID: file.ID, Origin: file.Origin, Time: file.Stamp}}
	if strings.HasSuffix(file.Path, incompleteMark) {
		byName.Incomplete = true
		return byName
	}
	var run journal.Run
	stillGoing := isLocked(file.Path) // first, so that a run which has ended is read whole
	text, err := os.ReadFile(file.Path)
	if err == nil {
		run, err = journal.Read(text)
	}
	if err != nil {
		if run.Format == 0 {
			run = byName
		}
		run.Err = fmt.Errorf("the journal %s cannot be read: %w", file.Path, err)
	}
	run.ID, run.StillGoing = file.ID, stillGoing || parentrun.IsAlive(run.Terraform)
	return run
}
