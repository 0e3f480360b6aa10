package roomtest_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
)

func spawnCrates(n int) func(*room.Ctx) {
	return func(ctx *room.Ctx) {
		for i := range n {
			ctx.Entities.Spawn("crate "+strconv.Itoa(i), room.Fields{Kind: "crate", X: float32(i)})
		}
	}
}

// stampCrates moves every crate, and writes the tick in its HP.
func stampCrates(ctx *room.Ctx) {
	for e := range ctx.Entities.All("crate") {
		e.Y, e.HP = float32(ctx.Between(-100, 100)), float32(ctx.Tick)
	}
}

// stalest is how many ticks old the most overdue of the stamped crates is.
func (p *play) stalest(c *roomtest.Client) (ticks int) {
	for _, e := range c.Entities() {
		if e.Kind == "crate" {
			ticks = max(ticks, p.Room().Tick()-int(e.HP))
		}
	}
	return ticks
}

// In these tests, roomtest itself fails on a packet too long for a datagram.
func TestAThousandChangesInOneTickAllArrive(t *testing.T) {
	p := start(t, field(), roomtest.Options{Seed: 12, Network: rough(100 * ms)})
	c := p.Join("ann")
	for _, change := range []func(*room.Ctx){spawnCrates(1000), stampCrates, func(ctx *room.Ctx) {
		for e := range ctx.Entities.All("crate") {
			ctx.Entities.Remove(e)
		}
	}} {
		p.do(change)
		p.Run(2 * second)
		p.wantInStep(c, halfStep)
	}
}

func TestValuesLargerThanAPacketArrive(t *testing.T) {
	p := start(t, field(), roomtest.Options{Seed: 13, Network: rough(100 * ms)})
	c, name, event := p.Join("ann"), strings.Repeat("n", 64), numbered{1, strings.Repeat("e", 60_000)}
	var got numbered
	c.On("long", func(e client.Event) { _ = e.Data.Decode(&got) })
	p.do(func(ctx *room.Ctx) {
		ctx.Entities.Spawn(name, room.Fields{Kind: name, Owner: name, Data: strings.Repeat("d", 1024)})
		ctx.Entities.Get(c.ID()).Data = strings.Repeat("o", 1024)
		ctx.Emit("long", event)
	})
	p.Run(4 * second)
	if p.wantInStep(c, 0); got != event {
		t.Fatalf("the event came with %d bytes", len(got.Padding))
	}
}

func TestABodyWhoseLongDataChangesEveryTickIsStillCorrected(t *testing.T) {
	for _, trip := range []time.Duration{50 * ms, 250 * ms, 1200 * ms} {
		p := start(t, field(), roomtest.Options{Seed: 3, Network: rough(trip)})
		c := p.Join("ann")
		var last string
		p.step = func(ctx *room.Ctx) {
			last = fmt.Sprintf("%01024d", ctx.Tick)
			ctx.Entities.Get(c.ID()).Data = last
		}
		p.Run(2 * second)
		p.once = func(ctx *room.Ctx) { ctx.Entities.Get(c.ID()).X = 7 }
		p.RunUntil(second+4*trip, func() bool { return c.Me().X == 7 && len(c.Me().Data) == 1024 })
		// Wherever the changes stop, the last one is not taken for delivered.
		for step, ticks := p.step, 1; ticks <= 12; ticks++ {
			p.step = step
			p.Run(time.Duration(ticks) * second / 30)
			p.step = nil
			p.RunUntil(2*second+4*trip, func() bool { return c.Me().Data == last })
		}
	}
}

func TestTheFinalValueArrivesWhenItsPacketIsLost(t *testing.T) {
	for _, transport := range []client.Transport{client.UDP, client.WebSocket} {
		for _, change := range []func(*room.Ctx){stampCrates, func(ctx *room.Ctx) { ctx.Entities.Remove(ctx.Entities.Get("crate 0")) }} {
			p := start(t, field(), roomtest.Options{Network: steady(100 * ms)})
			c := p.joinOver(transport)
			p.do(spawnCrates(2))
			p.Run(second)
			c.Cut(200 * ms)
			p.do(change)
			p.Run(second)
			p.wantInStep(c, halfStep)
		}
	}
}

