package moba_test

import (
	"testing"

	"github.com/sametick/sametick/examples/moba"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
)

// page/step.test.ts holds the twin to the file that this test keeps up to date.
func TestMoveGivesTheVectorsThatItsTwinIsHeldTo(t *testing.T) {
	// One inside each obstacle, and two corners.
	var bodies []room.Fields
	for _, at := range [...][2]float32{{21, 1}, {10, -6}, {4, 7}, {32.5, 11.5}} {
		bodies = append(bodies, room.Fields{X: at[0], Y: at[1]}, room.Fields{X: -at[0], Y: -at[1]})
	}
	roomtest.Vectors(t, "testdata/move.json", moba.New().Config(), moba.Move, bodies...)
}
