package clock

import (
	"context"
	"time"
)

// WithGracePeriod returns a context that has its parent's values and ends grace
// after its parent does, or at cancel. It lets work that must not stop halfway
// outlast a Ctrl-C. The period is real time, whatever Clock the caller has.
func WithGracePeriod(parent context.Context, grace time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(parent))
	stop := context.AfterFunc(parent, func() {
		_ = System{}.Sleep(ctx, grace) // it fails only where ctx has ended already
		cancel()
	})
	return ctx, func() {
		stop()
		cancel()
	}
}
