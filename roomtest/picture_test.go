package roomtest_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
)

func atEachFrameRate(t *testing.T, test func(t *testing.T, p *play, c *roomtest.Client)) {
	for _, frameHz := range []int{20, 30, 60, 144, 240} {
		t.Run(fmt.Sprint(frameHz, " frames a second"), func(t *testing.T) {
			p := start(t, field(), roomtest.Options{Seed: 19, Network: roomtest.Network{Latency: 50 * ms, Jitter: 20 * ms}, FrameHz: frameHz})
			c := p.Join("ann")
			p.Run(second)
			test(t, p, c)
		})
	}
}

// wantPace holds that a body is drawn moving along x within a share of its true speed, in every frame.
func (p *play) wantPace(c *roomtest.Client, id string, d time.Duration, share float64) {
	p.t.Helper()
	var x float32
	var at time.Duration
	p.watch(c, d, func() {
		now := drawn(c, id).X
		if pace := float64(now-x) / (p.Now() - at).Seconds(); at > 0 && !near(pace, speed, share*speed) {
			p.t.Fatalf("at %v, %s is drawn moving at %.2f", p.Now(), id, pace)
		}
		x, at = now, p.Now()
	})
}

// glide moves an entity along x at the speed of a player.
func glide(ctx *room.Ctx) {
	if ctx.Entities.Get("glider") == nil {
		ctx.Entities.Spawn("glider", room.Fields{Kind: "glider", VX: speed})
	}
	ctx.Entities.Get("glider").X = float32(ctx.Tick) * speed / 30
}

func TestBodiesAreDrawnSmoothlyAtAnyFrameRate(t *testing.T) {
	atEachFrameRate(t, func(_ *testing.T, p *play, c *roomtest.Client) {
		c.Input.MoveX, p.step = 1, glide
		p.Run(second)
		p.wantPace(c, c.ID(), 5*second, 0.11)
		p.wantPace(c, "glider", 5*second, 0.16)
	})
}

func TestTheOwnBodyMovesBeforeAnyReplyCouldArrive(t *testing.T) {
	p := start(t, field(), roomtest.Options{Network: steady(250 * ms)})
	c := p.Join("ann")
	c.Input.MoveX = 1
	if p.Run(70 * ms); c.Me().X <= 0 || p.stored(c.ID()).X != 0 {
		t.Fatalf("it is drawn at %v, and the server has %v", c.Me().X, p.stored(c.ID()).X)
	}
}

func TestASmallErrorIsBlendedAwayAlikeAtAnyFrameRate(t *testing.T) {
	atEachFrameRate(t, func(t *testing.T, p *play, c *roomtest.Client) {
		p.do(func(ctx *room.Ctx) { ctx.Entities.Get(c.ID()).Y = 1 })
		p.RunUntil(second, func() bool { return c.Telemetry().Corrections == 1 })
		y, since := float32(0), p.Now()
		p.watch(c, second, func() {
			// A third is left after 100 ms; the first frame may count up to 50 ms more.
			age, left := (p.Now() - since).Seconds(), float64(1-c.Me().Y)
			if c.Me().Y < y || left > math.Exp(-age/0.1)+1e-4 || left < math.Exp(-(age+0.051)/0.1)-1e-4 {
				t.Fatalf("after %.3f s, %v of the error is left", age, left)
			}
			y = c.Me().Y
		})
		if got := c.Telemetry(); got.Corrections != 1 || got.Snaps != 0 {
			t.Fatalf("%d corrections and %d snaps", got.Corrections, got.Snaps)
		}
	})
}

// wantJump holds that each client draws a body at y 0 and then at another y, and never between.
func (p *play) wantJump(id string, y float32, clients ...*roomtest.Client) {
	p.t.Helper()
	jumped := make([]bool, len(clients))
	for end := p.Now() + second; p.Now() < end; p.Run(ms) {
		for i, c := range clients {
			got := drawn(c, id).Y
			if got != y && (got != 0 || jumped[i]) || got != y && p.Now() == end-ms {
				p.t.Fatalf("at %v, %s draws it at %v", p.Now(), c.ID(), got)
			}
			jumped[i] = got == y
		}
	}
}

func TestALargeErrorOrANewEpochSnaps(t *testing.T) {
	for _, jump := range []room.Fields{{Y: 10}, {Y: 0.5, Epoch: 1}} {
		atEachFrameRate(t, func(t *testing.T, p *play, c *roomtest.Client) {
			c.Input.MoveX = 1
			p.do(func(ctx *room.Ctx) {
				body := ctx.Entities.Get(c.ID())
				body.Y, body.Epoch = jump.Y, jump.Epoch
			})
			if p.wantJump(c.ID(), jump.Y, c); c.Telemetry().Snaps != 1 {
				t.Fatalf("%d snaps", c.Telemetry().Snaps)
			}
		})
	}
}

