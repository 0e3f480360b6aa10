package room

import (
	"fmt"
	"strings"

	"github.com/sametick/sametick/internal/ring"
	"github.com/sametick/sametick/internal/value"
	"github.com/sametick/sametick/sim/collide"
	"github.com/sametick/sametick/sim/fixed"
)

// Ctx is a hook's access to its room. A game only reads its fields.
type Ctx struct {
	_ value.Handle
	// Tick is the tick being stepped, from 1. It is 0 in Init.
	Tick int
	// Frame counts the ticks since the room opened or last restarted, in the same way.
	Frame int
	// Confirmed says that this run of the tick is final. Only a client's guesses under rollback are not.
	Confirmed bool
	// Options are those of the round. They come from the client that made the room
	// and cannot be trusted, unless the server's Authenticate gave them.
	Options Data
	// Config is the round's, as Setup left it and with its defaults filled in.
	Config Config
	// DT is the length of a tick in seconds.
	DT float64
	// Math is fixed-point maths at the round's FixedScale.
	Math fixed.Math
	// Room names the room.
	Room Names
	// Players are those seated, in seat order.
	Players []*Player

	// World is the config's, and can be asked even if that is nil.
	World *collide.World

	Entities    Entities
	Projectiles Projectiles
	Rewind      Rewind

	room *Room
}

// Names are a room's. Either gets a player into it.
type Names struct{ ID, Code string }

// Player is someone who holds a seat. A game writes only the fields from Team on.
// State keeps a player's id, never the pointer.
type Player struct {
	_ value.Handle
	// ID is never reused in a room.
	ID string
	// Seat is the lowest number from 1 that was free when they joined.
	Seat int
	// UID is the same for one account in every room.
	UID   string
	Guest bool
	// Name is the player's own text. Show it as text.
	Name string
	// Away says that their connection is silent or gone. The seat is held for them.
	Away bool
	// Data is what the studio's backend said of them when they signed in.
	Data Data
	// Spectator is only ever true in OnAdmit.
	Spectator bool

	// Team is 0 for none.
	Team int
	// Body is the id of the entity that their input moves and their client predicts.
	// Without it, or while there is no such entity, that is the first they own.
	Body string
	// Viewpoint is the id of the entity that the ViewRadius lies around, in place of their body.
	Viewpoint string
	// Frozen makes their inputs' stick, axes and buttons read 0, in their prediction too.
	Frozen bool

	private    Data // as last accepted
	hasPrivate bool // while it is being encoded
	record     playerRecord
	trail      ring.Queue[pose] // their body before each of their last inputs
	// owned is their first entity, as of a count of the table's changes of owner.
	owned     *Entity
	ownedAsOf int
	turn      *Turn
	heard     eventLoad // events of this tick that were not for everyone
	leave     Leave     // set when they are to go at the tick's end
}

// playerRecord is the engine's state for one player.
type playerRecord struct {
	Inputs   int
	Seq      int
	Launches int // by inputs numbered Seq
	Commands int
	Faults   strikes
}

// Player returns the seated player with an id, or nil.
func (ctx *Ctx) Player(id string) *Player { return ctx.room.playersByID[id] }

// Team returns the players of a team, in seat order.
func (ctx *Ctx) Team(team int) []*Player {
	var members []*Player
	for _, p := range ctx.room.players {
		if p.Team == team {
			members = append(members, p)
		}
	}
	return members
}

// Log writes a line to the server's log, as fmt.Println would.
func (ctx *Ctx) Log(args ...any) {
	out := &ctx.room.outcome
	out.Logs = append(out.Logs, strings.TrimSuffix(fmt.Sprintln(args...), "\n"))
}

// Kick removes a player at the end of the tick, after its events.
func (ctx *Ctx) Kick(p *Player) {
	if ctx.room.checkWritable("kick"); p != nil {
		p.dismiss("the game removed you from the room")
	}
}

func (p *Player) dismiss(message string) {
	if p.leave.Reason == "" {
		p.leave = Leave{Player: p.ID, Reason: Revoked, Message: message}
	}
}

// Close ends the room at the end of the tick, after its events.
func (ctx *Ctx) Close() {
	ctx.room.checkWritable("close")
	ctx.room.close("the match has ended")
}
