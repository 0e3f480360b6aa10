package ball_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/sametick/sametick/sim/ball"
	"github.com/sametick/sametick/sim/collide"
)

func Example() {
	floor, _ := collide.New(collide.Spec{Boxes: []collide.Box{{-5000, -5000, -100, 5000, 5000, 0}}})
	b := ball.Ball{Position: collide.Vec3{Z: 400}}
	for tick := 1; tick <= 600; tick++ {
		// A game launches the ball again whenever the result is Changed.
		b.Step(ball.Room{Tick: tick, DT: 1.0 / 60, World: floor}, ball.Defaults(), nil)
	}
	fmt.Printf("at rest: %v, at a height of %.0f\n", b.Velocity == collide.Vec3{}, b.Position.Z)
	// Output: at rest: true, at a height of 90
}

func TestAParameterOutOfRangeIsNamed(t *testing.T) {
	for want, change := range map[string]func(*ball.Params){
		"<nil>": func(p *ball.Params) { p.Gravity = 0 },
		"ball: Radius is 0; it must be above 0 and at most 10000": func(p *ball.Params) { p.Radius = 0 },
		"ball: Restitution is 1.5; it must be from 0 to 1":        func(p *ball.Params) { p.Restitution = 1.5 },
		"ball: Kick is NaN; it must be from 0 to 10":              func(p *ball.Params) { p.Kick = math.NaN() },
	} {
		p := ball.Defaults()
		if change(&p); fmt.Sprint(p.Check()) != want {
			t.Errorf("got %v, want %s", p.Check(), want)
		}
	}
}
