//go:build !race

// One goroutine plays these matches. The tests of the command run validate under the race detector.

package validate

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/internal/backstage"
	"github.com/sametick/sametick/internal/validate/testdata/fusing"
	"github.com/sametick/sametick/internal/validate/testdata/gliding"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script"
)

// planted is a sound game, but for what a test puts in its plants.
type planted struct {
	Count  int
	A, B   *[2]int
	Lists  [][]int
	Any    any
	Plants plants `json:"-"`
	Latch  int    `json:"-"`
}

type plants struct {
	step    func(*planted, *room.Ctx)
	input   func(*room.Player, room.Input)
	command func(name string)
	leave   func(room.LeaveReason)
}

func (*planted) Config() room.Config {
	return room.Config{TickHz: 10, MaxPlayers: 3, Inputs: []string{"lean", "turn"}, LagComp: room.LagComp{Buttons: 1}}
}

func (*planted) Init(ctx *room.Ctx) { ctx.Entities.Spawn("ball", room.Fields{Kind: "ball"}) }

func (g *planted) Step(ctx *room.Ctx) {
	if g.Plants.step != nil {
		g.Plants.step(g, ctx)
	}
}

func (g *planted) OnInput(_ *room.Ctx, p *room.Player, in room.Input) {
	if g.Plants.input != nil {
		g.Plants.input(p, in)
	}
}

func (g *planted) OnCommand(_ *room.Ctx, _ *room.Player, name string, _ room.Data) {
	if g.Plants.command != nil {
		g.Plants.command(name)
	}
}

func (g *planted) OnLeave(_ *room.Ctx, _ *room.Player, why room.LeaveReason) {
	if g.Plants.leave != nil {
		g.Plants.leave(why)
	}
}

func with(p plants) Subject { return Subject{New: func() room.Game { return &planted{Plants: p} }} }

func stepping(step func(*planted, *room.Ctx)) Subject { return with(plants{step: step}) }

func module(t *testing.T, top, hooks string) Subject {
	source := fmt.Sprintf("import { defineRoom } from \"sametick/module\";\n%s\nexport default defineRoom({ contract: 1, config: { tickHz: 10, maxPlayers: 2 },\n"+
		"init(ctx) { ctx.entities.spawn({ id: \"ball\" }); },\n%s });", top, hooks)
	return load(t, source)
}

