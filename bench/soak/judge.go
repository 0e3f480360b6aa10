package main

import (
	"fmt"
	"slices"
)

// The metrics that are judged.
const (
	heap        = "go_gc_heap_live_bytes"
	resident    = "process_resident_memory_bytes"
	goroutines  = "go_goroutines"
	descriptors = "process_open_fds"
	players     = "sametick_players"
	rooms       = "sametick_rooms"
	lobbies     = "sametick_lobbies"
	badPackets  = "sametick_bad_packets_total"
	faults      = "sametick_faults_total"
)

const (
	megabyte = 1e6
	// drift is the share by which a figure may grow and count as flat, beside its own slack.
	drift = 0.1
	// restSlack is how many more goroutines or descriptors an empty server may have than a new one.
	restSlack = 4
	// fullHouse is the least share of the players that must be seated.
	fullHouse = 0.8
)

// evidence is all that a soak measured.
type evidence struct {
	players int
	// during are evenly spread over the play. before is ahead of it, and after once all have gone.
	before, after sample
	during        []sample
	counts        map[string]int
}

type check struct {
	name, found string
	passed      bool
}

// quarter is the median of a metric over one quarter of the play, counted from 0.
func (e *evidence) quarter(metric string, q int) float64 {
	var values []float64
	for _, s := range e.during[q*len(e.during)/4 : (q+1)*len(e.during)/4] {
		values = append(values, s[metric])
	}
	slices.Sort(values)
	return values[len(values)/2]
}

// atRest says that a server has let go of all that its players made it hold.
func atRest(before, after sample) bool {
	return after[players]+after[rooms]+after[lobbies] == 0 && after[goroutines] <= before[goroutines]+restSlack && after[descriptors] <= before[descriptors]+restSlack
}

// judge compares the last quarter with the second, since the server fills during the first.
func (e *evidence) judge() (checks []check) {
	note := func(name string, passed bool, format string, args ...any) {
		checks = append(checks, check{name, fmt.Sprintf(format, args...), passed})
	}
	for _, f := range []struct {
		name, metric string
		unit, slack  float64
	}{
		{"flat live heap, MB", heap, megabyte, 1}, {"flat resident memory, MB", resident, megabyte, 8},
		{"flat goroutines", goroutines, 1, 20}, {"flat descriptors", descriptors, 1, 20},
	} {
		early, late := e.quarter(f.metric, 1)/f.unit, e.quarter(f.metric, 3)/f.unit
		most := early*(1+drift) + f.slack
		note(f.name, late <= most, "%.1f, then %.1f; at most %.1f", early, late, most)
	}
	b, a := e.before, e.after
	note("all let go at the end", atRest(b, a), "%.0f players, %.0f rooms, %.0f lobbies; goroutines %.0f to %.0f, descriptors %.0f to %.0f",
		a[players], a[rooms], a[lobbies], b[goroutines], a[goroutines], b[descriptors], a[descriptors])
	note("no lost event", e.counts[lostEvents] == 0 && e.counts[heardEvents] > 0, "%d of %d", e.counts[lostEvents], e.counts[heardEvents])
	note("no failed join, lost seat or fault", e.counts[failedJoins]+e.counts[lostSeats] == 0 && a[faults] == 0,
		"%d, %d and %.0f", e.counts[failedJoins], e.counts[lostSeats], a[faults])
	seated := min(e.quarter(players, 1), e.quarter(players, 3))
	note("the load was real", seated >= fullHouse*float64(e.players) && a[badPackets] > 0, "%.0f of %d seated; %.0f bad packets dropped", seated, e.players, a[badPackets])
	return checks
}
