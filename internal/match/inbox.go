package match

import (
	"time"

	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/internal/warm"
)

const (
	// maxWaiting is the most that one connection may leave for a tick, in bytes. More is lost.
	maxWaiting = 32 << 10
	// arrivalCost is what a packet counts for, besides its bytes.
	arrivalCost = 32
	// An inbox starts with room for this many packets of a usual size.
	usualArrivals, usualPacket = 64, 32
)

// connection hears one pipe. Once its seat has another, it is not listened to.
type connection[K comparable] struct {
	transport.Conn
	inbox   *inbox[K]
	member  *member[K]
	waiting int // bytes
}

// inbox holds what has arrived for a room until its tick. A loop reads the packets
// of all its rooms in any order, and a room's memory is then only fetched once.
type inbox[K comparable] struct {
	arrivals []arrival[K]
	bytes    []byte
	traffic  transport.Traffic
}

type arrival[K comparable] struct {
	from *connection[K]
	end  int // of its packet in the inbox's bytes; -1 for a close
}

func newInbox[K comparable]() inbox[K] {
	return inbox[K]{arrivals: make([]arrival[K], 0, usualArrivals), bytes: make([]byte, 0, usualArrivals*usualPacket)}
}

func (c *connection[K]) Send(packet []byte) {
	c.inbox.traffic.Out(packet)
	c.Conn.Send(packet)
}

func (c *connection[K]) Receive(packet []byte) {
	c.inbox.traffic.In(packet)
	if in := c.inbox; c.waiting < maxWaiting {
		c.waiting += len(packet) + arrivalCost
		in.bytes = append(in.bytes, packet...)
		in.arrivals = append(in.arrivals, arrival[K]{c, len(in.bytes)})
	}
}

func (c *connection[K]) Closed() { c.inbox.arrivals = append(c.inbox.arrivals, arrival[K]{c, -1}) }

// deliver hands each peer what has arrived for it, in order.
func (in *inbox[K]) deliver(now time.Duration) {
	start := 0
	for _, a := range in.arrivals {
		c, mb := a.from, a.from.member
		if c.waiting = 0; mb.conn == c && a.end < 0 {
			mb.disconnect(now)
		} else if mb.conn == c {
			mb.peer.Receive(now, in.bytes[start:a.end])
		}
		start = max(start, a.end)
	}
	clear(in.arrivals)
	in.arrivals, in.bytes = in.arrivals[:0], in.bytes[:0]
}

// WarmArrivals adds what the transports will read as the next tick's packets arrive.
func (m *Match[K]) WarmArrivals(s *warm.Set) {
	warm.Add(s, m)
	warm.AddSlice(s, m.inbox.arrivals[:min(len(m.members), usualArrivals)])
	warm.AddSlice(s, m.inbox.bytes[:min(len(m.members), usualArrivals)*usualPacket])
	for _, mb := range m.members {
		if mb.conn == nil {
			continue
		}
		warm.Add(s, mb.conn)
		if conn, ok := mb.conn.Conn.(warm.Inbound); ok {
			conn.WarmIn(s)
		}
	}
}

// noteWarm notes what the next tick will read, outside the room itself.
func (m *Match[K]) noteWarm() {
	const memberSpans, hostSpans = 32, 256
	s := &m.warm
	s.Reset()
	s.Reserve(hostSpans + memberSpans*cap(m.members))
	warm.AddSlice(s, m.members)
	for _, mb := range m.members {
		if mb.conn == nil {
			continue
		}
		warm.Add(s, mb)
		mb.peer.Peer.Warm(s)
		if conn, ok := mb.conn.Conn.(warm.Outbound); ok {
			conn.WarmOut(s)
		}
	}
	m.host.Warm(s)
}
