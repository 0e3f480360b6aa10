package roomtest_test

import (
	"runtime"
	"testing"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
)

func TestNothingChangesAtTheWrapOfEveryCounter(t *testing.T) {
	for name, busy := range map[string]bool{"with the reliable lane busy": true, "with it long idle": false} {
		t.Run(name, func(t *testing.T) {
			const wrap, tickHz = 1 << 16, 128
			config := field()
			config.TickHz, config.LagComp.Buttons = tickHz, rifle
			p := start(t, config, roomtest.Options{Seed: 22, Network: rough(100 * ms), Age: wrap - 40})
			p.Run((wrap/tickHz - 3) * second)
			c := p.Join("ann")
			c.Bot, c.Input.Buttons = wander, rifle
			heard, emitted, sent := hearCounts(c), p.countEvents(), 0
			if emit := p.step; !busy {
				p.step = nil
				p.Run(6 * second)
				p.step = emit
			}
			p.countCommands(&sent, 6*second, c)
			p.step, c.Bot, c.Input = nil, nil, client.Input{}
			p.Run(2 * second)

			wantCounts(t, "events", *heard, *emitted)
			wantCounts(t, "commands", p.commands[c.ID()], sent)
			p.wantEveryInput(c, 7*tickHz)
			p.wantInStep(c, 0)
			for _, in := range p.inputs[c.ID()] {
				if age := in.tick - in.View.To; in.Held(rifle) && in.tick > wrap-tickHz && (age < tickHz/10 || age > tickHz/2) {
					t.Fatalf("at tick %d an input had the view %+v", in.tick, in.View)
				}
			}
			if got := c.Telemetry(); got.Corrections+got.BadPackets+got.Reconnects != 0 || !near(c.Tick(), float64(p.Room().Tick()), 4) {
				t.Fatalf("at tick %d the client is at %v, with %+v", p.Room().Tick(), c.Tick(), got)
			}
		})
	}
}

// wantNoBurst lets two seconds pass after a pause. No frame makes up for it, and then the client is in step.
func (p *play) wantNoBurst(c *roomtest.Client) {
	p.t.Helper()
	sent, x := c.Telemetry().InputsSent, p.stored(c.ID()).X
	p.watch(c, 2*second, func() {
		if now := c.Telemetry().InputsSent; now > sent+1 {
			p.t.Fatalf("one frame made %d inputs", now-sent)
		}
		sent = c.Telemetry().InputsSent
	})
	if moved := p.stored(c.ID()).X - x; moved < speed || moved > 2.25*speed {
		p.t.Fatalf("the body moved %v in two seconds", moved)
	}
	tick := float64(p.Room().Tick())
	if c.Status() != client.Connected || !near(c.Tick(), tick, 2) || !near(c.ViewTick(), tick-5, 3) || p.inputDelay(c) > 5 {
		p.t.Fatalf("at tick %v the client is %s at %.1f, draws %.1f, and has %d inputs waiting", tick, c.Status(), c.Tick(), c.ViewTick(), p.inputDelay(c))
	}
	p.wantPace(c, c.ID(), second, 0.11)
}

func TestAClientIsInStepWithinTwoSecondsOfASleep(t *testing.T) {
	for name, sleep := range map[string]func(*play, *roomtest.Client){
		"of its machine": func(_ *play, c *roomtest.Client) { c.Sleep(time.Minute) },
		"of the server's too": func(p *play, c *roomtest.Client) {
			c.Sleep(time.Minute)
			p.SleepServer(time.Minute)
		},
	} {
		t.Run(name, func(t *testing.T) {
			config := field()
			config.ReconnectSeconds = 120
			p := start(t, config, roomtest.Options{Network: steady(100 * ms)})
			c := p.Join("ann")
			c.Input.MoveX = 1
			p.Run(3 * second)
			sleep(p, c)
			p.Run(time.Minute - ms)
			p.wantNoBurst(c)
		})
	}
}

func TestAHiddenTabKeepsItsSeatInFlatMemoryAndResumesWithNoFastForward(t *testing.T) {
	p := start(t, field(), roomtest.Options{Seed: 23, Network: rough(100 * ms)})
	c := p.Join("ann")
	c.Input.MoveX = 1
	p.do(spawnCrates(20))
	p.step, c.Hidden = stampCrates, true
	heap := func() int64 {
		var stats runtime.MemStats
		p.inputs[c.ID()] = nil
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	p.Run(10 * second)
	before := heap()
	p.Run(110 * second)
	// One sample kept of each state would be 9 MB.
	if grown := heap() - before; grown > 64<<10 || c.Status() != client.Connected || c.Telemetry().Reconnects != 0 {
		t.Fatalf("the heap grew by %d bytes; the session is %s after %d reconnects", grown, c.Status(), c.Telemetry().Reconnects)
	}
	p.do(func(ctx *room.Ctx) {
		if ctx.Player(c.ID()).Away {
			t.Error("the player is away")
		}
	})
	c.Hidden = false
	p.wantNoBurst(c)
}
