package rollback

import (
	"bytes"
	"slices"
	"time"

	"github.com/sametick/sametick/internal/backstage"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/room"
)

// catchUpRate is how fast a picture that the prediction window has held back follows the clock again.
const catchUpRate = 1.06

// Draw makes a first picture, for before the first Frame.
func (c *Client) Draw(now time.Duration) {
	if c.frameAt = now; c.confirmed != nil && !c.released {
		c.showConfirmed()
	}
}

func (c *Client) draw(elapsed time.Duration) {
	c.Telemetry.Frames++
	switch {
	case c.confirmed == nil:
		c.shown, c.view = c.told, 1
	case c.predicts:
		c.predict(elapsed)
	case c.stale:
		c.showConfirmed()
	}
}

func (c *Client) showConfirmed() {
	c.picture.take(c.confirmed, c.Welcome.Player, false)
	c.picture.aim(1, time.Hour, &c.Telemetry)
	c.shown, c.view, c.stale = c.confirmed.Tick(), 1, c.predicts
	c.showData(c.confirmed)
}

// predict runs the predicted room up to the tick that the clock is in, from the
// confirmed room if that has changed. The picture is between that tick and the one before.
func (c *Client) predict(elapsed time.Duration) {
	const almost = 0.999
	r, base, me := c.predicted, c.confirmed.Tick(), c.Welcome.Player
	last := base + c.confirmed.Config().Rollback.MaxPrediction
	wanted := c.pace.clock - float64(c.inputDelay())
	if wanted > float64(last)+almost {
		wanted = float64(last) + almost
		c.Telemetry.FramesStarved++
	}
	was := float64(c.shown) + min(c.view, almost)
	at := max(was, float64(base), min(wanted, max(was+catchUpRate*c.pace.ticks(elapsed.Seconds()), wanted-c.pace.large())))
	at = min(at, float64(last)+almost)
	target := int(at)
	if c.stale {
		if err := r.CopyFrom(c.confirmed); err != nil {
			c.fail(err)
			return
		}
		c.stale = false
		c.Telemetry.Rollbacks++
		c.effects.beginRun()
		if c.shown >= base {
			c.runTo(min(c.shown, target))
			c.picture.take(r, me, true)
		}
	}
	for tick := max(c.shown+1, target-1, base); tick <= target; tick++ {
		c.runTo(tick)
		c.picture.take(r, me, false)
	}
	c.effects.endRun()
	c.shown, c.view, c.Telemetry.TicksAhead = target, at-float64(target), target-base
	c.picture.aim(c.view, elapsed, &c.Telemetry)
	c.showData(r)
}

// runTo steps the predicted room up to a tick, or until it closes.
func (c *Client) runTo(tick int) {
	for next := c.predicted.Tick() + 1; next <= tick; next++ {
		c.effects.guess(next, c.predicted.Step(c.guessFrame(next)).Events)
	}
}

// guessFrame has each other player do what they last did, and nobody come or go.
func (c *Client) guessFrame(tick int) *room.Frame {
	r, f, base := c.predicted, &c.guess, c.confirmed.Tick()
	players := r.Players()
	f.Predicted, f.Turns = true, slices.Grow(f.Turns[:0], len(players))[:len(players)]
	for i, p := range players {
		turn, in := &f.Turns[i], c.lastInput(base, p.ID)
		turn.Player, turn.Away, turn.Commands = p.ID, p.Away, turn.Commands[:0]
		if p.ID == c.Welcome.Player {
			if own := c.inputAt(tick); own != nil {
				own.Read(&in)
			}
			for _, own := range c.commands {
				if max(own.tick, base+1) == tick {
					turn.Commands = append(turn.Commands, own.Command)
				}
			}
		}
		in.Seq = backstage.Of(r).Inputs(p) + 1
		turn.Inputs = append(turn.Inputs[:0], in)
	}
	return f
}

func (c *Client) lastInput(tick int, player string) room.Input {
	if last := c.log.at(tick); last != nil {
		for i := range last.frame.Turns {
			if turn := &last.frame.Turns[i]; turn.Player == player && len(turn.Inputs) > 0 {
				return turn.Inputs[0]
			}
		}
	}
	return room.Input{}
}

// showData passes on a room's shared data and players, if they have changed.
func (c *Client) showData(r *room.Room) {
	if !bytes.Equal(c.Shared, r.Shared()) {
		c.Shared = slices.Clone(r.Shared())
	}
	players := r.Players()
	same := slices.EqualFunc(c.roster, players, func(known netcode.Player, p *room.Player) bool { return known == netcode.PlayerOf(p) })
	// A room that has closed has none, and the last list is worth more to a page.
	if same || len(players) == 0 && (c.released || !c.Welcome.Spectator) {
		return
	}
	c.roster = make([]netcode.Player, len(players))
	for i, p := range players {
		c.roster[i] = netcode.PlayerOf(p)
	}
	c.Listener.Players(c.roster)
}
