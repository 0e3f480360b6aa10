package main

import (
	"errors"
	"math"

	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/collide"
)

const (
	dash         = 4 // the button
	dashSpeed    = 9 // units a second, on top of the preset's
	dashInputs   = 5
	dashCooldown = 45 // inputs
	dashCost     = 0.3
	leanSpeed    = 2   // units a second
	staminaRate  = 0.1 // a second
	edge         = 20  // from the centre
	maxVolley    = 2
)

// course is the range with all that a game can add to it: fields, an axis, a step
// after the preset, options, and shared and private data.
type course struct {
	shootingRange
	Shared  *board
	Private map[string]*purse
}

type board struct {
	Tick   int
	Scores []int
}

type purse struct {
	Owner string
	Gold  int
}

type courseOptions struct {
	// Speed is the preset's, if not 0. With NoPreset there is only the step.
	Speed      float64
	NoPreset   bool
	ViewRadius float64
}

func newCourse() *course { return &course{shootingRange: *newRange()} }

func (g *course) Config() room.Config {
	config := g.shootingRange.Config()
	config.Fields = []room.Field{{Name: "stamina", Blend: true}, {Name: "dashAt", Type: room.I32, OwnerOnly: true}, {Name: "glow"}}
	config.Inputs = []string{"lean"}
	return config
}

func (*course) Setup(config *room.Config, data room.Data) error {
	var o courseOptions
	if err := data.Decode(&o); err != nil {
		return err
	}
	switch config.ViewRadius, config.MaxSpectators = o.ViewRadius, 2; {
	case o.Speed < 0:
		return errors.New("speed must not be negative")
	case o.NoPreset:
		config.Preset = room.Preset{}
	case o.Speed > 0:
		config.Preset.Params = map[string]float64{"speed": o.Speed}
	}
	return nil
}

func (*course) Init(ctx *room.Ctx) { ctx.SetMetadata(decode[courseOptions](ctx.Options)) }

func (*course) OnAdmit(_ *room.Ctx, p *room.Player) (refusal string) {
	if p.Name == "Mallory" {
		return "Mallory is not on the list"
	}
	return ""
}

// stride is the step. Its twin is in sdk/testing/course.ts.
func stride(body *room.Fields, in room.Input, dt float64, _ *collide.World) {
	stamina := min(1, float64(body.Float("stamina"))+float64(staminaRate*dt))
	if at := body.Int("dashAt"); in.Held(dash) && (at == 0 || in.Count >= at+dashCooldown) {
		body.SetInt("dashAt", in.Count)
		stamina = max(0, stamina-dashCost)
	}
	body.SetFloat("stamina", float32(stamina))
	vx, vy := float64(float64(in.Axis("lean"))*leanSpeed), 0.0
	if at := body.Int("dashAt"); at > 0 && in.Count < at+dashInputs && body.HP > 0 {
		vx, vy = vx+float64(float64(in.MoveX)*dashSpeed), float64(in.MoveY)*dashSpeed
	}
	body.X = float32(math.Max(-edge, math.Min(edge, float64(body.X)+float64(vx*dt))))
	body.Y = float32(math.Max(-edge, math.Min(edge, float64(body.Y)+float64(vy*dt))))
}

func (g *course) OnInput(ctx *room.Ctx, p *room.Player, in room.Input) {
	body := ctx.Entities.Get(p.Body)
	if body == nil {
		body = ctx.Entities.Get(p.ID)
	}
	if body != nil {
		stride(&body.Fields, in, ctx.DT, ctx.World)
		g.shootingRange.OnInput(ctx, p, in)
	}
}

func (g *course) OnCommand(ctx *room.Ctx, p *room.Player, name string, data room.Data) {
	switch name {
	case "restart":
		ctx.Restart(decode[courseOptions](data))
	case "freeze":
		p.Frozen = decode[bool](data)
	case "drive":
		p.Body = decode[string](data)
	case "vanish":
		ctx.Entities.Remove(ctx.Entities.Get(p.ID))
	case "charge":
		o := decode[order](data)
		e := put(ctx, o.ID, "crate")
		e.SetFloat("stamina", o.X)
		e.SetFloat("glow", o.X)
		e.SetInt("dashAt", o.Count)
	case "volley":
		for i := range min(decode[int](data), maxVolley) {
			ctx.Projectiles.Launch(room.Launch{Kind: "bolt", From: room.Vec3{Y: float64(i)}, Velocity: room.Vec3{X: boltSpeed}})
		}
	case "share":
		if g.Shared = nil; decode[int](data) > 0 {
			g.Shared = &board{Scores: make([]int, decode[int](data))}
			for i := range g.Shared.Scores {
				g.Shared.Scores[i] = score(ctx)
			}
		}
	default:
		g.shootingRange.OnCommand(ctx, p, name, data)
	}
}

func score(ctx *room.Ctx) int {
	const best = 100_000
	return int(ctx.Between(0, best))
}

// Step changes a score and every purse in each tick of a churning room that shares.
func (g *course) Step(ctx *room.Ctx) {
	if g.shootingRange.Step(ctx); !g.Churning || g.Shared == nil {
		return
	}
	g.Shared.Tick = ctx.Tick
	g.Shared.Scores[score(ctx)%len(g.Shared.Scores)] = score(ctx)
	for _, p := range ctx.Players {
		g.Private[p.ID] = &purse{p.ID, score(ctx)}
	}
}
