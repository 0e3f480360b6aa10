// Package transporttest stands in for the engine above a transport, and checks
// what every transport promises.
package transporttest

import (
	"bytes"
	"crypto/rand"
	"sync"
	"testing"
	"time"

	"github.com/sametick/sametick/internal/transport"
)

const (
	// Loops is the number of loops that a Host runs.
	Loops = 3
	// Patience is how long a test waits for what must happen.
	Patience = 10 * time.Second
	// tickInterval lets the other goroutines run between ticks.
	tickInterval = 200 * time.Microsecond
)

// Server is a transport's server.
type Server interface {
	Poller(loop int) transport.Poller
	Dropped() uint64
	Close() error
}

// A Host issues tickets, and runs a Server's loops on the test's goroutine.
type Host struct {
	// Server is set by the test, once it has made one with Admit.
	Server Server

	t       testing.TB
	polling int // the loop whose Poll is running

	mu      sync.Mutex
	tickets map[transport.Ticket]*Peer
}

// NewHost returns a Host that closes its Server when the test ends.
func NewHost(t testing.TB) *Host {
	h := &Host{t: t, tickets: make(map[transport.Ticket]*Peer)}
	t.Cleanup(func() {
		if h.Server == nil {
			return
		}
		if err := h.Server.Close(); err != nil {
			t.Error(err)
		}
	})
	return h
}

// A Peer records what the server has heard of one client.
type Peer struct {
	Ticket  transport.Ticket
	Conn    transport.Conn // nil until it opens
	Packets [][]byte
	Ended   bool
	// OnPacket, if set, is given the packets in place of Packets.
	OnPacket func(packet []byte)

	host *Host
	loop int
}

// Invite issues a ticket for a loop.
func (h *Host) Invite(loop int) *Peer {
	p := &Peer{host: h, loop: loop}
	_, _ = rand.Read(p.Ticket[:])
	h.mu.Lock()
	defer h.mu.Unlock()
	h.tickets[p.Ticket] = p
	return p
}

// Admit is a transport.Admit.
func (h *Host) Admit(ticket transport.Ticket) (int, func(transport.Conn) transport.Receiver, bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	p, ok := h.tickets[ticket]
	if !ok {
		return 0, nil, false
	}
	delete(h.tickets, ticket)
	return p.loop, func(c transport.Conn) transport.Receiver {
		p.checkCall()
		p.Conn = c
		return p
	}, true
}

// Tick polls and flushes every loop once.
func (h *Host) Tick() {
	for h.polling = range Loops {
		poller := h.Server.Poller(h.polling)
		poller.Poll()
		poller.Flush()
	}
}

// Until ticks until done, and fails the test if that never comes.
func (h *Host) Until(what string, done func() bool) {
	h.t.Helper()
	deadline := time.Now().Add(Patience)
	for h.Tick(); !done(); h.Tick() {
		if time.Now().After(deadline) {
			h.t.Fatalf("gave up waiting for %s", what)
		}
		time.Sleep(tickInterval)
	}
}

// AwaitOpen ticks until the connection is open.
func (p *Peer) AwaitOpen() {
	p.host.t.Helper()
	p.host.Until("the connection to open", func() bool { return p.Conn != nil })
}

// Expect checks that the packets since the last Expect are exactly these.
func (p *Peer) Expect(want ...string) {
	p.host.t.Helper()
	p.host.Until("packets at the server", func() bool { return len(p.Packets) >= len(want) })
	for i, got := range p.Packets {
		if i >= len(want) || string(got) != want[i] {
			p.host.t.Fatalf("the server received %q; want %q", p.Packets, want)
		}
	}
	p.Packets = nil
}

// Receive implements transport.Receiver.
func (p *Peer) Receive(packet []byte) {
	p.checkCall()
	if p.OnPacket != nil {
		p.OnPacket(packet)
	} else {
		p.Packets = append(p.Packets, bytes.Clone(packet))
	}
}

// Closed implements transport.Receiver.
func (p *Peer) Closed() {
	p.checkCall()
	p.Ended = true
}

func (p *Peer) checkCall() {
	if p.Ended {
		p.host.t.Error("a receiver was called after Closed")
	}
	if p.host.polling != p.loop {
		p.host.t.Errorf("a receiver of loop %d was called outside its Poll", p.loop)
	}
}
