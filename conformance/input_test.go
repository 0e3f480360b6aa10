package conformance

import (
	"math"
	"testing"

	"github.com/sametick/sametick/sim/preset"
)

type inputBits struct {
	MoveX   f32    `json:"moveX"`
	MoveY   f32    `json:"moveY"`
	MoveZ   f32    `json:"moveZ"`
	Yaw     f32    `json:"yaw"`
	Pitch   f32    `json:"pitch"`
	Buttons uint32 `json:"buttons"`
}

func bitsOfInput(in preset.Input) inputBits {
	return inputBits{f32(in.MoveX), f32(in.MoveY), f32(in.MoveZ), f32(in.Yaw), f32(in.Pitch), in.Buttons}
}

// drawInput mixes what keys, sticks and broken clients send.
func drawInput(s *stream) preset.Input {
	axis := func(limit float64) float32 {
		switch s.word() % 8 {
		case 0:
			return s.anyF32()
		case 1, 2:
			return float32(s.word()%3) - 1
		}
		return float32(s.within(limit))
	}
	return preset.Input{MoveX: axis(1.25), MoveY: axis(1.25), MoveZ: axis(1.25), Yaw: axis(20), Pitch: axis(2), Buttons: s.word()}
}

func TestCleaningGivesTheVectors(t *testing.T) {
	type vector struct {
		Input inputBits `json:"input"`
		Clean inputBits `json:"clean"`
	}
	var vectors []vector
	record := func(in preset.Input) { vectors = append(vectors, vector{bitsOfInput(in), bitsOfInput(in.Clean())}) }
	for i, x := range []float32{
		0, math.SmallestNonzeroFloat32, 0.1, 1, math.Nextafter32(1, 2), math.Pi / 2, math.Pi, math.Nextafter32(math.Pi, 4),
		2 * math.Pi, 3 * math.Pi, 1e9, 1e20, math.MaxFloat32, float32(math.Inf(1)), float32(math.NaN()),
	} {
		record(preset.Input{MoveX: x, MoveY: -x, MoveZ: x, Yaw: x, Pitch: x, Buttons: 1 << (2 * i)})
		record(preset.Input{MoveX: -x, MoveY: x, MoveZ: -x, Yaw: -x, Pitch: -x, Buttons: math.MaxUint32 >> i})
	}
	s := stream(2)
	for range 40 {
		record(drawInput(&s))
	}
	checkVectors(t, "input.json", vectors)
}
