package server

import (
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestJoinsWaitTheirTurnsWhileTheQueueMovesButNotForEver(t *testing.T) {
	// For joins that arrive together and each take so many milliseconds, when each begins.
	for takes, want := range map[time.Duration][]int64{
		700:  {0, 700, 1400, 2100, 2800, 3000, 3000},
		5000: {0, 1000, 1000},
	} {
		synctest.Test(t, func(t *testing.T) {
			queue, arrived, began := newTurns(), time.Now(), make([]int64, len(want))
			var joins sync.WaitGroup
			for i := range began {
				joins.Go(func() {
					defer queue.take(matchPatience)()
					began[i] = time.Since(arrived).Milliseconds()
					time.Sleep(takes * time.Millisecond)
				})
				synctest.Wait()
			}
			joins.Wait()
			if slices.Sort(began); !slices.Equal(began, want) {
				t.Errorf("they began at %v ms, want %v", began, want)
			}
		})
	}
}
