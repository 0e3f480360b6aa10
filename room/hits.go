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

// Hit is a target that a path reached, or an entity near a point.
type Hit struct {
	Entity *Entity
	// Dist is how far along the path it enters the target, and 0 if it starts
	// inside; or how far the entity is from the point.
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
	// The grid knows only the present.
	var within *box
	if view.To == 0 && reach <= math.MaxFloat32 {
		path := around(from, from.Add(toward.Scale(reach)), targets.Radius)
		within = &path
	}
	first := len(r.hits)
	r.table.search(targets.Kinds, within, func(e *Entity) {
		if e == except || e.t0 > 0 && len(targets.Kinds) == 0 {
			return
		}
		centre := e.Position()
		if e.t0 > 0 || view.To > 0 {
			centre = r.seen(e, view).Position
		}
		if dist, ok := enter(centre.Sub(from), toward, targets.Radius); ok && dist <= reach {
			r.hits = append(r.hits, Hit{e, dist})
		}
	})
	return r.handOver(first)
}

// handOver gives a hook the hits from an index on, nearest first.
func (r *Room) handOver(first int) []Hit {
	hits := slices.Clip(r.hits[first:])
	slices.SortFunc(hits, nearestFirst)
	for _, hit := range hits {
		r.table.touch(hit.Entity)
	}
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
