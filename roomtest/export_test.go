package roomtest

import "time"

// SleepServer puts the next tick off, as when the server's machine sleeps.
func (m *Match) SleepServer(d time.Duration) { m.tickAt += d }
