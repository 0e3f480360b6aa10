package quickjs

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"

	lib "modernc.org/libquickjs"
)

// Value is a JavaScript value.
type Value lib.TJSValue

// Atom is a property's name. Those that Runtime.Atom gives last as long as the runtime.
type Atom = uint32

const (
	valueSize = int(unsafe.Sizeof(Value{}))
	indexAtom = 1 << 31 // set in an atom that is an array index
	wide      = 1 << 31 // set in the length of a string of 16-bit characters
)

// Values that need no freeing.
var (
	Undefined = Value{Ftag: lib.EJS_TAG_UNDEFINED}
	Null      = Value{Ftag: lib.EJS_TAG_NULL}
	// Thrown is returned in place of a value when something was thrown.
	Thrown = Value{Ftag: lib.EJS_TAG_EXCEPTION}
	// Missing is no value at all, such as a hole in an array.
	Missing = Value{Ftag: lib.EJS_TAG_UNINITIALIZED}
)

func tagged(tag int64, bits uint64) Value {
	return Value{Fu: lib.TJSValueUnion{Fuint641: bits}, Ftag: tag}
}

// Number makes a number. Whole ones are stored as such, which the engine is quicker with.
func Number(f float64) Value {
	if f >= math.MinInt32 && f <= math.MaxInt32 {
		if whole := int32(f); math.Float64bits(float64(whole)) == math.Float64bits(f) {
			return tagged(lib.EJS_TAG_INT, uint64(uint32(whole)))
		}
	}
	return tagged(lib.EJS_TAG_FLOAT64, math.Float64bits(f))
}

// Int makes a number.
func Int(n int) Value { return Number(float64(n)) }

// Bool makes a boolean.
func Bool(on bool) Value {
	if on {
		return tagged(lib.EJS_TAG_BOOL, 1)
	}
	return tagged(lib.EJS_TAG_BOOL, 0)
}

func (v Value) raw() lib.TJSValue { return lib.TJSValue(v) }
func (v Value) tag() int32        { return int32(v.Ftag) }
func (v Value) address() uintptr  { return uintptr(v.Fu.Fuint641) }
func (v Value) counted() bool     { return v.tag() < 0 }

// count is the references to a counted value.
func (v Value) count() *int32 { return at[int32](v.address() - 4) }

// IsThrown says that v is Thrown.
func (v Value) IsThrown() bool { return v.tag() == lib.EJS_TAG_EXCEPTION }

// IsMissing says that v is Missing.
func (v Value) IsMissing() bool { return v.tag() == lib.EJS_TAG_UNINITIALIZED }

// IsUndefined says that v is undefined.
func (v Value) IsUndefined() bool { return v.tag() == lib.EJS_TAG_UNDEFINED }

// IsNullish says that v is null or undefined.
func (v Value) IsNullish() bool { return v.IsUndefined() || v.tag() == lib.EJS_TAG_NULL }

// IsObject says that v is an object of any class.
func (v Value) IsObject() bool { return v.tag() == lib.EJS_TAG_OBJECT }

// IsString says that v is a string.
func (v Value) IsString() bool {
	return v.tag() == lib.EJS_TAG_STRING || v.tag() == lib.EJS_TAG_STRING_ROPE
}

// Is says that two values are the same object.
func (v Value) Is(w Value) bool { return v.IsObject() && w.IsObject() && v.address() == w.address() }

// Unshared says that the caller has the only reference to an object.
func (v Value) Unshared() bool { return *v.count() == 1 && v.object().Fweakref_count == 0 }

// Number returns a number, and whether v is one.
func (v Value) Number() (float64, bool) {
	if v.tag() == lib.EJS_TAG_INT {
		return float64(int32(v.Fu.Fuint641)), true
	}
	return math.Float64frombits(v.Fu.Fuint641), v.tag() == lib.EJS_TAG_FLOAT64
}

// Bool returns a boolean, and whether v is one.
func (v Value) Bool() (on, ok bool) { return int32(v.Fu.Fuint641) != 0, v.tag() == lib.EJS_TAG_BOOL }

// Dup returns another reference to v.
func (v Value) Dup() Value {
	if v.counted() {
		*v.count()++
	}
	return v
}

// Free gives a reference up.
func (r *Runtime) Free(v Value) {
	if !v.counted() {
		return
	}
	if count := v.count(); *count > 1 {
		*count--
		return
	}
	r.release(v)
}

