// Package frames is the compact encoding of a room's frames, which
// docs/recording-format.md lays out. It loses nothing that a step reads.
//
// Each frame is written against the one before, so a decoder must be given the
// frames of a run in order. Resetting both ends starts a run that stands alone.
package frames

import (
	"math"

	"github.com/sametick/sametick/room"
)

// Version names this encoding. Stored frames must open for good, so any change
// to the bits takes a new number, and keeps the decoder of the old one.
const Version = 1

const (
	// MaxBytes is the longest frame.
	MaxBytes = 32 << 20
	// maxItems bounds all of a frame's lists together, and so a decoder's memory.
	maxItems = 1 << 16
	// maxNumber keeps the difference of two numbers exact in JavaScript.
	maxNumber = 1 << 48

	controls = 6
	axes     = 8
)

// track is what a run remembers of a player who had a turn in its last frame.
type track struct {
	player   string
	seq      int
	controls [controls]uint32
	axes     [axes]uint32
	view     viewWords
}

type viewWords struct {
	to         int
	share, own uint32
}

func wordsOf(in *room.Input) (c [controls]uint32, a [axes]uint32) {
	bits := math.Float32bits
	for i, axis := range [axes]float32(in.Axes) { //nolint:unconvert // it stops the build if an input gains axes
		a[i] = bits(axis)
	}
	return [...]uint32{bits(in.MoveX), bits(in.MoveY), bits(in.MoveZ), bits(in.Yaw), bits(in.Pitch), in.Buttons}, a
}

func (t *track) input() room.Input {
	f, c := math.Float32frombits, &t.controls
	in := room.Input{Seq: t.seq, MoveX: f(c[0]), MoveY: f(c[1]), MoveZ: f(c[2]), Yaw: f(c[3]), Pitch: f(c[4]), Buttons: c[5]}
	for i, word := range t.axes {
		in.Axes[i] = f(word)
	}
	return in
}

func inRange(n int) bool { return -maxNumber <= int64(n) && int64(n) <= maxNumber }
