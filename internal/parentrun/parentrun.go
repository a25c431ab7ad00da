// Package parentrun names the Terraform process that started this one. Each provider
// alias is a process of its own, and this is how they know that they belong to one run.
package parentrun

import (
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"os"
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

// Ended is closed soon after the parent has ended. A Terraform that is killed leaves its providers running.
func Ended() <-chan struct{} {
	ended, parent := make(chan struct{}), os.Getppid()
	started, _ := startTime(parent) // where the system does not tell, it stays ""
	go func() {
		defer close(ended)
		for os.Getppid() == parent {
			if now, _ := startTime(parent); now != started {
				return // Windows goes on giving the id of a parent that is gone
			}
			time.Sleep(pollInterval)
		}
	}()
	return ended
}
