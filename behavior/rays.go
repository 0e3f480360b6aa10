package behavior

import (
	"cmp"
	"slices"

	"github.com/sametick/sametick/internal/spatial"
)

// RayOptions narrow what rays can hit.
type RayOptions struct {
	// Tag, when set, is what an entity needs to be hit.
	Tag string
	// ExcludeEach has, for each ray, an entity that it passes through, such as its shooter, or nil.
	ExcludeEach []*Entity
	// ThroughWalls lets rays pass through the scene's world.
	ThroughWalls bool
}

// RayHit is what one ray first met. It is zero for a ray that met nothing.
type RayHit struct {
	Hit bool
	// Entity is nil for a wall.
	Entity *Entity
	// Distance is 0 for a ray that starts inside.
	Distance float64
	Point    Vec3
}

// RaycastMany returns what each ray first meets within reach. A tie goes to the entity that
// was spawned first. Origins and directions are rounded to float32.
func (w World) RaycastMany(origins, directions []Vec3, reach float64, options RayOptions) []RayHit {
	s, f, count := w.stage, &w.stage.finder, len(origins)
	if len(directions) != count || options.ExcludeEach != nil && len(options.ExcludeEach) != count {
		refusef("raycastMany: %d origins need as many directions, and as many in ExcludeEach if it is given", count)
	}
	require("RaycastMany: the reach", checkReach(reach))
	f.from, f.along = pack("RaycastMany: origins", f.from, origins), pack("RaycastMany: directions", f.along, directions)
	targets, indices := s.targets(options.Tag), f.indices.take(count)
	for i := range indices {
		if indices[i] = -1; options.ExcludeEach != nil && options.ExcludeEach[i] != nil {
			if at, found := slices.BinarySearchFunc(targets, options.ExcludeEach[i], bySpawn); found {
				indices[i] = int32(at)
			}
		}
	}
	f.distances = slices.Grow(f.distances[:0], count)[:count]
	f.index.CastRays(f.to, f.shapes, spatial.Rays{Origins: f.from, Directions: f.along, Range: reach}, indices, f.distances)
	hits := f.hits.take(count)
	for i, index := range indices {
		origin, direction, hit := unpack(f.from, i), unpack(f.along, i), RayHit{Distance: reach}
		if index >= 0 {
			hit = RayHit{Hit: true, Entity: targets[index], Distance: f.distances[i]}
		}
		if s.room.World != nil && !options.ThroughWalls {
			if wall, found := s.room.World.Raycast(origin, direction, hit.Distance); found && (!hit.Hit || wall.Dist < hit.Distance) {
				hit = RayHit{Hit: true, Distance: wall.Dist}
			}
		}
		if hits[i] = (RayHit{}); hit.Hit {
			hit.Point = origin.Add(direction.Scale(hit.Distance / direction.Length()))
			hits[i] = hit
		}
	}
	return hits
}

func bySpawn(a, b *Entity) int { return cmp.Compare(a.index, b.index) }

// targets lists the entities that rays can hit, and leaves their positions and shapes in the finder.
func (s *stage) targets(tag string) []*Entity {
	f := &s.finder
	f.found, f.to, f.shapes = f.found[:0], f.to[:0], f.shapes[:0]
	for _, e := range s.withTag(tag) {
		if !e.gone && e.template.Shape != nil {
			e.live()
			f.found, f.to, f.shapes = append(f.found, e), append(f.to, e.X, e.Y, e.Z), append(f.shapes, e.template.Shape...)
		}
	}
	return f.found
}
