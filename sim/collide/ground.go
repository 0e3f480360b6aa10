package collide

import "math"

// A hull is wedged when it is within wedgeSkins of a steep slope, and twice that of something downhill.
const wedgeSkins = 4

func (m *Mover) findGround() {
	m.Grounded = m.Velocity.Z <= 0 && m.land(m.Footing.GroundTrace)
	if m.Grounded {
		m.Velocity.Z = 0
	}
}

func (m *Mover) standable(upward float64) bool { return upward > 0 && upward >= m.Footing.Standable }

// land puts the feet on the highest ground under the hull, if that is no more than drop below them.
func (m *Mover) land(drop float64) bool {
	z, slop := m.Position.Z, float64(m.skin*slopShare)
	floor, lowest := math.Inf(-1), math.Inf(-1) // where the feet would rest, and how low steep slopes let them go
	var steep *solid
	area := around(m.Hull, m.Position, 0)
	area.min.Z -= drop + m.skin + m.skin
	m.each(area, func(s *solid) {
		for face := range faceTop {
			if s.gap(face, m.Hull, m.Position) >= 0 {
				return
			}
		}
		top, upward := s.max.Z, 1.0
		if s.faces > faceSlope {
			if under := z - s.gap(faceSlope, m.Hull, m.Position)/s.slope.Z; under+m.skin/s.slope.Z < top+m.skin {
				top, upward = under, s.slope.Z
			}
		}
		rest := top + m.skin/upward
		if top > z+m.Footing.GroundSnap+slop || rest < z-drop-slop {
			return
		}
		if m.standable(upward) {
			floor = max(floor, rest)
		} else if limit := top + m.skin/(upward+upward); limit > lowest || limit == lowest && s.index < steep.index {
			lowest, steep = limit, s
		}
	})
	switch {
	case floor > z:
		m.travel(Vec3{Z: floor - z})
	case floor > lowest || floor >= z-float64(m.skin/8):
		m.Position.Z = floor
	default:
		return steep != nil && m.wedged(steep)
	}
	return true
}

// wedged says whether the hull rests in a crease, with no way down a steep
// slope. That counts as ground, or a body could never leave it.
func (m *Mover) wedged(steep *solid) bool {
	downhill := Vec3{steep.slope.X, steep.slope.Y, 0}
	return steep.gap(faceSlope, m.Hull, m.Position) <= wedgeSkins*m.skin &&
		m.probe(Vec3{}.plus(downhill, 2*wedgeSkins*m.skin/downhill.Dot(downhill))).solid != nil
}
