package detmath

import "math"

var (
	wideLog2E  = wide{math.Log2E, 2.0355273740931033e-17}
	wideLog10E = wide{math.Log10E, 1.098319650216765e-17}
	wideThird  = wide{1.0 / 3, 1.850371707708594e-17}
	wideFifth  = wide{1.0 / 5, -1.1102230246251566e-17}
)

// logSeries is (atanh s - s - s³/3 - s⁵/5)/s⁷ as Taylor's series in s², long enough for ±0.172.
var logSeries = [...]float64{
	1.0 / 27, 1.0 / 25, 1.0 / 23, 1.0 / 21, 1.0 / 19, 1.0 / 17, 1.0 / 15, 1.0 / 13, 1.0 / 11, 1.0 / 9, 1.0 / 7,
}

// Log returns the natural logarithm of x, within 1 ulp. Below 0 it is NaN.
func Log(x float64) float64 { return logTimes(widen(x), widen(1)) }

// Log2 returns the binary logarithm of x, within 1 ulp, and exactly for a power of two.
func Log2(x float64) float64 { return logTimes(widen(x), wideLog2E) }

// Log10 returns the decimal logarithm of x, within 1 ulp, and exactly for 1e-307 to 1e308.
func Log10(x float64) float64 { return logTimes(widen(x), wideLog10E) }

// Log1p returns the natural logarithm of 1 + x, within 1 ulp also where x is near 0.
func Log1p(x float64) float64 {
	if math.Abs(x) < tiny {
		return x
	}
	return logTimes(sum(1, x), widen(1))
}

func logTimes(x, factor wide) float64 {
	switch {
	case x.hi < 0:
		return math.NaN()
	case x.hi == 0:
		return math.Inf(-1)
	case !finite(x.hi):
		return x.hi
	}
	return multiply(wideLog(x), factor).hi
}

// wideLog takes a finite x above 0. It is good to about 68 bits, which Pow
// needs, since it multiplies the error by up to 745.
func wideLog(x wide) wide {
	k := exponent(x.hi)
	if scale(x.hi, -k) > math.Sqrt2 {
		k++
	}
	// x = m·2^k, and ln m = 2·atanh((m-1)/(m+1)).
	m := scaleWide(x, -k)
	s := divide(add(m, widen(-1)), add(m, widen(1)))
	z := multiply(s, s)
	series := add(wideFifth, widen(float64(z.hi*polynomial(z.hi, logSeries[:]))))
	series = add(wideThird, multiply(z, series))
	half := add(s, multiply(s, multiply(z, series)))
	n := float64(k)
	return add(sum(float64(n*ln2Upper), float64(n*ln2Lower)), add(half, half))
}
