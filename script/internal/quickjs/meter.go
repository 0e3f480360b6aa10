package quickjs

import (
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/libquickjs"
)

// The engine takes no steps inside a built-in, so one call could run for years. Two hooks count that work:
//
//   - Data that is really there has a size, so a call is charged by its tariff.
//   - A hole in an array, or in any object with a length, has none. But each look
//     for one ends at Object.prototype, where it is a step. Where it would not get
//     there, the call is charged by that length.

type builtIn func(tls *libc.TLS, ctx uintptr, function, this lib.TJSValue, argc int32, argv uintptr, flags int32) lib.TJSValue

func (r *Runtime) meter() {
	classes := unsafe.Slice(at[lib.TJSClass](at[lib.TJSRuntime](r.rt).Fclass_array), lib.EJS_CLASS_INIT_COUNT)
	engines := &classes[lib.EJS_CLASS_C_FUNCTION].Fcall
	r.callBuiltIn, *engines = *(*builtIn)(unsafe.Pointer(engines)), pointerTo(callMetered)
	// The engine asks a class's exotic methods only of objects with this flag, and gives it to no other plain one.
	classes[lib.EJS_CLASS_OBJECT].Fexotic = place(r, lib.TJSClassExoticMethods{Fget_own_property: pointerTo(countMiss)})
	r.prototype(lib.EJS_CLASS_OBJECT).object().F__ccgo16 |= exotic
}

// countMiss takes a step for each hole, and for each object that JSON.stringify asks for its toJSON.
func countMiss(_ *libc.TLS, ctx, _ uintptr, _ lib.TJSValue, name Atom) int32 {
	r := runtimeOf(ctx)
	if name&indexAtom == 0 && name != lib.EJS_ATOM_toJSON && !r.isLargeIndex(name) {
		return 0
	}
	if r.context.Finterrupt_counter--; r.context.Finterrupt_counter <= 0 {
		if r.context.Finterrupt_counter = PollSteps; !r.afford(PollSteps * itemsPerStep) {
			return -1
		}
	}
	return 0
}

// isLargeIndex goes by a name's length and first digit, which is quick, and errs only toward a step.
func (r *Runtime) isLargeIndex(name Atom) bool {
	text := r.atomText(name)
	return text.size() >= indexDigits && *at[byte](text.address() + unsafe.Sizeof(lib.TJSString{}))-'0' <= 9
}

// afford charges for work on so many items. If the script must stop, it throws what no catch takes.
func (r *Runtime) afford(items int) bool {
	if items < itemsPerStep || !r.host.Poll(min(items, endless)/itemsPerStep) {
		return true
	}
	r.Throw(r.NewError(RangeError, "interrupted"))
	lib.XJS_SetUncatchableException(r.tls, r.ctx, 1)
	r.context.Finterrupt_counter = 0
	return false
}

func callMetered(tls *libc.TLS, ctx uintptr, function, this lib.TJSValue, argc int32, argv uintptr, flags int32) lib.TJSValue {
	r := runtimeOf(ctx)
	t := r.tariffOf(Value(function))
	if t == constant || t == linear && argc > 0 && at[Value](argv).isA(lib.EJS_CLASS_ARRAY_BUFFER) { // a view copies nothing
		return r.callBuiltIn(tls, ctx, function, this, argc, argv, flags)
	}
	c := bill{r, t, Value(this), unsafe.Slice(at[Value](argv), argc)}

	if !r.afford(c.before()) {
		return Thrown.raw()
	}
	result := Value(r.callBuiltIn(tls, ctx, function, this, argc, argv, flags))
	if !result.IsThrown() && !r.afford(c.after(result)) {
		r.Free(result)
		return Thrown.raw()
	}
	return result.raw()
}

// knownTariff remembers a built-in's. They all last as long as the runtime.
type knownTariff struct {
	function uintptr
	tariff   tariff
}

func (r *Runtime) tariffOf(function Value) tariff {
	const goldenRatio = 0x9e3779b97f4a7c15
	known := &r.tariffs[uint64(function.address())*goldenRatio>>58]
	if known.function != function.address() {
		*known = knownTariff{function.address(), tariffNamed(r.View(function.Peek(lib.EJS_ATOM_name)))}
	}
	return known.tariff
}
