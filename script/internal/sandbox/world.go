package sandbox

import (
	"github.com/sametick/sametick/script/internal/quickjs"
	"github.com/sametick/sametick/sim/collide"
)

func (g *game) world() *collide.World {
	if g.seat != nil {
		return g.seat.World()
	}
	return g.ctx.World
}

func (g *game) newWall(hit collide.Hit, found bool) quickjs.Value {
	if !found {
		return quickjs.Undefined
	}
	return g.js.Fill(g.records.wall, number(hit.Dist), g.newPoint(hit.Point), g.newPoint(hit.Normal), quickjs.Int(hit.Solid))
}

func (g *game) raycast(args quickjs.Args) quickjs.Value {
	return g.newWall(g.world().Raycast(g.point("raycast: origin", args.At(0)), g.point("raycast: dir", args.At(1)), g.number("raycast: range", args.At(2))))
}

func (g *game) sweepSphere(args quickjs.Args) quickjs.Value {
	centre, radius := g.point("sweepSphere: centre", args.At(0)), g.number("sweepSphere: radius", args.At(1))
	return g.newWall(g.world().SweepSphere(centre, radius, g.point("sweepSphere: dir", args.At(2)), g.number("sweepSphere: range", args.At(3))))
}

func (g *game) sweepHull(args quickjs.Args) quickjs.Value {
	hull := collide.Hull{
		Radius: g.number("sweepHull: hull.radius", g.get(args.At(0), g.atoms.radius)),
		Height: g.number("sweepHull: hull.height", g.get(args.At(0), g.atoms.height)),
	}
	feet, direction := g.point("sweepHull: feet", args.At(1)), g.point("sweepHull: dir", args.At(2))
	return g.newWall(g.world().SweepHull(hull, feet, direction, g.number("sweepHull: range", args.At(3))))
}

func (g *game) sphereContacts(args quickjs.Args) quickjs.Value {
	var few [8]collide.Contact
	contacts := g.world().SphereContacts(few[:0], g.point("sphereContacts: centre", args.At(0)), g.number("sphereContacts: radius", args.At(1)))
	return newList(g, contacts, func(c collide.Contact) quickjs.Value {
		return g.js.Fill(g.records.contact, number(c.Depth), g.newPoint(c.Point), g.newPoint(c.Normal), quickjs.Int(c.Solid))
	})
}
