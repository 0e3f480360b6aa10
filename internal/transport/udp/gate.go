package udp

import (
	"hash/maphash"
	"net/netip"
	"sync/atomic"
	"time"

	"github.com/flynn/noise"

	"github.com/sametick/sametick/internal/transport"
)

const (
	// openTimeout is how long a welcome is repeated, and its client waited for.
	openTimeout = 10 * time.Second
	// handshakeInterval and handshakeBurst bound the time spent on curves, and
	// with openTimeout the number of welcomes held.
	handshakeInterval = time.Millisecond
	handshakeBurst    = 512
	// A host is a suspect for suspectTime after a hello of its has failed.
	suspectTime    = time.Second
	suspectBuckets = 1024
)

// A gate answers hellos, on a goroutine of its own, and seats the clients that
// it admits in their loops' tables.
type gate struct {
	key     noise.DHKey
	admit   transport.Admit
	loops   []*loop
	reply   func(datagram []byte, to *route)
	dropped *atomic.Uint64

	welcomes map[[helloSize]byte]*welcome
	byAge    []*welcome

	pace     pace
	seed     maphash.Seed
	suspects [suspectBuckets]time.Time // when each bucket of hosts is trusted again
}

// A welcome is kept so that a lost one does not cost the client its ticket.
type welcome struct {
	hello   [helloSize]byte
	reply   []byte
	to      route
	conn    *conn
	expires time.Time
}

func newGate(key noise.DHKey, admit transport.Admit, loops []*loop, reply func([]byte, *route), dropped *atomic.Uint64) *gate {
	return &gate{
		key: key, admit: admit, loops: loops, reply: reply, dropped: dropped,
		welcomes: make(map[[helloSize]byte]*welcome),
		pace:     pace{interval: handshakeInterval},
		seed:     maphash.MakeSeed(),
	}
}

func (g *gate) receive(datagram []byte, from *route, now time.Time) {
	if !g.greet(datagram, from, now) {
		g.dropped.Add(1)
	}
}

// greet answers a hello, and reports whether it was a good one.
func (g *gate) greet(hello []byte, from *route, now time.Time) bool {
	if len(hello) < noticeSize || hello[0] != kindHello {
		return false
	}
	if hello[1] != version {
		if g.afford(from, now) {
			g.suspect(from, now)
			g.reply(versionNotice(hello), from)
		}
		return false
	}
	if len(hello) != helloSize {
		return false
	}
	if w := g.welcomes[[helloSize]byte(hello)]; w != nil {
		// The first data proves the address only if no other saw the welcome.
		if !w.to.same(from) || w.conn.claimed.Load() {
			return false
		}
		g.reply(w.reply, from)
		return true
	}
	if !g.afford(from, now) {
		return false
	}
	if !g.shake(hello, from, now) {
		g.suspect(from, now)
		return false
	}
	return true
}

// shake runs a new handshake, and reports whether it admitted the client.
func (g *gate) shake(hello []byte, from *route, now time.Time) bool {
	r, ok := readHello(g.key, hello)
	if !ok {
		return false
	}
	verdict, id, open := g.judge(r.ticket)
	reply, keys, err := r.welcome(verdict, id)
	if err != nil {
		return false
	}
	if verdict == verdictAdmitted {
		c := &conn{session: keys, loop: g.loops[id.loop()], slot: id.slot(), route: *from, open: open}
		c.loop.slots[c.slot].Store(c)
		w := &welcome{hello: [helloSize]byte(hello), reply: reply, to: *from, conn: c, expires: now.Add(openTimeout)}
		g.welcomes[w.hello] = w
		g.byAge = append(g.byAge, w)
	}
	g.reply(reply, from)
	return verdict == verdictAdmitted
}

func (g *gate) judge(ticket transport.Ticket) (verdict byte, id connID, open func(transport.Conn) transport.Receiver) {
	loop, open, ok := g.admit(ticket)
	if !ok {
		return verdictBadTicket, connID{}, nil
	}
	slot, ok := g.loops[loop].vacancy()
	if !ok {
		return verdictFull, connID{}, nil
	}
	return verdictAdmitted, makeID(loop, slot), open
}

// expire forgets old welcomes, and frees the slots of clients that never came.
func (g *gate) expire(now time.Time) {
	for len(g.byAge) > 0 && now.After(g.byAge[0].expires) {
		w := g.byAge[0]
		g.byAge[0], g.byAge = nil, g.byAge[1:]
		delete(g.welcomes, w.hello)
		if c := w.conn; c.claimed.CompareAndSwap(false, true) {
			c.loop.slots[c.slot].Store(nil)
		}
	}
}

// afford spends one handshake of the budget. Suspects may use only half of the
// burst, so that a flood from a few hosts leaves the door open to the others.
func (g *gate) afford(from *route, now time.Time) bool {
	if now.Before(*g.trustedAt(from.peer.Addr())) {
		return g.pace.take(now, handshakeBurst/2)
	}
	return g.pace.take(now, handshakeBurst)
}

func (g *gate) suspect(from *route, now time.Time) {
	*g.trustedAt(from.peer.Addr()) = now.Add(suspectTime)
}

func (g *gate) trustedAt(host netip.Addr) *time.Time {
	return &g.suspects[maphash.Comparable(g.seed, host.As16())%suspectBuckets]
}

// A pace allows one event an interval, and bursts.
type pace struct {
	interval time.Duration
	paidAt   time.Time // when the events so far will have been earned
}

func (p *pace) take(now time.Time, burst int) bool {
	if p.paidAt.Before(now) {
		p.paidAt = now
	}
	if p.paidAt.Sub(now) >= time.Duration(burst)*p.interval {
		return false
	}
	p.paidAt = p.paidAt.Add(p.interval)
	return true
}
