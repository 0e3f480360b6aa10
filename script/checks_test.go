package script_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script/check"
	"github.com/sametick/sametick/script/internal/bundle"
)

// warningsOf bundles room.ts, which is given first, and further files as a name and a text in turn.
func warningsOf(t *testing.T, entry string, more ...string) []check.Problem {
	t.Helper()
	files := fstest.MapFS{"room.ts": {Data: []byte(entry)}}
	for i := 0; i < len(more); i += 2 {
		files[more[i]] = &fstest.MapFile{Data: []byte(more[i+1])}
	}
	b := bundle.Build(bundle.Source{Entry: "room.ts", Read: files.ReadFile, Name: func(path string) string { return path }})
	if b.Failed() {
		t.Fatalf("%s: %v", entry, b.Problems)
	}
	return b.Problems
}

// spread puts what is before a | on line 2, and the hooks that are after it on line 4.
func spread(source string) string {
	top, hooks, _ := strings.Cut(source, " | ")
	return "import { defineRoom } from 'sametick/module';\n" + top + "\nexport default defineRoom({ contract: 1,\n" + hooks + " });"
}

func TestModuleStateIsNamedByVariableLineAndHook(t *testing.T) {
	for source, want := range map[string]string{
		`let n = 0; | step() { n += 1 }`:                                                                              "step assigns",
		`let n = 0; | onInput(ctx, id, input) { n = input.seq }`:                                                      "onInput assigns",
		`let n; | step(ctx) { [n] = [ctx.tick] }`:                                                                     "step assigns",
		`let n = 0; const bump = () => n++; | onJoin: bump`:                                                           "onJoin assigns",
		`let n = 0; | step(ctx) { ctx.players.forEach(() => { n-- }) }`:                                               "step assigns",
		`let n = 0; const by = { buy() { n++ } }; | onCommand(ctx, id, name) { by[name]?.() }`:                        "onCommand assigns",
		`let n = 0; | step(ctx) { switch (ctx.tick) { case n++: } }`:                                                  "step assigns",
		`let n = 0; | step(ctx) { ctx.state.o = { [n++]: 1 } }`:                                                       "step assigns",
		`let n = 0; | step(ctx) { const { [n++]: first } = ctx.state }`:                                               "step assigns",
		`let n = 0; | step(ctx) { ctx.log(class { [n++]() {} }) }`:                                                    "step assigns",
		`let n = 0; | step(ctx) { ctx.log(class { static { n++ } }) }`:                                                "step assigns",
		`const n = []; | step(ctx) { n["push"](ctx.tick) }`:                                                           "step changes",
		`const n = {}; | step(ctx) { Object["assign"](n, { a: ctx.tick }) }`:                                          "step changes",
		`const n = []; | step(ctx) { n.push(ctx.tick) }`:                                                              "step changes",
		`const n = [2, 1]; | step() { n.sort((a, b) => a - b) }`:                                                      "step changes",
		`const n = new Map(); | onLeave(ctx, p) { n.delete(p.id) }`:                                                   "onLeave changes",
		`const n = new Float32Array(3); | step(ctx) { n[0] = ctx.tick }`:                                              "step changes",
		`const n = { a: { b: 1 } }; | step() { n.a.b++ }`:                                                             "step changes",
		`const n = { a: 1 }; | step() { delete n.a }`:                                                                 "step changes",
		`const n = { a: 1 }; | step(ctx) { Object.assign(n, { a: ctx.tick }) }`:                                       "step changes",
		`const n = JSON.parse("{}"); | step() { n.a.b = 1 }`:                                                          "step changes",
		`const n = []; | step() { const alias = n; alias.length = 0 }`:                                                "step changes",
		`const n = { list: [] }; | step() { const { list } = n; list?.push(1) }`:                                      "step changes",
		`const n = []; function add(to) { to.push(1) } const via = (a) => add(a); | step() { via(n) }`:                "step changes",
		`const n = []; const all = () => n; | step() { all().pop() }`:                                                 "step changes",
		`const n = [{ hp: 1 }]; | step() { for (const each of n) each.hp-- }`:                                         "step changes",
		`const n = new Map([["a", { hp: 1 }]]); | step() { for (const [, each] of n) each.hp-- }`:                     "step changes",
		`const n = [{ hp: 1 }]; | step() { n.filter((e) => e.hp).forEach((e) => e.hp--) }`:                            "step changes",
		`class C { v = 0; add() { this.v++ } } const n = new C(); | step() { n.add() }`:                               "step changes",
		`class B { #v = []; add() { this.#v.push(1) } } class C extends B {} const n = new C(); | step() { n.add() }`: "step changes",
		`class n { static made = 0; constructor() { n.made++ } } | step() { new n() }`:                                "step changes",
		`function make() { let n = 0; return () => ++n } const next = make(); | step() { next() }`:                    `in the closure of "next"`,
		`let n = 0; | init(ctx) { ctx.state.id = n++ }`:                                                               "init writes it from its own old value",
		`let n = 0; | init() { const was = n; n = was + 1 }`:                                                          "init writes it from its own old value",
		`const n = []; | init(ctx) { n.push(ctx.room.id) }`:                                                           "init writes it from its own old value",
		`let n; | init() { n = [] }, step() { n.push(1) }`:                                                            "step changes",
		`let n = false; | step() { if (!n) { n = true } }`:                                                            "a flag is not a cache",
		`const n = {}; | step() { n.ready ??= true }`:                                                                 "a flag is not a cache",
		`let n; | step(ctx) { n ??= ctx.tick }`:                                                                       "a value from the game is not a cache",
		`let n; const build = (x) => [x]; | step(ctx) { const { tick } = ctx; if (!n) n = build(tick) }`:              "a value from the game is not a cache",
		`let n; | step() { n ??= Math.random() }`:                                                                     "a value from the game is not a cache",
		`const n = new Map(); | onJoin(ctx, p) { if (!n.has(p.id)) n.set(p.id, []) }`:                                 "onJoin changes",
		`let n; | step() { n ??= [1, 2]; n.reverse() }`:                                                               "step changes",
		`let n = 0; | step() { if (!n) n += 1 }`:                                                                      "step assigns",
		`const quiet = Math.abs(0), n = []; | step() { if (!quiet) n.push(Math.abs(1)) }`:                             "step changes",
	} {
		got := warningsOf(t, spread(source))
		if len(got) != 1 || got[0].Code != "script-module-state" || got[0].Severity != check.Warning {
			t.Errorf("%s gave %v", source, got)
			continue
		}
		says(t, source+" "+got[0].String(), `room.ts:2: "n"`, want)
	}
}

