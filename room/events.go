package room

import (
	"slices"
	"strings"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/value"
)

// What one player may be told in a tick.
const (
	maxEvents     = 256
	maxEventBytes = 64 << 10
)

const maxSource = 256

type eventLoad struct{ count, bytes int }

// mailbag holds a tick's events in buffers that the next tick uses again.
type mailbag struct {
	encoder  value.Encoder
	data     []byte
	to       []string
	everyone eventLoad
}

// Emit tells every player something, exactly once and in order. The data is
// plain data, or nil. A tick may tell a player 256 events and 64 KiB; past that
// the call is refused with [ErrLimit].
func (ctx *Ctx) Emit(eventType string, data any) {
	r := ctx.room
	event, size := r.pack(eventType, data, r.players)
	r.mail.everyone.count++
	r.mail.everyone.bytes += size
	r.outcome.Events = append(r.outcome.Events, event)
}

// Effect is Emit for what a page shows or plays. Its source, such as an entity's id, is
// up to 256 bytes. Under rollback it keeps one source's effect from being taken for another's.
func (ctx *Ctx) Effect(source, eventType string, data any) {
	if len(source) > maxSource {
		refusef("effect: the source is %d bytes long; the limit is %d", len(source), maxSource)
	}
	ctx.Emit(eventType, data)
	events := ctx.room.outcome.Events
	events[len(events)-1].Source = source
}

// EmitTo is Emit for some players only. With none, nobody hears it.
func (ctx *Ctx) EmitTo(eventType string, data any, players ...*Player) {
	r := ctx.room
	event, size := r.pack(eventType, data, players)
	first := len(r.mail.to)
	for _, p := range players {
		if p != nil && !slices.Contains(r.mail.to[first:], p.ID) {
			r.mail.to = append(r.mail.to, p.ID)
			p.heard.count++
			p.heard.bytes += size
		}
	}
	if event.To = r.mail.to[first:]; len(event.To) > 0 {
		r.outcome.Events = append(r.outcome.Events, event)
	}
}

// pack encodes an event, if its listeners can all take it.
func (r *Room) pack(eventType string, data any, listeners []*Player) (event Event, size int) {
	if r.checkWritable("emit"); eventType == "" || len(eventType) > field.MaxName || strings.HasPrefix(eventType, "$") {
		refusef("emit: the type %.80q must be 1 to %d bytes long, and not start with $", eventType, field.MaxName)
	}
	mail := &r.mail
	mail.encoder.Public, mail.encoder.Limit = true, maxEventBytes
	first := len(mail.data)
	encoded, err := mail.encoder.Append(mail.data, data)
	if value.TooLong(err) {
		limitf("emit of %q: %w", eventType, err)
	} else if err != nil {
		refusef("emit of %q: %w", eventType, err)
	}
	size = len(eventType) + len(encoded) - first
	var most eventLoad
	for _, p := range listeners {
		if p != nil {
			most = eventLoad{max(most.count, p.heard.count), max(most.bytes, p.heard.bytes)}
		}
	}
	if mail.everyone.count+most.count >= maxEvents || mail.everyone.bytes+most.bytes+size > maxEventBytes {
		limitf("emit of %q: a tick may tell a player %d events and %d bytes", eventType, maxEvents, maxEventBytes)
	}
	mail.data = encoded
	event = Event{Type: eventType, Data: encoded[first:]}
	if p := r.acting.player; p != nil {
		event.Source = p.ID
	}
	return event, size
}

func (m *mailbag) reset() { m.data, m.to, m.everyone = m.data[:0], m.to[:0], eventLoad{} }
