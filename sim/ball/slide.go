package ball

import (
	"slices"

	"github.com/sametick/sametick/sim/collide"
)

// rounding is a speed into a surface, in units a second, that is no more than that.
const rounding = 1e-7

type vec = collide.Vec3

func plus(a, b vec, scale float64) vec { return a.Add(b.Scale(scale)) }

// slide is what is left of a velocity that may go into none of these surfaces: along one, along a crease, or nothing.
func slide(velocity vec, normals []vec) vec {
	free := func(v vec) bool {
		return !slices.ContainsFunc(normals, func(normal vec) bool { return !(v.Dot(normal) >= -rounding) })
	}
	if free(velocity) {
		return velocity
	}
	for _, normal := range normals {
		into := velocity.Dot(normal)
		if along := plus(velocity, normal, -into); into < 0 && free(along) {
			return along
		}
	}
	for i, a := range normals {
		for _, b := range normals[:i] {
			crease := a.Cross(b)
			size := crease.Dot(crease)
			if along := plus(vec{}, crease, velocity.Dot(crease)/size); size >= rounding && free(along) {
				return along
			}
		}
	}
	return vec{}
}
