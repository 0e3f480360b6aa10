package quickjs

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	lib "modernc.org/libquickjs"
)

// Bits of an object's first byte of flags.
const (
	extensible = 1 << 1
	exotic     = 1 << 3
	fastArray  = 1 << 4
)

// Class is what sort of value something is.
type Class int

// The classes.
const (
	Primitive Class = iota
	Plain           // an object literal
	Bare            // an object with no prototype
	Instance        // of a class of the script's
	Array
	Map
	Set
	Typed // an array of numbers
	Function
	HostHandle
	Other
)

// elements is how an array and a typed array lay their items out.
type elements struct {
	_     uintptr
	first uintptr
	count uint32
}

func (v Value) object() *lib.TJSObject { return at[lib.TJSObject](v.address()) }
func (v Value) shape() *lib.TJSShape   { return at[lib.TJSShape](v.object().Fshape) }
func (v Value) elements() *elements    { return (*elements)(unsafe.Pointer(&v.object().Fu)) }

// properties are an object's own: their names and flags, and their values.
func (v Value) properties() ([]lib.TJSShapeProperty, []Value) {
	shape := v.shape()
	first := v.object().Fshape + unsafe.Sizeof(*shape) + 4*uintptr(shape.Fprop_hash_mask+1)
	return unsafe.Slice(at[lib.TJSShapeProperty](first), shape.Fprop_count), unsafe.Slice(at[Value](v.object().Fprop), shape.Fprop_count)
}

func flagsOf(p lib.TJSShapeProperty) uint32 { return p.F__ccgo0 >> 26 }

// slot is where an object keeps a data property of its own, or nil.
func (v Value) slot(name Atom) *Value {
	if !v.IsObject() {
		return nil
	}
	names, values := v.properties()
	for i, p := range names {
		if p.Fatom == name && flagsOf(p)&lib.MJS_PROP_TMASK == lib.MJS_PROP_NORMAL {
			return &values[i]
		}
	}
	return nil
}

// ClassOf says what a value is. An instance of a subclass of a built-in is Other.
func (r *Runtime) ClassOf(v Value) Class {
	if !v.IsObject() {
		return Primitive
	}
	class, prototype := int(v.object().Fclass_id), v.shape().Fproto
	builtIn := prototype == r.prototype(class).address()
	switch {
	case class == lib.EJS_CLASS_OBJECT && builtIn:
		return Plain
	case class == lib.EJS_CLASS_OBJECT && prototype == 0:
		return Bare
	case class == lib.EJS_CLASS_OBJECT:
		return Instance
	case class == handleClass:
		return HostHandle
	case class == lib.EJS_CLASS_ARRAY && builtIn:
		return Array
	case class == lib.EJS_CLASS_MAP && builtIn:
		return Map
	case class == lib.EJS_CLASS_SET && builtIn:
		return Set
	case typedNames[class] != "" && builtIn:
		return Typed
	case lib.XJS_IsFunction(r.tls, r.ctx, v.raw()) != 0:
		return Function
	}
	return Other
}

// Describe names a value's type for a message, such as "a string". It runs no script.
func (r *Runtime) Describe(v Value) string {
	if _, ok := v.Number(); ok {
		return "a number"
	}
	switch v.tag() {
	case lib.EJS_TAG_UNDEFINED, lib.EJS_TAG_UNINITIALIZED:
		return "undefined"
	case lib.EJS_TAG_NULL:
		return "null"
	case lib.EJS_TAG_BOOL:
		return "a boolean"
	case lib.EJS_TAG_STRING, lib.EJS_TAG_STRING_ROPE:
		return "a string"
	case lib.EJS_TAG_SYMBOL:
		return "a symbol"
	case lib.EJS_TAG_BIG_INT, lib.EJS_TAG_SHORT_BIG_INT:
		return "a bigint"
	}
	switch r.ClassOf(v) {
	case Plain, Bare:
		return "an object"
	case Array:
		return "an array"
	case Function:
		return "a function"
	}
	if prototype := v.shape().Fproto; prototype != 0 {
		if class := tagged(lib.EJS_TAG_OBJECT, uint64(prototype)).slot(lib.EJS_ATOM_constructor); class != nil {
			if name := class.slot(lib.EJS_ATOM_name); name != nil && r.View(*name) != "" {
				return "an instance of " + r.View(*name)
			}
		}
	}
	return "an instance of a class"
}