func TestEntitiesTakeTurnsUnderATightBandwidthAndNoneStarves(t *testing.T) {
	p := start(t, field(), roomtest.Options{Seed: 14, Network: roomtest.Network{Latency: 25 * ms, Bandwidth: 12_000}})
	c := p.Join("ann")
	c.Bot = wander
	p.do(spawnCrates(400))
	p.step = stampCrates
	p.Run(10 * second)
	// At worst a round is 400 whole records of 20 bytes at half the bandwidth, which
	// with the way there is under two seconds.
	corrections := c.Telemetry().Corrections
	p.watch(c, marathon(30*second), func() {
		if age := p.stalest(c); age > 60 {
			t.Fatalf("at %v a crate is %d ticks old", p.Now(), age)
		}
	})
	if got := c.Telemetry(); got.Corrections != corrections || got.InputsSent-got.InputsApplied > 15 {
		t.Errorf("the own body suffered: %+v", got)
	}
	p.step, c.Bot, c.Input = nil, nil, client.Input{}
	p.Run(3 * second)
	p.wantInStep(c, halfStep)
}

func TestLongValuesTakeTurnsAndNoneStarves(t *testing.T) {
	p := start(t, field(), roomtest.Options{Network: steady(100 * ms)})
	c := p.Join("ann")
	p.do(spawnCrates(100))
	p.step = func(ctx *room.Ctx) {
		for e := range ctx.Entities.All("crate") {
			e.HP, e.Data = float32(ctx.Tick), fmt.Sprintf("%1000d", ctx.Tick)
		}
	}
	// A round is 100 kB, and a link starts at 64 KiB a second.
	if p.Run(10 * second); p.stalest(c) > 3*30 {
		t.Fatalf("a crate is %d ticks old", p.stalest(c))
	}
}

func TestThousandsOfEntitiesTakeTurnsWhileLongValuesWaitForTheLane(t *testing.T) {
	const each = 1500
	config := field()
	config.MaxEntities = 2*each + 1
	p := start(t, config, roomtest.Options{Seed: 16, Network: roomtest.Network{Latency: 25 * ms, Bandwidth: 100_000}})
	c := p.Join("ann")
	p.do(func(ctx *room.Ctx) {
		for i := range each {
			ctx.Entities.Spawn("sign "+strconv.Itoa(i), room.Fields{Kind: "sign", Data: fmt.Sprintf("%1000d", i)})
		}
	})
	p.Run(second)
	p.do(spawnCrates(each))
	p.step = stampCrates
	// The signs are 15 s of the bandwidth. A round of crates is 30 kB, so under a second at a third of it.
	p.Run(3 * second)
	for range 8 {
		if p.Run(second); drawn(c, "crate "+strconv.Itoa(each-1)) == nil || p.stalest(c) > 60 {
			t.Fatalf("at %v a crate is missing, or %d ticks old", p.Now(), p.stalest(c))
		}
	}
	p.step = nil
	p.Run(20 * second)
	p.wantInStep(c, halfStep)
}

func TestAReusedIDIsANewEntity(t *testing.T) {
	for _, gap := range []time.Duration{0, 40 * ms} {
		p := start(t, field(), roomtest.Options{Seed: 15, Network: rough(100 * ms)})
		c := p.Join("ann")
		old, fresh := room.Fields{Kind: "crate", X: -50, HP: 5, Cap: 1, Data: "old"}, room.Fields{Kind: "coin", X: 50, Cap: 1}
		p.do(func(ctx *room.Ctx) { ctx.Entities.Spawn("it", old) })
		p.Run(second)
		remove := func(ctx *room.Ctx) { ctx.Entities.Remove(ctx.Entities.Get("it")) }
		if gap > 0 {
			p.do(remove)
			p.Run(gap)
		}
		p.once = func(ctx *room.Ctx) {
			remove(ctx)
			ctx.Entities.Spawn("it", fresh)
		}
		p.watch(c, second, func() {
			if e := drawn(c, "it"); e != nil && e.Fields != old && e.Fields != fresh || len(c.Entities()) > 2 {
				t.Fatalf("the picture is %+v", c.Entities())
			}
		})
		p.wantInStep(c, 0)
	}
}

