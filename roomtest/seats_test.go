package roomtest_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
)

// outages are the two ways to lose a connection.
var outages = map[string]func(*roomtest.Client, time.Duration){
	"silently":                (*roomtest.Client).Cut,
	"with the sockets closed": (*roomtest.Client).Disconnect,
}

func TestCuttingEveryConnectionLosesNoSeatEventOrCommand(t *testing.T) {
	for name, cut := range outages {
		t.Run(name, func(t *testing.T) {
			p := start(t, field(), roomtest.Options{Seed: 2, Network: rough(150 * ms)})
			var clients []*roomtest.Client
			var heard []*[]int
			for i := range 10 {
				c := p.joinOver([]client.Transport{client.UDP, client.WebSocket}[i%2])
				c.Bot, clients, heard = wander, append(clients, c), append(heard, hearCounts(c))
			}
			emitted, sent := p.countEvents(), 0
			p.countCommands(&sent, 3*second, clients...)
			for _, c := range clients {
				cut(c, 5*second)
			}
			p.countCommands(&sent, 10*second, clients...)
			p.step = nil
			for _, c := range clients {
				c.Bot, c.Input = nil, client.Input{}
			}
			p.Run(3 * second)
			for i, c := range clients {
				if c.Status() != client.Connected || c.Telemetry().Reconnects > 1 || len(p.left) > 0 {
					t.Fatalf("%s is %s after %d reconnects; %v left", c.ID(), c.Status(), c.Telemetry().Reconnects, p.left)
				}
				wantCounts(t, "events", *heard[i], *emitted)
				wantCounts(t, "commands", p.commands[c.ID()], sent)
				p.wantInStep(c, halfStep)
			}
		})
	}
}

func TestALinkGoesOnAfterAnOutageOfTwentyMinutes(t *testing.T) {
	p := start(t, room.Config{ReconnectSeconds: 3600}, roomtest.Options{Network: steady(50 * ms)})
	c := p.Join("ann")
	c.Cut(20 * time.Minute)
	c.Hidden = true
	const commands = 60
	for n := 1; n <= commands; n++ {
		if err := c.Send("count", numbered{n, strings.Repeat("x", 1000)}); err != nil {
			t.Fatal(err)
		}
		p.Run(200 * ms)
	}
	p.Run(20 * time.Minute)
	wantCounts(t, "commands", p.commands[c.ID()], commands)
}

func TestAReloadResumesTheSeatWithTheWholeStateAndTheEventsItMissed(t *testing.T) {
	p := start(t, field(), roomtest.Options{Seed: 3, Network: steady(100 * ms)})
	before, other := p.Join("ann"), p.Join("bob")
	heard := hearCounts(before)
	p.do(func(ctx *room.Ctx) {
		ctx.Entities.Spawn("crate", room.Fields{Kind: "crate", X: 3, Data: "unchanged since"})
		ctx.Emit("count", numbered{N: 1})
	})
	p.Run(second)
	before.Cut(time.Hour)
	p.do(func(ctx *room.Ctx) {
		ctx.Emit("count", numbered{N: 2})
		ctx.Emit("count", numbered{N: 3})
	})
	after := before.Reload()
	heardAfter := hearCounts(after)
	p.Run(second)

	if after.ID() != before.ID() || len(after.Players()) != 2 || len(other.Players()) != 2 || len(p.left) > 0 {
		t.Fatalf("%s came back as %s, among %v; %v left", before.ID(), after.ID(), after.Players(), p.left)
	}
	wantCounts(t, "events", append(*heard, *heardAfter...), 3)
	p.wantInStep(after, 0)
}

func TestShotIDsGoOnAfterAReload(t *testing.T) {
	p := start(t, field(), roomtest.Options{Network: steady(100 * ms)})
	p.onInput = launchOnFire
	c := p.Join("ann")
	first := p.shoot(c)
	p.Run(second)
	c = c.Reload()
	next := p.shoot(c)
	p.Run(second)
	if first == next || p.stored(first) == nil || p.stored(next) == nil || c.Telemetry().ProjectilesConfirmed != 1 {
		t.Fatalf("predicted %s and %s; the room has %v", first, next, p.Room().Entities())
	}
}

