package lobbies

import (
	"crypto/subtle"
	"encoding/base64"
	"io"
	"net/netip"
	"slices"
	"time"

	"github.com/sametick/sametick/internal/netcode/relay"
	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/internal/transport"
)

// resumeTime is how long the others are not told that a guest's connection has closed, in case it comes back.
const resumeTime = 2 * time.Second

// Lobby is the server's end of one.
type Lobby struct {
	terms   Terms
	code    string
	secrets io.Reader
	seats   []*Seat // by slot
	lastID  int
	closing bool
	bad     int
	traffic transport.Traffic

	dismissed []dismissal

	host    *relay.Host // if the server hosts
	arbiter arbiter     // if a player does
}

// Seat is one peer's place in a lobby.
type Seat struct {
	relay.Seat
	// Freed, if set, is called when the seat ends.
	Freed func()
	// Account is empty for a guest.
	Account string
	// Name is the one that the server vouches for, if any.
	Name string

	token   string
	addr    netip.Addr // where its last request came from, if that is known
	line    *Line      // its newest connection
	heardAt time.Duration
	// steadySince is when it was last heard after a silence.
	steadySince time.Duration
	deposed     bool // it fell silent as the host, and has not been heard since
}

// Line is the server's end of one peer's connection.
type Line struct {
	lobby    *Lobby
	seat     *Seat
	conn     transport.Conn
	closed   bool
	closedAt time.Duration

	guest *relay.Conn // if the server hosts

	seen, told int // versions of the view
	toldAt     time.Duration
	// forwarded is the bytes of its packets since a time.
	forwarded      int
	forwardedSince time.Duration
}

// NewLobby returns an empty one. Reading its secrets must never fail.
func NewLobby(now time.Duration, code string, terms Terms, secrets io.Reader) (l *Lobby, err error) {
	l = &Lobby{terms: terms, code: code, secrets: secrets, seats: make([]*Seat, terms.Capacity)}
	l.arbiter.epoch = 1
	if config := terms.config(); terms.Host == ByServer {
		config.Capacity = terms.Capacity
		l.host, err = relay.NewHost(now, config, 1)
	}
	return l, err
}

func (l *Lobby) secret() (secret transport.Ticket) {
	if _, err := io.ReadFull(l.secrets, secret[:]); err != nil {
		panic(err)
	}
	return secret
}

// Held returns the seat of a resume token, or nil.
func (l *Lobby) Held(token string) *Seat {
	for _, s := range l.seats {
		if s != nil && subtle.ConstantTimeCompare([]byte(s.token), []byte(token)) == 1 {
			return s
		}
	}
	return nil
}

// Seat answers a request with the seat of its token, or else a new one. The
// address is the request's own, or zero if a proxy hides it.
func (l *Lobby) Seat(now time.Duration, r *Request, from netip.Addr) (*Seat, Grant, *seats.Refusal) {
	if l.closing {
		return nil, Grant{}, seats.Refuse(seats.CodeUnavailable, "the server is shutting down")
	}
	if refusal := l.terms.Mismatch(r); refusal != nil {
		return nil, Grant{}, refusal
	}
	if refusal := l.whyDismissed(r.Resume); refusal != nil {
		return nil, Grant{}, refusal
	}
	s := l.Held(r.Resume)
	if s == nil {
		slot := l.vacancy(now)
		if slot < 0 {
			return nil, Grant{}, seats.Refuse(relay.ReasonFull.String(), "the lobby is full, with %d players", len(l.seats))
		}
		token := l.secret()
		l.lastID++
		s = &Seat{Seat: relay.Seat{ID: l.lastID, Slot: slot}, token: base64.RawURLEncoding.EncodeToString(token[:]), heardAt: now}
		l.seats[slot] = s
	}
	s.addr = from
	l.arbiter.version++
	return s, Grant{Lobby: l.terms.Listing(l.code, l.Players(), r), ID: s.ID, Slot: s.Slot, Epoch: l.arbiter.epoch, Resume: s.token, Name: s.Name}, nil
}

// vacancy returns the lowest free slot, or else frees that of someone who has most likely gone.
func (l *Lobby) vacancy(now time.Duration) int {
	slot := slices.Index(l.seats, nil)
	if slot < 0 {
		slot = slices.IndexFunc(l.seats, func(s *Seat) bool { return s.deposed || s.line != nil && s.line.closed })
	}
	if slot >= 0 && l.seats[slot] != nil {
		l.free(now, l.seats[slot], relay.ReasonDropped)
	}
	return slot
}

