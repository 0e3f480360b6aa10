package value

import (
	"encoding/binary"
	"math"
)

// Null writes null.
func (e *Encoder) Null() { e.buf = append(e.buf, byte(tagNull)) }

// Text writes a string.
func (e *Encoder) Text(s string) { e.text(tagString, s) }

// Bytes writes bytes.
func (e *Encoder) Bytes(b []byte) {
	e.head(tagBytes, uint64(len(b)))
	e.buf = append(e.buf, b...)
}

// Array starts an array. Its items follow.
func (e *Encoder) Array(items int) { e.head(tagArray, uint64(items)) }

// Map starts a map. A key and a value follow for each entry.
func (e *Encoder) Map(entries int) { e.head(tagMap, uint64(entries)) }

// Object starts an object. A Key and a value follow for each member.
func (e *Encoder) Object(members int) { e.head(tagObject, uint64(members)) }

func (e *Encoder) head(t tag, n uint64) { e.buf = binary.AppendUvarint(append(e.buf, byte(t)), n) }

func (e *Encoder) text(t tag, s string) {
	e.head(t, uint64(len(s)))
	e.buf = append(e.buf, s...)
}

// Key names the next member of an object.
func (e *Encoder) Key(name string) {
	if index, ok := e.keys[name]; ok {
		e.buf = binary.AppendUvarint(e.buf, uint64(index)<<1|1)
		e.repeated += len(name)
		return
	}
	e.keys[name] = len(e.keys)
	e.buf = append(binary.AppendUvarint(e.buf, uint64(len(name))<<1), name...)
}

// Bool writes a boolean.
func (e *Encoder) Bool(on bool) {
	t := tagFalse
	if on {
		t = tagTrue
	}
	e.buf = append(e.buf, byte(t))
}

func (e *Encoder) integer(n int64) {
	if n < 0 {
		e.head(tagNegInt, uint64(^n))
	} else {
		e.head(tagUint, uint64(n))
	}
}

// Number writes a number.
func (e *Encoder) Number(f float64) {
	switch {
	case f != f:
		e.buf = binary.LittleEndian.AppendUint32(append(e.buf, byte(tagFloat32)), quietNaN)
	case f == math.Trunc(f) && math.Abs(f) <= maxSafeInt && (f != 0 || !math.Signbit(f)):
		e.integer(int64(f))
	case math.IsInf(f, 0) || math.Abs(f) <= math.MaxFloat32 && float64(float32(f)) == f:
		e.buf = binary.LittleEndian.AppendUint32(append(e.buf, byte(tagFloat32)), math.Float32bits(float32(f)))
	default:
		e.buf = binary.LittleEndian.AppendUint64(append(e.buf, byte(tagFloat64)), math.Float64bits(f))
	}
}
