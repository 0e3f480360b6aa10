package collide

import (
	"math"
	"slices"
)

// Contact is where a sphere touches or overlaps a solid.
type Contact struct {
	Depth  float64 // moving the sphere this far along Normal frees it
	Point  Vec3    // the closest to the sphere's centre on the solid's surface
	Normal Vec3    // out of the solid, at length 1
	Solid  int     // counts through the boxes and then the ramps
}

const (
	// A swept sphere has arrived when it is within this share of its radius.
	arrivedShare = 1e-9
	// A path that closes on a solid at less than this rate only grazes it, as a rolling ball does each tile's edge.
	grazingRate = 1e-4
	maxAdvances = 40
)

// SphereContacts appends a contact for each solid that a sphere touches, deepest first.
func (w *World) SphereContacts(contacts []Contact, centre Vec3, radius float64) []Contact {
	if !centre.finite() || !(radius >= 0) {
		return contacts
	}
	first := len(contacts)
	area := around(Hull{}, centre, radius+float64((radius+math.Sqrt(centre.Dot(centre)))*roundingShare))
	w.within(&area, func(s *solid) {
		if contact := s.contact(centre, radius); contact.Depth >= 0 {
			contacts = append(contacts, contact)
		}
	})
	slices.SortFunc(contacts[first:], func(a, b Contact) int {
		if a.Depth > b.Depth || a.Depth == b.Depth && a.Solid < b.Solid {
			return -1
		}
		return 1
	})
	return contacts
}

// SweepSphere finds the first solid that a sphere meets within reach along dir.
// One that it already touches is hit at 0, unless the sphere is moving along or out of it.
func (w *World) SweepSphere(centre Vec3, radius float64, dir Vec3, reach float64) (hit Hit, found bool) {
	dir, ok := heading(centre, dir, reach)
	if !ok || !(radius >= 0) {
		return Hit{}, false
	}
	w.along(centre, dir, &reach, radius+float64(radius*grazingRate), func(s *solid) {
		if h, ok := s.advance(centre, radius, dir); ok && h.before(&hit, found, reach) {
			hit, found, reach = h, true, h.Dist
		}
	})
	return hit, found
}

// SweepSphere is World.SweepSphere against this hull alone, standing at feet.
func (h Hull) SweepSphere(feet, centre Vec3, radius float64, dir Vec3, reach float64) (Hit, bool) {
	if dir, ok := heading(centre, dir, reach); ok && radius >= 0 && feet.finite() {
		box := h.solidAt(feet)
		if hit, found := box.advance(centre, radius, dir); found && hit.Dist <= reach {
			return hit, true
		}
	}
	return Hit{}, false
}

// SphereContact is where a sphere is nearest to this hull, standing at feet. Its Depth is below 0 if they are apart.
func (h Hull) SphereContact(feet, centre Vec3, radius float64) Contact {
	box := h.solidAt(feet)
	return box.contact(centre, radius)
}

// advance is Newton's method on the distance to the solid. That is convex along a line, so no step overshoots.
func (s *solid) advance(centre Vec3, radius float64, dir Vec3) (Hit, bool) {
	for dist, advances := 0.0, 0; ; advances++ {
		contact := s.contact(centre.plus(dir, dist), radius)
		rate := contact.Normal.Dot(dir)
		arrived := -contact.Depth <= radius*arrivedShare || advances == maxAdvances
		if arrived || !(rate < 0) {
			return Hit{dist, contact.Point, contact.Normal, s.index}, arrived && rate < -grazingRate
		}
		dist += contact.Depth / rate
	}
}

// contact has a Depth below 0 for a sphere that is clear of the solid.
func (s *solid) contact(centre Vec3, radius float64) Contact {
	face, gap := s.nearestFace(Hull{}, centre)
	if gap > 0 {
		point := s.closest(centre)
		away := centre.Sub(point)
		// Any nearer, and rounding would choose the direction.
		if dist := math.Sqrt(away.Dot(away)); dist > math.Sqrt(centre.Dot(centre))*roundingShare {
			return Contact{radius - dist, point, away.over(dist), s.index}
		}
	}
	return Contact{radius - gap, centre.plus(s.normal(face), -gap), s.normal(face), s.index}
}

// closest takes a point outside the solid.
func (s *solid) closest(p Vec3) Vec3 {
	point := s.clamp(p, s.min.Z)
	if s.faces > faceSlope && s.gap(faceSlope, Hull{}, point) > 0 {
		return s.clamp(p.plus(s.slope, -s.gap(faceSlope, Hull{}, p)), min(s.lo, s.hi))
	}
	return point
}

func (s *solid) clamp(p Vec3, lowest float64) Vec3 {
	return Vec3{max(s.min.X, min(s.max.X, p.X)), max(s.min.Y, min(s.max.Y, p.Y)), max(lowest, min(s.max.Z, p.Z))}
}
