package server

import (
	"cmp"
	"net/http"

	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/room"
)

const (
	codeUnauthorized = "unauthorized"
	maxPlayerData    = 4 << 10
)

// Identity is what the studio's backend vouches for about someone who joins.
type Identity struct {
	// UID is their account. Without one they are a guest.
	UID string
	// Name, if set, is used in place of the one that they gave.
	Name string
	// Data is up to 4 KiB of plain data, which the game reads as Player.Data.
	Data any
	// Room, if set, is the key of the room that they join or create, whatever they
	// asked for. No client's own key reaches that room.
	Room string
	// Options, if set, are those of a room that their join creates, in place of
	// their own. With Room set, their own are never used.
	Options any
}

// applicant is a join request, once it is known who makes it.
type applicant struct {
	*seats.Request
	join    room.Join
	key     roomKey
	options room.Data
}

// roomKey keeps the keys that the backend gave apart from those that clients chose.
type roomKey struct {
	name    string
	vouched bool
}

func (s *Server) identify(r *http.Request, request *seats.Request) (*applicant, *seats.Refusal) {
	a := &applicant{Request: request, join: request.Guest(), key: roomKey{name: request.Key}, options: request.Options}
	if s.authenticate == nil {
		return a, nil
	}
	identity, err := s.authenticate(r, request.Auth)
	if err != nil {
		return nil, seats.Refuse(codeUnauthorized, "%v", err)
	}
	a.join.UID, a.join.Guest, a.join.Name = identity.UID, identity.UID == "", cmp.Or(identity.Name, request.Name)
	if identity.Room != "" {
		a.Room, a.key, a.options = "", roomKey{identity.Room, true}, nil
	}
	if identity.Options != nil {
		a.options, err = room.DataOf(identity.Options)
	}
	if identity.Data != nil && err == nil {
		a.join.Data, err = room.DataOf(identity.Data)
	}
	if err != nil || len(a.join.Data) > maxPlayerData {
		s.log.Error("Authenticate must give plain data, and at most 4 KiB for a player", "bytes", len(a.join.Data), "error", err)
		return nil, seats.Refuse(seats.CodeUnavailable, "the server could not use your identity; its log says why")
	}
	return a, nil
}
