package detmath_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/sametick/sametick/sim/detmath"
)

var samples = flag.Int("samples", 300, "how many arguments to draw from each range")

type draw func(*rand.Rand) float64

func between(low, high float64) draw {
	return func(r *rand.Rand) float64 { return low + float64((high-low)*r.Float64()) }
}

// sized draws from 2^low up to 2^high, each power of two as often as the next.
func sized(low, high int) draw {
	return func(r *rand.Rand) float64 { return math.Ldexp(between(1, 2)(r), low+r.IntN(high-low)) }
}

func signed(d draw) draw {
	return func(r *rand.Rand) float64 { return math.Copysign(d(r), r.Float64()-0.5) }
}

func offset(from, sign float64, d draw) draw {
	return func(r *rand.Rand) float64 { return from + math.Copysign(d(r), sign) }
}

// nearAnAxis draws the angles that lose the most digits when quarter turns are taken off.
func nearAnAxis(r *rand.Rand) float64 {
	angle, _ := times(pi(), exact(math.Floor(sized(0, 30)(r))/2)).Float64()
	return angle
}

func checkBound(t *testing.T, bound float64, measure func(r *rand.Rand) (off float64, arguments []float64)) {
	t.Helper()
	r := rand.New(rand.NewPCG(1, 2))
	worst := 0.0
	for range *samples {
		off, arguments := measure(r)
		if off > bound {
			t.Fatalf("at %v it is %.3g ulps off; the bound is %v", arguments, off, bound)
		}
		worst = max(worst, off)
	}
	t.Logf("at worst %.3f ulps", worst)
}

func TestFunctionsOfOneArgumentKeepTheirStatedBounds(t *testing.T) {
	one := exact(1)
	// The float64 that lies closest to a multiple of π/2.
	hardestAngle := func(*rand.Rand) float64 { return math.Ldexp(6381956970095103, 797) }
	positive, small := sized(-1074, 1024), signed(sized(-1074, 0))
	belowOne, aboveOne := offset(1, -1, sized(-53, -1)), offset(1, 1, sized(-52, 0))
	angles := []draw{between(-7, 7), signed(sized(-30, 30)), signed(positive), nearAnAxis, hardestAngle}
	unit := []draw{between(-1, 1), small, signed(sized(-8, 0)), signed(belowOne)}
	exponents := []draw{between(-2, 2), between(-60, 60), between(-760, 760), signed(between(705, 712)), small, signed(sized(-60, 0))}
	positives := []draw{between(0, 4), positive, belowOne, aboveOne}
	all := []draw{between(-2, 2), signed(sized(-60, 60)), signed(positive)}
	cosine := func(x number) number { return root(minus(one, times(x, x))) }

	for _, f := range []struct {
		name   string
		got    func(float64) float64
		bound  float64
		ranges []draw
		want   func(number) number
	}{
		{"Sin", detmath.Sin, 1, angles, func(x number) number { return exactSine(x, 0) }},
		{"Cos", detmath.Cos, 1, angles, func(x number) number { return exactSine(x, 1) }},
		{"Tan", detmath.Tan, 3, angles, func(x number) number { return over(exactSine(x, 0), exactSine(x, 1)) }},
		{"Asin", detmath.Asin, 4, unit, func(x number) number { return exactAtan2(x, cosine(x)) }},
		{"Acos", detmath.Acos, 4, unit, func(x number) number { return exactAtan2(cosine(x), x) }},
		{"Atan", detmath.Atan, 2, all, exactAtan},
		{"Exp", detmath.Exp, 1, exponents, exactExp},
		{"Expm1", detmath.Expm1, 1, exponents, exactExpm1},
		{"Log", detmath.Log, 1, positives, exactLog},
		{"Log2", detmath.Log2, 1, positives, func(x number) number { return over(exactLog(x), exactLog(exact(2))) }},
		{"Log10", detmath.Log10, 1, positives, func(x number) number { return over(exactLog(x), exactLog(exact(10))) }},
		{"Log1p", detmath.Log1p, 1, append([]draw{positive, signed(sized(-60, 0))}, unit...), exactLog1p},
		{"Cbrt", detmath.Cbrt, 1, positives, func(x number) number { return exactExp(over(exactLog(x), exact(3))) }},
		{"Sinh", detmath.Sinh, 1, exponents, exactSinh},
		{"Cosh", detmath.Cosh, 1, exponents, exactCosh},
		{"Tanh", detmath.Tanh, 1, exponents, func(x number) number { return over(exactSinh(x), exactCosh(x)) }},
		{"Asinh", detmath.Asinh, 3, []draw{between(0, 4), sized(-60, 60), positive}, func(x number) number {
			return exactLog1p(plus(x, minus(root(plus(times(x, x), one)), one)))
		}},
		{"Acosh", detmath.Acosh, 4, []draw{aboveOne, sized(0, 40), sized(0, 1024)}, func(x number) number {
			return exactLog(plus(x, root(minus(times(x, x), one))))
		}},
		{"Atanh", detmath.Atanh, 3, unit, func(x number) number {
			return shifted(minus(exactLog1p(x), exactLog1p(fresh().Neg(x))), -1)
		}},
	} {
		t.Run(f.name, func(t *testing.T) {
			for _, argument := range f.ranges {
				checkBound(t, f.bound, func(r *rand.Rand) (float64, []float64) {
					x := argument(r)
					return ulpsOff(f.got(x), f.want(exact(x))), []float64{x}
				})
			}
		})
	}
}

func TestAtan2KeepsItsStatedBound(t *testing.T) {
	for _, side := range []draw{between(-9, 9), signed(sized(-1074, 1024))} {
		checkBound(t, 3, func(r *rand.Rand) (float64, []float64) {
			y, x := side(r), side(r)
			return ulpsOff(detmath.Atan2(y, x), exactAtan2(exact(y), exact(x))), []float64{y, x}
		})
	}
}

func TestPowKeepsItsStatedBoundUpToOverflow(t *testing.T) {
	for _, base := range []draw{between(0.5, 2), between(0, 100), sized(-1022, 1024), offset(1, 1, sized(-52, 0))} {
		checkBound(t, 1, func(r *rand.Rand) (float64, []float64) {
			x := base(r)
			y := between(-760, 760)(r) / math.Log(x)
			return ulpsOff(detmath.Pow(x, y), exactExp(times(exact(y), exactLog(exact(x))))), []float64{x, y}
		})
	}
}

func TestHypotKeepsItsStatedBoundWhereSquaresWouldOverflowOrVanish(t *testing.T) {
	for _, side := range []draw{between(-9, 9), sized(-1074, 1024), sized(1015, 1024), sized(-1074, -1015)} {
		checkBound(t, 1, func(r *rand.Rand) (float64, []float64) {
			sides, squares := make([]float64, 1+r.IntN(5)), exact(0)
			for i := range sides {
				sides[i] = side(r)
				squares = plus(squares, times(exact(sides[i]), exact(sides[i])))
			}
			return ulpsOff(detmath.Hypot(sides...), root(squares)), sides
		})
	}
}

func TestTheMeasureOfErrorSeesAPlantedOne(t *testing.T) {
	for got, want := range map[float64]float64{1.5: 0, 1.5 + 0x3p-52: 3, 1.5 - 0x1p-52: 1, math.Inf(1): math.Inf(1)} {
		if off := ulpsOff(got, exact(1.5)); off != want {
			t.Errorf("%v is measured as %v ulps from 1.5, want %v", got, off, want)
		}
	}
}
