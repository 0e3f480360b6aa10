package relay

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/sametick/sametick/internal/lobbies"
	core "github.com/sametick/sametick/internal/netcode/relay"
	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/internal/transport/udp"
)

const (
	// flushPeriod is the longest that a packet waits to be sent or passed on.
	flushPeriod = 5 * time.Millisecond
	// dialTimeout is for one request, or one connection. redialTimeout is for both, at each of a few nodes.
	dialTimeout   = 5 * time.Second
	redialTimeout = 15 * time.Second
	directTimeout = 2 * time.Second
)

var errOnline = errors.New("relay: the peer is online already; Leave first")

// stay runs a session over real sockets: one goroutine flushes it and reads the
// port that it listens on, and one reads each connection that it has dialled.
type stay struct {
	peer  *Peer
	began time.Time
	lobby Lobby
	// unused is the stay of a peer that has never been online.
	unused bool
	// redial makes a new connection to the server or the direct game's host. One attempt at a time calls it.
	redial   func(context.Context) (Grant, error)
	listener *udp.Server // nil unless it may host

	ctx     context.Context // ends with the session
	stop    context.CancelFunc
	running sync.WaitGroup
	settled chan struct{} // closed once it has had a host, or has ended
	over    chan struct{} // closed once nothing of it runs

	// Guarded by the peer's lock:
	session *lobbies.Session
	unread  int
}

func (p *Peer) newStay(hosting string, capacity int) (*stay, error) {
	peer, err := p.options.newCore(capacity, rand.Text())
	if err != nil {
		return nil, err
	}
	s := &stay{peer: p, began: time.Now(), session: lobbies.NewSession(0, peer, hosting), settled: make(chan struct{}), over: make(chan struct{})}
	s.ctx, s.stop = context.WithCancel(context.Background())
	return s, nil
}

func (s *stay) clock() time.Duration { return time.Since(s.began) }

// with runs something on the session, under the peer's lock.
func (s *stay) with(run func(now time.Duration)) {
	s.peer.mu.Lock()
	defer s.peer.mu.Unlock()
	run(s.clock())
}

func (s *stay) err(now time.Duration) error {
	if _, why := s.session.Status(now); why != nil && !s.unused {
		return &Error{why.Code, why.Message}
	}
	return nil
}

func (s *stay) whileOnline(now time.Duration, id int) int {
	if status, _ := s.session.Status(now); status == core.Offline {
		return 0
	}
	return id
}

func (s *stay) listen() (err error) {
	addr := cmp.Or(s.peer.options.UDPAddr, ":0")
	s.listener, err = udp.Listen(addr, udp.Config{Admit: func(ticket transport.Ticket) (_ int, open func(transport.Conn) transport.Receiver, ok bool) {
		s.with(func(time.Duration) { ok = s.session.Admits(ticket) })
		return 0, func(conn transport.Conn) transport.Receiver {
			return timed{s, s.session.Accept(s.clock(), ticket, conn)}
		}, ok
	}})
	if err != nil {
		return fmt.Errorf("relay: cannot listen on %s; choose another Options.UDPAddr: %w", addr, err)
	}
	return nil
}

// timed gives a receiver the stay's clock.
type timed struct {
	stay     *stay
	receiver lobbies.Receiver
}

func (t timed) Receive(packet []byte) { t.receiver.Receive(t.stay.clock(), packet) }
func (t timed) Closed()               { t.receiver.Closed(t.stay.clock()) }

// begin makes the stay the peer's, and waits until it has a host. If it fails, nothing is left running.
// The grant is its first connection, unless it hosts a direct game.
func (s *stay) begin(ctx context.Context, first Grant, err error) error {
	s.with(func(now time.Duration) {
		if status, _ := s.peer.stay.session.Status(now); status != core.Offline && err == nil {
			err = errOnline
		}
		if first.Conn != nil {
			s.opened(now, first)
		}
		if err != nil {
			s.session.Leave(now) // so that the seat is freed
			return
		}
		s.peer.collect(s.peer.stay)
		s.peer.stay = s
	})
	go s.run()
	select {
	case <-s.settled:
	case <-ctx.Done():
		err = cmp.Or(err, fmt.Errorf("relay: %w", ctx.Err()))
	}
	s.with(func(now time.Duration) {
		if _, why := s.session.Status(now); err == nil && why != nil {
			err = &Error{why.Code, why.Message}
		} else if err != nil {
			s.session.Leave(now)
		}
	})
	if err != nil {
		<-s.over
	}
	return err
}

