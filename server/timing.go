package server

import (
	"slices"
	"time"
)

const (
	timedTicks = 128
	// timedFor is how long after a look a room's ticks are timed.
	timedFor = 10 * time.Second
)

// timing is a room's last tick times. A room that nobody looks at reads no clock for it.
type timing struct {
	until time.Duration
	took  []time.Duration
	next  int
}

func (t *timing) on(now time.Duration) bool { return now < t.until }

func (t *timing) add(took time.Duration) {
	if len(t.took) < timedTicks {
		t.took = append(t.took, took)
	} else {
		t.took[t.next], t.next = took, (t.next+1)%timedTicks
	}
}

// look also keeps the timing on.
func (t *timing) look(now time.Duration) (mean, worst time.Duration) {
	if !t.on(now) {
		*t = timing{took: make([]time.Duration, 0, timedTicks)}
	}
	if t.until = now + timedFor; len(t.took) == 0 {
		return 0, 0
	}
	for _, took := range t.took {
		mean += took
	}
	return mean / time.Duration(len(t.took)), slices.Max(t.took)
}

// timedTick leaves a step that runs aside to be timed when it returns.
func (l *loop) timedTick(r *hosted) (kept bool) {
	if !r.timing.on(l.now) {
		return l.tick(r)
	}
	began := l.server.clock()
	if kept = l.tick(r); kept && !r.aside.running {
		r.timing.add(l.server.clock() - began)
	}
	return kept
}

func (h *hostedLobby) timedFlush() {
	if l := h.loop; h.timing.on(l.now) {
		began := l.server.clock()
		h.core.Flush(l.now)
		h.timing.add(l.server.clock() - began)
	} else {
		h.core.Flush(l.now)
	}
}
