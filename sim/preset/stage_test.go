package preset_test

import (
	"math"
	"testing"

	"github.com/sametick/sametick/sim/collide"
	"github.com/sametick/sametick/sim/preset"
)

const (
	skin = 0.03
	// The default buttons. A car boosts and drifts with the second and the third.
	jump, duck, walk = 1, 2, 4
	boost, drift     = duck, walk
)

var floor = collide.Box{-20000, -20000, -64, 20000, 20000, 0}

// stage is one body in a world, at 60 Hz.
type stage struct {
	preset.Body
	t        testing.TB
	movement preset.Preset
}

func newStage(t testing.TB, name string, params preset.Params, spec collide.Spec) *stage {
	t.Helper()
	world, err := collide.New(spec)
	if err != nil {
		t.Fatal(err)
	}
	movement, err := preset.New(name, params)
	if err != nil {
		t.Fatal(err)
	}
	return &stage{Body: preset.Body{Cap: 1, Fuel: 1}, t: t, movement: movement.In(world)}
}

// ground is the floor with some boxes and ramps on it.
func ground(solids ...any) collide.Spec {
	spec := collide.Spec{Boxes: []collide.Box{floor}}
	for _, solid := range solids {
		switch solid := solid.(type) {
		case collide.Box:
			spec.Boxes = append(spec.Boxes, solid)
		case collide.Ramp:
			spec.Ramps = append(spec.Ramps, solid)
		}
	}
	return spec
}

func onFoot(t testing.TB, solids ...any) *stage {
	return newStage(t, "firstperson", nil, ground(solids...))
}
func inCar(t testing.TB, solids ...any) *stage { return newStage(t, "vehicle", nil, ground(solids...)) }

// ledge runs from x on, across the whole floor.
func ledge(x, height float64) collide.Box { return collide.Box{x, -20000, 0, 20000, 20000, height} }

// slope rises from x, for run units along +x.
func slope(x, run, degrees float64) collide.Ramp {
	height := float64(float32(run * math.Tan(degrees*math.Pi/180)))
	return collide.Ramp{x, -20000, 0, x + run, 20000, height, 0, 0, height}
}

// hold gives the same input for some ticks, and calls each after every one.
func (s *stage) hold(ticks int, input preset.Input, each ...func()) *stage {
	for range ticks {
		s.movement.Step(&s.Body, input, tick60)
		for _, f := range each {
			f()
		}
	}
	return s
}

const tick60 = 1.0 / 60

func (s *stage) speed() float32 { return float32(math.Hypot(float64(s.VX), float64(s.VY))) }
func (s *stage) grounded() bool { return s.MState&preset.OnGround != 0 }

func (s *stage) near(what string, got float32, want, tolerance float64) {
	s.t.Helper()
	if !(math.Abs(float64(got)-want) <= tolerance) {
		s.t.Fatalf("%s is %v, want %v ± %v: %+v", what, got, want, tolerance, s.Body)
	}
}

func (s *stage) must(ok bool, claim string) {
	s.t.Helper()
	if !ok {
		s.t.Fatalf("want %s: %+v", claim, s.Body)
	}
}

func (s *stage) staysDown() {
	s.t.Helper()
	s.must(s.grounded(), "to stay on the ground")
}
