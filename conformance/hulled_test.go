package conformance

import (
	"encoding/hex"
	"math"
	"testing"

	"github.com/sametick/sametick/internal/workload/maps"
	"github.com/sametick/sametick/sim/collide"
	"github.com/sametick/sametick/sim/preset"
)

func place(t *testing.T, name string, params preset.Params, world *collide.World) preset.Preset {
	t.Helper()
	movement, err := preset.New(name, params)
	if err != nil {
		t.Fatal(err)
	}
	return movement.In(world)
}

func bitsOfBody(b preset.Body) map[string]any {
	return map[string]any{
		"x": f32(b.X), "y": f32(b.Y), "z": f32(b.Z), "vx": f32(b.VX), "vy": f32(b.VY), "vz": f32(b.VZ), "yaw": f32(b.Yaw),
		"pitch": f32(b.Pitch), "duck": f32(b.Duck), "cap": f32(b.Cap), "spin": f32(b.Spin), "fuel": f32(b.Fuel), "mstate": b.MState,
	}
}

func (c *checksum) addBody(b *preset.Body) {
	for _, x := range [...]float32{b.X, b.Y, b.Z, b.VX, b.VY, b.VZ, b.Yaw, b.Pitch, b.Duck, b.Spin, b.Fuel} {
		c.addF32(x)
	}
	c.addWord(b.MState)
}

// scene holds one input for some ticks at 60 Hz, with the default parameters. One field then has a known value.
type scene struct {
	name        string
	box, lintel collide.Box  // beside the floor, unless it is zero
	ramp        collide.Ramp // likewise
	body        preset.Body
	input       preset.Input
	ticks       int
	field       string
	want, error float64
}

func firstpersonScenes() []scene {
	const jump, duck, walk = 1, 2, 4
	run := func(buttons uint32) preset.Input { return preset.Input{MoveX: 1, Yaw: 1, Pitch: 2, Buttons: buttons} }
	ledge := func(height float64) collide.Box { return collide.Box{20, -99, 0, 999, 99, height} }
	ramp := func(height float64) collide.Ramp { return collide.Ramp{-500, -99, 0, 500, 99, height, 0, 0, height} }
	return []scene{
		{name: "run", input: run(0), ticks: 120, field: "vx", want: 250},
		{name: "walk", input: run(walk), ticks: 120, field: "vx", want: 130},
		{name: "ducked", input: run(duck), ticks: 120, field: "vx", want: 85},
		{name: "cap 0.1", body: preset.Body{Cap: 0.1}, input: run(0), ticks: 120, field: "vx", want: 25},
		{name: "a jump's peak", input: run(jump), ticks: 23, field: "z", want: 57, error: 0.1},
		{name: "holding jump hops once", input: run(jump), ticks: 60, field: "mstate", want: 5},
		{name: "a jump on the input that lands", body: preset.Body{Z: 6, VZ: -240}, input: run(jump), ticks: 1, field: "vz", want: 301.993, error: 1e-4},
		{name: "a ledge of 18", box: ledge(18), input: run(0), ticks: 60, field: "z", want: 18, error: 0.04},
		{name: "a ledge of 19", box: ledge(19), input: run(0), ticks: 60, field: "z", want: 0, error: 0.04},
		{name: "a sill under a lintel", box: ledge(8), lintel: collide.Box{20, -99, 81, 999, 99, 99}, input: run(0), ticks: 60, field: "z", want: 8, error: 0.04},
		{name: "a jump at a ledge of 66", box: ledge(66), input: run(jump), ticks: 90, field: "z", want: 0, error: 0.04},
		{name: "a crouch-jump at it", box: ledge(66), input: run(jump | duck), ticks: 90, field: "z", want: 66, error: 0.04},
		{name: "a low ceiling", box: collide.Box{-99, -99, 60, 99, 99, 70}, body: preset.Body{Duck: 1}, ticks: 60, field: "duck", want: 1},
		{name: "down a stair", box: collide.Box{-99, -99, 0, -15, 99, 18}, body: preset.Body{Z: 18, VX: 250}, input: run(0), ticks: 1, field: "mstate", want: 1},
		{name: "down a slope", ramp: ramp(965), body: preset.Body{Z: 498}, input: preset.Input{MoveX: -1}, ticks: 90, field: "mstate", want: 1},
		{name: "a 44° ramp", ramp: ramp(966), body: preset.Body{Z: 600}, ticks: 60, field: "mstate", want: 1},
		{name: "a 47° ramp", ramp: ramp(1072), body: preset.Body{Z: 600}, ticks: 60, field: "mstate", want: 0},
		{name: "an air-strafe", body: preset.Body{Z: 600, VY: 250}, input: run(0), ticks: 1, field: "vx", want: 30},
	}
}

