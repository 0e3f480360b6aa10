package wire

import "math"

// maxSteps is the most steps from zero that a quantised value may be.
const maxSteps = 1 << 30

// Quantise returns the nearest whole number of steps to v, and whether that fits.
func Quantise(v float32, step float64) (steps int32, ok bool) {
	q := math.Floor(float64(v)/step + 0.5)
	if !(q >= -maxSteps && q <= maxSteps) {
		return 0, false
	}
	return int32(q), true
}

// Dequantise returns the value that a number of steps stands for.
func Dequantise(steps int32, step float64) float32 { return float32(float64(steps) * step) }
