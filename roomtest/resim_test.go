package roomtest_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
	"github.com/sametick/sametick/script"
)

// accused is a test that keeps its errors.
type accused struct {
	*testing.T
	errors []string
}

func (a *accused) Errorf(format string, args ...any) {
	a.errors = append(a.errors, fmt.Sprintf(format, args...))
}

// wantVerdict plays three seconds with the check on, and wants one error with these parts, or none.
func wantVerdict(t *testing.T, newGame func() room.Game, depth int, parts ...string) *roomtest.Match {
	t.Helper()
	a := &accused{T: t}
	m := roomtest.New(a, newGame(), roomtest.Options{Resim: roomtest.Resim{New: newGame, Depth: depth}})
	m.Run(3 * time.Second)
	if len(a.errors) != min(len(parts), 1) {
		t.Fatalf("at depth %d it found %q; want %q", depth, a.errors, parts)
	}
	for _, part := range parts {
		if !strings.Contains(a.errors[0], part) {
			t.Errorf("%s\nlacks %q", a.errors[0], part)
		}
	}
	return m
}

func plantedScript(t *testing.T, source string) func() room.Game {
	t.Helper()
	program, err := script.Load(fstest.MapFS{"room.ts": {Data: []byte(source)}}, "room.ts", script.Options{Watchdog: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	return program.New
}

func plantedRoom(t *testing.T, top, step string) func() room.Game {
	return plantedScript(t, top+`; export default { contract: 1, config: { tickHz: 10 },
		init(ctx) { ctx.entities.spawn({ id: "ball" }); ctx.report("opened", 1) }, step(ctx) { const ball = ctx.entities.get("ball"); `+step+` } }`)
}

// plantedScene has two drones, and the planted behaviour on the second.
func plantedScene(t *testing.T, top, hooks string) func() room.Game {
	return plantedScript(t, `import { defineScene } from "sametick/behavior"; `+top+`;
		const fly = { update(ctx) { ctx.state.n = (ctx.state.n ?? 0) + Math.random() } };
		export default defineScene({
			config: { tickHz: 10, sync: "rollback" }, meta: { strings: {} }, behaviors: { fly, planted: { `+hooks+` } },
			entities: [{ id: "drone#1", behaviors: [{ use: "fly" }] }, { id: "drone#2", behaviors: [{ use: "fly" }, { use: "planted" }] }],
		})`)
}

func TestResimNamesAFaultPlantedInARoomModule(t *testing.T) {
	for _, c := range [][]string{
		{"let n = 0", "if (ctx.tick > 4) ball.hp = ++n", `resim-mismatch: tick 5 differs`, `entity "ball" hp was 1, and is now 2`},
		{"", "ctx.state.n = this.n = (this.n ?? 0) + 1", "tick 1 differs", "state.n was 1, and is now 2"},
		{"let n = 0", `if (ctx.tick === 6) ctx.effect("ball", "boom", ++n)`, "tick 6 differs", `entity "ball" events[0].data was 1 (the event "boom")`},
		{"let n = 0", `if (ctx.tick === 6 && !n++) ctx.emit("once")`, "tick 6 differs", `(the event "once"), and is now nothing`},
		{"let n = 0", `if (ctx.tick === 6) ctx.report("won", ++n)`, "tick 6 differs", "reports[0].data was 1"},
		{"", "if (ctx.tick === 9) ctx.state.all = [{ ball }]", "script-state-handle: at tick 9, state.all[0].ball is"},
		{"", "if (ctx.tick === 9) ctx.state.ctx = ctx", "script-state-handle: at tick 9, state.ctx is ctx"},
		{"", "ctx.state.a = { b: [ctx] }", "script-state-handle: at tick 1, state.a.b[0] is ctx"},
		{"", "ctx.state.a = ctx.state", "state-not-plain: at tick 1, state.a.a"},
		{"", "ctx.state.gun = { launch() {} }", "state-not-plain: at tick 1, state.gun.launch is a function"},
		{"", `ctx.state.by = new Map([["a b", ball]])`, "script-state-handle: at tick 1, state.by[a b] is an entity"},
		{"let n = 0;", `if (++n > ctx.tick) for (const all = []; ; ) all.push(new Float64Array(1 << 20)); ball.x++`, "the second run was stopped: ", "out of memory"},
		{"", "ctx.state.f = () => 1", "state-not-plain: at tick 1, state.f is a function"},
	} {
		wantVerdict(t, plantedRoom(t, c[0], c[1]), 8, c[2:]...)
	}
	for _, part := range []string{"entities", "projectiles", "rewind", "world", "math"} {
		wantVerdict(t, plantedRoom(t, "", "ctx.state.kept = ctx."+part), 8, "script-state-handle: at tick 1, state.kept is ")
	}
}

func TestALatchShowsOnlyAtADepthThatSpansIt(t *testing.T) {
	for _, read := range []int{10, 13} {
		latch := plantedRoom(t, "let hit = 0", fmt.Sprintf("if (ctx.tick === %d) ctx.state.seen = hit; if (ctx.tick === %d) hit = 1", read, read+7))
		wantVerdict(t, latch, 1)
		wantVerdict(t, latch, 7)
		wantVerdict(t, latch, 8, fmt.Sprintf("tick %d differs when 8 ticks are rolled back", read), "state.seen was 0, and is now 1")
	}
}

func TestResimNamesTheFirstTickThatDiffers(t *testing.T) {
	wantVerdict(t, plantedRoom(t, "let hit = 0", "if (ctx.tick === 10) ctx.state.seen = hit; if (ctx.tick === 13) hit = 1"), 8, "tick 10 differs")
}

func TestResimPassesACleanGameThroughRestartsAndLeavesItAlone(t *testing.T) {
	clean := plantedRoom(t, "let table", `table ??= [1, 2]; ball.x += ctx.random() * table[1]; ctx.shared.screens = ["results", ctx.frame];
		ctx.effect("ball", "roll", ball.x); ctx.report("tick", ctx.tick); if (ctx.frame === 11) ctx.restart()`)
	checked, alone := wantVerdict(t, clean, 8), roomtest.New(t, clean(), roomtest.Options{})
	alone.Run(3 * time.Second)
	got, _ := checked.Room().Hash()
	if want, _ := alone.Room().Hash(); got != want || len(checked.Reports()) != len(alone.Reports()) || len(alone.Reports()) < 30 {
		t.Errorf("the hash is %s after %d reports; alone it is %s after %d", got, len(checked.Reports()), want, len(alone.Reports()))
	}
}

var leakedShots float32

type leaky struct{}

func (*leaky) Config() room.Config { return room.Config{TickHz: 10} }

func (*leaky) Step(ctx *room.Ctx) {
	if ctx.Tick == 12 {
		leakedShots++
		ctx.Entities.Spawn("shot", room.Fields{HP: leakedShots})
	}
}

func TestResimNamesAGoPackageVariable(t *testing.T) {
	wantVerdict(t, func() room.Game { return &leaky{} }, 0, "tick 12 differs", `entity "shot" hp was`, "no package variable")
}