func (s *stay) run() {
	ticker := time.NewTicker(flushPeriod)
	defer ticker.Stop()
	settle := sync.OnceFunc(func() { close(s.settled) })
	for done := false; !done; {
		s.with(func(now time.Duration) {
			s.turn()
			if status, _ := s.session.Status(now); status != core.Searching {
				settle()
			}
			done = s.session.Done()
		})
		if !done {
			<-ticker.C
		}
	}
	if s.stop(); s.listener != nil {
		_ = s.listener.Close() // nothing is left to do about a port that will not close
	}
	s.running.Wait()
	close(s.over)
}

// turn reads the port, sends what is due and starts the connections that are wanted.
func (s *stay) turn() {
	if s.listener != nil {
		s.listener.Poller(0).Poll()
		defer s.listener.Poller(0).Flush()
	}
	now := s.clock()
	s.session.Flush(now)
	s.peer.collect(s)
	if s.session.WantsLine(now) {
		s.running.Go(s.reconnect)
	}
	if route, wanted := s.session.WantsRoute(now); wanted && !s.peer.options.ForwardOnly {
		s.running.Go(func() { s.reach(route) })
	}
}

func (s *stay) reconnect() {
	ctx, cancel := context.WithTimeout(s.ctx, redialTimeout)
	defer cancel()
	grant, err := s.redial(ctx)
	s.with(func(now time.Duration) {
		if err != nil {
			s.session.Failed(now, refusalOf(err))
		} else {
			s.opened(now, grant)
		}
	})
}

func (s *stay) opened(now time.Duration, grant Grant) {
	s.session.Rename(cmp.Or(grant.Name, s.peer.options.Name))
	s.carry(grant.Conn, func(conn transport.Conn) lobbies.Receiver { return s.session.Opened(now, grant.seat(), conn) })
}

func (s *stay) reach(route lobbies.Route) {
	ctx, cancel := context.WithTimeout(s.ctx, directTimeout)
	defer cancel()
	pipe, err := udp.Dial(ctx, route.Addr.String(), []byte(route.Key), route.Pass)
	s.with(func(now time.Duration) {
		if err != nil {
			s.session.Reached(now, route, nil)
		} else {
			s.carry(pipe, func(conn transport.Conn) lobbies.Receiver { return s.session.Reached(now, route, conn) })
		}
	})
}

// closedAside is a connection whose closing is left to another goroutine, since that may wait.
type closedAside struct {
	Conn
	close context.CancelFunc
}

func (c closedAside) Close() { c.close() }

func (c closedAside) Pressure() transport.Pressure {
	if gauge, ok := c.Conn.(interface{ Pressure() Pressure }); ok {
		return transport.Pressure(gauge.Pressure())
	}
	return transport.PressureOf(c.Conn)
}

// carry gives the session a connection, and reads it until it or the stay ends. The caller holds the lock.
func (s *stay) carry(conn Conn, open func(transport.Conn) lobbies.Receiver) {
	ctx, cancel := context.WithCancel(s.ctx)
	receiver := open(closedAside{conn, cancel})
	s.running.Go(func() {
		<-ctx.Done()
		conn.Close()
	})
	s.running.Go(func() {
		defer cancel()
		for {
			packet, err := conn.Receive()
			if err != nil {
				s.with(receiver.Closed)
				return
			}
			s.with(func(now time.Duration) { receiver.Receive(now, packet) })
		}
	})
}

// vacant refuses a peer that is online. Otherwise it waits for the last stay to free its port.
func (p *Peer) vacant() error {
	if p.Status() != Closed {
		return errOnline
	}
	p.Leave()
	return nil
}
