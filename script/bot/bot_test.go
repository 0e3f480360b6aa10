package bot_test

import (
	"log/slog"
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/roomtest"
	"github.com/sametick/sametick/script"
	"github.com/sametick/sametick/script/bot"
	"github.com/sametick/sametick/script/internal/quickjs"
)

var patient = script.Options{Steps: 50_000, Watchdog: time.Minute}

// game shows each input's added axis as the body's added field, and echoes commands.
const game = `export default {
	contract: 1,
	config: { tickHz: 20, preset: { name: "topdown" }, fields: { tilt: {} }, inputs: ["lean"] },
	world: { boxes: [[10, -1, 0, 12, 1, 3]] },
	init(ctx) { ctx.shared.round = 3 },
	onJoin(ctx, player) {
		player.private.gold = 7 * player.seat;
		ctx.entities.spawn({ id: player.id, kind: "player", owner: player.id, hp: 40 });
	},
	onInput(ctx, id, input) { Object.assign(ctx.entities.get(id), { tilt: input.lean, flags: input.buttons }) },
	onCommand(ctx, id, name, data) { ctx.emit(name, data, id) },
}`

type rig struct {
	*roomtest.Match
	t   *testing.T
	log strings.Builder
}

func files(source string) fstest.MapFS { return fstest.MapFS{"bot.ts": {Data: []byte(source)}} }

func newRig(t *testing.T) *rig {
	program, err := script.Load(files(game), "bot.ts", patient)
	if err != nil {
		t.Fatal(err)
	}
	return &rig{Match: roomtest.New(t, program.New(), roomtest.Options{Seed: 1}), t: t}
}

func (r *rig) load(source string) *bot.Program {
	r.t.Helper()
	program, err := bot.Load(files(source), "bot.ts", patient, slog.New(slog.NewTextHandler(&r.log, nil)))
	if err != nil {
		r.t.Fatal(err)
	}
	return program
}

func (r *rig) logged(times int, parts ...string) {
	r.t.Helper()
	for _, part := range parts {
		if got := strings.Count(r.log.String(), part); got != times {
			r.t.Errorf("the log has %q %d times, want %d:\n%s", part, got, times, r.log.String())
		}
	}
}

func TestABotSeesItsSession(t *testing.T) {
	r := newRig(t)
	r.JoinBots(1, r.load(`let frames = 0;
	export function bot(s, random) {
		if (++frames !== 30) return;
		const me = s.me(), [player] = s.players;
		console.log("body", me.id === s.id, me === s.entities()[0], me.kind, me.hp, me.tilt, s.entities().length);
		console.log("seat", player.id === s.id, player.seat, player.away, s.shared.round, s.private.gold, s.tickHz);
		console.log("world", s.world.raycast({ x: 0, y: 0, z: 1 }, { x: 1, y: 0, z: 0 }, 50).dist, s.world.boxes, s.world.ramps);
		console.log("clock", s.tick > 5, Date.now() === Math.floor(s.tick * 50), random() !== Math.random(), s.telemetry.inputsSent > 5);
		console.log("input", s.input.lean, s.input.other, s.input.moveX);
	}`).New)
	r.Run(time.Second)
	r.logged(1, "body true true player 40 0 1", "seat true 1 false 3 7 20", "world 10 [[10, -1, 0, 12, 1, 3]] []", "clock true true true true", "input 0 undefined 0")
}

func TestTelemetryHasTheNamesOfTheSDK(t *testing.T) {
	source, err := os.ReadFile("../../sdk/netcode/authority/telemetry.ts")
	if err != nil {
		t.Fatal(err)
	}
	r := newRig(t)
	r.JoinBots(1, r.load(`let said; export function bot(s) { if (!said) console.log(s.telemetry); said = true }`).New)
	r.Run(100 * time.Millisecond)
	names := regexp.MustCompile(`(?m)^  (\w+)(?::.*)? = (?:0|"");`).FindAllStringSubmatch(string(source), -1)
	for _, name := range names {
		r.logged(1, " "+name[1]+": ")
	}
	r.logged(len(names), ": ")
}

func TestEachBotHasItsOwnVariablesAndSteers(t *testing.T) {
	r := newRig(t)
	bots := r.JoinBots(2, r.load(`let gold = 0;
	export const bot = (s) => {
		gold ||= s.private.gold ?? 0;
		Object.assign(s.input, { moveY: gold === 7 ? 1 : -1, buttons: gold });
		s.input.lean = Math.min(s.input.lean + 0.125, 0.5);
	}`).New)
	r.Run(time.Second)
	for i, c := range bots {
		if me := c.Me(); me.Flags != uint32(7*(i+1)) || me.Float("tilt") != 0.5 || (me.Y > 1) != (i == 0) || me.Y*me.Y < 1 {
			t.Errorf("bot %d has the body %+v", i, me)
		}
	}
}

