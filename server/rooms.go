package server

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"iter"
	"strings"
	"time"

	"github.com/sametick/sametick/internal/directory"
	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/room"
)

// A code is read aloud and typed. Its 32 letters leave out those that look alike.
const (
	codeLetters = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"
	codeLength  = 6
	idLength    = 16
)

// verdict is what became of an applicant. Its zero value says that no open room will do.
type verdict struct {
	Grant   *seats.Grant
	Refusal *seats.Refusal
}

func (v verdict) given() bool { return v.Grant != nil || v.Refusal != nil }

func refused(code, format string, args ...any) verdict {
	return verdict{Refusal: seats.Refuse(code, format, args...)}
}

// seat finds an applicant a room on this node, or opens one.
func (s *Server) seat(a *applicant) verdict {
	if v := s.trySeat(a, s.seatOrRefuse); v.given() {
		return v
	}
	defer a.game.opening.take(1)()
	if v := s.trySeat(a, s.seatOrRefuse); v.given() {
		return v
	}
	return s.seatInNewRoom(a)
}

func (s *Server) trySeat(a *applicant, try func(*applicant) verdict) verdict {
	s.mu.Lock()
	defer s.mu.Unlock()
	return try(a)
}

// seatOrRefuse answers a request, unless it calls for a new room that may be opened. The caller holds the lock.
func (s *Server) seatOrRefuse(a *applicant) verdict {
	switch v := s.seatInOpenRoom(a); {
	case v.given():
		return v
	case !s.closing && !a.mayOpen():
		return a.noRoom()
	}
	return verdict{Refusal: s.noSpace()}
}

func (a *applicant) mayOpen() bool { return a.Room == "" && !a.Spectate }

func (a *applicant) noRoom() verdict {
	if a.Room != "" {
		return refused(seats.CodeUnknownRoom, "there is no room %.64q; it may have closed", a.Room)
	}
	return refused(seats.CodeUnknownRoom, "there is no such room to watch")
}

// seatInOpenRoom answers a request from this node's rooms, if one is meant. The caller holds the lock.
func (s *Server) seatInOpenRoom(a *applicant) verdict {
	var r *hosted
	switch {
	case s.closing:
	case a.Room != "":
		if r = s.roomNamed(a.Room); r != nil && a.Game != "" && r.game != a.game {
			return a.noRoom()
		}
		if r != nil && r.key.vouched && !a.Spectate {
			return refused(codeUnauthorized, "the room seats only those whom the backend sent to it")
		}
	case a.key.name != "":
		entry, _ := s.directory.Keyed(directory.Room, a.game.Name, a.key.String())
		r = s.rooms[entry.ID]
	default:
		r = s.anyRoom(a)
	}
	if r == nil {
		return verdict{}
	}
	return s.reserve(r, r.listing.Terms, a)
}

// anyRoom chooses the party's room, or else the account's own, or else the oldest that will do.
func (s *Server) anyRoom(a *applicant) *hosted {
	if r := s.parties[a.partyName()]; r != nil || a.Private {
		return r
	}
	suits := func(r *hosted) bool { return r.game == a.game && r.public() && r.listing.matches(a.filter) }
	if own := s.seatOf(a); own != nil && a.Party == nil && suits(own.Room) && (own.Connected() || !own.Room.listing.Locked) {
		return own.Room
	}
	if s.draining {
		return nil
	}
	for r := range s.roomsOf(a.game) {
		if suits(r) && s.seats.Closed(s.clock(), r, r.termsFor(a, r.listing.Terms), a.Spectate) == nil {
			return r
		}
	}
	return nil
}

func (r *hosted) public() bool { return r.key.name == "" && !r.private && !r.unlisted }

// reserve promises a seat, and ends the one that its account had on this node. The caller holds the lock.
func (s *Server) reserve(r *hosted, terms seats.Terms, a *applicant) verdict {
	now, own := s.clock(), s.seatOf(a)
	if refusal := terms.Admits(a.Request); refusal != nil {
		return verdict{Refusal: refusal}
	}
	returning := own != nil && own.Room == r
	switch {
	case returning && terms.Locked && own.Connected(): // the room would not take a new player
		return verdict{Grant: s.addressed(s.seats.HandOver(now, own))}
	case returning:
		terms.MaxPlayers++
	default:
		terms = r.termsFor(a, terms)
	}
	grant, refusal := s.reserveCounted(r, terms, a)
	if refusal != nil && refusal.Code == seats.CodeRoomFull && a.Party != nil {
		return refused(seats.CodeRoomFull, "the room has too few free seats for a party of %d", a.Party.Size)
	} else if refusal != nil {
		return verdict{Refusal: refusal}
	}
	if returning {
		s.seats.Vacate(own)
	} else {
		r.seatInParty(a)
	}
	s.supersede(own)
	s.loginOf(a.account()).supersede()
	return verdict{Grant: s.addressed(grant)}
}

