package authority

import (
	"math"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/wire"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/preset"
)

// An input travels as words: five float32s, the buttons, and the game's own axes.
const (
	buttonsWord = 5
	firstAxis   = 6
)

type inputWords [firstAxis + field.MaxAxes]uint32

func wordsOf(in preset.Input, axes *[field.MaxAxes]float32) inputWords {
	bits := math.Float32bits
	words := inputWords{bits(in.MoveX), bits(in.MoveY), bits(in.MoveZ), bits(in.Yaw), bits(in.Pitch), in.Buttons}
	for i, axis := range axes {
		words[firstAxis+i] = bits(field.CleanAxis(axis))
	}
	return words
}

// input writes the words over a blank input.
func (w *inputWords) input(in room.Input) room.Input {
	f := math.Float32frombits
	in.MoveX, in.MoveY, in.MoveZ, in.Yaw, in.Pitch, in.Buttons = f(w[0]), f(w[1]), f(w[2]), f(w[3]), f(w[4]), w[buttonsWord]
	for i := range in.Axes {
		in.Axes[i] = f(w[firstAxis+i])
	}
	return in
}

// writeInput writes an input of a game with so many axes, as its difference from the one before.
func writeInput(w *wire.Writer, input, before *inputWords, axes int) {
	for i := range firstAxis + axes {
		if w.Bool(input[i] != before[i]) {
			w.Delta(input[i], before[i])
		}
	}
}

// readInput reads that difference.
func readInput(r *wire.Reader, axes int) (difference inputWords) {
	for i := range firstAxis + axes {
		if r.Bool() {
			difference[i] = r.Delta()
		}
	}
	return difference
}
