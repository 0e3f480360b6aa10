package roomtest_test

import (
	"slices"
	"testing"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
)

func launchOnFire(ctx *room.Ctx, p *room.Player, in room.Input) {
	if in.Held(fire) {
		ctx.Projectiles.Launch(bolt(ctx.Entities.Get(p.ID).Position(), in.Yaw))
	}
}

// shoot predicts a bolt along +x, and presses fire for one input.
func (p *play) shoot(c *roomtest.Client) (id string) {
	p.t.Helper()
	id, err := c.PredictProjectile(bolt(c.Me().Position(), 0))
	if err != nil {
		p.t.Fatal(err)
	}
	p.press(c, fire)
	return id
}

func (p *play) press(c *roomtest.Client, buttons uint32) {
	sent := c.Telemetry().InputsSent
	c.Input.Buttons = buttons
	p.RunUntil(second, func() bool { return c.Telemetry().InputsSent > sent })
	c.Input.Buttons = 0
}

// wantOneSmoothBolt looks at every frame for one bolt, which flies along +x at about its speed.
func (p *play) wantOneSmoothBolt(c *roomtest.Client, id string, d time.Duration) {
	p.t.Helper()
	x := drawn(c, id).X
	p.watch(c, d, func() {
		e := drawn(c, id)
		if e == nil || len(c.Entities()) != len(c.Players())+1 {
			p.t.Fatalf("at %v the picture is %v", p.Now(), c.Entities())
		}
		if share := (e.X - x) * 60 / boltSpeed; share < 0.3 || share > 1.5 {
			p.t.Fatalf("at %v the bolt went from %v to %v in a frame", p.Now(), x, e.X)
		}
		x = e.X
	})
}

func wantShots(t *testing.T, c *roomtest.Client, confirmed, rejected int) {
	t.Helper()
	if got := c.Telemetry(); got.ProjectilesConfirmed != confirmed || got.ProjectilesRejected != rejected {
		t.Fatalf("%d shots confirmed and %d rejected; want %d and %d", got.ProjectilesConfirmed, got.ProjectilesRejected, confirmed, rejected)
	}
}

func shooter(t *testing.T, options roomtest.Options) (*play, *roomtest.Client) {
	p := start(t, field(), options)
	p.onInput = launchOnFire
	c := p.Join("ann")
	p.Run(3 * second)
	return p, c
}

func TestAPredictedShotLeavesAtOnceAndNeverJumpsBack(t *testing.T) {
	for seed := range uint64(20) {
		p, c := shooter(t, roomtest.Options{Seed: seed, Network: rough(time.Duration(50+10*seed) * ms)})
		c.Input.MoveX = float32(seed%3) - 1
		p.Run(second)
		p.wantOneSmoothBolt(c, p.shoot(c), 3*second)
		wantShots(t, c, 1, 0)
	}
}

func TestACorrectionWhileAPredictedShotFliesLeavesOneShot(t *testing.T) {
	p, c := shooter(t, roomtest.Options{Network: steady(200 * ms)})
	id := p.shoot(c)
	p.once = func(ctx *room.Ctx) { ctx.Entities.Get(c.ID()).Y++ }
	p.wantOneSmoothBolt(c, id, 2*second)
	if wantShots(t, c, 1, 0); c.Telemetry().Corrections != 1 || !near(drawn(c, id).Y, 1, 1e-3) {
		t.Fatalf("after %d corrections the bolt is at %v", c.Telemetry().Corrections, drawn(c, id).Position())
	}
}

func TestEveryoneDrawsAProjectileAtTheServersPresent(t *testing.T) {
	p, ann := shooter(t, roomtest.Options{Network: steady(200 * ms)})
	bob := p.Join("bob")
	p.Run(2 * second)
	id := p.shoot(ann)
	p.Run(2 * second)
	tick := p.do(func(*room.Ctx) {})
	want := float32(tick-p.stored(id).T0) / 30 * boltSpeed
	for _, c := range []*roomtest.Client{ann, bob} {
		if got := drawn(c, id); !near(got.X, want, boltSpeed/30.0) || got.Src != ann.ID() {
			t.Errorf("%s draws %s's bolt at %v, over a tick from the server's %v", c.ID(), got.Src, got.X, want)
		}
	}
}

func TestARefusedShotVanishesWithTheServersAnswer(t *testing.T) {
	p, c := shooter(t, roomtest.Options{Network: steady(100 * ms)})
	p.onInput = nil
	id := p.shoot(c)
	if p.Run(80 * ms); drawn(c, id) == nil {
		t.Fatal("the prediction is not drawn")
	}
	if p.Run(120 * ms); drawn(c, id) != nil {
		t.Fatal("the prediction outlived its refusal")
	}
	wantShots(t, c, 0, 1)
}

func TestAPointBlankHitIsNotTakenForARefusal(t *testing.T) {
	p, c := shooter(t, roomtest.Options{Seed: 7, Network: terrible()})
	p.step = func(ctx *room.Ctx) {
		for e := range ctx.Entities.All("bolt") {
			ctx.Entities.Remove(e)
		}
	}
	for range 30 {
		p.shoot(c)
		p.Run(100 * ms)
	}
	p.Run(second)
	wantShots(t, c, 30, 0)
	p.wantInStep(c, 0)
}

func TestOnlyTheLaunchesThatAnInputMadeAreConfirmed(t *testing.T) {
	p, c := shooter(t, roomtest.Options{Network: steady(100 * ms)})
	made, _ := c.PredictProjectile(bolt(room.Vec3{}, 0))
	extra := p.shoot(c)
	p.Run(second)
	if wantShots(t, c, 1, 1); drawn(c, made) == nil || drawn(c, extra) != nil {
		t.Fatalf("the picture is %v", c.Entities())
	}
}