func TestARespawnJumpsOnEveryScreenAndNoRewoundShotHitsItInBetween(t *testing.T) {
	for seed := range uint64(10) {
		config := field()
		config.LagComp.Buttons = rifle
		p := start(t, config, roomtest.Options{Seed: seed, Network: rough(150 * ms), FrameHz: 144})
		ann, bob := p.Join("ann"), p.Join("bob")
		hitsAt := map[int]int{} // by y
		p.onInput = func(ctx *room.Ctx, _ *room.Player, in room.Input) {
			for y := 0; y <= 16 && in.Held(rifle); y++ {
				if len(ctx.Rewind.Hitscan(room.Vec3{X: -5, Y: float64(y)}, room.Vec3{X: 1}, 10, bodies())) > 0 {
					hitsAt[y]++
				}
			}
		}
		bob.Input.Buttons = rifle
		p.Run(second)
		p.do(func(ctx *room.Ctx) {
			body := ctx.Entities.Get(ann.ID())
			body.Y, body.Epoch = 16, 1
		})
		if p.wantJump(ann.ID(), 16, ann, bob); len(hitsAt) != 2 || hitsAt[0] == 0 || hitsAt[16] == 0 {
			t.Fatalf("hits by y: %v", hitsAt)
		}
	}
}

func TestABodyThatStartsToMoveDoesNotCreepBeforeItsTime(t *testing.T) {
	p := start(t, field(), roomtest.Options{Network: steady(100 * ms)})
	c := p.Join("ann")
	p.do(spawnCrates(1))
	p.Run(2 * second)
	tick := p.do(func(ctx *room.Ctx) { ctx.Entities.Get("crate 0").X = 1 })
	p.watch(c, second, func() {
		if got, want := float64(drawn(c, "crate 0").X), min(max(c.ViewTick()-float64(tick-1), 0), 1); !near(got, want, 1e-5) {
			t.Fatalf("at tick %.2f it is drawn at %v; want %v", c.ViewTick(), got, want)
		}
	})
}

func TestTheViewDelayFollowsJitterGradually(t *testing.T) {
	p := start(t, field(), roomtest.Options{Seed: 20, Network: steady(100 * ms)})
	c := p.Join("ann")
	p.step = glide
	p.Run(second)
	// Two ticks plus the jitter, and at least 100 ms.
	for _, stage := range []struct{ jitter, delay time.Duration }{{0, 100 * ms}, {120 * ms, 185 * ms}, {10 * ms, 100 * ms}} {
		c.Network.Jitter = stage.jitter
		delay, view := c.Telemetry().ViewDelay, c.ViewTick()
		p.watch(c, 10*second, func() {
			if now := c.Telemetry().ViewDelay; (now-delay).Abs() > ms || c.ViewTick() < view {
				t.Fatalf("in one frame the delay went from %v to %v, and the view from %v to %v", delay, now, view, c.ViewTick())
			}
			delay, view = c.Telemetry().ViewDelay, c.ViewTick()
		})
		behind := (p.Now()-50*ms-stage.delay).Seconds()*30 + 1
		if (delay-stage.delay).Abs() > 8*ms || !near(view, behind, 1) {
			t.Errorf("with %v of jitter the delay is %v and the view at %.1f; want %v and %.1f", stage.jitter, delay, view, stage.delay, behind)
		}
		p.wantPace(c, "glider", 2*second, 0.16)
	}
}

func TestAStateThatWasOvertakenStillCounts(t *testing.T) {
	p := start(t, field(), roomtest.Options{Seed: 21, Network: roomtest.Network{Latency: 50 * ms, Reorder: 30}})
	c := p.Join("ann")
	p.do(spawnCrates(1))
	p.step = func(ctx *room.Ctx) { // a zigzag, which no missing state can be guessed from
		e := ctx.Entities.Get("crate 0")
		e.Y, e.HP = float32(ctx.Tick%2), float32(ctx.Tick)
	}
	p.Run(3 * second)
	var newest float32
	p.watch(c, 10*second, func() {
		e := drawn(c, "crate 0")
		if want := math.Abs(math.Remainder(c.ViewTick(), 2)); !near(float64(e.Y), want, 1e-5) || e.HP < newest {
			t.Fatalf("at tick %.2f it has y %v and hp %v; want %v and at least %v", c.ViewTick(), e.Y, e.HP, want, newest)
		}
		newest = e.HP
	})
}

func TestHPFlagsDataAndEventsApplyOnArrivalAndOnViewWaitsForTheBodies(t *testing.T) {
	p := start(t, field(), roomtest.Options{Network: steady(100 * ms)})
	c := p.Join("ann")
	p.do(spawnCrates(1))
	p.Run(second)
	var onArrival, onView []room.Fields
	c.On("hit", func(client.Event) { onArrival = append(onArrival, drawn(c, "crate 0").Fields) })
	c.OnView("hit", func(client.Event) { onView = append(onView, drawn(c, "crate 0").Fields) })
	hit := room.Fields{Kind: "crate", Cap: 1, X: 4, HP: 7, Flags: 2, Data: "dented"}
	p.do(func(ctx *room.Ctx) {
		ctx.Entities.Get("crate 0").Fields = hit
		ctx.Emit("hit", nil)
	})
	unmoved := hit
	unmoved.X = 0
	if p.Run(70 * ms); len(onArrival) != 1 || onArrival[0] != unmoved || len(onView) != 0 {
		t.Fatalf("on arrival: %+v; at the view: %+v", onArrival, onView)
	}
	if p.Run(100 * ms); len(onView) != 1 || onView[0] != hit {
		t.Fatalf("at the view: %+v", onView)
	}
}
