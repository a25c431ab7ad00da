// Package parentrun names the Terraform process that started this one. Each provider
// alias is a process of its own, and this is how they know that they belong to one run.
package parentrun

import (
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

const pollInterval = 250 * time.Millisecond

// ID is the same in all processes that one parent has started in one folder. It is "" where the system does not tell.
func ID() string {
	// A process id alone would not do, since the system gives it out again.
	started, err := startTime(os.Getppid())
	if err != nil {
		return ""
	}
	host, _ := os.Hostname()
	folder, _ := os.Getwd()
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %d %s", host, folder, os.Getppid(), started))
	return strings.ToLower(base32.StdEncoding.EncodeToString(sum[:5]))
}

// Process names the parent in a way that IsAlive takes. It is "" where the system does not tell.
func Process() string { return nameOf(os.Getppid()) }

// IsAlive reports whether a process that Process has named is still running on this machine.
func IsAlive(process string) bool {
	number, _, _ := strings.Cut(process, "-")
	pid, err := strconv.Atoi(number)
	return err == nil && nameOf(pid) == process
}

func nameOf(pid int) string {
	started, err := startTime(pid)
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%d-%.8x", pid, sha256.Sum256([]byte(started)))
}

// Ended is closed soon after the parent has ended. A Terraform that is killed leaves its providers running.
func Ended() <-chan struct{} {
	ended, parent := make(chan struct{}), Process()
	go func() {
		defer close(ended)
		for Process() == parent {
			time.Sleep(pollInterval)
		}
	}()
	return ended
}
