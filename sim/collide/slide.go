package collide

const (
	// maxBumps is how many faces one sub-step slides along. The rest of its time is lost.
	maxBumps = 8
	// closingSpeed, in units a second, is more than rounding leaves of a velocity that was turned along a face.
	closingSpeed = 1e-6
)

// Move runs one sub-step of dt seconds. In the air, half of gravity comes before
// the move and half after, which follows a parabola exactly. Each axis of Velocity is held within ±limit.
func (m *Mover) Move(dt, gravity, limit float64) {
	fall := float64(gravity * dt / 2)
	if !m.Grounded {
		m.Velocity.Z -= fall
	}
	if m.Velocity = m.Velocity.held(limit); m.Grounded {
		m.walk(dt)
	} else {
		m.fly(dt)
	}
	if !m.Grounded {
		m.Velocity.Z -= fall
		m.Velocity = m.Velocity.held(limit)
		m.findGround()
	}
}

// block is a hull at the first wall of a stride.
type block struct {
	position, velocity Vec3
	left               float64 // seconds
	ledge              float64 // the rise onto the highest of that stride's walls that is lower than a step, or 0
}

// walk moves along the ground. From a wall it tries again a step higher, and
// then just high enough, in case of a lintel. It keeps whichever gets furthest.
func (m *Mover) walk(dt float64) {
	lowest := m.Position.Z - max(m.Footing.StepHeight, m.Footing.GroundTrace)
	wall, blocked := m.stride(dt)
	if m.Grounded = false; blocked {
		m.climb(&wall, m.Footing.StepHeight-m.skin, lowest) // the feet are a skin up already
		m.climb(&wall, wall.ledge, lowest)
	}
	m.Grounded = m.Grounded || m.land(m.Position.Z-lowest)
}

// climb strides on from a wall, higher by rise. That is kept if it gets further, and lands no lower than lowest.
func (m *Mover) climb(wall *block, rise, lowest float64) {
	if rise <= 0 {
		return
	}
	position, velocity := m.Position, m.Velocity
	m.Position, m.Velocity = wall.position, wall.velocity
	m.travel(Vec3{Z: rise})
	m.stride(wall.left)
	gain := m.Position.Sub(wall.position).level() - position.Sub(wall.position).level()
	if gain > m.skin*m.skin*parallelShare && m.land(m.Position.Z-lowest) {
		m.Grounded = true
	} else {
		m.Position, m.Velocity = position, velocity
	}
}

// stride moves at the level velocity, up ramps and along walls.
func (m *Mover) stride(dt float64) (wall block, blocked bool) {
	ground, roofed := Vec3{Z: 1}, false
	for bump := 0; bump < maxBumps && m.Velocity.level() > 0; bump++ {
		move := Vec3{}.plus(m.Velocity, dt)
		move.Z = max(0, -ground.Dot(move)/ground.Z)
		met, normal, share := m.travel(move)
		if met == nil {
			break
		}
		dt -= float64(dt * share)
		switch {
		case normal.Z < 0:
			ground, roofed = Vec3{Z: 1}, true
		case m.standable(normal.Z) && !roofed:
			ground = normal
		default:
			if !blocked {
				wall, blocked = block{m.Position, m.Velocity, dt, 0}, true
			}
			if rise := met.max.Z + m.skin - wall.position.Z; rise < m.Footing.StepHeight-m.skin {
				wall.ledge = max(wall.ledge, rise)
			}
			// Seen from above, every face lies along x or y.
			if normal.X != 0 {
				m.Velocity.X = 0
			} else {
				m.Velocity.Y = 0
			}
		}
	}
	return wall, blocked
}

// fly slides through the air until it meets ground, and walks from there.
func (m *Mover) fly(dt float64) {
	var last, before Vec3
	for range maxBumps {
		met, normal, share := m.travel(Vec3{}.plus(m.Velocity, dt))
		if met == nil {
			return
		}
		dt -= float64(dt * share)
		if m.standable(normal.Z) {
			m.Velocity.Z = 0
			m.walk(dt)
			return
		}
		m.Velocity = deflect(m.Velocity, normal, last, before)
		last, before = normal, last
	}
}

// deflect turns a velocity along a face, and along the two that were met before
// it. A steep slope never adds to the speed upward, or air control could climb it.
func deflect(velocity, normal, last, before Vec3) Vec3 {
	rise := max(0, velocity.Z)
	out := velocity.plus(normal, -velocity.Dot(normal))
	if normal.Z > 0 && out.Z > rise {
		out = Vec3{velocity.X, velocity.Y, rise}
		out = out.plus(Vec3{normal.X, normal.Y, 0}, -out.Dot(normal)/normal.level())
	}
	if out.Dot(last) >= -closingSpeed {
		last, before = before, last
	}
	if out.Dot(last) >= -closingSpeed {
		return out
	}
	crease := normal.Cross(last)
	out = Vec3{}.plus(crease, crease.Dot(velocity)/crease.Dot(crease))
	if out.Dot(before) < -closingSpeed {
		return Vec3{}
	}
	if out.Z > rise {
		return Vec3{}.plus(out, rise/out.Z)
	}
	return out
}
