package physics_test

import (
	"fmt"

	"github.com/sametick/sametick/sim/physics"
)

func Example() {
	world, _ := physics.New3D(physics.Options{TickRate: 60})
	floor := physics.Shape{Type: physics.Box, HalfExtents: physics.Vec3{X: 50, Y: 1, Z: 50}}
	_, _ = world.AddBody(physics.BodySpec{Type: physics.Static, Shape: floor})
	ball, _ := world.AddBody(physics.BodySpec{Shape: physics.Shape{Radius: 0.5}, Motion: physics.Motion{Position: physics.Vec3{Y: 5}}})
	for range 120 {
		world.Step()
	}
	state, _ := world.GetBody(ball)
	fmt.Printf("y = %.2f, asleep: %v\n", state.Position.Y, state.Sleeping)
	// Output: y = 1.50, asleep: true
}