func TestAPlayerCanChangeBodies(t *testing.T) {
	p := start(t, field(), roomtest.Options{Seed: 16, Network: rough(100 * ms)})
	ann, bob := p.Join("ann"), p.Join("bob")
	p.do(func(ctx *room.Ctx) { ctx.Entities.Spawn("car", room.Fields{Kind: "car", Y: 30.1, Cap: 2}) })
	for _, body := range []string{"car", "", ann.ID()} {
		p.do(func(ctx *room.Ctx) {
			for e := range ctx.Entities.All("") {
				if e.ID() == body {
					e.Owner = ann.ID()
				} else if e.Owner == ann.ID() {
					e.Owner = ""
				}
			}
		})
		ann.Input.MoveX = 1
		p.Run(second)
		if me := ann.Me(); (me == nil) != (body == "") || me != nil && (me.ID != body || me.X <= p.stored(body).X) {
			t.Fatalf("ann's body is %+v; want %q, ahead of the server's", me, body)
		}
		ann.Input.MoveX = 0
		p.Run(second)
		p.wantInStep(ann, halfStep)
		p.wantInStep(bob, halfStep)
	}
	if got := ann.Telemetry().Corrections; got != 0 {
		t.Errorf("%d corrections", got)
	}
}

func TestTheOwnBodyAndLaunchesAreExactAndOtherBodiesQuantised(t *testing.T) {
	const x = 1.2345678
	for precision, seen := range map[float64]float32{0: 316.0 / 256, 0.5: 1, room.Exact: x} {
		config := field()
		config.Precision = precision
		p := start(t, config, roomtest.Options{})
		ann, bob := p.Join("ann"), p.Join("bob")
		p.do(func(ctx *room.Ctx) {
			body := ctx.Entities.Get(ann.ID())
			body.X, body.HP = x, x
			ctx.Projectiles.Launch(room.Launch{ID: "ball", Kind: "ball", From: room.Vec3{X: x}, Velocity: room.Vec3{Y: x}})
		})
		p.Run(3 * second)
		if other, ball := drawn(bob, ann.ID()), drawn(bob, "ball"); ann.Me().X != x || other.X != seen || other.HP != x || ball.X != x || ball.VY != x {
			t.Errorf("precision %v: ann is at %v; bob draws %+v and %+v", precision, ann.Me().X, other, ball)
		}
	}
}

func TestAnEntityTooFarOutForTheGridArrivesExactly(t *testing.T) {
	p := start(t, field(), roomtest.Options{Seed: 17, Network: rough(100 * ms)})
	c := p.Join("ann")
	p.do(spawnCrates(1))
	// The grid ends at 2^22 units.
	for _, x := range []float32{4e6, -4e6, 1e9, -1e9, 0.5} {
		p.do(func(ctx *room.Ctx) {
			e := ctx.Entities.Get("crate 0")
			e.X, e.VX = x, -x
			ctx.Entities.Spawn(fmt.Sprint(x), room.Fields{Kind: "star", Z: x})
		})
		p.Run(second)
		p.wantInStep(c, 0)
	}
}

// churn spawns, changes, launches and removes at random, under a few ids. Its
// numbers lie on the default grid, so a client must end on the very same ones.
type churn struct{ *rand.Rand }

func (r churn) text(limit int) string {
	return strings.Repeat(string(rune('a'+r.IntN(26))), []int{0, 1, r.IntN(limit), limit}[r.IntN(4)])
}

