package physics_test

import (
	"testing"
	"time"

	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
	"github.com/sametick/sametick/sim/physics"
)

// skittles gives each player a ball to roll at a stack.
type skittles struct {
	World *physics.World
	Top   physics.Body
}

func (*skittles) Config() room.Config { return room.Config{Sync: room.Rollback} }

func (g *skittles) Init(*room.Ctx) {
	g.World = must(physics.New3D(physics.Options{TickRate: 30}))
	g.add(physics.BodySpec{Type: physics.Static, Shape: physics.Shape{Type: physics.Box, HalfExtents: physics.Vec3{X: 500, Y: 0.5, Z: 500}}}, 0, 0)
	for i := range 3 {
		g.Top = g.add(physics.BodySpec{Shape: physics.Shape{Type: physics.Box, HalfExtents: physics.Vec3{X: 0.5, Y: 0.5, Z: 0.5}}}, 4, float64(1+i))
	}
}

func (g *skittles) add(spec physics.BodySpec, x, y float64) physics.Body {
	spec.Position = physics.Vec3{X: x, Y: y}
	return must(g.World.AddBody(spec))
}

func (g *skittles) OnJoin(_ *room.Ctx, player *room.Player) {
	g.add(physics.BodySpec{ID: player.ID, Shape: physics.Shape{Radius: 0.5}, Mass: 5}, 0, 1)
}

func (g *skittles) OnInput(_ *room.Ctx, player *room.Player, input room.Input) {
	ball := must(g.World.ResolveBody(player.ID))
	must(0, g.World.ApplyImpulse(ball, physics.Vec3{X: 3 * float64(input.MoveX)}, must(g.World.GetBody(ball)).Position))
}

func (g *skittles) Step(*room.Ctx) { g.World.Step() }

// The match fails the test if a client's hash differs from the server's.
func TestAGoGameKeepsAWorldInItsStateUnderRollback(t *testing.T) {
	game := &skittles{}
	m := roomtest.New(t, game, roomtest.Options{Network: roomtest.Network{Latency: 75 * time.Millisecond}})
	m.Join("Ada").Input.MoveX = 1
	m.Run(time.Second)
	late, confirmed := m.Join("Bo"), 0 // in the midst of the collision
	late.EachConfirmed(func(*room.Room) { confirmed++ })
	m.Run(3 * time.Second)
	if top := must(game.World.GetBody(game.Top)).Position; top.Y > 2 || confirmed < 60 {
		t.Errorf("the top box is at %v, and the late joiner confirmed %d ticks", top, confirmed)
	}
}