func load(t *testing.T, source string) Subject {
	program, err := script.Load(fstest.MapFS{"room.ts": {Data: []byte(source)}}, "room.ts", script.Options{Watchdog: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	return Subject{New: program.New}
}

// steady has a clock that only a test moves.
func steady(s Subject) *checker {
	return &checker{Subject: s, clock: func() time.Time { return time.Time{} }, patience: time.Minute}
}

// expect wants these problems and no others. A wanted message is a part of the real one, and a tick or line of -1 is any.
func expect(t *testing.T, c *checker, want ...Problem) Report {
	t.Helper()
	report, err := c.run(t.Context())
	if err != nil || !slices.EqualFunc(report.Problems, want, func(got, want Problem) bool {
		if got.File != "" {
			got.File = filepath.Base(got.File)
		}
		if want.Tick < 0 && got.Tick > 0 {
			got.Tick = -1
		}
		if want.Line < 0 && got.Line > 0 {
			got.Line = -1
		}
		holds := strings.Contains(got.Message, want.Message)
		got.Message, got.about = want.Message, ""
		return holds && got == want
	}) {
		t.Errorf("got %#v, %v\nwant %#v", report.Problems, err, want)
	}
	return report
}

func TestFuzzedPlayersDoAllThatAClientCan(t *testing.T) {
	var presses [32]int
	var moved [7]bool
	var away, viewed bool
	left, commands := map[room.LeaveReason]bool{}, map[string]bool{}
	s := with(plants{
		input: func(p *room.Player, in room.Input) {
			for bit := range presses {
				presses[bit] += int(in.Buttons >> bit & 1)
			}
			for i, axis := range []float32{in.MoveX, in.MoveY, in.MoveZ, in.Yaw, in.Pitch, in.Axis("lean"), in.Axis("turn")} {
				moved[i] = moved[i] || axis != 0
			}
			away, viewed = away || p.Away, viewed || in.View.To > 0
		},
		leave: func(why room.LeaveReason) { left[why] = true }, command: func(name string) { commands[name] = true },
	})
	seconds := 0
	s.Commands, s.Progress = []room.Command{{Name: "buy"}}, func() { seconds++ }
	report := expect(t, steady(s))
	if slices.Contains(presses[:24], 0) || presses[0] <= slices.Max(presses[1:]) || slices.Contains(moved[:], false) {
		t.Errorf("the presses of each button are %v, and the axes moved %v", presses, moved)
	}
	if !away || !viewed || len(left) != 5 || !commands["buy"] || !commands[junkName] || report.Ticks != 300 || seconds != s.Work() {
		t.Errorf("away %v, viewed %v, left %v, commands %v, %d ticks, %d seconds", away, viewed, left, commands, report.Ticks, seconds)
	}
}

func TestAPackageVariableIsNamedByTickEntityAndField(t *testing.T) {
	var variable float32
	expect(t, steady(stepping(func(_ *planted, ctx *room.Ctx) {
		if ctx.Tick == 77 {
			variable++
			ctx.Entities.Get("ball").HP = variable
		}
	})), Problem{Severity: Error, Code: "resim-mismatch", Tick: 77, Entity: "ball", Field: "hp", Message: `in a replay: entity "ball" hp was 1, and is now 2`})
}

func TestAnEventThatDiffersIsCaughtThoughTheStateAgrees(t *testing.T) {
	variable := 0
	expect(t, steady(stepping(func(_ *planted, ctx *room.Ctx) {
		if ctx.Tick == 5 {
			variable++
			ctx.Emit("roll", variable)
		}
	})), Problem{Severity: Error, Code: "resim-mismatch", Tick: 5, Field: "events[0].data"})
}

func TestStateOutsideTheSnapshotIsCaughtByARestore(t *testing.T) {
	expect(t, steady(stepping(func(g *planted, ctx *room.Ctx) {
		if g.Count = g.Latch; ctx.Tick == 144 {
			g.Latch = 1
		}
	})), Problem{Severity: Error, Code: "resim-mismatch", Tick: 151, Field: "state.count", Message: "after a restore into a fresh runtime"})
}

func TestALatchThatOnlyARollbackRevealsIsCaught(t *testing.T) {
	expect(t, steady(stepping(func(g *planted, ctx *room.Ctx) {
		switch ctx.Tick {
		case 18:
			g.Count = g.Latch
		case 23:
			g.Latch = 1
		}
	})), Problem{Severity: Error, Code: "resim-mismatch", Tick: 18, Field: "state.count", Message: "when 8 ticks are rolled back"})
}

func TestAModuleVariableIsCaught(t *testing.T) {
	expect(t, steady(module(t, "let n = 0;", `step(ctx) { ctx.entities.get("ball").x = ++n; }`)),
		Problem{Severity: Error, Code: "script-module-state", Tick: 51, Entity: "ball", Field: "x", Message: "was 51, and is now 1"},
		Problem{Severity: Error, Code: "resim-mismatch", Tick: 1, Entity: "ball", Field: "x"})
	expect(t, steady(module(t, "const step = 1;", `step(ctx) { ctx.entities.get("ball").x = ctx.state.n = (ctx.state.n ?? 0) + step; }`)))
}

type holdsHandle struct{ Target *room.Entity }

func (*holdsHandle) Config() room.Config { return room.Config{} }

func TestStateThatCannotBeRestoredIsNamedByField(t *testing.T) {
	expect(t, steady(module(t, "", `step(ctx) { if (ctx.tick === 9) ctx.state.target = ctx.entities.get("ball"); }`)),
		Problem{Severity: Error, Code: "script-state-handle", Tick: 9, Field: "state.target"})
	expect(t, steady(Subject{New: func() room.Game { return &holdsHandle{} }}), Problem{Severity: Error, Code: "script-state-handle", Field: "target"})
	report := expect(t, steady(stepping(func(g *planted, _ *room.Ctx) { g.Any = func() {} })), Problem{Severity: Error, Code: "state-not-plain", Tick: 1, Field: "state.any"})
	if !strings.HasPrefix(report.Skipped[0], "replays") {
		t.Errorf("it skipped %q", report.Skipped)
	}
}

func TestFaultsAreNamedOnceByLine(t *testing.T) {
	expect(t, steady(module(t, "", `onInput(ctx, id, input) { if (input.buttons & (1 << 23)) throw new Error("the last button"); }`)),
		Problem{Severity: Error, Code: "fault", File: "room.ts", Line: 5, Tick: -1, Message: "the last button"})
	expect(t, steady(stepping(func(*planted, *room.Ctx) { panic("always") })),
		Problem{Severity: Error, Code: "fault", File: "validate_test.go", Line: -1, Tick: 1, Message: "always"},
		Problem{Severity: Warning, Code: "hook-never-ran", File: "validate_test.go", Line: -1, Message: "OnCommand"})
	expect(t, steady(with(plants{command: func(string) { panic("unknown") }})),
		Problem{Severity: Warning, Code: "command-fault", File: "validate_test.go", Line: -1, Tick: 40})
	expect(t, steady(Subject{New: func() room.Game { panic("no game") }}), Problem{Severity: Error, Code: "fault", Message: "no game"})
}

func TestAHookThatNeverRanIsNamed(t *testing.T) {
	s := module(t, "", "onMessage() {}")
	expect(t, steady(s), Problem{Severity: Warning, Code: "hook-never-ran", File: "room.ts", Line: 5, Message: "onMessage never ran"})
	s.Messages = []room.Message{{Name: "gift"}}
	expect(t, steady(s))
	expect(t, steady(module(t, "", `onAdmit() { return "no"; }, onJoin() {}`)),
		Problem{Severity: Warning, Code: "hook-never-ran", File: "room.ts", Line: 5, Message: "onJoin never ran"})
}

func TestEntitiesThatOnlyGrowAreNamedByKind(t *testing.T) {
	expect(t, steady(stepping(func(_ *planted, ctx *room.Ctx) {
		if ctx.Tick%40 == 0 {
			ctx.Entities.Spawn(fmt.Sprint("litter", ctx.Tick), room.Fields{Kind: "litter"})
		}
		if ctx.Tick%40 == 0 && ctx.Tick < 200 {
			ctx.Entities.Spawn(fmt.Sprint("tree", ctx.Tick), room.Fields{Kind: "tree"})
		}
	})), Problem{Severity: Warning, Code: "entity-growth", Message: `"litter" only grew, from 0 to 7`})
}

func TestATickNearItsBudgetIsNamed(t *testing.T) {
	for cost, want := range map[time.Duration][]Problem{
		40 * time.Millisecond: nil,
		60 * time.Millisecond: {{Severity: Warning, Code: "tick-budget", Tick: 20, Message: "60ms or more of its 100ms"}},
	} {
		var now time.Time
		c := steady(stepping(func(_ *planted, ctx *room.Ctx) {
			if ctx.Tick%20 == 0 {
				now = now.Add(cost)
			}
		}))
		c.clock = func() time.Time { return now }
		expect(t, c, want...)
	}
}

func TestAnObjectWithTwoPathsIsNamed(t *testing.T) {
	for field, plant := range map[string]func(*planted){
		"state.B":           func(g *planted) { g.A = &[2]int{}; g.B = g.A },
		"state.Lists[1][1]": func(g *planted) { list := []int{1, 2, 3}; g.Lists = [][]int{list, list[1:]} },
		"state.Any[b]":      func(g *planted) { m := map[string]any{}; g.Any = map[string]any{"a": m, "b": m} },
	} {
		expect(t, steady(stepping(func(g *planted, _ *room.Ctx) { plant(g) })), Problem{Severity: Warning, Code: "state-alias", Tick: 1, Field: field})
	}
	expect(t, steady(stepping(func(g *planted, _ *room.Ctx) { g.A, g.B, g.Lists = &[2]int{}, &[2]int{}, [][]int{{}, {}, {1}, {1}} })))
}

func TestAScriptsObjectWithTwoPathsIsNamed(t *testing.T) {
	for field, second := range map[string]string{"state.b[1]": "ctx.state.b = [{}, a]", "state.b[0]": `ctx.state.b = new Map([["k", a]])`, "shared.b": "ctx.shared.b = a"} {
		expect(t, steady(module(t, "", "step(ctx) { const a = (ctx.state.a = { n: 1 }); "+second+"; }")),
			Problem{Severity: Warning, Code: "state-alias", Tick: 1, Field: field, Message: "state.a and " + field})
	}
}

func TestAFusedOperationIsNamedByLine(t *testing.T) {
	expect(t, steady(Subject{New: func() room.Game { return &fusing.Game{} }}), Problem{Severity: Warning, Code: "fused-multiply-add", File: "fusing.go", Line: 10})
	t.Setenv("PATH", "")
	if report := expect(t, steady(Subject{New: func() room.Game { return &fusing.Game{} }})); len(report.Skipped) != 1 {
		t.Errorf("without Go it skipped %q", report.Skipped)
	}
}

func TestAGoSceneIsJudgedByItsBehavioursAndNotByTheEnginesHooks(t *testing.T) {
	expect(t, steady(Subject{New: gliding.New}), Problem{Severity: Warning, Code: "fused-multiply-add", File: "gliding.go", Line: 13})
}

func TestAScenesObjectWithTwoPathsIsNamedByBehaviourAndNotAsModuleState(t *testing.T) {
	source := `import { defineScene } from "sametick/behavior";
		const twice = { init({ state }) { state.b = state.a = { n: 0 } }, update({ state }) { state.a.n++ } };
		export default defineScene({ config: { tickHz: 10 }, behaviors: { twice }, entities: [{ id: "e", behaviors: [{ use: "twice" }] }] });`
	expect(t, steady(load(t, source)),
		Problem{Severity: Warning, Code: "state-alias", Behavior: "twice", Entity: "e", Field: "state.b", Message: `entity "e" state.a (behaviour twice) and`},
		Problem{Severity: Error, Code: "resim-mismatch", Tick: 51, Behavior: "twice", Entity: "e", Field: "state.b.n"})
}

// stalling is a script that the watchdog stops at one of the calls that its copies count together.
type stalling struct {
	backstage.Guest
	inStep bool
	left   *int
}

func (g stalling) stalls(inStep bool) bool {
	if inStep != g.inStep {
		return false
	}
	*g.left--
	return *g.left == 0
}

func (g stalling) Declares(hook string) (string, bool) { return "room.ts:1", hook == "Step" }

func (g stalling) Step(*room.Ctx) {
	if g.stalls(true) {
		panic(backstage.Failure{Err: room.ErrWatchdog, Fatal: true})
	}
}

func (g stalling) SetState(state room.Data) error {
	if g.stalls(false) {
		return room.ErrWatchdog
	}
	return g.Guest.SetState(state)
}

func TestAStallOfTheMachineIsNoMismatch(t *testing.T) {
	s := module(t, "", "")
	for _, c := range []struct {
		inStep  bool
		call    int
		skipped string
	}{
		{true, 400, "the ticks from 100 on, in a replay: the watchdog"},
		{true, 1000, "rollback at 1 of the ticks: the watchdog"},
		{false, 1, "the ticks from 50 on, after a restore into a fresh runtime: the watchdog"},
		{false, 100, "rollback at 1 of the ticks: the watchdog"},
	} {
		left := c.call
		report := expect(t, steady(Subject{New: func() room.Game { return stalling{s.New().(backstage.Guest), c.inStep, &left} }}))
		if !strings.Contains(strings.Join(report.Skipped, "\n"), c.skipped) {
			t.Errorf("with %v it skipped %q", c, report.Skipped)
		}
	}
}

func TestBotsReachWhatTheFuzzerCannot(t *testing.T) {
	variable := 0
	s := Subject{New: func() room.Game {
		g := &planted{}
		g.Plants.command = func(name string) {
			if name == "secret" {
				variable++
				g.Count = variable
			}
		}
		return g
	}}
	expect(t, steady(s))
	s.Bot = func() client.Bot {
		return func(session *client.Session, random func() float64) {
			if random() < 0.01 {
				_ = session.Send("secret", nil)
			}
		}
	}
	expect(t, steady(s), Problem{Severity: Error, Code: "resim-mismatch", Tick: -1, Field: "state.count", Message: "with its bots"})
	s.Bot = func() client.Bot { return func(*client.Session, func() float64) { panic("lost") } }
	expect(t, steady(s), Problem{Severity: Error, Code: "bot", Message: "lost"})
}

func TestBotsPlayUnderTheModelThatIsAskedFor(t *testing.T) {
	for _, sync := range []room.Sync{room.Authority, room.Rollback} {
		played := map[room.Sync]bool{}
		s := stepping(func(_ *planted, ctx *room.Ctx) { played[ctx.Config.Sync] = true })
		s.Sync, s.Bot = sync, func() client.Bot { return func(*client.Session, func() float64) {} }
		if report := expect(t, steady(s)); len(played) != 1 || !played[sync] || report.Ticks < 2*10*(Seconds-1) {
			t.Errorf("asked for %s, %d ticks were played under %v", sync, report.Ticks, played)
		}
	}
}

func TestAGameThatHangsIsReported(t *testing.T) {
	var once atomic.Bool
	c := steady(stepping(func(*planted, *room.Ctx) {
		if !once.Swap(true) {
			<-t.Context().Done()
		}
	}))
	c.patience = 20 * time.Millisecond
	expect(t, c, Problem{Severity: Error, Code: "hang"})
}

func TestOptionsThatTheGameRefusesAreTheCallersMistake(t *testing.T) {
	s := with(plants{})
	s.Options = make(room.Data, 5000)
	if _, err := Run(t.Context(), s); !errors.Is(err, room.ErrOptions) {
		t.Errorf("got %v", err)
	}
}

func TestUnderRollbackEachSeatGivesOneInputATickAndWrongGuessesRunFirst(t *testing.T) {
	inputs := map[int]int{}
	s := stepping(func(g *planted, ctx *room.Ctx) {
		if g.Count = g.Latch; !ctx.Confirmed && ctx.Tick > 20 {
			g.Latch = 1
		}
	})
	expect(t, steady(s))
	s.Sync = room.Rollback
	expect(t, steady(s), Problem{Severity: Error, Code: "resim-mismatch", Tick: 17, Field: "state.count", Message: "after wrong guesses"})

	s.New = func() room.Game {
		given := map[string]int{}
		return &planted{Plants: plants{
			input: func(p *room.Player, _ room.Input) { given[p.ID]++ },
			step: func(_ *planted, ctx *room.Ctx) {
				for _, p := range ctx.Players {
					if ctx.Confirmed {
						inputs[given[p.ID]]++
					}
				}
				clear(given)
			},
		}}
	}
	if expect(t, steady(s)); len(inputs) != 1 || inputs[1] == 0 {
		t.Errorf("so often a seat had so many inputs in a tick: %v", inputs)
	}
}
