package room

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sametick/sametick/internal/backstage/door"
	"github.com/sametick/sametick/internal/field"
)

// The lists that an entity can be in.
const (
	amongAll = iota
	amongFlying
	amongAlways // those that show at any distance
	amongKind
	listCount
)

type link struct{ previous, next *Entity }

// list chains entities in the order of their spawn. An entity that leaves keeps
// its own links, so a walk that stands on it can go on.
type list struct {
	first, last *Entity
	count       int
}

func (l *list) insert(e *Entity, which int) {
	previous, next := l.last, (*Entity)(nil)
	for previous != nil && previous.serial > e.serial {
		previous, next = previous.links[which].previous, previous
	}
	l.count++
	e.links[which] = link{previous, next}
	*l.after(previous, which), *l.before(next, which) = e, e
}

func (l *list) remove(e *Entity, which int) {
	l.count--
	around := e.links[which]
	*l.after(around.previous, which), *l.before(around.next, which) = around.next, around.previous
}

func (l *list) after(e *Entity, which int) **Entity {
	if e == nil {
		return &l.first
	}
	return &e.links[which].next
}

func (l *list) before(e *Entity, which int) **Entity {
	if e == nil {
		return &l.last
	}
	return &e.links[which].previous
}

// table holds a room's entities. It learns of writes by checking the entities
// that a hook was handed, so a tick costs nothing for those left alone.
type table struct {
	tick, tickHz int
	schema       *field.Schema

	lists      [amongKind]list
	grid       grid
	byKind     map[string]*list
	lastKind   string // and its list, or nil: searches ask for the same kind many times in a row
	lastList   *list
	byOwner    map[string][]*Entity
	byID       map[string]*Entity
	count      int
	serial     int
	restricted int // entities that only some may see
	owning     int // goes up when any entity gains or loses an owner
	unnamed    int // shots that are not in byID yet
	dotted     int // entities with a chosen id that a shot's id could match

	touched []*Entity
	changed []*Entity
	spare   []*Entity // removed in earlier ticks; each keeps its slot
	bySlot  []*Entity
	unused  []Entity // the rest of the last batch
}

// batch is how many entities are made at once, and what a tick's lists start
// with room for. Otherwise each new peak in a small room would allocate.
const batch = 64

func newTable() table {
	return table{
		byKind: map[string]*list{}, byOwner: map[string][]*Entity{}, byID: map[string]*Entity{},
		touched: make([]*Entity, 0, batch), changed: make([]*Entity, 0, batch), spare: make([]*Entity, 0, batch),
	}
}

// find returns the entity with an id, or nil.
func (t *table) find(id string) *Entity {
	if e := t.byID[id]; e != nil || t.unnamed == 0 || !strings.Contains(id, ".") {
		return e
	}
	// The unnamed are the newest shots, since each search names them all.
	for e := t.lists[amongAll].last; t.unnamed > 0; e = e.links[amongAll].previous {
		e.ID()
	}
	return t.byID[id]
}

// blank is what a new entity's fields are checked against.
func (t *table) blank() *Fields { return &Fields{custom: field.Custom{Schema: t.schema}} }

// position is where an entity is in this tick.
func (t *table) position(e *Entity) Vec3 { return t.positionAt(e, float64(t.tick)) }

func (t *table) positionAt(e *Entity, tick float64) Vec3 {
	if e.t0 == 0 {
		return e.Position()
	}
	return field.Flown(e.words().Body(), e.g, t.flown(e, tick))
}

func (t *table) velocityAt(e *Entity, tick float64) Vec3 {
	if e.t0 == 0 {
		return e.Velocity()
	}
	return field.FlownVelocity(e.words().Body(), e.g, t.flown(e, tick))
}

// flown is the seconds since a projectile's launch.
func (t *table) flown(e *Entity, tick float64) float64 {
	return (tick - float64(e.t0)) / float64(t.tickHz)
}

// fly makes an entity a projectile, or starts its flight again.
func (t *table) fly(e *Entity, t0 int, g float32, src string) {
	if e.t0 == 0 {
		t.lists[amongFlying].insert(e, amongFlying)
	}
	e.t0, e.g, e.src = t0, g, src
	t.file(e)
}

// add takes checked fields and a free id, or a shot in place of the id.
func (t *table) add(id string, shot door.Shot, fields Fields) *Entity {
	var e *Entity
	if last := len(t.spare) - 1; last >= 0 {
		e, t.spare = t.spare[last], t.spare[:last]
		e.past.Clear()
	} else {
		e = t.newSlot()
	}
	t.count++
	t.serial++
	*e = Entity{Fields: fields, good: fields, id: id, shot: shot, table: t, slot: e.slot, serial: t.serial, past: e.past}
	if id == "" {
		t.unnamed++
	} else {
		t.byID[id] = e
		t.dotted += dots(e)
	}
	t.lists[amongAll].insert(e, amongAll)
	t.index(e)
	t.show(e, 1)
	t.file(e)
	t.markChanged(e)
	return e
}

func (t *table) newSlot() (e *Entity) {
	if len(t.unused) == 0 {
		t.unused, t.bySlot = make([]Entity, batch), slices.Grow(t.bySlot, batch)
	}
	e, t.unused = &t.unused[0], t.unused[1:]
	e.slot, t.bySlot = len(t.bySlot), append(t.bySlot, e)
	return e
}

