package provider

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"
)

type contextKey struct{}

func TestContextLetsGoOfItsValuesWhenTheCallEnds(t *testing.T) {
	kept, err := withReleasableContext(context.WithValue(t.Context(), contextKey{}, "logger"), 0,
		func(ctx context.Context, _ int) (context.Context, error) {
			require.Equal(t, "logger", ctx.Value(contextKey{}))
			return ctx, ctx.Err()
		})
	require.NoError(t, err)
	require.Nil(t, kept.Value(contextKey{}))
	require.ErrorIs(t, kept.Err(), context.Canceled)
}

func TestContextEndsWithItsSource(t *testing.T) {
	source, cancel := context.WithCancel(t.Context())
	_, err := withReleasableContext(source, 0, func(ctx context.Context, _ int) (int, error) {
		derived, stop := context.WithCancel(ctx)
		defer stop()
		cancel()
		<-derived.Done()
		return 0, derived.Err()
	})
	require.ErrorIs(t, err, context.Canceled)
}
