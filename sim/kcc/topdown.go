package kcc

import (
	"math"

	"github.com/sametick/sametick/internal/stride"
)

// TopDownBody is in whole world units, and units a frame.
type TopDownBody struct{ X, Y, VX, VY int }

// TopDownInput is this frame's acceleration, in whole units. The steering, NavDX and NavDY, is added to it.
type TopDownInput struct{ DX, DY, NavDX, NavDY int }

// Bounds is the rectangle that a top-down body stays in.
type Bounds struct{ MinX, MaxX, MinY, MaxY int }

// TopDownOptions tune [StepTopDown].
type TopDownOptions struct {
	// FrictionPercent is how much of its velocity a body loses in a frame, from 0 to 100; 30 by default.
	FrictionPercent *int
}

// TopDownResult is what a frame gives.
type TopDownResult struct {
	Body TopDownBody
	// Slid says that the bounds stopped it on an axis.
	Slid       bool
	NavSteered bool
}

// StepTopDown advances a body seen from above by one frame: friction, acceleration, move. The options may be nil.
func StepTopDown(body TopDownBody, input TopDownInput, bounds Bounds, options *TopDownOptions) TopDownResult {
	dx := integer("top-down input.dx", input.DX) + integer("top-down input.navDx", input.NavDX)
	dy := integer("top-down input.dy", input.DY) + integer("top-down input.navDy", input.NavDY)
	minX, maxX, minY, maxY := float64(bounds.MinX), float64(bounds.MaxX), float64(bounds.MinY), float64(bounds.MaxY)
	checkBounds("top-down bounds", "X", minX, maxX, true)
	checkBounds("top-down bounds", "Y", minY, maxY, true)
	kept := int64(100 - between("top-down frictionPercent", orElse(orElse(options, TopDownOptions{}).FrictionPercent, 30), 0, 100))
	stride.Check("dx", float64(input.DX), maxX-minX, math.Inf(1))
	stride.Check("dy", float64(input.DY), maxY-minY, math.Inf(1))

	vx := float64(int64(integer("top-down body.vx", body.VX))*kept/100) + dx
	vy := float64(int64(integer("top-down body.vy", body.VY))*kept/100) + dy
	toX, toY := integer("top-down body.x", body.X)+vx, integer("top-down body.y", body.Y)+vy
	x, y := clamp(toX, minX, maxX), clamp(toY, minY, maxY)
	if x != toX {
		vx = 0
	}
	if y != toY {
		vy = 0
	}
	return TopDownResult{TopDownBody{int(x), int(y), int(vx), int(vy)}, x != toX || y != toY, input.NavDX != 0 || input.NavDY != 0}
}
