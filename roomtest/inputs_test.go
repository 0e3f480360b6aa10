package roomtest_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
)

// fidget changes every control in every frame, which makes the longest inputs.
func fidget(s *client.Session, random func() float64) {
	axis := func() float32 { return float32(2*random() - 1) }
	s.Input = client.Input{MoveX: axis(), MoveY: axis(), MoveZ: axis(), Yaw: axis(), Pitch: axis(), Buttons: uint32(random() * (1 << 24))}
}

// wantEveryInput holds that the game had each input once and in order, and no neutral one between.
func (p *play) wantEveryInput(c *roomtest.Client, atLeast int) {
	p.t.Helper()
	applied := p.inputs[c.ID()]
	applied = applied[slices.IndexFunc(applied, func(in appliedInput) bool { return in.Seq > 0 }):]
	for i, in := range applied {
		if in.Seq != applied[0].Seq+i {
			p.t.Fatalf("input %d came after %d", in.Seq, applied[i-1].Seq)
		}
	}
	if len(applied) < atLeast {
		p.t.Fatalf("only %d inputs were applied; want %d", len(applied), atLeast)
	}
}

func TestEveryInputIsAppliedOnceAndInOrder(t *testing.T) {
	for _, tickHz := range []int{30, 60, 128} {
		p := start(t, room.Config{TickHz: tickHz}, roomtest.Options{Seed: 8, Network: rough(250 * ms)})
		c := p.Join("ann")
		c.Bot = fidget
		p.Run(20 * second)
		p.wantEveryInput(c, 19*tickHz)
	}
}

func TestLongCommandsGetPastLongInputs(t *testing.T) {
	p := start(t, room.Config{TickHz: 60}, roomtest.Options{Seed: 9, Network: rough(250 * ms)})
	c := p.Join("ann")
	c.Bot = fidget
	for n := 1; n <= 20; n++ {
		if err := c.Send("count", numbered{n, strings.Repeat("x", 4000)}); err != nil {
			t.Fatal(err)
		}
		p.Run(2 * second)
		wantCounts(t, "commands", p.commands[c.ID()], n)
	}
}

func TestNaNAndInfinityInAnInputReadZero(t *testing.T) {
	p := start(t, field(), roomtest.Options{})
	c := p.Join("ann")
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	c.Input = client.Input{MoveX: nan, MoveY: inf, MoveZ: -inf, Yaw: nan, Pitch: inf, Buttons: 4}
	p.Run(second)
	last := p.inputs[c.ID()][len(p.inputs[c.ID()])-1]
	if last.Input != (room.Input{Seq: last.Seq, Count: last.Count, Buttons: 4}) || c.Me().Position() != (room.Vec3{}) {
		t.Fatalf("the game had %+v, and the body is drawn at %v", last, c.Me().Position())
	}
}

func TestNaNWrittenToAnEntityIsRefusedAndReachesNoClient(t *testing.T) {
	p := start(t, field(), roomtest.Options{AllowFaults: true})
	ann, bob := p.Join("ann"), p.Join("bob")
	p.do(func(ctx *room.Ctx) {
		body := ctx.Entities.Get(ann.ID())
		body.X, body.HP, body.Y = float32(math.NaN()), float32(math.Inf(1)), 1
	})
	p.Run(2 * second)
	for _, c := range []*roomtest.Client{ann, bob} {
		if got := drawn(c, ann.ID()); got.X != 0 || got.HP != 100 || got.Y != 1 || len(p.Faults()) != 1 {
			t.Errorf("%s draws %+v after %d faults", c.ID(), got, len(p.Faults()))
		}
	}
}

func TestAButtonTappedBetweenTwoInputsIsInTheNext(t *testing.T) {
	p := start(t, field(), roomtest.Options{FrameHz: 240})
	c := p.Join("ann")
	p.press(c, 0)
	next := c.Telemetry().InputsSent + 1
	c.Input.Buttons = 8
	p.Run(5 * ms)
	if c.Input.Buttons = 0; c.Telemetry().InputsSent >= next {
		t.Fatal("the tap was not between inputs")
	}
	p.Run(second)
	pressed := slices.DeleteFunc(p.inputs[c.ID()], func(in appliedInput) bool { return in.Buttons == 0 })
	if len(pressed) != 1 || pressed[0].Seq != next {
		t.Fatalf("the button was in %+v; want it in input %d alone", pressed, next)
	}
}

func TestASilentClientGetsNeutralInputsAfterAQuarterSecond(t *testing.T) {
	p := start(t, field(), roomtest.Options{})
	ann, bob := p.Join("ann"), p.Join("bob")
	ann.Input = client.Input{MoveX: 1, Yaw: 2, Buttons: 1}
	p.Run(second)
	ann.Cut(time.Hour)
	p.Run(second)
	applied := p.inputs[ann.ID()]
	i := slices.IndexFunc(applied, func(in appliedInput) bool { return in.Seq > 1 && in.MoveX == 0 })
	last := applied[i-1]
	for n, in := range applied[i:] {
		// 250 ms is seven and a half ticks.
		if want := (appliedInput{room.Input{Seq: last.Seq, Count: last.Count + 1 + n, Yaw: 2}, last.tick + 8 + n}); in != want {
			t.Fatalf("got %+v; want %+v", in, want)
		}
	}
	p.wantEveryInput(bob, 58)
}

