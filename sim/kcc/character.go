package kcc

import (
	"cmp"
	"math"
	"slices"

	"github.com/sametick/sametick/internal/stride"
	"github.com/sametick/sametick/sim/physics"
)

// Body3D is [Body2D] with depth, in ordinary numbers. Its position is that of its feet.
type Body3D struct {
	X, Y, Z, VX, VY, VZ                           float64
	Grounded                                      bool
	CoyoteFrames, JumpBufferFrames, WallSlideSide int
	// PlatformID is the moving platform, or the dynamic or kinematic body, that it stands on.
	PlatformID string
}

// Input3D is one frame's. MoveX and MoveZ are the units to move in it.
type Input3D struct {
	MoveX, MoveZ             float64
	JumpPressed, DropPressed bool
}

// Impulse is added to a body's velocity, once. Impulses are summed in order of ID, so their own order changes no bit.
type Impulse struct {
	ID         string
	VX, VY, VZ float64
}

// Processor changes a body after the input and the impulses have set its velocity, and
// before gravity. Processors run by rising Order, and then by ID.
type Processor struct {
	ID      string
	Order   float64
	Process func(body Body3D, input Input3D, frame int) Body3D
}

// Options3D are those of one call of [Step3D]. What is nil has its default.
type Options3D struct {
	Frame int
	Tuning[float64]
	// JumpLiftOff is how far a jump lifts the body at once; a tenth of JumpImpulse by default.
	JumpLiftOff      *float64
	ExternalImpulses []Impulse
	Processors       []Processor

	// Physics is a world to collide with, after it has been stepped. Only its queries are used.
	Physics *physics.World
	// Radius and Height are the capsule's; by default 0.5, and four times the radius.
	Radius, Height        *float64
	IgnoredPhysicsBodyIDs []string
	// CollisionFilters are asked in turn about each hit. One that returns false lets the character through.
	CollisionFilters []func(physics.Hit) bool
	// MaxPushImpulse caps each push, in N·s. With 0 there are none.
	MaxPushImpulse float64
	// These say which bodies can be stood on, and stop a rise. Either one covers kinematic bodies.
	StandOnDynamicBodies, GroundOnStaticBodies bool
}

// Push is an impulse for the game to apply to a dynamic body, before the physics world's next step.
type Push struct {
	BodyID         string
	Impulse, Point physics.Vec3
}

// Result3D is what a frame gives.
type Result3D struct {
	Body   Body3D
	Events Events
	// Landed says that it began the frame in the air, and ended it on the ground.
	Landed bool
	// CorrectionCount is how often a wall, a bound, the ground or a physics body changed its way.
	CorrectionCount int
	// PhysicsQueryCount is the rays, casts and overlaps that it took.
	PhysicsQueryCount                                 int
	CollisionFilterCalls, CollisionFilterRejectedHits int
	// Checksum is of the body's numbers and the events.
	Checksum uint32

	pushes [maxSlides]Push
	pushed int
}

// PhysicsImpulses are the pushes, at most one a body. The step has not applied them.
func (r *Result3D) PhysicsImpulses() []Push { return r.pushes[:r.pushed] }

