package roomtest

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/sametick/sametick/room"
)

const (
	buttonCount = 24
	// buttonPattern is a button's state over its own run: a tap, a rest, a hold and a rest.
	buttonPattern = "X..XXX.."
	// A mixed run is long enough for most cooldowns to pass.
	mixedRuns, mixedSeconds = 2, 10
	// A mixed run keeps its controls for up to so many inputs, and then has each button down one time in so many.
	longestHold, buttonOdds = 8, 4
	// firstSeq sets an input's number apart from its count, so that a twin cannot mistake one for the other.
	firstSeq = 101
)

// inputRun is inputs to play in turn. They are clean already.
type inputRun struct {
	name   string
	inputs []room.Input
}

func (r *inputRun) add(in room.Input) {
	in.Seq = firstSeq + len(r.inputs)
	r.inputs = append(r.inputs, in)
}

// runsOf returns a run for each button alone, and some that mix all the controls.
func runsOf(blank room.Input, axes, tickHz int, seed uint64) (runs []inputRun) {
	random := rand.New(rand.NewPCG(seed, seed))
	for bit := range buttonCount {
		run, in := inputRun{name: fmt.Sprintf("button %d", 1<<bit)}, steer(blank, axes, random)
		for _, state := range buttonPattern {
			if in.Buttons = 0; state == 'X' {
				in.Buttons = 1 << bit
			}
			run.add(in)
		}
		runs = append(runs, run)
	}
	for i := range mixedRuns {
		run := inputRun{name: fmt.Sprintf("mixed %d", i+1)}
		for len(run.inputs) < mixedSeconds*tickHz {
			in := steer(blank, axes, random)
			for bit := range buttonCount {
				if random.Uint64()%buttonOdds == 0 {
					in.Buttons |= 1 << bit
				}
			}
			for range 1 + random.Uint64()%longestHold {
				run.add(in)
			}
		}
		runs = append(runs, run)
	}
	return runs
}

// steer draws the stick, the aim and the axes. The stick and the axes are each, by
// turns, at rest, at their ends as keys hold them, and anywhere between.
func steer(in room.Input, axes int, random *rand.Rand) room.Input {
	const fractionBits = 23 // so that each result is exact, on any machine
	between := func() float32 {
		return float32(int(random.Uint64()%(2<<fractionBits))-1<<fractionBits) / (1 << fractionBits)
	}
	keys := func() float32 { return float32(int(random.Uint64()%3) - 1) }
	manners := []func() float32{func() float32 { return 0 }, keys, between, between}
	stick, axis := manners[random.Uint64()%uint64(len(manners))], manners[random.Uint64()%uint64(len(manners))]
	in.MoveX, in.MoveY, in.MoveZ, in.Yaw, in.Pitch = stick(), stick(), stick(), between()*math.Pi, between()*(math.Pi/2)
	for i := range axes {
		in.Axes[i] = axis()
	}
	return in
}
