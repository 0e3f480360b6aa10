package authority

import (
	"math"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/wire"
)

// A state packet is a header, then records in the order of their handles. A
// record that starts with a 1 is a delta for the next handle, with the baseline
// and mask of the delta before it. Any other starts with a 0 and one of these.
const (
	opEnd = iota
	opDelta
	opFull
	opRemove
	opBits = 2
)

// ownHandle always stands for the client's own body.
const ownHandle = 0

// A mask has a bit for each field of the table, and then these.
const (
	partKind = field.Count + iota
	partOwner
	partData
	partLaunch
	partCustom
	maskBits
	// commonBits are the fields that usually change. The rest take one bit when none has.
	commonBits = 8
	numberMask = 1<<field.Count - 1
)

const (
	// maxKinds is how many kinds travel to one client as numbers, from 1.
	maxKinds = 63
	// maxSendsPastBaseline is how many times an entity may be sent after its
	// baseline. A client keeps more versions than that, and so has the baseline.
	maxSendsPastBaseline = 64
	// maxReckonTicks is the oldest baseline whose velocity predicts a position.
	maxReckonTicks = 64
)

func writeMask(w *wire.Writer, mask uint32) {
	w.Low(int(mask), commonBits)
	if w.Bool(mask>>commonBits != 0) {
		w.Low(int(mask>>commonBits), maskBits-commonBits)
	}
}

func readMask(r *wire.Reader) uint32 {
	mask := r.Bits(commonBits)
	if r.Bool() {
		mask |= r.Bits(maskBits-commonBits) << commonBits
	}
	return uint32(mask)
}

// writeName writes a text that is often a player's id.
func writeName(w *wire.Writer, name string) {
	if n := playerNumber(name); w.Bool(n > 0) {
		w.Uint(n - 1)
	} else {
		w.Text(name)
	}
}

func readName(r *wire.Reader) string {
	if r.Bool() {
		return netcode.PlayerID(r.Uint() + 1)
	}
	return r.Text(field.MaxName)
}

func writeSigned(w *wire.Writer, n int) { w.Uint(n<<1 ^ n>>63) }

func readSigned(r *wire.Reader) int {
	zigzag := r.Uint()
	return zigzag>>1 ^ -(zigzag & 1)
}

// grid is the step of each field as it travels, or 0 where it travels exactly.
type grid [field.Count]float64

func gridOf(precision float64) (g grid) {
	for i, f := range field.Table {
		g[i] = f.Unit.Step(precision)
	}
	return g
}

// word is a stored field as it travels.
func (g *grid) word(i int, stored uint32) (word uint32, fits bool) {
	if g[i] == 0 {
		return stored, true
	}
	steps, fits := wire.Quantise(math.Float32frombits(stored), g[i])
	return uint32(steps), fits
}

// stored turns words as they travelled into fields.
func (g *grid) stored(words *field.Words) (fields field.Words) {
	for i, word := range words {
		if fields[i] = word; g[i] != 0 {
			fields.SetFloat(i, wire.Dequantise(int32(word), g[i]))
		}
	}
	return fields
}

// isRaw says whether a full record has a field as its 32 bits, and not as a delta from 0.
func (g *grid) isRaw(i int) bool { return g[i] == 0 && field.Table[i].Unit != field.Bits }

// expected is what a field's delta is taken from: its baseline, which for a
// quantised position has moved on at the baseline's velocity.
func (g *grid) expected(i int, base *field.Words, age, tickHz int) uint32 {
	if i >= field.Axes || g[i] == 0 || age > maxReckonTicks {
		return base[i]
	}
	return base[i] + uint32(int(int32(base[field.VX+i]))*age/tickHz)
}
