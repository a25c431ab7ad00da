package backup

import (
	"os"
	"runtime"

	"github.com/gofrs/flock"
)

// LockJournals has each journal stay locked until this process ends or the channel, which may be nil, is closed.
// That tells others that the run is still going. It is for a process that makes one run. Call it before any write.
func (s *Store) LockJournals(runEnded <-chan struct{}) { s.locksJournals, s.runEnded = true, runEnded }

func journalLock(path string, flag int) *flock.Flock {
	if runtime.GOOS == "windows" {
		path += ":lock" // a second stream of the file, since a lock there keeps readers out
	}
	return flock.New(path, flock.SetFlag(flag))
}

// lock waits only for a reader's isLocked. Where the file system has no locks, the run counts as ended.
func (j *Journal) lock() {
	if !j.store.locksJournals {
		return
	}
	held := journalLock(j.path, os.O_CREATE|os.O_RDWR)
	_ = held.Lock()
	go func() {
		<-j.store.runEnded
		_ = held.Close()
	}()
}

func isLocked(path string) bool {
	probe := journalLock(path, os.O_RDONLY)
	defer func() { _ = probe.Close() }() // it wrote nothing
	isFree, err := probe.TryRLock()
	return err == nil && !isFree
}
