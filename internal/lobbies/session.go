package lobbies

import (
	"crypto/subtle"
	"time"

	"github.com/sametick/sametick/internal/netcode/relay"
	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/internal/transport"
)

const (
	// lobbyPatience is how long a lobby's guest goes without a host before giving up.
	lobbyPatience = 30 * time.Second
	// leaveTime is how long a goodbye waits for its answer.
	leaveTime = time.Second
	// A connection is tried again after firstRetry, and then ever more slowly.
	firstRetry, lastRetry = 250 * time.Millisecond, 2 * time.Second
)

// Receiver hears what happens to one of a session's connections.
type Receiver interface {
	Receive(now time.Duration, packet []byte)
	Closed(now time.Duration)
}

// Session is one player's time in one lobby, or in one direct game. Its caller
// makes the connections that it asks for, and goes on until Done.
type Session struct {
	*relay.Peer
	follower *follower // if a player hosts a lobby

	// Of a direct game's host:
	host   *relay.Host
	ticket transport.Ticket

	patience  time.Duration
	inTouchAt time.Duration
	dials     retries
	ending    *seats.Refusal
	endedAt   time.Duration
	done      bool

	lines      int // how many have been opened
	measured   relay.Stats
	measuredAt time.Duration
	up, down   float64 // kB/s
}

// retries paces the attempts at one connection.
type retries struct {
	busy   bool
	at     time.Duration
	rested time.Duration
}

func (r *retries) start(now time.Duration) bool {
	due := !r.busy && now >= r.at
	r.busy = r.busy || due
	return due
}

func (r *retries) finish(now, least, most time.Duration) {
	r.rested = min(max(2*r.rested, least), most)
	r.busy, r.at = false, now+r.rested
}

// NewSession is for a lobby that is hosted ByServer or ByPlayer, or with "" for a direct game.
// Its first connection is the caller's to give to Opened.
func NewSession(now time.Duration, peer *relay.Peer, hosting string) *Session {
	s := &Session{Peer: peer, patience: lobbyPatience, inTouchAt: now, measuredAt: now, dials: retries{busy: true}}
	switch hosting {
	case ByPlayer:
		s.follower = &follower{peer: peer}
	case "":
		s.patience = relay.Timeout
	}
	return s
}

// HostDirect makes the session a direct game's host, who admits whoever has the ticket.
func (s *Session) HostDirect(now time.Duration, ticket transport.Ticket) (err error) {
	s.ticket = ticket
	s.host, err = s.Host(now, 1, relay.Seat{})
	return err
}

// Listens tells where this peer takes direct connections whenever it hosts a lobby.
func (s *Session) Listens(port int, key []byte) { s.follower.port, s.follower.key = port, string(key) }

// WantsLine says that a new connection to the server, or to a direct game's host,
// should be made now. The caller answers with Opened or Failed.
func (s *Session) WantsLine(now time.Duration) bool {
	if s.ending != nil || s.host != nil {
		return false
	}
	status, _ := s.Peer.Status(now)
	lost := status == relay.Offline || status == relay.Searching
	if s.follower != nil {
		lost = s.follower.orphaned == nil && !s.follower.server.alive(now, relay.SearchAfter)
	}
	return lost && s.dials.start(now)
}

// Opened takes that connection, and in a lobby the seat that it was granted for.
func (s *Session) Opened(now time.Duration, seat relay.Seat, conn transport.Conn) Receiver {
	s.dials = retries{at: now + firstRetry}
	s.lines++
	switch {
	case s.ending != nil:
		return refused(conn)
	case s.follower != nil:
		return s.follower.opened(now, seat, conn)
	}
	guest, _ := s.Join(now, 1, &outlet{conn: conn}) // the epoch never changes
	return guest
}

// Failed says that it could not be made. The refusal is nil unless the server gave one.
func (s *Session) Failed(now time.Duration, refusal *seats.Refusal) {
	s.dials.finish(now, firstRetry, lastRetry)
	switch {
	case refusal == nil || refusal.Code == seats.CodeUnavailable || refusal.Code == seats.CodeTooMany:
	case s.follower != nil && refusal.Code == CodeUnknownLobby:
		s.follower.orphaned = refusal
	default:
		s.end(now, refusal)
	}
}

// WantsRoute says that the host should be dialled directly now. The caller answers with Reached.
func (s *Session) WantsRoute(now time.Duration) (Route, bool) {
	f := s.follower
	if f == nil || s.ending != nil || f.host != nil || !f.view.route.Addr.IsValid() || f.direct.open() {
		return Route{}, false
	}
	return f.view.route, f.dials.start(now)
}

// Reached takes the connection that a route led to, or nil.
func (s *Session) Reached(now time.Duration, route Route, conn transport.Conn) Receiver {
	f := s.follower
	if route != f.view.route || s.ending != nil {
		return refused(conn)
	}
	if f.dials.finish(now, firstDirectRetry, lastDirectRetry); conn == nil {
		return deaf{}
	}
	f.direct = &tie{follower: f, out: outlet{conn: conn}, heardAt: now, seat: f.seat}
	return f.direct
}

