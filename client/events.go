package client

import (
	"slices"
	"strconv"

	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/room"
)

// Event is something that the game, or the engine, has told the player. The engine's are
// "$status", with a [StatusChange]; "$players", "$shared" and "$private", with the new value;
// "$restart"; "$refused", with a [Refusal]; and under rollback "$mismatch", with a [Mismatch].
type Event struct {
	Type string
	Data room.Data
	// Tick is when the game emitted it, and 0 for news of the session itself.
	Tick int

	ordinal int // among the tick's events
	serial  int // under rollback, where its tick may change
}

// StatusChange is the data of a "$status" event. Code and Message are empty until the session has closed.
type StatusChange struct {
	Status        Status
	Code, Message string
}

// Refusal is the data of a "$refused" event: the server has dropped commands of this player's.
type Refusal struct{ Message string }

// Mismatch is the data of a "$mismatch" event: where this client's confirmed room
// had left the server's. It has been put right.
type Mismatch struct {
	Player string
	// Tick is the first hashed one that differed.
	Tick int
	// Behavior and Entity are empty if the field is no entity's.
	Behavior, Entity, Field string
	// Detail has the server's value, and then the client's.
	Detail string
}

// ID is different for each of the game's events that a session hears, and is the
// same when that event is confirmed or undone.
func (e Event) ID() string {
	if e.serial > 0 {
		return "e" + strconv.Itoa(e.serial)
	}
	return strconv.Itoa(e.Tick) + "." + strconv.Itoa(e.ordinal)
}

// On calls a listener with each event of a type, in the Frame after it arrives.
// Under rollback that is once, as soon as it is predicted. On returns its own undoing.
func (s *Session) On(eventType string, listener func(Event)) (off func()) {
	return s.events.add(&subscription{eventType: eventType, listener: listener})
}

// OnView is On, but waits until the drawn bodies have reached the event's tick.
func (s *Session) OnView(eventType string, listener func(Event)) (off func()) {
	return s.events.add(&subscription{eventType: eventType, listener: listener, when: atView})
}

// OnConfirmed is On, but hears an event once it is final, with its final data. Under authority that is at once.
func (s *Session) OnConfirmed(eventType string, listener func(Event)) (off func()) {
	return s.events.add(&subscription{eventType: eventType, listener: listener, when: whenConfirmed})
}

// OnUndo hears each event that On heard under rollback, and that did not happen after all.
func (s *Session) OnUndo(eventType string, listener func(Event)) (off func()) {
	return s.events.add(&subscription{eventType: eventType, listener: listener, when: whenUndone})
}

// moment is when a listener hears an event.
type moment int

const (
	atOnce moment = iota
	atView
	whenConfirmed
	whenUndone
)

type subscription struct {
	eventType string
	listener  func(Event) // nil once undone
	when      moment
}

type dispatcher struct {
	subscriptions []*subscription // replaced, never changed, so a listener may add or undo one
	buffer        []netcode.Event
	waiting       []Event // for the view
	last          Event
}

func (d *dispatcher) add(s *subscription) (off func()) {
	d.subscriptions = append(slices.Clip(d.subscriptions), s)
	return func() {
		s.listener = nil
		d.subscriptions = slices.DeleteFunc(slices.Clone(d.subscriptions), func(other *subscription) bool { return other == s })
	}
}

// spare lends a buffer for the events of one frame.
func (d *dispatcher) spare() []netcode.Event {
	buffer := d.buffer[:0]
	d.buffer = nil
	return buffer
}

// run tells the listeners what has arrived. Once the session has closed the view
// moves no more, so nothing waits for it.
func (d *dispatcher) run(arrived []netcode.Event, viewTick float64, closed bool) {
	for _, a := range arrived {
		event := Event{Type: a.Type, Data: a.Data, Tick: a.Tick, serial: a.Serial}
		if a.News == netcode.Confirmed {
			d.tell(event, whenConfirmed)
			continue
		} else if a.News == netcode.Undone {
			d.waiting = slices.DeleteFunc(d.waiting, func(e Event) bool { return e.serial == event.serial })
			d.tell(event, whenUndone)
			continue
		}
		if event.Tick > 0 {
			if event.Tick == d.last.Tick {
				event.ordinal = d.last.ordinal + 1
			}
			d.last = event
		}
		if slices.ContainsFunc(d.subscriptions, func(s *subscription) bool { return s.when == atView && s.eventType == event.Type }) {
			d.waiting = append(d.waiting, event)
		}
		if closed {
			d.release(viewTick, true)
		}
		if d.tell(event, atOnce); a.News == netcode.Final {
			d.tell(event, whenConfirmed)
		}
	}
	d.release(viewTick, closed)
	d.buffer = arrived
}

func (d *dispatcher) release(viewTick float64, all bool) {
	for len(d.waiting) > 0 && (all || float64(d.waiting[0].Tick) <= viewTick) {
		event := d.waiting[0]
		d.waiting = d.waiting[1:]
		d.tell(event, atView)
	}
}

func (d *dispatcher) tell(event Event, when moment) {
	for _, s := range d.subscriptions {
		if s.listener != nil && s.when == when && s.eventType == event.Type {
			s.listener(event)
		}
	}
}
