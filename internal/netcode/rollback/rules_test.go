package rollback

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/wire"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/preset"
)

func TestLatePressesAreCarriedIntoTheNextTicks(t *testing.T) {
	var q inputQueue
	var counts netcode.Diagnostics
	var shown []uint32
	// The buttons of ticks 1 to 9. Those of 2 to 6 only come with tick 7.
	for tick, arrive := range [][]uint32{{1}, nil, nil, nil, nil, nil, {0, 1, 0, 3, 0, 0}, {0}, {0}, nil, nil} {
		for _, buttons := range arrive {
			q.push(q.newest+1, netcode.WordsOf(preset.Input{Buttons: buttons}, &[8]float32{}), 100, &counts)
		}
		shown = append(shown, q.take(tick+1, tickHz, &counts).Buttons)
	}
	if want := []uint32{1, 1, 1, 1, 1, 1, 2, 1, 0, 1, 0}; !slices.Equal(shown, want) || counts.InputsApplied != 4 {
		t.Errorf("the frames have %v, with %+v", shown, counts)
	}
}

type transcript struct {
	*duet
	lines []string
}

func (s *transcript) Event(e netcode.Event) {
	s.lines = append(s.lines, fmt.Sprintf("%s %d at %d%s", [...]string{"final", "guessed", "confirmed", "undone"}[e.News], e.Serial, e.Tick, string(e.Data)))
}

func TestAnEffectIsHeardOnceWhereverItMoves(t *testing.T) {
	// "run" is a rollback with shots at these ticks, and "confirm" confirms up to its last number, with shots at the others.
	for story, want := range map[string]string{
		"run 10; run 10; confirm 10 10":         "guessed 1 at 10, confirmed 1 at 10!",
		"run 10; run 13; run 16; confirm 16 20": "guessed 1 at 10, confirmed 1 at 16!",
		"run 10; confirm 7 20":                  "guessed 1 at 10, confirmed 1 at 7!",
		"run 10; run 14; confirm 14 14":         "guessed 1 at 10, guessed 2 at 14, undone 1 at 10, confirmed 2 at 14!",
		"run 10 12; run 12; confirm 12 13":      "guessed 1 at 10, guessed 2 at 12, confirmed 2 at 12!, undone 1 at 10",
		"run 10; run; run 10; confirm 10 10":    "guessed 1 at 10, confirmed 1 at 10!",
		"run 10; run 10 10; confirm 10 10 10":   "guessed 1 at 10, guessed 2 at 10, confirmed 1 at 10!, confirmed 2 at 10!",
		"confirm 5 5":                           "final 1 at 5!",
	} {
		heard := &transcript{}
		e := effects{client: &netcode.Client{Listener: heard}}
		for step := range strings.SplitSeq(story, "; ") {
			verb, ticks := strings.Fields(step)[0], strings.Fields(step)[1:]
			shots := func(tick int, data string) (events []room.Event) {
				for _, at := range ticks {
					if at == fmt.Sprint(tick) {
						events = append(events, room.Event{Type: "shot", Source: "gun", Data: room.Data(data)}, room.Event{Type: "shot", To: []string{"another"}})
					}
				}
				return events
			}
			if e.beginRun(); verb == "run" {
				for tick := range 30 {
					e.guess(tick, shots(tick, ""))
				}
				e.endRun()
				continue
			}
			last := ticks[len(ticks)-1]
			ticks = ticks[:len(ticks)-1]
			for tick := 0; fmt.Sprint(tick-1) != last; tick++ {
				e.confirm(tick, shots(tick, "!"))
			}
		}
		if got := strings.Join(heard.lines, ", "); got != want {
			t.Errorf("%s: %s", story, got)
		}
	}
}

// The bytes are worked out from the tables of docs/protocol-rollback.md.
func TestPayloadsAreAsDocumented(t *testing.T) {
	var w wire.Writer
	(&down{tick: 5, early: -1, hasEarly: true, frames: []sealed{{4, startsRun, []byte{0xff}}}}).write(&w)
	if got := fmt.Sprintf("% X", w.Bytes()); got != "05 00 50 25 FD 03" {
		t.Errorf("down: %s", got)
	}
	w.Truncate(0)
	(&up{received: 3, told: 3, missing: []bool{true, false}, first: 9, inputs: []words{{5: 1}}}).write(&w, 0)
	if got := fmt.Sprintf("% X", w.Bytes()); got != "03 00 D0 29 01 00 40 02" {
		t.Errorf("up: %s", got)
	}
}
