// Package fixed is fixed-point maths on integers, to the same bits as the SDK's
// createMath. A room has it as ctx.Math.
//
// A value v stands for v divided by the scale. An angle is in turns, so the scale
// is one revolution, from +x toward +y. Every argument and result is within ±[Max],
// and a product on the way may be larger. Anything else panics with an [Error],
// which a room treats as the hook's fault.
package fixed

import (
	"fmt"
	"math"
)

const (
	// Max is the largest integer that JavaScript holds exactly.
	Max = 1<<53 - 1
	// DefaultScale is the scale of the zero [Math].
	DefaultScale = 1000
	// MaxScale is the finest scale.
	MaxScale = 1_000_000_000
)

// Error is what a function panics with. The SDK throws a RangeError in the same words.
type Error string

func (e Error) Error() string { return string(e) }

// Math works at one scale.
type Math struct{ scale int64 }

// New returns the maths in which scale stands for 1.
func New(scale int) (Math, error) {
	if scale < 1 || scale > MaxScale {
		return Math{}, Error(fmt.Sprintf("fixedScale is %d; it must be an integer from 1 to %d", scale, MaxScale))
	}
	return Math{int64(scale)}, nil
}

// Scale is the value that stands for 1, and for one turn.
func (m Math) Scale() int64 {
	if m.scale == 0 {
		return DefaultScale
	}
	return m.scale
}

// FromNumber is the value nearest to an ordinary number. A half goes away from zero.
func (m Math) FromNumber(number float64) int64 {
	if !(math.Abs(number) <= math.MaxFloat64) {
		panic(Error("math.fromNumber: number must be finite"))
	}
	value := math.Round(float64(number * float64(m.Scale())))
	if math.Abs(value) > Max {
		overflow("fromNumber")
	}
	return int64(value)
}

// ToNumber is the ordinary number that a value stands for.
func (m Math) ToNumber(value int64) float64 {
	return float64(argument("toNumber", "value", value)) / float64(m.Scale())
}

// Add is a + b.
func (Math) Add(a, b int64) int64 {
	return result("add", argument("add", "a", a)+argument("add", "b", b))
}

// Sub is a - b.
func (Math) Sub(a, b int64) int64 {
	return result("sub", argument("sub", "a", a)-argument("sub", "b", b))
}

// Mul is a × b, cut toward zero.
func (m Math) Mul(a, b int64) int64 {
	return product(argument("mul", "a", a), argument("mul", "b", b)).over("mul", m.Scale())
}

// Div is a ÷ b, cut toward zero.
func (m Math) Div(a, b int64) int64 {
	argument("div", "a", a)
	if argument("div", "b", b) == 0 {
		refuse("div", "b", b, "not be 0")
	}
	return product(a, m.Scale()).over("div", b)
}

// Sqrt is the fixed-point square root, rounded down.
func (m Math) Sqrt(value int64) int64 {
	return product(notNegative("sqrt", value), m.Scale()).root("sqrt")
}

// IntegerSqrt is the square root of a plain integer, rounded down. It knows no scale.
func (Math) IntegerSqrt(value int64) int64 {
	return product(notNegative("integerSqrt", value), 1).root("integerSqrt")
}

// Hypot is the length of (dx, dy), rounded down.
func (Math) Hypot(dx, dy int64) int64 {
	return squared(argument("hypot", "dx", dx), argument("hypot", "dy", dy)).root("hypot")
}

func argument(function, name string, value int64) int64 {
	if uint64(value+Max) > 2*Max {
		refuse(function, name, value, "be an integer within ±9007199254740991")
	}
	return value
}

func notNegative(function string, value int64) int64 {
	if argument(function, "value", value) < 0 {
		refuse(function, "value", value, "not be negative")
	}
	return value
}

func result(function string, value int64) int64 {
	if uint64(value+Max) > 2*Max {
		overflow(function)
	}
	return value
}

func refuse(function, name string, value int64, rule string) {
	panic(Error(fmt.Sprintf("math.%s: %s is %d; it must %s", function, name, value, rule)))
}

func overflow(function string) {
	panic(Error("math." + function + ": overflow; the result must be within ±9007199254740991"))
}
