package authority

import (
	"math"
	"testing"

	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/preset"
)

// atTick100 is a rig whose client has a round trip of nothing.
func atTick100(t *testing.T, maxMs int) *rig {
	r := newRig(t, &gallery{MaxMs: maxMs})
	for range 100 {
		r.tick()
	}
	return r
}

func TestAViewIsHeldToWhatCouldHaveBeenOnTheScreen(t *testing.T) {
	for name, test := range map[string]struct {
		maxMs            int
		view             room.View
		earliest, latest float64
	}{
		"an honest one stays":  {600, room.View{From: 96, To: 97, Share: 0.2}, 96.2, 96.2},
		"to MaxMs":             {100, room.View{From: 96, To: 97}, 98, 98},
		"to the round trip":    {2000, room.View{From: 70, To: 71}, 91, 97}, // 100 to 300 ms
		"out of the future":    {600, room.View{From: 500, To: 501}, 100, 100},
		"to neighbouring ones": {600, room.View{From: 75, To: 100, Share: 0.8}, 95, 95},
	} {
		for _, byCommand := range []bool{false, true} {
			r := atTick100(t, test.maxMs)
			var got room.View
			if byCommand {
				r.sendMessage(command(0, test.view, "shoot", nil))
				got = r.tick().Commands[0].View
			} else {
				r.sendSync(r.input(preset.Input{Buttons: fire}, test.view))
				got = r.tick().Inputs[0].View
			}
			if at := float64(got.From) + float64(got.Share); got.To-got.From > 1 || at < test.earliest-1e-4 || at > test.latest+1e-4 {
				t.Errorf("%s, by command %v: got %+v", name, byCommand, got)
			}
		}
	}
}

func TestAViewIsNeverEarlierThanTheLast(t *testing.T) {
	r := atTick100(t, 600)
	r.sendSync(r.input(preset.Input{Buttons: fire}, room.View{From: 98, To: 99, Share: 0.4}))
	r.tick()
	r.sendSync(r.input(preset.Input{Buttons: fire}, room.View{From: 97, To: 98}))
	r.sendMessage(command(2, room.View{From: 96, To: 97}, "shoot", nil))
	turn := r.tick()
	for _, got := range []room.View{turn.Inputs[0].View, turn.Commands[0].View} {
		if got.From != 98 || math.Abs(float64(got.Share)-0.4) > 1e-4 {
			t.Errorf("got %+v", got)
		}
	}
}

func TestAnInputWithoutARewoundButtonHasNoView(t *testing.T) {
	r := atTick100(t, 600)
	r.sendSync(r.input(preset.Input{Buttons: 2}, room.View{From: 97, To: 98}))
	if got := r.tick().Inputs[0].View; got != (room.View{}) {
		t.Fatalf("got %+v", got)
	}
}
