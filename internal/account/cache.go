package account

import (
	"context"
	"sync"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/clock"
	"golang.org/x/sync/semaphore"
)

// failureAge is how long a failed read answers for later ones. Without it, each of
// a hundred callers would spend the whole retry budget again.
const failureAge = 30 * time.Second

// cache holds one value for all who ask, and lets one of them read it at a time.
// Callers share the value, so they never change what it points to.
type cache[T any] struct {
	clock   clock.Clock
	reading *semaphore.Weighted

	mu       sync.Mutex
	value    T
	failure  error
	failedAt time.Time
}

func newCache[T any](clk clock.Clock) *cache[T] {
	return &cache[T]{clock: clk, reading: semaphore.NewWeighted(1)}
}

// get gives the value if usable accepts it, and otherwise a recent failure or what read gives.
// Usable must refuse the zero value.
func (c *cache[T]) get(ctx context.Context, usable func(T) bool, read func(context.Context) (T, error)) (value T, err error) {
	if cached := c.peek(); usable(cached) {
		return cached, nil
	}
	if err := c.reading.Acquire(ctx, 1); err != nil {
		return value, err
	}
	defer c.reading.Release(1)
	if cached := c.peek(); usable(cached) {
		return cached, nil
	}
	if err := c.recentFailure(); err != nil {
		return value, err
	}
	return c.reload(ctx, read)
}

// reload reads whatever the cache holds. A failure leaves the old value.
func (c *cache[T]) reload(ctx context.Context, read func(context.Context) (T, error)) (value T, err error) {
	fresh, err := read(ctx)
	c.mu.Lock()
	defer c.mu.Unlock()
	if err == nil {
		c.value, c.failure = fresh, nil
		return fresh, nil
	}
	if ctx.Err() == nil {
		c.failure, c.failedAt = err, c.clock.Now()
	}
	return value, err
}

func (c *cache[T]) recentFailure() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.clock.Now().Sub(c.failedAt) >= failureAge {
		return nil
	}
	return c.failure
}

// peek gives the value however old it is.
func (c *cache[T]) peek() T {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.value
}

func (c *cache[T]) edit(edit func(*T)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	edit(&c.value)
}
