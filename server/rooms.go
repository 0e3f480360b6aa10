package server

import (
	"crypto/rand"
	"encoding/binary"
	"errors"
	"iter"
	"strings"
	"time"

	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/lobby"
	"github.com/sametick/sametick/room"
)

// A code is read aloud and typed. Its 32 letters leave out those that look alike.
const (
	codeLetters = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"
	codeLength  = 6
	idLength    = 16
)

// turnTime is how long a join waits for another to open a room, before it starts one of its own.
const turnTime = time.Second

// seat finds an applicant a room, or opens one.
func (s *Server) seat(game *offer, request *applicant) (grant seats.Grant, refusal *seats.Refusal) {
	answered := func() (seated bool) {
		s.mu.Lock()
		defer s.mu.Unlock()
		grant, refusal, seated = s.seatInOpenRoom(game, request)
		return seated || refusal != nil
	}
	if answered() {
		return grant, refusal
	}
	// Racing joins take turns, which spares the game from starting rooms that nobody needs.
	select {
	case game.opening <- struct{}{}:
		defer func() { <-game.opening }()
	case <-time.After(turnTime):
	}
	if answered() {
		return grant, refusal
	}
	return s.seatInNewRoom(game, request)
}

// seatInOpenRoom answers a request from the rooms that there are, unless it calls
// for a new one. The caller holds the lock.
func (s *Server) seatInOpenRoom(game *offer, request *applicant) (grant seats.Grant, refusal *seats.Refusal, seated bool) {
	now := s.clock()
	var r *hosted
	switch {
	case s.closing:
		return grant, seats.Refuse(seats.CodeUnavailable, "the server is shutting down"), false
	case request.Room != "":
		if r = s.roomNamed(request.Room); r == nil || request.Game != "" && r.game != game {
			return grant, seats.Refuse(seats.CodeUnknownRoom, "there is no room %.64q; it may have closed", request.Room), false
		}
		if r.key.vouched && !request.Spectate {
			return grant, seats.Refuse(codeUnauthorized, "the room seats only those whom the backend sent to it"), false
		}
	case request.key.name != "":
		entry, _ := s.directory.Keyed(lobby.Room, game.Name, request.key.String())
		r = s.rooms[entry.ID]
	default:
		var filter map[string]any
		if err := request.Filter.Decode(&filter); err != nil {
			return grant, seats.Refuse(seats.CodeBadRequest, `the filter must be an object, such as {"mode": "duel"}`), false
		}
		suits := func(r *hosted) bool {
			return r.key.name == "" && s.seats.Closed(now, r, r.listing.Terms, request.Spectate) == nil && r.listing.matches(filter)
		}
		for open := range s.roomsOf(game) {
			if suits(open) {
				r = open
				break
			}
		}
	}
	switch {
	case r != nil:
		grant, refusal = s.seats.Reserve(now, r, r.listing.Terms, request.Request, request.join)
		return grant, refusal, refusal == nil
	case request.Spectate:
		return grant, seats.Refuse(seats.CodeUnknownRoom, "there is no such room to watch"), false
	case s.count >= s.maxRooms:
		return grant, seats.Refuse(seats.CodeUnavailable, "the server has no space for another room; try again later"), false
	}
	return grant, nil, false
}

func (s *Server) seatInNewRoom(game *offer, request *applicant) (grant seats.Grant, refusal *seats.Refusal) {
	r := &hosted{server: s, game: game, key: request.key, header: s.newHeader()}
	r.header.Options, r.header.Sync = request.options, game.Sync
	r.log = s.log.With("game", game.Name, "room", r.header.ID)
	var err error
	if r.match, err = s.start(r.recorded(), r, r.header); errors.Is(err, room.ErrOptions) {
		return grant, seats.Refuse(seats.CodeBadOptions, "%v", err)
	} else if err != nil {
		r.log.Error("the room could not open", "error", err)
		return grant, seats.Refuse(seats.CodeUnavailable, "the game failed to start; the server's log says why")
	}
	r.match.Script = game.publish(r.match.Config())
	// The room is not open yet, so a lock by its Init cannot keep its maker out.
	terms := r.match.Terms()
	if r.listing, terms.Locked = listingOf(r.match), false; terms.Admits(request.Request) != nil {
		r.match.Room().Release()
		return grant, terms.Admits(request.Request)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	// Meanwhile another join may have opened a room that will do, or taken the last place.
	if grant, refusal, seated := s.seatInOpenRoom(game, request); seated || refusal != nil {
		r.match.Room().Release()
		return grant, refusal
	}
	if !s.directory.Claim(lobby.Entry{Kind: lobby.Room, Game: game.Name, ID: r.header.ID, Code: r.header.Code, Key: r.key.String(),
		Opened: time.Now().UnixMicro(), Unlisted: r.key.name != "", Players: 1, Capacity: terms.MaxPlayers}) {
		r.match.Room().Release()
		return grant, seats.Refuse(seats.CodeUnavailable, "another new room drew the same code; try again")
	}
	s.count++
	s.living.Add(1)
	s.rooms[r.header.ID] = r
	s.place(r)
	r.log.Info("room opened", "seed", r.header.Seed)
	return s.seats.Reserve(s.clock(), r, terms, request.Request, request.join)
}

func (s *Server) newHeader() room.Header {
	s.mu.Lock()
	defer s.mu.Unlock()
	for {
		var random [codeLength + 8]byte
		_, _ = rand.Read(random[:]) // it never fails
		for i := range codeLength {
			random[i] = codeLetters[int(random[i])%len(codeLetters)]
		}
		if code := string(random[:codeLength]); s.roomNamed(code) == nil {
			// A seed has 53 bits, so that JSON and JavaScript hold it exactly.
			seed := binary.LittleEndian.Uint64(random[codeLength:]) >> 11
			return room.Header{ID: newID(), Code: code, Seed: seed}
		}
	}
}

func newID() string { return strings.ToLower(rand.Text()[:idLength]) }

// roomNamed returns the room of an id or a code, or nil. The caller holds the lock.
func (s *Server) roomNamed(name string) *hosted {
	entry, _ := s.directory.Find(lobby.Room, name)
	return s.rooms[entry.ID]
}

// roomsOf gives a game's rooms that can be joined, the oldest first. The caller holds the lock.
func (s *Server) roomsOf(game *offer) iter.Seq[*hosted] {
	return func(yield func(*hosted) bool) {
		for entry := range s.directory.After(lobby.Room, game.Name, 0) {
			if !yield(s.rooms[entry.ID]) {
				return
			}
		}
	}
}

// unlist stops a room being joined. The caller holds the lock.
func (s *Server) unlist(r *hosted) {
	if r.unlisted {
		return
	}
	r.unlisted = true
	delete(s.rooms, r.header.ID)
	s.directory.Release(lobby.Room, r.header.ID)
}
