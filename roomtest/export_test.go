package roomtest

import (
	"slices"
	"time"

	"github.com/sametick/sametick/internal/netcode/rollback"
	"github.com/sametick/sametick/room"
)

// SleepServer puts the next tick off, as when the server's machine sleeps.
func (m *Match) SleepServer(d time.Duration) { m.tickAt += d }

// Overhear keeps every packet that the server sends from now on, by its client's name.
func (m *Match) Overhear() map[string][][]byte {
	packets := map[string][][]byte{}
	m.overhear = func(name string, packet []byte) { packets[name] = append(packets[name], slices.Clone(packet)) }
	return packets
}

// EachConfirmed shows the room of a client under rollback after each of its confirmed steps.
func (c *Client) EachConfirmed(visit func(*room.Room)) {
	c.core.Model.(*rollback.Client).Stepped = visit
}
