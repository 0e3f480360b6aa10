// Package udp is the encrypted datagram transport of Go clients.
//
// A Noise handshake redeems a ticket and makes the keys, away from the loops.
// After it, each packet is one AES-GCM datagram. On Linux each loop has a
// socket of its own, read and written in batches at the tick; elsewhere
// goroutines share one. docs/transports.md gives the wire format.
package udp

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/flynn/noise"

	"github.com/sametick/sametick/internal/transport"
)

const (
	// helloQueue holds a burst of hellos while the gate works through them.
	helloQueue = handshakeBurst
	// expiryInterval is how often the gate looks for clients that never came.
	expiryInterval = time.Second
	// When the port carries no data, it is read once a portInterval at most,
	// beyond a burst. The kernel drops the rest of a flood.
	portInterval = 20 * time.Microsecond
	portBurst    = 1024
	portRest     = time.Millisecond
)

// Config sets up a Server.
type Config struct {
	// Loops is the number of scheduler loops; zero means one.
	Loops int
	// Admit redeems tickets. If a client never follows its handshake with data,
	// the open function is not called.
	Admit transport.Admit
	// Portable forces the plain path where there is a fast one.
	Portable bool
}

// Server accepts connections for all loops on one port.
type Server struct {
	port    *port
	key     noise.DHKey
	loops   []*loop
	inboxes []*queue // one a loop on the portable path, none on the fast one
	hellos  chan hello
	dropped atomic.Uint64

	running sync.WaitGroup
	closing sync.Once
}

// A hello waits for the gate. A longer one is cut, and still shows as too long.
type hello struct {
	bytes [helloSize + 1]byte
	size  int
	from  route
}

// Listen binds addr, a host and port. Port 0 picks a free one.
func Listen(addr string, c Config) (*Server, error) {
	if c.Loops < 0 || c.Loops > maxLoops {
		return nil, fmt.Errorf("udp: %d loops; want 1 to %d", c.Loops, maxLoops)
	}
	if c.Admit == nil {
		return nil, errors.New("udp: Config.Admit is nil; want a function that redeems tickets")
	}
	key, err := cipherSuite().GenerateKeypair(nil)
	if err != nil {
		return nil, fmt.Errorf("udp: server key: %w", err)
	}
	p, err := listenPort(addr)
	if err != nil {
		return nil, err
	}
	s := &Server{port: p, key: key, hellos: make(chan hello, helloQueue)}
	for _, socket := range s.openSockets(max(c.Loops, 1), c.Portable) {
		s.loops = append(s.loops, &loop{socket: socket, dropped: &s.dropped})
	}
	s.running.Go(s.readPort)
	s.running.Go(func() { s.runGate(newGate(key, c.Admit, s.loops, p.write, &s.dropped)) })
	return s, nil
}

func (s *Server) openSockets(loops int, portable bool) []socket {
	if !portable {
		if sockets, ok := openFastSockets(s.port, loops); ok {
			return sockets
		}
	}
	sockets := make([]socket, loops)
	for i := range sockets {
		socket := newPortableSocket(s.port)
		sockets[i], s.inboxes = socket, append(s.inboxes, &socket.in)
	}
	return sockets
}

// Port is the port that the server is bound to.
func (s *Server) Port() int { return int(s.port.address().Port()) }

// PublicKey is the key that Dial needs. Each Listen makes a new one.
func (s *Server) PublicKey() []byte { return slices.Clone(s.key.Public) }

// Poller returns a loop's share of the server.
func (s *Server) Poller(loop int) transport.Poller { return s.loops[loop] }

// Dropped counts the datagrams refused so far. Any goroutine may call it.
func (s *Server) Dropped() uint64 { return s.dropped.Load() }

// Close tells the clients, and frees the port. The loops must have stopped.
func (s *Server) Close() (err error) {
	s.closing.Do(func() {
		for _, l := range s.loops {
			l.close()
		}
		err = s.port.conn.Close()
		s.running.Wait()
	})
	return err
}

func (s *Server) readPort() {
	defer close(s.hellos)
	reads := pace{interval: portInterval}
	s.port.read(func(datagram []byte, from *route) {
		if !s.dispatch(datagram, from) {
			s.dropped.Add(1)
		}
		if s.inboxes == nil && !reads.take(time.Now(), portBurst) {
			time.Sleep(portRest)
		}
	})
}

// dispatch queues a datagram for its loop or for the gate.
func (s *Server) dispatch(datagram []byte, from *route) bool {
	if id, ok := addressee(datagram); ok {
		return id.loop() < len(s.inboxes) && s.inboxes[id.loop()].put(datagram, from)
	}
	if len(datagram) == 0 || datagram[0] != kindHello {
		return false
	}
	h := hello{from: *from}
	h.size = copy(h.bytes[:], datagram)
	select {
	case s.hellos <- h:
		return true
	default:
		return false
	}
}

func (s *Server) runGate(g *gate) {
	var expiry <-chan time.Time // nil while nothing can expire
	for {
		select {
		case h, ok := <-s.hellos:
			if !ok {
				return
			}
			g.receive(h.bytes[:h.size], &h.from, time.Now())
		case now := <-expiry:
			g.expire(now)
			expiry = nil
		}
		if expiry == nil && len(g.byAge) > 0 {
			expiry = time.After(expiryInterval)
		}
	}
}
