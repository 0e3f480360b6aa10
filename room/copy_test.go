package room_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/sametick/sametick/internal/backstage"
	"github.com/sametick/sametick/room"
)

// swarm has drones that chase the players, each with state of its own. With Churn, all that a room holds keeps changing.
type swarm struct {
	Size   int
	Churn  bool
	Drones []*drone
	Scores map[string]int
	Shared struct{ Hits int }
	pace   float32 `json:"-"` // from Setup
}

type drone struct {
	ID    string
	Heat  float64
	Route []int
}

func (g *swarm) Config() room.Config {
	config := room.Config{TickHz: 60, MaxEntities: 2000, Preset: room.Preset{Name: "topdown"}}
	if g.Churn {
		config.LagComp.MaxMs = 100
	}
	return config
}

func (g *swarm) Setup(_ *room.Config, options room.Data) error {
	err := options.Decode(&g.pace)
	g.pace += 0.01
	return err
}

func (g *swarm) Init(ctx *room.Ctx) {
	g.Scores = map[string]int{}
	for i := range g.Size {
		d := &drone{ID: "drone" + strconv.Itoa(i), Route: []int{i, 1, 2}}
		ctx.Entities.Spawn(d.ID, room.Fields{Kind: "drone", X: float32(ctx.Between(-20, 20)), Y: float32(ctx.Between(-20, 20))})
		g.Drones = append(g.Drones, d)
	}
}

func (g *swarm) OnJoin(ctx *room.Ctx, p *room.Player) {
	ctx.Entities.Spawn(p.ID, room.Fields{Kind: "player", Owner: p.ID})
}

func (g *swarm) OnInput(ctx *room.Ctx, p *room.Player, in room.Input) {
	body := ctx.Entities.BodyOf(p)
	if body == nil {
		return
	}
	for _, hit := range ctx.Entities.Near(body.Position(), 3, "drone") {
		hit.Entity.HP++
		g.Scores[p.ID]++
		g.Shared.Hits++
	}
	if !g.Churn {
		return
	}
	switch id := "crate" + strconv.Itoa(in.Count%7); in.Buttons {
	case 1, 2, 3:
		ctx.Projectiles.Launch(room.Launch{Kind: "bolt", Velocity: room.Aim(in.Yaw, 0)})
	case 4, 5:
		ctx.Entities.Remove(ctx.Entities.Get(id))
		ctx.Entities.Spawn(id, room.Fields{Kind: id, Owner: p.ID, VisibleTo: room.Always()})
	case 6:
		ctx.Entities.Remove(ctx.Entities.Get(id))
	case 7:
		ctx.Entities.Remove(ctx.Entities.Get(fmt.Sprintf("%s.%d.0", p.ID, in.Seq-2)))
	case 8:
		if ctx.Random() < 0.1 {
			ctx.Restart(ctx.Tick % 3)
		}
	}
}

func (g *swarm) Step(ctx *room.Ctx) {
	for bolt := range ctx.Entities.All("bolt") {
		if ctx.Tick-bolt.T0() > 9 {
			ctx.Entities.Remove(bolt)
		}
	}
	for i, d := range g.Drones {
		e := ctx.Entities.Get(d.ID)
		if d.Heat += ctx.Random(); len(ctx.Players) > 0 {
			if prey := ctx.Entities.BodyOf(ctx.Players[i%len(ctx.Players)]); prey != nil {
				e.X, e.Y = e.X+(prey.X-e.X)*g.pace/64, e.Y+(prey.Y-e.Y)*g.pace/64
			}
		}
	}
}

func openSwarm(t testing.TB, size int, churn bool) *room.Room {
	r, err := room.New(&swarm{Size: size, Churn: churn}, room.Header{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestACopyGoesOnExactlyAsItsSourceWhateverItDidBefore(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	joined := 0
	frame := func(r *room.Room) *room.Frame {
		f := &room.Frame{}
		if joined++; random.IntN(10) == 0 {
			f.Joins = []room.Join{{ID: "p" + strconv.Itoa(joined)}}
		}
		for _, p := range r.Players() {
			if random.IntN(40) == 0 {
				f.Leaves = append(f.Leaves, room.Leave{Player: p.ID, Reason: room.Left})
			}
			in := room.Input{Seq: backstage.Of(r).Inputs(p) + 1, MoveX: random.Float32()*2 - 1, Buttons: random.Uint32N(12)}
			f.Turns = append(f.Turns, room.Turn{Player: p.ID, Inputs: []room.Input{in}})
		}
		return f
	}
	source, copied := openSwarm(t, 40, true), openSwarm(t, 40, true)
	for round := range 150 {
		for range random.IntN(8) {
			copied.Step(frame(copied))
		}
		for range random.IntN(3) {
			source.Step(frame(source))
		}
		if err := copied.CopyFrom(source); err != nil {
			t.Fatal(err)
		}
		for range 3 {
			f := frame(source)
			if faults := append(source.Step(f).Faults, copied.Step(f).Faults...); len(faults) > 0 {
				t.Fatal(faults[0])
			}
		}
		a, _ := source.Snapshot()
		b, _ := copied.Snapshot()
		if differences, err := room.Diff(a, b); err != nil || len(a) == 0 || !bytes.Equal(a, b) || !bytes.Equal(source.Shared(), copied.Shared()) {
			t.Fatalf("round %d: %v, %v", round, differences, err)
		}
	}
}

// rollBack returns a restore and a re-run of so many ticks, with four players.
func rollBack(t testing.TB, size, ticks int) func() {
	confirmed, predicted, frame := openSwarm(t, size, false), openSwarm(t, size, false), &room.Frame{Predicted: true}
	for _, id := range []string{"a", "b", "c", "d"} {
		confirmed.Step(&room.Frame{Joins: []room.Join{{ID: id}}})
		frame.Turns = append(frame.Turns, room.Turn{Player: id, Inputs: []room.Input{{MoveX: 1}}})
	}
	return func() {
		if err := predicted.CopyFrom(confirmed); err != nil {
			t.Fatal(err)
		}
		for range ticks {
			predicted.Step(frame)
		}
	}
}

func TestASteadyRollbackAllocatesNothing(t *testing.T) {
	if n := testing.AllocsPerRun(20, rollBack(t, 100, 8)); n != 0 {
		t.Errorf("it allocates %v times", n)
	}
}

func BenchmarkRollback(b *testing.B) {
	for _, c := range [][2]int{{100, 0}, {100, 8}, {1000, 0}, {1000, 16}} {
		b.Run(fmt.Sprintf("entities=%d/ticks=%d", c[0], c[1]), func(b *testing.B) {
			run := rollBack(b, c[0], c[1])
			for b.ReportAllocs(); b.Loop(); {
				run()
			}
		})
	}
}
