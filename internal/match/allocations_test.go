//go:build !race

package match_test

import (
	"runtime"
	"runtime/debug"
	"slices"
	"testing"
	"time"
)

func TestASteadyTickAllocatesNothing(t *testing.T) {
	// The count is the whole process's, so nothing else may run.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	for _, lossy := range []bool{false, true} {
		for _, roundTrip := range []time.Duration{0, 100 * time.Millisecond} {
			b := newBout(t, roundTrip, lossy)
			b.run(measured)
			h := b.rerun(t, warmUp)
			if got := h.replay(b.recorded[warmUp:]); got != 0 {
				t.Errorf("lossy %v, at %v: %d allocations in %d ticks", lossy, roundTrip, got, measured)
			}
			if !slices.Equal(h.Room().Entities(), b.host.Room().Entities()) || h.BadPackets() != 0 {
				t.Fatal("the replay did not play the same match")
			}
		}
	}
}
