package detmath

import "math"

const (
	// lopsided is past where e^-x is under the last digit of e^x.
	lopsided = 22
	// squareDwarfsOne is past where 1 is under the last digit of x².
	squareDwarfsOne = 1 << 28
)

// Sinh returns the hyperbolic sine of x, within 1 ulp.
func Sinh(x float64) float64 {
	switch size := math.Abs(x); {
	case size < tiny:
		return x
	case size < lopsided:
		t := wideExpm1(size)
		return oddly(x, float64(add(t, divide(t, add(t, widen(1)))).hi*0.5))
	default:
		return oddly(x, scaledExp(widen(size), -1))
	}
}

// Cosh returns the hyperbolic cosine of x, within 1 ulp.
func Cosh(x float64) float64 {
	size := math.Abs(x)
	if size < lopsided {
		e := add(wideExpm1(size), widen(1))
		return float64(add(e, divide(widen(1), e)).hi * 0.5)
	}
	return scaledExp(widen(size), -1)
}

// Tanh returns the hyperbolic tangent of x, within 1 ulp.
func Tanh(x float64) float64 {
	switch size := math.Abs(x); {
	case size < tiny || math.IsNaN(x):
		return x
	case size < lopsided:
		t := wideExpm1(size + size)
		return oddly(x, divide(t, add(t, widen(2))).hi)
	}
	return oddly(x, 1)
}

// Asinh returns the inverse hyperbolic sine of x, within 3 ulps.
func Asinh(x float64) float64 {
	size := math.Abs(x)
	if size > squareDwarfsOne {
		return oddly(x, Log(size)+math.Ln2)
	}
	square := float64(x * x)
	return oddly(x, Log1p(size+square/(1+math.Sqrt(1+square))))
}

// Acosh returns the inverse hyperbolic cosine of x, within 4 ulps. Below 1 it is NaN.
func Acosh(x float64) float64 {
	switch {
	case x < 1:
		return math.NaN()
	case x > squareDwarfsOne:
		return Log(x) + math.Ln2
	}
	return Log1p(x - 1 + math.Sqrt((x-1)*(x+1)))
}

// Atanh returns the inverse hyperbolic tangent of x, within 3 ulps. Beyond ±1 it is NaN.
func Atanh(x float64) float64 {
	size := math.Abs(x)
	if size > 1 {
		return math.NaN()
	}
	return oddly(x, float64(Log1p((size+size)/(1-size))*0.5))
}
