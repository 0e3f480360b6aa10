package allocations_test

import (
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/sametick/sametick/internal/allocations"
)

var (
	pointers *[4]*int
	tiny     *byte
	text     string
)

func TestEachAllocationOfOursIsCounted(t *testing.T) {
	for name, c := range map[string]struct {
		run  func()
		want int
	}{
		"none":            {func() {}, 0},
		"the collector's": {runtime.GC, 0},
		"a tiny one":      {func() { tiny = new(byte) }, 1},
		"in the library":  {func() { text = strings.Repeat("ab", 100) }, 1},
		"many": {func() {
			for range 1000 {
				pointers = new([4]*int)
			}
		}, 1000},
	} {
		if got := allocations.During(c.run); got != c.want {
			t.Errorf("%s: counted %d, want %d", name, got, c.want)
		}
	}
}

func TestAnotherGoroutineOfOursIsCounted(t *testing.T) {
	var other sync.WaitGroup
	start := make(chan struct{})
	other.Go(func() { <-start; pointers = new([4]*int) })
	if got := allocations.During(func() { close(start); other.Wait() }); got != 1 {
		t.Errorf("counted %d, want 1", got)
	}
}
