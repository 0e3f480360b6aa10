package preset_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/sametick/sametick/internal/allocations"
	"github.com/sametick/sametick/internal/workload/maps"
	"github.com/sametick/sametick/sim/collide"
	"github.com/sametick/sametick/sim/preset"
)

// overlap is how deep a hull is in the spec's solids, worked out apart from the code under test.
func overlap(spec collide.Spec, hull collide.Hull, b *preset.Body) (deepest float64) {
	low := [3]float64{float64(b.X) - hull.Radius, float64(b.Y) - hull.Radius, float64(b.Z)}
	high := [3]float64{float64(b.X) + hull.Radius, float64(b.Y) + hull.Radius, float64(b.Z) + hull.Height}
	inBox := func(row []float64) float64 {
		return min(row[3]-low[0], high[0]-row[0], row[4]-low[1], high[1]-row[1], row[5]-low[2], high[2]-row[2])
	}
	for _, box := range spec.Boxes {
		deepest = max(deepest, inBox(box[:]))
	}
	for _, ramp := range spec.Ramps {
		axis := int(ramp[6])
		top := func(at float64) float64 { return ramp[7] + (ramp[8]-ramp[7])*(at-ramp[axis])/(ramp[axis+3]-ramp[axis]) }
		deepest = max(deepest, min(inBox(ramp[:]), max(top(low[axis]), top(high[axis]))-low[2]))
	}
	return deepest
}

// wanderer is a body in a random closed room.
type wanderer struct {
	*stage
	spec   collide.Spec
	random *rand.Rand
}

func eachWanderer(t *testing.T, seeds uint64, params func(seed uint64) preset.Params, test func(w wanderer)) {
	for _, name := range []string{"firstperson", "vehicle"} {
		for seed := range seeds / brevity {
			t.Run(fmt.Sprint(name, " seed ", seed), func(t *testing.T) {
				spec := maps.Jumble(seed, int(4+seed%5*6), int(4+seed%3*10))
				w := wanderer{newStage(t, name, params(seed), spec), spec, rand.New(rand.NewPCG(seed, 2))}
				w.Z = maps.JumbleSide - 100
				test(w)
			})
		}
	}
}

func defaults(uint64) preset.Params { return nil }

func (w wanderer) within(limit float32) float32 { return (2*w.random.Float32() - 1) * limit }

func (w wanderer) input() preset.Input {
	input := preset.Input{MoveX: w.within(1), MoveY: w.within(1), Buttons: w.random.Uint32() & w.random.Uint32()}
	if w.random.IntN(2) == 0 {
		input.MoveX, input.MoveY = float32(w.random.IntN(3)-1), float32(w.random.IntN(3)-1)
	}
	return input
}

func (w wanderer) throw() {
	speed := float32(w.movement.Params()["maxVelocity"]) * [...]float32{0.1, 1, 2}[w.random.IntN(3)]
	w.VX, w.VY, w.VZ, w.Fuel = w.within(speed), w.within(speed), w.within(speed), 1
}

func (w wanderer) outside() {
	hull, _ := w.movement.Hull(&w.Body)
	if depth := overlap(w.spec, hull, &w.Body); depth > 1e-9 {
		w.t.Fatalf("%v inside a solid: %+v", depth, w.Body)
	}
}

func distance(a, b preset.Body) float64 {
	return math.Hypot(math.Hypot(float64(a.X-b.X), float64(a.Y-b.Y)), float64(a.Z-b.Z))
}

func TestABodyNeverEndsInsideASolidOrBeyondAWall(t *testing.T) {
	params := func(seed uint64) preset.Params {
		return [...]preset.Params{
			nil, {"substeps": 1}, {"skin": 0}, {"maxVelocity": 1e5}, {"skin": 2, "stepHeight": 40},
			{"standable": 1, "groundTrace": 0, "groundSnap": 0}, {"standable": 0.2, "stepHeight": 0, "radius": 1},
		}[seed%7]
	}
	eachWanderer(t, 70, params, func(w wanderer) {
		for range 150 {
			if w.random.IntN(3) == 0 {
				w.throw()
			}
			w.hold(1+w.random.IntN(30), w.input(), w.outside, func() {
				if max(w.X, -w.X, w.Y, -w.Y, w.Z) > maps.JumbleSide || w.Z < 0 {
					w.t.Fatalf("out of the room: %+v", w.Body)
				}
			})
		}
	})
}

func TestABodyPutAnywhereIsOutsideEverySolidAfterAStep(t *testing.T) {
	eachWanderer(t, 20, defaults, func(w wanderer) {
		for range 200 {
			w.X, w.Y, w.Z = w.within(600), w.within(600), 100+w.within(150)
			w.hold(1, w.input(), w.outside)
		}
	})
}

func TestABodyComesToRestWhereverItFallsAndCanLeave(t *testing.T) {
	eachWanderer(t, 30, defaults, func(w wanderer) {
		for range 10 {
			w.throw()
			w.hold(900, idle)
			rest := w.Body
			w.hold(10, idle, func() { w.must(w.Body == rest && w.grounded() && w.speed() == 0, "to rest on the ground") })
			var furthest float64
			for i := range 5 { // four ways to go, and a jump
				w.Body = rest
				w.Yaw = float32(i) * math.Pi / 2
				input := [...]preset.Input{east, {MoveY: 1}, west, {MoveY: -1}, {Buttons: jump}}[i]
				if w.movement.TopSpeed() > 250 && i < 4 {
					input = throttle
				}
				furthest = max(furthest, distance(rest, w.hold(15, input).Body))
			}
			w.must(furthest > 1, "a way to move")
		}
	})
}

