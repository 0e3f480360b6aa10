package lobbies

import (
	"slices"
	"time"

	"github.com/sametick/sametick/internal/netcode/relay"
	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/internal/transport"
)

const (
	// directSilence is how long a guest waits on a direct connection before going back
	// to the server's forwarding. It is two of the link's heartbeats.
	directSilence                     = time.Second
	firstDirectRetry, lastDirectRetry = time.Second, 30 * time.Second
	// rejoinTime is the least between two links to one host.
	rejoinTime = time.Second
	// doubledPackets of a new link are sent twice. They hold its handshake, in which a loss costs over 400 ms.
	doubledPackets = 8
)

// follower is a peer in a lobby that a player hosts. It does as the server's view
// says. A link outlives the ways that it takes, so a change of way loses nothing.
type follower struct {
	framer
	peer *relay.Peer
	port int
	key  string

	server   *tie
	seat     relay.Seat
	view     view
	role     envelope // the epoch and seat that the peer plays in, and a guest's newest link
	beatAt   time.Duration
	leaving  bool
	released bool // the server has answered the goodbye
	// orphaned says that the server has lost the lobby. Play goes on for as long as the host does.
	orphaned *seats.Refusal

	// As a guest:
	guest    *relay.Guest
	joinedAt time.Duration
	direct   *tie
	dials    retries

	// As the host, by slot:
	host    *relay.Host
	guests  [relay.MaxCapacity]*linkEnd
	directs [relay.MaxCapacity]*tie

	foreign, invalid, spoofed int
}

// tie is a connection that carries frames: to the server, or between a guest and the host.
type tie struct {
	follower *follower
	out      outlet
	seat     relay.Seat // the guest's, on a direct one
	heardAt  time.Duration
	closed   bool
}

func (t *tie) open() bool { return t != nil && !t.closed }

func (t *tie) alive(now, silence time.Duration) bool { return t.open() && now-t.heardAt < silence }

func (t *tie) close() {
	if t.open() {
		t.closed = true
		t.out.Close()
	}
}

// Closed says that the transport has ended the connection.
func (t *tie) Closed(time.Duration) {
	f := t.follower
	f.released = f.released || f.leaving && t == f.server
	t.close()
}

// Receive takes a frame. Only the server's may be more than a packet.
func (t *tie) Receive(now time.Duration, buf []byte) {
	f := t.follower
	m, ok := decodeFrame(buf)
	switch {
	case t.closed:
		f.foreign++
	case !ok || t != f.server && m.kind != kindPacket:
		f.invalid++
	case t != f.server && m.seat != t.seat:
		f.spoofed++
	default:
		switch t.heardAt = now; m.kind {
		case kindPacket:
			f.deliver(now, t, m.envelope, m.packet)
		case kindView:
			f.adopt(now, m.view)
		case kindLeave:
			f.released = f.leaving
		}
	}
}

// linkEnd is this end of one link, as its pipe.
type linkEnd struct {
	follower *follower
	envelope
	sent   int
	closed bool
	// At the host:
	conn *relay.Conn
	way  *tie // by which the guest's last packet came
}

// route returns the connection that the link's next packet takes, which may not be open.
func (e *linkEnd) route() *tie {
	way := e.way
	if e.conn == nil {
		way = e.follower.direct
	}
	if !way.open() {
		return e.follower.server
	}
	return way
}

func (e *linkEnd) Send(packet []byte) error {
	way := e.route()
	if !way.open() {
		return errNoWay
	}
	buf := e.follower.encode(&frame{kind: kindPacket, envelope: e.envelope, packet: packet})
	if e.sent++; e.sent <= doubledPackets {
		way.out.conn.Send(buf)
	}
	return way.out.Send(buf)
}

func (e *linkEnd) Backlog() (wait time.Duration, full bool) {
	if way := e.route(); way.open() {
		return way.out.Backlog()
	}
	return 0, false
}

func (e *linkEnd) Close() { e.closed = true }

func (f *follower) opened(now time.Duration, seat relay.Seat, conn transport.Conn) Receiver {
	f.server.close()
	f.server, f.seat, f.beatAt = &tie{follower: f, out: outlet{conn: conn}, heardAt: now}, seat, now
	return f.server
}

