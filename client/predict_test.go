package client_test

import (
	"log"
	"strings"
	"testing"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/internal/servertest"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/server"
	"github.com/sametick/sametick/sim/collide"
)

func TestAStepThatPanicsIsReportedOnceAndTheSessionGoesOn(t *testing.T) {
	var logged strings.Builder
	defer log.SetOutput(log.Writer())
	log.SetOutput(&logged)
	rig, calls := servertest.Start(t, server.Options{}), 0
	ann := rig.Join(client.Options{Predict: client.Prediction{Step: func(body *room.Fields, _ room.Input, _ float64, _ *collide.World) {
		calls++
		body.Int("mana")
	}}})
	rig.Until("inputs are applied", func() bool { return calls > 3 && ann.Telemetry().InputsApplied > 3 })
	rig.Echo(ann, "hello")
	ann.Leave()
	rig.Ends(ann, "left")
	if text := logged.String(); strings.Count(text, "Predict.Step panicked") != 1 || !strings.Contains(text, "mana") || !strings.Contains(text, "predict_test.go") {
		t.Errorf("the log is %q", text)
	}
}
