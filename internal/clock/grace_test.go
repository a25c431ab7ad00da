package clock_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/clock"
	"github.com/stretchr/testify/require"
)

func TestGracePeriodStartsWhenTheParentEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		parent, cancelParent := context.WithTimeout(t.Context(), time.Hour)
		defer cancelParent()
		ctx, cancel := clock.WithGracePeriod(parent, time.Minute)
		defer cancel()
		<-ctx.Done()
		require.Equal(t, time.Hour+time.Minute, time.Since(start))

		ctx, cancel = clock.WithGracePeriod(parent, time.Minute)
		require.NoError(t, ctx.Err())
		cancel()
		require.ErrorIs(t, ctx.Err(), context.Canceled)
	})
}
