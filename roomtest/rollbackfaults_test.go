package roomtest_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
)

var steadyLag = roomtest.Network{Latency: 50 * time.Millisecond}

func TestRollbackRunsPastTheWrapOfEveryCounter(t *testing.T) {
	r := newRing(t, brawl{}, roomtest.Options{Age: 1<<16 - 100, Network: lag(100 * time.Millisecond)})
	snapshot, _ := r.Room().Snapshot()
	// The tick is the first number: 0 becomes a varint just below 2^20.
	late := strings.Replace(string(snapshot), "tick\x03\x00", "tick\x03\x88\xff\x3f", 1)
	if err := r.Room().Restore([]byte(late)); err != nil || r.Room().Tick() != 1<<20-120 {
		t.Fatalf("it is at tick %d: %v", r.Room().Tick(), err)
	}
	r.Run(50 * time.Millisecond)
	c := r.JoinBots(1, brawler)[0]
	r.Run(3 * time.Second)
	if r.inStep(c); c.Telemetry().Snapshots != 1 || c.Confirmed().Tick < 1<<20+60 {
		t.Errorf("it has %+v", c.Telemetry())
	}
}

func TestRollbackIsInStepAgainSoonAfterAnyGap(t *testing.T) {
	for name, c := range map[string]struct {
		gap       func(*ring, *roomtest.Client)
		within    time.Duration
		snapshots int
	}{
		"a stall":            {func(r *ring, c *roomtest.Client) { c.Cut(500 * time.Millisecond); r.Run(500 * time.Millisecond) }, time.Second, 1},
		"a short break":      {func(r *ring, c *roomtest.Client) { c.Disconnect(300 * time.Millisecond); r.Run(time.Second) }, time.Second, 1},
		"an outage":          {func(r *ring, c *roomtest.Client) { c.Cut(4 * time.Second); r.Run(4 * time.Second) }, 2 * time.Second, 2},
		"a sleep":            {func(r *ring, c *roomtest.Client) { c.Sleep(time.Minute); r.Run(time.Minute) }, 2 * time.Second, 2},
		"the server's sleep": {func(r *ring, _ *roomtest.Client) { r.SleepServer(time.Second); r.Run(time.Second) }, 2 * time.Second, 1},
		"a hidden tab":       {func(r *ring, c *roomtest.Client) { c.Hidden = true; r.Run(2 * time.Minute); c.Hidden = false }, 100 * time.Millisecond, 1},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRing(t, brawl{}, roomtest.Options{Network: steadyLag})
			player := r.Join("a")
			said := overheard(player.On, "said")
			r.Run(time.Second)
			r.Message("note", "abc")
			sent := player.Telemetry().InputsSent
			c.gap(r, player)
			r.Run(c.within)
			if made := player.Telemetry().InputsSent - sent; made > 60*int(c.within/time.Millisecond+1000)/1000+30 {
				t.Errorf("it made %d inputs, as if to catch up", made)
			}
			r.inStep(player)
			if counts := player.Telemetry(); counts.Snapshots != c.snapshots || fmt.Sprint(*said) != "[3]" || player.Status() != client.Connected {
				t.Errorf("it heard %v, and has %+v", *said, counts)
			}
		})
	}
}

func TestASilentPlayerIsRepeatedThenNeutralThenAway(t *testing.T) {
	r := newRing(t, brawl{}, roomtest.Options{Network: steadyLag})
	a, b := r.Join("a"), r.Join("b")
	a.Input = client.Input{MoveX: 1, Yaw: 2}
	r.Run(time.Second)
	since := r.Room().Tick()
	a.Cut(3 * time.Second)
	r.Run(2 * time.Second)
	inputs := r.inputs(a, since)
	moving := slices.IndexFunc(inputs, func(in room.Input) bool { return in.MoveX == 0 })
	if last := inputs[len(inputs)-1]; moving < 15 || moving > 22 || last.Yaw != 2 || len(inputs) != r.Room().Tick()-since || !b.Players()[0].Away {
		t.Errorf("it moved for %d of %d ticks, and ends on %+v", moving, len(inputs), last)
	}
}