func TestABotSendsAndListens(t *testing.T) {
	r := newRig(t)
	r.JoinBots(1, r.load(`let started;
	export function bot(s) {
		if (started) return;
		started = true;
		const off = s.on("echo", (data, { tick }) => { console.log("first", data, tick > 0); off() });
		s.on("echo", (data, { tick }) => console.log("drawn", data, s.tick > tick), { at: "view" });
		s.send("echo", { n: 1 });
		s.send("echo", { n: 2 });
		try { s.send("echo", "x".repeat(5000)) } catch (error) { console.log("refused", error.name) }
	}`).New)
	r.Run(time.Second)
	r.logged(1, "first", "first { n: 1 } true", "drawn { n: 1 } true", "drawn { n: 2 } true", "refused RangeError")
}

func TestAFailingBotIsLoggedOnceAndCostsOnlyItself(t *testing.T) {
	for mistake, cause := range map[string]string{
		`null.x`:                              "TypeError",
		`for (;;) try { for (;;); } catch {}`: "budget of 50000 steps",
		`const f = () => f(); f()`:            "nested more than 256",
		`new ArrayBuffer(1e9)`:                "ran out of memory",
		`s.send("x", () => 1)`:                "not plain data",
	} {
		r := newRig(t)
		sound := r.JoinBots(1, r.load(`export const bot = (s) => { s.input.moveY = 1 }`).New)[0]
		r.Run(100 * time.Millisecond)
		before := quickjs.InUse()
		failing := r.JoinBots(2, r.load("let frames = 0; export function bot(s) { s.input.moveX = s.input.lean = 1; if (++frames > 9) {\n"+mistake+"\n} }").New)
		r.Run(time.Second)
		r.logged(1, "level=ERROR", "source=bot.ts:2", cause)
		if grown := quickjs.InUse() - before; grown > 0 {
			t.Errorf("%s: the failed bots hold %d bytes", mistake, grown)
		}
		if c := failing[1]; c.Status() != client.Connected || c.Input != (client.Input{}) || c.Me().Float("tilt") != 0 || sound.Me().Y < 3 {
			t.Errorf("%s: the failed bot is %v with %+v, and the sound one has reached %v", mistake, c.Status(), c.Input, sound.Me().Y)
		}
	}
}

func TestAMisspeltAxisIsNamed(t *testing.T) {
	r := newRig(t)
	r.JoinBots(1, r.load("\nexport function bot(s) { s.input.leen = 1 }").New)
	r.Run(100 * time.Millisecond)
	r.logged(1, "source=bot.ts:2", `did you mean \"lean\"`)
}

func TestABotIsFreedWhenItsSessionClosesOrItIsDropped(t *testing.T) {
	r := newRig(t)
	program := r.load(`const ballast = new ArrayBuffer(15 << 20); export const bot = (s) => ballast`)
	held := func() int { return quickjs.InUse() / (15 << 20) }
	bots := r.JoinBots(2, program.New)
	if r.Run(100 * time.Millisecond); held() != 2 {
		t.Fatalf("%d bytes are in use, after the log\n%s", quickjs.InUse(), &r.log)
	}
	bots[0].Leave()
	r.Run(time.Second)
	if bots[0].Bot(bots[0].Session, nil); held() != 1 {
		t.Errorf("%d runtimes are open after one has left", held())
	}
	bots[1].Bot = nil
	for deadline := time.Now().Add(time.Minute); held() > 0; runtime.GC() {
		if time.Now().After(deadline) {
			t.Fatal("the dropped bot's runtime is still open")
		}
	}
}

func TestABadBotIsRefusedAtLoad(t *testing.T) {
	for source, want := range map[string]string{
		"export default () => {}":                          "bot.ts: the module exports no bot",
		"export const bot = 3":                             "bot is a number",
		"\nexport async function bot() {}":                 "bot.ts:2: module 'bot.ts' uses async",
		"export function bot() {}\nfor (;;) Math.random()": "bot.ts:2: the script used up",
	} {
		if _, err := bot.Load(files(source), "bot.ts", patient, slog.Default()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", source, err, want)
		}
	}
}
