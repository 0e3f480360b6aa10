package detmath

import (
	"math"
	"math/bits"
)

// π/2 as a float64 and what that leaves out.
const (
	halfPi     float64 = 1.5707963267948966
	halfPiRest float64 = 6.123233995736766e-17
)

// π/2 in four slices. The first three have 33 bits, so their products with a
// count below 2^20 are exact.
const (
	halfPi1 = 1.5707963267341256
	halfPi2 = 6.077100506303966e-11
	halfPi3 = 2.0222662487111665e-21
	halfPi4 = 8.4784276603689e-32
)

// twoOverPi is 2/π in binary: a word before the point, then 1,216 bits after it.
var twoOverPi = [...]uint64{
	0, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
	0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41,
	0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7,
	0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
}

// quadrant splits a finite angle of at least 0 into quarter turns, which are
// right modulo 4, and a rest within about ±π/4.
func quadrant(angle float64) (quarters int, rest wide) {
	if angle >= 1<<20 {
		return farQuadrant(angle)
	}
	n := nearest(float64(angle * (2 / math.Pi)))
	a := sum(angle-float64(n*halfPi1), -float64(n*halfPi2))
	b := sum(a.hi, -float64(n*halfPi3))
	return int(n), sum(b.hi, a.lo+b.lo-float64(n*halfPi4))
}

// farQuadrant multiplies by 2/π in integers. The bits of 2/π that would add
// whole turns are skipped, and the next 192 are enough: the product has two bits
// of quarter turns and 137 sound bits of fraction, of which no float64 cancels
// more than 62.
func farQuadrant(angle float64) (quarters int, rest wide) {
	e := exponent(angle) - fractionBits
	mantissa := uint64(scale(angle, -e))
	word, shift := (e+62)/64, (e+62)%64
	window := func(i int) uint64 { return twoOverPi[word+i]<<shift | twoOverPi[word+i+1]>>(64-shift) }

	lowCarry, low := bits.Mul64(mantissa, window(2))
	middleCarry, middle := bits.Mul64(mantissa, window(1))
	middle, carry := bits.Add64(middle, lowCarry, 0)
	high := mantissa*window(0) + middleCarry + carry

	// The fraction, in three runs of 48 bits. The first is signed, to go with the nearest quarter turn.
	const run = 1<<48 - 1
	first := float64(float64(int64(high<<2)>>16) * 0x1p-48)
	second := float64(float64((high<<34|middle>>30)&run) * 0x1p-96)
	third := float64(float64((middle<<18|low>>46)&run) * 0x1p-144)
	fraction := add(sum(first, second), widen(third))
	return int((high + 1<<61) >> 62), multiply(fraction, wide{halfPi, halfPiRest})
}
