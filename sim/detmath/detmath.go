// Package detmath computes sines, logarithms and powers to the same bits on
// every processor, and to the same bits as the SDK's detmath in every browser.
// Package math and JavaScript's Math promise neither.
//
// It has each function of JavaScript's Math that engines may compute
// differently, with ECMAScript's results for NaN, ±0 and ±Inf. Each one's error
// is stated in ulps, units in the last place of the true result, and holds for
// every argument. Which NaN is returned is not defined.
//
// It is built from + - * /, square roots, rounding and integer operations. Each
// product that may meet a sum, here or in a caller, is rounded by float64(), so
// that no compiler fuses the two.
package detmath

import "math"

const (
	fractionBits = 52
	exponentBias = 1023
	minNormal    = 0x1p-1022
)

// scale returns x·2^k, for |k| up to 2044. Two factors reach further than one
// could, and when x is near 1 only the second rounds.
func scale(x float64, k int) float64 {
	return float64(x * powerOfTwo(k>>1) * powerOfTwo(k-k>>1))
}

func powerOfTwo(k int) float64 {
	return math.Float64frombits(uint64(k+exponentBias) << fractionBits)
}

// exponent returns floor(log2(x)), for a finite x above 0.
func exponent(x float64) int {
	if x < minNormal {
		return exponent(x*0x1p54) - 54
	}
	return int(math.Float64bits(x)>>fractionBits) - exponentBias
}

// polynomial takes its coefficients from the highest power down.
func polynomial(x float64, coefficients []float64) float64 {
	total := 0.0
	for _, c := range coefficients {
		total = float64(total*x) + c
	}
	return total
}

// nearest rounds to an integer. Go and JavaScript round halves differently, so neither's own is used.
func nearest(x float64) float64 { return math.Floor(x + 0.5) }

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// oddly turns y = f(|x|) into f(x), for an odd function f. The sign of -0 counts.
func oddly(x, y float64) float64 {
	if math.Signbit(x) {
		return -y
	}
	return y
}
