package server

import (
	"bytes"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/sametick/sametick/internal/netcode"
)

const (
	// A step that is found running at two looks in a row has overrun.
	lookPeriod = 10 * time.Millisecond
	// asideTime is how long a room that overran steps on goroutines of its own.
	asideTime = 5 * time.Second
	// hangTime is how long a step may take before its room is closed.
	hangTime   = 1500 * time.Millisecond
	stackSpace = 4 << 20
)

// supervisor hands a loop to a new goroutine when a step overruns. Its timer only
// runs while the loop is awake, so it costs an idle or healthy server no wake-up.
type supervisor struct {
	loop  *loop
	timer *time.Timer
	armed atomic.Bool
	// steps goes up before and after each step, so it is odd during one. Whoever
	// moves it on from odd owns the loop.
	steps   atomic.Int64
	last    atomic.Int64 // steps at the last look
	current *hosted
}

// aside is a room's state while it steps off its loop.
type aside struct {
	until   time.Duration
	running bool
	since   time.Duration
	hung    bool
}

func (s *supervisor) start(l *loop) {
	s.loop, s.timer = l, time.AfterFunc(idlePeriod, s.look)
	s.timer.Stop()
}

func (s *supervisor) arm() {
	s.armed.Store(true)
	s.timer.Reset(lookPeriod)
}

func (s *supervisor) disarm() {
	s.armed.Store(false)
	s.timer.Stop()
}

// step runs a room's step, and says whether this goroutine still has the loop.
func (s *supervisor) step(r *hosted) (kept bool) {
	s.current = r
	during := s.steps.Add(1)
	r.step()
	if s.steps.CompareAndSwap(during, during+1) {
		return true
	}
	r.loop.post(r.stepped)
	return false
}

func (s *supervisor) look() {
	steps := s.steps.Load()
	if steps&1 == 1 && s.last.Swap(steps) == steps && s.steps.CompareAndSwap(steps, steps+1) {
		now := s.loop.server.clock()
		s.current.aside = aside{until: now + asideTime, running: true, since: now}
		s.loop.run()
	} else if s.armed.Load() {
		s.timer.Reset(lookPeriod)
	}
}

func (r *hosted) stepAside() {
	r.aside.running, r.aside.since = true, r.loop.now
	go func() {
		r.step()
		r.loop.post(r.stepped)
	}()
}

// stepped runs on the loop, when a step has returned off it.
func (r *hosted) stepped() {
	if r.aside.hung {
		r.server.hung.Add(-1)
	}
	if r.loop.now-r.aside.since > lookPeriod {
		r.aside.until = r.loop.now + asideTime
	}
	if r.timing.on(r.loop.now) {
		r.timing.add(r.loop.now - r.aside.since)
	}
	r.phase.aside += min(r.loop.now-r.aside.since, maxCatchUp)
	r.aside.running, r.aside.hung = false, false
	r.finish()
}

// awaitStep closes a room whose step has run too long. The step itself cannot be stopped.
func (r *hosted) awaitStep() {
	if r.aside.hung || r.loop.now-r.aside.since < hangTime {
		return
	}
	r.aside.hung = true
	r.server.hung.Add(1)
	r.match.Abort(netcode.CodeFault, "the game stopped responding")
	go func() {
		r.log.Error("a step hangs, so its room was closed and the server is unhealthy", "stack", stacksInside("room.(*Room).Step"))
	}()
}

// stacksInside are those of the goroutines that are inside a function.
func stacksInside(function string) string {
	all := make([]byte, stackSpace)
	var stacks []byte
	for stack := range bytes.SplitAfterSeq(all[:runtime.Stack(all, true)], []byte("\n\n")) {
		if bytes.Contains(stack, []byte(function)) {
			stacks = append(stacks, stack...)
		}
	}
	return string(stacks)
}
