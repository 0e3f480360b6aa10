package rollback

import (
	"slices"

	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/room"
)

// maxShift is by how many ticks an effect may move, and be the same one.
const maxShift = 3

// effects makes each of the game's events be heard once, however often its tick runs.
type effects struct {
	client *netcode.Client
	serial int
	// guessed have been heard, and are not final yet.
	guessed []effect
	// strays are those of this run that have no place among them so far.
	strays []effect
	// counts has the events of one tick so far, by source and name.
	counts map[origin]int
}

type origin struct{ source, name string }

type effect struct {
	origin
	tick    int
	ordinal int // among its tick's of the same origin
	data    room.Data
	serial  int
	seen    bool // in the run since the last rollback
}

// each visits the events of a tick that are for this player. Their data is the room's.
func (e *effects) each(tick int, events []room.Event, visit func(effect)) {
	if e.counts == nil {
		e.counts = map[origin]int{}
	}
	clear(e.counts)
	for _, event := range events {
		if event.To != nil && !slices.Contains(event.To, e.client.Welcome.Player) {
			continue
		}
		next := effect{origin: origin{event.Source, event.Type}, tick: tick, data: event.Data}
		if next.ordinal = e.counts[next.origin]; event.Type == room.RestartEvent {
			next.data = nil // as under authority
		}
		e.counts[next.origin]++
		visit(next)
	}
}

// exact finds the guess with an effect's key, or returns -1.
func (e *effects) exact(of *effect) int {
	for i := range e.guessed {
		if g := &e.guessed[i]; g.tick == of.tick && g.ordinal == of.ordinal && g.origin == of.origin {
			return i
		}
	}
	return -1
}

// moved finds the first guess that an effect may have moved from, or returns -1.
func (e *effects) moved(of *effect, seenToo bool) int {
	for i := range e.guessed {
		if g := &e.guessed[i]; (seenToo || !g.seen) && max(g.tick-of.tick, of.tick-g.tick) <= maxShift && g.origin == of.origin {
			return i
		}
	}
	return -1
}

// beginRun says that the predicted room has been put back.
func (e *effects) beginRun() {
	for i := range e.guessed {
		e.guessed[i].seen = false
	}
}

// guess takes the events of a predicted tick.
func (e *effects) guess(tick int, events []room.Event) {
	e.each(tick, events, func(next effect) {
		if i := e.exact(&next); i >= 0 && !e.guessed[i].seen {
			e.guessed[i].seen = true
		} else {
			next.data = slices.Clone(next.data)
			e.strays = append(e.strays, next)
		}
	})
}

// endRun plays what is new. It comes last, so that an effect which has stayed is never taken for one that moved.
func (e *effects) endRun() {
	for _, next := range e.strays {
		if i := e.moved(&next, false); i >= 0 {
			g := &e.guessed[i]
			g.tick, g.ordinal, g.seen = next.tick, next.ordinal, true
			continue
		}
		e.serial++
		next.serial, next.seen = e.serial, true
		e.guessed = append(e.guessed, next)
		e.tell(&next, netcode.Guessed)
	}
	e.strays = e.strays[:0]
}

// confirm takes the events of a confirmed tick, and withdraws the guesses that can no longer come true.
func (e *effects) confirm(tick int, events []room.Event) {
	e.each(tick, events, func(final effect) {
		i, news := e.exact(&final), netcode.Confirmed
		if i < 0 {
			i = e.moved(&final, true)
		}
		if final.data = slices.Clone(final.data); i < 0 {
			e.serial++
			final.serial, news = e.serial, netcode.Final
		} else {
			final.serial = e.guessed[i].serial
			e.guessed = slices.Delete(e.guessed, i, i+1)
		}
		e.tell(&final, news)
	})
	e.undoUpTo(tick - maxShift)
}

func (e *effects) undoUpTo(tick int) {
	for i := 0; i < len(e.guessed); {
		if undone := e.guessed[i]; undone.tick <= tick {
			e.guessed = slices.Delete(e.guessed, i, i+1)
			e.tell(&undone, netcode.Undone)
		} else {
			i++
		}
	}
}

func (e *effects) tell(of *effect, news netcode.News) {
	if news == netcode.Final || news == netcode.Guessed {
		e.client.Telemetry.Events++
	}
	e.client.Listener.Event(netcode.Event{Type: of.name, Data: of.data, Tick: of.tick, Serial: of.serial, News: news})
}
