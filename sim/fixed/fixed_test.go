package fixed_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/sametick/sametick/sim/fixed"
)

var scales = []int{1, 7, 360, 1000, 65536, 1_000_000, fixed.MaxScale}

func at(t *testing.T, scale int) fixed.Math {
	t.Helper()
	m, err := fixed.New(scale)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// anySize draws every length of integer up to so many bits, with either sign.
func anySize(r *rand.Rand, bits int) int64 {
	return r.Int64N(1<<r.IntN(bits+1)) * int64(1-2*r.IntN(2))
}

// outcome is a call's result, or the words that it panics with.
func outcome[T any](call func() T) (text string) {
	defer func() {
		if cause := recover(); cause != nil {
			text = cause.(fixed.Error).Error()
		}
	}()
	return fmt.Sprint(call())
}

func TestArithmeticIsExactOrOverflows(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	sum := func(a, b, c, d int64) *big.Int {
		left, right := big.NewInt(a), big.NewInt(c)
		return left.Add(left.Mul(left, big.NewInt(b)), right.Mul(right, big.NewInt(d)))
	}
	over := func(n *big.Int, d int64) *big.Int { return n.Quo(n, big.NewInt(d)) }
	root := func(n *big.Int) *big.Int { return n.Sqrt(n) }
	overflows := 0
	for _, scale := range scales {
		m, s := at(t, scale), int64(scale)
		for range 3000 {
			a, b, c, d := anySize(r, 53), anySize(r, 53), anySize(r, 53), anySize(r, 53)
			u, v, size := fixed.Vec2{X: a, Y: b}, fixed.Vec2{X: c, Y: d}, max(a, -a)
			check := func(name string, exact *big.Int, call func() int64) {
				want := exact.String()
				if exact.CmpAbs(big.NewInt(fixed.Max)) > 0 {
					want = "math." + name + ": overflow; the result must be within ±9007199254740991"
					overflows++
				}
				if got := outcome(call); got != want {
					t.Fatalf("%s of %v %v at scale %d is %s, want %s", name, u, v, scale, got, want)
				}
			}
			check("add", sum(a, 1, b, 1), func() int64 { return m.Add(a, b) })
			check("sub", sum(a, 1, b, -1), func() int64 { return m.Sub(a, b) })
			check("mul", over(sum(a, b, 0, 0), s), func() int64 { return m.Mul(a, b) })
			check("div", over(sum(a, s, 0, 0), b|1), func() int64 { return m.Div(a, b|1) })
			check("sqrt", root(sum(size, s, 0, 0)), func() int64 { return m.Sqrt(size) })
			check("integerSqrt", root(big.NewInt(size)), func() int64 { return m.IntegerSqrt(size) })
			check("hypot", root(sum(a, a, b, b)), func() int64 { return m.Hypot(a, b) })
			check("vec2Length", root(sum(a, a, b, b)), func() int64 { return m.Vec2Length(u) })
			check("vec2Distance", root(sum(a-c, a-c, b-d, b-d)), func() int64 { return m.Vec2Distance(u, v) })
			check("vec2DistanceSq", over(sum(a-c, a-c, b-d, b-d), s), func() int64 { return m.Vec2DistanceSq(u, v) })
			check("vec2Dot", over(sum(a, c, b, d), s), func() int64 { return m.Vec2Dot(u, v) })
			check("vec2Cross", over(sum(a, d, -b, c), s), func() int64 { return m.Vec2Cross(u, v) })
		}
	}
	if overflows == 0 {
		t.Error("nothing overflowed")
	}
}

func TestIntegerSqrtStepsAtEachSquare(t *testing.T) {
	var m fixed.Math
	const last = 94906265 // whose square is the last below 2^53
	for n := int64(last); n > 0; n -= 1 + (last-n)/5000 {
		if below, on := m.IntegerSqrt(n*n-1), m.IntegerSqrt(n*n); below != n-1 || on != n {
			t.Fatalf("around %d² the roots are %d and %d", n, below, on)
		}
	}
	if got := m.IntegerSqrt(fixed.Max); got != last {
		t.Errorf("the root of 2^53 - 1 is %d", got)
	}
}

func TestAnglesAreWithinOneUnit(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for _, scale := range scales {
		m, s := at(t, scale), float64(scale)
		for i := range int64(min(scale, 65536) + 2000) {
			turns := i
			if i >= int64(scale) || scale > 65536 {
				turns = anySize(r, 53)
			}
			v := fixed.Vec2{X: anySize(r, 40), Y: anySize(r, 40)}
			// Half a unit is the rounding's own.
			near := func(name string, got int64, want float64) {
				if math.Abs(float64(got)-want) > 0.6 {
					t.Fatalf("%s of %d and %v at scale %d is %d, want %f", name, turns, v, scale, got, want)
				}
			}
			x, y := float64(v.X), float64(v.Y)
			sin, cos := math.Sincos(2 * math.Pi * float64(turns%int64(scale)) / s)
			near("sin", m.Sin(turns), s*sin)
			near("cos", m.Cos(turns), s*cos)
			from, turned := m.Vec2FromAngleTurns(turns, v.X), m.Vec2Rotate(v, turns)
			near("vec2FromAngleTurns.x", from.X, x*cos)
			near("vec2FromAngleTurns.y", from.Y, x*sin)
			near("vec2Rotate.x", turned.X, x*cos-y*sin)
			near("vec2Rotate.y", turned.Y, x*sin+y*cos)

			v = fixed.Vec2{X: anySize(r, 53), Y: anySize(r, 53)}
			if i%2 == 0 {
				v = m.Vec2FromAngleTurns(turns, v.X)
			}
			x, y = float64(v.X), float64(v.Y)
			unit, length := m.Vec2Normalize(v), max(1, math.Hypot(x, y))
			near("vec2Normalize.x", unit.X, s*x/length)
			near("vec2Normalize.y", unit.Y, s*y/length)
			plain, signed := m.Atan2(v.Y, v.X), m.Atan2Signed(v.Y, v.X)
			if plain < 0 || plain >= int64(scale) || 2*signed < -int64(scale) || 2*signed >= int64(scale) {
				t.Fatalf("the angles of %v at scale %d are out of range: %d and %d", v, scale, plain, signed)
			}
			want := s * math.Atan2(y, x) / (2 * math.Pi)
			near("atan2", plain, want+s*math.Round((float64(plain)-want)/s))
			near("atan2Signed", signed, want+s*math.Round((float64(signed)-want)/s))
		}
	}
}

func TestEdgesAndRefusals(t *testing.T) {
	var m fixed.Math
	const most, within = fixed.Max, " within ±9007199254740991"
	for i, c := range []struct {
		call func() any
		want string
	}{
		{func() any { return []int64{m.Atan2(0, 0), m.Atan2(0, -1), m.Atan2(-1, 0), m.Atan2(-1, most)} }, "[0 500 750 0]"},
		{func() any { return []int64{m.Atan2Signed(0, -1), m.Atan2Signed(-1, 0), m.Atan2Signed(1, -most)} }, "[-500 -250 -500]"},
		{func() any { return []int64{m.AngleDeltaTurns(900, 100), m.AngleDeltaTurns(100, 900)} }, "[200 -200]"},
		{func() any { return []int64{m.AngleDeltaTurns(0, 500), m.AngleDeltaTurns(-most, most)} }, "[-500 -18]"},
		{func() any { return []int64{m.FromNumber(0.0625), m.FromNumber(-0.0625), m.FromNumber(1.2)} }, "[63 -63 1200]"},
		{func() any { return m.Vec2Normalize(fixed.Vec2{}) }, "{0 0}"},
		{func() any { return m.Vec2Perp(fixed.Vec2{X: 3, Y: 4}) }, "{-4 3}"},
		{func() any { return m.Vec2Rotate(fixed.Vec2{X: most, Y: 4}, 250) }, "{-4 9007199254740991}"},
		{func() any { return m.Mul(most, 1000) }, "9007199254740991"},
		{func() any { return m.Add(most, 1) }, "math.add: overflow; the result must be" + within},
		{func() any { return m.Hypot(most, most) }, "math.hypot: overflow; the result must be" + within},
		{func() any { return m.Vec2Rotate(fixed.Vec2{X: most, Y: most}, 125) }, "math.vec2Rotate: overflow; the result must be" + within},
		{func() any { return m.FromNumber(1e13) }, "math.fromNumber: overflow; the result must be" + within},
		{func() any { return m.FromNumber(math.NaN()) }, "math.fromNumber: number must be finite"},
		{func() any { return m.Div(1, 0) }, "math.div: b is 0; it must not be 0"},
		{func() any { return m.Sqrt(-1) }, "math.sqrt: value is -1; it must not be negative"},
		{func() any { return m.IntegerSqrt(-1) }, "math.integerSqrt: value is -1; it must not be negative"},
		{func() any { return m.IntegerSqrt(most + 1) }, "math.integerSqrt: value is 9007199254740992; it must be an integer" + within},
		{func() any { return m.Vec2Perp(fixed.Vec2{Y: -most - 1}) }, "math.vec2Perp: v.y is -9007199254740992; it must be an integer" + within},
		{func() any { _, err := fixed.New(0); return err }, "fixedScale is 0; it must be an integer from 1 to 1000000000"},
	} {
		if got := outcome(c.call); got != c.want {
			t.Errorf("case %d gives %s, want %s", i, got, c.want)
		}
	}
}
