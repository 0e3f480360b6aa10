package stride

import (
	"sync"
	"testing"
)

func TestAWatcherHearsOnlyItsOwnGoroutineUntilItStops(t *testing.T) {
	var heard []Stride
	stop := Watch(func(s Stride) { heard = append(heard, s) })
	var others sync.WaitGroup
	others.Go(func() { Check("another game's", 1000, 256, 10) })
	others.Wait()
	Check("moveX", 1000, 256, 10)
	stop()
	Check("too late", 1000, 256, 10)
	if len(heard) != 1 || heard[0].Field != "moveX" || heard[0].Move != 1000 {
		t.Errorf("it heard %v, want only its own moveX of 1000", heard)
	}
}
