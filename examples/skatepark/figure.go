package skatepark

import (
	_ "embed"
	"errors"
	"math"

	"github.com/sametick/sametick/sim/physics"
)

//go:embed figure.json
var figureFile []byte

// build is what every figure is made of. Body 0 is the board, and the limbs follow.
type build struct {
	Physics string
	Outfits []string
	Board   struct{ HalfX, HalfY, HalfZ, Mass float64 }
	Limbs   []struct {
		Parent              int
		Offset              [3]float64
		Reach, Radius, Mass float64
	}
	// Poses give each limb's turn about x and z, in degrees.
	Poses map[string][][2]float64
}

// fastest is in metres a second. Another player's body may have struck at any speed.
const fastest = 30

// A figure's own parts pass through each other.
var (
	loose = physics.CollisionFilter{Group: 1}
	posed = physics.CollisionFilter{Group: 1, IgnoreLayers: 1 << groundLayer}
)

// parts returns each body, and the radius of its bounding sphere.
func (b *build) parts() (parts []physics.BodySpec, radii []float64) {
	deck := physics.Shape{Type: physics.Box, HalfExtents: physics.Vec3{X: b.Board.HalfX, Y: b.Board.HalfY, Z: b.Board.HalfZ}}
	parts = []physics.BodySpec{{Shape: deck, Mass: b.Board.Mass, Friction: new(0.25), Restitution: 0.4, AngularDamping: 0.5, CollisionFilter: posed}}
	radii = []float64{vec(deck.HalfExtents).length()}
	for _, limb := range b.Limbs {
		shape := physics.Shape{Type: physics.Capsule, Radius: limb.Radius, HalfHeight: math.Abs(limb.Reach) / 2}
		parts = append(parts, physics.BodySpec{Shape: shape, Mass: limb.Mass, AngularDamping: 3, CollisionFilter: posed})
		radii = append(radii, shape.HalfHeight+shape.Radius)
	}
	return parts, radii
}

// figure is posed each tick while it rides or runs, and jointed when it falls.
type figure struct {
	*build
	world  *physics.World
	bodies []physics.Body
	joints []physics.Joint
	limbs  []placement
	// err is what the world has refused so far.
	err error
}

func (f *figure) note(err error) { f.err = errors.Join(f.err, err) }

func (f *figure) motionOf(part int) physics.Motion {
	body, err := f.world.GetBody(f.bodies[part])
	f.note(err)
	return body.Motion
}

func (f *figure) put(part int, local, frame placement, velocity vec) {
	f.note(f.world.SetMotion(f.bodies[part], physics.MotionChange{Position: new(physics.Vec3(frame.at(local.position))),
		Rotation: new(physics.Quat(frame.rotation.after(local.rotation))), Velocity: new(physics.Vec3(velocity)), AngularVelocity: &physics.Vec3{}}))
}

// pose stands the limbs on a frame's origin, a share of the way between two poses.
func (f *figure) pose(from, to string, share float64, frame placement, velocity vec) {
	f.limbs = f.limbs[:0]
	lowest := 0.0
	for i, limb := range f.Limbs {
		angle := func(axis int) float64 {
			return (f.Poses[from][i][axis]*(1-share) + f.Poses[to][i][axis]*share) * math.Pi / 180
		}
		joint := placement{vecOf(limb.Offset), about(vec{X: 1}, angle(0)).after(about(ahead, angle(1)))}
		if limb.Parent >= 0 {
			joint.position = f.limbs[limb.Parent].at(joint.position)
		}
		lowest = min(lowest, joint.at(up.times(limb.Reach)).Y-limb.Radius)
		f.limbs = append(f.limbs, placement{joint.at(up.times(limb.Reach / 2)), joint.rotation})
	}
	frame.position = frame.at(up.times(-lowest))
	for i, limb := range f.limbs {
		f.put(i+1, limb, frame, velocity)
	}
}

// collapse joins the limbs as they stand, lets the board go, and throws them all. What is higher goes faster, so it tumbles.
func (f *figure) collapse(throw vec) {
	hips := f.motionOf(1).Position
	for part, body := range f.bodies {
		m := f.motionOf(part)
		velocity := vec(m.Velocity).plus(throw, 1+0.7*(m.Position.Y-hips.Y))
		f.note(f.world.SetFilter(body, loose))
		f.note(f.world.SetMotion(body, physics.MotionChange{Velocity: new(physics.Vec3(velocity.atMost(fastest))), AngularVelocity: new(physics.Vec3(up.cross(throw)))}))
		if part > 0 && f.Limbs[part-1].Parent >= 0 {
			limb := f.Limbs[part-1]
			anchor := placement{vec(m.Position), quat(m.Rotation)}.at(up.times(-limb.Reach / 2))
			joint, err := f.world.AddJoint(physics.JointSpec{A: f.bodies[limb.Parent+1], B: body, Anchor: physics.Vec3(anchor)})
			f.joints = append(f.joints, joint)
			f.note(err)
		}
	}
}

// rise takes the limbs back from the solver. The board stays loose.
func (f *figure) rise() {
	for _, joint := range f.joints {
		f.note(f.world.RemoveJoint(joint))
	}
	f.joints = f.joints[:0]
	for _, body := range f.bodies[1:] {
		f.note(f.world.SetFilter(body, posed))
	}
}
