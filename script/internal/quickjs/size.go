package quickjs

import (
	"unsafe"

	lib "modernc.org/libquickjs"
)

func (v Value) isA(class uint16) bool { return v.IsObject() && v.object().Fclass_id == class }

// size is how many characters, items or members a value really holds.
func (v Value) size() int {
	switch v.tag() {
	case lib.EJS_TAG_STRING:
		return int(at[lib.TJSString](v.address()).F__ccgo0 &^ wide)
	case lib.EJS_TAG_STRING_ROPE:
		return int(at[lib.TJSStringRope](v.address()).Flen1)
	case lib.EJS_TAG_BIG_INT: // to and from digits is quadratic
		limbs := int(at[lib.TJSBigInt](v.address()).Flen1)
		return limbs * limbs
	case lib.EJS_TAG_OBJECT:
	default:
		return 0
	}
	switch object := v.object(); {
	case object.Fclass_id == lib.EJS_CLASS_ARRAY:
		return v.stored()
	case object.F__ccgo16&fastArray != 0:
		return int(v.elements().count)
	case object.Fclass_id == lib.EJS_CLASS_OBJECT:
		return v.stored()
	case object.Fclass_id == lib.EJS_CLASS_MAP, object.Fclass_id == lib.EJS_CLASS_SET:
		return int(at[lib.TJSMapState](object.Fu.Fopaque).Frecord_count)
	case object.Fclass_id == lib.EJS_CLASS_ARRAY_BUFFER:
		const bytesPerItem = 16
		return int(at[lib.TJSArrayBuffer](object.Fu.Fopaque).Fbyte_length) / bytesPerItem
	}
	return 0
}

// stored is how many items an array has besides its holes, or how many members an object has.
func (v Value) stored() int {
	if v.object().F__ccgo16&fastArray != 0 {
		return int(v.elements().count)
	}
	count := int(v.shape().Fprop_count - v.shape().Fdeleted_prop_count)
	if v.object().Fclass_id == lib.EJS_CLASS_ARRAY {
		count-- // its length
	}
	return count
}

// values are those that an array holds in any order, borrowed. A sparse one's include its length.
func (v Value) values() []Value {
	switch {
	case !v.isA(lib.EJS_CLASS_ARRAY):
		return nil
	case v.object().F__ccgo16&fastArray != 0:
		return unsafe.Slice(at[Value](v.elements().first), v.elements().count)
	}
	var held []Value
	names, values := v.properties()
	for i, p := range names {
		if p.Fatom != 0 && flagsOf(p)&lib.MJS_PROP_TMASK == lib.MJS_PROP_NORMAL {
			held = append(held, values[i])
		}
	}
	return held
}

// pattern is a regular expression's source, or Undefined.
func (v Value) pattern() Value {
	if !v.isA(lib.EJS_CLASS_REGEXP) || v.object().Fu.Fopaque == 0 {
		return Undefined
	}
	return tagged(lib.EJS_TAG_STRING, uint64(v.object().Fu.Fopaque))
}
