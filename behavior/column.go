package behavior

import (
	"reflect"
	"slices"

	"github.com/sametick/sametick/internal/value"
)

// instance is one behaviour on one entity, as state. The re-simulation check knows it
// by its members use, entity and state.
type instance[State, Props any] struct {
	header
	State State
	// Props are those that it was spawned with, or nil for its template's.
	Props *Props
}

type header struct {
	Use, Entity string
	// Seed and Draws are its random stream.
	Seed, Draws uint32
	// Off names the listeners that it has ended.
	Off []string
}

// actor is an instance, as the stage knows it.
type actor struct {
	entity *Entity
	column column
	index  int // in the column
	props  any // the template's
	// unborn holds from its spawn until its Init begins, and ended from its despawn on.
	unborn, ended bool
}

func (a *actor) header() *header { return a.column.header(a.index) }

type hook uint8

const (
	hookInit hook = iota
	hookUpdate
	hookUpdateAll
	hookEvent
	hookListener
	hookDispose
)

var hookNames = [...]string{"Init", "Update", "UpdateAll", "OnEvent", "a listener", "Dispose"}

// traits are what the stage asks of a behaviour for each instance and tick.
type traits struct {
	name          string
	confirmedOnly bool
	has           [len(hookNames)]bool
	// actors match the state's instances item for item.
	actors []*actor
	// batched is the stage's pass in which UpdateAll last ran, and due how many instances that tick began with.
	batched, due int
}

// column is the instances of one behaviour in one room, in attach order.
type column interface {
	traits() *traits
	// bind takes a pointer to the list in the room's state, which a restore replaces, and returns its length.
	bind(list any) int
	header(index int) *header
	// add takes the instance's own props, or nil.
	add(h header, props any)
	// sweep drops the instances of entities that have gone.
	sweep()
	listensFor(event string) bool
	run(a *actor, h hook, event *Event)
}

type columnOf[State, Props any] struct {
	own      traits
	behavior *Behavior[State, Props]
	stage    *stage
	list     *[]*instance[State, Props]
	contexts []*Ctx[State, Props] // by the depth of the call
	batch    Batch[State]
}

func (b *Behavior[State, Props]) newColumn(s *stage) column {
	has := [...]bool{b.Init != nil, b.Update != nil, b.UpdateAll != nil, b.OnEvent != nil, len(b.Listeners) > 0, b.Dispose != nil}
	return &columnOf[State, Props]{own: traits{name: b.Name, confirmedOnly: b.ConfirmedOnly, has: has}, behavior: b, stage: s}
}

func (c *columnOf[State, Props]) traits() *traits { return &c.own }

func (c *columnOf[State, Props]) bind(list any) int {
	c.list, _ = list.(*[]*instance[State, Props])
	return len(*c.list)
}

func (c *columnOf[State, Props]) header(index int) *header { return &(*c.list)[index].header }

func (c *columnOf[State, Props]) add(h header, props any) {
	added := &instance[State, Props]{header: h}
	if own, ok := props.(Props); ok {
		added.Props = new(own)
	}
	*c.list = append(*c.list, added)
}

func (c *columnOf[State, Props]) sweep() {
	kept := (*c.list)[:0]
	for i, each := range *c.list {
		if !c.own.actors[i].entity.gone {
			kept = append(kept, each)
		}
	}
	*c.list = kept
}

func (c *columnOf[State, Props]) listensFor(event string) bool {
	return c.behavior.Listeners[event] != nil
}

func (c *columnOf[State, Props]) run(a *actor, h hook, event *Event) {
	s, own := c.stage, (*c.list)[a.index]
	for len(c.contexts) <= s.depth {
		c.contexts = append(c.contexts, &Ctx[State, Props]{})
	}
	ctx := c.contexts[s.depth]
	ctx.State, ctx.Entity, ctx.Services = &own.State, a.entity.live(), &s.services
	if own.Props != nil {
		ctx.Props = *own.Props
	} else {
		ctx.Props, _ = a.props.(Props)
	}
	switch b := c.behavior; h {
	case hookInit:
		b.Init(ctx)
	case hookUpdate:
		b.Update(ctx, s.room.DT)
	case hookUpdateAll:
		b.UpdateAll(ctx, s.room.DT, c.gather())
	case hookEvent:
		b.OnEvent(ctx, *event)
	case hookListener:
		b.Listeners[event.Name](ctx, *event)
	case hookDispose:
		b.Dispose(ctx)
	}
}

func (c *columnOf[State, Props]) gather() Batch[State] {
	entities, states := c.batch.Entities[:0], c.batch.States[:0]
	for i, a := range c.own.actors[:c.own.due] {
		if !a.ended {
			entities, states = append(entities, a.entity.live()), append(states, &(*c.list)[i].State)
		}
	}
	c.batch = Batch[State]{entities, states}
	return Batch[State]{slices.Clip(entities), slices.Clip(states)}
}

// detached copies plain data, so that state holds each object in one place.
func detached(data any) any {
	if data == nil || !refers(reflect.TypeOf(data)) {
		return data
	}
	made := reflect.New(reflect.TypeOf(data))
	encoded, err := (&value.Encoder{State: true}).Append(nil, data)
	if err == nil {
		node, _ := value.Parse(encoded, value.StateDepth) // it has just been encoded
		err = node.Assign(made.Interface())
	}
	if err != nil {
		refusef("spawn: the props: %w", err)
	}
	return made.Elem().Interface()
}

// refers says whether a copy of such a value could share memory that can be written.
func refers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return refers(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if refers(t.Field(i).Type) {
				return true
			}
		}
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface:
		return true
	}
	return false
}
