package sandbox

import (
	"math"
	"math/bits"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script/internal/quickjs"
)

// launchNeeds has a bit for each member that a launch must give: the kind, and x to vz.
const launchNeeds = 1<<entityKind | (1<<(2*field.Axes)-1)<<entityNumbers

func (g *game) launch(args quickjs.Args) quickjs.Value {
	from, f := args.At(0), room.Fields{Cap: 1}
	given := g.assign("launch: the projectile", &f, from)
	if missing := launchNeeds &^ given; missing != 0 {
		typeErrorf("launch: %s is missing; a projectile needs kind, x, y, z, vx, vy and vz", entityMembers[bits.TrailingZeros64(missing)])
	}
	launch := room.Launch{Kind: f.Kind, From: f.Position(), Velocity: f.Velocity(), Data: f.Data, VisibleTo: f.VisibleTo}
	if given&(1<<entityID) != 0 {
		launch.ID = g.text("launch: the id", from.Peek(g.atoms.id), 2*field.MaxName)
	}
	if given&(1<<entityG) != 0 {
		launch.G = g.number("launch: g", from.Peek(g.entity.atoms[entityG]))
	}
	e := g.ctx.Projectiles.Launch(launch)
	*field.Of(&e.X), field.CustomOf(&e.X).Words = *field.Of(&f.X), field.CustomOf(&f.X).Words
	return g.handleOfEntity(e).name.Dup()
}

func (g *game) flight(args quickjs.Args) quickjs.Value {
	e, tick := g.entityArg("at: the id", args.At(0)), float64(g.ctx.Tick)
	if !args.At(1).IsUndefined() {
		tick = g.number("at: the tick", args.At(1))
	}
	if e == nil || e.T0() == 0 {
		return quickjs.Undefined
	}
	at := g.ctx.Projectiles.AtTick(e, tick)
	p, v := at.Position, at.Velocity
	return g.js.Fill(g.records.flight, number(p.X), number(p.Y), number(p.Z), number(v.X), number(v.Y), number(v.Z))
}

// targets reads { kinds, radius }, and range too if it is given a place for it.
func (g *game) targets(what string, v quickjs.Value, reach *float64) room.Targets {
	targets := room.Targets{Kinds: g.kinds[:0]}
	if v.IsUndefined() {
		return targets
	}
	for _, m := range g.members(what, v) {
		switch {
		case m.Name == g.atoms.kinds:
			for _, kind := range g.items("kinds", m.Value, maxListed) {
				targets.Kinds = append(targets.Kinds, g.text("a kind", kind, field.MaxName))
			}
			g.kinds = targets.Kinds
		case m.Name == g.atoms.radius:
			targets.Radius = g.number("radius", m.Value)
		case reach == nil:
			g.only(what, v, "kinds", "radius")
		case m.Name == g.atoms.reach:
			*reach = g.number("range", m.Value)
		default:
			g.only(what, v, "range", "kinds", "radius")
		}
	}
	return targets
}

func (g *game) newHits(hits []room.Hit) quickjs.Value {
	return newList(g, hits, func(hit room.Hit) quickjs.Value {
		return g.js.Fill(g.records.hit, g.js.Name(hit.Entity.ID()), number(hit.Dist))
	})
}

func (g *game) sweep(args quickjs.Args) quickjs.Value {
	e := g.entityArg("sweep: the id", args.At(0))
	if e == nil {
		typeErrorf("sweep: there is no projectile %q", g.idArg("", args.At(0), false))
	}
	return g.newHits(g.ctx.Projectiles.Sweep(e, g.targets("sweep: the second argument", args.At(1), nil)))
}

func (g *game) hitscan(args quickjs.Args) quickjs.Value {
	origin, direction, reach := g.point("hitscan: origin", args.At(0)), g.point("hitscan: dir", args.At(1)), math.Inf(1)
	targets := g.targets("hitscan: the third argument", args.At(2), &reach)
	return g.newHits(g.ctx.Rewind.Hitscan(origin, direction, reach, targets))
}

func (g *game) seen(args quickjs.Args) quickjs.Value {
	e := g.entityArg("at: the id", args.At(0))
	if e == nil {
		return quickjs.Undefined
	}
	at := g.ctx.Rewind.At(e)
	p := at.Position
	return g.js.Fill(g.records.pose, number(p.X), number(p.Y), number(p.Z), number(at.Yaw), number(at.Pitch), number(at.Duck), number(at.Epoch))
}
