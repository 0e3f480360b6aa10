package room_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sametick/sametick/room"
)

type divider struct{ Thirds int64 }

func (*divider) Config() room.Config { return room.Config{FixedScale: 300} }

func (d *divider) Step(ctx *room.Ctx) { d.Thirds = ctx.Math.Div(1, int64(6-3*ctx.Tick)) }

func TestMathHasTheRoomsScaleAndItsErrorsAreFaults(t *testing.T) {
	game := &divider{}
	r, err := room.New(game, room.Header{})
	if err != nil {
		t.Fatal(err)
	}
	if out := r.Step(&room.Frame{}); game.Thirds != 100 || len(out.Faults) > 0 {
		t.Errorf("a third is %d, with the faults %v", game.Thirds, out.Faults)
	}
	faults := r.Step(&room.Frame{}).Faults
	if !slices.ContainsFunc(faults, func(f room.Fault) bool { return strings.Contains(fmt.Sprint(f), "math.div: b is 0; it must not be 0") }) {
		t.Errorf("dividing by 0 gave the faults %v", faults)
	}
}
