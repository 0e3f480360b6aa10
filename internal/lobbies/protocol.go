// Package lobbies is both ends of a relay game's lobby. docs/protocol-lobby.md is the standard.
//
// A [Lobby] is the server's end: it gives out seats, and hosts the game or
// chooses the player who does. A [Session] is a player's end: it keeps their
// peer with whoever hosts, by the best way there.
//
// Nothing here has a clock, a socket or a goroutine. The caller hands over each
// packet with its own monotonic time, and calls Flush every few milliseconds.
package lobbies

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/sametick/sametick/internal/netcode/relay"
	"github.com/sametick/sametick/internal/seats"
)

// Who hosts a lobby.
const (
	ByServer = "server"
	ByPlayer = "player"
)

// The codes of the routes, beside those of the join step and the relay's reasons.
const (
	CodeUnknownLobby = "unknown_lobby"
	CodeHost         = "host_mismatch"
	// CodeUnreachable is made by peers, when no server or host answers.
	CodeUnreachable = "unreachable"
)

const (
	defaultCapacity = 10
	defaultPage     = 20
	maxPage         = 100
	maxAuth         = 8 << 10
)

// Game is what all of a lobby's peers must agree on.
type Game struct {
	Name    string `json:"game"`
	Map     string `json:"map,omitempty"`
	Physics string `json:"physics,omitempty"`
	Bodies  int    `json:"bodies"`
	Anchors int    `json:"anchors"`
}

func (g Game) config() relay.Config {
	return relay.Config{Game: g.Name, Map: g.Map, Physics: g.Physics, Layout: relay.Layout{Bodies: g.Bodies, Anchors: g.Anchors}}
}

// Request is what a peer posts. Each route reads its own members.
type Request struct {
	Protocol int `json:"protocol"`
	Game
	Follows bool   `json:"follows,omitempty"`
	Auth    string `json:"auth,omitempty"`

	Limit *int   `json:"limit,omitempty"`
	After string `json:"after,omitempty"`

	Title    string `json:"name,omitempty"`
	Capacity *int   `json:"maxPlayers,omitempty"`
	Private  bool   `json:"private,omitempty"`
	Host     string `json:"host,omitempty"`

	Code   string `json:"code,omitempty"`
	Resume string `json:"resume,omitempty"`
}

// Check refuses a request of another protocol, or with a member past its limit. It fills in the defaults.
func (r *Request) Check() *seats.Refusal {
	bad := func(format string, args ...any) *seats.Refusal {
		return seats.Refuse(seats.CodeBadRequest, format, args...)
	}
	r.Limit, r.Capacity, r.Host = cmp.Or(r.Limit, new(defaultPage)), cmp.Or(r.Capacity, new(defaultCapacity)), cmp.Or(r.Host, ByServer)
	r.Code = strings.Join(strings.Fields(r.Code), " ") // a pasted one may have a line's end, or a page's own spaces
	if r.Protocol != relay.Protocol {
		return seats.Refuse(relay.ReasonProtocol.String(), "the server speaks protocol %d, and this player %d; both need the same release", relay.Protocol, r.Protocol)
	}
	switch err := r.config().Check(); {
	case r.Name == "":
		return bad("the game is empty; it must be the game's namespace, such as com.example.skate")
	case err != nil:
		return bad("%v", err)
	case len(r.Title) > relay.MaxName || !utf8.ValidString(r.Title):
		return bad("the lobby's name is %d bytes long; it must be UTF-8 of up to %d", len(r.Title), relay.MaxName)
	case len(r.Auth) > maxAuth:
		return bad("the auth is %d bytes long; the limit is %d", len(r.Auth), maxAuth)
	case *r.Limit < 1 || *r.Limit > maxPage:
		return bad("the limit is %d; it must be from 1 to %d", *r.Limit, maxPage)
	case *r.Capacity < 1 || *r.Capacity > relay.MaxCapacity:
		return bad("maxPlayers is %d; it must be from 1 to %d", *r.Capacity, relay.MaxCapacity)
	case r.Host != ByServer && r.Host != ByPlayer:
		return bad("the host is %.64q; choose from %s, %s", r.Host, ByServer, ByPlayer)
	}
	return nil
}

// Terms are what a lobby's maker chose. They never change.
type Terms struct {
	Game
	Title    string `json:"name"`
	Capacity int    `json:"maxPlayers"`
	Host     string `json:"host"`
}

// Terms are those of the lobby that a checked request asks to create.
func (r *Request) Terms() Terms { return Terms{r.Game, r.Title, *r.Capacity, r.Host} }

// Mismatch says why a request's maker cannot play in such a lobby, however empty it is.
func (t Terms) Mismatch(r *Request) *seats.Refusal {
	if why := new(t.config()).Mismatch(r.config()); why != nil {
		return &seats.Refusal{Code: why.Reason.String(), Message: why.Text}
	}
	if t.Host == ByPlayer && !r.Follows {
		return seats.Refuse(CodeHost, "a player hosts this lobby, and this peer can only play where the server does")
	}
	return nil
}

// Listing is a lobby as one peer sees it.
type Listing struct {
	Code     string `json:"code"`
	Name     string `json:"name"`
	Map      string `json:"map"`
	Players  int    `json:"players"`
	Capacity int    `json:"maxPlayers"`
	Host     string `json:"host"`
	Mismatch string `json:"mismatch,omitempty"`
}

// Listing describes such a lobby to a request's maker.
func (t Terms) Listing(code string, players int, r *Request) Listing {
	l := Listing{Code: code, Name: t.Title, Map: t.Map, Players: players, Capacity: t.Capacity, Host: t.Host}
	if refusal := t.Mismatch(r); refusal != nil {
		l.Mismatch = refusal.Code
	}
	return l
}

// Page is the answer to a request for the list.
type Page struct {
	Lobbies []Listing `json:"lobbies"`
	Next    string    `json:"next,omitempty"`
}

// Grant admits one connection to a seat.
type Grant struct {
	Lobby  Listing `json:"lobby"`
	ID     int     `json:"id"`
	Slot   int     `json:"slot"`
	Epoch  int     `json:"epoch"`
	Resume string  `json:"resume"`
	// Name is the one that the server vouches for, if any.
	Name string `json:"name,omitempty"`

	Ticket       string              `json:"ticket"`
	WebSocket    string              `json:"websocket"`
	UDP          *seats.UDP          `json:"udp,omitempty"`
	WebTransport *seats.WebTransport `json:"webtransport,omitempty"`
	// Nodes are other addresses of the join route at which the seat can be resumed, its own node's first.
	Nodes []string `json:"nodes,omitempty"`
}
