package lobbies

import (
	"net/netip"
	"slices"
	"time"

	"github.com/sametick/sametick/internal/netcode/relay"
	"github.com/sametick/sametick/internal/transport"
)

const (
	// beatPeriod is how often each end of a followed lobby's connection says that it is there.
	beatPeriod = 100 * time.Millisecond
	// A peer is steady once it has been heard for steadyTime, with no silence as long.
	steadyTime = 500 * time.Millisecond
	// The most bytes forwarded in a second. They are above what the largest layout and the host's budget come to.
	guestRate = 256 << 10
	hostRate  = 2 << 20
)

// arbiter is what the server keeps of a lobby that a player hosts.
type arbiter struct {
	framer
	version, epoch int
	host           *Seat // nil until the first has connected
	secret         transport.Ticket
	port           int
	key            string
	leavers        []int
}

func (a *arbiter) noteLeaver(id int) {
	a.leavers = append(a.leavers[max(0, len(a.leavers)+1-maxLeavers):], id)
}

// take reads a peer's frame.
func (l *Lobby) take(now time.Duration, from *Line, buf []byte) {
	a := &l.arbiter
	switch m, ok := decodeFrame(buf); {
	case !ok || m.kind == kindView:
		l.bad++
	case m.kind == kindPacket:
		l.forward(now, from, m.envelope, buf)
	case m.kind == kindLeave:
		a.noteLeaver(from.seat.ID)
		from.send(buf)
		l.free(now, from.seat, relay.ReasonLeft)
	default:
		from.seen = max(from.seen, m.seen)
		if from.seat == a.host && a.port == 0 && m.port != 0 {
			a.port, a.key = m.port, m.key
			a.version++
		}
	}
}

// forward passes a frame between the host and the guest in a slot, and nowhere else.
func (l *Lobby) forward(now time.Duration, from *Line, e envelope, buf []byte) {
	a := &l.arbiter
	if e.epoch != a.epoch || a.host == nil {
		return
	}
	to, rate := a.host, guestRate
	if from.seat == a.host && e.seat.Slot < len(l.seats) {
		if to, rate = l.seats[e.seat.Slot], hostRate; to == nil || to.Seat != e.seat || to == a.host {
			return
		}
	} else if e.seat != from.seat.Seat {
		l.bad++
		return
	}
	if now-from.forwardedSince >= time.Second {
		from.forwarded, from.forwardedSince = 0, now
	}
	if from.forwarded += len(buf); from.forwarded <= rate && to.line != nil {
		to.line.send(buf)
	}
}

// arbitrate replaces a host that has gone, and keeps every peer's view fresh.
func (l *Lobby) arbitrate(now time.Duration) {
	a := &l.arbiter
	gone := a.host == nil || l.seats[a.host.Slot] != a.host || a.host.line.closed
	if gone || now-a.host.heardAt >= relay.SearchAfter {
		l.elect(now, gone)
	}
	if a.host == nil {
		return
	}
	// The host hears first, so that it is ready for the others.
	l.tell(now, a.host)
	for _, s := range l.seats {
		if s != nil {
			l.tell(now, s)
		}
	}
}

// elect chooses whoever has been seated longest among those in touch. A host that is only silent
// gives way to a steady peer alone, so that the server's own outage deposes nobody.
func (l *Lobby) elect(now time.Duration, gone bool) {
	var next *Seat
	for _, s := range l.seats {
		fit := s != nil && s.line != nil && !s.line.closed && now-s.heardAt < steadyTime && (gone || s.heardAt-s.steadySince >= steadyTime)
		if fit && (next == nil || s.ID < next.ID) {
			next = s
		}
	}
	if next == nil {
		return
	}
	a := &l.arbiter
	if a.host != nil {
		a.host.deposed = true
		a.epoch++
	}
	a.host, a.secret, a.port, a.key = next, l.secret(), 0, ""
	a.version++
}

func (l *Lobby) tell(now time.Duration, s *Seat) {
	a, c := &l.arbiter, s.line
	if c == nil || c.told == a.version && now-c.toldAt < beatPeriod {
		return
	}
	m := frame{kind: kindBeat}
	if c.seen != a.version {
		m = frame{kind: kindView, view: l.viewFor(s)}
	}
	buf := a.encode(&m)
	if c.told != a.version { // news goes twice, since a host that misses it would drop every hello
		c.send(buf)
	}
	c.told, c.toldAt = a.version, now
	c.send(buf)
}

func (l *Lobby) viewFor(s *Seat) view {
	a := &l.arbiter
	v := view{version: a.version, epoch: a.epoch, host: a.host.ID, lastID: l.lastID, ids: make([]int, len(l.seats)), leavers: slices.Clone(a.leavers)}
	for slot, other := range l.seats {
		if other != nil {
			v.ids[slot] = other.ID
		}
	}
	// The address is the one that the server saw. On loopback it means the server's machine, and to others their own.
	switch addr := a.host.addr; {
	case s == a.host:
		v.route.Pass = a.secret
	case a.port != 0 && addr.IsValid() && (!addr.IsLoopback() || s.addr.IsLoopback()):
		v.route = Route{Addr: netip.AddrPortFrom(addr, uint16(a.port)), Key: a.key, Pass: passOf(a.secret, s.Seat)}
	}
	return v
}
