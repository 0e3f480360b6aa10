package roomtest_test

import (
	"math"
	"testing"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
)

const (
	fire  = 1
	rifle = 2

	radius       = 0.6
	boltSpeed    = 20 // units a second
	boltCooldown = 10 // inputs
)

func bodies() room.Targets { return room.Targets{Kinds: []string{"player"}, Radius: radius} }

func bolt(from room.Vec3, yaw float32) room.Launch {
	return room.Launch{Kind: "bolt", From: from, Velocity: room.Aim(yaw, 0).Scale(boltSpeed)}
}

// aims are how far from a target's centre a rifle is pointed, in radii.
var aims = [...]float64{0, 0.9, -0.9, 1.1, -1.1}

// sport is how the marksmen move, and what they shoot at.
type sport struct {
	config  room.Config
	targets room.Targets
	eye     room.Vec3 // from the feet
	start   room.Vec3
	// move may add to the wandering.
	move client.Bot
	// point turns an input from an eye to so many radii beside a target's centre, if that can be shot at.
	point func(in *client.Input, eye room.Vec3, target *client.Entity, radii float64) bool
}

func topdown(tickHz int) sport {
	return sport{
		config: room.Config{TickHz: tickHz, Preset: room.Preset{Name: "topdown"}}, targets: bodies(),
		point: func(in *client.Input, eye room.Vec3, target *client.Entity, radii float64) bool {
			to := target.Position().Sub(eye)
			if to.Length() <= 3*radius {
				return false
			}
			in.Yaw = float32(math.Atan2(to.Y, to.X) + math.Asin(radii*radius/to.Length()))
			return true
		},
	}
}

type rifleShot struct {
	target string
	aim    float64
}

// marksman runs about, fires a bolt as often as the cooldown allows, and in
// between fires the rifle at someone as the last frame drew them.
type marksman struct {
	shots     map[int]rifleShot // by input
	predicted int               // the last input with a bolt
	holdFire  bool
	sport     *sport
}

func (m *marksman) play(s *client.Session, random func() float64) {
	wander(s, random)
	next, me := s.Telemetry().InputsSent+1, s.Me()
	s.Input.Buttons = 0
	switch {
	case m.holdFire || me == nil:
	case next%boltCooldown == 0:
		if s.Input.Buttons = fire; m.predicted != next {
			m.predicted = next
			if _, err := s.PredictProjectile(bolt(me.Position(), s.Input.Yaw)); err != nil {
				panic(err)
			}
		}
	case next%boltCooldown == boltCooldown/2:
		players := s.Players()
		target := find(s.Entities(), players[int(random()*float64(len(players)))].ID)
		delete(m.shots, next)
		if target == nil {
			return
		}
		if aim := aims[int(random()*float64(len(aims)))]; m.sport.point(&s.Input, me.Position().Add(m.sport.eye), target, aim) {
			s.Input.Buttons, m.shots[next] = rifle, rifleShot{target.ID, aim}
		}
	}
}

type tally struct{ of, count int }

func (t *tally) add(counts bool) {
	if t.of++; counts {
		t.count++
	}
}

func (t tally) percent() float64 { return 100 * float64(t.count) / float64(t.of) }

// shootingRange is the game's side of the marksmen.
type shootingRange struct {
	sport                 *sport
	marksmen              map[string]*marksman
	ready                 map[string]int
	centre, edge, outside tally
}

func (r *shootingRange) onInput(ctx *room.Ctx, p *room.Player, in room.Input) {
	if in.Held(fire) && in.Count >= r.ready[p.ID] {
		r.ready[p.ID] = in.Count + boltCooldown
		ctx.Projectiles.Launch(bolt(ctx.Entities.Get(p.ID).Position(), in.Yaw))
	}
	if !in.Held(rifle) {
		return
	}
	shot, aimed := r.marksmen[p.ID].shots[in.Seq]
	hit := false
	for _, h := range ctx.Rewind.Hitscan(ctx.Rewind.Origin().Add(r.sport.eye), room.Aim(in.Yaw, in.Pitch), 1e4, r.sport.targets) {
		hit = hit || h.Entity.ID() == shot.target
	}
	switch {
	case !aimed:
	case shot.aim == 0:
		r.centre.add(hit)
	case math.Abs(shot.aim) < 1:
		r.edge.add(hit)
	default:
		r.outside.add(hit)
	}
}

func flyBolts(ctx *room.Ctx) {
	for bolt := range ctx.Entities.All("bolt") {
		spent := ctx.Tick-bolt.T0() >= 30
		for _, hit := range ctx.Projectiles.Sweep(bolt, bodies()) {
			spent = spent || hit.Entity.Owner != bolt.Src()
		}
		if spent {
			ctx.Entities.Remove(bolt)
		}
	}
}

