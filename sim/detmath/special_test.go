package detmath_test

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"testing"

	"github.com/sametick/sametick/sim/detmath"
)

var (
	inf, nan, minusZero = math.Inf(1), math.NaN(), math.Copysign(0, -1)

	edges = []float64{nan, inf, -inf, 0, minusZero, 1, -1, 0.5, -0.5, 2, -2, 3, -3, 1e300, -1e300}
)

func same(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}

func expect(t *testing.T, got, want float64, call string, arguments ...any) {
	t.Helper()
	if !same(got, want) {
		t.Errorf("%s = %v, want %v", fmt.Sprintf(call, arguments...), got, want)
	}
}

// expectAlike wants NaN, ±0 and ±Inf to the bit, and other numbers roughly.
func expectAlike(t *testing.T, got, want float64, call string, arguments ...any) {
	t.Helper()
	if near := math.Abs(got/want-1) < 1e-12; !near {
		expect(t, got, want, call, arguments...)
	}
}

func TestEdgesAgreeWithPackageMath(t *testing.T) {
	for name, f := range map[string][2]func(float64) float64{
		"Sin": {detmath.Sin, math.Sin}, "Cos": {detmath.Cos, math.Cos}, "Tan": {detmath.Tan, math.Tan},
		"Asin": {detmath.Asin, math.Asin}, "Acos": {detmath.Acos, math.Acos}, "Atan": {detmath.Atan, math.Atan},
		"Sinh": {detmath.Sinh, math.Sinh}, "Cosh": {detmath.Cosh, math.Cosh}, "Tanh": {detmath.Tanh, math.Tanh},
		"Asinh": {detmath.Asinh, math.Asinh}, "Acosh": {detmath.Acosh, math.Acosh}, "Atanh": {detmath.Atanh, math.Atanh},
		"Exp": {detmath.Exp, math.Exp}, "Expm1": {detmath.Expm1, math.Expm1}, "Cbrt": {detmath.Cbrt, math.Cbrt},
		"Log": {detmath.Log, math.Log}, "Log1p": {detmath.Log1p, math.Log1p},
		"Log2": {detmath.Log2, math.Log2}, "Log10": {detmath.Log10, math.Log10},
	} {
		for _, x := range edges {
			expectAlike(t, f[0](x), f[1](x), "%s(%v)", name, x)
		}
	}
	for _, a := range edges {
		for _, b := range edges {
			expectAlike(t, detmath.Atan2(a, b), math.Atan2(a, b), "Atan2(%v, %v)", a, b)
			expectAlike(t, detmath.Hypot(a, b), math.Hypot(a, b), "Hypot(%v, %v)", a, b)
			want := math.Pow(a, b)
			if math.Abs(a) == 1 && (math.IsInf(b, 0) || math.IsNaN(b)) {
				want = nan // where ECMAScript parts from IEEE 754
			}
			expectAlike(t, detmath.Pow(a, b), want, "Pow(%v, %v)", a, b)
		}
	}
}

func TestPowersOfTwoAndTheirLogarithmsAreExact(t *testing.T) {
	for k := -1074; k <= 1023; k++ {
		expect(t, detmath.Pow(2, float64(k)), math.Ldexp(1, k), "Pow(2, %d)", k)
		expect(t, detmath.Log2(math.Ldexp(1, k)), float64(k), "Log2(2^%d)", k)
	}
}

func TestPowersOfTenAndTheirLogarithmsMatchTheLiterals(t *testing.T) {
	for k := -307; k <= 308; k++ {
		literal, err := strconv.ParseFloat(fmt.Sprintf("1e%d", k), 64)
		if err != nil {
			t.Fatal(err)
		}
		expect(t, detmath.Log10(literal), float64(k), "Log10(1e%d)", k)
		if k >= -22 && k <= 22 {
			expect(t, detmath.Pow(10, float64(k)), literal, "Pow(10, %d)", k)
		}
	}
}

func TestWholePowersAndRootsAreExact(t *testing.T) {
	for n := int64(2); n <= 3000; n++ {
		x := float64(n)
		for k, power := 1, big.NewInt(-n); power.BitLen() <= 53; k++ {
			expect(t, detmath.Pow(-x, float64(k)), float64(power.Int64()), "Pow(%v, %d)", -x, k)
			power.Mul(power, big.NewInt(-n))
		}
		expect(t, detmath.Pow(x*x, 1.5), x*x*x, "Pow(%v, 1.5)", x*x)
		expect(t, detmath.Pow(x*x*x*x, 0.25), x, "Pow(%v, 0.25)", x*x*x*x)
		expect(t, detmath.Cbrt(-x*x*x), -x, "Cbrt(%v)", -x*x*x)
	}
}

func TestPythagoreanTriplesAreExact(t *testing.T) {
	for m := int64(2); m < 1<<26; m += m/3 + 1 {
		for n := int64(1); n < m; n += n/3 + 1 {
			a, b := float64(m*m-n*n), float64(2*m*n)
			expect(t, detmath.Hypot(a, b), float64(m*m+n*n), "Hypot(%v, %v)", a, b)
		}
	}
	expect(t, detmath.Hypot(2, -3, 6), 7, "Hypot(2, -3, 6)")
	expect(t, detmath.Hypot(), 0, "Hypot()")
}

func TestFamiliarValuesAreTheNearestFloats(t *testing.T) {
	for eighths, point := range map[float64][2]float64{0: {1, 0}, 1: {1, 1}, 2: {0, 1}, 3: {-1, 1}, 4: {-1, 0}, -3: {-1, -1}} {
		want, _ := times(pi(), exact(eighths/4)).Float64()
		expect(t, detmath.Atan2(point[1], point[0]), want, "the angle of %v", point)
	}
	expect(t, detmath.Sin(math.Pi/2), 1, "Sin(π/2)")
	expect(t, detmath.Cos(math.Pi), -1, "Cos(π)")
	expect(t, detmath.Cos(0), 1, "Cos(0)")
	expect(t, detmath.Asin(1), math.Pi/2, "Asin(1)")
	expect(t, detmath.Acos(-1), math.Pi, "Acos(-1)")
	expect(t, detmath.Exp(0), 1, "Exp(0)")
	expect(t, detmath.Exp(1), math.E, "Exp(1)")
	expect(t, detmath.Log(math.E), 1, "Log(e)")
	expect(t, detmath.Log(10), math.Ln10, "Log(10)")
}

func TestNoCallAllocates(t *testing.T) {
	total := 0.0
	allocations := testing.AllocsPerRun(10, func() {
		total += detmath.Tan(1e300) + detmath.Atan2(1, 2) + detmath.Pow(1.5, 2.5) + detmath.Hypot(total, 2, 3)
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
