package account

import (
	"context"
	"time"
)

// turn is a mutex that serves in order of arrival, and whose wait ends with the context.
type turn chan struct{}

func newTurn() turn { return make(turn, 1) }

func (t turn) do(ctx context.Context, work func() error) error {
	select {
	case t <- struct{}{}:
		defer func() { <-t }()
		return work()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// once reads a value for all who ask. A failure is kept too, or each of a
// hundred resources would spend the whole retry budget again.
type once[T any] struct {
	turn  turn
	read  func(context.Context) (T, error)
	done  bool
	value T
	err   error
}

func newOnce[T any](read func(context.Context) (T, error)) *once[T] {
	return &once[T]{turn: newTurn(), read: read}
}

func (o *once[T]) get(ctx context.Context) (value T, err error) {
	err = o.turn.do(ctx, func() error {
		if !o.done {
			o.value, o.err = o.read(ctx)
			o.done = ctx.Err() == nil
		}
		value = o.value
		return o.err
	})
	return value, err
}

// outlast gives a context that ends a grace period after ctx does, for the
// little that must be finished even after Ctrl-C.
func outlast(ctx context.Context, grace time.Duration) (context.Context, context.CancelFunc) {
	longer, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return longer, func() { stop(); cancel() }
}
