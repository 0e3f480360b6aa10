package wire

// Reader unpacks what a Writer packed. After any bad or missing bits it yields
// zeros and is no longer OK, so a decoder checks once, at its end.
type Reader struct {
	buf    []byte
	at     int // bits
	failed bool
}

// NewReader reads from buf, which it does not copy.
func NewReader(buf []byte) Reader { return Reader{buf: buf} }

// OK says whether everything so far was there and made sense.
func (r *Reader) OK() bool { return !r.failed }

// Done says whether all was well and only padding is left.
func (r *Reader) Done() bool { return !r.failed && len(r.buf)*8-r.at < 8 }

// Fail marks the input as bad.
func (r *Reader) Fail() { r.failed = true }

// Bits reads n bits, for n up to 56.
func (r *Reader) Bits(n int) uint64 {
	if r.failed || r.at+n > len(r.buf)*8 {
		r.failed = true
		return 0
	}
	v := load(r.buf, r.at, n)
	r.at += n
	return v
}

// Low reads n bits as an int.
func (r *Reader) Low(n int) int { return int(r.Bits(n)) }

// Bool reads one bit.
func (r *Reader) Bool() bool { return r.Bits(1) == 1 }

// Uint reads what Writer.Uint wrote.
func (r *Reader) Uint() int {
	n := 0
	for !r.failed && !r.Bool() {
		n++
	}
	return r.number(n)
}

// Long reads what Writer.Long wrote.
func (r *Reader) Long() int { return r.number(r.Low(longSizeBits)) }

func (r *Reader) number(n int) int {
	if r.failed || n >= maxNumberBits {
		r.failed = true
		return 0
	}
	return (1<<n | r.Low(n)) - 1
}

// Delta reads what Writer.Delta wrote: the amount to add to the base, wrapping.
func (r *Reader) Delta() uint32 {
	size := 0
	for size < lastDelta && r.Bool() {
		size++
	}
	zigzag := uint32(r.Bits(deltaWidth(size)))
	return zigzag>>1 ^ -(zigzag & 1)
}

// Text reads a text of at most limit bytes.
func (r *Reader) Text(limit int) string {
	n := r.Uint()
	if n > limit || r.at+8*n > len(r.buf)*8 {
		r.failed = true
		return ""
	}
	text := make([]byte, n)
	for i := range text {
		text[i] = byte(r.Bits(8))
	}
	return string(text)
}

// Rest returns the bytes after the one being read.
func (r *Reader) Rest() []byte { return r.buf[(r.at+7)/8:] }

// Expand returns the counter nearest to near whose low n bits are low.
func Expand(low, n, near int) int {
	half := 1 << (n - 1)
	return near + (low-near+half)&(2*half-1) - half
}