// Step3D advances a character by one frame: processors, gravity, move, collide, and then the jump.
func Step3D(body Body3D, input Input3D, world *World, options Options3D) Result3D {
	frame, wasGrounded := integer("KCC frame", options.Frame), body.Grounded
	world.check(false)
	checkBounds("KCC world", "Z", world.MinZ, world.MaxZ, false)
	t := options.resolve(false)
	liftOff := finite("KCC jump.liftOff", orElse(options.JumpLiftOff, t.impulse/10))
	body = options.process(body, input)
	stride.Check("moveX", input.MoveX, world.MaxX-world.MinX, t.impulse)
	stride.Check("moveZ", input.MoveZ, world.MaxZ-world.MinZ, t.impulse)
	j := t.jump(input.JumpPressed, body.Grounded, body.CoyoteFrames, body.JumpBufferFrames)

	c := character{z: body.Z, vx: body.VX, vz: body.VZ, options: options, motion: motion{
		world: world, frame: frame, stepHeight: t.stepHeight, maxRise: t.maxRise, grounded: body.Grounded,
		fromX: body.X, fromY: body.Y, x: body.X, y: body.Y, vy: t.fallen(body.VY, body.WallSlideSide != 0),
	}}
	c.fitCapsule()
	carried := 0.0
	if body.Grounded && body.PlatformID != "" {
		carried = c.ride(body.PlatformID)
	}
	if options.Physics == nil {
		c.x, c.z = c.reach(c.x+(carried+c.vx)), c.reachZ(c.z+c.vz)
	} else {
		c.moveAmongBodies(body.PlatformID, carried)
	}
	y := c.y + c.vy
	c.findGround(input.DropPressed)
	platformID := ""
	if c.support.y > c.ground || c.support.y == c.ground && c.platform == nil {
		c.ground, c.groundEvent, c.platform, platformID = c.support.y, 0, nil, c.support.id
	} else if c.platform != nil {
		platformID = c.platform.ID
	}
	c.land(y)
	for _, corrected := range [...]bool{c.wall != 0, c.events.Has(Ledge), c.stoppedZ, c.y != y} {
		if corrected {
			c.result.CorrectionCount++
		}
	}
	if c.wall != 0 || c.events.Has(Ledge) {
		c.vx = 0
	}
	if c.stoppedZ {
		c.vz, c.events = 0, c.events|Ledge
	}
	if j.starts {
		c.rise(clamp(c.y+liftOff, world.MinY, world.MaxY)-c.y, 0)
		c.vy, c.grounded, c.events = t.impulse, false, c.events|j.events()
	}

	if c.grounded {
		j.coyoteFrames = t.coyoteFrames
	} else {
		platformID = ""
	}
	r := &c.result
	r.Body = Body3D{
		plain(c.x), plain(c.y), plain(c.z), plain(c.vx), plain(c.vy), plain(c.vz),
		c.grounded, j.coyoteFrames, j.bufferFrames, c.slideSide(), platformID,
	}
	r.Events, r.Landed, r.Checksum = c.events, c.grounded && !wasGrounded, r.Body.checksum(c.events)
	return *r
}

// process gives the body its velocity for this frame.
func (o *Options3D) process(body Body3D, input Input3D) Body3D {
	finite("KCC input.moveX", input.MoveX)
	finite("KCC input.moveZ", input.MoveZ)
	for i, impulse := range o.ExternalImpulses {
		at := subject{list: "externalImpulses", index: i}
		at.dot(".vx").number(impulse.VX, false)
		at.dot(".vy").number(impulse.VY, false)
		at.dot(".vz").number(impulse.VZ, false)
	}
	for i, p := range o.Processors {
		subject{"processors", i, ".order"}.number(p.Order, false)
	}
	var sum Impulse
	inOrder(o.ExternalImpulses, func(a, b *Impulse) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.VX, b.VX), cmp.Compare(a.VY, b.VY), cmp.Compare(a.VZ, b.VZ))
	}, func(i *Impulse) { sum.VX, sum.VY, sum.VZ = sum.VX+i.VX, sum.VY+i.VY, sum.VZ+i.VZ })
	body.VX, body.VY, body.VZ = input.MoveX+sum.VX, body.VY+sum.VY, input.MoveZ+sum.VZ
	inOrder(o.Processors, func(a, b *Processor) int {
		return cmp.Or(cmp.Compare(a.Order, b.Order), cmp.Compare(a.ID, b.ID))
	}, func(p *Processor) { body = p.Process(body, input, o.Frame) })
	finite("KCC body.x", body.X)
	finite("KCC body.y", body.Y)
	finite("KCC body.z", body.Z)
	finite("KCC body.vx", body.VX)
	finite("KCC body.vy", body.VY)
	finite("KCC body.vz", body.VZ)
	return body
}

// inOrder visits a list in a stable order, and leaves it as it is. Only a long list allocates.
func inOrder[T any](list []T, compare func(a, b *T) int, visit func(*T)) {
	order := make([]int, 0, 32)
	for i := range list {
		order = append(order, i)
	}
	slices.SortStableFunc(order, func(a, b int) int { return compare(&list[a], &list[b]) })
	for _, i := range order {
		visit(&list[i])
	}
}

func (b *Body3D) checksum(events Events) uint32 {
	hash := fold(1, uint32(events))
	for _, x := range [...]float64{b.X, b.Y, b.Z, b.VX, b.VY, b.VZ} {
		bits := math.Float64bits(x)
		hash = fold(fold(hash, uint32(bits>>32)), uint32(bits))
	}
	grounded := uint32(0)
	if b.Grounded {
		grounded = 1
	}
	return fold(fold(fold(hash, grounded), uint32(b.CoyoteFrames)), uint32(b.JumpBufferFrames))
}
