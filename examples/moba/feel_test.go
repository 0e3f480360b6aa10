package moba_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/examples/moba"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
)

// The rules that an honest client keeps.
const (
	heroRadius    = 0.7
	shootRange    = 7.5
	shootCooldown = 10  // inputs
	castCooldown  = 100 // inputs
	boltSpeed     = 16
)

// aims are how far from a target's centre a shot is pointed, in radii.
var aims = [...]float64{0, 0.9, -0.9, 1.1, -1.1}

func rough(roundTrip time.Duration) roomtest.Network {
	return roomtest.Network{Latency: roundTrip / 2, Jitter: 20 * ms, Loss: 5, Duplicate: 5, Reorder: 5}
}

type attempt struct {
	aim      float64
	dirX     float32
	dirY     float32
	targetID string
}

// marksman runs and dashes about the middle, and fires both weapons as often as
// their cooldowns allow, at enemies as the last frame drew them.
type marksman struct {
	t                       *testing.T
	turnAt, shootAt, castAt int
	holdFire                bool
	sent                    []attempt
	dashes                  int
	dashing                 bool

	// What came back: each own Shot and whom it hit, and the referee's count.
	shots  []moba.Shot
	struck map[int]string
	counts []int
}

func (m *marksman) listen(c *roomtest.Client) {
	c.On("Shot", func(e client.Event) {
		if shot := decode[moba.Shot](m.t, e.Data); shot.AttackerID == c.ID() {
			m.shots = append(m.shots, shot)
		}
	})
	c.On("Hit", func(e client.Event) {
		if hit := decode[moba.Hit](m.t, e.Data); hit.AttackerID == c.ID() && hit.Weapon == moba.Shoot {
			m.struck[len(m.shots)-1] = hit.TargetID
		}
	})
	c.On("ShootRejected", func(e client.Event) { m.t.Errorf("rejected: %+v", decode[moba.ShootRejected](m.t, e.Data)) })
	c.On("count", func(e client.Event) { m.counts = append(m.counts, decode[int](m.t, e.Data)) })
}

func (m *marksman) play(s *client.Session, random func() float64) {
	me, now := s.Me(), s.Telemetry().InputsSent
	was := m.dashing
	if m.dashing = me.Int("dash") > 0; m.dashing && !was {
		m.dashes++
	}
	if now >= m.turnAt {
		m.turnAt = now + 1 + int(random()*12)
		s.Input = client.Input{MoveX: float32(2*random()-1) - me.X/12, MoveY: float32(2*random()-1) - me.Y/16, Yaw: float32(7 * random())}
		if random() < 0.3 {
			s.Input.Buttons = moba.Dash
		}
	}
	if m.holdFire {
		return
	}
	var err error
	if now >= m.castAt {
		m.castAt = now + castCooldown
		way := room.Aim(s.Input.Yaw, 0)
		_, err = s.SendProjectiles("cast", moba.Aim{DirX: way.X, DirY: way.Y}, room.Launch{Kind: "bolt", From: me.Position(), Velocity: way.Scale(boltSpeed)})
	}
	for _, e := range s.Entities() {
		to := e.Position().Sub(me.Position())
		if now >= m.shootAt && err == nil && e.Kind == "hero" && e.Flags != me.Flags && to.Length() > 3*heroRadius && to.Length() < shootRange-heroRadius {
			aim := aims[int(random()*float64(len(aims)))]
			way := room.Aim(float32(math.Atan2(to.Y, to.X)+math.Asin(aim*heroRadius/to.Length())), 0)
			m.shootAt, m.sent = now+shootCooldown, append(m.sent, attempt{aim, float32(way.X), float32(way.Y), e.ID})
			err = s.Send("shoot", moba.Aim{DirX: way.X, DirY: way.Y, TargetID: e.ID})
		}
	}
	if err != nil {
		m.t.Fatal(err)
	}
}

type tally struct{ of, count int }

func (t *tally) add(counts bool) {
	if t.of++; counts {
		t.count++
	}
}

func (t tally) percent() float64 { return 100 * float64(t.count) / float64(t.of) }

