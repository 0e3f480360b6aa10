package sandbox

import (
	"github.com/sametick/sametick/script/internal/quickjs"
	"github.com/sametick/sametick/sim/detmath"
)

// mathNatives replace each function of Math whose last bit the language leaves to the engine.
func mathNatives() (list []native) {
	add := func(name string, f func(g *game, args quickjs.Args) float64) {
		list = append(list, native{"Math." + name, func(g *game, args quickjs.Args) quickjs.Value { return number(f(g, args)) }, true})
	}
	for _, f := range []struct {
		name string
		of   func(float64) float64
	}{
		{"sin", detmath.Sin}, {"cos", detmath.Cos}, {"tan", detmath.Tan}, {"asin", detmath.Asin}, {"acos", detmath.Acos}, {"atan", detmath.Atan},
		{"sinh", detmath.Sinh}, {"cosh", detmath.Cosh}, {"tanh", detmath.Tanh}, {"asinh", detmath.Asinh}, {"acosh", detmath.Acosh}, {"atanh", detmath.Atanh},
		{"exp", detmath.Exp}, {"expm1", detmath.Expm1}, {"log", detmath.Log}, {"log1p", detmath.Log1p}, {"log2", detmath.Log2}, {"log10", detmath.Log10},
		{"cbrt", detmath.Cbrt},
	} {
		add(f.name, func(g *game, args quickjs.Args) float64 { return f.of(g.coerce(args.At(0))) })
	}
	add("atan2", func(g *game, args quickjs.Args) float64 {
		return detmath.Atan2(g.coerce(args.At(0)), g.coerce(args.At(1)))
	})
	add("pow", func(g *game, args quickjs.Args) float64 {
		return detmath.Pow(g.coerce(args.At(0)), g.coerce(args.At(1)))
	})
	add("hypot", func(g *game, args quickjs.Args) float64 {
		sides := make([]float64, 0, 4)
		for _, arg := range args {
			sides = append(sides, g.coerce(arg))
		}
		return detmath.Hypot(sides...)
	})
	return list
}

func (g *game) coerce(v quickjs.Value) float64 {
	f, ok := g.js.ToNumber(v)
	if !ok {
		panic(throw{})
	}
	return f
}
