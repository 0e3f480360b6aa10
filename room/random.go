package room

import "math/bits"

// stream is xoshiro128**, chosen because JavaScript has 32-bit arithmetic.
type stream [4]uint32

// newStream spreads a seed over the state with a bijective mixer, so no seed
// gives the all-zero state and no two seeds give the same one.
func newStream(seed uint64) (s stream) {
	const golden = 0x9e3779b9
	carry := uint32(0)
	for i := range s {
		x := uint32(seed>>(32*(i&1))) + golden*uint32(i+1) + carry
		x = (x ^ x>>16) * 0x85ebca6b
		x = (x ^ x>>13) * 0xc2b2ae35
		s[i] = x ^ x>>16
		carry = s[i]
	}
	return s
}

func (s *stream) next() uint32 {
	result, shifted := bits.RotateLeft32(s[1]*5, 7)*9, s[1]<<9
	s[2] ^= s[0]
	s[3] ^= s[1]
	s[1] ^= s[2]
	s[0] ^= s[3]
	s[2] ^= shifted
	s[3] = bits.RotateLeft32(s[3], 11)
	return result
}

// Random returns the next number of the room's seeded stream, from 0 up to but not including 1.
func (ctx *Ctx) Random() float64 { return float64(float64(ctx.room.random.next()) / (1 << 32)) }

// Between returns the next random number, from low up to but not including high.
func (ctx *Ctx) Between(low, high float64) float64 { return low + float64((high-low)*ctx.Random()) }