// wantGoodFeel plays a shooting match, and holds it to the figures that make a game feel local.
func wantGoodFeel(t *testing.T, sport sport, players int, length time.Duration, options roomtest.Options) {
	config := sport.config
	config.LagComp.Buttons = rifle
	dashes := options.Predict.Step != nil
	if dashes {
		config, sport.move = withDash(config), dashAbout
	}
	p := start(t, config, options)
	p.onJoin = func(ctx *room.Ctx, player *room.Player) { ctx.Entities.BodyOf(player).SetPosition(sport.start) }
	r := &shootingRange{sport: &sport, marksmen: map[string]*marksman{}, ready: map[string]int{}}
	var clients []*roomtest.Client
	var heard []*[]int
	for range players {
		c, m := p.Join("marksman"), &marksman{sport: &sport, shots: map[int]rifleShot{}}
		clients, heard, r.marksmen[c.ID()] = append(clients, c), append(heard, hearCounts(c)), m
	}
	for _, c := range clients {
		m := r.marksmen[c.ID()]
		c.Bot = func(s *client.Session, random func() float64) {
			if m.play(s, random); sport.move != nil {
				sport.move(s, random)
			}
		}
	}
	emitted, sent := p.countEvents(), 0
	emit := p.step
	p.onInput, p.step = r.onInput, func(ctx *room.Ctx) {
		if flyBolts(ctx); ctx.Tick%3 == 0 {
			emit(ctx)
		}
	}
	if dashes {
		p.onInput = func(ctx *room.Ctx, player *room.Player, in room.Input) {
			runDash(ctx, player, in)
			r.onInput(ctx, player, in)
		}
	}
	p.countCommands(&sent, length, clients...)
	p.step = flyBolts
	for _, m := range r.marksmen {
		m.holdFire = true
	}
	p.Run(3 * second)

	var corrections int
	var rejected, starved tally
	for i, c := range clients {
		got := c.Telemetry()
		corrections += got.Corrections + got.Snaps
		rejected = tally{rejected.of + got.ProjectilesPredicted, rejected.count + got.ProjectilesPredicted - got.ProjectilesConfirmed}
		starved = tally{starved.of + got.Frames, starved.count + got.FramesStarved}
		if dashes && c.Me().Int("dashes") < int(length/(3*second)) {
			t.Errorf("%s dashed only %d times", c.ID(), c.Me().Int("dashes"))
		}
		wantCounts(t, "events", *heard[i], *emitted)
		wantCounts(t, "commands", p.commands[c.ID()], sent)
	}
	t.Logf("corrections %d; rifle hits: centre %.2f%% of %d, edge %.2f%% of %d, outside %.2f%% of %d; shots rejected %d of %d; frames starved %.3f%%; %d events and %d commands a client, all in order",
		corrections, r.centre.percent(), r.centre.of, r.edge.percent(), r.edge.of, r.outside.percent(), r.outside.of,
		rejected.count, rejected.of, starved.percent(), *emitted, sent)
	if corrections != 0 {
		t.Error("a body that only its own input moves was corrected")
	}
	if !(r.centre.percent() >= 99 && r.edge.percent() >= 99 && r.outside.percent() <= 1) {
		t.Error("the rifle must hit 99% of what is on target, and at most 1% of what is not")
	}
	if rejected.percent() != 0 {
		t.Error("a shot that kept the cooldown was not confirmed")
	}
	if !(starved.percent() < 1) {
		t.Error("1% of frames or more had no state to draw toward")
	}
}

func TestTopdownFeelsLocalOnABadNetwork(t *testing.T) {
	for _, trip := range settings(50*ms, 150*ms, 250*ms) {
		t.Run(trip.String(), func(t *testing.T) {
			t.Parallel()
			wantGoodFeel(t, topdown(30), 10, marathon(5*time.Minute), roomtest.Options{Seed: 1, Network: rough(trip)})
		})
	}
}

func TestTopdownWithAStepAfterItFeelsLocalOnABadNetwork(t *testing.T) {
	for _, trip := range settings(50*ms, 150*ms, 250*ms) {
		t.Run(trip.String(), func(t *testing.T) {
			t.Parallel()
			wantGoodFeel(t, topdown(30), 10, marathon(5*time.Minute), roomtest.Options{Seed: 1, Network: rough(trip), Predict: client.Prediction{Step: dash}})
		})
	}
}

func TestTheSlowestAndFastestRoomsFeelLocal(t *testing.T) {
	t.Run("10 Hz", func(t *testing.T) {
		wantGoodFeel(t, topdown(10), 4, time.Minute, roomtest.Options{Seed: 1, Network: roomtest.Network{Latency: 25 * ms, Jitter: 20 * ms, Loss: 1}})
	})
	t.Run("128 Hz", func(t *testing.T) {
		wantGoodFeel(t, topdown(128), 4, marathon(20*second), roomtest.Options{Seed: 1, Network: rough(250 * ms), FrameHz: 240})
	})
}
