//go:build unix

package main

import (
	"fmt"
	"io"
	"slices"
	"time"
)

// series has one figure for each round.
type series []float64

func (s series) median() float64 {
	sorted := slices.Sorted(slices.Values(s))
	return (sorted[(len(s)-1)/2] + sorted[len(s)/2]) / 2
}

// over is the median of the rounds' own ratios, which a slow spell of the machine moves least.
func (s series) over(other series) float64 {
	ratios := make(series, len(s))
	for i := range s {
		ratios[i] = s[i] / other[i]
	}
	return ratios.median()
}

// inTurns gives the seconds that each step took in each round. Every other round
// goes backwards, so that no step always follows the same one.
func inTurns(rounds int, steps ...func() time.Duration) []series {
	times := make([]series, len(steps))
	for round := range rounds {
		for i := range steps {
			if round%2 == 1 {
				i = len(steps) - 1 - i
			}
			times[i] = append(times[i], steps[i]().Seconds())
		}
	}
	return times
}

// limit is a figure with the most that docs/performance.md allows it.
type limit struct {
	what          string
	figure, bound float64
}

func (b *bench) atMost(bound, figure float64, format string, args ...any) {
	b.limits = append(b.limits, limit{fmt.Sprintf(format, args...), figure, bound})
}

func report(out io.Writer, limits []limit) (missed int) {
	table := "\n| Limit | At most | Measured |\n|---|--:|--:|\n"
	for _, l := range limits {
		verdict := ""
		if holds := l.figure > 0 && l.figure <= l.bound; !holds {
			verdict = " **missed**"
			missed++
		}
		table += fmt.Sprintf("| %s | %g | %.3g%s |\n", l.what, l.bound, l.figure, verdict)
	}
	_, _ = io.WriteString(out, table) // the exit status tells too
	return missed
}
