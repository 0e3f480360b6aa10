package behavior

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/sametick/sametick/room"
)

// add makes an entity and its instances, which have yet to Init. Their own props, if any, are
// for each of the template's behaviours. Whatever can be refused comes before any change.
func (s *stage) add(id, from string, t *template, fields room.Fields, props []any) *Entity {
	g := s.game
	if t.Player != 0 && g.Figures[t.Player-1] != "" {
		refusef("spawn: player %d has the figure %q; despawn that first", t.Player, g.Figures[t.Player-1])
	}
	e := s.newEntity(id, from)
	e.bind(s.room.Entities.Spawn(id, fields))
	record := entityRecord{ID: id, From: from, Tags: t.tags}
	if t.Controller != nil {
		record.Scripted, record.Off = t.Controller.Scripted, t.Controller.Off
	}
	if t.Rig != "" {
		record.Born = s.room.Tick
	}
	g.Entities, s.byID[id] = append(g.Entities, record), e
	s.enlist(e)
	for i, use := range t.Uses {
		var own any
		if props != nil {
			own = props[i]
		}
		e.actors[i].unborn = true
		e.actors[i].column.add(header{Use: use, Entity: id, Seed: seedOf(g.Seed, s.room.Frame, id, use)}, own)
	}
	s.noteSpawn(e)
	if t.Player != 0 {
		g.Figures[t.Player-1] = id
		s.bindSeat(t.Player)
	}
	return e
}

func (s *stage) start(e *Entity) {
	for i := range e.actors {
		a := &e.actors[i]
		if a.unborn = false; !a.ended {
			s.call(a, hookInit, nil)
		}
	}
}

// populate spawns the scene's own entities.
func (s *stage) populate() {
	for _, id := range s.plan.ids {
		t := s.plan.entities[id]
		s.add(id, "", t, t.fields, nil)
	}
	for _, e := range s.entities {
		s.start(e)
	}
}

// Spawn adds an entity, and runs its behaviours' Init. Its first Update is in the next tick.
func (w World) Spawn(spec Spec) *Entity {
	s := w.stage
	t, from, props, err := s.plan.readSpawn(&spec)
	fields := t.fields
	if err = cmp.Or(err, spec.layOver(&fields)); err == nil && spec.ID != "" {
		err = about("ID", checkName(spec.ID))
	}
	require("spawn:", err)
	for i := range props {
		props[i] = detached(props[i])
	}
	if spec.ID == "" {
		spec.ID = s.nextID(cmp.Or(spec.Prefab, fields.Kind, "entity"))
	}
	e := s.add(spec.ID, from, t, fields, props)
	s.start(e)
	return e
}

// readSpawn returns a template, what state keeps of that, and the props that state must keep too.
func (b *blueprint) readSpawn(spec *Spec) (t *template, from string, props []any, err error) {
	t = b.prefabs[spec.Prefab]
	if t != nil && spec.Kind+spec.Rig+spec.Clip == "" && len(spec.Tags)+len(spec.Behaviors) == 0 && spec.Player == 0 && spec.Controller == nil && !spec.Shape.given {
		if spec.Props != nil {
			props = make([]any, len(t.Uses))
			err = b.giveProps(t, spec.Props, props)
		}
		return t, spec.Prefab, props, err
	}
	if t, err = b.readTemplate(spec, ""); err != nil {
		return &template{}, "", nil, err
	}
	text, err := json.Marshal(t)
	return t, string(text), t.props, err
}

// nextID counts each stem on its own, so that a wrong guess about one sort of entity renames no other.
func (s *stage) nextID(stem string) string {
	for serial := s.game.Serials[stem] + 1; ; serial++ {
		if id := stem + "#" + strconv.Itoa(serial); s.byID[id] == nil && s.plan.entities[id] == nil {
			s.game.Serials[stem] = serial
			return id
		}
	}
}

// Despawn removes an entity at once, with the timers that were for it, and runs its
// behaviours' Dispose. Nil, or one that has already gone, is no error.
func (w World) Despawn(e *Entity) {
	s, g := w.stage, w.stage.game
	if e == nil || e.gone {
		return
	}
	s.room.Entities.Remove(e.live().body)
	e.gone, s.unswept = true, true
	delete(s.byID, e.id)
	if _, playing := g.View.Animations[e.id]; playing {
		delete(s.view().Animations, e.id)
	}
	if player := e.template.Player; player != 0 {
		g.Figures[player-1] = ""
		s.bindSeat(player)
	}
	g.Timers = slices.DeleteFunc(g.Timers, func(t timer) bool { return t.Event.To == e.id })
	var buffer [8]*actor
	s.dispose(e.end(buffer[:0]))
}

// end marks an entity's instances as ended, and appends those that were not already.
func (e *Entity) end(living []*actor) []*actor {
	for i := range e.actors {
		if a := &e.actors[i]; !a.ended {
			a.ended, living = true, append(living, a)
		}
	}
	return living
}

// dispose passes over one whose Init has not begun, which has nothing to dispose of.
func (s *stage) dispose(actors []*actor) {
	for _, a := range actors {
		if !a.unborn {
			s.call(a, hookDispose, nil)
		}
	}
}

// disposeAll ends every instance, with the entities still in place.
func (s *stage) disposeAll() {
	var living []*actor
	for _, e := range s.entities {
		living = e.end(living)
	}
	s.stale = true
	s.dispose(living)
}

// runs says whether an instance takes part in this run of the tick.
func (s *stage) runs(a *actor, t *traits) bool {
	return !a.ended && (s.room.Confirmed || !t.confirmedOnly)
}

// update does not reach what is spawned meanwhile.
func (s *stage) update() {
	for _, c := range s.columns {
		c.traits().due = len(c.traits().actors)
	}
	for _, e := range s.entities {
		for i := range e.actors {
			a := &e.actors[i]
			switch t := a.column.traits(); {
			case t.batched == s.pass || !s.runs(a, t):
			case t.has[hookUpdateAll]:
				t.batched = s.pass
				s.call(a, hookUpdateAll, nil)
			default:
				s.call(a, hookUpdate, nil)
			}
		}
	}
}
