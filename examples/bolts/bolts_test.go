package bolts_test

import (
	"fmt"
	"log/slog"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/examples/arena"
	"github.com/sametick/sametick/examples/bolts"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
	"github.com/sametick/sametick/script"
	"github.com/sametick/sametick/script/bot"
)

const players = 10

func load(t testing.TB) *script.Program {
	program, err := script.Load(bolts.Files, bolts.Module, script.Options{Watchdog: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func open(t testing.TB, game room.Game, seed uint64) *room.Room {
	r, err := room.New(game, room.Header{Seed: seed})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Release)
	return r
}

// brawl is a frame of players who crowd the centre, fire both weapons with old views, and come and go.
func brawl(random *rand.Rand, r *room.Room, seated *[]string) *room.Frame {
	frame, tick := &room.Frame{}, r.Tick()+1
	if tick%97 == 0 {
		frame.Leaves, *seated = []room.Leave{{Player: (*seated)[0], Reason: room.Left}}, (*seated)[1:]
	}
	if len(*seated) < players {
		id := fmt.Sprint("p", tick)
		frame.Joins, *seated = []room.Join{{ID: id}}, append(*seated, id)
	}
	for _, e := range r.Entities() {
		turn := room.Turn{Player: e.Owner}
		for range random.IntN(3) {
			turn.Inputs = append(turn.Inputs, room.Input{
				Seq: 2*tick + len(turn.Inputs), MoveX: random.Float32() - 0.5 - e.X/4, MoveY: random.Float32() - 0.5 - e.Y/4,
				Yaw: random.Float32() * 7, Buttons: random.Uint32N(4), View: room.View{From: tick - 5, To: tick - 4, Share: random.Float32(), Own: 1},
			})
		}
		frame.Turns = append(frame.Turns, turn)
	}
	return frame
}

func TestItGivesTheArenasEntitiesAndEventsOnEveryTick(t *testing.T) {
	program := load(t)
	for seed := range uint64(seeds) {
		inGo, scripted := open(t, arena.New(), seed), open(t, program.New(), seed)
		random, heard, kills := rand.New(rand.NewPCG(seed, 0)), map[string]int{}, uint32(0)
		var seated []string
		for tick := 1; tick <= 400; tick++ {
			if tick == 200 { // the second half is played by a fresh runtime
				snapshot, err := scripted.Snapshot()
				if scripted = open(t, program.New(), 99); err != nil || scripted.Restore(snapshot) != nil {
					t.Fatalf("seed %d: no restore: %v", seed, err)
				}
			}
			frame := brawl(random, inGo, &seated)
			want, got := inGo.Step(frame), scripted.Step(frame)
			if len(got.Faults) > 0 || !reflect.DeepEqual(got.Events, want.Events) && len(got.Events)+len(want.Events) > 0 {
				t.Fatalf("seed %d, tick %d: faults %v, events %v; want %v", seed, tick, got.Faults, got.Events, want.Events)
			}
			if got, want := scripted.Entities(), inGo.Entities(); !reflect.DeepEqual(got, want) {
				t.Fatalf("seed %d, tick %d: entities\n%v\nwant\n%v", seed, tick, got, want)
			}
			for _, event := range want.Events {
				heard[event.Type]++
			}
		}
		for _, e := range inGo.Entities() {
			kills += e.Flags
		}
		if heard["hit"] < 100 || heard["beam"] < 50 || kills == 0 {
			t.Errorf("seed %d: the match had only %v and %d kills", seed, heard, kills)
		}
	}
}

func TestItsBotsFindAndKillEachOther(t *testing.T) {
	var log strings.Builder
	program, err := bot.Load(os.DirFS(".."), "bolts/bot.ts", script.Options{Watchdog: time.Minute}, slog.New(slog.NewTextHandler(&log, nil)))
	if err != nil {
		t.Fatal(err)
	}
	match := roomtest.New(t, load(t).New(), roomtest.Options{Seed: 1})
	bots, beams := match.JoinBots(3, program.New), 0
	bots[0].On("beam", func(client.Event) { beams++ })
	match.RunUntil(time.Minute, func() bool {
		return log.Len() > 0 || beams > 0 && slices.ContainsFunc(bots, func(c *roomtest.Client) bool { return c.Me() != nil && c.Me().Flags > 0 })
	})
	if log.Len() > 0 {
		t.Error(log.String())
	}
}

// BenchmarkTick is one room's step under the benchmarks' workload: ten players who steer, turn, and fire every 15th input.
func BenchmarkTick(b *testing.B) {
	b.Run("arena", func(b *testing.B) { benchmarkTick(b, arena.New()) })
	b.Run("bolts", func(b *testing.B) { benchmarkTick(b, load(b).New()) })
}

func benchmarkTick(b *testing.B, game room.Game) {
	r, random, frame := open(b, game, 1), rand.New(rand.NewPCG(1, 0)), &room.Frame{}
	for i := range players {
		id := fmt.Sprint("p", i)
		r.Step(&room.Frame{Joins: []room.Join{{ID: id}}})
		frame.Turns = append(frame.Turns, room.Turn{Player: id, Inputs: make([]room.Input, 1)})
	}
	b.ReportAllocs()
	for b.Loop() {
		for i := range frame.Turns {
			in, phase := &frame.Turns[i].Inputs[0], r.Tick()+4*i
			if in.Seq, in.Yaw, in.Buttons = in.Seq+1, float32(phase%126)*0.05, 0; phase%15 == 0 {
				in.Buttons = arena.Fire
			}
			if phase%30 == 0 {
				sin, cos := math.Sincos(random.Float64() * 2 * math.Pi)
				in.MoveX, in.MoveY = float32(cos), float32(sin)
			}
		}
		if out := r.Step(frame); len(out.Faults) > 0 {
			b.Fatal(out.Faults)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*players), "ns/player-tick")
}

// BenchmarkOpen is what a room costs to open and release.
func BenchmarkOpen(b *testing.B) {
	program := load(b)
	for b.Loop() {
		r, err := room.New(program.New(), room.Header{})
		if err != nil {
			b.Fatal(err)
		}
		r.Release()
	}
}
