package frames

import (
	"errors"
	"math"

	"github.com/sametick/sametick/internal/wire"
	"github.com/sametick/sametick/room"
)

var errUnreadable = errors.New("the frame cannot be read")

// Decoder reads a run of frames.
type Decoder struct {
	r      wire.Reader
	tracks []track
	items  int
}

// Reset starts a new run.
func (d *Decoder) Reset() { d.tracks = nil }

// Decode returns a frame that shares no memory with any other. An error ends the run.
func (d *Decoder) Decode(encoded []byte) (*room.Frame, error) {
	d.r, d.items = wire.NewReader(encoded), 0
	f := &room.Frame{}
	if d.r.Bool() {
		d.news(f)
	}
	d.roster()
	for i := 0; i < len(d.tracks) && d.r.OK(); i++ {
		f.Turns = append(f.Turns, d.turn(&d.tracks[i]))
	}
	if !d.r.Done() || len(encoded) > MaxBytes {
		return nil, errUnreadable
	}
	return f, nil
}

// admit counts n more items, and returns how many to read.
func (d *Decoder) admit(n int) int {
	if d.items += n; d.items > maxItems {
		d.r.Fail()
		return 0
	}
	return n
}

// list reads n items. It grows with what is there, and not with what n claims.
func list[T any](d *Decoder, n int, item func() T) (items []T) {
	for n = d.admit(n); n > 0 && d.r.OK(); n-- {
		items = append(items, item())
	}
	return items
}

func (d *Decoder) number(expected int) int {
	zigzag := d.r.Uint()
	n := expected + (zigzag>>1 ^ -(zigzag & 1))
	if !inRange(n) {
		d.r.Fail()
	}
	return n
}

func (d *Decoder) text() string { return d.r.Text(MaxBytes) }

func (d *Decoder) data() room.Data {
	if text := d.text(); text != "" {
		return room.Data(text)
	}
	return nil
}

func (d *Decoder) news(f *room.Frame) {
	r := &d.r
	f.Close = r.Bool()
	f.Leaves = list(d, r.Uint(), func() room.Leave {
		return room.Leave{Player: d.text(), Reason: room.LeaveReason(d.text()), Message: d.text()}
	})
	f.Joins = list(d, r.Uint(), func() room.Join {
		return room.Join{ID: d.text(), UID: d.text(), Name: d.text(), Guest: r.Bool(), Spectator: r.Bool(), Data: d.data()}
	})
	f.Messages = list(d, r.Uint(), func() room.Message { return room.Message{Name: d.text(), Data: d.data()} })
}

func (d *Decoder) roster() {
	if !d.r.Bool() {
		d.admit(len(d.tracks))
		return
	}
	d.tracks = list(d, d.r.Uint(), func() track {
		switch was := d.r.Uint(); {
		case was == 0:
			return track{player: d.text()}
		case was <= len(d.tracks):
			return d.tracks[was-1]
		}
		d.r.Fail()
		return track{}
	})
}

func (d *Decoder) turn(t *track) room.Turn {
	turn, inputs, commands := room.Turn{Player: t.player}, 1, 0
	if d.r.Bool() {
		turn.Away, inputs, commands = d.r.Bool(), d.r.Uint(), d.r.Uint()
	}
	turn.Inputs = list(d, inputs, func() room.Input {
		t.seq = d.number(t.seq + 1)
		d.words(t.controls[:])
		d.words(t.axes[:])
		in := t.input()
		in.View = d.view(&t.view)
		return in
	})
	turn.Commands = list(d, commands, func() room.Command {
		return room.Command{Name: d.text(), Data: d.data(), Skipped: d.number(0), View: d.view(&t.view)}
	})
	return turn
}

func (d *Decoder) words(words []uint32) {
	if !d.r.Bool() {
		return
	}
	for i := range words {
		if d.r.Bool() {
			words[i] += d.r.Delta()
		}
	}
}

func (d *Decoder) view(v *viewWords) room.View {
	if !d.r.Bool() {
		return room.View{}
	}
	v.to = d.number(v.to + 1)
	from := d.number(v.to - 1)
	v.share += d.r.Delta()
	v.own += d.r.Delta()
	return room.View{From: from, To: v.to, Share: math.Float32frombits(v.share), Own: math.Float32frombits(v.own)}
}
