package value

import (
	"bytes"
	"cmp"
	"math"
	"reflect"
	"slices"
)

// Encoder writes Go values. It keeps its tables between uses, and so allocates
// nothing for structs and slices that it has met before.
type Encoder struct {
	// State makes it hold values to what a restore brings back unchanged, and
	// lets them nest as deep as StateDepth.
	State bool
	// Public refuses a struct's unexported fields, which whoever knows encoding/json
	// would take to stay behind.
	Public bool
	// Limit is the most bytes a value may take, or 0 for no limit.
	Limit int

	buf    []byte
	start  int
	keys   map[string]int // each object key is spelled once, then numbered
	shapes shapes
	spare  []byte // for a codec to write in

	repeated int // bytes of the keys written as numbers
}

// Append adds the encoding of v to buf. After an error buf is as it was.
func (e *Encoder) Append(buf []byte, v any) ([]byte, error) {
	e.begin(buf)
	depth := MessageDepth
	if e.State {
		depth = StateDepth
	}
	err := e.value(reflect.ValueOf(v), depth)
	if err == nil {
		err = e.finish()
	}
	if err != nil {
		return buf, err
	}
	return e.buf, nil
}

func (e *Encoder) begin(buf []byte) {
	if e.keys == nil {
		e.keys, e.shapes = map[string]int{}, shapes{}
	}
	clear(e.keys)
	e.buf, e.start, e.repeated = buf, len(buf), 0
}

func (e *Encoder) checkSize() *pathError {
	if e.Limit > 0 && len(e.buf)-e.start > e.Limit {
		return pastLimit(e.Limit)
	}
	return nil
}

func pastLimit(limit int) *pathError {
	err := problemf("takes the data past its limit of %d bytes", limit)
	err.tooLong = true
	return err
}

// finish holds a whole value to its limits.
func (e *Encoder) finish() *pathError {
	if e.repeated > maxKeyGrowth*(len(e.buf)-e.start) {
		return problemf(keysTooLong)
	}
	return e.checkSize()
}

// value checks the size afterwards, so that the error names the part that passed the limit.
func (e *Encoder) value(v reflect.Value, depth int) *pathError {
	if err := e.write(v, depth); err != nil {
		return err
	}
	return e.checkSize()
}

func (e *Encoder) write(v reflect.Value, depth int) *pathError {
	for hops := 0; v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface; hops++ {
		if hops > MessageDepth {
			return problemf("holds itself")
		}
		if e.State && v.Kind() == reflect.Interface && !v.IsNil() && v.Type() != reflect.TypeFor[Typed]() && !restoresAsAny(v.Elem().Type()) {
			return problemf("is an interface that holds a %s, and a restore could not tell that type; give it a concrete type", v.Elem().Type())
		}
		if v = v.Elem(); e.State && isNil(v) {
			return problemf("leads to a nil %s, and would itself be nil after a restore; make that value, or hold it directly", v.Type())
		}
	}
	if v.IsValid() && !e.State && v.Kind() == reflect.Slice && v.Type().Implements(reflect.TypeFor[Encoded]()) {
		return e.embed(v.Bytes(), depth)
	}
	switch kind := v.Kind(); {
	case !v.IsValid(), (kind == reflect.Slice || kind == reflect.Map) && v.IsNil() && e.State:
		e.Null()
	case kind == reflect.Bool:
		e.Bool(v.Bool())
	case v.CanInt():
		e.integer(v.Int())
	case v.CanUint() && kind != reflect.Uintptr:
		e.head(tagUint, v.Uint())
	case v.CanFloat():
		e.Number(v.Float())
	case kind == reflect.String:
		e.Text(v.String())
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		e.Bytes(v.Bytes())
	case kind == reflect.Func && v.Type() == reflect.TypeFor[Writer]():
		write, _ := reflect.TypeAssert[Writer](v)
		return e.foreign(write, depth)
	case depth == 0:
		return problemf("is nested too deep, or holds itself")
	case kind == reflect.Slice, kind == reflect.Array:
		return e.array(v, depth-1)
	case kind == reflect.Struct:
		return e.object(v, depth-1)
	case kind == reflect.Map:
		return e.mapping(v, depth-1)
	default:
		return notPlain(v.Type())
	}
	return nil
}

func isNil(v reflect.Value) bool {
	k := v.Kind()
	return (k == reflect.Pointer || k == reflect.Interface || k == reflect.Slice || k == reflect.Map) && v.IsNil()
}

