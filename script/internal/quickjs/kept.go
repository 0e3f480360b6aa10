package quickjs

import (
	"modernc.org/libc"
	lib "modernc.org/libquickjs"
)

// Kept is something of the host's that lives as long as the script holds its object.
type Kept struct {
	Thing  any
	weight int
}

// Keep makes an object with no members, which stands for a thing.
func (r *Runtime) Keep(thing any) (Value, *Kept) {
	v, kept := r.newHosted(*r.prototype(lib.EJS_CLASS_OBJECT), keptClass, 0), &Kept{Thing: thing}
	if v.IsObject() {
		r.kept[v.address()] = kept
	}
	return v, kept
}

// Kept is what an object stands for, or nil.
func (r *Runtime) Kept(v Value) *Kept {
	if !v.IsObject() {
		return nil
	}
	return r.kept[v.address()]
}

// Weight is what Weigh was last given.
func (k *Kept) Weight() int { return k.weight }

// Weigh counts a thing as so many bytes of the script's memory.
func (r *Runtime) Weigh(k *Kept, bytes int) {
	grown := bytes > k.weight
	r.used, k.weight = r.used+bytes-k.weight, bytes
	at[lib.TJSRuntime](r.rt).Fmalloc_ctx.Fmalloc_state.Fmalloc_size = lib.Tsize_t(r.used)
	if grown && r.used > r.limit {
		r.host.Exhausted()
		r.context.Finterrupt_counter = 0
	}
}

func forget(_ *libc.TLS, rt uintptr, object lib.TJSValue) {
	r, address := at[Runtime](at[lib.TJSRuntime](rt).Fmalloc_ctx.Fmalloc_state.Fopaque), Value(object).address()
	r.Weigh(r.kept[address], 0)
	delete(r.kept, address)
}
