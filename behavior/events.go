package behavior

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/sametick/sametick/room"
)

const (
	// rounds is how many times in a tick events may beget events.
	rounds = 8
	// rounding, in ticks, keeps 0.1 s at 60 Hz from being 7 of them.
	rounding = 1e-6
)

// The events that the engine sends everyone.
const (
	PlayerJoined = "player-joined" // with a [Seat]
	PlayerLeft   = "player-left"   // with a [Seat]
	Command      = "command"       // with a [CommandData], before the tick's updates
	Message      = "message"       // with a [MessageData]
)

// CommandData is what a client sent. It can be anything, so check it. A panic counts against its sender.
type CommandData struct {
	Player int
	Name   string
	Data   room.Data
}

// MessageData is what the host program sent.
type MessageData struct {
	Name string
	Data room.Data
}

// Event is what Emit, EmitTo or a timer sent. [DataOf] reads its data.
type Event struct {
	Name string
	// From is the id of the sender's entity, or empty for the engine's own events.
	From string
	// To is the id of the entity that it is for, or empty if it is for all.
	To string

	data any // encoded, if it has waited in state
}

// DataOf returns an event's data, and panics if that does not fit the type. Every hook
// may be handed the same value, so copy what you keep of its slices and maps.
func DataOf[Data any](event Event) Data {
	if data, same := event.data.(Data); same {
		return data
	}
	var data Data
	encoded, err := encode(event.data)
	if err == nil {
		err = encoded.Decode(&data)
	}
	if err != nil {
		refusef("the data of the event %q: %w", event.Name, err)
	}
	return data
}

func encode(data any) (room.Data, error) {
	if encoded, already := data.(room.Data); already {
		return encoded, nil
	}
	return room.DataOf(data)
}

// keptEvent is an event in state.
type keptEvent struct {
	Name, From, To string
	Data           room.Data
}

func (k *keptEvent) event() Event { return Event{k.Name, k.From, k.To, slices.Clone(k.Data)} }

func (e *Event) kept() (keptEvent, error) {
	data, err := room.DataOf(e.data)
	return keptEvent{e.Name, e.From, e.To, data}, err
}

// Events is the one queue between behaviours. It is delivered in send order after every
// update. Those sent meanwhile follow in the same tick, for 8 rounds. Data is plain data, or nil.
type Events struct{ stage *stage }

func (s *stage) newEvent(to, name string, data any) Event {
	if name == "" {
		refusef("an event needs a name")
	}
	return Event{name, s.actor.entity.id, to, data}
}

// Emit tells every behaviour in the scene.
func (v Events) Emit(name string, data any) {
	v.stage.queue = append(v.stage.queue, v.stage.newEvent("", name, data))
}

// EmitTo tells the behaviours of the entity with an id. If it has gone by then, nobody hears.
func (v Events) EmitTo(entity, name string, data any) {
	if entity != "" {
		v.stage.queue = append(v.stage.queue, v.stage.newEvent(entity, name, data))
	}
}

// Off ends the instance's listener for a name.
func (v Events) Off(name string) {
	a := v.stage.actor
	if h := a.header(); a.column.listensFor(name) && !slices.Contains(h.Off, name) {
		h.Off = append(h.Off, name)
	}
}

// Time is the round's, counted in ticks.
type Time struct{ stage *stage }

type timer struct {
	ID    int
	Due   int // a frame
	Event keptEvent
}

// Now is the seconds since the round began.
func (v Time) Now() float64 { return float64(v.Frame()) / float64(v.stage.room.Config.TickHz) }

// Frame is the ticks since the round began. It is 0 in the scene's Init.
func (v Time) Frame() int { return v.stage.room.Frame }

// DT is a tick's seconds.
func (v Time) DT() float64 { return v.stage.room.DT }

// After sends everyone an event, with a copy of the data, at the end of the first later
// tick that is so many seconds on. It returns a number for Cancel.
func (v Time) After(seconds float64, name string, data any) int {
	return v.stage.after(seconds, "", name, data)
}

// AfterTo is After for the entity with an id. The timer goes with that entity.
func (v Time) AfterTo(seconds float64, entity, name string, data any) int {
	require("AfterTo: the entity", checkName(entity))
	return v.stage.after(seconds, entity, name, data)
}

func (s *stage) after(seconds float64, to, name string, data any) int {
	require("After: the seconds", checkSize(seconds))
	g, event := s.game, s.newEvent(to, name, data)
	kept, err := event.kept()
	require("After: the data:", err)
	g.LastTimer++
	if to == "" || s.byID[to] != nil {
		due := s.room.Frame + int(max(1, math.Ceil(seconds/s.room.DT-rounding)))
		at := sort.Search(len(g.Timers), func(i int) bool { return g.Timers[i].Due > due })
		g.Timers = slices.Insert(g.Timers, at, timer{g.LastTimer, due, kept})
	}
	return g.LastTimer
}

// Cancel ends a timer, if it has yet to fire.
func (v Time) Cancel(id int) {
	v.stage.game.Timers = slices.DeleteFunc(v.stage.game.Timers, func(t timer) bool { return t.ID == id })
}

// fireTimers queues those that are due, behind what the tick's updates sent.
func (s *stage) fireTimers() {
	g, due := s.game, 0
	for ; due < len(g.Timers) && g.Timers[due].Due <= s.room.Frame; due++ {
		s.queue = append(s.queue, g.Timers[due].Event.event())
	}
	g.Timers = slices.Delete(g.Timers, 0, due)
}

func (s *stage) takeKeptEvents() {
	for i := range s.game.Events {
		s.queue = append(s.queue, s.game.Events[i].event())
	}
	s.game.Events = nil
}

// keepEvents moves the queue into state. An event that cannot be state is a fault.
func (s *stage) keepEvents() {
	for i := range s.queue {
		if kept, err := s.queue[i].kept(); err == nil {
			s.game.Events = append(s.game.Events, kept)
		} else {
			s.fail(fmt.Errorf("the event %q from entity %q cannot wait for the next delivery: %w", kept.Name, kept.From, err), "")
		}
	}
	s.queue = s.queue[:0]
}

// deliverAll empties the queue. What the last round sends waits for the next tick.
func (s *stage) deliverAll() {
	for round := 0; round < rounds && len(s.queue) > 0; round++ {
		s.queue, s.delivering = s.delivering[:0], s.queue
		for i := range s.delivering {
			s.deliver(&s.delivering[i])
		}
	}
	if len(s.queue) > 0 && !s.game.Backlog {
		left := &s.queue[0]
		s.room.Log(fmt.Sprintf("events still sent events after %d rounds, such as %q from %q; they wait for the next tick", rounds, left.Name, left.From))
	}
	s.game.Backlog = len(s.queue) > 0
}

func (s *stage) deliver(event *Event) {
	if event.To == "" {
		for _, e := range s.entities {
			s.tell(e, event)
		}
	} else if e := s.byID[event.To]; e != nil {
		s.tell(e, event)
	}
}

func (s *stage) tell(e *Entity, event *Event) {
	for i := range e.actors {
		a := &e.actors[i]
		t := a.column.traits()
		if !s.runs(a, t) {
			continue
		}
		s.call(a, hookEvent, event)
		if t.has[hookListener] && !a.ended && a.column.listensFor(event.Name) && !slices.Contains(a.header().Off, event.Name) {
			s.call(a, hookListener, event)
		}
	}
}
