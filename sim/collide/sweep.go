package collide

import "math"

// Shares of a sweep's skin.
const (
	// slopShare is how deep a hull may be in a face and still count as in front of it.
	slopShare = 1.0 / 1024
	// parallelShare is how little a move may close on a face and count as along it.
	parallelShare = 1.0 / (1 << 20)
)

// sweep finds where a moving hull first comes within skin of a solid.
//
// A solid counts only if the move would take the hull within half the skin of
// it. So a hull that slides along a surface, at the skin give or take rounding,
// never meets the edges of the solids that make it up.
type sweep struct {
	hull       Hull
	feet, move Vec3
	reach      float64 // in moves
	skin       float64

	solid *solid // nil until one is met
	face  int
	// When the hull crosses that face, and the one before it, in moves. Below 0, it began within the skin.
	enter, earlier float64
}

// SweepHull finds the first solid that a hull meets within reach along dir. One
// that it touches or overlaps is hit at 0, unless the hull is moving along or out of the nearest face.
func (w *World) SweepHull(hull Hull, feet, dir Vec3, reach float64) (Hit, bool) {
	dir, ok := heading(feet, dir, reach)
	if !ok || !(hull.Radius >= 0 && hull.Height >= 0) {
		return Hit{}, false
	}
	s := sweep{hull: hull, feet: feet, move: dir, reach: reach}
	w.along(feet, dir, &reach, max(hull.Radius, hull.Height), func(candidate *solid) {
		// Rounding can leave a hull just inside what last stopped it, which must stop it again.
		if face, gap := candidate.nearestFace(hull, feet); gap < 0 && candidate.normal(face).Dot(dir) < 0 {
			s.offer(candidate, face, gap, gap)
		}
		if s.meet(candidate); s.solid != nil {
			reach = max(0, s.enter)
		}
	})
	if s.solid == nil {
		return Hit{}, false
	}
	dist := max(0, s.enter)
	return Hit{dist, feet.plus(dir, dist), s.solid.normal(s.face), s.solid.index}, true
}

func (s *sweep) meet(candidate *solid) {
	enter, earlier, leave, entered := math.Inf(-1), math.Inf(-1), math.Inf(1), -1
	// The top comes first: most candidates are floors, and it rules them out.
	for face := candidate.faces - 1; face >= 0; face-- {
		gap, rate := candidate.gap(face, s.hull, s.feet), candidate.normal(face).Dot(s.move)
		if gap < -s.skin*slopShare {
			if rate > 0 {
				leave = min(leave, -gap/rate)
			}
			continue
		}
		if rate >= -s.skin*parallelShare || gap+float64(rate*s.reach) >= s.skin/2 {
			return
		}
		at := (s.skin - gap) / rate
		if earlier = max(earlier, min(at, enter)); at > enter {
			enter, entered = at, face
		}
	}
	if entered < 0 || enter >= leave {
		return
	}
	// A hull that is clear of the top as it reaches a side will come down on the top.
	if top := candidate.faces - 1; entered < faceBottom &&
		candidate.gap(top, s.hull, s.feet.plus(s.move, max(0, enter))) > 0 {
		entered = top
	}
	s.offer(candidate, entered, enter, earlier)
}

// offer keeps the first solid. Of two met at once, a face wins over an edge: at a seam, the edge is not really there.
func (s *sweep) offer(candidate *solid, face int, enter, earlier float64) {
	if s.solid == nil || enter < s.enter ||
		enter == s.enter && (earlier < s.earlier || earlier == s.earlier && candidate.index < s.solid.index) {
		s.solid, s.face, s.enter, s.earlier = candidate, face, enter, earlier
	}
}