func (f *follower) accept(now time.Duration, pass transport.Ticket, conn transport.Conn) Receiver {
	seat, _ := seatOf(f.view.route.Pass, pass)
	f.directs[seat.Slot].close()
	f.directs[seat.Slot] = &tie{follower: f, out: outlet{conn: conn}, heardAt: now, seat: seat}
	return f.directs[seat.Slot]
}

// seated says whether a seat may be held. One that is newer than the view is not in it yet.
func (f *follower) seated(seat relay.Seat) bool {
	v := &f.view
	return seat.Slot < len(v.ids) && (seat.ID > v.lastID || v.ids[seat.Slot] == seat.ID)
}

func (f *follower) deliver(now time.Duration, way *tie, e envelope, packet []byte) {
	if f.guest != nil && e == f.role {
		f.guest.Receive(now, packet)
		return
	}
	if f.host == nil || e.epoch != f.role.epoch || !f.seated(e.seat) {
		f.foreign++
		return
	}
	end := f.guests[e.seat.Slot]
	if end == nil || e.seat.ID > end.seat.ID || e.seat == end.seat && e.link > end.link {
		end = &linkEnd{follower: f, envelope: e}
		end.conn, f.guests[e.seat.Slot] = f.host.Accept(now, end, e.seat), end
	}
	if end.envelope != e {
		f.foreign++
		return
	}
	end.way = way
	end.conn.Receive(now, packet)
}

func (f *follower) adopt(now time.Duration, v view) {
	if f.leaving || v.version <= f.view.version || v.epoch < max(1, f.role.epoch) || f.seat.Slot >= len(v.ids) || v.ids[f.seat.Slot] != f.seat.ID {
		return
	}
	if v.route != f.view.route {
		f.dials = retries{}
	}
	if f.view = v; f.role.epoch != v.epoch || f.role.seat != f.seat {
		f.role.epoch, f.role.seat = v.epoch, f.seat
		if v.host == f.seat.ID {
			f.host, _ = f.peer.Host(now, v.epoch, f.seat) // the grant's seat was checked
			f.guest, f.beatAt = nil, now
		} else {
			f.join(now)
		}
		f.closeDirect()
		clear(f.guests[:])
	}
	for _, m := range f.peer.Members(nil) {
		switch {
		case f.seated(m.Seat):
		case slices.Contains(v.leavers, m.ID):
			f.peer.Remove(now, m.ID, relay.ReasonLeft)
		default:
			f.peer.Remove(now, m.ID, relay.ReasonTimeout)
		}
	}
}

// join starts a new link to the view's host.
func (f *follower) join(now time.Duration) {
	f.role.link++
	f.guest, _ = f.peer.Join(now, f.role.epoch, &linkEnd{follower: f, envelope: f.role}) // adopt never lowers the epoch
	f.host, f.joinedAt = nil, now
}

func (f *follower) closeDirect() {
	f.direct.close()
	for _, t := range f.directs {
		t.close()
	}
}

func (f *follower) leave(now time.Duration) { f.leaving, f.beatAt = true, now }

func (f *follower) flush(now time.Duration) {
	if !f.direct.alive(now, directSilence) {
		f.direct.close()
	}
	for _, t := range f.directs {
		if !t.alive(now, relay.Timeout) {
			t.close()
		}
	}
	if !f.server.open() || now < f.beatAt {
		return
	}
	m := frame{kind: kindBeat, beat: beat{seen: f.view.version}}
	if f.leaving {
		m = frame{kind: kindLeave}
	} else if f.host != nil {
		m.port, m.key = f.port, f.key
	}
	f.beatAt = now + beatPeriod
	f.server.out.conn.Send(f.encode(&m))
}

func (f *follower) forwarded() (links int) {
	if f.guest != nil && !f.direct.open() {
		return 1
	}
	for _, end := range f.guests {
		if end != nil && !end.closed && (end.way == f.server || !end.way.open()) {
			links++
		}
	}
	return links
}
