package room

import (
	"cmp"
	"errors"
	"fmt"
)

// Sync is a way to keep a room's players in step.
type Sync string

// The sync models.
const (
	// Authority runs the game on the server alone, which sends state and events.
	Authority Sync = "authority"
	// Rollback runs the game on every machine, and sends only frames.
	Rollback Sync = "rollback"
)

// longestPredictionMs is how far a client may run ahead of the confirmed tick.
const longestPredictionMs = 400

// RollbackConfig is in ticks.
type RollbackConfig struct {
	// InputDelay holds each input back, so that less is guessed. It is up to 400 ms, and the default is 0.
	InputDelay int
	// MaxPrediction is how far a client may run ahead of the confirmed tick. The default, and the most, is 400 ms.
	MaxPrediction int
}

func (c *Config) resolveSync() error {
	longest := longestPredictionMs * c.TickHz / 1000
	c.Sync, c.Rollback.MaxPrediction = cmp.Or(c.Sync, Authority), cmp.Or(c.Rollback.MaxPrediction, longest)
	switch {
	case c.Sync != Authority && c.Sync != Rollback:
		return fmt.Errorf("config.Sync is %.80q; choose from %s, %s", c.Sync, Authority, Rollback)
	case c.Sync == Rollback && c.ViewRadius > 0:
		return errors.New("config.ViewRadius is set, but under rollback every client has the whole room; leave it out, or use authority")
	case c.Sync == Rollback:
		c.LagComp = LagComp{} // every machine shoots at the same tick
	}
	return errors.Join(
		within("config.Rollback.InputDelay", c.Rollback.InputDelay, 0, longest),
		within("config.Rollback.MaxPrediction", c.Rollback.MaxPrediction, 1, longest),
	)
}
