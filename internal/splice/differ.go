package splice

import "encoding/binary"

const (
	// word is the shortest run that is copied.
	word = 8
	// drift is how far a changed number can shift what follows it.
	drift = 8
	// block is the length of the pieces of the old that can be found anywhere. It is
	// long enough to tell one item of a list from the next.
	block     = 32
	indexBits = 13
)

// Differ makes patches. It keeps its index between uses, and so allocates once.
type Differ struct {
	old, next []byte
	index     []int32 // one more than where a block of the old starts, by its hash
	indexed   bool
	// work counts the bytes compared and hashed, which is what takes time.
	work int
}

// run is next[at:end], which the old has at shift bytes further on.
type run struct{ at, end, shift int }

// Append adds the patch that turns old into next. It takes linear time.
func (d *Differ) Append(patch, old, next []byte) []byte {
	d.old, d.next, d.indexed, d.work = old, next, false, 0
	done, shift := 0, 0
	for at := 0; at+word <= len(next); {
		r := d.near(at, shift)
		if r.end == at && at-done >= word {
			if far, found := d.lookUp(at); found {
				r = d.runAt(at, far)
			}
		}
		if r.end < at+word {
			at++
			continue
		}
		r = d.furthest(r)
		for r.at > done && r.at+r.shift > 0 && next[r.at-1] == old[r.at+r.shift-1] {
			r.at--
		}
		patch = append(binary.AppendUvarint(patch, uint64(r.at-done)), next[done:r.at]...)
		patch = binary.AppendVarint(binary.AppendUvarint(patch, uint64(r.end-r.at)), int64(r.shift-shift))
		at, done, shift = r.end, r.end, r.shift
	}
	if done < len(next) {
		patch = append(append(binary.AppendUvarint(patch, uint64(len(next)-done)), next[done:]...), 0)
	}
	d.old, d.next = nil, nil
	return patch
}

// near returns the longest run of a word or more whose shift is about the last one's, or an empty one.
func (d *Differ) near(at, shift int) run {
	best, w := run{at: at, end: at}, load(d.next, at)
	d.work += (2*drift + 1) * word
	for i := 0; i <= 2*drift && best.end < len(d.next); i++ {
		s := shift + (i+1)/2*(1-i&1*2)
		if from := at + s; from >= 0 && from+word <= len(d.old) && load(d.old, from) == w {
			if r := d.runAt(at, s); r.end > best.end {
				best = r
			}
		}
	}
	return best
}

// furthest returns a run with the same start that goes on past where r ends, or r.
// The items of a list look alike, so after one is added or removed, r may be
// following the wrong item. The blocks that hold the byte where it fails tell.
func (d *Differ) furthest(r run) run {
	for at, end := max(0, r.end-block+1), r.end; at <= end && r.end < len(d.next); at++ {
		if shift, found := d.lookUp(at); found && r.at+shift >= 0 {
			if other := d.runAt(r.at, shift); other.end > r.end {
				r = other
			}
		}
	}
	return r
}

// lookUp finds the shift at which the old has the block that starts at a place in next.
func (d *Differ) lookUp(at int) (shift int, found bool) {
	if at+block > len(d.next) {
		return 0, false
	}
	if !d.indexed {
		if clear(d.index); d.index == nil {
			d.index = make([]int32, 1<<indexBits)
		}
		for from := 0; from+block <= len(d.old); from += block {
			d.index[d.hash(d.old[from:])] = int32(from + 1)
		}
		d.indexed = true
	}
	from := int(d.index[d.hash(d.next[at:])]) - 1
	return from - at, from >= 0 && [block]byte(d.old[from:]) == [block]byte(d.next[at:])
}

func (d *Differ) hash(b []byte) (h uint64) {
	d.work += block
	for at := 0; at < block; at += word {
		h = (h ^ h>>32 ^ load(b, at)) * 0x9e3779b97f4a7c15
	}
	return h >> (64 - indexBits)
}

// runAt follows a shift for as long as the bytes agree.
func (d *Differ) runAt(at, shift int) run {
	a, b, n := d.old[at+shift:], d.next[at:], 0
	most := min(len(a), len(b))
	for n+word <= most && load(a, n) == load(b, n) {
		n += word
	}
	for n < most && a[n] == b[n] {
		n++
	}
	d.work += n
	return run{at, at + n, shift}
}

func load(b []byte, at int) uint64 { return binary.LittleEndian.Uint64(b[at:]) }
