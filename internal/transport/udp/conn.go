package udp

import (
	"crypto/rand"
	"crypto/subtle"
	"sync/atomic"
	"time"

	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/internal/warm"
)

const (
	// tokenSize makes a challenge as long as the shortest datagram from a client.
	tokenSize = upOverhead - downOverhead
	// challengeInterval also limits guesses at the short token: one a challenge.
	challengeInterval = 100 * time.Millisecond
)

// A conn is the server's end of a connection.
type conn struct {
	session
	loop     *loop
	receiver transport.Receiver // nil until the first data
	route    route              // proven: only a client there can have the keys
	closed   bool

	slot int
	open func(transport.Conn) transport.Receiver
	// claimed is set once: by the loop as it opens the conn, or by the gate as
	// it gives up waiting.
	claimed atomic.Bool
	move    move
	meter   transport.Meter
}

// A move is a new address that has yet to be proven.
type move struct {
	route      route
	token      [tokenSize]byte
	challenged time.Time
	awaited    bool
}

// Send implements transport.Conn.
func (c *conn) Send(packet []byte) {
	if !c.closed && len(packet) <= transport.MaxPacket {
		c.send(kindData, packet, &c.route)
	}
}

// Close implements transport.Conn.
func (c *conn) Close() {
	if !c.closed {
		c.send(kindClose, nil, &c.route)
		c.release()
	}
}

// Pressure implements transport.Gauge.
func (c *conn) Pressure() transport.Pressure { return c.meter.Pressure() }

// WarmIn implements warm.Inbound.
func (c *conn) WarmIn(s *warm.Set) {
	warm.AddBetween(s, &c.session, &c.slot)
	warm.AddHidden(s, c.opener.aead)
}

// WarmOut implements warm.Outbound.
func (c *conn) WarmOut(s *warm.Set) { warm.AddHidden(s, c.sealer.aead) }

func (c *conn) send(kind byte, body []byte, to *route) {
	to.meter = &c.meter
	c.loop.socket.send(c.sealer.seal(c.loop.scratch[:], kind, nil, body), to)
}

func (c *conn) release() {
	c.closed = true
	c.loop.slots[c.slot].Store(nil)
}

// receive handles a datagram that names c, and reports whether it was good.
func (c *conn) receive(datagram []byte, from *route) bool {
	body, newest, ok := c.opener.open(datagram, upHeaderSize)
	if !ok || len(body) > transport.MaxPacket {
		return false
	}
	switch kind := datagram[0]; {
	case kind == kindData:
		return c.receiveData(body, from, newest)
	case kind == kindAnswer:
		return c.receiveAnswer(body, from)
	case kind == kindClose && c.receiver != nil:
		c.release()
		c.receiver.Closed()
		return true
	default:
		return false
	}
}

func (c *conn) receiveData(packet []byte, from *route, newest bool) bool {
	moved := !c.route.same(from)
	if c.receiver == nil {
		if !c.claimed.CompareAndSwap(false, true) {
			return false
		}
		if !moved {
			c.route = *from // names the interface as this loop's socket does
		}
		c.receiver, c.open = c.open(c), nil
	}
	if c.closed {
		return true
	}
	if moved && newest {
		c.challenge(from)
	}
	if len(packet) > 0 {
		c.receiver.Receive(packet)
	}
	return true
}

func (c *conn) challenge(to *route) {
	m := &c.move
	now := time.Now()
	if now.Sub(m.challenged) < challengeInterval {
		return
	}
	if !m.route.same(to) {
		m.route = *to
		_, _ = rand.Read(m.token[:]) // documented never to fail
	}
	m.challenged, m.awaited = now, true
	c.send(kindChallenge, m.token[:], to)
}

func (c *conn) receiveAnswer(token []byte, from *route) bool {
	if c.route.same(from) {
		return true // the answer to a repeat of the challenge
	}
	m := &c.move
	if !m.awaited || !m.route.same(from) {
		return false
	}
	m.awaited = false
	if subtle.ConstantTimeCompare(token, m.token[:]) != 1 {
		return false
	}
	c.route, m.route = m.route, route{}
	return true
}
