package arena

import (
	"math"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/room"
)

// What makes a bot beatable: it acts on an old glimpse, aims a little off, and turns no faster than a hand.
const (
	quickestReaction = 6    // inputs between two glimpses
	slowestReaction  = 12   // inputs
	aimError         = 0.14 // radians, to either side
	turnRate         = 0.2  // radians an input
	onTarget         = 0.1  // radians within which it pulls the trigger
)

const (
	sight       = 12   // units within which it shoots: about what a player's screen shows
	closestDuel = 5    // units; each leg of a duel keeps a distance between these two
	widestDuel  = 10   // units
	duelSlack   = 3    // units off that distance at which it closes or retreats at full speed
	wallMargin  = 3    // units from the edge at which it starts to turn back
	loyalty     = 0.6  // its present target counts as this much of its real distance
	turnChance  = 0.25 // of a new leg, at each glimpse
	restChance  = 0.4  // of holding its fire until the next glimpse
	rifleChance = 0.07 // of using the rifle until the next glimpse
)

// bot counts time in inputs, so that it plays alike at any frame rate.
type bot struct {
	inputs, nextGlimpse int
	target              string
	aim                 float64 // the yaw that it is turning toward
	weapon              uint32
	strafe              float64 // 1 circles its target one way, and -1 the other
	distance            float64
}

// NewBot returns an opponent for `sametick dev`. It chases the nearest player,
// circles them, leads its bolts, and now and then uses the rifle.
func NewBot() client.Bot { return new(bot).play }

func (b *bot) play(s *client.Session, random func() float64) {
	me := s.Me()
	if me == nil {
		return
	}
	inputs := s.Telemetry().InputsSent
	if inputs >= b.nextGlimpse {
		b.nextGlimpse = inputs + int(between(random, quickestReaction, slowestReaction))
		b.glimpse(s, me, random)
	}
	reach := float64(turnRate * float64(inputs-b.inputs))
	b.inputs = inputs
	off := math.Remainder(b.aim-float64(s.Input.Yaw), 2*math.Pi)
	s.Input.Yaw = float32(math.Remainder(float64(s.Input.Yaw)+max(-reach, min(reach, off)), 2*math.Pi))
	s.Input.Buttons = 0
	if math.Abs(off) < onTarget {
		s.Input.Buttons = b.weapon
	}
}

// glimpse settles where to walk, where to aim and what to fire until the next one.
func (b *bot) glimpse(s *client.Session, me *client.Entity, random func() float64) {
	if b.strafe == 0 || random() < turnChance {
		b.strafe, b.distance = math.Copysign(1, between(random, -1, 1)), between(random, closestDuel, widestDuel)
	}
	b.weapon = 0
	target := b.choose(s, me)
	if target == nil {
		b.walk(s, me.Position(), room.Vec3{})
		return
	}
	b.target = target.ID
	b.walk(s, me.Position(), target.Position())

	to := target.Position().Sub(me.Position())
	switch luck := random(); {
	case to.Length() > sight || luck < restChance:
	case luck < restChance+rifleChance:
		b.weapon = Rifle
	default:
		b.weapon = Fire
	}
	if b.weapon != Rifle {
		// A bolt is not rewound: it meets the target where they will be, not where they are drawn.
		lag := s.Telemetry().ViewDelay + s.Telemetry().RoundTrip
		to = to.Add(target.Velocity().Scale(lag.Seconds() + to.Length()/boltSpeed))
	}
	b.aim = math.Atan2(to.Y, to.X) + between(random, -aimError, aimError)
}

// choose returns the nearest body whose player is not away, or nil.
func (b *bot) choose(s *client.Session, me *client.Entity) (target *client.Entity) {
	nearest := math.Inf(1)
	entities := s.Entities()
	for i := range entities {
		e := &entities[i]
		if e.Kind != "player" || e.ID == me.ID || away(s, e.Owner) {
			continue
		}
		distance := e.Position().Sub(me.Position()).Length()
		if e.ID == b.target {
			distance *= loyalty
		}
		if distance < nearest {
			target, nearest = e, distance
		}
	}
	return target
}

func away(s *client.Session, id string) bool {
	for _, p := range s.Players() {
		if p.ID == id {
			return p.Away
		}
	}
	return false
}

// walk circles a point at the leg's distance, and keeps off the walls.
func (b *bot) walk(s *client.Session, from, around room.Vec3) {
	to := around.Sub(from)
	ahead := room.Aim(float32(math.Atan2(to.Y, to.X)), 0)
	side := room.Vec3{X: -ahead.Y, Y: ahead.X}
	closing := max(-1, min(1, (to.Length()-b.distance)/duelSlack))
	stick := ahead.Scale(closing).Add(side.Scale(b.strafe)).Sub(room.Vec3{X: intoWall(from.X), Y: intoWall(from.Y)})
	if length := stick.Length(); length > 1 {
		stick = stick.Scale(1 / length)
	}
	s.Input.MoveX, s.Input.MoveY = float32(stick.X), float32(stick.Y)
}

// intoWall is how far a coordinate is into the margin along the walls, with its sign.
func intoWall(v float64) float64 { return math.Copysign(max(0, math.Abs(v)-(edge-wallMargin)), v) }

func between(random func() float64, low, high float64) float64 {
	return low + float64(random()*(high-low))
}
