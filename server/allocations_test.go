//go:build !race

package server

import (
	"runtime"
	"runtime/debug"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sametick/sametick/room"
)

func TestALoopAllocatesNothingForItsCountsOrForTimingARoom(t *testing.T) {
	// The count is the whole process's, so nothing else may run.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	for _, watched := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			s, steps := counting(t, room.Config{TickHz: 50}, 3)
			// By then the queue of recent ticks has grown, and it next does after the 512th.
			if time.Sleep(6 * time.Second); watched && len(slices.Collect(s.Activities())) != 3 {
				t.Fatal("the rooms are not listed")
			}
			var before, after runtime.MemStats
			stepped := steps.Load()
			runtime.ReadMemStats(&before)
			time.Sleep(3 * time.Second)
			runtime.ReadMemStats(&after)
			if made, ticks := after.Mallocs-before.Mallocs, steps.Load()-stepped; made > 0 || ticks < 400 {
				t.Errorf("watched: %v; %d ticks made %d allocations", watched, ticks, made)
			}
		})
	}
}
