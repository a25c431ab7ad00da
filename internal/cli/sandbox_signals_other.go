//go:build !unix

package cli

import (
	"os"
	"os/exec"
)

// prepareSignals passes nothing on: Windows gives Ctrl-C to every process of the console.
func prepareSignals(*exec.Cmd) (pass func(os.Signal)) { return func(os.Signal) {} }
