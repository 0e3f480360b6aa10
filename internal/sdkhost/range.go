package main

import (
	"strconv"
	"strings"

	"github.com/sametick/sametick/room"
)

// The buttons.
const (
	fire  = 1
	rifle = 2
)

const (
	spawnEdge    = 15  // from the centre
	radius       = 0.6 // of a body
	rifleRange   = 100
	boltSpeed    = 20 // units a second
	boltTicks    = 30
	boltCooldown = 10 // inputs
	beatTicks    = 10
	// A churning room spawns or removes one of this many motes each tick.
	motes = 20
)

// shootingRange is a game in which nobody is hurt, and whose players arrange by
// command whatever a test needs.
type shootingRange struct {
	BoltReady map[string]int // the input at which each player can next fire
	Beats     int
	Churning  bool
}

// order is the data of every command but "echo".
type order struct {
	ID, Data string
	X, Y, HP float32
	Count    int
}

func newRange() *shootingRange { return &shootingRange{BoltReady: map[string]int{}} }

func (*shootingRange) Config() room.Config {
	return room.Config{
		MaxPlayers: 10, MaxEntities: 2048, ReconnectSeconds: 90, Version: "1",
		Preset: room.Preset{Name: "topdown"}, LagComp: room.LagComp{Buttons: rifle},
	}
}

func (*shootingRange) OnJoin(ctx *room.Ctx, p *room.Player) {
	body := ctx.Entities.Spawn(p.ID, room.Fields{Kind: "player", Owner: p.ID, HP: 100})
	body.SetPosition(room.Vec3{X: ctx.Between(-spawnEdge, spawnEdge), Y: ctx.Between(-spawnEdge, spawnEdge)})
}

func (*shootingRange) OnLeave(ctx *room.Ctx, p *room.Player, _ room.Reason) {
	ctx.Entities.Remove(ctx.Entities.Get(p.ID))
}

func (g *shootingRange) OnInput(ctx *room.Ctx, p *room.Player, in room.Input) {
	if in.Held(fire) && in.Count >= g.BoltReady[p.ID] {
		g.BoltReady[p.ID] = in.Count + boltCooldown
		from := ctx.Entities.Get(p.ID).Position()
		ctx.Projectiles.Launch(room.Launch{Kind: "bolt", From: from, Velocity: room.Aim(in.Yaw, 0).Scale(boltSpeed)})
	}
	if in.Held(rifle) {
		shot := struct {
			Seq  int
			Hits []string
		}{Seq: in.Seq}
		bodies := room.Targets{Kinds: []string{"player"}, Radius: radius}
		for _, hit := range ctx.Rewind.Hitscan(ctx.Rewind.Origin(), room.Aim(in.Yaw, 0), rifleRange, bodies) {
			shot.Hits = append(shot.Hits, hit.Entity.ID())
		}
		ctx.EmitTo("rifle", shot, p)
	}
}

func (g *shootingRange) OnCommand(ctx *room.Ctx, p *room.Player, name string, data room.Data) {
	if name == "echo" {
		ctx.EmitTo("echo", decode[any](data), p)
		return
	}
	switch o := decode[order](data); name {
	case "put", "respawn":
		e := put(ctx, o.ID, "crate")
		if e.X, e.Y, e.HP, e.Data = o.X, o.Y, o.HP, o.Data; name == "respawn" {
			e.Epoch++
		}
	case "crowd":
		for i := range o.Count {
			e := put(ctx, "crate"+strconv.Itoa(i), "crate")
			e.X, e.Y, e.HP = o.X+float32(i), o.Y, o.HP
		}
	case "shout":
		ctx.Emit("shout", strings.Repeat(o.Data, o.Count))
	case "churn":
		g.Churning = !g.Churning
	case "kick":
		ctx.Emit("kicking", o.ID)
		ctx.Kick(ctx.Player(o.ID))
	}
}

func decode[T any](data room.Data) (v T) {
	if err := data.Decode(&v); err != nil {
		panic(err) // a fault, which ends the host
	}
	return v
}

func put(ctx *room.Ctx, id, kind string) *room.Entity {
	if e := ctx.Entities.Get(id); e != nil {
		return e
	}
	return ctx.Entities.Spawn(id, room.Fields{Kind: kind})
}

func (g *shootingRange) Step(ctx *room.Ctx) {
	for bolt := range ctx.Entities.All("bolt") {
		if ctx.Tick-bolt.T0() >= boltTicks {
			ctx.Entities.Remove(bolt)
		}
	}
	if ctx.Tick%beatTicks == 0 {
		g.Beats++
		ctx.Emit("beat", g.Beats)
	}
	if g.Churning {
		id := "mote" + strconv.Itoa(int(ctx.Between(0, motes)))
		if e := ctx.Entities.Get(id); e != nil {
			ctx.Entities.Remove(e)
		} else {
			put(ctx, id, "mote").X = float32(ctx.Between(-spawnEdge, spawnEdge))
		}
	}
}