func TestWhatIsSafeAtModuleLevelIsNotWarnedOf(t *testing.T) {
	for _, source := range []string{
		`const range = 14, list = [1, 2]; | step(ctx) { ctx.state.n = range + list[0] + list.indexOf(2) }`,
		`const table = []; let n = 0; for (; n < 9; n++) table.push(n); | step(ctx) { ctx.state.n = table[n] }`,
		`let n = 0; | step() { let n = 1; n++ }`,
		`const list = [2, 1]; | step() { [...list].sort(); list.slice().reverse(); list.map((x) => x).push(1); Array.from(list).pop() }`,
		`const base = { hp: 1, tags: [] }; | step() { let o = base; o = { ...o, tags: [] }; o.hp--; o.tags.push(1) }`,
		`const list = [1]; function add(to) { to.push(1) } | step(ctx) { add([]); add(ctx.state.list); ctx.log(list) }`,
		`class C { v = 0; add() { this.v++ } get() { return this.v } } const c = new C(); c.add(); | step() { c.get(); new C().add() }`,
		`function make() { let n = 0; return () => ++n } | step() { const next = make(); next() }`,
		`let course, ball; | init(ctx) { course = ctx.options.course; ball = ctx.entities.get("b") }, step() { ball.x = course.x }, onClose() { ball = null }`,
		`let list, n; | init() { list = []; n = 0; for (const x of [1, 2]) { list.push(x); n++ } }`,
		`const list = [], byID = new Map(); | init(ctx) { list.length = 0; list.push(1); byID.set(ctx.room.id, 1) }`,
		`let course; | init(ctx) { course = course ?? ctx.options.course }`,
		`let table; const build = () => { const t = []; t.push(1); return t }; | step(ctx) { table ??= build(); ctx.log(table[ctx.tick]) }`,
		`let table = null; | step() { if (table === null) { table = []; for (let i = 0; i < 9; i++) table[i] = 0 } }`,
		`let sines, cosines; | step() { if (!sines) { cosines = [Math.cos(1)]; sines = [Math.sin(1)] } }`,
		`let table; function get() { if (table) return table; table = new Map(); table.set(1, 2); return table } | step() { get() }`,
		`const table = []; | step() { if (table.length === 0) for (let i = 0; i < 9; i++) table.push(i * i) }`,
		`const memo = new Map(); function root(k) { let v = memo.get(k); if (v === undefined) { v = Math.sqrt(k); memo.set(k, v) } return v } | step() { root(2) }`,
		` | init(ctx) { const s = (ctx.state = { n: 0 }), same = ctx.state; ctx.events.on("hit", () => { s.n++; same.n++ }) }`,
		`let unused = 0; export function forThePage() { unused++ } | step() {}`,
		`const f = (n) => (n > 0 ? f(n - 1) + g(n) : 0), g = (n) => () => f(n); | step() { f(3) }`,
		`import { createWorld, stepTopdown, TOPDOWN_DEFAULTS } from "sametick/sim"; const w = createWorld({ boxes: [] }); | step(ctx) { stepTopdown(ctx.state.body, {}, 1, TOPDOWN_DEFAULTS, w) }`,
	} {
		if got := warningsOf(t, spread(source)); len(got) > 0 {
			t.Errorf("%s gave %v", source, got)
		}
	}
}

