package preset

import (
	"maps"
	"math"

	"github.com/sametick/sametick/sim/collide"
)

// The bits of a Body's MState.
const (
	OnGround = 1 << iota
	Ducking
	JumpHeld
)

// hulled is what the presets that move a hull through a world share.
type hulled struct {
	params               Params
	world                *collide.World
	footing              collide.Footing
	radius               float64
	gravity              float64 // units a second squared
	jumpImpulse, fastest float64 // units a second
	jumpBit              uint32
	substeps             int
}

// hulledParams ends the table of such a preset: its three buttons, and what follows them.
func hulledParams(table []param, second, third string) []param {
	return append(table,
		param{name: "jumpBit", fallback: 1, high: buttonMask, whole: true},
		param{name: second, fallback: 2, high: buttonMask, whole: true},
		param{name: third, fallback: 4, high: buttonMask, whole: true},
		param{name: "substeps", fallback: 2, low: 1, high: 8, whole: true},
		param{name: "world", fallback: float64((*collide.World)(nil).Hash()), high: math.MaxUint32, whole: true},
	)
}

func newHulled(p Params) hulled {
	return hulled{
		params: p, radius: p["radius"], gravity: p["gravity"], jumpImpulse: p["jumpImpulse"], fastest: p["maxVelocity"],
		jumpBit: uint32(p["jumpBit"]), substeps: int(p["substeps"]),
		footing: collide.Footing{
			StepHeight: p["stepHeight"], Standable: p["standable"],
			GroundTrace: p["groundTrace"], GroundSnap: p["groundSnap"], Skin: p["skin"],
		},
	}
}

func (h *hulled) Params() Params  { return maps.Clone(h.params) }
func (h *hulled) sealed()         {}
func (h *hulled) UsesWorld() bool { return true }

func (h *hulled) enter(world *collide.World) {
	h.world, h.params = world, h.Params()
	h.params["world"] = float64(world.Hash())
}

// motion is a body during one step.
type motion struct {
	collide.Mover
	dt       float64 // of a sub-step
	cap      float64
	jumpHeld bool
	jumpDue  bool // the button went down on this input, and has not fired
}

func (h *hulled) start(m *motion, body *Body, height float64, buttons uint32, dt float64) {
	dt = min(dt, MaxDT)
	m.dt, m.cap = dt/float64(h.substeps), share(body.Cap, maxCap)
	m.jumpHeld = buttons&h.jumpBit != 0
	m.jumpDue = m.jumpHeld && body.MState&JumpHeld == 0
	m.World, m.Footing, m.Hull = h.world, h.footing, collide.Hull{Radius: h.radius, Height: height}
	m.Position = collide.Vec3{X: load(body.X), Y: load(body.Y), Z: load(body.Z)}
	m.Velocity = collide.Vec3{X: load(body.VX), Y: load(body.VY), Z: load(body.VZ)}
	m.Start(dt)
	h.jump(m)
}

// move ends a sub-step. The jump comes after it, so one that is pressed on the input that lands is not lost.
func (h *hulled) move(m *motion) {
	m.Move(m.dt, h.gravity, h.fastest)
	h.jump(m)
}

func (h *hulled) jump(m *motion) {
	if m.jumpDue && m.Grounded && h.jumpImpulse > 0 {
		m.Velocity.Z, m.Grounded, m.jumpDue = min(h.jumpImpulse, h.fastest), false, false
	}
}

func (m *motion) finish(body *Body) {
	m.Finish()
	body.X, body.Y, body.Z = store(m.Position.X), store(m.Position.Y), store(m.Position.Z)
	body.VX, body.VY, body.VZ = store(m.Velocity.X), store(m.Velocity.Y), store(m.Velocity.Z)
	body.MState = 0
	if m.Grounded {
		body.MState |= OnGround
	}
	if m.jumpHeld {
		body.MState |= JumpHeld
	}
}

// speed is as seen from above.
func (m *motion) speed() float64 { return length(m.Velocity.X, m.Velocity.Y) }

// along is the part of the velocity in a level direction of length 1.
func (m *motion) along(x, y float64) float64 {
	return float64(m.Velocity.X*x) + float64(m.Velocity.Y*y)
}

func (m *motion) push(x, y, speed float64) {
	m.Velocity.X += float64(x * speed)
	m.Velocity.Y += float64(y * speed)
}

func (m *motion) slowTo(limit float64) {
	if speed := m.speed(); speed > limit {
		m.Velocity.X, m.Velocity.Y = float64(m.Velocity.X*(limit/speed)), float64(m.Velocity.Y*(limit/speed))
	}
}

func length(x, y float64) float64 { return math.Sqrt(float64(x*x) + float64(y*y)) }

// approach moves a value toward a target, at a rate for dt seconds.
func approach(value, target, rate, dt float64) float64 {
	most := float64(rate * dt)
	return max(value-most, min(value+most, target))
}

// load and store turn what is not finite, and -0, into 0.
func load(v float32) float64  { return float64(hold(v, math.MaxFloat32)) }
func store(v float64) float32 { return hold(float32(v), math.MaxFloat32) }

// share reads a field that runs from 0 to most.
func share(v, most float32) float64 { return max(0, float64(hold(v, most))) }