func TestARelaunchedShotTakesItsNewFlight(t *testing.T) {
	// The first is before the shooter has heard of the launch.
	for _, after := range []int{0, 2, 20} {
		p, c := shooter(t, roomtest.Options{Network: steady(200 * ms)})
		p.step = func(ctx *room.Ctx) {
			for e := range ctx.Entities.All("bolt") {
				if e.Src() != "" && ctx.Tick-e.T0() >= after {
					ctx.Projectiles.Launch(room.Launch{ID: e.ID(), Kind: "bolt", From: room.Vec3{X: 5}, Velocity: room.Vec3{Y: -3}, G: 2})
				}
			}
		}
		id := p.shoot(c)
		p.watch(c, 2*second, func() {
			if drawn(c, id) == nil || len(c.Entities()) != 2 {
				t.Fatalf("the picture is %v", c.Entities())
			}
		})
		got, flown := drawn(c, id), (c.Tick()-float64(p.stored(id).T0))/30
		if want := (room.Vec3{X: 5, Y: -3 * flown, Z: -flown * flown}); got.Position().Sub(want).Length() > 1e-4 || got.Src != "" {
			t.Errorf("launched again after %d ticks, it is drawn as %+v; want it at %v", after, got, want)
		}
		wantShots(t, c, 1, 0)
	}
}

func TestAShotThatTheServerNeverHearsOfVanishes(t *testing.T) {
	p, c := shooter(t, roomtest.Options{Network: steady(100 * ms)})
	c.Cut(time.Hour)
	id := p.shoot(c)
	if p.Run(700 * ms); drawn(c, id) != nil || c.Status() != client.Connected {
		t.Fatalf("the picture is %v", c.Entities())
	}
	wantShots(t, c, 0, 1)
}

func launchOnCast(ctx *room.Ctx, p *room.Player, name string, _ room.Data) {
	if name == "cast" {
		ctx.Projectiles.Launch(bolt(ctx.Entities.BodyOf(p).Position(), 0))
	}
}

// cast sends a command with so many predicted bolts, and returns the id of the first once it is drawn.
func (p *play) cast(c *roomtest.Client, bolts int) (id string) {
	p.t.Helper()
	ids, err := c.SendProjectiles("cast", nil, slices.Repeat([]room.Launch{bolt(c.Me().Position(), 0)}, bolts)...)
	if err != nil {
		p.t.Fatal(err)
	}
	frames := c.Telemetry().Frames
	p.RunUntil(second, func() bool { return c.Telemetry().Frames > frames })
	if id = c.Entities()[len(c.Entities())-bolts].ID; len(ids) != bolts || ids[0] != id {
		p.t.Fatalf("it was given the ids %q, and draws %q", ids, id)
	}
	return id
}

func caster(t *testing.T, options roomtest.Options) (*play, *roomtest.Client) {
	p, c := shooter(t, options)
	p.onCommand = launchOnCast
	return p, c
}

func TestAShotPredictedForACommandFliesAsOne(t *testing.T) {
	for seed := range uint64(10) {
		p, c := caster(t, roomtest.Options{Seed: seed, Network: rough(time.Duration(50+20*seed) * ms)})
		p.wantOneSmoothBolt(c, p.cast(c, 1), 2*second)
		wantShots(t, c, 1, 0)
	}
}

func TestOnlyTheLaunchesThatACommandMadeAreConfirmed(t *testing.T) {
	p, c := caster(t, roomtest.Options{Network: steady(100 * ms)})
	made := p.cast(c, 2)
	p.Run(250 * ms)
	wantShots(t, c, 1, 1)
	p.onCommand = nil
	p.cast(c, 1)
	p.Run(250 * ms)
	if wantShots(t, c, 1, 2); drawn(c, made) == nil || len(c.Entities()) != 2 {
		t.Fatalf("the picture is %v", c.Entities())
	}
}

func TestACommandsPointBlankHitIsNotTakenForARefusal(t *testing.T) {
	for _, network := range []roomtest.Network{rough(250 * ms), terrible()} {
		p, c := caster(t, roomtest.Options{Seed: 7, Network: network})
		p.step = func(ctx *room.Ctx) {
			for e := range ctx.Entities.All("bolt") {
				ctx.Entities.Remove(e)
			}
		}
		for range 200 {
			p.cast(c, 1)
			p.Run(100 * ms)
		}
		p.Run(3 * second)
		wantShots(t, c, 200, 0)
		p.wantInStep(c, 0)
	}
}

func TestACommandsShotVanishesInAnOutageAndIsConfirmedAfterIt(t *testing.T) {
	p, c := caster(t, roomtest.Options{Network: steady(100 * ms)})
	c.Cut(second)
	id := p.cast(c, 1)
	if p.Run(700 * ms); drawn(c, id) != nil {
		t.Fatal("the prediction is still drawn")
	}
	p.Run(3 * second)
	wantShots(t, c, 1, 0)
	p.wantInStep(c, 0)
}

func TestACommandsShotIDsGoOnAfterAReload(t *testing.T) {
	p, c := caster(t, roomtest.Options{Network: steady(100 * ms)})
	first := p.cast(c, 1)
	p.Run(second)
	c.Cut(time.Hour)
	p.cast(c, 1) // which is lost with the page
	c = c.Reload()
	next := p.cast(c, 1)
	p.Run(second)
	if wantShots(t, c, 1, 0); first != "p1.c1.0" || next != "p1.c2.0" || p.stored(first) == nil || p.stored(next) == nil {
		t.Fatalf("predicted %s and %s; the room has %v", first, next, p.Room().Entities())
	}
}