// release frees a last reference. The library exports no call for that, but
// setting a class's prototype frees the one before.
func (r *Runtime) release(v Value) {
	*r.prototype(binClass) = v
	lib.XJS_SetClassProto(r.tls, r.ctx, binClass, Null.raw())
}

func (r *Runtime) prototype(class int) *Value {
	return at[Value](r.context.Fclass_proto + uintptr(class*valueSize))
}

// Hold takes a value over until the next Drop to an earlier Mark, so that code
// which may panic need not free it.
func (r *Runtime) Hold(v Value) Value {
	if v.counted() {
		r.held = append(r.held, v)
	}
	return v
}

// Mark is for Drop.
func (r *Runtime) Mark() int { return len(r.held) }

// Drop frees what has been held since a Mark.
func (r *Runtime) Drop(mark int) {
	for _, v := range r.held[mark:] {
		r.Free(v)
	}
	r.held = r.held[:mark]
}

// ToNumber converts as the language does, which can run script and throw.
func (r *Runtime) ToNumber(v Value) (f float64, ok bool) {
	if f, ok = v.Number(); ok {
		return f, true
	}
	result := r.tls.Alloc(8)
	defer r.tls.Free(8)
	ok = lib.XJS_ToFloat64(r.tls, r.ctx, result, v.raw()) == 0
	return *at[float64](result), ok
}

// NewString makes a string.
func (r *Runtime) NewString(s string) Value {
	return Value(lib.XJS_NewStringLen(r.tls, r.ctx, r.stage(s), lib.Tsize_t(len(s))))
}

// Name is NewString for a short string that is likely to come again, such as an id.
func (r *Runtime) Name(s string) Value {
	const most = 1024
	v, known := r.strings[s]
	if !known {
		if len(r.strings) >= most {
			for _, old := range r.strings {
				r.Free(old)
			}
			clear(r.strings)
		}
		if v = r.NewString(s); v.IsThrown() {
			return v
		}
		r.strings[s] = v
	}
	return v.Dup()
}

// Text copies a string, as UTF-8. Half a surrogate pair is spelled as any other
// code point, and NewString reads it back.
func (r *Runtime) Text(v Value) string { return strings.Clone(r.View(v)) }

// View is Text, but may be good only while v lives. It is empty for what is no string.
func (r *Runtime) View(v Value) string {
	if v.tag() == lib.EJS_TAG_STRING {
		if s, ok := ascii(v.address()); ok {
			return s
		}
	} else if !v.IsString() {
		return ""
	}
	size := r.tls.Alloc(8)
	defer r.tls.Free(8)
	text := lib.XJS_ToCStringLen2(r.tls, r.ctx, size, v.raw(), 0)
	if text == 0 {
		return "" // the host has heard that memory ran out
	}
	defer lib.XJS_FreeCString(r.tls, r.ctx, text)
	return string(unsafe.Slice(at[byte](text), *at[lib.Tsize_t](size)))
}

func ascii(address uintptr) (string, bool) {
	length := at[lib.TJSString](address).F__ccgo0
	if length&wide != 0 {
		return "", false
	}
	s := unsafe.String(at[byte](address+unsafe.Sizeof(lib.TJSString{})), length)
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return "", false
		}
	}
	return s, true
}

// Atom returns the atom of a name.
func (r *Runtime) Atom(name string) Atom {
	text := r.NewString(name)
	defer r.Free(text)
	if text.IsThrown() {
		return lib.EJS_ATOM_empty_string
	}
	return lib.XJS_ValueToAtom(r.tls, r.ctx, text.raw())
}

// atomText is the string that the engine keeps for an atom that is no index. It is borrowed.
func (r *Runtime) atomText(name Atom) Value {
	table := at[lib.TJSRuntime](r.rt).Fatom_array
	return tagged(lib.EJS_TAG_STRING, uint64(*at[uintptr](table + uintptr(name)*unsafe.Sizeof(table))))
}

// Spelling is the name of an atom, good while the atom lives.
func (r *Runtime) Spelling(name Atom) string {
	if name&indexAtom != 0 {
		return strconv.Itoa(int(name &^ indexAtom))
	}
	return r.View(r.atomText(name))
}

func (r *Runtime) isSymbol(name Atom) bool {
	const typeShift = 30
	return name&indexAtom == 0 && at[lib.TJSString](r.atomText(name).address()).F__ccgo4>>typeShift != lib.EJS_ATOM_TYPE_STRING
}
