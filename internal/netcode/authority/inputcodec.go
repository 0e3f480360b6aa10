package authority

import (
	"math"

	"github.com/sametick/sametick/internal/wire"
	"github.com/sametick/sametick/sim/preset"
)

// inputWords are an input's fields as bits: five float32s, then the buttons.
type inputWords [6]uint32

func wordsOf(in preset.Input) inputWords {
	bits := math.Float32bits
	return inputWords{bits(in.MoveX), bits(in.MoveY), bits(in.MoveZ), bits(in.Yaw), bits(in.Pitch), in.Buttons}
}

func (w *inputWords) input() preset.Input {
	f := math.Float32frombits
	return preset.Input{MoveX: f(w[0]), MoveY: f(w[1]), MoveZ: f(w[2]), Yaw: f(w[3]), Pitch: f(w[4]), Buttons: w[5]}
}

// writeInput writes an input as its difference from the one before.
func writeInput(w *wire.Writer, input, before *inputWords) {
	for i := range input {
		if w.Bool(input[i] != before[i]) {
			w.Delta(input[i], before[i])
		}
	}
}

// readInput reads that difference.
func readInput(r *wire.Reader) (difference inputWords) {
	for i := range difference {
		if r.Bool() {
			difference[i] = r.Delta()
		}
	}
	return difference
}
