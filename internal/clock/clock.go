// Package clock lets tests pass through waits without spending the time.
package clock

import (
	"context"
	"sync"
	"time"
)

// Clock tells the time and waits.
type Clock interface {
	Now() time.Time
	// Sleep returns the context's error as soon as the context ends.
	Sleep(ctx context.Context, d time.Duration) error
	// After limits a wait for something that really happens: another process, goroutine or server.
	After(d time.Duration) <-chan time.Time
}

// System is the machine's clock.
type System struct{}

func (System) Now() time.Time { return time.Now() }

func (System) After(d time.Duration) <-chan time.Time { return time.After(d) }

func (System) Sleep(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return ctx.Err()
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

// Fake stands still until someone sleeps, and then jumps.
type Fake struct {
	mu  sync.Mutex
	now time.Time
}

// NewFake starts on a whole minute, which is also the start of a TOTP period.
func NewFake() *Fake {
	return &Fake{now: time.Date(2026, time.March, 1, 12, 0, 0, 0, time.UTC)}
}

func (f *Fake) Now() time.Time {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.now
}

func (f *Fake) Sleep(ctx context.Context, d time.Duration) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	f.Advance(d)
	return nil
}

// After takes real time, since a jump would not bring on what is waited for.
// A test that is about the limit injects its own Clock.
func (*Fake) After(d time.Duration) <-chan time.Time { return time.After(d) }

// Advance moves the time forward.
func (f *Fake) Advance(d time.Duration) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.now = f.now.Add(max(d, 0))
}
