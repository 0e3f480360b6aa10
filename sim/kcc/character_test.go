package kcc_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/sametick/sametick/sim/kcc"
)

func TestAProcessorRetunesGravity(t *testing.T) {
	options := kcc.Options3D{JumpLiftOff: new(0.035), Processors: []kcc.Processor{{
		ID: "gravity", Process: func(b kcc.Body3D, _ kcc.Input3D, _ int) kcc.Body3D { b.VY = b.VY - 0.035 + 1; return b },
	}}}
	options.JumpImpulse, options.CoyoteFrames, options.BufferFrames = new(0.35), new(6), new(6)
	body, world := kcc.Body3D{Grounded: true}, &kcc.World{MinY: math.Inf(-1), MaxY: 100}
	for frame, want := range []float64{0, 0.315, 0.595, 0.84, 1.05, 1.225, 1.365, 1.47, 1.54, 1.575} {
		if body = kcc.Step3D(body, kcc.Input3D{JumpPressed: frame == 0}, world, options).Body; math.Abs(body.Y-want) > 1e-12 {
			t.Fatalf("frame %d: y is %v, want %v", frame, body.Y, want)
		}
	}
}

func TestShuffledImpulsesAndProcessorsChangeNoBit(t *testing.T) {
	digit := func(id string, order, d float64) kcc.Processor {
		return kcc.Processor{id, order, func(b kcc.Body3D, _ kcc.Input3D, _ int) kcc.Body3D { b.VZ = float64(b.VZ*10) + d; return b }}
	}
	o := kcc.Options3D{
		// In order of id the first two cancel. In any other order they swallow what comes between.
		ExternalImpulses: []kcc.Impulse{{"a", 1e17, 0.1, 0}, {"b", -1e17, 0.2, 0}, {"c", 0.5, 0.3, 0}, {"c", 0.25, 1.7, 0}},
		Processors:       []kcc.Processor{digit("z", -1, 1), digit("\uff00", 0, 2), digit("\U00010000", 0, 3)},
	}
	world := flat()
	world.MaxZ = 1000
	r, first := rand.New(rand.NewPCG(1, 1)), kcc.Step3D(kcc.Body3D{}, kcc.Input3D{}, world, o)
	if first.Body.X != 0.75 || first.Body.Z != 123 {
		t.Errorf("got %+v", first.Body)
	}
	for range 100 {
		r.Shuffle(4, func(i, j int) {
			o.ExternalImpulses[i], o.ExternalImpulses[j] = o.ExternalImpulses[j], o.ExternalImpulses[i]
		})
		r.Shuffle(3, func(i, j int) { o.Processors[i], o.Processors[j] = o.Processors[j], o.Processors[i] })
		if got := kcc.Step3D(kcc.Body3D{}, kcc.Input3D{}, world, o); got != first {
			t.Fatalf("%v gives %+v, want %+v", o.ExternalImpulses, got, first)
		}
	}
}

func TestWhatIsNotFiniteIsRefusedByName(t *testing.T) {
	nan := math.NaN()
	type call struct {
		body  kcc.Body3D
		input kcc.Input3D
		world kcc.World
		kcc.Options3D
	}
	for name, spoil := range map[string]func(*call){
		"jump.impulse":           func(c *call) { c.JumpImpulse = &nan },
		"jump.liftOff":           func(c *call) { c.JumpLiftOff = new(math.Inf(1)) },
		"input.moveZ":            func(c *call) { c.input.MoveZ = nan },
		"body.z":                 func(c *call) { c.body.Z = nan },
		"world.maxZ":             func(c *call) { c.world.MaxZ = nan },
		"externalImpulses[1].vy": func(c *call) { c.ExternalImpulses = []kcc.Impulse{{}, {VY: nan}} },
	} {
		var c call
		spoil(&c)
		if got := refusal(func() { kcc.Step3D(c.body, c.input, &c.world, c.Options3D) }); got != "KCC "+name+" must be a finite number" {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
