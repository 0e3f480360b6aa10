// Package kcc has character controllers that give the same bits on every machine,
// and the same as the SDK's: a 2D platformer, a top-down mover, an aim step, and a
// 3D controller that can collide with a physics world. docs/movers.md is the manual.
//
// Y is up. Each call is one frame, so speeds are in world units a frame. A step
// changes no argument and allocates nothing. One that is given a bad value panics
// with an [Error], which a room treats as the hook's fault.
//
// All arithmetic is in float64, as the SDK's is. The 2D movers keep to integers
// within ±(2^53 - 1), where that is exact.
package kcc

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

const maxSafe = 1<<53 - 1

// Error is what a step panics with. The SDK throws a RangeError in the same words.
type Error string

func (e Error) Error() string { return string(e) }

// subject names a value in an error. It becomes text only then.
type subject struct {
	list  string // of the world or the options, if the value is in one
	index int
	field string
}

func named(field string) subject { return subject{field: field} }

func (s subject) dot(field string) subject { return subject{s.list, s.index, field} }

func (s subject) String() string {
	if s.list == "" {
		return s.field
	}
	return fmt.Sprintf("KCC %s[%d]%s", s.list, s.index, s.field)
}

func (s subject) refuse(rule string, value float64) {
	panic(Error(s.String() + " must be " + rule + ", got " + show(value)))
}

// show writes a number as JavaScript does.
func show(x float64) string {
	if math.IsInf(x, 0) {
		return strings.Replace(strings.TrimPrefix(fmt.Sprint(x), "+"), "Inf", "Infinity", 1)
	}
	if x != 0 && (math.Abs(x) < 1e-6 || math.Abs(x) >= 1e21) {
		return strings.Replace(strconv.FormatFloat(x, 'e', -1, 64), "e-0", "e-", 1)
	}
	return strconv.FormatFloat(plain(x), 'f', -1, 64)
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// fits says that a number is finite, and a safe integer if the mover is whole.
func fits(x float64, whole bool) bool {
	if whole {
		return math.Abs(x) <= maxSafe && float64(int64(x)) == x
	}
	return isFinite(x)
}

func (s subject) number(x float64, whole bool) float64 {
	if !fits(x, whole) {
		s.refuseNumber(x, whole)
	}
	return x
}

func (s subject) refuseNumber(x float64, whole bool) {
	switch {
	case !whole:
		panic(Error(s.String() + " must be a finite number"))
	case isFinite(x) && x == math.Trunc(x):
		s.refuse("within ±9007199254740991", x)
	}
	s.refuse("an integer", x)
}

func integer(name string, n int) float64 {
	if int64(n) > maxSafe || int64(n) < -maxSafe {
		named(name).refuseNumber(float64(n), true)
	}
	return float64(n)
}

func finite(name string, x float64) float64 { return named(name).number(x, false) }

func (s subject) count(n, least int) int {
	if n < least || int64(n) > maxSafe {
		s.refuse("an integer >= "+strconv.Itoa(least), float64(n))
	}
	return n
}

func between(name string, n, least, most int) int {
	if n < least || n > most {
		named(name).refuse(fmt.Sprintf("an integer from %d to %d", least, most), float64(n))
	}
	return n
}

// amount is an option that is not negative, or else its default.
func amount[T int | float64](name string, given *T, usual float64) float64 {
	if given == nil {
		return usual
	}
	if n, whole := any(*given).(int); whole {
		named(name).count(n, 0)
	} else if finite(name, float64(*given)) < 0 {
		named(name).refuse(">= 0", float64(*given))
	}
	return float64(*given)
}

func orElse[T any](given *T, usual T) T {
	if given == nil {
		return usual
	}
	return *given
}

// clamp keeps x itself unless it is outside.
func clamp(x, low, high float64) float64 {
	switch {
	case x < low:
		return low
	case x > high:
		return high
	}
	return x
}

// fold adds a word to a hash.
func fold(hash, word uint32) uint32 {
	hash = (hash ^ word) * 0x9e3779b1
	return hash ^ hash>>15
}

// plain turns -0 into 0, which a room's hash would tell apart.
func plain(x float64) float64 {
	if x == 0 {
		return 0
	}
	return x
}
