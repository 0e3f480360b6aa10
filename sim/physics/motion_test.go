package physics_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	. "github.com/sametick/sametick/sim/physics"
)

func TestFreeFall(t *testing.T) {
	for _, rate := range []int{20, 60, 128} {
		s := stageOf(Options{TickRate: rate})
		b := s.add(BodySpec{Shape: sphere(1), Motion: Motion{Velocity: v(3, 0, 0), AngularVelocity: v(0, 0, 1)}})
		s.run(2 * rate)
		got := s.get(b)
		near(t, "the speed", got.Velocity.Y, -2*g, 1e-9)
		near(t, "the fall", got.Position.Y, -2*g, 0.05)
		near(t, "the drift", got.Position.X, 6, 1e-9)
		near(t, "the turn", got.Rotation.Angle(), 2, 1e-6)
	}
}

func TestABounceReachesTheSquareOfTheRestitution(t *testing.T) {
	for _, ground := range []BodySpec{slab(), terrain(9, 1, level)} {
		for _, shape := range []Shape{sphere(0.5), box(0.5, 0.5, 0.5)} {
			for _, e := range []float64{0, 0.5, 0.8, 1} {
				s := stageOf(Options{}, ground)
				b := s.add(BodySpec{Shape: shape, Restitution: e, Motion: at(0.2, 4.5, 0.1)})
				s.run(56)
				peak := 0.0
				for range 70 {
					s.Step()
					peak = max(peak, s.get(b).Position.Y-0.5)
				}
				near(t, fmt.Sprint("the peak of ", shape.Type, " at ", e), peak, 4*e*e, 0.06)
			}
		}
	}
}

func TestEachPairOfShapesKeepsItsMomentum(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for i := range 90 {
		s := stageOf(Options{Gravity: &Vec3{}})
		a := s.add(BodySpec{Shape: shapes[i%3], Mass: 2, Restitution: 0.5, Motion: Motion{Position: v(-2, 0, 0), Rotation: drawTurn(r), Velocity: v(6, 0, 0)}})
		b := s.add(BodySpec{Shape: shapes[i/3%3], Mass: 3, Motion: Motion{Position: drawVec(r, 0.15), Rotation: drawTurn(r), Velocity: v(-1, 0, 0)}})
		s.run(40)
		near(t, "the momentum lost", size(along(along(v(-9, 0, 0), s.get(a).Velocity, 2), s.get(b).Velocity, 3)), 0, 1e-9)
		if s.get(b).Velocity.X < 0 {
			t.Errorf("case %d: the second body still moves at %v", i, s.get(b).Velocity)
		}
	}
}

func TestAnElasticCollision(t *testing.T) {
	s := stageOf(Options{Gravity: &Vec3{}})
	a := s.add(BodySpec{Shape: sphere(0.5), Restitution: 1, Motion: Motion{Position: v(-3, 0, 0), Velocity: v(8, 0, 0)}})
	b := s.add(BodySpec{Shape: sphere(0.5), Mass: 3})
	s.run(30)
	near(t, "the light one's speed", s.get(a).Velocity.X, -4, 1e-9)
	near(t, "the heavy one's speed", s.get(b).Velocity.X, 4, 1e-9)
}

func TestABoxSlidesWhereTheSlopePassesItsFriction(t *testing.T) {
	for _, friction := range []float64{0.2, 0.5, 0.8} {
		for _, past := range []float64{-0.01, 0.01, 0.2} {
			angle := math.Atan(friction) + past
			ramp := slab()
			ramp.Motion = Motion{Position: v(0.5*math.Sin(angle), -0.5*math.Cos(angle), 0), Rotation: AboutZ(angle)}
			for _, ground := range []BodySpec{ramp, terrain(33, 1, func(x, _ float64) float64 { return x * math.Tan(angle) })} {
				ground.Friction = &friction
				s := stageOf(Options{NoSleep: true}, ground)
				start := Motion{Position: v(-0.25*math.Sin(angle), 0.25*math.Cos(angle), 0), Rotation: AboutZ(angle)}
				b := s.add(BodySpec{Shape: box(0.5, 0.25, 0.5), Friction: &friction, Motion: start})
				s.run(120)
				near(t, fmt.Sprint("the speed at ", friction, past), size(s.get(b).Velocity), max(0, 2*g*(math.Sin(angle)-friction*math.Cos(angle))), 0.01)
			}
		}
	}
}

