package behavior

import (
	"encoding/json"
	"fmt"
	"reflect"
	"runtime"
	"strings"

	"github.com/sametick/sametick/internal/backstage"
	"github.com/sametick/sametick/internal/value"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/preset"
)

const (
	// maxDepth is how deep hooks may nest, by spawning in Init or despawning in Dispose.
	maxDepth = 128
	// remembered bounds the caches whose keys a game can make up as it goes.
	remembered = 256
)

// stage is one room's scene, as objects to work with. All of it is derived from the game's
// state. A restore gives no sign, so each of the room's hooks begins by comparing the two.
type stage struct {
	_        value.Handle
	plan     *blueprint
	game     *game
	room     *room.Ctx
	services Services
	columns  []column
	// entities match the game's records item for item.
	entities []*Entity
	byID     map[string]*Entity
	inline   map[string]*template // by their JSON
	stale    bool                 // they must be made anew
	unswept  bool                 // some have gone

	pass  int // counts the room's hooks
	actor *actor
	hook  hook
	depth int
	fault *backstage.Failure // the first of this pass

	queue, delivering []Event
	finder            finder
	viewChanged       bool
	encoder           value.Encoder
	encoded           []byte
	effect            Effect   // scratch, which would otherwise escape
	places            [2]Place // the effect's
	movement          preset.Preset
}

func newStage(plan *blueprint) *stage {
	s := &stage{plan: plan, byID: map[string]*Entity{}, inline: map[string]*template{}, encoder: value.Encoder{Public: true, Limit: maxShared}}
	s.services = Services{
		World: World{s}, Events: Events{s}, Time: Time{s}, Players: Players{s}, Audio: Audio{s}, Particles: Particles{s},
		HUD: HUD{s}, UI: UI{s}, Page: Page{s}, Save: Save{s}, Session: Session{s}, stage: s,
	}
	for _, k := range plan.kinds {
		s.columns = append(s.columns, k.newColumn(s))
	}
	return s
}

// enter runs one of the room's hooks, and then panics with the first fault of any behaviour in it.
func (g *game) enter(ctx *room.Ctx, body func(*stage)) {
	s := g.stage
	s.game, s.room, s.fault, s.services.Math = g, ctx, nil, ctx.Math
	s.pass++
	if !s.matches() {
		s.rebuild()
	}
	func() {
		defer s.leave()
		body(s)
	}()
	if s.fault != nil {
		panic(*s.fault)
	}
}

// leave puts into state all that the next hook needs.
func (s *stage) leave() {
	s.keepEvents()
	s.shareView()
	if !s.unswept {
		return
	}
	kept := s.game.Entities[:0]
	for i, e := range s.entities {
		if !e.gone {
			kept = append(kept, s.game.Entities[i])
		}
	}
	for _, c := range s.columns {
		c.sweep()
	}
	s.game.Entities, s.unswept, s.stale = kept, false, true
}

// matches also points each column at its instances. The same entities from the same templates have the same ones.
func (s *stage) matches() bool {
	lists, records := reflect.ValueOf(s.game.Behaviors).Elem(), s.game.Entities
	same := !s.stale && len(records) == len(s.entities)
	for i, c := range s.columns {
		if c.bind(lists.Field(i).Addr().Interface()) != len(c.traits().actors) {
			same = false
		}
	}
	for i := 0; same && i < len(records); i++ {
		same = s.entities[i].id == records[i].ID && s.entities[i].from == records[i].From
	}
	return same
}

// rebuild keeps the entities that are still wanted.
func (s *stage) rebuild() {
	records := s.game.Entities
	s.stale = true
	for _, e := range s.entities {
		e.gone = true
	}
	for _, c := range s.columns {
		c.traits().actors = c.traits().actors[:0]
	}
	s.entities = s.entities[:0]
	for i := range records {
		e := s.byID[records[i].ID]
		if e == nil || e.from != records[i].From {
			e = s.newEntity(records[i].ID, records[i].From)
			s.byID[e.id] = e
		}
		s.enlist(e)
		for k := range e.actors {
			if e.actors[k].header().Entity != e.id {
				refusef("the state is another scene's: %q lacks the behaviour %q", e.id, e.template.Uses[k])
			}
		}
	}
	if len(s.byID) > len(records) {
		for id, e := range s.byID {
			if e.gone {
				delete(s.byID, id)
			}
		}
	}
	s.stale = false
}

