package netcode

import (
	"math"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/wire"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/preset"
)

// An input travels as words: five float32s, the buttons, and the game's own axes.
const (
	ButtonsWord = 5
	firstAxis   = 6
)

// InputWords are those.
type InputWords [firstAxis + field.MaxAxes]uint32

// WordsOf is an input as it travels.
func WordsOf(in preset.Input, axes *[field.MaxAxes]float32) InputWords {
	bits := math.Float32bits
	words := InputWords{bits(in.MoveX), bits(in.MoveY), bits(in.MoveZ), bits(in.Yaw), bits(in.Pitch), in.Buttons}
	for i, axis := range axes {
		words[firstAxis+i] = bits(field.CleanAxis(axis))
	}
	return words
}

// Read writes the words over an input's controls, cleaned, since a frame holds inputs as they are applied.
func (w *InputWords) Read(in *room.Input) {
	f := math.Float32frombits
	c := preset.Input{MoveX: f(w[0]), MoveY: f(w[1]), MoveZ: f(w[2]), Yaw: f(w[3]), Pitch: f(w[4]), Buttons: w[ButtonsWord]}.Clean()
	in.MoveX, in.MoveY, in.MoveZ, in.Yaw, in.Pitch, in.Buttons = c.MoveX, c.MoveY, c.MoveZ, c.Yaw, c.Pitch, c.Buttons
	for i, word := range w[firstAxis:] {
		if in.Axes[i] = 0; word != 0 {
			in.Axes[i] = field.CleanAxis(f(word))
		}
	}
}

// WriteInput writes an input of a game with so many axes, as its difference from the one before.
func WriteInput(w *wire.Writer, input, before *InputWords, axes int) {
	for i := range firstAxis + axes {
		if w.Bool(input[i] != before[i]) {
			w.Delta(input[i], before[i])
		}
	}
}

// ReadInput reads that difference.
func ReadInput(r *wire.Reader, axes int) (difference InputWords) {
	for i := range firstAxis + axes {
		if r.Bool() {
			difference[i] = r.Delta()
		}
	}
	return difference
}
