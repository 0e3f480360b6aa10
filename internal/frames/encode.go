package frames

import (
	"errors"
	"math"
	"slices"

	"github.com/sametick/sametick/internal/wire"
	"github.com/sametick/sametick/room"
)

var errPastLimits = errors.New("the frame is past the limits of its encoding: 32 MiB, 65,536 items, and numbers within ±2^48")

// Encoder writes a run of frames. A steady run allocates nothing.
type Encoder struct {
	w             wire.Writer
	tracks, spare []track
	items         int
	outOfRange    bool
}

// Reset starts a new run.
func (e *Encoder) Reset() { e.tracks = e.tracks[:0] }

// Encode returns a frame's bytes, which are good until the next call. An error ends the run.
func (e *Encoder) Encode(f *room.Frame) ([]byte, error) {
	w := &e.w
	w.Truncate(0)
	e.items, e.outOfRange = 0, false
	if w.Bool(f.Close || len(f.Leaves)+len(f.Joins)+len(f.Messages) > 0) {
		e.news(f)
	}
	e.roster(f.Turns)
	for i := range f.Turns {
		e.turn(&f.Turns[i], &e.tracks[i])
	}
	if e.outOfRange || e.items > maxItems || len(w.Bytes()) > MaxBytes {
		return nil, errPastLimits
	}
	return w.Bytes(), nil
}

func (e *Encoder) count(n int) {
	e.items += n
	e.w.Uint(n)
}

// number writes n as its difference from what the decoder expects.
func (e *Encoder) number(n, expected int) {
	if e.outOfRange = e.outOfRange || !inRange(n); !e.outOfRange {
		d := n - expected
		e.w.Uint(max(2*d, -2*d-1))
	}
}

func (e *Encoder) news(f *room.Frame) {
	w := &e.w
	w.Bool(f.Close)
	e.count(len(f.Leaves))
	for _, leave := range f.Leaves {
		w.Text(leave.Player)
		w.Text(string(leave.Reason))
		w.Text(leave.Message)
	}
	e.count(len(f.Joins))
	for _, join := range f.Joins {
		w.Text(join.ID)
		w.Text(join.UID)
		w.Text(join.Name)
		w.Bool(join.Guest)
		w.Bool(join.Spectator)
		w.Text(string(join.Data))
	}
	e.count(len(f.Messages))
	for _, message := range f.Messages {
		w.Text(message.Name)
		w.Text(string(message.Data))
	}
}

// roster says whose turns follow, and lines the tracks up with them.
func (e *Encoder) roster(turns []room.Turn) {
	same := slices.EqualFunc(turns, e.tracks, func(turn room.Turn, t track) bool { return turn.Player == t.player })
	if !e.w.Bool(!same) {
		e.items += len(turns)
		return
	}
	e.count(len(turns))
	next := e.spare[:0]
	for i := range turns {
		player := turns[i].Player
		was := slices.IndexFunc(e.tracks, func(t track) bool { return t.player == player })
		if e.w.Uint(was + 1); was >= 0 {
			next = append(next, e.tracks[was])
		} else {
			e.w.Text(player)
			next = append(next, track{player: player})
		}
	}
	e.tracks, e.spare = next, e.tracks
}

func (e *Encoder) turn(turn *room.Turn, t *track) {
	w := &e.w
	if w.Bool(turn.Away || len(turn.Inputs) != 1 || len(turn.Commands) > 0) {
		w.Bool(turn.Away)
		e.count(len(turn.Inputs))
		e.count(len(turn.Commands))
	} else {
		e.items++
	}
	for i := range turn.Inputs {
		in := &turn.Inputs[i]
		e.number(in.Seq, t.seq+1)
		t.seq = in.Seq
		c, a := wordsOf(in)
		e.words(c[:], t.controls[:])
		e.words(a[:], t.axes[:])
		e.view(in.View, &t.view)
	}
	for _, command := range turn.Commands {
		w.Text(command.Name)
		w.Text(string(command.Data))
		e.number(command.Skipped, 0)
		e.view(command.View, &t.view)
	}
}

func (e *Encoder) words(now, before []uint32) {
	if !e.w.Bool(!slices.Equal(now, before)) {
		return
	}
	for i, word := range now {
		if e.w.Bool(word != before[i]) {
			e.w.Delta(word, before[i])
		}
	}
	copy(before, now)
}

func (e *Encoder) view(v room.View, before *viewWords) {
	now := viewWords{v.To, math.Float32bits(v.Share), math.Float32bits(v.Own)}
	if !e.w.Bool(now != viewWords{} || v.From != 0) {
		return
	}
	e.number(v.To, before.to+1)
	e.number(v.From, v.To-1)
	e.w.Delta(now.share, before.share)
	e.w.Delta(now.own, before.own)
	*before = now
}