// Get reads a property, which can run script and throw. The result is held.
func (r *Runtime) Get(object Value, name Atom) Value {
	if slot := object.slot(name); slot != nil {
		return r.Hold(slot.Dup())
	}
	return r.Hold(Value(lib.XJS_GetPropertyInternal(r.tls, r.ctx, object.raw(), name, object.raw(), 0)))
}

// Peek reads an object's own data property, or gives Undefined. The result is borrowed.
func (v Value) Peek(name Atom) Value {
	if slot := v.slot(name); slot != nil {
		return *slot
	}
	return Undefined
}

// Poke takes a value over, and puts it in a data property that the object has, even a read-only one.
func (r *Runtime) Poke(object Value, name Atom, v Value) {
	if slot := object.slot(name); slot != nil {
		v, *slot = *slot, v
	}
	r.Free(v)
}

// NewObject makes an empty object.
func (r *Runtime) NewObject() Value { return Value(lib.XJS_NewObject(r.tls, r.ctx)) }

// NewArray makes an empty array.
func (r *Runtime) NewArray() Value { return Value(lib.XJS_NewArray(r.tls, r.ctx)) }

// Define takes a value over, and makes it a property. If memory runs out it does nothing, and the host hears of that.
func (r *Runtime) Define(object Value, name Atom, v Value) {
	if !object.IsObject() || v.IsThrown() {
		r.Free(v)
		return
	}
	lib.XJS_DefinePropertyValue(r.tls, r.ctx, object.raw(), name, v.raw(), lib.MJS_PROP_C_W_E)
}

// DefineKey is Define by a name's spelling.
func (r *Runtime) DefineKey(object Value, key string, v Value) {
	name := r.Atom(key)
	r.Define(object, name, v)
	lib.XJS_FreeAtom(r.tls, r.ctx, name)
}

// DefineItem is Define for an array's item.
func (r *Runtime) DefineItem(array Value, index int, v Value) {
	r.Define(array, Atom(index)|indexAtom, v)
}

// Member is a property. Its value is borrowed, and Missing if it is a getter.
type Member struct {
	Name  Atom
	Value Value
}

// Members appends an ordinary object's own enumerable properties with names, in the language's order.
func (r *Runtime) Members(list []Member, object Value) []Member {
	first, numbered := len(list), false
	names, values := object.properties()
	for i, p := range names {
		if p.Fatom == 0 || flagsOf(p)&lib.MJS_PROP_ENUMERABLE == 0 || r.isSymbol(p.Fatom) {
			continue
		}
		m := Member{p.Fatom, values[i]}
		if flagsOf(p)&lib.MJS_PROP_TMASK != lib.MJS_PROP_NORMAL {
			m.Value = Missing
		}
		list, numbered = append(list, m), numbered || r.indexOf(p.Fatom) != notIndex
	}
	if numbered {
		slices.SortStableFunc(list[first:], func(a, b Member) int { return cmp.Compare(r.indexOf(a.Name), r.indexOf(b.Name)) })
	}
	return list
}

const (
	notIndex    = math.MaxUint32
	indexDigits = 10 // of the least index that is too large for an atom of its own
)

// indexOf is the array index that a name spells, or notIndex.
func (r *Runtime) indexOf(name Atom) uint32 {
	if name&indexAtom != 0 {
		return name &^ indexAtom
	}
	if at[lib.TJSString](r.atomText(name).address()).F__ccgo0 == indexDigits {
		if spelling := r.Spelling(name); spelling[0] >= '1' && spelling[0] <= '9' {
			if index, err := strconv.ParseUint(spelling, 10, 32); err == nil {
				return uint32(index)
			}
		}
	}
	return notIndex
}

// Length is an array's.
func (v Value) Length() int {
	length, _ := v.Peek(lib.EJS_ATOM_length).Number()
	return int(length)
}

// Items returns an array's items, borrowed, with Missing for a hole or a getter. Check its Length first.
func (r *Runtime) Items(array Value) []Value {
	var items []Value
	if e := array.elements(); array.object().F__ccgo16&fastArray != 0 {
		if items = unsafe.Slice(at[Value](e.first), e.count); len(items) == array.Length() {
			return items
		}
	}
	spread := slices.Repeat([]Value{Missing}, array.Length())
	copy(spread, items)
	for _, m := range r.Members(nil, array) {
		if index := r.indexOf(m.Name); index != notIndex {
			spread[index] = m.Value
		}
	}
	return spread
}

