package validate

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/room"
)

const (
	crowdSize = 8
	buttons   = 24
	// junkName is a command that no game knows, as any client may send.
	junkName = "no-such-command"
)

var (
	names   = []string{"Ada", "", "Zoë 李", "<b>&\"'", "__proto__", "a name that is as long as a name may be: sixty-four bytes, all t"}
	reasons = []room.LeaveReason{room.Left, room.Dropped, room.Superseded, room.Revoked}
)

// fuzzer makes the frames of players who do all that a client can.
type fuzzer struct {
	*rand.Rand
	subject *Subject
	players []*puppet
	joined  int
	pressed int // how many of the buttons have had their sure press
}

type puppet struct {
	id        string
	input     room.Input
	awayUntil int // tick
}

// frame changes the crowd every second and a half, and closes the room at the end.
func (z *fuzzer) frame(tick int, config *room.Config) *room.Frame {
	hz, f := config.TickHz, &room.Frame{Close: tick == Seconds*config.TickHz}
	seats, churn := min(crowdSize, config.MaxPlayers), 3*hz/2
	if tick%churn == 0 && len(z.players) > 0 {
		i := z.IntN(len(z.players))
		f.Leaves = []room.Leave{{Player: z.players[i].id, Reason: reasons[tick/churn%len(reasons)]}}
		z.players = slices.Delete(z.players, i, i+1)
	}
	if len(z.players) < seats && (tick == 1 || z.often(4, hz)) {
		join := z.newcomer()
		f.Joins, z.players = append(f.Joins, join), append(z.players, &puppet{id: join.ID})
	}
	if tick == hz && config.MaxSpectators > 0 {
		f.Joins = append(f.Joins, z.newcomer())
		f.Joins[len(f.Joins)-1].Spectator = true
	}
	if messages := z.subject.Messages; len(messages) > 0 && tick%hz == 0 {
		f.Messages = []room.Message{messages[tick/hz%len(messages)]}
	}
	if tick%(4*hz) == 2*hz && len(z.players) > 0 {
		z.players[z.IntN(len(z.players))].awayUntil = tick + hz
	}
	for _, p := range z.players {
		f.Turns = append(f.Turns, z.turn(p, tick, config))
	}
	if tick%(5*hz) == 4*hz && len(f.Turns) > 0 {
		f.Turns[z.IntN(len(f.Turns))].Commands = []room.Command{z.junk()}
	}
	return f
}

// often is true about so many times a second.
func (z *fuzzer) often(times, hz int) bool { return z.IntN(hz) < times }

func (z *fuzzer) newcomer() room.Join {
	z.joined++
	id := netcode.PlayerID(z.joined)
	return room.Join{ID: id, UID: "guest:" + id, Guest: true, Name: names[(z.joined-1)%len(names)]}
}

func (z *fuzzer) turn(p *puppet, tick int, config *room.Config) room.Turn {
	turn, in := room.Turn{Player: p.id, Away: tick < p.awayUntil}, &p.input
	if turn.Away {
		turn.Inputs = []room.Input{{Seq: in.Seq, Yaw: in.Yaw, Pitch: in.Pitch}}
		return turn
	}
	inputs := 1
	if config.Sync == room.Authority { // where jitter gives some ticks no input, and some two
		inputs = [...]int{0, 2, 1, 1, 1, 1, 1, 1, 1, 1}[z.IntN(10)]
	}
	for range inputs {
		z.steer(in, config)
		if in.Seq, in.View = in.Seq+1, (room.View{}); in.Held(config.LagComp.Buttons) {
			in.View = z.view(tick, config)
		}
		turn.Inputs = append(turn.Inputs, *in)
	}
	if commands := z.subject.Commands; len(commands) > 0 && z.often(1, config.TickHz) {
		turn.Commands = []room.Command{commands[z.IntN(len(commands))]}
		turn.Commands[0].View = z.view(tick, config)
	}
	return turn
}

func (z *fuzzer) steer(in *room.Input, config *room.Config) {
	if z.often(2, config.TickHz) {
		in.MoveX, in.MoveY, in.MoveZ = z.axis(), z.axis(), z.axis()
		in.Yaw, in.Pitch = z.axis()*math.Pi, z.axis()*(math.Pi/2)
		for i := range min(len(config.Inputs), field.MaxAxes) {
			in.Axes[i] = z.axis()
		}
	}
	if !z.often(5, config.TickHz) {
		return
	}
	// Games use the low bits, and the first most of all.
	in.Buttons = uint32(z.IntN(2)) | uint32(z.IntN(256)&z.IntN(256))&^1
	if z.pressed < buttons || z.IntN(4) == 0 {
		in.Buttons |= 1 << (z.pressed % buttons)
		z.pressed++
	}
}

// axis favours the ends and the middle, where games divide by zero.
func (z *fuzzer) axis() float32 {
	const steps = 1 << 20
	if z.IntN(2) == 0 {
		return float32(z.IntN(3) - 1)
	}
	return float32(z.IntN(2*steps)-steps) / steps
}

func (z *fuzzer) view(tick int, config *room.Config) room.View {
	reach := min(config.LagComp.MaxMs*config.TickHz/1000, tick-2)
	if reach < 1 {
		return room.View{}
	}
	to := tick - 1 - z.IntN(reach)
	return room.View{From: to - 1, To: to, Share: z.Float32(), Own: z.Float32()}
}

func (z *fuzzer) junk() room.Command {
	kinds := []any{nil, -1, "text", []int{}, map[string]int{"x": 1e9}}
	data, _ := room.DataOf(kinds[z.IntN(len(kinds))]) // all are plain
	return room.Command{Name: junkName, Data: data}
}

// follow forgets the players whom the game refused or removed.
func (z *fuzzer) follow(out *room.Outcome) {
	for _, leave := range out.Leaves {
		z.players = slices.DeleteFunc(z.players, func(p *puppet) bool { return p.id == leave.Player })
	}
}
