// Package userdir handles the folders that a user names in a setting, and the
// private files that we keep in them.
package userdir

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Expand replaces the "~" of "~", "~/dir" and "~\dir" with the home folder, since
// no shell does so in a Terraform argument or a quoted variable. Any other
// setting comes back as it is.
func Expand(setting string) (string, error) {
	rest, inHome := strings.CutPrefix(setting, "~")
	if !inHome || (rest != "" && rest[0] != '/' && rest[0] != '\\') {
		return setting, nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("%q is in the home folder, but %w; give the full path", setting, err)
	}
	if strings.HasPrefix(rest, `\`) {
		rest = strings.ReplaceAll(rest, `\`, "/")
	}
	return filepath.Join(home, rest), nil
}

// WriteFile replaces the file in one step, so that no reader sees half of it,
// and creates its folder if need be. Only the user can read either.
// A killed writer can leave a file whose name starts with ".writing-".
func WriteFile(path string, data []byte) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	temporary, err := os.CreateTemp(dir, ".writing-*") // mode 0600
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temporary.Name()) }() // gone already after the rename
	_, err = temporary.Write(data)
	// A restore point must outlast a power cut, as the write at Hover that follows it does.
	if err = errors.Join(err, temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), path)
}
