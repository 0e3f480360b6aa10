package kcc

import "github.com/sametick/sametick/internal/stride"

// Body2D is a point at a character's feet, in whole world units. Keep all of it in state.
type Body2D struct {
	X, Y, VX, VY int
	Grounded     bool
	// CoyoteFrames are those left in which it can jump from the air.
	CoyoteFrames int
	// JumpBufferFrames are those that a press has left, counting the last step's.
	JumpBufferFrames int
	// WallSlideSide is 1 when it slides down a wall on its right, and -1 on its left.
	WallSlideSide int
	// PlatformID is the moving platform that it stands on.
	PlatformID string
}

// Input2D is one frame's.
type Input2D struct {
	// MoveX is the whole units to move in this frame. It is no fixed-point value.
	MoveX       int
	JumpPressed bool
	// DropPressed falls through one-way platforms.
	DropPressed bool
}

// Result2D is what a frame gives.
type Result2D struct {
	Body   Body2D
	Events Events
	// Landed says that it began the frame in the air, and ended it on the ground.
	Landed bool
}

// Step2D advances a platformer's character by one frame: jump, gravity, move, collide. The tuning may be nil.
func Step2D(body Body2D, input Input2D, world *World, frame int, options *Tuning[int]) Result2D {
	moveX := integer("KCC input.moveX", input.MoveX)
	m := motion{world: world, whole: true, frame: integer("KCC frame", frame), grounded: body.Grounded}
	integer("KCC body.vx", body.VX)
	m.x, m.y, m.vy = integer("KCC body.x", body.X), integer("KCC body.y", body.Y), integer("KCC body.vy", body.VY)
	world.check(true)
	if options == nil {
		options = &Tuning[int]{}
	}
	t := options.resolve(true)
	stride.Check("moveX", moveX, world.MaxX-world.MinX, t.impulse)
	m.fromX, m.fromY, m.stepHeight, m.maxRise = m.x, m.y, t.stepHeight, t.maxRise

	j := t.jump(input.JumpPressed, body.Grounded, body.CoyoteFrames, body.JumpBufferFrames)
	if j.starts {
		m.vy, m.events = t.impulse, j.events()
	}
	m.vy = t.fallen(m.vy, body.WallSlideSide != 0)
	carried := 0.0
	if body.Grounded && body.PlatformID != "" {
		carried = m.ride(body.PlatformID)
	}
	m.x = m.reach(m.x + carried + moveX)
	m.findGround(input.DropPressed)
	m.land(m.y + m.vy)

	next := Body2D{int(m.x), int(m.y), input.MoveX, int(m.vy), m.grounded, j.coyoteFrames, j.bufferFrames, m.slideSide(), ""}
	if m.wall != 0 || m.events.Has(Ledge) {
		next.VX = 0
	}
	if m.grounded {
		next.CoyoteFrames = t.coyoteFrames
	}
	if m.platform != nil {
		next.PlatformID = m.platform.ID
	}
	return Result2D{next, m.events, m.grounded && !body.Grounded}
}
