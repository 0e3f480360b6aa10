package fixed

// Vec2 is a point or a direction, in fixed-point values.
type Vec2 struct {
	X int64 `json:"x"`
	Y int64 `json:"y"`
}

func checkOne(function string, v Vec2) {
	argument(function, "v.x", v.X)
	argument(function, "v.y", v.Y)
}

func checkTwo(function string, a, b Vec2) {
	argument(function, "a.x", a.X)
	argument(function, "a.y", a.Y)
	argument(function, "b.x", b.X)
	argument(function, "b.y", b.Y)
}

// Vec2Length rounds down.
func (Math) Vec2Length(v Vec2) int64 {
	checkOne("vec2Length", v)
	return squared(v.X, v.Y).root("vec2Length")
}

// Vec2Distance rounds down.
func (Math) Vec2Distance(a, b Vec2) int64 {
	checkTwo("vec2Distance", a, b)
	return squared(a.X-b.X, a.Y-b.Y).root("vec2Distance")
}

// Vec2DistanceSq is the fixed-point square of the distance, rounded down. Compare it with Mul(r, r).
func (m Math) Vec2DistanceSq(a, b Vec2) int64 {
	checkTwo("vec2DistanceSq", a, b)
	return squared(a.X-b.X, a.Y-b.Y).over("vec2DistanceSq", m.Scale())
}

// Vec2Dot is the dot product, cut toward zero.
func (m Math) Vec2Dot(a, b Vec2) int64 {
	checkTwo("vec2Dot", a, b)
	return product(a.X, b.X).plus(product(a.Y, b.Y)).over("vec2Dot", m.Scale())
}

// Vec2Cross is the cross product, cut toward zero. It is positive when b is to the left of a.
func (m Math) Vec2Cross(a, b Vec2) int64 {
	checkTwo("vec2Cross", a, b)
	return product(a.X, b.Y).plus(product(-a.Y, b.X)).over("vec2Cross", m.Scale())
}

// Vec2Perp is v after a quarter turn.
func (Math) Vec2Perp(v Vec2) Vec2 {
	checkOne("vec2Perp", v)
	return Vec2{-v.Y, v.X}
}

// Vec2Normalize is v at length 1, however short it is. The zero vector stays as it is.
func (m Math) Vec2Normalize(v Vec2) Vec2 {
	checkOne("vec2Normalize", v)
	if v == (Vec2{}) {
		return v
	}
	x, y := abs(v.X), abs(v.Y)
	tangent := ratio(min(x, y), max(x, y))
	// Newton's method for 1/√(1 + tangent²). It comes from below, so it stays a fraction.
	square, long := one+times(tangent, tangent), int64(one/4*3)
	for range 6 {
		long = min(one, times(3*one-times(square, times(long, long)), long)/2)
	}
	if short := times(long, tangent); x >= y {
		x, y = long, short
	} else {
		x, y = short, long
	}
	return Vec2{signed(times(m.Scale(), x), v.X < 0), signed(times(m.Scale(), y), v.Y < 0)}
}

// Vec2FromAngleTurns is the vector with this angle and length.
func (m Math) Vec2FromAngleTurns(turns, speed int64) Vec2 {
	argument("vec2FromAngleTurns", "turns", turns)
	argument("vec2FromAngleTurns", "speed", speed)
	return Vec2{scaled(speed, m.wave(turns, 1)), scaled(speed, m.wave(turns, 0))}
}

// Vec2Rotate turns v about the origin.
func (m Math) Vec2Rotate(v Vec2, turns int64) Vec2 {
	checkOne("vec2Rotate", v)
	argument("vec2Rotate", "turns", turns)
	sin, cos := m.wave(turns, 0), m.wave(turns, 1)
	// Spare bits, where there is room, keep the two products' roundings from adding up.
	spare := int64(1)
	if max(abs(v.X), abs(v.Y)) < 1<<43 {
		spare = 256
	}
	mix := func(a, b int64) int64 {
		sum := result("vec2Rotate", scaled(a*spare, cos)+scaled(b*spare, sin))
		return signed((abs(sum)+spare/2)/spare, sum < 0)
	}
	return Vec2{mix(v.X, -v.Y), mix(v.Y, v.X)}
}
