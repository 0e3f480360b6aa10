package authority

import (
	"slices"
	"time"

	"github.com/sametick/sametick/room"
)

// Draw makes a first picture, for before the first Frame.
func (c *Client) Draw(now time.Duration) {
	c.replay()
	c.draw(now, 0)
}

func (c *Client) draw(now, elapsed time.Duration) {
	t := &c.Telemetry
	t.RoundTrip, _ = c.Link.RoundTrip()
	if t.Frames++; !c.timeline.advance(now, elapsed, t.RoundTrip) {
		t.FramesStarved++
	}
	t.Jitter, t.ViewDelay, t.Loss = c.timeline.clock.Jitter(), time.Duration(c.timeline.delay*float64(time.Second)), c.Link.Loss()
	c.seen, c.drawnSeq = c.timeline.view(), float64(c.own.sent-1)+c.pace.phase
	c.paint(elapsed)
}

// DrawAll ends OnlyOwnBody, and makes the last frame's picture again in full.
func (c *Client) DrawAll() {
	c.OnlyOwnBody = false
	c.replay()
	c.paint(0)
}

func (c *Client) paint(elapsed time.Duration) {
	c.flyShots(elapsed)
	c.drawn, c.me = c.drawn[:0], -1
	slots := c.mirror.slots
	if c.OnlyOwnBody {
		slots = slots[:ownHandle+1]
	}
	for handle, at := range slots {
		if e := at.entity; e != nil && !e.shadowed {
			c.drawn = slices.Grow(c.drawn, 1)[:len(c.drawn)+1] // drawEntity writes all of it
			c.drawEntity(e, &c.drawn[len(c.drawn)-1], elapsed)
			if handle == ownHandle {
				c.me = len(c.drawn) - 1
			}
		}
	}
	for _, shot := range c.shots {
		if shot.server == nil && !shot.lapsed {
			c.drawn = append(c.drawn, shot.EntityState)
			fly(&c.drawn[len(c.drawn)-1], shot.age.Seconds(), shot.offset)
		}
	}
}

func (c *Client) drawEntity(e *remote, out *room.EntityState, elapsed time.Duration) {
	out.ID, out.T0, out.G, out.Src = e.id, e.t0, e.g, e.src
	e.newest(&out.Fields, c.mirror.schema)
	switch {
	case e.t0 > 0:
		c.drawProjectile(e, out)
	case e == c.own.body && c.own.active():
		c.own.draw(&out.Fields, c.pace.phase, elapsed)
	default:
		c.timeline.draw(e, &out.Fields)
	}
}

// Entities are those of the last frame, and Me is the index of the own body among them, or -1.
func (c *Client) Entities() (entities []room.EntityState, me int) { return c.drawn, c.me }

// Ticks are the server's, as estimated at the last frame, and the one that was drawn.
func (c *Client) Ticks() (present, view float64) { return c.timeline.present, c.timeline.viewTick }

// Confirmed is what is final, which under this model is all that is drawn.
func (c *Client) Confirmed() (tick int, shared room.Data, entities []room.EntityState) {
	return int(c.timeline.viewTick), c.Shared, slices.Clone(c.drawn)
}

// Release does nothing: this client holds no room.
func (*Client) Release() {}