func (s *Server) seatInNewRoom(a *applicant) verdict {
	if refusal := s.limits.Room(a.from); refusal != nil {
		return verdict{Refusal: refusal}
	}
	game := a.game
	r := &hosted{server: s, game: game, key: a.key, private: a.Private, header: s.newHeader()}
	defer s.cluster.Drop(roomName(r.header.Code))
	r.header.Options, r.header.Sync = a.options, game.Sync
	r.log = s.log.With("game", game.Name, "room", r.header.ID)
	var err error
	if r.match, err = s.start(r.recorded(), r, r.header); errors.Is(err, room.ErrOptions) {
		return refused(seats.CodeBadOptions, "%v", err)
	} else if err != nil {
		r.log.Error("the room could not open", "error", err)
		return refused(seats.CodeUnavailable, "the game failed to start; the server's log says why")
	}
	r.match.Script = game.publish(r.match.Config())
	// The room is not open yet, so a lock by its Init cannot keep its maker out.
	terms := r.match.Terms()
	r.listing, terms.Locked = listingOf(r.match), false
	s.mu.Lock()
	defer s.mu.Unlock()
	// Meanwhile another join may have opened a room that will do, or taken the last place.
	v := s.seatOrRefuse(a)
	switch {
	case v.given():
	case terms.Admits(a.Request) != nil:
		v.Refusal = terms.Admits(a.Request)
	case a.Party != nil && a.Party.Size > terms.MaxPlayers:
		v = refused(seats.CodeRoomFull, "a party of %d does not fit a room of %d seats", a.Party.Size, terms.MaxPlayers)
	case !s.directory.Claim(directory.Entry{Kind: directory.Room, Game: game.Name, ID: r.header.ID, Code: r.header.Code, Key: r.key.String(),
		Opened: time.Now().UnixMicro(), Unlisted: !r.public(), Players: 1, Capacity: terms.MaxPlayers}):
		v = refused(seats.CodeUnavailable, "another new room drew the same code; try again")
	default:
		s.count++
		s.living.Add(1)
		s.rooms[r.header.ID] = r
		s.cluster.Hold(r.names()...)
		s.place(r)
		r.log.Info("room opened", "seed", r.header.Seed)
		return s.reserve(r, terms, a)
	}
	r.match.Room().Release()
	return v
}

// newHeader draws a code that no node has. The caller drops its name.
func (s *Server) newHeader() room.Header {
	for {
		var random [codeLength + 8]byte
		_, _ = rand.Read(random[:]) // it never fails
		for i := range codeLength {
			random[i] = codeLetters[int(random[i])%len(codeLetters)]
		}
		code := string(random[:codeLength])
		s.mu.Lock()
		free := s.roomNamed(code) == nil
		s.mu.Unlock()
		if free && (s.cluster == nil || s.cluster.Claim(context.Background(), roomName(code))) {
			// A seed has 53 bits, so that JSON and JavaScript hold it exactly.
			seed := binary.LittleEndian.Uint64(random[codeLength:]) >> 11
			return room.Header{ID: newID(), Code: code, Seed: seed}
		}
	}
}

func newID() string { return strings.ToLower(rand.Text()[:idLength]) }

// roomNamed returns the room of an id or a code, or nil. The caller holds the lock.
func (s *Server) roomNamed(name string) *hosted {
	entry, _ := s.directory.Find(directory.Room, name)
	return s.rooms[entry.ID]
}

// roomsOf gives a game's rooms that can be joined, the oldest first. The caller holds the lock.
func (s *Server) roomsOf(game *offer) iter.Seq[*hosted] {
	return func(yield func(*hosted) bool) {
		for entry := range s.directory.After(directory.Room, game.Name, 0) {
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
	s.directory.Release(directory.Room, r.header.ID)
	s.cluster.Drop(r.names()...)
	r.endParties(func(*party) bool { return true })
}
