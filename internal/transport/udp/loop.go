package udp

import (
	"net/netip"
	"sync/atomic"

	"github.com/sametick/sametick/internal/transport"
)

const (
	// maxLoops is what the first byte of a connID can name.
	maxLoops = 256
	// maxSlots is several times the connections that one core can serve.
	maxSlots = 1 << 14
	// maxPoll is the most datagrams that one Poll reads.
	maxPoll = 8192
)

// A route is the pair of addresses that a datagram travels between.
type route struct {
	peer  netip.AddrPort // without its zone
	local netip.Addr     // set only under a wildcard bind
	// A link-local peer's interface, as package net and as the kernel name it.
	zone  string
	scope uint32
	// meter, if set, hears of a datagram that could not be sent.
	meter *transport.Meter
}

func (r *route) same(other *route) bool {
	return r.peer == other.peer && r.local == other.local
}

// A socket is a loop's way to the network. No method blocks or keeps its arguments.
type socket interface {
	// drain gives l what has arrived, up to maxPoll datagrams.
	drain(l *loop)
	send(datagram []byte, to *route)
	flush()
	// close follows the last flush, and waits for what that sent.
	close()
}

// A loop is the connections of one scheduler loop.
type loop struct {
	socket  socket
	dropped *atomic.Uint64
	// The gate fills empty slots. Whoever claims a conn empties its slot.
	slots   [maxSlots]atomic.Pointer[conn]
	cursor  int // the gate's place in slots
	scratch [transport.MaxDatagram]byte
}

// Poll implements transport.Poller.
func (l *loop) Poll() { l.socket.drain(l) }

// Flush implements transport.Poller.
func (l *loop) Flush() { l.socket.flush() }

func (l *loop) receive(datagram []byte, from *route) {
	if c := l.find(datagram); c == nil || !c.receive(datagram, from) {
		l.dropped.Add(1)
	}
}

func (l *loop) find(datagram []byte) *conn {
	id, ok := addressee(datagram)
	if !ok || id.slot() >= maxSlots {
		return nil
	}
	return l.slots[id.slot()].Load()
}

// vacancy finds an empty slot. Only the gate calls it.
func (l *loop) vacancy() (slot int, ok bool) {
	for range maxSlots {
		slot, l.cursor = l.cursor, (l.cursor+1)%maxSlots
		if l.slots[slot].Load() == nil {
			return slot, true
		}
	}
	return 0, false
}

func (l *loop) close() {
	for i := range l.slots {
		if c := l.slots[i].Load(); c != nil {
			c.Close()
		}
	}
	l.socket.flush()
	l.socket.close()
}
