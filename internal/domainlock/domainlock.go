// Package domainlock lets one process of a machine at a time write
// to a domain, and tells each whether another wrote since it last read.
//
// The locks are the operating system's, so they end with the process that held them.
package domainlock

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/clock"
)

const (
	// MaxWait bounds the wait for a lock. It outlasts an apply of thousands of records at the default pace.
	MaxWait = 30 * time.Minute
	// quietWait passes without a word, since most locks are held for a single request.
	quietWait    = time.Second
	pollInterval = 10 * time.Millisecond
)

// BusyError says that another process kept a domain for longer than MaxWait.
type BusyError struct {
	Domain string
	Waited time.Duration
}

func (e *BusyError) Error() string {
	return fmt.Sprintf("another process on this machine was still writing to %s after %s", e.Domain, e.Waited)
}

// Locks has the locks on the domains of one endpoint. It is safe for concurrent use.
type Locks struct {
	dir, endpointKey string
	clock            clock.Clock
	logger           *slog.Logger
	notify           func(string)
	warnUnlocked     sync.Once

	mu   sync.Mutex
	held map[string]*Lock
}

// New keeps its files below dir, the folder of the saved session. Where dir is
// "" or cannot be written, every lock is given at once and no count ever moves.
// The logger and notify may be nil.
func New(dir, endpointKey string, clk clock.Clock, logger *slog.Logger, notify func(string)) *Locks {
	if dir != "" {
		dir = filepath.Join(dir, "locks")
	}
	logger = cmp.Or(logger, slog.New(slog.DiscardHandler))
	return &Locks{dir: dir, endpointKey: endpointKey, clock: clk, logger: logger, notify: notify, held: map[string]*Lock{}}
}

// Separate gives another set of locks in the same folder. A name that is locked in one set is still free in the other.
func (l *Locks) Separate(purpose string) *Locks {
	return &Locks{dir: l.dir, endpointKey: l.endpointKey + "-" + purpose, clock: l.clock, logger: l.logger, held: map[string]*Lock{}}
}

// files are the paths of one domain. They are never removed: a process could
// otherwise lock a file that the next one no longer finds.
type files struct {
	// writer is locked by the process that writes, and next by the one process that follows it.
	writer, next, count string
}

func (l *Locks) filesOf(domain string) files {
	sum := sha256.Sum256([]byte(domain))
	stem := filepath.Join(l.dir, fmt.Sprintf("%s-%x", l.endpointKey, sum[:8]))
	return files{writer: stem + ".turn", next: stem + ".next", count: stem + ".count"}
}

// Acquire waits for the lock on a domain in normal spelling. It fails only with
// a *BusyError or the context's error. The caller releases the lock.
func (l *Locks) Acquire(ctx context.Context, domain string) (*Lock, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if l.dir == "" {
		return &Lock{locks: l}, nil
	}
	lock, err := l.acquire(ctx, domain)
	if _, busy := errors.AsType[*BusyError](err); busy || (err != nil && ctx.Err() != nil) {
		return nil, err
	}
	if err != nil {
		l.warnUnlocked.Do(func() {
			l.logger.WarnContext(ctx, "Going on without a lock against other processes", "cause", err.Error())
		})
		return &Lock{locks: l}, nil //nolint:nilerr // a folder that cannot be written must not stop a write
	}
	return lock, nil
}

// acquire takes the lock by way of the place next in line. A process that releases
// its lock and asks again at once thus goes behind the one that was waiting.
func (l *Locks) acquire(ctx context.Context, domain string) (*Lock, error) {
	paths := l.filesOf(domain)
	if err := os.MkdirAll(l.dir, 0o700); err != nil {
		return nil, err
	}
	wait := waiter{locks: l, domain: domain, quiet: l.clock.After(quietWait), limit: l.clock.After(MaxWait)}
	next := flock.New(paths.next)
	if err := wait.until(ctx, next.TryLock); err != nil {
		return nil, err
	}
	defer func() { _ = next.Close() }()

	// The count comes before the writer's file, so a count that is missing beside that file was deleted.
	if isMissing(paths.writer) && isMissing(paths.count) {
		if err := writeCount(paths.count, Count{}); err != nil {
			return nil, err
		}
	}
	lock, intact := &Lock{locks: l, domain: domain, file: flock.New(paths.writer), countPath: paths.count}, false
	err := wait.until(ctx, func() (bool, error) {
		// In one step, or SettledCounts could take this process's own lock for another's.
		l.mu.Lock()
		defer l.mu.Unlock()
		locked, err := lock.file.TryLock()
		if locked {
			lock.count, intact = readCount(paths.count)
			l.held[domain] = lock
		}
		return locked, err
	})
	if err == nil && !intact {
		lock.Advance()
	}
	return lock, err
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, os.ErrNotExist)
}

