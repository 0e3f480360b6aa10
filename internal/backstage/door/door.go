// Package door declares what package room shows to the rest of the engine and not to
// users. It lies below room, so room's types are parameters here, and package backstage
// fills them in.
package door

import "strconv"

// Open takes a *room.Room, and returns its [Room]. Package room sets it as the program starts.
var Open func(room any) any

// Room is what the netcode reads of a room between two steps.
type Room[Player, Entity any] interface {
	// Changes has each entity that appeared, changed or went in the last step, or since a
	// restore or a copy before it. It is good until the next step.
	Changes() []Change[Entity]
	// Shots has each launch by a player in the last step, also of a projectile that is already gone.
	Shots() []Shot
	// BodySlot is the slot of a player's body, or -1 if they have none.
	BodySlot(p *Player) int
	// Inputs is how many of a player's inputs have been applied.
	Inputs(p *Player) int
	// Hides says whether any player may be kept from seeing any entity.
	Hides() bool
	// Visible appends the slot of each entity that a player may see, in no fixed order. For
	// nil it is what a spectator may: all that is not for some players only, at any distance.
	Visible(slots []int32, p *Player) []int32
	// CheckSync says what the room now keeps from some players, if it is under rollback,
	// where nothing can be. A server refuses or closes such a room.
	CheckSync() error
}

// Change is news of one entity.
type Change[Entity any] struct {
	// Slot is a small number that is the entity's own until the tick after it goes.
	Slot int
	// Entity is nil if it went.
	Entity *Entity
	// New says that it appeared in this tick.
	New bool
	// Shot is what its id is made of, if a player launched it.
	Shot Shot
}

// Shot names a launch that an input or a command made.
type Shot struct {
	Player string
	// Number is the input's Seq, or which of the player's commands it was, from 1.
	Number  int
	Command bool
	// Index counts the launches of that input or command, from 0.
	Index int
}

// ID is the id of the projectile that the shot launched.
func (s Shot) ID() string {
	separator := "."
	if s.Command {
		separator = ".c"
	}
	return s.Player + separator + strconv.Itoa(s.Number) + "." + strconv.Itoa(s.Index)
}

// Guest is a game that runs in another language, such as a script. It has its
// hooks as methods, like any game, but its state is not its struct's fields. What
// it returns as any is plain data, good until its next call.
//
// Its Setup must change no state. A hook of it fails by panicking with a [Failure].
type Guest[Config, Player, Data any] interface {
	Config() Config
	// Declares says whether it has the hook of this name, and where, as file:line.
	Declares(hook string) (source string, has bool)

	// State is all that a snapshot must hold, the shared and private data included.
	State() any
	// SetState takes what State gave, or nil for the state that it was made with.
	// After an error nothing has changed.
	SetState(state Data) error
	// Shared is the data for everyone, or nil.
	Shared() any
	SetShared(data Data)
	// Private is the data for one player, or nil.
	Private(p *Player) any
	SetPrivate(p *Player, data Data)
	// Forget drops all that it keeps of a player who has left.
	Forget(p *Player)

	// Release frees what it holds. It may be called twice.
	Release()
}

// Failure is the panic of a hook that knows its own fault's place, as a [Guest]'s does.
type Failure struct {
	// Err is the cause. If that was a refusal, it wraps the error that Ctx.Try gave.
	Err error
	// Source is the file and line in the game's own language, or empty.
	Source string
	// Fatal says that the game can run no more, so the room closes at once.
	Fatal bool
}
