package codec

import (
	"math"
	"math/bits"
	"slices"

	"github.com/sametick/sametick/internal/wire"
)

const (
	orderBits = 5
	maxOrder  = 1<<orderBits - 1
	// maxElapsed is the most milliseconds that a position is predicted over.
	maxElapsed = 4000
	// travelDivisor turns the sum of two velocities, times milliseconds, into the
	// steps of position that their mean covers.
	travelDivisor = 2 * velocitySteps * 1000 / positionSteps
	// columnBits is the most that stands before a column's rows.
	columnBits = 3 + orderBits
)

// zeros is the baseline of a full update. Nothing writes to it.
var zeros [MaxWords]int32

// span is the values that a word may take.
type span struct{ least, most int32 }

// width is the bits of the largest difference within the span.
func (s span) width() int { return min(32, bits.Len64(2*uint64(int64(s.most)-int64(s.least)))) }

func poseSpan(word int) span {
	switch {
	case word < indexWord:
		return span{math.MinInt32, math.MaxInt32}
	case word == indexWord:
		return span{0, 3}
	}
	return span{-maxComponent, maxComponent}
}

func (g Group) span(column int) span {
	switch {
	case column >= g.poseColumn():
		return poseSpan(column - g.poseColumn())
	case column == disabledColumn:
		return span{0, 1}
	}
	return span{-maxVelocityWord, maxVelocityWord}
}

func (s span) holds(words []int32) bool {
	for _, word := range words {
		if word < s.least || word > s.most {
			return false
		}
	}
	return true
}

// Valid says whether every word is within its range, as Dequantise and Encode need.
func (g Group) Valid(words []int32) bool {
	if g.Kind == Bodies {
		for i := range poseWords {
			if !poseSpan(i).holds(words[i : i+1]) {
				return false
			}
		}
		if !(span{0, math.MaxUint8}).holds(words[jumpsWord:headWords]) {
			return false
		}
	}
	for c := range g.columns() {
		if !g.span(c).holds(g.column(words, c)) {
			return false
		}
	}
	return true
}

// mostBits is what a column may take. Its plainest coding never takes more.
func (g Group) mostBits(column int) int { return columnBits + g.Rows*(g.span(column).width()+2) }

// MaxBits is the most that Encode writes for this group.
func (g Group) MaxBits() int {
	const longestDelta = 36
	total := 1 + g.head()*longestDelta
	for c := range g.columns() {
		total += g.mostBits(c)
	}
	return total
}

// axisOf says which axis of the bodies' positions a column is, if any.
func (g Group) axisOf(column int) (axis int, ok bool) {
	axis = column - bodyPoseColumn
	return axis, g.Kind == Bodies && axis >= 0 && axis < 3
}

// travel fills out with how far each body's offset from the root moves along an
// axis, at the mean of its old and new velocities.
func (g Group) travel(out, words, base []int32, axis, elapsed int) {
	was, is := g.column(base, axis), g.column(words, axis)
	time, root := int64(min(elapsed, maxElapsed)), words[axis]-base[axis]
	for i := range out {
		out[i] = int32((unpackVelocity(was[i])+unpackVelocity(is[i]))*time/travelDivisor) - root
	}
}

func zigzag(d int32) uint32 { return uint32(d<<1 ^ d>>31) }

// coding is one way to write a column.
type coding struct {
	travelled bool // less what the velocities predict
	chained   bool // less the row before
	order     int  // how many low bits of each row are written plainly
}

// weigh picks the cheaper way to write residuals. Its cost is the bits of their sizes.
func weigh(residuals []int32) (c coding, cost int) {
	var chained int
	var previous int32
	for _, r := range residuals {
		cost += bits.Len32(zigzag(r))
		chained += bits.Len32(zigzag(r - previous))
		previous = r
	}
	c.chained, cost = chained < cost, min(cost, chained)
	c.order = min(cost/len(residuals), maxOrder)
	return c, cost
}

func (c coding) write(w *wire.Writer, position bool, residuals []int32) {
	if position {
		w.Bool(c.travelled)
	}
	w.Bool(c.chained)
	w.Low(c.order, orderBits)
	var previous int32
	for _, r := range residuals {
		z := uint64(zigzag(r - previous))
		w.Uint(int(z >> c.order))
		w.Bits(z&(1<<c.order-1), c.order)
		if c.chained {
			previous = r
		}
	}
}

// Encode writes words against a baseline that is elapsed milliseconds older, or against none.
func (g Group) Encode(w *wire.Writer, words, base []int32, elapsed int) {
	if base == nil {
		base = zeros[:len(words)]
	}
	if !w.Bool(!slices.Equal(words, base)) {
		return
	}
	for i := range g.head() {
		w.Delta(uint32(words[i]), uint32(base[i]))
	}
	var scratch [2][maxAnchorRows]int32
	plain, travelled := scratch[0][:g.Rows], scratch[1][:g.Rows]
	for c := range g.columns() {
		was, start, changes := g.column(base, c), w.Len(), int32(0)
		for i, word := range g.column(words, c) {
			plain[i] = word - was[i]
			changes |= plain[i]
		}
		if !w.Bool(changes != 0) {
			continue
		}
		residuals := plain
		best, cost := weigh(plain)
		axis, position := g.axisOf(c)
		if position {
			g.travel(travelled, words, base, axis, elapsed)
			for i := range travelled {
				travelled[i] = plain[i] - travelled[i]
			}
			if other, less := weigh(travelled); less < cost {
				best, residuals = other, travelled
				best.travelled = true
			}
		}
		if best.write(w, position, residuals); w.Len()-start > g.mostBits(c) {
			w.Truncate(start + 1)
			coding{order: min(g.span(c).width(), maxOrder)}.write(w, position, plain)
		}
	}
}

// Decode reads what Encode wrote into words. It takes the same bits whatever the
// baseline, so a record that cannot be used can still be stepped over.
func (g Group) Decode(r *wire.Reader, words, base []int32, elapsed int) {
	if base == nil {
		base = zeros[:len(words)]
	}
	if copy(words, base); !r.Bool() {
		return
	}
	for i := range g.head() {
		words[i] += int32(r.Delta())
	}
	var scratch [maxAnchorRows]int32
	for c := range g.columns() {
		if !r.Bool() {
			continue
		}
		predicted := zeros[:g.Rows]
		if axis, position := g.axisOf(c); position && r.Bool() {
			predicted = scratch[:g.Rows]
			g.travel(predicted, words, base, axis, elapsed)
		}
		chained, order := r.Bool(), r.Low(orderBits)
		column, previous := g.column(words, c), int32(0)
		for i := range column {
			high := uint64(r.Uint())
			if high>>(32-order) != 0 {
				r.Fail()
			}
			z := uint32(high<<order | r.Bits(order))
			residual := previous + int32(z>>1^-(z&1))
			if column[i] += predicted[i] + residual; chained {
				previous = residual
			}
		}
	}
}
