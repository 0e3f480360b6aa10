package server

import (
	"slices"
	"sync"
	"time"

	"github.com/sametick/sametick/internal/transport"
)

// idlePeriod is the sleep of a loop without rooms. Its sockets still get junk to
// count, and connections to close that came after their room had gone.
const idlePeriod = time.Second

// loop steps many rooms and drains their sockets, on one goroutine at a time.
// It has no goroutine, timer or channel for any one client.
type loop struct {
	server   *Server
	id       int
	pollers  []transport.Poller
	lateness lateness
	watch    supervisor
	stopped  chan struct{}
	// lobbyCount is guarded by the server's lock.
	lobbyCount int
	lobbyLoad  lobbyLoad

	mu    sync.Mutex
	inbox []func()
	wake  chan struct{}

	// The goroutine's own:
	timer     *time.Timer
	now       time.Duration
	phases    []*phase
	lobbies   []*hostedLobby
	simulated []*simulatedConn
	drainBy   time.Duration // 0 until the server closes
	stopping  bool
}

func startLoop(s *Server, id int, pollers []transport.Poller) *loop {
	l := &loop{
		server: s, id: id, pollers: pollers,
		stopped: make(chan struct{}), wake: make(chan struct{}, 1), timer: time.NewTimer(idlePeriod),
	}
	l.watch.start(l)
	go l.run()
	return l
}

// post has the loop run a job, from any goroutine.
func (l *loop) post(job func()) {
	l.mu.Lock()
	l.inbox = append(l.inbox, job)
	l.mu.Unlock()
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// call has the loop run a job and waits for it, unless the loop has stopped.
func (l *loop) call(job func()) {
	done := make(chan struct{})
	l.post(func() {
		job()
		close(done)
	})
	select {
	case <-done:
	case <-l.stopped:
	}
}

func (l *loop) stop() {
	l.post(func() { l.stopping = true })
	<-l.stopped
}

// run is the loop, until it stops or a slow step costs this goroutine its place.
func (l *loop) run() {
	for {
		l.now = l.server.clock()
		l.mu.Lock()
		jobs := l.inbox
		l.inbox = nil
		l.mu.Unlock()
		for _, job := range jobs {
			job()
		}
		if l.stopping {
			close(l.stopped)
			return
		}
		if !l.turn() {
			return
		}
		l.sleep()
	}
}

// turn reads the sockets, ticks the phases that are due, and writes the sockets.
func (l *loop) turn() (kept bool) {
	for _, p := range l.phases {
		if p.due <= l.now {
			p.warm.Fetch()
		}
	}
	for _, p := range l.pollers {
		p.Poll()
	}
	l.pumpSimulated()
	l.turnLobbies()
	l.watch.arm()
	for _, p := range l.phases {
		if p.due > l.now {
			continue
		}
		began := l.now
		p.warm.Reset()
		for _, r := range p.rooms {
			// A goroutine that takes over in mid-phase passes over the rooms that have had their tick.
			if r.tickedFor != p.due {
				if r.tickedFor = p.due; !l.timedTick(r) {
					return false
				}
				r.match.WarmArrivals(&p.warm)
			}
		}
		l.retireDone(p)
		l.flush()
		l.now = l.server.clock()
		l.lateness.add(began, began-p.due, l.now-began)
		p.advance(began, l.now)
	}
	l.watch.disarm()
	l.phases = slices.DeleteFunc(l.phases, func(p *phase) bool { return len(p.rooms) == 0 })
	l.pumpSimulated()
	l.flush()
	if len(l.lobbies) > 0 {
		l.lobbyLoad.add(l.now, l.server.clock())
	} else {
		l.lobbyLoad.reset()
	}
	return true
}

func (l *loop) flush() {
	for _, p := range l.pollers {
		p.Flush()
	}
}

func (l *loop) tick(r *hosted) (kept bool) {
	switch {
	case r.aside.running:
		r.awaitStep()
		r.match.Idle(l.now)
	case !r.match.Begin(l.now):
		r.match.Idle(l.now)
	case l.now < r.aside.until:
		r.stepAside()
	case l.watch.step(r):
		r.finish()
	default:
		return false
	}
	r.review()
	return true
}

func (l *loop) sleep() {
	wait := idlePeriod
	if len(l.simulated) > 0 {
		wait = simulationPeriod
	} else if len(l.lobbies) > 0 {
		wait = lobbyPeriod
	}
	now := l.server.clock()
	for _, p := range l.phases {
		wait = min(wait, p.due-now)
	}
	if wait <= 0 {
		return
	}
	l.timer.Reset(wait)
	select {
	case <-l.timer.C:
	case <-l.wake:
	}
}

func (l *loop) add(r *hosted) {
	if !slices.Contains(l.phases, r.phase) {
		l.phases = append(l.phases, r.phase)
	}
	r.phase.rooms = append(r.phase.rooms, r)
}

func (l *loop) retireDone(p *phase) {
	overdue := l.drainBy != 0 && l.now >= l.drainBy
	p.rooms = slices.DeleteFunc(p.rooms, func(r *hosted) bool {
		if !overdue && !r.match.Done() {
			return false
		}
		r.retire()
		return true
	})
}

// drain closes every room, and drops by the deadline those whose players have not answered.
func (l *loop) drain(deadline time.Duration) {
	l.drainBy = deadline
	for _, p := range l.phases {
		for _, r := range p.rooms {
			r.match.Close()
		}
	}
}
