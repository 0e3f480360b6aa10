package room

import (
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/suggest"
)

// Field is a number that a game adds to every entity. It starts at 0, and travels exactly.
type Field struct {
	Name string
	// Type is F32 unless it says otherwise.
	Type FieldType
	// OwnerOnly sends it only to the entity's owner, and to the player whose body it is.
	OwnerOnly bool
	// Blend draws an F32 between its values, like a position. Otherwise it shows on arrival.
	Blend bool
}

// FieldType is how a [Field] is stored.
type FieldType string

// The types.
const (
	F32 FieldType = "f32" // read with Float
	I32 FieldType = "i32" // read with Int
)

// schema checks the game's added fields and axes. It is nil if there are none.
func (c *Config) schema() (*field.Schema, error) {
	if len(c.Fields) == 0 && len(c.Inputs) == 0 {
		return nil, nil
	}
	if len(c.Fields) > field.MaxCustom || len(c.Inputs) > field.MaxAxes {
		return nil, fmt.Errorf("config.Fields has %d fields and config.Inputs %d axes; the limits are %d and %d",
			len(c.Fields), len(c.Inputs), field.MaxCustom, field.MaxAxes)
	}
	schema := &field.Schema{Axes: slices.Clone(c.Inputs)}
	taken := []string{"id", "kind", "owner", "data", "t0", "g", "src", "visibleTo"}
	for _, f := range field.Table {
		taken = append(taken, f.Name)
	}
	for _, f := range c.Fields {
		switch err := claim(&taken, f.Name); {
		case err != nil:
			return nil, fmt.Errorf("config.Fields: %w", err)
		case f.Type != "" && f.Type != F32 && f.Type != I32:
			return nil, fmt.Errorf("config.Fields: %q has the type %q; choose from %s, %s", f.Name, f.Type, F32, I32)
		case f.Type == I32 && f.Blend:
			return nil, fmt.Errorf("config.Fields: %q is an %s, and only an %s can blend", f.Name, I32, F32)
		}
		schema.Fields = append(schema.Fields, field.Spec{Name: f.Name, Int: f.Type == I32, OwnerOnly: f.OwnerOnly, Blend: f.Blend})
	}
	taken = []string{"seq", "count", "moveX", "moveY", "moveZ", "yaw", "pitch", "buttons", "tick", "player", "command", "message", "data", "leave"}
	for _, name := range c.Inputs {
		if err := claim(&taken, name); err != nil {
			return nil, fmt.Errorf("config.Inputs: %w", err)
		}
	}
	return schema, nil
}

// claim takes a name that a page can write after a dot.
func claim(taken *[]string, name string) error {
	if ok, _ := regexp.MatchString(`^[A-Za-z]\w{0,63}$`, name); !ok {
		return fmt.Errorf("%.80q must be a letter, then up to 63 letters, digits and underscores", name)
	}
	if slices.Contains(*taken, name) {
		return fmt.Errorf("the name %q is taken; choose another", name)
	}
	*taken = append(*taken, name)
	return nil
}

// Blank returns an entity's fields and an input at their defaults, with the
// config's own fields and axes. It serves to call a step outside a room.
func (c Config) Blank() (Fields, Input, error) {
	schema, err := c.schema()
	return Fields{Cap: 1, custom: field.Custom{Schema: schema}}, Input{schema: schema}, err
}

// word finds an added field, or refuses the call.
func (f *Fields) word(name string, isInt bool) *uint32 {
	schema := f.custom.Schema
	i := schema.Index(name)
	switch {
	case schema.Len() == 0:
		refusef("unknown field %q; add it to config.Fields, and use it on an entity that has been spawned", name)
	case i < 0:
		refusef("unknown field %q; %s", name, suggest.Hint(name, schema.Names()))
	case schema.Fields[i].Int && !isInt:
		refusef("the field %q is an %s; use Int and SetInt", name, I32)
	case !schema.Fields[i].Int && isInt:
		refusef("the field %q is an %s; use Float and SetFloat", name, F32)
	}
	return &f.custom.Words[i]
}

// Float reads one of the config's F32 fields. It panics at any other name.
func (f *Fields) Float(name string) float32 { return math.Float32frombits(*f.word(name, false)) }

// SetFloat writes one of the config's F32 fields.
func (f *Fields) SetFloat(name string, v float32) { *f.word(name, false) = math.Float32bits(v) }

// Int reads one of the config's I32 fields. It panics at any other name.
func (f *Fields) Int(name string) int { return int(int32(*f.word(name, true))) }

// SetInt writes one of the config's I32 fields.
func (f *Fields) SetInt(name string, v int) {
	word := f.word(name, true)
	if v < -field.MaxMagnitude || v > field.MaxMagnitude {
		refusef("%s is %d; it must be within ±1e9", name, v)
	}
	*word = uint32(int32(v))
}

// Axis reads one of the config's added axes. It panics at any other name.
func (in Input) Axis(name string) float32 { return in.Axes[in.axis(name)] }

// SetAxis writes one of the config's added axes.
func (in *Input) SetAxis(name string, v float32) { in.Axes[in.axis(name)] = v }

func (in *Input) axis(name string) int {
	if in.schema == nil || len(in.schema.Axes) == 0 {
		refusef("unknown axis %q; add it to config.Inputs", name)
	}
	i := slices.Index(in.schema.Axes, name)
	if i < 0 {
		refusef("unknown axis %q; %s", name, suggest.Hint(name, in.schema.Axes))
	}
	return i
}

// customValues are the added fields by name, or nil if there are none.
func (f *Fields) customValues() (values map[string]float64) {
	for i, word := range f.custom.Used() {
		if values == nil {
			values = map[string]float64{}
		}
		spec := f.custom.Schema.Fields[i]
		values[spec.Name] = spec.Value(word)
	}
	return values
}
