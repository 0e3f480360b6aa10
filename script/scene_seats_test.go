//go:build !race

package script_test

import (
	"math"
	"testing"
	"time"

	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
)

// figures is a scene with two seats, whose figures have these hooks, and a match that logs events.
func figures(hooks, controller string) string {
	return `behaviors: { figure: { ` + hooks + ` }, match: { confirmedOnly: true,
		init(ctx) { if (ctx.players.list().length) log("seated", ctx.players.list().map((seat) => seat.player)) },
		onEvent(ctx, ev) { if (ev.name.startsWith("player-")) log(ev.name, ev.data) },
	} }, entities: [{ id: "match", behaviors: [{ use: "match" }] }, ...[1, 2].map((player) => ({
		id: "p" + player, position: [0, 10 * player, 0], behaviors: [{ use: "figure" }],
		components: [{ type: "spawn", for: "player", player }, { type: "controller", ` + controller + ` }],
	}))],`
}

func pressing(player string, inputs ...room.Input) *room.Frame {
	return &room.Frame{Turns: []room.Turn{{Player: player, Inputs: inputs}}}
}

func commanding(player, name string) *room.Frame {
	return &room.Frame{Turns: []room.Turn{{Player: player, Commands: []room.Command{{Name: name, Data: data(`{"n":1}`)}}}}}
}

func entityOf(t *testing.T, r *room.Room, id string) room.EntityState {
	t.Helper()
	for _, e := range r.Entities() {
		if e.ID == id {
			return e
		}
	}
	t.Fatalf("there is no entity %q", id)
	return room.EntityState{}
}

const joinedA = `player-joined { player: 1, id: "a", name: "Zoë", entity: "p1" }`

func TestASeatDrivesItsFigureInMetres(t *testing.T) {
	r := stage(t, figures("", ""))
	logs(t, r, joins("a"), joinedA)
	for range 60 {
		logs(t, r, pressing("a", room.Input{MoveX: 1}))
	}
	if p1, p2 := entityOf(t, r, "p1"), entityOf(t, r, "p2"); math.Abs(float64(p1.VX)-6.35) > 1e-3 || p1.Y != 10 || p1.Z > 0.01 || p1.Z < 0 || p2.X != 0 || p2.Owner != "" {
		t.Errorf("the figures are %+v and %+v", p1, p2)
	}
	peak := float32(0)
	for range 40 {
		r.Step(pressing("a", room.Input{MoveX: 1, Buttons: 1}))
		peak = max(peak, entityOf(t, r, "p1").Z)
	}
	if want := 7.6 * 7.6 / (2 * 20); math.Abs(float64(peak)-want) > 0.02 {
		t.Errorf("a jump peaked at %v, not %v", peak, want)
	}
	at := entityOf(t, r, "p1").X
	logs(t, r, &room.Frame{Leaves: []room.Leave{{Player: "a", Reason: room.Left}}, Joins: joins("b").Joins},
		`player-left { player: 1, id: "a", name: "Zoë", entity: "p1" }`, `player-joined { player: 1, id: "b", name: "Zoë", entity: "p1" }`)
	if body := r.Body("b"); body == nil || body.ID() != "p1" || body.X != at || body.VX != 0 {
		t.Errorf("the next player's body is %+v", body)
	}
}

func TestAScriptReadsItsSeatAndDrivesTheController(t *testing.T) {
	r := stage(t, `config: { inputs: ["zoom"] },`+figures(`update({ input, camera, controller, entity, time, players }) {
		controller.move(input);
		if (time.frame === 2 || time.frame === 3) log(entity.player, input.moveX, Math.round(input.worldY) + 0, Math.round(input.worldX) + 0, camera.viewYaw.toFixed(2),
			input.held(8), input.pressed(8), input.released(8), input.axis("zoom"), players.input(1).moveX, controller.grounded);
	}`, `input: "script"`))
	driven := stage(t, figures("", ""))
	logs(t, r, joins("a"), joinedA)
	driven.Step(joins("a"))
	in := room.Input{MoveX: 1, Yaw: math.Pi / 2, Axes: [8]float32{0.5}}
	tap := in
	tap.Buttons = 8
	logs(t, r, pressing("a", tap, in), "1 1 1 0 1.57 false true true 0.5 1 true", "2 0 0 0 0.00 false false false 0 1 true")
	logs(t, r, idle(), "1 1 1 0 1.57 false false false 0.5 1 true", "2 0 0 0 0.00 false false false 0 1 true")
	driven.Step(pressing("a", in, in))
	if own, presets := entityOf(t, r, "p1"), entityOf(t, driven, "p1"); own.Y != presets.Y || own.VY != presets.VY || own.Y <= 10 || r.Body("a") != nil {
		t.Errorf("two moves by the script gave %+v, and two by the seat %+v", own, presets)
	}
}

