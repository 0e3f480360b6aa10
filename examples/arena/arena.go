// Package arena is a twin-stick shooter for ten, with slow bolts that can be
// dodged and a rifle that hits what the shooter saw. It is also the workload of
// the benchmarks.
package arena

import (
	"math"

	"github.com/sametick/sametick/room"
)

// The buttons.
const (
	Fire  = 1
	Rifle = 2
)

const (
	edge   = 20  // of the square, from its centre: the preset's default
	radius = 0.6 // of a body
	fullHP = 100

	boltSpeed    = 20 // units a second
	boltTicks    = 60
	boltDamage   = 10
	boltCooldown = 10 // inputs

	rifleRange    = 30
	rifleDamage   = 25
	rifleCooldown = 30 // inputs
)

// Arena is one room's state.
type Arena struct {
	// Ready has, for each player, the input at which each weapon can next fire.
	Ready map[string]*cooldowns
}

type cooldowns struct{ Bolt, Rifle int }

// Hit is the "hit" event. HP is what the target has left: at 0 it has respawned.
type Hit struct {
	By, Target string
	HP         float32
}

// Beam is the "beam" event: a rifle's shot, from a point along a yaw for a length.
type Beam struct {
	By                string
	X, Y, Yaw, Length float32
}

// New returns the state of a new room.
func New() room.Game { return &Arena{Ready: map[string]*cooldowns{}} }

// Config sets the room up.
func (*Arena) Config() room.Config {
	return room.Config{TickHz: 30, MaxPlayers: 10, Preset: room.Preset{Name: "topdown"}, LagComp: room.LagComp{Buttons: Rifle}}
}

// OnJoin gives the player a body. Its Flags count their kills, and its Epoch their lives.
func (a *Arena) OnJoin(ctx *room.Ctx, p *room.Player) {
	a.Ready[p.ID] = &cooldowns{}
	respawn(ctx, ctx.Entities.Spawn(p.ID, room.Fields{Kind: "player", Owner: p.ID}))
}

// OnLeave takes it away.
func (a *Arena) OnLeave(ctx *room.Ctx, p *room.Player, _ room.LeaveReason) {
	delete(a.Ready, p.ID)
	ctx.Entities.Remove(ctx.Entities.Get(p.ID))
}

// OnInput fires. The preset has already moved the body.
func (a *Arena) OnInput(ctx *room.Ctx, p *room.Player, in room.Input) {
	if !in.Held(Fire | Rifle) {
		return
	}
	ready := a.Ready[p.ID]
	if in.Held(Fire) && in.Count >= ready.Bolt {
		ready.Bolt = in.Count + boltCooldown
		ctx.Projectiles.Launch(bolt(ctx.Entities.Get(p.ID).Position(), in.Yaw))
	}
	if in.Held(Rifle) && in.Count >= ready.Rifle {
		ready.Rifle = in.Count + rifleCooldown
		shoot(ctx, p, in.Yaw)
	}
}

func bolt(from room.Vec3, yaw float32) room.Launch {
	return room.Launch{Kind: "bolt", From: from, Velocity: room.Aim(yaw, 0).Scale(boltSpeed)}
}

func bodies() room.Targets { return room.Targets{Kinds: []string{"player"}, Radius: radius} }

func shoot(ctx *room.Ctx, p *room.Player, yaw float32) {
	from := ctx.Rewind.Origin()
	beam := Beam{By: p.ID, X: float32(from.X), Y: float32(from.Y), Yaw: yaw, Length: rifleRange}
	if hits := ctx.Rewind.Hitscan(from, room.Aim(yaw, 0), rifleRange, bodies()); len(hits) > 0 {
		beam.Length = float32(hits[0].Dist)
		// A shot at someone who has died since does not hurt their next life.
		if target := hits[0].Entity; ctx.Rewind.At(target).Epoch == target.Epoch {
			hurt(ctx, target, p.ID, rifleDamage)
		}
	}
	ctx.Emit("beam", beam)
}

// Step flies the bolts.
func (*Arena) Step(ctx *room.Ctx) {
	for bolt := range ctx.Entities.All("bolt") {
		at := ctx.Projectiles.At(bolt).Position
		spent := ctx.Tick-bolt.T0() >= boltTicks || max(math.Abs(at.X), math.Abs(at.Y)) > edge
		for _, hit := range ctx.Projectiles.Sweep(bolt, bodies()) {
			if hit.Entity.Owner != bolt.Src() {
				hurt(ctx, hit.Entity, bolt.Src(), boltDamage)
				spent = true
				break
			}
		}
		if spent {
			ctx.Entities.Remove(bolt)
		}
	}
}

func hurt(ctx *room.Ctx, target *room.Entity, by string, damage float32) {
	target.HP = max(0, target.HP-damage)
	ctx.Emit("hit", Hit{By: by, Target: target.ID(), HP: target.HP})
	if target.HP > 0 {
		return
	}
	if killer := ctx.Entities.Get(by); killer != nil {
		killer.Flags++
	}
	respawn(ctx, target)
}

func respawn(ctx *room.Ctx, body *room.Entity) {
	body.SetPosition(room.Vec3{X: ctx.Between(-edge, edge), Y: ctx.Between(-edge, edge)})
	body.HP = fullHP
	body.Epoch++
}
