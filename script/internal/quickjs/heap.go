package quickjs

import (
	"sync/atomic"

	"modernc.org/libc"
	lib "modernc.org/libquickjs"
	"modernc.org/memory"
)

// slack is how far past its limit a script may get before an allocation fails. It
// is stopped at its next step, and until then the engine is spared most of its
// rarely run paths for failure, and can still say where it was.
const slack = 4 << 20

// noticeable is the size of an allocation that may have taken long to fill.
const noticeable = 8 << 10

// inUse is the bytes of all open heaps.
var inUse atomic.Int64

// InUse is how many bytes all open runtimes have taken from the system, as of their last Tally.
func InUse() int { return int(inUse.Load()) }

// heap is one runtime's memory. It shares no lock with other rooms, and is given
// back whole, so a value that was never freed cannot outlast its room.
type heap struct {
	tls         *libc.TLS
	pages       memory.Allocator
	used, limit int
	tallied     int
}

func newHeap(limit int) *heap { return &heap{tls: libc.NewTLS(), limit: limit} }

func (h *heap) close() {
	if h.tls != nil {
		h.tls.Close()
		_ = h.pages.Close() // it fails only for pages that it never mapped
		h.tls, h.used = nil, 0
		h.Tally()
	}
}

// Tally brings InUse up to date with this runtime.
func (h *heap) Tally() {
	inUse.Add(int64(h.used - h.tallied))
	h.tallied = h.used
}

// own allocates for this package, outside the script's limit.
func (h *heap) own(size int) uintptr {
	address, err := h.pages.UintptrMalloc(size)
	if err != nil {
		panic(err)
	}
	return address
}

func (h *heap) disown(address uintptr) { _ = h.pages.UintptrFree(address) }

func allocator() lib.TJSMallocFunctions {
	return lib.TJSMallocFunctions{
		Fjs_malloc: pointerTo(allocate), Fjs_free: pointerTo(free), Fjs_realloc: pointerTo(resize), Fjs_malloc_usable_size: pointerTo(usable),
	}
}

func allocate(tls *libc.TLS, state uintptr, size lib.Tsize_t) uintptr {
	return resize(tls, state, 0, size)
}

func free(tls *libc.TLS, state, address uintptr) { resize(tls, state, address, 0) }

func usable(_ *libc.TLS, address uintptr) lib.Tsize_t {
	return lib.Tsize_t(memory.UintptrUsableSize(address))
}

func resize(_ *libc.TLS, state, address uintptr, size lib.Tsize_t) uintptr {
	counts := at[lib.TJSMallocState](state)
	r := at[Runtime](counts.Fopaque)
	others := r.used - memory.UintptrUsableSize(address)
	if wanted := lib.Tsize_t(others) + min(size, 1<<40); size > 0 && wanted > lib.Tsize_t(r.limit) {
		if r.host.Exhausted(); r.context != nil {
			r.context.Finterrupt_counter = 0
		}
		if wanted > lib.Tsize_t(r.limit+slack) {
			return 0
		}
	}
	// Operators on long strings and bigints take no steps, but most allocate. History decides
	// what is allocated, so this only lets the host look at its clock.
	if size >= noticeable && r.context != nil && r.host.Poll(0) {
		r.context.Finterrupt_counter = 0
	}
	moved, err := r.pages.UintptrRealloc(address, int(size))
	if err != nil {
		r.host.Exhausted()
		return 0
	}
	r.used = others + memory.UintptrUsableSize(moved)
	counts.Fmalloc_size = lib.Tsize_t(r.used) // which paces the collector of cycles
	return moved
}