func TestASlidingBallComesToRollAtFiveSevenths(t *testing.T) {
	s := stageOf(Options{}, slab())
	b := s.add(BodySpec{Shape: sphere(0.5), Motion: Motion{Position: v(0, 0.5, 0), Velocity: v(7, 0, 0)}})
	s.run(90)
	near(t, "the speed", s.get(b).Velocity.X, 5, 0.01)
}

func TestAStackOfTenStandsForAMinute(t *testing.T) {
	for _, half := range []float64{0.5, 0.25} {
		for _, noSleep := range []bool{false, true} {
			s := stageOf(Options{NoSleep: noSleep}, slab())
			r := rand.New(rand.NewPCG(5, 6))
			var top Body
			var start Vec3
			for i := range 10 {
				start = drawVec(r, half/20)
				start.Y = half + 2*half*float64(i)
				top = s.add(BodySpec{Shape: box(half, half, half), Motion: Motion{Position: start, Rotation: Quat{Y: r.Float64() / 10, W: 1}}})
			}
			s.run(3600)
			got := s.get(top)
			near(t, fmt.Sprint("the top's drift at ", half, noSleep), size(minus(got.Position, start)), 0, 0.02)
			near(t, "its speed", size(got.Velocity), 0, 1e-3)
			if got.Sleeping == noSleep {
				t.Errorf("sleeping is %v with NoSleep %v", got.Sleeping, noSleep)
			}
		}
	}
}

func TestShuffledImpulsesChangeNothing(t *testing.T) {
	var first []byte
	for seed := range uint64(5) {
		s, bodies := heap(6, Options{})
		for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(60) {
			r := rand.New(rand.NewPCG(uint64(i), 1))
			check(s.ApplyImpulse(bodies[i%3], drawVec(r, math.Pow(10, float64(-i%5))), drawVec(r, 2)))
		}
		got := s.bytes()
		s.run(30)
		if got = append(got, s.bytes()...); first == nil {
			first = got
		} else if !bytes.Equal(got, first) {
			t.Errorf("order %d gives another world", seed)
		}
	}
}

func TestAnImpulseAtAPointLandsOnTheNextStep(t *testing.T) {
	s := stageOf(Options{Gravity: &Vec3{}}, BodySpec{ID: "crate", Shape: box(1, 2, 3), Mass: 3})
	b := must(s.ResolveBody("crate"))
	check(s.ApplyImpulse(b, v(0, 6, 0), v(1, 0, 0)))
	near(t, "the speed before", size(s.get(b).Velocity), 0, 0)
	s.Step()
	near(t, "the speed", s.get(b).Velocity.Y, 2, 1e-8)
	near(t, "the spin", s.get(b).AngularVelocity.Z, 6.0/5, 1e-8)
	near(t, "the speed of a point", must(s.VelocityAt(b, along(s.get(b).Position, v(1, 0, 0), 1))).Y, 3.2, 1e-8)
}

func TestFastSmallBodiesStayAboveTheGround(t *testing.T) {
	plate := slab()
	plate.Shape, plate.Position = box(2000, 0.01, 2000), v(0, -0.01, 0)
	r := rand.New(rand.NewPCG(7, 8))
	for i := range 120 {
		s := stageOf(Options{}, []BodySpec{plate, terrain(41, 1, hills)}[i%2])
		velocity := drawVec(r, 60)
		velocity.Y = -50 - 400*r.Float64()
		shape := []Shape{sphere(0.03), capsule(0.02, 0.05), box(0.03, 0.03, 0.03)}[i%3]
		b := s.add(BodySpec{Shape: shape, Motion: Motion{Position: v(0, 6, 0), Rotation: drawTurn(r), Velocity: velocity}})
		for step := range 12 {
			s.Step()
			p := s.get(b).Position
			ground := must(s.Raycast(v(p.X, 50, p.Z), v(0, -1, 0), 99, QueryFilter{IgnoreTypes: []BodyType{Dynamic}}))
			if ground.Body != 0 && p.Y < ground.Point.Y-0.05 {
				t.Fatalf("case %d, step %d: the body is %v under the ground", i, step, ground.Point.Y-p.Y)
			}
		}
	}
}

