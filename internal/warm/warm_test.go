package warm

import (
	"slices"
	"testing"
	"unsafe"
)

type sample struct {
	head  uint64
	items [5]uint32
	tail  uint32
}

func TestASetHoldsTheBytesOfWhatWasAdded(t *testing.T) {
	var s Set
	s.Reserve(16)
	v := new(sample)
	heap = v
	Add(&s, v)
	AddSlice(&s, v.items[1:3])
	AddBetween(&s, &v.items, &v.tail)
	AddHidden(&s, &v.head)
	// None of these has any bytes to fetch.
	Add(&s, (*sample)(nil))
	Add(&s, &struct{}{})
	AddSlice(&s, v.items[:0])
	AddHidden(&s, nil)
	AddHidden(&s, *v)
	AddHidden(&s, (*sample)(nil))
	at := uintptr(unsafe.Pointer(v))
	if want := []span{{at, at + 32}, {at + 12, at + 20}, {at + 8, at + 28}, {at, at + 8}}; !slices.Equal(s.spans, want) {
		t.Errorf("got %v, want %v", s.spans, want)
	}
}

// heap keeps a sample off the stack, which may move.
var heap *sample

func TestASetNeverGrowsPastWhatWasReserved(t *testing.T) {
	var s Set
	v := new(sample)
	if Add(&s, v); !s.Full() || len(s.spans) != 0 {
		t.Fatalf("a set without room took %v", s.spans)
	}
	s.Reserve(1)
	Add(&s, v)
	if s.Reserve(1 << 30); s.Full() || len(s.spans) != 1 {
		t.Fatalf("more room left it with %v", s.spans)
	}
	allocations := testing.AllocsPerRun(3, func() {
		s.Reset()
		for range 2 * maxSpans {
			Add(&s, v)
		}
		s.Fetch()
	})
	if allocations != 0 || !s.Full() || len(s.spans) != maxSpans {
		t.Errorf("it holds %d spans, after %v allocations", len(s.spans), allocations)
	}
}

func TestAFetchOfMemoryThatIsNotThereIsHarmless(t *testing.T) {
	heap = &sample{1, [5]uint32{2, 3, 4, 5, 6}, 7}
	before, top := *heap, ^uintptr(0)
	s := Set{spans: append(make([]span, 0, 3), span{1, 4096}, span{top - 8191, top - 4096})}
	Add(&s, heap)
	new(Set).Fetch()
	if s.Fetch(); *heap != before {
		t.Errorf("the memory became %v", *heap)
	}
}
