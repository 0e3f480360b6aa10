package rollback

import (
	"log/slog"
	"time"

	"github.com/sametick/sametick/internal/backstage"
	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/preset"
)

// Offline is a client that makes the frames of its confirmed room itself, and so has nothing to
// guess. The room runs only during Frame.
type Offline struct {
	*Client
	log  *slog.Logger
	next room.Frame // what has gathered for the next tick
	turn room.Turn
}

// NewOffline opens a room for one player, who joins with Start.
func NewOffline(listener netcode.Listener, game room.Game, header room.Header, name string, log *slog.Logger) (*Offline, error) {
	header.Sync = room.Rollback
	r, err := room.New(game, header)
	if err != nil {
		return nil, err
	}
	id, config := netcode.PlayerID(1), r.Config()
	o := &Offline{Client: NewClient(0, listener, nil, false, 0), log: log, turn: room.Turn{Player: id}}
	o.confirmed, o.next.Joins = r, []room.Join{{ID: id, UID: "local:" + id, Name: name, Guest: true}}
	o.Welcome = netcode.Welcome{Player: id, Room: header.ID, TickHz: config.TickHz, Axes: config.Inputs}
	return o, nil
}

// Start runs the tick of the join.
func (o *Offline) Start() { o.step() }

// Ready says whether the player was seated.
func (o *Offline) Ready() bool { return !o.released }

// Draw makes a first picture, for before the first Frame.
func (o *Offline) Draw(now time.Duration) { o.frameAt, o.view = now, 0 }

// Frame runs a tick for each input that is due, draws, and returns how many it ran.
func (o *Offline) Frame(now time.Duration, input preset.Input, axes *[field.MaxAxes]float32) (made int) {
	elapsed := max(0, now-o.frameAt)
	if o.frameAt, input = now, input.Clean(); elapsed > netcode.LongestFrame {
		o.view++
	} else {
		o.view += elapsed.Seconds() * float64(o.Welcome.TickHz)
	}
	for o.held |= input.Buttons; o.view >= 1 && !o.released; made++ {
		next, in := input, room.Input{Seq: o.made + 1}
		next.Buttons, o.held, o.made, o.view = input.Buttons|o.held, 0, in.Seq, o.view-1
		words := netcode.WordsOf(next, axes)
		words.Read(&in)
		o.turn.Inputs = append(o.turn.Inputs, in)
		o.step()
	}
	o.Telemetry.Frames++
	o.Telemetry.InputsSent, o.Telemetry.InputsApplied = o.made, o.made
	o.picture.aim(o.view, elapsed, &o.Telemetry)
	return made
}

func (o *Offline) step() {
	r := o.confirmed
	o.next.Turns = append(o.next.Turns, o.turn)
	out := r.Step(&o.next)
	o.next, o.turn.Inputs, o.turn.Commands = room.Frame{Turns: o.next.Turns[:0]}, o.turn.Inputs[:0], nil
	for _, line := range out.Logs {
		o.log.Info("game log", "tick", out.Tick, "text", line)
	}
	for _, fault := range out.Faults {
		o.log.Error("fault", "tick", fault.Tick, "hook", fault.Hook, "error", fault.Message, "source", fault.Source)
	}
	o.Telemetry.States++
	o.shown, o.heard = out.Tick, out.Tick
	o.effects.confirm(out.Tick, out.Events)
	o.picture.take(r, o.Welcome.Player, false)
	o.showData(r)
	if err := backstage.Of(r).CheckSync(); err != nil {
		o.Listener.Ended(netcode.Ending{Code: netcode.CodeFault, Message: err.Error()})
	} else if len(out.Leaves) > 0 && out.Leaves[0].Reason == room.Closing && out.Faulted {
		o.Listener.Ended(netcode.Ending{Code: netcode.CodeFault, Message: out.Leaves[0].Message})
	} else if len(out.Leaves) > 0 {
		o.Listener.Ended(netcode.Ending{Code: string(out.Leaves[0].Reason), Message: out.Leaves[0].Message})
	}
}

// Send keeps a command for the next tick and returns its number, or says why it cannot.
func (o *Offline) Send(now time.Duration, name string, data []byte, launches []room.Launch) (number int, err error) {
	if err := o.AdmitCommand(now, name, data, launches); err != nil {
		return 0, err
	}
	o.turn.Commands = append(o.turn.Commands, room.Command{Name: name, Data: data})
	o.numbered++
	return o.numbered, nil
}

// Leave closes the room, after the commands already sent.
func (o *Offline) Leave(time.Duration) {
	if len(o.turn.Commands) > 0 {
		o.step()
	}
	if !o.released {
		o.next.Leaves, o.next.Close = []room.Leave{{Player: o.Welcome.Player, Reason: room.Left, Message: "you left the room"}}, true
		o.step()
	}
}

// Unpredicted is empty if the player has a body, since it answers at once.
func (o *Offline) Unpredicted() (reason string) {
	if o.picture.me < 0 {
		return "no_body"
	}
	return ""
}
