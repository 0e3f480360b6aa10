package behavior

import (
	"cmp"
	"math"
	"slices"

	"github.com/sametick/sametick/internal/spatial"
)

const (
	// few candidates are quicker measured than looked up among everything near.
	few = 12
	// far bounds the radius that a search with a limit starts from parts of.
	far = 64
	// maxPoints is the most in a batch.
	maxPoints = 65536
)

// World finds, spawns and despawns entities. Distances are worked out in float64 from
// float32 positions, and a radius includes its edge.
type World struct{ stage *stage }

// arena hands out slices that are good until its release.
type arena[Item any] struct{ items []Item }

func (a *arena[Item]) take(n int) []Item {
	first := len(a.items)
	a.items = slices.Grow(a.items, n)[:first+n]
	return a.items[first : first+n : first+n]
}

func (a *arena[Item]) hand(items ...Item) []Item { return append(a.take(len(items))[:0], items...) }

func (a *arena[Item]) release() { a.items = a.items[:0] }

// finder is the memory that questions use again.
type finder struct {
	tagged map[string]*tagList
	index  spatial.Index

	// Answers:
	entities arena[*Entity]
	points   arena[Vec3]
	indices  arena[int32]
	hits     arena[RayHit]
	seats    arena[Seat]

	// Scratch of one call:
	found             []*Entity
	measured          []measured
	from, to, along   []float32
	shapes, distances []float64
}

func (f *finder) release() {
	f.entities.release()
	f.points.release()
	f.indices.release()
	f.hits.release()
	f.seats.release()
}

// tagList is good in the stage's pass of its number. It may hold entities that have gone since.
type tagList struct {
	pass     int
	entities []*Entity
}

// withTag is in the order of spawning. Every entity has the empty tag.
func (s *stage) withTag(tag string) []*Entity {
	f := &s.finder
	if tag == "" {
		return s.entities
	}
	list := f.tagged[tag]
	if list == nil {
		if f.tagged == nil || len(f.tagged) == remembered {
			f.tagged = map[string]*tagList{}
		}
		list = &tagList{}
		f.tagged[tag] = list
	}
	if list.pass != s.pass {
		list.pass, list.entities = s.pass, list.entities[:0]
		for i := range s.game.Entities {
			if hasWord(s.game.Entities[i].Tags, tag) {
				list.entities = append(list.entities, s.entities[i])
			}
		}
	}
	return list.entities
}

func (s *stage) noteSpawn(e *Entity) {
	for tag, list := range s.finder.tagged {
		if list.pass == s.pass && e.HasTag(tag) {
			list.entities = append(list.entities, e)
		}
	}
}

func (s *stage) noteRetag(tag string) {
	if list := s.finder.tagged[tag]; list != nil {
		list.pass = 0
	}
}

// Find returns the entity with an id, or nil.
func (w World) Find(id string) *Entity { return w.stage.byID[id].live() }

// Query narrows a search. A zero field does not.
type Query struct {
	Tag string
	// ByID sorts by id. Ids compare as plain strings, so crawler#10 comes before crawler#2.
	ByID  bool
	Limit int
}

// Query returns entities in the order of spawning.
func (w World) Query(q Query) []*Entity {
	found := w.stage.finder.found[:0]
	for _, e := range w.stage.withTag(q.Tag) {
		if !e.gone {
			found = append(found, e)
		}
	}
	return w.answer(found, q)
}

// QueryNear returns the entities within a radius of a point, nearest first, and equally near ones
// by id. The radius may be infinite.
func (w World) QueryNear(point Vec3, radius float64, q Query) []*Entity {
	s := w.stage
	require("QueryNear: the point", checkPoint(point))
	require("QueryNear: the radius", checkReach(radius))
	candidates := s.withTag(q.Tag)
	if len(candidates) <= few {
		return w.answer(s.measure(candidates, point, radius), q)
	}
	limit := math.MaxInt
	if !q.ByID && q.Limit > 0 && q.Limit < len(candidates) {
		limit = q.Limit
		for _, part := range [...]float64{1.0 / 16, 1.0 / 4} { // it starts small, and widens
			if found := s.lookUp(q.Tag, point, min(radius, far)*part, limit); len(found) == limit {
				return w.answer(found, q)
			}
		}
	}
	return w.answer(s.lookUp(q.Tag, point, radius, limit), q)
}

func (w World) answer(found []*Entity, q Query) []*Entity {
	f := &w.stage.finder
	require("query: Limit", checkReach(float64(q.Limit)))
	if f.found = found; q.ByID {
		slices.SortFunc(found, func(a, b *Entity) int { return cmp.Compare(a.id, b.id) })
	}
	if q.Limit > 0 {
		found = found[:min(len(found), q.Limit)]
	}
	for _, e := range found {
		e.live()
	}
	return f.entities.hand(found...)
}

// lookUp asks the room's own index.
func (s *stage) lookUp(tag string, point Vec3, radius float64, limit int) []*Entity {
	found := s.finder.found[:0]
	for _, hit := range s.room.Entities.Near(point, radius, "") {
		if e := s.byID[hit.Entity.ID()]; tag == "" || e.HasTag(tag) {
			if found = append(found, e); len(found) == limit {
				break
			}
		}
	}
	s.finder.found = found
	return found
}

type measured struct {
	entity   *Entity
	distance float64
}

// measure gives what the room's index would.
func (s *stage) measure(candidates []*Entity, point Vec3, radius float64) []*Entity {
	f := &s.finder
	f.measured, f.found = f.measured[:0], f.found[:0]
	for _, e := range candidates {
		if e.gone {
			continue
		}
		if distance := e.live().Position().Sub(point).Length(); distance <= radius {
			f.measured = append(f.measured, measured{e, distance})
		}
	}
	slices.SortFunc(f.measured, func(a, b measured) int {
		return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(a.entity.id, b.entity.id))
	})
	for _, m := range f.measured {
		f.found = append(f.found, m.entity)
	}
	return f.found
}

// Positions returns each entity's, as it is now.
func (w World) Positions(entities []*Entity) []Vec3 {
	points := w.stage.finder.points.take(len(entities))
	for i, e := range entities {
		points[i] = e.Position()
	}
	return points
}

func pack(what string, into []float32, points []Vec3) []float32 {
	if len(points) > maxPoints {
		refusef("%s has %d points; the limit is %d", what, len(points), maxPoints)
	}
	into = into[:0]
	for _, p := range points {
		into = append(into, float32(p.X), float32(p.Y), float32(p.Z))
	}
	return into
}

func unpack(packed []float32, i int) Vec3 {
	return Vec3{X: float64(packed[3*i]), Y: float64(packed[3*i+1]), Z: float64(packed[3*i+2])}
}

// NearestMany returns, for each point of from, the index of the nearest of to within a radius,
// or -1. A tie goes to the lower index. The radius may be infinite. Points are rounded to float32.
func (w World) NearestMany(from, to []Vec3, radius float64) []int32 {
	f := &w.stage.finder
	require("NearestMany: the radius", checkReach(radius))
	f.from, f.to = pack("NearestMany: from", f.from, from), pack("NearestMany: to", f.to, to)
	nearest := f.indices.take(len(from))
	f.index.NearestMany(f.from, f.to, radius, nearest)
	return nearest
}
