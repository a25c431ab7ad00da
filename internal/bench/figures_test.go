//go:build unix

package main

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestRatioPairsTheRounds(t *testing.T) {
	require.Equal(t, 2.5, series{4, 1, 3, 2}.median())
	require.Equal(t, 2.0, series{2, 20, 9}.over(series{1, 10, 1}))
}

func TestTurnsAlternate(t *testing.T) {
	var now time.Duration
	step := func() time.Duration { now += time.Second; return now }
	require.Equal(t, []series{{1, 4, 5}, {2, 3, 6}}, inTurns(3, step, step))
}

func TestLimitIsMissedAboveItsBoundOrWithoutAFigure(t *testing.T) {
	var out strings.Builder
	require.Equal(t, 3, report(&out, []limit{{"level", 1.2, 1.2}, {"above", 1.21, 1.2}, {"unread", 0, 150}, {"undefined", math.NaN(), 4}}))
	require.Contains(t, out.String(), "| level | 1.2 | 1.2 |\n| above | 1.2 | 1.21 **missed** |")
}
