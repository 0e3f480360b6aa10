package detmath_test

import (
	"math"
	"math/big"
	"sync"
)

// The functions again, from their definitions, in arithmetic of many bits.
// They share no constant and no method of reduction with the package.

const (
	precision = 200
	// anglePrecision leaves 200 bits after whole turns are taken from the largest float64.
	anglePrecision = 1300
)

type number = *big.Float

func fresh() number                  { return new(big.Float).SetPrec(precision) }
func exact(x float64) number         { return fresh().SetFloat64(x) }
func plus(a, b number) number        { return fresh().Add(a, b) }
func minus(a, b number) number       { return fresh().Sub(a, b) }
func times(a, b number) number       { return fresh().Mul(a, b) }
func over(a, b number) number        { return fresh().Quo(a, b) }
func root(a number) number           { return fresh().Sqrt(a) }
func shifted(a number, k int) number { return fresh().SetMantExp(a, k) }

// series adds terms, each the last times ratio(n), until they no longer count.
func series(first number, ratio func(n float64) number) number {
	total, term := first, first
	for n := 1.0; term.Sign() != 0 && term.MantExp(nil) > total.MantExp(nil)-precision; n++ {
		term = times(term, ratio(n))
		total = plus(total, term)
	}
	return total
}

// pi comes from the arithmetic-geometric mean, which doubles the digits each round.
var pi = sync.OnceValue(func() number {
	long := func() number { return new(big.Float).SetPrec(anglePrecision) }
	a, b, t := exact(1), long().Sqrt(exact(0.5)), exact(0.25)
	for round := range 12 {
		mean := long().Quo(long().Add(a, b), exact(2))
		gap := long().Sub(a, mean)
		t = long().Sub(t, long().SetMantExp(long().Mul(gap, gap), round))
		a, b = mean, long().Sqrt(long().Mul(a, b))
	}
	return long().Quo(long().Mul(a, a), t)
})

// exactSine returns sin(x + quarters·π/2).
func exactSine(x number, quarters float64) number {
	long := func() number { return new(big.Float).SetPrec(anglePrecision) }
	angle := long().Add(x, long().Mul(pi(), exact(quarters/2)))
	turn := long().Add(pi(), pi())
	turns, _ := long().Quo(angle, turn).Int(nil)
	r := minus(angle, long().Mul(turn, long().SetInt(turns)))
	square := times(r, r)
	return series(r, func(n float64) number { return over(square, exact(-2*n*(2*n+1))) })
}

func exactAtan(x number) number {
	const halvings = 4
	for range halvings {
		x = over(x, plus(exact(1), root(plus(exact(1), times(x, x)))))
	}
	square := times(x, x)
	return shifted(series(x, func(n float64) number { return over(times(square, exact(1-2*n)), exact(2*n+1)) }), halvings)
}

func exactAtan2(y, x number) number {
	angle := exactAtan(over(y, x))
	if x.Sign() < 0 {
		return plus(angle, times(pi(), exact(float64(y.Sign()))))
	}
	return angle
}

func exactExp(x number) number {
	const halvings = 12
	small := shifted(x, -halvings)
	y := series(exact(1), func(n float64) number { return over(small, exact(n)) })
	for range halvings {
		y = times(y, y)
	}
	return y
}

func exactExpm1(x number) number {
	if x.MantExp(nil) > 0 {
		return minus(exactExp(x), exact(1))
	}
	return series(x, func(n float64) number { return over(x, exact(n+1)) })
}

// exactLog solves e^y = x by Halley's method, which triples the digits each round.
func exactLog(x number) number {
	mantissa := fresh()
	k := x.MantExp(mantissa)
	m, _ := mantissa.Float64()
	y := exact(math.Log(m) + float64(float64(k)*math.Ln2))
	for range 2 {
		e := exactExp(y)
		y = plus(y, shifted(over(minus(x, e), plus(x, e)), 1))
	}
	return y
}

func exactLog1p(x number) number {
	if x.MantExp(nil) > -20 {
		return exactLog(plus(exact(1), x))
	}
	return series(x, func(n float64) number { return over(times(x, exact(-n)), exact(n+1)) })
}

func exactSinh(x number) number { return shifted(minus(exactExpm1(x), exactExpm1(fresh().Neg(x))), -1) }
func exactCosh(x number) number { return shifted(plus(exactExp(x), exactExp(fresh().Neg(x))), -1) }

// ulpsOff returns how far got is from want, in units of want's last place as a float64.
func ulpsOff(got float64, want number) float64 {
	if rounded, _ := want.Float64(); got == rounded && math.IsInf(got, 0) {
		return 0
	}
	if math.IsNaN(got) {
		return math.Inf(1)
	}
	lastPlace := max(want.MantExp(nil)-53, -1074)
	off, _ := shifted(minus(exact(got), want), -lastPlace).Float64()
	return math.Abs(off)
}
