package quickjs

import (
	"slices"
	"strconv"
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/libquickjs"
)

// Handle is the host's number for something that a script sees as an object.
type Handle uintptr

// Args are a call's arguments, borrowed.
type Args []Value

// At is an argument, or Undefined past the last.
func (a Args) At(i int) Value {
	if i < len(a) {
		return a[i]
	}
	return Undefined
}

// addClasses makes functions and handles classes of their own, which the engine
// calls more directly than it does C functions and getters.
func (r *Runtime) addClasses() bool {
	members := place(r, lib.TJSClassExoticMethods{
		Fget_property: pointerTo(getMember), Fset_property: pointerTo(setMember), Fhas_property: pointerTo(hasMember),
		Fget_own_property: pointerTo(describeMember), Fget_own_property_names: pointerTo(listMembers),
		Fdefine_own_property: pointerTo(defineMember), Fdelete_property: pointerTo(deleteMember),
	})
	name := place(r, [...]byte{'H', 'o', 's', 't', 0})
	for class, definition := range []lib.TJSClassDef{
		{Fclass_name: name, Fcall: pointerTo(call)},
		{Fclass_name: name, Fexotic: members},
		{Fclass_name: name, Ffinalizer: pointerTo(forget)},
		{Fclass_name: name},
	} {
		if lib.XJS_NewClass(r.tls, r.rt, uint32(functionClass+class), place(r, definition)) != 0 {
			return false
		}
	}
	return true
}

func (r *Runtime) newHosted(prototype Value, class uint32, number uintptr) Value {
	v := Value(lib.XJS_NewObjectProtoClass(r.tls, r.ctx, prototype.raw(), class))
	if v.IsObject() {
		v.object().Fu.Fopaque = number
		v.object().F__ccgo16 &^= extensible
	}
	return v
}

// NewFunction makes a function that calls the host with a number.
func (r *Runtime) NewFunction(number int) Value {
	return r.newHosted(Value(r.context.Ffunction_proto), functionClass, uintptr(number))
}

// NewHandle makes an object whose members are the host's.
func (r *Runtime) NewHandle(handle Handle) Value {
	return r.newHosted(*r.prototype(lib.EJS_CLASS_OBJECT), handleClass, uintptr(handle))
}

// Handle returns the number that NewHandle was given, and whether v is a handle.
func (v Value) Handle() (Handle, bool) {
	if !v.IsObject() || v.object().Fclass_id != handleClass {
		return 0, false
	}
	return Handle(v.object().Fu.Fopaque), true
}

func handleOf(object lib.TJSValue) Handle { return Handle(Value(object).object().Fu.Fopaque) }

func call(_ *libc.TLS, ctx uintptr, function, _ lib.TJSValue, argc int32, argv uintptr, _ int32) lib.TJSValue {
	return runtimeOf(ctx).host.Call(int(handleOf(function)), unsafe.Slice(at[Value](argv), argc)).raw()
}

func getMember(tls *libc.TLS, ctx uintptr, object lib.TJSValue, name Atom, receiver lib.TJSValue) lib.TJSValue {
	r := runtimeOf(ctx)
	if v := r.host.Get(handleOf(object), name); !v.IsMissing() {
		return v.raw()
	}
	return lib.XJS_GetPropertyInternal(tls, ctx, r.prototype(lib.EJS_CLASS_OBJECT).raw(), name, receiver, 0)
}

func setMember(_ *libc.TLS, ctx uintptr, object lib.TJSValue, name Atom, v, _ lib.TJSValue, _ int32) int32 {
	if runtimeOf(ctx).host.Set(handleOf(object), name, Value(v)).IsThrown() {
		return -1
	}
	return 1
}

func hasMember(_ *libc.TLS, ctx uintptr, object lib.TJSValue, name Atom) int32 {
	if slices.Contains(runtimeOf(ctx).host.Members(handleOf(object)), name) {
		return 1
	}
	return 0
}

func describeMember(tls *libc.TLS, ctx, descriptor uintptr, object lib.TJSValue, name Atom) int32 {
	if has := hasMember(tls, ctx, object, name); has == 0 || descriptor == 0 {
		return has
	}
	v := runtimeOf(ctx).host.Get(handleOf(object), name)
	if v.IsThrown() {
		return -1
	}
	*at[lib.TJSPropertyDescriptor](descriptor) = lib.TJSPropertyDescriptor{
		Fflags: lib.MJS_PROP_C_W_E, Fvalue: v.raw(), Fgetter: Undefined.raw(), Fsetter: Undefined.raw(),
	}
	return 1
}

func listMembers(tls *libc.TLS, ctx, table, count uintptr, object lib.TJSValue) int32 {
	names := runtimeOf(ctx).host.Members(handleOf(object))
	list := lib.Xjs_malloc(tls, ctx, lib.Tsize_t(len(names))*lib.Tsize_t(unsafe.Sizeof(lib.TJSPropertyEnum{})))
	if list == 0 {
		return -1
	}
	for i, name := range names {
		unsafe.Slice(at[lib.TJSPropertyEnum](list), len(names))[i] = lib.TJSPropertyEnum{Fis_enumerable: 1, Fatom: lib.XJS_DupAtom(tls, ctx, name)}
	}
	*at[uintptr](table), *at[uint32](count) = list, uint32(len(names))
	return 0
}

func defineMember(_ *libc.TLS, ctx uintptr, _ lib.TJSValue, name Atom, _, _, _ lib.TJSValue, _ int32) int32 {
	return refuseReshaping(ctx, name)
}

func deleteMember(_ *libc.TLS, ctx uintptr, _ lib.TJSValue, name Atom) int32 {
	return refuseReshaping(ctx, name)
}

func refuseReshaping(ctx uintptr, name Atom) int32 {
	r := runtimeOf(ctx)
	r.Throw(r.NewError(TypeError, strconv.Quote(r.Spelling(name))+" cannot be defined or deleted here; assign to it"))
	return -1
}
