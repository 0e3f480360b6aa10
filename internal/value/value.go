// Package value is the canonical encoding of plain data. A room's snapshot, an
// event's data and a command's data are each one value. Equal data gives equal
// bytes in every language, so the bytes can be hashed and compared.
package value

import "hash/crc32"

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
