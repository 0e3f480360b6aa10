// Package wire packs numbers and text into bits, least significant bit first,
// and quantises what need not travel exactly.
package wire

import (
	"encoding/binary"
	"math/bits"
)

const (
	// maxRun is the most bits that fit in a 64-bit word at any offset in a byte.
	maxRun = 56
	// maxNumberBits keeps every number exact in JavaScript.
	maxNumberBits = 52
	longSizeBits  = 6
	// deltaWidths holds the payload widths of the five sizes of a Delta, a byte
	// each from the lowest.
	deltaWidths = 2 | 8<<8 | 14<<16 | 22<<24 | 32<<32
	lastDelta   = 4
)

// Writer packs bits into a buffer that it keeps between uses.
type Writer struct {
	buf []byte
	at  int // bits
}

// Len is how many bits have been written.
func (w *Writer) Len() int { return w.at }

// Truncate forgets all but the first n bits.
func (w *Writer) Truncate(n int) { w.at = n }

// Bytes returns what was written, padded with zeros. It is valid until the next write.
func (w *Writer) Bytes() []byte {
	w.Bits(0, 0)
	return w.buf[:(w.at+7)/8]
}

// Bits writes v, which must fit in n bits, for n up to 56.
func (w *Writer) Bits(v uint64, n int) {
	i, used := w.at>>3, uint(w.at&7)
	if i+8 > len(w.buf) {
		w.grow()
	}
	tail := w.buf[i : i+8]
	binary.LittleEndian.PutUint64(tail, uint64(tail[0])&(1<<used-1)|v<<used)
	w.at += n
}

func (w *Writer) grow() { w.buf = append(w.buf, make([]byte, len(w.buf)+64)...) }

// Low writes the low n bits of a counter.
func (w *Writer) Low(v, n int) { w.Bits(uint64(v)&(1<<n-1), n) }

// Bool writes one bit, and returns it so that an optional part reads as one `if`.
func (w *Writer) Bool(on bool) bool {
	var bit uint64
	if on {
		bit = 1
	}
	w.Bits(bit, 1)
	return on
}

// Uint writes a number that is usually small: 0 takes one bit, and each
// doubling takes two more.
func (w *Writer) Uint(v int) {
	n := bits.Len64(uint64(v+1)) - 1
	if 2*n+1 <= maxRun { // the top bit moves down, to end the run of zeros
		w.Bits((uint64(v+1)^1<<n)<<(n+1)|1<<n, 2*n+1)
		return
	}
	w.Bits(1<<n, n+1)
	w.Low(v+1, n)
}

// Long writes a number that is usually large: its size, then its bits.
func (w *Writer) Long(v int) {
	n := bits.Len64(uint64(v+1)) - 1
	w.Low(n, longSizeBits)
	w.Low(v+1, n)
}

// Delta writes a word as its wrapping difference from one that the reader has.
func (w *Writer) Delta(word, base uint32) {
	d := int32(word - base)
	zigzag := uint64(uint32(d<<1 ^ d>>31))
	for size := range lastDelta {
		if width := deltaWidth(size); zigzag < 1<<width {
			w.Bits(1<<size-1|zigzag<<(size+1), size+1+width)
			return
		}
	}
	w.Bits(1<<lastDelta-1|zigzag<<lastDelta, lastDelta+deltaWidth(lastDelta))
}

func deltaWidth(size int) int { return int(uint64(deltaWidths) >> (8 * size) & 0xff) }

// Text writes a length and that many bytes.
func (w *Writer) Text(s string) {
	w.Uint(len(s))
	for i := range len(s) {
		w.Bits(uint64(s[i]), 8)
	}
}

// Copy appends the bits of another writer from one position up to another.
func (w *Writer) Copy(source *Writer, from, to int) {
	for from < to {
		n := min(to-from, maxRun)
		w.Bits(load(source.buf, from, n), n)
		from += n
	}
}

// load returns the n bits at a position that lies inside buf.
func load(buf []byte, at, n int) uint64 {
	var word uint64
	if tail := buf[at>>3:]; len(tail) >= 8 {
		word = binary.LittleEndian.Uint64(tail)
	} else {
		for i, b := range tail {
			word |= uint64(b) << (8 * i)
		}
	}
	return word >> (at & 7) & (1<<n - 1)
}
