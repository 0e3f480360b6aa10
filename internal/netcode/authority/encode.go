package authority

import (
	"math"
	"math/bits"

	"github.com/sametick/sametick/internal/field"
)

// encoding is a record's fields, written once for all who share its baseline.
type encoding struct {
	baseline int // the tick; 0 for a full record
	manner   manner
	mask     uint32
	from, to int // bits of the world's scratch
}

// manner is how one client gets an entity.
type manner struct {
	exact bool
	owner bool // it gets the fields that are for the owner only
}

// encode returns an entity's fields against a baseline, or in full if that is 0 or forgotten.
func (w *world) encode(r *replica, baseline int, m manner) encoding {
	if r.encodedAt != w.tick {
		r.encodedAt, r.encodings = w.tick, r.encodings[:0]
	}
	for _, known := range r.encodings {
		if known.baseline == baseline && known.manner == m {
			return known
		}
	}
	base := r.versionAt(baseline)
	if base == nil && baseline != 0 {
		return w.encode(r, 0, m)
	}
	e := encoding{baseline: baseline, manner: m, from: w.scratch.Len()}
	g, now := &w.grid, r.versions.Back().words(m.exact)
	if m.exact {
		g = &w.whole
	}
	custom := w.customNews(r, baseline, m.owner)
	if custom != 0 {
		e.mask = 1 << partCustom
	}
	if base == nil {
		e.mask = w.writeFull(r, g, now, e.mask)
	} else {
		e.mask |= w.writeDelta(r, g, now, base.words(m.exact), baseline)
	}
	w.writeParts(r, e.mask, custom)
	e.to = w.scratch.Len()
	r.encodings = append(r.encodings, e)
	return e
}

// encodeLean returns an exact entity's fields against a baseline, but for its data.
func (w *world) encodeLean(r *replica, base *field.Words, baseline int, m manner) encoding {
	e := encoding{baseline: baseline, manner: m, from: w.scratch.Len()}
	e.mask = w.writeDelta(r, &w.whole, &r.versions.Back().stored, base, baseline) &^ (1 << partData)
	custom := w.customNews(r, baseline, m.owner)
	if custom != 0 {
		e.mask |= 1 << partCustom
	}
	w.writeParts(r, e.mask, custom)
	e.to = w.scratch.Len()
	return e
}

// customNews has a bit for each added field that a client lacks: one that changed
// after its baseline or, without one, that is not 0.
func (w *world) customNews(r *replica, baseline int, owner bool) (news uint32) {
	for i, c := range r.custom {
		if c.changedAt > baseline && (baseline > 0 || c.word != 0) && (owner || !w.specs[i].OwnerOnly) {
			news |= 1 << i
		}
	}
	return news
}

func differing(a, b []uint32) (mask uint32) {
	for i := range a {
		if a[i] != b[i] {
			mask |= 1 << i
		}
	}
	return mask
}

func (w *world) writeFull(r *replica, g *grid, now *field.Words, mask uint32) uint32 {
	out, defaults := &w.scratch, field.Defaults()
	if out.Bool(r.id == "") {
		out.Uint(playerNumber(r.shot.Player) - 1)
		out.Bool(r.shot.Command)
		out.Long(r.shot.Number)
		out.Uint(r.shot.Index)
	} else {
		writeName(out, r.id)
	}
	mask |= differing(now[:], defaults[:])
	for i, has := range [...]bool{r.owner != "", r.data != "", r.t0 > 0} {
		if has {
			mask |= 1 << (partOwner + i)
		}
	}
	writeMask(out, mask)
	for rest := mask & numberMask; rest != 0; rest &= rest - 1 {
		if i := bits.TrailingZeros32(rest); g.isRaw(i) {
			out.Bits(uint64(now[i]), 32)
		} else {
			out.Delta(now[i], 0)
		}
	}
	return mask
}

func (w *world) writeDelta(r *replica, g *grid, now, base *field.Words, baseline int) uint32 {
	mask := differing(now[:], base[:])
	for rest := mask; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros32(rest)
		w.scratch.Delta(now[i], g.expected(i, base, w.tick-baseline, w.tickHz))
	}
	for i, tick := range r.partChangedAt {
		if tick > baseline {
			mask |= 1 << (field.Count + i)
		}
	}
	return mask
}

func (w *world) writeParts(r *replica, mask, custom uint32) {
	out := &w.scratch
	if mask&(1<<partKind) != 0 {
		out.Text(r.kind)
	}
	if mask&(1<<partOwner) != 0 {
		writeName(out, r.owner)
	}
	if mask&(1<<partData) != 0 {
		out.Text(r.data)
	}
	if mask&(1<<partLaunch) != 0 {
		out.Uint(w.tick - r.t0)
		if out.Bool(r.g != 0) {
			out.Bits(uint64(math.Float32bits(r.g)), 32)
		}
		writeName(out, r.src)
	}
	for i := 0; custom != 0 && i < len(w.specs); i++ {
		switch {
		case !out.Bool(custom>>i&1 == 1):
		case w.specs[i].Int:
			out.Delta(r.custom[i].word, 0)
		default:
			out.Bits(uint64(r.custom[i].word), 32)
		}
	}
}
