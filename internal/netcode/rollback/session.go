package rollback

import (
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/collide"
)

// What a session asks of either model, where this one has little to do.

// Entities are those of the last frame, and Me is the index of the own body among them, or -1.
func (c *Client) Entities() (entities []room.EntityState, me int) {
	return c.picture.paint(), c.picture.me
}

// DrawAll has nothing more to draw.
func (c *Client) DrawAll() { c.OnlyOwnBody = false }

// Ticks are the predicted one, and the one that was drawn.
func (c *Client) Ticks() (present, view float64) {
	return float64(c.shown), float64(c.shown-1) + c.view
}

// SetPrediction can turn prediction off. The game's own step is not needed, since the whole game runs.
func (c *Client) SetPrediction(_ func(*room.Fields, room.Input, float64, *collide.World), _ []string, off bool) error {
	c.predicts = c.predicts && !off
	return nil
}

// Unpredicted says why the own body is not predicted, and is empty if it is.
func (c *Client) Unpredicted() (reason string) {
	switch {
	case c.Welcome.Spectator:
		return "spectator"
	case !c.predicts:
		return "disabled"
	case c.picture.me < 0:
		return "no_body"
	}
	return ""
}

// World returns that of the room that is drawn, and its hash.
func (c *Client) World() (world *collide.World, roomHash uint32) {
	if c.predicts && c.Telemetry.Rollbacks > 0 {
		world = c.predicted.Config().World
	} else if c.confirmed != nil {
		world = c.confirmed.Config().World
	}
	return world, world.Hash()
}

// SetWorld does nothing: the game has its own.
func (*Client) SetWorld(*collide.World) {}

// AwaitsWorld says that the first snapshot is on its way.
func (c *Client) AwaitsWorld() bool { return c.incoming != nil && !c.Ready() }