// Admits says whether a ticket is good for a direct connection to this peer.
func (s *Session) Admits(ticket transport.Ticket) bool {
	if f := s.follower; f != nil && f.host != nil {
		seat, ok := seatOf(f.view.route.Pass, ticket)
		return ok && s.ending == nil && f.seated(seat)
	}
	return s.host != nil && s.ending == nil && subtle.ConstantTimeCompare(ticket[:], s.ticket[:]) == 1
}

// Accept takes a connection that was made with a ticket.
func (s *Session) Accept(now time.Duration, ticket transport.Ticket, conn transport.Conn) Receiver {
	switch {
	case !s.Admits(ticket):
		return refused(conn)
	case s.follower != nil:
		return s.follower.accept(now, ticket, conn)
	}
	return directGuest{s.host.Accept(now, &outlet{conn: conn}, relay.Seat{})}
}

// Flush sends what is due, and notices timeouts.
func (s *Session) Flush(now time.Duration) {
	if s.done {
		return
	}
	if s.ending == nil {
		s.watch(now)
	}
	s.Peer.Flush(now)
	s.measure(now)
	answered := s.Peer.Done()
	if f := s.follower; f != nil {
		// The server tells the others, whether or not the goodbye reaches them.
		if f.flush(now); f.server.alive(now, relay.SearchAfter) || f.released {
			answered = f.released
		}
	}
	if s.done = s.ending != nil && (answered || now-s.endedAt >= leaveTime); s.done && s.follower != nil {
		s.follower.server.close()
		s.follower.closeDirect()
	}
}

func (s *Session) watch(now time.Duration) {
	status, why := s.Peer.Status(now)
	f := s.follower
	switch {
	case why != nil && (!passes(why.Reason, f != nil) || f != nil && f.orphaned != nil):
		s.end(now, &seats.Refusal{Code: why.Reason.String(), Message: why.Text})
	case f != nil && f.orphaned != nil && s.Peer.Stats().Players == 1:
		s.end(now, f.orphaned)
	case status == relay.Connected || status == relay.Hosting:
		s.inTouchAt = now
	case now-s.inTouchAt >= s.patience:
		s.end(now, seats.Refuse(CodeUnreachable, "no host has been heard for %v", s.patience))
	case why != nil && f != nil && now-f.joinedAt >= rejoinTime:
		f.join(now)
	}
}

// passes says whether the game may go on after a link has ended for a reason.
func passes(reason relay.Reason, migrates bool) bool {
	switch reason {
	case relay.ReasonTimeout, relay.ReasonDropped:
		return true
	case relay.ReasonHostLeft, relay.ReasonMoved, relay.ReasonSuperseded, relay.ReasonLeft:
		return migrates
	}
	return false
}

// Leave says goodbye.
func (s *Session) Leave(now time.Duration) {
	s.end(now, seats.Refuse(relay.ReasonLeft.String(), "the player left"))
}

func (s *Session) end(now time.Duration, why *seats.Refusal) {
	if s.ending == nil {
		s.ending, s.endedAt = why, now
		s.Peer.Leave(now)
		if s.follower != nil {
			s.follower.leave(now)
		}
	}
}

// Done says that the session has ended, and has no more to send.
func (s *Session) Done() bool { return s.done }

// Status is Offline only once the session has ended, and then says why.
func (s *Session) Status(now time.Duration) (relay.Status, *seats.Refusal) {
	switch status, _ := s.Peer.Status(now); {
	case s.ending != nil:
		return relay.Offline, s.ending
	case status == relay.Connected || status == relay.Hosting:
		return status, nil
	}
	return relay.Searching, nil
}

// Stats returns the figures so far. Once the session has ended, only the counts are left.
func (s *Session) Stats() relay.Stats {
	stats := s.Peer.Stats()
	stats.Reconnects = max(0, s.lines-1)
	f := s.follower
	if f != nil {
		stats.Foreign, stats.BadPackets, stats.Spoofed = stats.Foreign+f.foreign, stats.BadPackets+f.invalid, stats.Spoofed+f.spoofed
	}
	if s.ending == nil {
		if stats.UpKBps, stats.DownKBps, stats.Epoch = s.up, s.down, 1; f != nil {
			stats.Epoch, stats.Forwarded = f.view.epoch, f.forwarded()
		}
	}
	return stats
}

// measure takes the rates of each whole second.
func (s *Session) measure(now time.Duration) {
	if elapsed := now - s.measuredAt; elapsed >= time.Second {
		stats := s.Peer.Stats()
		s.up, s.down = stats.Rates(s.measured, elapsed)
		s.measured, s.measuredAt = stats, now
	}
}

type directGuest struct{ *relay.Conn }

func (g directGuest) Closed(time.Duration) { g.Conn.Closed() }

// deaf is the receiver of a connection that came too late.
type deaf struct{}

func (deaf) Receive(time.Duration, []byte) {}
func (deaf) Closed(time.Duration)          {}

func refused(conn transport.Conn) Receiver {
	if conn != nil {
		conn.Close()
	}
	return deaf{}
}
