package main

import (
	"maps"
	"strings"
	"testing"
)

// steady is a run in which the server fills, and then only wavers.
func steady() *evidence {
	empty := sample{heap: 2e6, resident: 30e6, goroutines: 12, descriptors: 14}
	e := &evidence{players: 1000, before: empty, after: maps.Clone(empty), counts: map[string]int{heardEvents: 1e6}}
	for n := range samples {
		full := min(1, float64(n)/10) * (1 + 0.03*float64(n%3))
		e.during = append(e.during, sample{heap: 60e6 * full, resident: 150e6 * full, goroutines: 900 * full, descriptors: 1000 * full, players: 970 * full})
	}
	e.after[badPackets] = 5000
	return e
}

func TestEachCheckFailsOnItsOwnFaultAndNoOther(t *testing.T) {
	grow := func(metric string, step float64) func(*evidence) {
		return func(e *evidence) {
			for n, s := range e.during {
				s[metric] += step * float64(n)
			}
		}
	}
	for i, c := range []struct {
		failure string
		plant   func(*evidence)
	}{
		{"", func(*evidence) {}},
		{"", func(e *evidence) { e.during[samples-1][heap] *= 5 }},
		{"flat live heap, MB", grow(heap, 300e3)},
		{"flat resident memory, MB", grow(resident, 1e6)},
		{"flat goroutines", grow(goroutines, 5)},
		{"flat descriptors", grow(descriptors, 5)},
		{"all let go at the end", func(e *evidence) { e.after[goroutines] += 5 }},
		{"all let go at the end", func(e *evidence) { e.after[descriptors] += 5 }},
		{"all let go at the end", func(e *evidence) { e.after[lobbies]++ }},
		{"no lost event", func(e *evidence) { e.counts[lostEvents]++ }},
		{"no lost event", func(e *evidence) { e.counts[heardEvents] = 0 }},
		{"no failed join, lost seat or fault", func(e *evidence) { e.counts[lostSeats]++ }},
		{"no failed join, lost seat or fault", func(e *evidence) { e.counts[failedJoins]++ }},
		{"no failed join, lost seat or fault", func(e *evidence) { e.after[faults]++ }},
		{"the load was real", grow(players, -5)},
		{"the load was real", func(e *evidence) { e.after[badPackets] = 0 }},
	} {
		e := steady()
		c.plant(e)
		var failed []string
		for _, check := range e.judge() {
			if !check.passed {
				failed = append(failed, check.name)
			}
		}
		if got := strings.Join(failed, "; "); got != c.failure {
			t.Errorf("case %d fails %q, want %q", i, got, c.failure)
		}
	}
}

func TestASeriesNoticesAGapARepeatAndASwap(t *testing.T) {
	for _, c := range []struct {
		midway  bool
		numbers []int
		wrong   int
	}{
		{false, []int{1, 2, 3}, 0}, {true, []int{7, 8}, 0}, {false, []int{2, 3}, 1},
		{true, []int{7, 10, 11}, 2}, {false, []int{1, 1, 2}, 1}, {false, []int{1, 3, 2, 4}, 2},
	} {
		s := series{midway: c.midway}
		for _, n := range c.numbers {
			s.hear(n)
		}
		if s.wrong != c.wrong {
			t.Errorf("%v has %d wrong, want %d", c.numbers, s.wrong, c.wrong)
		}
	}
}