func TestNothingCatchesOnASeam(t *testing.T) {
	var tiles []BodySpec
	for i := range 160 {
		tiles = append(tiles, BodySpec{Type: Static, Shape: box(0.5, 0.5, 0.5), Motion: at(float64(i/8-2), -0.5, float64(i%8-2))})
	}
	for kind, ground := range [][]BodySpec{{terrain(81, 0.5, level)}, tiles} {
		for i, rest := range []float64{0.4, 0.65, 0.3} {
			for _, speed := range []float64{0.5, 3, 15} {
				s := stageOf(Options{}, ground...)
				velocity := v(speed, 0, speed/4)
				b := s.add(BodySpec{Shape: shapes[i], Friction: new(0.0), Motion: Motion{Position: v(-0.2, rest, 0), Velocity: velocity}})
				worst := 0.0
				for range int(min(240, 900/speed)) {
					s.Step()
					worst = max(worst, size(minus(s.get(b).Velocity, velocity)))
				}
				near(t, fmt.Sprint("the worst jolt on ground ", kind, " of shape ", i, " at ", speed), worst, 0, 0.03)
			}
		}
	}
}

func TestEachShapeRestsOnEachOther(t *testing.T) {
	for i, below := range []float64{0.4, 0.65, 0.3} {
		for k, above := range []float64{0.4, 0.65, 0.3} {
			s := stageOf(Options{}, BodySpec{Type: Static, Shape: shapes[i]})
			b := s.add(BodySpec{Shape: shapes[k], Motion: at(0, 2, 0)})
			s.run(120)
			near(t, fmt.Sprint("the height of ", k, " on ", i), s.get(b).Position.Y, below+above, 1e-3)
		}
	}
}

func TestAHeapOnHillsFallsAsleepAboveTheGround(t *testing.T) {
	s, bodies := heap(40, Options{})
	s.run(2400)
	for _, b := range bodies {
		got := s.get(b)
		if height := got.Position.Y - hills(got.Position.X, got.Position.Z); !got.Sleeping || height < 0.2 {
			t.Errorf("%+v is %v above the ground", got, height)
		}
	}
}

func TestASleeperWakes(t *testing.T) {
	for name, disturb := range map[string]func(s stage, floor, lower Body){
		"an impulse below":   func(s stage, _, lower Body) { check(s.ApplyImpulse(lower, v(0, 9, 0), v(0, 0, 0))) },
		"a removal below":    func(s stage, _, lower Body) { check(s.RemoveBody(lower)) },
		"a teleport below":   func(s stage, _, lower Body) { check(s.SetMotion(lower, MotionChange{Position: &Vec3{X: 9, Y: 1}})) },
		"the floor removed":  func(s stage, floor, _ Body) { check(s.RemoveBody(floor)) },
		"the floor moved":    func(s stage, floor, _ Body) { check(s.SetMotion(floor, MotionChange{Position: &Vec3{Y: -9}})) },
		"the floor filtered": func(s stage, floor, _ Body) { check(s.SetFilter(floor, CollisionFilter{IgnoreLayers: 1})) },
		"a hit": func(s stage, _, _ Body) {
			s.add(BodySpec{Shape: sphere(0.3), Motion: Motion{Position: v(-1, 1.5, 0), Velocity: v(20, 0, 0)}})
		},
	} {
		s := stageOf(Options{})
		floor, lower := s.add(slab()), s.add(BodySpec{Shape: box(0.5, 0.5, 0.5), Motion: at(0, 0.5, 0)})
		upper := s.add(BodySpec{Shape: box(0.5, 0.5, 0.5), Motion: at(0, 1.5, 0)})
		s.run(60)
		slept := s.get(upper).Sleeping
		disturb(s, floor, lower)
		s.run(15)
		if moved := size(minus(s.get(upper).Position, v(0, 1.5, 0))); !slept || moved < 0.2 {
			t.Errorf("%s: slept %v, then moved %v", name, slept, moved)
		}
	}
}

