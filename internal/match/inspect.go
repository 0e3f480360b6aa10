package match

import (
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/transport"
)

// Traffic is all that its connections have carried.
func (m *Match[K]) Traffic() transport.Traffic { return m.inbox.traffic }

// Peers gives the seats that are neither ending nor ended, spectators' too.
func (m *Match[K]) Peers(yield func(*netcode.Seat) bool) {
	for _, mb := range m.members {
		if !mb.peer.Going() && !yield(mb.peer) {
			return
		}
	}
}
