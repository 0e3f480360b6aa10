package conformance

import (
	"fmt"
	"math"
)

// stream is the random source of README.md, which any language can mirror in a few lines. It must not start at 0.
type stream uint32

func (s *stream) word() uint32 {
	*s ^= *s << 13
	*s ^= *s >> 17
	*s ^= *s << 5
	return uint32(*s)
}

// within draws evenly from ±limit, with more random bits than a float64 holds.
func (s *stream) within(limit float64) float64 {
	high, low := float64(int32(s.word())), float64(s.word())
	return float64((high + float64(low*0x1p-32)) * 0x1p-31 * limit)
}

// anyF64 and anyF32 draw every bit, so they reach every size, and NaN.
func (s *stream) anyF64() float64 {
	return math.Float64frombits(uint64(s.word())<<32 | uint64(s.word()))
}

func (s *stream) anyF32() float32 { return math.Float32frombits(s.word()) }

// checksum folds the results of a long run into a word. It starts at 0.
type checksum uint32

func (c *checksum) addWord(word uint32) {
	*c = (*c ^ checksum(word)) * 0x9e3779b1
	*c ^= *c >> 15
}

func (c *checksum) addF32(x float32) { c.addWord(f32(x).bits()) }

func (c *checksum) addF64(x float64) {
	bits := f64(x).bits()
	c.addWord(uint32(bits >> 32))
	c.addWord(uint32(bits))
}

func (c checksum) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%08x", uint32(c)), nil }