func vehicleScenes() []scene {
	const boost, drift = 2, 4
	throttle, boosting, full := preset.Input{MoveY: 1}, preset.Input{Buttons: boost}, preset.Body{Fuel: 1}
	wall := collide.Box{500, -999, 0, 700, 999, 200}
	return []scene{
		{name: "throttle", input: throttle, ticks: 120, field: "vx", want: 1410},
		{name: "boost", body: full, input: boosting, ticks: 120, field: "vx", want: 2300},
		{name: "a tank after 179 ticks", body: full, input: boosting, ticks: 179, field: "fuel", want: 1.0 / 180, error: 1e-4},
		{name: "a tank after 181", body: full, input: boosting, ticks: 181, field: "fuel", want: 0},
		{name: "steering at rest", input: preset.Input{MoveX: 1}, ticks: 60, field: "yaw", want: 0},
		{name: "steering right", input: preset.Input{MoveX: 1, MoveY: 1}, ticks: 120, field: "spin", want: -2.2, error: 1e-6},
		{name: "the same in reverse", input: preset.Input{MoveX: 1, MoveY: -1}, ticks: 120, field: "spin", want: 2.2, error: 1e-6},
		{name: "grip", body: preset.Body{VY: 900}, ticks: 6, field: "vy", want: 300},
		{name: "drift", body: preset.Body{VY: 900}, input: preset.Input{Buttons: drift}, ticks: 6, field: "vy", want: 750},
		{name: "a wall, head on", box: wall, input: throttle, ticks: 120, field: "vx", want: 0},
		{name: "a ramp", ramp: collide.Ramp{500, -999, 0, 3500, 999, 2000, 0, 0, 2000}, input: throttle, ticks: 120, field: "vx", want: 1410},
		{name: "pushed into a wall", box: wall, body: preset.Body{X: 590}, ticks: 1, field: "x", want: 450, error: 0.04},
		{name: "pushed into the floor", body: preset.Body{Z: -90}, ticks: 1, field: "z", want: 0, error: 0.04},
	}
}

func TestScenesGiveTheirFiguresAndTheVectors(t *testing.T) {
	type vector struct {
		Name   string         `json:"name"`
		World  *collide.World `json:"world"`
		Before map[string]any `json:"before"`
		Input  inputBits      `json:"input"`
		Ticks  int            `json:"ticks"`
		After  map[string]any `json:"after"`
		Field  string         `json:"field"`
		Want   float64        `json:"want"`
		Error  float64        `json:"error"`
	}
	for name, scenes := range map[string][]scene{"firstperson": firstpersonScenes(), "vehicle": vehicleScenes()} {
		var vectors []vector
		for _, s := range scenes {
			spec, body := collide.Spec{Boxes: []collide.Box{{-9999, -9999, -64, 9999, 9999, 0}}}, s.body
			for _, box := range []collide.Box{s.box, s.lintel} {
				if box != (collide.Box{}) {
					spec.Boxes = append(spec.Boxes, box)
				}
			}
			if s.ramp != (collide.Ramp{}) {
				spec.Ramps = append(spec.Ramps, s.ramp)
			}
			if body.Cap == 0 {
				body.Cap = 1
			}
			world, before := build(t, spec), bitsOfBody(body)
			movement := place(t, name, nil, world)
			for range s.ticks {
				movement.Step(&body, s.input, 1.0/60)
			}
			after, got := bitsOfBody(body), float64(body.MState)
			if value, ok := after[s.field].(f32); ok {
				got = float64(value)
			}
			if !(math.Abs(got-s.want) <= s.error) {
				t.Errorf("%s: %s is %v, want %v ± %v", s.name, s.field, got, s.want, s.error)
			}
			vectors = append(vectors, vector{s.name, world, before, bitsOfInput(s.input), s.ticks, after, s.field, s.want, s.error})
		}
		checkVectors(t, name+".json", vectors)
	}
}

