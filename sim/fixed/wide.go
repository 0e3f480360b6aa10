package fixed

import (
	"math"
	"math/bits"
)

// wide is a signed integer of 128 bits, which holds a sum of two products exactly.
type wide struct{ high, low uint64 }

func product(a, b int64) wide {
	high, low := bits.Mul64(uint64(a), uint64(b))
	return wide{high - uint64(a>>63&b) - uint64(b>>63&a), low}
}

func squared(x, y int64) wide { return product(x, x).plus(product(y, y)) }

func (w wide) plus(other wide) wide {
	low, carry := bits.Add64(w.low, other.low, 0)
	return wide{w.high + other.high + carry, low}
}

func (w wide) negative() bool { return int64(w.high) < 0 }

// over divides, and cuts toward zero.
func (w wide) over(function string, divisor int64) int64 {
	flipped := w.negative() != (divisor < 0)
	if w.negative() {
		w = wide{^w.high, ^w.low}.plus(wide{low: 1})
	}
	by := uint64(abs(divisor))
	if w.high >= by {
		overflow(function)
	}
	quotient, _ := bits.Div64(w.high, w.low, by)
	if quotient > Max {
		overflow(function)
	}
	return signed(int64(quotient), flipped)
}

// root rounds down. The float is only a first guess, so its rounding cannot show.
func (w wide) root(function string) int64 {
	root := int64(math.Sqrt(float64(float64(w.high)*0x1p64) + float64(w.low)))
	for w.plus(product(-root, root)).negative() {
		root--
	}
	for !w.plus(product(-root-1, root+1)).negative() {
		root++
	}
	return result(function, root)
}

// A fraction is an integer with 48 bits after the point, which JavaScript can multiply in two halves.
const (
	fractionBits = 48
	one          = 1 << fractionBits
)

// times is value × fraction to the nearest integer. Neither is negative, and the fraction is at most one.
func times(value, fraction int64) int64 {
	w := product(value, fraction).plus(wide{low: one / 2})
	return int64(w.high<<(64-fractionBits) | w.low>>fractionBits)
}

// ratio is the fraction part ÷ whole, rounded down, for a part from 0 to whole.
func ratio(part, whole int64) int64 {
	w := product(part, one)
	quotient, _ := bits.Div64(w.high, w.low, uint64(whole))
	return int64(quotient)
}

func abs(value int64) int64 { return max(value, -value) }

func signed(size int64, negative bool) int64 {
	if negative {
		return -size
	}
	return size
}
