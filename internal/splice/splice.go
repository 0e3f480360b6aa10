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
