package room

import (
	"cmp"
	"math"
	"slices"
)

// Targets says what a sweep or a hitscan can hit.
type Targets struct {
	// Kinds are the kinds of entity to test. Without any, it is all but projectiles.
	Kinds []string
	// Radius is that of a sphere around each target. A projectile is a point, so
	// add its own radius to the target's.
	Radius float64
}

// Hit is a target that a path reached.
type Hit struct {
	Entity *Entity
	// Dist is how far along the path it enters the target, and 0 if it starts inside.
	Dist float64
}

// cast finds the targets along a path, as a view shows them. The hits are good
// until the hook returns.
func (r *Room) cast(call string, from, toward Vec3, reach float64, targets Targets, except *Entity, view View) []Hit {
	if !(targets.Radius > 0 && targets.Radius <= math.MaxFloat32) {
		refusef("%s: the radius is %v; it must be above 0", call, targets.Radius)
	}
	if length := toward.Length(); length > 0 {
		toward = toward.Scale(1 / length)
	}
	first := len(r.hits)
	test := func(e *Entity) bool {
		if e == except || e.t0 > 0 && len(targets.Kinds) == 0 {
			return true
		}
		centre := e.Position()
		if e.t0 > 0 || view.To > 0 {
			centre = r.seen(e, view).Position
		}
		if dist, ok := enter(centre.Sub(from), toward, targets.Radius); ok && dist <= reach {
			r.hits = append(r.hits, Hit{r.table.touch(e), dist})
		}
		return true
	}
	if len(targets.Kinds) == 0 {
		r.table.walk("", test)
	}
	for i, kind := range targets.Kinds {
		if !slices.Contains(targets.Kinds[:i], kind) {
			r.table.walk(kind, test)
		}
	}
	hits := slices.Clip(r.hits[first:])
	slices.SortFunc(hits, nearestFirst)
	return hits
}

func nearestFirst(a, b Hit) int {
	if a.Dist != b.Dist {
		return cmp.Compare(a.Dist, b.Dist)
	}
	return cmp.Compare(a.Entity.ID(), b.Entity.ID())
}

// enter returns how far a ray from the origin goes before it is inside a sphere.
func enter(centre, direction Vec3, radius float64) (dist float64, ok bool) {
	outside := centre.Dot(centre) - float64(radius*radius)
	if outside <= 0 {
		return 0, true
	}
	along := centre.Dot(direction)
	halfChord := float64(along*along) - outside
	if along <= 0 || halfChord < 0 {
		return 0, false
	}
	return along - math.Sqrt(halfChord), true
}
