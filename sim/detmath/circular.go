package detmath

import "math"

// Taylor's series in x², long enough for ±π/4: (sin x - x)/x³, and (cos x - 1 + x²/2)/x⁴.
var (
	sinSeries = [...]float64{
		1.0 / 355687428096000, -1.0 / 1307674368000, 1.0 / 6227020800, -1.0 / 39916800,
		1.0 / 362880, -1.0 / 5040, 1.0 / 120, -1.0 / 6,
	}
	cosSeries = [...]float64{
		1.0 / 20922789888000, -1.0 / 87178291200, 1.0 / 479001600, -1.0 / 3628800,
		1.0 / 40320, -1.0 / 720, 1.0 / 24,
	}
)

// Sin returns the sine of x radians, within 1 ulp however large x is.
func Sin(x float64) float64 {
	if !finite(x) {
		return math.NaN()
	}
	return oddly(x, sine(quadrant(math.Abs(x))))
}

// Cos returns the cosine of x radians, within 1 ulp however large x is.
func Cos(x float64) float64 {
	if !finite(x) {
		return math.NaN()
	}
	quarters, rest := quadrant(math.Abs(x))
	return sine(quarters+1, rest)
}

// Tan returns the tangent of x radians, within 3 ulps however large x is.
func Tan(x float64) float64 {
	if !finite(x) {
		return math.NaN()
	}
	quarters, rest := quadrant(math.Abs(x))
	return oddly(x, sine(quarters, rest)/sine(quarters+1, rest))
}

// sine returns sin(quarters·π/2 + rest). rest.lo enters through the slope at rest.hi.
func sine(quarters int, rest wide) float64 {
	x := rest.hi
	z := float64(x * x)
	half := float64(z * 0.5)
	var y float64
	if quarters&1 == 0 {
		y = x + (float64(x*z*polynomial(z, sinSeries[:])) + float64(rest.lo*(1-half)))
	} else {
		lead := sum(1, -half)
		y = lead.hi + (lead.lo + float64(z*z*polynomial(z, cosSeries[:])) - float64(x*rest.lo))
	}
	if quarters&2 != 0 {
		return -y
	}
	return y
}
