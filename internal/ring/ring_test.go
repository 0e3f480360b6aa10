package ring

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestAQueueHoldsWhatASliceWould(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var q Queue[int]
		var want []int
		t.Repeat(map[string]func(*rapid.T){
			"push": func(t *rapid.T) {
				for _, item := range rapid.SliceOf(rapid.Int()).Draw(t, "items") {
					q.Push(item)
					want = append(want, item)
				}
			},
			"drop": func(t *rapid.T) {
				n := rapid.IntRange(0, len(want)).Draw(t, "n")
				q.Drop(n)
				want = want[n:]
			},
			"remove": func(t *rapid.T) {
				if i := rapid.IntRange(0, len(want)).Draw(t, "i"); i < len(want) {
					q.Remove(i)
					want = slices.Delete(want, i, i+1)
				}
			},
			"reserve": func(t *rapid.T) { q.Reserve(rapid.IntRange(0, 100).Draw(t, "n")) },
			"clear":   func(*rapid.T) { q.Clear(); want = nil },
			"": func(t *rapid.T) {
				got := make([]int, q.Len())
				for i := range got {
					got[i] = *q.At(i)
				}
				if !slices.Equal(got, want) || len(want) > 0 && *q.Back() != want[len(want)-1] {
					t.Fatalf("it holds %v, want %v", got, want)
				}
			},
		})
	})
}

func TestASteadyQueueDoesNotAllocate(t *testing.T) {
	var q Queue[int]
	if n := testing.AllocsPerRun(10, func() {
		for i := range 100 {
			q.Push(i)
		}
		q.Drop(100)
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
