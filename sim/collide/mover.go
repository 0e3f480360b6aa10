package collide

import "math"

// Footing is how a hull meets the world. Distances are in world units.
type Footing struct {
	StepHeight  float64 // the highest ledge walked up, and the deepest drop followed down
	Standable   float64 // the least upward share of the ground's normal
	GroundTrace float64 // how far below the feet ground is found
	GroundSnap  float64 // and how far above
	Skin        float64 // the clearance kept from a surface
}

// Mover takes one hull through one step: Start, then Move for each sub-step,
// then Finish. The presets differ only in what they do to Velocity in between.
// It keeps nothing from one step to the next.
type Mover struct {
	World              *World
	Footing            Footing
	Hull               Hull
	Position, Velocity Vec3
	Grounded           bool

	skin float64
	// The solids in area are gathered once, so the size of the world is paid for once a step.
	area  bounds
	near  [32]*solid
	count int // may pass the room in near, and then the tree is asked each time
}

const (
	// leastSkinShare of a coordinate is several times what rounding it to a float32 can move it.
	leastSkinShare = 1.0 / (1 << 21)
	// maxExits is how many solids in a row a hull may be pushed out of.
	maxExits = 4
)

// Start finds the ground, and pushes the hull out of any solid that it was put
// in. The step will last dt seconds.
func (m *Mover) Start(dt float64) {
	m.fitSkin()
	reach := float64(m.Velocity.largest()*dt) + m.Footing.StepHeight + m.Footing.GroundTrace + float64(m.Hull.Radius/4)
	m.area, m.count = around(m.Hull, m.Position, reach), 0
	m.World.within(&m.area, func(s *solid) {
		if m.count < len(m.near) {
			m.near[m.count] = s
		}
		m.count++
	})
	if m.findGround(); m.free() {
		m.findGround()
	}
}

// Finish rounds Position to float32s that are outside every solid.
func (m *Mover) Finish() {
	m.Position = m.Position.rounded()
	if m.fitSkin(); m.free() {
		m.Position = m.Position.rounded()
	}
}

// Fits says whether a hull of this height is outside every solid, with its feet at z.
func (m *Mover) Fits(height, z float64) bool {
	return m.holder(Hull{m.Hull.Radius, height}, Vec3{m.Position.X, m.Position.Y, z}) == nil
}

func (m *Mover) fitSkin() {
	m.skin = max(m.Footing.Skin, float64(max(m.Position.largest(), m.Hull.Radius)*leastSkinShare))
}

// each visits the solids whose bounds touch area.
func (m *Mover) each(area bounds, visit func(*solid)) {
	if m.count > len(m.near) || !m.area.covers(&area) {
		m.World.within(&area, visit)
		return
	}
	for _, s := range m.near[:m.count] {
		if s.overlaps(&area) {
			visit(s)
		}
	}
}

// holder returns the first solid that a hull is inside, or nil.
func (m *Mover) holder(hull Hull, feet Vec3) (first *solid) {
	m.each(around(hull, feet, m.skin), func(s *solid) {
		if s.holds(hull, feet) && (first == nil || s.index < first.index) {
			first = s
		}
	})
	return first
}

// free takes the shortest way out of the solids that hold the hull, and says whether any did.
func (m *Mover) free() bool {
	if m.holder(m.Hull, m.Position) == nil {
		return false
	}
	best := exit{m.Position, math.Inf(1)}
	m.findExit(exit{feet: m.Position}, maxExits, false, &best)
	// One that is buried too deep for the search comes up through it all.
	for s := m.holder(m.Hull, best.feet); s != nil; s = m.holder(m.Hull, best.feet) {
		best.feet.Z = s.max.Z + m.skin
	}
	m.Position = best.feet
	return true
}

type exit struct {
	feet   Vec3
	length float64 // of the way there
}

func (m *Mover) findExit(from exit, exits int, rose bool, best *exit) {
	s := m.holder(m.Hull, from.feet)
	if s == nil {
		*best = from
		return
	}
	// Rising into a new solid means that it sits on the top that was left by.
	if exits == 0 || rose && !s.holds(m.Hull, m.Position) {
		return
	}
	for face := s.faces - 1; face >= 0; face-- {
		depth := -s.gap(face, m.Hull, from.feet)
		// The bottom is no way out, except of a ceiling that the hull was rounded into.
		if from.length+depth < best.length && (face != faceBottom || depth < m.skin) {
			to := exit{from.feet.plus(s.normal(face), depth+m.skin), from.length + depth}
			m.findExit(to, exits-1, rose || face >= faceTop, best)
		}
	}
}

// probe returns what a move from Position would meet.
func (m *Mover) probe(move Vec3) sweep {
	s := sweep{hull: m.Hull, feet: m.Position, move: move, reach: 1, skin: m.skin}
	m.each(around(m.Hull, m.Position, m.skin).swept(move), s.meet)
	return s
}

// travel makes as much of a move as it can. It returns any solid that stops it, that face's normal, and the share made.
func (m *Mover) travel(move Vec3) (met *solid, normal Vec3, share float64) {
	s := m.probe(move)
	if share = 1; s.solid != nil {
		normal, share = s.solid.normal(s.face), max(0, s.enter)
	}
	m.Position = m.Position.plus(move, share)
	return s.solid, normal, share
}
