package detmath_test

import (
	"fmt"

	"github.com/sametick/sametick/sim/detmath"
)

// A turret aims at a target and fires at 10 units a second.
func Example() {
	dx, dy := 3.0, 4.0
	yaw := detmath.Atan2(dy, dx)
	fmt.Println("distance", detmath.Hypot(dx, dy))
	fmt.Printf("velocity %.3f %.3f\n", 10*detmath.Cos(yaw), 10*detmath.Sin(yaw))
	// Output:
	// distance 5
	// velocity 6.000 8.000
}
