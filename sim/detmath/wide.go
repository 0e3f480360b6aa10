package detmath

// wide is the number hi + lo, which carries about twice a float64's digits.
// hi is that number rounded.
type wide struct{ hi, lo float64 }

func widen(x float64) wide { return wide{x, 0} }

// sum returns a + b exactly.
func sum(a, b float64) wide {
	hi := a + b
	fromB := hi - a
	return wide{hi, (a - (hi - fromB)) + (b - fromB)}
}

// product returns a·b exactly, unless it underflows or a factor passes 2^995.
func product(a, b float64) wide {
	hi := float64(a * b)
	a1, b1 := upperHalf(a), upperHalf(b)
	a2, b2 := a-a1, b-b1
	return wide{hi, float64(a1*b1) - hi + float64(a1*b2) + float64(a2*b1) + float64(a2*b2)}
}

// upperHalf rounds to 26 bits, so that products of halves are exact.
func upperHalf(x float64) float64 {
	spread := float64(x * (1<<27 + 1))
	return spread - (spread - x)
}

func add(a, b wide) wide {
	s := sum(a.hi, b.hi)
	return sum(s.hi, s.lo+(a.lo+b.lo))
}

func multiply(a, b wide) wide {
	p := product(a.hi, b.hi)
	return sum(p.hi, p.lo+(float64(a.hi*b.lo)+float64(a.lo*b.hi)))
}

func divide(a, b wide) wide {
	q := a.hi / b.hi
	p := product(q, b.hi)
	return sum(q, (a.hi-p.hi-p.lo+a.lo-float64(q*b.lo))/b.hi)
}

func scaleWide(a wide, k int) wide { return wide{scale(a.hi, k), scale(a.lo, k)} }
