package sandbox

import (
	"slices"
	"unsafe"

	"github.com/sametick/sametick/internal/metered"
	"github.com/sametick/sametick/script/internal/quickjs"
	"github.com/sametick/sametick/sim/physics"
)

// physicsNatives hold a script's worlds in Go. sdk/sim/physics/bound.ts describes them, and checks their arguments.
var physicsNatives = []native{
	{"physics.load", (*game).loadWorld, true},
	ofWorld("save", worldCall.save),
	ofWorld("copy", worldCall.copy),
	ofWorld("tickRate", func(c worldCall) quickjs.Value { return quickjs.Int(c.TickRate()) }),
	ofWorld("step", worldCall.step),
	ofWorld("addBody", worldCall.addBody),
	ofWorld("removeBody", func(c worldCall) quickjs.Value { return c.walked(c.RemoveBody(c.body())) }),
	ofWorld("hasBody", func(c worldCall) quickjs.Value { return quickjs.Bool(c.HasBody(c.body())) }),
	ofWorld("resolveBody", worldCall.resolveBody),
	ofWorld("bodies", worldCall.bodies),
	ofWorld("getBody", worldCall.getBody),
	ofWorld("readPoses", worldCall.readPoses),
	ofWorld("setMotion", func(c worldCall) quickjs.Value { return done(c.SetMotion(c.body(), c.change(c.args.At(1)))) }),
	ofWorld("setFilter", func(c worldCall) quickjs.Value { return done(c.SetFilter(c.body(), c.collisionFilter(c.args.At(1)))) }),
	ofWorld("applyImpulse", worldCall.applyImpulse),
	ofWorld("velocityAt", func(c worldCall) quickjs.Value {
		return c.newVector(granted(c.VelocityAt(c.body(), c.vector(c.args.At(1)))))
	}),
	ofWorld("addJoint", worldCall.addJoint),
	ofWorld("removeJoint", func(c worldCall) quickjs.Value { return done(c.RemoveJoint(physics.Joint(c.body()))) }),
	ofWorld("hasJoint", func(c worldCall) quickjs.Value { return quickjs.Bool(c.HasJoint(physics.Joint(c.body()))) }),
	ofWorld("contactEvents", worldCall.contactEvents),
	ofWorld("raycast", worldCall.raycast),
	ofWorld("shapeCast", worldCall.shapeCast),
	ofWorld("overlap", worldCall.overlap),
}

const (
	// recordBytes is about what one more body or joint weighs, until the world is next weighed whole.
	recordBytes = 1 << 10
	// copiedPerStep is how many bytes of a world are copied, encoded or walked for one step of the budget.
	copiedPerStep = 256
	// mostListed is the most bodies or ids that one call may name.
	mostListed = 1 << 16
)

// physicsScratch is reused by each call.
type physicsScratch struct {
	bytes  []byte
	bodies []physics.Body
	events []physics.ContactEvent
	hits   []physics.Hit
	ids    []string
	types  []physics.BodyType
}

// worldCall is a call about one world. Its args are those after the world.
type worldCall struct {
	*physics.World
	*physicsNames
	g    *game
	kept *quickjs.Kept
	args quickjs.Args
}

func ofWorld(name string, run func(worldCall) quickjs.Value) native {
	return native{"physics." + name, func(g *game, args quickjs.Args) quickjs.Value {
		w, kept := g.keptWorld(args.At(0))
		if w == nil {
			typeErrorf("physics: %s was called on what is not a world", name)
		}
		return run(worldCall{w, g.physicsNames, g, kept, args[1:]})
	}, true}
}

func (g *game) keptWorld(v quickjs.Value) (*physics.World, *quickjs.Kept) {
	kept := g.js.Kept(v)
	if kept == nil {
		return nil, nil
	}
	w, _ := kept.Thing.(*physics.World)
	return w, kept
}

// done throws a refusal, in Go's words, which are also the SDK's.
func done(err error) quickjs.Value {
	if err != nil {
		rangeErrorf("%v", err)
	}
	return quickjs.Undefined
}

func granted[T any](result T, err error) T {
	done(err)
	return result
}

func (g *game) loadWorld(args quickjs.Args) quickjs.Value {
	if g.physicsNames == nil {
		g.physicsNames = newPhysicsNames(g.js)
	}
	var bytes []byte
	if v := args.At(0); g.js.ClassOf(v) == quickjs.Typed {
		bytes = v.Bytes()
	}
	g.afford(len(bytes) / bytesPerStep)
	w := new(physics.World)
	done(w.UnmarshalBinary(bytes))
	v, kept := g.js.Keep(w)
	g.check(v)
	g.js.Weigh(kept, metered.Of(w).Footprint())
	return v
}

// afford charges for work, and throws if the budget is used up. The next poll then stops the hook.
func (g *game) afford(steps int) {
	if g.charge(steps); g.steps < 0 {
		rangeErrorf("the physics used up the budget")
	}
}

// metered runs a step or a query, which ends early if it would use up the budget.
func (c worldCall) metered(work func()) {
	costs := metered.Of(c.World)
	c.g.afford(1)
	costs.Meter(c.g.steps + 1)
	work()
	if costs.Work() >= costs.Slots() { // or else it has taken little room, and weighing would cost more than it did
		c.g.js.Weigh(c.kept, costs.Footprint())
	}
	c.g.afford(costs.Work())
}

