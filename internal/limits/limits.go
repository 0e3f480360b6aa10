// Package limits holds each address to what a crowd of real players behind it would do,
// in rooms and lobbies alike. Every limit follows from the size of that crowd.
package limits

import (
	"net/netip"
	"sync"
	"time"

	"github.com/sametick/sametick/internal/proxy"
	"github.com/sametick/sametick/internal/seats"
)

const (
	// DefaultPlayers is a large LAN party. MaxPlayers is more than a server holds.
	DefaultPlayers, MaxPlayers = 512, 1_000_000

	// subnetBits of an IPv6 address name one subscriber.
	subnetBits  = 64
	guessPeriod = 6 * time.Second
)

// Limits are those of one server. They leave a local client alone. Any goroutine may use them.
type Limits struct {
	clock func() time.Duration

	mu                                sync.Mutex
	requests, resumes, rooms, guesses throttle
	seats, sockets                    quota
}

// New allows for so many players behind one address.
func New(players int, clock func() time.Duration) *Limits {
	requests := throttle{burst: max(256, 8*players), period: time.Second / time.Duration(max(16, players/2))}
	return &Limits{
		clock: clock, requests: requests, resumes: requests,
		rooms:   throttle{burst: max(20, players), period: time.Second / time.Duration(max(1, players/32))},
		guesses: throttle{burst: max(10, players/8), period: guessPeriod},
		seats:   quota{most: players},
		sockets: quota{most: max(64, 8*players)}, // a browser opens up to six for a page
	}
}

func subscriber(addr netip.Addr) netip.Addr {
	if addr = addr.Unmap(); addr.Is6() {
		return netip.PrefixFrom(addr, subnetBits).Masked().Addr()
	}
	return addr
}

// try says whether a throttle allows a client, and if so may charge them.
func (l *Limits) try(t *throttle, c proxy.Client, spend bool) (allowed bool) {
	if c.Local() {
		return true
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	now, addr := l.clock(), subscriber(c.Addr)
	if allowed = t.allows(now, addr); allowed && spend {
		t.spend(now, addr)
	}
	return allowed
}

// Request counts a join or a listing. Resumes are counted apart, so that a neighbour's
// joins cost nobody their seat, and are refused with the code that clients try again after.
func (l *Limits) Request(c proxy.Client, resumes bool) *seats.Refusal {
	switch {
	case resumes && !l.try(&l.resumes, c, true):
		return seats.Refuse(seats.CodeUnavailable, "too many resumes came from this address; try again in a moment")
	case !resumes && !l.try(&l.requests, c, true):
		return seats.Refuse(seats.CodeTooMany, "too many requests came from this address; try again in a moment")
	}
	return nil
}

// Room counts a room or a lobby that is about to be made. It refuses one whose maker could have no seat in it.
func (l *Limits) Room(c proxy.Client) *seats.Refusal {
	free, refusal := l.Seat(c)
	if refusal != nil {
		return refusal
	}
	if free(); !l.try(&l.rooms, c, true) {
		return seats.Refuse(seats.CodeTooMany, "too many rooms and lobbies were made from this address; try again in a moment")
	}
	return nil
}

// Guess says whether a client may learn what a code leads to, and counts it if it is known to be wrong.
func (l *Limits) Guess(c proxy.Client, wrong bool) *seats.Refusal {
	if !l.try(&l.guesses, c, wrong) {
		return seats.Refuse(seats.CodeTooMany, "too many wrong codes came from this address; try again in %v", guessPeriod)
	}
	return nil
}

// Seat counts a seat, and so a player's connection on any transport, until it is freed.
func (l *Limits) Seat(c proxy.Client) (free func(), refusal *seats.Refusal) {
	if free = l.hold(&l.seats, c); free == nil {
		return nil, seats.Refuse(seats.CodeTooMany, "too many players are at this address; the server allows only %d", l.seats.most)
	}
	return free, nil
}

// Socket counts an HTTP connection until it is freed. It returns nil if the address has its most.
func (l *Limits) Socket(addr netip.Addr) (free func()) {
	return l.hold(&l.sockets, proxy.Client{Addr: addr})
}

// quota limits how many of something each address has at once.
type quota struct {
	most int
	held map[netip.Addr]int
}

func (l *Limits) hold(q *quota, c proxy.Client) (free func()) {
	if c.Local() {
		return func() {}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	addr := subscriber(c.Addr)
	if q.held[addr] >= q.most {
		return nil
	}
	if q.held == nil {
		q.held = map[netip.Addr]int{}
	}
	q.held[addr]++
	return sync.OnceFunc(func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if q.held[addr]--; q.held[addr] == 0 {
			delete(q.held, addr)
		}
	})
}
