package authority

import (
	"math"
	"slices"
	"testing"

	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/preset"
)

func TestSendingTenTimesTooFastMovesNoFaster(t *testing.T) {
	const speed = 6
	for name, sends := range map[string]func(tick int) bool{
		"all the time":               func(int) bool { return true },
		"after banking all it can":   func(tick int) bool { return tick == 0 || tick >= 2*tickHz },
		"in bursts between silences": func(tick int) bool { return tick%20 == 0 },
	} {
		r := newRig(t, &gallery{})
		var xs []float32
		for tick := range 15 * tickHz {
			for i := 0; i < 10 && sends(tick); i++ {
				r.sendSync(r.input(preset.Input{MoveX: 1}, room.View{}))
			}
			r.tick()
			xs = append(xs, r.body().X)
		}
		for i, x := range xs[10*tickHz:] {
			if seconds := (x - xs[i]) / speed; seconds > 10.25 || seconds < 4 {
				t.Fatalf("%s: it covered %v s of distance in 10 s", name, seconds)
			}
		}
	}
}

func TestNeutralInputsSpendCreditToo(t *testing.T) {
	r, applied := newRig(t, &gallery{}), 0
	for tick := 1; tick <= 10*tickHz; tick++ {
		for i := 0; i < 40 && tick%40 == 1; i++ {
			r.sendSync(r.input(preset.Input{}, room.View{}))
		}
		if applied += len(r.tick().Inputs); applied > tick {
			t.Fatalf("%d inputs ran in %d ticks", applied, tick)
		}
	}
}

func TestABacklogIsShedWithinASecondAndKeepsItsPresses(t *testing.T) {
	r, presses := newRig(t, &gallery{}), 0
	for i := range 100 {
		r.sendSync(r.input(preset.Input{Buttons: uint32(i/98) * 2}, room.View{}))
	}
	var turn room.Turn
	for range tickHz {
		r.sendSync(r.input(preset.Input{}, room.View{}))
		if turn = r.tick(); turn.Inputs[0].Held(2) {
			presses++
		}
	}
	if behind := r.seq - turn.Inputs[0].Seq; behind > tickHz/4 || presses != 1 {
		t.Fatalf("%d inputs are waiting, and the button was down in %d", behind, presses)
	}
}

func TestInputsThatChangeNoButtonAreShedFirstAndPressesLast(t *testing.T) {
	buttons := []uint32{0, 1, 1, 0, 0, 2, 6}
	for shed, kept := range map[int][]int{
		1: {2, 3, 4, 5, 6, 7},
		3: {2, 4, 6, 7},
		4: {2, 6, 7},
		5: {6, 7},
	} {
		q := inputQueue{tickHz: tickHz, counts: &netcode.Diagnostics{}}
		for _, b := range buttons {
			q.push(netcode.WordsOf(preset.Input{Buttons: b}, noAxes), room.View{})
		}
		q.shed(shed)
		var got []int
		for i := range q.queue.Len() {
			got = append(got, q.queue.At(i).Seq)
		}
		if !slices.Equal(got, kept) {
			t.Errorf("shedding %d kept inputs %v; want %v", shed, got, kept)
		}
	}
}

func TestNaNThatAClientDidNotCleanReadsZero(t *testing.T) {
	r, nan := newRig(t, &gallery{}), float32(math.NaN())
	r.sendSync(r.input(preset.Input{MoveX: nan, MoveY: float32(math.Inf(-1)), MoveZ: 50, Yaw: nan, Pitch: nan, Buttons: 1 << 31}, room.View{}))
	if got := r.tick().Inputs; len(got) != 1 || got[0] != (room.Input{Seq: 1, MoveZ: 1}) {
		t.Fatalf("the frame has %+v", got)
	}
}
