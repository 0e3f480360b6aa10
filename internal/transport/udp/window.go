package udp

const (
	// windowSize is how many of the newest counters are remembered.
	windowSize = 256
	wordBits   = 64
)

// A window rebuilds counters from their low 16 bits, and refuses repeats.
type window struct {
	next uint64 // one past the highest counter marked
	seen [windowSize / wordBits]uint64
}

// expand returns the counter nearest to next that ends in low, and whether it
// is neither marked nor too old to tell.
func (w *window) expand(low uint16) (counter uint64, fresh bool) {
	ahead := int16(low - uint16(w.next))
	if ahead >= 0 {
		return w.next + uint64(ahead), true
	}
	age := uint64(-int64(ahead))
	if age > windowSize || age > w.next {
		return 0, false
	}
	counter = w.next - age
	word, bit := w.place(counter)
	return counter, *word&bit == 0
}

// mark records an authentic counter, and reports whether it is the highest yet.
func (w *window) mark(counter uint64) (newest bool) {
	if newest = counter >= w.next; newest {
		for i := range min(counter-w.next, windowSize) {
			word, bit := w.place(w.next + i)
			*word &^= bit
		}
		w.next = counter + 1
	}
	word, bit := w.place(counter)
	*word |= bit
	return newest
}

func (w *window) place(counter uint64) (word *uint64, bit uint64) {
	return &w.seen[counter%windowSize/wordBits], 1 << (counter % wordBits)
}
