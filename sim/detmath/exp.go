package detmath

import "math"

// ln 2 in two slices. The first has 42 bits, so its product with any exponent is exact.
const (
	ln2Upper = 0.6931471805598903
	ln2Lower = 5.497923018708371e-14
)

const (
	// expRange is past where e^x overflows, and where e^-x rounds to 0.
	expRange = 750
	// expDwarfsOne is past where 1 is under the last digit of e^x, and e^-x under that of 1.
	expDwarfsOne = 50
	// tiny is where x² falls under the last digit of x.
	tiny = 0x1p-54
)

// expSeries is (e^x - 1 - x - x²/2)/x³ as Taylor's series, long enough for ±ln(2)/2.
var expSeries = [...]float64{
	1.0 / 87178291200, 1.0 / 6227020800, 1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880,
	1.0 / 40320, 1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6,
}

// Exp returns e^x, within 1 ulp.
func Exp(x float64) float64 { return scaledExp(widen(x), 0) }

// Expm1 returns e^x - 1, within 1 ulp also where x is near 0.
func Expm1(x float64) float64 {
	switch size := math.Abs(x); {
	case size < tiny:
		return x
	case size < expDwarfsOne:
		return wideExpm1(x).hi
	}
	return Exp(x) - 1
}

// scaledExp returns e^x·2^k, for a small k, overflowing only if the result does.
func scaledExp(x wide, k int) float64 {
	switch {
	case math.IsNaN(x.hi):
		return x.hi
	case x.hi > expRange:
		return math.Inf(1)
	case x.hi < -expRange:
		return 0
	}
	doublings, growth := splitExp(x)
	return scale(add(widen(1), growth).hi, doublings+k)
}

// wideExpm1 takes an x within ±expDwarfsOne.
func wideExpm1(x float64) wide {
	doublings, growth := splitExp(widen(x))
	return add(sum(powerOfTwo(doublings), -1), scaleWide(growth, doublings))
}

// splitExp writes e^x as 2^doublings·(1 + growth).
func splitExp(x wide) (doublings int, growth wide) {
	n := nearest(float64(x.hi * math.Log2E))
	r := sum(x.hi-float64(n*ln2Upper), x.lo-float64(n*ln2Lower))
	halfSquare := product(r.hi, float64(r.hi*0.5))
	cubic := float64(r.hi * r.hi * r.hi * polynomial(r.hi, expSeries[:]))
	lead := sum(r.hi, halfSquare.hi)
	return int(n), sum(lead.hi, cubic+(lead.lo+halfSquare.lo+float64(r.lo*(1+lead.hi))))
}