// shrugOff undoes each tick's wounds and stuns, so that only a hero's own input moves it.
func shrugOff(ctx *room.Ctx) {
	for _, p := range ctx.Players {
		hero := ctx.Entities.BodyOf(p)
		hero.HP, p.Frozen = 1000, false
		hero.SetInt("stun", 0)
	}
}

func wantGoodFeel(t *testing.T, roundTrip, length time.Duration) {
	s := open(t, roomtest.Options{Seed: 1, Network: rough(roundTrip), Options: options{"towerHp": 100_000, "seconds": 3600}})
	var clients []*roomtest.Client
	var marksmen []*marksman
	for range 10 {
		clients, marksmen = append(clients, s.Join("marksman")), append(marksmen, &marksman{t: t, struck: map[int]string{}})
	}
	s.runTo(moba.Playing, 10*second)
	s.Run(second)
	var before []client.Telemetry
	for i, c := range clients {
		marksmen[i].listen(c)
		c.Bot, before = marksmen[i].play, append(before, c.Telemetry())
	}
	var counted []int
	s.game.AfterStep = func(ctx *room.Ctx) {
		if shrugOff(ctx); ctx.Tick%3 == 0 {
			ctx.Emit("count", len(counted))
			counted = append(counted, len(counted))
		}
	}
	s.Run(length)
	s.game.AfterStep = shrugOff
	for _, m := range marksmen {
		m.holdFire = true
	}
	s.Run(3 * second)

	var corrections, dashes int
	var centre, edge, outside, rejected, starved tally
	for i, m := range marksmen {
		got := clients[i].Telemetry()
		corrections += got.Corrections + got.Snaps - before[i].Corrections - before[i].Snaps
		dashes += m.dashes
		rejected = tally{rejected.of + got.ProjectilesPredicted, rejected.count + got.ProjectilesPredicted - got.ProjectilesConfirmed}
		starved = tally{starved.of + got.Frames, starved.count + got.FramesStarved}
		if !slices.Equal(m.counts, counted) {
			t.Errorf("of %d events, %d came, or not in order", len(counted), len(m.counts))
		}
		if !slices.EqualFunc(m.sent, m.shots, func(a attempt, b moba.Shot) bool {
			return math.Hypot(float64(a.dirX-b.DirX), float64(a.dirY-b.DirY)) < 1e-6
		}) {
			t.Fatalf("of %d commands, %d ran, or not in order", len(m.sent), len(m.shots))
		}
		for n, shot := range m.sent {
			switch hit := m.struck[n] == shot.targetID; {
			case shot.aim == 0:
				centre.add(hit)
			case math.Abs(shot.aim) < 1:
				edge.add(hit)
			default:
				outside.add(hit)
			}
		}
	}
	t.Logf("corrections %d, with %d dashes; hits: centre %.2f%% of %d, edge %.2f%% of %d, outside %.2f%% of %d; bolts rejected %d of %d; frames starved %.3f%%",
		corrections, dashes, centre.percent(), centre.of, edge.percent(), edge.of, outside.percent(), outside.of, rejected.count, rejected.of, starved.percent())
	if corrections != 0 || dashes == 0 {
		t.Error("heroes must dash, and never be corrected")
	}
	if !(centre.percent() >= 99 && edge.percent() >= 99 && outside.percent() <= 1) {
		t.Error("shots must hit 99% of what is on target, and at most 1% of what is not")
	}
	if rejected.percent() != 0 {
		t.Error("a bolt that kept the cooldown was not confirmed")
	}
	if !(starved.percent() < 1) {
		t.Error("1% of frames or more had no state to draw toward")
	}
}

func TestHeroesFeelLocalOnABadNetwork(t *testing.T) {
	trips, length := []time.Duration{50 * ms, 150 * ms, 250 * ms}, 5*time.Minute
	if brief {
		trips, length = trips[:1], 30*second
	}
	for _, trip := range trips {
		t.Run(trip.String(), func(t *testing.T) {
			t.Parallel()
			wantGoodFeel(t, trip, length)
		})
	}
}
