package roomtest

import (
	"slices"
	"time"
)

// SleepServer puts the next tick off, as when the server's machine sleeps.
func (m *Match) SleepServer(d time.Duration) { m.tickAt += d }

// Overhear keeps every packet that the server sends from now on, by its client's name.
func (m *Match) Overhear() map[string][][]byte {
	packets := map[string][][]byte{}
	m.overhear = func(name string, packet []byte) { packets[name] = append(packets[name], slices.Clone(packet)) }
	return packets
}
