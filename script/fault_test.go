package script_test

import (
	"errors"
	"runtime"
	"testing"
	"time"

	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script"
	"github.com/sametick/sametick/script/internal/quickjs"
)

func TestAFaultNamesItsCauseAndItsLineAndTheRoomGoesOn(t *testing.T) {
	const budget, depth = "budget of 50000 steps", "nested more than 256 deep"
	for code, cause := range thinned(map[string]string{
		`for (;;) {}`: budget,
		`for (;;) try { for (;;) {} } catch {} finally { ctx.state.n = 1 }`: budget,
		`while (true) {}`:                                            budget,
		`[2, 1].sort(() => { for (;;) {} })`:                         budget,
		`/(a+)+$/.test("a".repeat(40) + "b")`:                        budget,
		`const f = (n: number): number => (f(n + 1)); f(0)`:          depth,
		`const o = { get x(): number { return this.x } }; o.x`:       "nested too deep",
		`throw new Error("boom")`:                                    "Error: boom",
		`throw "boom"`:                                               "boom",
		`ctx.state.no.such`:                                          "TypeError",
		`ctx.entities.spawn({ id: "a" }).x = 0 / 0`:                  "x is NaN; it must be finite",
		`ctx.entities.spawn({ id: "a" }).x = "1"`:                    "x is a string",
		`ctx.entities.spawn({ id: "a", hpp: 1 })`:                    `did you mean "hp"`,
		`ctx.entities.spawn({ id: "a" }).t0 = 1`:                     "t0 is read-only",
		`for (let i = 0; ; i++) ctx.entities.spawn({ id: "e" + i })`: "already has 1024 entities; remove some, or raise config.maxEntities",
		`ctx.emit("big", { text: "x".repeat(70000) })`:               "field text takes the data past its limit of 65536 bytes",
		`ctx.emit("big", new Array(2e9))`:                            "past its limit",
		`const a: any = {}; a.self = a; ctx.emit("loop", a)`:         "holds itself",
		`ctx.emit("f", { on: () => 1 })`:                             "field on is a function",
		`ctx.projectiles.launch({ id: "b", kind: "b", x: 0 })`:       "y is missing",
		`ctx.rewind.hitscan(ctx.rewind.origin, { x: 1, y: 0 })`:      "dir.z is undefined",
		`Math.sin = () => 0`:                                         "read-only",
		`Array.prototype.push = () => 0`:                             "read-only",
		`Object.getPrototypeOf([].values()).next = () => 0`:          "read-only",
		`Object.prototype.toString = () => ""`:                       "TypeError",
		`ctx.entities.get = () => 0`:                                 "read-only",
		`(() => 0).constructor("return 1")()`:                        "not supported",
	}) {
		t.Run(code, func(t *testing.T) {
			r := play(t, "step(ctx) { if (ctx.tick === 1) {\n"+code+"\n} const down = (n: number): number => n && down(n - 1); ctx.log(down(254)) }")
			out := r.Step(&room.Frame{})
			if len(out.Faults) != 1 || out.Closed {
				t.Fatalf("the faults are %v, and closed is %v", out.Faults, out.Closed)
			}
			says(t, out.Faults[0], "room.ts:3: fault in step", cause)
			logs(t, r, &room.Frame{}, "0")
		})
	}
}

func TestALoopInACaseOrUnderALabelIsNamedByItsOwnLine(t *testing.T) {
	for _, code := range []string{
		"switch (ctx.tick) {\ncase 1: for (;;) {} }",
		"ctx.log(1);\nagain: for (;;) { if (!ctx) continue again }",
		"ctx.log(1);\nagain: for (;;) { for (;;) continue again }",
	} {
		says(t, play(t, "step(ctx) { "+code+" }").Step(&room.Frame{}).Faults, "room.ts:3: ", "budget")
	}
}

func TestARunawayStopsAtTheSamePlaceEveryTime(t *testing.T) {
	program := mustLoad(t, module(`step(ctx) { ctx.shared.n = 0; for (;;) ctx.shared.n++ }`), patient)
	fresh, used := open(t, program), open(t, program)
	used.Step(&room.Frame{})
	used.Step(&room.Frame{})
	if fresh.Step(&room.Frame{}); asJSON(fresh.Shared()) != asJSON(used.Shared()) || len(asJSON(fresh.Shared())) < len(`{"n":1000}`) {
		t.Errorf("it stopped at %s and at %s", asJSON(fresh.Shared()), asJSON(used.Shared()))
	}
}

