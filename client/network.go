package client

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/internal/session"
	"github.com/sametick/sametick/internal/transport"
)

const (
	// watchPeriod is how often a session's timeouts are looked at.
	watchPeriod = 100 * time.Millisecond
	// readyTimeout is how long Connect waits for a first state.
	readyTimeout = 15 * time.Second
)

// network runs a session over real sockets: one goroutine watches its timeouts
// and makes its connections, and one reads each connection.
type network struct {
	s       *Session
	joiner  joiner
	ctx     context.Context // ends when the session closes
	stop    context.CancelFunc
	running sync.WaitGroup
	ready   chan struct{}
	wake    chan struct{}

	// Guarded by the session's lock:
	isReady  bool
	pipe     transport.Pipe
	down, up int64 // on the pipes before it
}

// dial starts the network, and returns once the session is ready or closed.
func (s *Session) dial(ctx context.Context, options Options, request seats.Request, setup session.Setup) error {
	joiner, err := newJoiner(options)
	if err != nil {
		return err
	}
	began := time.Now()
	s.clock = func() time.Duration { return time.Since(began) }
	s.core = session.New(0, request, setup, 0)
	n := &network{s: s, joiner: joiner, ready: make(chan struct{}), wake: make(chan struct{}, 1)}
	n.ctx, n.stop = context.WithCancel(context.Background())
	s.network = n
	n.running.Go(n.watch)

	timeout := time.NewTicker(readyTimeout)
	defer timeout.Stop()
	for waiting := true; waiting; {
		select {
		case <-n.ready:
			return nil
		case <-n.ctx.Done():
			waiting = false
		case <-timeout.C: // a large world may take longer
			n.with(func(core *session.Session, _ time.Duration) { waiting = core.AwaitsWorld() })
		case <-ctx.Done():
			waiting, err = false, fmt.Errorf("connect: %w", ctx.Err())
		}
	}
	n.with(func(core *session.Session, now time.Duration) {
		core.Leave(now)
		core.Close(session.CodeUnreachable, "the server sent no state in time")
	})
	n.running.Wait()
	return err
}

// with runs something on the session's core, under its lock.
func (n *network) with(run func(core *session.Session, now time.Duration)) {
	s := n.s
	s.mu.Lock()
	defer s.mu.Unlock()
	run(s.core, s.clock())
	if !n.isReady && s.core.Ready() {
		n.isReady = true
		close(n.ready)
	}
	if s.core.Status == session.Closed {
		n.stop()
	}
}

func (n *network) watch() {
	ticker := time.NewTicker(watchPeriod)
	defer ticker.Stop()
	for {
		n.with(func(core *session.Session, now time.Duration) {
			if request, attempt := core.Tick(now); attempt {
				n.running.Go(func() { n.attempt(request) })
			}
		})
		select {
		case <-n.ctx.Done():
			return
		case <-ticker.C:
		case <-n.wake:
		}
	}
}

// attempt makes one connection, and reads it until it ends.
func (n *network) attempt(request seats.Request) {
	grant, pipe, lossy, err := n.joiner.connect(n.ctx, request)
	n.with(func(core *session.Session, now time.Duration) {
		if err != nil {
			refusal, _ := errors.AsType[*seats.Refusal](err)
			core.Failed(now, refusal, err)
			return
		}
		n.down, n.up = n.traffic()
		n.pipe, n.s.transport = pipe, n.joiner.transportOf(lossy)
		core.Opened(now, grant, pipe, lossy)
	})
	for err == nil {
		var packet []byte
		packet, err = pipe.Receive()
		n.with(func(core *session.Session, now time.Duration) {
			if err != nil {
				core.Lost(pipe)
			} else {
				core.Deliver(now, pipe, packet)
			}
		})
	}
	select {
	case n.wake <- struct{}{}:
	default:
	}
}

func (n *network) traffic() (down, up int64) {
	if n.pipe != nil {
		down, up = n.pipe.Traffic()
	}
	return n.down + down, n.up + up
}
