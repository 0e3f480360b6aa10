//go:build !race

package twin_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/examples/drones/twin"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
)

const (
	// endless keeps a round in play, and underWay is the countdown and five seconds of that.
	endless, underWay = 3600, 8 * 60
	// stretch is the ticks that a benchmark plays again and again, so that its figure does not follow from its length.
	stretch = 20 * 60
)

// rehearsal is a room in mid-round, and the frames that follow.
type rehearsal struct {
	*room.Room
	tb     testing.TB
	start  []byte
	frames []room.Frame
}

func rehearse(tb testing.TB, game room.Game, drones int) *rehearsal {
	r, err := room.New(game, headerOf(drones, endless))
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(r.Release)
	h, players := &rehearsal{Room: r, tb: tb}, newWalkers()
	for tick := 1; tick <= underWay; tick++ {
		h.play(r, players.next(tick))
	}
	for tick := underWay + 1; tick <= underWay+stretch; tick++ {
		frame := room.Frame{Turns: slices.Clone(players.next(tick).Turns)}
		for i := range frame.Turns {
			frame.Turns[i].Inputs = slices.Clone(frame.Turns[i].Inputs)
		}
		h.frames = append(h.frames, frame)
	}
	if h.start, err = r.Snapshot(); err != nil {
		tb.Fatal(err)
	}
	return h
}

func (h *rehearsal) play(r *room.Room, frame *room.Frame) {
	if out := r.Step(frame); len(out.Faults) > 0 {
		h.tb.Fatal(out.Faults)
	}
}

func (h *rehearsal) frameAfter(r *room.Room, predicted bool) *room.Frame {
	frame := &h.frames[r.Tick()-underWay]
	frame.Predicted = predicted
	return frame
}

// rewind goes back to the start, off the clock, once fewer than so many ticks are left.
func (h *rehearsal) rewind(b *testing.B, ticks int) {
	if h.Tick()+ticks <= underWay+stretch {
		return
	}
	b.StopTimer()
	if err := h.Restore(h.start); err != nil {
		b.Fatal(err)
	}
	b.StartTimer()
}

// rollBack restores another room to this one, and guesses 8 ticks.
func (h *rehearsal) rollBack(predicted *room.Room) {
	if err := predicted.CopyFrom(h.Room); err != nil {
		h.tb.Fatal(err)
	}
	for range 8 {
		h.play(predicted, h.frameAfter(predicted, true))
	}
}

func BenchmarkDronesTick(b *testing.B) {
	for _, language := range []string{"go", "script"} {
		for _, drones := range []int{100, 1000} {
			b.Run(fmt.Sprint(language, drones), func(b *testing.B) {
				game := twin.New()
				if language == "script" {
					game = inScript(b)
				}
				h := rehearse(b, game, drones)
				for b.Loop() {
					h.rewind(b, 1)
					h.play(h.Room, h.frameAfter(h.Room, false))
				}
			})
		}
	}
}

// BenchmarkDronesRollback also times the confirmed tick that causes each.
func BenchmarkDronesRollback(b *testing.B) {
	h := rehearse(b, twin.New(), 100)
	predicted, _ := room.New(twin.New(), headerOf(100, endless))
	b.ReportAllocs()
	for b.Loop() {
		h.rewind(b, 9)
		h.play(h.Room, h.frameAfter(h.Room, false))
		h.rollBack(predicted)
	}
}

func TestARollbackAllocatesForEffectsAndNotForDrones(t *testing.T) {
	h := rehearse(t, twin.New(), 1000)
	predicted, _ := room.New(twin.New(), headerOf(1000, endless))
	if each := testing.AllocsPerRun(10, func() { h.rollBack(predicted) }); each > 50 {
		t.Errorf("a restore and 8 ticks allocate %v times", each)
	}
}

// online is a round in play, with one client that runs the game and three that only send inputs.
func online(tb testing.TB, drones int, roundTrip time.Duration, simulate client.Simulation) (*roomtest.Match, *roomtest.Client) {
	m := roomtest.New(tb, twin.New(), roomtest.Options{Seed: 1, Options: headerOf(drones, endless).Options, Network: lag(roundTrip)})
	var first *roomtest.Client
	for i := range 4 {
		c, err := m.Connect(client.Options{Simulate: simulate})
		if err != nil {
			tb.Fatal(err)
		}
		if c.Bot, simulate = walk, client.InputsOnly; i == 0 {
			first = c
		}
	}
	m.Run(5 * time.Second)
	return m, first
}

// BenchmarkDronesClient is a frame of a client with 1,000 drones at 250 ms. The server's tick is timed too.
func BenchmarkDronesClient(b *testing.B) {
	m, c := online(b, 1000, 250*time.Millisecond, 0)
	var took []time.Duration
	before := c.Telemetry()
	for b.Loop() {
		began := time.Now()
		m.Run(time.Second / 60)
		took = append(took, time.Since(began))
	}
	if after := c.Telemetry(); after.TicksAhead < 15 || after.Rollbacks-before.Rollbacks < len(took)/2 {
		b.Fatalf("it did not do the work: %+v", after)
	}
	slices.Sort(took)
	b.ReportMetric(float64(took[len(took)*99/100]), "p99-ns")
}

// bytesDown is a player's in a second over UDP, at 100 ms with jitter and loss.
func bytesDown(tb testing.TB, drones int) float64 {
	const seconds = 5
	const sealing = 24 * 60 // what UDP's encryption adds to a packet, and there is at most one a tick
	m, c := online(tb, drones, 100*time.Millisecond, client.ConfirmedOnly)
	before := c.Telemetry().BytesDown
	m.Run(seconds * time.Second)
	return float64(c.Telemetry().BytesDown-before)/seconds + sealing
}

func BenchmarkDronesBytes(b *testing.B) {
	most := 0.0
	for b.Loop() {
		most = max(bytesDown(b, 100), bytesDown(b, 1000))
	}
	b.ReportMetric(most, "bytes-down/s")
}

func TestAPlayerCostsUnder4000BytesASecondWithAnyNumberOfDrones(t *testing.T) {
	for _, drones := range []int{100, 1000} {
		down := bytesDown(t, drones)
		if t.Logf("%d drones: %v bytes", drones, down); down > 4000 || down < 1500 {
			t.Errorf("with %d drones it is sent %v bytes a second", drones, down)
		}
	}
}
