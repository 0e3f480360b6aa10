//go:build !race

package script_test

import (
	_ "embed"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
)

func TestAConfirmedOnlyBehaviourSeesEachTickOnce(t *testing.T) {
	program := mustLoad(t, scene(`behaviors: {
		match: { confirmedOnly: true,
			init(ctx) { ctx.state.ticks = 0; ctx.events.on("down", () => log("listener")); if (ctx.entity.id !== "e") log("init") },
			update(ctx) { log("tick", ++ctx.state.ticks, ctx.audio.play("horn")) },
			onEvent(ctx, ev) { log("heard", ev.name); ctx.save.set("best", 1) },
			dispose() { log("dispose") },
		},
		crowd: { confirmedOnly: true, updateAll() { log("batch") } },
		drone: { update(ctx) {
			log(ctx.audio.play("horn"));
			ctx.save.remove("early");
			ctx.events.emit("down");
			ctx.world.despawn(ctx.world.spawn({ behaviors: [{ use: "match" }] }));
		} },
	}, entities: [{ id: "e", behaviors: [{ use: "match" }, { use: "crowd" }, { use: "drone" }] }]`), unhurried)
	confirmed, predicted := open(t, program), open(t, program)
	const horn = `e/drone/horn scene:audio {"op":"play","name":"horn","handle":"e:1"}`
	same(t, eventsOf(logs(t, predicted, &room.Frame{Predicted: true}, "e:1", "init", "dispose")), horn)
	same(t, eventsOf(logs(t, confirmed, idle(), "tick 1 e!1", "batch", "e:1", "init", "dispose", "heard down", "listener")),
		`e/match/horn scene:audio {"op":"play","name":"horn","handle":"e!1"}`+"\n"+horn+`
e/drone/early scene:save {"op":"remove","key":"early"}
e/match/best scene:save {"op":"set","key":"best","value":1}`)
	restore(t, predicted, confirmed)
	logs(t, predicted, idle(), "tick 2 e!2", "batch", "e:2", "init", "dispose", "heard down", "listener")
}

//go:embed testdata/restless.ts
var restless string

func TestGuessesAndRestoresLeaveNoTrace(t *testing.T) {
	program := mustLoad(t, restless, unhurried)
	stick := func(tick, guess int, predicted bool) *room.Frame {
		frame := pressing("a", room.Input{MoveX: float32((tick*7+guess*3)%11-5) / 5})
		if frame.Predicted = predicted; tick == 1 {
			frame.Joins = joins("a").Joins
		}
		return frame
	}
	serial, rolled, late := open(t, program), open(t, program), open(t, program)
	heard := ""
	for tick := 1; tick <= 80; tick++ {
		for ahead := range 4 {
			logs(t, rolled, stick(tick+ahead, tick, true))
		}
		restore(t, rolled, serial)
		rooms := []*room.Room{rolled}
		if tick == 25 {
			restore(t, late, serial)
		}
		if tick >= 25 {
			rooms = append(rooms, late)
		}
		want := eventsOf(logs(t, serial, stick(tick, 0, false)))
		for _, r := range rooms {
			same(t, eventsOf(logs(t, r, stick(tick, 0, false))), want)
			if found, err := room.Diff(snapshotOf(t, serial), snapshotOf(t, r)); len(found) > 0 || err != nil {
				t.Fatalf("tick %d differs: %v, %v", tick, found, err)
			}
		}
		heard += want
	}
	if !strings.Contains(heard, "peep") {
		t.Error("no listener led to anything")
	}
}

func TestAnInitThatAddsOtherListenersAfterARestoreIsAFault(t *testing.T) {
	r := stage(t, solo(`init(ctx) { if (ctx.time.frame === 0) ctx.events.on("x", () => {}) }, update(ctx) { ctx.events.emit("x") }`))
	logs(t, r, idle())
	restore(t, r, r)
	says(t, r.Step(idle()).Faults, `behaviour "b" of entity "e", in init: run again after a restore, it added other listeners`)
}

func TestDronesAreShotDownAndALateJoinerHasTheHUD(t *testing.T) {
	serial, late := swarm(t, 20), swarm(t, 20)
	for serial.Tick() < 240 {
		logs(t, serial, circling(serial.Tick()+1))
	}
	restore(t, late, serial)
	says(t, asJSON(late.Shared()), `"timer":4,"score":`)
	for range 20 {
		frame := circling(serial.Tick() + 1)
		same(t, eventsOf(late.Step(frame)), eventsOf(serial.Step(frame)))
	}
	same(t, string(snapshotOf(t, late)), string(snapshotOf(t, serial)))
}

// accusations are what a match would fail its test with.
type accusations struct {
	*testing.T
	made []string
}

func (a *accusations) Errorf(format string, args ...any) {
	a.made = append(a.made, fmt.Sprintf(format, args...))
}

func TestTheChecksPassAGoodSceneAndNameAKeptHandleWithinATick(t *testing.T) {
	checked := roomtest.Options{Resim: roomtest.Resim{Depth: 8}}
	good := mustLoad(t, restless, unhurried)
	same(t, fmt.Sprint(good.Warnings()), "[]")
	checked.Resim.New = good.New
	m := roomtest.New(t, good.New(), checked)
	m.Join("Ada").Input.MoveX = 1
	m.Run(400 * time.Millisecond)

	bad := mustLoad(t, scene(solo(`update(ctx) { if (ctx.time.frame === 3) ctx.state.target = ctx.entity }`)), unhurried)
	checked.Resim.New = bad.New
	heard := &accusations{T: t}
	roomtest.New(heard, bad.New(), checked).Run(100 * time.Millisecond)
	says(t, heard.made, `script-state-handle: at tick 3, entity "e" state.target (behaviour b) is an entity handle`)
}
