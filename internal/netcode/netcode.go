// Package netcode is what the sync models share: a seat's life at the host, the
// limits on commands, the coding of inputs, and what a client tells its session.
//
// Nothing here has a clock or a socket.
package netcode

import (
	"encoding/json"
	"strconv"

	"github.com/sametick/sametick/room"
)

// Protocol is the version of all that crosses the network.
const Protocol = 1

// Sender takes a packet toward the other end, and copies it.
type Sender interface{ Send(packet []byte) }

// The first bytes of the reliable messages that every model has.
const (
	MessageWelcome = 1 // from the host
	MessageClose   = 6

	MessageCommand = 1 // from a client
	MessageLeave   = 2
)

// Welcome is the start of the first message on every link. It tells nothing that
// is not for someone who may yet be refused.
type Welcome struct {
	Player    string   `json:"player"`
	Spectator bool     `json:"spectator"`
	Room      string   `json:"room"`
	Code      string   `json:"code"`
	TickHz    int      `json:"tickHz"`
	Axes      []string `json:"axes"`
	Lossy     bool     `json:"lossy"`
	// Commands is how many the seat has had over earlier links.
	Commands int `json:"commands"`
}

// Player is what every client knows of a player.
type Player struct {
	ID    string `json:"id"`
	Seat  int    `json:"seat"`
	Name  string `json:"name"`
	Guest bool   `json:"guest"`
	Away  bool   `json:"away"`
	Team  int    `json:"team"`
}

// PlayerOf is that part of a room's player.
func PlayerOf(p *room.Player) Player { return Player{p.ID, p.Seat, p.Name, p.Guest, p.Away, p.Team} }

// PlayerID is the id of the nth player to join a room. Such ids travel as numbers.
func PlayerID(n int) string { return "p" + strconv.Itoa(n) }

// Ending is why a seat ended.
type Ending struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Codes of the endings that are not a room.LeaveReason.
const (
	CodeFault    = "fault"    // the room closed because its game failed
	CodeBacklog  = "backlog"  // the reliable lane fell too far behind
	CodeProtocol = "protocol" // the other end broke the protocol
)

// JSONMessage is a reliable message whose body is one of a model's own plain structs.
func JSONMessage(kind byte, body any) []byte {
	text, err := json.Marshal(body)
	if err != nil {
		panic(err)
	}
	return append([]byte{kind}, text...)
}
