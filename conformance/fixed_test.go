package conformance

import (
	"math"
	"testing"

	"github.com/sametick/sametick/sim/fixed"
)

func TestFixedPointMathsGivesTheChecksums(t *testing.T) {
	type run struct {
		Scale    int      `json:"scale"`
		Seed     stream   `json:"seed"`
		Calls    int      `json:"calls"`
		Checksum checksum `json:"checksum"`
	}
	var runs []run
	for i, scale := range []int{1, 7, 1000, 65536, fixed.MaxScale} {
		r := run{Scale: scale, Seed: stream(700 + i), Calls: 1000}
		m, err := fixed.New(scale)
		if err != nil {
			t.Fatal(err)
		}
		s := r.Seed
		// Every length of integer, to one bit past the limit.
		draw := func() int64 { return int64(s.within(math.Ldexp(1, int(s.word()%55)))) }
		for range r.Calls {
			a, b, c, d := draw(), draw(), draw(), draw()
			u, v := fixed.Vec2{X: a, Y: b}, fixed.Vec2{X: c, Y: d}
			for _, call := range []func() any{
				func() any { return m.FromNumber(float64(a) / 4096) },
				func() any { return m.ToNumber(a) },
				func() any { return m.Add(a, b) },
				func() any { return m.Sub(a, b) },
				func() any { return m.Mul(a, b) },
				func() any { return m.Div(a, b) },
				func() any { return m.Sqrt(a) },
				func() any { return m.IntegerSqrt(a) },
				func() any { return m.Hypot(a, b) },
				func() any { return m.Sin(a) },
				func() any { return m.Cos(a) },
				func() any { return m.Atan2(a, b) },
				func() any { return m.Atan2Signed(a, b) },
				func() any { return m.AngleDeltaTurns(a, b) },
				func() any { return m.Vec2FromAngleTurns(a, b) },
				func() any { return m.Vec2Length(u) },
				func() any { return m.Vec2Distance(u, v) },
				func() any { return m.Vec2DistanceSq(u, v) },
				func() any { return m.Vec2Normalize(u) },
				func() any { return m.Vec2Rotate(u, c) },
				func() any { return m.Vec2Perp(u) },
				func() any { return m.Vec2Dot(u, v) },
				func() any { return m.Vec2Cross(u, v) },
			} {
				r.Checksum.addFixed(call)
			}
		}
		runs = append(runs, r)
	}
	checkVectors(t, "fixed-runs.json", runs)
}

// addFixed adds a result as float64s, or an error without its digits, which the languages write differently past 2^53.
func (c *checksum) addFixed(call func() any) {
	defer func() {
		if cause := recover(); cause != nil {
			for _, letter := range cause.(fixed.Error) {
				if letter < '0' || letter > '9' {
					c.addWord(uint32(letter))
				}
			}
		}
	}()
	switch result := call().(type) {
	case int64:
		c.addF64(float64(result))
	case float64:
		c.addF64(result)
	case fixed.Vec2:
		c.addF64(float64(result.X))
		c.addF64(float64(result.Y))
	}
}
