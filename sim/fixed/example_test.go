package fixed_test

import (
	"fmt"

	"github.com/sametick/sametick/sim/fixed"
)

// A turret aims at a target and fires at 10 units a frame.
func Example() {
	var m fixed.Math // in a room, ctx.Math
	target := fixed.Vec2{X: m.FromNumber(-3), Y: m.FromNumber(3)}
	facing := m.Atan2(target.Y, target.X)
	fmt.Println("turns", m.ToNumber(facing), "distance", m.Vec2Length(target))
	fmt.Println("velocity", m.Vec2FromAngleTurns(facing, m.FromNumber(10)))
	// Output:
	// turns 0.375 distance 4242
	// velocity {-7071 7071}
}
