package collide

import "math"

// Hit is where a ray, a sphere or a hull first meets a solid.
type Hit struct {
	Dist   float64 // how far it travelled
	Point  Vec3    // where it touches; for a hull, where its feet are then
	Normal Vec3    // out of the solid, at length 1
	Solid  int     // counts through the boxes and then the ramps
}

// Raycast finds the first solid within reach of origin along dir, which may have
// any length. A ray that starts inside a solid hits it at 0, facing back along
// the ray. No ray slips between solids that touch, and one may skim a floor.
func (w *World) Raycast(origin, dir Vec3, reach float64) (hit Hit, found bool) {
	dir, ok := heading(origin, dir, reach)
	if !ok {
		return Hit{}, false
	}
	w.along(origin, dir, &reach, 0, func(s *solid) {
		if h, ok := s.pierce(origin, dir); ok && h.before(&hit, found, reach) {
			hit, found, reach = h, true, h.Dist
		}
	})
	return hit, found
}

// Raycast is World.Raycast against this hull alone, standing at feet.
func (h Hull) Raycast(feet, origin, dir Vec3, reach float64) (Hit, bool) {
	dir, ok := heading(origin, dir, reach)
	box := h.solidAt(feet)
	if hit, found := box.pierce(origin, dir); ok && found && hit.Dist <= reach && box.min.finite() && box.max.finite() {
		return hit, true
	}
	return Hit{}, false
}

// before says whether h replaces the best hit so far, which is at reach if one was found.
func (h *Hit) before(best *Hit, found bool, reach float64) bool {
	return h.Dist < reach || h.Dist == reach && (!found || h.Solid < best.Solid)
}

func (s *solid) pierce(origin, dir Vec3) (Hit, bool) {
	enter, leave, normal := 0.0, math.Inf(1), Vec3{}.Sub(dir)
	for face := range s.faces {
		gap, rate := s.gap(face, Hull{}, origin), s.normal(face).Dot(dir)
		switch {
		case rate > 0:
			leave = min(leave, -gap/rate)
		case rate < 0:
			if at := -gap / rate; at >= enter {
				enter, normal = math.Abs(at), s.normal(face)
			}
		// A solid owns its three min faces and no others, so a seam belongs to one side.
		case gap > 0 || gap == 0 && (face&1 == 1 || face == faceSlope):
			return Hit{}, false
		}
	}
	return Hit{enter, origin.plus(dir, enter), normal, s.index}, enter <= leave && leave > 0
}
