package relay

import (
	"fmt"
	"math"
	"slices"

	"github.com/sametick/sametick/sim/physics"
)

const (
	// Proxies pass through each other, since their owners settle that.
	proxyGroup = math.MaxInt32

	// A world's limits. The wire allows more, and no peer may make a world refuse.
	worldReach = 1e6 // m
	worldSpeed = 500 // m/s
	worldSpin  = 200 // rad/s
)

// CaptureBody returns the motion of a world's body, as a state holds it.
func CaptureBody(world *physics.World, handle physics.Body) (Body, error) {
	b, err := world.GetBody(handle)
	if err != nil {
		return Body{}, err
	}
	vec := func(v physics.Vec3) Vec { return Vec{v.X, v.Y, v.Z} }
	pose := Pose{vec(b.Position), Quat{b.Rotation.X, b.Rotation.Y, b.Rotation.Z, b.Rotation.W}}
	return Body{Pose: pose, Velocity: vec(b.Velocity), Spin: vec(b.AngularVelocity)}, nil
}

// ProxyBodies keeps a body in a 3D physics world for each proxy.
type ProxyBodies struct {
	world *physics.World
	parts []physics.BodySpec
	held  []proxyBody
}

type proxyBody struct {
	Proxy
	handle physics.Body
	wanted bool
}

// NewProxyBodies takes a description of each body of the layout. A dynamic one gives
// way by its mass, within a step; a kinematic one yields to nothing. Its id,
// motion, group and gravity are not used.
func NewProxyBodies(world *physics.World, parts []physics.BodySpec) *ProxyBodies {
	parts = slices.Clone(parts)
	for i := range parts {
		parts[i].ID, parts[i].Group, parts[i].GravityScale = "", proxyGroup, new(0.0)
	}
	return &ProxyBodies{world: world, parts: parts}
}

// Update adds, moves and removes bodies until the world has just these proxies. Call it before each step.
func (b *ProxyBodies) Update(proxies []Proxy) error {
	for i := range b.held {
		b.held[i].wanted = false
	}
	for i := range proxies {
		if err := b.place(&proxies[i]); err != nil {
			return err
		}
	}
	for i, held := range slices.Backward(b.held) {
		if !held.wanted {
			b.held = slices.Delete(b.held, i, i+1)
			if err := b.world.RemoveBody(held.handle); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *ProxyBodies) place(p *Proxy) error {
	if p.Index < 0 || p.Index >= len(b.parts) {
		return fmt.Errorf("body %d has no part; there are %d", p.Index, len(b.parts))
	}
	if largest(p.Position) > worldReach {
		return nil
	}
	q := p.Rotation
	m := physics.Motion{Position: within(p.Position, worldReach), Rotation: physics.Quat{X: q[0], Y: q[1], Z: q[2], W: q[3]},
		Velocity: within(p.Velocity, worldSpeed), AngularVelocity: within(p.Spin, worldSpin)}
	for i := range b.held {
		if held := &b.held[i]; held.Key == p.Key && held.ID == p.ID {
			held.Proxy, held.wanted = *p, true
			return b.world.SetMotion(held.handle, physics.MotionChange{
				Position: &m.Position, Rotation: &m.Rotation, Velocity: &m.Velocity, AngularVelocity: &m.AngularVelocity})
		}
	}
	spec := b.parts[p.Index]
	spec.Motion = m
	handle, err := b.world.AddBody(spec)
	if err != nil {
		return fmt.Errorf("part %d: %w", p.Index, err)
	}
	b.held = append(b.held, proxyBody{*p, handle, true})
	return nil
}

// ProxyOf returns the proxy that a body of the world stands for, such as one in a contact event.
func (b *ProxyBodies) ProxyOf(body physics.Body) (Proxy, bool) {
	for i := range b.held {
		if b.held[i].handle == body {
			return b.held[i].Proxy, true
		}
	}
	return Proxy{}, false
}

func largest(v Vec) float64 { return max(math.Abs(v[0]), math.Abs(v[1]), math.Abs(v[2])) }

// within shortens a vector until no axis passes a limit.
func within(v Vec, limit float64) physics.Vec3 {
	scale := limit / max(limit, largest(v))
	clamp := func(axis int) float64 { return min(max(v[axis]*scale, -limit), limit) }
	return physics.Vec3{X: clamp(0), Y: clamp(1), Z: clamp(2)}
}
