package quickjs

import (
	lib "modernc.org/libquickjs"
)

// Freeze freezes objects, and all that their properties and prototypes lead to. It runs no script.
func (r *Runtime) Freeze(roots []Value) {
	seen := map[uintptr]bool{}
	var pending []Value
	reach := func(v Value) {
		if v.IsObject() && v.address() != 0 && !seen[v.address()] {
			seen[v.address()], pending = true, append(pending, v)
		}
	}
	for _, root := range roots {
		reach(root)
	}
	for class := range lib.EJS_CLASS_INIT_COUNT { // some prototypes, such as the iterators', have no name to find them by
		reach(*r.prototype(class))
	}
	descriptor := place(r, lib.TJSPropertyDescriptor{})
	var own []lib.TJSShapeProperty
	for len(pending) > 0 {
		object := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		reach(tagged(lib.EJS_TAG_OBJECT, uint64(object.shape().Fproto)))
		lib.XJS_PreventExtensions(r.tls, r.ctx, object.raw())
		names, _ := object.properties()
		own = append(own[:0], names...) // the shape changes below
		for _, p := range own {
			// Asking makes a built-in that the engine had put off making.
			if p.Fatom == 0 || lib.XJS_GetOwnProperty(r.tls, r.ctx, descriptor, object.raw(), p.Fatom) <= 0 {
				continue
			}
			d := *at[lib.TJSPropertyDescriptor](descriptor)
			for _, part := range [...]lib.TJSValue{d.Fvalue, d.Fgetter, d.Fsetter} {
				reach(Value(part))
				r.Free(Value(part))
			}
			off := int32(lib.MJS_PROP_HAS_CONFIGURABLE)
			if d.Fflags&lib.MJS_PROP_GETSET == 0 {
				off |= lib.MJS_PROP_HAS_WRITABLE
			}
			lib.XJS_DefineProperty(r.tls, r.ctx, object.raw(), p.Fatom, Undefined.raw(), Undefined.raw(), Undefined.raw(), off)
		}
	}
}
