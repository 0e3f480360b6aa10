package room

import (
	"iter"

	"github.com/sametick/sametick/internal/backstage/door"
	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/value"
)

// Entities is a game's access to the entities of its room.
type Entities struct {
	_    value.Handle
	room *Room
}

// Spawn adds an entity. It refuses an id that is in use, a value past its limit,
// and one entity too many.
func (es Entities) Spawn(id string, fields Fields) *Entity {
	r := es.room
	r.checkWritable("spawn")
	checkID("spawn", id)
	if r.table.find(id) != nil {
		refusef("spawn: the id %q is in use; remove that entity first, or choose another id", id)
	}
	if fields.Cap == 0 {
		fields.Cap = 1
	}
	if problem := fields.mend(r.table.blank()); problem != "" {
		refusef("spawn of %q: %s", id, problem)
	}
	r.checkSpace("spawn")
	return r.table.touch(r.table.add(id, door.Shot{}, fields))
}

func checkID(call, id string) {
	if id == "" || len(id) > field.MaxName {
		refusef("%s: the id is %d bytes long; it must be from 1 to %d", call, len(id), field.MaxName)
	}
}

func (r *Room) checkSpace(call string) {
	if r.table.count >= r.config.MaxEntities {
		limitf("%s: the room already has %d entities; remove some, or raise config.MaxEntities", call, r.table.count)
	}
}

// Get returns the entity with an id, or nil.
func (es Entities) Get(id string) *Entity { return es.room.table.touch(es.room.table.find(id)) }

// BodyOf returns the entity that a player's input moves, or nil.
func (es Entities) BodyOf(p *Player) *Entity { return es.room.table.touch(es.room.body(p)) }

// OwnedBy returns the first entity that a player owns, or nil.
func (es Entities) OwnedBy(playerID string) *Entity {
	return es.room.table.touch(es.room.table.ownedBy(playerID))
}

// Remove takes an entity out of the room. Nil, or one already gone, is no error.
func (es Entities) Remove(e *Entity) {
	if es.room.checkWritable("remove"); e != nil && !e.removed {
		es.room.table.remove(e)
	}
}

// Near returns the entities of a kind, or of any for "", within a radius of a
// point, nearest first and ties by id. They are good until the hook returns.
func (es Entities) Near(point Vec3, radius float64, kind string) []Hit {
	r := es.room
	if !finite(point) || !(radius >= 0) {
		refusef("near: it needs a finite point and a radius of 0 or more, not %v and %v", point, radius)
	}
	first, within := len(r.hits), around(point, point, radius)
	r.table.search([]string{kind}, &within, func(e *Entity) {
		if dist := r.table.position(e).Sub(point).Length(); dist <= radius {
			r.hits = append(r.hits, Hit{e, dist})
		}
	})
	return r.handOver(first)
}

// All yields the entities of a kind, or every entity for "", in the order of
// their spawn. The loop may remove any of them, and does not meet those it spawns.
func (es Entities) All(kind string) iter.Seq[*Entity] {
	return func(yield func(*Entity) bool) {
		t := &es.room.table
		t.walk(kind, func(e *Entity) bool { return yield(t.touch(e)) })
	}
}

func (t *table) walk(kind string, yield func(*Entity) bool) {
	from, which := &t.lists[amongAll], amongAll
	if kind != "" {
		if from, which = t.byKind[kind], amongKind; from == nil {
			return
		}
	}
	newest := t.serial
	for e := from.first; e != nil && e.serial <= newest; e = e.links[which].next {
		if !e.removed && !yield(e) {
			return
		}
	}
}
