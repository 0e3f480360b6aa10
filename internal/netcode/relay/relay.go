// Package relay is both ends of a relay game, in which each player simulates
// their own actor and a host forwards its state to the others.
// docs/protocol-relay.md is the standard.
//
// A [Peer] is one player for as long as they are in a lobby. It is a [Guest] of
// some host or the [Host] itself, and may change between them. A server's Host
// has no Peer.
//
// Nothing here has a clock, a socket or a goroutine. The caller hands over each
// packet with its own monotonic time, calls Flush after a batch of them and at
// least every 50 ms, and drains Events.
package relay

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/sametick/sametick/internal/netcode/relay/codec"
	"github.com/sametick/sametick/internal/transport"
)

const (
	// Protocol is the version of the wire.
	Protocol = 1
	// MaxPacket is the largest packet given to a Pipe. It leaves room for
	// the header of whoever forwards it.
	MaxPacket = transport.MaxPacket - headroom
	headroom  = 40

	// MaxCapacity is the most members of a lobby.
	MaxCapacity     = 64
	defaultCapacity = 10
	// MaxName is the most bytes of a name, an outfit, a rig or a secret.
	MaxName = 64
	// MaxDefinition is the most bytes that name the game, its map or its physics.
	MaxDefinition = 128
	// MaxID is the highest id of a member.
	MaxID = 1 << 48
	// MaxMessage is the most bytes of a game's message.
	MaxMessage = 4 << 10

	// BodyPeriod and AnchorPeriod are how often a peer's state is captured.
	BodyPeriod   = 50 * time.Millisecond
	AnchorPeriod = 100 * time.Millisecond
	// SearchAfter is the silence after which a guest should look for a new host.
	SearchAfter = 1500 * time.Millisecond
	// Timeout is the silence after which either end gives a connection up.
	Timeout = 10 * time.Second
	// linger is how long a closing end waits for its last words to be acknowledged.
	linger = time.Second

	// Budgets for state, in bytes a second.
	defaultLinkRate = 180_000
	defaultHostRate = 1_000_000

	defaultRadius = 0.5 // metres
)

// The state of an actor.
type (
	Vec    = codec.Vec
	Quat   = codec.Quat
	Pose   = codec.Pose
	Body   = codec.Body
	State  = codec.State
	Layout = codec.Layout
)

// Config describes a game.
type Config struct {
	// Game, Map, Physics and Layout must be the host's, or a guest is refused.
	// Physics is any text that changes with the physical definitions, such as their hash.
	Game, Map, Physics string
	Layout             Layout
	// Capacity is the most members while this end hosts, a hosting player included. The default is 10.
	Capacity int
	// LinkRate and HostRate are the most bytes of state that a host sends in a
	// second, to one guest and to all. The defaults are 180 kB and 1 MB.
	LinkRate, HostRate int

	// Outfits and Rigs are those that this end can draw. The first of each stands in for any other.
	Outfits, Rigs []string
	// IdlePose stands in for the anchors of an unknown rig, and those that have not arrived.
	IdlePose []Pose
	// Radii are those of the bodies' bounding spheres, in metres. The default is 0.5.
	Radii []float64

	// Start is where every counter begins, at both ends. Only tests set it.
	Start int
}

// Check says what is wrong with a config, if anything.
func (c Config) Check() error {
	_, err := c.settled()
	return err
}