// Entries appends a Set's values, or a Map's keys and values in turn. They are borrowed.
func (r *Runtime) Entries(list []Value, collection Value) []Value {
	head := collection.object().Fu.Fopaque + unsafe.Offsetof(lib.TJSMapState{}.Frecords)
	for link := at[lib.Tlist_head](head).Fnext; link != head; link = at[lib.Tlist_head](link).Fnext {
		record := at[lib.TJSMapRecord](link - unsafe.Offsetof(lib.TJSMapRecord{}.Flink))
		if deleted := record.F__ccgo4 != 0; deleted {
			continue
		}
		if list = append(list, Value(record.Fkey)); collection.object().Fclass_id == lib.EJS_CLASS_MAP {
			list = append(list, Value(record.Fvalue))
		}
	}
	return list
}

var typedNames = map[int]string{
	lib.EJS_CLASS_UINT8C_ARRAY: "Uint8ClampedArray", lib.EJS_CLASS_INT8_ARRAY: "Int8Array", lib.EJS_CLASS_UINT8_ARRAY: "Uint8Array",
	lib.EJS_CLASS_INT16_ARRAY: "Int16Array", lib.EJS_CLASS_UINT16_ARRAY: "Uint16Array", lib.EJS_CLASS_INT32_ARRAY: "Int32Array",
	lib.EJS_CLASS_UINT32_ARRAY: "Uint32Array", lib.EJS_CLASS_FLOAT32_ARRAY: "Float32Array", lib.EJS_CLASS_FLOAT64_ARRAY: "Float64Array",
}

// Typed returns a typed array's class name and length.
func (v Value) Typed() (name string, length int) {
	return typedNames[int(v.object().Fclass_id)], int(v.elements().count)
}

// Bytes is a Uint8Array's memory.
func (v Value) Bytes() []byte { return unsafe.Slice(at[byte](v.elements().first), v.elements().count) }

// NumberAt reads an item of a typed array.
func (r *Runtime) NumberAt(typed Value, index int) float64 {
	f, _ := Value(lib.XJS_GetPropertyUint32(r.tls, r.ctx, typed.raw(), uint32(index))).Number()
	return f
}

// NewBuffer makes an ArrayBuffer.
func (r *Runtime) NewBuffer(bytes string) Value {
	return Value(lib.XJS_NewArrayBufferCopy(r.tls, r.ctx, r.stage(bytes), lib.Tsize_t(len(bytes))))
}

// Record makes plain objects that all have the same members. One that the script
// has let go of, as it was, is filled again, which costs a tenth of making one.
type Record struct {
	names  []Atom
	model  Value // keeps their shape alive, so that the engine never changes it in place
	recent [4]Value
	next   int
}

// NewRecord returns the Record with these members, given between spaces.
func (r *Runtime) NewRecord(members string) *Record {
	record := &Record{}
	for name := range strings.FieldsSeq(members) {
		record.names = append(record.names, r.Atom(name))
	}
	record.model = r.build(record.names, make([]Value, len(record.names)))
	return record
}

func (r *Runtime) build(names []Atom, values []Value) Value {
	object := r.NewObject()
	for i, name := range names {
		r.Define(object, name, values[i])
	}
	return object
}

// Fill takes a value over for each member, and returns the object.
func (r *Runtime) Fill(record *Record, values ...Value) Value {
	for _, object := range record.recent {
		if object.IsObject() && object.Unshared() && record.model.IsObject() &&
			object.object().Fshape == record.model.object().Fshape && object.object().F__ccgo16&extensible != 0 {
			slots := unsafe.Slice(at[Value](object.object().Fprop), len(record.names))
			for i, old := range slots {
				if slots[i] = values[i]; values[i].IsThrown() {
					slots[i] = Undefined
				}
				r.Free(old)
			}
			return object.Dup()
		}
	}
	object := r.build(record.names, values)
	r.Free(record.recent[record.next])
	record.recent[record.next], record.next = object.Dup(), (record.next+1)%len(record.recent)
	return object
}
