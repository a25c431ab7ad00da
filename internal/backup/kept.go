package backup

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// keptFolder holds the notes in which a plan tells its apply that another resource keeps a record.
const keptFolder = "kept"

// KeptNote names one plan's note for one Terraform object.
type KeptNote struct {
	Object string
	// Number tells apart the notes of several plans that have not been applied.
	Number int
}

// Kept is one line of a note: a record's digest, and the object that may keep the record.
type Kept struct{ Digest, By string }

// keptPath hashes the name, since that comes from Terraform's state.
func (s *Store) keptPath(note KeptNote) (string, error) {
	dir, err := s.below(keptFolder)
	return filepath.Join(dir, fmt.Sprintf("%.16x-%d", sha256.Sum256([]byte(note.Object)), note.Number)), err
}

// FreeKeptNumber gives the lowest number that no note of the object has.
func (s *Store) FreeKeptNumber(object string) (number int) {
	for ; ; number++ {
		path, err := s.keptPath(KeptNote{object, number})
		if _, missing := os.Stat(path); err != nil || missing != nil {
			return number
		}
	}
}

// NoteKept adds a line to a note. It fails where the store is off.
func (s *Store) NoteKept(note KeptNote, kept Kept) error {
	path, err := s.keptPath(note)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, kept.Digest, kept.By)
	return errors.Join(err, file.Close(), os.Chtimes(path, s.clock.Now(), s.clock.Now()))
}

// TakeKept gives the lines of a note, and removes it. A note that cannot be read and removed gives none.
func (s *Store) TakeKept(note KeptNote) (lines []Kept) {
	path, err := s.keptPath(note)
	if err != nil {
		return nil
	}
	text, err := os.ReadFile(path)
	if err != nil || os.Remove(path) != nil {
		return nil
	}
	for line := range strings.Lines(string(text)) {
		digest, by, _ := strings.Cut(strings.TrimSpace(line), " ")
		lines = append(lines, Kept{digest, by})
	}
	return lines
}

// pruneKept removes the old notes of plans that were never applied.
func (s *Store) pruneKept() {
	dir, err := s.below(keptFolder)
	if err != nil {
		return
	}
	entries, _ := os.ReadDir(dir) // a folder that cannot be listed is left as it is
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && s.clock.Now().Sub(info.ModTime()) > keptFor {
			_ = os.Remove(filepath.Join(dir, entry.Name())) // the next run tries again
		}
	}
}
