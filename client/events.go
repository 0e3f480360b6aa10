package client

import (
	"slices"
	"strconv"

	"github.com/sametick/sametick/internal/netcode/authority"
	"github.com/sametick/sametick/room"
)

// Event is something that the game, or the engine, has told the player. The
// engine's are "$status", with a status and, once closed, a code and a message;
// "$players", "$shared" and "$private", with the new value; "$restart"; and
// "$refused", with a message, when the server has dropped commands.
type Event struct {
	Type string
	Data room.Data
	// Tick is when the game emitted it, and 0 for news of the session itself.
	Tick int

	ordinal int // among the tick's events
}

// ID is different for each of the game's events that a session hears.
func (e Event) ID() string { return strconv.Itoa(e.Tick) + "." + strconv.Itoa(e.ordinal) }

// On calls a listener with each event of a type, in the Frame after it arrives.
// It returns its own undoing.
func (s *Session) On(eventType string, listener func(Event)) (off func()) {
	return s.events.add(&subscription{eventType: eventType, listener: listener})
}

// OnView is On, but waits until the drawn bodies have reached the event's tick.
func (s *Session) OnView(eventType string, listener func(Event)) (off func()) {
	return s.events.add(&subscription{eventType: eventType, listener: listener, atView: true})
}

type subscription struct {
	eventType string
	listener  func(Event) // nil once undone
	atView    bool
}

type dispatcher struct {
	subscriptions []*subscription // replaced, never changed, so a listener may add or undo one
	buffer        []authority.Event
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
func (d *dispatcher) spare() []authority.Event {
	buffer := d.buffer[:0]
	d.buffer = nil
	return buffer
}

// run tells the listeners what has arrived. Once the session has closed the view
// moves no more, so nothing waits for it.
func (d *dispatcher) run(arrived []authority.Event, viewTick float64, closed bool) {
	for _, a := range arrived {
		event := Event{Type: a.Type, Data: a.Data, Tick: a.Tick}
		if event.Tick > 0 {
			if event.Tick == d.last.Tick {
				event.ordinal = d.last.ordinal + 1
			}
			d.last = event
		}
		if slices.ContainsFunc(d.subscriptions, func(s *subscription) bool { return s.atView && s.eventType == event.Type }) {
			d.waiting = append(d.waiting, event)
		}
		if closed {
			d.release(viewTick, true)
		}
		d.tell(event, false)
	}
	d.release(viewTick, closed)
	d.buffer = arrived
}

func (d *dispatcher) release(viewTick float64, all bool) {
	for len(d.waiting) > 0 && (all || float64(d.waiting[0].Tick) <= viewTick) {
		event := d.waiting[0]
		d.waiting = d.waiting[1:]
		d.tell(event, true)
	}
}

func (d *dispatcher) tell(event Event, atView bool) {
	for _, s := range d.subscriptions {
		if s.listener != nil && s.atView == atView && s.eventType == event.Type {
			s.listener(event)
		}
	}
}
