package server

import (
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/sametick/sametick/internal/match"
	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/internal/suggest"
	"github.com/sametick/sametick/room"
)

// A code is read aloud and typed. Its 32 letters leave out those that look alike.
const (
	codeLetters = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"
	codeLength  = 6
	idLength    = 16
)

// offer is a game and its rooms that can be joined.
type offer struct {
	Game
	joining sync.Mutex
	rooms   []*hosted // oldest first
	byKey   map[roomKey]*hosted
}

func (s *Server) offer(games []Game) error {
	if len(games) == 0 {
		return errors.New("a server needs at least one game in Options.Games")
	}
	for _, game := range games {
		if game.Name == "" || game.New == nil || s.gameNamed(game.Name) != nil {
			return fmt.Errorf("game %q: each game needs a name of its own, and a New", game.Name)
		}
		_, err := game.start(nil, room.Header{})
		// A game may have no use for a room without options.
		if err != nil && !errors.Is(err, room.ErrOptions) {
			return fmt.Errorf("game %s: %w", game.Name, err)
		}
		s.games = append(s.games, &offer{Game: game, byKey: map[roomKey]*hosted{}})
	}
	return nil
}

// start makes a match of the game. The room guards every call into it but New.
func (g Game) start(owner match.Owner[*seat], header room.Header) (m *match.Match[*seat], err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("its New panicked: %v\n%s", cause, debug.Stack())
		}
	}()
	return match.New(owner, g.New(), header, 0)
}

func (s *Server) gameNamed(name string) *offer {
	if i := slices.IndexFunc(s.games, func(o *offer) bool { return o.Name == name }); i >= 0 {
		return s.games[i]
	}
	return nil
}

// gameOf finds the game that a request means. A game's name in place of a room is moved to its place.
func (s *Server) gameOf(request *seats.Request) (*offer, *seats.Refusal) {
	if s.gameNamed(request.Room) != nil && (request.Game == "" || request.Game == request.Room) {
		request.Game, request.Room = request.Room, ""
	}
	game := s.games[0]
	if request.Game != "" {
		if game = s.gameNamed(request.Game); game == nil {
			var names []string
			for _, o := range s.games {
				names = append(names, o.Name)
			}
			return nil, seats.Refuse(seats.CodeUnknownGame, "unknown game %.64q; %s", request.Game, suggest.Hint(request.Game, names))
		}
	}
	return game, nil
}

// seatInOpenRoom answers a request from the rooms that there are, unless it calls for a new one.
func (s *Server) seatInOpenRoom(game *offer, request *applicant) (grant seats.Grant, refusal *seats.Refusal, seated bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := s.clock()
	var r *hosted
	switch {
	case s.closing:
		return grant, seats.Refuse(seats.CodeUnavailable, "the server is shutting down"), false
	case request.Room != "":
		if r = s.rooms[strings.ToUpper(request.Room)]; r == nil || request.Game != "" && r.game != game {
			return grant, seats.Refuse(seats.CodeUnknownRoom, "there is no room %.64q; it may have closed", request.Room), false
		}
	case request.key.name != "":
		r = game.byKey[request.key]
	default:
		var filter map[string]any
		if err := request.Filter.Decode(&filter); err != nil {
			return grant, seats.Refuse(seats.CodeBadRequest, "the filter must be an object: %v", err), false
		}
		suits := func(r *hosted) bool {
			return r.key.name == "" && s.seats.Closed(now, r, r.listing.Terms, request.Spectate) == nil && r.listing.matches(filter)
		}
		if i := slices.IndexFunc(game.rooms, suits); i >= 0 {
			r = game.rooms[i]
		}
	}
	switch {
	case r != nil:
		grant, refusal = s.seats.Reserve(now, r, r.listing.Terms, request.Request, request.join)
		return grant, refusal, refusal == nil
	case request.Spectate:
		return grant, seats.Refuse(seats.CodeUnknownRoom, "there is no such room to watch"), false
	case s.count >= s.maxRooms:
		return grant, noSpace(), false
	}
	return grant, nil, false
}

func noSpace() *seats.Refusal {
	return seats.Refuse(seats.CodeUnavailable, "the server has no space for another room; try again later")
}

func (s *Server) seatInNewRoom(game *offer, request *applicant) (grant seats.Grant, refusal *seats.Refusal) {
	r := &hosted{server: s, game: game, key: request.key, header: s.newHeader()}
	r.header.Options = request.options
	r.log = s.log.With("game", game.Name, "room", r.header.ID)
	var err error
	if r.match, err = game.start(r, r.header); errors.Is(err, room.ErrOptions) {
		return grant, seats.Refuse(seats.CodeBadOptions, "%v", err)
	} else if err != nil {
		r.log.Error("the room could not open", "error", err)
		return grant, seats.Refuse(seats.CodeUnavailable, "the game failed to start; the server's log says why")
	}
	// The room is not open yet, so a lock by its Init cannot keep its maker out.
	terms := r.match.Terms()
	if r.listing, terms.Locked = listingOf(r.match), false; terms.Admits(request.Request) != nil {
		return grant, terms.Admits(request.Request)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closing {
		return grant, seats.Refuse(seats.CodeUnavailable, "the server is shutting down")
	}
	if s.count >= s.maxRooms { // another game took the last place meanwhile
		return grant, noSpace()
	}
	s.count++
	s.living.Add(1)
	s.rooms[strings.ToUpper(r.header.ID)], s.rooms[r.header.Code] = r, r
	if game.rooms = append(game.rooms, r); r.key.name != "" {
		game.byKey[r.key] = r
	}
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
		if code := string(random[:codeLength]); s.rooms[code] == nil {
			// A seed has 53 bits, so that JSON and JavaScript hold it exactly.
			seed := binary.LittleEndian.Uint64(random[codeLength:]) >> 11
			return room.Header{ID: strings.ToLower(rand.Text()[:idLength]), Code: code, Seed: seed}
		}
	}
}

// unlist stops a room being joined. The caller holds the lock.
func (s *Server) unlist(r *hosted) {
	if r.unlisted {
		return
	}
	r.unlisted = true
	delete(s.rooms, strings.ToUpper(r.header.ID))
	delete(s.rooms, r.header.Code)
	delete(r.game.byKey, r.key)
	r.game.rooms = slices.DeleteFunc(r.game.rooms, func(other *hosted) bool { return other == r })
}
