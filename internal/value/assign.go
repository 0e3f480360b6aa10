package value

import (
	"fmt"
	"math"
	"reflect"
)

// Assign overwrites what target points to. Members that the value lacks become
// zero, and those that the target lacks are passed over. Slices, maps and
// pointers are made anew, so nothing that the target shared is changed.
func (n *Node) Assign(target any) error {
	v := reflect.ValueOf(target)
	if v.Kind() != reflect.Pointer || v.IsNil() {
		return fmt.Errorf("decoding needs a pointer, not a %T", target)
	}
	return n.assign(v.Elem(), shapes{}).err()
}

func (n *Node) assign(v reflect.Value, known shapes) *pathError {
	kind := v.Kind()
	f, isNumber := n.number()
	switch {
	case kind == reflect.Struct:
		return n.assignStruct(v, known)
	case n.tag == tagNull:
		v.SetZero()
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return n.assign(v.Elem(), known)
	case v.Type() == reflect.TypeFor[Typed]() && !v.IsNil():
		held := reflect.New(v.Elem().Type()).Elem()
		err := n.assign(held, known)
		v.Set(held)
		return err
	case kind == reflect.Interface && v.NumMethod() == 0:
		held := reflect.New(n.naturalType()).Elem()
		err := n.assign(held, known)
		v.Set(held)
		return err
	case kind == reflect.Bool && (n.tag == tagFalse || n.tag == tagTrue):
		v.SetBool(n.tag == tagTrue)
	case isNumber && v.CanFloat() && (!v.OverflowFloat(f) || math.IsInf(f, 0)):
		v.SetFloat(f)
	case n.tag == tagUint && v.CanUint() && !v.OverflowUint(n.bits):
		v.SetUint(n.bits)
	case isNumber && f == 0 && (v.CanInt() || v.CanUint()): // JavaScript rounds to -0
		v.SetZero()
	case isNumber && v.CanInt():
		return n.assignInt(v)
	case n.tag == tagString && kind == reflect.String:
		v.SetString(n.text)
	case n.tag == tagBytes && kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		v.SetBytes([]byte(n.text))
	case kind == reflect.Slice && v.Type().Implements(reflect.TypeFor[Encoded]()):
		var e Encoder
		e.begin(nil)
		e.node(n)
		v.SetBytes(e.buf)
	case n.tag == tagArray && (kind == reflect.Slice || kind == reflect.Array && v.Len() == len(n.items)):
		return n.assignItems(v, known)
	case kind == reflect.Map && (n.tag == tagMap || n.tag == tagObject):
		return n.assignMap(v, known)
	default:
		return n.mismatch(v)
	}
	return nil
}

func (n *Node) mismatch(v reflect.Value) *pathError {
	return problemf("is %s; it must be %s", n.brief(), wanted(v))
}

// wanted describes a type in the words of JSON, since a page may be the reader.
func wanted(v reflect.Value) string {
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		return "true or false"
	case kind == reflect.String:
		return "a string"
	case kind == reflect.Float32:
		return "a number within ±3.4e38"
	case kind == reflect.Float64:
		return "a number"
	case kind == reflect.Int, kind == reflect.Int64:
		return "a whole number"
	case v.CanInt():
		most := int64(1)<<(v.Type().Bits()-1) - 1
		return fmt.Sprintf("a whole number from %d to %d", -most-1, most)
	case v.CanUint():
		return fmt.Sprintf("a whole number from 0 to %d", uint64(math.MaxUint64)>>(64-v.Type().Bits()))
	case kind == reflect.Array:
		return fmt.Sprintf("an array of %d", v.Len())
	case kind == reflect.Slice:
		return "an array"
	case kind == reflect.Struct, kind == reflect.Map:
		return "an object"
	}
	return "a " + v.Type().String()
}

func (n *Node) assignInt(v reflect.Value) *pathError {
	whole := int64(n.bits)
	switch {
	case whole < 0, n.tag != tagUint && n.tag != tagNegInt:
		return n.mismatch(v)
	case n.tag == tagNegInt:
		whole = ^whole
	}
	if v.OverflowInt(whole) {
		return n.mismatch(v)
	}
	v.SetInt(whole)
	return nil
}

// naturalType is what the value becomes in an interface.
func (n *Node) naturalType() reflect.Type {
	switch n.tag {
	case tagFalse, tagTrue:
		return reflect.TypeFor[bool]()
	case tagString:
		return reflect.TypeFor[string]()
	case tagBytes:
		return reflect.TypeFor[[]byte]()
	case tagArray:
		return reflect.TypeFor[[]any]()
	case tagObject:
		return reflect.TypeFor[map[string]any]()
	case tagMap:
		return reflect.TypeFor[map[any]any]()
	default:
		return reflect.TypeFor[float64]()
	}
}

func (n *Node) assignStruct(v reflect.Value, known shapes) *pathError {
	members, err := known.members(v.Type())
	if coded(members) {
		return n.assignCoded(v)
	}
	if n.tag != tagObject && n.tag != tagNull {
		return n.mismatch(v)
	}
	for _, m := range members {
		source := n.Member(m.name)
		if source == nil {
			source = &Node{}
		}
		// A view through the field's address can be set even if it is unexported.
		f := v.FieldByIndex(m.index)
		if err := source.assign(reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem(), known); err != nil {
			return err.inField(m.name)
		}
	}
	return err
}

func (n *Node) assignItems(v reflect.Value, known shapes) *pathError {
	if v.Kind() == reflect.Slice {
		v.Set(reflect.MakeSlice(v.Type(), len(n.items), len(n.items)))
	}
	for i := range n.items {
		if err := n.items[i].assign(v.Index(i), known); err != nil {
			return err.inItem(i)
		}
	}
	return nil
}

func (n *Node) assignMap(v reflect.Value, known shapes) *pathError {
	v.Set(reflect.MakeMap(v.Type()))
	for i := range n.entries() {
		keyNode, itemNode := n.entry(i)
		key, item := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		if err := keyNode.assign(key, known); err != nil {
			return err
		}
		if !key.Comparable() {
			return problemf("has %s as a key", keyNode.brief())
		}
		if err := itemNode.assign(item, known); err != nil {
			return err.inItem(keyNode.brief())
		}
		v.SetMapIndex(key, item)
	}
	return nil
}
