package matchtrace

import (
	"encoding/hex"
	"math/rand/v2"
	"strconv"

	"github.com/sametick/sametick/room"
)

// dealer draws frames.
type dealer struct {
	random *rand.Rand
	axes   []string
	joined int
	held   map[string]room.Input
}

func (d *dealer) oneIn(n int) bool { return d.random.IntN(n) == 0 }

// span is a number within ±most, in steps that any machine makes and JSON keeps.
func (d *dealer) span(most int) float32 { return float32(d.random.IntN(128*most+1)-64*most) / 64 }

func (d *dealer) data() room.Data {
	if d.oneIn(4) {
		return nil
	}
	data, _ := room.DataOf(map[string]any{"n": d.random.IntN(1000), "text": "é😀", "list": []any{0.5, nil}}) // it is plain
	return data
}

func (d *dealer) deal(seated []*room.Player) room.Frame {
	f := room.Frame{Predicted: d.oneIn(5)}
	if len(seated) > 0 && d.oneIn(60) {
		f.Leaves = []room.Leave{{Player: seated[d.random.IntN(len(seated))].ID, Reason: room.Left}}
	}
	for len(seated)+len(f.Joins) < 3 || d.oneIn(25) {
		d.joined++
		n := strconv.Itoa(d.joined)
		f.Joins = append(f.Joins, room.Join{ID: "p" + n, UID: "u" + n, Name: "Zoë " + n, Guest: d.oneIn(2), Data: d.data(), Spectator: d.oneIn(8)})
	}
	if d.oneIn(10) {
		f.Messages = []room.Message{{Name: "news", Data: d.data()}}
	}
	for _, i := range d.random.Perm(len(seated)) {
		f.Turns = append(f.Turns, d.turn(seated[i].ID))
	}
	return f
}

func (d *dealer) turn(player string) room.Turn {
	turn, in := room.Turn{Player: player, Away: d.oneIn(20)}, d.held[player]
	for range [...]int{0, 1, 1, 1, 1, 1, 1, 2}[d.random.IntN(8)] {
		if !d.oneIn(10) {
			in.Seq++
		}
		if d.oneIn(8) {
			in.MoveX, in.MoveY, in.MoveZ, in.Yaw, in.Pitch = d.span(2), d.span(2), d.span(1), d.span(5), d.span(1)/4
			in.Buttons, in.Axes[0] = d.random.Uint32N(64), d.span(2)
		}
		turn.Inputs = append(turn.Inputs, in)
	}
	for d.held[player] = in; d.oneIn(8); {
		turn.Commands = append(turn.Commands, room.Command{Name: "do", Data: d.data(), Skipped: d.random.IntN(2)})
	}
	return turn
}

// frame is a room's, under the SDK's names.
type frame map[string]any

func frameOf(f *room.Frame, axes []string) frame {
	spelled := frame{"close": f.Close, "predicted": f.Predicted}
	add := func(to frame, list string, item frame) {
		items, _ := to[list].([]frame)
		to[list] = append(items, item)
	}
	for _, l := range f.Leaves {
		add(spelled, "leaves", frame{"player": l.Player, "reason": l.Reason})
	}
	for _, j := range f.Joins {
		add(spelled, "joins", frame{"id": j.ID, "uid": j.UID, "name": j.Name, "guest": j.Guest, "data": hex.EncodeToString(j.Data), "spectator": j.Spectator})
	}
	for _, m := range f.Messages {
		add(spelled, "messages", frame{"name": m.Name, "data": hex.EncodeToString(m.Data)})
	}
	for _, t := range f.Turns {
		turn := frame{"player": t.Player, "away": t.Away}
		for _, in := range t.Inputs {
			input := frame{"seq": in.Seq, "moveX": in.MoveX, "moveY": in.MoveY, "moveZ": in.MoveZ, "yaw": in.Yaw, "pitch": in.Pitch, "buttons": in.Buttons}
			for i, name := range axes {
				input[name] = in.Axes[i]
			}
			add(turn, "inputs", input)
		}
		for _, c := range t.Commands {
			add(turn, "commands", frame{"name": c.Name, "data": hex.EncodeToString(c.Data), "skipped": c.Skipped})
		}
		add(spelled, "turns", turn)
	}
	return spelled
}