func TestASeatNeverDrivesWhatTakesItsFiguresPlace(t *testing.T) {
	r := stage(t, figures(`onEvent({ world, entity }, { name, data }) {
		if (name !== "command" || entity.id !== "p2") return;
		if (data.name === "new") return void world.spawn({ id: "again", components: [{ type: "spawn", for: "player", player: 1 }] });
		world.despawn("p1");
		world.spawn({ id: "p1", components: [{ type: "controller" }] });
	}`, ""))
	r.Step(joins("a"))
	logs(t, r, commanding("a", "swap"))
	if logs(t, r, pressing("a", room.Input{MoveX: 1})); entityOf(t, r, "p1").X != 0 {
		t.Error("the seat moved another entity of its figure's id")
	}
	logs(t, r, commanding("a", "new"))
	if logs(t, r, pressing("a", room.Input{MoveX: 1})); entityOf(t, r, "again").X <= 0 {
		t.Error("the seat did not move its new figure")
	}
}

func TestSeatsFillByAPressAndOutliveARestart(t *testing.T) {
	r := stage(t, `players: { max: 2, join: "press" },`+figures(`onEvent(ctx, ev) { if (ev.name === "command") ctx.session.restart() }`, ""))
	logs(t, r, joins("a", "b"))
	logs(t, r, pressing("a", room.Input{Yaw: 1}))
	logs(t, r, pressing("a", room.Input{Buttons: 8}), joinedA)
	logs(t, r, commanding("a", "rematch"), "seated [1]")
	logs(t, r, idle())
	if r.Body("a") == nil || r.Body("b") != nil {
		t.Errorf("the bodies are %v and %v", r.Body("a"), r.Body("b"))
	}
	logs(t, r, pressing("b", room.Input{MoveX: 1}), `player-joined { player: 2, id: "b", name: "Zoë", entity: "p2" }`)
}

func TestCommandsAndMessagesReachBehavioursAndABadCommandCountsAgainstItsSender(t *testing.T) {
	r := stage(t, solo(`onEvent(ctx, { name, data }) { if (name === "player-joined") return; log(name, data); if (data.name === "bad") data.data.x.y }`))
	r.Step(joins("a", "b"))
	logs(t, r, commanding("b", "rematch"), `command { player: 2, name: "rematch", data: { n: 1 } }`)
	logs(t, r, &room.Frame{Messages: []room.Message{{Name: "gift", Data: data("3")}}}, `message { name: "gift", data: 3 }`)
	for range 3 {
		if out := r.Step(commanding("b", "bad")); len(out.Faults) != 1 || out.Faults[0].Player != "b" || out.Closed {
			t.Fatalf("the outcome is %+v", out)
		}
	}
	if players := r.Players(); len(players) != 1 {
		t.Errorf("%d players are left", len(players))
	}
}

func TestAClientPredictsItsFigureUnderAuthorityAndTheOffSwitchToo(t *testing.T) {
	program := mustLoad(t, scene(figures(`onEvent({ controller }, ev) { if (ev.name === "command") controller.enabled = ev.data.name === "on" }`, "")), unhurried)
	m := roomtest.New(t, program.New(), roomtest.Options{Network: roomtest.Network{Latency: 100 * time.Millisecond}})
	c := m.Join("Ada")
	m.Run(time.Second)
	x := func() float32 { return c.Me().X }
	c.Input.MoveX = 1
	if m.Run(80 * time.Millisecond); x() <= 0 || entityOf(t, m.Room(), "p1").X != 0 {
		t.Errorf("before the server has heard, the figure is at %v", x())
	}
	if m.Run(time.Second); c.Telemetry().Corrections != 0 {
		t.Errorf("the prediction was corrected: %+v", c.Telemetry())
	}
	for _, command := range []string{"off", "on"} {
		if err := c.Send(command, nil); err != nil {
			t.Fatal(err)
		}
		m.Run(2 * time.Second)
		before, corrections := x(), c.Telemetry().Corrections
		m.Run(time.Second)
		ahead := x() - entityOf(t, m.Room(), "p1").X
		if still := x() == before && ahead == 0; still != (command == "off") || c.Telemetry().Corrections != corrections {
			t.Errorf("switched %s, it went from %v to %v, %v ahead of the server: %+v", command, before, x(), ahead, c.Telemetry())
		}
	}
}
