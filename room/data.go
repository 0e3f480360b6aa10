package room

import (
	"reflect"

	"github.com/sametick/sametick/internal/value"
)

// Data is the plain data of a command or an event, encoded. A struct's fields go
// by their json tags, or else by their names as JavaScript would spell them: DirX
// is dirX. One tagged omitzero is left out while it is zero. Data marshals to and from JSON.
type Data []byte

// DataOf encodes plain data.
func DataOf(v any) (Data, error) { return new(value.Encoder).Append(nil, v) }

// Decode overwrites what target points to. Fields that the data lacks become
// zero, and a field of the wrong type is an error that names it.
func (d Data) Decode(target any) error {
	node, err := value.Parse(d, value.MessageDepth)
	if err != nil {
		return err
	}
	return node.Assign(target)
}

// DecodeStrict is Decode, but a field that the target lacks is an error too. It
// suits options, where a slip in a name should not pass in silence.
func (d Data) DecodeStrict(target any) error {
	node, err := value.Parse(d, value.MessageDepth)
	if err == nil && target != nil {
		err = node.Unknown(reflect.TypeOf(target))
	}
	if err != nil {
		return err
	}
	return node.Assign(target)
}

// MarshalJSON writes the data as JSON.
func (d Data) MarshalJSON() ([]byte, error) {
	node, err := value.Parse(d, value.MessageDepth)
	if err != nil {
		return nil, err
	}
	return node.AppendJSON(nil), nil
}

// UnmarshalJSON reads the data from JSON.
func (d *Data) UnmarshalJSON(text []byte) (err error) {
	*d, err = value.FromJSON(text)
	return err
}
