// Package field is the one table of an entity's numeric fields. It drives the
// checks on what a game writes, the delta codec and the client's blending.
package field

import (
	"math"
	"unsafe"

	"github.com/sametick/sametick/sim/preset"
)

// Indexes of the fields that the engine itself reads.
const (
	X     = 0
	VX    = 3
	Axes  = 3  // X and VX each start a run of this many
	Moved = 13 // the fields before this one are a preset.Body
	Epoch = 15
	Count = 16
)

// Limits on an entity.
const (
	MaxName      = 64   // bytes of an id, a kind or an owner
	MaxData      = 1024 // bytes
	MaxMagnitude = 1e9
	MaxEntities  = 1 << 16
)

// Unit says what a field measures, which settles how it is quantised and blended.
type Unit uint8

// The units. Those before Exact are motion, which is quantised and interpolated.
const (
	Length Unit = iota // quantised to the room's precision
	Angle              // blended the short way round
	Ratio
	Exact // a float32 that is never quantised or blended
	Bits  // a uint32
)

const (
	angleStep = 2 * math.Pi / 4096
	ratioStep = 1.0 / 1024
)

// Field is a row of the table.
type Field struct {
	Name      string
	Unit      Unit
	OnArrival bool // shown as soon as it arrives, not when the drawn bodies reach its tick
}

// Table lists the fields in the order of room.Fields and of the wire. Nothing writes to it.
var Table = [Count]Field{
	{Name: "x", Unit: Length},
	{Name: "y", Unit: Length},
	{Name: "z", Unit: Length},
	{Name: "vx", Unit: Length},
	{Name: "vy", Unit: Length},
	{Name: "vz", Unit: Length},
	{Name: "yaw", Unit: Angle},
	{Name: "pitch", Unit: Angle},
	{Name: "duck", Unit: Ratio},
	{Name: "cap", Unit: Exact},
	{Name: "spin", Unit: Ratio},
	{Name: "fuel", Unit: Ratio},
	{Name: "mstate", Unit: Bits},
	{Name: "hp", Unit: Exact, OnArrival: true},
	{Name: "flags", Unit: Bits, OnArrival: true},
	{Name: "epoch", Unit: Bits},
}

// Step is the size of one quantised step in a room of this precision, or 0 where
// the field travels exactly.
func (u Unit) Step(precision float64) float64 {
	switch {
	case precision <= 0 || u >= Exact:
		return 0
	case u == Angle:
		return angleStep
	case u == Ratio:
		return ratioStep
	}
	return precision
}

// Blend returns the value a share of the way from a to b. Its result is only
// drawn or aimed at, but a rewound shot must rebuild it, so it has fixed bits.
func (u Unit) Blend(a, b float32, share float64) float32 {
	if u >= Exact || a == b {
		return a
	}
	gap := float64(b) - float64(a)
	if u == Angle {
		gap -= float64(2 * math.Pi * math.Floor(gap/(2*math.Pi)+0.5))
	}
	return float32(float64(a) + float64(gap*share))
}

// Words are an entity's numeric fields as bits, in the table's order.
type Words [Count]uint32

// Of views the run of fields that starts at x, which must be the X of a room.Fields.
func Of(x *float32) *Words { return (*Words)(unsafe.Pointer(x)) }

// Defaults are the words of an entity that sets no field.
func Defaults() (w Words) {
	w.Body().Cap = 1
	return w
}

// Body views the fields that movement reads and writes.
func (w *Words) Body() *preset.Body { return (*preset.Body)(unsafe.Pointer(w)) }

// Float reads a field that is a float32.
func (w *Words) Float(i int) float32 { return math.Float32frombits(w[i]) }

// SetFloat writes a field that is a float32.
func (w *Words) SetFloat(i int, v float32) { w[i] = math.Float32bits(v) }
