package detmath

import "math"

// Pow returns x^y, within 1 ulp, and exactly when a float64 can hold it.
// Pow(x, 2) is x*x. As in JavaScript, and unlike math.Pow, Pow(1, NaN) and
// Pow(±1, ±Inf) are NaN.
func Pow(x, y float64) float64 {
	whole := y == math.Floor(y)
	switch {
	case y == 0:
		return 1
	case y == 2:
		return float64(x * x)
	case math.IsNaN(x) || math.IsNaN(y) || x < 0 && finite(x) && !whole:
		return math.NaN()
	}
	size := positivePow(math.Abs(x), y)
	if half := y * 0.5; whole && half != math.Floor(half) {
		return oddly(x, size)
	}
	return size
}

func positivePow(x, y float64) float64 {
	switch {
	case x == 1 && finite(y):
		return 1
	case x == 1:
		return math.NaN()
	case y == 0.5:
		return math.Sqrt(x)
	}
	if x != 0 && finite(x) {
		if log := wideLog(widen(x)); math.Abs(y*log.hi) < expRange {
			return scaledExp(multiply(log, widen(y)), 0)
		}
	}
	if (x > 1) == (y > 0) {
		return math.Inf(1)
	}
	return 0
}

// Cbrt returns the cube root of x, within 1 ulp, and exactly for a cube.
func Cbrt(x float64) float64 {
	if x == 0 || !finite(x) {
		return x
	}
	return oddly(x, scaledExp(multiply(wideLog(widen(math.Abs(x))), wideThird), 0))
}

// Hypot returns the square root of the sum of its arguments' squares, within 1
// ulp, and exactly when a float64 can hold it. No square overflows on the way.
// An infinite argument gives +Inf, even beside a NaN.
func Hypot(sides ...float64) float64 {
	longest := 0.0
	for _, side := range sides {
		if math.IsInf(side, 0) {
			return math.Inf(1)
		}
		longest = max(longest, math.Abs(side))
	}
	if !(longest > 0) {
		return longest
	}
	k := exponent(longest)
	var squares wide
	for _, side := range sides {
		side = scale(side, -k)
		squares = add(squares, product(side, side))
	}
	// One step of Newton's method takes in the digits that the square root did not see.
	root := math.Sqrt(squares.hi)
	return scale(root+add(squares, product(root, -root)).hi/(root+root), k)
}
