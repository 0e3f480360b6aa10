package room

import (
	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/sim/preset"
)

// Header is all that a match starts from, besides its game.
type Header struct {
	ID, Code string
	Seed     uint64
	// Options are for the game's Setup, in up to 4 KiB.
	Options Data
	// Sync, when set, takes the place of the game's own Config.Sync.
	Sync Sync
}

// Frame is all that reaches one tick from outside. It takes effect in the order
// of its fields, with the turns in seat order. What it says of a player who is
// not in the room is passed over.
type Frame struct {
	Leaves   []Leave
	Joins    []Join
	Messages []Message
	Turns    []Turn
	// Close ends the room with this tick.
	Close bool
	// Predicted says that the frame is a client's guess, so its tick will run again.
	Predicted bool
}

// Join seats a player. The ID must not have been used in the room before.
type Join struct {
	ID, UID, Name string
	Guest         bool
	// Data is what the studio's backend says of the player.
	Data Data
	// Spectator asks only to watch. The game hears of it in OnAdmit, and nowhere else.
	Spectator bool
}

// Message is something that the host program tells a game.
type Message struct {
	Name string
	Data Data
}

// LeaveReason is why a player left.
type LeaveReason string

// The reasons for leaving.
const (
	Left       LeaveReason = "left"       // by their own choice
	Dropped    LeaveReason = "dropped"    // their connection did not come back in time
	Superseded LeaveReason = "superseded" // they signed in again elsewhere
	Revoked    LeaveReason = "revoked"    // they were kicked, or kept causing faults
	Closing    LeaveReason = "closing"    // the room is ending
	Refused    LeaveReason = "refused"    // they were not admitted, so OnLeave never hears it
)

// Leave unseats a player.
type Leave struct {
	Player string
	Reason LeaveReason
	// Message is what the player is told.
	Message string
}

// Turn is one player's part of a frame.
type Turn struct {
	Player string
	// Away says whether the player is out of touch, from this tick on.
	Away     bool
	Inputs   []Input
	Commands []Command
}

// MaxAxes is how many axes a game may add to its inputs.
const MaxAxes = 8

// Input is a player's controls for one step. A hook gets it cleaned: the stick
// held to ±1, yaw wrapped to ±π, pitch held to ±π/2, and 0 for what was not finite.
type Input struct {
	// Seq numbers the client's inputs from 1. The neutral inputs that stand in
	// for a silent client repeat the last number.
	Seq int
	// Count is how many of the player's inputs have been applied, this one
	// included. Jitter does not bunch it as it does ticks, so count cooldowns in it.
	Count               int
	MoveX, MoveY, MoveZ float32
	Yaw, Pitch          float32 // radians
	Buttons             uint32  // 24 bits
	// Axes are those of Config.Inputs, in its order. Axis reads one by its name.
	Axes [MaxAxes]float32
	View View

	schema *field.Schema
}

// Frozen returns the input as it reads for a frozen player: no stick, axes or
// buttons. The aim stays.
func (in Input) Frozen() Input {
	in.MoveX, in.MoveY, in.MoveZ, in.Buttons, in.Axes = 0, 0, 0, 0, [MaxAxes]float32{}
	return in
}

// Controls are what a preset reads of the input.
func (in Input) Controls() preset.Input {
	return preset.Input{MoveX: in.MoveX, MoveY: in.MoveY, MoveZ: in.MoveZ, Yaw: in.Yaw, Pitch: in.Pitch, Buttons: in.Buttons}
}

// Held says whether any of these buttons is down.
func (in Input) Held(buttons uint32) bool { return in.Buttons&buttons != 0 }

// clean makes the input fit for a hook of a room with this schema.
func (in *Input) clean(schema *field.Schema) {
	c := in.Controls().Clean()
	in.MoveX, in.MoveY, in.MoveZ, in.Yaw, in.Pitch, in.Buttons = c.MoveX, c.MoveY, c.MoveZ, c.Yaw, c.Pitch, c.Buttons
	given := in.Axes
	in.Axes, in.schema = [MaxAxes]float32{}, schema
	for i := 0; schema != nil && i < len(schema.Axes); i++ {
		in.Axes[i] = field.CleanAxis(given[i])
	}
}

// Command is a request that arrives exactly once and in order, such as to buy or to chat.
type Command struct {
	Name string
	Data Data
	View View
	// Skipped is how many of the player's commands were dropped just before this
	// one. They keep their numbers, so that a client can foretell a launch's id.
	Skipped int
}

// View is what was on a player's screen. Its zero value is the present.
type View struct {
	// From and To are the two ticks between which other bodies were drawn, and
	// Share is how far from the one to the other, from 0 to 1.
	From, To int
	Share    float32
	// Own is how many inputs behind the last one applied the player's own body was drawn.
	Own float32
}

// Outcome is what one tick gave. It is good until the next step.
type Outcome struct {
	Tick int
	// Players are those still seated, in seat order.
	Players []*Player
	Events  []Event
	// Leaves has all who left, by the frame, by a kick or with the room's end, and all who were refused.
	Leaves  []Leave
	Reports []Report
	Faults  []Fault
	Logs    []string
	// Closed says that this was the room's last tick.
	Closed bool
	// Faulted says that its faults closed it.
	Faulted bool
}

// Event is something that a game told its players.
type Event struct {
	Type string
	Data Data
	// To lists the ids of those who hear it. It is nil for everyone.
	To []string
	// Source tells it from others of its type when a tick runs again. It is what
	// [Ctx.Effect] was given, or else the id of the player whose hook emitted it, if any.
	Source string
}