func dots(e *Entity) int {
	if e.shot.Player == "" && strings.Contains(e.id, ".") {
		return 1
	}
	return 0
}

func (t *table) remove(e *Entity) {
	e.removed = true
	t.count--
	if e.id == "" {
		t.unnamed--
	} else {
		delete(t.byID, e.id)
		t.dotted -= dots(e)
	}
	t.lists[amongAll].remove(e, amongAll)
	if e.t0 > 0 {
		t.lists[amongFlying].remove(e, amongFlying)
	}
	t.unindex(e)
	t.show(e, -1)
	t.unfile(e)
	t.markChanged(e)
}

// show counts an entity in, for 1, or out, for -1, by the visibility of its last check.
func (t *table) show(e *Entity, by int) {
	switch always := &t.lists[amongAlways]; {
	case e.good.VisibleTo.restricted():
		t.restricted += by
	case e.good.VisibleTo.scope != toEveryoneAnywhere:
	case by > 0:
		always.insert(e, amongAlways)
	default:
		always.remove(e, amongAlways)
	}
}

// index files an entity under the kind and owner of its last check.
func (t *table) index(e *Entity) {
	if t.byKind[e.good.Kind] == nil {
		t.byKind[e.good.Kind] = &list{}
	}
	t.byKind[e.good.Kind].insert(e, amongKind)
	if owner := e.good.Owner; owner != "" {
		t.owning++
		at, _ := slices.BinarySearchFunc(t.byOwner[owner], e, bySerial)
		t.byOwner[owner] = slices.Insert(t.byOwner[owner], at, e)
	}
}

func (t *table) unindex(e *Entity) {
	// A game has a handful of kinds, whose lists are kept. One that makes kinds up
	// as it goes must not grow the map for ever.
	const keptKinds = 256
	kind := t.byKind[e.good.Kind]
	if kind.remove(e, amongKind); kind.first == nil && len(t.byKind) > keptKinds {
		delete(t.byKind, e.good.Kind)
		t.lastList = nil
	}
	if owner := e.good.Owner; owner != "" {
		t.owning++
		at, _ := slices.BinarySearchFunc(t.byOwner[owner], e, bySerial)
		if t.byOwner[owner] = slices.Delete(t.byOwner[owner], at, at+1); len(t.byOwner[owner]) == 0 {
			delete(t.byOwner, owner)
		}
	}
}

// ofKind returns a kind's list, or nil.
func (t *table) ofKind(kind string) *list {
	if t.lastList == nil || kind != t.lastKind {
		t.lastKind, t.lastList = kind, t.byKind[kind]
	}
	return t.lastList
}

func bySerial(a, b *Entity) int { return cmp.Compare(a.serial, b.serial) }

func (t *table) ownedBy(player string) *Entity {
	if owned := t.byOwner[player]; len(owned) > 0 {
		return owned[0]
	}
	return nil
}

// touch notes that a hook may write to an entity, and passes it on.
func (t *table) touch(e *Entity) *Entity {
	if e != nil && !e.touched {
		e.touched = true
		t.touched = append(t.touched, e)
	}
	return e
}

func (t *table) markChanged(e *Entity) {
	if !e.changed {
		e.changed = true
		t.changed = append(t.changed, e)
	}
}

// settle accepts what a hook wrote, but for values past their limits, of which
// it describes the first.
func (t *table) settle() (problem string) {
	for _, e := range t.touched {
		e.touched = false
		if e.removed {
			continue
		}
		if !e.same(&e.good) {
			if bad := e.mend(&e.good); bad != "" && problem == "" {
				problem = fmt.Sprintf("entity %q: %s", e.ID(), bad)
			}
			t.accept(e)
		}
		t.file(e)
	}
	t.touched = t.touched[:0]
	return problem
}

// revert undoes what the running hook has written.
func (t *table) revert() {
	for _, e := range t.touched {
		e.Fields = e.good
	}
}

// accept makes an entity's checked fields its good ones.
func (t *table) accept(e *Entity) {
	if e.t0 > 0 {
		e.Owner = ""
	}
	refile := e.Kind != e.good.Kind || e.Owner != e.good.Owner
	if refile {
		t.unindex(e)
	}
	if e.VisibleTo.scope != e.good.VisibleTo.scope {
		t.show(e, -1)
		e.good.VisibleTo = e.VisibleTo
		t.show(e, 1)
	}
	e.good = e.Fields
	if refile {
		t.index(e)
	}
	t.markChanged(e)
}

// report ends a tick: it lists the changes, and frees the slots of what went.
func (t *table) report(changes []change) []change {
	for _, e := range t.changed {
		switch {
		case !e.removed:
			changes = append(changes, change{Slot: e.slot, Entity: e, New: !e.reported, Shot: e.shot})
		case e.reported:
			changes = append(changes, change{Slot: e.slot})
		}
		e.changed, e.reported = false, true
		if e.removed {
			t.spare = append(t.spare, e)
		}
	}
	t.changed = t.changed[:0]
	return changes
}
