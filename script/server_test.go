package script_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/internal/servertest"
	"github.com/sametick/sametick/script"
	"github.com/sametick/sametick/script/internal/quickjs"
	"github.com/sametick/sametick/server"
)

func TestARunawayOnAServerClosesOnlyItsRoom(t *testing.T) {
	// With steps to spare, the loop runs for the watchdog's whole second.
	program := mustLoad(t, module(`onCommand(ctx) { ctx.state.armed = true }, step(ctx) {
		while (ctx.state.armed) {}
	}`), script.Options{Steps: 1e9})
	before := quickjs.InUse()
	rig := servertest.Start(t, server.Options{Games: []server.Game{{Name: "game", New: program.New}}})
	victim, bystander := rig.Join(client.Options{Key: "trapped"}), rig.Join(client.Options{Key: "other"})
	rig.Ticks(bystander, 2)
	states := bystander.Telemetry().States
	victim.Do("arm", nil)
	rig.Ends(victim, "fault")
	// A loop that waited would tick once or twice. A free one ticks 30 times.
	if ticks := bystander.Telemetry().States - states; ticks < 10 {
		t.Errorf("the other room had %d ticks", ticks)
	}
	says(t, victim.Err(), "the watchdog stopped the script")
	says(t, rig.Log(), "room.ts:3")
	if err := rig.Close(); err != nil || quickjs.InUse() != before {
		t.Errorf("closing gave %v, and left %d bytes in use", err, quickjs.InUse()-before)
	}
}

func TestAGoGameDoesNotLinkQuickJS(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "../cli", "../server", "../roomtest", "./check", "./internal/bundle").Output()
	if deps := string(out); err != nil || !strings.Contains(deps, "sametick/room\n") || strings.Contains(deps, "quickjs") {
		t.Errorf("the error is %v, and the packages are\n%s", err, deps)
	}
}