func TestModuleStateIsFoundInEachBehavioursHooksAcrossFiles(t *testing.T) {
	got := warningsOf(t, `import drone from "./drone"; import * as door from "./door"; export default { behaviors: { drone, door } };`,
		"drone.ts", `import { count } from "./tally";
let shots = 0;
let spare = 0;
export default {
  updateAll() { shots++; count() },
  init(ctx) { let heard = 0; spare = 1; ctx.events.on("hit", () => { heard++ }) },
  onEvent() { this.last = 1 },
  dispose() { spare = 0 },
};`,
		"tally.ts", "\nlet shots = 0;\nexport function count() {\n  shots++;\n}",
		"door.ts", "let shots = 0;\nconst gone = [];\nexport function update() { shots++ }\nexport function dispose() { gone.push(1) }")
	for _, want := range [][]string{
		{`drone.ts:2: "shots" `, `updateAll of the behaviour "drone" assigns it at drone.ts:5`},
		{`tally.ts:2: "shots" `, `updateAll of the behaviour "drone" assigns it at tally.ts:4`},
		{`drone.ts:6: "heard" `, `a listener from init of the behaviour "drone"`},
		{`drone.ts:7: the member "last" `, `onEvent of the behaviour "drone"`},
		{`door.ts:1: "shots" `, `update of the behaviour "door"`},
		{`door.ts:2: "gone" `, `dispose of the behaviour "door" writes it from its own old value`},
	} {
		_, line, _ := strings.Cut(fmt.Sprint(got), want[0])
		line, _, _ = strings.Cut(line, "keep it")
		says(t, want[0]+line, want[1])
	}
	if len(got) != 6 {
		t.Errorf("got %v", got)
	}
}

func TestCallsThatDoubleAtEachLevelDoNotHoldUpLoading(t *testing.T) {
	top := "let n = 0; const f0 = () => n++;"
	for i := 1; i < 40; i++ {
		top += fmt.Sprintf(" const f%d = () => f%d() + f%[2]d();", i, i-1)
	}
	says(t, warningsOf(t, spread(top+" | step() { f39() }")), `"n"`)
}

func TestRefusalsNameTheModuleAndTheLine(t *testing.T) {
	for members, want := range map[string]string{
		`async step() {}`:                      "module 'room.ts' uses async (line 2): ",
		`step() { Promise.resolve() }`:         "module 'room.ts' uses Promise (line 2): ",
		`step(ctx) { ctx.log(ctx.tick ** 2) }`: "module 'room.ts' uses ** (line 2): ",
	} {
		_, err := load(module(members), patient)
		says(t, err, want)
	}
	says(t, play(t, `step() { const f = () => f() + 1; f() }`).Step(&room.Frame{}).Faults, "RangeError: call depth exceeded")
}