func TestABodyPushedIntoACornerDoesNotTremble(t *testing.T) {
	eachWanderer(t, 30, defaults, func(w wanderer) {
		for range 10 {
			w.throw()
			input := w.input()
			if input.Buttons &= duck; w.movement.TopSpeed() > 250 {
				input = throttle
			}
			w.hold(600, input)
			// A tremble is a long path that ends where it began.
			start, last, path, changes := w.Body, w.Body, 0.0, 0
			w.hold(30, input, func() {
				if path += distance(last, w.Body); last.MState != w.MState {
					changes++
				}
				last = w.Body
			})
			if net := distance(start, last); net < 1 && (path > 2*net+2*skin || changes > 2) {
				w.t.Fatalf("under %+v it went %v to get %v, and changed state %d times: %+v", input, path, net, changes, w.Body)
			}
		}
	})
}

func TestCreasesHoldABodyStillAndLetItGo(t *testing.T) {
	left, right := collide.Ramp{-200, -5000, 0, 0, 5000, 400, 0, 400, 0}, slope(0, 300, 50)
	for name, solids := range map[string][]any{"two steep ramps": {left, right}, "a steep ramp and a wall": {left, ledge(0, 400)}} {
		for _, s := range []*stage{onFoot(t, solids...), inCar(t, solids...)} {
			s.X, s.Z, s.Yaw = -100, 500, math.Pi/2
			rest := s.hold(240, idle).Body
			s.must(s.hold(1, idle).Body == rest && s.grounded() && s.Z > 10, "to rest between "+name)
			s.near("the speed along "+name, s.hold(120, throttle, s.staysDown).VY, min(1410, s.movement.TopSpeed()), 0.1)
			s.must(s.hold(10, preset.Input{Buttons: jump}).Z > rest.Z+30, "a jump from "+name)
		}
	}
}

// flush cuts a floor, a wall beside the way along +x, and a hill across it into pieces of one size.
func flush(size, hill float64) (spec collide.Spec) {
	height := func(x float64) float64 { return max(0, x-1024) * hill }
	for x := -1024.0; x < 7168; x += size {
		for y := -256.0; y < 256; y += min(size, 512) {
			spec.Boxes = append(spec.Boxes, collide.Box{x, y, -8, x + size, y + min(size, 512), 0})
		}
		for z := 0.0; z < 256; z += min(size, 256) {
			spec.Boxes = append(spec.Boxes, collide.Box{x, 64, height(x) + z - 1024*hill, x + size, 72, height(x+size) + z + size})
		}
		if x >= 1024 && hill > 0 {
			spec.Ramps = append(spec.Ramps, collide.Ramp{x, -256, 0, x + size, 256, height(x + size), 0, height(x), height(x + size)})
		}
	}
	return spec
}

func TestSeamsBetweenFlushSolidsCannotBeFelt(t *testing.T) {
	for _, hill := range []float64{0, 0.375} {
		for _, size := range []float64{16, 64} {
			for name, input := range map[string]preset.Input{"firstperson": {MoveX: 1, MoveY: 1}, "vehicle": boosting} {
				for _, params := range []preset.Params{nil, {"stepHeight": 0}} { // a free step could hide a snag
					tiled, whole := newStage(t, name, params, flush(size, hill)), newStage(t, name, params, flush(1024, hill))
					if tiled.Yaw, whole.Yaw = 0.1, 0.1; name == "firstperson" {
						tiled.X, whole.X = 768, 768
					}
					for i := range 200 {
						if input.Buttons &^= jump; i%100 == 60 {
							input.Buttons |= jump
						}
						tiled.hold(1, input)
						whole.hold(1, input)
						if distance(tiled.Body, whole.Body) > 0.01 || tiled.MState != whole.MState || math.Abs(float64(tiled.VX-whole.VX)) > 0.01 {
							t.Fatalf("%s %v, pieces of %v, hill %v, tick %d:\n%+v, and without seams\n%+v", name, params, size, hill, i, tiled.Body, whole.Body)
						}
					}
					tiled.must(tiled.X > 1100 && tiled.Y > 13, "to have gone along the wall")
				}
			}
		}
	}
}

func TestWhatIsNotFiniteInABodyReadsZero(t *testing.T) {
	for _, s := range []*stage{onFoot(t), inCar(t)} {
		bad, want := float32(math.NaN()), preset.Body{}
		s.movement.Step(&want, throttle, tick60)
		s.Body = preset.Body{X: bad, Y: bad, Z: bad, VX: float32(math.Inf(1)), VY: bad, VZ: bad, Yaw: bad, Cap: bad}
		s.hold(1, throttle).Cap = 0
		s.must(s.Body == want, "the step of a body of zeros")
	}
}

func TestAStepThroughAWorldAllocatesNothing(t *testing.T) {
	for _, name := range []string{"firstperson", "vehicle"} {
		w := wanderer{stage: newStage(t, name, nil, maps.Jumble(1, 100, 30)), random: rand.New(rand.NewPCG(1, 1))}
		if got := allocations.During(func() {
			for range 100 {
				w.X, w.Y, w.Z = w.within(500), w.within(500), 100+w.within(100)
				w.VX, w.VY, w.VZ = w.within(3500), w.within(3500), w.within(3500)
				w.hold(10, w.input())
			}
		}); got != 0 {
			t.Errorf("%s: %v allocations in 1,000 steps", name, got)
		}
	}
}
