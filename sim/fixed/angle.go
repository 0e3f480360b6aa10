package fixed

// Fractions: π/2, and the turns in a radian.
const (
	halfPi    = 442139859501778
	perRadian = 44798133900177
)

// Sin is the sine of an angle, to the nearest value.
func (m Math) Sin(turns int64) int64 {
	return scaled(m.Scale(), m.wave(argument("sin", "turns", turns), 0))
}

// Cos is the cosine of an angle, to the nearest value.
func (m Math) Cos(turns int64) int64 {
	return scaled(m.Scale(), m.wave(argument("cos", "turns", turns), 1))
}

// Atan2 is the angle of (dx, dy), from 0 up to but not including one turn. That of (0, 0) is 0.
func (m Math) Atan2(dy, dx int64) int64 {
	return m.heading(argument("atan2", "dy", dy), argument("atan2", "dx", dx))
}

// Atan2Signed is the angle of (dx, dy), from minus half a turn up to but not including half a turn.
func (m Math) Atan2Signed(dy, dx int64) int64 {
	return m.centred(m.heading(argument("atan2Signed", "dy", dy), argument("atan2Signed", "dx", dx)))
}

// AngleDeltaTurns is the shortest turn from one angle to another, in the range of [Math.Atan2Signed].
func (m Math) AngleDeltaTurns(from, to int64) int64 {
	argument("angleDeltaTurns", "from", from)
	return m.centred(m.wrapped(argument("angleDeltaTurns", "to", to) - from))
}

func (m Math) wrapped(turns int64) int64 {
	if turns %= m.Scale(); turns < 0 {
		return turns + m.Scale()
	}
	return turns
}

func (m Math) centred(turns int64) int64 {
	if 2*turns >= m.Scale() {
		return turns - m.Scale()
	}
	return turns
}

// scaled is [times] for either sign, so a half goes away from zero.
func scaled(value, fraction int64) int64 {
	return signed(times(abs(value), abs(fraction)), (value < 0) != (fraction < 0))
}

// wave is the sine of an angle plus so many quarter turns, as a fraction.
func (m Math) wave(turns, quarters int64) int64 {
	scale, inQuarters := m.Scale(), 4*m.wrapped(turns)
	quadrant, rest := inQuarters/scale+quarters, inQuarters%scale
	cosine := quadrant&1 == 1
	if 2*rest > scale {
		rest, cosine = scale-rest, !cosine
	}
	// Taylor's series, from its last term. The angle is at most π/4.
	x := times(halfPi, ratio(rest, scale))
	square, sum, power := times(x, x), int64(one), int64(15)
	if cosine {
		x, power = one, 14
	}
	for ; power > 1; power -= 2 {
		sum = one - times(square, sum)/(power*(power-1))
	}
	return signed(times(x, sum), quadrant&2 == 2)
}

func (m Math) heading(dy, dx int64) int64 {
	if dx == 0 && dy == 0 {
		return 0
	}
	angle := octant(min(abs(dx), abs(dy)), max(abs(dx), abs(dy)))
	if abs(dy) > abs(dx) {
		angle = one/4 - angle
	}
	if dx < 0 {
		angle = one/2 - angle
	}
	return m.wrapped(signed(times(m.Scale(), angle), dy < 0))
}

// octant is the arctangent of short ÷ long, as a fraction of a turn.
func octant(short, long int64) int64 {
	if 2*short > long {
		if long > Max/2 { // their sum must stay exact in JavaScript
			short, long = short/2, long/2
		}
		return one/8 - octant(long-short, long+short)
	}
	// Gregory's series, from its last term. The tangent is at most 1/2.
	tangent := ratio(short, long)
	square, sum := times(tangent, tangent), int64(0)
	for power := int64(33); power > 0; power -= 2 {
		sum = one/power - times(square, sum)
	}
	return times(times(tangent, sum), perRadian)
}
