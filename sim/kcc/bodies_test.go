package kcc_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/sametick/sametick/sim/kcc"
	"github.com/sametick/sametick/sim/physics"
)

type vec = physics.Vec3

// yard is a character in metres at 60 Hz, on a static floor at y = 0.
type yard struct {
	testing.TB
	kcc.Options3D
	world  kcc.World
	body   kcc.Body3D
	last   kcc.Result3D
	events kcc.Events
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newYard(t testing.TB) *yard {
	y := &yard{TB: t, world: kcc.World{MinX: -1e4, MaxX: 1e4, MinY: -1e4, MaxY: 1e4, MinZ: -1e4, MaxZ: 1e4}}
	y.Physics, y.GroundOnStaticBodies, y.StandOnDynamicBodies = must(physics.New3D(physics.Options{})), true, true
	y.Gravity, y.JumpImpulse = new(0.006), new(0.14)
	y.box("floor", physics.Static, vec{Y: -1}, vec{X: 100, Y: 1, Z: 100})
	return y
}

func (y *yard) box(id string, kind physics.BodyType, at, half vec) physics.Body {
	shape := physics.Shape{Type: physics.Box, HalfExtents: half}
	return must(y.Physics.AddBody(physics.BodySpec{ID: id, Type: kind, Shape: shape, Mass: 10, Motion: physics.Motion{Position: at}}))
}

func (y *yard) crate(x float64) physics.Body {
	return y.box("crate", physics.Dynamic, vec{X: x, Y: 0.5}, vec{X: 0.5, Y: 0.5, Z: 0.5})
}

func (y *yard) hills(height float64) {
	shape := physics.Shape{Type: physics.Heightfield, Columns: 65, Rows: 65, CellSize: 1}
	for i := range 65 * 65 {
		shape.Heights = append(shape.Heights, height*(2.5+math.Sin(float64(i%65)*0.5)+math.Cos(float64(i/65)*0.4)))
	}
	must(y.Physics.AddBody(physics.BodySpec{ID: "hills", Type: physics.Static, Shape: shape, Motion: physics.Motion{Position: vec{X: -32, Z: -32}}}))
}

func (y *yard) set(body physics.Body, change physics.MotionChange) {
	must(0, y.Physics.SetMotion(body, change))
}

func (y *yard) play(frames int, input kcc.Input3D) {
	for range frames {
		y.Physics.Step()
		y.Frame++
		y.last = kcc.Step3D(y.body, input, &y.world, y.Options3D)
		y.body, y.events = y.last.Body, y.events|y.last.Events
		for _, push := range y.last.PhysicsImpulses() {
			must(0, y.Physics.ApplyImpulse(must(y.Physics.ResolveBody(push.BodyID)), push.Impulse, push.Point))
		}
	}
}

func (y *yard) near(what string, got, want, within float64) {
	y.Helper()
	if !(math.Abs(got-want) <= within) {
		y.Fatalf("frame %d: %s is %v, want %v: %+v", y.Frame, what, got, want, y.body)
	}
}

func (y *yard) want(what string, holds bool) {
	y.Helper()
	if !holds {
		y.Fatalf("frame %d: want %s: %+v, after %v", y.Frame, what, y.last, y.events)
	}
}

func TestACharacterStandsExactlyWhereARayMeetsTheHeightfield(t *testing.T) {
	for _, height := range []float64{0.3, 1.5, 6} {
		y, r := newYard(t), rand.New(rand.NewPCG(1, 1))
		y.hills(height)
		y.body.Y = 40
		y.play(200, kcc.Input3D{})
		stood := 0
		for range 60 {
			input := kcc.Input3D{MoveX: r.Float64()*0.3 - 0.15 - y.body.X/200, MoveZ: r.Float64()*0.3 - 0.15 - y.body.Z/200}
			for range 20 {
				before := y.body
				y.play(1, input)
				ground := must(y.Physics.Raycast(vec{X: y.body.X, Y: 100, Z: y.body.Z}, vec{Y: -1}, 200, physics.QueryFilter{})).Point.Y
				if y.want("to be above the ground", y.body.Y > ground-1e-9); y.body.Grounded {
					y.near("y", y.body.Y, ground, 1e-12)
					stood++
				}
				if height < 2 {
					y.want("to keep to walkable ground", y.body.Grounded)
					y.near("the stride", math.Hypot(y.body.X-before.X-input.MoveX, y.body.Z-before.Z-input.MoveZ), 0, 1e-9)
				}
			}
		}
		y.want("to stand for most frames", stood > 600)
	}
}

func TestStaticBodiesHoldACharacterOnlyIfAsked(t *testing.T) {
	y := newYard(t)
	y.hills(1)
	y.play(1, kcc.Input3D{})
	y.near("a buried character's y", y.body.Y, must(y.Physics.Raycast(vec{Y: 50}, vec{Y: -1}, 99, physics.QueryFilter{})).Point.Y, 1e-9)
	y.GroundOnStaticBodies, y.world.MinY = false, -20
	y.play(200, kcc.Input3D{})
	y.near("y", y.body.Y, -20, 0)
}

func TestACharacterSlidesAlongAWallOfFlushBoxes(t *testing.T) {
	y := newYard(t)
	for z := range 20 {
		y.box("", physics.Static, vec{X: 2.5, Y: 1, Z: float64(z)}, vec{X: 0.5, Y: 1, Z: 0.5})
	}
	y.play(150, kcc.Input3D{MoveX: 0.1, MoveZ: 0.1})
	y.near("x", y.body.X, 1.5, 1e-3)
	y.near("z", y.body.Z, 15, 1e-6)
	y.want("a contact that takes vx alone", y.last.Events == kcc.PhysicsContact && math.Abs(y.body.VX) < 1e-9 && y.last.CorrectionCount == 2)
}

func TestACharacterClimbsAKerbAndALedgeOfItsStepHeight(t *testing.T) {
	y := newYard(t)
	y.box("kerb", physics.Static, vec{X: 12}, vec{X: 10, Y: 0.3, Z: 5})
	y.box("ledge", physics.Static, vec{X: 16}, vec{X: 10, Y: 1, Z: 5})
	y.play(100, kcc.Input3D{MoveX: 0.1})
	y.near("y", y.body.Y, 0.3, 1e-9)
	y.StepHeight = new(0.75)
	y.play(30, kcc.Input3D{MoveX: 0.1})
	y.near("y", y.body.Y, 1, 1e-9)
}

// stairs are eight steps up from x = 2, and a landing.
func (y *yard) stairs(rise, run float64) {
	for i := range 8 {
		y.box("", physics.Static, vec{X: 22 + run*float64(i)}, vec{X: 20, Y: rise * float64(i+1), Z: 20})
	}
}

func TestACharacterWalksUpAndDownStairs(t *testing.T) {
	for _, radius := range []float64{0.3, 0.4, 0.5} {
		for _, step := range [][2]float64{{0.15, 0.2}, {0.18, 0.28}, {0.2, 0.3}, {0.25, 0.25}, {0.25, 0.4}} {
			for _, speed := range []float64{0.02, 0.08, 0.2} {
				t.Run(fmt.Sprint(radius, step, speed), func(t *testing.T) {
					y := newYard(t)
					y.Radius = &radius
					y.stairs(step[0], step[1])
					for _, way := range []float64{1, -1} {
						for range int(7 / speed) {
							y.play(1, kcc.Input3D{MoveX: way * speed, MoveZ: speed / 4})
							y.want("grounded", y.body.Grounded)
						}
						y.near("y", y.body.Y, max(0, way)*8*step[0], 1e-9)
					}
				})
			}
		}
	}
}

func TestACharacterRestsOnAStairAndClimbsNoLipOrHighStep(t *testing.T) {
	y := newYard(t)
	y.stairs(0.25, 0.25)
	y.play(30, kcc.Input3D{MoveX: 0.05})
	for range 30 {
		y.play(1, kcc.Input3D{MoveX: 0.05})
		stood := y.body
		y.play(10, kcc.Input3D{})
		y.near("the slip", math.Hypot(y.body.X-stood.X, y.body.Y-stood.Y), 0, 1e-3)
	}
	y.want("on the stairs", y.body.Y > 0.75)
	for _, low := range []struct{ height, depth float64 }{{0.6, 0.02}, {0.1, 0.3}} {
		y = newYard(t)
		y.box("wall", physics.Static, vec{X: 3}, vec{X: 1, Y: 0.7, Z: 5})
		y.box("low", physics.Static, vec{X: 3}, vec{X: 1 + low.depth, Y: low.height, Z: 5})
		y.play(60, kcc.Input3D{MoveX: 0.05})
		y.want("stopped", y.body.X < 2 && y.body.Y < 0.2)
	}
}

func TestACharacterCrossesGapsAndStandsAtAnEdgeWithoutSinking(t *testing.T) {
	y := newYard(t)
	for i := range 6 {
		y.box("", physics.Static, vec{X: float64(i), Y: 1}, vec{X: 0.45, Y: 1, Z: 2})
	}
	y.body.Y = 2
	for i := range 100 { // to 0.3 past the last plank, where it waits
		y.play(1, kcc.Input3D{MoveX: 0.08 * float64(min(1, max(0, 72-i)))})
		y.near("y", y.body.Y, 2, 1e-9)
		y.want("grounded", y.body.Grounded)
	}
	y.play(40, kcc.Input3D{MoveX: 0.08})
	y.near("y", y.body.Y, 0, 1e-9)
}

func TestACharacterPushesACrate(t *testing.T) {
	y := newYard(t)
	crate := y.crate(2)
	y.play(60, kcc.Input3D{MoveX: 0.05})
	y.near("x", y.body.X, 1, 1e-3)
	y.want("no push by default", !y.events.Has(kcc.PhysicsPush) && len(y.last.PhysicsImpulses()) == 0)
	y.MaxPushImpulse = 4
	before := must(y.Physics.AppendBinary(nil))
	unapplied := kcc.Step3D(y.body, kcc.Input3D{MoveX: 0.05}, &y.world, y.Options3D)
	y.want("a step only reads the physics", len(unapplied.PhysicsImpulses()) == 1 && string(must(y.Physics.AppendBinary(nil))) == string(before))
	y.play(1, kcc.Input3D{MoveX: 0.05})
	y.near("the push", y.last.PhysicsImpulses()[0].Impulse.X, 4, 1e-6)
	y.play(120, kcc.Input3D{MoveX: 0.05})
	pushed := must(y.Physics.GetBody(crate))
	y.near("the crate's x", pushed.Position.X, 7.6, 0.4)
	y.near("the crate's rotation", pushed.Rotation.W, 1, 0.01)
	y.near("the gap", pushed.Position.X-y.body.X, 1, 0.05)
}

func TestACharacterJumpsOnACrateAndRidesIt(t *testing.T) {
	y := newYard(t)
	crate := y.crate(1.5)
	y.play(5, kcc.Input3D{})
	y.play(1, kcc.Input3D{JumpPressed: true})
	y.play(30, kcc.Input3D{MoveX: 0.05})
	y.play(30, kcc.Input3D{})
	y.want("to stand on the crate", y.body.Grounded && y.body.PlatformID == "crate")
	offset := y.body.X - must(y.Physics.GetBody(crate)).Position.X
	for range 60 {
		y.set(crate, physics.MotionChange{Velocity: &vec{X: 3}})
		y.play(1, kcc.Input3D{})
		y.want("to ride", y.last.Events == kcc.PhysicsRide && y.body.Grounded)
	}
	y.near("y", y.body.Y, 1, 0.02)
	y.near("vx", y.body.VX, 0.05, 0.005)
	y.near("the place on the crate", y.body.X-must(y.Physics.GetBody(crate)).Position.X, offset, 0.06)
	must(0, y.Physics.RemoveBody(crate))
	y.play(30, kcc.Input3D{})
	y.want("to be back on the floor", y.body.Grounded && math.Abs(y.body.Y) < 1e-9 && y.body.PlatformID == "")
}

func TestACharacterRidesAKinematicBodyUpDownAndRound(t *testing.T) {
	y := newYard(t)
	table := y.box("table", physics.Kinematic, vec{Y: 5}, vec{X: 4, Y: 0.1, Z: 4})
	y.body = kcc.Body3D{X: 2, Y: 5.1}
	y.play(1, kcc.Input3D{})
	for _, speed := range []float64{40, -40} {
		y.set(table, physics.MotionChange{Velocity: &vec{Y: speed}, AngularVelocity: &vec{Y: math.Pi / 2}})
		for range 60 {
			y.play(1, kcc.Input3D{})
			y.near("y", y.body.Y, must(y.Physics.GetBody(table)).Position.Y+0.1, 1e-9)
		}
	}
	y.near("x after half a turn", y.body.X, -2, 0.001)
}

func TestACharacterSlipsOffAnEdgeAndIsShovedAside(t *testing.T) {
	y := newYard(t)
	post := y.box("post", physics.Kinematic, vec{Y: 2}, vec{X: 1, Y: 2, Z: 1})
	y.body = kcc.Body3D{X: 1.45, Y: 6}
	y.play(90, kcc.Input3D{})
	y.near("y", y.body.Y, 0, 1e-9)
	y.set(post, physics.MotionChange{Velocity: &vec{X: 2}})
	y.play(60, kcc.Input3D{})
	y.near("x", y.body.X, 3.5, 1e-3)
}

func TestACharacterNeverTunnelsOutOfACage(t *testing.T) {
	y, r := newYard(t), rand.New(rand.NewPCG(2, 2))
	for _, side := range []float64{-4, 4} {
		y.box("", physics.Static, vec{X: side}, vec{X: 0.01, Y: 9, Z: 9})
		y.box("", physics.Kinematic, vec{Z: side}, vec{X: 9, Y: 9, Z: 0.01})
	}
	y.box("lid", physics.Static, vec{Y: 4}, vec{X: 9, Y: 0.01, Z: 9})
	y.set(y.box("ramp", physics.Static, vec{X: 2, Y: 1}, vec{X: 4, Y: 0.01, Z: 2}), physics.MotionChange{Rotation: new(physics.AboutZ(0.7))})
	y.box("post", physics.Static, vec{X: -2, Z: 2}, vec{X: 0.4, Y: 1, Z: 0.4})
	y.body.X = -2
	speed := func() float64 { return (r.Float64()*2 - 1) * math.Pow(10, float64(r.IntN(9)-2)) }
	for range 2000 {
		input := kcc.Input3D{MoveX: speed(), MoveZ: speed(), JumpPressed: r.IntN(9) == 0}
		y.body.VY += speed() * float64(r.IntN(3)/2)
		y.play(1+r.IntN(4), input)
		y.want("to be in the cage", max(math.Abs(y.body.X), math.Abs(y.body.Z)) < 3.5 && y.body.Y > -1e-9 && y.body.Y < 2)
	}
}

func TestBodiesCanBeIgnoredOrFiltered(t *testing.T) {
	y := newYard(t)
	for i, id := range []string{"trigger-1", "ghost", "wall"} {
		y.box(id, physics.Static, vec{X: float64(2 + 2*i)}, vec{X: 0.5, Y: 5, Z: 5})
	}
	y.GroundOnStaticBodies, y.StandOnDynamicBodies, y.world.MinY = false, false, 0
	y.IgnoredPhysicsBodyIDs = []string{"trigger-1"}
	y.CollisionFilters = []func(physics.Hit) bool{func(hit physics.Hit) bool { return hit.ID != "ghost" }}
	y.play(1, kcc.Input3D{MoveX: 50})
	y.near("x", y.body.X, 5, 1e-3)
	// An overlap, and two casts. A wall and the floor correct it.
	y.want("the counts", [...]int{y.last.PhysicsQueryCount, y.last.CollisionFilterCalls, y.last.CollisionFilterRejectedHits, y.last.CorrectionCount} == [...]int{3, 2, 1, 2})
}

func TestThe3DStepAllocatesNothing(t *testing.T) {
	y := newYard(t)
	y.crate(1.01)
	y.MaxPushImpulse, y.IgnoredPhysicsBodyIDs = 4, []string{"trigger-1"}
	y.ExternalImpulses = []kcc.Impulse{{ID: "b", VX: 0.1}, {ID: "a"}}
	y.Processors = []kcc.Processor{{Process: func(b kcc.Body3D, _ kcc.Input3D, _ int) kcc.Body3D { return b }}}
	y.CollisionFilters = []func(physics.Hit) bool{func(physics.Hit) bool { return true }}
	y.StandOnDynamicBodies = false
	y.near("allocations", testing.AllocsPerRun(20, func() { y.last = kcc.Step3D(y.body, kcc.Input3D{}, &y.world, y.Options3D) }), 0, 0)
	y.want("a push", y.last.Events.Has(kcc.PhysicsPush))
}

func TestACharacterWithNoFloorFallsOnPastTheEdgeOfThePhysicsWorld(t *testing.T) {
	y := newYard(t)
	y.world.MinY, y.Gravity, y.body.X = math.Inf(-1), nil, 200
	y.play(1500, kcc.Input3D{})
	if y.body.Y != -1500*1501/2 || y.body.VY != -1500 {
		t.Errorf("after 1,500 frames it is %+v", y.body)
	}
}
