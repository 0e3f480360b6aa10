package conformance

import (
	"math"
	"testing"

	"github.com/sametick/sametick/sim/preset"
)

type topdownParams struct {
	Speed f64 `json:"speed"`
	Arena f64 `json:"arena"`
}

func (p topdownParams) preset(t *testing.T) preset.Preset {
	t.Helper()
	topdown, err := preset.New("topdown", preset.Params{"speed": float64(p.Speed), "arena": float64(p.Arena)})
	if err != nil {
		t.Fatal(err)
	}
	return topdown
}

type topdownBits struct {
	X   f32 `json:"x"`
	Y   f32 `json:"y"`
	VX  f32 `json:"vx"`
	VY  f32 `json:"vy"`
	Yaw f32 `json:"yaw"`
	Cap f32 `json:"cap"`
}

func bitsOfTopdown(b preset.Body) topdownBits {
	return topdownBits{f32(b.X), f32(b.Y), f32(b.VX), f32(b.VY), f32(b.Yaw), f32(b.Cap)}
}

func TestTopdownGivesTheVectors(t *testing.T) {
	type vector struct {
		Name   string        `json:"name"`
		Params topdownParams `json:"params"`
		Before topdownBits   `json:"before"`
		Input  inputBits     `json:"input"`
		DT     f64           `json:"dt"`
		After  topdownBits   `json:"after"`
	}
	var vectors []vector
	record := func(name string, params topdownParams, body preset.Body, input preset.Input, dt float64) {
		before := bitsOfTopdown(body)
		params.preset(t).Step(&body, input, dt)
		vectors = append(vectors, vector{name, params, before, bitsOfInput(input), f64(dt), bitsOfTopdown(body)})
	}
	const tick = 1.0 / 30
	defaults, start := topdownParams{6, 20}, preset.Body{X: 1, Y: -2, VX: 3, VY: 4, Cap: 1}
	diagonal := preset.Input{MoveX: 1, MoveY: -1, Yaw: 1}
	record("at rest", defaults, start, preset.Input{}, tick)
	record("at rest on -0", defaults, preset.Body{X: float32(math.Copysign(0, -1)), Cap: 1}, preset.Input{}, tick)
	record("half stick", defaults, start, preset.Input{MoveX: 0.5}, tick)
	record("diagonal", defaults, start, diagonal, tick)
	record("along an edge", defaults, preset.Body{X: 19.9, Cap: 1}, diagonal, tick)
	record("into a corner", defaults, preset.Body{X: 19.9, Y: -19.9, Cap: 1}, diagonal, tick)
	record("from outside", defaults, preset.Body{X: -50, Y: 50, Cap: 1}, preset.Input{}, tick)
	record("an edge that is no float32", topdownParams{1000, 7.3}, start, diagonal, tick)
	record("no speed", topdownParams{0, 20}, start, diagonal, tick)
	for _, dt := range []float64{0, -1, math.NaN(), preset.MaxDT, 5, math.Inf(1)} {
		record("an odd dt", defaults, start, diagonal, dt)
	}
	for _, limit := range []float32{0, -1, 0.1, 4, 9, float32(math.NaN()), float32(math.Inf(1))} {
		record("an odd cap", defaults, preset.Body{Cap: limit}, diagonal, tick)
	}
	s := stream(3)
	for range 40 {
		body := preset.Body{X: float32(s.within(20)), Y: float32(s.within(20)), Cap: 1}
		record("drawn", topdownParams{f64(50 + s.within(50)), 20}, body, drawInput(&s), tick)
	}
	checkVectors(t, "topdown.json", vectors)
}

func TestAMillionTopdownStepsGiveTheChecksums(t *testing.T) {
	type run struct {
		Params   topdownParams `json:"params"`
		Seed     stream        `json:"seed"`
		Steps    int           `json:"steps"`
		Checksum checksum      `json:"checksum"`
	}
	var runs []run
	for i, params := range []topdownParams{{6, 20}, {6.1, 0.7}, {250, 333.3}, {1000, 1e6}, {0.001, 20}} {
		r := run{Params: params, Seed: stream(200 + i), Steps: 200_000}
		s, topdown := r.Seed, params.preset(t)
		var body preset.Body
		for range r.Steps {
			body.Cap = float32(2 + s.within(2.5))
			topdown.Step(&body, drawInput(&s), 0.055+s.within(0.06))
			for _, x := range [...]float32{body.X, body.Y, body.VX, body.VY, body.Yaw} {
				r.Checksum.addF32(x)
			}
		}
		runs = append(runs, r)
	}
	checkVectors(t, "topdown-runs.json", runs)
}
