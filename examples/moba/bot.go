package moba

import (
	"math"
	"slices"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/room"
)

// What makes a bot beatable: it acts on a glimpse now and then, and aims a little off.
const (
	glimpseEvery = second / 4 // inputs
	aimError     = 0.16       // radians, to either side of a hero
	castChance   = 0.15       // at each glimpse of a hero
	weaveChance  = 0.15       // of a new row, at each glimpse
	voteDelay    = 2 * second // inputs
)

const (
	fleeBelow   = 0.3 // of its hit points
	returnAbove = 0.9
	standOff    = 6   // from the foremost foe
	weave       = 3.5 // to either side of the lane's middle
	elbowRoom   = 2   // that it leaves a friend
	towerMargin = 1.5 // that it keeps outside a tower's range
	heroAppeal  = 3   // a hero counts as this much nearer
)

// bot knows only what its session shows, fog and all. It counts time in inputs.
type bot struct {
	glimpseAt, shootAt, castAt, voteAt int
	row                                float64
	fleeing                            bool
}

// NewBot returns a player for `sametick dev`. It pushes the lane behind its
// minions, fights, shops, goes home when it is hurt, and votes for a rematch.
func NewBot() client.Bot { return new(bot).play }

func (b *bot) play(s *client.Session, random func() float64) {
	me, now := s.Me(), s.Telemetry().InputsSent
	if me == nil || now < b.glimpseAt {
		return
	}
	b.glimpseAt = now + glimpseEvery
	var board Board
	if s.Shared().Decode(&board) != nil {
		return
	}
	// A command fails only on a session that has ended or is flooded, and the next glimpse tries again.
	switch {
	case board.Phase != Over:
		b.voteAt = now + voteDelay
	case now >= b.voteAt:
		b.voteAt = now + voteDelay
		_ = s.Send("rematch", nil)
	}
	if board.Phase != Playing || me.HP == 0 || me.Int(stunField) > 0 {
		return
	}
	shop(s)
	b.walk(s, me, random)
	b.fight(s, me, now, random)
}

// shop buys whichever upgrade is cheaper.
func shop(s *client.Session) {
	var purse Purse
	if s.Private().Decode(&purse) != nil {
		return
	}
	item := "blade"
	if purse.Prices["plate"] < purse.Prices[item] {
		item = "plate"
	}
	if purse.Gold >= purse.Prices[item] {
		_ = s.Send("buy", Order{item})
	}
}

func (b *bot) walk(s *client.Session, me *client.Entity, random func() float64) {
	team, health := teamOf(&me.Fields), me.HP/me.Float(maxHPField)
	b.fleeing = health < fleeBelow || b.fleeing && health < returnAbove
	if b.row == 0 || random() < weaveChance || crowded(s, me, b.row) {
		b.row = spread(random, weave)
	}
	goal := room.Vec3{X: float64(forward(team) * frontLine(s, team)), Y: b.row}
	if b.fleeing {
		goal.X = fountain(team).X
		goal.Y /= 2
	}
	// The stick is held to ±1 on each axis, so it walks into its row first, clear of the ponds.
	to := goal.Sub(me.Position())
	s.Input.MoveX, s.Input.MoveY, s.Input.Buttons = float32(to.X/2), float32(to.Y/2), 0
	if math.Abs(to.X) > farSight {
		s.Input.Buttons = Dash
	}
}

// crowded says that a friend nearby is already in a row.
func crowded(s *client.Session, me *client.Entity, row float64) bool {
	spot := room.Vec3{X: float64(me.X), Y: row}
	return slices.ContainsFunc(s.Entities(), func(e client.Entity) bool {
		return e.Kind == heroKind && e.ID != me.ID && e.Flags == me.Flags && e.Position().Sub(spot).Length() < elbowRoom
	})
}

// frontLine is how far forward a team's hero may stand: short of the foremost
// foe, and out of the tower's range unless minions draw its fire.
func frontLine(s *client.Session, team int) float64 {
	line, covered := float64(towerPost), false
	for _, e := range s.Entities() {
		along := float64(forward(team) * float64(e.X))
		if isFoe(team, &e.Fields) {
			line = min(line, along-standOff)
		} else if e.Kind == minionKind && along > towerPost-towerRange {
			covered = true
		}
	}
	if !covered {
		return min(line, towerPost-towerRange-towerMargin)
	}
	return line
}

func (b *bot) fight(s *client.Session, me *client.Entity, now int, random func() float64) {
	target := choose(s, me)
	if target == nil {
		return
	}
	to := target.Position().Sub(me.Position())
	casting := target.Kind == heroKind && now >= b.castAt && random() < castChance
	if casting {
		// A bolt is not rewound: it meets the target where they will be, not where they are drawn.
		lag := s.Telemetry().ViewDelay + s.Telemetry().RoundTrip
		to = to.Add(target.Velocity().Scale(lag.Seconds() + float64(to.Length()/boltSpeed)))
	}
	yaw := math.Atan2(to.Y, to.X)
	if target.Kind == heroKind { // a bot that missed minions as often could never push the lane
		yaw += spread(random, aimError)
	}
	s.Input.Yaw = float32(yaw)
	direction := room.Aim(s.Input.Yaw, 0)
	switch aim := (Aim{DirX: direction.X, DirY: direction.Y}); {
	case casting:
		b.castAt = now + castCooldown
		_, _ = s.SendProjectiles("cast", aim, bolt(teamOf(&me.Fields), me.Position(), direction))
	case now >= b.shootAt:
		b.shootAt, aim.TargetID = now+shootCooldown, target.ID
		_ = s.Send("shoot", aim)
	}
}

// choose returns the nearest foe in range, with a liking for heroes, or nil.
func choose(s *client.Session, me *client.Entity) (target *client.Entity) {
	nearest, entities := math.Inf(1), s.Entities()
	for i := range entities {
		e := &entities[i]
		distance := e.Position().Sub(me.Position()).Length()
		if !isFoe(teamOf(&me.Fields), &e.Fields) || distance > shootRange+radiusOf(e.Kind) {
			continue
		}
		if e.Kind == heroKind {
			distance -= heroAppeal
		}
		if distance < nearest {
			target, nearest = e, distance
		}
	}
	return target
}

// spread is a random number, up to a width on either side of 0.
func spread(random func() float64, width float64) float64 {
	return float64(random()*(width+width)) - width
}
