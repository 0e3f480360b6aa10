// Package splice describes new bytes in terms of old ones that the reader has,
// so that a small change to a large document costs a few bytes.
//
// A patch is a list of steps. Each is a count and that many new bytes; then a
// count of bytes to copy from the old and, if that is not 0, where from: a signed
// distance from the end of the last copy plus the step's new bytes. All are varints.
package splice

import (
	"encoding/binary"
	"errors"
)

const (
	// word is the shortest run that is copied.
	word = 8
	// drift is how far a changed number can shift what follows it.
	drift = 8
	// lostAfter new bytes in a row, the old are searched from end to end.
	lostAfter = 16
	indexBits = 13
)

// Differ makes patches. It keeps its index between uses, and so allocates once.
type Differ struct {
	index   []int32 // one more than where a word of the old starts, by its hash
	indexed bool
}

// Append adds the patch that turns old into next. It takes linear time.
func (d *Differ) Append(patch, old, next []byte) []byte {
	d.indexed = false
	done, expected := 0, 0 // in next, and in old
	for at := 0; at+word <= len(next); {
		from, found := d.find(old, load(next, at), expected+at-done, at-done >= lostAfter)
		if !found {
			at++
			continue
		}
		for at > done && from > 0 && next[at-1] == old[from-1] {
			at, from = at-1, from-1
		}
		length := shared(old[from:], next[at:])
		patch = append(binary.AppendUvarint(patch, uint64(at-done)), next[done:at]...)
		patch = binary.AppendVarint(binary.AppendUvarint(patch, uint64(length)), int64(from-(expected+at-done)))
		at += length
		done, expected = at, from+length
	}
	if done < len(next) {
		patch = append(append(binary.AppendUvarint(patch, uint64(len(next)-done)), next[done:]...), 0)
	}
	return patch
}

func load(b []byte, at int) uint64 { return binary.LittleEndian.Uint64(b[at:]) }

func hash(w uint64) uint64 { return w * 0x9e3779b97f4a7c15 >> (64 - indexBits) }

// find looks for a word in old: near where it is expected, and anywhere if lost.
func (d *Differ) find(old []byte, w uint64, expected int, lost bool) (from int, found bool) {
	for i := range 2*drift + 1 {
		if from = expected + (i+1)/2*(1-i&1*2); from >= 0 && from+word <= len(old) && load(old, from) == w {
			return from, true
		}
	}
	if !lost || len(old) < word {
		return 0, false
	}
	if !d.indexed {
		if clear(d.index); d.index == nil {
			d.index = make([]int32, 1<<indexBits)
		}
		for at := 0; at+word <= len(old); at += word {
			d.index[hash(load(old, at))] = int32(at + 1)
		}
		d.indexed = true
	}
	from = int(d.index[hash(w)]) - 1
	return from, from >= 0 && load(old, from) == w
}

// shared is the length of the start that a and b have in common.
func shared(a, b []byte) (n int) {
	most := min(len(a), len(b))
	for n+word <= most && load(a, n) == load(b, n) {
		n += word
	}
	for n < most && a[n] == b[n] {
		n++
	}
	return n
}

// ErrMalformed is a patch that does not fit its old bytes, or gives too many new ones.
var ErrMalformed = errors.New("a bad patch")

// Apply returns the new bytes, of which there may be at most limit.
func Apply(old, patch []byte, limit int) ([]byte, error) {
	next, expected := make([]byte, 0, len(old)), 0
	count := func() (n int, ok bool) {
		v, size := binary.Uvarint(patch)
		if size <= 0 || v > uint64(limit-len(next)) {
			return 0, false
		}
		patch = patch[size:]
		return int(v), true
	}
	for len(patch) > 0 {
		fresh, ok := count()
		if !ok || fresh > len(patch) {
			return nil, ErrMalformed
		}
		next, patch, expected = append(next, patch[:fresh]...), patch[fresh:], expected+fresh
		length, ok := count()
		if !ok {
			return nil, ErrMalformed
		}
		if length == 0 {
			continue
		}
		distance, size := binary.Varint(patch)
		if size <= 0 || distance < int64(-expected) || distance > int64(len(old)-length-expected) {
			return nil, ErrMalformed
		}
		from := expected + int(distance)
		next, patch, expected = append(next, old[from:from+length]...), patch[size:], from+length
	}
	return next, nil
}
