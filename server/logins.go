package server

import (
	"context"

	"github.com/sametick/sametick/internal/lobbies"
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
	old, login := s.seats.SeatOf(s.clock(), uid), s.loginOf(uid)
	s.mu.Unlock()
	if nodes := s.cluster.Locate(ctx, accountName(uid)); len(nodes) == 1 && s.isSelf(nodes[0]) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.supersede(old)
	login.supersede()
}

// lobbyLogin is an account's seat in a lobby. Its zero value is none.
type lobbyLogin struct {
	lobby *hostedLobby
	id    int
}

// loginOf needs the lock.
func (s *Server) loginOf(uid string) lobbyLogin {
	if s.foyer == nil {
		return lobbyLogin{}
	}
	return s.foyer.logins[uid]
}

func (l lobbyLogin) supersede() {
	if h := l.lobby; h != nil {
		h.loop.post(func() { h.core.Supersede(h.loop.now, l.id) })
	}
}

// makeWayFor frees the seat that an account has in this lobby, if any. It runs on the loop.
func (h *hostedLobby) makeWayFor(uid string) (freed bool) {
	s := h.loop.server
	s.mu.Lock()
	own := s.loginOf(uid)
	s.mu.Unlock()
	if own.lobby == h {
		h.core.Supersede(h.loop.now, own.id)
	}
	return own.lobby == h
}

// signIn makes a new seat in a lobby the only one of its account.
func (s *Server) signIn(c *caller, h *hostedLobby, grant lobbies.Grant) {
	uid, login := c.account, lobbyLogin{h, grant.ID}
	if uid == "" {
		return
	}
	var held *lobbies.Seat
	h.loop.call(func() {
		if held = h.core.Held(grant.Resume); held == nil {
			return
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.supersede(s.seats.SeatOf(s.clock(), uid))
		s.loginOf(uid).supersede()
		s.foyer.logins[uid] = login
		s.cluster.Hold(accountName(uid))
		uncount := held.Freed
		held.Account, held.Freed = uid, func() {
			uncount()
			s.signOut(uid, login)
		}
	})
	if held != nil && s.cluster != nil {
		s.supersedeElsewhere(c.http.Context(), uid)
	}
}

func (s *Server) signOut(uid string, login lobbyLogin) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cluster.Drop(accountName(uid)); s.foyer.logins[uid] == login {
		delete(s.foyer.logins, uid)
	}
}