// walked charges for a call that went through the world's lists.
func (c worldCall) walked(err error) quickjs.Value {
	c.g.afford(metered.Of(c.World).Slots() / lookedAtPerStep)
	return done(err)
}

func (c worldCall) step() quickjs.Value {
	c.metered(c.Step)
	return quickjs.Undefined
}

func (g *game) bytesOf(w *physics.World) []byte {
	g.physics.bytes, _ = w.AppendBinary(g.physics.bytes[:0]) // it cannot fail
	return g.physics.bytes
}

func (c worldCall) save() quickjs.Value {
	bytes := c.g.bytesOf(c.World)
	c.g.afford(len(bytes) / copiedPerStep)
	return c.g.js.NewBuffer(unsafe.String(unsafe.SliceData(bytes), len(bytes)))
}

func (c worldCall) copy() quickjs.Value {
	from, _ := c.g.keptWorld(c.args.At(0))
	if from == nil {
		typeErrorf("physics: copyFrom was given what is not a world")
	}
	c.CopyFrom(from)
	costs := metered.Of(c.World)
	c.g.js.Weigh(c.kept, costs.Footprint())
	c.g.afford(costs.Slots())
	return quickjs.Undefined
}

func (c worldCall) addBody() quickjs.Value {
	spec := c.bodySpec(c.args.At(0), c.args.At(1))
	handle, err := c.AddBody(spec)
	c.walked(err)
	c.g.js.Weigh(c.kept, c.kept.Weight()+recordBytes+4*len(spec.Shape.Heights))
	return number(uint32(handle))
}

func (c worldCall) addJoint() quickjs.Value {
	handle, err := c.AddJoint(c.jointSpec(c.args.At(0)))
	c.walked(err)
	c.g.js.Weigh(c.kept, c.kept.Weight()+recordBytes)
	return number(uint32(handle))
}

func (c worldCall) resolveBody() quickjs.Value {
	id := c.g.js.View(c.args.At(0))
	c.g.afford(len(id) / copiedPerStep)
	handle, _ := c.ResolveBody(id) // the SDK has the words for a 0
	return number(uint32(handle))
}

func (c worldCall) bodies() quickjs.Value {
	scratch := &c.g.physics
	scratch.bodies = c.AppendBodies(scratch.bodies[:0])
	c.walked(nil)
	return newResults(c.g, scratch.bodies, func(b physics.Body) quickjs.Value { return number(uint32(b)) })
}

func (c worldCall) readPoses() quickjs.Value {
	scratch, listed := &c.g.physics, elements[float64](c.args.At(0), -1)
	c.g.afford(len(listed))
	scratch.bodies = slices.Grow(scratch.bodies[:0], len(listed))
	for _, handle := range listed {
		scratch.bodies = append(scratch.bodies, physics.Body(wordOf(handle)))
	}
	granted(c.AppendPoses(elements[float64](c.args.At(1), 7*len(listed))[:0], scratch.bodies))
	return quickjs.Undefined
}

func (c worldCall) applyImpulse() quickjs.Value {
	impulse, point := c.vector(c.args.At(1)), c.vector(c.args.At(2))
	if c.args.At(2).IsNullish() {
		point = granted(c.GetBody(c.body())).Position
	}
	return done(c.ApplyImpulse(c.body(), impulse, point))
}

func (c worldCall) contactEvents() quickjs.Value {
	scratch := &c.g.physics
	scratch.events = c.AppendContactEvents(scratch.events[:0])
	return newResults(c.g, scratch.events, c.newEvent)
}

func (c worldCall) raycast() quickjs.Value {
	origin, way, most, filter := c.vector(c.args.At(0)), c.vector(c.args.At(1)), orElse(c.args.At(2), 0), c.queryFilter(c.args.At(3))
	var hit physics.Hit
	c.metered(func() { hit = granted(c.Raycast(origin, way, most, filter)) })
	return c.newHit(hit)
}

func (c worldCall) shapeCast() quickjs.Value {
	probe, way, most, filter := c.probe(c.args.At(0)), c.vector(c.args.At(1)), orElse(c.args.At(2), 0), c.queryFilter(c.args.At(3))
	var hit physics.Hit
	c.metered(func() { hit = granted(c.ShapeCast(probe, way, most, filter)) })
	return c.newHit(hit)
}

func (c worldCall) overlap() quickjs.Value {
	scratch, probe, filter := &c.g.physics, c.probe(c.args.At(0)), c.queryFilter(c.args.At(1))
	c.metered(func() { scratch.hits = granted(c.AppendOverlaps(scratch.hits[:0], probe, filter)) })
	return newResults(c.g, scratch.hits, c.newHit)
}

// codedWorld is the world of an instance whose class has a codec, and that codec's tag. It runs no script.
func (g *game) codedWorld(v quickjs.Value) (tag string, w *physics.World) {
	if g.physicsNames == nil {
		return "", nil
	}
	for entry := range slices.Chunk(g.js.Entries(nil, g.codecs), 2) {
		if entry[1].Peek(g.physicsNames.prototype).Is(v.Prototype()) {
			w, _ = g.keptWorld(v.Peek(g.physicsNames.kept))
			return g.js.View(entry[0]), w
		}
	}
	return "", nil
}

func (w *writer) coded(tag string, world *physics.World, depth int) error {
	if w.mark("$"+tag, depth) < 0 {
		return errTooDeep
	}
	w.Bytes(w.bytesOf(world))
	return nil
}
