//go:build !race

// One goroutine plays these matches, so the race detector would only add time.

package behavior_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/sametick/sametick/behavior"
	"github.com/sametick/sametick/internal/scenetest"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script"
	"github.com/sametick/sametick/sim/collide"
)

type (
	critterState struct{ Hum string }
	critterProps struct{ Life float64 }
	critterCtx   = behavior.Ctx[critterState, critterProps]
)

func numbers(v behavior.Vec3) [3]float64 { return [3]float64{v.X, v.Y, v.Z} }

func somewhere(v *behavior.Services) behavior.Vec3 {
	return behavior.Vec3{X: float64(int(v.Random()*16) - 8), Y: float64(int(v.Random()*16) - 8), Z: 1}
}

// everything uses each call, as testdata/everything.ts does. What it learns goes out as events.
func everything() behavior.Scene {
	critter := &behavior.Behavior[critterState, critterProps]{
		Name: "critter",
		Init: func(ctx *critterCtx) {
			ctx.State.Hum = ctx.Audio.Play("hum", behavior.Sound{At: ctx.Entity.Anchor(), Loop: true, Volume: new(0.5)})
			ctx.Time.AfterTo(ctx.Props.Life, ctx.Entity.ID(), "die", nil)
		},
		Update: func(ctx *critterCtx, dt float64) {
			e, to := ctx.Entity, somewhere(ctx.Services)
			if c := e.Controller(); c != nil {
				c.MoveToward(to, 100*dt)
			} else if ctx.Random() < 0.3 {
				e.Teleport(to)
			} else if e.Face(to); e.MoveToward(to, 200*dt) {
				e.AddTag("there")
			}
		},
		Listeners: map[string]func(*critterCtx, behavior.Event){
			"die": func(ctx *critterCtx, _ behavior.Event) { ctx.World.Despawn(ctx.Entity) },
			"ping": func(ctx *critterCtx, event behavior.Event) {
				ctx.Page.Emit(0, "pong", []any{event.From, behavior.DataOf[int](event), ctx.Entity.Tags()})
				ctx.Events.Off("ping")
			},
		},
		Dispose: func(ctx *critterCtx) { ctx.Audio.Stop(ctx.State.Hum) },
	}
	gunner := &plain{Name: "gunner", Update: func(ctx *plainCtx, _ float64) {
		e, in := ctx.Entity, ctx.Input()
		if c := e.Controller(); c.Scripted() {
			c.Move(in.Input)
		}
		if in.Pressed(8) {
			e.Animator().Play("wave", 1.5)
			e.Controller().SetScripted(!e.Controller().Scripted())
		}
		e.Controller().SetEnabled(ctx.Time.Frame()%50 > 4)
		hand, near := e.Animator().Bone("hand"), ctx.World.QueryNear(somewhere(ctx.Services), math.Inf(1), behavior.Query{Tag: "critter", Limit: 3})
		from, along := []behavior.Vec3{hand.Position, e.Position()}, []behavior.Vec3{room.Aim(in.Yaw, 0), somewhere(ctx.Services)}
		var hits []any
		for _, hit := range ctx.World.RaycastMany(from, along, 30, behavior.RayOptions{ExcludeEach: []*behavior.Entity{e, e}}) {
			if hit.Entity != nil {
				hits = append(hits, hit.Entity.ID())
			}
			hits = append(hits, hit.Distance, numbers(hit.Point))
		}
		ctx.Page.Emit(0, "saw", []any{
			numbers(hand.Position), hand.Rotation, e.Animator().Time(), hits, idsOf(near), e.Controller().Grounded(), in.Turned().MoveX, in.Released(8), in.Axis("lean"),
			idsOf(ctx.World.QueryNear(e.Position(), 7, behavior.Query{ByID: true, Limit: 4})), idsOf(ctx.World.Query(behavior.Query{Tag: "there"})),
			ctx.World.NearestMany(along, ctx.World.Positions(near), 9),
		})
		ctx.Particles.Emit("flash", behavior.Spray{At: e.Animator().Drawn("hand"), To: behavior.At(along[1]), Direction: along[0], Player: e.Player()})
	}}
	director := &plain{
		Name: "director", ConfirmedOnly: true,
		Init: func(ctx *plainCtx) {
			ctx.Time.Cancel(ctx.Time.After(0.1, "never", nil))
			ctx.Time.After(0.1, "echo", 20)
			ctx.Particles.Play("rain", behavior.Spray{Count: 3})
			ctx.UI.Screen(behavior.Screen{Name: "hud", Root: behavior.Node{Type: "column", Children: []behavior.Node{{Type: "bar", ID: "life"}, {Type: "text", ID: "hint", Text: "hello"}}}})
			ctx.Page.Set("seated", len(ctx.Players.List()))
			ctx.Page.Set("product", ctx.Math.Mul(1500, 2500))
		},
		Update: func(ctx *plainCtx, _ float64) {
			switch frame, at := ctx.Time.Frame(), somewhere(ctx.Services); frame % 6 {
			case 0:
				ctx.World.Spawn(behavior.Spec{Prefab: "critter", Position: at})
			case 1:
				ctx.World.Spawn(behavior.Spec{Prefab: "critter", Position: at, Props: critterProps{ctx.Random()}, Controller: &behavior.ControllerSpec{Radius: 0.3}})
			case 2:
				ctx.World.Spawn(behavior.Spec{Tags: []string{"crate", "critter"}, Position: at, Shape: behavior.Box(behavior.Vec3{X: 1, Y: 2, Z: 3}), Behaviors: []behavior.Use{critter.With(critterProps{0.7})}})
			case 3:
				ctx.Events.Emit("ping", frame)
				ctx.HUD.Score(ctx.Time.Now())
				ctx.HUD.SetText("hint", "missing")
				ctx.UI.Node("hud:life").SetValue(ctx.Random())
			case 4:
				ctx.HUD.Clear("score")
				ctx.HUD.SetNumber("hint", 2)
				ctx.Save.Set(0, "frame", frame)
				ctx.Save.Remove(1, "old")
			}
		},
		OnEvent: func(ctx *plainCtx, event behavior.Event) {
			ctx.Page.Emit(0, "heard", []string{event.Name, event.From, event.To})
			switch {
			case event.Name == "echo" && behavior.DataOf[int](event) > 0:
				ctx.Events.EmitTo("director", "echo", behavior.DataOf[int](event)-1)
			case event.Name == behavior.Command:
				for range 200 {
					ctx.Audio.Play("din", behavior.Sound{})
				}
			case event.Name == behavior.Message:
				ctx.Session.Restart()
			}
		},
	}
	world, _ := collide.New(collide.Spec{Boxes: []collide.Box{{-50, -50, -1, 50, 50, 0}, {3, -4, 0, 4, 4, 3}}})
	figure := func(player int) behavior.Spec {
		return behavior.Spec{ID: "player#" + string(rune('0'+player)), Player: player, Position: behavior.Vec3{Y: float64(player)}, Rig: "arm", Behaviors: []behavior.Use{gunner}}
	}
	return behavior.Scene{
		Config: room.Config{World: world, Inputs: []string{"lean"}}, JoinByPress: true, Strings: map[string]string{"hello": "Hello"},
		Rigs: map[string]behavior.Rig{"arm": {
			Bones: []behavior.Bone{{Name: "chest", Position: behavior.Vec3{Z: 1}, Rotation: behavior.Quat{1, 2, 3, 4}}, {Name: "hand", Parent: "chest", Position: behavior.Vec3{X: 0.5, Y: 0.1, Z: 0.2}}},
			Clips: map[string]behavior.Clip{"wave": {Duration: 0.7, Loop: true, Tracks: map[string]behavior.Track{
				"chest": {Position: [][4]float64{{0.1, 0, 0, 1}, {0.6, 0.3, 0, 1.2}}, Rotation: [][5]float64{{0, 0, 0, 0, 1}, {0.7, 0.3, 1, 0, -1}}},
			}}},
		}},
		Prefabs:  map[string]behavior.Spec{"critter": {Tags: []string{"critter"}, HP: 3, Shape: behavior.Capsule(0.5, 2).Offset(behavior.Vec3{Z: -1}), Behaviors: []behavior.Use{critter.With(critterProps{1.5})}}},
		Entities: []behavior.Spec{{ID: "director", Behaviors: []behavior.Use{director}}, {ID: "critter#2", Prefab: "critter", Shape: behavior.Sphere(1)}, figure(1), figure(2), figure(3)},
	}
}

