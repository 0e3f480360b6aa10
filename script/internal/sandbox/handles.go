package sandbox

import (
	"slices"

	"github.com/sametick/sametick/internal/suggest"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script/internal/quickjs"
)

// handle is an entity or a player as a script holds it. It stands for an id, so
// it is still good in a later hook, and after a restore.
type handle struct {
	id       string
	isPlayer bool
	object   quickjs.Value
	name     quickjs.Value // the id
	entity   *room.Entity  // good in the hook of this number:
	run      int
}

// handles gives each id one object, so that === works and none is made twice.
type handles struct {
	entities, players map[string]*handle
	byNumber          []*handle // nil where free
	free              []quickjs.Handle
	sweepAt           int // handles in use
}

func newHandles() handles {
	return handles{entities: map[string]*handle{}, players: map[string]*handle{}}
}

func (t *handles) ids(ofPlayers bool) map[string]*handle {
	if ofPlayers {
		return t.players
	}
	return t.entities
}

// handleFor finds or makes the handle of an id.
func (g *game) handleFor(id string, isPlayer bool) *handle {
	t := &g.handles
	if h := t.ids(isPlayer)[id]; h != nil {
		return h
	}
	if len(t.byNumber)-len(t.free) >= t.sweepAt {
		g.sweepHandles()
	}
	if len(t.free) == 0 {
		t.free, t.byNumber = append(t.free, quickjs.Handle(len(t.byNumber))), append(t.byNumber, nil)
	}
	n := t.free[len(t.free)-1]
	h := &handle{id: id, isPlayer: isPlayer, name: g.check(g.js.NewString(id)), object: g.check(g.js.NewHandle(n))}
	t.free, t.byNumber[n], t.ids(isPlayer)[id] = t.free[:len(t.free)-1], h, h
	return h
}

// sweepHandles drops those that the script has let go of. One that is still needed is made again.
func (g *game) sweepHandles() {
	const least = 128
	t := &g.handles
	for n, h := range t.byNumber {
		if h != nil && h.object.Unshared() {
			g.js.Free(h.object)
			g.js.Free(h.name)
			delete(t.ids(h.isPlayer), h.id)
			t.byNumber[n], t.free = nil, append(t.free, quickjs.Handle(n))
		}
	}
	t.sweepAt = least + 2*(len(t.byNumber)-len(t.free))
}

// handleOf returns the handle that a value is, or nil.
func (g *game) handleOf(v quickjs.Value) *handle {
	if n, ok := v.Handle(); ok {
		return g.handles.byNumber[n]
	}
	return nil
}

// layout numbers the members of a kind of handle.
type layout struct {
	names   []string
	atoms   []quickjs.Atom
	numbers []int8 // by atom; -1 for none
}

func newLayout(js *quickjs.Runtime, names []string) layout {
	l := layout{names: names}
	for _, name := range names {
		l.atoms = append(l.atoms, js.Atom(name))
	}
	l.numbers = slices.Repeat([]int8{-1}, int(slices.Max(l.atoms))+1)
	for i, atom := range l.atoms {
		l.numbers[atom] = int8(i)
	}
	return l
}

func (l *layout) find(name quickjs.Atom) int {
	if int(name) >= len(l.numbers) {
		return -1
	}
	return int(l.numbers[name])
}

// need is find for a member that is being written.
func (g *game) need(l *layout, name quickjs.Atom) int {
	member := l.find(name)
	if member < 0 {
		spelling, advice := clip(g.js.Spelling(name), maxQuoted), "Keep your own data in ctx.state"
		if l == &g.entity {
			advice = "Add your own numbers to config.fields"
		}
		typeErrorf("unknown field %q; %s. %s", spelling, suggest.Hint(spelling, l.names), advice)
	}
	return member
}

func (g *game) layoutOf(h *handle) *layout {
	if h.isPlayer {
		return &g.player
	}
	return &g.entity
}

func (h *host) Members(n quickjs.Handle) []quickjs.Atom {
	return (*game)(h).layoutOf(h.handles.byNumber[n]).atoms
}

func (h *host) Get(n quickjs.Handle, name quickjs.Atom) quickjs.Value {
	g, target := (*game)(h), h.handles.byNumber[n]
	switch member := g.layoutOf(target).find(name); {
	case member < 0:
		return quickjs.Missing
	case name == g.atoms.id: // which is there to be read even when the rest has gone
		return target.name.Dup()
	case target.isPlayer:
		return g.protect(func() quickjs.Value { return g.readPlayer(g.playerOf(target), member) })
	case target.run == g.runs && g.ctx != nil && member != entityVisibleTo: // nothing in this, the usual case, can throw
		return g.readEntity(target.entity, member)
	default:
		return g.protect(func() quickjs.Value { return g.readEntity(g.entityOf(target), member) })
	}
}

func (h *host) Set(n quickjs.Handle, name quickjs.Atom, v quickjs.Value) quickjs.Value {
	g, target := (*game)(h), h.handles.byNumber[n]
	return g.protect(func() quickjs.Value {
		switch member := g.need(g.layoutOf(target), name); {
		case target.isPlayer:
			g.writePlayer(g.playerOf(target), member, v)
		case !g.writeEntity(&g.entityOf(target).Fields, member, v):
			typeErrorf("an entity's %s is read-only", g.entity.names[member])
		}
		return quickjs.Undefined
	})
}
