package sandbox

import (
	"fmt"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/spatial"
	"github.com/sametick/sametick/internal/value"
	"github.com/sametick/sametick/script/internal/quickjs"
)

// sceneNatives do the heavy work of sametick/behavior. sdk/sim/host.ts describes them.
var sceneNatives = []native{
	{"bound.sourceOf", (*game).sourceOf, true},
	{"bound.positions", (*game).positions, false},
	{"bound.nearestMany", (*game).nearestMany, true},
	{"bound.castRays", (*game).castRays, true},
}

// lookedAtPerStep is how many items a query goes through for one step of the budget, as a built-in does.
const lookedAtPerStep = 16

func (g *game) sourceOf(args quickjs.Args) quickjs.Value {
	if stack := g.js.Stack(args.At(0)); stack != "" {
		return g.js.NewString(g.program.locate(stack).String())
	}
	mark, _ := g.check(g.js.Call(g.thrownAt, quickjs.Undefined)).Number()
	return g.js.NewString(g.program.bundle.Thrown(int(mark)).String())
}

// elements are those of a typed array with so many items, or with any number for -1.
func elements[T float32 | float64 | int32](v quickjs.Value, length int) []T {
	items, ok := quickjs.Elements[T](v)
	if !ok || length >= 0 && len(items) != length {
		typeErrorf("a query was given an array of the wrong type or length")
	}
	return items
}

func (g *game) positions(args quickjs.Args) quickjs.Value {
	if g.ctx == nil || g.js.ClassOf(args.At(0)) != quickjs.Array || args.At(0).Length() > field.MaxEntities {
		return quickjs.Bool(false)
	}
	handles := g.js.Items(args.At(0))
	out := elements[float32](args.At(1), 3*len(handles))
	g.charge(len(handles) / lookedAtPerStep)
	for i, h := range handles {
		e := g.ctx.Entities.Get(g.js.View(h.Peek(g.atoms.id)))
		if e == nil || !h.Inherited(g.atoms.engine).IsString() {
			return quickjs.Bool(false)
		}
		out[3*i], out[3*i+1], out[3*i+2] = e.X, e.Y, e.Z
	}
	return quickjs.Bool(true)
}

// search runs a query, which stops early if it would use up the budget.
func (g *game) search(query func()) quickjs.Value {
	g.index.Work, g.index.Limit = 0, (max(g.steps, 0)+1)*lookedAtPerStep
	query()
	if g.charge(g.index.Work / lookedAtPerStep); g.steps < 0 {
		rangeErrorf("the query used up the budget") // and the next poll stops the hook
	}
	return quickjs.Undefined
}

func (g *game) nearestMany(args quickjs.Args) quickjs.Value {
	out := elements[int32](args.At(3), -1)
	from, to, radius := elements[float32](args.At(0), 3*len(out)), elements[float32](args.At(1), -1), g.number("the radius", args.At(2))
	if len(to) > 3*field.MaxEntities {
		typeErrorf("a query was given too many points")
	}
	return g.search(func() { g.index.NearestMany(from, to, radius, out) })
}

func (g *game) castRays(args quickjs.Args) quickjs.Value {
	positions, hits := elements[float32](args.At(0), -1), elements[int32](args.At(5), -1)
	shapes, distances := elements[float64](args.At(1), len(positions)/3*spatial.ShapeRow), elements[float64](args.At(6), len(hits))
	rays := spatial.Rays{
		Origins: elements[float32](args.At(2), 3*len(hits)), Directions: elements[float32](args.At(3), 3*len(hits)),
		Range: g.number("the range", args.At(4)),
	}
	return g.search(func() { g.index.CastRays(positions, shapes, rays, hits, distances) })
}

// refuseSceneObject is the error for a handle, a ctx or a part of one that a behaviour has kept.
func (w *writer) refuseSceneObject(v quickjs.Value) error {
	where := ""
	if w.holder.IsObject() {
		where = fmt.Sprintf(" in behaviour %.80q of entity %.80q", w.js.View(w.holder.Peek(w.atoms.use)), w.js.View(w.holder.Peek(w.atoms.entity)))
	}
	return value.Livef("is %.80s, which is live and not plain data; keep an id, and look it up with ctx.world.find (script-state-handle%s)",
		w.js.View(v.Inherited(w.atoms.engine)), where)
}