// frameOf has three players, of whom the third never presses.
func frameOf(tick int, random *rand.Rand) *room.Frame {
	frame := &room.Frame{}
	for i, id := range []string{"a", "b", "idle"} {
		in := room.Input{Seq: tick, Yaw: 6*random.Float32() - 3, Axes: [8]float32{random.Float32()}}
		if i < 2 && tick > 5*i {
			in.MoveX, in.MoveY, in.Buttons = random.Float32(), random.Float32(), uint32(random.IntN(9))
		}
		if frame.Turns = append(frame.Turns, room.Turn{Player: id, Inputs: []room.Input{in}}); tick == 1 {
			frame.Joins = append(frame.Joins, room.Join{ID: id, Name: id})
		}
	}
	switch tick {
	case 40:
		frame.Turns[0].Commands = []room.Command{{Name: "shout"}}
	case 130:
		frame.Messages = []room.Message{{Name: "again"}}
	case 170:
		frame.Leaves = []room.Leave{{Player: "a", Reason: room.Left}}
	}
	frame.Close = tick == 200
	return frame
}

func TestEveryCallHasTheSDKsResult(t *testing.T) {
	program, err := script.Load(os.DirFS("testdata"), "everything.ts", script.Options{Watchdog: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	pair, random := scenetest.Open(t, define(t, everything())(), program.New(), room.Header{Seed: 7}), rand.New(rand.NewPCG(1, 0))
	var logs []string
	for tick := 1; tick <= 200; tick++ {
		logs = append(logs, pair.Step(frameOf(tick, random)).Logs...)
	}
	if text := strings.Join(logs, "\n"); !strings.Contains(text, "after 8 rounds") || !strings.Contains(text, "has 192 sounds") {
		t.Errorf("the log has %q", logs)
	}
}

func TestACopyOrARestoreGoesOnAsTheRoomDoes(t *testing.T) {
	newGame, random := define(t, everything()), rand.New(rand.NewPCG(2, 0))
	var rooms [3]*room.Room
	for i := range rooms {
		rooms[i], _ = room.New(newGame(), room.Header{Seed: 3})
	}
	serial, copied, restored := rooms[0], rooms[1], rooms[2]
	for tick := 1; tick <= 200; tick++ {
		snapshot, err := serial.Snapshot()
		if err != nil {
			t.Fatal(err)
		}
		for range tick % 4 { // a wrong guess, to be rolled back
			copied.Step(frameOf(copied.Tick()+1, random))
		}
		if err := copied.CopyFrom(serial); err != nil {
			t.Fatal(err)
		}
		if err := restored.Restore(snapshot); err != nil {
			t.Fatal(err)
		}
		frame := frameOf(tick, random)
		var after [3][]byte
		for i, r := range rooms {
			if out := r.Step(frame); len(out.Faults) > 0 {
				t.Fatal(out.Faults)
			}
			after[i], _ = r.Snapshot()
			if !bytes.Equal(after[0], after[i]) {
				differences, _ := room.Diff(after[0], after[i])
				t.Fatalf("at tick %d, room %d has %v", tick, i, differences)
			}
		}
	}
}