func (l *Lobby) free(now time.Duration, s *Seat, reason relay.Reason) {
	if l.seats[s.Slot] = nil; s.Freed != nil {
		s.Freed()
	}
	l.arbiter.version++
	if l.host != nil {
		l.host.Remove(now, s.ID, reason) // it closes the connection, after its goodbye
	} else if s.line != nil {
		s.line.close(now)
	}
}

// Players counts the seats that are held or promised.
func (l *Lobby) Players() (players int) {
	for _, s := range l.seats {
		if s != nil {
			players++
		}
	}
	return players
}

// BadPackets counts what was dropped as unreadable, or as sent in another's name.
func (l *Lobby) BadPackets() int {
	if l.host == nil {
		return l.bad
	}
	stats := l.host.Stats()
	return stats.BadPackets + stats.Spoofed
}

// Open gives a seat a connection, in place of any that it had. If the seat has ended, the connection is closed.
func (l *Lobby) Open(now time.Duration, s *Seat, conn transport.Conn) *Line {
	line := &Line{lobby: l, seat: s, conn: conn}
	if l.closing || l.seats[s.Slot] != s {
		line.close(now)
		return line
	}
	if s.line != nil {
		s.line.close(now)
	}
	s.line, s.heardAt, s.steadySince = line, now, now
	if l.host != nil {
		line.guest = l.host.Accept(now, &hostPipe{outlet{conn: conn}, line}, s.Seat)
		line.guest.Rename(s.Name)
	}
	return line
}

// Receive takes a packet from the peer.
func (c *Line) Receive(now time.Duration, packet []byte) {
	if c.closed {
		return
	}
	c.lobby.traffic.In(packet)
	s := c.seat
	if now-s.heardAt >= steadyTime {
		s.steadySince = now
	}
	if s.heardAt, s.deposed = now, false; c.guest != nil {
		c.guest.Receive(now, packet)
	} else {
		c.lobby.take(now, c, packet)
	}
}

// Closed says that the transport has ended the connection.
func (c *Line) Closed(now time.Duration) { c.close(now) }

func (c *Line) close(now time.Duration) {
	if !c.closed {
		c.closed, c.closedAt = true, now
		c.conn.Close()
	}
}

func (c *Line) send(packet []byte) {
	if !c.closed {
		c.lobby.traffic.Out(packet)
		c.conn.Send(packet)
	}
}

// hostPipe is a line as the server's own host uses it.
type hostPipe struct {
	outlet
	line *Line
}

func (p *hostPipe) Send(packet []byte) error {
	if p.line.closed {
		return errNoWay
	}
	p.line.lobby.traffic.Out(packet)
	return p.outlet.Send(packet)
}

func (p *hostPipe) Close() { p.line.close(p.line.seat.heardAt) }

// Flush sends what is due, and notices who has gone.
func (l *Lobby) Flush(now time.Duration) {
	for _, s := range l.seats {
		switch {
		case s == nil:
		case now-s.heardAt >= relay.Timeout:
			l.free(now, s, relay.ReasonTimeout)
		case s.line != nil && s.line.guest != nil && s.line.closed && now-s.line.closedAt >= resumeTime:
			s.line.guest.Closed()
			s.line.guest = nil
		}
	}
	if l.host == nil {
		l.arbitrate(now)
		return
	}
	for _, e := range l.host.Events() {
		s := l.seats[e.Member.Slot]
		if e.Kind == relay.Left && e.Reason != relay.ReasonDropped && e.Reason != relay.ReasonTimeout && s != nil && s.ID == e.Member.ID {
			l.free(now, s, e.Reason)
		}
	}
	l.host.Flush(now)
}

// Close ends the lobby. Go on until Done.
func (l *Lobby) Close(now time.Duration) {
	if l.closing = true; l.host != nil {
		l.host.Close(now)
	}
	for _, s := range l.seats {
		if s != nil {
			l.free(now, s, relay.ReasonHostLeft)
		}
	}
}

// Done says that the lobby has closed, and so have all its connections.
func (l *Lobby) Done() bool { return l.closing && (l.host == nil || l.host.Done()) }
