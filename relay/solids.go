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

// Solids keeps a body in a 3D physics world for each proxy.
type Solids struct {
	world *physics.World
	parts []physics.BodySpec
	held  []solid
}

type solid struct {
	Proxy
	handle physics.Body
	wanted bool
}

// NewSolids takes a description of each body of the layout. A dynamic one gives
// way by its mass, within a step; a kinematic one yields to nothing. Its id,
// motion, group and gravity are not used.
func NewSolids(world *physics.World, parts []physics.BodySpec) *Solids {
	parts = slices.Clone(parts)
	for i := range parts {
		parts[i].ID, parts[i].Group, parts[i].GravityScale = "", proxyGroup, new(0.0)
	}
	return &Solids{world: world, parts: parts}
}

// Update adds, moves and removes bodies until the world has just these proxies. Call it before each step.
func (s *Solids) Update(proxies []Proxy) error {
	for i := range s.held {
		s.held[i].wanted = false
	}
	for i := range proxies {
		if err := s.place(&proxies[i]); err != nil {
			return err
		}
	}
	for i, held := range slices.Backward(s.held) {
		if !held.wanted {
			s.held = slices.Delete(s.held, i, i+1)
			if err := s.world.RemoveBody(held.handle); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Solids) place(p *Proxy) error {
	if p.Index < 0 || p.Index >= len(s.parts) {
		return fmt.Errorf("body %d has no part; there are %d", p.Index, len(s.parts))
	}
	if largest(p.Position) > worldReach {
		return nil
	}
	q := p.Rotation
	m := physics.Motion{Position: within(p.Position, worldReach), Rotation: physics.Quat{X: q[0], Y: q[1], Z: q[2], W: q[3]},
		Velocity: within(p.Velocity, worldSpeed), AngularVelocity: within(p.Spin, worldSpin)}
	for i := range s.held {
		if held := &s.held[i]; held.Key == p.Key && held.ID == p.ID {
			held.Proxy, held.wanted = *p, true
			return s.world.SetMotion(held.handle, physics.MotionChange{
				Position: &m.Position, Rotation: &m.Rotation, Velocity: &m.Velocity, AngularVelocity: &m.AngularVelocity})
		}
	}
	spec := s.parts[p.Index]
	spec.Motion = m
	handle, err := s.world.AddBody(spec)
	if err != nil {
		return fmt.Errorf("part %d: %w", p.Index, err)
	}
	s.held = append(s.held, solid{*p, handle, true})
	return nil
}

// ProxyOf returns the proxy that a body of the world stands for, such as one in a contact event.
func (s *Solids) ProxyOf(body physics.Body) (Proxy, bool) {
	for i := range s.held {
		if s.held[i].handle == body {
			return s.held[i].Proxy, true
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