func (s *stage) newEntity(id, from string) *Entity {
	t := s.templateOf(id, from)
	e := &Entity{stage: s, id: id, from: from, template: t, actors: make([]actor, len(t.Uses))}
	e.controller.entity, e.animator.entity = e, e
	for i, use := range t.Uses {
		column, has := s.plan.byName[use]
		if !has {
			refusef("the state is another scene's: this one has no behaviour %q", use)
		}
		if e.actors[i] = (actor{entity: e, column: s.columns[column]}); t.props != nil {
			e.actors[i].props = t.props[i]
		}
	}
	return e
}

// enlist puts an entity and its actors at the end of the lists.
func (s *stage) enlist(e *Entity) {
	e.index, e.gone, s.entities = len(s.entities), false, append(s.entities, e)
	for i := range e.actors {
		a := &e.actors[i]
		t := a.column.traits()
		a.index, a.unborn, a.ended, t.actors = len(t.actors), false, false, append(t.actors, a)
	}
}

func (s *stage) templateOf(id, from string) *template {
	t := s.plan.prefabs[from]
	if from == "" {
		t = s.plan.entities[id]
	} else if t == nil {
		t = s.inline[from]
	}
	if t != nil {
		return t
	}
	t = &template{}
	if json.Unmarshal([]byte(from), t) != nil {
		refusef("the state is another scene's: this one has no template for %q", id)
	}
	if len(s.inline) == remembered {
		clear(s.inline)
	}
	s.inline[from] = t
	return t
}

// call runs a behaviour's hook, if it has it. A panic there stops nothing else.
func (s *stage) call(a *actor, h hook, event *Event) {
	if !a.column.traits().has[h] {
		return
	}
	outer, outerHook := s.actor, s.hook
	s.actor, s.hook = a, h
	s.depth++
	defer func() {
		if cause := recover(); cause != nil {
			s.failCall(cause)
		}
		s.actor, s.hook = outer, outerHook
		if s.depth--; s.depth == 0 {
			s.finder.release()
		}
	}()
	if s.depth > maxDepth {
		refusef("hooks are nested over %d deep; spawn or despawn the rest from an event", maxDepth)
	}
	a.column.run(a, h, event)
}

func (s *stage) failCall(cause any) {
	err, isError := cause.(error)
	if !isError {
		err = fmt.Errorf("%v", cause)
	}
	s.fail(fmt.Errorf("behaviour %q of entity %q, in %s: %w", s.actor.column.traits().name, s.actor.entity.id, hookNames[s.hook], err), panicSource())
}

// fail logs all but the first, since a room's hook has one fault at most.
func (s *stage) fail(err error, source string) {
	switch {
	case s.fault == nil:
		s.fault = &backstage.Failure{Err: err, Source: source}
	case source == "":
		s.room.Log("another fault:", err)
	default:
		s.room.Log(source+": another fault:", err)
	}
}

// panicSource is the innermost line of a panic that is neither Go's nor the engine's.
func panicSource() string {
	var counters [64]uintptr
	frames := runtime.CallersFrames(counters[:runtime.Callers(1, counters[:])])
	own, rooms := reflect.TypeFor[stage]().PkgPath()+".", reflect.TypeFor[room.Room]().PkgPath()+"."
	goRoot := ""
	for more := true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); frame.Function == "runtime.gopanic" {
			goRoot = strings.TrimSuffix(frame.File, "runtime/panic.go")
		}
		root, _, _ := strings.Cut(frame.File, "/")
		// A build with -trimpath has no root, and starts every other file with its module.
		standard := strings.HasPrefix(frame.File, goRoot) && (goRoot != "" || !strings.Contains(root, ".") && !strings.HasPrefix(frame.Function, "main."))
		if !standard && !strings.HasPrefix(frame.Function, own) && !strings.HasPrefix(frame.Function, rooms) {
			return fmt.Sprintf("%s:%d", frame.File, frame.Line)
		}
	}
	return ""
}