// Encoded is a slice of bytes that already holds a value. In a message it stands
// for that value. In state it is only bytes, so that a restore gives them back.
type Encoded interface {
	MarshalJSON() ([]byte, error)
	Decode(target any) error
}

// embed writes an encoded value again, since its keys are numbered anew.
func (e *Encoder) embed(encoded []byte, depth int) *pathError {
	node, err := Parse(encoded, depth)
	if err != nil {
		return problemf("cannot be passed on: %v", err)
	}
	e.node(&node)
	return nil
}

func (e *Encoder) node(n *Node) {
	switch n.tag {
	case tagNull, tagFalse, tagTrue:
		e.buf = append(e.buf, byte(n.tag))
	case tagUint, tagNegInt:
		e.head(n.tag, n.bits)
	case tagFloat32, tagFloat64:
		e.Number(math.Float64frombits(n.bits))
	case tagString, tagBytes:
		e.text(n.tag, n.text)
	case tagArray:
		e.head(n.tag, uint64(len(n.items)))
	case tagObject, tagMap:
		e.head(n.tag, uint64(n.entries()))
	}
	for i := range n.items {
		if n.tag == tagObject {
			e.Key(n.keys[i])
		}
		e.node(&n.items[i])
	}
}

// restoresAsAny says whether decoding into an interface gives this type back.
func restoresAsAny(t reflect.Type) bool {
	switch t {
	case reflect.TypeFor[bool](), reflect.TypeFor[float64](), reflect.TypeFor[string](),
		reflect.TypeFor[[]byte](), reflect.TypeFor[[]any](), reflect.TypeFor[map[string]any]():
		return true
	}
	return false
}

func (e *Encoder) array(v reflect.Value, depth int) *pathError {
	e.Array(v.Len())
	for i := range v.Len() {
		if err := e.value(v.Index(i), depth); err != nil {
			return err.inItem(i)
		}
	}
	return nil
}

func (e *Encoder) object(v reflect.Value, depth int) *pathError {
	members, err := e.shapes.members(v.Type())
	if err != nil {
		return err
	}
	if coded(members) {
		return e.coded(v)
	}
	omits := func(m member) bool { return m.optional && !e.State && v.FieldByIndex(m.index).IsZero() }
	count := len(members)
	for _, m := range members {
		if omits(m) {
			count--
		}
	}
	e.Object(count)
	for _, m := range members {
		if e.Public && !m.exported {
			return notPublic(m)
		}
		if omits(m) {
			continue
		}
		e.Key(m.name)
		if err := e.value(v.FieldByIndex(m.index), depth); err != nil {
			return err.inField(m.name)
		}
	}
	return nil
}

// mapping writes a map in the order of its keys: as an object if they are strings.
func (e *Encoder) mapping(v reflect.Value, depth int) *pathError {
	type entry struct {
		key, item reflect.Value
		spelling  []byte // orders keys that have no order of their own
	}
	entries := make([]entry, 0, v.Len())
	for key, item := range v.Seq2() {
		next := entry{key: key, item: item}
		if !key.CanInt() && !key.CanUint() && key.Kind() != reflect.String {
			speller := Encoder{State: e.State, Public: e.Public, keys: map[string]int{}, shapes: e.shapes}
			if err := speller.value(key, depth); err != nil {
				return err
			}
			if next.spelling = speller.buf; e.State && !key.Equal(key) {
				return problemf("has NaN in a key, which has no place in the order of the keys")
			}
		}
		entries = append(entries, next)
	}
	slices.SortFunc(entries, func(a, b entry) int {
		switch {
		case a.key.CanInt():
			return cmp.Compare(a.key.Int(), b.key.Int())
		case a.key.CanUint():
			return cmp.Compare(a.key.Uint(), b.key.Uint())
		case a.key.Kind() == reflect.String:
			return cmp.Compare(a.key.String(), b.key.String())
		}
		return bytes.Compare(a.spelling, b.spelling)
	})
	kind := tagMap
	if v.Type().Key().Kind() == reflect.String {
		kind = tagObject
	}
	e.head(kind, uint64(len(entries)))
	for _, next := range entries {
		if kind == tagObject {
			e.Key(next.key.String())
		} else if err := e.value(next.key, depth); err != nil {
			return err
		}
		if err := e.value(next.item, depth); err != nil {
			return err.inItem(next.key)
		}
	}
	return nil
}