func TestInputDelayIsBackToNormalWithinASecondOfAStall(t *testing.T) {
	for _, transport := range []client.Transport{client.UDP, client.WebSocket} {
		for _, stall := range []time.Duration{200 * ms, 500 * ms, second} {
			p := start(t, field(), roomtest.Options{Network: steady(100 * ms)})
			c := p.joinOver(transport)
			c.Input.MoveX = 1
			p.Run(5 * second)
			normal := 0
			p.watch(c, second, func() { normal = max(normal, p.inputDelay(c)) })
			for left := stall; left > 0; left -= ms { // all that is sent in the stall arrives at its end
				c.Network.Latency = 50*ms + left
				p.Run(ms)
			}
			c.Network.Latency = 50 * ms
			p.Run(second)
			p.watch(c, 3*second, func() {
				if delay := p.inputDelay(c); delay > normal+1 {
					t.Fatalf("%s, after a stall of %v: %d inputs are on their way; %d is normal", transport, stall, delay, normal)
				}
			})
		}
	}
}

func TestThePaceKeepsTheServersQueueJustLongEnough(t *testing.T) {
	p := start(t, field(), roomtest.Options{Seed: 10})
	c := p.Join("ann")
	for _, network := range []roomtest.Network{
		{Latency: 20 * ms}, {Latency: 150 * ms}, {Latency: 20 * ms}, {Latency: 20 * ms, Jitter: 80 * ms}, {Latency: 20 * ms},
	} {
		c.Network = network
		p.Run(8 * second)
		from, longest := len(p.inputs[c.ID()]), 0
		p.watch(c, 10*second, func() { longest = max(longest, p.inputDelay(c)) })
		var dry tally
		for applied := p.inputs[c.ID()][from:]; len(applied) > 1; applied = applied[1:] {
			dry.add(applied[1].tick != applied[0].tick+1)
		}
		// An input is on the wire, and then waits for its tick and one to spare.
		most := int(math.Ceil((network.Latency+network.Jitter).Seconds()*30)) + 2
		if longest > most || dry.percent() > 3 {
			t.Errorf("on %+v up to %d inputs waited, where %d would do, and %.1f%% missed their tick", network, longest, most, dry.percent())
		}
	}
	p.wantEveryInput(c, 89*30)
}

func TestACommandNeverRunsBeforeTheInputThatItFollows(t *testing.T) {
	for _, transport := range []client.Transport{client.UDP, client.WebSocket} {
		p := start(t, field(), roomtest.Options{Seed: 11, Network: rough(100 * ms)})
		c, ran := p.joinOver(transport), 0
		p.onCommand = func(_ *room.Ctx, _ *room.Player, _ string, data room.Data) {
			if ran++; c.Telemetry().InputsSent-p.inputDelay(c) < numberIn(data) {
				t.Errorf("%s: a command ran before input %d", transport, numberIn(data))
			}
		}
		for range 300 {
			p.Run(47 * ms)
			if err := c.Send("after", numbered{N: c.Telemetry().InputsSent}); err != nil {
				t.Fatal(err)
			}
		}
		if p.Run(2 * second); ran != 300 {
			t.Errorf("%s: %d of 300 commands ran", transport, ran)
		}
	}
}

func TestCommandsPastTheLimitsAreRefusedAndTheRestArrive(t *testing.T) {
	p := start(t, field(), roomtest.Options{Network: steady(50 * ms)})
	c, ran := p.Join("ann"), 0
	p.onCommand = func(*room.Ctx, *room.Player, string, room.Data) { ran++ }
	nested := func(depth int) (data any) {
		for range depth {
			data = []any{data}
		}
		return data
	}
	for _, test := range []struct {
		what, name string
		data       any
		accepted   int // of 100 at once
	}{
		{"60 a second", "a", nil, 60},
		{"8 KiB a second", "a", strings.Repeat("x", 4000), 2},
		{"over 4 KiB", "a", strings.Repeat("x", 4097), 0},
		{"32 deep", "a", nested(32), 60},
		{"33 deep", "a", nested(33), 0},
		{"NaN", "a", math.NaN(), 0},
		{"no name", "", nil, 0},
		{"the engine's name", "$status", nil, 0},
		{"a long name", strings.Repeat("n", 65), nil, 0},
	} {
		accepted := 0
		for range 100 {
			if c.Send(test.name, test.data) == nil {
				accepted++
			}
		}
		ran = 0
		if p.Run(2 * second); accepted != test.accepted || ran != accepted || c.Err() != nil {
			t.Errorf("%s: %d were accepted and %d ran; want %d (%v)", test.what, accepted, ran, test.accepted, c.Err())
		}
	}
}
