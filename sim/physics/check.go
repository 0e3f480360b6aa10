package physics

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// The limits of what is given to a world.
const (
	maxSlots   = 16384 // bodies, and joints
	maxIDBytes = 64
	maxSamples = 1025 // along one side of a heightfield
	maxPlace   = 1e6  // m
	minSize    = 1e-3 // m
	maxSize    = 1e5  // m
	maxSpeed   = 500  // m/s
	maxSpin    = 200  // rad/s
	maxAmount  = 1e12 // of an impulse, a direction or a distance
)

// checker keeps the first thing that is wrong with a call's arguments.
type checker struct {
	planar bool
	err    error
}

func (c *checker) refuse(format string, args ...any) {
	if c.err == nil {
		c.err = fmt.Errorf("physics: "+format, args...)
	}
}

// show writes a number as JavaScript does.
func show(x float64) string {
	switch size := math.Abs(x); {
	case x == 0:
		return "0"
	case math.IsInf(x, 0):
		return strings.NewReplacer("+", "", "Inf", "Infinity").Replace(fmt.Sprint(x))
	case size < 1e-6 || size >= 1e21:
		return strings.Replace(strconv.FormatFloat(x, 'e', -1, 64), "e-0", "e-", 1)
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}

func (c *checker) part(name, part string, x, lo, hi float64) float64 {
	if !(x >= lo && x <= hi) {
		c.refuse("%s%s must be a number from %s to %s, got %s", name, part, show(lo), show(hi), show(x))
	}
	return x
}

func (c *checker) number(name string, x, lo, hi float64) float64 { return c.part(name, "", x, lo, hi) }

func (c *checker) integer(name string, x, lo, hi int) int {
	if x < lo || x > hi {
		c.refuse("%s must be an integer from %d to %d, got %d", name, lo, hi, x)
	}
	return x
}

// flat refuses a part that would leave a 2D world's plane.
func (c *checker) flat(name, part string, x float64) {
	if c.planar && x != 0 {
		c.refuse("%s%s must be 0 in a 2D world, got %s", name, part, show(x))
	}
}

func (c *checker) parts(name string, a Vec3, most float64) Vec3 {
	return Vec3{c.part(name, ".x", a.X, -most, most), c.part(name, ".y", a.Y, -most, most), c.part(name, ".z", a.Z, -most, most)}
}

func (c *checker) vector(name string, a Vec3, most float64) Vec3 {
	c.parts(name, a, most)
	c.flat(name, ".z", a.Z)
	return a
}

// axial checks a vector that things turn about.
func (c *checker) axial(name string, a Vec3, most float64) Vec3 {
	c.parts(name, a, most)
	c.flat(name, ".x", a.X)
	c.flat(name, ".y", a.Y)
	return a
}

func (c *checker) heading(name string, a Vec3) Vec3 {
	if a.dot(a) < 1e-200 {
		c.refuse("%s must have a length", name)
	}
	return a.unit()
}

func (c *checker) rotation(q Quat) Quat {
	c.axial("rotation", Vec3{q.X, q.Y, q.Z}, maxAmount)
	c.number("rotation.w", q.W, -maxAmount, maxAmount)
	if q.square() < 1e-200 {
		return Quat{W: 1}
	}
	return q.unit()
}
