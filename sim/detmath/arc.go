package detmath

import "math"

// atanOfEighths[k] is atan(k/8).
var atanOfEighths = [...]float64{
	0, 0.12435499454676144, 0.24497866312686414, 0.35877067027057225, 0.4636476090008061,
	0.5585993153435624, 0.6435011087932844, 0.7188299996216245, math.Pi / 4,
}

// atanSeries is (atan x - x)/x³ as Taylor's series in x², long enough for 0 to 1/8.
var atanSeries = [...]float64{1.0 / 17, -1.0 / 15, 1.0 / 13, -1.0 / 11, 1.0 / 9, -1.0 / 7, 1.0 / 5, -1.0 / 3}

// Asin returns the arcsine of x, within 4 ulps. Beyond ±1 it is NaN.
func Asin(x float64) float64 { return Atan2(x, math.Sqrt((1-x)*(1+x))) }

// Acos returns the arccosine of x, within 4 ulps. Beyond ±1 it is NaN.
func Acos(x float64) float64 { return Atan2(math.Sqrt((1-x)*(1+x)), x) }

// Atan returns the arctangent of x, within 2 ulps.
func Atan(x float64) float64 { return Atan2(x, 1) }

// Atan2 returns the angle from +x to the point (x, y), from -π to π, within 3
// ulps. The axes and diagonals give the nearest float64 to their angles.
func Atan2(y, x float64) float64 {
	if math.IsNaN(x) || math.IsNaN(y) {
		return math.NaN()
	}
	run, rise := math.Abs(x), math.Abs(y)
	var angle float64 // from the nearer axis
	switch rise {
	case 0:
	case run:
		angle = math.Pi / 4
	default:
		angle = atanOfSlope(min(run, rise) / max(run, rise))
	}
	switch steep, behind := rise > run, math.Signbit(x); {
	case steep && behind:
		angle = halfPi + (halfPiRest + angle)
	case steep:
		angle = halfPi + (halfPiRest - angle)
	case behind:
		angle = 2*halfPi + (2*halfPiRest - angle)
	}
	return oddly(y, angle)
}

// atanOfSlope takes a slope from 0 to 1. It turns back by a known angle, never
// past 0, so that the two parts add without cancelling.
func atanOfSlope(slope float64) float64 {
	eighths := math.Floor(slope * 8)
	known := float64(eighths * 0.125)
	t := (slope - known) / (1 + float64(slope*known))
	z := float64(t * t)
	return atanOfEighths[int(eighths)] + (t + float64(t*z*polynomial(z, atanSeries[:])))
}
