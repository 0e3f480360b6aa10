package conformance

import (
	"testing"

	"github.com/sametick/sametick/sim/kcc"
	"github.com/sametick/sametick/sim/physics"
)

// A mover's run draws from the stream, steps once, and adds the result. testing/movers.ts mirrors each.
type moverRun struct {
	Mover    string   `json:"mover"`
	Tuned    bool     `json:"tuned"`
	Seed     stream   `json:"seed"`
	Steps    int      `json:"steps"`
	Checksum checksum `json:"checksum"`
}

func (c *checksum) addInts(values ...int) {
	for _, n := range values {
		c.addF64(float64(n))
	}
}

func (c *checksum) addText(text string) {
	for _, letter := range text {
		c.addWord(uint32(letter))
	}
}

func (s *stream) oneIn(n uint32) bool { return s.word()%n == 0 }

// speed is mostly a walk, and now and then crosses the world.
func (s *stream) speed(walk float64) float64 {
	if s.oneIn(16) {
		return s.within(walk * 60)
	}
	return s.within(walk)
}

func bit(on bool) int {
	if on {
		return 1
	}
	return 0
}

func course() *kcc.World {
	return &kcc.World{
		MinX: -60, MaxX: 60, MaxY: 70, MinZ: -9, MaxZ: 9, Walls: []float64{-55},
		Slopes: []kcc.Slope{{ID: "a", MinX: -40, MaxX: -20, RisePerUnit: 0.7}, {ID: "b", MinX: -20, MaxX: -16, BaseY: 14, RisePerUnit: -2}},
		Steps:  []kcc.Step{{ID: "c", X: 10, Height: 2, HalfWidth: 4}},
		MovingPlatforms: []kcc.MovingPlatform{
			{ID: "d", MinX: -30, MaxX: 0, Y: 20, DXPerFrame: 2, TravelFrames: 25, WaitFrames: 3},
			{ID: "e", MinX: 30, MaxX: 45, Y: -3, DYPerFrame: 3, TravelFrames: 15},
		},
		OneWayPlatforms: []kcc.Platform{{ID: "f", MinX: -20, MaxX: 50, Y: 14}},
	}
}

func run2D(r *moverRun, s *stream) {
	var tuning kcc.Tuning[int]
	if r.Tuned {
		tuning = kcc.Tuning[int]{
			Gravity: new(2), MaxFallSpeed: new(9), WallSlideSpeed: new(3), StepHeight: new(7), MaxSlopeRisePerUnit: new(1.5),
			JumpImpulse: new(13), CoyoteFrames: new(2), BufferFrames: new(6),
		}
	}
	world, b := course(), kcc.Body2D{}
	for frame := range r.Steps {
		result := kcc.Step2D(b, kcc.Input2D{MoveX: int(s.speed(6)), JumpPressed: s.oneIn(12), DropPressed: s.oneIn(8)}, world, frame-100, &tuning)
		b = result.Body
		r.Checksum.addInts(b.X, b.Y, b.VX, b.VY, b.CoyoteFrames, b.JumpBufferFrames, b.WallSlideSide, bit(b.Grounded), bit(result.Landed))
		r.Checksum.addText(result.Events.String() + b.PlatformID)
	}
}

func runTopDownAndAim(r *moverRun, s *stream) {
	var friction kcc.TopDownOptions
	var recoil kcc.AimOptions
	if r.Tuned {
		friction, recoil = kcc.TopDownOptions{FrictionPercent: new(3)}, kcc.AimOptions{MaxRecoil: new(47), RecoilDecay: new(4)}
	}
	var b kcc.TopDownBody
	var aim kcc.Aim
	bounds := kcc.Bounds{MinX: -1 << 52, MaxX: 1 << 52, MinY: -50, MaxY: 50}
	for frame := range r.Steps {
		result := kcc.StepTopDown(b, kcc.TopDownInput{DX: int(s.speed(1e14)), DY: int(s.speed(5)), NavDY: int(s.within(2))}, bounds, &friction)
		b = result.Body
		aim = kcc.StepAim(aim, kcc.AimInput{YawDelta: int(s.speed(1e14)), PitchDelta: int(s.speed(9)), Fire: s.oneIn(4)}, b.X, -frame, &recoil)
		r.Checksum.addInts(b.X, b.Y, b.VX, b.VY, bit(result.Slid), bit(result.NavSteered), aim.Yaw, aim.Pitch, aim.Recoil)
	}
}

func run3D(r *moverRun, s *stream) {
	var o kcc.Options3D
	if r.Tuned {
		o.Gravity, o.JumpImpulse, o.MaxSlopeRisePerUnit, o.WallSlideSpeed = new(0.35), new(4.1), new(1.5), new(0.3)
	}
	world, b := course(), kcc.Body3D{}
	for o.Frame = range r.Steps {
		o.ExternalImpulses = []kcc.Impulse{{ID: "b", VX: s.within(1), VY: s.within(0.1)}, {ID: "c", VX: 0.1}, {ID: "a", VX: s.within(1), VZ: 0.01}}
		result := kcc.Step3D(b, kcc.Input3D{MoveX: s.speed(5), MoveZ: s.speed(1), JumpPressed: s.oneIn(12), DropPressed: s.oneIn(8)}, world, o)
		b = result.Body
		r.add3D(&result)
	}
}

