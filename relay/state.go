package relay

import core "github.com/sametick/sametick/internal/netcode/relay"

// Vec is x, y and z.
type Vec = [3]float64

// Quat is a rotation as x, y, z and w. All zeros mean none.
type Quat = [4]float64

// Pose is a position in metres and a rotation.
type Pose struct {
	Position Vec
	Rotation Quat
}

// Body is one rigid part of an actor, in world space.
type Body struct {
	Pose
	Velocity Vec  // metres a second
	Spin     Vec  // radians a second
	Disabled bool // it takes no part in collisions
}

// State is one actor at one moment.
type State struct {
	Root  Pose
	Flags uint32 // the game's own, such as whether the figure is a ragdoll
	// Jumps changes with each teleport, so that nobody draws the way between.
	Jumps   uint8
	Bodies  []Body
	Anchors []Pose // what only the picture needs, such as joints relative to their parents
}

// Layout is the shape of every actor in a game: up to 128 bodies and 128 anchors.
type Layout struct{ Bodies, Anchors int }

// NewState returns a state of this shape.
func (l Layout) NewState() *State {
	return &State{Bodies: make([]Body, l.Bodies), Anchors: make([]Pose, l.Anchors)}
}

// Proxy is another player's body, for one step of the local solver.
type Proxy struct {
	ID    int // its owner's
	Index int // in the layout
	// Key is unique among the proxies, the same from step to step, and below 64 times the layout's bodies.
	Key int
	// Body is the newest state, moved on toward the present by at most 50 ms.
	Body
	Radius float64 // of its bounding sphere, in metres
	Flags  uint32  // its actor's
}

func bodyOf(b core.Body) Body { return Body{Pose(b.Pose), b.Velocity, b.Spin, b.Disabled} }

func (b Body) inner() core.Body {
	return core.Body{Pose: core.Pose(b.Pose), Velocity: b.Velocity, Spin: b.Spin, Disabled: b.Disabled}
}

func poseOf(p core.Pose) Pose   { return Pose(p) }
func (p Pose) inner() core.Pose { return core.Pose(p) }

// refill converts a list into the memory of another.
func refill[From, To any](to []To, from []From, convert func(From) To) []To {
	to = to[:0]
	for _, item := range from {
		to = append(to, convert(item))
	}
	return to
}

func (s *State) writeTo(to *core.State) {
	to.Root, to.Flags, to.Jumps = s.Root.inner(), s.Flags, s.Jumps
	to.Bodies, to.Anchors = refill(to.Bodies, s.Bodies, Body.inner), refill(to.Anchors, s.Anchors, Pose.inner)
}

func (s *State) readFrom(from *core.State) {
	s.Root, s.Flags, s.Jumps = Pose(from.Root), from.Flags, from.Jumps
	s.Bodies, s.Anchors = refill(s.Bodies, from.Bodies, bodyOf), refill(s.Anchors, from.Anchors, poseOf)
}
