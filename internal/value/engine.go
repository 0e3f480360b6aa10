package value

import (
	"encoding"
	"reflect"
)

// codec is how a struct of the engine's, such as a physics world, sits in state:
// as bytes of its own making. A pointer to it must also have CopyFrom, which takes
// another such pointer. All three must work on its zero value.
type codec interface {
	encoding.BinaryAppender
	encoding.BinaryUnmarshaler
}

func hasCodec(t reflect.Type) bool {
	pointer := reflect.PointerTo(t)
	if t.Kind() != reflect.Struct || !pointer.Implements(reflect.TypeFor[codec]()) {
		return false
	}
	method, has := pointer.MethodByName("CopyFrom")
	return has && method.Type.NumIn() == 2 && method.Type.In(1) == pointer && method.Type.NumOut() == 0
}

// coded says whether these are the members of a struct with a codec: one, which is no field.
func coded(members []member) bool { return len(members) == 1 && members[0].index == nil }

// codecOf goes through the address, since the value may be an unexported field.
func codecOf(v reflect.Value) codec {
	c, _ := reflect.TypeAssert[codec](reflect.NewAt(v.Type(), v.Addr().UnsafePointer()))
	return c
}

func (e *Encoder) coded(v reflect.Value) *pathError {
	if !v.CanAddr() {
		return problemf("is a %s; hold it by a pointer", v.Type())
	}
	var err error
	if e.spare, err = codecOf(v).AppendBinary(e.spare[:0]); err != nil {
		return problemf("cannot be encoded: %v", err)
	}
	e.Bytes(e.spare)
	return nil
}

func (n *Node) assignCoded(v reflect.Value) *pathError {
	if n.tag != tagNull && n.tag != tagBytes {
		return problemf("is %s; it must be the bytes of a %s", n.brief(), v.Type())
	}
	if v.SetZero(); n.tag == tagNull {
		return nil
	}
	if err := codecOf(v).UnmarshalBinary([]byte(n.text)); err != nil {
		return problemf("is not a %s: %v", v.Type(), err)
	}
	return nil
}
