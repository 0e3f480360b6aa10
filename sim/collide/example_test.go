package collide_test

import (
	"fmt"
	"log"

	"github.com/sametick/sametick/sim/collide"
)

// A shot from eye height stops at a wall.
func Example() {
	world, err := collide.New(collide.Spec{Boxes: []collide.Box{
		{-512, -512, -64, 512, 512, 0},
		{256, -512, 0, 288, 512, 128},
	}})
	if err != nil {
		log.Fatal(err)
	}
	hit, found := world.Raycast(collide.Vec3{Z: 64}, collide.Vec3{X: 1}, 1000)
	fmt.Println(found, hit.Dist, hit.Normal)
	// Output: true 256 {-1 0 0}
}
