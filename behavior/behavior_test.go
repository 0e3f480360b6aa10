package behavior_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sametick/sametick/behavior"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
)

type (
	plain    = behavior.Behavior[behavior.None, behavior.None]
	plainCtx = behavior.Ctx[behavior.None, behavior.None]
	counter  struct{ N int }
	counted  = behavior.Ctx[counter, behavior.None]
	spec     = behavior.Spec
	vec      = behavior.Vec3
)

func define(t *testing.T, scene behavior.Scene) func() room.Game {
	t.Helper()
	newGame, err := behavior.Define(scene)
	if err != nil {
		t.Fatal(err)
	}
	return newGame
}

func idsOf(entities []*behavior.Entity) (ids []string) {
	for _, e := range entities {
		ids = append(ids, e.ID())
	}
	return ids
}

func with(id string, uses ...behavior.Use) spec { return spec{ID: id, Behaviors: uses} }

func open(t *testing.T, entities ...spec) *room.Room {
	t.Helper()
	r, err := room.New(define(t, behavior.Scene{Entities: entities})(), room.Header{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// once runs an update, on an entity ahead of some others.
func once(t *testing.T, update func(*plainCtx), others ...spec) *room.Outcome {
	t.Helper()
	probe := with("probe", &plain{Name: "probe", Update: func(ctx *plainCtx, _ float64) { update(ctx) }})
	return open(t, append([]spec{probe}, others...)...).Step(&room.Frame{})
}

func TestHooksRunInAttachOrderAndEventsFollowThem(t *testing.T) {
	var calls []string
	note := func(ctx *plainCtx, what ...any) { calls = append(calls, ctx.Entity.ID()+" "+fmt.Sprint(what...)) }
	batched := &plain{
		Name: "batched", Init: func(ctx *plainCtx) { note(ctx, "init") }, Dispose: func(ctx *plainCtx) { note(ctx, "dispose") },
		UpdateAll: func(ctx *plainCtx, _ float64, all behavior.Batch[behavior.None]) { note(ctx, idsOf(all.Entities)) },
		OnEvent:   func(ctx *plainCtx, event behavior.Event) { note(ctx, event.Name) },
	}
	first := &plain{Name: "first", Update: func(ctx *plainCtx, _ float64) {
		if note(ctx, "update"); ctx.Time.Frame() == 1 {
			ctx.Events.Emit("hello", nil)
			ctx.World.Spawn(spec{Behaviors: []behavior.Use{batched}})
			ctx.World.Despawn(ctx.World.Find("b"))
		}
	}}
	last := &plain{Name: "last", ConfirmedOnly: true, Update: func(ctx *plainCtx, _ float64) { note(ctx, "final") }}
	r := open(t, with("a", first), with("b", batched), with("c", last, batched), with("d", batched))
	r.Step(&room.Frame{})
	r.Step(&room.Frame{Predicted: true, Close: true})
	want := "b init, c init, d init, a update, entity#1 init, b dispose, c final, c [c d], c hello, d hello, entity#1 hello, " +
		"a update, c [c d entity#1], c dispose, d dispose, entity#1 dispose"
	if got := strings.Join(calls, ", "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestTiesGoToTheLowerIDTheLowerIndexAndTheEarlierSpawn(t *testing.T) {
	for _, crowd := range []int{0, 40} { // so many are looked up, and not measured
		others := []spec{
			{ID: "crawler#2", Tags: []string{"crawler"}, Position: vec{X: 5, Y: 1}, Shape: behavior.Box(vec{X: 2, Y: 4, Z: 2})},
			{ID: "crawler#10", Tags: []string{"crawler"}, Position: vec{X: 5, Y: -1}, Shape: behavior.Box(vec{X: 2, Y: 4, Z: 2})},
		}
		for i := range crowd {
			others = append(others, spec{ID: fmt.Sprint("far", i), Tags: []string{"crawler"}, Position: vec{Y: 50}})
		}
		var got string
		out := once(t, func(ctx *plainCtx) {
			near := ctx.World.QueryNear(vec{X: 5}, 1, behavior.Query{Tag: "crawler", Limit: 2})
			rays := ctx.World.RaycastMany(make([]vec, 3), []vec{{X: 2}, {X: 1}, {Z: 1}}, 9, behavior.RayOptions{ExcludeEach: []*behavior.Entity{nil, near[1], nil}})
			got = fmt.Sprint(idsOf(near), ctx.World.NearestMany([]vec{{}, {X: math.NaN()}}, ctx.World.Positions(near), math.Inf(1)),
				rays[0].Entity.ID(), rays[0].Point, rays[1].Entity.ID(), rays[2].Hit)
		}, others...)
		if want := "[crawler#10 crawler#2] [0 -1]crawler#2{4 0 0}crawler#10false"; got != want {
			t.Errorf("among %d: got %s, and %v; want %s", crowd, got, out.Faults, want)
		}
	}
}

func TestAZeroRadiusOrVolumeIsNoDefault(t *testing.T) {
	var near []string
	out := once(t, func(ctx *plainCtx) {
		near = idsOf(ctx.World.QueryNear(vec{}, 0, behavior.Query{}))
		ctx.Audio.Play("faded", behavior.Sound{Volume: new(0.0)})
	}, spec{ID: "beside", Position: vec{X: 1}})
	var heard behavior.Effect
	if err := out.Events[0].Data.Decode(&heard); err != nil || heard.Volume == nil || *heard.Volume != 0 {
		t.Errorf("a client hears %+v, and %v; want a volume of 0", heard, err)
	}
	if !slices.Equal(near, []string{"probe"}) {
		t.Errorf("at the point are %v; want only the probe", near)
	}
}

func TestAPanicIsAFaultThatNamesItsPlaceAndStopsNothingElse(t *testing.T) {
	broken := &plain{Name: "broken", Update: func(*plainCtx, float64) { _ = strings.Repeat("x", -1) }}
	sound := &plain{Name: "sound", Update: func(ctx *plainCtx, _ float64) { ctx.Entity.HP++ }}
	r := open(t, with("a", broken), with("b", broken, sound))
	out := r.Step(&room.Frame{})
	if len(out.Faults) != 1 || !strings.HasPrefix(out.Faults[0].Message, `behaviour "broken" of entity "a", in Update: `) || !strings.Contains(out.Faults[0].Source, "behavior_test.go:") {
		t.Errorf("the faults are %v", out.Faults)
	}
	if len(out.Logs) != 1 || !strings.Contains(out.Logs[0], `another fault: behaviour "broken" of entity "b"`) || r.Entities()[1].HP != 1 {
		t.Errorf("the log is %q, with %+v", out.Logs, r.Entities())
	}
}

func TestACommandThatPanicsCountsAgainstItsSender(t *testing.T) {
	r := open(t, with("a", &plain{Name: "trusting", Listeners: map[string]func(*plainCtx, behavior.Event){
		behavior.Command: func(_ *plainCtx, event behavior.Event) { panic(behavior.DataOf[behavior.CommandData](event).Name) },
	}}))
	out := r.Step(&room.Frame{Joins: []room.Join{{ID: "p"}}, Turns: []room.Turn{{Player: "p", Commands: []room.Command{{Name: "boo"}}}}})
	if len(out.Faults) != 1 || out.Faults[0].Player != "p" || !strings.HasSuffix(out.Faults[0].Message, "in a listener: boo") {
		t.Errorf("the faults are %+v", out.Faults)
	}
}

func TestABadCallIsRefusedInWordsThatHelp(t *testing.T) {
	for want, call := range map[string]func(*plainCtx){
		`Prefab is "dron", which is unknown`:        func(ctx *plainCtx) { ctx.World.Spawn(spec{Prefab: "dron"}) },
		`the id "probe" is in use`:                  func(ctx *plainCtx) { ctx.World.Spawn(spec{ID: "probe"}) },
		"list it in Scene.Behaviors":                func(ctx *plainCtx) { ctx.World.Spawn(with("", &plain{Name: "new"})) },
		`player 1 has the figure "figure"`:          func(ctx *plainCtx) { ctx.World.Spawn(spec{Player: 1}) },
		"it must be one word":                       func(ctx *plainCtx) { ctx.Entity.AddTag("two words") },
		"must be finite":                            func(ctx *plainCtx) { ctx.Entity.Teleport(vec{X: math.NaN()}) },
		"the radius is -1":                          func(ctx *plainCtx) { ctx.World.QueryNear(vec{}, -1, behavior.Query{}) },
		"the limit is 65536":                        func(ctx *plainCtx) { ctx.World.NearestMany(make([]vec, 65537), nil, 1) },
		"need as many directions":                   func(ctx *plainCtx) { ctx.World.RaycastMany(make([]vec, 1), nil, 1, behavior.RayOptions{}) },
		"the seconds is -1":                         func(ctx *plainCtx) { ctx.Time.After(-1, "past", nil) },
		"keep its id instead":                       func(ctx *plainCtx) { ctx.Time.After(1, "later", ctx.Entity) },
		"it must be from 1 to 4":                    func(ctx *plainCtx) { ctx.Audio.Play("hi", behavior.Sound{Player: 5}) },
		`the screen is "menu", which is unknown`:    func(ctx *plainCtx) { ctx.UI.Push("menu") },
		"it must be screen:node-id":                 func(ctx *plainCtx) { ctx.UI.Node("title") },
		"neither $ nor scene:":                      func(ctx *plainCtx) { ctx.Page.Emit(0, "scene:audio", nil) },
		`its seat drives "figure"`:                  func(ctx *plainCtx) { ctx.World.Find("figure").Controller().Move(ctx.Input().Input) },
		`behaviour "probe" of entity "probe", in U`: func(ctx *plainCtx) { ctx.Entity.SetFloat("mana", 1) },
	} {
		out := once(t, call, spec{ID: "figure", Player: 1})
		if len(out.Faults) != 1 || !strings.Contains(out.Faults[0].Message, want) || !strings.Contains(out.Faults[0].Source, "behavior_test.go:") {
			t.Errorf("want %q in %v", want, out.Faults)
		}
	}
}

func TestSharedDataPastItsLimitIsPutBack(t *testing.T) {
	r := open(t, with("a", &plain{Name: "hoarder", Update: func(ctx *plainCtx, _ float64) {
		if ctx.HUD.Score(float64(ctx.Time.Frame())); ctx.Time.Frame() < 3 {
			ctx.Page.Set(fmt.Sprint(ctx.Time.Frame()), strings.Repeat("x", 40_000))
		}
	}}))
	faults := len(r.Step(&room.Frame{}).Faults) + 10*len(r.Step(&room.Frame{}).Faults) + 100*len(r.Step(&room.Frame{}).Faults)
	var shared behavior.Shared
	if err := r.Shared().Decode(&shared); err != nil || faults != 10 || len(shared.Data) != 1 || *shared.HUD.Score != 3 {
		t.Errorf("it has %d keys, and the faults %03d: %v", len(shared.Data), faults, err)
	}
}

func TestHooksThatNestWithoutEndAreStopped(t *testing.T) {
	breeder := &plain{Name: "breeder", Init: func(ctx *plainCtx) { ctx.World.Spawn(spec{Prefab: "egg"}) }}
	scene := behavior.Scene{Prefabs: map[string]spec{"egg": with("", breeder)}, Entities: []spec{{ID: "first", Prefab: "egg"}}}
	if _, err := room.New(define(t, scene)(), room.Header{}); !strings.Contains(fmt.Sprint(err), "nested over 128 deep") {
		t.Errorf("got %v", err)
	}
}

func TestASpawnKeepsItsOwnCopyOfItsProps(t *testing.T) {
	type ctx = behavior.Ctx[behavior.None, []float32]
	child := &behavior.Behavior[behavior.None, []float32]{Name: "child", Update: func(ctx *ctx, _ float64) { ctx.Entity.HP = ctx.Props[0] }}
	r := open(t, with("a", child.With([]float32{1}), &plain{Name: "parent", Init: func(ctx *plainCtx) {
		props := []float32{2}
		ctx.World.Spawn(with("b", child.With(props)))
		props[0] = 3
	}}))
	if r.Step(&room.Frame{}); r.Entities()[0].HP != 1 || r.Entities()[1].HP != 2 {
		t.Errorf("got %+v", r.Entities())
	}
}

func TestABadSceneIsRefusedByField(t *testing.T) {
	type scene = behavior.Scene
	one, keeper := &plain{Name: "one"}, &behavior.Behavior[struct{ Target *behavior.Entity }, behavior.None]{Name: "keeper"}
	both := &plain{Name: "both", Update: func(*plainCtx, float64) {}, UpdateAll: func(*plainCtx, float64, behavior.Batch[behavior.None]) {}}
	late := behavior.Clip{Duration: 1, Tracks: map[string]behavior.Track{"hip": {Position: [][4]float64{{2}}}}}
	for want, bad := range map[string]scene{
		`Entities[0].ID is ""`:                                    {Entities: []spec{{}}},
		`Entities[1].ID is "a", which an earlier`:                 {Entities: []spec{{ID: "a"}, {ID: "a"}}},
		`Entities[0].Prefab is "dron", which is unknown; did you`: {Prefabs: map[string]spec{"drone": {}}, Entities: []spec{{ID: "a", Prefab: "dron"}}},
		`Entities[1] is the figure of player 1, and so is "a"`:    {Entities: []spec{{ID: "a", Player: 1}, {ID: "b", Player: 1}}},
		"Entities[0].Player is 5; it must be from 1 to 4":         {Entities: []spec{{ID: "a", Player: 5}}},
		"Entities[0].Behaviors[1] is \"one\", which the entity":   {Entities: []spec{with("a", one, one)}},
		"Entities[0].Props is a int, which none":                  {Entities: []spec{{ID: "a", Behaviors: []behavior.Use{one}, Props: 3}}},
		"Entities[0].Shape is a capsule 1 tall":                   {Entities: []spec{{ID: "a", Shape: behavior.Capsule(1, 1)}}},
		`Entities[0].Rig is "arm", which is unknown`:              {Entities: []spec{{ID: "a", Rig: "arm"}}},
		`Prefabs["a"] has an ID`:                                  {Prefabs: map[string]spec{"a": {ID: "a"}}},
		`two with the Name "one"`:                                 {Behaviors: []behavior.Use{one, &plain{Name: "one"}}},
		"the Name of a":                                           {Behaviors: []behavior.Use{(*plain)(nil)}},
		"both Update and UpdateAll":                               {Behaviors: []behavior.Use{both}},
		`"keeper": field target is a behavior.Entity, a handle`:   {Behaviors: []behavior.Use{keeper}},
		`Screens[0].Root.Type is "pannel"`:                        {Screens: []behavior.Screen{{Name: "s", Root: behavior.Node{Type: "pannel"}}}},
		`Clips["c"].Tracks["hip"].Position[0] has a time that is`: {Rigs: map[string]behavior.Rig{"r": {Bones: []behavior.Bone{{Name: "hip"}}, Clips: map[string]behavior.Clip{"c": late}}}},
		"topdwon": {Config: room.Config{Preset: room.Preset{Name: "topdwon"}}},
	} {
		if _, err := behavior.Define(bad); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("want %q in %v", want, err)
		}
	}
}

func TestAnotherScenesSnapshotIsAFaultAndNoCrash(t *testing.T) {
	snapshot, _ := open(t, with("a", &plain{Name: "one"})).Snapshot()
	other := open(t, with("b", &plain{Name: "one"}))
	err := other.Restore(snapshot)
	if faults := other.Step(&room.Frame{}).Faults; !strings.Contains(fmt.Sprint(err, faults), "another scene's") {
		t.Errorf("got %v and %v", err, faults)
	}
}

func TestASteadyRollbackAllocatesNothing(t *testing.T) {
	chaser := &behavior.Behavior[counter, behavior.None]{Name: "chaser", Update: func(ctx *counted, dt float64) {
		ctx.State.N += len(ctx.World.Query(behavior.Query{Tag: "chaser"}))
		ctx.Entity.MoveToward(ctx.World.QueryNear(vec{X: ctx.Random()}, math.Inf(1), behavior.Query{Limit: 1})[0].Position(), dt)
		ctx.Events.EmitTo("0", "hello", nil)
		ctx.HUD.Score(1)
	}}
	var entities []spec
	for i := range 30 {
		entities = append(entities, spec{ID: fmt.Sprint(i), Tags: []string{"chaser"}, Position: vec{X: float64(i)}, Behaviors: []behavior.Use{chaser}})
	}
	confirmed, predicted, guess := open(t, entities...), open(t, entities...), &room.Frame{Predicted: true}
	confirmed.Step(&room.Frame{})
	rollBack := func() {
		if err := predicted.CopyFrom(confirmed); err != nil || len(predicted.Step(guess).Faults) > 0 {
			t.Fatal("it failed", err)
		}
	}
	if each := testing.AllocsPerRun(20, rollBack); each > 0 {
		t.Errorf("it allocates %v times", each)
	}
}

// verdict is a test that keeps its failures.
type verdict struct {
	*testing.T
	failures []string
}

func (v *verdict) Errorf(format string, args ...any) {
	v.failures = append(v.failures, fmt.Sprintf(format, args...))
}

var planted int

func plantedScene(t *testing.T, update func(*counted)) func() room.Game {
	type counting = behavior.Behavior[counter, behavior.None]
	fly := &counting{Name: "fly", Update: func(ctx *counted, _ float64) { ctx.State.N += int(ctx.Random() * 10) }}
	bad := &counting{Name: "planted", Update: func(ctx *counted, _ float64) { update(ctx) }}
	planted = 0
	return define(t, behavior.Scene{Config: room.Config{Sync: room.Rollback}, Entities: []spec{with("drone#1", fly), with("drone#2", fly, bad)}})
}

func TestAPackageVariableIsNamedByTickBehaviourEntityAndField(t *testing.T) {
	count := func(ctx *counted) int {
		if ctx.Time.Frame() < 3 {
			return 0
		}
		planted++
		return planted
	}
	latch := func(ctx *counted) {
		if frame := ctx.Time.Frame(); frame == 10 {
			ctx.State.N = planted
		} else if frame == 17 {
			planted = 1
		}
	}
	for _, c := range []struct {
		update func(*counted)
		depth  int
		want   []string
	}{
		{func(ctx *counted) { ctx.State.N = count(ctx) }, 8, []string{"resim-mismatch: tick 3 differs", `entity "drone#2" state.n (behaviour planted) was 1, and is now `, "in ctx.State"}},
		{func(ctx *counted) { ctx.Entity.HP = float32(count(ctx)) }, 8, []string{"tick 3 differs", `entity "drone#2" hp (behaviour fly, planted) was 1`}},
		{func(ctx *counted) { ctx.Particles.Emit("spark", behavior.Spray{Count: 1 + count(ctx)}) }, 8, []string{`entity "drone#2" events[0].data.count (behaviour planted) was 2`}},
		{latch, 8, []string{"tick 10 differs when 8 ticks", `entity "drone#2" state.n (behaviour planted) was 0, and is now 1`}},
		{latch, 1, nil},
	} {
		v, newGame := &verdict{T: t}, plantedScene(t, c.update)
		roomtest.New(v, newGame(), roomtest.Options{Resim: roomtest.Resim{New: newGame, Depth: c.depth}}).Run(400 * time.Millisecond)
		lacks := func(part string) bool { return !strings.Contains(v.failures[0], part) }
		if len(v.failures) != min(1, len(c.want)) || slices.ContainsFunc(c.want, lacks) {
			t.Errorf("want %q in %q", c.want, v.failures)
		}
	}
}

func TestAClientThatAPackageVariablePutsOutOfStepIsNamed(t *testing.T) {
	m := roomtest.New(t, plantedScene(t, func(ctx *counted) { planted++; ctx.State.N = planted })(), roomtest.Options{AllowFaults: true})
	m.Join("a")
	m.RunUntil(time.Second, func() bool { return len(m.Mismatches()) > 0 })
	if got := m.Mismatches()[0]; got.Tick == 0 || got.Behavior != "planted" || got.Entity != "drone#2" || got.Field != "state.n" {
		t.Errorf("got %+v", got)
	}
}
