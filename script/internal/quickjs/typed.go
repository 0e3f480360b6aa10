package quickjs

import (
	"unsafe"

	lib "modernc.org/libquickjs"
)

// Elements is a typed array's memory, good until script runs. It is false for any other value.
func Elements[T float32 | float64 | int32](v Value) ([]T, bool) {
	class := lib.EJS_CLASS_INT32_ARRAY
	switch any(T(0)).(type) {
	case float32:
		class = lib.EJS_CLASS_FLOAT32_ARRAY
	case float64:
		class = lib.EJS_CLASS_FLOAT64_ARRAY
	}
	if !v.IsObject() || int(v.object().Fclass_id) != class {
		return nil, false
	}
	return unsafe.Slice(at[T](v.elements().first), v.elements().count), true
}

// Prototype is an object's, borrowed, or Undefined.
func (v Value) Prototype() Value {
	if !v.IsObject() || v.shape().Fproto == 0 {
		return Undefined
	}
	return tagged(lib.EJS_TAG_OBJECT, uint64(v.shape().Fproto))
}

// Inherited reads a data property of an object's prototype, or gives Undefined. It runs no script, and the result is borrowed.
func (v Value) Inherited(name Atom) Value { return v.Prototype().Peek(name) }
