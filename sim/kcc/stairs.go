package kcc

import "github.com/sametick/sametick/sim/physics"

// tread finds the step below a stair's edge. A low step passes under the capsule, which then meets the next
// one's edge as it would a wall. Such an edge has walkable ground on top, and more within a ledge's height below.
func (c *character) tread(edge physics.Hit) (y float64, found bool) {
	n, p := edge.Normal, edge.Point
	sideways := length(n.X, n.Z)
	if !c.holds(edge.Type) || n.Y <= tiny || sideways < tiny {
		return 0, false
	}
	// A narrower tread is only a lip on a wall.
	depth := float64(c.radius / 4)
	outX, outZ := float64(n.X/sideways*depth), float64(n.Z/sideways*depth)
	top := c.rayDown(physics.Vec3{X: p.X - float64(outX/32), Y: p.Y + depth, Z: p.Z - float64(outZ/32)}, 2*depth)
	if top.Body != edge.Body || top.Normal.Y < c.level {
		return 0, false
	}
	below := c.rayDown(physics.Vec3{X: p.X + outX, Y: p.Y, Z: p.Z + outZ}, c.ledge)
	return below.Point.Y, below.Body != 0 && below.Body != edge.Body && below.Normal.Y >= c.level
}

// climbStair lifts a body that walks into a stair's edge onto the tread below it, from which the edge can be walked up.
func (c *character) climbStair(edge physics.Hit) bool {
	if !c.grounded || c.vy > 0 {
		return false
	}
	y, found := c.tread(edge)
	return found && y > c.y && c.rise(y-c.y, 0)
}

func (c *character) isStair(edge physics.Hit) bool {
	_, found := c.tread(edge)
	return found
}
