package preset

import (
	"math"

	"github.com/sametick/sametick/sim/collide"
)

func vehicleParams() []param {
	return hulledParams([]param{
		{name: "maxSpeed", fallback: 1410, high: 1e5},
		{name: "accel", fallback: 1000, high: 1e5},
		{name: "brake", fallback: 3500, high: 1e5},
		{name: "coast", fallback: 525, high: 1e5},
		{name: "boostAccel", fallback: 1000, high: 1e5},
		{name: "boostMaxSpeed", fallback: 2300, high: 1e5},
		{name: "boostBurn", fallback: 0.3333333432674408, high: 1000},
		{name: "grip", fallback: 6000, high: 1e5},
		{name: "driftGrip", fallback: 1500, high: 1e5},
		{name: "turnRate", fallback: 2.2, high: 100},
		{name: "turnSpeed", fallback: 400, high: 1e5, aboveLow: true},
		{name: "spinAccel", fallback: 30, high: 1e4},
		{name: "airTurnRate", fallback: 5.5, high: 100},
		{name: "airSpinAccel", fallback: 9, high: 1e4},
		{name: "gravity", fallback: 650, high: 1e5},
		{name: "jumpImpulse", fallback: 450, high: 1e5},
		{name: "maxVelocity", fallback: 6000, high: 1e5},
		{name: "radius", fallback: 50, high: 1e4, aboveLow: true},
		{name: "height", fallback: 36, high: 1e4, aboveLow: true},
		{name: "stepHeight", fallback: 8, high: 1e4},
		{name: "standable", fallback: 0.7, high: 1},
		{name: "groundTrace", fallback: 4, high: 1e4},
		{name: "groundSnap", fallback: 2, high: 1e4},
		{name: "skin", fallback: 0.03, high: 100},
	}, "boostBit", "driftBit")
}

// vehicle is an arcade car that stays level. docs/presets.md gives the parameters' units.
type vehicle struct {
	hulled
	maxSpeed, accel, brake, coast        float64
	boostAccel, boostMaxSpeed, boostBurn float64
	grip, driftGrip                      float64
	turnRate, turnSpeed, spinAccel       float64
	airTurnRate, airSpinAccel            float64
	height                               float64
	boostBit, driftBit                   uint32
}

func newVehicle(p Params) Preset {
	return &vehicle{
		hulled:   newHulled(p),
		maxSpeed: p["maxSpeed"], accel: p["accel"], brake: p["brake"], coast: p["coast"],
		boostAccel: p["boostAccel"], boostMaxSpeed: p["boostMaxSpeed"], boostBurn: p["boostBurn"],
		grip: p["grip"], driftGrip: p["driftGrip"],
		turnRate: p["turnRate"], turnSpeed: p["turnSpeed"], spinAccel: p["spinAccel"],
		airTurnRate: p["airTurnRate"], airSpinAccel: p["airSpinAccel"],
		height: p["height"], boostBit: uint32(p["boostBit"]), driftBit: uint32(p["driftBit"]),
	}
}

func (v *vehicle) TopSpeed() float64 { return max(v.maxSpeed, v.boostMaxSpeed) }

func (v *vehicle) In(world *collide.World) Preset {
	placed := *v
	placed.enter(world)
	return &placed
}

func (v *vehicle) Hull(*Body) (collide.Hull, bool) {
	return collide.Hull{Radius: v.radius, Height: v.height}, true
}

func (v *vehicle) Step(body *Body, input Input, dt float64) {
	if !(dt > 0) {
		return
	}
	input = input.Clean()
	var m motion
	v.start(&m, body, v.height, input.Buttons, dt)
	yaw, spin, fuel := float64(wrapAngle(body.Yaw)), load(body.Spin), share(body.Fuel, 1)
	grip := v.grip
	if input.Buttons&v.driftBit != 0 {
		grip = v.driftGrip
	}
	x, y := PCos(yaw), PSin(yaw)
	for range v.substeps {
		if spin = v.steer(&m, spin, float64(input.MoveX), m.along(x, y)); spin != 0 {
			yaw += float64(spin * m.dt)
			x, y = PCos(yaw), PSin(yaw)
		}
		boosting := input.Buttons&v.boostBit != 0 && fuel > 0
		if boosting {
			fuel = approach(fuel, 0, v.boostBurn, m.dt)
		}
		v.drive(&m, x, y, float64(input.MoveY), grip, boosting)
		v.move(&m)
	}
	m.finish(body)
	body.Yaw, body.Spin, body.Fuel = wrapAngle(float32(yaw)), store(spin), store(fuel)
}

// steer returns the new turn rate. On the ground it follows the forward speed, so it mirrors in reverse.
func (v *vehicle) steer(m *motion, spin, right, forward float64) float64 {
	if m.Grounded {
		return approach(spin, -right*v.turnRate*max(-1, min(1, forward/v.turnSpeed)), v.spinAccel, m.dt)
	}
	return approach(spin, -right*v.airTurnRate, v.airSpinAccel, m.dt)
}

// drive changes the speed along the heading (x, y) and across it.
func (v *vehicle) drive(m *motion, x, y, throttle, grip float64, boosting bool) {
	if !m.Grounded && !boosting {
		return
	}
	top, boost := float64(v.maxSpeed*m.cap), 0.0
	if boosting {
		top, boost, throttle = float64(v.boostMaxSpeed*m.cap), v.boostAccel, 1
	}
	limit, forward, sideways := max(top, m.speed()), m.along(x, y), m.along(-y, x)
	switch {
	case !m.Grounded:
		forward = approach(forward, max(forward, top), boost, m.dt)
	case throttle == 0:
		forward = approach(forward, 0, v.coast, m.dt)
	case throttle*forward < 0:
		forward = approach(forward, 0, v.brake+boost, m.dt)
	case math.Abs(forward) > top:
		forward = approach(forward, math.Copysign(top, throttle), v.coast, m.dt)
	default:
		forward = approach(forward, math.Copysign(top, throttle), float64(v.accel*math.Abs(throttle))+boost, m.dt)
	}
	if m.Grounded {
		sideways = approach(sideways, 0, grip, m.dt)
	}
	m.Velocity.X, m.Velocity.Y = float64(x*forward), float64(y*forward)
	m.push(-y, x, sideways)
	m.slowTo(limit) // a slide is no way past the top speed
}
