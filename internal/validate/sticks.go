package validate

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/sametick/sametick/internal/stride"
	"github.com/sametick/sametick/room"
)

// sticks looks for a stick that reaches a mover scaled by fixedScale. At its end, such a stick is a
// whole multiple of the scale. A dash or a teleport may be one too, but far less often.
type sticks struct {
	scale  float64
	pushed int // inputs with moveX at an end
	calls  map[string]scaledCall
}

// scaledCall is one line's calls of a mover with a multiple of the scale.
type scaledCall struct {
	first stride.Stride
	times int
}

func (s *sticks) before(frame *room.Frame, config *room.Config) {
	s.scale = float64(config.FixedScale)
	for _, turn := range frame.Turns {
		for _, in := range turn.Inputs {
			if in.MoveX == 1 || in.MoveX == -1 {
				s.pushed++
			}
		}
	}
}

func (s *sticks) heard(long stride.Stride) {
	if math.Mod(long.Move, s.scale) != 0 {
		return
	}
	call := s.calls[long.Source]
	if call.times++; call.times == 1 {
		call.first = long
	}
	s.calls[long.Source] = call
}

func (c *checker) checkSticks(s *sticks) {
	for _, source := range slices.Sorted(maps.Keys(s.calls)) {
		if call := s.calls[source]; 4*call.times > s.pushed {
			c.add(Problem{Severity: Warning, Code: "scaled-stick", Message: fmt.Sprintf(
				"a mover's %s is %.0f, which looks like a stick scaled by fixedScale (%.0f); movers take whole world units a frame, so pass the stick's sign times a speed",
				call.first.Field, call.first.Move, s.scale)}.at(source))
		}
	}
}