// settled checks a config, and fills in its defaults.
func (c Config) settled() (Config, error) {
	if err := errors.Join(c.Layout.Check(), checkText("game", c.Game, MaxDefinition),
		checkText("map", c.Map, MaxDefinition), checkText("physics", c.Physics, MaxDefinition)); err != nil {
		return c, err
	}
	c.Capacity = cmp.Or(c.Capacity, defaultCapacity)
	c.LinkRate, c.HostRate = cmp.Or(c.LinkRate, defaultLinkRate), cmp.Or(c.HostRate, defaultHostRate)
	if len(c.Radii) == 0 {
		c.Radii = slices.Repeat([]float64{defaultRadius}, c.Layout.Bodies)
	}
	if len(c.IdlePose) == 0 {
		c.IdlePose = slices.Repeat([]Pose{{Rotation: Quat{3: 1}}}, c.Layout.Anchors)
	}
	switch {
	case c.Capacity < 1 || c.Capacity > MaxCapacity:
		return c, fmt.Errorf("the capacity is %d; it must be from 1 to %d", c.Capacity, MaxCapacity)
	case c.LinkRate < 0 || c.HostRate < 0:
		return c, fmt.Errorf("the budgets are %d and %d bytes a second; they must be positive", c.LinkRate, c.HostRate)
	case len(c.Radii) != c.Layout.Bodies:
		return c, fmt.Errorf("there are %d radii for %d bodies; give one for each, or none", len(c.Radii), c.Layout.Bodies)
	case slices.ContainsFunc(c.Radii, func(r float64) bool { return !(r >= 0) || math.IsInf(r, 0) }):
		return c, errors.New("a radius is negative or not finite; each must be 0 metres or more")
	case len(c.IdlePose) != c.Layout.Anchors:
		return c, fmt.Errorf("the idle pose has %d anchors; the layout has %d", len(c.IdlePose), c.Layout.Anchors)
	}
	return c, nil
}

// Profile is what a player says of themselves.
type Profile struct{ Name, Outfit, Rig string }

func (p Profile) check() error {
	return errors.Join(checkText("name", p.Name, MaxName), checkText("outfit", p.Outfit, MaxName), checkText("rig", p.Rig, MaxName))
}

func checkText(what, text string, limit int) error {
	if len(text) > limit {
		return fmt.Errorf("the %s is %d bytes long; the limit is %d", what, len(text), limit)
	}
	if !utf8.ValidString(text) {
		return fmt.Errorf("the %s is not valid UTF-8", what)
	}
	return nil
}

// Seat is a member's place in a lobby. Ids count from 1 and are not reused;
// slots count from 0 and are. The zero Seat asks the host to choose.
type Seat struct{ ID, Slot int }

func (s Seat) valid() bool { return s.ID > 0 && s.ID <= MaxID && s.Slot >= 0 && s.Slot < MaxCapacity }

// Pipe carries one connection's packets out. None of its methods may call back into this package.
type Pipe interface {
	// Send copies a packet toward the other end, without blocking. An error is counted, and no more.
	Send(packet []byte) error
	// Backlog is how long a packet would now wait in the transport, and whether it would find no room at all.
	// State is held back while the wait is long, or there is none.
	Backlog() (wait time.Duration, full bool)
	// Close ends the connection after the packets already sent. It is called once.
	Close()
}

// Reason says why a connection was refused or has ended.
type Reason int

// The reasons, as they are numbered on the wire.
const (
	ReasonLeft Reason = iota
	ReasonProtocol
	ReasonGame
	ReasonMap
	ReasonPhysics
	ReasonFull
	ReasonTimeout
	ReasonDropped
	ReasonSuperseded
	ReasonRevoked
	ReasonHostLeft
	ReasonMoved
	ReasonMalformed
	ReasonFlood
	ReasonBacklog
)

// String is the reason's code, which is a room's wherever they mean the same.
func (r Reason) String() string {
	codes := [...]string{"left", "protocol_mismatch", "game_mismatch", "map_mismatch", "physics_mismatch", "lobby_full",
		"timeout", "dropped", "superseded", "revoked", "host_left", "moved", "protocol", "flood", "backlog"}
	if r < 0 || int(r) >= len(codes) {
		return "unknown"
	}
	return codes[r]
}

// Ending is a refusal, or the end of a connection. Its text may be another peer's.
type Ending struct {
	Reason Reason
	Text   string
}

func (e *Ending) Error() string { return fmt.Sprintf("%s: %q", e.Reason, e.Text) }

func ending(reason Reason, format string, args ...any) *Ending {
	return &Ending{reason, fmt.Sprintf(format, args...)}
}
