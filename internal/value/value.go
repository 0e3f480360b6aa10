// Package value is the canonical encoding of plain data. A room's snapshot, an
// event's data and a command's data are each one value. Equal data gives equal
// bytes in every language, so the bytes can be hashed and compared.
package value

import (
	"errors"
	"fmt"
	"hash/crc32"
	"strings"
)

// tag is the first byte of a value.
type tag byte

const (
	tagNull tag = iota
	tagFalse
	tagTrue
	tagUint    // varint n
	tagNegInt  // varint n, for -1-n
	tagFloat32 // a number that is no safe integer, and is exact in 32 bits
	tagFloat64
	tagString // varint length, bytes
	tagArray  // varint count, values
	tagObject // varint count, then a key and a value each
	tagMap    // varint count, then two values each
	tagBytes  // varint length, bytes
)

const (
	// maxSafeInt is where float64 stops holding every integer. Go's 64-bit
	// integers pass it, and keep their integer tags.
	maxSafeInt = 1<<53 - 1
	quietNaN   = 0x7fc00000
	// maxPathShown keeps the path through a cycle readable.
	maxPathShown = 8
	// maxKeyGrowth is how many bytes of numbered keys a value may stand for, for
	// each of its own. It keeps the work on a parsed value linear in its size.
	maxKeyGrowth = 64
	keysTooLong  = "repeats keys that are too long; shorten them"
)

// How deep values may nest.
const (
	MessageDepth = 32
	StateDepth   = 1000
)

// Handle marks a struct that stands for something of the engine's. A struct with
// a field of this type is not plain data.
type Handle struct{}

// Typed holds a pointer in state whose type is known only at run time. A restore
// takes that type from the pointer that its target already holds.
type Typed any

// Hash digests an encoding as two 32-bit checksums with different polynomials,
// which are cheap in hardware and small in JavaScript.
func Hash(encoded []byte) uint64 {
	return uint64(crc32.ChecksumIEEE(encoded))<<32 | uint64(crc32.Checksum(encoded, crc32.MakeTable(crc32.Castagnoli)))
}

// pathError is a problem with one part of a value.
type pathError struct {
	reversed []string // steps from that part out to the whole
	problem  string
	tooLong  bool
	live     bool
}

// TooLong says whether an error is that of a value past an Encoder's Limit.
func TooLong(err error) bool {
	problem, ok := errors.AsType[*pathError](err)
	return ok && problem.tooLong
}

// Livef is a Writer's error for a handle, or another object of the engine's that no snapshot can hold.
func Livef(format string, args ...any) error { return livef(format, args...) }

func livef(format string, args ...any) *pathError {
	return &pathError{problem: fmt.Sprintf(format, args...), live: true}
}

// Refused says which part of a value an Encoder's error is about, as its text spells the path,
// and whether that part is live. The path is empty for the whole value, and for any other error.
func Refused(err error) (path string, live bool) {
	if problem, ok := errors.AsType[*pathError](err); ok {
		return problem.path(), problem.live
	}
	return "", false
}

func problemf(format string, args ...any) *pathError {
	return &pathError{problem: fmt.Sprintf(format, args...)}
}

func (e *pathError) inField(name string) *pathError {
	e.reversed = append(e.reversed, "."+name)
	return e
}

func (e *pathError) inItem(key any) *pathError {
	e.reversed = append(e.reversed, fmt.Sprintf("[%v]", key))
	return e
}

// err keeps a nil *pathError from becoming a non-nil error.
func (e *pathError) err() error {
	if e == nil {
		return nil
	}
	return e
}

func (e *pathError) path() string {
	var path strings.Builder
	for i := range min(len(e.reversed), maxPathShown) {
		path.WriteString(e.reversed[len(e.reversed)-1-i])
	}
	if len(e.reversed) > maxPathShown {
		path.WriteString("…")
	}
	return strings.TrimPrefix(path.String(), ".")
}

func (e *pathError) Error() string {
	if len(e.reversed) == 0 {
		return "the value " + e.problem
	}
	return fmt.Sprintf("field %s %s", e.path(), e.problem)
}
