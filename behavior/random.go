package behavior

import "unicode/utf16"

func mix(x uint32) uint32 {
	x = (x ^ x>>16) * 0x85ebca6b
	x = (x ^ x>>13) * 0xc2b2ae35
	return x ^ x>>16
}

// seedOf depends on who a stream is for and when, and not on what else the scene holds.
func seedOf(round uint32, frame int, entity, use string) uint32 {
	const prime = 0x01000193
	seed := mix(round ^ mix(uint32(frame)))
	var units [2]uint16 // as the SDK counts characters
	for _, part := range [...]string{entity, "\x00", use} {
		for _, r := range part {
			for _, unit := range utf16.AppendRune(units[:0], r) {
				seed = (seed ^ uint32(unit)) * prime
			}
		}
	}
	return mix(seed)
}

// Random returns the next number of the instance's own stream, from 0 up to but not including 1.
func (v *Services) Random() float64 {
	const golden = 0x9e3779b9
	h := v.stage.actor.header()
	h.Draws++
	// The seed goes in twice, so that no stream is another one shifted.
	return float64(float64(mix(mix(h.Seed+h.Draws*golden)^h.Seed)) / (1 << 32))
}
