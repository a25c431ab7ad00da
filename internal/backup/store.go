package backup

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/clock"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/userdir"
)

const (
	// DirVariable names the folder where backup_dir does not.
	DirVariable = "HOVER_BACKUP_DIR"
	// Off, given as the folder, keeps no points.
	Off = "off"

	keptFor     = 90 * 24 * time.Hour
	keptAtLeast = 50
	stampLayout = "20060102T150405.000Z"
)

// fileName matches the files that the store names: points, and then journals and their marks.
// No other is ever listed or removed.
var fileName = regexp.MustCompile(`^(\d{8}T\d{6}\.\d{3}Z)-([a-z]+)-([a-z2-7]{8})(?:\.zone|-[a-z2-7]{8}\.(?:jsonl|incomplete))$`)

// NewID gives a random id, as for a run.
func NewID() string { return strings.ToLower(rand.Text()[:8]) }

// SaveError says that a point was not saved, or that the journal cannot be written.
type SaveError struct {
	// Dir is "" where the user has no state folder.
	Dir string
	// Named is true where the user chose the folder.
	Named, Journal bool
	Err            error
}

func (e *SaveError) Error() string {
	if e.Journal {
		return "the journal cannot be written: " + e.Err.Error()
	}
	return "a restore point cannot be saved: " + e.Err.Error()
}

func (e *SaveError) Unwrap() error { return e.Err }

// Store holds the points of one endpoint, in a folder for each domain, and the journals of its runs.
type Store struct {
	dir, endpointKey string
	named, off       bool
	locksJournals    bool
	runEnded         <-chan struct{}
	clock            clock.Clock
	keptFromPruning  []string
}

// Open chooses the folder: setting, or else HOVER_BACKUP_DIR, or else one in
// the user's state folder. It touches no file.
func Open(setting, endpointKey string, getenv func(string) string, clk clock.Clock) (*Store, error) {
	setting = cmp.Or(strings.TrimSpace(setting), strings.TrimSpace(getenv(DirVariable)))
	store := &Store{endpointKey: endpointKey, clock: clk}
	switch {
	case strings.EqualFold(setting, Off):
		store.off = true
	case setting == "":
		store.dir = defaultDir(runtime.GOOS, getenv)
	default:
		dir, err := userdir.Expand(setting)
		if err == nil {
			dir, err = filepath.Abs(dir)
		}
		if err != nil {
			return nil, fmt.Errorf("the folder for restore points: %w", err)
		}
		store.dir, store.named = dir, true
	}
	return store, nil
}

// None is a store that is off.
func None() *Store { return &Store{off: true} }

// defaultDir avoids the cache folder, which cleaners empty. It is "" for a user without a home.
func defaultDir(goos string, getenv func(string) string) string {
	base, below := getenv("HOME"), filepath.Join(".local", "state")
	switch state := getenv("XDG_STATE_HOME"); {
	case filepath.IsAbs(state):
		base, below = state, ""
	case goos == "windows":
		base, below = getenv("APPDATA"), ""
	case goos == "darwin":
		below = filepath.Join("Library", "Application Support")
	}
	if base == "" {
		return ""
	}
	return filepath.Join(base, below, "terraform-provider-hover", "restore-points")
}

// IsOff reports whether the store keeps nothing.
func (s *Store) IsOff() bool { return s.off }

// Root is the folder that HOVER_BACKUP_DIR would name, or "" for a user without a home.
func (s *Store) Root() string { return s.dir }

// IsNamed reports whether the user chose the folder.
func (s *Store) IsNamed() bool { return s.named }

// KeepFromPruning keeps the store from removing these runs and files, which a command is about to use. Call it before any write.
func (s *Store) KeepFromPruning(idsOrPaths ...string) {
	for _, name := range idsOrPaths {
		if match := fileName.FindStringSubmatch(filepath.Base(name)); match != nil {
			name = match[3]
		}
		s.keptFromPruning = append(s.keptFromPruning, name)
	}
}

func (s *Store) below(name string) (string, error) {
	if s.dir == "" {
		return "", errors.New("there is no home folder to keep restore points in")
	}
	return filepath.Join(s.dir, s.endpointKey, name), nil
}

// Dir gives the folder of a domain's points.
func (s *Store) Dir(domain string) (string, error) {
	// The name becomes a path, and may come from Hover.
	if normal, err := record.ParseDomain(domain); err != nil || normal != domain {
		return "", fmt.Errorf("%q is not a domain in normal spelling", domain)
	}
	return s.below(domain)
}

