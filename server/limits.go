package server

import (
	"net"
	"net/http"
	"net/netip"
	"time"

	"github.com/sametick/sametick/internal/lobbies"
	"github.com/sametick/sametick/internal/proxy"
	"github.com/sametick/sametick/internal/seats"
)

// ConnState is for the field of that name in the http.Server that players reach. It closes
// a connection whose address has too many. A trusted proxy's are not counted.
func (s *Server) ConnState(conn net.Conn, state http.ConnState) {
	switch state {
	case http.StateNew:
		from, err := netip.ParseAddrPort(conn.RemoteAddr().String())
		if err != nil || s.proxies.Has(from.Addr()) { // a Unix socket is a proxy's too
			return
		}
		if free := s.limits.Socket(from.Addr()); free != nil {
			s.sockets.Store(conn, free)
		} else {
			_ = conn.Close()
		}
	case http.StateClosed, http.StateHijacked: // a WebSocket counts as its seat
		if free, counted := s.sockets.LoadAndDelete(conn); counted {
			free.(func())()
		}
	}
}

// reserveCounted promises a seat in a room, which counts for its address until it is vacated. The caller holds the lock.
func (s *Server) reserveCounted(r *hosted, terms seats.Terms, a *applicant) (grant seats.Grant, refusal *seats.Refusal) {
	free, refusal := s.limits.Seat(a.from)
	if refusal != nil {
		return grant, refusal
	}
	if grant, refusal = s.seats.Reserve(s.clock(), r, terms, a.Request, a.join); refusal != nil {
		free()
	} else {
		s.seats.OnVacate(grant, free)
	}
	return grant, refusal
}

// seatCounted does the same in a lobby. A seat that is resumed goes on counting for its first address.
func (s *Server) seatCounted(now time.Duration, l *lobbies.Lobby, c *caller) (seat *lobbies.Seat, grant lobbies.Grant, refusal *seats.Refusal) {
	if l.Held(c.Resume) != nil {
		return l.Seat(now, c.Request, c.ownAddr())
	}
	free, refusal := s.limits.Seat(c.from)
	if refusal != nil {
		return nil, grant, refusal
	}
	if seat, grant, refusal = l.Seat(now, c.Request, c.ownAddr()); refusal != nil {
		free()
	} else {
		seat.Freed, seat.Name, grant.Name = free, c.playerName, c.playerName
	}
	return seat, grant, refusal
}

// guessing runs a request that may name a room by its code, and hides the answer from an
// address that is out of wrong codes. It asks again afterwards, since guesses may race.
func (s *Server) guessing(from proxy.Client, name string, try func() (wrong bool)) *seats.Refusal {
	if name == "" || len(name) == idLength { // an id is too long to guess
		try()
		return nil
	}
	if refusal := s.limits.Guess(from, false); refusal != nil {
		return refusal
	}
	return s.limits.Guess(from, try())
}
