package room

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sametick/sametick/internal/ring"
	"github.com/sametick/sametick/internal/value"
)

// copying is the memory that CopyFrom uses again.
type copying struct {
	copier  value.Copier
	encoder value.Encoder
	encoded []byte
}

// CopyFrom does what restoring another room's snapshot would, without the encoding.
// That room has an instance of its own of the same game, and the same header. For a Go
// game it allocates nothing, once it has seen states as large. After an error the
// room is only fit to be restored.
func (r *Room) CopyFrom(from *Room) error {
	if r == from {
		return nil
	}
	if err := r.copyState(from); err != nil {
		return fmt.Errorf("copy of a room: %w", err)
	}
	r.tick, r.random, r.faults, r.closing = from.tick, from.random, from.faults, from.closing
	r.startedAt, r.listing, r.reports, r.next = from.startedAt, from.listing, from.reports, nil
	r.outcome.Closed, r.outcome.Faulted = from.outcome.Closed, from.outcome.Faulted
	r.sharing.encoded = append(r.sharing.encoded[:0], from.sharing.encoded...)
	r.table.copyFrom(&from.table)
	r.copyPlayers(from)
	return nil
}

func (r *Room) copyState(from *Room) (err error) {
	if (r.guest == nil) != (from.guest == nil) {
		return errors.New("it is of another game")
	}
	if r.identity != from.identity { // Setup may fill scratch fields in
		next, err := r.prepare(from.options)
		if err != nil {
			return err
		}
		next.round = from.round
		r.adopt(next)
	}
	c := &r.copying
	if r.guest == nil {
		return c.copier.Copy(r.game, from.game)
	}
	c.encoder.State = true
	if c.encoded, err = c.encoder.Append(c.encoded[:0], from.guest.State()); err != nil {
		return err
	}
	return r.guest.SetState(c.encoded)
}

func (r *Room) copyPlayers(from *Room) {
	for _, p := range r.players {
		if from.playersByID[p.ID] == nil {
			delete(r.playersByID, p.ID)
		}
	}
	r.players = r.players[:0]
	for _, source := range from.players {
		p := r.playersByID[source.ID]
		if p == nil {
			p = &Player{}
			r.playersByID[source.ID] = p
		}
		private, trail := p.private, p.trail
		*p = *source
		p.private, p.trail = append(private[:0], source.private...), copyPoses(trail, &source.trail)
		p.owned, p.ownedAsOf = r.table.ownedBy(p.ID), r.table.owning
		r.players = append(r.players, p)
	}
}

func copyPoses(to ring.Queue[pose], from *ring.Queue[pose]) ring.Queue[pose] {
	to.Clear()
	for i := range from.Len() {
		to.Push(*from.At(i))
	}
	return to
}

// copyFrom puts each entity in the slot that it has in the other table, so that most
// find their own place in the maps and the grid.
func (t *table) copyFrom(from *table) {
	for len(t.bySlot) < len(from.bySlot) {
		t.newSlot().removed = true
	}
	t.tick, t.count, t.serial, t.restricted, t.dotted = from.tick, from.count, from.serial, from.restricted, from.dotted
	t.spare, t.changed, t.unnamed = t.spare[:0], t.changed[:0], 0
	for slot, e := range slices.Backward(t.bySlot) {
		gone := slot >= len(from.bySlot) || from.bySlot[slot].removed
		if !e.removed && (gone || !e.isNamedAs(from.bySlot[slot])) {
			delete(t.byID, e.id)
			t.unfile(e)
			e.removed = true
		}
		if e.changed = false; gone {
			t.spare = append(t.spare, e)
		}
	}
	for source := from.lists[amongAll].first; source != nil; source = source.links[amongAll].next {
		t.copyEntity(source)
	}
	for i := range t.lists {
		t.lists[i] = t.twinList(&from.lists[i])
	}
	t.copyIndexes(from)
}

// isNamedAs says whether two entities have one id, which either may not have spelled yet.
func (e *Entity) isNamedAs(other *Entity) bool {
	if e.id == "" || other.id == "" {
		return e.shot == other.shot && e.id >= other.id
	}
	return e.id == other.id
}

func (t *table) copyEntity(source *Entity) {
	e := t.twin(source)
	id, cell, spot, past := e.id, e.cell, e.spot, e.past
	if e.removed {
		if id = source.id; id != "" {
			t.byID[id] = e
		}
	}
	*e = *source
	e.id, e.table, e.cell, e.spot, e.past = id, t, cell, spot, copyPoses(past, &source.past)
	for i, l := range source.links {
		e.links[i] = link{t.twin(l.previous), t.twin(l.next)}
	}
	if id == "" {
		t.unnamed++
	}
	if e.changed {
		t.changed = append(t.changed, e)
	}
	t.file(e)
}

// twin is the entity in the slot that one of another table has.
func (t *table) twin(e *Entity) *Entity {
	if e == nil {
		return nil
	}
	return t.bySlot[e.slot]
}

func (t *table) twinList(l *list) list { return list{t.twin(l.first), t.twin(l.last), l.count} }

func (t *table) copyIndexes(from *table) {
	t.lastList = nil
	for kind := range t.byKind {
		if from.byKind[kind] == nil {
			delete(t.byKind, kind)
		}
	}
	for kind, l := range from.byKind {
		if t.byKind[kind] == nil {
			t.byKind[kind] = &list{}
		}
		*t.byKind[kind] = t.twinList(l)
	}
	for owner := range t.byOwner {
		if from.byOwner[owner] == nil {
			delete(t.byOwner, owner)
		}
	}
	for owner, owned := range from.byOwner {
		twins := t.byOwner[owner][:0]
		for _, e := range owned {
			twins = append(twins, t.twin(e))
		}
		t.byOwner[owner] = twins
	}
}
