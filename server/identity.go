package server

import (
	"cmp"
	"fmt"
	"net/http"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/sametick/sametick/internal/proxy"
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
	// Name, if set, is used in place of the one that they gave, in up to 64 bytes.
	Name string
	// Data is up to 4 KiB of plain data, which the game reads as Player.Data.
	Data any
	// Room, if set, is the key of the room that they join or create, whatever they
	// asked for. No client's own key reaches that room, and its id or code lets
	// others only watch.
	Room string
	// Options, if set, are those of a room that their join creates, in place of
	// their own. With Room set, their own are never used.
	Options any
}

// applicant is a join request, once it is known who makes it.
type applicant struct {
	*seats.Request
	from    proxy.Client
	game    *offer
	filter  map[string]any
	join    room.Join
	key     roomKey
	options room.Data
}

// roomKey keeps the keys that the backend gave apart from those that clients chose.
type roomKey struct {
	name    string
	vouched bool
}

// String is the key in the directory.
func (k roomKey) String() string {
	switch {
	case k.name == "":
		return ""
	case k.vouched:
		return "backend:" + k.name
	}
	return "client:" + k.name
}

func (s *Server) identify(r *http.Request, request *seats.Request) (*applicant, *seats.Refusal) {
	a := &applicant{Request: request, from: proxy.ClientOf(r), join: request.Guest(), key: roomKey{name: request.Key}, options: request.Options}
	if s.authenticate == nil {
		return a, nil
	}
	identity, refusal := s.ask(r, request.Auth)
	if refusal != nil {
		return nil, refusal
	}
	a.join.UID, a.join.Guest, a.join.Name = identity.UID, identity.UID == "", cmp.Or(identity.Name, request.Name)
	if identity.Room != "" {
		a.Room, a.Party, a.key, a.options = "", nil, roomKey{identity.Room, true}, nil
	}
	var err error
	if identity.Options != nil {
		a.options, err = room.DataOf(identity.Options)
	}
	if identity.Data != nil && err == nil {
		a.join.Data, err = room.DataOf(identity.Data)
	}
	if len(a.join.Data) > maxPlayerData {
		err = fmt.Errorf("its Data takes %d bytes; the limit is %d", len(a.join.Data), maxPlayerData)
	} else if len(a.join.Name) > seats.MaxName {
		err = fmt.Errorf("its Name is %d bytes long; the limit is %d", len(a.join.Name), seats.MaxName)
	}
	if err != nil {
		s.log.Error("Authenticate gave an identity that cannot be used", "error", err)
		return nil, noIdentity()
	}
	return a, nil
}

func (s *Server) ask(r *http.Request, token string) (identity Identity, refusal *seats.Refusal) {
	defer func() {
		if cause := recover(); cause != nil {
			// A panic's own text may quote the token. The runtime's never does.
			what := fmt.Sprintf("a %T", cause)
			if failure, ok := cause.(runtime.Error); ok {
				what = failure.Error()
			}
			s.log.Error("Authenticate panicked", "error", what, "stack", string(debug.Stack()))
			refusal = noIdentity()
		}
	}()
	identity, err := s.authenticate(r, token)
	if err != nil {
		return identity, seats.Refuse(codeUnauthorized, "%v", err)
	}
	if strings.HasPrefix(strings.ToLower(identity.UID), seats.GuestPrefix) {
		return identity, seats.Refuse(codeUnauthorized, "an account's id cannot start with %q, which marks guests", seats.GuestPrefix)
	}
	return identity, nil
}

func noIdentity() *seats.Refusal {
	return seats.Refuse(seats.CodeUnavailable, "the server could not tell who you are; its log says why")
}
