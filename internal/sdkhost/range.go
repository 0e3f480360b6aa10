package main

import (
	"strconv"
	"strings"

	"github.com/sametick/sametick/internal/workload/maps"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/collide"
	"github.com/sametick/sametick/sim/preset"
)

// The buttons.
const (
	fire  = 1
	rifle = 2
)

const (
	spawnEdge    = 15  // from the centre
	radius       = 0.6 // of a body
	rifleRange   = 10000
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
	Eye       float64 // 0 among spheres
}

// order is the data of every command but "echo" and "restart".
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

// ground is the room's options, and the data of the command "restart".
type ground struct {
	// Preset, if set, moves the bodies by buttons from 4 up, and the rifle tests their hulls from so high an Eye.
	Preset string
	Eye    float64
	// Seed and Boxes settle their world.
	Seed, Boxes int
}

func (g *shootingRange) Setup(config *room.Config, options room.Data) (err error) {
	var given ground
	if len(options) > 0 {
		given = decode[ground](options)
	}
	switch g.Eye = given.Eye; given.Preset {
	case "":
		return nil
	case "vehicle":
		config.Preset.Params = preset.Params{"jumpBit": 4, "boostBit": 8, "driftBit": 16}
	default:
		config.Preset.Params = preset.Params{"jumpBit": 4, "duckBit": 8, "walkBit": 16}
	}
	config.TickHz, config.Preset.Name = 60, given.Preset
	config.World, err = collide.New(maps.Jumble(uint64(given.Seed), given.Boxes, 10))
	return err
}

func (g *shootingRange) OnJoin(ctx *room.Ctx, p *room.Player) {
	body := ctx.Entities.Spawn(p.ID, room.Fields{Kind: "player", Owner: p.ID, HP: 100})
	body.SetPosition(room.Vec3{X: ctx.Between(-spawnEdge, spawnEdge), Y: ctx.Between(-spawnEdge, spawnEdge)})
	if g.Eye > 0 {
		body.Z = maps.JumbleSide - 80
	}
}

func (*shootingRange) OnLeave(ctx *room.Ctx, p *room.Player, _ room.LeaveReason) {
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
		if g.Eye > 0 {
			bodies.Radius = 0
		}
		eye := ctx.Rewind.Origin().Add(room.Vec3{Z: g.Eye})
		for _, hit := range ctx.Rewind.Hitscan(eye, room.Aim(in.Yaw, in.Pitch), rifleRange, bodies) {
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
	if name == "restart" {
		ctx.Restart(data)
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
