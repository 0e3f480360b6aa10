package room

import (
	"cmp"
	"math"
	"slices"

	"github.com/sametick/sametick/sim/collide"
)

// Targets says what a sweep or a hitscan can hit.
type Targets struct {
	// Kinds are the kinds of entity to test. Without any, it is all but projectiles.
	Kinds []string
	// Radius is that of a sphere around each target. A projectile is a point, so
	// add its own radius to the target's. With 0, each target is the preset's hull,
	// standing on its position and as ducked as it was seen.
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
	extent := r.extentOf(call, targets)
	if length := toward.Length(); length > 0 {
		toward = toward.Scale(1 / length)
	}
	// The grid knows only the present.
	var within *box
	if view.To == 0 && reach <= math.MaxFloat32 {
		path := around(from, from.Add(toward.Scale(reach)), extent)
		within = &path
	}
	first := len(r.hits)
	r.table.search(targets.Kinds, within, func(e *Entity) {
		if e == except || e.t0 > 0 && len(targets.Kinds) == 0 {
			return
		}
		at := Pose{Position: e.Position(), Duck: e.Duck}
		if e.t0 > 0 || view.To > 0 {
			at = r.seen(e, view)
		}
		var dist float64
		var met bool
		if targets.Radius > 0 {
			dist, met = enter(at.Position.Sub(from), toward, targets.Radius)
		} else {
			dist, met = r.enterHull(&at, from, toward, reach)
		}
		if met && dist <= reach {
			r.hits = append(r.hits, Hit{e, dist})
		}
	})
	return r.handOver(first)
}

// extentOf is the furthest that a target can reach from its position along an axis.
func (r *Room) extentOf(call string, targets Targets) float64 {
	if targets.Radius > 0 && targets.Radius <= math.MaxFloat32 {
		return targets.Radius
	}
	standing, has := r.hull(0)
	if targets.Radius != 0 || !has {
		refusef("%s: the radius is %v; it must be above 0, or 0 for the hull of a preset that has one", call, targets.Radius)
	}
	ducked, _ := r.hull(1)
	return max(standing.Radius, standing.Height, ducked.Height)
}

func (r *Room) hull(duck float32) (collide.Hull, bool) {
	if r.movement == nil {
		return collide.Hull{}, false
	}
	r.posed.Duck = duck
	return r.movement.Hull(&r.posed)
}

func (r *Room) enterHull(at *Pose, from, toward Vec3, reach float64) (dist float64, ok bool) {
	if toward == (Vec3{}) { // the path is a point, from which any direction will do
		toward.Z = 1
	}
	hull, _ := r.hull(at.Duck)
	hit, ok := hull.Raycast(at.Position, from, toward, reach)
	return hit.Dist, ok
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
