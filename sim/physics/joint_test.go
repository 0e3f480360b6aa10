package physics_test

import (
	"math"
	"math/rand/v2"
	"testing"

	. "github.com/sametick/sametick/sim/physics"
)

func TestAPendulumKeepsItsPeriod(t *testing.T) {
	const length, radius, swing = 2, 0.2, 0.2
	for _, kind := range []JointType{Ball, Hinge} {
		s := stageOf(Options{})
		pivot := s.add(BodySpec{Type: Static, Shape: sphere(0.1)})
		bob := s.add(BodySpec{Shape: sphere(radius), Motion: at(length*math.Sin(swing), -length*math.Cos(swing), 0)})
		must(s.AddJoint(JointSpec{Type: kind, A: pivot, B: bob, Axis: v(0, 0, 1)}))
		var crossings []float64
		widest := 0.0
		for step := range 1800 {
			was := s.get(bob).Position.X
			s.Step()
			is := s.get(bob).Position.X
			if was > 0 && is <= 0 {
				crossings = append(crossings, (float64(step)+was/(was-is))/60)
			}
			if step > 1600 {
				widest = max(widest, is)
			}
		}
		period := 2 * math.Pi * math.Sqrt((length*length+0.4*radius*radius)/(g*length)) * (1 + swing*swing/16)
		near(t, "the first period", crossings[1]-crossings[0], period, 0.003)
		near(t, "the tenth", crossings[10]-crossings[9], period, 0.003)
		near(t, "the last swing", widest, length*math.Sin(swing), 0.02)
	}
}

func TestAHingedDoorTurnsOnlyAboutItsAxis(t *testing.T) {
	s := stageOf(Options{})
	post := s.add(BodySpec{Type: Static, Shape: box(0.1, 1, 0.1)})
	door := s.add(BodySpec{Shape: box(0.5, 1, 0.05), Mass: 20, Motion: at(0.5, 0, 0)})
	must(s.AddJoint(JointSpec{Type: Hinge, A: door, B: post, Axis: v(0, 2, 0)}))
	check(s.ApplyImpulse(door, v(0, 0, -10), v(1, 0.8, 0)))
	s.run(120)
	got := s.get(door)
	near(t, "the tilt", math.Hypot(got.Rotation.X, got.Rotation.Z), 0, 0.002)
	near(t, "the distance", size(got.Position), 0.5, 0.002)
	near(t, "the spin", got.AngularVelocity.Y, 10/(20*(0.25+0.2525/3)), 0.05)
}

func TestARemovedJointLetsGo(t *testing.T) {
	for _, byBody := range []bool{false, true} {
		s := stageOf(Options{})
		pivot, bob := s.add(BodySpec{Type: Static, Shape: sphere(0.1)}), s.add(BodySpec{Shape: sphere(0.2), Motion: at(0, -1, 0)})
		joint := must(s.AddJoint(JointSpec{A: pivot, B: bob}))
		s.run(90)
		near(t, "the height while hanging", s.get(bob).Position.Y, -1, 1e-3)
		if byBody {
			check(s.RemoveBody(pivot))
		} else {
			check(s.RemoveJoint(joint))
		}
		s.run(60)
		near(t, "the speed", s.get(bob).Velocity.Y, -g, 1e-9)
		if s.HasJoint(joint) || s.RemoveJoint(joint) == nil {
			t.Error("the joint's handle still works")
		}
	}
}

func TestAChainHoldsTogether(t *testing.T) {
	s := stageOf(Options{})
	links := []Body{s.add(BodySpec{Type: Static, Shape: sphere(0.1), Motion: at(-0.25, 0, 0)})}
	for i := range 12 {
		x := float64(i) / 2
		links = append(links, s.add(BodySpec{Shape: capsule(0.08, 0.2), Motion: Motion{Position: v(x+0.25, 0, 0), Rotation: AboutZ(math.Pi / 2)}}))
		must(s.AddJoint(JointSpec{Type: JointType(i % 2), A: links[i], B: links[i+1], Anchor: v(x, 0, 0), Axis: v(0, 0, 1)}))
	}
	check(s.ApplyImpulse(links[12], v(0, 0, 5), v(6, 0, 0)))
	widest := 0.0
	for range 600 {
		s.Step()
		for i := 1; i < 12; i++ {
			widest = max(widest, size(minus(s.get(links[i]).Position, s.get(links[i+1]).Position)))
		}
	}
	near(t, "the widest link", widest, 0.5, 0.03)
}

func TestJointsThatCannotHoldLeaveTheWorldFinite(t *testing.T) {
	for seed := range uint64(12) {
		r := rand.New(rand.NewPCG(seed, 0))
		s := stageOf(Options{TickRate: 10 + r.IntN(60)}, slab())
		var bodies []Body
		for i := range 8 {
			m := Motion{Position: drawVec(r, 2), Velocity: drawVec(r, 200), AngularVelocity: drawVec(r, 100)}
			bodies = append(bodies, s.add(BodySpec{Shape: shapes[i%3], Motion: m, Mass: math.Pow(10, float64(r.IntN(7)-3)), FixedRotation: i == 7}))
		}
		for i := range 10 {
			a, b := bodies[i%8], bodies[(i+1+r.IntN(7))%8]
			must(s.AddJoint(JointSpec{Type: JointType(i % 2), A: a, B: b, Anchor: drawVec(r, 100), Axis: drawVec(r, 1), Collide: true}))
		}
		for step := range 200 {
			s.Step()
			if err := new(World).UnmarshalBinary(s.bytes()); err != nil {
				t.Fatalf("seed %d, step %d: %v", seed, step, err)
			}
		}
	}
}
