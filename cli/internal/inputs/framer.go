package inputs

import (
	"slices"

	"github.com/sametick/sametick/room"
)

// Framer turns the actions of an input file into a room's frames.
type Framer struct {
	actions []action // those still to come, in tick order
	// turns has one for each player who is in the room. Its only input, once there
	// is one, is held from tick to tick.
	turns []room.Turn
}

// Alone is one player who joins at the first tick, and does nothing.
func Alone(player string) *Framer { return &Framer{actions: []action{{tick: 1, player: player}}} }

// Empty says that no action is left.
func (f *Framer) Empty() bool { return len(f.actions) == 0 }

// Frame returns a tick's frame, good until the next call. Ticks must come in turn.
func (f *Framer) Frame(tick int) *room.Frame {
	frame := &room.Frame{}
	for i := range f.turns {
		f.turns[i].Commands = nil
	}
	for ; len(f.actions) > 0 && f.actions[0].tick == tick; f.actions = f.actions[1:] {
		f.take(f.actions[0], frame)
	}
	for _, turn := range f.turns {
		if turn.Inputs != nil {
			turn.Inputs[0].Seq++
		}
	}
	frame.Turns = f.turns
	return frame
}

func (f *Framer) take(a action, frame *room.Frame) {
	if a.message != nil {
		frame.Messages = append(frame.Messages, *a.message)
		return
	}
	i := slices.IndexFunc(f.turns, func(turn room.Turn) bool { return turn.Player == a.player })
	if i < 0 {
		i, f.turns = len(f.turns), append(f.turns, room.Turn{Player: a.player})
		frame.Joins = append(frame.Joins, room.Join{ID: a.player, UID: a.player, Name: a.player, Guest: true})
	}
	switch turn := &f.turns[i]; {
	case a.leaves:
		frame.Leaves = append(frame.Leaves, room.Leave{Player: a.player, Reason: room.Left})
		f.turns = slices.Delete(f.turns, i, i+1)
	case a.command != nil:
		turn.Commands = append(turn.Commands, *a.command)
	case turn.Inputs == nil:
		turn.Inputs = []room.Input{a.input}
	default:
		a.input.Seq = turn.Inputs[0].Seq
		turn.Inputs[0] = a.input
	}
}
