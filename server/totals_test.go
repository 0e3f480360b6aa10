package server

import (
	"testing"
	"time"
)

func TestADurationCountsUnderTheFirstBoundThatHoldsIt(t *testing.T) {
	for d, want := range map[time.Duration]int{0: 0, 125_000: 0, 125_001: 1, time.Millisecond: 3, 1_000_001: 4, 256 * time.Millisecond: 11, time.Hour: 12} {
		var b buckets
		b.add(d)
		h := newHistogram()
		if h.merge(&b); h.Counts[want] != 1 || h.Sum != d || want < len(h.Bounds) && d > h.Bounds[want] || want > 0 && d <= h.Bounds[want-1] {
			t.Errorf("%v gives %+v, want it at %d", d, h, want)
		}
	}
}

func TestTicksAreTimedOnlyAfterALookAndOnlyTheLastCount(t *testing.T) {
	var times timing
	if times.on(0) {
		t.Error("it is on before a look")
	}
	times.look(0)
	times.add(time.Hour)
	for i := range timedTicks {
		times.add(time.Duration(10 + i%2*20))
	}
	if mean, worst := times.look(time.Second); mean != 20 || worst != 30 || !times.on(10*time.Second) || times.on(11*time.Second) {
		t.Errorf("the mean is %v and the worst %v, until %v", mean, worst, times.until)
	}
	if mean, _ := times.look(time.Minute); mean != 0 {
		t.Errorf("a later look has the old mean, %v", mean)
	}
}
