package authority

import (
	"math"
	"slices"
	"time"

	"github.com/sametick/sametick/internal/backstage"
	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/room"
)

const (
	// A predicted shot that the server has not spoken of goes after this long, or two round trips.
	shotPatience = 600 * time.Millisecond
	// leadRate is how much slower an own shot flies until the server's has caught up with it.
	leadRate = 0.2
	// maxShots bounds the predicted shots of a client whose inputs are stuck.
	maxShots = 1024
)

// ownShot is a projectile that the client predicted. It is drawn from the
// prediction until the server's arrives, and then eased onto that one.
type ownShot struct {
	room.EntityState
	shot  backstage.Shot
	age   time.Duration
	begun bool // it has been drawn once
	// lapsed is for a command's shot that is drawn no more. The verdict is reliable, so it waits for that to be counted.
	lapsed bool
	// judgedAt is the tick as of which the server is known to have launched it, or 0.
	judgedAt int

	server *remote
	t0     int                 // of the server's
	lead   float64             // seconds by which it is drawn ahead of the server's
	offset [field.Axes]float64 // and how far beside it
}

// Predict draws a projectile that the game will launch for the next input, and
// returns the id that the launch will get.
func (c *Client) Predict(launch room.Launch) (string, error) {
	if err := c.CheckLaunch(launch); err != nil {
		return "", err
	}
	shot := backstage.Shot{Player: c.Welcome.Player, Number: c.own.sent + 1}
	for _, other := range c.shots {
		if !other.shot.Command && other.shot.Number == shot.Number {
			shot.Index++
		}
	}
	c.predict(launch, shot)
	return shot.ID(), nil
}

func (c *Client) predict(launch room.Launch, shot backstage.Shot) {
	if len(c.shots) == maxShots {
		return
	}
	s := &ownShot{shot: shot}
	s.Fields = room.Fields{Kind: launch.Kind, Cap: 1, HP: launch.HP, Flags: launch.Flags, Data: launch.Data}
	field.CustomOf(&s.X).Schema = c.mirror.schema
	s.SetPosition(launch.From)
	s.SetVelocity(launch.Velocity)
	s.ID, s.T0, s.G, s.Src = shot.ID(), max(1, int(c.timeline.present)), float32(launch.G), c.Welcome.Player
	c.shots = append(c.shots, s)
	c.Telemetry.ProjectilesPredicted++
}

// judge takes the server's word, as of a tick, on how many launches a shot's
// input or command made. It says whether the shot was refused.
func (c *Client) judge(s *ownShot, tick, launches int) (refused bool) {
	if s.judgedAt = tick; s.shot.Index >= launches {
		c.Telemetry.ProjectilesRejected++
		return true
	}
	c.Telemetry.ProjectilesConfirmed++
	return false
}

// judgeCommand takes that word for a command. Verdicts come in order, so an
// earlier command that has had none was dropped.
func (c *Client) judgeCommand(tick, number, launches int) {
	c.shots = slices.DeleteFunc(c.shots, func(s *ownShot) bool {
		switch {
		case !s.shot.Command || s.judgedAt > 0 || s.shot.Number > number:
			return false
		case s.shot.Number < number:
			return c.judge(s, tick, 0)
		}
		return c.judge(s, tick, launches)
	})
}

// judgeShots takes it for the inputs that a state says were applied.
func (c *Client) judgeShots(news *state) {
	c.shots = slices.DeleteFunc(c.shots, func(s *ownShot) bool {
		if s.judgedAt == 0 && !s.shot.Command && s.shot.Number <= c.own.applied {
			launches := 0
			if i := slices.IndexFunc(news.shots, func(n shotCount) bool { return c.own.applied-n.seq == s.shot.Number }); i >= 0 {
				launches = news.shots[i].count
			}
			if c.judge(s, news.tick, launches) {
				return true
			}
		}
		// An own shot is in every complete state until it is acknowledged. So one
		// that is missing has hit something already.
		return s.judgedAt > 0 && news.tick >= s.judgedAt && news.complete && c.mirror.byID[s.ID] == nil
	})
}

// flyShots moves the own shots on, and forgets those that need no more care.
func (c *Client) flyShots(elapsed time.Duration) {
	trip, _ := c.Link.RoundTrip()
	c.shots = slices.DeleteFunc(c.shots, func(shot *ownShot) bool {
		if shot.begun {
			shot.age += elapsed
		}
		shot.begun = true
		server := c.mirror.byID[shot.ID]
		switch {
		case shot.lapsed:
			return shot.judgedAt > 0
		case shot.server != nil:
			shot.lead -= math.Copysign(min(math.Abs(shot.lead), leadRate*elapsed.Seconds()), shot.lead)
			netcode.Fade(&shot.offset, elapsed)
			return shot.judgedAt > 0 && (server != shot.server || server.t0 != shot.t0 || shot.lead == 0 && shot.offset == [field.Axes]float64{})
		case server != nil:
			c.takeOver(shot, server)
		case shot.age > max(shotPatience, 2*trip):
			if shot.lapsed = shot.shot.Command && shot.judgedAt == 0; shot.judgedAt == 0 && !shot.lapsed {
				c.Telemetry.ProjectilesRejected++
			}
			return !shot.lapsed
		}
		return false
	})
}

// takeOver hands a prediction to the server's projectile, where it is.
func (c *Client) takeOver(shot *ownShot, server *remote) {
	shot.server, shot.t0 = server, server.t0
	if server.src != c.Welcome.Player { // it has already been launched again
		return
	}
	shot.lead = shot.age.Seconds() - c.flown(server)
	c.Telemetry.LastProjectileLead = time.Duration(shot.lead * float64(time.Second))
	predicted := field.Flown(field.Of(&shot.X).Body(), shot.G, shot.age.Seconds())
	apart := predicted.Sub(field.Flown(server.samples.Back().stored.Body(), server.g, shot.age.Seconds()))
	shot.offset = [field.Axes]float64{apart.X, apart.Y, apart.Z}
}

// flown is the seconds that a projectile has flown at the server's present.
func (c *Client) flown(e *remote) float64 {
	return (c.timeline.present - float64(e.t0)) / c.timeline.tickHz
}

// drawProjectile moves a launch, which out holds, to the server's present.
func (c *Client) drawProjectile(e *remote, out *room.EntityState) {
	seconds, offset := c.flown(e), [field.Axes]float64{}
	if e.src == c.Welcome.Player {
		if i := slices.IndexFunc(c.shots, func(shot *ownShot) bool { return shot.server == e && shot.t0 == e.t0 }); i >= 0 {
			seconds, offset = seconds+c.shots[i].lead, c.shots[i].offset
		}
	}
	fly(out, max(0, seconds), offset)
}

func fly(e *room.EntityState, seconds float64, offset [field.Axes]float64) {
	field.Fly(field.Of(&e.X).Body(), e.G, seconds, offset)
}
