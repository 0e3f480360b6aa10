package server

import (
	"context"

	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/room"
)

// account is the UID of an applicant who may hold only one seat, or "".
func (a *applicant) account() string {
	if a.join.Spectator {
		return ""
	}
	return a.join.UID
}

// seatOf is the one that an applicant's account has on this node, or nil. The caller holds the lock.
func (s *Server) seatOf(a *applicant) *seat { return s.seats.SeatOf(s.clock(), a.account()) }

// supersede ends a seat, which may be nil, for a second login. The caller holds the lock.
func (s *Server) supersede(old *seat) {
	switch {
	case old == nil:
	case old.Connected():
		r := old.Room
		r.superseded = append(r.superseded, old)
		r.loop.post(r.dismissSuperseded)
	default:
		s.seats.Release(s.clock(), old, seats.SecondLogin)
	}
}

// dismissSuperseded runs on the room's loop, at the latest when the second login connects.
func (r *hosted) dismissSuperseded() {
	r.server.mu.Lock()
	defer r.server.mu.Unlock()
	for _, old := range r.superseded {
		r.match.Dismiss(old, room.Superseded, seats.SecondLogin.Message)
	}
	r.superseded = nil
}

// supersedeElsewhere tells the node on which an account was seated until now.
func (s *Server) supersedeElsewhere(ctx context.Context, uid string) {
	for _, node := range s.cluster.Take(ctx, accountName(uid)) {
		if !s.isSelf(node) {
			s.send(ctx, node, &errand{Supersede: uid})
		}
	}
}

// supersedeHere obeys another node, unless a still later login has brought the account back.
func (s *Server) supersedeHere(ctx context.Context, uid string) {
	s.mu.Lock()
	old := s.seats.SeatOf(s.clock(), uid)
	s.mu.Unlock()
	if nodes := s.cluster.Locate(ctx, accountName(uid)); len(nodes) == 1 && s.isSelf(nodes[0]) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.supersede(old)
}
