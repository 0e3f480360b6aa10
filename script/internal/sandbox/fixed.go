package sandbox

import (
	"math"

	"github.com/sametick/sametick/script/internal/quickjs"
	"github.com/sametick/sametick/sim/fixed"
)

// fixedNatives are ctx.math, which must match the SDK's createMath to the word.
var fixedNatives = []native{
	{"get.fixedScale", func(g *game, _ quickjs.Args) quickjs.Value { return whole(g.ctx.Math.Scale()) }, false},
	fixedNative("fromNumber", func(c fixedCall) quickjs.Value {
		given, ok := c.args.At(0).Number()
		if !ok {
			given = math.NaN()
		}
		return whole(c.FromNumber(given))
	}),
	fixedNative("toNumber", func(c fixedCall) quickjs.Value { return number(c.ToNumber(c.at(0, "value"))) }),
	ofTwo("add", "a", "b", fixed.Math.Add),
	ofTwo("sub", "a", "b", fixed.Math.Sub),
	ofTwo("mul", "a", "b", fixed.Math.Mul),
	ofTwo("div", "a", "b", fixed.Math.Div),
	ofOne("sqrt", "value", fixed.Math.Sqrt),
	ofOne("integerSqrt", "value", fixed.Math.IntegerSqrt),
	ofTwo("hypot", "dx", "dy", fixed.Math.Hypot),
	ofOne("sin", "turns", fixed.Math.Sin),
	ofOne("cos", "turns", fixed.Math.Cos),
	ofTwo("atan2", "dy", "dx", fixed.Math.Atan2),
	ofTwo("atan2Signed", "dy", "dx", fixed.Math.Atan2Signed),
	ofTwo("angleDeltaTurns", "from", "to", fixed.Math.AngleDeltaTurns),
	fixedNative("vec2FromAngleTurns", func(c fixedCall) quickjs.Value {
		return c.pair(c.Vec2FromAngleTurns(c.at(0, "turns"), c.at(1, "speed")))
	}),
	fixedNative("vec2Length", func(c fixedCall) quickjs.Value { return whole(c.Vec2Length(c.only())) }),
	ofVectors("vec2Distance", fixed.Math.Vec2Distance),
	ofVectors("vec2DistanceSq", fixed.Math.Vec2DistanceSq),
	fixedNative("vec2Normalize", func(c fixedCall) quickjs.Value { return c.pair(c.Vec2Normalize(c.only())) }),
	fixedNative("vec2Rotate", func(c fixedCall) quickjs.Value { return c.pair(c.Vec2Rotate(c.only(), c.at(1, "turns"))) }),
	fixedNative("vec2Perp", func(c fixedCall) quickjs.Value { return c.pair(c.Vec2Perp(c.only())) }),
	ofVectors("vec2Dot", fixed.Math.Vec2Dot),
	ofVectors("vec2Cross", fixed.Math.Vec2Cross),
}

// fixedCall is one call of a function of ctx.math.
type fixedCall struct {
	fixed.Math
	g    *game
	name string
	args quickjs.Args
}

func fixedNative(name string, run func(fixedCall) quickjs.Value) native {
	return native{"math." + name, func(g *game, args quickjs.Args) quickjs.Value {
		defer rethrowFixed()
		return run(fixedCall{g.ctx.Math, g, name, args})
	}, false}
}

func rethrowFixed() {
	switch cause := recover().(type) {
	case nil:
	case fixed.Error:
		rangeErrorf("%s", cause)
	default:
		panic(cause)
	}
}

func ofOne(name, a string, f func(fixed.Math, int64) int64) native {
	return fixedNative(name, func(c fixedCall) quickjs.Value { return whole(f(c.Math, c.at(0, a))) })
}

func ofTwo(name, a, b string, f func(fixed.Math, int64, int64) int64) native {
	return fixedNative(name, func(c fixedCall) quickjs.Value { return whole(f(c.Math, c.at(0, a), c.at(1, b))) })
}

func ofVectors(name string, f func(fixed.Math, fixed.Vec2, fixed.Vec2) int64) native {
	return fixedNative(name, func(c fixedCall) quickjs.Value {
		return whole(f(c.Math, c.vector(0, "a.x", "a.y"), c.vector(1, "b.x", "b.y")))
	})
}

func (c fixedCall) at(i int, name string) int64 { return c.safe(name, c.args.At(i)) }

func (c fixedCall) only() fixed.Vec2 { return c.vector(0, "v.x", "v.y") }

func (c fixedCall) vector(i int, x, y string) fixed.Vec2 {
	v, g := c.args.At(i), c.g
	if !v.IsObject() {
		c.safe(x, quickjs.Undefined)
	}
	return fixed.Vec2{X: c.safe(x, g.get(v, g.atoms.x)), Y: c.safe(y, g.get(v, g.atoms.y))}
}

func (c fixedCall) safe(name string, v quickjs.Value) int64 {
	f, isNumber := v.Number()
	if !isNumber || math.Abs(f) > fixed.Max || f != math.Trunc(f) {
		shown := "not a number"
		if isNumber {
			shown = c.g.js.Text(c.g.js.Hold(c.g.check(c.g.js.Call(c.g.wordsFor, quickjs.Undefined, v))))
		}
		rangeErrorf("math.%s: %s is %s; it must be an integer within ±%d", c.name, name, shown, int64(fixed.Max))
	}
	return int64(f)
}

func (c fixedCall) pair(v fixed.Vec2) quickjs.Value {
	return c.g.js.Fill(c.g.records.pair, whole(v.X), whole(v.Y))
}

func whole(n int64) quickjs.Value { return number(float64(n)) }
