package sandbox

import (
	_ "embed" // for the realm's code
	"strings"
	"sync"
	"time"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/sametick/sametick/script/internal/quickjs"
)

//go:embed realm.ts
var realmSource string

var realmCode = compileOnce(realmSource, "createRealm")

// compileOnce gives the bytecode of a script whose value is one of a source's functions.
func compileOnce(source, function string) func() ([]byte, error) {
	return sync.OnceValues(func() ([]byte, error) {
		code := api.Transform(source, api.TransformOptions{Loader: api.LoaderTS, Target: api.ES2022}).Code
		return quickjs.Compile("<realm>", "(() => {"+string(code)+"return "+function+"; })()")
	})
}

// realm is what Go keeps of a runtime's own objects. They last as long as it does.
type realm struct {
	context          quickjs.Value // ctx
	codecs           quickjs.Value // the Map of sdk/value/codec.ts
	wordsFor, revive quickjs.Value // as in realm.ts
	unwind, thrownAt quickjs.Value // as in the bundle
	atoms            struct{ tick, frame, confirmed, state, shared, length, id, x, y, z, kinds, radius, height, reach, team, engine, use, entity quickjs.Atom }
	records          struct{ pair, point, flight, hit, pose, wall, contact *quickjs.Record }
	physicsNames     *physicsNames // nil until the script makes a world
}

// start makes the runtime, and runs the module's top level.
func (g *game) start() *failure {
	code, err := realmCode()
	if err == nil {
		g.js, err = quickjs.New((*host)(g), maxMemory)
	}
	if err != nil {
		g.stopped = err
		return &failure{message: err.Error(), fatal: true}
	}
	g.private, g.interned, g.handles = map[string]quickjs.Value{}, map[string]string{}, newHandles()
	g.writeMessage = g.newMessageWriter()
	return g.run(nil, g.program.longBudget(), func() quickjs.Value {
		js := g.js
		g.steps, g.spent = unbudgeted, -time.Hour // the realm's own steps and time are not the module's
		g.nameParts()
		made := js.Hold(g.check(js.Call(js.Hold(g.check(js.Run(code))), quickjs.Undefined, js.Hold(g.newNatives()))))
		keep := func(from quickjs.Value, name string) quickjs.Value { return g.member(from, name).Dup() }
		g.context, g.wordsFor, g.revive = keep(made, "ctx"), keep(made, "wordsFor"), keep(made, "revive")
		g.codecs = keep(g.member(made, "bound"), "codecs")
		g.begin(g.program.longBudget())
		loaded := js.Hold(g.check(js.Call(js.Hold(g.check(js.Run(g.program.bytecode))), quickjs.Undefined,
			g.member(made, "Math"), g.member(made, "clock"), g.member(made, "clock"), g.member(made, "console"), g.member(made, "bound"))))
		g.module, g.unwind, g.thrownAt = keep(loaded, "room"), keep(loaded, "unwind"), keep(loaded, "thrown")
		for h, name := range hookNames {
			if g.hooks[h] = quickjs.Undefined; g.module.IsObject() {
				g.hooks[h] = keep(g.module, name)
			}
		}
		return quickjs.Undefined
	})
}

func (g *game) nameParts() {
	js, a, r := g.js, &g.atoms, &g.records
	for name, atom := range map[string]*quickjs.Atom{
		"tick": &a.tick, "frame": &a.frame, "confirmed": &a.confirmed, "state": &a.state, "shared": &a.shared, "length": &a.length, "id": &a.id,
		"x": &a.x, "y": &a.y, "z": &a.z, "kinds": &a.kinds, "radius": &a.radius, "height": &a.height, "range": &a.reach, "team": &a.team,
		"$engine": &a.engine, "use": &a.use, "entity": &a.entity,
	} {
		*atom = js.Atom(name)
	}
	r.point, r.flight, r.hit = js.NewRecord("x y z"), js.NewRecord("x y z vx vy vz"), js.NewRecord("id dist")
	r.pair = js.NewRecord("x y")
	r.pose = js.NewRecord("x y z yaw pitch duck epoch")
	r.wall, r.contact = js.NewRecord("dist point normal solid"), js.NewRecord("depth point normal solid")
}

// newNatives returns an object of groups of functions, by their paths.
func (g *game) newNatives() quickjs.Value {
	all, groups := g.js.NewObject(), map[string]quickjs.Value{}
	for i, n := range natives {
		group, name, _ := strings.Cut(n.path, ".")
		if _, made := groups[group]; !made {
			groups[group] = g.js.NewObject()
			g.js.DefineKey(all, group, groups[group])
		}
		g.js.DefineKey(groups[group], name, g.js.NewFunction(i))
	}
	return all
}