func (r *moverRun) add3D(result *kcc.Result3D) {
	r.Checksum.addInts(int(result.Checksum), result.Body.WallSlideSide, bit(result.Landed), result.CorrectionCount,
		result.PhysicsQueryCount, result.CollisionFilterCalls, result.CollisionFilterRejectedHits)
	r.Checksum.addText(result.Events.String() + result.Body.PlatformID)
}

// runAmongBodies walks over rough ground, among crates and a turning table. Untuned, it stands on none of them.
func runAmongBodies(r *moverRun, s *stream) {
	type vec = physics.Vec3
	w := must(physics.New3D(physics.Options{}))
	ground := physics.Shape{Type: physics.Heightfield, Columns: 12, Rows: 12, CellSize: 2}
	for range 12 * 12 {
		ground.Heights = append(ground.Heights, s.within(0.8))
	}
	must(w.AddBody(physics.BodySpec{Type: physics.Static, Shape: ground, Motion: physics.Motion{Position: vec{X: -11, Z: -11}}}))
	must(w.AddBody(physics.BodySpec{
		Type: physics.Kinematic, Shape: physics.Shape{Type: physics.Box, HalfExtents: vec{X: 1.5, Y: 0.8, Z: 1}},
		Motion: physics.Motion{Position: vec{X: 2, Z: 2}, AngularVelocity: vec{Y: 1}},
	}))
	for _, id := range []string{"ghost", "a", "b", "c"} {
		crate := physics.Shape{Type: physics.Box, HalfExtents: vec{X: 0.6, Y: 0.5, Z: 0.6}}
		must(w.AddBody(physics.BodySpec{ID: id, Shape: crate, Motion: physics.Motion{Position: vec{X: s.within(3), Y: 2, Z: s.within(3)}}}))
	}
	o := kcc.Options3D{Physics: w, MaxPushImpulse: 0.3, StandOnDynamicBodies: r.Tuned, GroundOnStaticBodies: r.Tuned}
	o.Gravity, o.JumpImpulse = new(0.01), new(0.2)
	o.CollisionFilters = []func(physics.Hit) bool{func(hit physics.Hit) bool { return hit.ID != "ghost" }}
	world, b, input := &kcc.World{MinX: -4, MaxX: 4, MinY: -0.5, MaxY: 9, MinZ: -4, MaxZ: 4}, kcc.Body3D{Y: 3}, kcc.Input3D{}
	for o.Frame = range r.Steps {
		if o.Frame%20 == 0 {
			input = kcc.Input3D{MoveX: s.speed(0.15), MoveZ: s.speed(0.15), JumpPressed: s.oneIn(4)}
		}
		w.Step()
		result := kcc.Step3D(b, input, world, o)
		b = result.Body
		r.add3D(&result)
		for _, push := range result.PhysicsImpulses() {
			must(0, w.ApplyImpulse(must(w.ResolveBody(push.BodyID)), push.Impulse, push.Point))
			r.Checksum.addF64(push.Impulse.X)
		}
	}
}

// runOnStairs wanders over steps that are turned and tilted a little.
func runOnStairs(r *moverRun, s *stream) {
	type vec = physics.Vec3
	w := must(physics.New3D(physics.Options{}))
	for i := range 12 {
		place := physics.Motion{
			Position: vec{X: 5 + float64(float64(i)/4), Y: float64(float64(i)/4) - 0.75},
			Rotation: physics.Quat{X: s.within(0.005), Y: s.within(0.01), W: 1},
		}
		must(w.AddBody(physics.BodySpec{Type: physics.Static, Shape: physics.Shape{Type: physics.Box, HalfExtents: vec{X: 4, Y: 1, Z: 4}}, Motion: place}))
	}
	o := kcc.Options3D{Physics: w, GroundOnStaticBodies: true}
	if o.Gravity, o.JumpImpulse = new(0.01), new(0.1); r.Tuned {
		o.Radius, o.StepHeight = new(0.4), new(0.5)
	}
	world, b := &kcc.World{MaxX: 5, MaxY: 9, MinZ: -2, MaxZ: 2}, kcc.Body3D{}
	for o.Frame = range r.Steps {
		move := 0.06 + float64(s.within(0.05))
		if o.Frame%140 >= 80 {
			move = -move
		}
		result := kcc.Step3D(b, kcc.Input3D{MoveX: move, MoveZ: s.within(0.1), JumpPressed: s.oneIn(50)}, world, o)
		b = result.Body
		r.add3D(&result)
	}
}

func TestMoversGiveTheChecksums(t *testing.T) {
	var runs []moverRun
	for _, mover := range []struct {
		name  string
		steps int
		run   func(*moverRun, *stream)
	}{
		{"2d", 3000, run2D}, {"top-down and aim", 1000, runTopDownAndAim}, {"3d", 1500, run3D},
		{"3d among bodies", 400, runAmongBodies}, {"3d on stairs", 280, runOnStairs},
	} {
		for _, tuned := range []bool{false, true} {
			r := moverRun{Mover: mover.name, Tuned: tuned, Seed: stream(800 + len(runs)), Steps: mover.steps}
			mover.run(&r, new(r.Seed))
			runs = append(runs, r)
		}
	}
	checkVectors(t, "mover-runs.json", runs)
}
