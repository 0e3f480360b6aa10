package preset

import (
	"math"

	"github.com/sametick/sametick/sim/collide"
)

// duckSlack lets the last sub-step of a duck make up what rounding took from the others.
const duckSlack = 1.001

func firstpersonParams() []param {
	return hulledParams([]param{
		{name: "maxSpeed", fallback: 250, high: 1e4},
		{name: "walkSpeed", fallback: 0.52, high: 1},
		{name: "crouchSpeed", fallback: 0.34, high: 1},
		{name: "accelerate", fallback: 5.5, high: 1000},
		{name: "airAccelerate", fallback: 12, high: 1000},
		{name: "airMaxWishSpeed", fallback: 30, high: 1e4},
		{name: "friction", fallback: 5.2, high: 1000},
		{name: "stopSpeed", fallback: 80, high: 1e4},
		{name: "gravity", fallback: 800, high: 1e5},
		{name: "jumpImpulse", fallback: 301.993, high: 1e5},
		{name: "maxVelocity", fallback: 3500, high: 1e5},
		{name: "radius", fallback: 16, high: 1e4, aboveLow: true},
		{name: "standHeight", fallback: 72, high: 1e4, aboveLow: true},
		{name: "crouchHeight", fallback: 54, high: 1e4, aboveLow: true},
		{name: "duckTime", fallback: 0.4, high: 100, aboveLow: true},
		{name: "stepHeight", fallback: 18, high: 1e4},
		{name: "standable", fallback: 0.7, high: 1},
		{name: "groundTrace", fallback: 2.5, high: 1e4},
		{name: "groundSnap", fallback: 1, high: 1e4},
		{name: "skin", fallback: 0.03, high: 100},
		{name: "pitchLimit", fallback: 1.5533430576324463, high: math.Pi / 2},
	}, "duckBit", "walkBit")
}

// firstperson is a character on foot. docs/presets.md gives the parameters' units.
type firstperson struct {
	hulled
	maxSpeed, walkSpeed, crouchSpeed           float64
	accelerate, airAccelerate, airMaxWishSpeed float64
	friction, stopSpeed                        float64
	standHeight, crouchHeight, duckTime        float64
	pitchLimit                                 float64
	duckBit, walkBit                           uint32
}

func newFirstperson(p Params) Preset {
	return &firstperson{
		hulled:   newHulled(p),
		maxSpeed: p["maxSpeed"], walkSpeed: p["walkSpeed"], crouchSpeed: p["crouchSpeed"],
		accelerate: p["accelerate"], airAccelerate: p["airAccelerate"], airMaxWishSpeed: p["airMaxWishSpeed"],
		friction: p["friction"], stopSpeed: p["stopSpeed"],
		standHeight: p["standHeight"], crouchHeight: p["crouchHeight"], duckTime: p["duckTime"],
		pitchLimit: p["pitchLimit"], duckBit: uint32(p["duckBit"]), walkBit: uint32(p["walkBit"]),
	}
}

func (f *firstperson) TopSpeed() float64 { return f.maxSpeed }

func (f *firstperson) In(world *collide.World) Preset {
	placed := *f
	placed.enter(world)
	return &placed
}

func (f *firstperson) Hull(body *Body) (collide.Hull, bool) {
	return collide.Hull{Radius: f.radius, Height: f.height(share(body.Duck, 1))}, true
}

func (f *firstperson) height(duck float64) float64 {
	return f.standHeight + float64((f.crouchHeight-f.standHeight)*duck)
}

func (f *firstperson) Step(body *Body, input Input, dt float64) {
	input = input.Clean()
	body.Yaw, body.Pitch = input.Yaw, store(max(-f.pitchLimit, min(f.pitchLimit, float64(input.Pitch))))
	if !(dt > 0) {
		return
	}
	var m motion
	duck := share(body.Duck, 1)
	f.start(&m, body, f.height(duck), input.Buttons, dt)
	for range f.substeps {
		duck = f.duck(&m, duck, input.Buttons&f.duckBit != 0)
		f.run(&m, float64(input.MoveX), float64(input.MoveY), f.pace(duck, input.Buttons))
		f.move(&m)
	}
	m.finish(body)
	if body.Duck = store(duck); duck > 0 {
		body.MState |= Ducking
	}
}

// duck changes the hull's height. On the ground the head moves, and in the air
// the feet. A hull starts to grow only where there is room for all of it.
func (f *firstperson) duck(m *motion, duck float64, held bool) float64 {
	target := 0.0
	if held {
		target = 1
	}
	if duck == target {
		return duck
	}
	full, z, feetMove := f.height(target), m.Position.Z, !m.Grounded
	if full > m.Hull.Height {
		if feetMove = feetMove && m.Fits(full, z+m.Hull.Height-full); !feetMove && !m.Fits(full, z) {
			return duck
		}
	}
	if most := m.dt / f.duckTime; math.Abs(target-duck) > most*duckSlack {
		target = float64(float32(approach(duck, target, most, 1)))
	}
	if feetMove {
		m.Position.Z += m.Hull.Height - f.height(target)
	}
	m.Hull.Height = f.height(target)
	return target
}

// pace is the top speed of the body's gait.
func (f *firstperson) pace(duck float64, buttons uint32) float64 {
	switch {
	case duck > 0:
		return float64(f.maxSpeed * f.crouchSpeed)
	case buttons&f.walkBit != 0:
		return float64(f.maxSpeed * f.walkSpeed)
	}
	return f.maxSpeed
}

// run applies friction and the stick. The stick's length and the cap set the
// speed to reach, and not the push, which must always be able to beat friction.
func (f *firstperson) run(m *motion, x, y, pace float64) {
	stick := length(x, y)
	wish, rate := float64(pace*min(1, stick)*m.cap), f.accelerate
	if m.Grounded {
		speed, ease := m.speed(), 1.0
		if stick > 0 {
			ease = max(1, m.cap) // or friction would hold a body below a raised cap
		}
		m.slowTo(approach(speed, 0, max(speed/ease, f.stopSpeed)*f.friction, m.dt))
	} else {
		wish, rate = min(wish, f.airMaxWishSpeed), f.airAccelerate
	}
	if stick == 0 {
		return
	}
	x, y = x/stick, y/stick
	limit := max(wish, m.speed())
	m.push(x, y, max(0, min(wish-m.along(x, y), rate*pace*m.dt)))
	if m.Grounded { // only in the air does turning gain speed
		m.slowTo(limit)
	}
}
