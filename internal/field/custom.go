package field

import (
	"math"
	"unsafe"

	"github.com/sametick/sametick/sim/preset"
)

// How many fields and axes a game may add.
const (
	MaxCustom = 32
	MaxAxes   = 8
)

// Spec is a field that a game has added to its entities.
type Spec struct {
	Name      string `json:"name"`
	Int       bool   `json:"int"`
	OwnerOnly bool   `json:"ownerOnly"`
	Blend     bool   `json:"blend"`
}

// Schema is what a game has added to its entities and inputs.
type Schema struct {
	Fields []Spec   `json:"fields"`
	Axes   []string `json:"axes"`
}

// Len is how many fields there are. A nil schema has none.
func (s *Schema) Len() int {
	if s == nil {
		return 0
	}
	return len(s.Fields)
}

// Index finds a field by its name, or returns -1.
func (s *Schema) Index(name string) int {
	for i := range s.Len() {
		if s.Fields[i].Name == name {
			return i
		}
	}
	return -1
}

// Names lists the fields.
func (s *Schema) Names() (names []string) {
	for i := range s.Len() {
		names = append(names, s.Fields[i].Name)
	}
	return names
}

// Value is the number that a field's word stands for.
func (s Spec) Value(word uint32) float64 {
	if s.Int {
		return float64(int32(word))
	}
	return float64(math.Float32frombits(word))
}

// Word is the inverse of Value, for a number within the limits.
func (s Spec) Word(v float64) uint32 {
	if s.Int {
		return uint32(int32(v))
	}
	return math.Float32bits(float32(v))
}

// Custom is an entity's added fields, as bits in their schema's order.
type Custom struct {
	Schema *Schema
	Words  [MaxCustom]uint32
}

// Used is the words that the schema has.
func (c *Custom) Used() []uint32 { return c.Words[:c.Schema.Len()] }

// CustomOf views the added fields of the room.Fields whose X this is. They follow the table's.
func CustomOf(x *float32) *Custom {
	return (*Custom)(unsafe.Add(unsafe.Pointer(x), unsafe.Sizeof(Words{})))
}

// CleanAxis holds an added axis as the stick is held.
func CleanAxis(v float32) float32 { return preset.Input{MoveX: v}.Clean().MoveX }
