package room

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/sametick/sametick/internal/value"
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

// checkSync is [door.Room]'s CheckSync.
func (r *Room) checkSync() error {
	const advice = "but under rollback every client has the whole room; do without it, or use authority"
	if r.config.Sync != Rollback {
		return nil
	}
	if r.sharing.private.IsValid() {
		return fmt.Errorf("%T has the field Private, %s", r.game, advice)
	}
	for _, p := range r.players {
		if len(p.private) > 0 && !isBlank(p.private) {
			return fmt.Errorf("player %s has private data, %s", p.ID, advice)
		}
	}
	for e := r.table.lists[amongAll].first; e != nil && r.table.restricted > 0; e = e.links[amongAll].next {
		if e.VisibleTo.restricted() {
			return fmt.Errorf("entity %q has a visibleTo, %s", e.ID(), advice)
		}
	}
	return nil
}

// isBlank is for what a script makes of private data that it has only looked at.
func isBlank(d Data) bool {
	node, _ := value.Parse(d, value.MessageDepth) // the room encoded it
	return node.Kind() == value.Null || node.Kind() == value.Object && len(node.Keys()) == 0
}