func TestAQuarterOfPacketsAstrayLosesNoPressOrCommand(t *testing.T) {
	r := newRing(t, brawl{}, roomtest.Options{Seed: 5, Network: roomtest.Network{Latency: 40 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 25, Duplicate: 25, Reorder: 25}})
	a, b := r.Join("a"), r.Join("b")
	said, punches := overheard(b.OnConfirmed, "said"), overheard(b.OnConfirmed, "punch")
	var want []string
	for i := range 30 {
		if i%10 == 5 {
			a.Cut(150 * time.Millisecond)
		}
		_ = a.Send("say", i)
		want, a.Input.Buttons = append(want, fmt.Sprint(i)), 1
		r.Run(20 * time.Millisecond)
		a.Input.Buttons = 0
		r.Run(100 * time.Millisecond)
	}
	r.Run(3 * time.Second)
	if !slices.Equal(*said, want) || len(*punches) != 30 || b.Telemetry().Snapshots != 1 {
		t.Errorf("it heard %v and %d punches, with %+v", *said, len(*punches), b.Telemetry())
	}
}

func TestLongFramesAndLargeSnapshotsArrive(t *testing.T) {
	r := newRing(t, brawl{drones: 1000}, roomtest.Options{Network: lag(100 * time.Millisecond), FrameHz: 10})
	c, err := r.Connect(client.Options{Simulate: client.ConfirmedOnly})
	if err != nil {
		t.Fatal(err)
	}
	said := overheard(c.On, "said")
	r.Message("note", strings.Repeat("x", 20_000))
	r.RunUntil(2*time.Second, func() bool { return len(*said) > 0 })
	if fmt.Sprint(*said) != "[20000]" || len(c.Entities()) != 1001 || c.Telemetry().Snapshots != 1 {
		t.Errorf("it heard %v, with %+v", *said, c.Telemetry())
	}
}

// ballast has as much state as a small physics game, and the most ticks.
type ballast struct{ Bytes []byte }

func (*ballast) Config() room.Config { return room.Config{Sync: room.Rollback, TickHz: 128} }
func (b *ballast) Init(*room.Ctx)    { b.Bytes = make([]byte, 45_000) }

func TestFramesLeaveRoomForASnapshotOnASlowLink(t *testing.T) {
	m := roomtest.New(t, &ballast{}, roomtest.Options{Network: roomtest.Network{Latency: 75 * time.Millisecond, Loss: 2}, FrameHz: 10})
	c := m.Join("a")
	m.Run(time.Second)
	c.Network.Bandwidth = 6000 // the snapshot alone takes 7.5 s
	c.Cut(4 * time.Second)
	m.Run(4 * time.Second)
	c.Input.MoveX = 1
	m.RunUntil(25*time.Second, func() bool { return c.Telemetry().Snapshots > 1 })
}

func TestAReloadKeepsTheSeatAndItsCommandsInOrder(t *testing.T) {
	r := newRing(t, brawl{drones: 2}, roomtest.Options{Network: steadyLag})
	c := r.JoinBots(1, brawler)[0]
	_ = c.Send("say", 1)
	r.Run(time.Second)
	c = c.Reload()
	said, undone := overheard(c.On, "said"), overheard(c.OnUndo, "said")
	r.Run(time.Second)
	_ = c.Send("say", 2)
	if r.inStep(c); c.ID() != "p1" || fmt.Sprint(*said, *undone) != "[2] []" {
		t.Errorf("%s heard %v, and of undoing %v", c.ID(), *said, *undone)
	}
}

func TestTheLastTicksEventsComeBeforeAKickOrAClose(t *testing.T) {
	r := newRing(t, brawl{}, roomtest.Options{Seed: 2, Network: roomtest.Network{Latency: 50 * time.Millisecond, Loss: 20}})
	for _, c := range []struct {
		*roomtest.Client
		message, want string
	}{{r.Join("a"), "kick", `"out" revoked`}, {r.Join("b"), "close", `"over" closing`}} {
		r.Run(time.Second)
		said, got := overheard(c.On, "said"), ""
		c.On("$status", func(e client.Event) {
			var status struct{ Code string }
			_ = e.Data.Decode(&status)
			got = strings.Join(*said, ",") + " " + status.Code
		})
		r.Message(c.message, c.ID())
		if r.Run(2 * time.Second); got != c.want || len(c.Players()) == 0 {
			t.Errorf("after a %s it had %q, and the players %v", c.message, got, c.Players())
		}
	}
}
