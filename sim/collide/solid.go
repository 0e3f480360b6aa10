package collide

import "math"

// Hull is an upright box with a square footprint, placed by the middle of its base: its feet.
type Hull struct {
	Radius float64 // half the footprint's side
	Height float64
}

// A solid's faces are -x, +x, -y, +y, and then these.
const (
	faceBottom = 4
	faceTop    = 5 // of a ramp, the level plane through its high edge
	faceSlope  = 6 // a ramp's alone
)

var boxNormals = [...]Vec3{{X: -1}, {X: 1}, {Y: -1}, {Y: 1}, {Z: -1}, {Z: 1}}

// solid is a box or a ramp: the space behind all of its faces.
type solid struct {
	bounds
	slope  Vec3    // the top's normal
	lo, hi float64 // the top's heights at the min and the max end
	faces  int
	index  int // settles ties, so that no result depends on the tree
}

func newSolid(row []float64, index int) solid {
	s := solid{
		bounds: bounds{Vec3{row[0], row[1], row[2]}, Vec3{row[3], row[4], row[5]}},
		slope:  Vec3{Z: 1}, lo: row[columnMaxZ], hi: row[columnMaxZ], faces: faceSlope, index: index,
	}
	if len(row) == rampList.width && row[columnLo] != row[columnHi] {
		s.lo, s.hi, s.faces = row[columnLo], row[columnHi], faceSlope+1
		s.slope = Vec3{s.lo - s.hi, 0, s.max.X - s.min.X}
		if row[columnAxis] == 1 {
			s.slope = Vec3{0, s.lo - s.hi, s.max.Y - s.min.Y}
		}
		s.slope = s.slope.over(math.Sqrt(s.slope.Dot(s.slope)))
	}
	return s
}

func (h Hull) solidAt(feet Vec3) solid { return solid{bounds: around(h, feet, 0), faces: faceSlope} }

func (s *solid) normal(face int) Vec3 {
	if face == faceSlope {
		return s.slope
	}
	return boxNormals[face]
}

// gap is how far a hull is in front of a face. It is inside the solid when every gap is below 0.
func (s *solid) gap(face int, hull Hull, feet Vec3) float64 {
	switch face {
	case 0:
		return s.min.X - feet.X - hull.Radius
	case 1:
		return feet.X - s.max.X - hull.Radius
	case 2:
		return s.min.Y - feet.Y - hull.Radius
	case 3:
		return feet.Y - s.max.Y - hull.Radius
	case faceBottom:
		return s.min.Z - feet.Z - hull.Height
	case faceTop:
		return feet.Z - s.max.Z
	}
	corner := float64(hull.Radius * math.Abs(s.slope.X+s.slope.Y))
	return s.slope.Dot(feet.Sub(Vec3{s.min.X, s.min.Y, s.lo})) - corner
}

// nearestFace returns the face with the largest gap, and that gap.
func (s *solid) nearestFace(hull Hull, feet Vec3) (nearest int, largest float64) {
	largest = math.Inf(-1)
	for face := range s.faces {
		if gap := s.gap(face, hull, feet); gap >= largest {
			nearest, largest = face, gap
		}
	}
	return nearest, largest
}

// holds says whether a hull is inside the solid. One that touches it is not.
func (s *solid) holds(hull Hull, feet Vec3) bool {
	for face := s.faces - 1; face >= 0; face-- {
		if s.gap(face, hull, feet) >= 0 {
			return false
		}
	}
	return true
}