func (r churn) change(f *room.Fields) {
	on := func(v *float32, step float64) {
		if r.IntN(4) == 0 {
			*v = float32(float64(r.IntN(2<<r.IntN(20))-500) * step)
		}
	}
	for _, v := range []*float32{&f.X, &f.Y, &f.Z, &f.VX, &f.VY, &f.VZ} {
		on(v, 1.0/256)
	}
	on(&f.Yaw, 2*math.Pi/4096)
	on(&f.Pitch, 2*math.Pi/4096)
	for _, v := range []*float32{&f.Duck, &f.Spin, &f.Fuel} {
		on(v, 1.0/1024)
	}
	on(&f.Cap, 0.1)
	on(&f.HP, 0.1)
	switch r.IntN(16) {
	case 0:
		f.MState = r.Uint32()
	case 1:
		f.Flags = r.Uint32()
	case 2:
		f.Epoch++
	case 3:
		f.Kind = r.text(64)
	case 4:
		f.Owner = r.text(64)
	case 5, 6:
		f.Data = r.text(1024)
	case 7:
		f.Z = 1e9
	}
}

func (r churn) step(ctx *room.Ctx) {
	for range r.IntN(8) {
		id := "e" + strconv.Itoa(r.IntN(40))
		e, fields := ctx.Entities.Get(id), room.Fields{Kind: "k" + strconv.Itoa(r.IntN(100))}
		r.change(&fields)
		switch roll := r.IntN(6); {
		case e != nil && roll == 0:
			ctx.Entities.Remove(e)
		case e == nil && roll < 2, e != nil && e.T0() > 0 && roll < 4:
			ctx.Projectiles.Launch(room.Launch{ID: id, Kind: "shot", From: fields.Position(), Velocity: fields.Velocity(), G: float64(r.IntN(3)), Data: fields.Data})
		case e == nil:
			ctx.Entities.Spawn(id, fields)
		default:
			if r.change(&e.Fields); roll == 1 && len(ctx.Players) > 0 {
				e.Owner = ctx.Players[r.IntN(len(ctx.Players))].ID
			}
		}
	}
}

func TestEveryClientConvergesExactlyAfterRandomChangesOnATerribleNetwork(t *testing.T) {
	seeds := uint64(40)
	if brief {
		seeds = 2
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r := churn{rand.New(rand.NewPCG(seed, 1))}
			p := start(t, room.Config{}, roomtest.Options{Seed: seed, Network: terrible(), Age: 1<<16 - r.IntN(300)})
			p.step = r.step
			var clients []*roomtest.Client
			for i := range 4 { // each joins later, amid the changes
				clients = append(clients, p.joinOver([]client.Transport{client.UDP, client.WebSocket}[i%2]))
				p.Run(second)
			}
			clients[0].Network.Bandwidth = 20_000
			clients[1].Cut(time.Duration(r.IntN(3000)) * ms)
			clients[2] = clients[2].Reload()
			p.do(func(ctx *room.Ctx) { ctx.Entities.Remove(ctx.Entities.Get(clients[3].ID())) })
			p.Run(6 * second)
			p.step = nil
			p.Run(10 * second)
			for _, c := range clients {
				if p.wantInStep(c, 0); c.Telemetry().BadPackets > 0 {
					t.Errorf("%s could not read %d packets", c.ID(), c.Telemetry().BadPackets)
				}
			}
		})
	}
}

func TestALateJoinerAmidSpawnsAndRemovalsSeesNoGhosts(t *testing.T) {
	p := start(t, field(), roomtest.Options{Seed: 18, Network: terrible()})
	const life = 20 // ticks
	p.step = func(ctx *room.Ctx) {
		ctx.Entities.Spawn(strconv.Itoa(ctx.Tick), room.Fields{Kind: "crate", HP: float32(ctx.Tick)})
		ctx.Entities.Remove(ctx.Entities.Get(strconv.Itoa(ctx.Tick - life)))
	}
	p.Run(5 * second)
	c := p.Join("late")
	p.watch(c, 10*second, func() {
		if age := p.stalest(c); age > life+60 {
			t.Fatalf("a crate is drawn two seconds after its removal")
		}
	})
	p.step = nil
	p.Run(3 * second)
	p.wantInStep(c, 0)
}
