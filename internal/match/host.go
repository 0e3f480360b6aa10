package match

import (
	"time"

	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/netcode/authority"
	"github.com/sametick/sametick/internal/netcode/rollback"
	"github.com/sametick/sametick/internal/warm"
	"github.com/sametick/sametick/room"
)

// host is the server's end of a sync model.
type host interface {
	Remove(*netcode.Seat)
	Frame(now time.Duration) *room.Frame
	Publish(*room.Room, *room.Outcome)
	Flush(now time.Duration)
	End(code, message string)
	Unreadable() int
	Warm(*warm.Set)
}

// startHost gives the match the host of its room's model.
func (m *Match[K]) startHost(header room.Header, start int) {
	if m.config.Sync == room.Rollback {
		m.rollback = rollback.NewHost(m.config, header, start)
		m.host, m.add = m.rollback, func(join room.Join) *netcode.Seat { return m.rollback.Add(join).Base() }
		return
	}
	h := authority.NewHost(m.config, header, start)
	m.host, m.add = h, func(join room.Join) *netcode.Seat { return h.Add(join).Base() }
}

// publish ends a room that cannot be kept in step, with a fault that says why.
func (m *Match[K]) publish() {
	m.host.Publish(m.room, m.outcome)
	if h, out := m.rollback, m.outcome; h != nil && h.Failure != nil {
		out.Faults = append(out.Faults, room.Fault{Tick: out.Tick, Hook: "Sync", Message: h.Failure.Error(), Source: "config.Sync"})
		m.Abort(netcode.CodeFault, "the game cannot be played under rollback: "+h.Failure.Error())
	}
}

// TakeMismatches returns those that clients have described since the last call.
func (m *Match[K]) TakeMismatches() (mismatches []rollback.Mismatch) {
	if h := m.rollback; h != nil {
		mismatches, h.Mismatches = h.Mismatches, nil
	}
	return mismatches
}
