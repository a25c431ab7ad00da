package hover

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/clock"
	"golang.org/x/time/rate"
)

const (
	// MaxAttempts and RetryBudget each bound the repeating of one call.
	MaxAttempts = 6
	RetryBudget = 2 * time.Minute

	firstBackoff      = 500 * time.Millisecond
	longestRetryAfter = 24 * time.Hour
)

// Backoff spaces the attempts of one call.
type Backoff struct {
	clock    clock.Clock
	logger   *slog.Logger
	deadline time.Time
	failures int
}

// NewBackoff starts the budget.
func (c *Client) NewBackoff() *Backoff {
	return &Backoff{clock: c.options.Clock, logger: c.options.Logger, deadline: c.options.Clock.Now().Add(RetryBudget)}
}

// Wait sleeps until the next attempt is due. Where none is left, it returns the failure.
func (b *Backoff) Wait(ctx context.Context, failure error) error {
	pause := firstBackoff << b.failures
	pause += rand.N(pause / 4) // parallel resources should not come back in step
	if throttled, ok := errors.AsType[*ThrottledError](failure); ok {
		pause = max(pause, throttled.RetryAfter)
	}
	if unavailable, ok := errors.AsType[*UnavailableError](failure); ok {
		pause = max(pause, unavailable.retryAfter)
	}
	if b.failures++; b.failures >= MaxAttempts || b.clock.Now().Add(pause).After(b.deadline) {
		return failure
	}
	b.logger.InfoContext(ctx, "Waiting to try Hover again", "wait", pause.Round(time.Millisecond), "cause", failure)
	return b.clock.Sleep(ctx, pause)
}

// retryAfter measures a date against the server's own clock, which may differ from ours.
func retryAfter(header http.Header, now time.Time) time.Duration {
	value := strings.TrimSpace(header.Get("Retry-After"))
	if seconds, err := strconv.ParseUint(value, 10, 64); err == nil {
		return time.Duration(min(seconds, uint64(longestRetryAfter/time.Second))) * time.Second
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	if serverNow, err := http.ParseTime(header.Get("Date")); err == nil {
		now = serverNow
	}
	return min(max(until.Sub(now), 0), longestRetryAfter)
}

// pacer keeps all of a client's requests to the rate, and quiet during a Retry-After.
type pacer struct {
	limiter *rate.Limiter
	clock   clock.Clock

	mu        sync.Mutex
	heldUntil time.Time
}

func (p *pacer) holdFor(d time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if until := p.clock.Now().Add(d); until.After(p.heldUntil) {
		p.heldUntil = until
	}
}

func (p *pacer) wait(ctx context.Context, req request) error {
	p.mu.Lock()
	now := p.clock.Now()
	held := p.heldUntil.Sub(now)
	p.mu.Unlock()
	if held > RetryBudget {
		return &ThrottledError{Call: req.String(), RetryAfter: held, At: now}
	}
	if err := p.clock.Sleep(ctx, held); err != nil {
		return err
	}
	now = p.clock.Now()
	return p.clock.Sleep(ctx, p.limiter.ReserveN(now, 1).DelayFrom(now))
}