func TestAKinematicPlatformCarriesABox(t *testing.T) {
	s := stageOf(Options{})
	lift := s.add(BodySpec{Type: Kinematic, Shape: box(2, 0.5, 2)})
	b := s.add(BodySpec{Shape: box(0.5, 0.5, 0.5), Motion: at(0, 1, 0)})
	s.run(60)
	check(s.SetMotion(lift, MotionChange{Velocity: &Vec3{X: 1, Y: 0.5}}))
	s.run(120)
	near(t, "the lift's error", size(minus(s.get(lift).Position, v(2, 1, 0))), 0, 1e-9)
	near(t, "the box's slip", size(minus(s.get(b).Velocity, v(1, 0.5, 0))), 0, 1e-3)
}

func TestA2DWorldStaysInItsPlane(t *testing.T) {
	s := stage{must(New2D(Options{}))}
	heights := []float64{9, 5, 2, 0, 0, 0, 0, 0, 0.3, 0, 2, 5, 9}
	s.add(BodySpec{Type: Static, Shape: Shape{Type: Heightfield, Heights: heights, Columns: 13, Rows: 1, CellSize: 2}})
	var bodies []Body
	for i := range 18 {
		shape := []Shape{sphere(0.4), capsule(0.25, 0.4), box(0.5, 0.3, 0)}[i%3]
		m := Motion{Position: v(3+float64(i), 7+float64(i%2*2), 0), Rotation: AboutZ(float64(i))}
		bodies = append(bodies, s.add(BodySpec{Shape: shape, Motion: m, AngularDamping: 2}))
	}
	s.run(1200)
	for _, b := range bodies {
		if got := s.get(b); got.Position.Z != 0 || got.Rotation.X != 0 || got.Rotation.Y != 0 || got.Position.Y < 0.24 || !got.Sleeping {
			t.Errorf("%+v", got)
		}
	}
	check(new(World).UnmarshalBinary(s.bytes()))
}

func TestIn2DADiscRollsAtTwoThirdsAndAStackStands(t *testing.T) {
	s := stage{must(New2D(Options{NoSleep: true}))}
	s.add(BodySpec{Type: Static, Shape: box(500, 1, 0), Motion: at(0, -1, 0)})
	disc := s.add(BodySpec{Shape: sphere(0.5), Motion: Motion{Position: v(5, 0.5, 0), Velocity: v(6, 0, 0)}})
	var top Body
	for i := range 10 {
		top = s.add(BodySpec{Shape: box(0.5, 0.5, 0), Motion: at(0.02*float64(i%2), 0.5+float64(i), 0)})
	}
	s.run(3600)
	near(t, "the disc's speed", s.get(disc).Velocity.X, 4, 0.01)
	near(t, "the top's drift", size(minus(s.get(top).Position, v(0.02, 9.5, 0))), 0, 0.02)
}

func TestStaggeredStacksFallAsleep(t *testing.T) {
	for i := range 24 {
		s := stageOf(Options{}, slab())
		var top Body
		for k := range 10 {
			top = s.add(BodySpec{Shape: box(0.5, 0.5, 0.5), Motion: at(float64(k%2*(i%6))/50, float64(k)+0.5, float64(k%3*(i/6))/50)})
		}
		if s.run(600); !s.get(top).Sleeping || s.get(top).Position.Y < 9.4 {
			t.Errorf("stack %d: %+v", i, s.get(top))
		}
	}
}
