// Package seats knows who holds a seat: the join step's requests and answers,
// one-use tickets, resume tokens, and the timeouts of a connection.
//
// It has no clock, and draws its secrets from a source that it is given.
package seats

import (
	"encoding/base64"
	"fmt"

	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/room"
)

// MaxName is the most bytes of a player's name.
const MaxName = 64

// Request is what a client posts to ask for a seat, or for its seat back.
type Request struct {
	Protocol int    `json:"protocol"`
	Game     string `json:"game,omitempty"`
	Room     string `json:"room,omitempty"`
	Key      string `json:"key,omitempty"`
	Name     string `json:"name,omitempty"`
	Version  string `json:"version,omitempty"`
	// Auth is for the server's Authenticate.
	Auth string `json:"auth,omitempty"`
	// Options are for the game, if the request creates a room.
	Options room.Data `json:"options,omitempty"`
	// Filter is what a room's metadata must hold, when any room will do.
	Filter   room.Data `json:"filter,omitempty"`
	Spectate bool      `json:"spectate,omitempty"`
	// Private asks for a new room that only its id or code reaches.
	Private bool `json:"private,omitempty"`
	// Party is those who are seated together.
	Party *Party `json:"party,omitempty"`
	// Runs is what the client can do in a room under rollback: one of the Runs constants.
	Runs string `json:"runs,omitempty"`
	// Resume is the token of a seat that the client holds.
	Resume string `json:"resume,omitempty"`
	// Link is the number of the link that it still has, or 0 for a new one.
	Link int `json:"link,omitempty"`
}

// Party is Size players, who each give the same Key.
type Party struct {
	Key  string `json:"key"`
	Size int    `json:"size"`
}

// TakesAnyRoom says that a room which turns the request down can be replaced by another.
func (r *Request) TakesAnyRoom() bool {
	return r.Room == "" && r.Key == "" && r.Party == nil && r.Resume == ""
}

// What a client may run.
const (
	RunsGo     = "go"     // a game that it was built with
	RunsScript = "script" // the code that the server sends
	RunsInputs = "inputs" // no game: it sends inputs, and acknowledges frames
)

// Check refuses a request of another protocol, or with a text past its limit.
func (r *Request) Check(protocol int) *Refusal {
	const maxKey, maxParty = 256, 256
	switch {
	case r.Protocol != protocol:
		return Refuse(CodeProtocol, "the client speaks protocol %d and the server %d; update the older one", r.Protocol, protocol)
	case len(r.Name) > MaxName:
		return Refuse(CodeBadRequest, "the name is %d bytes long; the limit is %d", len(r.Name), MaxName)
	case len(r.Key) > maxKey:
		return Refuse(CodeBadRequest, "the key is %d bytes long; the limit is %d", len(r.Key), maxKey)
	case r.Party != nil && (r.Party.Key == "" || len(r.Party.Key) > maxKey || r.Party.Size < 1 || r.Party.Size > maxParty):
		return Refuse(CodeBadRequest, "a party needs a key of 1 to %d bytes, and a size from 1 to %d", maxKey, maxParty)
	case r.Spectate && (r.Private || r.Party != nil):
		return Refuse(CodeBadRequest, "a spectator opens no room and takes no seat; leave private and party out")
	}
	return nil
}

// Guest is who the request's maker is, until someone vouches for more.
func (r *Request) Guest() room.Join {
	return room.Join{Name: r.Name, Guest: true, Spectator: r.Spectate}
}

// Terms are what a room asks of those who join it.
type Terms struct {
	MaxPlayers, MaxSpectators int
	Locked                    bool
	ReconnectSeconds          int
	Version                   string
	Sync                      room.Sync
	// Script is the hash of the game's code, if clients can fetch it.
	Script string
}

// Admits refuses a client that says it was built for another version of the game, or that cannot run it.
func (t Terms) Admits(r *Request) *Refusal {
	if t.Version != "" && r.Version != "" && r.Version != t.Version {
		return Refuse(CodeVersion, "the client was built for version %.64q of the game, and the server runs %q; reload or update it", r.Version, t.Version)
	}
	switch {
	case t.Sync != room.Rollback, r.Runs == RunsGo, r.Runs == RunsInputs, r.Runs == RunsScript && t.Script != "":
		return nil
	case t.Script != "":
		return Refuse(CodeNeedsGame, "under rollback every client runs the game, and this one is a script; join with the SDK, or give a Go client the script as Options.NewGame")
	}
	return Refuse(CodeNeedsGame, "under rollback every client runs the game, and the server has no code of it to send; join with a Go client that has it as Options.NewGame")
}

// Grant admits one connection to a seat.
type Grant struct {
	Ticket string `json:"ticket"`
	Resume string `json:"resume"`
	Link   int    `json:"link"`
	// ReconnectSeconds is how long the seat outlives a connection.
	ReconnectSeconds int `json:"reconnectSeconds"`
	// Sync is the room's model.
	Sync room.Sync `json:"sync,omitempty"`
	// Script is where a script's code is under rollback.
	Script *Script `json:"script,omitempty"`
	// WebSocket is an address, relative to that of the request.
	WebSocket    string        `json:"websocket"`
	UDP          *UDP          `json:"udp,omitempty"`
	WebTransport *WebTransport `json:"webtransport,omitempty"`
	// Nodes are other addresses of the join step at which the seat can be resumed, its own node's first.
	Nodes []string `json:"nodes,omitempty"`
}

// Script is a game's code.
type Script struct {
	// URL is relative to that of the request.
	URL string `json:"url"`
	// Hash is the code's SHA-256, in hex.
	Hash string `json:"hash"`
}

// UDP is where the server listens: on Host, or else that of the request.
type UDP struct {
	Host string `json:"host,omitempty"`
	Port int    `json:"port"`
	Key  []byte `json:"key"`
}

// WebTransport is where the server listens for it: on Host, or else that of the request.
type WebTransport struct {
	Host string `json:"host,omitempty"`
	Port int    `json:"port"`
	// Hashes, if any, are the SHA-256 of the only certificates to trust.
	Hashes [][]byte `json:"hashes,omitempty"`
}

// Refusal is why there is no seat, or no longer one.
type Refusal struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

func (r *Refusal) Error() string { return r.Code + ": " + r.Message }

// Refuse returns a refusal with a formatted message.
func Refuse(code, format string, args ...any) *Refusal {
	return &Refusal{code, fmt.Sprintf(format, args...)}
}

// The codes of the join step.
const (
	CodeBadRequest  = "bad_request"
	CodeProtocol    = "protocol_mismatch"
	CodeVersion     = "version_mismatch"
	CodeNeedsGame   = "needs_game"
	CodeUnknownGame = "unknown_game"
	CodeUnknownRoom = "unknown_room"
	CodeUnknownSeat = "unknown_seat"
	CodeBadOptions  = "bad_options"
	CodeRoomLocked  = "room_locked"
	CodeRoomFull    = "room_full"
	CodeSuperseded  = "superseded"
	CodeUnavailable = "unavailable"
	CodeNodeLost    = "node_lost"
	CodeTooMany     = "too_many"
)

// ParseTicket reads a Grant's ticket.
func ParseTicket(text string) (ticket transport.Ticket, err error) {
	raw, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil || len(raw) != len(ticket) {
		return ticket, fmt.Errorf("the ticket is not %d bytes in base64url", len(ticket))
	}
	return transport.Ticket(raw), nil
}
