package collide

import (
	"encoding/binary"
	"errors"
	"math"
)

const (
	// maxQuarters keeps the code of a difference between two values within maxVarintBytes.
	maxQuarters    = 1 << 30
	maxVarintBytes = 5
)

var errDamaged = errors.New("world: the encoding is damaged")

// Encode returns the world in the compact and exact form that a server sends.
// It is all varints: the two counts, then each row's numbers. An even code is
// twice the zigzag of a change, in quarters, from that column's last such
// number. An odd code is twice a float32's bits, plus 1.
func (w *World) Encode() []byte {
	spec := w.Spec()
	out := binary.AppendUvarint(binary.AppendUvarint(nil, uint64(len(spec.Boxes))), uint64(len(spec.Ramps)))
	var last [len(Ramp{})]int64
	for row := range spec.rows {
		for column, value := range row {
			code := uint64(math.Float32bits(float32(value)))<<1 | 1
			if quarters := value * 4; quarters == math.Floor(quarters) && math.Abs(quarters) <= maxQuarters {
				change := int64(quarters) - last[column]
				last[column] += change
				code = uint64(change<<1^change>>63) << 1
			}
			out = binary.AppendUvarint(out, code)
		}
	}
	return out
}

// Decode builds the world that Encode wrote. It trusts nothing in data.
func Decode(data []byte) (*World, error) {
	damaged := false
	next := func() uint64 {
		code, size := binary.Uvarint(data)
		if size <= 0 || size > maxVarintBytes {
			damaged = true
			return 0
		}
		data = data[size:]
		return code
	}
	boxes, ramps := next(), next()
	if boxes > MaxBoxes || ramps > MaxRamps || int(boxes)*boxList.width+int(ramps)*rampList.width > len(data) {
		return nil, errDamaged
	}
	spec := Spec{make([]Box, boxes), make([]Ramp, ramps)}
	var last [len(Ramp{})]int64
	for row := range spec.rows {
		for column := range row {
			if code := next(); code&1 == 1 {
				row[column] = float64(math.Float32frombits(uint32(code >> 1)))
			} else {
				last[column] += int64(code>>2) ^ -int64(code>>1&1)
				row[column] = float64(last[column]) / 4
			}
		}
	}
	if damaged || len(data) > 0 {
		return nil, errDamaged
	}
	return New(spec)
}