// waiter polls, because a blocking wait for a file lock cannot be cancelled.
type waiter struct {
	locks  *Locks
	domain string
	// Each fires once, for all the waits for one lock.
	quiet, limit <-chan time.Time
}

func (w *waiter) until(ctx context.Context, tryLock func() (bool, error)) error {
	for {
		if locked, err := tryLock(); locked || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-w.limit:
			return &BusyError{Domain: w.domain, Waited: MaxWait}
		case <-w.quiet:
			w.announce(ctx)
		case <-w.locks.clock.After(pollInterval):
		}
	}
}

func (w *waiter) announce(ctx context.Context) {
	text := fmt.Sprintf("Waiting up to %.0f minutes for another process on this machine to finish writing to %s.", MaxWait.Minutes(), w.domain)
	w.locks.logger.InfoContext(ctx, text)
	if w.locks.notify != nil {
		w.locks.notify(text)
	}
}

// SettledCounts gives each domain's count, to be taken before a listing. It
// neither waits nor creates a file. A domain that another process holds gets a
// count equal to no other, since that process's write may land after the listing.
func (l *Locks) SettledCounts(domains []string) map[string]Count {
	counts := make(map[string]Count, len(domains))
	for _, domain := range domains {
		counts[domain] = l.settledCount(domain)
	}
	return counts
}

func (l *Locks) settledCount(domain string) Count {
	if l.dir == "" {
		return Count{}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if own, held := l.held[domain]; held {
		return own.count
	}
	paths := l.filesOf(domain)
	lock := flock.New(paths.writer, flock.SetFlag(os.O_RDONLY))
	defer func() { _ = lock.Close() }()
	free, err := lock.TryRLock()
	if err != nil { // nobody has taken the lock yet, or nobody can
		return Count{}
	}
	if free {
		if count, intact := readCount(paths.count); intact {
			return count
		}
	}
	return uniqueCount()
}

// LastWrite gives the time at which a domain's count last moved, or the zero time if it never has.
// It neither waits nor creates a file.
func (l *Locks) LastWrite(domain string) time.Time {
	if l.dir == "" {
		return time.Time{}
	}
	path := l.filesOf(domain).count
	info, err := os.Stat(path)
	if count, _ := readCount(path); err != nil || count == (Count{}) {
		return time.Time{}
	}
	return info.ModTime()
}

// Lock is the right to write to one domain.
type Lock struct {
	locks     *Locks
	domain    string
	file      *flock.Flock // nil without locking, and once released
	countPath string
	count     Count // guarded by locks.mu
}

// Count gives the domain's count. A listing is current if the count taken before it equals this one.
func (l *Lock) Count() Count {
	l.locks.mu.Lock()
	defer l.locks.mu.Unlock()
	return l.count
}

// Advance moves the count and gives the new one. Call it before a write is
// sent, so that other processes read again even if this one is killed.
func (l *Lock) Advance() Count {
	l.locks.mu.Lock()
	defer l.locks.mu.Unlock()
	if l.file == nil {
		return l.count
	}
	next := uniqueCount()
	// A count that is gone reads as moved too, and removing needs no space on the disk.
	if err := writeCount(l.countPath, next); err != nil && os.Remove(l.countPath) != nil {
		l.locks.logger.Warn("Other processes cannot be told of this write", "domain", l.domain, "cause", err.Error())
		return l.count
	}
	// LastWrite is compared with the journal's times, so it goes by the same clock. Failing that, the file system's is close.
	_ = os.Chtimes(l.countPath, time.Time{}, l.locks.clock.Now())
	l.count = next
	return next
}

// Release gives up the lock. A second call does nothing.
func (l *Lock) Release() {
	l.locks.mu.Lock()
	defer l.locks.mu.Unlock()
	if l.file != nil {
		delete(l.locks.held, l.domain)
		_ = l.file.Close() // the process's end would release it all the same
		l.file = nil
	}
}
