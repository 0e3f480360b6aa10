//go:build !race

// Scenes are slow under the race detector, and desyncs_test.go runs the same goroutines there.

package cli_test

import (
	"strings"
	"testing"
)

// droneScene has a behaviour whose update is given, on line 3, on two drones.
func droneScene(top, update string) string {
	return `import { defineScene } from "sametick/behavior";
` + top + `
const drone = { update(ctx) { ` + update + ` } }, idle = {};
export default defineScene({ config: { tickHz: 20, maxPlayers: 2 }, meta: { strings: {} }, behaviors: { drone, idle },
entities: ["d1", "d2"].map((id) => ({ id, behaviors: [{ use: "idle" }, { use: "drone" }] })) });`
}

func TestDevNamesTheBehaviourOfAMismatchAndDumpsIt(t *testing.T) {
	t.Parallel()
	e := edit(t, tree{"sametick.json": `{"module": "room.ts"}`, "room.ts": droneScene("let shots = 0;", `if (ctx.entity.id === "d2") ctx.state.shots = ++shots`)}, "--bots", "1")
	e.resim(`{"resim": true}`)
	e.until("a mismatch", func() bool { return e.numbers("/desync/record").Mismatches == 1 })
	wantParts(t, e.get("/desync"), `"behavior":"drone","entity":"d2","field":"state.shots"`)
	wantParts(t, e.get("/events?filter=script_warning"), `update of the behaviour \"drone\" assigns it`, `room.ts","line":2`, "resim-mismatch")
	dump := e.get("/desync/dump?system=drone&entity=d2")
	if wantParts(t, dump, `"behaviors":[{"use":"drone","entity":"d2","state":{"shots":`, `"entities":[{"id":"d2"`); strings.Contains(dump, "d1") || strings.Contains(dump, "idle") {
		t.Errorf("the dump is %s", dump)
	}
	wantParts(t, e.get("/desync/dump?system=dron"), `did you mean "drone"`)

	e.reloads(func() {
		e.save("room.ts", droneScene("", `if (ctx.time.frame === 3) ctx.state.target = ctx.world.find("d2")`))
	})
	e.until("the warning", func() bool { return strings.Contains(e.get("/events"), "script-state-handle") })
	wantParts(t, e.get("/events"), `"tick":3,"behavior":"drone","entity":"d1","field":"state.target"`)
}

func TestValidateNamesTheBehaviour(t *testing.T) {
	t.Parallel()
	for update, parts := range map[string][]string{
		`ctx.state.shots = ++shots`: {`"code":"script-module-state"`, `"code":"resim-mismatch"`, `"tick":1,"behavior":"drone","entity":"d1","field":"state.shots"`},
		`ctx.state.me = ctx.entity`: {`"code":"script-state-handle"`, `"tick":1,"behavior":"drone","entity":"d1","field":"state.me"`},
	} {
		run := start(t, scripted(), "validate", writeFile(t, "room.ts", droneScene("let shots = 0;", update)), "--json", "--sync", "rollback")
		if status := run.wait(); status != 1 {
			t.Errorf("%s ended with %d", update, status)
		}
		wantParts(t, run.out.String(), parts...)
	}
	clean := start(t, scripted(), "validate", writeFile(t, "room.ts", droneScene("", "ctx.state.n = Math.random()")), "--sync", "rollback")
	clean.wait()
	wantParts(t, clean.out.String(), "Errors: 0.")
	if strings.Contains(clean.out.String(), "hook-never-ran") {
		t.Errorf("a scene was blamed for the SDK's hooks: %s", &clean.out)
	}
}