func TestTheGameAndTheOtherClientsSeeWhoIsAway(t *testing.T) {
	for name, cut := range outages {
		t.Run(name, func(t *testing.T) {
			p := start(t, field(), roomtest.Options{Network: steady(50 * ms)})
			ann, bob := p.Join("ann"), p.Join("bob")
			var statuses []string
			ann.On("$status", func(e client.Event) {
				var news struct{ Status string }
				if err := e.Data.Decode(&news); err != nil {
					t.Error(err)
				}
				statuses = append(statuses, news.Status)
			})
			wantAway := func(want bool) {
				t.Helper()
				var inGame bool
				p.do(func(ctx *room.Ctx) { inGame = ctx.Player(ann.ID()).Away })
				if list := bob.Players(); inGame != want || list[0].Away != want || list[1].Away {
					t.Fatalf("at %v the game has away %v, and bob has %v; want %v", p.Now(), inGame, list, want)
				}
			}
			wantAway(false)
			cut(ann, 4*second)
			p.Run(1700 * ms)
			wantAway(true)
			p.Run(4 * second)
			wantAway(false)
			if !slices.Equal(statuses, []string{"reconnecting", "connected"}) {
				t.Fatalf("ann heard %v", statuses)
			}
		})
	}
}

func TestASeatIsDroppedAfterReconnectSeconds(t *testing.T) {
	// A silent connection is itself given up after ten seconds.
	for name, held := range map[string]time.Duration{"silently": 13 * second, "with the sockets closed": 3 * second} {
		t.Run(name, func(t *testing.T) {
			p := start(t, room.Config{ReconnectSeconds: 3}, roomtest.Options{Network: steady(50 * ms)})
			ann, bob := p.Join("ann"), p.Join("bob")
			outages[name](ann, time.Hour)
			if p.Run(held - 200*ms); len(p.left) > 0 {
				t.Fatal("the seat was dropped early")
			}
			if p.Run(400 * ms); p.left[ann.ID()] != room.Dropped || len(bob.Players()) != 1 {
				t.Fatalf("%v left, and bob sees %v", p.left, bob.Players())
			}
			if p.Run(12 * second); codeOf(ann) != "dropped" {
				t.Fatalf("ann has %v", ann.Err())
			}
		})
	}
}

func TestASeatIsDroppedPastAMebibyteOfBacklog(t *testing.T) {
	p := start(t, field(), roomtest.Options{Network: steady(50 * ms)})
	ann, bob := p.Join("ann"), p.Join("bob")
	ann.Cut(3 * second)
	tell := func(events int) {
		for range events {
			p.do(func(ctx *room.Ctx) {
				ctx.EmitTo("bulk", strings.Repeat("x", 32_000), ctx.Player(ann.ID()))
			})
		}
		p.Run(100 * ms)
	}
	if tell(32); len(p.left) > 0 {
		t.Fatal("dropped below 1 MiB")
	}
	if tell(2); p.left[ann.ID()] != room.Dropped {
		t.Fatal("not dropped past 1 MiB")
	}
	if p.Run(15 * second); codeOf(ann) != "backlog" || bob.Status() != client.Connected {
		t.Fatalf("ann has %v, and bob is %s", ann.Err(), bob.Status())
	}
}

func TestEventsArriveBeforeTheEndOfASeat(t *testing.T) {
	for code, end := range map[string]func(*room.Ctx){
		"revoked": func(ctx *room.Ctx) { ctx.Kick(ctx.Players[0]) },
		"closing": (*room.Ctx).Close,
	} {
		for _, outage := range []time.Duration{0, 3 * second} {
			t.Run(code+" after "+outage.String(), func(t *testing.T) {
				p := start(t, field(), roomtest.Options{Seed: 4, Network: terrible()})
				c := p.Join("ann")
				heard := hearCounts(c)
				c.On("$status", func(client.Event) {
					if c.Status() == client.Closed {
						wantCounts(t, "events before the close", *heard, 200)
					}
				})
				c.Cut(outage)
				p.do(func(ctx *room.Ctx) {
					for n := 1; n <= 200; n++ {
						ctx.Emit("count", numbered{n, strings.Repeat("x", 50)})
					}
					end(ctx)
				})
				p.Run(9 * second)
				if wantCounts(t, "events", *heard, 200); codeOf(c) != code {
					t.Fatalf("the session has %v", c.Err())
				}
			})
		}
	}
}

