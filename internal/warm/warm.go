// Package warm brings memory into the processor's caches before it is needed.
//
// A server sleeps between ticks, and wakes to cold caches. A tick then spends
// most of its time waiting for one cache line after another. So at the end of a
// tick, while its pointers are at hand, each layer notes what the next will read,
// and the next begins by asking for all of that at once.
//
// It is only a hint. A stale or wrong address costs a little time, and nothing else.
package warm

import (
	"reflect"
	"unsafe"
)

// maxSpans keeps a set well inside a core's own cache. More would push out what came first.
const maxSpans = 4096

// Set is stretches of memory. It does not keep them alive.
type Set struct{ spans []span }

type span struct{ from, to uintptr }

// Inbound is a connection that can say what taking a packet reads.
type Inbound interface{ WarmIn(*Set) }

// Outbound is one that can say what sending a packet does.
type Outbound interface{ WarmOut(*Set) }

// Reset empties the set.
func (s *Set) Reset() { s.spans = s.spans[:0] }

// Reserve makes room for so many stretches, so that adding them allocates nothing.
func (s *Set) Reserve(n int) {
	if n = min(n, maxSpans); cap(s.spans) < n {
		s.spans = append(make([]span, 0, n), s.spans...)
	}
}

// Full says that the set takes no more.
func (s *Set) Full() bool { return len(s.spans) == cap(s.spans) }

func (s *Set) add(p unsafe.Pointer, size uintptr) {
	if n := len(s.spans); n < cap(s.spans) && p != nil && size > 0 {
		s.spans = s.spans[:n+1]
		s.spans[n] = span{uintptr(p), uintptr(p) + size}
	}
}

// Add adds what a pointer points to.
func Add[T any](s *Set, p *T) { s.add(unsafe.Pointer(p), unsafe.Sizeof(*p)) }

// AddSlice adds a slice's items.
func AddSlice[T any](s *Set, items []T) {
	p := unsafe.SliceData(items)
	s.add(unsafe.Pointer(p), uintptr(len(items))*unsafe.Sizeof(*p))
}

// AddText adds a string's bytes.
func AddText(s *Set, text string) { s.add(unsafe.Pointer(unsafe.StringData(text)), uintptr(len(text))) }

// AddBetween adds a struct's fields from one up to, but not including, another.
func AddBetween[A, B any](s *Set, first *A, after *B) {
	s.add(unsafe.Pointer(first), uintptr(unsafe.Pointer(after))-uintptr(unsafe.Pointer(first)))
}

// AddHidden adds what an interface points to, if it holds a pointer.
func AddHidden(s *Set, held any) {
	if v := reflect.ValueOf(held); v.Kind() == reflect.Pointer {
		s.add(v.UnsafePointer(), v.Type().Elem().Size())
	}
}

// Fetch asks for the memory, and does not wait for it.
func (s *Set) Fetch() { fetch(s.spans) }
