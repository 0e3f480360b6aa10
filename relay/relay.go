// Package relay is the Go peer of a relay game, in which each player simulates
// their own actor, in any physics engine, and a host forwards it to the others.
// docs/relay.md is the reference.
//
// A [Peer] starts offline, and all its methods work there. It goes online in a
// lobby of a [Provider], such as a Sametick [Server], or in a direct game, which
// needs none. A game's loop calls Publish, Sample, Proxies and Events, and none of them waits.
package relay

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/sametick/sametick/internal/lobbies"
	core "github.com/sametick/sametick/internal/netcode/relay"
	"github.com/sametick/sametick/internal/seats"
)

// Game is what all the peers of a lobby must agree on. Each text has up to 128 bytes.
type Game struct {
	// Name is its namespace, such as "com.example.skate". Lobbies of other games are never listed.
	Name string
	Map  string
	// Physics is any text that changes with the physical definitions, such as their hash.
	Physics string
	Layout  Layout
}

func (g Game) request() lobbies.Request {
	return lobbies.Request{Protocol: core.Protocol, Follows: true,
		Game: lobbies.Game{Name: g.Name, Map: g.Map, Physics: g.Physics, Bodies: g.Layout.Bodies, Anchors: g.Layout.Anchors}}
}

// Options set a peer up. Only the Game's name and layout are required.
type Options struct {
	Game Game
	// Name, Outfit and Rig are what the others are told of this player, in up to 64 bytes each.
	// A name that the provider vouches for takes the place of this one.
	Name, Outfit, Rig string
	// Outfits and Rigs are those that this end can draw. The first of each stands in for any other.
	Outfits, Rigs []string
	// IdlePose stands in for the anchors of an unknown rig, and those that have not arrived.
	IdlePose []Pose
	// Radii are those of the bodies' bounding spheres, in metres. The default is 0.5.
	Radii []float64
	// LinkRate and HostRate are the most bytes of state that this peer sends in a second
	// while it hosts, to one guest and to all. The defaults are 180 kB and 1 MB.
	LinkRate, HostRate int
	// UDPAddr is where it listens for guests. The default, ":0", is a free port on every address.
	UDPAddr string
	// ForwardOnly keeps all its packets in a lobby on the server's forwarding, so that no other player learns its address.
	ForwardOnly bool
}

func (o *Options) newCore(capacity int, secret string) (*core.Peer, error) {
	config := core.Config{Game: o.Game.Name, Map: o.Game.Map, Physics: o.Game.Physics, Layout: core.Layout(o.Game.Layout),
		Capacity: capacity, LinkRate: o.LinkRate, HostRate: o.HostRate,
		Outfits: o.Outfits, Rigs: o.Rigs, IdlePose: refill(nil, o.IdlePose, Pose.inner), Radii: o.Radii}
	peer, err := core.NewPeer(0, config, core.Profile{Name: o.Name, Outfit: o.Outfit, Rig: o.Rig}, secret)
	if err != nil {
		return nil, fmt.Errorf("relay: %w", err)
	}
	return peer, nil
}

// Status is how a peer stands.
type Status string

// The statuses, as a room's session has them.
const (
	// Connected is a guest who hears their host, or the host itself.
	Connected Status = "connected"
	// Reconnecting is a guest between hosts, or out of touch with one.
	Reconnecting Status = "reconnecting"
	// Closed is a peer that is offline, as a new one is. It may go online again.
	Closed Status = "closed"
)

// Player is someone who holds a seat.
type Player struct {
	// ID counts from 1, and is not given again. Seat counts from 0, and is.
	ID, Seat int
	// Name is the player's own text. Escape it wherever it is shown or logged.
	Name string
	// Outfit and Rig are always from this peer's own Options, so they are safe to load by.
	Outfit, Rig string
	// ForeignRig says that their rig is unknown here, so that their anchors are the idle pose.
	ForeignRig bool
}

func playerOf(m core.Member) Player {
	return Player{m.ID, m.Slot, m.Name, m.Outfit, m.Rig, m.ForeignRig}
}

// EventType says what another player did.
type EventType string

// The types of event. To follow to a new host is neither to leave nor to join.
const (
	Joined  EventType = "$joined"
	Left    EventType = "$left"
	Message EventType = "$message"
)

// Event is something that another player did.
type Event struct {
	Type   EventType
	Player Player
	Reason string // of Left: a code, such as "left" or "timeout"
	Data   []byte // of Message
}

func eventOf(e core.Event) Event {
	switch player := playerOf(e.Member); e.Kind {
	case core.Joined:
		return Event{Type: Joined, Player: player}
	case core.Left:
		return Event{Type: Left, Player: player, Reason: e.Reason.String()}
	default:
		return Event{Type: Message, Player: player, Data: e.Data}
	}
}

// Everyone addresses a message to all other players.
const Everyone = 0

// Why a message was not sent. Both may pass.
var (
	ErrNoHost  = core.ErrNoHost
	ErrTooFast = core.ErrTooFast
)

// Error is a refusal, or why a peer has gone offline.
type Error struct {
	// Code is one of those in docs/relay.md, such as "lobby_full", "map_mismatch" or "unreachable".
	Code string
	// Message is for people. It may hold another player's text.
	Message string
}

// Error escapes what is not printable, so that another player's text cannot forge a line of a log.
func (e *Error) Error() string {
	quoted := strconv.Quote(fmt.Sprintf("relay: %s: %s", e.Code, e.Message))
	return strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`)
}

func unreachable(err error) *Error { return &Error{lobbies.CodeUnreachable, err.Error()} }

// refusalOf is nil unless a provider said no.
func refusalOf(err error) *seats.Refusal {
	if e, ok := errors.AsType[*Error](err); ok && e.Code != lobbies.CodeUnreachable {
		return &seats.Refusal{Code: e.Code, Message: e.Message}
	}
	return nil
}