func TestCommandsArriveBeforeALeave(t *testing.T) {
	p := start(t, field(), roomtest.Options{Seed: 5, Network: rough(150 * ms)})
	c, sent := p.Join("ann"), 0
	p.countCommands(&sent, second, c)
	c.Leave()
	p.Run(3 * second)
	if wantCounts(t, "commands", p.commands[c.ID()], sent); p.left[c.ID()] != room.Left || codeOf(c) != "left" {
		t.Fatalf("the game has %v, and the session %v", p.left, c.Err())
	}
}

func TestASupersededSessionDoesNotFightBack(t *testing.T) {
	p := start(t, field(), roomtest.Options{Seed: 6, Network: rough(100 * ms)})
	old := p.Join("ann")
	current, err := p.Connect(client.Options{Resume: old.ResumeToken()})
	if err != nil {
		t.Fatal(err)
	}
	p.Run(20 * second)
	if codeOf(old) != "superseded" || current.Status() != client.Connected || current.Telemetry().Reconnects != 0 || len(p.left) > 0 {
		t.Fatalf("the old session has %v; the new one is %s after %d reconnects", old.Err(), current.Status(), current.Telemetry().Reconnects)
	}
}

func TestAWrongResumeTokenLeavesTheSeatToItsPlayer(t *testing.T) {
	p := start(t, field(), roomtest.Options{Network: steady(50 * ms)})
	c := p.Join("ann")
	c.Disconnect(2 * second)
	token := c.ResumeToken()
	for _, wrong := range []string{"guess", token[1:], token + "A"} {
		var refusal *client.Error
		if _, err := p.Connect(client.Options{Resume: wrong}); !errors.As(err, &refusal) || refusal.Code != "unknown_seat" {
			t.Fatalf("the token %q got %v", wrong, err)
		}
	}
	if p.Run(4 * second); c.Status() != client.Connected || len(c.Players()) != 1 {
		t.Fatalf("ann is %s among %v", c.Status(), c.Players())
	}
}

func TestAPlayerWhoseCommandKeepsThrowingIsRemovedAndTheMatchGoesOn(t *testing.T) {
	p := start(t, field(), roomtest.Options{Network: steady(50 * ms), AllowFaults: true})
	p.onCommand = func(_ *room.Ctx, _ *room.Player, name string, _ room.Data) {
		if name == "throw" {
			panic("unexpected")
		}
	}
	ann, bob, sent := p.Join("ann"), p.Join("bob"), 0
	for range 10 {
		if err := ann.Send("throw", nil); err != nil {
			t.Fatal(err)
		}
	}
	p.countCommands(&sent, 2*second, bob)
	if wantCounts(t, "bob's commands", p.commands[bob.ID()], sent); codeOf(ann) != "revoked" || len(p.Faults()) != 3 || len(bob.Players()) != 1 {
		t.Fatalf("ann has %v after %d faults, and bob sees %v", ann.Err(), len(p.Faults()), bob.Players())
	}
}

func TestTheMatchGoesOnAfterAClientsOptionsAreRefused(t *testing.T) {
	p := start(t, field(), roomtest.Options{})
	for says, options := range map[string]client.Options{
		"unknown simulation": {Simulate: client.InputsOnly + 1},
		"the options":        {Options: func() {}},
		"the filter":         {Filter: func() {}},
	} {
		if _, err := p.Connect(options); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
	if c := p.Join("ann"); len(c.Players()) != 1 {
		t.Errorf("the players are %v, want ann alone", c.Players())
	}
}