func TestTheDefaultsAndRangesGiveTheVectors(t *testing.T) {
	type vector struct {
		Preset   string        `json:"preset"`
		Defaults preset.Params `json:"defaults"`
		// The error for -1, which states the range.
		Refusals map[string]string `json:"refusals"`
	}
	var vectors []vector
	for _, name := range []string{"topdown", "firstperson", "vehicle"} {
		v := vector{name, place(t, name, nil, nil).Params(), map[string]string{}}
		for param := range v.Defaults {
			_, err := preset.New(name, preset.Params{param: -1})
			if err == nil {
				t.Fatalf("%s accepts -1 for %s", name, param)
			}
			v.Refusals[param] = err.Error()
		}
		vectors = append(vectors, v)
	}
	checkVectors(t, "params.json", vectors)
}

// disturb does, now and then, what a game may do to a body: moves it, throws it, or writes its other fields.
func disturb(s *stream, b *preset.Body) {
	switch s.word() % 256 {
	case 0, 1:
		b.X, b.Y, b.Z = float32(s.within(512)), float32(s.within(512)), float32(200+s.within(230))
	case 2, 3:
		b.VX, b.VY, b.VZ = float32(s.within(7000)), float32(s.within(7000)), float32(s.within(7000))
	case 4, 5, 6:
		b.Cap, b.Fuel = float32(2+s.within(2.5)), float32(0.5+s.within(0.75))
	case 7:
		b.Duck, b.Spin, b.Yaw, b.MState = s.anyF32(), float32(s.within(20)), s.anyF32(), s.word()%8
	}
}

func TestAMillionStepsOfEachPresetInAWorldGiveTheChecksums(t *testing.T) {
	if underRace {
		t.Skip("one goroutine: the race detector would only slow it")
	}
	type run struct {
		Params   preset.Params `json:"params"`
		Encoded  string        `json:"encoded"`
		Seed     stream        `json:"seed"`
		Steps    int           `json:"steps"`
		Checksum checksum      `json:"checksum"`
	}
	for name, own := range map[string]preset.Params{
		"firstperson": {"crouchHeight": 90.5, "duckTime": 0.05, "friction": 0.3, "pitchLimit": 0, "jumpImpulse": 0},
		"vehicle":     {"radius": 7.7, "grip": 100, "turnRate": 100, "boostBurn": 0, "maxVelocity": 333.3},
	} {
		var runs []run
		for i, params := range []preset.Params{
			{}, {}, {}, own, {"substeps": 1, "skin": 0}, {"substeps": 3, "skin": 1.1, "stepHeight": 40},
			{"standable": 1, "groundTrace": 0, "groundSnap": 0}, {"standable": 0, "stepHeight": 0, "substeps": 1},
		} {
			world := build(t, maps.Jumble(uint64(i), 12, 12))
			r := run{Params: params, Encoded: hex.EncodeToString(world.Encode()), Seed: stream(400 + i), Steps: 125_000}
			s, movement := r.Seed, place(t, name, params, world)
			body, input, dt := preset.Body{Z: 400, Cap: 1}, preset.Input{}, 0.0
			for range r.Steps {
				if s.word()%16 == 0 {
					if input, dt = drawInput(&s), 1.0/60; s.word()%8 == 0 {
						dt = 0.055 + s.within(0.06)
					}
				}
				disturb(&s, &body)
				movement.Step(&body, input, dt)
				r.Checksum.addBody(&body)
			}
			runs = append(runs, r)
		}
		checkVectors(t, name+"-runs.json", runs)
	}
}