func TestRunningOutOfMemoryOrTimeClosesTheRoomAtOnce(t *testing.T) {
	roomy := script.Options{Steps: 1e9, Watchdog: time.Minute}
	for _, c := range []struct {
		code, cause string
		options     script.Options
	}{
		{`const kept = []; for (;;) kept.push(new Uint8Array(30000))`, "out of memory", roomy},
		{`const kept = []; for (;;) try { kept.push(new Float64Array(1e6)) } catch {}`, "out of memory", roomy},
		{`const kept = [new Uint8Array(66e6)]; for (;;) kept.push({ n: [kept.length] })`, "out of memory", roomy},
		{`try { new ArrayBuffer(1e9) } catch {}`, "out of memory", roomy},
		{`for (;;) {}`, "the watchdog stopped the script after 1s", script.Options{Steps: 1e9}},
	} {
		r := open(t, mustLoad(t, module("onClose() { throw 1 }, onJoin(ctx) {\n"+c.code+"\n}"), c.options))
		out := r.Step(joins("a", "b"))
		if len(out.Faults) != 1 || !out.Closed || !out.Faulted || len(out.Leaves) != 2 {
			t.Fatalf("%s: the outcome is %+v", c.code, out)
		}
		if errors.Is(out.Faults[0], room.ErrWatchdog) != (c.cause != "out of memory") {
			t.Errorf("%s: the fault is mistaken about the watchdog", c.code)
		}
		says(t, out.Faults[0], "room.ts:", c.cause)
		says(t, out.Leaves[1].Message, c.cause)
	}
}

func TestDataThatPlayersCanGrowNeverClosesTheRoom(t *testing.T) {
	r := play(t, `step(ctx) { ctx.shared.text = "x".repeat(ctx.tick > 1 ? 70000 : 1); if (ctx.tick > 1) ctx.report("r", ctx.shared) }`)
	logs(t, r, &room.Frame{})
	for range 5 {
		out := r.Step(&room.Frame{})
		if says(t, out.Faults, "report r: field text", "shared was put back"); out.Closed || asJSON(r.Shared()) != `{"text":"x"}` {
			t.Fatalf("closed is %v, and shared %.80s", out.Closed, asJSON(r.Shared()))
		}
	}
}

func TestATickLeavesNoMemoryBehind(t *testing.T) {
	r := play(t, `init(ctx) { ctx.entities.spawn({ id: "a", kind: "k" }) }, step(ctx) {
		const id = ctx.projectiles.launch({ id: "b" + ctx.tick, kind: "b", x: 0, y: 0, z: 0, vx: 1, vy: 0, vz: 0 });
		ctx.emit("e", [ctx.projectiles.sweep(id, { radius: 1 }), ctx.projectiles.at(id), { ...ctx.entities.all()[1] }, ctx.players]);
		try { ctx.entities.spawn({ id: "a" }) } catch { ctx.entities.remove(id) }
		if (ctx.tick % 125 === 0) ctx.restart();
	}`)
	var used []int
	const round = 1000 / thinning
	for range 3 * round {
		if out := r.Step(&room.Frame{}); len(out.Faults) > 0 {
			t.Fatal(out.Faults)
		} else if out.Tick%round == 0 {
			used = append(used, quickjs.InUse())
		}
	}
	if used[2] > used[0]+32<<10 {
		t.Errorf("the runtime's memory went %v", used)
	}
}

func TestAThousandRoomsLeaveMemoryFlat(t *testing.T) {
	program := mustLoad(t, module(`onJoin(ctx, p) { ctx.state.big = new Uint8Array(1e5); ctx.entities.spawn({ id: p.id }) }`), patient)
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	goBefore, before := heap(), quickjs.InUse()
	for range 1000 / (thinning * thinning) {
		r, err := room.New(program.New(), room.Header{})
		if err != nil || quickjs.InUse() <= before {
			t.Fatalf("the room has the error %v, or its memory is not counted", err)
		}
		r.Step(joins("a"))
		r.Release()
	}
	if grown, goGrown := quickjs.InUse()-before, heap()-goBefore; grown != 0 || goGrown > 256<<10 {
		t.Errorf("QuickJS's memory grew by %d bytes, and Go's by %d", grown, goGrown)
	}
}

func TestARoomThatIsDroppedUnreleasedIsFreedByTheCollector(t *testing.T) {
	program, before := mustLoad(t, module(""), patient), quickjs.InUse()
	if _, err := room.New(program.New(), room.Header{}); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); quickjs.InUse() > before; runtime.GC() {
		if time.Now().After(deadline) {
			t.Fatalf("%d bytes are still in use", quickjs.InUse()-before)
		}
	}
}
