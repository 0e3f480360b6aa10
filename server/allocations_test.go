//go:build !race

package server

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sametick/sametick/internal/allocations"
	"github.com/sametick/sametick/room"
)

func TestALoopAllocatesNothingForItsCountsOrForTimingARoom(t *testing.T) {
	for _, watched := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			s, steps := counting(t, room.Config{TickHz: 50}, 3)
			// By then the queue of recent ticks has grown, and it next does after the 512th.
			if time.Sleep(6 * time.Second); watched && len(slices.Collect(s.Activities())) != 3 {
				t.Fatal("the rooms are not listed")
			}
			stepped := steps.Load()
			made := allocations.During(func() { time.Sleep(3 * time.Second) })
			if ticks := steps.Load() - stepped; made > 0 || ticks < 400 {
				t.Errorf("watched: %v; %d ticks made %d allocations", watched, ticks, made)
			}
		})
	}
}