// Save stamps the point, writes it and removes the domain's expired points. It
// gives the file's path, which is "" where the store is off. An error is a *SaveError.
func (s *Store) Save(point Point) (path string, err error) {
	if s.off {
		return "", nil
	}
	path, err = s.save(point)
	if err != nil {
		return "", &SaveError{Dir: s.dir, Named: s.named, Err: err}
	}
	return path, nil
}

func (s *Store) save(point Point) (string, error) {
	dir, err := s.Dir(point.Domain)
	if err != nil {
		return "", err
	}
	point.Time = s.clock.Now().UTC()
	// The random part keeps apart the points of processes that share no lock.
	return s.add(dir, point.Origin, NewID()+".zone", []byte(point.text()))
}

// add writes a file whose name starts with the time and the origin, and removes the folder's expired files.
func (s *Store) add(dir, origin, ending string, text []byte) (path string, err error) {
	earlier, err := listFiles(dir)
	if err != nil {
		return "", err
	}
	stamp := s.clock.Now().UTC().Truncate(time.Millisecond)
	// The newest name must be the latest file, within one tick and after the clock was set back too.
	if len(earlier) > 0 && !stamp.After(earlier[0].Stamp) {
		stamp = earlier[0].Stamp.Add(time.Millisecond)
	}
	file, isValid := parseName(dir, stamp.Format(stampLayout)+"-"+origin+"-"+ending)
	if !isValid {
		return "", fmt.Errorf("%q is not an origin", origin)
	}
	if err := userdir.WriteFile(file.Path, text); err != nil {
		return "", err
	}
	s.prune(slices.Insert(earlier, 0, file))
	return file.Path, nil
}

// prune removes what is old and has 50 newer points or runs. Routine ones never count
// against the others, which an hourly hook would otherwise push out in two days.
func (s *Store) prune(newestFirst []File) {
	deliberate, expired := 0, map[string]bool{}
	for _, file := range newestFirst {
		if _, judged := expired[file.ID]; !judged { // the files of one run go together
			newer := len(expired)
			if !journal.IsRoutine(file.Origin) {
				newer = deliberate
				deliberate++
			}
			expired[file.ID] = newer >= keptAtLeast && s.clock.Now().Sub(file.Stamp) > keptFor && !slices.Contains(s.keptFromPruning, file.ID)
		}
		if expired[file.ID] {
			_ = os.Remove(file.Path) // one file too many harms nothing, and the next save tries again
		}
	}
}

// File is a saved point or journal, as its name describes it.
type File struct {
	Path, Origin string
	// ID is the point's own, or that of the journal's run.
	ID    string
	Stamp time.Time
}

func parseName(dir, name string) (File, bool) {
	match := fileName.FindStringSubmatch(name)
	if match == nil {
		return File{}, false
	}
	stamp, err := time.Parse(stampLayout, match[1])
	return File{Path: filepath.Join(dir, name), Origin: match[2], ID: match[3], Stamp: stamp}, err == nil
}

// List gives a domain's points, newest first. It opens none of them.
func (s *Store) List(domain string) ([]File, error) {
	if s.off {
		return nil, nil
	}
	dir, err := s.Dir(domain)
	if err != nil {
		return nil, err
	}
	return listFiles(dir)
}

// Points gives the points of every domain, by domain and then newest first. It leaves out those that cannot be read.
func (s *Store) Points() iter.Seq2[File, Point] {
	return func(yield func(File, Point) bool) {
		dir, err := s.below("")
		if err != nil {
			return
		}
		folders, _ := os.ReadDir(dir) // a folder that cannot be listed has no points
		for _, folder := range folders {
			files, _ := s.List(folder.Name())
			for _, file := range files {
				if point, err := Read(file.Path, folder.Name()); err == nil && !yield(file, point) {
					return
				}
			}
		}
	}
}

func listFiles(dir string) ([]File, error) {
	entries, err := os.ReadDir(dir) // sorted by name, and so by time
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var files []File
	for _, entry := range slices.Backward(entries) {
		if file, isOurs := parseName(dir, entry.Name()); isOurs && !entry.IsDir() {
			files = append(files, file)
		}
	}
	return files, nil
}

// NoteAdded sets the Added records of a saved point.
func NoteAdded(path, domain string, added []record.Record) error {
	point, err := Read(path, domain)
	if err != nil {
		return err
	}
	point.Added = added
	return userdir.WriteFile(path, []byte(point.text()))
}
